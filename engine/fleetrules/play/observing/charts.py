"""Draws what a player knows as grids, in the marks of `View.LEGEND` or of a partly known board."""

from collections.abc import Callable
from typing import NamedTuple

from fleetrules.formats.given import SHIP, UNKNOWN, WATER
from fleetrules.geometry.masks import bits, union
from fleetrules.language.evaluate import cells_of
from fleetrules.play.observing.knowledge import Knowledge
from fleetrules.play.observing.known_cells import KnownCells
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules


class TargetChart(NamedTuple):
    """The chart of the other sea, as the place that has each mark. No cell is in two of them."""

    hit: int
    miss: int
    # Shot, but the reply is held back or does not tell.
    unclear: int
    # Known without having been shot.
    seen_ship: int
    seen_water: int

    def drawn(self, rules: ShotRules) -> list[list[str]]:
        return _chart(rules, list(zip(self, "Xo?#~", strict=True)))


def known(cells: KnownCells) -> list[str]:
    """The rows of a partly known board, with the cells that are known to be ship or water."""
    topology = cells.rules.topology
    rows = topology.draw(UNKNOWN, [(cells.water | topology.holes, WATER), (cells.ships, SHIP)])
    return list(map("".join, rows))


def target_chart(cells: KnownCells, shot: int, knowledge: Callable[[], Knowledge]) -> TargetChart:
    """The chart of a fleet that lies still. `knowledge` is asked only if a reply left a doubt."""
    ships, missed = cells.ships, cells.water & shot
    if doubtful := cells.answered & ~(ships | missed):
        ships, missed = ships | knowledge().found, missed | knowledge().empty(doubtful)
    hit, unshot = ships & cells.answered, ~shot
    water = cells.water & unshot & cells.rules.compiled.open_water
    return TargetChart(hit, missed, shot & ~(hit | missed), ships & unshot, water)


def moving_target_chart(cells: KnownCells, shot: int) -> TargetChart:
    """The chart of a fleet that moves: how the last shot at each cell fell, and what is there now.

    A ship or water that was only seen is forgotten as soon as a ship moves.
    """
    ship = cells.ships & ~cells.hits
    water = cells.water & ~cells.misses & cells.rules.compiled.open_water
    unseen, unclear = ~(ship | water), shot & ~(cells.hits | cells.misses)
    return TargetChart(cells.hits & unseen, cells.misses & unseen, unclear & unseen, ship, water)


def wrecks(knowledge: Knowledge) -> dict[str, str | None]:
    """The cells known to hold a sunk ship, each with its kind's name if that is known."""
    rules, placements, found = knowledge.rules, knowledge.placements, {}
    afloat = knowledge.afloat
    for cell in bits(knowledge.found):
        here = knowledge.possible & placements.over[cell]
        if here and not here & afloat:
            kind = placements.kind_of(here)
            found[rules.names[cell]] = None if kind is None else rules.compiled.kinds[kind].name
    return found


def own_chart(rules: ShotRules, standing: Standing, missed: int) -> list[list[str]]:
    """The chart of the player's own sea. `missed` has the cells whose last shot was a miss."""
    ships = cells_of(standing.own)
    damage = union(ship.damage for ship in standing.own)
    return _chart(rules, [(missed, "o"), (ships, "#"), (damage, "X")])


def _chart(rules: ShotRules, marks: list[tuple[int, str]]) -> list[list[str]]:
    land, holes = rules.compiled.ruleset.land, rules.topology.holes
    return rules.topology.draw(".", [(land, "^"), *marks, (holes, " ")])
