"""Which placements a rule on pairs refuses beside a given one, without trying each of them.

Most such rules look at two ships only through *traits* of each, such as its size, and through
*meetings*: whether a place made from one overlaps a place made from the other. The placements
that meet a ship are a union of sets, one for each cell. So a few operations on sets split all
placements into parts that the rule cannot tell apart, and it is run on one pair from each part.
A rule of any other form is run on every pair.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from fleetrules.budget import Budget
from fleetrules.compile.conditions import PerPair
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits, lowest, union
from fleetrules.geometry.topology import Topology
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Term, Type
from fleetrules.search.bitsets import bitset, members, sets_over

# A run of the rule takes as long as so many operations on short sets, or on so many bits of one.
_OPERATIONS_A_TEST, _BITS_AN_OPERATION = 12, 8_000
# Verdicts that are remembered. Only a rule with very many traits has more.
_VERDICTS = 200_000

_OfShip = Callable[[Placement], Any]


class _Meeting(NamedTuple):
    """Whether the place `mine` of one ship overlaps the place `theirs` of another."""

    mine: _OfShip
    theirs: _OfShip


def _cells(ship: Placement) -> int:
    return ship.cells


class _Outline:
    """The traits and meetings of a term. `is_whole` tells whether they are all that it reads."""

    def __init__(self, term: Term, topology: Topology) -> None:
        self._topology = topology
        self._ships = {
            part.slot
            for part in term.walk()
            if isinstance(part, t.Variable) and part.type is Type.SHIP
        }
        self.traits: list[_OfShip] = []
        self.meetings: list[_Meeting] = []
        self.is_whole = self._read(term)

    def _is_of_one_ship(self, term: Term) -> bool:
        return term.is_local and len(term.free) == 1 and term.free <= self._ships

    def _of_ship(self, term: Term) -> _OfShip:
        """The term's value when all of its variables are that ship."""
        if isinstance(term, t.CellsOf) and isinstance(term.ships, t.Variable):
            return _cells
        value, slots = closure(term, self._topology), term.free

        def of_ship(ship: Placement) -> Any:
            scene = Scene()
            scene.variables = dict.fromkeys(slots, ship)
            return value(scene)

        return of_ship

    def _read(self, term: Term) -> bool:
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

    def _meetings(self, term: Term) -> list[_Meeting]:
        """Those that settle the term, whichever ship is which. None do for most terms."""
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
                    _Meeting(_then(mine, frame.grow, steps), theirs)
                    for mine, theirs in dict.fromkeys([(p, q), (q, p)])
                    for steps in (bound - 1, bound)
                    if steps >= 0
                ]
            case words.OVERLAPS:
                one_way = _Meeting(p, q)
            case words.INSIDE:
                one_way = _Meeting(p, _then(q, int.__xor__, frame.full))
            case words.TOUCHES:
                one_way = _Meeting(_then(p, board.around), q)
            case words.CROSSES:
                one_way = _Meeting(_then(p, _slants, board, 1), _then(q, _slants, board, -1))
            case _:
                return []
        # Between the cells of two ships, each of these is the same both ways.
        return [one_way] if p is q else [one_way, _Meeting(one_way.theirs, one_way.mine)]


def _then(place: _OfShip, change: Callable[..., int], *arguments: object) -> _OfShip:
    return lambda ship: change(place(ship), *arguments)


def _slants(place: int, topology: Topology, order: int) -> int:
    """Both sorts of diagonal in one place, which overlaps the other order's where they cross."""
    first, second = topology.diagonals(place)[::order]
    return first | second << topology.frame.full.bit_length()


class Pairing:
    """`over` has the placements on each cell. `tests` counts the work, in runs of the rule."""

    def __init__(
        self, problem: Problem, rule: PerPair, over: Mapping[int, int], budget: Budget
    ) -> None:
        self._ships, self._rule, self._budget = problem.ships, rule, budget
        self._involved = [index for kind in sorted(rule.kinds) for index in problem.domains[kind]]
        self.involved = bitset(self._involved)
        self._outline = _Outline(rule.term, problem.compiled.topology)
        self._overs: dict[_OfShip, Mapping[int, int]] = {_cells: over}
        self._verdicts: dict[tuple[object, ...], bool] = {}
        self._operation = (1 + len(self._ships) / _BITS_AN_OPERATION) / _OPERATIONS_A_TEST
        self.tests = 0.0

    def refused_beside(self, index: int, among: int) -> int:
        """`among` are placements that do not overlap this one."""
        others = among & self.involved
        if not self._outline.is_whole:
            return bitset(other for other in members(others) if not self._holds(index, other))
        sort_of, sorts = self._sorts
        parts: list[tuple[tuple[object, ...], int]] = [((sort_of[index],), others)]
        # A pair comes to the rule in the fleet's order, so that may tell it apart too.
        for side in ((1 << index) - 1, *self._meeting(index)):
            halves = (((*key, n), half) for key, part in parts for n, half in _halves(part, side))
            parts = [(key, half) for key, half in halves if half]
        self.tests += len(parts) * (2 + len(sorts)) * self._operation
        refused = 0
        for key, part in parts:
            for number, sort in enumerate(sorts):
                if (alike := part & sort) and not self._verdict((*key, number), index, alike):
                    refused |= alike
        return refused

    def _holds(self, index: int, other: int) -> bool:
        self.tests += 1
        return self._rule.holds((self._ships[min(index, other)], self._ships[max(index, other)]))

    def _verdict(self, key: tuple[object, ...], index: int, alike: int) -> bool:
        if (verdict := self._verdicts.get(key)) is None:
            verdict = self._holds(index, lowest(alike))
            if len(self._verdicts) < _VERDICTS:
                self._verdicts[key] = verdict
        return verdict

    @cached_property
    def _sorts(self) -> tuple[dict[int, int], list[int]]:
        """The number of each placement's sort, and the set of each: one kind, with equal traits."""
        found = defaultdict(list)
        for index in self._budget.watching(self._involved):
            ship = self._ships[index]
            found[ship.kind, *(trait(ship) for trait in self._outline.traits)].append(index)
        self.tests += len(self._involved)
        sort_of = {index: number for number, sort in enumerate(found.values()) for index in sort}
        return sort_of, list(map(bitset, found.values()))

    def _meeting(self, index: int) -> list[int]:
        """For each meeting, the placements that have it with this one."""
        found = []
        for mine, theirs in self._outline.meetings:
            if theirs not in self._overs:
                places = ((i, bits(theirs(self._ships[i]))) for i in self._involved)
                self._overs[theirs] = sets_over(places, self._budget)
                self.tests += len(self._involved)
            cells = bits(mine(self._ships[index]))
            self.tests += 1 + len(cells) * self._operation
            found.append(union(map(self._overs[theirs].__getitem__, cells)))
        return found


def _halves(part: int, side: int) -> enumerate[int]:
    within = part & side
    return enumerate((part ^ within, within))
