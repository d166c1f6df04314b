"""Which ruleset to use, and where to look for it."""

import contextlib
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import starmap
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.files import SUFFIX, read_text, with_plain_newlines
from fleetrules.language.overrides import KEYS, Override
from fleetrules.language.sources import Finder
from fleetrules.spans import Source, Span
from fleetrules.wording import choices, suggest

DEFAULT = "classic"


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    ruleset: str | list[str] | None = None
    paths: list[str] | str = []
    params: dict[str, bool | int] = {}
    settings: dict[str, Any] = {}


@dataclass(frozen=True)
class Config:
    """What a config file says.

    Its `ruleset` is a name or a path, or a tuple of them: a game and its house rules. `paths` are
    folders, and `settings` is its table of that name.
    """

    file: Path | None = None
    ruleset: str | Path | tuple[str | Path, ...] | None = None
    paths: tuple[Path, ...] = ()
    params: Mapping[str, bool | int] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(file: str | os.PathLike[str] | None = None) -> "Config":
        """The named file, or else the one in the nearest folder upward that has one."""
        return nearest(Path.cwd()) if file is None else _named(Path(file))


def from_environment() -> str | None:
    # Slow to import, and not needed where a ruleset is named.
    from pydantic_settings import BaseSettings

    class Environment(BaseSettings, env_prefix="FLEETRULES_", env_ignore_empty=True):
        ruleset: str | None = None

    return Environment().ruleset


def _table(path: Path) -> Any:
    """A config file's settings. None for a pyproject.toml that has none."""
    text = read_text(path, limits.RULE_FILE_BYTES)
    if path.name == "pyproject.toml" and "fleetrules" not in text:
        return None
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    tools = table.get("tool")
    has_own_keys = path.name != "pyproject.toml" and table.keys() & _File.model_fields.keys()
    if isinstance(tools, dict) and "fleetrules" in tools and not has_own_keys:
        return tools["fleetrules"]
    return None if path.name == "pyproject.toml" else table


def _named(path: Path) -> Config:
    table = _table(path)
    if table is None:
        raise InputError(f"{path} has no [tool.fleetrules]")
    return _validated(table, path)


def nearest(start: Path) -> Config:
    for folder in (start, *start.parents):
        for found in (folder / "fleetrules.toml", folder / "pyproject.toml"):
            if os.path.isfile(found) and (table := _table(found)) is not None:
                is_here = start == Path.cwd()
                return _validated(table, Path(os.path.relpath(found)) if is_here else found)
    return Config()


def _validated(table: Any, path: Path) -> Config:
    try:
        settings = _File.model_validate(table)
    except ValidationError as error:
        # A value that may have several types has an error for each of them.
        first = {
            each["loc"][: 2 if each["loc"][0] == "params" else 1]: each
            for each in reversed(error.errors())
            if each["loc"]
        }
        faults = reversed(first.values()) if first else error.errors()
        raise InputError("\n".join(f"{path}: {_explain(each)}" for each in faults)) from None

    def beside(name: str) -> Path:
        return path.parent / os.path.expanduser(name.replace("\\", "/"))

    names = [settings.paths] if isinstance(settings.paths, str) else settings.paths
    for folder in map(beside, names):
        if not os.path.isdir(folder):
            raise InputError(f"{path}: `paths` names {folder}, which is no folder")
    folders = tuple(map(beside, names))

    def entries(written: str) -> list[str | Path]:
        if "+" in written and not beside(written).is_file() and not Finder(folders).locate(written):
            return [entry for part in written.split("+") for entry in entries(part.strip())]
        if not written and settings.ruleset != written:
            raise InputError(f"{path}: an entry of `ruleset` is empty")
        is_path = written.endswith(SUFFIX) or set(written) & set("/\\.")
        return [beside(written) if is_path else written]

    ruleset: str | Path | tuple[str | Path, ...] | None = None
    if settings.ruleset == []:
        raise InputError(f"{path}: `ruleset` is an empty list; name the game first")
    if settings.ruleset is not None:
        listed = [settings.ruleset] if isinstance(settings.ruleset, str) else settings.ruleset
        found = tuple(entry for written in listed for entry in entries(written))
        ruleset = found if len(found) > 1 else found[0]
    if misplaced := settings.settings.keys() & {"ruleset", "paths"}:
        raise InputError(
            f"{path}: `{min(misplaced)}` is a key of its own, and goes above [settings]"
        )
    return Config(path, ruleset, folders, settings.params, settings.settings)


def overrides_of(config: Config, table: str, name: str) -> tuple[Override, ...]:
    """The values of its `params` or `settings`, each with its line in the file `name`."""
    values, text = getattr(config, table), ""
    if values and config.file:
        with contextlib.suppress(InputError):
            text = with_plain_newlines(read_text(config.file, limits.RULE_FILE_BYTES))
    heading = re.search(rf"^\s*\[\s*(tool\.fleetrules\.)?{table}\s*\]", text, re.MULTILINE)

    def located(key: str, value: Any) -> Override:
        pattern = re.compile(rf"^[ \t]*({re.escape(key)}\s*=[^#\n]*?)[ \t]*(#.*)?$", re.MULTILINE)
        if heading and (line := pattern.search(text, heading.end())):
            return Override(key, value, Span(Source(name, text), *line.span(1)))
        return Override.given(key, value, f"[{table}] of {name}")

    return tuple(starmap(located, values.items()))


def _explain(error: Any) -> str:
    key = ".".join(
        str(part) for part in error["loc"][: 2 if error["loc"][:1] == ("params",) else 1]
    )
    if error["type"] == "extra_forbidden":
        return f"unknown key `{key}`; {choices(key, _File.model_fields)}"
    if suggest(key.removeprefix("params."), _File.model_fields) and key.startswith("params."):
        return f"`{key}` must be a whole number; a key of its own goes above [params]"
    if key.startswith("params."):
        where = "; a setting goes in [settings]" if key.removeprefix("params.") in KEYS else ""
        return f"`{key}` must be a whole number, or true or false{where}"
    return f"`{key}`: {error['msg']}"
