"""The rulesets that a server offers, and the only way from a request to one of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fleetrules import InputError, Rules, Shelf
from fleetrules.web.questions import Choice
from fleetrules.wording import shorten, suggest, suggest_list

# The `file` of messages about a request's own text.
REQUEST_FILE = "<source>"


class NotOffered(InputError):
    """A request names a ruleset that the server does not have."""


@dataclass(frozen=True)
class Offer:
    """What a worker has for every job: the rulesets, and the memory for a search."""

    shelf: Shelf
    memory: int

    def chosen(self, choice: Choice, with_settings: bool = True) -> Rules:
        """The rules that a request chooses. Only named ones get the config's `[settings]`."""
        if choice.source is not None:
            return self.shelf.loads(choice.source, params=choice.params, file=REQUEST_FILE)
        wanted = choice.ruleset or ""
        self.refuse_unknown(wanted)
        return self.shelf.load(wanted, params=choice.params, with_settings=with_settings)

    def compared(self, sides: Sequence[Choice], params: Mapping[str, Any]) -> list[Rules]:
        """The rules of each side of a comparison. A side's own params outrank `params`."""
        for side in (side for side in sides if side.source is None):
            self.refuse_unknown(side.ruleset or "")
        return self.shelf.load_all(list(map(dict, sides)), params=params, file=REQUEST_FILE)

    def refuse_unknown(self, wanted: str | Sequence[str]) -> None:
        """Raises NotOffered for an unknown name. A stray `+` is left for the shelf to refuse."""
        names = self.shelf.names
        for entry in [wanted] if isinstance(wanted, str) else wanted:
            is_one = entry in names or "+" not in entry
            for name in [entry] if is_one else filter(None, map(str.strip, entry.split("+"))):
                if name not in names:
                    hint = suggest_list(name, names) or suggest(name, names)
                    hint = hint or "/api/rulesets lists the names"
                    raise NotOffered(f"no ruleset named `{shorten(name)}`; {hint}")
