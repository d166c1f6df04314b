"""Grounds rules: turns a term into a literal of a circuit, by running loops over all placements.

A condition becomes a literal, a number a linear form (linears.py), a place a literal for each
cell (places.py), and a ship or direction a set of guarded values (alternatives.py). What cannot be
expressed, or would take too many steps, raises Exhausted; engines then test it on whole layouts.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.alternatives import NO_FORM, Alternatives, Entry, grouped
from fleetrules.compile.circuit import FALSE, TRUE, Circuit, Linear, add
from fleetrules.compile.linears import Linears, how_many, ladder
from fleetrules.compile.places import Cells, Places
from fleetrules.geometry.masks import bits
from fleetrules.geometry.topology import Topology
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Function, Term, Type

T = TypeVar("T")
_BY_ROWS = (words.ROW, words.ROWS_OF, words.TOP, words.BOTTOM)


class Grounder(Alternatives):
    """Grounds the terms of one ruleset. There is a method for each type, with a case for each word.

    To make a new word quick to prove, give it a case in the `_ground_…` method for its type.
    """

    def __init__(
        self, circuit: Circuit, topology: Topology, entries: Sequence[Entry] | None = None
    ) -> None:
        super().__init__(circuit, topology, entries)
        self._linears = Linears(circuit, self._allowance, len(self.entries))
        self._places = Places(circuit, topology, self._allowance)
        self._covers: dict[frozenset[int] | None, Cells] = {}
        self._fixed: dict[Term, Any] = {}

    def literal(self, term: Term, steps: int, budget: Budget) -> int:
        """The literal that is true of just the layouts that meet the term."""
        with self.circuit.lock:
            self._allowance.steps, self._allowance.budget = steps, budget
            self._fixed.clear()
            self._varying.clear()
            return self._truth(term)

    def cover(self, kinds: frozenset[int] | None = None) -> Cells:
        """The cells of the ships of some kinds, or of all."""
        if kinds not in self._covers:
            over: dict[int, list[int]] = {}
            for ship, literal in self._fleet(kinds):
                for cell in ship.positions:
                    over.setdefault(cell, []).append(literal)
            self._covers[kinds] = Cells(0, {c: self.circuit.one_of(over[c]) for c in sorted(over)})
        return self._covers[kinds]

    def share_cover(self, other: "Grounder") -> None:
        """Uses the cover of a grounder whose ships lie on the same cells, to get the same gates."""
        self._covers[None] = other.cover()

    def crowded(self) -> int:
        """Whether two ships break the adjacency rule that they were placed under."""
        circuit, occupied = self.circuit, self.cover()
        return circuit.any_of(
            circuit.both(literal, circuit.any_of(map(occupied.at, bits(ship.reach ^ ship.cells))))
            for ship, literal in self.entries
        )

    def _once(self, term: Term, ground: Callable[[Term], T]) -> T:
        """Grounds a term, and caches the result if it has no loop variables."""
        if term.free:
            return ground(term)
        if term not in self._fixed:
            self._fixed[term] = ground(term)
        found: T = self._fixed[term]
        return found

    def _lines(self, function: Function) -> tuple[int, ...]:
        return self.topology.rows if function in _BY_ROWS else self.topology.columns

    # Conditions.

    def _truth(self, term: Term) -> int:
        if self._is_known(term):
            return TRUE if self._value(term) else FALSE
        return self._once(term, self._ground_truth)

    def _ground_truth(self, term: Term) -> int:
        circuit, places = self.circuit, self._places
        self._spend(5)
        if isinstance(term, t.Attribute | t.OfKind) or self._sole_kind(term) is not None:
            return self._cases(term).get(True, FALSE)
        match term:
            case t.Not():
                return -self._truth(term.operand)
            case t.Logic():
                sign = 1 if term.word == "or" else -1
                literals = []
                for operand in term.operands:
                    literals.append(sign * self._truth(operand))
                    if literals[-1] == TRUE:
                        break
                return sign * circuit.any_of(literals)
            case t.If():
                return circuit.choose(*map(self._truth, term.children()))
            case t.Compare():
                return self._compare(term.operator, term.left, term.right)
            case t.Member():
                return self._shared(term.ship, dict(self._items(term.ships)))
            case t.Fold(word="any"):
                return self._exists(term.clauses, lambda: self._truth(term.body))
            case t.Fold(word="all"):
                return -self._exists(term.clauses, lambda: -self._truth(term.body))
            case t.Call(function=words.OVERLAPS):
                return places.overlaps(*map(self._place, term.args))
            case t.Call(function=words.INSIDE):
                return places.inside(*map(self._place, term.args))
            case t.Call(function=words.CROSSES):
                return places.crosses(*map(self._place, term.args))
            case t.Call(function=words.TOUCHES):
                first, second = map(self._place, term.args)
                return places.overlaps(places.around(first), second)
        raise Exhausted(NO_FORM)

    def _shared(self, term: Term, guards: dict[Any, int]) -> int:
        """Whether the term's value is one whose guard holds."""
        cases, both = self._cases(term), self.circuit.both
        self._spend(len(cases) + len(guards) // 4)
        return self.circuit.any_of([both(cases[v], guards[v]) for v in cases if v in guards])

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
        elif left.type is Type.PLACE:
            equal = self._places.equal(self._place(left), self._place(right))
        else:
            equal = self._shared(left, self._cases(right))
        return equal if operator == "==" else -equal

    def _exceeds(self, left: Term, right: Term, margin: int) -> int:
        """Whether `left >= right + margin`."""
        if self._is_known(right):
            return self._at_least(left, self._value(right) + margin)
        if self._is_known(left):
            return -self._at_least(right, self._value(left) - margin + 1)
        difference = add(dict(self._number(left)), self._number(right), -1)
        return self._linears.reaches(difference, margin)

    def _at_least(self, term: Term, bound: int) -> int:
        """Whether `term >= bound`. A distance, a `min` or a `max` needs no arithmetic for that."""
        if self._is_known(term):
            return TRUE if self._value(term) >= bound else FALSE
        circuit, places = self.circuit, self._places
        match term:
            case _ if self._sole_kind(term) is not None:
                pass
            case t.Call(function=words.DISTANCE, args=(first, second)):
                return places.apart(self._place(first), self._place(second), bound)
            case t.Call() if term.function in words.BOUNDS.values() and bound < 1:
                return TRUE
            case t.Call(function=words.TOP | words.LEFT, args=(place,)):
                return places.starts_from(self._place(place), self._lines(term.function), bound)
            case t.Call(function=words.BOTTOM | words.RIGHT, args=(place,)):
                return places.gets_to(self._place(place), self._lines(term.function), bound)
            case t.Call(function=words.MIN):
                return circuit.all_of([self._at_least(arg, bound) for arg in term.args])
            case t.Call(function=words.MAX):
                return circuit.any_of([self._at_least(arg, bound) for arg in term.args])
            case t.Call(function=words.ABS, args=(number,)):
                ways = self._at_least(number, bound), -self._at_least(number, 1 - bound)
                return circuit.any_of(ways)
            case t.Fold(word="max"):
                found = self._exists(term.clauses, lambda: self._at_least(term.body, bound))
                return found if bound > 0 else circuit.any_of((found, -self._runs(term)))
            case t.Fold(word="min"):
                found = -self._exists(term.clauses, lambda: -self._at_least(term.body, bound))
                return circuit.both(found, self._runs(term)) if bound > 0 else found
        return self._linears.reaches(self._number(term), bound)

    def _runs(self, fold: t.Fold) -> int:
        """Whether the loop has a round at all."""
        return self._exists(fold.clauses, lambda: TRUE)

    # Numbers.

    def _number(self, term: Term) -> Linear:
        if self._is_known(term):
            return {TRUE: self._value(term)}
        return self._once(term, self._ground_number)

    def _ground_number(self, term: Term) -> Linear:
        linears, topology = self._linears, self.topology

        def one_of(values: Sequence[int]) -> Linear:
            return ladder(values, lambda value: self._at_least(term, value))

        if isinstance(term, t.Attribute | t.KindValue) or self._sole_kind(term) is not None:
            return linears.total((guard, {TRUE: n}) for n, guard in self._cases(term).items())
        match term:
            case t.Arithmetic():
                result = self._number(term.operands[0])
                for operator, operand in zip(term.operators, term.operands[1:], strict=True):
                    result = linears.combine(operator, result, self._number(operand))
                return result
            case t.If():
                return linears.total([(g, self._number(way)) for g, way in self._branches(term)])
            case t.Count():
                count = how_many(guard for _, guard in self._items(term.items))
                is_pairs = term.items.type is Type.PAIRS
                return linears.mapped(count, lambda n: n * (n - 1) // 2) if is_pairs else count
            case t.Fold(word="sum"):
                return self._loop(term.clauses, lambda: self._number(term.body), linears.total)
            case t.Fold(word="min" | "max"):
                return one_of(self._values_met(term))
            case t.Call(function=words.CELLS):
                place = self._place(term.args[0])
                return how_many(place.maybe.values(), place.sure.bit_count())
            case t.Call(function=words.DISTANCE):
                return one_of([*range(topology.diameter + 1), topology.width + topology.height])
            case t.Call() if term.function in words.BOUNDS.values():
                return one_of(range(len(self._lines(term.function)) + 1))
            case t.Call(function=words.MIN | words.MAX):
                forms = [self._number(arg) for arg in term.args]
                return linears.extreme(forms, is_least=term.function is words.MIN)
            case t.Call(function=words.ABS):
                return linears.mapped(self._number(term.args[0]), abs)
        raise Exhausted(NO_FORM)

    def _values_met(self, fold: t.Fold) -> list[int]:
        """The values that the body may have in some round, and the 0 of a loop with no round."""
        values = {0}

        def note() -> int:
            values.update(self._linears.values(self._number(fold.body)))
            return FALSE

        self._exists(fold.clauses, note)
        return sorted(values)

    # Places.

    def _place(self, term: Term) -> Cells:
        if self._is_known(term):
            return Cells(self._value(term), {})
        return self._once(term, self._ground_place)

    def _ground_place(self, term: Term) -> Cells:
        places = self._places
        if (kind := self._sole_kind(term)) is not None:
            ways = [
                (c, used) for cells, used in self._by_placement(term, kind) for c in bits(cells)
            ]
            self._spend(len(ways))
            return Cells.of(grouped(ways, self._either_placement))
        match term:
            case t.Variable():
                varying: Cells = self._scene.variables[term.slot]
                return varying
            case t.SceneValue(name="occupied"):
                return self.cover()
            case t.CellsOf(ships=t.Fleet(kinds=kinds)):
                return self.cover(kinds)
            case t.CellsOf() if term.ships.type is Type.SHIP:
                return places.union((g, Cells(cells, {})) for cells, g in self._cases(term).items())
            case t.CellsOf():
                return places.union((g, Cells(s.cells, {})) for s, g in self._items(term.ships))
            case t.SetOperation():
                result = self._place(term.operands[0])
                for operator, operand in zip(term.operators, term.operands[1:], strict=True):
                    result = places.combine(operator, result, self._place(operand))
                return result
            case t.If():
                return places.union([(g, self._place(way)) for g, way in self._branches(term)])
            case t.Fold(word="union"):
                return self._loop(term.clauses, lambda: self._place(term.body), places.union)
            case t.Call(function=words.AROUND):
                return places.around(self._place(term.args[0]))
            case t.Call(function=words.SIDES):
                return places.sides(self._place(term.args[0]))
            case t.Call(function=words.FIRST):
                return places.first(self._place(term.args[0]))
            case t.Call(function=words.ROWS_OF | words.COLUMNS_OF):
                return places.lines_of(self._place(term.args[0]), self._lines(term.function))
            case t.Call(function=words.ROW | words.COLUMN):
                number, lines = self._number(term.args[0]), enumerate(self._lines(term.function), 1)
                equals = self._linears.equals
                return places.union((equals(number, n), Cells(line, {})) for n, line in lines)
            case t.Call(function=words.RAY | words.RAY_TO, args=(start, direction, *stop)):
                first, *stops = map(self._place, (start, *stop))
                cases = self._cases(direction).items()
                return places.union((guard, places.ray(first, way, *stops)) for way, guard in cases)
        raise Exhausted(NO_FORM)
