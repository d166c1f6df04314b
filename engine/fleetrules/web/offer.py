"""The rulesets that a server offers, and the only way from a request to one of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fleetrules import InputError, Rules, Shelf
from fleetrules.web.questions import Choice
from fleetrules.wording import shorten, suggest

# The `file` of messages about a request's own text.
REQUEST_FILE = "<source>"


class NotOffered(InputError):
    """A request names a ruleset that the server does not have."""


@dataclass(frozen=True)
class Offer:
    """What a worker has for every job: the rulesets, and the memory for a search."""

    shelf: Shelf
    memory: int

    def chosen(self, choice: Choice) -> Rules:
        if choice.source is not None:
            return self.shelf.loads(choice.source, params=choice.params, file=REQUEST_FILE)
        return self.shelf.load(self.known(choice.ruleset or ""), params=choice.params)

    def compared(self, sides: Sequence[Choice], params: Mapping[str, Any]) -> list[Rules]:
        """`params` are for all of the sides, below their own."""
        for side in (side for side in sides if side.source is None):
            self.known(side.ruleset or "")
        return self.shelf.load_all(list(map(dict, sides)), params=params, file=REQUEST_FILE)

    def known(self, name: str) -> str:
        if name not in self.shelf.names:
            hint = suggest(name, self.shelf.names) or "/api/rulesets lists the names"
            raise NotOffered(f"no ruleset named `{shorten(name)}`; {hint}")
        return name
