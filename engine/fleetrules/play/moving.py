"""One move, played out on a scene: its weapon's lines, then each cell in turn.

The cells wait in a queue. A cell joins it once at most, so every move ends.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fleetrules.geometry.masks import bits
from fleetrules.play import legal
from fleetrules.play.replies import Received, Reply, Struck, quick_tuple
from fleetrules.play.scene import ShotScene
from fleetrules.play.shot_rules import Aim, ShotRules
from fleetrules.play.slides import slid


class Effects(NamedTuple):
    """What a move did, besides what it left in the scene."""

    replies: list[Reply]
    struck: tuple[int, ...]
    received: Received
    earned: int
    skips: bool
    # Whether `defeat` held after one of its hits.
    defeats: bool


def prepare(rules: ShotRules, scene: ShotScene, aim: Aim) -> None:
    """Set the words that tell which move is being made."""
    scene.using, scene.area = aim.tool, 1 << aim.cell
    if aim.steps:
        scene.ship, scene.direction = scene.home.ship_at(aim.cell), aim.direction
        scene.steps = aim.steps
    elif aim.tool:
        scene.area = legal.area(rules, scene, rules.weapons[aim.tool], aim.cell)
    scene.cell = 1 << aim.cell


def slide(rules: ShotRules, scene: ShotScene, aim: Aim) -> None:
    ship = scene.home.ship_at(aim.cell)
    moved = ship and slid(rules, ship, aim.direction, aim.steps)
    assert moved
    scene.set_home(scene.home.with_moved(aim.cell, moved))


def made(rules: ShotRules, scene: ShotScene, aim: Aim, variables: Mapping[str, Any]) -> Effects:
    """The scene comes with the variables that the player sees. `variables` are the true ones."""
    prepare(rules, scene, aim)
    scene.memory, unmoved, exposed_early = variables, scene.home.occupied, 0
    replies: list[Reply] = []
    queue, queued = [aim.cell], 1 << aim.cell
    earned, skips, defeats = 0, False, False
    if aim.tool:
        is_scan = not aim.steps and rules.weapons[aim.tool].scan
        rules.lines.use(scene, aim.tool)
        if scene.said or scene.revealed:
            replies.append(_reply(rules, scene, aim.cell, "scan" if is_scan else "use"))
        earned, skips, queue, queued = scene.again, scene.skip, [], 0
        if aim.steps:
            exposed_early, scene.exposed = scene.exposed, 0
            slide(rules, scene, aim)
        elif not is_scan:
            scene.strikes = (scene.area, *scene.strikes)
        queued = _enqueue(rules, scene, queue, queued)
    done = []
    for cell in queue:
        event, effect = rules.lines.strike(scene, cell)
        replies.append(_reply(rules, scene, cell, event))
        done.append(quick_tuple(Struck, (rules.names[cell], effect)))
        earned, skips = max(earned, scene.again), skips or scene.skip
        defeats = defeats or event == "defeat"
        if scene.strikes:
            queued = _enqueue(rules, scene, queue, queued)
    ships = scene.home.occupied
    if exposed_early:  # A move's own lines saw the ship where it lay before.
        ships = (ships & scene.exposed) | (unmoved & ~scene.exposed)
        scene.exposed |= exposed_early
    seen = received(rules, scene, aim.tool if aim.steps else aim.text, tuple(done), ships)
    return quick_tuple(Effects, (replies, tuple(queue), seen, earned, skips, defeats))


def _enqueue(rules: ShotRules, scene: ShotScene, queue: list[int], queued: int) -> int:
    """Move the scene's strikes to the queue. Gives all the cells that have joined it."""
    for place in scene.strikes:
        place &= ~queued if rules.shots.repeat == "damage" else ~(queued | scene.shot)
        queue += bits(place)
        queued |= place
    scene.strikes = ()
    return queued


def _reply(rules: ShotRules, scene: ShotScene, cell: int, event: str) -> Reply:
    revealed = rules.sightings(scene.revealed, scene.occupied) if scene.revealed else ()
    say = "".join(scene.said)
    return quick_tuple(
        Reply, (rules.names[cell], event, say, revealed, scene.again > 0, scene.skip)
    )


def received(
    rules: ShotRules, scene: ShotScene, move: str | None, struck: tuple[Struck, ...], ships: int
) -> Received:
    """`ships` are the cells of the player's fleet when its lines ran."""
    told = tuple(map("".join, scene.told)) if scene.told else ()
    exposed = rules.sightings(scene.exposed, ships) if scene.exposed else ()
    return quick_tuple(Received, (move, struck, told, exposed))
