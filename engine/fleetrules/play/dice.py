"""`Dice`: the source of a game's rolls, which also keeps their outcomes for the record."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Integral
from random import Random, SystemRandom
from typing import Any, TypeVar

from fleetrules.errors import InputError, MoveError
from fleetrules.geometry.labels import Labels
from fleetrules.play.links import link
from fleetrules.wording import listing, plural, shorten

# A number, or the name of a cell.
RollOutcome = int | str
T = TypeVar("T", int, str)


class WrongRolls(MoveError):
    """The outcomes that were given for a move are not ones that its rolls can have."""


@dataclass(slots=True)
class Dice:
    """Makes the rolls of one game. No view refers to it.

    With a seed, a roll depends only on that and on how many came before it. So a copy of a game, or
    one that is loaded with the same seed, rolls as the original would. Without a seed each roll
    comes from the operating system, and a copy foresees nothing.
    """

    seed: int | None = None
    # If it is not None, the rolls take these outcomes in turn, and there may be no more of them.
    given: Sequence[RollOutcome] | None = None
    count: int = 0
    # The outcomes since the last move began, and a linked list of those of each earlier move. The
    # first item has the outcomes from before the first move.
    latest: tuple[RollOutcome, ...] = ()
    earlier: tuple[Any, Any] | None = None

    def copy(self) -> "Dice":
        return replace(self)

    def begin_move(self) -> None:
        self.earlier, self.latest = link((self.earlier, self.latest)), ()

    def roll(self, variable: str, choices: Sequence[T]) -> T:
        """One of the choices, each as likely as any other. `variable` is for messages."""
        if self.given is not None:
            outcome = self._next_given(variable, choices)
        else:
            is_seeded = self.seed is not None
            rng = Random(f"roll {self.count} of {self.seed}") if is_seeded else SystemRandom()
            # On a 32-bit platform, `len` and so `choice` refuse a range of 2**31 numbers.
            count = choices.stop - choices.start if isinstance(choices, range) else len(choices)
            outcome = choices[rng.randrange(count)]
        self.count += 1
        self.latest += (outcome,)
        return outcome

    def _next_given(self, variable: str, choices: Sequence[T]) -> T:
        if not self.given:
            raise WrongRolls(f"`{variable}` is rolled, but `rolls` has no outcome left for it")
        outcome, self.given = self.given[0], self.given[1:]
        if isinstance(outcome, type(choices[0])) and outcome in choices:
            return outcome
        possible = f"a number from {choices[0]} to {choices[-1]}"
        if not isinstance(choices, range):
            possible = shorten(listing(list(map(str, choices)), "or"))
        raise WrongRolls(f"the roll of `{variable}` cannot give {outcome}, only {possible}")

    def end_given(self) -> None:
        """Go back to rolling by chance. All of the given outcomes must have been used."""
        if self.given:
            spare = plural(len(self.given), "outcome")
            raise WrongRolls(f"`rolls` has {spare} more than there are rolls")
        self.given = None


def _is_outcome(value: object) -> bool:
    return isinstance(value, Integral | str) and not isinstance(value, bool)


def outcomes_in(rolls: object, labels: Labels) -> tuple[RollOutcome, ...]:
    """The outcomes that a user has given, with each cell's name as the labels write it."""
    if not isinstance(rolls, list | tuple) or not all(map(_is_outcome, rolls)):
        raise WrongRolls(f"`rolls` is a list of numbers and cells, not {shorten(repr(rolls))}")
    try:
        return tuple(labels.name[labels.cell(o)] if isinstance(o, str) else int(o) for o in rolls)
    except InputError as error:
        raise WrongRolls(f"in `rolls`: {error}") from None
