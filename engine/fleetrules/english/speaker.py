"""`Speaker`, through which the other modules here put the parts of an expression into words."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from fleetrules.english.phrases import Phrase
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Term


@dataclass(frozen=True)
class Speaker:
    """The setting in which an expression is put into words.

    `choose` is the function that picks the module for a term. It is passed in because those modules
    import this one.
    """

    ruleset: Ruleset
    # In play there are two fleets, so `ships` are "enemy ships".
    is_playing: bool
    choose: Callable[["Speaker", Term], Phrase]
    # What to call the loops' variables, by slot, and values such as `cell`, by name.
    names: Mapping[int | str, Phrase] = field(default_factory=dict)

    def say(self, term: Term) -> Phrase:
        """The words for a term that has been through `simplifying.simplified`."""
        return self.choose(self, term)

    def calling(self, key: int | str, name: Phrase) -> "Speaker":
        return replace(self, names={**self.names, key: name})

    @property
    def enemy(self) -> str:
        """What stands before the noun for a ship under fire."""
        return "enemy " if self.is_playing else ""
