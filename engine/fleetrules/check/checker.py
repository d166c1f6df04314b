"""Is a board valid, which layouts is it, and if none, why not."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import repeat
from math import inf

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.check.cover import Cover, agrees_with_marks, candidates, crowds
from fleetrules.check.explain import Explainer
from fleetrules.check.hit_ships import violations_with_hits
from fleetrules.check.interchangeable_kinds import pool_for_each_kind, pools_of
from fleetrules.check.known_ships import KnownShip, violations_of_ships
from fleetrules.check.layout import Layout
from fleetrules.check.listed import Listed
from fleetrules.check.marked_ships import may_tell_ships_apart, violations_by_marks
from fleetrules.check.repair_search import Reading
from fleetrules.check.report import VALID, Report, Violation
from fleetrules.check.rows import PlainRows
from fleetrules.check.straight import StraightFleet
from fleetrules.check.table import Table
from fleetrules.check.violations import violation, violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Drawn, Placement
from fleetrules.compile.problem import Choice, ships_chosen
from fleetrules.errors import BoardError, Undecided
from fleetrules.formats.board import Board, Marked, Notation, Row
from fleetrules.formats.marks import Marks
from fleetrules.formats.misreading import refuse_misread, refuse_misread_list
from fleetrules.geometry.masks import bits, union
from fleetrules.language.evaluate import Scene
from fleetrules.wording import a_kind, listing, shorten

# A note on a violation is not worth a longer search, nor a longer list of marks.
_STEPS_FOR_A_NOTE, _MARKS_NAMED = 20_000, 8


class Checker:
    def __init__(
        self, compiled: Compiled, marks: Marks | None = None, is_partial: bool = False
    ) -> None:
        self.compiled, self._is_partial = compiled, is_partial
        self.marks = marks or compiled.marks
        self._pools = pools_of(compiled)
        self.table = Table(compiled, self._pools)
        self.straight = StraightFleet.of(compiled)
        self.plain_rows = PlainRows(self.table, self.straight, compiled.topology, self.marks)
        # Whether ship cells with one mark are valid, or None if that takes the careful search.
        self.verdict = self.plain_rows.verdict

    @cached_property
    def notation(self) -> Notation:
        fewest, most = map(sum, zip(*self.compiled.counts, strict=True))
        kinds = dict.fromkeys(n for kind in self.compiled.kinds for n in (kind.name, kind.title))
        return Notation(self.compiled.labels, self.marks, tuple(kinds), range(fewest, most + 1))

    def check(self, board: Board, budget: Budget, lenient: bool = False) -> Report:
        """An invalid grid that seems to have been misread is an error, unless `lenient`."""
        if board.ships is None and self.plain_rows.accepts(board.rows):
            return VALID
        if listed := self._listed(board):
            if next(listed.layouts(budget), None) is not None:
                return VALID
            if not self._may_be_single_cells:
                refuse_misread_list(board)
            return self._invalid(board, partial(self._faults_of_list, listed))
        if not self.has_size(board):
            report = self._invalid(board, partial(self._wrong_size, board, lenient))
        elif self.is_valid(marked := self._as_meant(board, budget), budget):
            return VALID
        else:
            report = self._invalid(board, partial(self._faults_of_grid, board, marked))
        if not lenient:
            refuse_misread(board, self.compiled.topology, self.marks)
        return report

    @cached_property
    def _may_be_single_cells(self) -> bool:
        """Whether a fleet may have nothing but ships of one cell."""
        kinds, single = self.compiled.kinds, [1 in sizes for sizes in self.compiled.sizes]
        return any(single) and all(s or not k.fewest for s, k in zip(single, kinds, strict=True))

    def _invalid(self, board: Board, explain: Callable[[], list[Violation]]) -> Report:
        return Report(False, explain, partial(self.rows_of, board), board.file, board.line)

    def _listed(self, board: Board) -> Listed | None:
        """None if the grid is to be read instead, as for a layout printed under other rules."""
        if board.ships is None:
            return None
        try:
            listed = Listed(self.compiled, board)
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
        places = Listed(self.compiled, board).places
        return topology.draw(".", zip(places, self.marks.for_ships, strict=False))

    def marked(self, board: Board) -> Marked:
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
        is_plain = len(board.groups) < 2 and not (board.parts or board.kinds)
        agrees = None if is_plain else partial(agrees_with_marks, self.compiled, board)
        if (verdict := self.table.verdict(board.occupied, agrees)) is not None:
            return verdict
        return next(self._covers(board, budget), None) is not None

    def layouts(self, board: Board, budget: Budget) -> Iterator[tuple[Placement, ...]]:
        """The valid layouts that the board may mean. Kinds never make two of one."""
        if listed := self._listed(board):
            return _distinct(listed.layouts(budget))
        if not self.has_size(board):
            return iter(())
        return self.readings(self._as_meant(board, budget), budget)

    def readings(self, board: Marked, budget: Budget) -> Iterator[tuple[Placement, ...]]:
        return _distinct(self._covers(board, budget))

    def drawn(self, board: Board, budget: Budget) -> Drawn | None:
        """None where the board shows by itself that it is no ships of these kinds."""
        if listed := self._listed(board):
            return listed.drawn()
        if not self.has_size(board):
            return None
        marked = self._as_meant(board, budget)
        ships = candidates(self.compiled, pool_for_each_kind(self.compiled), marked)
        return Drawn(marked.occupied, ships)

    def allows(self, ships: Sequence[Placement]) -> bool:
        """Whether this very layout, in the fleet's order, is valid."""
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
        scene = Scene(ships, occupied)
        return not occupied & compiled.barred and all(
            holds(scene) for holds in compiled.holds.values()
        )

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
        topology = self.compiled.topology
        return len(board.rows) == topology.height and len(board.rows[0]) == topology.width

    def _wrong_size(self, board: Board, lenient: bool) -> list[Violation]:
        topology, width, height = self.compiled.topology, len(board.rows[0]), len(board.rows)
        message = (
            f"the grid is {width}×{height}, but the board is {topology.width}×{topology.height}"
        )
        if width == topology.width + 1 and not lenient:
            message += (
                f"; row labels are only known as such if all {topology.height} are there, in order"
            )
        return [violation(self.compiled, "size", message)]

    def _covers(
        self, board: Marked, budget: Budget, steps: float = inf
    ) -> Iterator[tuple[Placement, ...]]:
        compiled, (fewest, most) = self.compiled, self.compiled.cell_range
        if board.occupied & compiled.barred or not fewest <= board.occupied.bit_count() <= most:
            return iter(())
        ships = candidates(compiled, self._pools, board)
        if compiled.keeps_apart:
            ships = [ship for ship in ships if not crowds(ship, board)]
        return Cover(compiled, self._pools, board, ships).layouts(
            compiled.ruleset.rules, budget, steps
        )

    def violations(self, board: Marked) -> list[Violation]:
        """Why a grid is invalid: by the ships that its marks show, or else by the likeliest."""
        tell = violations_with_hits if board.hit else violations_by_marks
        by_marks = tell(self.compiled, self._pools, board) if may_tell_ships_apart(board) else []
        found = by_marks
        # Hits may hide where one ship ends and the next begins, and a search may then do better.
        if not by_marks or board.hit:
            likeliest = Explainer(self.compiled, self._pools, board).violations()
            found = min(by_marks or likeliest, likeliest, key=len)
        shown = found is by_marks
        if board.kinds and (ships := _some(partial(self._covers, replace(board, kinds=None)))):
            return self._faults_of_marks(board, ships, found)
        is_marked = len(board.groups) > 1 or board.parts
        if not is_marked or (ships := _some(partial(self._covers, board.plain()))) is None:
            return found
        if board.parts:
            why = "of its Solitaire marks: `<` `>` `^` `v` are ends, `=` a middle, `o` a whole ship"
            return _noted(found, why)
        if shown and not self._may_have_a_hit_mark(board):
            return found
        mixed = [ship for ship in ships if sum(bool(ship.cells & p) for _, p in board.groups) > 1]
        # A slip in the ships takes up to two violations to tell.
        if not shown and 2 * len(mixed) < len(found):
            found = [
                violation(
                    self.compiled,
                    "shape",
                    f"{self.compiled.describe(s)} has several marks",
                    s.cells,
                )
                for s in mixed
            ]
        marks = listing([f"`{shorten(mark)}`" for mark, _ in board.groups[:_MARKS_NAMED]])
        why = (
            f"the marks {marks} differ, and a ship has one mark: if one of them means a hit, name "
            "it with --hit"
        )
        return _noted(found, why)

    def _may_have_a_hit_mark(self, board: Marked) -> bool:
        """Whether the board would be valid if one of the marks that a note names meant a hit."""
        for mark, place in board.groups[:_MARKS_NAMED]:
            others = tuple(group for group in board.groups if group[0] != mark)
            if _some(partial(self._covers, replace(board, groups=others, hit=board.hit | place))):
                return True
        return False

    def _faults_of_grid(self, board: Board, marked: Marked) -> list[Violation]:
        """A layout made under other rules is read as its grid, but its list shows its ships."""
        kinds = range(len(self.compiled.kinds))
        ships = [KnownShip.on(self.compiled, p, kinds) for p in self._listed_places(board, marked)]
        return (self.violations_of_ships(ships) if ships else []) or self.violations(marked)

    def _listed_places(self, board: Board, marked: Marked) -> list[int]:
        """The cells of each ship that comes listed with a grid, as far as the two show them."""
        if not board.ships:
            return []
        with contextlib.suppress(BoardError):
            if _is_made_of(marked, places := Listed(self.compiled, board).places):
                return places
        # The list may have other labels. With as many marks as ships, each mark is still one ship.
        has_a_mark_each = len(marked.groups) == len(board.ships) and not marked.hit
        return [place for _, place in marked.groups] if has_a_mark_each else []

    def violations_of_ships(self, ships: Sequence[KnownShip]) -> list[Violation]:
        return violations_of_ships(self.compiled, self._pools, ships)

    def _faults_of_marks(
        self, board: Marked, ships: Sequence[Placement], found: list[Violation]
    ) -> list[Violation]:
        """For a board that would be these ships, were it not for the marks of kinds."""
        compiled, kinds = self.compiled, board.kinds or {}
        meant = {m: f"`{m}` marks {a_kind(compiled.kinds[kind].noun)}" for m, kind in kinds.items()}
        if found[0].code != "shape":
            return _noted(found, listing(list(meant.values())))
        return [
            violation(
                compiled, "shape", f"{meant[mark]}, but is on {compiled.describe(s)}", s.cells
            )
            for mark, place in board.groups
            for s in ships
            if s.cells & place and kinds.get(mark, s.kind) != s.kind
        ] or found

    def _faults_of_list(self, listed: Listed) -> list[Violation]:
        # That a few ships would fit if they were turned is no sign of anything.
        turned = None if self._is_partial else listed.turned()
        if turned is None or _some(turned.layouts) is None:
            return listed.violations()
        labels = self.compiled.labels
        why = (
            f"of its directions: under {self.compiled.ruleset.name}, `h` goes along the columns "
            f"{labels.columns[0]} to {labels.columns[-1]} and `v` along the rows; if the list is "
            "from a program that has them the other way round, swap `h` and `v`"
        )
        return _noted(listed.violations(), why)


def _some(
    layouts: Callable[[Budget, float], Iterator[tuple[Placement, ...]]],
) -> tuple[Placement, ...] | None:
    """A layout of the board when it is read in another way, if one comes quickly."""
    with contextlib.suppress(Undecided):
        return next(layouts(UNLIMITED, _STEPS_FOR_A_NOTE), None)
    return None


def _is_made_of(board: Marked, places: Sequence[int]) -> bool:
    """Whether the places share out the board's ship cells, and each of them has one mark."""
    cells = sum(place.bit_count() for place in places)
    return (
        union(places) == board.occupied
        and cells == board.occupied.bit_count()
        and all(
            place and any(not place & ~marked for _, marked in board.groups) for place in places
        )
    )


def _noted(found: list[Violation], why: str) -> list[Violation]:
    message = f"{found[0].message}; the board is invalid only because {why}"
    return [found[0].model_copy(update={"message": message}), *found[1:]]


def _distinct(layouts: Iterable[tuple[Placement, ...]]) -> Iterator[tuple[Placement, ...]]:
    seen = set()
    for ships in layouts:
        key = frozenset((ship.cells, ship.vital) for ship in ships)
        if key not in seen:
            seen.add(key)
            yield ships


def lettered(ships: Sequence[Placement]) -> Marked:
    """The board that a layout prints as: a mark of its own for each ship."""
    groups = tuple((str(number), ship.cells) for number, ship in enumerate(ships))
    return Marked(union(ship.cells for ship in ships), groups)
