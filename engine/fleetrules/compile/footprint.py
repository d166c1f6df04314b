"""An estimate of the memory that a fleet's placements take, so that too many are refused at once.

The figures are measured ones, rounded up. `python -m benchmarks budgets` holds them to the truth.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.errors import Undecided

# For each placement: its object and its entries in lists, and more for each of its cells.
_PLACEMENT, _CELL = 1_500, 50
# Masks of the whole board for each placement: its cells and its reach, as integers and in arrays.
_MASKS = 4
# The beam and backtracking each keep as much again as one mask, in each cell's set of placements.
_SOLVER_MASKS = 2
# Backtracking lists the placements that are left to each ship.
_SHIP = 50
# The beam's arrays and the cache of conflicts grow with the placements, up to a bound.
_SCRATCH, _MOST_SCRATCH = 3_500, 100 << 20
# So much counts as start-up, so that on an ordinary board any budget gets at least an estimate.
_FREE = 16 << 20


class Stock(NamedTuple):
    """The placements of one kind in one orientation."""

    kind: int
    ships: int
    size: int
    placements: int


class Footprint(NamedTuple):
    """Bytes for the placements and one engine's tables of them; and for those of every engine."""

    least: int
    whole: int

    @classmethod
    def of(cls, stock: Sequence[Stock], cells: int) -> "Footprint":
        count, mask = sum(part.placements for part in stock), cells // 8
        least = count * (_PLACEMENT + _MASKS * mask) - _FREE
        least += sum(part.placements * part.size for part in stock) * _CELL
        more = count * _SOLVER_MASKS * mask + min(count * _SCRATCH, _MOST_SCRATCH)
        more += sum(part.placements * part.ships for part in stock) * _SHIP
        return cls(max(0, least), max(0, least + more))


def require_memory(needed: int, budget: Budget) -> None:
    """Raise Undecided unless the memory budget holds so many bytes."""
    if needed > budget.memory:
        raise Undecided(
            f"the placements of this fleet need about {(needed >> 20) + 1:,} MiB, and the "
            f"memory budget is {budget.memory >> 20:,} MiB"
        )
