"""Terms to literals of a circuit, by letting each loop run over all placements.

A condition becomes a literal, a number a linear form, and a place a literal for each cell.
Anything that looks only at loop variables is simply evaluated. What cannot be expressed, or
would take too many steps, raises Exhausted; engines then test it on whole layouts.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any, NamedTuple

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.circuit import FALSE, FIRST_LEAF, TRUE, Circuit, Linear, add
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits, mask_of
from fleetrules.geometry.topology import Topology
from fleetrules.language.evaluate import Closure, Scene, closure
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Clause, Term, Type
from fleetrules.model.words import ARITHMETIC

Entry = tuple[Placement, int]
# The most values that a number may take where each needs a gate of its own.
_RUNGS = 2000


class Cells(NamedTuple):
    """A place: the cells surely in it, and for others the literal that puts them there."""

    sure: int
    maybe: dict[int, int]

    def at(self, cell: int) -> int:
        return TRUE if self.sure >> cell & 1 else self.maybe.get(cell, FALSE)


class Grounder:
    """`entries` are the ships that a layout may have, in order, each with its literal."""

    def __init__(
        self, circuit: Circuit, topology: Topology, entries: Sequence[Entry] | None = None
    ) -> None:
        self.circuit = circuit
        self.topology = topology
        leaves = [(ship, i) for i, ship in enumerate(circuit.ships, FIRST_LEAF)]
        self.entries = leaves if entries is None else entries
        # The cells in which a ship rules others out. Pairs that clash there need no gates.
        self.reach: Callable[[Placement], int] = attrgetter("cells")
        self.scene = Scene()
        self._closures: dict[Term, Closure] = {}
        self._fleets: dict[frozenset[int] | None, list[Entry]] = {}
        self._covers: dict[frozenset[int] | None, Cells] = {}
        self._fixed: dict[Term, Any] = {}
        self._steps, self._budget = 0, Budget()

    def literal(self, term: Term, steps: int, budget: Budget) -> int:
        with self.circuit.lock:
            self._steps, self._budget = steps, budget
            self._fixed.clear()
            return self._truth(term)

    def cover(self, kinds: frozenset[int] | None = None) -> Cells:
        """The cells of the ships of some kinds, or of all."""
        if kinds not in self._covers:
            over: dict[int, list[int]] = defaultdict(list)
            for ship, literal in self._fleet(kinds):
                for cell in ship.positions:
                    over[cell].append(literal)
            self._covers[kinds] = Cells(0, {c: self.circuit.one_of(over[c]) for c in sorted(over)})
        return self._covers[kinds]

    def share_cover(self, other: "Grounder") -> None:
        """For entries that lie on the same cells as another's: equal rules become equal gates."""
        self._covers[None] = other.cover()

    def crowded(self) -> int:
        """Whether two ships break the adjacency rule that they were placed under."""
        circuit, occupied = self.circuit, self.cover()
        return circuit.any_of(
            circuit.both(literal, circuit.any_of(map(occupied.at, bits(ship.reach ^ ship.cells))))
            for ship, literal in self.entries
        )

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise Exhausted("this rule is too large to turn into clauses")
        self._budget.check()

    def _value(self, term: Term) -> Any:
        if not term.is_local:
            raise Exhausted("this rule has no form as clauses")
        if term not in self._closures:
            self._closures[term] = closure(term, self.topology)
        return self._closures[term](self.scene)

    def _once(self, term: Term, ground: Callable[[Term], Any]) -> Any:
        """A term without loop variables is the same in every round of the loops around it."""
        if term.free:
            return ground(term)
        if term not in self._fixed:
            self._fixed[term] = ground(term)
        return self._fixed[term]

    def _fleet(self, kinds: frozenset[int] | None) -> list[Entry]:
        if kinds not in self._fleets:
            self._fleets[kinds] = [e for e in self.entries if kinds is None or e[0].kind in kinds]
        return self._fleets[kinds]

    def _ships(self, term: Term) -> list[Entry]:
        if isinstance(term, t.If):
            test = self._truth(term.test)
            branches = ((test, term.then), (-test, term.otherwise))
            guarded: dict[Placement, list[int]] = defaultdict(list)
            for guard, branch in branches:
                for ship, literal in self._ships(branch):
                    guarded[ship].append(self.circuit.both(guard, literal))
            return [(s, self.circuit.any_of(guarded[s])) for s, _ in self.entries if s in guarded]
        if not isinstance(term, t.Fleet):
            raise Exhausted("this rule has no form as clauses")
        return self._fleet(term.kinds)

    # Loops. Each level of a loop gives guards: literals under which its variable has the value.

    def _levels(self, clauses: Sequence[Clause]) -> list[Callable[[], Iterator[int]]]:
        levels: list[Callable[[], Iterator[int]]] = []
        for clause in clauses:
            if len(clause.slots) == 2:
                levels.append(lambda c=clause: self._guards(c, 0))  # type: ignore[misc]
            levels.append(lambda c=clause: self._guards(c, len(c.slots) - 1))  # type: ignore[misc]
        return levels

    def _guards(self, clause: Clause, part: int) -> Iterator[int]:
        over, variables = clause.over, self.scene.variables
        items: list[tuple[Any, int]]
        if over.type is Type.PLACES:
            items = [(place, TRUE) for place in self._value(over)]
        else:
            items = self._ships(over.ships if isinstance(over, t.Pairs) else over)
            if over.type is Type.PAIRS and not isinstance(over, t.Pairs):
                raise Exhausted("this rule has no form as clauses")
            if part:
                first = variables[clause.slots[0]]
                later = (entry for entry in items if entry[0].order > first.order)
                reach = self.reach(first)
                items = [entry for entry in later if not entry[0].cells & reach]
        self._spend(len(items))
        conditions = clause.conditions if part == len(clause.slots) - 1 else ()
        for variables[clause.slots[part]], guard in items:
            for condition in conditions:
                guard = self.circuit.both(guard, self._truth(condition))
            if guard != FALSE:
                yield guard

    def _exists(
        self, levels: Sequence[Callable[[], Iterator[int]]], body: Callable[[], int]
    ) -> int:
        if not levels:
            return body()
        both, inner = self.circuit.both, levels[1:]
        return self.circuit.any_of([both(g, self._exists(inner, body)) for g in levels[0]()])

    def _total(
        self, levels: Sequence[Callable[[], Iterator[int]]], body: Callable[[], Linear]
    ) -> Linear:
        if not levels:
            return body()
        total: Linear = {}
        for guard in levels[0]():
            add(total, self._times(guard, self._total(levels[1:], body)))
        return total

    def _times(self, guard: int, linear: Linear) -> Linear:
        if len(linear) > 1:
            self._spend(10 * len(linear))
        result: Linear = defaultdict(int)
        for literal, coefficient in linear.items():
            if coefficient:
                result[self.circuit.both(guard, literal)] += coefficient
        return result

    # Conditions.

    def _truth(self, term: Term) -> int:
        if term.is_local:
            return TRUE if self._value(term) else FALSE
        literal: int = self._once(term, self._ground_truth)
        return literal

    def _ground_truth(self, term: Term) -> int:
        circuit, args = self.circuit, term.children()
        self._spend(5)
        match term:
            case t.Not():
                return -self._truth(args[0])
            case t.Logic():
                sign = 1 if term.word == "or" else -1
                literals = []
                for arg in args:
                    literals.append(sign * self._truth(arg))
                    if literals[-1] == TRUE:
                        break
                return sign * circuit.any_of(literals)
            case t.If():
                return circuit.choose(*map(self._truth, args))
            case t.Compare():
                return self._compare(term.operator, *args)
            case t.Fold():
                word, levels = term.word, self._levels(term.clauses)
                sign = -1 if word == "all" else 1
                found = self._exists(levels, lambda: sign * self._truth(args[0]))
                return found if word == "any" else -found
            case t.Call(function=words.OVERLAPS | words.INSIDE | words.TOUCHES):
                first, second = map(self._place, args)
                if term.function.name == "inside":
                    return -self._nonempty(self._combine("-", first, second))
                if term.function.name == "touches":
                    first = self._around(first)
                return self._nonempty(self._combine("&", first, second))
        raise Exhausted("this rule has no form as clauses")

    def _compare(self, operator: str, left: Term, right: Term) -> int:
        circuit = self.circuit
        if operator in ("<", "<="):
            left, right = right, left
        if operator not in ("==", "!="):
            return self._exceeds(left, right, int("=" not in operator))
        if left.type is Type.NUMBER:
            equal = circuit.both(self._exceeds(left, right, 0), self._exceeds(right, left, 0))
        elif left.type is Type.TRUTH:
            other = self._truth(right)
            equal = circuit.choose(self._truth(left), other, -other)
        else:
            if left.type is not Type.PLACE:
                raise Exhausted("this rule has no form as clauses")
            a, b = self._place(left), self._place(right)
            differences = (self._combine("-", a, b), self._combine("-", b, a))
            equal = -circuit.any_of(map(self._nonempty, differences))
        return equal if operator == "==" else -equal

    def _exceeds(self, left: Term, right: Term, margin: int) -> int:
        """left >= right + margin"""
        if right.is_local:
            return self._at_least(left, self._value(right) + margin)
        if left.is_local:
            return -self._at_least(right, self._value(left) - margin + 1)
        return self._reaches(add(dict(self._number(left)), self._number(right), -1), margin)

    def _reaches(self, linear: Linear, bound: int) -> int:
        self._spend(len(linear) + len(self.entries) // 4)
        return self.circuit.at_least(linear, bound)

    def _at_least(self, term: Term, bound: int) -> int:
        """Distances, least and greatest values need no arithmetic to meet a fixed bound."""
        if term.is_local:
            return TRUE if self._value(term) >= bound else FALSE
        if isinstance(term, t.Call) and term.function.name == "distance":
            if not 1 <= bound <= self.topology.width + self.topology.height:
                return TRUE if bound < 1 else FALSE
            grown, other = sorted(map(self._place, term.args), key=lambda place: len(place.maybe))
            for _ in range(bound - 1):
                grown = self._grow(grown)
            return -self._nonempty(self._combine("&", grown, other))
        if isinstance(term, t.Fold) and term.word in ("min", "max"):
            circuit, levels, body = self.circuit, self._levels(term.clauses), term.body
            if term.word == "max":
                found = self._exists(levels, lambda: self._at_least(body, bound))
                return found if bound > 0 else circuit.any_of((found, -self._some(levels)))
            found = -self._exists(levels, lambda: -self._at_least(body, bound))
            return circuit.both(found, self._some(levels)) if bound > 0 else found
        return self._reaches(self._number(term), bound)

    def _some(self, levels: Sequence[Callable[[], Iterator[int]]]) -> int:
        return self._exists(levels, lambda: TRUE)

    # Numbers.

    def _number(self, term: Term) -> Linear:
        if term.is_local:
            return {TRUE: self._value(term)}
        linear: Linear = self._once(term, self._ground_number)
        return linear

    def _ground_number(self, term: Term) -> Linear:
        args = term.children()
        match term:
            case t.Arithmetic():
                result = self._number(args[0])
                for operator, operand in zip(term.operators, args[1:], strict=True):
                    result = self._arithmetic(operator, result, self._number(operand))
                return result
            case t.If():
                test = self._truth(args[0])
                then, otherwise = self._number(args[1]), self._number(args[2])
                return add(self._times(test, then), self._times(-test, otherwise))
            case t.Count(items=t.Pairs(ships=ships)):
                return self._mapped(self._count(ships), lambda n: n * (n - 1) // 2)
            case t.Count():
                return self._count(args[0])
            case t.Fold(word="sum"):
                return self._total(self._levels(term.clauses), lambda: self._number(args[0]))
            case t.Fold():
                values = {0}

                def note() -> int:
                    values.update(self._range(self._number(args[0])))
                    return FALSE

                self._exists(self._levels(term.clauses), note)
                return self._ladder(sorted(values), lambda v: self._at_least(term, v), int)
            case t.Call(function=words.DISTANCE):
                longest = max(self.topology.width, self.topology.height)
                rungs = [*range(longest), self.topology.width + self.topology.height]
                return self._ladder(rungs, lambda v: self._at_least(term, v), int)
            case t.Call(function=words.CELLS):
                place = self._place(args[0])
                return self._sum(place.maybe.values(), place.sure.bit_count())
        raise Exhausted("this rule has no form as clauses")

    def _count(self, ships: Term) -> Linear:
        return self._sum(literal for _, literal in self._ships(ships))

    @staticmethod
    def _sum(literals: Iterable[int], constant: int = 0) -> Linear:
        total: Linear = defaultdict(int, {TRUE: constant})
        for literal in literals:
            total[literal] += 1
        return total

    def _range(self, linear: Linear) -> range:
        low, high = self.circuit.bounds(linear)
        if high - low > _RUNGS:
            raise Exhausted("this rule is too large to turn into clauses")
        return range(low, max(low, high) + 1)

    def _ladder(
        self, values: Sequence[int], reaches: Callable[[int], int], apply: Callable[[int], int]
    ) -> Linear:
        """A function of a number that takes one of these values, as a sum of its steps."""
        result = {TRUE: apply(values[0])}
        for below, value in pairwise(values):
            if step := apply(value) - apply(below):
                add(result, {reaches(value): step})
        return result

    def _mapped(self, linear: Linear, apply: Callable[[int], int]) -> Linear:
        return self._ladder(self._range(linear), lambda v: self._reaches(linear, v), apply)

    def _arithmetic(self, operator: str, left: Linear, right: Linear) -> Linear:
        self._spend(len(left) + len(right))
        if operator in "+-":
            return add(dict(left), right, 1 if operator == "+" else -1)
        if operator != "*":
            return self._mapped(left, lambda n: ARITHMETIC[operator](n, right[TRUE]))
        for factor, other in ((left, right), (right, left)):
            if set(factor) <= {TRUE}:
                return add({}, other, factor.get(TRUE, 0))
        product: Linear = {}
        steps = self._mapped(right, int)
        for literal, coefficient in self._mapped(left, int).items():
            add(product, self._times(literal, steps), coefficient)
        return product

    # Places.

    def _place(self, term: Term) -> Cells:
        if term.is_local:
            return Cells(self._value(term), {})
        place: Cells = self._once(term, self._ground_place)
        return place

    def _ground_place(self, term: Term) -> Cells:
        args = term.children()
        match term:
            case t.SceneValue(name="occupied"):
                return self.cover()
            case t.CellsOf(ships=t.Fleet(kinds=kinds)):
                return self.cover(kinds)
            case t.SetOperation():
                result = self._place(args[0])
                for operator, operand in zip(term.operators, args[1:], strict=True):
                    result = self._combine(operator, result, self._place(operand))
                return result
            case t.If():
                test, then, otherwise = self._truth(args[0]), *map(self._place, args[1:])
                choose = self.circuit.choose
                return self._cells(
                    self.topology.full, lambda c: choose(test, then.at(c), otherwise.at(c))
                )
            case t.Call(function=words.AROUND):
                return self._around(self._place(args[0]))
        raise Exhausted("this rule has no form as clauses")

    def _cells(self, within: int, literal_at: Callable[[int], int]) -> Cells:
        self._spend(2 * within.bit_count())
        literals = {cell: literal_at(cell) for cell in bits(within)}
        sure = mask_of(cell for cell, literal in literals.items() if literal == TRUE)
        return Cells(sure, {c: literal for c, literal in literals.items() if abs(literal) != TRUE})

    def _extent(self, place: Cells) -> int:
        return self.topology.full if len(place.maybe) > 50 else place.sure | mask_of(place.maybe)

    def _combine(self, operator: str, left: Cells, right: Cells) -> Cells:
        both, first, second = self.circuit.both, self._extent(left), self._extent(right)
        if operator == "&":
            return self._cells(first & second, lambda c: both(left.at(c), right.at(c)))
        if operator == "-":
            return self._cells(first, lambda c: both(left.at(c), -right.at(c)))
        return self._cells(first | second, lambda c: -both(-left.at(c), -right.at(c)))

    def _grow(self, place: Cells) -> Cells:
        topology, any_of = self.topology, self.circuit.any_of
        if not place.maybe:
            return Cells(topology.grow(place.sure), {})
        within = topology.grow(self._extent(place))
        self._spend(10 * within.bit_count())
        return self._cells(within, lambda c: any_of(map(place.at, bits(topology.grow(1 << c)))))

    def _around(self, place: Cells) -> Cells:
        return self._combine("-", self._grow(place), place)

    def _nonempty(self, place: Cells) -> int:
        return TRUE if place.sure else self.circuit.any_of(place.maybe.values())
