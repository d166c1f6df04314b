"""Checks the `shots` block, the rules of play, and makes a `Shots` of it.

This file has its settings, variables, weapons, moves and abilities. on_lines.py has its `on` lines,
and held_replies.py what they may not do while replies are held.
"""

from functools import partial

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.language import held_replies, hints, settings
from fleetrules.language import scope as contexts
from fleetrules.language.costs import Costs
from fleetrules.language.fleet import drawing
from fleetrules.language.held_replies import HeldReplies, held_back
from fleetrules.language.inherited import default
from fleetrules.language.merged import Merged
from fleetrules.language.names import bind_expression
from fleetrules.language.on_lines import is_off, line_of
from fleetrules.language.scope import AlreadyReported, Context, Scope
from fleetrules.language.typecheck import check, constant, own_kinds
from fleetrules.model import syntax as s
from fleetrules.model.ruleset import Ability, ShipMove, Shots, Var, Weapon
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.model.words import CELL_EVENTS

# The settings that take an expression, each with its type and context.
_FORMULAS = {
    "per_turn": (Type.NUMBER, contexts.SETTING),
    "reach": (Type.PLACE, contexts.REACH),
    "sinks": (Type.TRUTH, contexts.SINKS),
    "defeat": (Type.TRUTH, contexts.SETTING),
    "score": (Type.NUMBER, contexts.SETTING),
}
# If no file gives one of these, it is None, and the referee applies the default without a term.
_OPTIONAL = ("reach", "sinks")


def shots(merged: Merged, scope: Scope) -> Shots:
    given, attempt = merged.settings, scope.attempt
    words = {
        name: attempt(partial(settings.word, given, name, scope))
        for name in ("repeat", "announce", "target")
    }
    teams = attempt(partial(_teams, given, scope))
    equal_turns = attempt(partial(_equal_turns, given, scope))
    formulas = {name: attempt(partial(_formula, given, name, scope)) for name in _FORMULAS}
    limit = attempt(partial(_limit, given, scope))
    held = None
    if words["announce"] in ("after", "totals"):
        held = HeldReplies(words["announce"], given["announce"].span)
    weapons = [attempt(partial(_weapon, node, scope, held)) for node in merged.of(s.Weapon)]
    moves = [attempt(partial(_move, node, scope, words["repeat"])) for node in merged.of(s.Move)]
    abilities = [attempt(partial(_ability, node, scope)) for node in merged.of(s.Ability)]
    off = {tool.name for tool in (*weapons, *moves, *abilities) if tool and tool.is_off}
    lines = [attempt(partial(line_of, node, merged, scope, held, off)) for node in merged.lines]
    if held:
        held_replies.refuse_leaks(list(filter(None, lines)), held, scope)
    if scope.diagnostics:
        raise AlreadyReported
    variables = [_variable(node, scope) for node in merged.of(s.Var)]
    tools = {"weapons": weapons, "moves": moves, "abilities": abilities}
    entries = {"variables": variables, **tools, "lines": lines}
    others = {"limit": limit, "equal_turns": equal_turns, "players": scope.players, "teams": teams}
    found = Shots.model_validate({**words, **formulas, **others, **entries})
    _refuse_long_moves(found, scope)
    return found


def _teams(given: settings.Settings, scope: Scope) -> int:
    if "teams" not in given:
        return scope.sure_players()
    written = given["teams"].value
    teams = constant(written, Type.NUMBER, scope, contexts.SIZE)
    if teams < 2:
        message = f"`teams` is {teams}, but a game needs at least 2 teams, or nobody has a rival"
        raise RuleError.at(written.span, message, "without `teams`, each plays for themselves")
    if teams > (players := scope.sure_players()):
        message = f"`teams` is {teams}, which is more than the {players} players"
        hint = f"add `players: {teams}` or more" if teams <= limits.PLAYERS else ""
        raise RuleError.at(written.span, message, "" if "players" in given else hint)
    return teams


def _equal_turns(given: settings.Settings, scope: Scope) -> bool:
    is_set = settings.truth(given, "equal_turns", scope)
    if is_set and (players := scope.sure_players()) > 2:
        message = f"`equal_turns` is for two players only, but `players` is {players}"
        raise RuleError.at(given["equal_turns"].span, message, "set `equal_turns` to `false`")
    return is_set


def _limit(given: settings.Settings, scope: Scope) -> int | None:
    node = settings.optional(given, "limit", scope)
    return settings.number(node, scope, "the limit", 0) if node else None


def _formula(given: settings.Settings, name: str, scope: Scope) -> Term | None:
    if name in given:
        written = given[name].value
    elif name in _OPTIONAL:
        return None
    else:
        bind_expression(written := default(name), scope)
    wanted, context = _FORMULAS[name]
    return check(written, wanted, scope, context)


def _variable(node: s.Var, scope: Scope) -> Var:
    """The variable, with a place cut down to the outline, since it may date from before that."""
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


def _weapon(node: s.Weapon, scope: Scope, held: HeldReplies | None) -> Weapon:
    options = settings.once_each((node.shape, *node.options))
    covers = _term(options.get("covers"), Type.PLACE, scope, contexts.COVERS)
    condition = _term(options.get("if"), Type.TRUTH, scope, contexts.WEAPON_IF)
    if held and covers and covers.reads & Reads.HIDDEN and not is_off(condition):
        what = f"an area that reads {hints.what_is_hidden(covers)}"
        raise held_back(what, node.shape.span, held, f"replace or drop `{node.name.word}`")
    return Weapon(
        span=node.span,
        name=node.name.word,
        cells=() if "covers" in options else drawn_cells(drawing(node.shape, scope), "#H"),
        covers=covers,
        uses=_uses(options.get("uses"), scope),
        scan="scan" in options,
        aim=_term(options.get("aim"), Type.PLACE, scope, contexts.AIM),
        condition=condition,
        is_off=is_off(condition),
    )


def _move(node: s.Move, scope: Scope, repeat: str | None) -> ShipMove:
    """Check a `move`. `repeat` is that setting's word, or None if it has a mistake."""
    options = settings.once_each(node.options)
    condition = _term(options.get("if"), Type.TRUTH, scope, contexts.MOVE_IF)
    if not (repeat in ("damage", None) or scope.doubts.may_change("shots") or is_off(condition)):
        message = "a move needs `repeat: damage`, or a ship could hide on cells shot before"
        raise RuleError.at(node.name.span, message, "add `repeat: damage`")
    furthest = options.get("range")
    return ShipMove(
        span=node.span,
        name=node.name.word,
        kinds=own_kinds(node.ships, scope, contexts.SETTING),
        range=settings.number(furthest.values[0], scope, "the range", 1) if furthest else 1,
        uses=_uses(options.get("uses"), scope),
        condition=condition,
        is_off=is_off(condition),
    )


def _ability(node: s.Ability, scope: Scope) -> Ability:
    options, name = settings.once_each(node.options), node.name.word
    if "aim" not in options and scope.labels and scope.labels[None].find(name) is not None:
        message = f"`{name}` is a cell, so to type it would not use this ability"
        raise RuleError.at(node.name.span, message, "choose another name")
    condition = _term(options.get("if"), Type.TRUTH, scope, contexts.ABILITY_IF)
    return Ability(
        span=node.span,
        name=name,
        aim=_term(options.get("aim"), Type.PLACE, scope, contexts.AIM),
        uses=_uses(options.get("uses"), scope),
        condition=condition,
        is_off=is_off(condition),
    )


def _refuse_long_moves(shots: Shots, scope: Scope) -> None:
    """Refuse rules under which one move could take too long.

    `strike` and `covers` may take a move to every cell, and the lines run at each of them. Under
    `target: all` that happens in every rival's sea.
    """
    lines = shots.running_lines
    spreading = [a.span for line in lines for a in line.actions if a.word == "strike"]
    spreading += [w.covers.span for w in shots.weapons if w.covers and not w.is_off]
    if not spreading:
        return
    terms = [term for line in lines if line.event in CELL_EVENTS for term in line.terms]
    costs = Costs(scope.topology, scope.kinds)
    each = sum(costs.of(term).work for term in (*terms, shots.defeat, shots.sinks) if term)
    # A player of the smallest team has the most rivals.
    seas = shots.players - shots.players // shots.teams if shots.target == "all" else 1
    if each * len(scope.topology.cells) * seas > limits.MOVE_WORK:
        where = "every cell" if seas == 1 else f"every cell of {seas} seas"
        message = (
            f"a move that this takes to {where} may take more than the limit of "
            f"{limits.MOVE_WORK:,} steps"
        )
        raise RuleError.at(spreading[0], message, "use fewer loops in `on` lines and `defeat`")
