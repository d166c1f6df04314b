"""Strikes one cell: damages what is there, finds which event that is, and runs its `on` lines.

A struck cell falls into one of a few *cases*, such as a first shot at water, or a hit that sinks a
ship. The lines for each case are picked out and compiled once for each ruleset. Running them gives
an *answer*.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, partial
from operator import attrgetter
from typing import Any, NamedTuple

from fleetrules.model import terms as t
from fleetrules.model.line_order import Tried, tried
from fleetrules.model.ruleset import OnLine
from fleetrules.model.terms import Reads, Term
from fleetrules.play.actions import Evaluator, Step, Value, sinks_of, step_of
from fleetrules.play.scene import NOBODY, ShotScene
from fleetrules.play.ships import ShipAtSea, replaced, ship_at

# The only actions that run for a second shot at a cell, unless that does damage.
_ON_A_REPEAT = ("say", "reveal", "skip turn")
# The actions whose whole effect is in the answer.
_IN_THE_ANSWER = ("say", "shoot again", "skip turn")
# The traits of a ship: those of its attributes that many placements have in common.
_TRAITS = ("kind", "size", "horizontal", "vertical", "sunk")


@dataclass(slots=True)
class Answer:
    """The result of running the lines for one event. It is never changed."""

    # `miss`, `hit`, `sunk` or `defeat` for a struck cell; else `scan`, `use` or `turn`.
    event: str
    # What happened to the cell, as its owner sees it: `miss`, `hit`, `sunk` or `repeat`.
    effect: str
    # None if the lines neither said nor revealed anything.
    say: str | None
    # The cells revealed, and those of them that hold a ship.
    revealed: int
    revealed_ships: int
    # The shots earned, and whether the next turn is lost.
    again: int
    skip: bool


class _Line(NamedTuple):
    """An `on` line as functions of a scene."""

    applies: Value | None
    steps: list[Step]
    inherits: bool
    # The step of its `say`, if it has one.
    say: Step | None


class Case:
    """One sort of event, with the lines that answer it.

    `traits` are the attributes of the ship that the lines look at, or None if they look at where
    it lies or at its damage. A case `is_fixed` if its answer follows from those traits alone, as
    most do. Its lines then run once for each sort of ship, and not for each shot.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        lines: Tried,
        event: str,
        effect: str = "",
        without: Collection[str] = (),
    ) -> None:
        """The actions named in `without` are left out."""
        self.event, self.effect = event, effect
        plain, also = ([_without(line, without) for line in part] for part in lines)
        self._plain = [_compiled_line(line, evaluator) for line in plain]
        self._also = [_compiled_line(line, evaluator) for line in also]
        self.has_lines = bool(plain or also)
        terms = [term for line in (*plain, *also) for term in line.terms]
        self.actions = {action.word for line in (*plain, *also) for action in line.actions}
        self.traits = _traits_read(terms)
        self.is_fixed = (
            self.traits is not None
            and self.actions.issubset(_IN_THE_ANSWER)
            and not any(term.reads & ~(Reads.SHIP | Reads.DAMAGE) for term in terms)
        )
        self._sort_of: Callable[[Any], Any] | None = None
        if self.traits:
            self._sort_of = attrgetter(*self.traits)
        self._fixed: dict[Any, Answer] = {}

    def run(self, scene: ShotScene) -> None:
        """Run the lines, which leave their effects in the scene."""
        scene.said, scene.revealed, scene.again, scene.skip = (), 0, 0, False
        # `inherited` comes first in its line, so all of the conditions are tested before any step.
        chosen: list[Step] = []
        has_say = False
        for applies, steps, inherits, say in self._plain:
            if applies is None or applies(scene):
                own = [step for step in steps if step is not say] if has_say else steps
                chosen = own + chosen
                if not inherits:
                    break
                has_say = has_say or say is not None
        for step in chosen:
            step(scene)
        for applies, steps, _, _ in self._also:
            if applies is None or applies(scene):
                for step in steps:
                    step(scene)

    def answer(self, scene: ShotScene) -> Answer:
        self.run(scene)
        say = "".join(scene.said) if scene.said or scene.revealed else None
        revealed, ships = scene.revealed, scene.revealed & scene.occupied
        return Answer(self.event, self.effect, say, revealed, ships, scene.again, scene.skip)

    def fixed_answer(self, ship: ShipAtSea | None) -> Answer:
        """The answer of a case that `is_fixed`."""
        sort = self._sort_of(ship) if self._sort_of else None
        if (answer := self._fixed.get(sort)) is None:
            scene = ShotScene(NOBODY)
            scene.ship = ship
            answer = self._fixed[sort] = self.answer(scene)
        return answer


def _without(line: OnLine, words: Collection[str]) -> OnLine:
    kept = tuple(action for action in line.actions if action.word not in words)
    return line if len(kept) == len(line.actions) else line.model_copy(update={"actions": kept})


def _compiled_line(line: OnLine, evaluator: Evaluator) -> _Line:
    steps = [(action.word, step_of(action, evaluator)) for action in line.actions]
    applies = evaluator.value(line.condition) if line.condition else None
    return _Line(applies, [step for _, step in steps], line.inherits, dict(steps).get("say"))


def _traits_read(terms: list[Term]) -> tuple[str, ...] | None:
    """The traits of `ship` that the terms read, or None if they read more of it than traits."""
    traits = set()
    waiting = [term for term in terms if term.reads & Reads.SHIP]
    while waiting:
        match term := waiting.pop():
            case t.KindValue(ship=t.SceneValue()) | t.OfKind(ship=t.SceneValue()):
                traits.add("kind")
            case t.Attribute(ship=t.SceneValue()) if term.name in _TRAITS:
                traits.add(term.name)
            case t.SceneValue():
                return None
            case _:
                waiting += [child for child in term.children() if child.reads & Reads.SHIP]
    return tuple(sorted(traits))


class Cases:
    """Every case of a ruleset, and `strike`, which finds the one that a shot falls into."""

    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._shots = shots = evaluator.compiled.ruleset.shots
        self.is_defeated = evaluator.value(shots.defeat)
        self.sinks = sinks_of(evaluator.compiled)
        # What a second shot at a cell does.
        self.repeats_hurt, self.repeats_miss = shots.repeat == "damage", shots.repeat == "miss"
        self.of_miss, self.of_hit = cache(self._of_miss), cache(self._of_hit)
        self.of_turn = Case(evaluator, tried(shots, "turn"), "turn")
        self.of_use = {name: self._of_use(name) for name in shots.tools}
        # Under `target: all`, a weapon's line changes variables only at the first sea.
        self.of_further_use = cache(partial(self._of_use, without=("set", "roll")))

    def _of_use(self, name: str, without: Collection[str] = ()) -> Case:
        is_scan = any(weapon.scan for weapon in self._shots.weapons if weapon.name == name)
        lines = tried(self._shots, name, is_use=True)
        return Case(self._evaluator, lines, "scan" if is_scan else "use", without=without)

    def _of_miss(self, is_repeat: bool) -> Case:
        return self._of_cell("miss", "miss", is_repeat)

    def _of_hit(self, is_repeat: bool, sinks: bool, defeats: bool) -> Case:
        effect = "sunk" if sinks else "hit"
        return self._of_cell("defeat" if defeats else effect, effect, is_repeat)

    def _of_cell(self, event: str, effect: str, is_repeat: bool) -> Case:
        """The case of a struck cell, without the actions that `repeat` rules out for it."""
        lines = tried(self._shots, event, sinks=event != "defeat" or effect == "sunk")
        without: Collection[str] = ()
        if not self.repeats_hurt and is_repeat:
            actions = {action.word for line in self._shots.lines for action in line.actions}
            effect, without = "repeat", actions.difference(_ON_A_REPEAT)
        elif self.repeats_hurt and (is_repeat or event == "miss"):
            without = ["shoot again"]
        return Case(self._evaluator, lines, event, effect, without)

    def strike(self, scene: ShotScene, cell: int) -> Answer:
        """Strike one cell of the sea under fire, and run the lines for what came of it."""
        place = scene.cell = 1 << cell
        is_repeat = scene.shot & place != 0
        scene.shot |= place
        ship = ship_at(scene.ships, place) if scene.occupied & place else None
        if ship is None or (is_repeat and self.repeats_miss):
            ship, case = None, self.of_miss(is_repeat)
        elif is_repeat and not self.repeats_hurt:
            case = self.of_hit(True, ship.sunk, False)
        else:
            before, ship = ship, ship.hit(place, self.sinks)
            scene.ships = replaced(scene.ships, before, ship)
            # A ship that moves takes its damage along, so a repeat is told by the ship.
            is_repeat, sinks = before.damage & place != 0, ship.sunk and not before.sunk
            case = self.of_hit(is_repeat, sinks, bool(self.is_defeated(scene)))
        scene.ship = ship
        return case.fixed_answer(ship) if case.is_fixed else case.answer(scene)
