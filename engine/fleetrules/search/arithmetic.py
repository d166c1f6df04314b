"""The engine that proves by counting alone that no fleet can meet the conditions.

Many conditions depend only on a few sums over a layout's ships, such as the number of ship cells in
a row. The engine adds one ship at a time and lists the values that those sums can take together, as
if ships never got in each other's way. If no combination meets the conditions, no layout does. If
one does, that proves nothing, and the engine gives up.
"""

from fleetrules.budget import Exhausted
from fleetrules.compile.problem import Choice
from fleetrules.search.engine import Engine

# More sums take too many values together. A formula of more gates has too many, or is slow to try.
_SUMS, _GATES = 8, 200
# Steps to add a ship to one set of values, for each sum; and to try a gate.
_ADDING, _GATE = 0.15, 0.5


class Arithmetic(Engine):
    """Shows that there is no layout, or else gives up. It never finds one."""

    name = "arithmetic"

    def find(self) -> Choice | None:
        problem = self.problem
        self._sums: dict[frozenset[tuple[int, int]], int] = {}
        tallies = [(tally, self._number_of(tally.weights)) for tally in problem.tallies]
        formulas = [problem.circuit.formula(g.literal) for g in problem.generals if g.literal]
        if any(len(formula.gates) > _GATES for formula in formulas):
            raise Exhausted("a formula is too large")
        # Which sum each gate reads. For one without any weights, that sum is always 0.
        reads = [[self._number_of(weights) for weights, _, _ in f.gates.values()] for f in formulas]
        for values in self._reachable():
            self.spend((1 + sum(map(len, reads))) * _GATE)
            if all(tally.admits(values[number]) for tally, number in tallies) and all(
                formula.holds(map(values.__getitem__, numbers))
                for formula, numbers in zip(formulas, reads, strict=True)
            ):
                raise Exhausted("the sums alone can be met")
        return None

    def _number_of(self, weights: dict[int, int]) -> int:
        number = self._sums.setdefault(frozenset(weights.items()), len(self._sums))
        if number >= _SUMS:
            raise Exhausted("the conditions have too many sums")
        return number

    def _reachable(self) -> set[tuple[int, ...]]:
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
