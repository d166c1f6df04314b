"""Short cuts for the commonest rules: a fixed fleet of straight ships, on plain squares.

Shifting the ship cells onto themselves finds every run of 2, 3, 4… cells at once. Both classes here
are several times as fast as placement_table.py, as `python -m benchmarks check` shows: the first on
any board, and the second on invalid ones.
"""

from fleetrules.budget import Exhausted
from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.lattices import SQUARE
from fleetrules.geometry.masks import mask_of

# So many dead ends take about as long as `Cover` needs to start.
DEAD_ENDS = 1_000
# With more ships than this of two cells or more, the table finds a valid layout sooner.
_LONGER_SHIPS = 6


def _lengths(compiled: Compiled) -> list[int]:
    """The ships' lengths, longest first. None are given unless they and the gap say it all."""
    ruleset, lengths = compiled.ruleset, []
    if not compiled.topology.is_flat_square or compiled.barred or ruleset.binding_rules:
        return []
    for kind in ruleset.kinds:
        length = len(kind.orientations[0].cells)
        lines = {SQUARE.line(length, "right"), SQUARE.line(length, "down")}
        if kind.fewest != kind.most or set(kind.orientations) != lines:
            return []
        lengths += [length] * kind.most
    return sorted(lengths, reverse=True)


class StraightFleet:
    """Straight ships of these `lengths` that never touch, on rows that are `stride` bits apart.

    If no two ship cells meet at a corner, every blob is a straight line. The lengths of the lines
    then follow from how many runs there are of each length.
    """

    def __init__(self, lengths: list[int], stride: int) -> None:
        self.lengths, self.stride, self._cells = lengths, stride, sum(lengths)
        self._runs = [sum(max(0, n - more) for n in lengths) for more in range(1, lengths[0] + 1)]

    @classmethod
    def of(cls, compiled: Compiled) -> "StraightFleet | None":
        """The ruleset's fleet, if it is of this sort and no kind has a mark of its own."""
        fits = compiled.ruleset.adjacency.gap == 1 and not compiled.marks.kind_of
        lengths = _lengths(compiled) if fits else []
        return cls(lengths, compiled.topology.stride) if lengths else None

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


class TouchingFleet:
    """Straight ships of these `lengths` that may touch, on rows that are `stride` bits apart.

    The longest ship has the fewest places, so it is placed first, and a wrong board soon shows.
    Whatever cells are left at the end are the ships of one cell.
    """

    def __init__(self, lengths: list[int], stride: int) -> None:
        self._stride, self._cells = stride, sum(lengths)
        longer = [n for n in reversed(lengths) if n > 1]
        self._longer_cells, self._others = sum(longer), len(longer) - 1
        # For each longer ship from the last, its line in each direction.
        self._lines = [[_line(n, step) for step in (1, stride)] for n in longer]

    @classmethod
    def of(cls, compiled: Compiled) -> "TouchingFleet | None":
        """The ruleset's fleet, if it is of this sort and small."""
        lengths = [] if compiled.keeps_apart else _lengths(compiled)
        is_small = len(lengths) - lengths.count(1) <= _LONGER_SHIPS
        return cls(lengths, compiled.topology.stride) if lengths and is_small else None

    def verdict(self, ships: int) -> bool | None:
        """Whether these cells are the fleet. None means that the search gave up."""
        if ships.bit_count() != self._cells:
            return False
        near = ships >> 1 | ships << 1 | ships >> self._stride | ships << self._stride
        if (ships & near).bit_count() < self._longer_cells:
            return False
        try:
            return not self._lines or self._holds(ships, self._others, set())
        except Exhausted:
            return None

    def _holds(self, left: int, more: int, dead: set[int]) -> bool:
        """Whether these cells have room for the next ship, and so many `more` after it."""
        for line, shifts in self._lines[more]:
            starts = left
            for shift in shifts:
                starts &= starts >> shift
            while starts:
                start = starts.bit_length() - 1
                rest = left ^ line << start
                if not more or (not (dead and rest in dead) and self._holds(rest, more - 1, dead)):
                    return True
                starts ^= 1 << start
        dead.add(left)
        if len(dead) > DEAD_ENDS:
            raise Exhausted("the quick search met too many dead ends")
        return False


def _line(length: int, step: int) -> tuple[int, list[int]]:
    """A line's cells, and the shifts that find its starts. Each but the last doubles the run."""
    runs = [1 << power for power in range((length - 1).bit_length())]
    return mask_of(range(0, length * step, step)), [min(run, length - run) * step for run in runs]
