"""Checks the `on` lines of the `shots` block, and makes an `OnLine` of each.

That includes which actions a line may have, which depends on its event. held_replies.py has those
that depend on `announce`.
"""

from collections.abc import Container
from functools import partial

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.language import held_replies, hints, settings
from fleetrules.language import scope as contexts
from fleetrules.language.held_replies import HeldReplies
from fleetrules.language.merged import Merged
from fleetrules.language.overlay import unknown_event
from fleetrules.language.scope import AlreadyReported, Context, Scope
from fleetrules.language.symbols import Sort
from fleetrules.language.typecheck import check, check_said, guess
from fleetrules.language.typecheck.values import variable_type
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Action, OnLine
from fleetrules.model.terms import Const, Term, Type
from fleetrules.model.words import EVENTS
from fleetrules.wording import listing

# The actions that a line may have only once, and those that `on turn` may have.
ONCE_A_LINE = ("say", "shoot again", "skip turn", "win", "lose")
ON_TURN = ("set", "roll", "say", "tell", "reveal", "expose", "repair", "win", "lose")


def line_of(
    node: s.On, merged: Merged, scope: Scope, held: HeldReplies | None, off: Container[str]
) -> OnLine:
    """Check one line. `off` has the names of the tools that params switch off."""
    context, event = _context(node.event, merged, scope), node.event.word
    settings.once_each(action for action in node.actions if action.word in ONCE_A_LINE)
    condition = None
    if node.condition:
        condition = scope.attempt(partial(check, node.condition, Type.TRUTH, scope, context))
    never_runs = is_off(condition, off) or (event in off and event not in EVENTS)
    written = node.actions[1:] if node.inherits and not node.is_also else node.actions
    for action in written:
        _refuse_misplaced(action, node, context)
        if held and not never_runs:
            held_replies.refuse_action(action, node, context, held)
    actions = [scope.attempt(partial(_action, action, scope, context)) for action in written]
    line = OnLine(
        span=node.span,
        event=event,
        is_also=node.is_also,
        condition=condition,
        actions=tuple(filter(None, actions)),
        inherits=node.inherits,
        is_off=never_runs,
    )
    if context is contexts.UNAIMED:
        _refuse_area(line)
    if not never_runs:
        for checked in line.actions:
            _refuse_impossible_roll(checked)
    return line


def is_off(condition: Term | None, off: Container[str] = ()) -> bool:
    """Whether params alone make the condition false. `off` are tools that are never used."""
    return condition is not None and _constant_truth(condition, off) is False


def _constant_truth(condition: Term, off: Container[str]) -> bool | None:
    """The condition's value if that is the same in every game, and otherwise None."""
    match condition:
        case Const(value=value):
            return bool(value)
        case t.Using(name=name) if name in off:
            return False
        case t.Not(operand=operand):
            return None if (value := _constant_truth(operand, off)) is None else not value
        case t.Logic(word=word, operands=operands):
            values = {_constant_truth(operand, off) for operand in operands}
            # One true operand decides an `or`, and one false operand an `and`.
            deciding = word == "or"
            if deciding in values:
                return deciding
            return None if None in values else not deciding
        case t.If(test=test, then=then, otherwise=otherwise) if (
            _constant_truth(test, off) is not None
        ):
            return _constant_truth(then if _constant_truth(test, off) else otherwise, off)
    return None


def _context(event: s.Name, merged: Merged, scope: Scope) -> Context:
    symbol = scope.names.references.get(event.span)
    if symbol is None:
        if scope.doubts.may_give(event.word):
            raise AlreadyReported
        raise unknown_event(event, merged)
    if symbol.sort is Sort.EVENT:
        return {"miss": contexts.MISS, "turn": contexts.TURN}.get(event.word, contexts.HIT)
    if isinstance(ability := merged.named.get(event.word), s.Ability):
        has_aim = any(option.word == "aim" for option in ability.options)
        return contexts.ABILITY if has_aim else contexts.UNAIMED
    return contexts.WEAPON if symbol.sort is Sort.WEAPON else contexts.MOVE


def _refuse_misplaced(action: s.Option, line: s.On, context: Context) -> None:
    word = action.word
    if word == "inherited":
        message = "`inherited` comes first in its line"
        if line.is_also:
            message = "an `also` line needs no `inherited`, since it hides no other line"
        raise RuleError.at(action.span, message)
    if context is contexts.TURN and word not in ON_TURN:
        hint = f"it may {listing([f'`{allowed}`' for allowed in ON_TURN])}"
        raise RuleError.at(action.span, f"`on turn` cannot `{word}`", hint)


def _action(node: s.Option, scope: Scope, context: Context) -> Action:
    made = partial(Action, span=node.span, word=node.word)
    match node.word, node.values:
        case "say" | "tell", parts:
            values = (
                part.value if isinstance(part, s.Text) else check_said(part, scope, context)
                for part in parts
            )
            return made(values=tuple(values))
        case "set", (s.Name() as name, value):
            wanted = variable_type(name, scope, "be set")
            return made(values=(check(value, wanted, scope, context),), variable=name.word)
        case "roll", (s.Name() as name, among):
            return made(values=_roll(name, among, scope, context), variable=name.word)
        case "shoot again", ():
            return made(values=(Const(node.span, Type.NUMBER, 1),))
        case word, (value,):
            wanted = Type.NUMBER if word == "shoot again" else Type.PLACE
            return made(values=(check(value, wanted, scope, context),))
    return made()


def _roll(name: s.Name, among: s.Expr, scope: Scope, context: Context) -> tuple[Term, ...]:
    """What a variable is rolled among: the two ends of a range, or a place."""
    sort = variable_type(name, scope, "be rolled")
    if sort is Type.TRUTH:
        message = f"`{name.word}` holds a condition, but a roll gives a number or a cell"
        raise RuleError.at(name.span, message, "roll a number in `0..1`, and compare it")
    if isinstance(among, s.Range):
        if sort is Type.PLACE:
            message = f"`{name.word}` holds a place, but a roll in a range gives a number"
            raise RuleError.at(among.span, message, f"start it as one: `var {name.word} = 0`")
        return tuple(check(end, sort, scope, context) for end in (among.low, among.high))
    if sort is Type.NUMBER:
        scope.wanted[among.span] = sort, context  # For an editor, where the `..` is yet to come.
        message = f"`{name.word}` holds a number, so it is rolled in a range such as `1..6`"
        hint = f"to roll a cell of a place, start it as `var {name.word} = nowhere`"
        meant = guess(among, scope, {})
        is_place = meant is not None and meant.type in (Type.PLACE, Type.SHIP, Type.SHIPS)
        raise RuleError.at(among.span, message, hint if is_place else "")
    return (check(among, sort, scope, context),)


def _refuse_impossible_roll(action: Action) -> None:
    """Refuse a roll in a constant range that is empty, or too large for a variable."""
    if action.word != "roll" or len(action.terms) != 2:
        return
    low, high = action.terms
    for end in (low, high):
        if isinstance(end, Const) and abs(end.value) > limits.LARGEST:
            raise RuleError.at(end.span, f"this number is past the limit of {limits.DIGITS} digits")
    if isinstance(low, Const) and isinstance(high, Const) and low.value > high.value:
        message = f"this roll has no outcome, since the range {low.value}..{high.value} is empty"
        raise RuleError.at(action.span, message, "the lesser number comes first")


def _refuse_area(line: OnLine) -> None:
    """Refuse `area` in the line of an ability without `aim`.

    Its context cannot, since to a context `area` reads the same as the ability's own name.
    """

    def reads_area(term: Term) -> bool:
        return any(isinstance(part, t.SceneValue) and part.name == "area" for part in term.walk())

    for term in filter(reads_area, line.terms):
        use, word = hints.first_use(term, line.span, reads_area)
        raise hints.out_of_place(word.span, contexts.UNAIMED, None if use is word else use.span)
