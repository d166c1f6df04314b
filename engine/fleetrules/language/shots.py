"""The `shots` block: its settings, variables, weapons and moves. lines.py has the `on` lines."""

from functools import cache, partial

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.language import scope as contexts
from fleetrules.language import settings
from fleetrules.language.builder import parse_expression
from fleetrules.language.costs import Costs
from fleetrules.language.fleet import drawing
from fleetrules.language.inherit import Merged
from fleetrules.language.lines import held_back, line_of
from fleetrules.language.names import bind_expression
from fleetrules.language.scope import Context, Reported, Scope
from fleetrules.language.typecheck import check, own_kinds
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import ShipMove, Shots, Var, Weapon
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.model.words import CELL_EVENTS
from fleetrules.spans import Source

_FORMULAS = {
    "per_turn": (Type.NUMBER, contexts.SETTING),
    "reach": (Type.PLACE, contexts.REACH),
    "sinks": (Type.TRUTH, contexts.SINKS),
    "defeat": (Type.TRUTH, contexts.SETTING),
    "score": (Type.NUMBER, contexts.SETTING),
}
_DEFAULTS = {
    "per_turn": "1",
    "defeat": "all(s.sunk for s in ships)",
    "score": "count(s for s in ships if s.sunk)",
}
_WORDS = ("repeat", "announce", "equal_turns")


def shots(merged: Merged, scope: Scope) -> Shots:
    given, attempt = merged.settings, scope.attempt
    words = {name: attempt(partial(settings.word, given, name)) for name in _WORDS}
    formulas = {name: attempt(partial(_formula, given, name, scope)) for name in _FORMULAS}
    limit = None
    if node := settings.given(given, "limit"):
        limit = attempt(partial(settings.number, node, scope, "the limit", 0))
    announce = given["announce"] if words["announce"] in ("after", "totals") else None
    weapons = [attempt(partial(_weapon, node, scope, announce)) for node in merged.of(s.Weapon)]
    moves = [attempt(partial(_move, node, scope, words["repeat"])) for node in merged.of(s.Move)]
    lines = [attempt(partial(line_of, node, merged, scope, announce)) for node in merged.lines]
    if scope.diagnostics:
        raise Reported
    variables = [_variable(node, scope) for node in merged.of(s.Var)]
    entries = {"variables": variables, "weapons": weapons, "moves": moves, "lines": lines}
    found = Shots.model_validate({**words, **formulas, "limit": limit, **entries})
    _refuse_long_moves(found, scope)
    return found


@cache
def _default(name: str) -> s.Expr:
    return parse_expression(Source(f"the default `{name}`", _DEFAULTS[name]))


def _formula(given: settings.Settings, name: str, scope: Scope) -> Term | None:
    if name in given:
        written = given[name].value
    elif name in _DEFAULTS:
        bind_expression(written := _default(name), scope)
    else:
        return None
    wanted, context = _FORMULAS[name]
    return check(written, wanted, scope, context)


def _variable(node: s.Var, scope: Scope) -> Var:
    """One that the outline is made from was worked out on the frame."""
    var = scope.variables[node.name.word]
    if var.sort is Type.PLACE:
        return var.model_copy(update={"first": var.first & scope.topology.full})
    return var


def _term(option: s.Option | None, wanted: Type, scope: Scope, context: Context) -> Term | None:
    if option is None:
        return None
    return scope.attempt(partial(check, option.values[0], wanted, scope, context))


def _uses(option: s.Option | None, scope: Scope) -> int | None:
    return settings.number(option.values[0], scope, "`uses`", 0) if option else None


def _weapon(node: s.Weapon, scope: Scope, announce: s.Setting | None) -> Weapon:
    options = settings.once_each((node.shape, *node.options))
    covers = _term(options.get("covers"), Type.PLACE, scope, contexts.COVERS)
    if announce and covers and covers.reads & Reads.HIDDEN:
        what = "an area that reads the ships under fire"
        raise held_back(what, node.shape.span, announce, f"replace or drop `{node.name.word}`")
    return Weapon(
        span=node.span,
        name=node.name.word,
        cells=() if "covers" in options else drawn_cells(drawing(node.shape, scope), "#H"),
        covers=covers,
        uses=_uses(options.get("uses"), scope),
        scan="scan" in options,
        aim=_term(options.get("aim"), Type.PLACE, scope, contexts.AIM),
        condition=_term(options.get("if"), Type.TRUTH, scope, contexts.WEAPON_IF),
    )


def _move(node: s.Move, scope: Scope, repeat: str | None) -> ShipMove:
    """`repeat` is None if that setting has a mistake."""
    if repeat not in ("damage", None) and not scope.doubts.may_change("shots"):
        message = "a move needs `repeat: damage`, or a ship could hide on cells shot before"
        raise RuleError.at(node.name.span, message, "add `repeat: damage`")
    options = settings.once_each(node.options)
    furthest = options.get("range")
    return ShipMove(
        span=node.span,
        name=node.name.word,
        kinds=own_kinds(node.ships, scope, contexts.SETTING),
        range=settings.number(furthest.values[0], scope, "the range", 1) if furthest else 1,
        uses=_uses(options.get("uses"), scope),
        condition=_term(options.get("if"), Type.TRUTH, scope, contexts.MOVE_IF),
    )


def _refuse_long_moves(shots: Shots, scope: Scope) -> None:
    """`strike` and `covers` may take one move to every cell, and the lines run at each."""
    spreading = [action.span for action in shots.actions("strike")]
    spreading += [weapon.covers.span for weapon in shots.weapons if weapon.covers]
    if not spreading:
        return
    terms = [term for line in shots.lines if line.event in CELL_EVENTS for term in line.terms]
    costs = Costs(scope.topology, scope.kinds)
    each = sum(costs.of(term).work for term in (*terms, shots.defeat, shots.sinks) if term)
    if each * len(scope.topology.cells) > limits.MOVE_WORK:
        message = (
            "a move that this takes to every cell may take more than the limit of "
            f"{limits.MOVE_WORK:,} steps"
        )
        raise RuleError.at(spreading[0], message, "use fewer loops in `on` lines and `defeat`")
