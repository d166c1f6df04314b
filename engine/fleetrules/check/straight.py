"""A short cut for the commonest rules: a fixed fleet of straight ships that never touch.

If no two ship cells meet at a corner, every blob is a straight line. The lengths of the lines
then follow from how many runs of 1, 2, 3… cells there are, and each count is one shift away.
It is several times as fast as placement_table.py, as `python -m benchmarks check` shows.
"""

from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.lattices import SQUARE


class StraightFleet:
    """A fleet that is just its ships' `lengths`, on a board whose rows are `stride` bits apart."""

    def __init__(self, lengths: list[int], stride: int) -> None:
        self.lengths, self.stride = sorted(lengths, reverse=True), stride
        self._cells = sum(lengths)
        self._runs = [
            sum(max(0, length - more) for length in lengths) for more in range(1, max(lengths) + 1)
        ]

    @classmethod
    def of(cls, compiled: Compiled) -> "StraightFleet | None":
        """The ruleset's fleet, or None if there is more to its layouts than the ships' lengths."""
        ruleset, topology, lengths = compiled.ruleset, compiled.topology, []
        is_plain = topology.is_flat_square and not (compiled.barred or compiled.marks.kind_of)
        if not is_plain or ruleset.rules or ruleset.adjacency.gap != 1:
            return None
        for kind in ruleset.kinds:
            length = len(kind.orientations[0].cells)
            lines = {SQUARE.line(length, "right"), SQUARE.line(length, "down")}
            if kind.fewest != kind.most or set(kind.orientations) != lines:
                return None
            lengths += [length] * kind.most
        return cls(lengths, topology.stride) if lengths else None

    def verdict(self, ships: int) -> bool:
        """Whether these cells are the fleet."""
        stride = self.stride
        if ships.bit_count() != self._cells or ships & (ships >> stride + 1 | ships >> stride - 1):
            return False
        across = down = ships
        for runs in self._runs:
            across &= across >> 1
            down &= down >> stride
            if across.bit_count() + down.bit_count() != runs:
                return False
        return True
