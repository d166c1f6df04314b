"""Finding rule files, by name or by path."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from fleetrules import limits
from fleetrules.errors import InputError
from fleetrules.files import SUFFIX, data_folder, read_text, with_plain_newlines
from fleetrules.spans import Source
from fleetrules.wording import shorten, suggest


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
    real = path.resolve()
    built_in = real.parent == data_folder("rulesets").resolve()
    return from_text(text, path.name if built_in else str(path), real, built_in)


@dataclass(frozen=True)
class Finder:
    """Looks for names in some folders, then among the built-ins.

    With `offered`, text that came from no file can extend those names and nothing else.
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
        asking = asker.path if asker else None
        if self.offered is not None and asking is None:
            return dict(self.offered)
        folders = () if asker and asker.built_in else self.folders
        found: dict[str, Path] = {}
        for folder in (*folders, data_folder("rulesets")):
            for path in self.files_in(folder):
                if path.resolve() != asking:
                    found.setdefault(path.stem, path)
        return found

    def find(self, wanted: str | os.PathLike[str]) -> Source:
        """What a user means by a name or a path."""
        if isinstance(wanted, str) and "/" not in wanted and os.sep not in wanted:
            is_file = wanted.endswith(SUFFIX) or os.path.isfile(wanted)
            if wanted in self.catalogue() or not is_file:
                return self.named(wanted)
        return from_path(Path(wanted))

    def named(self, name: str, asker: Source | None = None) -> Source:
        known = self.catalogue(asker)
        if name in known:
            return self.read(known[name])
        hint = suggest(name, known) or "`fleetrules rules list` shows the names"
        beside = (asker.path.parent if asker and asker.path else Path()) / (name + SUFFIX)
        if self.offered is None and self.exists(beside):
            hint = f'for the file, write "{beside.name}"'
        raise InputError(f"no ruleset named `{shorten(name)}`; {hint}")

    def relative(self, path: str, asker: Source) -> Source:
        if asker.path is None and self.offered is not None:
            raise InputError("here a ruleset can extend only one of the offered names, not a path")
        target = (asker.path.parent if asker.path else Path()) / path.replace("\\", "/")
        if not self.exists(target):
            bare = path in self.catalogue(asker)
            hint = f"for the ruleset of that name, write `extends {path}`"
            raise InputError(f"there is no file {target}" + (f"; {hint}" if bare else ""))
        inside = target.is_relative_to(Path.cwd())
        return self.read(target.relative_to(Path.cwd()) if inside else target)
