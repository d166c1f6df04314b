"""Which ruleset to use, and where to look for it."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.files import SUFFIX, read_text
from fleetrules.wording import choices, suggest

DEFAULT = "classic"


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)

    ruleset: str | None = None
    paths: list[str] | str = []
    params: dict[str, int] = {}


@dataclass(frozen=True)
class Config:
    """A config file's settings. Its `ruleset` is a name or a path, and `paths` are folders."""

    file: Path | None = None
    ruleset: str | Path | None = None
    paths: tuple[Path, ...] = ()
    params: Mapping[str, int] = field(default_factory=dict)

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
        raise InputError("\n".join(f"{path}: {_explain(e)}" for e in error.errors())) from None

    def beside(name: str) -> Path:
        return path.parent / os.path.expanduser(name.replace("\\", "/"))

    names = [settings.paths] if isinstance(settings.paths, str) else settings.paths
    for folder in map(beside, names):
        if not os.path.isdir(folder):
            raise InputError(f"{path}: `paths` names {folder}, which is no folder")
    ruleset: str | Path | None = settings.ruleset
    if isinstance(ruleset, str) and (ruleset.endswith(SUFFIX) or set(ruleset) & set("/\\.")):
        ruleset = beside(ruleset)
    return Config(path, ruleset, tuple(map(beside, names)), settings.params)


def _explain(error: Any) -> str:
    key = ".".join(
        str(part) for part in error["loc"][: 2 if error["loc"][:1] == ("params",) else 1]
    )
    if error["type"] == "extra_forbidden":
        return f"unknown key `{key}`; {choices(key, _File.model_fields)}"
    if suggest(key.removeprefix("params."), _File.model_fields) and key.startswith("params."):
        return f"`{key}` must be a whole number; a key of its own goes above [params]"
    return f"`{key}`: {error['msg']}"
