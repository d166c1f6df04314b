"""Whether a board is valid, and which layouts it may mean.

Most verdicts come from a quick search on the ship cells: straight.py for a plain fleet of straight
ships, and placement_table.py for any other. plain_rows.py puts grids to it without a reader. What
the quick search leaves open goes to cover.py, which always answers, given the time.

The reasons against an invalid board are worked out only when they are read: by reasons.py for a
grid, and by ship_list.py for a list of ships.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import repeat

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.check import reasons
from fleetrules.check.cover import agrees_with_marks, candidates, valid_layouts
from fleetrules.check.interchangeable_kinds import pool_for_each_kind
from fleetrules.check.layout import Layout
from fleetrules.check.placement_table import PlacementTable
from fleetrules.check.plain_rows import PlainRows
from fleetrules.check.repair_search import Reading
from fleetrules.check.report import VALID, Report
from fleetrules.check.ship_list import ShipList
from fleetrules.check.violations import broken_rules, violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Drawn, Placement
from fleetrules.compile.problem import Choice, ships_chosen
from fleetrules.errors import BoardError
from fleetrules.formats.board import Board, Marked, Notation, Row
from fleetrules.formats.marks import Marks
from fleetrules.formats.misreading import refuse_misread, refuse_misread_list
from fleetrules.geometry.masks import bits


class Checker:
    """Checks boards under one ruleset, which are written in `marks` or else in the ruleset's own.

    `is_partial` says that the boards are fleets still being placed, which spares them a hint that
    fits only whole fleets.
    """

    def __init__(
        self, compiled: Compiled, marks: Marks | None = None, is_partial: bool = False
    ) -> None:
        compiled.require_one_fleet()
        self.compiled, self._is_partial = compiled, is_partial
        self.marks = marks or compiled.marks

    @cached_property
    def notation(self) -> Notation:
        """What the readers of boards need to know of this ruleset."""
        fewest, most = map(sum, zip(*self.compiled.counts, strict=True))
        kinds = dict.fromkeys(n for kind in self.compiled.kinds for n in (kind.name, kind.title))
        return Notation(self.compiled.labels, self.marks, tuple(kinds), range(fewest, most + 1))

    @cached_property
    def plain_rows(self) -> PlainRows:
        """The quick check, which takes a caller's rows before any reader has seen them."""
        return PlainRows(self.compiled, self.notation, partial(self.check, budget=UNLIMITED))

    def check(self, board: Board, budget: Budget, lenient: bool = False) -> Report:
        """The report on a board that has been read.

        An invalid grid that seems to have been misread is an error, unless `lenient`.
        """
        compiled = self.compiled
        if board.ships is None and self.plain_rows.check(board.rows) is VALID:
            return VALID
        if listed := self._ship_list(board):
            if next(listed.layouts(budget), None) is not None:
                return VALID
            if not self._may_be_single_cells:
                refuse_misread_list(board)
            explain = partial(reasons.against_list, listed, self._is_partial)
        elif not self.has_size(board):
            explain = partial(reasons.against_size, compiled, board, lenient)
        elif self.is_valid(marked := self._as_meant(board, budget), budget):
            return VALID
        else:
            explain = partial(reasons.against_grid, compiled, marked, board)
        if not (listed or lenient):
            refuse_misread(board, compiled.topology, self.marks)
        return Report(False, explain, partial(self.rows_of, board), board.file, board.line)

    @cached_property
    def _may_be_single_cells(self) -> bool:
        """Whether a fleet may have nothing but ships of one cell."""
        kinds, single = self.compiled.kinds, [1 in sizes for sizes in self.compiled.sizes]
        return any(single) and all(s or not k.fewest for s, k in zip(single, kinds, strict=True))

    def _ship_list(self, board: Board) -> ShipList | None:
        """The board's list of ships, or None if its grid is to be read instead.

        That is so for a layout that was printed under other rules, whose list may not fit these.
        """
        if board.ships is None:
            return None
        try:
            listed = ShipList(self.compiled, board)
        except BoardError:
            if board.rows:
                return None
            raise
        if board.rows and (listed.is_foreign or not self.has_size(board)):
            return None
        if board.rows and self.marked(board).occupied != listed.occupied:
            raise board.error(
                f"`grid` and `ships` cover different cells under the labels of "
                f"{self.compiled.ruleset.name}; give only one of them"
            )
        return listed

    def rows_of(self, board: Board) -> Sequence[Row]:
        """The board's grid, or else a drawing of its list of ships. An empty hole is `.`."""
        topology = self.compiled.topology
        if topology.holes and self.has_size(board):
            rows = [list(row) for row in board.rows]
            for cell in bits(topology.holes & ~self.marked(board).occupied):
                row, column = topology.position(cell)
                rows[row][column] = "."
            return rows
        if board.rows:
            return board.rows
        places = ShipList(self.compiled, board).places
        return topology.draw(".", zip(places, self.marks.for_ships, strict=False))

    def marked(self, board: Board) -> Marked:
        """The grid's cells, sorted by their marks. A grid of another size has none."""
        if not self.has_size(board):
            return Marked(0)
        marked = Marked.of(board.rows, self.compiled.topology, self.marks)
        if marked.kinds and not board.written and [mark for mark, _ in marked.groups] == ["1"]:
            return marked.plain()  # An array of 0 and 1, or of booleans, only says where ships are.
        return marked

    def _as_meant(self, board: Board, budget: Budget) -> Marked:
        """Solitaire's marks are read as such, unless the board is valid with them as any others."""
        marked = self.marked(board)
        drawn = None if self.compiled.topology.lattice.is_hex else marked.as_solitaire()
        return drawn if drawn and not self.is_valid(marked, budget) else marked

    def is_valid(self, board: Marked, budget: Budget) -> bool:
        """Whether some valid layout has just these ship cells, and agrees with their marks."""
        if len(board.groups) < 2 and not (board.parts or board.kinds):
            verdict = self.plain_rows.verdict(board.occupied)
        else:
            agrees = partial(agrees_with_marks, self.compiled, board)
            verdict = self.compiled.derived(PlacementTable).verdict(board.occupied, agrees)
        if verdict is None:
            return next(self.readings(board, budget), None) is not None
        return verdict

    def layouts(self, board: Board, budget: Budget) -> Iterator[tuple[Placement, ...]]:
        """The valid layouts that the board may mean. Those that differ only in kinds are one."""
        if listed := self._ship_list(board):
            return _distinct(listed.layouts(budget))
        if not self.has_size(board):
            return iter(())
        return self.readings(self._as_meant(board, budget), budget)

    def readings(self, board: Marked, budget: Budget) -> Iterator[tuple[Placement, ...]]:
        """The same as `layouts`, for a grid whose marks have been sorted."""
        return _distinct(valid_layouts(self.compiled, board, budget))

    def drawn(self, board: Board, budget: Budget) -> Drawn | None:
        """The board as ships that have been put down, whatever the rest of the fleet is.

        None if the board shows by itself that they are no ships of these kinds.
        """
        if listed := self._ship_list(board):
            return listed.drawn()
        if not self.has_size(board):
            return None
        marked = self._as_meant(board, budget)
        ships = candidates(self.compiled, pool_for_each_kind(self.compiled), marked)
        return Drawn(marked.occupied, ships)

    def allows(self, ships: Sequence[Placement]) -> bool:
        """Whether this very layout, in the fleet's order, is valid.

        It takes no search and shares no code with one, so it can vouch for what searches find.
        """
        compiled = self.compiled
        counts = [0] * len(compiled.counts)
        occupied = 0
        for ship in ships:
            if ship.reach & occupied:
                return False
            occupied |= ship.cells
            counts[ship.kind] += 1
        for count, (fewest, most) in zip(counts, compiled.counts, strict=True):
            if not fewest <= count <= most:
                return False
        return not (occupied & compiled.barred or broken_rules(compiled, ships, occupied))

    def verified(self, choice: Choice) -> tuple[Placement, ...]:
        """The ships of a layout that a search found. Every such layout passes through here."""
        ships = ships_chosen(self.compiled.placements, choice)
        if not self.allows(ships):
            faults = violations_of(self.compiled, Reading(ships))
            raise AssertionError(f"a search found an invalid layout: {faults}")
        return ships

    def witnesses(self, found: Iterable[Choice]) -> Iterator[Layout]:
        """Layouts that are verified when they are first looked at."""
        return map(Layout, repeat(self.compiled), found, repeat(self.verified))

    def has_size(self, board: Board) -> bool:
        """Whether the board has a grid, and of the ruleset's size."""
        topology = self.compiled.topology
        return len(board.rows) == topology.height and len(board.rows[0]) == topology.width


def _distinct(layouts: Iterable[tuple[Placement, ...]]) -> Iterator[tuple[Placement, ...]]:
    """The first of each set of layouts that have the same ships but for their kinds."""
    seen = set()
    for ships in layouts:
        key = frozenset((ship.cells, ship.vital) for ship in ships)
        if key not in seen:
            seen.add(key)
            yield ships
