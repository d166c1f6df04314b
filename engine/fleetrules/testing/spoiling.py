"""Turns a valid layout and a few numbers into a near miss of a built-in rule.

The mutations are those of `sample --breaking`. Here the numbers make their choices in place of
chance, and the least numbers put the fault as near the top left as it can go.
"""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any, NamedTuple, TypeVar

from fleetrules.budget import Budget
from fleetrules.compile.placements import Placement
from fleetrules.layouts.mutations import Mutator, pieces_of
from fleetrules.layouts.near_misses import MissWriter, NearMiss, breaks_one_rule

T = TypeVar("T")

# Most mutations choose a ship, a shape and a spot. One that has more choices uses them again.
CHOICES = 4
# Each number is below this, and says how far along its list a choice lies.
SCALE = 256
# How often a mutation is tried on one layout, each time with the next item of every list.
_ATTEMPTS = 12
# A sort of fault is left out if it fits on none of so many layouts.
_LAYOUTS_TRIED = 20


class _Numbered:
    """Stands in for `random.Random`, with choices that given numbers make."""

    def __init__(self, numbers: Sequence[int], attempt: int) -> None:
        self._numbers, self._attempt = cycle(numbers), attempt

    def _position(self, length: int) -> int:
        return (next(self._numbers) * length // SCALE + self._attempt) % max(length, 1)

    def choice(self, items: Sequence[T]) -> T:
        return items[self._position(len(items))]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        # From the end, since a plain board stays plainer if its last ship is the one to change.
        self.shuffle(rotated := list(reversed(items)))
        return rotated[:count]

    def shuffle(self, items: list[Any]) -> None:
        start = self._position(len(items))
        items[:] = items[start:] + items[:start]


class Spoiler(NamedTuple):
    """Makes near misses with one sort of fault. If `is_alone`, they break no other rule."""

    writer: MissWriter
    rule: str
    fault: str
    is_alone: bool

    def spoiled(
        self, ships: Sequence[Placement], numbers: Sequence[int], budget: Budget
    ) -> NearMiss | None:
        """None if this layout has no room for the fault."""
        compiled = self.writer.checker.compiled
        for attempt in range(_ATTEMPTS):
            budget.check()
            mutate = Mutator(compiled, _Numbered(numbers, attempt)).sorts(self.rule)[self.fault]
            if (pieces := mutate(pieces_of(ships), compiled.topology.full)) is not None:
                miss = self.writer.miss(self.rule, self.fault, pieces, budget)
                if miss is not None and (breaks_one_rule(miss) or not self.is_alone):
                    return miss
        return None

    def plainest(self, layouts: Sequence[Sequence[Placement]], budget: Budget) -> NearMiss | None:
        """The near miss of the first of these layouts that has room for the fault."""
        spoiled = (self.spoiled(ships, [0], budget) for ships in islice(layouts, _LAYOUTS_TRIED))
        return next((miss for miss in spoiled if miss is not None), None)


def spoilers(writer: MissWriter, rule: str, is_alone: bool) -> list[Spoiler]:
    """One for each sort of fault that a built-in rule may have."""
    faults = Mutator(writer.checker.compiled, _Numbered([0], 0)).sorts(rule)
    return [Spoiler(writer, rule, fault, is_alone) for fault in faults]
