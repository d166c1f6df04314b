"""A *fact* is something that a reply shows about the hidden fleet as a whole.

It says that a term has some value. For example, a sonar's reply shows that the number of ship cells
in its area is 2. A fact can be turned into a rule that the hidden layout must keep.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from fleetrules.geometry.topology import Topology
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model.terms import Reads, Term, Type

# The types whose values can be written into a term as constants.
_CONSTANT = (Type.NUMBER, Type.TRUTH, Type.PLACE, Type.PLACES, Type.DIRECTION)
# A term that reads any of these is seldom met twice with the same values.
_CHANGING = Reads.PROGRESS | Reads.MEMORY | Reads.OWN


class Fact(NamedTuple):
    """That `term` had `value`.

    The term may also read things that the player knows, such as the cell that was aimed at. `known`
    has each such part with its value at the time.
    """

    term: Term
    known: tuple[tuple[Term, Any], ...]
    value: Any

    @property
    def recurs(self) -> bool:
        """Whether other games are likely to meet this very fact."""
        return not self.term.reads & _CHANGING

    def subject(self) -> Term:
        """The term with its known parts filled in, so that it reads only the hidden fleet."""
        return _filled(self.term, dict(self.known))

    def as_rule(self) -> Term:
        term = self.subject()
        if term.type is Type.TRUTH:
            return term if self.value else t.negated(term)
        return t.Compare(term.span, "==", term, t.Const(term.span, term.type, self.value))


def _filled(term: Term, known: dict[Term, Any]) -> Term:
    if term in known:
        return t.Const(term.span, term.type, known[term])
    return term.with_children(lambda child: _filled(child, known))


def _known_parts(term: Term) -> Iterator[Term]:
    if not term.reads & Reads.HIDDEN and not term.free and term.type in _CONSTANT:
        if term.reads:
            yield term
    else:
        for child in term.children():
            yield from _known_parts(child)


def fact_maker(term: Term, topology: Topology) -> Callable[[Scene], Fact] | None:
    """A function that makes the term's fact in a scene, with the value still to be filled in.

    It is None if the term reads something that cannot be written as a constant, such as a ship.
    """
    parts = {part: closure(part, topology) for part in _known_parts(term)}
    if _filled(term, dict.fromkeys(parts)).reads & ~(Reads.LAYOUT | Reads.DAMAGE):
        return None
    return lambda scene: Fact(term, tuple([(p, parts[p](scene)) for p in parts]), None)
