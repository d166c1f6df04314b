"""A short cut for the commonest rules: a fixed fleet of straight ships that never touch.

If no two ship cells meet at a corner, every blob is a straight line. The lengths of the lines
then follow from how many runs of 1, 2, 3… cells there are, and each count is one shift away.
"""

from typing import Any

from fleetrules.compile.compiled import Compiled
from fleetrules.formats.marks import Marks
from fleetrules.geometry.lattices import SQUARE

_END_OF_NUMBERS = 255


class _Alphabet:
    """Translation tables for rows of bytes that are joined by `end`."""

    def __init__(self, water: bytes, ships: bytes, end: int, rows: int) -> None:
        self.water = water + bytes([end])
        self.ends = bytes([end]) * (rows - 1)
        self.end = end
        every = range(256)
        self.digits = bytes(48 if b in self.water else 49 if b in ships else 120 for b in every)
        self.mask = bytes(0 if b in self.water else 255 for b in every)


class StraightFleet:
    def __init__(self, compiled: Compiled, marks: Marks, lengths: list[int]) -> None:
        topology = compiled.topology
        self._width, self._height, self._stride = topology.width, topology.height, topology.stride
        self._length = topology.stride * topology.height - 1
        self._cells = sum(lengths)
        self._runs = [
            sum(max(0, length - more) for length in lengths) for more in range(1, max(lengths) + 1)
        ]
        water = bytes(b for b in (marks.water + marks.missed).encode() if b < 128)
        # Separators, brackets and quotes need the full reader.
        plain = bytes(b for b in range(33, 127) if b not in b",;[({\"'")
        self._text = _Alphabet(water, plain, ord("\n"), topology.height)
        # A number may be spelt like a mark that the ruleset reserves.
        reserved = set(marks.water + marks.missed)
        numbers = bytes(n for n in range(1, _END_OF_NUMBERS) if str(n) not in reserved)
        self._numbers = _Alphabet(b"\0", numbers, _END_OF_NUMBERS, topology.height)

    @classmethod
    def of(cls, compiled: Compiled, marks: Marks) -> "StraightFleet | None":
        ruleset, lengths = compiled.ruleset, []
        is_plain = compiled.topology.is_flat_square and not (compiled.barred or marks.kind_of)
        if not is_plain or ruleset.rules or ruleset.adjacency.gap != 1:
            return None
        for kind in ruleset.kinds:
            length = len(kind.orientations[0].cells)
            lines = {SQUARE.line(length, "right"), SQUARE.line(length, "down")}
            if kind.fewest != kind.most or set(kind.orientations) != lines:
                return None
            lengths += [length] * kind.most
        return cls(compiled, marks, lengths) if lengths else None

    def fits(self, ships: int) -> bool:
        """Whether these cells are the fleet. The board may as well be upside down."""
        stride = self._stride
        if ships.bit_count() != self._cells or ships & (ships >> stride + 1 | ships >> stride - 1):
            return False
        across = down = ships
        for runs in self._runs:
            across &= across >> 1
            down &= down >> stride
            if across.bit_count() + down.bit_count() != runs:
                return False
        return True

    def accepts(self, rows: Any) -> bool:
        """True only for a valid board in plain rows. False says nothing."""
        try:
            if len(rows) != self._height:
                return False
            if type(rows[0]) is str:
                alphabet, data = self._text, "\n".join(rows).encode()
            else:
                alphabet, flat = self._numbers, []
                for row in rows:
                    flat.extend(row)
                    flat.append(_END_OF_NUMBERS)
                data = bytes(flat)[:-1]
            if (
                len(data) != self._length
                or data[self._width :: self._stride] != alphabet.ends
                or data.count(alphabet.end) != self._height - 1
                or not self.fits(int(data.translate(alphabet.digits), 2))
            ):
                return False
        except (TypeError, ValueError):
            return False
        marks = data.translate(None, alphabet.water)
        if marks.count(marks[0]) == self._cells:
            return True
        values, ships = int.from_bytes(data), int.from_bytes(data.translate(alphabet.mask))
        below = 8 * self._stride
        return not ships & (
            (values ^ values >> 8) & ships >> 8 | (values ^ values >> below) & ships >> below
        )
