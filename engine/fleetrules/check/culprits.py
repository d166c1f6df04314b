"""Why a house rule fails on a layout: who is at fault, and the values found."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import as_one_ship
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import union
from fleetrules.language.evaluate import Scene, bindings, closure, spoken
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Term, Type
from fleetrules.wording import listing, shorten


class Blame(NamedTuple):
    """One way in which a rule fails: who is at fault, the values found, and the cells to mark."""

    who: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    cells: int = 0

    def __str__(self) -> str:
        who = [listing(list(dict.fromkeys(self.who)))] if self.who else []
        return ", where ".join(who + ([" and ".join(self.found[:4])] if self.found else []))


def _quoted(term: Term) -> str:
    return f"`{shorten(term.span.one_line, 60)}`"


class FaultFinder:
    """Walks a rule's term on one layout, down to the parts that make it fail."""

    def __init__(self, compiled: Compiled, scene: Scene) -> None:
        self._compiled = compiled
        self._scene = scene

    def _value(self, term: Term) -> Any:
        return closure(term, self._compiled.topology)(self._scene)

    def blame(self, term: Term, wanted: bool = True) -> Iterator[Blame]:
        """One blame for each separate way in which the term is not `wanted`."""
        if isinstance(term, t.Not) and not term.is_infix:
            yield from self.blame(term.operand, not wanted)
        elif isinstance(term, t.If):
            yield from self.blame(term.then if self._value(term.test) else term.otherwise, wanted)
        elif isinstance(term, t.Logic) and term.word == ("and" if wanted else "or"):
            for part in term.operands:
                if self._value(part) != wanted:
                    yield from self.blame(part, wanted)
        elif isinstance(term, t.Logic):
            parts = [next(self.blame(part, wanted)) for part in term.operands[:10]]
            who = tuple(name for part in parts for name in part.who)
            cells = union(part.cells for part in parts)
            yield Blame(who, tuple(fact for part in parts for fact in part.found), cells)
        elif isinstance(term, t.Fold) and term.word == ("all" if wanted else "any"):
            yield from self._culprits(term, wanted)
        else:
            yield self._values(term, wanted)

    def _culprits(self, fold: t.Fold, wanted: bool) -> Iterator[Blame]:
        """The blames for each round of a loop in which its body is not `wanted`."""
        body = closure(fold.body, self._compiled.topology)
        for _ in bindings(fold.clauses, self._compiled.topology)(self._scene):
            if body(self._scene) != wanted:
                who, cells = self._bound(fold)
                for inner in self.blame(fold.body, wanted):
                    yield Blame((*who, *inner.who), inner.found, cells or inner.cells)

    def _bound(self, fold: t.Fold) -> tuple[list[str], int]:
        """What the fold's variables now stand for, and the cells of the ships among them."""
        values, describe = self._scene.variables, self._compiled.describe
        things = [self._known_as(values[slot], c.over) for c in fold.clauses for slot in c.slots]
        who = [thing if isinstance(thing, str) else describe(thing) for thing in things]
        return who, union(thing.cells for thing in things if isinstance(thing, Placement))

    def _known_as(self, place: int | Placement, among: Term) -> str | Placement:
        """A value of a loop, as the row, column, region or ship that it is, or by its cells."""
        labels, topology = self._compiled.labels, self._compiled.topology
        if isinstance(place, Placement):
            return place
        if not place:
            return "a place with no cells"
        # Within an outline, one cell may be a whole row and a whole column.
        by_columns = isinstance(among, t.Const) and among.value is topology.columns
        if place in topology.rows and not by_columns:
            return f"row {labels.rows_from_top[topology.rows.index(place)]}"
        if place in topology.columns:
            return f"column {labels.columns[topology.columns.index(place)]}"
        for name, region in self._compiled.ruleset.regions.items():
            if region == place:
                return f"`{name}`"
        ships = () if among.is_local and not among.free else self._scene.ships
        return next((ship for ship in ships if ship.cells == place), labels.describe(place))

    def _values(self, term: Term, wanted: bool) -> Blame:
        """The blame for a term that has no smaller part at fault."""
        found: tuple[str, ...] = ()
        if isinstance(term, t.Compare) and term.left.type in (Type.NUMBER, Type.DIRECTION):
            sides = [side for side in term.children() if not isinstance(side, t.Const)]
            found = tuple(f"{_quoted(side)} is {self._value(side)}" for side in sides)
        ships = self._named(term)
        return Blame(
            tuple(map(self._compiled.describe, ships)),
            found or (f"{_quoted(term)} is {spoken(not wanted)}",),
            self._involved(term) or union(ship.cells for ship in ships),
        )

    def _named(self, term: Term) -> list[Placement]:
        """The ships that the term speaks of by their kind, which has no other."""
        parts = (as_one_ship(part, self._compiled.counts) for part in term.walk())
        kinds = {
            ship.kind for part in parts for ship in part.children() if isinstance(ship, t.Sole)
        }
        return [ship for ship in self._scene.ships if ship.kind in kinds]

    def _involved(self, term: Term) -> int:
        """The ship cells that a value comes from."""
        match term:
            case t.Call() if Type.PLACE in term.function.parameters:
                return self._narrowed(term) & self._scene.occupied
            case t.Compare() if term.left.type is Type.PLACE:
                differences: int = self._value(term.left) ^ self._value(term.right)
                return differences & self._scene.occupied
            case t.Fold(type=Type.NUMBER):
                rounds = bindings(term.clauses, self._compiled.topology)(self._scene)
                return union(self._bound(term)[1] for _ in rounds)
            case t.Count() if term.items.type is Type.SHIPS:
                return union(ship.cells for ship in self._value(term.items))
            case t.Compare() if term.left.type is not Type.NUMBER:
                return 0
            case t.Arithmetic() | t.Compare() | t.Call() | t.Not():
                return union(map(self._involved, term.children()))
        return 0

    def _narrowed(self, call: t.Call) -> int:
        """The cells of a function's places that decide its value."""
        topology = self._compiled.topology
        places = [arg for arg in call.args if arg.type is Type.PLACE]
        first: int = self._value(places[0])
        last: int = self._value(places[-1])
        match call.function, places[0]:
            case words.OVERLAPS, _:
                return first & last
            case words.INSIDE, _:
                return first & ~last
            case words.TOUCHES | words.CROSSES, _:
                return topology.around(first) & last | topology.around(last) & first
            case _, t.CellsOf(ships=ship) if ship.type is Type.SHIP or self._named(call):
                return first | last
            case words.TOP | words.BOTTOM, _:
                return first & topology.rows[int(self._value(call)) - 1]
            case words.LEFT | words.RIGHT, _:
                return first & topology.columns[int(self._value(call)) - 1]
        return first | last
