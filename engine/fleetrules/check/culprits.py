"""Finds why a condition fails on a layout: the parts of it, and the ships, that are at fault.

Nothing here is put into words. house_reasons.py does that for players, and proofs/prove.py for the
author of a claim.
"""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import as_one_ship
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import union
from fleetrules.language.evaluate import Scene, bindings, closure
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Term, Type

# Where any of several conditions would have done, a message tells only why the first few do not.
_MOST_FAULTS = 4


class Place(NamedTuple):
    """A place that a loop has come to. If it is a whole row or column, `line` says which."""

    cells: int
    line: str = ""


class Fault(NamedTuple):
    """A part of a condition that has the wrong truth value, and no smaller part to blame for it."""

    term: Term
    # The truth value that it has.
    is_true: bool
    # If it compares numbers or directions: each side that is no constant, with its value.
    values: tuple[tuple[Term, Any], ...]
    # What the variables of the loops round it stand for, by slot, the outermost first.
    bound: Mapping[int, Placement | Place]
    # The ships that it speaks of by their kind, which has no other.
    named: tuple[Placement, ...]


class Blame(NamedTuple):
    """One way in which a condition fails: the faults that together cause it, and cells to mark."""

    faults: tuple[Fault, ...]
    cells: int


class FaultFinder:
    """Walks a condition's term on one layout, down to the parts that make it fail."""

    def __init__(self, compiled: Compiled, scene: Scene) -> None:
        self._compiled = compiled
        self._scene = scene

    def _value(self, term: Term) -> Any:
        return closure(term, self._compiled.topology)(self._scene)

    def blame(self, term: Term, wanted: bool = True) -> Iterator[Blame]:
        """One blame for each separate way in which the term is not `wanted`."""
        match term:
            case t.Not(is_infix=False):
                yield from self.blame(term.operand, not wanted)
            case t.If():
                chosen = term.then if self._value(term.test) else term.otherwise
                yield from self.blame(chosen, wanted)
            case (
                t.Compare(left=part, right=t.Const(sort=Type.TRUTH))
                | t.Compare(left=t.Const(sort=Type.TRUTH), right=part)
            ):
                yield from self.blame(part, not self._value(part))
            case t.Logic() if term.word == ("and" if wanted else "or"):
                for part in term.operands:
                    if self._value(part) != wanted:
                        yield from self.blame(part, wanted)
            case t.Logic():
                parts = [next(self.blame(part, wanted)) for part in term.operands[:_MOST_FAULTS]]
                faults = tuple(fault for part in parts for fault in part.faults)
                yield Blame(faults[:_MOST_FAULTS], union(part.cells for part in parts))
            case t.Fold() if term.word == ("all" if wanted else "any"):
                yield from self._culprits(term, wanted)
            case _:
                yield self._whole(term, wanted)

    def _culprits(self, fold: t.Fold, wanted: bool) -> Iterator[Blame]:
        """The blames for each round of a loop in which its body is not `wanted`."""
        body = closure(fold.body, self._compiled.topology)
        for _ in bindings(fold.clauses, self._compiled.topology)(self._scene):
            if body(self._scene) != wanted:
                bound = self._bound(fold)
                for inner in self.blame(fold.body, wanted):
                    faults = (each._replace(bound={**bound, **each.bound}) for each in inner.faults)
                    yield Blame(tuple(faults), _ship_cells(bound) or inner.cells)

    def _bound(self, fold: t.Fold) -> dict[int, Placement | Place]:
        """What the fold's variables now stand for."""
        values = self._scene.variables
        return {
            slot: self._known_as(values[slot], clause.over)
            for clause in fold.clauses
            for slot in clause.slots
        }

    def _known_as(self, value: int | Placement, among: Term) -> Placement | Place:
        """A value of a loop, as the row, column or ship that it is, or else as a mere place."""
        labels, topology = self._compiled.labels, self._compiled.topology
        if isinstance(value, Placement):
            return value
        # Within an outline, one cell may be a whole row and a whole column.
        by_columns = isinstance(among, t.Const) and among.value is topology.columns
        if value and value in topology.rows and not by_columns:
            return Place(value, f"row {labels.rows_from_top[topology.rows.index(value)]}")
        if value and value in topology.columns:
            return Place(value, f"column {labels.columns[topology.columns.index(value)]}")
        is_fixed = among.is_local and not among.free
        if is_fixed or value in self._compiled.ruleset.regions.values():
            return Place(value)
        return next((ship for ship in self._scene.ships if ship.cells == value), Place(value))

    def _whole(self, term: Term, wanted: bool) -> Blame:
        """The blame for a term that has no smaller part at fault."""
        sides = []
        if isinstance(term, t.Compare) and term.left.type in (Type.NUMBER, Type.DIRECTION):
            sides = [side for side in term.children() if not isinstance(side, t.Const)]
        values, ships = tuple((side, self._value(side)) for side in sides), self._named(term)
        cells = self._involved(term) or union(ship.cells for ship in ships)
        return Blame((Fault(term, not wanted, values, {}, tuple(ships)),), cells)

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
                return union(_ship_cells(self._bound(term)) for _ in rounds)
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


def _ship_cells(bound: Mapping[int, Placement | Place]) -> int:
    return union(value.cells for value in bound.values() if isinstance(value, Placement))
