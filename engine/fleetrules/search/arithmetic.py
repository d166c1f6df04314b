"""The engine that proves by counting alone that no fleet can meet the conditions.

Tallies and small formulas look at a layout only through a few sums over its ships. Ship by ship,
it lists the values that those sums can take together, as if ships never got in each other's way.
If none of them meets the conditions, no layout does. If one does, that shows nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

from fleetrules.budget import Exhausted
from fleetrules.compile.circuit import Linear
from fleetrules.compile.problem import Choice
from fleetrules.search.engine import Engine

# More sums take too many values together. A formula of more gates has too many, or is slow to try.
_SUMS, _GATES = 8, 200
# Steps to add a ship to one set of values, for each sum; and to try a gate.
_ADDING, _GATE = 0.15, 0.5

_Values = tuple[int, ...]


class _Gate(NamedTuple):
    """A gate of the circuit. It is true if a sum, plus some other gates, meets a bound."""

    number: int
    # Which of the sums it reads. Without any weights, that one is always 0.
    sum: int
    gates: Linear
    bound: int


class Arithmetic(Engine):
    """Shows that there is no layout, or else gives up. It never finds one."""

    name = "arithmetic"

    def find(self) -> Choice | None:
        problem = self.problem
        self._sums: dict[frozenset[tuple[int, int]], int] = {}
        tallies = [(tally, self._number_of(tally.weights)) for tally in problem.tallies]
        literals = [general.literal for general in problem.generals if general.literal]
        formulas = [(literal, self._gates_of(literal)) for literal in literals]
        gates = sum(len(formula) for _, formula in formulas)
        for values in self._reachable():
            self.spend((1 + gates) * _GATE)
            if all(tally.admits(values[number]) for tally, number in tallies) and all(
                _holds(literal, formula, values) for literal, formula in formulas
            ):
                raise Exhausted("the sums alone can be met")
        return None

    def _number_of(self, weights: dict[int, int]) -> int:
        number = self._sums.setdefault(frozenset(weights.items()), len(self._sums))
        if number >= _SUMS:
            raise Exhausted("the conditions have too many sums")
        return number

    def _gates_of(self, literal: int) -> list[_Gate]:
        circuit, gates = self.problem.circuit, []
        numbers = sorted({abs(literal), *circuit.cone(literal, circuit.sums)})
        if len(numbers) > _GATES:
            raise Exhausted("a formula is too large")
        for number in numbers:
            weights, inner, bound = circuit.threshold(number)
            gates.append(_Gate(number, self._number_of(weights), inner, bound))
        return gates

    def _reachable(self) -> set[_Values]:
        sums = [dict(weights) for weights in self._sums]
        nothing = (0,) * len(sums)
        reached = {nothing}
        for domain, (fewest, most) in zip(self.problem.domains, self.problem.counts, strict=True):
            self.spend(len(domain) * len(sums) * _ADDING)
            options = {tuple(weights.get(index, 0) for weights in sums) for index in domain}
            for number in range(most):
                if number == fewest:
                    options.add(nothing)
                self.spend(len(reached) * len(options) * len(sums) * _ADDING)
                reached = {tuple(map(int.__add__, a, b)) for a in reached for b in options}
        return reached


def _holds(literal: int, gates: Sequence[_Gate], values: _Values) -> bool:
    truth: dict[int, bool] = {}
    for gate in gates:
        total = values[gate.sum] + sum(weight * truth[g] for g, weight in gate.gates.items())
        truth[gate.number] = total >= gate.bound
    return truth[abs(literal)] == (literal > 0)
