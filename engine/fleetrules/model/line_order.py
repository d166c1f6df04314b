"""Decides which of a ruleset's `on` lines are tried for an event, and in what order.

A *plain* line is one without `also`. An event can fall back on the plain lines of another, as a
sinking does on those for a hit, and in the end on a default reply.
"""

from typing import NamedTuple

from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Action, OnLine, Shots

# The events whose plain lines an event may use, in the order in which they are tried.
_TRIED_AS = {"sunk": ("sunk", "hit"), "defeat": ("defeat", "sunk", "hit")}


class Tried(NamedTuple):
    """The lines for one event, in order.

    The first of the plain lines that applies is run, and then each `also` line that applies. A
    plain line that `inherits` first runs the next plain line that applies.
    """

    plain: list[OnLine]
    also: list[OnLine]


def tried(shots: Shots, event: str, sinks: bool = True, is_use: bool = False) -> Tried:
    """The lines for an event, or with `is_use` for the use of the tool of this name.

    The default reply is added as a last plain line, and to each plain line that says nothing.
    `sinks` matters only for a `defeat`, which may come without a sinking.
    """
    if is_use and event in words.EVENTS:
        events: tuple[str, ...] = ()  # After `on`, that name means the event.
    else:
        events = _TRIED_AS.get(event, (event,))
    lines = list(map(_without_a_constant_if, shots.running_lines))
    plain = [on for each in events for on in lines if on.event == each and not on.is_also]
    also = [
        line
        for line in lines
        if line.is_also and line.event in events and (sinks or line.event != "sunk")
    ]
    if default := _default_reply(shots, event, is_use):
        default_line = OnLine(
            span=default.span, event=event, is_also=False, condition=None, actions=()
        )
        plain = [_saying(line, default) for line in (*plain, default_line)]
    return Tried(_shortened(plain), also)


def _without_a_constant_if(line: OnLine) -> OnLine:
    """Drops a constant condition. It must be true, since lines that are off are left out."""
    is_constant = isinstance(line.condition, t.Const)
    return line.model_copy(update={"condition": None}) if is_constant else line


def _shortened(plain: list[OnLine]) -> list[OnLine]:
    """Drops the lines that never run, and fills in `inherited` where it can mean only one line."""
    later: list[OnLine] = []
    for line in reversed(plain):
        if line.inherits and (not later or later[0].is_last):
            inherited = later[0].actions if later else ()
            kept = [action for action in inherited if not (_says(line) and action.word == "say")]
            line = line.model_copy(update={"actions": (*kept, *line.actions), "inherits": False})
        later = [line] if line.is_last else [line, *later]
    return later


def _says(line: OnLine) -> bool:
    return any(action.word == "say" for action in line.actions)


def _default_reply(shots: Shots, event: str, is_use: bool) -> Action | None:
    """The `say` for when no line has one: "Miss", "Hit", or a scan's number of ship cells."""
    if not is_use:
        text = "Miss" if event == "miss" else "Hit"
        said = Action(span=shots.defeat.span, word="say", values=(text,))
        return said if event in words.CELL_EVENTS else None
    for span in (weapon.span for weapon in shots.weapons if weapon.name == event and weapon.scan):
        places = t.SceneValue(span, "area"), t.SceneValue(span, "occupied")
        found = t.Call(span, words.CELLS, (t.SetOperation(span, ("&",), places),))
        return Action(span=span, word="say", values=(found,))
    return None


def _saying(line: OnLine, default: Action) -> OnLine:
    if line.inherits or _says(line):
        return line
    return line.model_copy(update={"actions": (default, *line.actions)})
