"""Grids whose cells are single characters or small numbers, kept as bytes for a quick check.

There is a byte for each cell and one after each row, which is just how cells are numbered. The
functions here say which of these grids the readers are sure to take as they stand, so that they may
be called invalid unread: no line can be a title or labels, and misreading.py would find no sign
that they were meant otherwise.
"""

import re

from fleetrules import limits
from fleetrules.formats.board import Board, Notation
from fleetrules.formats.line_types import LineClassifier
from fleetrules.formats.marks import Marks
from fleetrules.geometry.topology import Topology

# Rows of `.` and `#`, of `.` and letters, or of 0 and 1, each with the byte that ends it.
_USUAL_ROWS = re.compile(rb"[.#\n]++|[.A-Z\n]++|[\0\1\xff]++")
# A narrower or lower grid may be a list, or all cells in one line.
_SHORTEST_SIDE = 3
END_OF_NUMBERS = 255
# Separators, brackets and quotes need the full reader.
_NO_MARKS = b",;[({\"'"

Bytes = bytes | bytearray


class Alphabet:
    """What each byte means in one sort of row: text, or numbers.

    `spelling` has the mark of each byte that may be a cell. The byte `end` follows each row.
    """

    def __init__(self, marks: Marks, spelling: dict[int, str], water: bytes, end: int) -> None:
        self._spelling, self.water, self.end = spelling, water + bytes([end]), end
        self.kinds = {b: marks.kind_of[m] for b, m in spelling.items() if m in marks.kind_of}
        # A hit, or the end of a ship in Solitaire's marks, may differ from the rest of its ship.
        unsure = [*marks.of("hit"), *"<>^vV"]
        self.unsure = frozenset(byte for byte, mark in spelling.items() if mark in unsure)
        # Any other byte becomes no digit at all.
        ships = {byte for byte, mark in spelling.items() if mark not in marks.wet}
        self.digits = bytes(
            ord("0" if byte in self.water else "1" if byte in ships else "x") for byte in range(256)
        )
        self._mask = bytes(0 if byte in self.water else 255 for byte in range(256))

    @classmethod
    def of_text(cls, marks: Marks) -> "Alphabet":
        """For rows of printable ASCII characters."""
        water = bytes(b for b in (marks.water + marks.missed).encode() if b < 128)
        characters = {b: chr(b) for b in range(33, 127) if b in water or b not in _NO_MARKS}
        return cls(marks, characters, water, ord("\n"))

    @classmethod
    def of_numbers(cls, marks: Marks) -> "Alphabet":
        """For rows of numbers below END_OF_NUMBERS, where 0 is water."""
        numbers = {0: ""} | {number: str(number) for number in range(1, END_OF_NUMBERS)}
        return cls(marks, numbers, b"\0", END_OF_NUMBERS)

    def board(self, data: Bytes) -> Board:
        """The board that the readers would make of these rows."""
        rows = [[self._spelling[byte] for byte in row] for row in data.split(data[-1:])[:-1]]
        return Board(rows, written=self.end != END_OF_NUMBERS)

    def runs_agree(self, data: Bytes, stride: int) -> bool:
        """Whether ship cells that are side by side, or one above the other, have the same mark."""
        marks, ships = int.from_bytes(data), int.from_bytes(data.translate(self._mask))
        across, down = 8, 8 * stride
        return not ships & (
            (marks ^ marks >> across) & ships >> across | (marks ^ marks >> down) & ships >> down
        )


def printed_grid(notation: Notation) -> re.Pattern[str]:
    """Matches text whose lines have only the marks that `sample` prints, with water in each.

    Its one group is the empty lines above the grid.
    """
    ships = re.escape("".join(LineClassifier(notation, "").own_marks - {"."}))
    return re.compile(rf"(\n*+)(?:[{ships}]*+\.[.{ships}]*+\n?)++\n*+")


def is_one_line_off(data: Bytes, height: int, topology: Topology) -> bool:
    """Whether these are usual rows, with one row or column more or fewer than the board has.

    `data` is a caller's list of `height` rows, with a byte for each cell and one after each row.
    Such a grid has too much water to be text or coordinates, and its ships cannot be a frame.
    """
    width, end = len(data) // height - 1, data[-1:]
    ships = width * height - data.count(b".") - data.count(0)
    return (
        abs(width - topology.width) + abs(height - topology.height) == 1
        and _SHORTEST_SIDE <= width <= limits.SIDE
        and _SHORTEST_SIDE <= height <= limits.SIDE
        and data.count(end) == height
        and data[width :: width + 1] == end * height
        and ships not in (width, height)
        and 2 * ships <= width * height
        and _USUAL_ROWS.fullmatch(data) is not None
    )
