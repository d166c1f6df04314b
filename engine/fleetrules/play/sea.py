"""One fleet under fire: what a shot does to it, and what is said."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import InputError, MoveError
from fleetrules.geometry.masks import bits, union
from fleetrules.language.evaluate import Closure, Scene, closure, spoken
from fleetrules.model.ruleset import OnLine, Weapon
from fleetrules.model.terms import Reads, Term, Type
from fleetrules.wording import choices, shorten

FALLBACKS = {
    "miss": ("miss",),
    "hit": ("hit",),
    "sunk": ("sunk", "hit"),
    "defeat": ("defeat", "sunk", "hit"),
}


def default_reply(event: str) -> str:
    return "Miss" if event == "miss" else "Hit"


# Makes a named tuple from all of its fields, in half the time that calling its class takes.
# The benchmark of random games shows the gain.
quick_tuple = tuple.__new__


class Sighting(NamedTuple):
    """A revealed cell, and whether a ship lies there."""

    cell: str
    ship: bool


class Reply(NamedTuple):
    """The answer to a shot at one cell, or to a scan. `event` is what truly happened."""

    cell: str
    event: str
    say: str
    revealed: tuple[Sighting, ...] = ()
    again: bool = False
    skip: bool = False

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "revealed": [seen.cell for seen in self.revealed],
            "revealed_ships": [seen.cell for seen in self.revealed if seen.ship],
        }


class ShipAtSea:
    """A ship with its damage, as expressions in `shots` see it."""

    __slots__ = ("cells", "hits", "horizontal", "kind", "size", "sunk", "vertical", "vital")

    def __init__(self, ship: Placement, hit: int = 0) -> None:
        self.kind, self.cells, self.vital, self.size = ship.kind, ship.cells, ship.vital, ship.size
        self.horizontal, self.vertical = ship.horizontal, ship.vertical
        self.hits = (hit & ship.cells).bit_count()
        self.sunk = self.hits == ship.size or hit & ship.vital != 0


@dataclass(frozen=True, slots=True)
class Line:
    """An `on` line, ready to run."""

    source: OnLine | None
    applies: Closure | None
    say: Callable[[Scene], str]
    reveal: tuple[Closure, ...] = ()
    again: bool = False
    skip: bool = False


class ShotRules:
    """A ruleset's `shots`, compiled."""

    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled
        self.shots = shots = compiled.ruleset.shots
        topology = compiled.topology
        self.per_turn = closure(shots.per_turn, topology)
        self.defeat = closure(shots.defeat, topology)
        self.score = closure(shots.score, topology)
        self.defeat_reads_own = Reads.OWN in shots.defeat.reads
        self.refuses = shots.repeat == "refuse"
        self.weapons = {weapon.name: weapon for weapon in shots.weapons}
        self.names = compiled.labels.name
        self._cells = {self.names[cell]: cell for cell in topology.cells}
        self.lines = {event: self._lines(event) for event in FALLBACKS}

    def _lines(self, event: str) -> list[Line]:
        topology, default = self.compiled.topology, default_reply(event)
        lines = [
            Line(
                line,
                closure(line.condition, topology) if line.condition else None,
                self._template(line.say or (default,)),
                tuple(closure(place, topology) for place in line.reveal),
                line.again,
                line.skip,
            )
            for fallback in FALLBACKS[event]
            for line in self.shots.lines
            if line.event == fallback
        ]
        return [*lines, Line(None, None, self._template((default,)))]

    def _template(self, parts: Sequence[str | Term]) -> Callable[[Scene], str]:
        if len(parts) == 1:
            text = str(parts[0])
            return lambda _: text
        pieces = [self.piece(part) for part in parts if part]
        return lambda scene: "".join([piece(scene) for piece in pieces])

    def piece(self, part: str | Term) -> Callable[[Scene], str]:
        if isinstance(part, str):
            return lambda _: part
        compiled, evaluate = self.compiled, closure(part, self.compiled.topology)
        if part.type is Type.PLACE:
            return lambda scene: compiled.labels.describe(evaluate(scene))
        if part.type is Type.SHIP:
            return lambda scene: compiled.describe(evaluate(scene))
        return lambda scene: spoken(evaluate(scene))

    def parse(self, move: str) -> tuple[Weapon | None, int]:
        """A move typed as `B2` or `bomb@B2`."""
        if not isinstance(move, str):
            raise MoveError(f"a move is text such as `B2`, not {shorten(repr(move))}")
        if (plain := self._cells.get(move)) is not None:
            return None, plain
        name, at, cell = move.rpartition("@")
        weapon = None
        if at:
            known = {name.casefold(): weapon for name, weapon in self.weapons.items()}
            weapon = self.weapons.get(name, known.get(name.strip().casefold()))
            if weapon is None:
                raise MoveError(f"no weapon named `{shorten(name)}`; {choices(name, self.weapons)}")
        try:
            aimed = self.compiled.labels.cell(cell)
        except InputError as error:
            raise MoveError(str(error)) from None
        if self.compiled.topology.holes >> aimed & 1:
            raise MoveError(f"{self.names[aimed]} is outside the board's outline")
        return weapon, aimed

    def footprint(self, weapon: Weapon, cell: int) -> int:
        return self.compiled.topology.laid(weapon.cells, cell)

    def struck(self, moves: Iterable[str]) -> int:
        """The cells that these moves shoot at. A scan shoots at none."""
        shots = [(w, cell) for w, cell in map(self.parse, moves) if not (w and w.scan)]
        return union(self.footprint(w, cell) if w else 1 << cell for w, cell in shots)

    def wasted(self, weapon: Weapon | None, cell: int, shot: int) -> bool:
        """Whether the move is refused for striking only cells that were shot before."""
        if not self.refuses or (weapon and weapon.scan):
            return False
        return not (self.footprint(weapon, cell) if weapon else 1 << cell) & ~shot

    def move_name(self, weapon: Weapon | None, cell: int) -> str:
        return f"{weapon.name}@{self.names[cell]}" if weapon else self.names[cell]


@lru_cache(maxsize=16)
def shot_rules_of(compiled: Compiled) -> ShotRules:
    return ShotRules(compiled)


class Sea:
    """`shot` are the cells shot before, and `own` is set to the shooter's ships."""

    def __init__(self, shot_rules: ShotRules, ships: Sequence[Placement], shot: int = 0) -> None:
        self._shot_rules = shot_rules
        self.ships = [ShipAtSea(ship, shot) for ship in ships]
        self._at = {
            c: afloat
            for ship, afloat in zip(ships, self.ships, strict=True)
            for c in ship.positions
        }
        self.scene = Scene(self.ships)
        self.shot = shot
        self.used: dict[str, int] = {}
        self._defeated: bool | None = None

    def is_defeated(self) -> bool:
        if self._defeated is None or self._shot_rules.defeat_reads_own:
            self._defeated = bool(self._shot_rules.defeat(self.scene))
        return self._defeated

    def refusal(self, weapon: Weapon | None, cell: int) -> str | None:
        """Why the move is not allowed, if it isn't."""
        shot_rules = self._shot_rules
        if weapon and weapon.uses is not None and self.used.get(weapon.name, 0) >= weapon.uses:
            return f"the {weapon.name} is used up"
        if not shot_rules.wasted(weapon, cell, self.shot):
            return None
        if weapon:
            return f"{shot_rules.move_name(weapon, cell)} strikes no cell that is still to be shot"
        return f"{shot_rules.names[cell]} has been shot already"

    def fire(self, weapon: Weapon | None, cell: int) -> list[Reply]:
        """Answer a move. A refused one raises MoveError and changes nothing."""
        if (weapon or (self._shot_rules.refuses and self.shot >> cell & 1)) and (
            refusal := self.refusal(weapon, cell)
        ):
            raise MoveError(refusal)
        if weapon is None:
            return [self._strike(cell)]
        self.used[weapon.name] = self.used.get(weapon.name, 0) + 1
        footprint = self._shot_rules.footprint(weapon, cell)
        if weapon.scan:
            found = (footprint & self.scene.occupied).bit_count()
            return [Reply(self._shot_rules.names[cell], "scan", str(found))]
        return [self._strike(struck) for struck in bits(footprint & ~self.shot)]

    def _strike(self, cell: int) -> Reply:
        shot_rules, scene, bit = self._shot_rules, self.scene, 1 << cell
        ship, fresh = self._at.get(cell), not self.shot & bit
        self.shot |= bit
        if ship is None or not (fresh or shot_rules.shots.repeat == "echo"):
            event, ship = "miss", None
        else:
            sinks = ship.sunk
            if fresh:
                ship.hits += 1
                # A ship sinks once: a later hit on the wreck of one is only a hit.
                sinks = not ship.sunk and (ship.hits == ship.size or bit & ship.vital != 0)
                ship.sunk |= sinks
                self._defeated = None
            event = "defeat" if self.is_defeated() else "sunk" if sinks else "hit"
        scene.cell, scene.ship = bit, ship
        for line in shot_rules.lines[event]:
            if line.applies is None or line.applies(scene):
                break
        revealed: tuple[Sighting, ...] = ()
        if line.reveal:
            cells = bits(union(place(scene) for place in line.reveal))
            revealed = tuple([Sighting(shot_rules.names[c], c in self._at) for c in cells])
        say = line.say(scene)
        return quick_tuple(
            Reply, (shot_rules.names[cell], event, say, revealed, line.again and fresh, line.skip)
        )
