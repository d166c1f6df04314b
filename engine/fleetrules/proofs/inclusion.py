"""Does one ruleset accept a board that another rejects?

A layout printed with a mark for each ship is the hardest of its boards to accept, so only those
are asked about. The other ruleset accepts one if *some* way of reading its ships is valid, and
that "some" is what a solver cannot say. So readings are learnt: each time the checker accepts a
candidate, the way it read the ships becomes a recipe, and the next candidate must defeat every
recipe so far. When no layout does, there is no such board.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from fleetrules.budget import Budget, Exhausted
from fleetrules.check.checker import Checker, lettered
from fleetrules.compile.circuit import FALSE, FIRST_LEAF, TRUE, Linear, add
from fleetrules.compile.conditions import ALL_STEPS, General
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.placements import Placement, in_order
from fleetrules.compile.problem import Problem
from fleetrules.search.bitsets import members
from fleetrules.search.chooser import find
from fleetrules.search.conflicts import Conflicts

# For each kind of ours, for its first, second… ship: the kinds of theirs that it is read as.
Recipe = tuple[tuple[tuple[int, ...], ...], ...]
_RECIPES = 200


def only_in(ours: Checker, theirs: Checker, budget: Budget) -> tuple[Placement, ...] | None:
    """A layout of ours whose printed grid they reject, or None if there is none."""
    problem = Problem.of(ours.compiled, budget)
    a, b = ours.compiled.topology, theirs.compiled.topology
    if (a.width, a.height) != (b.width, b.height):
        choice = find(problem, budget)
        return None if choice is None else ours.verified(choice)
    return _Inclusion(problem, ours, theirs, budget).witness()


class _Inclusion:
    def __init__(self, problem: Problem, ours: Checker, theirs: Checker, budget: Budget) -> None:
        self._problem, self._ours, self._theirs, self._budget = problem, ours, theirs, budget
        self._circuit = problem.circuit
        self._recipes: set[Recipe] = set()
        self._pieces: dict[tuple[int, tuple[int, ...]], tuple[Placement, ...] | None] = {}

    def _reading(self, ships: Sequence[Placement]) -> tuple[Placement, ...] | None:
        return next(self._theirs.readings(lettered(ships), self._budget), None)

    def _is_news(self, ships: Sequence[Placement]) -> bool:
        reading = self._reading(ships)
        if reading is None:
            return True
        return len(self._recipes) < _RECIPES and self._recipe(ships, reading) not in self._recipes

    def witness(self) -> tuple[Placement, ...] | None:
        problem = self._problem.adding([General(self._is_news, lambda _: None)])
        # Backtracking finds what is common, and after one recipe a witness no longer is.
        while (choice := find(problem, self._budget, backtrack=not self._recipes)) is not None:
            ships = self._ours.verified(choice)
            reading = self._reading(ships)
            if reading is None:
                return ships
            self._recipes.add(recipe := self._recipe(ships, reading))
            try:
                literal = -self._succeeds(recipe)
            except Exhausted:
                continue
            if literal == FALSE:
                return None
            problem = problem.adding([General(lambda _: True, lambda _, x=literal: x)])  # type: ignore[misc]
        return None

    def _recipe(self, ships: Sequence[Placement], reading: Sequence[Placement]) -> Recipe:
        found: list[list[tuple[int, ...]]] = [[] for _ in self._problem.counts]
        for ship in ships:
            found[ship.kind].append(tuple(part.kind for part in reading if part.cells & ship.cells))
        return tuple(map(tuple, found))

    def _split(self, cells: int, kinds: tuple[int, ...]) -> tuple[Placement, ...] | None:
        """Ships of theirs, of these kinds, that cover exactly the cells."""
        if not kinds:
            return None if cells else ()
        if (cells, kinds) not in self._pieces:
            self._budget.check()
            compiled = self._theirs.compiled
            firsts = compiled.ships_within(kinds[0], cells & compiled.open_water)
            ways = ((first, self._split(cells ^ first.cells, kinds[1:])) for first in firsts)
            self._pieces[cells, kinds] = next(((f, *r) for f, r in ways if r is not None), None)
        return self._pieces[cells, kinds]

    def _ranked(self, kind: int, ranks: int) -> Iterator[tuple[int, list[int]]]:
        """Each placement, with literals that it is its kind's first, second… or later ship."""
        circuit = self._circuit
        earlier = [TRUE] + [FALSE] * ranks
        for index in self._problem.domains[kind]:
            used = index + FIRST_LEAF
            exactly = [circuit.both(earlier[n], -earlier[n + 1]) for n in range(ranks - 1)]
            yield index, [circuit.both(used, rank) for rank in (*exactly, earlier[ranks - 1])]
            for n in range(ranks - 1, 0, -1):
                earlier[n] = circuit.any_of((earlier[n], circuit.both(earlier[n - 1], used)))

    def _succeeds(self, recipe: Recipe) -> int:
        """The literal that a layout, read by the recipe, is valid for them."""
        circuit, problem, compiled = self._circuit, self._problem, self._theirs.compiled
        needs: list[int] = []
        images: dict[tuple[object, ...], tuple[Placement, list[int]]] = {}
        counts: list[Linear] = [{} for _ in compiled.kinds]
        splits = False
        for kind, steps in enumerate(map(list, recipe)):
            # The last step serves for any further ships, so one step needs no ranking.
            while len(steps) > 1 and steps[-1] == steps[-2]:
                steps.pop()
            steps = steps or [self._guess(kind)]
            splits |= any(len(step) > 1 for step in steps)
            for index, literals in self._ranked(kind, len(steps)):
                for step, literal in zip(steps, literals, strict=True):
                    pieces = self._split(problem.ships[index].cells, step)
                    needs += [-literal] if pieces is None else []
                    for piece in pieces or ():
                        images.setdefault(piece.order, (piece, []))[1].append(literal)
            ships = {index + FIRST_LEAF: 1 for index in circuit.of_kind[kind]}
            for rank in range(problem.counts[kind][1]):
                for theirs in steps[min(rank, len(steps) - 1)]:
                    add(counts[theirs], {circuit.at_least(ships, rank + 1): 1})
        for count, (fewest, most) in zip(counts, compiled.counts, strict=True):
            needs += [circuit.at_least(count, fewest), -circuit.at_least(count, most + 1)]
        pieces = in_order(piece for piece, _ in images.values())
        entries = [(piece, circuit.any_of(images[piece.order][1])) for piece in pieces]
        grounder = Grounder(circuit, compiled.topology, entries)
        grounder.share_cover(problem.grounder)
        if not splits:
            grounder.reach = lambda ship: problem.compiled.spread(ship.cells)
        if compiled.keeps_apart and (splits or self._may_crowd):
            needs.append(-grounder.crowded())
        needs += [grounder.literal(r.term, ALL_STEPS, self._budget) for r in compiled.ruleset.rules]
        return circuit.all_of(needs)

    @cached_property
    def _may_crowd(self) -> bool:
        """Whether any two ships that our rules allow together are too near for theirs."""
        problem, theirs = self._problem, self._theirs.compiled
        ours = problem.compiled
        is_laxer = theirs.ruleset.adjacency.strictness <= ours.ruleset.adjacency.strictness
        if is_laxer and theirs.topology.has_frame_of(ours.topology):
            return False
        conflicts = Conflicts(problem)
        for index in members(conflicts.everything):
            self._budget.check()
            near = conflicts.covering(theirs.spread(problem.ships[index].cells))
            if conflicts.allowed_beside(index, near):
                return True
        return False

    def _guess(self, kind: int) -> tuple[int, ...]:
        """For a kind that the layout lacked: a kind of theirs with one of its shapes."""
        shapes = set(self._problem.compiled.kinds[kind].orientations)
        kinds = enumerate(self._theirs.compiled.kinds)
        return tuple(k for k, theirs in kinds if shapes & set(theirs.orientations))[:1]
