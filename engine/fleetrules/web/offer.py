"""The rulesets that a server offers, and the only way from a request to one of them."""

from collections.abc import Mapping
from dataclasses import dataclass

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

    def chosen(self, choice: Choice, shared: Mapping[str, int] | None = None) -> Rules:
        """`shared` are params that the ruleset need not have."""
        if choice.source is not None:
            return self.shelf.loads(
                choice.source, params=choice.params, shared=shared, file=REQUEST_FILE
            )
        name = self.known(choice.ruleset or "")
        return self.shelf.load(name, params=choice.params, shared=shared)

    def known(self, name: str) -> str:
        if name not in self.shelf.names:
            hint = suggest(name, self.shelf.names) or "/api/rulesets lists the names"
            raise NotOffered(f"no ruleset named `{shorten(name)}`; {hint}")
        return name
