"""Plays one move out on a scene: first its tool's lines, and then each struck cell in turn.

The cells wait in a queue, to which the action `strike` can add more. A cell joins it at most once,
so every move ends.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from fleetrules.geometry.masks import bits, mask_of
from fleetrules.play import legal
from fleetrules.play.actions import Overflow
from fleetrules.play.cases import Answer
from fleetrules.play.dice import Dice, RollOutcome
from fleetrules.play.log import NO_CELL, Entry, Move
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.ships import fleet_of, replaced, ship_at
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import slid


def play_out(
    rules: ShotRules,
    before: Standing,
    scene: ShotScene,
    move: Move,
    variables: Mapping[str, Any],
    earlier: ShotScene | None = None,
) -> Entry:
    """Make a legal move on the scene of one sea, and give its entry for the log.

    The scene comes with the variables that the player sees. `variables` are the true ones.
    `earlier` is the scene of the last sea at which the same move was played, if there is one.
    """
    opening, earned = None, 0
    if move.tool is None:
        scene.area, queue = 1 << move.cell, [move.cell]
    else:
        aim(rules, scene, move)
        queue = []
    scene.memory = variables
    if earlier:
        scene.go_on_from(earlier)
    if move.tool:
        case = rules.cases.of_further_use(move.tool) if earlier else rules.cases.of_use[move.tool]
        opening = case.answer(scene)
        earned = opening.again
        if move.steps:
            slide(rules, scene, move)
        elif opening.event != "scan" and move.tool in rules.weapons:
            scene.strikes = (scene.area, *scene.strikes)
        _enqueue(rules, scene, queue)
    answers = []
    for cell in queue:  # It may grow on the way.
        answer = rules.cases.strike(scene, cell)
        answers.append(answer)
        if answer.again > earned:
            earned = answer.again
        if answer.skip or answer.event == "defeat":
            scene.is_eventful = True
        if scene.strikes:
            _enqueue(rules, scene, queue)
    return entry_of(before, move, opening, queue, answers, earned, scene)


def aim(rules: ShotRules, scene: ShotScene, move: Move) -> None:
    """Set the values that describe this move to the lines, such as `cell`, `area` and `using`."""
    place = 0 if move.cell == NO_CELL else 1 << move.cell
    scene.using, scene.area = move.tool, place
    if move.steps:
        scene.ship = ship_at(scene.own, place)
        scene.direction, scene.steps = move.direction, move.steps
    elif move.tool in rules.weapons:
        scene.area = rules.areas[move.tool](scene, move.cell)
    scene.cell = place


def slide(rules: ShotRules, scene: ShotScene, move: Move) -> None:
    """Move one of the player's own ships. The move must be legal."""
    ship = ship_at(scene.own, 1 << move.cell)
    assert ship
    moved = slid(rules.of(scene.player), ship, move.direction, move.steps)
    assert moved
    scene.own = fleet_of(replaced(scene.own, ship, moved))


def shown_after(
    rules: ShotRules, scene: ShotScene, move: Move, outcomes: Sequence[RollOutcome]
) -> Mapping[str, Any]:
    """The variables that a player sees after using an ability while replies are held back.

    Its lines are run once more, on a scene with the variables that the player saw. The loader has
    made sure that they set nothing from what is hidden, and that they make the same rolls.
    """
    scene.dice, shown = Dice(given=outcomes), scene.memory
    aim(rules, scene, move)
    try:
        rules.cases.of_use[move.tool or ""].run(scene)
    except Overflow:
        return shown
    return scene.memory


def reach_after(rules: ShotRules, standing: Standing, move: Move) -> int:
    """Where a plain shot could go after a slide."""
    slide(rules, scene := ShotScene(standing), move)
    return legal.reach(rules, replace(standing, own=scene.own))


def _enqueue(rules: ShotRules, scene: ShotScene, queue: list[int]) -> None:
    """Add the cells of the scene's waiting strikes to the queue.

    Cells that were queued before are left out. So are those already shot, unless a repeat hurts.
    """
    # The first time, the queue has at most the cell of a plain shot.
    spared = scene.queued or mask_of(queue)
    for place in scene.strikes:
        place &= ~spared if rules.cases.repeats_hurt else ~(spared | scene.shot)
        queue += bits(place)
        spared |= place
    scene.strikes, scene.queued = (), spared


def entry_of(
    before: Standing,
    move: Move | None,
    opening: Answer | None,
    cells: Sequence[int],
    answers: Sequence[Answer],
    earned: int,
    scene: ShotScene,
) -> Entry:
    """The entry for what has been played out on the scene."""
    entry = Entry(before, move, opening, cells, answers, earned, scene.memory, scene.ships)
    if scene.is_eventful:
        entry.told = tuple(map("".join, scene.told))
        entry.exposed, entry.exposed_ships = scene.exposed, scene.exposed_ships
        entry.backfired, entry.changes = scene.backfired, scene.changes
        entry.own_sea = (scene.own, scene.own_shot) if scene.changes else None
    return entry
