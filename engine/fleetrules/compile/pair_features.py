"""What a rule on pairs reads of its two ships, so that a search need not try every pair.

Most such rules look at two ships only through *traits* of each, such as its size, and through
*meetings*: whether a place made from one overlaps a place made from the other. Two pairs with the
same traits and meetings get the same verdict. search/pairings.py makes use of that.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from fleetrules.compile.placements import Placement
from fleetrules.geometry.topology import Topology
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Term, Type

OfShip = Callable[[Placement], Any]


class Meeting(NamedTuple):
    """Whether the place `mine` of one ship overlaps the place `theirs` of another."""

    mine: OfShip
    theirs: OfShip


def cells_of_ship(ship: Placement) -> int:
    return ship.cells


class PairFeatures:
    """The traits and meetings of a term. `is_whole` tells whether they are all that it reads."""

    def __init__(self, term: Term, topology: Topology) -> None:
        self._topology = topology
        self._ships = {
            part.slot
            for part in term.walk()
            if isinstance(part, t.Variable) and part.type is Type.SHIP
        }
        self.traits: list[OfShip] = []
        self.meetings: list[Meeting] = []
        self.is_whole = self._read(term)

    def _is_of_one_ship(self, term: Term) -> bool:
        return term.is_local and len(term.free) == 1 and term.free <= self._ships

    def _of_ship(self, term: Term) -> OfShip:
        """The term's value when all of its variables are that ship."""
        if isinstance(term, t.CellsOf) and isinstance(term.ships, t.Variable):
            return cells_of_ship
        value, slots = closure(term, self._topology), term.free

        def of_ship(ship: Placement) -> Any:
            scene = Scene()
            scene.variables = dict.fromkeys(slots, ship)
            return value(scene)

        return of_ship

    def _read(self, term: Term) -> bool:
        """Note the term's traits and meetings, and tell whether it reads nothing else."""
        if term.is_local and not term.free:
            return True
        if term.type in (Type.PLACE, Type.PLACES):
            return False
        if term.type is Type.SHIP:
            return isinstance(term, t.Variable)
        if self._is_of_one_ship(term):
            self.traits.append(self._of_ship(term))
            return True
        if meetings := self._meetings(term):
            # Two loops may be at one ship, and then the meeting is a trait of it.
            self.traits.append(self._of_ship(term))
            self.meetings += meetings
            return True
        return all(map(self._read, term.children()))

    def _meetings(self, term: Term) -> list[Meeting]:
        """The meetings that settle the term, whichever ship is which. Most terms have none."""
        bound = None
        match term:
            case t.Compare(left=call, right=t.Const(sort=Type.NUMBER, value=bound)):
                pass
            case t.Compare(left=t.Const(sort=Type.NUMBER, value=bound), right=call):
                pass
            case _:
                call = term
        if not isinstance(call, t.Call) or not all(map(self._is_of_one_ship, call.args)):
            return []
        if [arg.type for arg in call.args] != [Type.PLACE, Type.PLACE]:
            return []
        p, q = map(self._of_ship, call.args)
        board, frame = self._topology, self._topology.frame
        match call.function:
            case words.DISTANCE if bound is not None:
                return [
                    Meeting(_then(mine, frame.grow, steps), theirs)
                    for mine, theirs in dict.fromkeys([(p, q), (q, p)])
                    for steps in (bound - 1, bound)
                    if steps >= 0
                ]
            case words.OVERLAPS:
                one_way = Meeting(p, q)
            case words.INSIDE:
                one_way = Meeting(p, _then(q, int.__xor__, frame.full))
            case words.TOUCHES:
                one_way = Meeting(_then(p, board.around), q)
            case words.CROSSES:
                one_way = Meeting(_then(p, _slants, board, 1), _then(q, _slants, board, -1))
            case _:
                return []
        # Between the cells of two ships, each of these is the same both ways.
        return [one_way] if p is q else [one_way, Meeting(one_way.theirs, one_way.mine)]


def _then(place: OfShip, change: Callable[..., int], *arguments: object) -> OfShip:
    return lambda ship: change(place(ship), *arguments)


def _slants(place: int, topology: Topology, order: int) -> int:
    """Both sorts of diagonal in one place, which overlaps the other order's where they cross."""
    first, second = topology.diagonals(place)[::order]
    return first | second << topology.frame.full.bit_length()
