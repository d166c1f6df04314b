"""Makes `View.own_cells` and `View.target_cells`: all that is certain of each cell of a sea."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from fleetrules.geometry.masks import bits, lowest, union
from fleetrules.json_schema import always_sent
from fleetrules.language.evaluate import cells_of
from fleetrules.model.terms import Type
from fleetrules.play.observing.cell_notes import MovingShips, OwnNotes, SeaNotes
from fleetrules.play.observing.charts import TargetChart
from fleetrules.play.observing.knowledge import Knowledge
from fleetrules.play.observing.placements import Placements
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules

if TYPE_CHECKING:
    from fleetrules.play.telling.narrator import Narrator

Status = Literal["ship", "hit", "sunk", "was_hit", "miss", "water", "unknown"]


_KEPT_CELLS = 4096


@dataclass(frozen=True)
class KnownCell:
    """What a player knows for certain of one cell.

    A `status` is one of these:

    - `"ship"`: the cell holds a ship that is not known to be damaged there.
    - `"hit"`: it holds a damaged part of a ship that is not known to have sunk.
    - `"sunk"`: it holds a wreck, whether or not this part was hit.
    - `"was_hit"`: it had a ship when it was last shot, which has or may have moved on.
    - `"miss"`: it had no ship when it was last shot.
    - `"water"`: it was seen to be empty, and was not shot.
    - `"unknown"`: it was shot, but the reply is held back or does not tell.

    Attributes:
        status: One of the words above, or None if the cell was only scanned or is only in `places`.
        say: The reply to the last shot there. It is None in your own sea, since you do not hear
            those replies, and after a repair.
        kind: The name of its ship's kind, if that is known.
        hits: How often its ship has been hit. In another's sea, it is at least so often.
        sunk: Whether its ship is known to have sunk.
        ship: On a ship cell, a number that is equal for cells that are known to be one ship. Cells
            with different numbers may still be one ship, and the numbers change from move to move.
        scans: The replies of the scans that covered it, oldest first. They are dropped when a ship
            of that sea moves.
        reading: The reply of the last scan that was aimed at it, which is dropped in the same way.
        places: In your own sea, the titles of your place variables that have the cell and that only
            aimed abilities set, such as the mines that you have laid.
    """

    __pydantic_config__ = always_sent()

    status: Status | None = None
    say: str | None = None
    kind: str | None = None
    hits: int = 0
    sunk: bool = False
    ship: int | None = None
    scans: tuple[str, ...] = ()
    reading: str | None = None
    places: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        return {**vars(self), "scans": list(self.scans), "places": list(self.places)}


# Most cells are alike, such as all misses. Caching them nearly halves the time of a sea's cells.
_cell = lru_cache(_KEPT_CELLS)(KnownCell)


class KnownShip(NamedTuple):
    """Cells that are known to be of one ship, and those of them that are known to be damaged."""

    cells: int
    damage: int
    # The index of its kind, if that is known.
    kind: int | None
    hits: int
    is_sunk: bool


# The first six fields of a `KnownCell`, but for `say`: status, kind, hits, sunk and ship.
_Facts = tuple[Status | None, str | None, int, bool, int | None]
_NO_FACTS: _Facts = None, None, 0, False, None


def _facts(
    rules: ShotRules, ships: list[KnownShip], others: Mapping[Status, int]
) -> dict[int, _Facts]:
    """The facts of the ships' cells, and of the other cells that have a status."""
    facts: dict[int, _Facts] = {}
    for status, place in others.items():
        facts |= dict.fromkeys(bits(place), (status, None, 0, False, None))
    for number, ship in enumerate(ships):
        kind = None if ship.kind is None else rules.compiled.kinds[ship.kind].name
        for cell in bits(ship.cells):
            status = "sunk" if ship.is_sunk else "hit" if ship.damage >> cell & 1 else "ship"
            facts[cell] = status, kind, ship.hits, ship.is_sunk, number
    return facts


def own_cells(
    narrator: "Narrator", standing: Standing, notes: OwnNotes | None
) -> dict[str, KnownCell]:
    """The cells of the player's own sea. `notes` are needed only where ships move."""
    rules, shot = narrator.rules, standing.own_shot
    ships = [KnownShip(s.cells, s.damage, s.kind, s.hits, s.sunk) for s in standing.own]
    others: dict[Status, int] = {"miss": shot}
    if notes:
        others = {"unknown": shot, "miss": shot & notes.missed, "was_hit": shot & notes.hit}
    facts = _facts(rules, ships, others)
    places = {narrator.title(name): standing.variables[name] for name in _in_own_sea(rules)}
    found = {}
    for cell in bits(shot | cells_of(standing.own) | union(places.values())):
        status, kind, hits, sunk, ship = facts.get(cell, _NO_FACTS)
        here = (
            tuple([title for title, place in places.items() if place >> cell & 1]) if places else ()
        )
        found[rules.names[cell]] = _cell(status, None, kind, hits, sunk, ship, (), None, here)
    return found


def _in_own_sea(rules: ShotRules) -> Iterator[str]:
    """The place variables that only aimed abilities set, and so are about the player's own sea."""
    aimed = {ability.name for ability in rules.shots.abilities if ability.aim}
    for variable in (each for each in rules.shots.variables if each.sort is Type.PLACE):
        lines = rules.shots.lines
        events = {n.event for n in lines if any(a.variable == variable.name for a in n.actions)}
        if events and events <= aimed:
            yield variable.name


def target_cells(
    notes: SeaNotes, chart: TargetChart, ships: list[KnownShip]
) -> dict[str, KnownCell]:
    """The cells of another's sea. A cell on none of the `ships` has the status of its mark."""
    rules = notes.rules
    others: dict[Status, int] = {
        "was_hit": chart.hit,
        "miss": chart.miss,
        "unknown": chart.unclear,
        "water": chart.seen_water,
        "ship": chart.seen_ship,
    }
    facts, found = _facts(rules, ships, others), {}
    for cell in sorted({*facts, *notes.scans, *notes.readings}):
        status, kind, hits, sunk, ship = facts.get(cell, _NO_FACTS)
        say, scans = notes.says.get(cell) or None, notes.scans.get(cell, ())
        found[rules.names[cell]] = _cell(
            status, say, kind, hits, sunk, ship, scans, notes.readings.get(cell)
        )
    return found


def still_ships(knowledge: Knowledge, is_defeated: bool) -> list[KnownShip]:
    """What is known of a fleet that lies still. `is_defeated` says that it has met `defeat`."""
    placements, ships = knowledge.placements, []
    afloat = knowledge.afloat & ~placements.sunk_at_defeat if is_defeated else knowledge.afloat
    for cells, possible in _one_ship_each(placements, knowledge.possible, knowledge.found):
        is_sunk = bool(possible) and not possible & afloat
        if is_sunk:  # A ship may sink with cells unhit, as a plane does.
            cells |= placements.common(possible)
        kind, hits = placements.kind_of(possible), knowledge.hits_in(cells)
        ships.append(KnownShip(cells, cells & knowledge.answered, kind, hits, is_sunk))
    return ships


def moving_ships(digest: MovingShips, is_defeated: bool) -> list[KnownShip]:
    """What is known of the ships of a fleet that moves, as they lie now."""
    bounds, ships = digest.bounds, []
    placements, occupied = bounds.movement.placements, bounds.occupied() | bounds.wrecked
    for cells, possible in _one_ship_each(placements, bounds.narrowed(), occupied):
        kind, hits = (
            placements.kind_of(possible),
            sum(digest.hits_at.get(c, 0) for c in bits(cells)),
        )
        if kind is not None:
            hits = max(hits, digest.hits_on_kind.get(kind, 0))
        damage = cells if hits and placements.is_one_cell(possible) else cells & bounds.damaged
        must_be_sunk = is_defeated and bool(possible) and not possible & ~placements.sunk_at_defeat
        is_sunk = must_be_sunk or cells & bounds.wrecked != 0
        ships.append(KnownShip(cells, damage, kind, hits, is_sunk))
    return ships


def _one_ship_each(placements: Placements, possible: int, found: int) -> list[tuple[int, int]]:
    """Splits known ship cells into places that are sure to be of one ship, in reading order.

    Each comes with the set of the placements that its ship may have.
    """
    groups: dict[int, int] = {}
    for cell in bits(found):
        cells, here = 1 << cell, possible & placements.over[cell]
        # Each merger leaves fewer placements, which may show that yet another group is the same.
        while mate := next((g for g in groups if _is_same(placements, here, groups[g])), 0):
            cells, here = cells | mate, here & groups.pop(mate)
        groups[cells] = here
    return sorted(groups.items(), key=lambda group: lowest(group[0]))


def _is_same(placements: Placements, one: int, other: int) -> bool:
    """Whether two ships, each with a set of possible placements, must be one and the same."""
    if not (both := one & other):
        return False
    if both in (one, other):
        return True  # Wherever one lies, it covers the cells by which the other is known.
    kind = placements.kind_of(one | other)
    return kind is not None and placements.kinds[kind][0].most == 1
