"""The quick check of a grid whose cells are single characters or small numbers.

Such rows need none of the readers. They are joined into bytes (see formats/plain_grids.py), which
spell the place of the ships once they are translated into binary digits.

A grid is called invalid here only if the readers would take it as it stands, and find no sign that
it was misread. Every doubtful grid is left to them.
"""

import re
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from fleetrules.check.placement_table import PlacementTable
from fleetrules.check.report import VALID, Report
from fleetrules.check.straight import StraightFleet, TouchingFleet
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.formats.board import Board, Notation
from fleetrules.formats.plain_grids import (
    END_OF_NUMBERS,
    Alphabet,
    Bytes,
    is_one_line_off,
    printed_grid,
)


class PlainRows:
    """Checks plain grids by the quickest search that the ruleset allows.

    `full_check` gives the reasons against a board, if they are ever read.
    """

    def __init__(
        self, compiled: Compiled, notation: Notation, full_check: Callable[[Board], Report]
    ) -> None:
        self._notation, self._full_check = notation, full_check
        self._straight = StraightFleet.of(compiled)
        self._table = compiled.derived(PlacementTable)
        search = self._straight or TouchingFleet.of(compiled) or self._table
        # Whether ship cells with one mark are valid, or None if that takes the complete search.
        self.verdict: Callable[[int], bool | None] = search.verdict
        topology, marks = compiled.topology, notation.marks
        self._topology, self._height = topology, topology.height
        self._text, self._numbers = Alphabet.of_text(marks), Alphabet.of_numbers(marks)
        # Where the rows must end, and what must stand there.
        self._row_ends = slice(topology.width, None, topology.stride)
        self._ends = {end: bytes([end] * topology.height) for end in (ord("\n"), END_OF_NUMBERS)}

    def check(self, board: Any) -> Report | None:
        """The report on text, a list of rows or an array. None if it takes the full check."""
        if type(board) is list or type(board) is tuple:
            rows = board
        elif type(board) is str:
            rows = board.strip().split("\n")
        else:
            rows = board.tolist() if getattr(board, "ndim", 0) == 2 else ()
        data: Bytes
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
                    cells.append(END_OF_NUMBERS)
                data = bytearray(cells)
            occupied = int(data.translate(alphabet.digits)[::-1], 2)
        except (TypeError, ValueError, IndexError):
            return None
        height, end = len(rows), alphabet.end
        if data[self._row_ends] != self._ends[end] or not height == self._height == data.count(end):
            is_sure = type(board) is not str and is_one_line_off(data, height, self._topology)
            return self._invalid(data, alphabet) if is_sure else None
        marks = data.translate(None, alphabet.water)
        if not marks or (marks.count(marks[0]) == len(marks) and marks[0] not in alphabet.kinds):
            verdict = self.verdict(occupied)
        else:
            if straight := self._straight:
                verdict = straight.verdict(occupied) and alphabet.runs_agree(data, straight.stride)
            else:
                verdict = self._table.verdict(occupied, partial(_agrees, alphabet.kinds, data))
            # An array of 0 and 1 only says where ships are, even if `1` is the mark of a kind.
            if not verdict and (max(marks) == 1 or not alphabet.unsure.isdisjoint(marks)):
                return None
        if verdict:
            return VALID
        # A grid without water may have another mark for it.
        if verdict is None or len(marks) + height == len(data):
            return None
        if type(board) is not str:
            return self._invalid(data, alphabet)
        printed = self._printed_grid.fullmatch(board)
        return printed and self._invalid(data, alphabet, line=1 + len(printed[1]))

    @cached_property
    def _printed_grid(self) -> re.Pattern[str]:
        return printed_grid(self._notation)

    def _invalid(self, data: Bytes, alphabet: Alphabet, line: int = 1) -> Report:
        """The report keeps the bytes, since the caller may change the rows."""

        def in_full() -> Report:
            return self._full_check(alphabet.board(data))

        return Report(False, lambda: in_full().violations, lambda: in_full().rows, "", line)


def _agrees(kinds: dict[int, int], data: Bytes, ship: Placement) -> bool:
    """Whether the ship has one mark, and not that of another kind."""
    mark = data[ship.positions[0]]
    for cell in ship.positions:
        if data[cell] != mark:
            return False
    return kinds.get(mark, ship.kind) == ship.kind
