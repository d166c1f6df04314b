"""The `shots` block."""

from functools import cache, partial

from fleetrules.errors import RuleError
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.language import settings
from fleetrules.language.builder import parse_expression
from fleetrules.language.fleet import drawing
from fleetrules.language.inherit import Merged
from fleetrules.language.names import bind_expression
from fleetrules.language.scope import HIT, MISS, TURN, Context, Reported, Scope
from fleetrules.language.typecheck import check, check_said
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import OnLine, Shots, Weapon
from fleetrules.model.terms import Term, Type
from fleetrules.spans import Source

_FORMULAS = {
    "per_turn": (Type.NUMBER, "1"),
    "defeat": (Type.TRUTH, "all(s.sunk for s in ships)"),
    "score": (Type.NUMBER, "count(s for s in ships if s.sunk)"),
}
_WORDS = {
    "repeat": ("refuse", "miss", "echo"),
    "announce": ("each", "after", "totals"),
    "equal_turns": ("false", "true"),
}


@cache
def _default(name: str) -> s.Expr:
    return parse_expression(Source(f"the default `{name}`", _FORMULAS[name][1]))


def _formula(given: settings.Settings, name: str, scope: Scope) -> Term:
    written = given[name].value if name in given else _default(name)
    if name not in given:
        bind_expression(written, scope)
    return check(written, _FORMULAS[name][0], scope, TURN)


def shots(merged: Merged, scope: Scope) -> Shots:
    given, attempt = merged.settings, scope.attempt
    words = {name: attempt(partial(settings.word, given, name, _WORDS[name])) for name in _WORDS}
    formulas = {name: attempt(partial(_formula, given, name, scope)) for name in _FORMULAS}
    limit = None
    if node := settings.given(given, "limit"):
        limit = attempt(partial(settings.number, node, scope, "the limit", 0))
    weapons = [attempt(partial(_weapon, node, scope)) for node in merged.of(s.Weapon)]
    announce = given["announce"] if words["announce"] in ("after", "totals") else None
    lines = [attempt(partial(_line, node, scope, announce)) for node in merged.lines]
    if scope.diagnostics:
        raise Reported
    return Shots.model_validate(
        {**words, **formulas, "limit": limit, "weapons": weapons, "lines": lines}
    )


def _weapon(node: s.Weapon, scope: Scope) -> Weapon:
    options = settings.once_each(node.options)
    uses = options.get("uses")
    return Weapon(
        span=node.span,
        name=node.name.word,
        cells=drawn_cells(drawing(node.shape, scope), "#H"),
        uses=settings.number(uses.values[0], scope, "`uses`", 0) if uses else None,
        scan="scan" in options,
    )


def _line(node: s.On, scope: Scope, announce: s.Setting | None) -> OnLine:
    context = MISS if node.event.word == "miss" else HIT
    actions = settings.once_each(action for action in node.actions if action.word != "reveal")
    if announce and (again := actions.get("shoot again")):
        written = f"`announce: {announce.value.span.text}`"
        message = f"`shoot again` needs `announce: each`, but {written} holds replies back"
        hint = f"{written} is on line {announce.span.line}"
        if announce.span.source is not again.span.source:
            hint = f"add `announce: each`, or replace or drop the `on {node.event.word}` line"
        raise RuleError.at(again.span, message, hint)
    condition = None
    if node.condition:
        condition = scope.attempt(partial(check, node.condition, Type.TRUTH, scope, context))
    say = actions.get("say")
    places = [action.values[0] for action in node.actions if action.word == "reveal"]
    return OnLine(
        span=node.span,
        event=node.event.word,
        condition=condition,
        say=_template(say, scope, context) if say else None,
        again="shoot again" in actions,
        skip="skip turn" in actions,
        reveal=tuple(check(place, Type.PLACE, scope, context) for place in places),
    )


def _template(say: s.Option, scope: Scope, context: Context) -> tuple[str | Term, ...]:
    return tuple(
        part.value if isinstance(part, s.Text) else check_said(part, scope, context)
        for part in say.values
    )
