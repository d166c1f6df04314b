"""The type checker: it turns the syntax of an expression into a term of model/terms.py.

On the way it evaluates constant parts, and refuses what would take too long to evaluate.
language/names.py has already said what each name stands for.

This file has the entry points, of which `check` is the usual one. Read checker.py next. Each other
module takes some sorts of expression, and calls `TypeChecker.infer` for their parts.
"""

from collections.abc import Mapping
from dataclasses import replace

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language import hints
from fleetrules.language.scope import LET, AlreadyReported, Context, Scope, TooManyMistakes
from fleetrules.language.symbols import Symbol
from fleetrules.language.typecheck import calls, lets, operators, places, values
from fleetrules.language.typecheck.checker import TypeChecker
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Let
from fleetrules.model.terms import Const, Reads, Term, Type, Variable


def check(node: s.Expr, wanted: Type, scope: Scope, context: Context) -> Term:
    """The term for an expression that must have the wanted type."""
    checker = _checker(node, wanted, scope, context)
    term = checker.expect(node, wanted)
    if context.why_hidden and term.reads & Reads.HIDDEN:
        raise hints.hidden_fleet(term, node.span, scope, context)
    return _within_limits(checker, node, term)


def first_value(node: s.Expr, scope: Scope, context: Context) -> Const:
    """The constant that a `var` starts as."""
    term = any_constant(node, scope, context)
    if term.type not in (Type.NUMBER, Type.TRUTH, Type.PLACE):
        message = f"a variable holds a number, a condition or a place, not {term.type.value}"
        raise RuleError.at(node.span, message)
    if term.type is Type.NUMBER and abs(term.value) > limits.LARGEST:
        raise RuleError.at(node.span, f"this number is past the limit of {limits.DIGITS} digits")
    return term


def any_constant(node: s.Expr, scope: Scope, context: Context) -> Const:
    """A constant of whatever type it has, in a context that may read nothing."""
    checker = _checker(node, None, scope, context)
    term = checker.folded(_within_limits(checker, node, checker.infer(node)))
    if not isinstance(term, Const):
        raise AlreadyReported
    return term


def own_kinds(node: s.Expr, scope: Scope, context: Context) -> frozenset[int]:
    """The kinds of ship that a `move` is for."""
    checker = _checker(node, Type.SHIPS, scope, context)
    kinds = checker.own_kinds(checker.infer(node, Type.SHIPS))
    if kinds is None:
        hint = "write `own`, `own.KIND`, or several of those joined by `|`"
        raise RuleError.at(node.span, "a move is for the player's own ships", hint)
    return kinds


def constant(node: s.Expr, wanted: Type, scope: Scope, context: Context) -> int:
    """The value of a number or a place, in a context that may read nothing."""
    checker = _checker(node, wanted, scope, context)
    term = checker.folded(_within_limits(checker, node, checker.expect(node, wanted)))
    if not isinstance(term, Const):
        raise AlreadyReported
    value: int = term.value
    return value


def check_said(node: s.Expr, scope: Scope, context: Context) -> Term:
    """The term for an expression that stands between braces in a reply."""
    checker = _checker(node, None, scope, context)
    term = checker.infer(node, Type.TEXT)
    if term.type is Type.SHIPS:
        term = checker.one_ship(term) or term
    if term.type in (Type.PAIRS, Type.PLACES, Type.SHIPS):
        message = f"a reply cannot say {term.type.value}"
        raise RuleError.at(node.span, message, "say a number, as with `count(…)`")
    return _within_limits(checker, node, term)


def check_let(node: s.Expr, scope: Scope, context: Context, is_used: bool) -> Let:
    checker = _checker(node, None, scope, context)
    term = checker.infer(node, Type.TEXT if lets.is_text(node, scope) else None)
    texts = lets.quotes(term)
    if not is_used:
        lets.check_unused(checker, texts)
    term = _within_limits(checker, node, term)
    if not texts:
        term = checker.folded(term)
    return Let(
        term,
        parts=len(term.walk()),
        needs=checker.needs,
        is_quoted=bool(texts),
        is_made_from_ships=lets.is_made_from_ships(node, scope),
    )


def guess(node: s.Expr, scope: Scope, variables: Mapping[Symbol, Type]) -> Term | None:
    """The term for a part of an expression, for editors. It is None if the part has a mistake."""
    checker = TypeChecker(replace(scope, diagnostics=[]), LET, _infer)
    for slot, (symbol, type_) in enumerate(variables.items()):
        checker.variables[symbol] = Variable(node.span, type_, slot)
    try:
        return checker.infer(node)
    except (RuleError, AlreadyReported, TooManyMistakes):
        return None


def _checker(node: s.Expr, wanted: Type | None, scope: Scope, context: Context) -> TypeChecker:
    scope.wanted[node.span] = wanted, context
    return TypeChecker(scope, context, _infer)


def _within_limits(checker: TypeChecker, node: s.Expr, term: Term) -> Term:
    """Return the term, after checking its depth and adding its work to the ruleset's total."""
    if checker.has_lets and lets.depth(term) > limits.NESTING:
        message = (
            f"with its lets written out, this is nested deeper than the limit of {limits.NESTING}"
        )
        raise RuleError.at(node.span, message)
    scope = checker.scope
    before, scope.work = scope.work, scope.work + checker.costs.of(term).work
    if before <= limits.TOTAL_WORK < scope.work:
        raise RuleError.at(
            node.span,
            f"the expressions up to here may take more than the limit of {limits.TOTAL_WORK:,} "
            "steps on one layout",
        )
    return term


def _infer(checker: TypeChecker, node: s.Expr, wanted: Type | None) -> Term:
    match node:
        case s.Number(value=number):
            return Const(node.span, Type.NUMBER, number)
        case s.Text(value=text) if wanted is Type.TEXT:
            return Const(node.span, Type.TEXT, text)
        case s.Text():
            return places.quoted(checker, node.value, node.span, wanted)
        case s.Map():
            return places.drawn(checker, node)
        case s.List():
            return places.listed(checker, node)
        case s.Name():
            return values.named(checker, node, wanted)
        case s.Attribute():
            return values.attribute(checker, node)
        case s.Group(inner=inner):
            return _infer(checker, inner, wanted)
        case s.Unary():
            return operators.unary(checker, node)
        case s.Chain():
            return operators.chain(checker, node)
        case s.Conditional():
            return operators.conditional(checker, node, wanted)
        case s.Call():
            return calls.call(checker, node, wanted)
        case s.Fold():
            return calls.fold(checker, node)
    raise AssertionError(node)
