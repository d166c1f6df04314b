"""Converts between offsets in a text and the protocol's positions, in lines and code units."""

from bisect import bisect_right
from itertools import accumulate

from lsprotocol.types import Position, Range
from pygls.workspace import PositionCodec


class Positions:
    """The positions in one text with plain newlines. pygls would end a line at a form feed too."""

    def __init__(self, text: str, codec: PositionCodec) -> None:
        self._lines, self._units = text.split("\n"), codec.client_num_units
        self._starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def offset(self, position: Position) -> int:
        if position.line >= len(self._lines):
            return self._starts[-1] - 1
        ends = list(accumulate(map(self._units, self._lines[position.line])))
        return self._starts[position.line] + bisect_right(ends, position.character)

    def position(self, offset: int) -> Position:
        line = bisect_right(self._starts, offset) - 1
        before = self._lines[line][: offset - self._starts[line]]
        return Position(line, len(before) if before.isascii() else self._units(before))

    def range(self, start: int, end: int) -> Range:
        return Range(self.position(start), self.position(end))
