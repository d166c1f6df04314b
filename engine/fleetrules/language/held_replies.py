"""Refuses what would give a reply away early, while `announce` holds replies to the turn's end.

Some actions show at once what a shot did, and `refuse_action` refuses those. Others may show at
once, such as an ability's `set` and any `repair`. `refuse_leaks` sees that nothing which the player
cannot know yet decides them.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from fleetrules.errors import RuleError
from fleetrules.language import hints
from fleetrules.language import scope as contexts
from fleetrules.language.scope import Context, Scope
from fleetrules.model import syntax as s
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Action, OnLine
from fleetrules.model.terms import Reads, Term
from fleetrules.model.words import CELL_EVENTS, EVENTS
from fleetrules.spans import Diagnostic, Span
from fleetrules.wording import shorten

# The actions that show at once what a shot did, and so need `announce: each`.
TELLING = ("shoot again", "strike", "backfire", "win", "lose")
# The actions that change a variable.
CHANGING = ("set", "roll")


class HeldReplies(NamedTuple):
    """An `announce` setting that holds replies back: its word, and where it is written."""

    word: str
    span: Span


class HeldRepliesDiagnostic(Diagnostic):
    """The mistake of needing a reply at once while `announce` holds replies back."""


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


def needs_each(word: str, context: Context) -> bool:
    """Whether an action needs `announce: each` in a line of this sort, whatever it reads."""
    if word in CHANGING:
        return context in (contexts.WEAPON, contexts.MOVE)
    if word == "repair":
        return context in (contexts.HIT, contexts.MISS)
    return word in TELLING and context is not contexts.TURN


def refuse_action(action: s.Option, line: s.On, context: Context, held: HeldReplies) -> None:
    word, event = action.word, line.event.word
    if needs_each(word, context):
        what = f"`{word}`" if word in TELLING else f"`{word}` in `on {event}`"
        raise held_back(what, action.span, held, _way_out(event, line.is_also))


def _way_out(event: str, is_also: bool) -> str:
    return f"`drop on {event}`" if is_also else f"replace or drop the `on {event}` line"


def refuse_leaks(lines: Sequence[OnLine], held: HeldReplies, scope: Scope) -> None:
    """Report each tool whose lines change something at once, by what the player cannot know."""
    running = [line for line in lines if not line.is_off]
    of_tools: dict[str, list[OnLine]] = {}
    for line in running:
        if line.event not in EVENTS:
            of_tools.setdefault(line.event, []).append(line)
    unsettled = _unsettled(running, of_tools.values())
    for its_lines in of_tools.values():
        scope.attempt(partial(_refuse_leak, its_lines, unsettled, held))


def _unsettled(lines: Sequence[OnLine], of_tools: Iterable[Sequence[OnLine]]) -> set[str]:
    """The variables that a held reply can have changed, be it by way of other variables.

    `on turn` adds none, since every reply has been given by the time that it runs.
    """
    struck = (line for line in lines if line.event in CELL_EVENTS)
    found = {action.variable for line in struck for action in line.actions if action.variable}
    # For each variable, those that the lines of tools set from it or under a condition on it.
    feeds: dict[str, set[str]] = {}
    for its_lines in of_tools:
        plain = _variables(line.condition for line in its_lines if not line.is_also)
        for line in its_lines:
            deciding = _variables([line.condition]) if line.is_also else plain
            for action in (action for action in line.actions if action.variable):
                for name in deciding | _variables(action.terms):
                    feeds.setdefault(name, set()).add(action.variable)
    waiting = list(found)
    while waiting:
        fed = feeds.get(waiting.pop(), set()) - found
        found |= fed
        waiting += fed
    return found


def _variables(terms: Iterable[Term | None]) -> set[str]:
    parts = (part for term in terms if term for part in term.walk())
    return {part.name for part in parts if isinstance(part, t.Remembered)}


def _refuse_leak(lines: Sequence[OnLine], unsettled: set[str], held: HeldReplies) -> None:
    """Refuse the first leak in the lines of one tool."""

    def is_hidden(term: Term) -> bool:
        return bool(term.reads & Reads.HIDDEN)

    def is_unsettled(term: Term) -> bool:
        return not unsettled.isdisjoint(_variables([term]))

    def refuse(
        action: Action, line: OnLine, terms: Iterable[Term | None], leaks: Callable[[Term], bool]
    ) -> None:
        if term := next((term for term in terms if term and leaks(term)), None):
            use, _ = hints.first_use(term, line.span, leaks)
            why = "a held reply can change"
            if is_hidden(use):
                why = f"reads {hints.what_is_hidden(use)}"
            name = shorten(use.span.text)
            what = f"`{action.word}` in `on {line.event}`, with `{name}`, which {why},"
            raise held_back(what, use.span, held, _way_out(line.event, line.is_also))

    shown = [(a, line) for line in lines for a in line.actions if a.word in (*CHANGING, "repair")]
    # A roll or a repair cannot be made again on the variables that the player sees, as a set can.
    once = [(action, line) for action, line in shown if action.word != "set"]
    for action, line in shown:
        refuse(action, line, line.terms, is_hidden)
    for action, line in once:
        refuse(action, line, action.terms, is_unsettled)
    for line in lines:
        if shown and not line.is_also:
            refuse(shown[0][0], line, [line.condition], is_hidden)
        if once:
            refuse(once[0][0], line, [line.condition], is_unsettled)
