"""The meaning of a shot: what it does to a cell, which event that is, and which lines then run."""

from typing import NamedTuple

from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Action, OnLine, Shots
from fleetrules.play.actions import Evaluator, Step, Value, sinks_of, step_of
from fleetrules.play.scene import ShotScene

# The events whose plain lines an event may use, in the order in which they are tried.
_TRIED_AS = {"sunk": ("sunk", "hit"), "defeat": ("defeat", "sunk", "hit")}
_ON_A_REPEAT = ("say", "reveal", "skip turn")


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


class _Line(NamedTuple):
    applies: Value | None
    steps: list[Step]
    on_a_repeat: list[Step]
    inherits: bool
    # The one of its steps that speaks.
    say: Step | None


_Ready = tuple[list[_Line], list[_Line]]


class Lines:
    """A ruleset's lines, ready to run."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator, shots = evaluator, evaluator.compiled.ruleset.shots
        self.is_defeated = evaluator.defeat()
        self.sinks = sinks_of(evaluator.compiled)
        self._repeat = shots.repeat
        self._of_event = {event: self._ready(tried(shots, event)) for event in words.EVENTS}
        # By whether the hit sinks its ship, and whether it defeats the fleet.
        self._of_hit = {
            (False, False): self._of_event["hit"],
            (True, False): self._of_event["sunk"],
            (False, True): self._ready(tried(shots, "defeat", sinks=False)),
            (True, True): self._of_event["defeat"],
        }
        self._of_use = {name: self._ready(tried(shots, name, is_use=True)) for name in shots.tools}
        self.has_turn_lines = any(self._of_event["turn"])

    def _ready(self, lines: Tried) -> _Ready:
        return list(map(self._line, lines.plain)), list(map(self._line, lines.also))

    def _line(self, line: OnLine) -> _Line:
        steps = [(action.word, step_of(action, self._evaluator)) for action in line.actions]
        return _Line(
            self._evaluator.value(line.condition) if line.condition else None,
            [step for _, step in steps],
            [step for word, step in steps if word in _ON_A_REPEAT],
            line.inherits,
            dict(steps).get("say"),
        )

    def begin_turn(self, scene: ShotScene) -> None:
        _run(self._of_event["turn"], scene)

    def use(self, scene: ShotScene, name: str) -> None:
        _run(self._of_use[name], scene)

    def answer_hit(self, scene: ShotScene, sinks: bool, defeats: bool) -> None:
        """Run the lines for a hit on the scene's ship, without striking it."""
        _run(self._of_hit[sinks, defeats], scene)

    def strike(self, scene: ShotScene, cell: int) -> tuple[str, str]:
        """Strike one cell. Gives the event, and what it did as the fleet's owner sees it."""
        sea, place = scene.target, 1 << cell
        is_idle = self._repeat != "damage" and sea.shot & place != 0
        before = ship = sea.ship_at(cell)
        if not is_idle:
            scene.set_target(sea := sea.struck(cell, self.sinks))
            ship = before and sea.ship_at(cell)
        if before is None or ship is None or (is_idle and self._repeat == "miss"):
            ship, event, done, lines = None, "miss", "miss", self._of_event["miss"]
        else:
            sinks = ship.sunk and (is_idle or not before.sunk)
            done = "sunk" if sinks else "hit"
            event = "defeat" if not is_idle and self.is_defeated(scene) else done
            lines = self._of_hit[sinks, event == "defeat"]
        scene.cell, scene.ship = place, ship
        _run(lines, scene, is_idle)
        if self._repeat == "damage" and (before is None or before.damage & place):
            scene.again = 0
        return event, "repeat" if is_idle else done


def _run(lines: _Ready, scene: ShotScene, is_idle: bool = False) -> None:
    scene.begin_reply()
    plain, also = lines
    # `inherited` comes first in its line, so all of the conditions are tested before any step.
    chosen: list[Step] = []
    has_say = False
    for applies, steps, on_a_repeat, inherits, say in plain:
        if applies is None or applies(scene):
            own = on_a_repeat if is_idle else steps
            chosen = ([step for step in own if step is not say] if has_say else own) + chosen
            if not inherits:
                break
            has_say = has_say or say is not None
    for step in chosen:
        step(scene)
    for applies, steps, on_a_repeat, _, _ in also:
        if applies is None or applies(scene):
            for step in on_a_repeat if is_idle else steps:
                step(scene)
