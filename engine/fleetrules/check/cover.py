"""Exact cover: the complete search for the layouts that lie on just the ship cells of a board.

It lists them in a fixed order, for callers that need the ships themselves, and it settles the dense
boards on which placement_table.py gives up. It prepares the candidates of the one board, so it is
many times slower than the table on an ordinary one.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf

from fleetrules.budget import UNLIMITED, Budget, Exhausted
from fleetrules.check.interchangeable_kinds import Pool, pools_of, with_kinds
from fleetrules.compile.circuit import Circuit
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import sees_only_cells
from fleetrules.compile.given_conditions import has_parts
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.placements import Placement, in_order
from fleetrules.compile.problem import Problem
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import bits, lowest, mask_of, union
from fleetrules.language.evaluate import Scene
from fleetrules.model.ruleset import Rule

# With no more covers than this, testing each beats sorting the rules into conditions.
FEW_COVERS = 8
# The most dead ends that one search remembers, which bounds its memory.
_DEAD_ENDS_REMEMBERED = 2_000_000
# An explanation needs no proof, so it is worth only a short search, for a few layouts.
STEPS_FOR_AN_EXPLANATION, _LAYOUTS_FOR_AN_EXPLANATION = 20_000, 12


def agrees_with_marks(compiled: Compiled, board: Marked, ship: Placement) -> bool:
    """Whether the ship is one of the board's `candidates`."""
    return any(
        ship.cells & place == ship.cells and kind in (None, ship.kind)
        for kind, place in board.ship_areas
    ) and (not board.parts or has_parts(ship, board.parts, compiled.topology))


def candidates(compiled: Compiled, pools: Sequence[Pool], board: Marked) -> list[Placement]:
    """The placements on ship cells that have at most one mark, and agree with what marks mean."""
    found = {
        ship.order: ship
        for pool in pools
        if pool.most
        for kind, place in board.ship_areas
        if kind in (None, pool.kinds[0])
        for ship in compiled.ships_within(pool.kinds[0], place)
        if not board.parts or has_parts(ship, board.parts, compiled.topology)
    }
    return [found[order] for order in sorted(found)]


def crowds(ship: Placement, board: Marked) -> bool:
    """Whether the ship is too near a ship cell that is not its own."""
    return ship.reach & board.occupied != ship.cells


class Cover:
    """The layouts that can be made of some candidate `ships` to cover one board.

    Ships are found by mark, then from the top left, and kinds are tried in the fleet's order. So of
    the layouts with the same ships, the first found gives them their rightful kinds. Adjacency is
    not tested: a caller who wants it leaves out each candidate that `crowds`.
    """

    def __init__(
        self, compiled: Compiled, pools: Sequence[Pool], board: Marked, ships: Sequence[Placement]
    ) -> None:
        self._compiled, self._pools, self._board, self._ships = compiled, pools, board, ships
        self._counts = [(0, 0)] * len(compiled.kinds)
        for pool in pools:
            self._counts[pool.kinds[0]] = pool.fewest, pool.most
        places = [place for _, place in board.groups]
        self._marked_places = [*places, board.hit] if len(places) > 1 else [board.occupied]
        # Sets of candidates, as bits: those over each cell, and those of each kind.
        self._over: dict[int, int] = defaultdict(int)
        self._of_kind = [0] * len(compiled.kinds)
        for index, ship in enumerate(ships):
            self._of_kind[ship.kind] |= 1 << index
            for cell in ship.positions:
                self._over[cell] |= 1 << index

    def layouts(
        self, rules: Sequence[Rule], budget: Budget, steps: float = inf
    ) -> Iterator[tuple[Placement, ...]]:
        """The covers that meet these rules. Raises Exhausted after so many steps."""
        holds, occupied = self._compiled.holds, self._board.occupied
        if not all(holds[r.name](Scene((), occupied)) for r in rules if sees_only_cells(r.term)):
            return
        rules = [rule for rule in rules if not sees_only_cells(rule.term)]
        tried = set()
        for layout in islice(self._search(None, budget, steps), FEW_COVERS if rules else None):
            if rules:
                tried.add(tuple(ship.order for ship in layout))
            if all(holds[rule.name](Scene(layout, occupied)) for rule in rules):
                yield layout
        if len(tried) == FEW_COVERS:
            grounder = Grounder(Circuit(self._ships, self._counts), self._compiled.topology)
            problem = Problem(self._compiled, grounder).demanding([r.term for r in rules], budget)
            for layout in self._search(problem, budget, steps):
                if tuple(ship.order for ship in layout) not in tried:
                    yield layout

    def some_layouts(self, rules: Sequence[Rule]) -> list[tuple[Placement, ...]]:
        """A few covers to choose an explanation from, as far as a short search finds any."""
        found: list[tuple[Placement, ...]] = []
        with contextlib.suppress(Exhausted):
            layouts = self.layouts(rules, UNLIMITED, STEPS_FOR_AN_EXPLANATION)
            found.extend(islice(layouts, _LAYOUTS_FOR_AN_EXPLANATION))
        return found

    def _search(
        self, problem: Problem | None, budget: Budget, steps: float
    ) -> Iterator[tuple[Placement, ...]]:
        """The covers that meet the problem's conditions, or all of them if there is none."""
        ships, over, of_kind, limits = self._ships, self._over, self._of_kind, self._counts
        tallies = problem.tallies if problem else []
        pairs = problem.pairs if problem else []
        generals = problem.generals if problem else []
        needed = [(kind, fewest) for kind, (fewest, _) in enumerate(limits) if fewest]
        chosen: list[Placement] = []
        counts = [0] * len(limits)
        dead: set[tuple[object, ...]] = set()
        # A state is not remembered as dead if it led to a cover, or if a rule on pairs refused one
        # of its ships, as another path to it may fare better. This counts those events.
        events = 0

        def walk(
            remaining: int, free: int, sums: tuple[int, ...]
        ) -> Iterator[tuple[Placement, ...]]:
            nonlocal events, steps
            if any((free & of_kind[k]).bit_count() < fewest - counts[k] for k, fewest in needed):
                return
            if not remaining:
                if all(t.admits(total) for t, total in zip(tallies, sums, strict=True)):
                    events += 1
                    if all(general.holds(in_order(chosen)) for general in generals):
                        yield with_kinds(self._compiled, self._pools, chosen)
                return
            state = (remaining, sums, *counts)
            if state in dead:
                return
            steps -= 1
            if steps < 0:
                raise Exhausted("the search for a reading ran out of steps")
            budget.check()
            before = events
            cell = lowest(
                next(left for place in self._marked_places if (left := place & remaining))
            )
            for index in bits(free & over[cell]):
                ship, after = ships[index], sums
                if tallies:
                    after = tuple(
                        s + t.weights.get(index, 0) for s, t in zip(sums, tallies, strict=True)
                    )
                    if any(s > t.ceiling for s, t in zip(after, tallies, strict=True)):
                        continue
                if not all(p.holds(in_order((ship, other))) for p in pairs for other in chosen):
                    events += 1
                    continue
                counts[ship.kind] += 1
                taken = union(map(over.__getitem__, ship.positions))
                if counts[ship.kind] == limits[ship.kind][1]:
                    taken |= of_kind[ship.kind]
                chosen.append(ship)
                yield from walk(remaining ^ ship.cells, free & ~taken, after)
                chosen.pop()
                counts[ship.kind] -= 1
            if events == before and len(dead) < _DEAD_ENDS_REMEMBERED:
                dead.add(state)

        free = (1 << len(ships)) - 1
        if problem:
            free = mask_of(index for domain in problem.domains for index in domain)
        if all(free & over[cell] for cell in bits(self._board.occupied)):
            yield from walk(self._board.occupied, free, (0,) * len(tallies))


def valid_layouts(
    compiled: Compiled, board: Marked, budget: Budget, steps: float = inf
) -> Iterator[tuple[Placement, ...]]:
    """The valid layouts that a grid may mean. Raises Exhausted after so many steps."""
    pools, (fewest, most) = compiled.derived(pools_of), compiled.cell_range
    if board.occupied & compiled.barred or not fewest <= board.occupied.bit_count() <= most:
        return iter(())
    ships = candidates(compiled, pools, board)
    if compiled.keeps_apart:
        ships = [ship for ship in ships if not crowds(ship, board)]
    return Cover(compiled, pools, board, ships).layouts(compiled.ruleset.rules, budget, steps)
