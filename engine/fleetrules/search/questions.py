"""What engines can be asked: a small protocol for each question.

An engine declares that it answers a question by having the protocol's methods, and mypy lets a
question's schedule hold no other. Any of the methods may give up, by raising Exhausted.
"""

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar, Protocol

from fleetrules.compile.problem import Choice
from fleetrules.search.engine import Census

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array
    from fleetrules.search.orders import Order


class Metered(Protocol):
    """What a schedule needs of every engine. `Engine` has all of it."""

    name: ClassVar[str]
    spent: float

    def allow(self, steps: float, for_tests: float = 0) -> None: ...


class Finds(Metered, Protocol):
    def find(self) -> Choice | None:
        """A layout, or None if there is none."""


class Lists(Metered, Protocol):
    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        """Each layout once. With `by_cells`, one on the cells of an earlier one may be left out."""


class Varies(Metered, Protocol):
    def vary(self, rng: random.Random) -> Choice | None:
        """Like `find`, but by chance. Some layouts may be far likelier than others."""


class Counts(Metered, Protocol):
    def count(self, with_uses: bool) -> Census:
        """The exact census, or the best estimate that the allowance and the time-out buy.

        Without `with_uses`, the uses may be left empty.
        """


class Draws(Metered, Protocol):
    def draw(self, order: "Order") -> Iterator["Array"]:
        """Uniform layouts without end: a batch, which may be empty, after each spell of work."""

    def forecast(self, order: "Order") -> float:
        """The steps that it expects the rest of the order to take."""
