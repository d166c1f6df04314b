"""Upper bounds on the work of evaluating a term, so that one that is too costly can be refused."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, assert_never

from fleetrules import limits
from fleetrules.geometry.topology import Topology
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Kind
from fleetrules.model.terms import Term, Type

# The bits that it takes to hold a number of cells, or a distance between cells.
_CELL_BITS = (limits.SIDE**2).bit_length()
# A place is a long integer, so a call on one costs an extra step for every this many cells.
_CELLS_A_STEP = 4000

# A plain pass over ships is quicker than evaluating a term for each. One step picks out or pairs up
# this many of them, or looks through this many for a given ship.
_SHIPS_LISTED_A_STEP, _SHIPS_SEARCHED_A_STEP = 4, 8


class Cost(NamedTuple):
    """Bounds on the time that a term takes and on the size of its value."""

    # The most steps that it takes on one layout.
    work: int
    # The most items of a collection, or bits of a number.
    size: int = 0


class Costs:
    """Works out and caches the `Cost` of terms, for one board and fleet."""

    def __init__(self, topology: Topology, kinds: Sequence[Kind]) -> None:
        self._step = 1 + topology.width * topology.height // _CELLS_A_STEP
        self._kinds = kinds
        self._known: dict[Term, Cost] = {}

    def _most(self, kinds: Iterable[int] | None = None) -> int:
        """The most ships that any one player has, of these kinds or else of all."""
        counted = self._kinds if kinds is None else [self._kinds[kind] for kind in kinds]
        fleets = zip(*(kind.counts for kind in counted), strict=True)
        return max((sum(most for _, most in fleet) for fleet in fleets), default=0)

    def of(self, term: Term) -> Cost:
        if term not in self._known:
            parts = [self.of(child) for child in term.children()]
            work, size = self._own(term, [part.size for part in parts])
            self._known[term] = Cost(1 + work + sum(part.work for part in parts), size)
        return self._known[term]

    def _own(self, term: Term, sizes: list[int]) -> Cost:
        """The term's size, and its work beyond one step and one evaluation of each child.

        `sizes` are those of its children.
        """
        match term:
            case t.Const(sort=Type.NUMBER):
                return Cost(0, term.value.bit_length())
            case t.Const():
                return Cost(0, len(term.value) if term.type is Type.PLACES else 0)
            case t.Variable() | t.Not() | t.Logic() | t.SetOperation() | t.Compare() | t.OfKind():
                return Cost(0)
            case t.Using():
                return Cost(0)
            case t.SceneValue(name="player"):
                return Cost(0, limits.PLAYERS.bit_length())
            case t.SceneValue() | t.Remembered() | t.Theirs() if term.type is Type.NUMBER:
                return Cost(0, limits.LARGEST.bit_length())
            case t.SceneValue() | t.Remembered() | t.Theirs():
                return Cost(0, self._most() if term.type is Type.SHIPS else 0)
            case t.Fleet() | t.OwnFleet():
                most = self._most(term.kinds)
                return Cost(most // _SHIPS_LISTED_A_STEP, most)
            case t.Sole() | t.OwnSole():
                return Cost(self._most() // _SHIPS_LISTED_A_STEP)
            case t.CellsOf():
                return Cost(sizes[0])
            case t.Pairs():
                pairs = sizes[0] * (sizes[0] - 1) // 2
                return Cost(pairs // _SHIPS_LISTED_A_STEP, pairs)
            case t.PlaceList():
                return Cost(0, len(sizes))
            case t.Count():
                return Cost(0, sizes[0].bit_length())
            case t.Arithmetic():
                bits = sizes[0]
                for operator, size in zip(term.operators, sizes[1:], strict=True):
                    bits = bits + size if operator == "*" else max(bits, size)
                return Cost(0, bits + len(sizes).bit_length())
            case t.Member():
                return Cost(sizes[1] // _SHIPS_SEARCHED_A_STEP)
            case t.Attribute():
                return Cost(0, _CELL_BITS)
            case t.KindValue():
                numbers = term.values if term.type is Type.NUMBER else ()
                return Cost(0, max((number.bit_length() for number in numbers), default=0))
            case t.If():
                return Cost(0, max(sizes[1:]))
            case t.Call():
                return Cost(term.function.work * self._step, max(_CELL_BITS, *sizes))
            case t.Fold():
                return self._loop(term)
            case _:
                assert_never(term)

    def _loop(self, term: t.Fold) -> Cost:
        (work, size), rounds = self.of(term.body), 1
        for clause in reversed(term.clauses):
            over, tests = self.of(clause.over), sum(self.of(c).work for c in clause.conditions)
            work = over.work + max(1, over.size) * (work + tests)
            rounds *= over.size
        once = sum(self.of(child).work for child in term.children())
        return Cost(work - once, size + rounds.bit_length())
