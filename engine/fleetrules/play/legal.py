"""Which moves are allowed. It is all worked out from a `Standing`, so a refusal leaks nothing."""

from collections.abc import Iterator

from fleetrules.check.salvage import Reading
from fleetrules.check.violations import violations_of
from fleetrules.compile.placements import in_order
from fleetrules.geometry.masks import bits
from fleetrules.model.ruleset import ShipMove, Weapon
from fleetrules.model.terms import Reads, Term
from fleetrules.play.notation import aimed, sliding
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.shot_rules import Aim, ShotRules
from fleetrules.play.slides import slid, ways_from
from fleetrules.wording import plural, shorten

# A condition is quoted in a refusal up to this length.
_QUOTED = 80


def reach(rules: ShotRules, standing: Standing) -> int:
    """The cells at which a plain shot is allowed."""
    place: int = rules.topology.full
    if rules.reach:
        place = rules.value(rules.reach)(ShotScene(standing))
    return place & ~standing.shot if rules.refuses else place


def uses_left(tool: Weapon | ShipMove, standing: Standing) -> int | None:
    return None if tool.uses is None else tool.uses - standing.used.get(tool.name, 0)


def is_at_hand(rules: ShotRules, standing: Standing, weapon: Weapon) -> bool:
    if uses_left(weapon, standing) == 0:
        return False
    return not weapon.condition or bool(rules.value(weapon.condition)(ShotScene(standing)))


def reads_hidden(weapon: Weapon) -> bool:
    return weapon.covers is not None and bool(weapon.covers.reads & Reads.HIDDEN)


def area(rules: ShotRules, scene: ShotScene, weapon: Weapon, cell: int) -> int:
    if not weapon.covers:
        return rules.laid(weapon.name, cell)
    scene.cell = 1 << cell
    place: int = rules.value(weapon.covers)(scene)
    return place


def _aim(rules: ShotRules, scene: ShotScene, weapon: Weapon) -> int:
    return rules.value(weapon.aim)(scene) if weapon.aim else rules.topology.full


def _is_wasted(rules: ShotRules, scene: ShotScene, weapon: Weapon, cell: int) -> bool:
    if not rules.refuses or weapon.scan or reads_hidden(weapon):
        return False
    return not area(rules, scene, weapon, cell) & ~scene.shot


def aims(rules: ShotRules, standing: Standing, weapon: Weapon) -> Iterator[int]:
    """The cells at which a weapon that is at hand may be aimed."""
    scene = ShotScene(standing)
    return (c for c in bits(_aim(rules, scene, weapon)) if not _is_wasted(rules, scene, weapon, c))


def slides(rules: ShotRules, standing: Standing, move: ShipMove) -> Iterator[Aim]:
    for ship in standing.own.ships if uses_left(move, standing) != 0 else ():
        if ship.sunk or ship.kind not in move.kinds:
            continue
        cells, first = ship.placement.positions, ship.placement.positions[0]
        allowed = {
            way[:2]
            for way in ways_from(rules, first, move.range)
            if not _slide_refusal(
                rules, standing, move, sliding(rules, move.name, first, way), False
            )
        }
        for cell in cells:
            ways = (way for way in ways_from(rules, cell, move.range) if way[:2] in allowed)
            yield from (sliding(rules, move.name, cell, way) for way in ways)


def moves_with(rules: ShotRules, standing: Standing, name: str) -> Iterator[Aim]:
    tool = rules.tools[name]
    if isinstance(tool, ShipMove):
        yield from slides(rules, standing, tool)
    elif is_at_hand(rules, standing, tool):
        yield from (aimed(rules, name, cell) for cell in aims(rules, standing, tool))


def can_move(rules: ShotRules, standing: Standing) -> bool:
    with_tools = (aim for name in rules.tools for aim in moves_with(rules, standing, name))
    return bool(reach(rules, standing) or next(with_tools, None))


def refusal(rules: ShotRules, standing: Standing, aim: Aim) -> str | None:
    """Why the move is not allowed, if it isn't."""
    if aim.tool is None:
        if rules.refuses and standing.shot >> aim.cell & 1:
            return f"{aim.text} has been shot already"
        if rules.reach and not (place := reach(rules, standing)) >> aim.cell & 1:
            return f"{aim.text} is out of reach; a shot may go {_where(rules, place)}"
        return None
    tool = rules.tools[aim.tool]
    if uses_left(tool, standing) == 0:
        return f"the {'move ' * isinstance(tool, ShipMove)}{tool.name} is used up"
    if isinstance(tool, ShipMove):
        return _slide_refusal(rules, standing, tool, aim, True)
    scene = ShotScene(standing)
    if tool.condition and not is_at_hand(rules, standing, tool):
        return f"the {tool.name} can be used only while {_quoted(tool.condition)}"
    if not (place := _aim(rules, scene, tool)) >> aim.cell & 1:
        where = _where(rules, place)
        return f"the {tool.name} cannot be aimed at {rules.names[aim.cell]}; it may go {where}"
    if _is_wasted(rules, scene, tool, aim.cell):
        return f"{aim.text} strikes no cell that is still to be shot"
    return None


def _where(rules: ShotRules, place: int) -> str:
    return f"to {rules.compiled.labels.describe(place)}" if place else "nowhere now"


def _quoted(condition: Term) -> str:
    return f"`{shorten(condition.span.one_line, _QUOTED)}`"


def _slide_refusal(
    rules: ShotRules, standing: Standing, move: ShipMove, aim: Aim, explains: bool
) -> str | None:
    """Without `explains`, it spares the time that it takes to say which rule would be broken."""
    compiled, ship = rules.compiled, standing.own.ship_at(aim.cell)
    if ship is None:
        return f"you have no ship on {rules.names[aim.cell]}"
    name = f"the {compiled.kinds[ship.kind].noun}"
    if ship.kind not in move.kinds:
        return f"the move {move.name} is not for {name}"
    if ship.sunk:
        return f"{name} is sunk, and cannot move"
    if aim.steps > move.range:
        return f"the move {move.name} goes at most {plural(move.range, 'cell')}"
    scene = ShotScene(standing)
    scene.ship, scene.direction, scene.steps = ship, aim.direction, aim.steps
    if move.condition and not rules.value(move.condition)(scene):
        return f"the move {move.name} can be made only if {_quoted(move.condition)}"
    if (moved := slid(rules, ship, aim.direction, aim.steps)) is None:
        return f"{name} would leave the board" + " or cross a join" * (
            rules.topology.wrap != "none"
        )
    fleet = in_order((moved if other is ship else other).placement for other in standing.own.ships)
    if rules.checker.allows(fleet):
        return None
    faults = violations_of(compiled, Reading(fleet)) if explains else []
    return f"{name} cannot go there" + "".join(f": {fault.message}" for fault in faults[:1])
