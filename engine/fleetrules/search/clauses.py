"""Writes a problem as a logic program for clingo, whose models are the problem's layouts.

The program has an atom for each placement, which clingo chooses freely, and one for each gate of
the circuit, which follows from the placements. So a layout is exactly one model. A condition that
has no form as clauses is left out, and the caller tests it on each model.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import clingo

from fleetrules.budget import Budget
from fleetrules.compile.circuit import FIRST_LEAF, TRUE
from fleetrules.compile.conditions import Test
from fleetrules.compile.given_conditions import exclusive_cells
from fleetrules.compile.problem import Problem
from fleetrules.geometry.adjacency import Adjacency, Windows
from fleetrules.geometry.masks import bits
from fleetrules.geometry.shapes import Offset

# clingo keeps weights and their sums in 32 bits.
_LARGEST_WEIGHT = 1 << 30
# A packing is tight if the fleet needs this share of the windows. Only then does it pay to bound
# the empty ones: that solves a tight puzzle 100 times as fast, but a roomy one half as fast.
_TIGHT = 0.8


@lru_cache(maxsize=10_000)
def _symbol(index: int) -> clingo.Symbol:
    """The name of a placement's atom. The cache saves 4% of the time of a small puzzle."""
    return clingo.Function(f"p{index}")


def placements_in(model: clingo.Model) -> list[int]:
    """The layout that a model stands for. Only the atoms of placements have names."""
    return [int(symbol.name[1:]) for symbol in model.symbols(atoms=True)]


class Encoder:
    """Adds the rules of one problem to clingo's backend.

    Adjacency is stated through *windows*: small patches of the board, such that two ships are too
    near each other exactly when some window holds a cell of each.
    """

    def __init__(self, problem: Problem, backend: clingo.Backend, budget: Budget) -> None:
        self._problem, self._backend, self._budget = problem, backend, budget
        adjacency = problem.compiled.ruleset.adjacency if problem.apart else Adjacency()
        self._windows = Windows(adjacency, problem.compiled.topology)
        self._false = backend.add_atom()
        # clingo's literal for each leaf and gate of the circuit. One that has none is false.
        self._atoms = dict.fromkeys((TRUE, *(i + FIRST_LEAF for i in problem.pinned)), -self._false)
        for index in budget.watching(chain.from_iterable(problem.domains)):
            self._atoms[index + FIRST_LEAF] = backend.add_atom(_symbol(index))

    def encode(self) -> list[Test]:
        """Adds all rules, and returns the tests of the conditions that it had to leave out."""
        problem = self._problem
        for domain, (fewest, most) in zip(problem.domains, problem.counts, strict=True):
            atoms = [self._atoms[index + FIRST_LEAF] for index in domain]
            self._backend.add_rule(atoms, choice=True)
            self._at_most(most, atoms)
            self._at_most(len(atoms) - fewest, [-atom for atom in atoms])
        self._keep_apart()
        self._bound_empty_windows()
        for cell in bits(problem.required):
            self._demand(problem.grounder.cover().at(cell))
        tests = [problem.tally_test(t) for t in problem.tallies if not self._demand(t.literal)]
        for condition in problem.tested:
            literal = condition.clauses(self._budget)
            if literal is None or not self._demand(literal):
                tests.append(condition.holds)
        if problem.is_given and problem.tallies and problem.apart:
            self._keep_cells_apart()
        return tests

    def project_on_cells(self) -> bool:
        """Makes layouts on the same cells count as one model. False if no cell can have a ship.

        Without it, eight boats of different kinds are 40,320 models for each solution of a puzzle.
        """
        cells = list(self._problem.grounder.cover().maybe.values())
        for literal in cells:
            self._define(literal)
        self._backend.add_project([abs(self._literal(literal)) for literal in cells])
        return bool(cells)

    def _at_most(self, bound: int, literals: Sequence[int]) -> None:
        self._backend.add_weight_rule([], bound + 1, [(literal, 1) for literal in literals])

    def _keep_apart(self) -> None:
        """At most one ship has a cell in each window."""
        problem = self._problem
        meeting: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index in self._budget.watching(chain.from_iterable(problem.domains)):
            atom = self._atoms[index + FIRST_LEAF]
            for sort, windows in enumerate(self._windows.meeting(problem.ships[index].cells)):
                for window in bits(windows):
                    meeting[sort, window].append(atom)
        for atoms in self._budget.watching(meeting.values()):
            self._at_most(1, atoms)

    def _keep_cells_apart(self) -> None:
        """Says of cells what the windows say of ships, since a puzzle's totals speak of cells.

        It rules out no further layout, but it halves the time of clingo's search in hard puzzles.
        """
        taken = self._problem.grounder.cover().at
        for cells in self._budget.watching(self._problem.compiled.derived(exclusive_cells)):
            self._backend.add_rule([], [self._literal(taken(cell)) for cell in cells])

    def _bound_empty_windows(self) -> None:
        """In a tight packing, states how few windows can stay empty, which clingo cannot see."""
        problem, backend = self._problem, self._backend
        kinds = [
            (d, fewest) for d, (fewest, _) in zip(problem.domains, problem.counts, strict=True) if d
        ]
        ships, claimed = problem.ships, self._windows.claimed
        roughly = sum(fewest * len(claimed(ships[d[len(d) // 2]].cells)[0]) for d, fewest in kinds)
        if roughly < _TIGHT * len(claimed(problem.compiled.open_water)[0]):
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
        """clingo's literal for one of the circuit."""
        atom = self._atoms.get(abs(literal), self._false)
        return atom if literal > 0 else -atom

    def _demand(self, literal: int) -> bool:
        """Makes the literal true in every model, if it can be defined."""
        if defined := self._define(literal):
            self._backend.add_rule([], [-self._literal(literal)])
        return defined

    def _define(self, literal: int) -> bool:
        """Gives the literal's gates their atoms, unless their numbers are too large for clingo."""
        circuit, atoms = self._problem.circuit, self._atoms
        for number in self._budget.watching(circuit.cone(literal, known=atoms)):
            inputs, bound = circuit.gates[number]
            body = [(self._literal(v), weight) for v, weight in inputs if v < 0 or v in atoms]
            if max(bound, sum(weight for _, weight in body)) > _LARGEST_WEIGHT:
                return False
            atoms[number] = self._backend.add_atom()
            self._backend.add_weight_rule([atoms[number]], bound, body)
        return True
