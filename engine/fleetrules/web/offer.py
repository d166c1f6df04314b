"""The rulesets that a server offers, and the only way from a request to a file."""

import os
from collections import OrderedDict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from fleetrules.api.loading import built, configured
from fleetrules.api.rules import Rules
from fleetrules.config import Config, from_environment
from fleetrules.errors import InputError
from fleetrules.language.sources import Finder, from_path, from_text
from fleetrules.spans import Source
from fleetrules.wording import shorten, suggest

# The `file` of messages about a request's own text.
REQUEST_FILE = "<source>"
_KEPT = 16

Stamp = tuple[int, int] | None


class NotOffered(InputError):
    """A request names a ruleset that the server does not have."""


@dataclass(frozen=True)
class Offer:
    """`params` are the config file's. `configured` names the ruleset in force, if one is set."""

    files: Mapping[str, Path]
    folders: tuple[Path, ...] = ()
    params: Mapping[str, int] = field(default_factory=dict)
    configured: str | None = None

    @classmethod
    def of(cls, config: Config) -> "Offer":
        finder = Finder(config.folders)
        files, name = finder.catalogue(), None
        # Whoever starts the server hears of a wrong configuration, with its paths.
        configured(None, config, {})
        if chosen := from_environment() or config.ruleset:
            name = chosen if isinstance(chosen, str) and chosen in files else Path(chosen).stem
            files[name] = finder.find(chosen).path or files[name]
        return cls(dict(sorted(files.items())), config.folders, config.params, name)


def _stamp(path: Path) -> Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class _DiscreetFinder(Finder):
    """Gives files their bare names, so that no message tells where they lie, and notes each."""

    read: dict[Path, Stamp] = field(default_factory=dict)

    def named(self, name: str, asker: Source | None = None) -> Source:
        known = self.catalogue(asker)
        if name not in known:
            hint = suggest(name, known) or "/api/rulesets lists the names"
            raise NotOffered(f"no ruleset named `{shorten(name)}`; {hint}")
        return self._noted(lambda: from_path(known[name]), known[name].name)

    def relative(self, path: str, asker: Source) -> Source:
        find = super().relative
        if asker.path is None:
            return find(path, asker)
        return self._noted(lambda: find(path, asker), Path(path).name)

    def _noted(self, find: Callable[[], Source], name: str) -> Source:
        try:
            source = find()
        except InputError:
            raise InputError(f"the server cannot read {name} as a rule file") from None
        if source.path:
            self.read[source.path] = _stamp(source.path)
        return replace(source, name=name)


class Shelf:
    """A worker's loaded rulesets. One is loaded again when any of its files has changed."""

    def __init__(self, offer: Offer, memory: int) -> None:
        self.offer = offer
        self.memory = memory
        self._kept: OrderedDict[object, tuple[Rules, dict[Path, Stamp]]] = OrderedDict()

    def file(self, name: str) -> Source:
        return self._finder().named(name)

    def named(self, name: str, params: Mapping[str, int]) -> Rules:
        params = {**self.offer.params, **params}
        return self._loaded(("name", name), lambda finder: finder.named(name), params)

    def written(self, text: str, params: Mapping[str, int]) -> Rules:
        """The config file's params are left out: they would overrule an author in silence."""
        return self._loaded(("text", text), lambda _: from_text(text, REQUEST_FILE), params)

    def _finder(self) -> _DiscreetFinder:
        return _DiscreetFinder(self.offer.folders, self.offer.files)

    def _loaded(
        self, what: tuple[str, str], find: Callable[[Finder], Source], params: Mapping[str, int]
    ) -> Rules:
        key = what, frozenset(params.items())
        kept = self._kept.pop(key, None)
        if kept is None or any(_stamp(path) != stamp for path, stamp in kept[1].items()):
            finder = self._finder()
            kept = built(find(finder), finder, params), finder.read
        self._kept[key] = kept
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        return kept[0]
