"""A board as a reader found it, and the same board as places."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fleetrules import limits
from fleetrules.errors import BoardError
from fleetrules.grid.geometry import Grid
from fleetrules.grid.marks import Marks

Row = Sequence[str]


class ListedShip(NamedTuple):
    kind: str
    cells: Sequence[str]
    vital: Sequence[str] | None


@dataclass(frozen=True)
class Board:
    """Rows of marks, all of one length, or a list of ships, or both."""

    rows: Sequence[Row] = ()
    ships: Sequence[ListedShip] | None = None
    file: str = ""
    line: int = 1
    # False for numbers and booleans, where nobody can be mistaken about which is water.
    written: bool = True

    def __post_init__(self) -> None:
        if self.rows and max(len(self.rows), len(self.rows[0])) > limits.SIDE:
            raise self.error(
                f"a grid of {len(self.rows[0])}×{len(self.rows)} is past the limit of "
                f"{limits.SIDE}×{limits.SIDE}"
            )

    def error(self, message: str) -> BoardError:
        return located(self.file, self.line, message)


def located(file: str, line: int, message: str) -> BoardError:
    return BoardError(f"{file}:{line}: {message}" if file else f"line {line}: {message}")


@dataclass(frozen=True)
class Marked:
    """A board of the right size. `groups` holds the ship cells by mark, in the marks' order."""

    occupied: int
    groups: tuple[tuple[str, int], ...] = ()
    hit: int = 0
    missed: int = 0

    @classmethod
    def of(cls, rows: Sequence[Row], grid: Grid, marks: Marks) -> "Marked":
        places: dict[str, int] = {}
        water = {"", *marks.water}
        for r, row in enumerate(rows):
            for cell, mark in enumerate(row, r * grid.stride):
                if mark not in water:
                    places[mark] = places.get(mark, 0) | 1 << cell
        hit = sum(places.pop(mark, 0) for mark in marks.hit)
        missed = sum(places.pop(mark, 0) for mark in marks.missed)
        groups = sorted(places.items(), key=lambda group: (len(group[0]), group[0]))
        return cls(hit | sum(places.values()), tuple(groups), hit, missed)

    def plain(self) -> "Marked":
        """The same cells with one mark for all ships."""
        return Marked(self.occupied, (("#", self.occupied & ~self.hit),), self.hit, self.missed)
