"""Loading for a server, where names and rule text come from strangers."""

import os
import re
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from fleetrules.api.loading import Params, built, configured, merged
from fleetrules.api.rules import Rules
from fleetrules.config import Config, from_environment
from fleetrules.editing.completion import Completions, completions
from fleetrules.editing.document import Document
from fleetrules.editing.hover import Hover, hover
from fleetrules.errors import InputError
from fleetrules.language.sources import Finder, from_path, from_text
from fleetrules.params import refuse_unknown
from fleetrules.spans import Source
from fleetrules.wording import choices, shorten

# Loaded rulesets that are kept: enough for the few that are in use, as each holds its placements.
_KEPT = 16

_Stamp = tuple[int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


@dataclass(frozen=True)
class _DiscreetFinder(Finder):
    """Gives files their bare names, so that no message tells where they lie, and notes each."""

    stamps: dict[Path, _Stamp] = field(default_factory=dict)

    def named(self, name: str, asker: Source | None = None) -> Source:
        known = self.catalogue(asker)
        if name not in known:
            raise InputError(f"no ruleset named `{shorten(name)}`; {choices(name, known)}")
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
            self.stamps[source.path] = _stamp(source.path)
        return replace(source, name=name)


class Shelf:
    """A fixed set of rulesets: the built-ins, those in a config's `paths`, and the one in force.

    No name or text that it is given can lead to another file, and its messages hold no path.
    It keeps what it has loaded lately, until one of the files changes.
    """

    def __init__(self, config: Config | None = None) -> None:
        self._config = config = config or Config()
        finder = Finder(tuple(config.paths))
        self._files = finder.catalogue()
        self._default = None
        self._kept: OrderedDict[object, tuple[Rules, dict[Path, _Stamp]]] = OrderedDict()
        # Whoever sets the shelf up hears of a wrong configuration, with its paths.
        configured(None, config, {})
        if chosen := from_environment() or config.ruleset:
            name = str(chosen) if chosen in self._files else Path(chosen).stem
            self._files[name] = finder.find(chosen).path or self._files[name]
            self._default = name

    @property
    def names(self) -> list[str]:
        return sorted(self._files)

    @property
    def default(self) -> str | None:
        """The name of the ruleset that the config or FLEETRULES_RULESET chooses, if either does."""
        return self._default

    def text(self, name: str) -> str:
        """The file as it is written."""
        return self._finder().named(name).text

    def load(
        self, name: str, *, params: Params | None = None, shared: Params | None = None
    ) -> Rules:
        """As `fleetrules.load`, but only by one of `names`."""
        values = merged(self._config.params, shared, params)
        rules = self._loaded(name, lambda finder: finder.named(name), values)
        refuse_unknown(params or {}, [rules])
        return rules

    def loads(
        self,
        text: str,
        *,
        params: Params | None = None,
        shared: Params | None = None,
        file: str = "<text>",
    ) -> Rules:
        """A ruleset from its text, which may extend one of `names`. Messages call it `file`.

        The config's params are left out: they would overrule an author in silence.
        """
        rules = self._loaded((file, text), lambda _: from_text(text, file), merged(shared, params))
        refuse_unknown(params or {}, [rules])
        return rules

    def completions(self, text: str, at: int) -> Completions:
        """The words that can stand after so many characters of a text, finished or not."""
        return completions(self._document(text, at), at)

    def hover(self, text: str, at: int) -> Hover | None:
        """Help on the word that stands after so many characters, if there is any."""
        return hover(self._document(text, at), at)

    def _document(self, text: str, at: int) -> Document:
        if not 0 <= at <= len(text):
            raise InputError(f"the position {at} is outside the text, which has {len(text):,}")
        # Spaces keep every position where it is.
        text = re.sub("^\ufeff|\r(?=\n)", " ", text)
        return Document(from_text(text, "<text>"), self._finder())

    def _finder(self) -> _DiscreetFinder:
        return _DiscreetFinder(tuple(self._config.paths), self._files)

    def _loaded(self, what: object, find: Callable[[Finder], Source], params: Params) -> Rules:
        key = what, frozenset(params.items())
        kept = self._kept.pop(key, None)
        if kept is None or any(_stamp(path) != stamp for path, stamp in kept[1].items()):
            finder = self._finder()
            kept = built(find(finder), finder, params), finder.stamps
        self._kept[key] = kept
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        return kept[0]
