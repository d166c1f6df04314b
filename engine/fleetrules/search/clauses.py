"""A problem as clauses for clingo: an atom for each placement and for each gate of the circuit.

Gates follow from the placements, so a layout is exactly one model. A condition that has no
form as clauses is tested on each model instead.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import clingo

from fleetrules.budget import Budget
from fleetrules.compile.circuit import FIRST_LEAF, TRUE
from fleetrules.compile.conditions import Test
from fleetrules.compile.problem import Problem
from fleetrules.geometry.adjacency import Adjacency, Windows
from fleetrules.geometry.masks import bits
from fleetrules.geometry.shapes import Offset

# clingo's weights and their sums are 32-bit.
_HEAVIEST = 1 << 30
# A packing is tight if the fleet claims this share of the windows.
_TIGHT = 0.8


@lru_cache(maxsize=10_000)
def _symbol(index: int) -> clingo.Symbol:
    """Only placements have symbols, so a model lists just its ships."""
    return clingo.Function(f"p{index}")


class Encoder:
    def __init__(self, problem: Problem, backend: clingo.Backend, budget: Budget) -> None:
        self._problem, self._backend, self._budget = problem, backend, budget
        adjacency = problem.compiled.ruleset.adjacency if problem.apart else Adjacency()
        self._windows = Windows(adjacency, problem.compiled.topology)
        self._false = backend.add_atom()
        self._atoms = dict.fromkeys((TRUE, *(i + FIRST_LEAF for i in problem.pinned)), -self._false)
        for domain in problem.domains:
            for index in budget.watching(domain):
                self._atoms[index + FIRST_LEAF] = backend.add_atom(_symbol(index))

    def encode(self) -> list[Test]:
        problem, backend = self._problem, self._backend
        for domain, (fewest, most) in zip(problem.domains, problem.counts, strict=True):
            atoms = [self._atoms[index + FIRST_LEAF] for index in domain]
            backend.add_rule(atoms, choice=True)
            self._at_most(most, atoms)
            self._at_most(len(atoms) - fewest, [-atom for atom in atoms])
        for clique in self._budget.watching(self._cliques()):
            self._at_most(1, clique)
        self._bound_waste()
        if problem.required:
            occupied = problem.grounder.cover()
            for cell in bits(problem.required):
                self._demand(occupied.at(cell))
        tests: list[Test] = []
        for tally in problem.tallies:
            if not self._demand(tally.literal):
                tests.append(problem.tally_test(tally))
        for condition in problem.tested:
            literal = condition.clauses(self._budget)
            if literal is None or not self._demand(literal):
                tests.append(condition.holds)
        return tests

    def _at_most(self, bound: int, literals: Sequence[int]) -> None:
        if bound < len(literals):
            self._backend.add_weight_rule([], bound + 1, [(literal, 1) for literal in literals])

    def _cliques(self) -> set[tuple[int, ...]]:
        """Two ships are too near exactly when some small window holds a cell of each."""
        problem, windows = self._problem, self._windows
        inside: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for index in self._budget.watching(chain.from_iterable(problem.domains)):
            atom = self._atoms[index + FIRST_LEAF]
            for sort, found in enumerate(windows.meeting(problem.ships[index].cells)):
                of_sort = inside[sort]
                for window in bits(found):
                    of_sort[window].append(atom)
        return {tuple(atoms) for of_sort in inside.values() for atoms in of_sort.values()}

    def _bound_waste(self) -> None:
        """In a tight packing, say how few windows can stay empty. The solver cannot count them."""
        problem, backend = self._problem, self._backend
        kinds = [
            (d, fewest) for d, (fewest, _) in zip(problem.domains, problem.counts, strict=True) if d
        ]
        ships, claimed = problem.ships, self._windows.claimed
        roughly = sum(fewest * len(claimed(ships[d[len(d) // 2]].cells)[0]) for d, fewest in kinds)
        if not kinds or roughly < _TIGHT * len(claimed(problem.compiled.open_water)[0]):
            return
        claims = {i: claimed(ships[i].cells) for d, _ in kinds for i in self._budget.watching(d)}
        for sort in range(len(claimed(0))):
            needed = sum(fewest * min(len(claims[i][sort]) for i in d) for d, fewest in kinds)
            empty: dict[Offset, list[int]] = defaultdict(list)
            for index, claim in claims.items():
                for window in sorted(claim[sort]):
                    empty[window].append(-self._atoms[index + FIRST_LEAF])
            atoms = [backend.add_atom() for _ in empty]
            for atom, body in zip(atoms, empty.values(), strict=True):
                backend.add_rule([atom], body)
            self._at_most(len(atoms) - needed, atoms)

    def _literal(self, literal: int) -> int:
        atom = self._atoms.get(abs(literal), self._false)
        return atom if literal > 0 else -atom

    def project(self) -> bool:
        cells = list(self._problem.grounder.cover().maybe.values())
        for literal in cells:
            self._define(literal)
        self._backend.add_project([abs(self._literal(literal)) for literal in cells])
        return bool(cells)

    def _demand(self, literal: int) -> bool:
        defined = self._define(literal)
        if defined:
            self._backend.add_rule([], [-self._literal(literal)])
        return defined

    def _define(self, literal: int) -> bool:
        """Give the literal's gates their atoms, unless their numbers are too large for clingo."""
        gates, false = self._problem.circuit.gates, self._false
        for number in self._problem.circuit.cone(literal, known=self._atoms):
            inputs, bound = gates[number]
            body = [(atom, w) for inner, w in inputs if (atom := self._literal(inner)) != false]
            if bound > _HEAVIEST or sum(weight for _, weight in body) > _HEAVIEST:
                return False
            self._atoms[number] = self._backend.add_atom() if body else false
            if body:
                self._backend.add_weight_rule([self._atoms[number]], bound, body)
            self._budget.check()
        return True
