"""Why a house rule fails on a layout: who is at fault, and the values found."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.language.evaluate import Scene, bindings, closure
from fleetrules.model import terms as t
from fleetrules.model.terms import Term, Type
from fleetrules.wording import listing, shorten


class Blame(NamedTuple):
    who: tuple[str, ...] = ()
    found: tuple[str, ...] = ()
    cells: int = 0

    def __str__(self) -> str:
        who = [listing(list(dict.fromkeys(self.who)))] if self.who else []
        return ", where ".join(who + ([" and ".join(self.found[:4])] if self.found else []))


def _quoted(term: Term) -> str:
    return f"`{shorten(' '.join(term.span.text.split()), 60)}`"


class FaultFinder:
    def __init__(self, compiled: Compiled, scene: Scene) -> None:
        self._compiled = compiled
        self._scene = scene

    def _closure(self, term: Term) -> Callable[[], object]:
        evaluate = closure(term, self._compiled.topology)
        return lambda: evaluate(self._scene)

    def _place(self, term: Term) -> int:
        place: int = closure(term, self._compiled.topology)(self._scene)
        return place

    def blame(self, term: Term, wanted: bool = True) -> Iterator[Blame]:
        """One blame for each separate way in which the term is not `wanted`."""
        if isinstance(term, t.Not) and term.is_infix:
            yield self._values(term, wanted)
        elif isinstance(term, t.Not):
            yield from self.blame(term.operand, not wanted)
        elif isinstance(term, t.If):
            yield from self.blame(
                term.then if self._closure(term.test)() else term.otherwise, wanted
            )
        elif isinstance(term, t.Logic) and term.word == ("and" if wanted else "or"):
            for part in term.operands:
                if self._closure(part)() != wanted:
                    yield from self.blame(part, wanted)
        elif isinstance(term, t.Logic):
            parts = [next(self.blame(part, wanted)) for part in term.operands[:10]]
            who = tuple(name for part in parts for name in part.who)
            cells = 0
            for part_blame in parts:
                cells |= part_blame.cells
            yield Blame(who, tuple(fact for part in parts for fact in part.found), cells)
        elif isinstance(term, t.Fold) and term.word == ("all" if wanted else "any"):
            yield from self._culprits(term, wanted)
        else:
            yield self._values(term, wanted)

    def _culprits(self, fold: t.Fold, wanted: bool) -> Iterator[Blame]:
        body = self._closure(fold.body)
        for _ in bindings(fold.clauses, self._compiled.topology)(self._scene):
            if body() != wanted:
                who, cells = self._bound(fold)
                for inner in self.blame(fold.body, wanted):
                    yield Blame((*who, *inner.who), inner.found, cells or inner.cells)

    def _bound(self, fold: t.Fold) -> tuple[list[str], int]:
        """What the fold's variables now stand for, and the cells of the ships among them."""
        who, cells = [], 0
        labels, topology = self._compiled.labels, self._compiled.topology
        for clause in fold.clauses:
            for value in map(self._scene.variables.__getitem__, clause.slots):
                if isinstance(value, Placement):
                    who.append(self._compiled.describe(value))
                    cells |= value.cells
                elif value in topology.rows:
                    who.append(f"row {labels.rows_from_top[topology.rows.index(value)]}")
                else:
                    who.append(f"column {labels.columns[topology.columns.index(value)]}")
        return who, cells

    def _values(self, term: Term, wanted: bool) -> Blame:
        if isinstance(term, t.Compare) and term.left.type is Type.NUMBER:
            sides = [side for side in term.children() if not isinstance(side, t.Const)]
            found = tuple(f"{_quoted(side)} is {self._closure(side)()}" for side in sides)
            cells = 0
            for side in sides:
                cells |= self._involved(side)
            if found:
                return Blame((), found, cells)
        return Blame((), (f"{_quoted(term)} is {str(not wanted).lower()}",), self._involved(term))

    def _involved(self, term: Term) -> int:
        """The ship cells that a value comes from."""
        topology, occupied = self._compiled.topology, self._scene.occupied
        if isinstance(term, t.Call) and all(arg.type is Type.PLACE for arg in term.args):
            first, last = self._place(term.args[0]), self._place(term.args[-1])
            narrowed = {
                "overlaps": first & last,
                "inside": first & ~last,
                "touches": topology.around(first) & last | topology.around(last) & first,
            }
            return narrowed.get(term.function.name, first | last) & occupied
        cells = 0
        if isinstance(term, t.Fold) and term.type is Type.NUMBER:
            for _ in bindings(term.clauses, topology)(self._scene):
                cells |= self._bound(term)[1]
        elif isinstance(term, t.Count) and term.items.type is Type.SHIPS:
            for ship in closure(term.items, topology)(self._scene):
                cells |= ship.cells
        elif isinstance(term, t.Arithmetic | t.Not):
            for arg in term.children():
                cells |= self._involved(arg)
        return cells
