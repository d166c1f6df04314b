"""Checks the `on` lines of the `shots` block, and makes an `OnLine` of each.

That includes which actions a line may have, which depends on its event and on `announce`.
"""

from collections.abc import Container
from functools import partial
from typing import NamedTuple

from fleetrules.errors import RuleError
from fleetrules.language import scope as contexts
from fleetrules.language import settings
from fleetrules.language.merged import Merged
from fleetrules.language.overlay import unknown_event
from fleetrules.language.scope import AlreadyReported, Context, Scope
from fleetrules.language.symbols import Sort
from fleetrules.language.typecheck import check, check_said
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Action, OnLine
from fleetrules.model.terms import Const, Term, Type
from fleetrules.model.words import EVENTS
from fleetrules.spans import Diagnostic, Span
from fleetrules.wording import choices, listing

# The actions that a line may have only once, and those that `on turn` may have.
ONCE_A_LINE = ("say", "shoot again", "skip turn", "win", "lose")
ON_TURN = ("set", "say", "tell", "reveal", "expose", "win", "lose")
# The actions that show at once what a shot did, and so need `announce: each`.
TELLING = ("shoot again", "strike", "backfire", "win", "lose")


class HeldReplies(NamedTuple):
    """An `announce` setting that holds replies back: its word, and where it is written."""

    word: str
    span: Span


class HeldRepliesDiagnostic(Diagnostic):
    """The mistake of needing a reply at once while `announce` holds replies back."""


def line_of(
    node: s.On, merged: Merged, scope: Scope, held: HeldReplies | None, off: Container[str]
) -> OnLine:
    """Check one line. `off` has the names of the weapons and moves that params switch off."""
    context, event = _context(node.event, merged, scope), node.event.word
    settings.once_each(action for action in node.actions if action.word in ONCE_A_LINE)
    condition = None
    if node.condition:
        condition = scope.attempt(partial(check, node.condition, Type.TRUTH, scope, context))
    never_runs = is_off(condition, off) or (event in off and event not in EVENTS)
    written = node.actions[1:] if node.inherits and not node.is_also else node.actions
    for action in written:
        _refuse_misplaced(action, node, context, None if never_runs else held)
    actions = [scope.attempt(partial(_action, action, scope, context)) for action in written]
    return OnLine(
        span=node.span,
        event=event,
        is_also=node.is_also,
        condition=condition,
        actions=tuple(filter(None, actions)),
        inherits=node.inherits,
        is_off=never_runs,
    )


def is_off(condition: Term | None, off: Container[str] = ()) -> bool:
    """Whether params alone make the condition false. `off` are weapons and moves never used."""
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


def held_back(what: str, span: Span, held: HeldReplies, otherwise: str) -> RuleError:
    """The error for something that would give a held reply away early.

    `otherwise` says how a child file can avoid it.
    """
    written = f"`announce: {held.word}`"
    message = f"{what} needs `announce: each`, but {written} holds replies back"
    hint = f"{written} is on line {held.span.line}"
    if held.span.source is not span.source:
        hint = f"add `announce: each`, or {otherwise}"
    return RuleError(HeldRepliesDiagnostic.at(span, message, hint))


def _context(event: s.Name, merged: Merged, scope: Scope) -> Context:
    symbol = scope.names.references.get(event.span)
    if symbol is None:
        if scope.doubts.may_give(event.word):
            raise AlreadyReported
        raise unknown_event(event, merged)
    if symbol.sort is Sort.EVENT:
        return {"miss": contexts.MISS, "turn": contexts.TURN}.get(event.word, contexts.HIT)
    return contexts.WEAPON if symbol.sort is Sort.WEAPON else contexts.MOVE


def _refuse_misplaced(
    action: s.Option, line: s.On, context: Context, held: HeldReplies | None
) -> None:
    word, event = action.word, line.event.word
    if word == "inherited":
        message = "`inherited` comes first in its line"
        if line.is_also:
            message = "an `also` line needs no `inherited`, since it hides no other line"
        raise RuleError.at(action.span, message)
    if context is contexts.TURN:
        if word not in ON_TURN:
            hint = f"it may {listing([f'`{allowed}`' for allowed in ON_TURN])}"
            raise RuleError.at(action.span, f"`on turn` cannot `{word}`", hint)
    elif held:
        otherwise = f"replace or drop the `on {event}` line"
        if line.is_also:
            otherwise = f"`drop on {event}`"
        if word in TELLING:
            raise held_back(f"`{word}`", action.span, held, otherwise)
        if word == "set" and context in (contexts.WEAPON, contexts.MOVE):
            raise held_back(f"`set` in `on {event}`", action.span, held, otherwise)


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
            wanted = _type_of_variable(name, scope)
            return made(values=(check(value, wanted, scope, context),), variable=name.word)
        case "shoot again", ():
            return made(values=(Const(node.span, Type.NUMBER, 1),))
        case word, (value,):
            wanted = Type.NUMBER if word == "shoot again" else Type.PLACE
            return made(values=(check(value, wanted, scope, context),))
    return made()


def _type_of_variable(name: s.Name, scope: Scope) -> Type:
    word, symbol = name.word, scope.names.references.get(name.span)
    if word in scope.variables:
        return scope.variables[word].sort
    if scope.doubts.may_give(word) or (symbol and symbol.sort is Sort.VAR):
        raise AlreadyReported
    known = scope.names.of_sort(Sort.VAR)
    hint = choices(word, known) if known else f"add `var {word} = 0` to `shots`"
    if symbol:
        what = f"a {symbol.sort}" if symbol.span else "a word of the language"
        raise RuleError.at(name.span, f"`{word}` is {what}, and only a `var` can be set")
    raise RuleError.at(name.span, f"no variable named `{word}`", hint)
