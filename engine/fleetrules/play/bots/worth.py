"""The scale on which bots compare moves: the useful hits that a move is likely to make."""

from collections.abc import Mapping
from random import Random

from fleetrules.geometry.masks import bits

# What a shot at each cell is worth. A cell that is left out is worth nothing.
Worth = Mapping[int, float]

# If some shot is worth this much, the bot has found a ship and is no longer searching.
LIKELY = 0.5
# Learning what lies on a cell is worth this share of striking it.
SIGHTING_WORTH = 0.5


def total(worth: Worth, place: int) -> float:
    """What shots at all cells of the place are worth together."""
    return sum([worth.get(cell, 0) for cell in bits(place)]) if place else 0


def best_in(worth: Worth, place: int) -> float:
    """What the best shot at a cell of the place is worth."""
    return max([value for cell, value in worth.items() if place >> cell & 1], default=0)


def best_cell(worth: Worth, rng: Random) -> int:
    """One of the cells that are worth most."""
    best = max(worth.values())
    cells = [cell for cell, value in worth.items() if value == best]
    return cells[int(rng.random() * len(cells))]


def is_searching(worth: Worth) -> bool:
    return max(worth.values(), default=0) < LIKELY
