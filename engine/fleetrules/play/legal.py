"""Decides which moves are allowed against one rival, and says why a move is refused.

Everything here reads only the mover's `Standing`, so a refusal tells nothing of the hidden fleet.
"""

from collections.abc import Iterator
from functools import cache, partial

from fleetrules.check.repair_search import Reading
from fleetrules.check.violations import violations_of
from fleetrules.compile.compiled import Compiled
from fleetrules.geometry.masks import bits
from fleetrules.model.ruleset import Ability, ShipMove, Tool, Weapon
from fleetrules.model.terms import Reads, Term
from fleetrules.play.areas import reaching
from fleetrules.play.log import NO_CELL, Move
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.ships import ShipAtSea, ship_at
from fleetrules.play.shot_rules import ShotRules
from fleetrules.play.slides import SlideCache
from fleetrules.wording import plural, shorten

# A refusal cuts a rule's words short at this length. The rulebook has all of them.
_LONGEST_WORDS = 300


def reach(rules: ShotRules, standing: Standing) -> int:
    """The cells at which a plain shot is allowed."""
    place: int = rules.reach(ShotScene(standing)) if rules.reach else rules.everywhere
    return place & ~standing.shot if rules.refuses_repeats else place


def uses_left(tool: Tool, standing: Standing) -> int | None:
    return None if tool.uses is None else tool.uses - standing.used.get(tool.name, 0)


def is_at_hand(rules: ShotRules, standing: Standing, tool: Weapon | Ability) -> bool:
    """Whether the weapon or ability can be used now: it has a use left, and its `if` holds."""
    if uses_left(tool, standing) == 0:
        return False
    return not tool.condition or bool(rules.value(tool.condition)(ShotScene(standing)))


def reads_hidden(weapon: Weapon) -> bool:
    """Whether the weapon's area depends on the hidden fleet."""
    return weapon.covers is not None and bool(weapon.covers.reads & Reads.HIDDEN)


def _aim(rules: ShotRules, scene: ShotScene, tool: Weapon | Ability) -> int:
    return rules.value(tool.aim)(scene) if tool.aim else rules.everywhere


def _wasted(rules: ShotRules, scene: ShotScene, tool: Weapon | Ability, place: int) -> int:
    """The aims among `place` at which a weapon is refused, as it would strike nothing new."""
    if isinstance(tool, Ability) or not rules.refuses_repeats or tool.scan or reads_hidden(tool):
        return 0
    return place ^ reaching(rules, scene, tool, place, ~scene.shot)


def aims(rules: ShotRules, standing: Standing, tool: Weapon | Ability) -> int:
    """The cells at which a weapon or an ability may be aimed: none, unless it is at hand."""
    if not is_at_hand(rules, standing, tool):
        return 0
    scene = ShotScene(standing)
    place = _aim(rules, scene, tool)
    return place ^ _wasted(rules, scene, tool, place)


def slides(rules: ShotRules, standing: Standing, tool: ShipMove) -> Iterator[Move]:
    """The slides that are allowed, each once for every cell of its ship."""
    if uses_left(tool, standing) == 0:
        return
    cache, scene = rules.of(standing.player).compiled.derived(SlideCache), ShotScene(standing)
    layout = tuple([ship.placement for ship in standing.own])
    for ship in standing.own:
        if ship.sunk or ship.kind not in tool.kinds:
            continue
        ways = cache.ways(layout, ship.placement, tool.range)
        allowed = [way for way in ways if _meets_condition(rules, scene, tool, ship, *way)]
        for cell in ship.placement.positions:
            for direction, steps in allowed:
                yield Move(cell, tool.name, direction, steps)


def _meets_condition(
    rules: ShotRules, scene: ShotScene, tool: ShipMove, ship: ShipAtSea, direction: str, steps: int
) -> bool:
    scene.ship, scene.direction, scene.steps = ship, direction, steps
    return not tool.condition or bool(rules.value(tool.condition)(scene))


def moves_with(rules: ShotRules, standing: Standing, name: str) -> Iterator[Move]:
    tool = rules.tools[name]
    if isinstance(tool, ShipMove):
        return slides(rules, standing, tool)
    if isinstance(tool, Ability) and not tool.aim:
        return iter([Move(NO_CELL, name)] if is_at_hand(rules, standing, tool) else [])
    return (Move(cell, name) for cell in bits(aims(rules, standing, tool)))


def refusal(rules: ShotRules, standing: Standing, move: Move) -> str | None:
    """Why the move is not allowed, if it isn't."""
    if move.tool is None:
        if rules.refuses_repeats and standing.shot >> move.cell & 1:
            return f"{rules.names[move.cell]} has been shot already"
        if rules.reach and not (place := reach(rules, standing)) >> move.cell & 1:
            assert rules.shots.reach
            where = _where(rules, rules.shots.reach, place)
            return f"{rules.names[move.cell]} is out of reach; a shot may go {where}"
        return None
    tool = rules.tools[move.tool]
    if tool.is_off:
        return f"{_words(rules).tool(tool)} is switched off in this game"
    if uses_left(tool, standing) == 0:
        return f"{_words(rules).tool(tool)} is used up"
    if isinstance(tool, ShipMove):
        return _slide_refusal(rules.of(standing.player), standing, tool, move)
    if tool.condition and not is_at_hand(rules, standing, tool):
        words = _words(rules)
        return f"{words.tool(tool)} can be used only while {words.condition(tool.condition)}"
    if move.cell == NO_CELL:
        return None
    scene = ShotScene(standing)
    if tool.aim and not (place := _aim(rules, scene, tool)) >> move.cell & 1:
        name, where = _words(rules).tool(tool), _where(rules, tool.aim, place)
        return f"{name} cannot be aimed at {rules.names[move.cell]}; it may go {where}"
    if _wasted(rules, scene, tool, 1 << move.cell):
        aimed = f"{_words(rules).tool(tool)}, aimed at {rules.names[move.cell]},"
        return f"{aimed} strikes no cell that is still to be shot"
    return None


class _Words:
    """The rulebook's words for the parts of a refusal. They are cached, as bots try many moves."""

    def __init__(self, compiled: Compiled) -> None:
        from fleetrules.english import in_play, names

        self._ruleset, self._the_tool = compiled.ruleset, names.the_tool
        self._say = cache(partial(in_play, ruleset=compiled.ruleset))

    def tool(self, tool: Tool) -> str:
        return self._the_tool(self._ruleset, tool)

    def condition(self, term: Term) -> str:
        return shorten(self._say(term).text, _LONGEST_WORDS)

    def place(self, term: Term) -> str:
        return shorten(f"a cell {self._say(term):at}", _LONGEST_WORDS)


def _words(rules: ShotRules) -> _Words:
    return rules.compiled.derived(_Words)


def _where(rules: ShotRules, allowed: Term, now: int) -> str:
    """The cells that a rule allows: in its words, and if they can change, as they are now."""
    words = f"only to {_words(rules).place(allowed)}"
    if not allowed.reads:
        return words if now else "nowhere"
    return (
        f"{words} ({f'now {rules.compiled.labels.describe(now)}' if now else 'there is none now'})"
    )


def _slide_refusal(rules: ShotRules, standing: Standing, tool: ShipMove, move: Move) -> str | None:
    compiled, ship = rules.compiled, ship_at(standing.own, 1 << move.cell)
    if ship is None:
        return f"you have no ship on {rules.names[move.cell]}"
    name, way = f"the {compiled.kinds[ship.kind].noun}", (move.direction, move.steps)
    if ship.kind not in tool.kinds:
        return f"{_words(rules).tool(tool)} is not for {name}"
    if ship.sunk:
        return f"{name} is sunk, and cannot move"
    if move.steps > tool.range:
        return f"{_words(rules).tool(tool)} goes at most {plural(tool.range, 'cell')}"
    if tool.condition and not _meets_condition(rules, ShotScene(standing), tool, ship, *way):
        words = _words(rules)
        return f"{words.tool(tool)} can be used only if {words.condition(tool.condition)}"
    layout = tuple([each.placement for each in standing.own])
    if (after := compiled.derived(SlideCache).after(layout, ship.placement, *way)) is None:
        join = "" if rules.topology.wrap == "none" else " or cross a join"
        return f"{name} would leave the board{join}"
    if rules.checker.allows(after):
        return None
    faults = violations_of(compiled, Reading(after))
    return f"{name} cannot go there" + "".join(f": {fault.message}" for fault in faults[:1])
