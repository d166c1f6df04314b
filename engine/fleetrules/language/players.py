"""Fills a player's number into terms, and finds the players who have the same fleet.

A rule may read `player`, but nothing that checks or searches layouts knows of players. So such a
rule gets a term for each player when it is loaded, in which all that the number settles is folded.
"""

from collections.abc import Sequence

from fleetrules.geometry.topology import Topology
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Kind, Rule
from fleetrules.model.terms import Const, Reads, Term, Type


def filled(term: Term, player: int, topology: Topology) -> Term:
    """The term as it is for one player. The parts that do not read `player` stay as they are."""
    if not term.reads & Reads.PLAYER:
        return term
    if isinstance(term, t.SceneValue):
        return Const(term.span, term.type, player if term.name == "player" else player == 0)
    return folded(term.with_children(lambda child: filled(child, player, topology)), topology)


def folded(term: Term, topology: Topology) -> Term:
    """The term without what its constant children settle."""
    if not term.reads and not term.free:
        return Const(term.span, term.type, closure(term, topology)(Scene()))
    match term:
        case t.If(test=Const(value=holds)):
            return term.then if holds else term.otherwise
        case t.Logic(word=word, operands=operands):
            # One true operand decides an `or`, and one false operand an `and`.
            deciding = word == "or"
            if any(isinstance(each, Const) and each.value == deciding for each in operands):
                return Const(term.span, Type.TRUTH, deciding)
            rest = tuple(each for each in operands if not isinstance(each, Const))
            return rest[0] if len(rest) == 1 else t.Logic(term.span, word, rest)
        case t.Fold(word="all", body=Const(value=True)):
            return Const(term.span, Type.TRUTH, True)
        case t.Fold(word="any", body=Const(value=False)):
            return Const(term.span, Type.TRUTH, False)
    return term


def for_each(term: Term, players: int, topology: Topology) -> tuple[Term, ...]:
    """The term for each player, or just one term if it comes to the same for all."""
    if not term.reads & Reads.PLAYER:
        return (term,)
    terms = tuple(filled(term, player, topology) for player in range(players))
    return terms if len(set(map(t.form_of, terms))) > 1 else terms[:1]


def alike(kinds: Sequence[Kind], rules: Sequence[Rule]) -> list[int]:
    """For each player, the first player who has the same counts and rules."""
    forms = [map(t.form_of, rule.by_player) for rule in rules if rule.by_player]
    fleets = list(zip(*(kind.counts for kind in kinds), *forms, strict=True))
    return [fleets.index(fleet) for fleet in fleets]
