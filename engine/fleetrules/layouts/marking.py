"""Boards written in the marks that another program wants, which `check` can still read back."""

from collections.abc import Sequence
from typing import Any, Literal, get_args

from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import BoardError, InputError
from fleetrules.formats.marks import Marks, refuse_unwritable
from fleetrules.formats.reading import read_boards
from fleetrules.geometry.lattices import Lattice
from fleetrules.wording import a_kind, choices, listing, shorten

# What the numbers in ships' cells count: the kinds of the fleet, or the ships of a layout.
Labels = Literal["kind", "ship"]
# A cell of an array is one byte.
_LARGEST_LABEL = 255
_MEANINGS = {"water": "water", "hit": "a hit", "missed": "water that was shot"}


class Marking:
    """A choice of marks in which to write boards for another program. `Rules.marking` makes it."""

    def __init__(
        self,
        checker: Checker,
        ship: str | None = None,
        water: str | None = None,
        labels: Labels | None = None,
    ) -> None:
        if ship is not None and labels is not None:
            raise InputError("`ship` gives all ships one mark, so it does not go with `labels`")
        for name, mark in (("ship", ship), ("water", water)):
            if mark is not None:
                refuse_unwritable(name, mark)
        self._compiled, self._asked = checker.compiled, (ship, water, labels)
        marks = checker.marks.override(water=water, ship=ship)
        refuse_unreadable_labels(labels, checker.compiled, marks)
        # It reads boards as `check` does when it is given the same marks.
        self._reader = checker if marks == checker.marks else Checker(checker.compiled, marks)
        self._ship, self._labels = ship, labels
        self._water = water or ("0" if labels and "0" in marks.water else ".")
        is_long = max(len(self._water), len(ship or "")) > 1
        self._between_cells = " " if labels or is_long else ""
        if is_long and not self._reads_back():
            given = listing([f"`{shorten(mark)}`" for mark in (ship, water) if mark])
            raise InputError(
                f"rows written with {given} would be read as something else, such as a comment or "
                "a divider; choose marks of one character"
            )

    def _reads_back(self) -> bool:
        """Whether boards with a ship near the start of the first row are read as they were written.

        Marks of several characters can make a row look like another sort of line: `# sea sea`.
        """
        reader, topology = self._reader, self._compiled.topology
        first_row = (1 << topology.width) - 1
        for place in {start & first_row for start in (0b1, 0b10, 0b11, 0b101, first_row)} - {0}:
            text = "\n".join(self._joined(self._rows([(0, place)])))
            try:
                found = [reader.marked(b).occupied for b in read_boards(text, reader.notation)]
            except BoardError:
                return False
            if found != [place]:
                return False
        return True

    def grid(self, layout: Layout) -> list[str]:
        """Give a layout's rows. Spaces set apart labels, and marks of several characters."""
        if self._asked == (None, None, None):
            # The same grid, drawn more quickly, for those who print millions.
            return layout.grid
        if layout._compiled is not self._compiled:
            # A partly known board may have brought a size and a fleet of its own.
            return Marking(layout._compiled.derived(Checker), *self._asked).grid(layout)
        return self._joined(self._rows([(ship.kind, ship.cells) for ship in layout._ships]))

    def text(self, layout: Layout) -> str:
        """Give the text of `str(layout)`, in these marks."""
        return grid_text(self.grid(layout), layout._compiled.topology.lattice)

    def to_json(self, layout: Layout) -> dict[str, Any]:
        """Give the JSON of `layout.to_json()`, with the `grid` in these marks."""
        return layout.to_json() | {"grid": self.grid(layout)}

    def _rows(self, ships: Sequence[tuple[int, int]]) -> list[list[str]]:
        """The mark of each cell. Each ship is its kind and its cells, in the fleet's order."""
        marks = self._marks_of_ships([kind for kind, _ in ships])
        places = (cells for _, cells in ships)
        return self._compiled.topology.draw(self._water, zip(places, marks, strict=False))

    def _marks_of_ships(self, kinds: list[int]) -> list[str]:
        if self._ship is not None:
            return [self._ship] * len(kinds)
        if self._labels == "kind":
            return [str(kind + 1) for kind in kinds]
        if self._labels == "ship":
            return [str(index + 1) for index in range(len(kinds))]
        return list(self._reader.marks.of_fleet(kinds))

    def _joined(self, rows: list[list[str]]) -> list[str]:
        return [self._between_cells.join(row) for row in rows]


def grid_text(grid: list[str], lattice: Lattice) -> str:
    """A grid as it is printed, also if spaces set its cells apart already."""
    if " " not in grid[0]:
        return lattice.text(grid)
    return "\n".join(
        " " + row if lattice.is_hex and number % 2 else row for number, row in enumerate(grid)
    )


def refuse_unreadable_labels(labels: str | None, compiled: Compiled, marks: Marks) -> None:
    """Raise an InputError unless `check` would take each label for the ship that it stands for."""
    if labels is None:
        return
    if labels not in get_args(Labels):
        asked = shorten(str(labels))
        raise InputError(f"there are no labels `{asked}`; {choices(asked, get_args(Labels))}")
    for number, kinds in _kinds_by_label(labels, compiled).items():
        if number > _LARGEST_LABEL:
            raise InputError(f"labels go up to {_LARGEST_LABEL}, and the fleet has more kinds")
        meanings = [meaning for sort, meaning in _MEANINGS.items() if str(number) in marks.of(sort)]
        if (marked := marks.kind_of.get(str(number))) is not None and kinds != {marked}:
            meanings.append(a_kind(compiled.kinds[marked].noun))
        if meanings:
            raise InputError(
                f"`{number}` marks {meanings[0]} on these boards, so it cannot also be the label "
                f"of a {labels}; change that mark, or leave the labels out"
            )


def _kinds_by_label(labels: str, compiled: Compiled) -> dict[int, set[int]]:
    """For each label that a layout may have, the kinds whose ships may bear it."""
    found: dict[int, set[int]] = {}
    fewest_before = most_before = 0
    for kind, (fewest, most) in enumerate(compiled.counts):
        if most:
            of_ships = range(fewest_before + 1, most_before + most + 1)
            for number in [kind + 1] if labels == "kind" else of_ships:
                found.setdefault(number, set()).add(kind)
        fewest_before, most_before = fewest_before + fewest, most_before + most
    return found
