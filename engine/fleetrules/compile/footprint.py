"""The memory that a search takes before it has found anything, told without taking it.

The figures are measured ones, rounded up. `python -m benchmarks budgets` holds them to the truth.
"""

from collections.abc import Sequence
from typing import NamedTuple

# For each placement: its object and its entries in lists; more for each of its cells; and more
# for each ship of its kind, since backtracking lists the placements left to each.
_PLACEMENT, _CELL, _SHIP = 1_500, 50, 50
# Masks of the whole board for each placement: its cells and its reach, as integers and again in
# arrays, and a bit in each cell's set of placements, which two engines keep.
_MASKS = 6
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


def table_bytes(stock: Sequence[Stock], cells: int) -> int:
    """On a board of so many cells."""
    each = _PLACEMENT + _MASKS * cells // 8
    tables = sum(s.placements * (each + _CELL * s.size + _SHIP * s.ships) for s in stock)
    scratch = min(sum(s.placements for s in stock) * _SCRATCH, _MOST_SCRATCH)
    return max(0, tables + scratch - _FREE)
