"""The names of cells."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from string import ascii_uppercase

from fleetrules.errors import InputError
from fleetrules.geometry.masks import bits, lowest
from fleetrules.geometry.topology import Topology
from fleetrules.wording import shorten

_LATIN, _CYRILLIC = "ABCEHKMOPTX", "АВСЕНКМОРТХ"
_TWINS = (
    (str.maketrans(_LATIN, _CYRILLIC), "Latin", "Cyrillic"),
    (str.maketrans(_CYRILLIC, _LATIN), "Cyrillic", "Latin"),
)
_TWO_LABELS = re.compile(
    r"([^\W\d]{1,2})[ -]?(\d{1,3})|(\d{1,3})[ -]?([^\W\d]{1,2})|(\d{1,3}),(\d{1,3})"
)
_ALL_LETTERS = 26 * 27


@cache
def letters(count: int) -> tuple[str, ...]:
    """A to Z, then AA, AB and so on."""
    prefixes = ["", *ascii_uppercase]
    return tuple(prefixes[i // 26] + ascii_uppercase[i % 26] for i in range(count))


def numbers(count: int, first: int = 1) -> tuple[str, ...]:
    return tuple(map(str, range(first, first + count)))


def _index(axis: tuple[str, ...], label: str) -> int | None:
    if axis[0] in ("0", "1") and axis == numbers(len(axis), int(axis[0])):
        return int(label) - int(axis[0]) if label.isdecimal() else None
    known = letters(_ALL_LETTERS) if axis == letters(len(axis)) else [a.upper() for a in axis]
    return known.index(label) if label in known else None


@dataclass(frozen=True)
class Labels:
    """Column labels from the left, and row labels from the origin."""

    topology: Topology
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    row_first: bool = False
    from_bottom: bool = False

    @property
    def rows_from_top(self) -> tuple[str, ...]:
        return self.rows[::-1] if self.from_bottom else self.rows

    @cached_property
    def _parts(self) -> dict[int, tuple[str, str]]:
        # A parent file's labels may be fewer or more than the final board needs.
        topology = self.topology
        return {
            topology.cell(topology.height - 1 - r if self.from_bottom else r, c): (
                (row, column) if self.row_first else (column, row)
            )
            for r, row in enumerate(self.rows[: topology.height])
            for c, column in enumerate(self.columns[: topology.width])
        }

    @cached_property
    def name(self) -> dict[int, str]:
        return {
            cell: f"{a},{b}" if a.isdigit() and b.isdigit() else a + b
            for cell, (a, b) in self._parts.items()
        }

    @cached_property
    def _cells(self) -> dict[str, int]:
        spaced = {f"{a} {b}".upper(): cell for cell, (a, b) in self._parts.items()}
        return spaced | {name.upper(): cell for cell, name in self.name.items()}

    def ambiguous(self) -> str | None:
        """A name that two cells share, if there is one."""
        shared = (name for cell, name in self.name.items() if self._cells[name.upper()] != cell)
        return next(shared, None)

    def names(self, place: int) -> tuple[str, ...]:
        return tuple(map(self.name.__getitem__, bits(place)))

    def find(self, text: str) -> int | None:
        cell = self._cells.get(text)
        if cell is None:
            typed = text.strip().upper()
            cell = self._cells.get(typed, self._cells.get(re.sub(r"[\s,-]+", " ", typed)))
        return cell

    def position(self, text: str) -> tuple[int, int] | None:
        """The row and column of a cell, even of one past the edge where the labels count on."""
        if (cell := self.find(text)) is not None:
            return self.topology.position(cell)
        if not (parts := _TWO_LABELS.fullmatch(text.strip().upper())):
            return None
        first, second = filter(None, parts.groups())
        row, column = (first, second) if self.row_first else (second, first)
        r, c = _index(self.rows, row), _index(self.columns, column)
        if r is None or c is None:
            return None
        return self.topology.height - 1 - r if self.from_bottom else r, c

    def cell(self, text: str) -> int:
        """The cell typed as `a5`, `A5`, `A-5` or `A 5`."""
        if (cell := self.find(text)) is None:
            raise InputError(self.refusal(text))
        return cell

    def refusal(self, text: str) -> str:
        """Why the text names no cell."""
        for twins, typed, wanted in _TWINS:
            if (twin := self.find(text.upper().translate(twins))) is not None:
                return (
                    f"`{text}` has a {typed} letter, but this board's labels are {wanted}; "
                    f"did you mean `{self.name[twin]}`?"
                )
        names = list(self.name.values())
        return (
            f"`{shorten(text)}` is not on the board, whose cells run from {names[0]} to {names[-1]}"
        )

    def place(self, text: str) -> int:
        """The cell `B2`, or the rectangle `B2:D4`."""
        first, colon, last = text.partition(":")
        r1, c1 = self.topology.position(self.cell(first))
        r2, c2 = self.topology.position(self.cell(last if colon else first))
        return self.topology.rectangle(min(r1, r2), min(c1, c2), max(r1, r2), max(c1, c2))

    def describe(self, place: int) -> str:
        """`B2`, `B2:D4` for a rectangle, or else a list of cells."""
        if place.bit_count() > 1:
            first, last = lowest(place), place.bit_length() - 1
            if place == self.topology.rectangle(
                *self.topology.position(first), *self.topology.position(last)
            ):
                return f"{self.name[first]}:{self.name[last]}"
        names = self.names(place)
        more = f" and {len(names) - 12} more" if len(names) > 12 else ""
        return " ".join(names[:12]) + more
