"""The engine that splits a condition into cases, which stands in where the solver is missing.

A claim about every row is broken in the first row, or in the second, and so on. The sweep cannot
carry that whole condition, but each case is a tally. Likewise a claim about every pair of ships has
a case for each placement of the first. There is no layout if no case has one.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from fleetrules.budget import Exhausted
from fleetrules.compile.circuit import FIRST_LEAF, Circuit
from fleetrules.compile.conditions import from_literal
from fleetrules.compile.problem import Choice
from fleetrules.search.chooser.engines import backtracking, pair_sweep
from fleetrules.search.chooser.schedule import Search, Stage
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.engine import Engine
from fleetrules.search.pinning import pinning
from fleetrules.search.questions import Finds

# Steps to narrow the problem to one case, for each placement.
_NARROWING = 0.5
# Backtracking's steps in one case: enough to take back a few hundred ships.
_SHORT = 10_000


def _alternatives(literal: int, circuit: Circuit) -> Iterator[int]:
    """Literals of which one is true just when this one is.

    A choice among many placements is left whole, since it is a tally.
    """
    waiting, seen = [literal], set()
    while waiting:
        if (part := waiting.pop()) in seen:
            continue
        seen.add(part)
        gate = circuit.gates.get(part)
        inputs = [inner for inner, _ in gate.inputs] if gate and gate.bound == 1 else []
        if len(inputs) == 2 or any(abs(inner) in circuit.gates for inner in inputs):
            waiting += inputs
        else:
            yield part


def _parts(literal: int, circuit: Circuit) -> set[int]:
    """Literals that are all true just when this one is."""
    return {-case for case in _alternatives(-literal, circuit)}


class Cases(Engine):
    """Settles the cases of the last general condition in turn, and goes on where it gave up."""

    name = "cases"

    @cached_property
    def _open(self) -> list[int]:
        """The cases that are left, without those that contradict a condition outright."""
        problem, circuit = self.problem, self.problem.circuit
        literals = [x for general in problem.generals if (x := general.clauses(self.budget))]
        if not literals:
            raise Exhausted("no condition has cases")
        demanded = chain(literals, (tally.literal for tally in problem.tallies))
        known = set[int]().union(*(_parts(literal, circuit) for literal in demanded))
        return [case for case in _alternatives(literals[-1], circuit) if -case not in known]

    @cached_property
    def _conflicts(self) -> Conflicts:
        return Conflicts(self.problem, self.budget)

    def find(self) -> Choice | None:
        while self._open:
            if (choice := self._find_in(self._open[-1])) is not None:
                return choice
            self._open.pop()
        return None

    def _find_in(self, case: int) -> Choice | None:
        problem, circuit = self.problem, self.problem.circuit
        self.spend(len(problem.ships) * _NARROWING)
        parts = _parts(case, circuit)
        used = {part - FIRST_LEAF for part in parts if FIRST_LEAF <= part < circuit.first_gate}
        pinned = sorted(used.difference(problem.pinned))
        if pinned:
            problem = pinning(problem, pinned, self._conflicts)
        # The whole condition is still there, so what is left of the case needs no test of its own.
        problem = problem.adding(from_literal(case, problem.circuit, lambda _: True))
        if problem.obstacle:
            return None
        stages: tuple[Stage[Finds], ...] = (
            Stage("find", backtracking, _SHORT),
            Stage("find", pair_sweep, self.left, 0),
        )
        for attempt in Search(problem, self.budget).attempts(stages):
            with attempt as engine:
                try:
                    choice = engine.find()
                finally:
                    self.spent += engine.spent
                return None if choice is None else (*pinned, *choice)
        raise Exhausted("one case is too hard")
