"""The part of grounding that deals with numbers, which it holds as linear forms of a circuit.

Sums need no gates. Anything else uses the *ladder* (or order) encoding: a number that takes one of
a few values is the lowest of them, plus the rise to each higher one times the literal that it gets
that far.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.circuit import TRUE, Circuit, Linear, add
from fleetrules.model.words import ARITHMETIC

# The most values that a number may take where each needs a gate of its own.
_MOST_VALUES = 2000
_TOO_LARGE = "this rule is too large to turn into clauses"


class Allowance:
    """The steps that the grounding of a rule may still take."""

    def __init__(self) -> None:
        self.steps, self.budget = 0, Budget()

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted(_TOO_LARGE)
        self.budget.check()


def how_many(literals: Iterable[int], constant: int = 0) -> Linear:
    """The form that counts the true literals, on top of the constant."""
    total: Linear = defaultdict(int, {TRUE: constant})
    for literal in literals:
        total[literal] += 1
    return total


def ladder(
    values: Sequence[int], reaches: Callable[[int], int], apply: Callable[[int], int] = int
) -> Linear:
    """The form of `apply(n)`, for a number n that takes one of these rising values.

    `reaches(value)` is the literal for `n >= value`.
    """
    result = {TRUE: apply(values[0])}
    for below, value in pairwise(values):
        if step := apply(value) - apply(below):
            add(result, {reaches(value): step})
    return result


class Linears:
    """Arithmetic on linear forms. It charges its work to the allowance."""

    def __init__(self, circuit: Circuit, allowance: Allowance, placements: int) -> None:
        self._circuit, self._spend = circuit, allowance.spend
        # A bound on a form looks at the placements behind its gates too.
        self._bound_steps = placements // 4

    def reaches(self, linear: Linear, bound: int) -> int:
        self._spend(len(linear) + self._bound_steps)
        return self._circuit.at_least(linear, bound)

    def equals(self, linear: Linear, value: int) -> int:
        return self._circuit.both(self.reaches(linear, value), -self.reaches(linear, value + 1))

    def values(self, linear: Linear) -> range:
        low, high = self._circuit.bounds(linear)
        if high - low > _MOST_VALUES:
            raise Exhausted(_TOO_LARGE)
        return range(low, max(low, high) + 1)

    def mapped(self, linear: Linear, apply: Callable[[int], int]) -> Linear:
        return ladder(self.values(linear), lambda value: self.reaches(linear, value), apply)

    def times(self, guard: int, linear: Linear) -> Linear:
        """The number where the guard holds, and otherwise 0."""
        if len(linear) > 1:
            self._spend(10 * len(linear))
        result: Linear = defaultdict(int)
        for literal, coefficient in linear.items():
            if coefficient:
                result[self._circuit.both(guard, literal)] += coefficient
        return result

    def total(self, guarded: Iterable[tuple[int, Linear]]) -> Linear:
        total: Linear = {}
        for guard, linear in guarded:
            add(total, self.times(guard, linear))
        return total

    def extreme(self, forms: Sequence[Linear], is_least: bool) -> Linear:
        join = self._circuit.all_of if is_least else self._circuit.any_of
        values = sorted({value for form in forms for value in self.values(form)})
        return ladder(values, lambda value: join([self.reaches(form, value) for form in forms]))

    def combine(self, operator: str, left: Linear, right: Linear) -> Linear:
        """The form of `left operator right`. The language lets only a constant be a divisor."""
        self._spend(len(left) + len(right))
        if operator in "+-":
            return add(dict(left), right, 1 if operator == "+" else -1)
        if operator != "*":
            return self.mapped(left, lambda n: ARITHMETIC[operator](n, right[TRUE]))
        for factor, other in ((left, right), (right, left)):
            if set(factor) <= {TRUE}:
                return add({}, other, factor.get(TRUE, 0))
        product: Linear = {}
        steps = self.mapped(right, int)
        for literal, coefficient in self.mapped(left, int).items():
            add(product, self.times(literal, steps), coefficient)
        return product
