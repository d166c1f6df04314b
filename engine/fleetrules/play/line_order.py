"""Which of a ruleset's `on` lines are tried for an event, and in what order."""

from typing import NamedTuple

from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Action, OnLine, Shots

# The events whose plain lines an event may use, in the order in which they are tried.
_TRIED_AS = {"sunk": ("sunk", "hit"), "defeat": ("defeat", "sunk", "hit")}


class Tried(NamedTuple):
    """The lines for an event. Of the plain ones the first that applies runs, then any `also`.

    A plain line that `inherits` first runs the next one that applies.
    """

    plain: list[OnLine]
    also: list[OnLine]


def tried(shots: Shots, event: str, sinks: bool = True, is_use: bool = False) -> Tried:
    """The last resort is among the plain lines, and its words in each line that has none.

    `sinks` matters only for a `defeat`, which may come without a sinking.
    """
    if is_use and event in words.EVENTS:
        events: tuple[str, ...] = ()  # After `on`, that name means the event.
    else:
        events = _TRIED_AS.get(event, (event,))
    lines = [_without_a_constant_if(line) for line in shots.lines if not line.is_off]
    plain = [on for each in events for on in lines if on.event == each and not on.is_also]
    also = [
        line
        for line in lines
        if line.is_also and line.event in events and (sinks or line.event != "sunk")
    ]
    if usual := _usual_words(shots, event, is_use):
        last_resort = OnLine(
            span=usual.span, event=event, is_also=False, condition=None, actions=()
        )
        plain = [_saying(line, usual) for line in (*plain, last_resort)]
    return Tried(_shortened(plain), also)


def _without_a_constant_if(line: OnLine) -> OnLine:
    """The line is not off, so such a condition is true."""
    is_constant = isinstance(line.condition, t.Const)
    return line.model_copy(update={"condition": None}) if is_constant else line


def _shortened(plain: list[OnLine]) -> list[OnLine]:
    """Without the lines that never run. Where `inherited` can mean only one, it is written out."""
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


def _usual_words(shots: Shots, event: str, is_use: bool) -> Action | None:
    if not is_use:
        text = "Miss" if event == "miss" else "Hit"
        said = Action(span=shots.defeat.span, word="say", values=(text,))
        return said if event in words.CELL_EVENTS else None
    for span in (weapon.span for weapon in shots.weapons if weapon.name == event and weapon.scan):
        places = t.SceneValue(span, "area"), t.SceneValue(span, "occupied")
        found = t.Call(span, words.CELLS, (t.SetOperation(span, ("&",), places),))
        return Action(span=span, word="say", values=(found,))
    return None


def _saying(line: OnLine, usual: Action) -> OnLine:
    if line.inherits or _says(line):
        return line
    return line.model_copy(update={"actions": (usual, *line.actions)})
