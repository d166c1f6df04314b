"""Formulas about which placements a layout uses, as one shared circuit of threshold gates.

A literal is a nonzero integer, negated by its sign. 1 is true, the next ones say that a
placement is used, and the rest are gates. A gate's inputs come before it, and equal gates are
one gate. A linear form maps literals to coefficients, with its constant under TRUE.
"""

import copy
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from fleetrules.compile.placements import Placement

TRUE, FALSE = 1, -1
FIRST_LEAF = 2
Linear = dict[int, int]


class Gate(NamedTuple):
    """A formula that is true when the weights of its true inputs, all positive, reach the bound."""

    inputs: tuple[tuple[int, int], ...]
    bound: int


class Split(NamedTuple):
    """A linear form as weights of placements, a constant, and the gates that remain."""

    weights: dict[int, int]
    constant: int
    gates: Linear


def add(total: Linear, other: Mapping[int, int], factor: int = 1) -> Linear:
    """Add to `total` in place, and return it."""
    for literal, coefficient in other.items():
        total[literal] = total.get(literal, 0) + coefficient * factor
    return total


def _positive(linear: Iterable[tuple[int, int]]) -> Linear:
    """The same form over positive literals only."""
    result: Linear = defaultdict(int)
    for literal, coefficient in linear:
        if literal < 0:
            result[TRUE] += coefficient
            result[-literal] -= coefficient
        else:
            result[literal] += coefficient
    return result


class Circuit:
    """The gates over the placements of one fleet. Its methods add gates, and return literals.

    It knows how many ships each kind has, so a bound that every layout meets becomes TRUE.
    """

    def __init__(self, ships: Sequence[Placement], counts: Sequence[tuple[int, int]]) -> None:
        self.ships = ships
        self.counts = counts
        self.first_gate = FIRST_LEAF + len(ships)
        # Threads that share a ruleset share its circuit.
        self.lock = threading.RLock()
        self.gates: dict[int, Gate] = {}
        self._numbers: dict[Gate, int] = {}
        # Gates of which at most one input is ever true, so that they equal their inputs' sum.
        self.sums: set[int] = set()
        self.of_kind: list[list[int]] = [[] for _ in counts]
        for index, ship in enumerate(ships):
            self.of_kind[ship.kind].append(index)
        self._true_leaves: Sequence[int] = ()

    def for_the_rest(self, pinned: Sequence[int]) -> "Circuit":
        """The same gates where these placements are used: counts and sums are of the others."""
        rest, counts = copy.copy(self), list(self.counts)
        for index in pinned:
            fewest, most = counts[kind := self.ships[index].kind]
            counts[kind] = max(fewest - 1, 0), most - 1
        rest.counts, rest._true_leaves = counts, [index + FIRST_LEAF for index in pinned]
        return rest

    def _gate(self, gate: Gate) -> int:
        with self.lock:
            number = self._numbers.setdefault(gate, self.first_gate + len(self.gates))
            self.gates[number] = gate
        return number

    def any_of(self, literals: Iterable[int]) -> int:
        inputs = set(literals) - {FALSE}
        if TRUE in inputs or any(-literal in inputs for literal in inputs):
            return TRUE
        if len(inputs) < 2:
            return inputs.pop() if inputs else FALSE
        return self._gate(Gate(tuple((literal, 1) for literal in sorted(inputs)), 1))

    def all_of(self, literals: Iterable[int]) -> int:
        return -self.any_of(-literal for literal in literals)

    def both(self, first: int, second: int) -> int:
        if abs(first) == TRUE:
            return second if first == TRUE else FALSE
        if abs(second) == TRUE:
            return first if second == TRUE else FALSE
        return -self.any_of((-first, -second))

    def choose(self, test: int, then: int, otherwise: int) -> int:
        """`then if test else otherwise`."""
        return self.any_of((self.both(test, then), self.both(-test, otherwise)))

    def one_of(self, literals: Iterable[int]) -> int:
        """`any_of` for literals that exclude each other, such as the placements over one cell."""
        inputs = list(literals)
        result = self.any_of(inputs)
        if result in self.gates and result not in inputs:
            self.sums.add(result)
        return result

    def at_least(self, linear: Mapping[int, int], bound: int) -> int:
        """Whether the form reaches the bound. It is normalised, so that equal gates are shared."""
        low, high = self.bounds(linear)
        if bound <= low or bound > high:
            return TRUE if bound <= low else FALSE
        terms = _positive(linear.items())
        bound -= terms.pop(TRUE, 0)
        bound -= sum(weight for weight in terms.values() if weight < 0)
        divisor = math.gcd(*terms.values())
        inputs = [(v if w > 0 else -v, abs(w) // divisor) for v, w in sorted(terms.items()) if w]
        bound = -(-bound // divisor)
        lightest = min(weight for _, weight in inputs)
        opposite = sum(weight for _, weight in inputs) - bound + 1
        if bound <= lightest:
            return self.any_of(literal for literal, _ in inputs)
        if opposite <= lightest:
            return self.all_of(literal for literal, _ in inputs)
        if inputs[0][0] < 0:
            return -self._gate(Gate(tuple((-v, w) for v, w in inputs), opposite))
        return self._gate(Gate(tuple(inputs), bound))

    def split(self, linear: Iterable[tuple[int, int]]) -> Split:
        """The form with each gate that is a sum replaced by its inputs."""
        terms = _positive(linear)
        while sums := [(v, terms.pop(v)) for v in self.sums.intersection(terms)]:
            inputs = ((literal, w) for v, w in sums for literal, _ in self.gates[v].inputs)
            add(terms, _positive(inputs))
        constant = sum(terms.pop(literal, 0) for literal in (TRUE, *self._true_leaves))
        weights = {v - FIRST_LEAF: w for v, w in terms.items() if w and v < self.first_gate}
        return Split(weights, constant, {v: w for v, w in terms.items() if w and v in self.gates})

    def threshold(self, number: int) -> tuple[dict[int, int], Linear, int]:
        """A gate or a leaf as weights of placements and of gates, and what they must reach."""
        inputs, bound = self.gates.get(number) or (((number, 1),), 1)
        weights, constant, gates = self.split(inputs)
        return weights, gates, bound - constant

    def formula(self, literal: int) -> "Formula":
        """The literal as thresholds on sums, for an engine that knows only a layout's sums."""
        numbers = sorted({abs(literal), *self.cone(literal, self.sums)})
        return Formula(literal, {number: self.threshold(number) for number in numbers})

    def weight_bounds(self, weights: Mapping[int, int]) -> tuple[int, int]:
        """The least and the most that a layout's weights add up to, from the fleet's counts."""
        by_kind: dict[int, list[int]] = defaultdict(list)
        for index, weight in weights.items():
            by_kind[self.ships[index].kind].append(weight)
        low = high = 0
        for kind, values in by_kind.items():
            if len(values) < len(self.of_kind[kind]):
                values.append(0)
            low += min(min(values) * count for count in self.counts[kind])
            high += max(max(values) * count for count in self.counts[kind])
        return low, high

    def bounds(self, linear: Mapping[int, int]) -> tuple[int, int]:
        """A least and a most value of the form, which no layout goes beyond."""
        terms = _positive(linear.items())
        weights, constant, gates = self.split(terms.items())
        low, high = self.weight_bounds(weights)
        plain = terms.pop(TRUE, 0)
        (gates_low, gates_high), (plain_low, plain_high) = extremes(gates), extremes(terms)
        return (
            max(constant + low + gates_low, plain + plain_low),
            min(constant + high + gates_high, plain + plain_high),
        )

    def cone(self, literal: int, known: Container[int]) -> list[int]:
        """The gates that a literal depends on, inputs first, short of those already known."""
        found: set[int] = set()
        waiting, first = [abs(literal)], self.first_gate
        while waiting:
            number = waiting.pop()
            if number in self.gates and number not in found and number not in known:
                found.add(number)
                waiting += [abs(v) for v, _ in self.gates[number].inputs if not -first < v < first]
        return sorted(found)


class Formula(NamedTuple):
    """A literal, with `Circuit.threshold` of each gate that it depends on, inputs first."""

    literal: int
    gates: dict[int, tuple[dict[int, int], Linear, int]]

    def holds(self, sums: Iterable[Any], number_type: Callable[[int], Any] = int) -> Any:
        """Given each gate's sum over the placements used.

        Those may be arrays, for many layouts. Then `number_type` must be wide enough for the gates'
        weights, which numpy's default integer may not be.
        """
        truth: dict[int, Any] = {}
        for (number, (_, inner, bound)), total in zip(self.gates.items(), sums, strict=True):
            gained = sum(number_type(weight) * truth[gate] for gate, weight in inner.items())
            truth[number] = total + gained >= bound
        return truth[abs(self.literal)] == (self.literal > 0)


def extremes(linear: Mapping[int, int]) -> tuple[int, int]:
    """The range of a form without a constant, were its literals independent."""
    weights = linear.values()
    return sum(w for w in weights if w < 0), sum(w for w in weights if w > 0)
