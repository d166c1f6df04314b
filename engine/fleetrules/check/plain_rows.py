"""The quick check of a grid whose cells are single characters or small numbers.

Such rows need none of the readers in formats/. They are joined into bytes, one for each cell and
one between two rows, which is just how cells are numbered. Translated into binary digits, those
bytes spell the place of the ships.

A grid is called invalid here only if the full reader would take it as it stands, and find no sign
that it was misread. Every doubtful grid is left to that reader.
"""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from fleetrules.check.placement_table import PlacementTable
from fleetrules.check.report import VALID, Report
from fleetrules.check.straight import StraightFleet
from fleetrules.compile.placements import Placement
from fleetrules.formats.board import Board, Notation
from fleetrules.formats.marks import Marks
from fleetrules.formats.plain_grids import is_one_line_off, printed_grid

_END_OF_NUMBERS = 255
# Separators, brackets and quotes need the full reader.
_NO_MARKS = b",;[({\"'"

_Bytes = bytes | bytearray


class _Alphabet:
    """What each byte means in one sort of row: text, or numbers.

    `spelling` has the mark of each byte that may be a cell. The byte `end` follows each row.
    """

    def __init__(self, marks: Marks, spelling: dict[int, str], water: bytes, end: int) -> None:
        self.spelling, self.water, self.end = spelling, water + bytes([end]), end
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

    def runs_agree(self, data: _Bytes, stride: int) -> bool:
        """Whether ship cells that are side by side, or one above the other, have the same mark."""
        marks, ships = int.from_bytes(data), int.from_bytes(data.translate(self._mask))
        across, down = 8, 8 * stride
        return not ships & (
            (marks ^ marks >> across) & ships >> across | (marks ^ marks >> down) & ships >> down
        )

    def agrees(self, data: _Bytes, ship: Placement) -> bool:
        """Whether the ship has one mark, and not that of another kind."""
        mark = data[ship.positions[0]]
        for cell in ship.positions:
            if data[cell] != mark:
                return False
        return self.kinds.get(mark, ship.kind) == ship.kind


class PlainRows:
    """Checks plain grids by `search`. `full_check` gives the reasons, if they are ever read."""

    def __init__(
        self,
        notation: Notation,
        search: StraightFleet | PlacementTable,
        full_check: Callable[[Board], Report],
    ) -> None:
        self._notation, self.search, self._full_check = notation, search, full_check
        topology, marks = notation.labels.topology, notation.marks
        self._topology, self._length = topology, topology.stride * topology.height
        self._height, self._row_ends = topology.height, slice(topology.width, None, topology.stride)
        water = bytes(b for b in (marks.water + marks.missed).encode() if b < 128)
        characters = {b: chr(b) for b in range(33, 127) if b in water or b not in _NO_MARKS}
        self._text = _Alphabet(marks, characters, water, ord("\n"))
        numbers = {0: ""} | {number: str(number) for number in range(1, _END_OF_NUMBERS)}
        self._numbers = _Alphabet(marks, numbers, b"\0", _END_OF_NUMBERS)

    def check(self, board: Any) -> Report | None:
        """The report on text, a list of rows or an array. None if it takes the full check."""
        if type(board) is list or type(board) is tuple:
            rows = board
        elif type(board) is str:
            rows = board.strip().split("\n")
        else:
            rows = board.tolist() if getattr(board, "ndim", 0) == 2 else ()
        data: _Bytes
        try:
            if type(rows[0]) is str:
                alphabet, data = self._text, ("\n".join(rows) + "\n").encode()
            else:
                alphabet = self._numbers
                cells: list[int] = []
                for row in rows:
                    # Other rows, such as bytes or sets, are for the full reader to take or refuse.
                    if type(row) is not list and type(row) is not tuple:
                        return None
                    cells += row
                    cells.append(_END_OF_NUMBERS)
                data = bytearray(cells)
            occupied = int(data.translate(alphabet.digits)[::-1], 2)
        except (TypeError, ValueError, IndexError):
            return None
        height, end = len(rows), alphabet.end
        has_size = len(data) == self._length and height == self._height
        if not (has_size and data.count(end) == data[self._row_ends].count(end) == height):
            is_sure = type(board) is not str and is_one_line_off(data, height, self._topology)
            return self._invalid(data, alphabet) if is_sure else None
        marks, search = data.translate(None, alphabet.water), self.search
        if not marks or (marks.count(marks[0]) == len(marks) and marks[0] not in alphabet.kinds):
            verdict = search.verdict(occupied)
        else:
            if isinstance(search, PlacementTable):
                verdict = search.verdict(occupied, partial(alphabet.agrees, data))
            else:
                verdict = search.verdict(occupied) and alphabet.runs_agree(data, search.stride)
            # An array of 0 and 1 only says where ships are, even if `1` is the mark of a kind.
            if not verdict and (max(marks) == 1 or not alphabet.unsure.isdisjoint(marks)):
                return None
        if verdict:
            return VALID
        # A grid without water may have another mark for it.
        if verdict is None or len(marks) == self._length - height:
            return None
        if type(board) is not str:
            return self._invalid(data, alphabet)
        printed = self._printed_grid.fullmatch(board)
        return printed and self._invalid(data, alphabet, line=1 + len(printed[1]))

    @cached_property
    def _printed_grid(self) -> re.Pattern[str]:
        return printed_grid(self._notation)

    def _invalid(self, data: _Bytes, alphabet: _Alphabet, line: int = 1) -> Report:
        """The report keeps the bytes, since the caller may change the rows."""

        def in_full() -> Report:
            rows = [[alphabet.spelling[b] for b in row] for row in data.split(data[-1:])[:-1]]
            return self._full_check(Board(rows, written=alphabet is self._text))

        return Report(False, lambda: in_full().violations, lambda: in_full().rows, "", line)
