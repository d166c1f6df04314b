"""`Shelf`: loads rulesets for a server, where names and rule text come from strangers."""

import contextlib
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from cachetools import LRUCache

from fleetrules.api.loading import load
from fleetrules.api.recipes import Params, distributed, from_config, overrides_from, rules_from
from fleetrules.api.rules import Rules
from fleetrules.config import Config, from_environment, toml_of
from fleetrules.editing.completion import Completions, completions
from fleetrules.editing.document import Document
from fleetrules.editing.hover import Hover, hover
from fleetrules.errors import InputError
from fleetrules.files import open_bytes, write_new
from fleetrules.language.extends import file_for
from fleetrules.language.overrides import Overrides
from fleetrules.language.printer import Printer, quote
from fleetrules.language.recovery import read
from fleetrules.language.resolve import Recipe
from fleetrules.language.restated import restated
from fleetrules.language.scope import Scope
from fleetrules.language.sources import Finder, StrPath, entries_of, from_text, is_shipped
from fleetrules.language.statements import header_of
from fleetrules.proofs.options import offered
from fleetrules.spans import Source
from fleetrules.wording import choices, shorten, suggest_list

# The cache of loaded rulesets is small, since each holds its placements and few are in use at once.
_CACHE_SIZE = 16

# A file's time of last change and its size, or None if it cannot be read.
_FileVersion = tuple[int, int] | None


class _Cached(NamedTuple):
    """A loaded ruleset, with the versions of the files that it was loaded from."""

    rules: Rules
    versions: dict[Path, _FileVersion]


def _place_of(path: Path) -> Path:
    """The absolute path of a file that may be a link, under the name by which it is offered."""
    return path.parent.resolve() / path.name


def _new_places(files: Mapping[Path, bytes]) -> dict[Path, Path]:
    """The place in a saved shelf of each of these files, and of the folders that lead to them."""
    texts = b"\n".join(files.values()).replace(b"\\", b"/")
    places: dict[Path, Path] = {}
    for file in files:
        for folder in reversed(file.parents):
            # The path after an `extends` may lead through it.
            is_named = folder.name and os.fsencode(f"{folder.name}/") in texts
            name = folder.name if is_named else f"folder-{len(places)}"
            places.setdefault(folder, places.get(folder.parent, Path("files")) / name)
        places[file] = places[file.parent] / file.name
    return places


def _version_of(path: Path) -> _FileVersion:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class _PathHidingFinder(Finder):
    """A finder that gives each file its bare name, so that no message shows a path.

    It records the version of each file that it reads, so that the cache can tell when one changes.
    """

    versions: dict[Path, _FileVersion] = field(default_factory=dict)

    def find(self, wanted: StrPath) -> Source:
        return self.named(os.fspath(wanted))

    def named(self, name: str, asker: Source | None = None) -> Source:
        if not (path := self.locate(name, asker)):
            known = self.catalogue(asker)
            hint = suggest_list(name, known, ", " if asker else "+") or choices(name, known)
            raise InputError(f"no ruleset named `{shorten(name)}`; {hint}")
        return self._recorded(lambda: self._read_by_name(path), path.name)

    def relative(self, path: str, asker: Source) -> Source:
        find = super().relative
        if asker.path is None:
            return find(path, asker)
        return self._recorded(lambda: find(path, asker), Path(path).name)

    def _recorded(self, find: Callable[[], Source], name: str) -> Source:
        try:
            source = find()
        except InputError:
            raise InputError(f"the server cannot read {name} as a rule file") from None
        if source.path:
            self.versions[source.path] = _version_of(source.path)
        return replace(source, name=name)


class Shelf:
    """A loader for a server, to which strangers may send names and rule text.

    It reads only the shipped rulesets, the files in its config's `paths`, the ruleset in force, and
    what those files extend. No name or text can lead it to another file, and its messages hold no
    path. It keeps the last 16 rulesets that it has loaded, until one of their files changes.

    It does not bound the work that a rule file asks for. `fleetrules serve` uses processes for
    that.
    """

    def __init__(self, config: Config | None = None) -> None:
        self._config = config = config or Config()
        finder = Finder(tuple(config.paths))
        self._files = finder.catalogue()
        self._default = None
        self._cache: LRUCache[object, _Cached] = LRUCache(_CACHE_SIZE)
        # A wrong config fails here, where its message may show paths to whoever runs the server.
        load(config=config)
        self._overrides = from_config(config, config.file.name if config.file else "the config")
        if chosen := from_environment() or config.ruleset:
            names = []
            for part in (part for entry in entries_of(chosen) for part in finder.parts_of(entry)):
                names.append(name := str(part) if part in self._files else Path(part).stem)
                self._files[name] = finder.find(part).path or self._files[name]
            self._default = "+".join(names)

    @property
    def names(self) -> list[str]:
        """The names of the rulesets on offer. They are fixed when the shelf is made."""
        return sorted(self._files)

    @property
    def house_rules(self) -> list[str]:
        """Those of the `names` that are house rules."""
        return [rule.name for rule in offered(self._finder())]

    @property
    def default(self) -> str | None:
        """The name of the ruleset that the config or `FLEETRULES_RULESET` chooses, if either does.

        For a list, it has the names of the entries with `+` between them.
        """
        return self._default

    def text(self, name: str) -> str:
        """Give the text of a ruleset, for an editor to start from.

        For one file, that is the file as it is written. A list gets a new file that extends its
        entries. So does one file that the config's `[settings]` change, since its tests may no
        longer fit. The new file also states the config's params and settings, which `loads` leaves
        out.
        """
        finder = self._finder()
        sources = finder.find_each(name)
        changes = restated(Recipe(sources, finder, self._overrides))
        if len(sources) == 1 and not (changes and self._overrides.table):
            return sources[0].text
        names = [os.fspath(part) for part in finder.parts_of(name)]
        header = file_for([header_of(read(each)[0], Scope()) for each in sources]).statements[0]
        entries = ", ".join(each if each.isidentifier() else quote(each) for each in names)
        text = f"{Printer().line(header)}\nextends {entries}\n"
        return f"{text}\n{changes}" if changes else text

    def load(
        self,
        name: str | Sequence[str],
        *,
        params: Params | None = None,
        shared: Params | None = None,
        with_settings: bool = True,
    ) -> Rules:
        """Load a ruleset by one of the `names`, or by a list of them, as `fleetrules.load` does.

        It takes the config's params and, unless `with_settings` is false, its `[settings]`.
        """
        overrides = self._overrides._replace(
            shared=overrides_from(shared), keys=overrides_from(params)
        )
        overrides = overrides if with_settings else overrides._replace(table=())
        names = tuple(entries_of(name))
        return self._loaded(names, lambda finder: finder.find_each(names), overrides)

    def loads(
        self,
        text: str,
        *,
        params: Params | None = None,
        shared: Params | None = None,
        file: str = "<text>",
    ) -> Rules:
        """Load a ruleset from its text, which may extend any of the `names`.

        `file` is what messages call the text. The config's params and settings are left out, since
        they would silently overrule its author.
        """
        overrides = Overrides(shared=overrides_from(shared), keys=overrides_from(params))
        return self._loaded((file, text, None), lambda _: (from_text(text, file),), overrides)

    def load_all(
        self,
        rulesets: Sequence[Mapping[str, Any]],
        *,
        params: Params | None = None,
        file: str = "<text>",
    ) -> list[Rules]:
        """Load several rulesets, by name or from text, as `fleetrules.load_all` does.

        Each is a dict with a name as `ruleset` or a text as `source`, and perhaps its own `params`.
        """
        finder = self._finder()

        def recipe(each: Mapping[str, Any]) -> Recipe:
            keys = overrides_from(each.get("params"))
            if (text := each.get("source")) is not None:
                return Recipe((from_text(text, file),), finder, Overrides(keys=keys))
            return Recipe(
                finder.find_each(each["ruleset"]), finder, self._overrides._replace(keys=keys)
            )

        return list(map(rules_from, distributed(params, list(map(recipe, rulesets)))))

    def completions(self, text: str, at: int) -> Completions:
        """Find the words that can stand after the first `at` characters of a rule text.

        The text need not load.
        """
        return completions(self._document(text, at), at)

    def hover(self, text: str, at: int) -> Hover | None:
        """Explain the word after the first `at` characters of a rule text, or return None.

        The text need not load.
        """
        return hover(self._document(text, at), at)

    def save(self, folder: StrPath) -> None:
        """Copy the shelf to a new folder, from whose `fleetrules.toml` it can be made again.

        The folder gets each offered file that does not ship with fleetrules, and the files that
        those extend, laid out among themselves as they are now. The copy may be published, so
        a folder keeps its name only if a path in one of those files has it.
        """
        finder = self._finder()
        own = [name for name in self.names if not is_shipped(self._files[name])]
        for name in own:
            # Loading it makes the finder note each file that it reads.
            with contextlib.suppress(InputError):
                rules_from(Recipe(finder.find_each(name), finder, self._overrides))
        places = {*(_place_of(self._files[name]) for name in own), *finder.versions}
        files = {}
        for path in sorted(path for path in places if not is_shipped(path)):
            with open_bytes(path) as file:
                files[path] = file.read()
        folders = [path.resolve() for path in self._config.paths]
        folders = [each for each in folders if any(path.parent == each for path in files)]
        moved = _new_places(files)
        entries = [
            moved[_place_of(self._files[name])].as_posix() if name in own else name
            for name in map(str, finder.parts_of(self._default) if self._default else ())
        ]
        paths = tuple(moved[each] for each in folders)
        config = toml_of(replace(self._config, ruleset=tuple(entries), paths=paths))
        copies = {moved[path].as_posix(): content for path, content in files.items()}
        write_new(Path(folder), {"fleetrules.toml": config.encode(), **copies})

    def _document(self, text: str, at: int) -> Document:
        if not 0 <= at <= len(text):
            raise InputError(f"the position {at} is outside the text, which has {len(text):,}")
        # A byte order mark and carriage returns become spaces, so that no offset changes.
        text = re.sub("^\ufeff|\r(?=\n)", " ", text)
        return Document(from_text(text, "<text>"), self._finder())

    def _finder(self) -> _PathHidingFinder:
        return _PathHidingFinder(tuple(self._config.paths), self._files)

    def _loaded(
        self, what: object, find: Callable[[Finder], tuple[Source, ...]], overrides: Overrides
    ) -> Rules:
        """The rules from the cache, or else newly loaded. `what` identifies their source."""
        key = what, repr([[(each.key, each.value) for each in group] for group in overrides])
        cached = self._cache.pop(key, None)
        if cached is None or any(
            _version_of(path) != version for path, version in cached.versions.items()
        ):
            finder = self._finder()
            cached = _Cached(rules_from(Recipe(find(finder), finder, overrides)), finder.versions)
        self._cache[key] = cached
        return cached.rules
