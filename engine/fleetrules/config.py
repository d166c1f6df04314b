"""Reads the config file and FLEETRULES_RULESET, which choose a ruleset and where to find it."""

import contextlib
import json
import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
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
# tomllib does not say where a value stands, so its line is looked up for messages.
_KEY_AND_VALUE = re.compile(r"^[ \t]*+((\w++)[ \t]*+=[^#\n]*)", re.MULTILINE)


class _File(BaseModel):
    """The keys of `fleetrules.toml`, or of `[tool.fleetrules]`, as they are written."""

    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    ruleset: str | list[str] | None = None
    paths: list[str] | str = []
    params: dict[str, bool | int] = {}
    settings: dict[str, Any] = {}


@dataclass(frozen=True)
class Config:
    """The contents of a config file, such as fleetrules.toml.

    Attributes:
        file: The file that was read, or None if there was none.
        ruleset: The name or path that it chooses, or a tuple of them: a game and its house rules.
        paths: The folders in which to look for rulesets by name.
        params: Its table `[params]`.
        settings: Its table `[settings]`.
    """

    file: Path | None = None
    ruleset: str | Path | tuple[str | Path, ...] | None = None
    paths: tuple[Path, ...] = ()
    params: Mapping[str, bool | int] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def read(file: str | os.PathLike[str] | None = None) -> "Config":
        """Read the named config file, or else the one in the nearest folder upward that has one."""
        return nearest(Path.cwd()) if file is None else _named(Path(file))


def from_environment() -> str | None:
    """The value of FLEETRULES_RULESET, whose name may be in any case. An empty one is no value."""
    values = {name.upper(): value for name, value in os.environ.items() if value}
    return values.get("FLEETRULES_RULESET")


def toml_of(config: Config) -> str:
    """The text of a config file that says the same. Its paths must be relative to that file."""
    # JSON writes these strings, numbers, truth values and lists as TOML does.
    written = partial(json.dumps, ensure_ascii=False, default=Path.as_posix)
    lines = [f"ruleset = {written(config.ruleset)}"] if config.ruleset else []
    lines.append(f"paths = {written(config.paths)}")
    for name, table in ("params", config.params), ("settings", config.settings):
        lines += [f"[{name}]", *(f"{written(key)} = {written(table[key])}" for key in table)]
    return "\n".join(lines)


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
    """The config of the nearest folder, from this one upward, that has any; else an empty one."""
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
        # A value that may be of several types has an error for each, of which one is enough.
        faults: dict[str, str] = {}
        for each in error.errors():
            faults.setdefault(_key_of(each), f"{path}: {_explain(each)}")
        raise InputError("\n".join(faults.values())) from None
    for key, value in settings.settings.items():
        if key in ("ruleset", "paths"):
            raise InputError(f"{path}: `{key}` is a key of its own, and goes above [settings]")
        if isinstance(value, dict):
            raise InputError(f"{path}: the keys of `{key}` go straight under [settings]")
    names = [settings.paths] if isinstance(settings.paths, str) else settings.paths
    folders = tuple(_beside(path, name) for name in names)
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"{path}: `paths` names {folder}, which is no folder")
    ruleset = (
        None if settings.ruleset is None else _ruleset(settings.ruleset, path, Finder(folders))
    )
    return Config(path, ruleset, folders, settings.params, settings.settings)


def _beside(config: Path, name: str) -> Path:
    return config.parent / os.path.expanduser(name.replace("\\", "/"))


def _ruleset(
    written: str | list[str], config: Path, finder: Finder
) -> str | Path | tuple[str | Path, ...]:
    """The entries, with each path taken from the config file's folder."""
    entries: list[str | Path] = []
    for item in [written] if isinstance(written, str) else written:
        is_one = "+" not in item or os.path.isfile(_beside(config, item)) or finder.locate(item)
        for name in [item] if is_one else map(str.strip, item.split("+")):
            is_path = name.endswith(SUFFIX) or set(name) & set("/\\.")
            entries.append(_beside(config, name) if is_path else name)
    if not entries or "" in entries:
        raise InputError(f"{config}: `ruleset` is an empty list, or has an empty entry")
    return tuple(entries) if len(entries) > 1 else entries[0]


def overrides_of(config: Config, table: str, name: str) -> tuple[Override, ...]:
    """The values of its `params` or `settings`, each with its line in the file `name`."""
    values, text = getattr(config, table), ""
    if values and config.file:
        with contextlib.suppress(InputError):
            text = with_plain_newlines(read_text(config.file, limits.RULE_FILE_BYTES))
    source, spans = Source(name, text), dict[str, Span]()
    if heading := re.search(rf"\[ *(tool\.fleetrules\.)?{table} *\]", text):
        for line in _KEY_AND_VALUE.finditer(text, heading.end()):
            spans.setdefault(
                line[2], Span(source, line.start(1), line.start(1) + len(line[1].rstrip()))
            )
    return tuple(
        Override(key, value, spans[key])
        if key in spans
        else Override.given(key, value, f"[{table}] of {name}")
        for key, value in values.items()
    )


def _key_of(error: Any) -> str:
    depth = 2 if error["loc"][:1] == ("params",) else 1
    return ".".join(map(str, error["loc"][:depth]))


def _explain(error: Any) -> str:
    key = _key_of(error)
    if error["type"] == "extra_forbidden":
        hint = "it goes under [settings]" if key in KEYS else choices(key, _File.model_fields)
        return f"unknown key `{key}`; {hint}"
    if suggest(key.removeprefix("params."), _File.model_fields) and key.startswith("params."):
        return f"`{key}` must be a whole number; a key of its own goes above [params]"
    if key.startswith("params."):
        where = "; a setting goes in [settings]" if key.removeprefix("params.") in KEYS else ""
        return f"`{key}` must be a whole number, or true or false{where}"
    if key == "ruleset":
        return '`ruleset` is a name or a path in quotes, or a list such as ["classic", "salvo"]'
    return f"`{key}`: {error['msg']}"
