"""Why a grid is invalid whose marks do not show its ships.

Such a grid can be split into ships in several ways, or *readings*. The likeliest is the one that
the smallest change would make valid, and its violations are the ones that the user is told.
"""

from collections.abc import Sequence
from itertools import combinations, islice

from fleetrules.check.cover import Cover, candidates, crowds
from fleetrules.check.interchangeable_kinds import pools_of
from fleetrules.check.repair_search import Reading, RepairSearch, Size, blobs
from fleetrules.check.report import Violation
from fleetrules.check.slips import contacts, slips_of
from fleetrules.check.violations import broken_rules, violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import union

# Bounds on the search, so that a board of noise is explained about as quickly as any other.
_CANDIDATES, _SETS_OF_RULES = 50_000, 40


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
        # The candidates that are too near no other ship cell, and those that touch none either.
        self._apart = [ship for ship in self._ships if not crowds(ship, board)]
        around = compiled.topology.frame.around
        self._lone = [ship for ship in self._apart if not around(ship.cells) & board.occupied]
        self._lone_cells = union(ship.cells for ship in self._lone)

    def violations(self) -> list[Violation]:
        """The violations of the likeliest reading."""
        compiled, board = self._compiled, self._board
        found = [(self._size(reading), reading) for reading in map(Reading, self._whole_fleets())]
        if all(size.slips for size, _ in found):
            search = RepairSearch(compiled, board, self._ships, whole=self._lone_cells)
            found += search.readings(self._size)
        if all(size.slips > 1 for size, _ in found) and compiled.keeps_apart and self._lone:
            # Ships that touch end to end look like one that stands alone. That is only worth
            # saying if it is all that is wrong.
            search = RepairSearch(compiled, board, self._ships, whole=0)
            found += (each for each in search.readings(self._size, most=1) if each[0].slips == 1)
        _, best = min(found, key=lambda each: each[0])
        best = best._replace(look_alikes=self._look_alikes(best))
        return violations_of(compiled, best, by_pools=True)

    def _size(self, reading: Reading) -> Size:
        slips = slips_of(self._compiled, reading)
        broken = broken_rules(self._compiled, reading.ships, self._board.occupied)
        misread = len(self._cut(reading)) + len(self._shapes.intersection(reading.strays))
        return Size(len(slips), len(broken), misread, sum(slip.how for slip in slips))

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

    def _whole_fleets(self) -> list[tuple[Placement, ...]]:
        """Some covers by the right fleet, found with as few rules lifted as will do."""
        compiled, board, (fewest, most) = self._compiled, self._board, self._compiled.cell_range
        if not fewest <= board.occupied.bit_count() <= most:
            return []
        near = [s for s in self._ships if crowds(s, board) and not s.cells & self._lone_cells]
        tight = Cover(compiled, self._pools, board, self._apart)
        loose = Cover(compiled, self._pools, board, self._apart + near)

        def covers(lifted: Sequence[str]) -> list[tuple[Placement, ...]]:
            kept = [rule for rule in compiled.ruleset.rules if rule.name not in lifted]
            return (loose if "adjacency" in lifted else tight).some_layouts(kept)

        names = [*compiled.holds, *(["adjacency"] if compiled.keeps_apart else [])]
        if not (with_all_lifted := covers(names)):
            return []
        fewer = (lifted for size in range(len(names)) for lifted in combinations(names, size))
        return next(filter(None, map(covers, islice(fewer, _SETS_OF_RULES))), with_all_lifted)
