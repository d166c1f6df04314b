"""Type-checks operators: logic, arithmetic, operations on places and kinds, and `a if c else b`."""

from functools import partial
from itertools import repeat

from fleetrules.errors import RuleError
from fleetrules.language import hints
from fleetrules.language.inherited import is_no_number
from fleetrules.language.scope import SIZE, AlreadyReported
from fleetrules.language.typecheck import lets
from fleetrules.language.typecheck.checker import TypeChecker, all_found
from fleetrules.language.typecheck.comparisons import comparisons
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Const, Term, Type

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES, DIRECTION = Type


def unary(checker: TypeChecker, node: s.Unary) -> Term:
    if node.operator == "not":
        return checker.finish(t.Not(node.span, checker.expect(node.operand, TRUTH)))
    return checker.finish(t.minus(node.span, checker.expect(node.operand, NUMBER)))


def conditional(checker: TypeChecker, node: s.Conditional, wanted: Type | None) -> Term:
    if checker.context is SIZE and any(map(is_no_number, s.choices(node))):
        return _chosen_number(checker, node)
    steps = [partial(checker.expect, node.condition, TRUTH)]
    steps += [partial(checker.infer, branch, wanted) for branch in (node.then, node.otherwise)]
    test, then, otherwise = all_found([checker.scope.attempt(step) for step in steps])
    type_ = then.type
    if wanted in (NUMBER, TRUTH, PLACE):
        type_ = wanted
    elif type_ is not otherwise.type and type_ in (SHIP, SHIPS):
        type_ = SHIP if wanted is SHIP else PLACE
    then, otherwise = checker.convert(then, type_), checker.convert(otherwise, type_)
    if type_ is TEXT and isinstance(test, Const):
        # Quoted text keeps its own span, since a let may yet have it read as a place.
        return then if test.value else otherwise
    return checker.finish(t.If(node.span, test, then, otherwise))


def _chosen_number(checker: TypeChecker, node: s.Conditional) -> Term:
    """Check a choice between a number and a word such as `none`, where a number is needed.

    For example, `inherited + 5` over `limit: 30 if timed else none` is fine if `timed` is true.
    """
    test = checker.folded(checker.expect(node.condition, TRUTH))
    if not isinstance(test, Const):
        raise AlreadyReported
    chosen = s.ungrouped(node.then if test.value else node.otherwise)
    if is_no_number(chosen):
        message = f"`{chosen.span.text}` is chosen here, which is no number to calculate with"
        raise RuleError.at(chosen.span, message)
    return checker.expect(chosen, NUMBER)


def chain(checker: TypeChecker, node: s.Chain) -> Term:
    first, span = node.operators[0], node.span
    if first in ("and", "or"):
        operands = tuple(checker.each(node.operands, repeat(TRUTH)))
        return checker.finish(t.Logic(span, "and" if first == "and" else "or", operands))
    terms = _operands(checker, node)
    if first in (*words.COMPARISONS, "in", "not in"):
        parts = comparisons(checker, node, terms)
        return parts[0] if len(parts) == 1 else checker.finish(t.Logic(span, "and", tuple(parts)))
    if terms[0].type is NUMBER and first not in "|&":
        return _arithmetic(checker, node, terms)
    return _set_operation(checker, node, terms)


def _operands(checker: TypeChecker, node: s.Chain) -> list[Term]:
    """Check the operands. Unknown names go last, since the others tell which type they lack."""
    scope, operands = checker.scope, list(map(s.ungrouped, node.operands))
    has_name = any(lets.is_ships_name(operand, scope) for operand in operands)
    terms: list[Term | None] = []
    for operand in operands:
        guide = TEXT if has_name and lets.is_text(operand, scope) else None
        is_known = not checker.is_unknown(operand)
        terms.append(scope.attempt(partial(checker.infer, operand, guide)) if is_known else None)
    for at, operand in enumerate(operands):
        if checker.is_unknown(operand):
            scope.attempt(partial(checker.infer, operand, hints.operand_type(node, at, terms)))
    return all_found(terms)


def _arithmetic(checker: TypeChecker, node: s.Chain, terms: list[Term]) -> Term:
    terms = [checker.convert(term, NUMBER) for term in terms]
    for at, operator in enumerate(node.operators, 1):
        if operator in ("//", "%"):
            checker.scope.work += checker.costs.of(terms[at]).work
            terms[at] = divisor = checker.folded(terms[at])
            if not isinstance(divisor, Const) or divisor.value == 0:
                raise RuleError.at(divisor.span, "a divisor must be a constant other than 0")
    return checker.finish(t.Arithmetic(node.span, node.operators, tuple(terms)))


def _set_operation(checker: TypeChecker, node: s.Chain, terms: list[Term]) -> Term:
    operators, span = node.operators, node.span
    if any(operator not in words.SET_OPERATORS for operator in operators):
        if terms[0].type is PLACE and "+" in operators:
            raise RuleError.at(span, "`+` adds numbers", "join places with `|`")
        raise hints.mismatch(terms[0], NUMBER, checker.scope, checker.context)
    fleets = [term.kinds for term in terms if isinstance(term, t.Fleet)]
    if len(fleets) == len(terms):
        return t.Fleet(span, _joined(operators, fleets))
    own = [kinds for kinds in map(checker.own_kinds, terms) if kinds is not None]
    if len(own) == len(terms) and any(isinstance(term, t.OwnFleet) for term in terms):
        return t.OwnFleet(span, _joined(operators, own))
    places = tuple(checker.convert(term, PLACE) for term in terms)
    return checker.finish(t.SetOperation(span, operators, places))


def _joined(operators: tuple[str, ...], fleets: list[frozenset[int]]) -> frozenset[int]:
    kinds = fleets[0]
    for operator, others in zip(operators, fleets[1:], strict=True):
        kinds = words.SET_OPERATORS[operator](kinds, others)
    return kinds
