"""Rewrites a term into an equal one that is easier to say.

What params have settled is left out. A "not" is moved inwards until it stands before a single
fact. A question about several ships at once becomes a loop over them, and a loop over just one ship
a question about that ship. The result is for putting into words only: it may have the two operators
of a range, and values that stand for lets.
"""

from dataclasses import replace
from itertools import count

from fleetrules.language.players import folded
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Clause, Const, Term, Type

# Whether a number is, or is not, within a range. The right side is the pair of its ends.
WITHIN, OUTSIDE = "within", "outside"
_OPPOSITE = {"==": "!=", "<": ">=", ">": "<=", WITHIN: OUTSIDE, "and": "or", "all": "any"}
_OPPOSITE |= {second: first for first, second in _OPPOSITE.items()}
# The comparison that holds with its two sides swapped.
_SWAPPED = {"==": "==", "!=": "!=", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
# The loops whose value is that of their constant body, whatever they go over.
_SETTLED = (("all", True), ("any", False), ("sum", 0), ("union", 0))


def opposite(term: Term) -> Term:
    """The condition that holds just where this one does not."""
    match term:
        case t.Not():
            return term.operand
        case Const():
            return replace(term, value=not term.value)
        case t.Compare():
            return replace(term, operator=_OPPOSITE[term.operator])
        case t.Logic():
            parts = tuple(map(opposite, term.operands))
            return replace(term, word=_OPPOSITE[term.word], operands=parts)  # type: ignore[arg-type]
        case t.Fold():
            return replace(term, word=_OPPOSITE[term.word], body=opposite(term.body))  # type: ignore[arg-type]
        case t.If():
            return replace(term, then=opposite(term.then), otherwise=opposite(term.otherwise))
    return t.Not(term.span, term)


def named_let(term: Term, ruleset: Ruleset) -> str | None:
    """The name of the let that this term is a use of, if its author has given that let a text."""
    if term.span.end - term.span.start > max(map(len, ruleset.texts), default=0):
        return None
    name = term.span.text
    if name not in ruleset.texts or name not in ruleset.lets or isinstance(term, t.Variable):
        return None
    # A conversion has the span of what it converts.
    is_use = all(child.span != term.span for child in term.children())
    is_worth_a_name = term.type is Type.PLACE or (
        term.type in (Type.NUMBER, Type.TRUTH) and not isinstance(term, Const)
    )
    return name if is_use and is_worth_a_name else None


def simplified(term: Term, ruleset: Ruleset) -> Term:
    return _Simplifier(ruleset).whole(term)


class _Simplifier:
    def __init__(self, ruleset: Ruleset) -> None:
        self._ruleset = ruleset
        self._all = frozenset(range(len(ruleset.kinds)))
        self._has_vital = any(shape.vital for kind in ruleset.kinds for shape in kind.shapes)
        # The slots of the term's own loops count up from 0.
        self._slots = count(-1, -1)

    def whole(self, term: Term) -> Term:
        if name := named_let(term, self._ruleset):
            return t.Remembered(term.span, term.type, name)
        return self._part(term.with_children(self.whole))

    def _part(self, term: Term) -> Term:
        """The simplest form of a term whose children are simple already."""
        span = term.span
        match term:
            case t.SceneValue(name="own"):
                return t.OwnFleet(span, self._all)
            case t.SceneValue(name="occupied"):
                return self._part(t.CellsOf(span, t.Fleet(span, self._all)))
            case t.CellsOf(ships=t.Fleet(kinds=kinds) | t.OwnFleet(kinds=kinds)) if not kinds:
                return Const(span, Type.PLACE, 0)
            case t.CellsOf() if sole := self._sole(term.ships):
                return replace(term, ships=sole)
            case t.Count():
                slots = [
                    next(self._slots) for _ in range(2 if term.items.type is Type.PAIRS else 1)
                ]
                return self._part(t.fold(span, "count", term, [Clause(tuple(slots), term.items)]))
            case t.Attribute(name="vital") if not self._has_vital:
                return Const(span, Type.PLACE, 0)
            case t.OfKind() if term.kinds in (self._all, frozenset()):
                return Const(span, Type.TRUTH, bool(term.kinds))
            case t.Not():
                return opposite(term.operand)
            case t.Compare():
                return self._comparison(term)
            case t.If(then=Const(sort=Type.TRUTH, value=holds)):
                test = term.test if holds else opposite(term.test)
                return self._logic(t.Logic(span, "or" if holds else "and", (test, term.otherwise)))
            case t.If(otherwise=Const(sort=Type.TRUTH)):
                return self._part(t.If(span, opposite(term.test), term.otherwise, term.then))
            case t.Logic():
                return self._logic(term)
            case t.Arithmetic() | t.SetOperation():
                return self._chain(term)
            case t.Call() if term.type is Type.TRUTH:
                return self._relation(term)
            case t.Fold():
                return self._fold(term)
        return self._folded(term)

    def _folded(self, term: Term) -> Term:
        if isinstance(term, t.If | t.Logic) or all(isinstance(c, Const) for c in term.children()):
            return folded(term, self._ruleset.topology)
        return term

    def _sole(self, ships: Term) -> Term | None:
        """The one ship that a collection always holds, if it does."""
        if isinstance(ships, t.Fleet | t.OwnFleet) and len(ships.kinds) == 1:
            (number,) = ships.kinds
            # Even in the rulebook of one player, the enemy's fleet may be meant.
            if set(self._ruleset.kinds[number].counts) == {(1, 1)}:
                return (t.Sole if isinstance(ships, t.Fleet) else t.OwnSole)(ships.span, number)
        return None

    def _comparison(self, term: t.Compare) -> Term:
        if isinstance(term.left, Const):
            if isinstance(term.right, Const):
                return self._folded(term)
            term = t.Compare(term.span, _SWAPPED[term.operator], term.right, term.left)
        if term.left.type is Type.TRUTH and isinstance(term.right, Const):
            is_same = term.right.value == (term.operator == "==")
            return term.left if is_same else opposite(term.left)
        return term

    def _logic(self, term: t.Logic) -> Term:
        parts: list[Term] = []
        for part in term.operands:
            parts += (
                part.operands if isinstance(part, t.Logic) and part.word == term.word else [part]
            )
        if all(isinstance(part, Const) for part in parts):
            return self._folded(term)
        if len(parts) == 2 and (within := _range(term.word, *parts)):
            return within
        return self._folded(replace(term, operands=tuple(parts)))

    def _chain(self, term: t.Arithmetic | t.SetOperation) -> Term:
        """The chain without the operands that change nothing."""
        idle = {"+": 0, "-": 0, "*": 1, "//": 1, "|": 0, "&": self._ruleset.topology.full}
        steps = [
            (operator, operand)
            for operator, operand in zip(term.operators, term.operands[1:], strict=True)
            if not (isinstance(operand, Const) and operand.value == idle.get(operator))
        ]
        first = term.operands[0]
        while steps and isinstance(first, Const) and isinstance(steps[0][1], Const):
            operator, operand = steps.pop(0)
            first = self._folded(replace(term, operators=(operator,), operands=(first, operand)))
        if not steps:
            return first
        operators, operands = zip(*steps, strict=True)
        return replace(term, operators=operators, operands=(first, *operands))

    def _relation(self, call: t.Call) -> Term:
        """`overlaps` and its like, as a loop over several ships where that means the same."""
        function, (first, second) = call.function, call.args
        if function is not words.INSIDE and any(map(is_never, call.args)):
            return Const(call.span, Type.TRUTH, False)
        loops_at = {
            words.OVERLAPS: (0, 1),
            words.INSIDE: (0,),
            words.TOUCHES: (0, 1) if _are_other_ships(first, second) else (1,),
        }
        for at in loops_at.get(function, ()):
            if isinstance(place := call.args[at], t.CellsOf) and place.ships.type is Type.SHIPS:
                slot, args = next(self._slots), list(call.args)
                args[at] = replace(place, ships=t.Variable(place.span, Type.SHIP, slot))
                body = self._relation(replace(call, args=tuple(args)))
                word = "all" if function is words.INSIDE else "any"
                return t.fold(call.span, word, body, [Clause((slot,), place.ships)])
        return self._folded(call)

    def _fold(self, fold: t.Fold) -> Term:
        clauses = list(map(_with_plain_conditions, fold.clauses))
        if any(map(_is_empty, clauses)):
            return Const(fold.span, fold.type, fold.word == "all" if fold.type is Type.TRUTH else 0)
        if isinstance(fold.body, Const) and (fold.word, fold.body.value) in _SETTLED:
            return fold.body
        (first, *others), body = clauses, fold.body
        if others and fold.type is Type.TRUTH:
            body, others = self._fold(replace(fold, clauses=tuple(others))), []
        if not others and not first.conditions and (sole := self._sole(first.over)):
            return _with_value(body, first.slots[0], sole)
        return replace(fold, body=body, clauses=(first, *others))


def is_never(term: Term) -> bool:
    """Whether a simplified condition never holds, or a simplified place never has a cell."""
    return isinstance(term, Const) and not term.value


def _are_other_ships(first: Term, second: Term) -> bool:
    """Whether two places are ships under fire, of kinds that differ."""
    kinds = []
    for place in first, second:
        match place:
            case t.CellsOf(ships=t.Fleet(kinds=found)):
                kinds.append(found)
            case t.CellsOf(ships=t.Sole(kind=kind)):
                kinds.append(frozenset([kind]))
    return len(kinds) == 2 and not kinds[0] & kinds[1]


def _range(word: str, first: Term, second: Term) -> Term | None:
    """One comparison for two that bound the same number from below and from above."""
    if word == "or":
        within = _range("and", opposite(first), opposite(second))
        return within and opposite(within)
    ends = {}
    for part in first, second:
        match part:
            case t.Compare(operator=">" | ">=" | "<" | "<=" as sign, right=Const(value=value)):
                ends[sign[0]] = value + {">": 1, "<": -1}.get(sign, 0)
    if len(ends) < 2 or ends[">"] >= ends["<"]:
        return None
    assert isinstance(first, t.Compare)
    assert isinstance(second, t.Compare)
    if t.form_of(first.left) != t.form_of(second.left):
        return None
    span = first.span
    return t.Compare(span, WITHIN, first.left, Const(span, Type.NUMBER, (ends[">"], ends["<"])))


def _with_plain_conditions(clause: Clause) -> Clause:
    """The loop with each "and" of its conditions taken apart, and none that always holds."""
    found: list[Term] = []
    for condition in clause.conditions:
        if isinstance(condition, t.Logic) and condition.word == "and":
            found += condition.operands
        elif not (isinstance(condition, Const) and condition.value):
            found.append(condition)
    over = clause.over
    for condition in list(found):
        test = condition.operand if isinstance(condition, t.Not) else condition
        match test, over:
            case t.OfKind(ship=t.Variable(slot=slot)), t.Fleet() | t.OwnFleet() if (
                slot in clause.slots
            ):
                kinds = over.kinds & test.kinds if test is condition else over.kinds - test.kinds
                over = replace(over, kinds=kinds)
                found.remove(condition)
    return Clause(clause.slots, over, tuple(found))


def _is_empty(clause: Clause) -> bool:
    """Whether a loop surely has no items."""
    over = clause.over.ships if isinstance(clause.over, t.Pairs) else clause.over
    match over:
        case t.Fleet(kinds=items) | t.OwnFleet(kinds=items) | Const(value=items) if not items:
            return True
    return any(isinstance(condition, Const) for condition in clause.conditions)


def _with_value(term: Term, slot: int, value: Term) -> Term:
    return term.transform(
        lambda part: value if isinstance(part, t.Variable) and part.slot == slot else part
    )
