"""Finds each `repair` that nothing limits, so that a ship can be mended as fast as it is hit.

A repair is limited if its tool has `uses`, or if something that it needs can *run out*: turn from
true to false, or lose cells, as the game goes on. That is judged by the direction in which each
part of an expression can move. `round` only grows, so `round < 9` runs out and `round > 9` does
not, and `gold >= 3` does only if some action lowers `gold`. In doubt, a repair counts as limited.
"""

from collections.abc import Iterator

from fleetrules.language.on_lines import is_off
from fleetrules.language.players import filled
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Action, OnLine, Ruleset, ShipMove, Shots, Tool
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.model.words import CELL_EVENTS, EVENTS
from fleetrules.proofs.findings import Finding, finding, true_of
from fleetrules.proofs.reachability import RISES, never_negative
from fleetrules.proofs.shot_lint import variables_in

# The directions in which a value can move during a game. True is above false, and a place is above
# the places that lie inside it.
_Trend = frozenset[int]
_UP, _DOWN, _STEADY = _Trend([1]), _Trend([-1]), _Trend()
_EITHER = _UP | _DOWN


def unlimited_repairs(ruleset: Ruleset) -> Iterator[Finding]:
    shots = ruleset.shots
    repairs = [(line, a) for line in shots.lines for a in line.actions if a.word == "repair"]
    for line, repair in repairs:
        if line.is_off or _has_an_end(shots, line):
            continue
        everyone = range(shots.players)
        players = [p for p in everyone if _Limits(ruleset, p, line).leave_free(repair)]
        if players:
            name, cure = f"on {line.event}", "give the line an `if` with a price that runs out"
            if line.event not in EVENTS:
                name = line.event
                cure = f"give `{name}` a number of `uses`, or an `if` with a price that runs out"
            message = f"nothing limits this `repair`; {cure}"
            yield true_of(
                finding("unlimited", [name], message, repair.span), players, shots.players
            )


def _has_an_end(shots: Shots, line: OnLine) -> bool:
    """Whether the line can run only so often, whatever its conditions are.

    That is so if each ship sets it off just once, or if the game or the player's shots come to an
    end: after a time, or by a variable that the same event changes.
    """
    if shots.limit is not None or line.event in ("sunk", "defeat"):
        return True
    enders = [on for on in shots.lines if any(a.word in ("win", "lose") for a in on.actions)]
    if any(on is line for on in enders):
        return True
    ends = [shots.defeat, *(on.condition for on in enders if on.condition and not on.is_off)]
    if any(_is_value(part, "round") for term in ends for part in term.walk()):
        return True
    actions = (action for on in shots.lines if on.event == line.event for action in on.actions)
    spent = {action.variable for action in actions if action.word == "set"}
    return bool(spent & variables_in([*ends, shots.per_turn]))


def _is_value(term: Term, name: str) -> bool:
    return isinstance(term, t.SceneValue) and term.name == name


def _flipped(trend: _Trend) -> _Trend:
    return _Trend(-way for way in trend)


class _Limits:
    """Judges the conditions and places on which one line depends, for one player."""

    def __init__(self, ruleset: Ruleset, player: int, line: OnLine) -> None:
        self._ruleset, self._shots, self._player, self._line = ruleset, ruleset.shots, player, line

    def leave_free(self, repair: Action) -> bool:
        """Whether the player can make this repair, and nothing that it needs can run out."""
        line, conditions = self._line, self._conditions()
        tool = None if line.event in EVENTS else self._shots.tools[line.event]
        if tool and self._is_limited(tool):
            return False
        return not (any(map(self._runs_out, conditions)) or self._shrinks(repair.terms[0]))

    def _conditions(self) -> Iterator[Term]:
        """What must hold for the line to run: its `if`, and that no line before it applies."""
        line = self._line
        if line.condition:
            yield line.condition
        for earlier in () if line.is_also else self._shots.lines:
            if earlier is line:
                return
            if earlier.event == line.event and not (earlier.is_also or earlier.inherits):
                yield t.negated(earlier.condition or t.Const(earlier.span, Type.TRUTH, True))

    def _is_limited(self, tool: Tool) -> bool:
        if tool.uses is not None or (tool.condition and self._runs_out(tool.condition)):
            return True
        return not isinstance(tool, ShipMove) and tool.aim is not None and self._shrinks(tool.aim)

    def _runs_out(self, condition: Term) -> bool:
        """Whether the condition can turn false, or is so from the start."""
        condition = filled(condition, self._player, self._ruleset.topology)
        return is_off(condition) or self._trend(condition, True) >= _DOWN

    def _shrinks(self, place: Term) -> bool:
        """Whether the place can lose cells, other than by damage, or is empty from the start."""
        place = filled(place, self._player, self._ruleset.topology)
        is_empty = isinstance(place, t.Const) and not place.value
        return is_empty or self._trend(place, False) >= _DOWN

    def _trend(self, term: Term, counts_damage: bool) -> _Trend:
        """The directions in which the term can move.

        Without `counts_damage`, the state of the ships is left out. That is for the parts which
        only pick what to repair, such as the ships that are hit but afloat.
        """

        def along(part: Term, rises: bool = True) -> _Trend:
            trend = self._trend(part, counts_damage)
            return trend if rises else _flipped(trend)

        match term:
            case t.Remembered() | t.Theirs():
                return self._trend_of_variable(term.name)
            case t.SceneValue(name="round" | "shot"):
                return _UP
            case (
                t.SceneValue(name="own_shot") | t.Attribute(name="hits" | "sunk" | "damage")
            ) if not (term.reads & Reads.SHIP and self._line.event in CELL_EVENTS):
                return _UP if counts_damage and not term.reads & Reads.SHIP else _STEADY
            case t.SceneValue(name="cell" | "ship") if self._line.event in CELL_EVENTS:
                # The cells that a condition picks out are used up as they are shot.
                return _EITHER if counts_damage and self._shots.repeat != "damage" else _STEADY
            case t.Using():
                return _DOWN if self._is_limited(self._shots.tools[term.name]) else _STEADY
            case t.Not():
                return along(term.operand, False)
            case t.Logic():
                return _STEADY.union(*map(along, term.operands))
            case t.Compare(operator="<" | "<=" | ">" | ">="):
                is_above = term.operator.startswith(">")
                return along(term.left, is_above) | along(term.right, not is_above)
            case t.Compare(right=t.Const(value=0)) if (
                term.left.type is not Type.NUMBER or never_negative(term.left)
            ):
                return along(term.left, term.operator == "!=")
            case t.Arithmetic(operators=("+" | "-", *_)) | t.SetOperation():
                rises = [True, *(operator != "-" for operator in term.operators)]
                return _STEADY.union(*map(along, term.operands, rises))
            case t.Call() if term.function in RISES:
                return _STEADY.union(*map(along, term.args, RISES[term.function]))
            case t.Fold(word="any", clauses=(t.Clause(over=over),)) if (
                counts_damage and self._is_whole_fleet(over)
            ):
                return self._trend(term, False)
            case t.Fold(word="all" | "any" | "union" | "sum") if (
                term.word != "sum" or never_negative(term.body)
            ):
                filters = (part for each in term.clauses for part in (each.over, *each.conditions))
                return along(term.body).union(*(along(f, term.word != "all") for f in filters))
        return _EITHER if any(map(along, term.children())) else _STEADY

    def _is_whole_fleet(self, ships: Term) -> bool:
        """Whether they are all of the player's own ships, of which any repair needs one afloat."""
        if not isinstance(ships, t.OwnFleet):
            return _is_value(ships, "own")
        return all(n in ships.kinds or kind.is_decoy for n, kind in enumerate(self._ruleset.kinds))

    def _trend_of_variable(self, name: str) -> _Trend:
        lines = (line for line in self._shots.lines if not line.is_off)
        actions = [action for line in lines for action in line.actions if action.variable == name]
        (first,) = (var.first for var in self._shots.variables if var.name == name)
        trend = _STEADY
        for action in actions:
            match action.word, action.terms[0]:
                case "set", t.Const(sort=Type.NUMBER | Type.TRUTH, value=value) if (
                    len(actions) == 1
                ):
                    trend |= _STEADY if value == first else _UP if value > first else _DOWN
                case "set", t.Arithmetic() | t.SetOperation() as value:
                    trend |= _change(name, value)
                case _:
                    trend = _EITHER
        return trend


def _change(name: str, value: t.Arithmetic | t.SetOperation) -> _Trend:
    """The directions in which a variable moves if it is set to this value."""
    start, *others = value.operands
    if not (isinstance(start, t.Remembered) and start.name == name):
        return _EITHER
    if isinstance(value, t.Arithmetic) and not all(map(never_negative, others)):
        return _EITHER
    ways = {"+": _UP, "|": _UP, "-": _DOWN, "&": _DOWN}
    return _STEADY.union(*(ways.get(operator, _EITHER) for operator in value.operators))
