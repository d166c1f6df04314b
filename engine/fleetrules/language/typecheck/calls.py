"""Type-checks calls such as `row(1)`, and loops such as `all(… for s in ships)`."""

from itertools import repeat

from fleetrules.errors import RuleError
from fleetrules.language import hints
from fleetrules.language.symbols import Sort, Symbol
from fleetrules.language.typecheck import places
from fleetrules.language.typecheck.checker import TypeChecker
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Clause, Const, Function, Term, Type
from fleetrules.wording import choices, listing, plural

NUMBER, TRUTH, TEXT, SHIP, SHIPS, PAIRS, PLACE, PLACES, DIRECTION = Type
# For each type of collection, the types of the variables of a loop over it.
ITEMS = {SHIPS: (SHIP,), PAIRS: (SHIP, SHIP), PLACES: (PLACE,)}
# `for ship in ships` and `for row in rows` are too natural to refuse.
_FREE_FOR_LOOPS = ("ship", "row", "column")


def call(checker: TypeChecker, node: s.Call, wanted: Type | None) -> Term:
    word, span = node.name.word, node.span
    checker.need_function(node.name, wanted)
    if word in ("count", "pairs"):
        checker.need_board(node.name.span)
        _need_arity(node, [1])
        if word == "count":
            return checker.finish(t.Count(span, _collection(checker, node.arguments[0])))
        return checker.finish(t.Pairs(span, checker.expect(node.arguments[0], SHIPS)))
    if word not in words.FUNCTIONS:
        raise hints.wrong_brackets(node.name, span)
    signatures = words.FUNCTIONS[word]
    if any(PLACE in (function.result, *function.parameters) for function in signatures):
        checker.need_board(node.name.span)
    _need_arity(node, [len(function.parameters) for function in signatures])
    function, *others = (f for f in signatures if len(f.parameters) == len(node.arguments))
    if function.needs_squares:
        checker.need_squares(node.name)
    if others:
        return _row_or_column(checker, node, function, others[0])
    return checker.finish(
        t.Call(span, function, tuple(checker.each(node.arguments, function.parameters)))
    )


def _need_arity(node: s.Call, arities: list[int]) -> None:
    word, given = node.name.word, len(node.arguments)
    if given not in arities:
        *fewer, most = sorted(set(arities))
        takes = listing([*map(str, fewer), plural(most, "value")], "or")
        hint = (
            f"or a loop, as in `{word}(… for s in ships)`"
            if word in words.FUNCTIONS.keys() & words.FOLDS
            else ""
        )
        raise RuleError.at(node.span, f"`{word}` takes {takes}, not {given}", hint)


def _row_or_column(
    checker: TypeChecker, node: s.Call, by_number: Function, of_place: Function
) -> Term:
    """Check `row(…)` or `column(…)`, which takes either a number or a place."""
    word, scope, written = node.name.word, checker.scope, s.ungrouped(node.arguments[0])
    # The guide only settles what a mistake is taken for: `column("B")` is no attempt at a place.
    guide = None
    if isinstance(written, s.Text):
        guide = PLACE if places.looks_like_place(written.value, written.span, scope) else NUMBER
    elif isinstance(written, s.Name) and checker.is_unknown(written):
        guide = PLACE if hints.is_near_a_place(written.word, checker.surroundings) else NUMBER
    argument = checker.infer(written, guide)
    if argument.type in (PLACE, SHIP, SHIPS):
        return checker.finish(t.Call(node.span, of_place, (checker.convert(argument, PLACE),)))
    number = checker.convert(argument, NUMBER)
    count = scope.topology.height if word == "row" else scope.topology.width
    if isinstance(number, Const) and scope.labels and not 1 <= number.value <= count:
        hint = f"{word}s run from 1 to {count}"
        raise RuleError.at(node.span, f"{word} {number.value} is not on the board", hint)
    return checker.finish(t.Call(node.span, by_number, (number,)))


def fold(checker: TypeChecker, node: s.Fold) -> Term:
    word, outer = node.name.word, checker.variables
    if word in words.FOLDS:
        checker.need_function(node.name)
    else:
        message = (
            f"`{word}` takes no loop"
            if checker.meaning(node.name)
            else f"no function named `{word}`"
        )
        raise RuleError.at(node.name.span, message, choices(word, words.FOLDS))
    wanted, _ = words.FOLDS[word]
    checker.variables = dict(outer)
    try:
        clauses = [_clause(checker, loop) for loop in node.loops]
        body = checker.expect(node.body, wanted) if wanted else checker.infer(node.body)
    finally:
        checker.variables = outer
    if not wanted and (not isinstance(body, t.Variable) or body.slot < len(outer)):
        name = node.loops[-1].names[0].word
        hint = f"put the condition after `if`: `count({name} for {name} in … if …)`"
        raise RuleError.at(node.body.span, "`count` counts its loop variable", hint)
    return checker.finish(t.fold(node.span, word, body, clauses))


def _collection(checker: TypeChecker, node: s.Expr) -> Term:
    term = checker.infer(node, PLACES)
    if term.type not in ITEMS:
        message = (
            f"expected ships, pairs, `rows`, `columns` or a list, but this is {term.type.value}"
        )
        hint = "`cells(…)` counts the cells of a place" if term.type is PLACE else ""
        raise RuleError.at(node.span, message, hints.plural_meant(term, checker.context) or hint)
    return term


def _clause(checker: TypeChecker, loop: s.Loop) -> Clause:
    over = _collection(checker, loop.over)
    types = ITEMS[over.type]
    if len(loop.names) != len(types):
        hint = "write `for a, b in pairs(…)`" if len(types) == 2 else "two names go with `pairs`"
        raise RuleError.at(loop.span, f"this loop takes {plural(len(types), 'name')}", hint)
    first = len(checker.variables)
    for at, (name, type_) in enumerate(zip(loop.names, types, strict=True)):
        is_reserved = name.word in words.RESERVED and name.word not in _FREE_FOR_LOOPS
        if is_reserved or any(name.word == other.word for other in loop.names[:at]):
            raise RuleError.at(name.span, f"the name `{name.word}` is taken", "choose another")
        symbol = Symbol(name.word, Sort.VARIABLE, name.span)
        checker.variables[symbol] = t.Variable(name.span, type_, first + at)
    conditions = checker.each(loop.conditions, repeat(TRUTH))
    return Clause(tuple(range(first, len(checker.variables))), over, tuple(conditions))
