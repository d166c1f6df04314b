"""Whether any play could meet `defeat`, put as a condition on the layout alone.

Sinking everything is not the best that a play can do: "three ships are sunk" holds only midway.
So each look at the damage is given the value that suits it: a ship is sunk where that helps the
condition, and unhurt where that helps. The result holds on every layout on which some play meets
the condition. If no valid layout meets it, then no play does; the converse can fail, as it does
for "sunk and not sunk".
"""

from dataclasses import replace

from fleetrules.model.terms import Reads, Term, Type

_PLAY = Reads.DAMAGE | Reads.OWN


class _Unbounded(Exception):
    """A part has no highest or lowest value that shows from its form."""


def at_best(defeat: Term, kinds: int) -> Term:
    """A condition that holds on each layout on which `defeat` can. The fleet has so many kinds."""
    if not defeat.reads & (Reads.FLEET | Reads.OCCUPIED):
        # The shooter's fleet is a valid layout too, so it can take the other's place.
        defeat = _own_as_ships(defeat, frozenset(range(kinds)))
    return _bound(defeat, True)


def _own_as_ships(term: Term, kinds: frozenset[int]) -> Term:
    if Reads.OWN not in term.reads:
        return term
    reads, value = term.reads & ~Reads.OWN | Reads.FLEET, term.value
    if term.op == "own":
        return replace(term, op="fleet", value=kinds, reads=reads)
    if term.op == "fold":
        clauses = (
            replace(
                clause,
                over=_own_as_ships(clause.over, kinds),
                conditions=tuple(_own_as_ships(test, kinds) for test in clause.conditions),
            )
            for clause in value.clauses
        )
        value = replace(value, clauses=tuple(clauses))
    args = tuple(_own_as_ships(arg, kinds) for arg in term.args)
    return replace(term, value=value, args=args, reads=reads)


def _bound(term: Term, upper: bool) -> Term:
    """A term that no play takes this one above, or below. True is above false."""
    if not term.reads & _PLAY:
        return term
    try:
        return replace(_by_form(term, upper), reads=term.reads & ~_PLAY)
    except _Unbounded:
        if term.type is not Type.TRUTH:
            raise
        return Term("const", Type.TRUTH, term.span, upper)


def _by_form(term: Term, upper: bool) -> Term:
    def over(*directions: bool) -> Term:
        return replace(term, args=tuple(map(_bound, term.args, directions)))

    alike = [upper] * len(term.args)
    match term.op, term.value:
        case "attribute", "hits" if not term.args[0].reads & _PLAY:
            return replace(term, value="size") if upper else Term("const", term.type, term.span, 0)
        case "and" | "or", _:
            return over(*alike)
        case "not" | "minus", _:
            return over(not upper)
        case "compare", _ if term.args[0].type is Type.NUMBER:
            return _comparison(term, upper)
        case "chain", ("+" | "-", *_) if term.type is Type.NUMBER:
            return over(upper, *(upper == (operator == "+") for operator in term.value))
        case "chain", ("*" | "//", *_) if "%" not in term.value and _never_negative(term):
            return over(*alike)
        case "if", _ if term.type in (Type.NUMBER, Type.TRUTH):
            return _choice(term, upper)
        case "fold", _:
            return _fold(term, upper)
    raise _Unbounded


def _comparison(term: Term, upper: bool) -> Term:
    def by(operator: str) -> Term:
        left_upper = upper == (operator in (">", ">="))
        sides = _bound(term.args[0], left_upper), _bound(term.args[1], not left_upper)
        return replace(term, value=operator, args=sides, reads=term.reads & ~_PLAY)

    if term.value == "==":
        return replace(term, op="and", value=None, args=(by("<="), by(">=")))
    if term.value == "!=":
        return replace(term, op="or", value=None, args=(by("<"), by(">")))
    return by(term.value)


def _choice(term: Term, upper: bool) -> Term:
    test, then, otherwise = term.args[0], *(_bound(arg, upper) for arg in term.args[1:])
    if not test.reads & _PLAY:
        return replace(term, args=(test, then, otherwise))
    if term.type is Type.TRUTH:
        return replace(term, op="or" if upper else "and", args=(then, otherwise))
    better = Term("compare", Type.TRUTH, term.span, ">" if upper else "<", (then, otherwise))
    is_better = replace(better, reads=term.reads & ~_PLAY, free=term.free)
    return replace(term, args=(is_better, then, otherwise))


def _fold(term: Term, upper: bool) -> Term:
    word, (body,), clauses = term.value.word, term.args, term.value.clauses
    if any(clause.over.reads & _PLAY for clause in clauses):
        raise _Unbounded
    # More rounds can only raise `any` and `count`, and only lower `all` and `none`.
    more_rounds = upper != (word in ("all", "none"))
    play_picks = any(test.reads & _PLAY for clause in clauses for test in clause.conditions)
    if play_picks and (word == "min" or (word in ("sum", "max") and not _never_negative(body))):
        raise _Unbounded
    bounded = tuple(
        replace(clause, conditions=tuple(_bound(test, more_rounds) for test in clause.conditions))
        for clause in clauses
    )
    body = _bound(body, upper != (word == "none"))
    return replace(term, value=replace(term.value, clauses=bounded), args=(body,))


def _never_negative(term: Term) -> bool:
    match term.op:
        case "const":
            return bool(term.value >= 0)
        case "table":
            return all(number >= 0 for number in term.value)
        case "chain":
            return "-" not in term.value and all(map(_never_negative, term.args))
        case "if":
            return all(map(_never_negative, term.args[1:]))
        case "fold":
            return term.value.word == "count" or _never_negative(term.args[0])
    return term.op in ("attribute", "count", "call")
