"""Turns each action of an `on` line, such as `say` or `reveal`, into a function of the scene."""

from collections.abc import Callable
from functools import partial
from typing import Any

from fleetrules import limits
from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits, union
from fleetrules.language.evaluate import Scene, cells_of, closure, spoken
from fleetrules.model.ruleset import Action
from fleetrules.model.terms import Term, Type
from fleetrules.play.scene import Change, ShotScene
from fleetrules.play.ships import Fleet, ShipAtSea, Sinks, damaged, sinks_by_default

# An expression, as a function from a scene to its value.
Value = Callable[[Any], Any]
# An action, as a function that changes a scene.
Step = Callable[[ShotScene], None]


class Overflow(Exception):
    """A variable has passed the limit on numbers."""

    def __init__(self, action: Action) -> None:
        self.action = action


class Evaluator:
    """Turns terms into functions of a scene.

    observing/guesses.py has a subclass for scenes that lack the hidden fleet.
    """

    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled

    def value(self, term: Term, action: Action | None = None) -> Value:
        """The function for a term. `action` is the one that uses it, which a subclass needs."""
        return closure(term, self.compiled.topology)

    def words(self, term: Term) -> Value:
        """A function that gives the term's value as text, for `say` and `tell`."""
        compiled, value = self.compiled, closure(term, self.compiled.topology)
        narrators: dict[Type, Value] = {
            Type.PLACE: compiled.labels.describe,
            Type.SHIP: compiled.describe,
        }
        speak = narrators.get(term.type, spoken)
        return lambda scene: speak(value(scene))

    def roll(self, action: Action) -> Step:
        values = list(map(self.value, action.terms))
        if action.terms[0].type is Type.PLACE:
            return partial(_roll_a_cell, action, self.compiled.labels, values[0])
        return partial(_roll_a_number, action, values[0], values[1])

    def repair(self, action: Action) -> Step:
        return partial(_repair, self.value(action.terms[0], action))


def sinks_of(compiled: Compiled) -> Sinks:
    """The ruleset's test of whether a ship sinks."""
    if (term := compiled.ruleset.shots.sinks) is None:
        return sinks_by_default
    holds = closure(term, compiled.topology)

    def sinks(ship: ShipAtSea) -> bool:
        scene = Scene()
        scene.ship = ship
        return bool(holds(scene))

    return sinks


def step_of(action: Action, evaluator: Evaluator) -> Step:
    if action.word in ("say", "tell"):
        return partial(_say if action.word == "say" else _tell, _template(action, evaluator))
    if action.word in _FLAGS:
        return partial(_raise_flag, _FLAGS[action.word])
    if action.word in ("roll", "repair"):
        return evaluator.roll(action) if action.word == "roll" else evaluator.repair(action)
    (term,) = action.terms
    value, compiled = evaluator.value(term, action), evaluator.compiled
    if action.word == "set":
        return partial(_set, action, term.type is Type.NUMBER, value)
    if action.word == "backfire":
        hurts_again = compiled.ruleset.shots.repeat == "damage"
        return partial(_backfire, sinks_of(compiled), hurts_again, value)
    return partial(_WITH_VALUE[action.word], value)


def _template(action: Action, evaluator: Evaluator) -> Value:
    """A function that gives the parts of the text of a `say` or a `tell`."""
    if not action.terms:
        return lambda _: action.values
    parts = [p if isinstance(p, str) else evaluator.words(p) for p in action.values if p]
    return lambda scene: tuple([part if isinstance(part, str) else part(scene) for part in parts])


def _say(parts: Value, scene: ShotScene) -> None:
    scene.said = (*scene.said, " ", *parts(scene)) if scene.said else parts(scene)


def _tell(parts: Value, scene: ShotScene) -> None:
    scene.told += (parts(scene),)
    scene.is_eventful = True


def _raise_flag(flag: str, scene: ShotScene) -> None:
    setattr(scene, flag, True)
    scene.is_eventful = True


def _set(action: Action, is_number: bool, value: Value, scene: ShotScene) -> None:
    new = value(scene)
    if is_number and abs(new) > limits.LARGEST:
        raise Overflow(action)
    scene.memory = {**scene.memory, action.variable: new}


def _roll_a_number(action: Action, least: Value, greatest: Value, scene: ShotScene) -> None:
    assert scene.dice
    low, high = least(scene), greatest(scene)
    if max(abs(low), high) > limits.LARGEST:
        raise Overflow(action)
    number = scene.dice.roll(action.variable, range(low, high + 1)) if low <= high else low
    scene.memory = {**scene.memory, action.variable: number}


def _roll_a_cell(action: Action, labels: Labels, place: Value, scene: ShotScene) -> None:
    assert scene.dice
    cells = {labels.name[cell]: 1 << cell for cell in bits(place(scene))}
    cell = cells[scene.dice.roll(action.variable, list(cells))] if cells else 0
    scene.memory = {**scene.memory, action.variable: cell}


def _again(count: Value, scene: ShotScene) -> None:
    scene.again = max(scene.again, count(scene))


def _reveal(place: Value, scene: ShotScene) -> None:
    scene.revealed |= place(scene)


def _expose(place: Value, scene: ShotScene) -> None:
    _show_own(scene, place(scene))


def _show_own(scene: ShotScene, cells: int) -> None:
    ships = cells_of(scene.own)
    scene.exposed |= cells
    scene.is_eventful = True
    scene.exposed_ships = scene.exposed_ships & ~cells | ships & cells


def _strike(place: Value, scene: ShotScene) -> None:
    scene.strikes += (place(scene),)


def _backfire(sinks: Sinks, hurts_again: bool, place: Value, scene: ShotScene) -> None:
    cells = place(scene)
    struck = cells & ~(scene.backfired if hurts_again else scene.own_shot | scene.backfired)
    _change_own(scene, damaged(scene.own, bits(struck), sinks), Change(struck))
    scene.own_shot |= struck
    scene.backfired |= cells
    _show_own(scene, cells)


def _repair(place: Value, scene: ShotScene) -> None:
    cells = place(scene) & union(ship.damage for ship in scene.own if not ship.sunk)
    _change_own(scene, tuple([ship.repaired(cells) for ship in scene.own]), Change(0, cells))
    scene.own_shot &= ~cells


def _change_own(scene: ShotScene, own: Fleet, change: Change) -> None:
    if scene.ship in scene.own:  # It is about to move, and takes its damage along.
        scene.ship = own[scene.own.index(scene.ship)]
    scene.own, scene.is_eventful = own, True
    if not any(change):
        return
    if scene.changes and not (last := scene.changes[-1]).repaired:
        # The other players are not told the order of backfires that follow one another.
        scene.changes = (*scene.changes[:-1], change._replace(struck=last.struck | change.struck))
    else:
        scene.changes += (change,)


_FLAGS = {"skip turn": "skip", "win": "wins", "lose": "loses"}
_WITH_VALUE = {"shoot again": _again, "reveal": _reveal, "expose": _expose, "strike": _strike}
