"""Names cells after the labels of their rows and columns, and reads the names that people type.

A cell's name is its two labels, run together as in `B2`, or with a comma between two numbers as in
`-3,2`. No label has a space or a comma in it, so either of those always separates two labels.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from string import ascii_uppercase

from fleetrules.errors import InputError
from fleetrules.geometry.masks import bits, lowest
from fleetrules.geometry.topology import Topology
from fleetrules.wording import shorten

# Letters that look alike in the two alphabets, and so are easily typed in the wrong one.
_LATIN, _CYRILLIC = "ABCEHKMOPTX", "АВСЕНКМОРТХ"
_LOOKALIKES = (
    (str.maketrans(_LATIN, _CYRILLIC), "Latin", "Cyrillic"),
    (str.maketrans(_CYRILLIC, _LATIN), "Cyrillic", "Latin"),
)
NUMBER = r"[-+−]?(?:\d*\.)?\d++"
_NUMBER, _TWO_NUMBERS = re.compile(NUMBER), re.compile(f"{NUMBER},{NUMBER}")
_NEGATIVE = re.compile(r"-[0.]*[1-9]")
_SPACE_OR_COMMA = re.compile(r"\s*+,\s*|\s+")
# With a space only before it, a hyphen is a minus sign.
_HYPHEN = re.compile(r"(?<=\S)(?:\s++-\s+|-\s*)")
_TWO_LABELS = re.compile(r"([^\W\d]{1,2}),?(\d{1,3})|(\d{1,3}),?([^\W\d]{1,2})|(\d{1,3}),(\d{1,3})")
# The number of labels from A to ZZ.
_ALL_LETTERS = 26 * 27
# A longer list of cells would bury the message that it is part of.
_CELLS_LISTED = 12


@cache
def letters(count: int) -> tuple[str, ...]:
    """A to Z, then AA, AB and so on."""
    prefixes = ["", *ascii_uppercase]
    return tuple(prefixes[i // 26] + ascii_uppercase[i % 26] for i in range(count))


def numbers(count: int, first: int = 1) -> tuple[str, ...]:
    return tuple(map(str, range(first, first + count)))


def is_number(label: str) -> bool:
    return label.isdigit() or bool(_NUMBER.fullmatch(label))


def _index(axis: tuple[str, ...], label: str) -> int | None:
    """The label's index on an axis. Plain letters and numbers may count on past its ends."""
    if axis[0] in ("0", "1") and axis == numbers(len(axis), int(axis[0])):
        return int(label) - int(axis[0]) if label.isdecimal() else None
    known = letters(_ALL_LETTERS) if axis == letters(len(axis)) else [a.upper() for a in axis]
    return known.index(label) if label in known else None


@dataclass(frozen=True)
class Labels:
    """The names of one board's cells. It turns cells and places into text, and text into them.

    `columns` run from the left. `rows` run from the top, or from the bottom if `from_bottom` is
    set. `row_first` tells whether a name starts with its row's label.
    """

    topology: Topology
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    row_first: bool = False
    from_bottom: bool = False

    @property
    def rows_from_top(self) -> tuple[str, ...]:
        return self.rows[::-1] if self.from_bottom else self.rows

    @property
    def axes(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The labels that come first in a name, and those that come second."""
        return (self.rows, self.columns) if self.row_first else (self.columns, self.rows)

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
        numeric = set(filter(is_number, self.columns + self.rows))
        return {
            cell: f"{a},{b}" if a in numeric and b in numeric else a + b
            for cell, (a, b) in self._parts.items()
        }

    @cached_property
    def _cells(self) -> dict[str, int]:
        """The cell for each name, and for each pair of labels with a comma, in capitals."""
        paired = {f"{a},{b}".upper(): cell for cell, (a, b) in self._parts.items()}
        return paired | {name.upper(): cell for cell, name in self.name.items()}

    @cached_property
    def _without_comma(self) -> dict[str, int]:
        """The cell for each name such as `-3,2` without its comma, where that is unambiguous."""
        cells = defaultdict(list)
        for cell, (a, b) in self._parts.items():
            if "," in self.name[cell] and not (a + b).isdigit():
                cells[a + b].append(cell)
        return {text: found[0] for text, found in cells.items() if len(found) == 1}

    def run_together(self, text: str) -> str:
        """The text with such names as `-3,2` spelt `-32`, as some game records have them."""

        def spelt(name: re.Match[str]) -> str:
            joined = name[0].replace(",", "")
            return joined if joined in self._without_comma else name[0]

        return _TWO_NUMBERS.sub(spelt, text)

    def ambiguous(self) -> str | None:
        """A name that two cells share, if there is one."""
        shared = (name for cell, name in self.name.items() if self._cells[name.upper()] != cell)
        return next(shared, None)

    def names(self, place: int) -> tuple[str, ...]:
        return tuple(map(self.name.__getitem__, bits(place)))

    def find(self, text: str) -> int | None:
        """The cell that the text names, or None. Case does not count, and labels may be apart."""
        if (cell := self._cells.get(text)) is not None:
            return cell
        typed = text.strip().upper()
        if (cell := self._cells.get(typed, self._without_comma.get(typed))) is not None:
            return cell
        cells = {self._cells[pair] for pair in self._with_comma(typed) if pair in self._cells}
        return cells.pop() if len(cells) == 1 else None

    def _with_comma(self, typed: str) -> Iterator[str]:
        """Each spelling of the text with a comma in place of what may separate its labels."""
        yield _SPACE_OR_COMMA.sub(",", typed)
        if "-" not in typed:
            return
        has_negatives = any(map(_NEGATIVE.match, self.axes[1]))
        for hyphen in islice(_HYPHEN.finditer(typed), self._most_in_a_name("-") + 1):
            if not (has_negatives and _NEGATIVE.match(typed, hyphen.start())):
                yield f"{typed[: hyphen.start()]},{typed[hyphen.end() :]}"

    def _most_in_a_name(self, character: str) -> int:
        return sum(max(label.count(character) for label in axis) for axis in self.axes)

    def ends(self, text: str, between: str) -> list[tuple[str, str]]:
        """Each way to split the text at a character, such as `-`, into the names of two cells.

        There may be several, since a name may have that character in it too.
        """
        words = text.split()
        if len(words) == 3 and words[1] == between:
            cuts = [(words[0], words[2])]
        else:
            places = [at for at, character in enumerate(text) if character == between]
            if len(places) > 1:
                # One more may stand between the first cell's labels.
                places = places[: self._most_in_a_name(between) + 2]
            cuts = [(text[:at], text[at + 1 :]) for at in places]
        return [cut for cut in cuts if None not in map(self.find, cut)]

    def position(self, text: str) -> tuple[int, int] | None:
        """The row and column of a cell, even of one past the edge where the labels count on."""
        if (cell := self.find(text)) is not None:
            return self.topology.position(cell)
        spellings = self._with_comma(text.strip().upper())
        if not (parts := next(filter(None, map(_TWO_LABELS.fullmatch, spellings)), None)):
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
        """The error message for text that names no cell."""
        for translation, typed, wanted in _LOOKALIKES:
            if (meant := self.find(text.upper().translate(translation))) is not None:
                return (
                    f"`{text}` has a {typed} letter, but this board's labels are {wanted}; "
                    f"did you mean `{self.name[meant]}`?"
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
        more = f" and {len(names) - _CELLS_LISTED} more" if len(names) > _CELLS_LISTED else ""
        return " ".join(names[:_CELLS_LISTED]) + more
