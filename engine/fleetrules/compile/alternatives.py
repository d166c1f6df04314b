"""The part of grounding that deals with ships, directions and loops over them.

Which ship a term stands for depends on the layout, so grounding keeps every alternative. Each comes
with a *guard*: the literal under which it is the term's value, or is in the collection.

A loop sets its variable to each in turn, so that whatever looks only at loop variables is simply
evaluated. So is whatever looks at the one ship of one kind, once for each of its placements.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

from fleetrules.budget import Exhausted
from fleetrules.compile.circuit import FALSE, FIRST_LEAF, TRUE, Circuit
from fleetrules.compile.linears import Allowance
from fleetrules.compile.placements import Placement
from fleetrules.compile.places import Cells
from fleetrules.geometry.topology import Topology
from fleetrules.language.evaluate import Closure, Scene, closure
from fleetrules.model import terms as t
from fleetrules.model.terms import Clause, Term, Type

T = TypeVar("T")
Entry = tuple[Placement, int]
# The values that a term may have, each with its guard.
Cases = dict[Any, int]
NO_FORM = "this rule has no form as clauses"


class Alternatives(ABC):
    """The base class of `Grounder`, which lists the guarded values of terms and runs loops.

    `entries` are the ships that a layout may have, in order, each with its literal.
    """

    def __init__(
        self, circuit: Circuit, topology: Topology, entries: Sequence[Entry] | None = None
    ) -> None:
        self.circuit = circuit
        self.topology = topology
        leaves = [(ship, i) for i, ship in enumerate(circuit.ships, FIRST_LEAF)]
        self.entries = leaves if entries is None else entries
        # The cells in which a ship rules others out. Pairs that clash there need no gates.
        self.reach: Callable[[Placement], int] = attrgetter("cells")
        self._allowance = Allowance()
        self._spend = self._allowance.spend
        # Only the circuit's own placements are sure to keep to their kind's count.
        self._either_placement = circuit.one_of if entries is None else circuit.any_of
        self._scene = Scene()
        # The slots of the variables that stand for places which vary, and so hold Cells.
        self._varying: set[int] = set()
        self._closures: dict[Term, Closure] = {}
        self._fleets: dict[frozenset[int] | None, list[Entry]] = {}
        self._sole_kinds: dict[Term, int | None] = {}

    @abstractmethod
    def _truth(self, term: Term) -> int: ...

    @abstractmethod
    def _place(self, term: Term) -> Cells: ...

    def _is_known(self, term: Term) -> bool:
        """Whether the loop variables alone settle its value, so that it can be evaluated."""
        return term.is_local and not (self._varying and self._varying & term.free)

    def _value(self, term: Term) -> Any:
        if term not in self._closures:
            self._closures[term] = closure(term, self.topology)
        return self._closures[term](self._scene)

    # Single things.

    def _sole_kind(self, term: Term) -> int | None:
        """The kind whose one ship is all that the term needs to be known, if there is one."""
        if term not in self._sole_kinds:
            needs = [part for part in term.walk() if not part.is_local and not part.children()]
            kinds = {part.kind if isinstance(part, t.Sole) else None for part in needs}
            self._sole_kinds[term] = kinds.pop() if len(kinds) == 1 else None
        return None if self._varying & term.free else self._sole_kinds[term]

    def _by_placement(self, term: Term, kind: int) -> Iterator[tuple[Any, int]]:
        """The term's value for each placement of the kind's one ship, with that one's literal."""
        for ship, literal in self._fleet(frozenset([kind])):
            self._spend(2)
            self._scene.ships = (ship,)
            yield self._value(term), literal

    def _cases(self, term: Term) -> Cases:
        """The guarded values of a ship, a direction, or something that is asked of a ship."""
        if self._is_known(term):
            return {self._value(term): TRUE}
        if (kind := self._sole_kind(term)) is not None:
            return grouped(self._by_placement(term, kind), self._either_placement)
        match term:
            case t.If():
                ways = self._either_way(term, lambda branch: self._cases(branch).items())
            case t.Attribute() | t.OfKind() | t.KindValue() | t.CellsOf():
                (ship,) = term.children()
                ways = self._asked(term, self._cases(ship))
            case _:
                raise Exhausted(NO_FORM)
        return grouped(ways, self.circuit.any_of)

    def _asked(self, question: Term, ships: Cases) -> Iterator[tuple[Any, int]]:
        """The answer to a question such as `.size` for each of the ships, with its guard."""
        self._spend(2 * len(ships))
        of_any_ship = question.with_children(lambda ship: t.SceneValue(ship.span, "ship"))
        ask, scene = closure(of_any_ship, self.topology), Scene()
        for ship, guard in ships.items():
            scene.ship = ship
            yield ask(scene), guard

    def _branches(self, term: t.If) -> list[tuple[int, Term]]:
        """The branches that may be taken, each with its guard."""
        test = self._truth(term.test)
        return [way for way in ((test, term.then), (-test, term.otherwise)) if way[0] != FALSE]

    def _either_way(
        self, term: t.If, things: Callable[[Term], Iterable[tuple[T, int]]]
    ) -> Iterator[tuple[T, int]]:
        for test, branch in self._branches(term):
            for thing, guard in things(branch):
                self._spend(1)
                yield thing, self.circuit.both(test, guard)

    # Collections.

    def _fleet(self, kinds: frozenset[int] | None) -> list[Entry]:
        if kinds not in self._fleets:
            self._fleets[kinds] = [e for e in self.entries if kinds is None or e[0].kind in kinds]
        return self._fleets[kinds]

    def _items(self, term: Term) -> Sequence[tuple[Any, int]]:
        """Ships in the fleet's order, or places. For pairs, the ships that they are made from."""
        if self._is_known(term):
            return [(place, TRUE) for place in self._value(term)]
        match term:
            case t.Fleet():
                return self._fleet(term.kinds)
            case t.Pairs():
                return self._items(term.ships)
            case t.PlaceList():
                places = map(self._place, term.places)
                return [(place if place.maybe else place.sure, TRUE) for place in places]
            case t.If(type=Type.PLACES):
                return list(self._either_way(term, self._items))
            case t.If():
                guards = grouped(self._either_way(term, self._items), self.circuit.any_of)
                return [(ship, guards[ship]) for ship, _ in self.entries if ship in guards]
        raise Exhausted(NO_FORM)

    # Loops.

    def _loop(
        self,
        clauses: Sequence[Clause],
        body: Callable[[], T],
        join: Callable[[Iterable[tuple[int, T]]], T],
    ) -> T:
        """The body's results, joined level by level. `join` gets each with its round's guard."""
        clause, rest = clauses[0], clauses[1:]
        inner = partial(self._loop, rest, body, join) if rest else body
        items = self._items(clause.over)

        def last_level(among: Sequence[tuple[Any, int]]) -> T:
            rounds = self._rounds(clause.slots[-1], among, clause.conditions)
            return join((guard, inner()) for guard in rounds)

        def partners() -> list[Entry]:
            first = self._scene.variables[clause.slots[0]]
            order, reach = first.order, self.reach(first)
            return [e for e in items if e[0].order > order and not e[0].cells & reach]

        if len(clause.slots) == 1:
            return last_level(items)
        firsts = self._rounds(clause.slots[0], items, ())
        return join((guard, last_level(partners())) for guard in firsts)

    def _rounds(
        self, slot: int, items: Sequence[tuple[Any, int]], conditions: Sequence[Term]
    ) -> Iterator[int]:
        """Sets the variable to each item that may pass, and gives the guard that it does."""
        self._spend(len(items))
        variables, varying = self._scene.variables, self._varying
        for item, guard in items:
            variables[slot] = item
            if type(item) is Cells:
                varying.add(slot)
            for condition in conditions:
                guard = self.circuit.both(guard, self._truth(condition))
            if guard != FALSE:
                yield guard
            if varying:
                varying.discard(slot)

    def _exists(self, clauses: Sequence[Clause], body: Callable[[], int]) -> int:
        both, any_of = self.circuit.both, self.circuit.any_of
        return self._loop(clauses, body, lambda rounds: any_of([both(*pair) for pair in rounds]))


def grouped(ways: Iterable[tuple[Any, int]], either: Callable[[list[int]], int]) -> Cases:
    """Each value once, under the literal that `either` makes of its guards."""
    guards: dict[Any, list[int]] = defaultdict(list)
    for value, guard in ways:
        guards[value].append(guard)
    return {value: either(found) for value, found in guards.items()}
