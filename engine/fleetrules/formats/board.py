"""The two forms of a board between the readers and the checker.

A `Board` is what a reader found: rows of marks, or a list of ships. `Marked` is a grid with its
marks understood, as sets of cells.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from fleetrules import limits
from fleetrules.errors import BoardError
from fleetrules.formats.marks import PARTS, Marks
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits
from fleetrules.geometry.topology import Topology

Row = Sequence[str]
SHIP_FORMS = "write a ship to a line, by its cells' names: `B2 B6`, `B2 5 h` or `carrier B2 down`"
CUT_INTO_ROWS = "the cells must be cut into rows"


class Notation(NamedTuple):
    """What a reader must know of a ruleset."""

    labels: Labels
    marks: Marks
    # What a list of ships may call the kinds: their identifiers and their titles.
    kinds: tuple[str, ...]
    # How many ships a fleet may have.
    ships: range
    # Whether the fleets are still being placed, so that any number of ships may be one.
    is_partial: bool = False


class ListedShip(NamedTuple):
    """A ship as it was written. Each of `cells` is a name, or two ends such as `B2:B6`."""

    kind: str | None
    cells: Sequence[str]
    vital: Sequence[str] | None = None
    length: int | None = None
    # `left`, `right`, `up` or `down`.
    direction: str | None = None
    line: int | None = None


@dataclass(frozen=True)
class Board:
    """Rows of marks, all of one length, or a list of ships, or both."""

    rows: Sequence[Row] = ()
    ships: Sequence[ListedShip] | None = None
    file: str = ""
    line: int = 1
    # False for numbers and booleans, where 0 is water without saying.
    written: bool = True
    # The line of each row, if they have lines of their own.
    lines: Sequence[int] = ()

    def __post_init__(self) -> None:
        if self.rows and max(len(self.rows), len(self.rows[0])) > limits.SIDE:
            width, height = len(self.rows[0]), len(self.rows)
            remedy = f"; {CUT_INTO_ROWS}" if 1 in (width, height) else ""
            raise self.error(
                f"a grid of {width}×{height} is past the limit of "
                f"{limits.SIDE}×{limits.SIDE}{remedy}"
            )

    def error(self, message: str, row: int = 0) -> BoardError:
        return located(self.file, self.lines[row] if self.lines else self.line, message)


def located(file: str, line: int, message: str) -> BoardError:
    """An error whose message starts with the file and the line."""
    return BoardError(f"{file}:{line}: {message}" if file else f"line {line}: {message}")


@dataclass(frozen=True)
class Marked:
    """A grid of the right size as sets of cells. `groups` has the ship cells of each mark."""

    occupied: int
    groups: tuple[tuple[str, int], ...] = ()
    hit: int = 0
    missed: int = 0
    # The Solitaire mark of each cell that has one, if the marks are read so.
    parts: Mapping[int, str] | None = None
    # Those of its marks that stand for a kind, each with that kind.
    kinds: Mapping[str, int] | None = None

    @classmethod
    def of(cls, rows: Sequence[Row], topology: Topology, marks: Marks) -> "Marked":
        places: dict[str, int] = {}
        marks = marks.for_grid(rows)
        water = {"", *marks.of("water")}
        for r, row in enumerate(rows):
            for cell, mark in enumerate(row, r * topology.stride):
                if mark not in water:
                    places[mark] = places.get(mark, 0) | 1 << cell
        hit = sum(places.pop(mark, 0) for mark in marks.of("hit"))
        missed = sum(places.pop(mark, 0) for mark in marks.of("missed"))
        groups = sorted(places.items(), key=lambda group: (len(group[0]), group[0]))
        kinds = {mark: kind for mark, kind in marks.kind_of.items() if mark in places}
        return cls(hit | sum(places.values()), tuple(groups), hit, missed, None, kinds)

    @cached_property
    def ship_areas(self) -> list[tuple[int | None, int]]:
        """The areas within one of which each ship must lie, each with the kind that it must be.

        A ship has one mark, so an area is the cells of one mark together with the hit cells. Its
        kind is None unless the mark is a kind's own.
        """
        meant = self.kinds or {}
        places = [(meant.get(mark), place | self.hit) for mark, place in self.groups]
        return [*places, (None, self.hit)] if meant or not places else places

    def plain(self) -> "Marked":
        """The same cells with one mark for all ships."""
        return Marked(self.occupied, (("#", self.occupied & ~self.hit),), self.hit, self.missed)

    def as_solitaire(self) -> "Marked | None":
        """The board with its marks read as Solitaire's, where `<`, `=` and `>` are a ship's parts.

        It is None unless some ship has an end, and every mark is Solitaire's or `#` for any part.
        """
        marks = {mark.lower() for mark, _ in self.groups}
        if self.kinds or len(marks) < 2 or marks.isdisjoint("<>^v") or not marks <= {*PARTS, "#"}:
            return None
        parts = {c: mark.lower() for mark, place in self.groups if mark != "#" for c in bits(place)}
        return replace(self.plain(), parts=parts)
