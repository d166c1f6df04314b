"""Finds rule files by name or by path, and reads each into a `Source`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.files import SUFFIX, data_folder, read_text, with_plain_newlines
from fleetrules.spans import Source
from fleetrules.wording import shorten, suggest, suggest_list

BUILT_IN_HOUSE_RULES = "built_in_house_rules.txt"
StrPath = str | os.PathLike[str]
# One ruleset, or a game and its house rules.
Choice = StrPath | Sequence[StrPath]


def entries_of(wanted: Choice) -> Sequence[StrPath]:
    """The choice as a list of names and paths. Any `+` in them is not yet split."""
    entries = [wanted] if isinstance(wanted, str | os.PathLike) else wanted
    is_list = isinstance(entries, list | tuple) and len(entries) > 0
    if not is_list or not all(isinstance(entry, str | os.PathLike) for entry in entries):
        raise InputError(
            "a ruleset is a name or a path, or a list of them that starts with the game"
        )
    return entries


def from_text(text: str, name: str, path: Path | None = None, built_in: bool = False) -> Source:
    try:
        size = len(text.encode())
    except UnicodeEncodeError:
        raise InputError(f"{name} is not valid Unicode text") from None
    if size > limits.RULE_FILE_BYTES:
        raise InputError(f"{name} is larger than the limit of {limits.RULE_FILE_BYTES / 1e6:g} MB")
    text = with_plain_newlines(text.removeprefix("\ufeff"))
    return Source(name, text, path, built_in)


def from_path(path: Path) -> Source:
    return of_file(path, read_text(path, limits.RULE_FILE_BYTES))


def of_file(path: Path, text: str) -> Source:
    """The source for a file's text. One in the folder of built-ins goes by its bare file name."""
    real = _real(path)
    built_in = real.parent == _shipped()[0]
    return from_text(text, path.name if built_in else str(path), real, built_in)


@cache
def _shipped() -> tuple[Path, Path]:
    """The folders of the built-in rulesets and of the house rules."""
    return data_folder("rulesets").resolve(), data_folder("examples").resolve()


def is_shipped(path: Path) -> bool:
    return path.parent in _shipped()


def _real(path: Path) -> Path:
    """The resolved path. Resolving is slow, so paths in the shipped folders are left alone."""
    return path if is_shipped(path) else path.resolve()


def shipped_path(file: str) -> Path:
    """The path of the file that a message names. A bare name is that of a shipped file."""
    paths = [folder / file for folder in _shipped()]
    return next((path for path in paths if path.exists()), paths[0])


@dataclass(frozen=True)
class Finder:
    """Finds rule files by name: in `folders`, then among the built-ins, then the house rules.

    An `asker` is the file whose `extends` has the name. If `offered` is given, text that came from
    no file can extend those names and nothing else. Editors override `exists`, `read` and
    `files_in`, to see files that are not saved.
    """

    folders: tuple[Path, ...] = ()
    offered: Mapping[str, Path] | None = None

    def exists(self, path: Path) -> bool:
        return os.path.isfile(path)

    def read(self, path: Path) -> Source:
        return from_path(path)

    def files_in(self, folder: Path) -> list[Path]:
        return sorted(folder.glob(f"*{SUFFIX}"))

    def catalogue(self, asker: Source | None = None) -> dict[str, Path]:
        """Each name that can be found, with its file."""
        if self._is_confined(asker):
            return dict(self.offered or {})
        names = (path.stem for folder in self._folders(asker) for path in self.files_in(folder))
        return {name: path for name in dict.fromkeys(names) if (path := self.locate(name, asker))}

    def possible_house_rules(self) -> list[str]:
        """The names that may be house rules: all but those of the built-in games."""
        games, examples = _shipped()
        listed = (examples / BUILT_IN_HOUSE_RULES).read_text(encoding="utf-8").splitlines()
        known = self.catalogue()
        return sorted(name for name in known if known[name].parent != games or name in listed)

    def locate(self, name: str, asker: Source | None = None) -> Path | None:
        """The file of that name, if there is one besides the file that asks."""
        if self._is_confined(asker):
            return (self.offered or {}).get(name)
        for path in (folder / (name + SUFFIX) for folder in self._folders(asker)):
            if self.exists(path) and not (asker and asker.path and _real(path) == asker.path):
                return path
        return None

    def _is_confined(self, asker: Source | None) -> bool:
        return self.offered is not None and not (asker and asker.path)

    def _folders(self, asker: Source | None) -> tuple[Path, ...]:
        return _shipped() if asker and asker.built_in else (*self.folders, *_shipped())

    def find_each(self, wanted: Choice) -> tuple[Source, ...]:
        """The files for a name or a path, for several with `+` between them, or for a list."""
        parts = [part for each in entries_of(wanted) for part in self.parts_of(each)]
        if len(parts) > limits.ENTRIES:
            raise InputError(f"this list is past the limit of {limits.ENTRIES} entries")
        return tuple(map(self.find, parts))

    def parts_of(self, wanted: StrPath) -> Sequence[StrPath]:
        if not isinstance(wanted, str) or "+" not in wanted or self._is_one(wanted):
            return [wanted]
        parts = [part.strip() for part in wanted.split("+")]
        if "" in parts:
            raise InputError(f"`{shorten(wanted)}` has a `+` without a ruleset on each side")
        return parts

    def _is_one(self, wanted: str) -> bool:
        """Whether a whole name with a `+` in it is that of one file."""
        return bool(self.locate(wanted)) or (self.offered is None and os.path.isfile(wanted))

    def find(self, wanted: StrPath) -> Source:
        """The file for one name or path that a user gives."""
        if isinstance(wanted, str) and "/" not in wanted and os.sep not in wanted:
            is_file = wanted.endswith(SUFFIX) or os.path.isfile(wanted)
            found = self.locate(wanted)
            # A file of that very name comes after the built-ins, but before the house rules.
            if not is_file or (found and found.parent != _shipped()[1]):
                return self._read_by_name(found) if found else self.named(wanted)
        return from_path(Path(wanted))

    def named(self, name: str, asker: Source | None = None) -> Source:
        if path := self.locate(name, asker):
            return self._read_by_name(path)
        known = self.catalogue(asker)
        hint = suggest_list(name, known, ", " if asker else "+") or suggest(name, known)
        hint = hint or "`fleetrules rules list` shows the names"
        beside = (asker.path.parent if asker and asker.path else Path()) / (name + SUFFIX)
        if self.offered is None and self.exists(beside):
            hint = f'for the file, write "{beside.name}"'
        raise InputError(f"no ruleset named `{shorten(name)}`; {hint}")

    def _read_by_name(self, path: Path) -> Source:
        """A shipped house rule counts as a built-in only where it is found by name."""
        source = self.read(path)
        return replace(source, name=path.name, built_in=True) if is_shipped(path) else source

    def relative(self, path: str, asker: Source) -> Source:
        """The file for `extends "path"`, which is taken from the folder of the file that asks."""
        if self._is_confined(asker):
            # A name that is no word can only be written in quotes.
            if not path.isidentifier() and self.locate(path, asker):
                return self.named(path, asker)
            raise InputError("here a ruleset can extend only one of the offered names, not a path")
        target = (asker.path.parent if asker.path else Path()) / path.replace("\\", "/")
        if not self.exists(target):
            bare = path.isidentifier() and self.locate(path, asker)
            hint = f"for the ruleset of that name, write `extends {path}`"
            raise InputError(f"there is no file {target}" + (f"; {hint}" if bare else ""))
        inside = target.is_relative_to(Path.cwd())
        return self.read(target.relative_to(Path.cwd()) if inside else target)
