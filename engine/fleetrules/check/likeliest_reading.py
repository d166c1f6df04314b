"""Why a grid is invalid whose marks do not show its ships.

Such a grid can be split into ships in several ways, or *readings*. The likeliest is the one that
the smallest change would make valid, and its violations are the ones that the user is told.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import inf
from typing import NamedTuple

from fleetrules.check.cover import Cover, candidates, crowds
from fleetrules.check.interchangeable_kinds import pools_of
from fleetrules.check.repair_search import Reading, RepairSearch, blobs, stands_alone
from fleetrules.check.report import Violation
from fleetrules.check.slips import contacts, slips_of
from fleetrules.check.violations import broken_rules, violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import union

# Bounds on the search, so that a board of noise is explained about as quickly as any other.
_CANDIDATES, _READINGS, _SETS_OF_RULES = 50_000, 300, 40


class _Size(NamedTuple):
    """How large a change is. Later fields break ties."""

    slips: int
    broken_rules: int
    # Legal shapes that are cut up, or said to be no ship.
    misread_shapes: int
    rarity: int


class LikeliestReading:
    """Compares the readings of one invalid grid: those that are a whole fleet, then all others."""

    def __init__(self, compiled: Compiled, board: Marked) -> None:
        self._compiled, self._board = compiled, board
        self._pools = pools = compiled.derived(pools_of)
        stamps = (stamp for pool in pools for stamp in compiled.stamps[pool.kinds[0]])
        many = sum(stamp.fits(board.occupied).bit_count() for stamp in stamps) > _CANDIDATES
        self._ships = [] if many else candidates(compiled, pools, board)
        if board.occupied.bit_count() > 2 * compiled.cell_range[1]:
            # No few slips would mend this, so cutting its blobs into ships would tell nothing.
            whole = set(blobs(compiled, board, board.occupied))
            self._ships = [ship for ship in self._ships if ship.cells in whole]
        self._shapes = {ship.cells for ship in self._ships}
        self._lone = [ship for ship in self._ships if stands_alone(compiled, ship, board)]
        self._lone_cells = union(ship.cells for ship in self._lone)

    def violations(self) -> list[Violation]:
        """The violations of the likeliest reading."""
        reading = self._best()
        return violations_of(self._compiled, reading, self._pools, self._look_alikes(reading))

    def _best(self) -> Reading:
        found = [(self._size(reading), reading) for reading in map(Reading, self._whole_fleets())]
        if all(size.slips for size, _ in found):
            found += self._repairs(self._lone_cells)
        if all(size.slips > 1 for size, _ in found) and self._compiled.keeps_apart and self._lone:
            # Ships that touch end to end look like one that stands alone. That is only worth
            # saying if it is all that is wrong.
            found += (each for each in self._repairs(0, most=1) if each[0].slips == 1)
        return min(found, key=lambda each: each[0])[1]

    def _size(self, reading: Reading) -> _Size:
        slips = slips_of(self._compiled, self._pools, reading)
        broken = broken_rules(self._compiled, reading.ships, self._board.occupied)
        misread = len(self._cut(reading)) + len(self._shapes.intersection(reading.strays))
        return _Size(len(slips), len(broken), misread, sum(slip.how for slip in slips))

    def _cut(self, reading: Reading) -> list[Placement]:
        """The shapes that stand alone, but that the reading takes for something else."""
        pieces = {*reading.strays, *(ship.cells for ship in reading.ships)}
        return list({s.cells: s for s in self._lone if s.cells not in pieces}.values())

    def _look_alikes(self, reading: Reading) -> list[Placement]:
        """If a lone shape is read as ships that touch: it, and the others that might as well be."""
        for cut in self._cut(reading):
            if contacts([ship for ship in reading.ships if ship.cells & cut.cells]):
                alike = (ship for ship in self._lone if ship.kind == cut.kind)
                return list({ship.cells: ship for ship in (cut, *alike)}.values())
        return []

    def _repairs(self, whole: int, most: float = inf) -> Iterator[tuple[_Size, Reading]]:
        """Readings, for as long as one may come with no more slips than the best so far."""
        search = RepairSearch(self._compiled, self._board, self._ships, whole)
        compared = 0
        while (cost := search.least_cost) is not None and cost <= most and compared < _READINGS:
            if reading := search.step():
                size = self._size(reading)
                most, compared = min(most, size.slips), compared + 1
                if size.slips == cost and not size.broken_rules:
                    search.hurry()
                yield size, reading

    def _whole_fleets(self) -> list[tuple[Placement, ...]]:
        """Some covers by the right fleet, found with as few rules lifted as will do."""
        compiled, board, (fewest, most) = self._compiled, self._board, self._compiled.cell_range
        if not fewest <= board.occupied.bit_count() <= most:
            return []
        apart = [ship for ship in self._ships if not crowds(ship, board)]
        near = [s for s in self._ships if crowds(s, board) and not s.cells & self._lone_cells]
        tight = Cover(compiled, self._pools, board, apart)
        loose = Cover(compiled, self._pools, board, apart + near)

        def covers(lifted: Sequence[str]) -> list[tuple[Placement, ...]]:
            kept = [rule for rule in compiled.ruleset.rules if rule.name not in lifted]
            return (loose if "adjacency" in lifted else tight).some_layouts(kept)

        names = [*compiled.holds, *(["adjacency"] if compiled.keeps_apart else [])]
        fallback = covers(names)
        if fallback:
            fewer = (c for size in range(len(names)) for c in combinations(names, size))
            for lifted in islice(fewer, _SETS_OF_RULES):
                if found := covers(lifted):
                    return found
        return fallback
