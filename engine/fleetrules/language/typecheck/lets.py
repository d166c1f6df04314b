"""Type-checks the uses of lets. A let is checked once, and its term then replaces each use.

Quoted text may be a place or plain text, and only a use can tell which. So a let of nothing but
quoted text keeps it as text, and each use that wants something else reads it as a place.
"""

from dataclasses import replace

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language.scope import AlreadyReported, Scope
from fleetrules.language.symbols import Sort, Symbol
from fleetrules.language.typecheck import places
from fleetrules.language.typecheck.checker import TypeChecker
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Let
from fleetrules.model.terms import Const, Term, Type

_SHIPS = Symbol("ships", Sort.VALUE)


def used(checker: TypeChecker, name: s.Name, let: Let, wanted: Type | None) -> Term:
    """The term for one use of a let."""
    for reads, word in let.needs.items():
        checker.allow(reads, word, name.span)
    term = let.term
    if not isinstance(term, Const):
        _count(checker, name, let)
        term = checker.with_player(_shifted(term, len(checker.variables)))
    if let.is_quoted:
        if wanted is Type.TEXT:
            return term  # With the span of its quotes, whose file has the labels to read it in.
        if wanted not in (Type.NUMBER, Type.TRUTH, Type.DIRECTION):
            term = _as_place(checker, term)
    return replace(term, span=name.span)


def _count(checker: TypeChecker, name: s.Name, let: Let) -> None:
    """Count this use towards the limit on the size of lets, as each let can double another."""
    scope, checker.has_lets = checker.scope, True
    if scope.written_out > limits.LET_PARTS:
        raise AlreadyReported
    scope.written_out += let.parts
    if scope.written_out > limits.LET_PARTS:
        message = f"written out, the lets up to here pass the limit of {limits.LET_PARTS:,} parts"
        raise RuleError.at(name.span, message, "a let counts in full at each use")


def _shifted(term: Term, by: int) -> Term:
    """The term with its loop variables in the slots after those of the loops around it."""

    def shift(part: Term) -> Term:
        if isinstance(part, t.Variable):
            return replace(part, slot=part.slot + by)
        if isinstance(part, t.Fold):
            moved = (replace(c, slots=tuple(slot + by for slot in c.slots)) for c in part.clauses)
            return replace(part, clauses=tuple(moved))
        return part

    return term.transform(shift) if by else term


def depth(term: Term) -> int:
    """How deep its parts nest, where each loop of a fold is a level."""
    deepest, waiting = 0, [(term, 0)]
    while waiting:
        part, level = waiting.pop()
        deepest = max(deepest, level)
        level += len(part.clauses) if isinstance(part, t.Fold) else 1
        waiting += [(child, level) for child in part.children()]
    return deepest


def _let(symbol: Symbol | None, scope: Scope) -> Let | None:
    return scope.lets.get(symbol.name) if symbol and symbol.sort is Sort.LET else None


def is_made_from_ships(node: s.Expr, scope: Scope) -> bool:
    symbols = scope.names.within(node)
    lets = (_let(symbol, scope) for symbol in symbols)
    return _SHIPS in symbols or any(let.is_made_from_ships for let in lets if let)


def is_text(node: s.Expr, scope: Scope) -> bool:
    """Whether it is quoted text, a ship's name, or a choice among such."""
    match node:
        case s.Group(inner=inner):
            return is_text(inner, scope)
        case s.Conditional():
            return is_text(node.then, scope) and is_text(node.otherwise, scope)
        case s.Attribute(name=name):
            return name.word == "name"
        case s.Name():
            let = _let(scope.names.references.get(node.span), scope)
            return let is not None and let.term.type is Type.TEXT
    return isinstance(node, s.Text)


def is_ships_name(node: s.Expr, scope: Scope) -> bool:
    """Whether it may be a ship's `.name`, and so is text that cannot be read as a place."""
    match node:
        case s.Group(inner=inner):
            return is_ships_name(inner, scope)
        case s.Conditional():
            return is_ships_name(node.then, scope) or is_ships_name(node.otherwise, scope)
        case s.Name() if let := _let(scope.names.references.get(node.span), scope):
            return let.term.type is Type.TEXT and not let.is_quoted
    return isinstance(node, s.Attribute) and node.name.word == "name"


def quotes(term: Term) -> list[Const]:
    """The quoted texts that the term chooses among; none if it may be anything else."""
    if isinstance(term, t.If):
        then, otherwise = quotes(term.then), quotes(term.otherwise)
        return then + otherwise if then and otherwise else []
    return [term] if isinstance(term, Const) and term.type is Type.TEXT else []


def _as_place(checker: TypeChecker, term: Term) -> Term:
    if isinstance(term, t.If):
        branches = (_as_place(checker, side) for side in (term.then, term.otherwise))
        return checker.finish(t.If(term.span, term.test, *branches))
    assert isinstance(term, Const)
    return places.quoted(checker, term.value, term.span)


def check_unused(checker: TypeChecker, texts: list[Const]) -> None:
    """Check the quoted texts of an unused let. Any that looks like a place must be a valid one."""
    scope = checker.scope
    for text in texts:
        is_name = text.value in scope.names.declared
        if not is_name and places.looks_like_place(text.value, text.span, scope):
            _as_place(checker, text)
