"""Is a board valid, which layouts is it, and if none, why not."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, combinations, islice, product, repeat

from fleetrules.budget import Budget, Exhausted
from fleetrules.check.cover import Cover, candidates, crowds, pools_of
from fleetrules.check.layout import Layout
from fleetrules.check.quick import StraightFleet
from fleetrules.check.report import VALID, Report, Violation
from fleetrules.check.salvage import Reading, salvage
from fleetrules.check.violations import violation, violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import Choice, ships_chosen
from fleetrules.compile.ships import Ship, in_order
from fleetrules.errors import InputError, Undecided, choices, listing, shorten
from fleetrules.grid.board import Board, ListedShip, Marked
from fleetrules.grid.geometry import mask_of, union
from fleetrules.grid.marks import Marks
from fleetrules.language.evaluate import Scene

# Bounds on the search for the reading that breaks fewest rules.
_STEPS, _RELAXATIONS, _READINGS, _CANDIDATES = 20_000, 40, 12, 50_000


class Checker:
    def __init__(self, compiled: Compiled, marks: Marks | None = None) -> None:
        self.compiled = compiled
        self.marks = marks or compiled.ruleset.marks
        self.quick = StraightFleet.of(compiled, self.marks)
        self._pools = pools_of(compiled)

    def check(self, board: Board, budget: Budget, lenient: bool = False) -> Report:
        """An invalid grid without water is an error, as likely misread, unless `lenient`."""
        if board.ships is None and self.quick and self.quick.accepts(board.rows):
            return VALID
        if (listed := self._listed(board)) is not None:
            faults = min(listed, key=lambda reading: len(reading[1]))[1]
            return Report(False, faults.copy) if faults else VALID
        if not self._has_size(board):
            report = Report(False, partial(self._wrong_size, board))
        elif self.is_valid(marked := self.marked(board), budget):
            return VALID
        else:
            report = Report(False, partial(self.violations, marked))
        cells = chain.from_iterable(board.rows)
        if board.written and not lenient and not any(map(self._shows_water, cells)):
            commonest = Counter(chain.from_iterable(board.rows)).most_common(1)[0][0]
            raise board.error(
                f"this grid has no water, which is written `{self.marks.water}`; if "
                f"`{shorten(commonest)}` is water, say so with --water or `water:` in the rules"
            )
        return report

    def _shows_water(self, cell: str) -> bool:
        """A cell such as `##..` is a whole row, beside a label that could not be stripped."""
        wet = self.marks.wet
        return cell in wet or (len(cell) > 2 and not wet.isdisjoint(cell))

    def marked(self, board: Board) -> Marked:
        if not self._has_size(board):
            return Marked(0)
        return Marked.of(board.rows, self.compiled.grid, self.marks)

    def is_valid(self, board: Marked, budget: Budget) -> bool:
        if self.quick and len(board.groups) < 2:
            return self.quick.fits(board.occupied)
        return next(self._covers(board, budget), None) is not None

    def layouts(self, board: Board, budget: Budget) -> Iterator[tuple[Ship, ...]]:
        """The valid layouts that the board may mean. Kinds never make two of one."""
        if (listed := self._listed(board)) is not None:
            return (ships for ships, faults in listed if not faults)
        return self.readings(self.marked(board), budget) if self._has_size(board) else iter(())

    def readings(self, board: Marked, budget: Budget) -> Iterator[tuple[Ship, ...]]:
        seen = set()
        for ships in self._covers(board, budget):
            key = frozenset((ship.cells, ship.vital) for ship in ships)
            if key not in seen:
                seen.add(key)
                yield ships

    def allows(self, ships: Sequence[Ship]) -> bool:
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
        return not occupied & compiled.ruleset.land and all(
            holds(scene) for holds in compiled.holds.values()
        )

    def verified(self, choice: Choice) -> tuple[Ship, ...]:
        """The ships of a layout that a search found. Every such layout passes through here."""
        ships = ships_chosen(self.compiled.placements, choice)
        if not self.allows(ships):
            faults = violations_of(self.compiled, Reading(ships))
            raise AssertionError(f"a search found an invalid layout: {faults}")
        return ships

    def witnesses(self, found: Iterable[Choice]) -> Iterator[Layout]:
        """Layouts that are verified when they are first looked at."""
        return map(Layout, repeat(self.compiled), found, repeat(self.verified))

    def _has_size(self, board: Board) -> bool:
        grid = self.compiled.grid
        return len(board.rows) == grid.height and len(board.rows[0]) == grid.width

    def _wrong_size(self, board: Board) -> list[Violation]:
        grid, width, height = self.compiled.grid, len(board.rows[0]), len(board.rows)
        message = f"the grid is {width}×{height}, but the board is {grid.width}×{grid.height}"
        if width == grid.width + 1 or (width == 2 and len(board.rows[0][1]) > 2):
            message += (
                f"; row labels are only known as such if all {grid.height} are there, in order"
            )
        return [violation(self.compiled, "board", message)]

    def _covers(self, board: Marked, budget: Budget) -> Iterator[tuple[Ship, ...]]:
        compiled, (fewest, most) = self.compiled, self.compiled.cell_range
        if (
            board.occupied & compiled.ruleset.land
            or not fewest <= board.occupied.bit_count() <= most
        ):
            return iter(())
        ships = candidates(compiled, self._pools, board)
        if compiled.keeps_apart:
            ships = [ship for ship in ships if not crowds(ship, board)]
        return Cover(compiled, self._pools, board, ships).layouts(compiled.ruleset.rules, budget)

    def violations(self, board: Marked) -> list[Violation]:
        """Those of the reading that breaks fewest rules. A whole fleet wins a tie."""
        compiled = self.compiled
        stamps = (stamp for pool in self._pools for stamp in compiled.stamps[pool.kinds[0]])
        many = sum(stamp.fits(board.occupied).bit_count() for stamp in stamps) > _CANDIDATES
        ships = [] if many else candidates(compiled, self._pools, board)
        options = [violations_of(compiled, Reading(c)) for c in self._whole_fleets(board, ships)]
        best = min(options, key=lambda found: (_rules_broken(found), len(found)), default=None)
        if best is None or _rules_broken(best) > 1:
            found = violations_of(compiled, salvage(compiled, self._pools, board, ships))
            if best is None or 0 < _rules_broken(found) < _rules_broken(best):
                best = found
        if len(board.groups) > 1 and self._valid_without_marks(board):
            marks = listing([f"`{shorten(mark)}`" for mark, _ in board.groups[:8]])
            note = (
                f"; the board is invalid only because the marks {marks} differ, and a ship has "
                "one mark: if one of them means a hit, name it with --hit"
            )
            best[0] = best[0].model_copy(update={"message": best[0].message + note})
        return best

    def _valid_without_marks(self, board: Marked) -> bool:
        with contextlib.suppress(Undecided):
            return self.is_valid(board.plain(), Budget.of(2))
        return False

    def _whole_fleets(self, board: Marked, ships: list[Ship]) -> list[tuple[Ship, ...]]:
        """Some covers by the right fleet, found with as few rules lifted as will do."""
        compiled, (fewest, most) = self.compiled, self.compiled.cell_range
        if not fewest <= board.occupied.bit_count() <= most:
            return []
        apart = [ship for ship in ships if not crowds(ship, board)]
        tight = Cover(compiled, self._pools, board, apart)
        # Ships that stand alone come first, so that only the true culprits are split.
        loose = Cover(compiled, self._pools, board, apart + [s for s in ships if crowds(s, board)])

        def covers(lifted: Sequence[str]) -> list[tuple[Ship, ...]]:
            kept = [rule for rule in compiled.ruleset.rules if rule.name not in lifted]
            found: list[tuple[Ship, ...]] = []
            with contextlib.suppress(Exhausted):
                cover = loose if "adjacency" in lifted else tight
                found.extend(islice(cover.layouts(kept, Budget(), _STEPS), _READINGS))
            return found

        names = [*compiled.holds, *(["adjacency"] if compiled.keeps_apart else [])]
        fallback = covers(names)
        if fallback:
            fewer = (c for size in range(len(names)) for c in combinations(names, size))
            for lifted in islice(fewer, _RELAXATIONS):
                if found := covers(lifted):
                    return found
        return fallback

    def _listed(self, board: Board) -> list[tuple[tuple[Ship, ...], list[Violation]]] | None:
        """The layouts that a list of ships means, each with its violations.

        There are several only where it leaves out which cells are vital. None if the grid is
        to be read instead, as for a layout printed under other rules.
        """
        if board.ships is None:
            return None
        compiled = self.compiled
        names = {kind.name: number for number, kind in enumerate(compiled.kinds)}
        try:
            places = [mask_of(map(compiled.labels.cell, ship.cells)) for ship in board.ships]
            vitals = [mask_of(map(compiled.labels.cell, s.vital or ())) for s in board.ships]
        except InputError as error:
            if board.rows:
                return None
            raise board.error(str(error)) from None
        if board.rows:
            if not self._has_size(board) or any(ship.kind not in names for ship in board.ships):
                return None
            if self.marked(board).occupied != union(places):
                raise board.error(
                    f"`grid` and `ships` cover different cells under the labels of "
                    f"{compiled.ruleset.name}; give only one of them"
                )
        options, faults = [], []
        for ship, cells, vital in zip(board.ships, places, vitals, strict=True):
            fitting = compiled.ships_within(names[ship.kind], cells) if ship.kind in names else ()
            same = [s for s in fitting if s.cells == cells and (not vital or s.vital == vital)]
            if same:
                options.append([s for s in same if s.vital == vital] or same)
            else:
                faults.append(violation(compiled, "fleet", self._misfit(ship, cells), cells))
        layouts = map(in_order, islice(product(*options), 256))
        return [(ships, faults + violations_of(compiled, Reading(ships))) for ships in layouts]

    def _misfit(self, ship: ListedShip, cells: int) -> str:
        kinds = [kind.name for kind in self.compiled.kinds]
        if ship.kind not in kinds:
            return f"no ship kind named `{shorten(ship.kind)}`; {choices(ship.kind, kinds)}"
        where = self.compiled.labels.describe(cells)
        return f"the cells at {where} are not the shape of a {ship.kind}"


def _rules_broken(violations: list[Violation]) -> int:
    return len({violation.rule for violation in violations})


def lettered(ships: Sequence[Ship]) -> Marked:
    """The board that a layout prints as: a mark of its own for each ship."""
    groups = tuple((str(number), ship.cells) for number, ship in enumerate(ships))
    return Marked(union(ship.cells for ship in ships), groups)
