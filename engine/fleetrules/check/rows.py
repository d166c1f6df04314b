"""Plain rows of marks or small numbers, turned into a place without the full reader.

The rows are joined into bytes, one to a cell and one between two rows, which is just how cells are
numbered. Translated into binary digits, those bytes spell the place.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from fleetrules.check.straight import StraightFleet
from fleetrules.check.table import Table
from fleetrules.compile.placements import Placement
from fleetrules.formats.marks import Marks
from fleetrules.geometry.topology import Topology

_END_OF_NUMBERS = 255
_BETWEEN_NUMBERS = bytes([_END_OF_NUMBERS])
# `bytearray` would take a number for a length, and an array for its raw memory.
_SEQUENCES = {list, tuple}


class _Alphabet:
    """Translation tables for rows of bytes that are joined by `end`."""

    def __init__(self, water: bytes, ships: bytes, kinds: dict[int, int], end: int) -> None:
        self.water, self.kinds, self.end = water + bytes([end]), kinds, end
        # Any other byte becomes no digit at all.
        self.digits = bytes(
            ord("0" if byte in self.water else "1" if byte in ships else "x") for byte in range(256)
        )
        self._mask = bytes(0 if byte in self.water else 255 for byte in range(256))

    def runs_agree(self, data: bytes, stride: int) -> bool:
        """Whether ship cells that are side by side, or one above the other, have the same mark."""
        marks, ships = int.from_bytes(data), int.from_bytes(data.translate(self._mask))
        across, down = 8, 8 * stride
        return not ships & (
            (marks ^ marks >> across) & ships >> across | (marks ^ marks >> down) & ships >> down
        )

    def agrees(self, data: bytes, ship: Placement) -> bool:
        """Whether the ship has one mark, and not that of another kind."""
        mark = data[ship.positions[0]]
        for cell in ship.positions:
            if data[cell] != mark:
                return False
        return self.kinds.get(mark, ship.kind) == ship.kind


class PlainRows:
    def __init__(
        self, table: Table, straight: StraightFleet | None, topology: Topology, marks: Marks
    ) -> None:
        self._table, self._straight = table, straight
        self.verdict: Callable[[int], bool | None] = (straight or table).verdict
        self._width, self._height, self._stride = topology.width, topology.height, topology.stride
        self._length = topology.stride * topology.height - 1
        water = bytes(b for b in (marks.water + marks.missed).encode() if b < 128)
        # Separators, brackets and quotes need the full reader.
        plain = bytes(b for b in range(33, 127) if b not in b",;[({\"'")
        kinds = {ord(mark): kind for mark, kind in marks.kind_of.items()}
        self._text = _Alphabet(water, plain, kinds, ord("\n"))
        # A number may be spelt like a mark that the ruleset reserves.
        reserved = marks.wet
        numbers = bytes(n for n in range(1, _END_OF_NUMBERS) if str(n) not in reserved)
        kinds = {n: marks.kind_of[str(n)] for n in numbers if str(n) in marks.kind_of}
        self._numbers = _Alphabet(b"\0", numbers, kinds, _END_OF_NUMBERS)

    def accepts(self, rows: Any) -> bool:
        """True only for a valid board in plain rows. False says nothing."""
        try:
            if len(rows) != self._height:
                return False
            if type(rows[0]) is str:
                alphabet, data = self._text, "\n".join(rows).encode()
            elif set(map(type, rows)) <= _SEQUENCES:
                alphabet, data = self._numbers, _BETWEEN_NUMBERS.join(map(bytearray, rows))
            else:
                return False
            ends = self._height - 1
            if (
                len(data) != self._length
                or data.count(alphabet.end) != ends
                or data[self._width :: self._stride].count(alphabet.end) != ends
            ):
                return False
            occupied = int(data.translate(alphabet.digits)[::-1], 2)
        except (TypeError, ValueError):
            return False
        marks = data.translate(None, alphabet.water)
        if not marks or (marks.count(marks[0]) == len(marks) and marks[0] not in alphabet.kinds):
            return self.verdict(occupied) is True
        if self._straight:
            return self._straight.verdict(occupied) and alphabet.runs_agree(data, self._stride)
        return self._table.verdict(occupied, partial(alphabet.agrees, data)) is True
