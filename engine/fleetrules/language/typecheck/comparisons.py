"""Type-checks comparisons: `==`, `<` and their like, and `in`."""

from dataclasses import replace
from itertools import pairwise

from fleetrules.errors import RuleError
from fleetrules.language import hints
from fleetrules.language.scope import AlreadyReported, Scope
from fleetrules.language.symbols import Sort
from fleetrules.language.typecheck import lets
from fleetrules.language.typecheck.checker import TypeChecker
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Const, Term, Type
from fleetrules.spans import Span
from fleetrules.wording import choices, shorten

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES, DIRECTION = Type


def comparisons(checker: TypeChecker, node: s.Chain, operands: list[Term]) -> list[Term]:
    """A condition for each operator of the chain."""
    parts = []
    for at, (before, after) in enumerate(pairwise(node.operands)):
        span = Span(node.span.source, before.span.start, after.span.end)
        operator, left, right = node.operators[at], operands[at], operands[at + 1]
        if operator in ("in", "not in"):
            parts.append(
                _negated_if_needed(checker, operator, _member(checker, left, right, after, span))
            )
        elif operator in ("==", "!="):
            parts.append(_equality(checker, operator, left, right, span))
        else:
            parts.append(_compare(checker, operator, left, right, NUMBER, span))
    return parts


def _negated_if_needed(checker: TypeChecker, operator: str, condition: Term) -> Term:
    """The condition, or its opposite if the operator is `not in` or `!=`."""
    if operator in ("not in", "!="):
        return checker.finish(t.Not(condition.span, condition, is_infix=True))
    return condition


def _compare(
    checker: TypeChecker, operator: str, left: Term, right: Term, type_: Type, span: Span
) -> Term:
    left, right = checker.convert(left, type_), checker.convert(right, type_)
    return checker.finish(t.Compare(span, operator, left, right))


def _equality(checker: TypeChecker, operator: str, left: Term, right: Term, span: Span) -> Term:
    if left.type is right.type is TEXT:
        return _same_name(checker, operator, left, right, span)
    if {left.type, right.type} == {SHIP, SHIPS}:
        ship, ships = (left, right) if left.type is SHIP else (right, left)
        sole = checker.one_ship(ships)
        if isinstance(sole, t.Sole) and not checker.has_read_own:
            of_kind = checker.finish(t.OfKind(span, ship, frozenset([sole.kind])))
            return _negated_if_needed(checker, operator, of_kind)
        if sole and checker.has_read_own:
            # A ship of `own` is another ship, even if it lies on the same cells.
            return _compare(checker, operator, ship, sole, SHIP, span)
        # With the ships on the left, this compares their cells, whatever their number.
        if not sole and ship is left:
            why = hints.not_one_ship(ships, checker.scope)
            message = "one ship is never equal to ships" + (f", and {why}" if why else "")
            raise RuleError.at(span, message, "ask with `in`")
    type_ = left.type if left.type in (NUMBER, TRUTH, TEXT, DIRECTION) else PLACE
    if right.type is NUMBER or left.type is right.type is SHIP:
        type_ = right.type
    return _compare(checker, operator, left, right, type_, span)


def _same_name(checker: TypeChecker, operator: str, left: Term, right: Term, span: Span) -> Term:
    """Compare two texts, each of which is a ship's `.name` or a kind's name in quotes."""
    scope = checker.scope
    for text, name in ((right, left), (left, right)):
        if isinstance(text, Const):
            titles = [kind.title for kind in scope.kinds]
            same = t.is_named(span, _titled(name, scope), _kinds_named(text, scope), titles)
            return _negated_if_needed(checker, operator, same)
    return _compare(checker, operator, _titled(left, scope), _titled(right, scope), TEXT, span)


def _titled(text: Term, scope: Scope) -> Term:
    """The text with each kind's title, which `.name` gives, in the place of its identifier."""
    if isinstance(text, t.If):
        return replace(
            text, then=_titled(text.then, scope), otherwise=_titled(text.otherwise, scope)
        )
    if isinstance(text, Const):
        for kind in scope.kinds:
            if kind.name == text.value:
                scope.quoted_kinds[text.span] = kind.name
                return replace(text, value=kind.title)
    return text


def _kinds_named(text: Const, scope: Scope) -> frozenset[int]:
    """The kind with this identifier, or else those with this title."""
    name, known = text.value, scope.names.of_sort(Sort.KIND)
    kinds = [number for number, kind in enumerate(scope.kinds) if kind.name == name]
    if kinds:
        scope.quoted_kinds[text.span] = name
    kinds = kinds or [number for number, kind in enumerate(scope.kinds) if kind.title == name]
    if kinds:
        return frozenset(kinds)
    # A kind with a mistake has no known title.
    if len(known) > len(scope.kinds) or scope.doubts.may_give(name):
        raise AlreadyReported
    hint = choices(name, [*known, *(kind.title for kind in scope.kinds)])
    raise RuleError.at(text.span, f"no ship kind named `{shorten(name)}`", hint)


def _member(checker: TypeChecker, left: Term, right: Term, written: s.Expr, span: Span) -> Term:
    """Check `left in right`, which asks for a ship's kind, for a ship, or for cells in a place."""
    # Kinds' names ask for the kind alone, so they serve for the shooter's ships too. Whatever is
    # made from `ships` holds only ships under fire.
    asks_for_side = checker.has_read_own and lets.is_made_from_ships(written, checker.scope)
    if isinstance(right, t.Fleet) and not asks_for_side:
        ship = checker.one_ship(left) if isinstance(left, t.OwnFleet) else left
        if ship and ship.type is SHIP:
            return checker.finish(t.OfKind(span, ship, right.kinds))
    if left.type is SHIP and right.type is SHIPS:
        return checker.finish(t.Member(span, left, right))
    places = checker.convert(left, PLACE), checker.convert(right, PLACE)
    return checker.finish(t.Call(span, words.INSIDE, places))
