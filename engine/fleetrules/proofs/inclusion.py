"""Searches for a board that one ruleset ("ours") accepts and another ("theirs") rejects.

A board with a different mark on each ship is harder to accept than any other board of the same
layout, so only those boards are considered. A *mapping* says which of their kinds each of our ships
is read as, and they accept a board if it is valid under some mapping. A solver cannot be asked for
a layout on which every mapping fails, so the mappings are learnt one at a time
(counterexample-guided refinement):

1. Search for a layout of ours on which all the mappings that are known so far fail.
2. If there is none, they accept every board of ours. If their checker rejects it, it is the answer.
3. Otherwise note how their checker mapped our ships to their kinds, and search again.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from fleetrules.budget import Budget, Exhausted
from fleetrules.check.checker import Checker
from fleetrules.check.known_ships import lettered
from fleetrules.compile.circuit import FALSE, FIRST_LEAF, TRUE, Linear, add
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import ALL_STEPS, General
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.placements import Placement, in_order
from fleetrules.compile.problem import Problem
from fleetrules.search.bitsets import members
from fleetrules.search.chooser import find
from fleetrules.search.conflicts import Conflicts

# One way to take our ships for theirs. `mapping[kind][n]` has the kinds of theirs that the n-th
# ship of our `kind` is read as: usually one, or several if they split it into smaller ships.
KindMapping = tuple[tuple[tuple[int, ...], ...], ...]
# Each mapping makes the circuit larger. Past this many, the search asks their checker about each
# candidate and learns nothing more.
_MOST_MAPPINGS = 200


def only_in(ours: Compiled, theirs: Compiled, budget: Budget) -> tuple[Placement, ...] | None:
    """A layout of ours whose printed grid they reject, or None if there is none."""
    problem = Problem.of(ours, budget)
    a, b = ours.topology, theirs.topology
    if (a.width, a.height) != (b.width, b.height):
        choice = find(problem, budget)
        return None if choice is None else ours.derived(Checker).verified(choice)
    return _Inclusion(problem, ours.derived(Checker), theirs.derived(Checker), budget).witness()


class _Inclusion:
    """One run of the search, for boards of the same size, with the mappings that it has learnt."""

    def __init__(self, problem: Problem, ours: Checker, theirs: Checker, budget: Budget) -> None:
        self._problem, self._ours, self._theirs, self._budget = problem, ours, theirs, budget
        self._circuit = problem.circuit
        self._mappings: set[KindMapping] = set()
        self._pieces: dict[tuple[int, tuple[int, ...]], tuple[Placement, ...] | None] = {}

    def _reading(self, ships: Sequence[Placement]) -> tuple[Placement, ...] | None:
        """A valid layout of theirs that the board of these ships can mean, or None."""
        return next(self._theirs.readings(lettered(ships), self._budget), None)

    def _is_worth_finding(self, ships: Sequence[Placement]) -> bool:
        """Whether they reject this layout, or accept it only by a mapping that can be learnt."""
        reading = self._reading(ships)
        if reading is None:
            return True
        return (
            len(self._mappings) < _MOST_MAPPINGS
            and self._mapping_of(ships, reading) not in self._mappings
        )

    def witness(self) -> tuple[Placement, ...] | None:
        problem = self._problem.adding([General(self._is_worth_finding, lambda _: None)])
        # Backtracking only finds common layouts, and those that defeat a mapping are rare.
        while (choice := find(problem, self._budget, backtrack=not self._mappings)) is not None:
            ships = self._ours.verified(choice)
            reading = self._reading(ships)
            if reading is None:
                return ships
            self._mappings.add(mapping := self._mapping_of(ships, reading))
            try:
                literal = -self._valid_under(mapping)
            except Exhausted:
                continue
            if literal == FALSE:
                return None
            problem = problem.adding([General(lambda _: True, lambda _, x=literal: x)])  # type: ignore[misc]
        return None

    def _mapping_of(self, ships: Sequence[Placement], reading: Sequence[Placement]) -> KindMapping:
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
        """Each placement of a kind, with a literal for each rank that its ship may have.

        The literals say that the placement is used and is the first ship of its kind, the second,
        and so on. The last one also stands for all later ranks.
        """
        circuit = self._circuit
        earlier = [TRUE] + [FALSE] * ranks
        for index in self._problem.domains[kind]:
            used = index + FIRST_LEAF
            exactly = [circuit.both(earlier[n], -earlier[n + 1]) for n in range(ranks - 1)]
            yield index, [circuit.both(used, rank) for rank in (*exactly, earlier[ranks - 1])]
            for n in range(ranks - 1, 0, -1):
                earlier[n] = circuit.any_of((earlier[n], circuit.both(earlier[n - 1], used)))

    def _valid_under(self, mapping: KindMapping) -> int:
        """A literal that holds if a layout of ours, read by this mapping, is valid for them."""
        circuit, problem, compiled = self._circuit, self._problem, self._theirs.compiled
        needs: list[int] = []
        # Each ship of theirs that the mapping can give, with the literals of ours that give it.
        images: dict[tuple[object, ...], tuple[Placement, list[int]]] = {}
        counts: list[Linear] = [{} for _ in compiled.kinds]
        splits = False
        for kind, by_rank in enumerate(map(list, mapping)):
            # The last entry also serves for any further ships, so repeats at the end can go.
            while len(by_rank) > 1 and by_rank[-1] == by_rank[-2]:
                by_rank.pop()
            by_rank = by_rank or [self._default_kinds(kind)]
            splits |= any(len(read_as) > 1 for read_as in by_rank)
            for index, literals in self._ranked(kind, len(by_rank)):
                for read_as, literal in zip(by_rank, literals, strict=True):
                    pieces = self._split(problem.ships[index].cells, read_as)
                    needs += [-literal] if pieces is None else []
                    for piece in pieces or ():
                        images.setdefault(piece.order, (piece, []))[1].append(literal)
            ships = {index + FIRST_LEAF: 1 for index in circuit.of_kind[kind]}
            for rank in range(problem.counts[kind][1]):
                for theirs in by_rank[min(rank, len(by_rank) - 1)]:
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

    def _default_kinds(self, kind: int) -> tuple[int, ...]:
        """How to read a kind that a mapping has no ship of: as one of theirs with its shape."""
        shapes = set(self._problem.compiled.kinds[kind].orientations)
        kinds = enumerate(self._theirs.compiled.kinds)
        return tuple(k for k, theirs in kinds if shapes & set(theirs.orientations))[:1]
