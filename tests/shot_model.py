"""A plain model of seas, players and the moves that they may make, by docs/shots.md.

It shares no code with the engine. A `Duel` is one player facing another, and knows which moves are
allowed between them. tests/shot_outcomes.py has what a move does.
"""

from copy import copy
from functools import lru_cache
from typing import NamedTuple

from tests.board_model import name
from tests.oracle import Ship
from tests.shot_block import Ability, Weapon


class Move(NamedTuple):
    """`word` names a weapon, an ability or a move of ships, and `to` is for the last.

    `sea` is the target, if that is written in front.
    """

    word: str | None
    cell: tuple | None = None
    to: tuple | None = None
    sea: int | None = None

    def __str__(self):
        cells = ">".join(name(cell) for cell in (self.cell, self.to) if cell)
        text = "@".join(part for part in (self.word, cells) if part)
        return text if self.sea is None else f"{self.sea}:{text}"


class SeenShip(NamedTuple):
    """A ship as expressions see it. `side` keeps it apart from its twin in another fleet.

    `wounds` has a cell once for each hit there.
    """

    side: int
    kind: int
    cells: frozenset
    vital: frozenset
    wounds: tuple = ()
    sunk: bool = False

    @property
    def damage(self):
        return frozenset(self.wounds)

    @property
    def hits(self):
        return len(self.wounds)


class Refused(Exception):
    pass


def names(cells):
    return tuple(name(cell) for cell in sorted(cells))


def layout_of(ships):
    return tuple(Ship(ship.kind, ship.cells, ship.vital) for ship in ships)


@lru_cache(maxsize=10)
def _valid_layouts(variant):
    return set(variant.layouts)


class Sea:
    """A fleet, its damage and the cells shot there."""

    def __init__(self, side, shots, fleet, shot=()):
        self.shots, self.shot = shots, frozenset()
        self.ships = [SeenShip(side, *ship) for ship in fleet]
        for cell in sorted(shot):
            self.strike(cell)

    def ship_at(self, cell):
        return next((ship for ship in self.ships if cell in ship.cells), None)

    def sightings(self, place):
        return {cell: self.ship_at(cell) is not None for cell in place}

    def is_spent(self, cell):
        """Whether another shot there would do nothing."""
        return cell in self.shot and self.shots.repeat != "damage"

    def strike(self, cell):
        """What it does to the fleet."""
        if self.is_spent(cell):
            return "repeat"
        self.shot |= {cell}
        if not (before := self.ship_at(cell)):
            return "miss"
        ship = before._replace(wounds=tuple(sorted([*before.wounds, cell])))
        sinks = not before.sunk and self.shots.sinks[1]([], {"ship": ship})
        self.ships = self.with_ship(before, ship._replace(sunk=before.sunk or sinks))
        return "sunk" if sinks else "hit"

    def repair(self, place):
        """The cells that it makes whole."""
        whole = {cell for ship in self.ships if not ship.sunk for cell in ship.damage & place}
        self.shot -= whole
        self.ships = [
            ship._replace(wounds=tuple(cell for cell in ship.wounds if cell not in whole))
            for ship in self.ships
        ]
        return whole

    def with_ship(self, old, new):
        """The ships with one changed, in the fleet's order."""
        ships = [new if ship == old else ship for ship in self.ships]
        return sorted(ships, key=lambda ship: (ship.kind, sorted(ship.cells)))


class Player:
    """`variant` has this player's counts and rules.

    `held` has the variables as the player sees them, in a turn whose replies are held back.
    `began_with` has the variables from before each `on turn` that gave a reply.
    """

    def __init__(self, number, variant, shots, fleet, shot=()):
        self.number, self.variant, self.shots = number, variant, shots
        self.sea = Sea(number, shots, fleet, shot)
        self.variables, self.held = {v.name: v.start for v in shots.variables}, None
        self.round, self.moves = 1, ()
        self.fired = self.overheard = self.received = self.began_with = ()

    def copy(self):
        twin = copy(self)
        twin.sea, twin.variables, twin.held = copy(self.sea), copy(self.variables), copy(self.held)
        return twin

    @property
    def known_variables(self):
        return self.variables if self.held is None else self.held

    def uses_left(self, entry):
        used = sum(move.word == entry.name for move in self.moves)
        return None if entry.uses is None else entry.uses - used

    def slid(self, cell, direction, steps):
        """Where it would lie on an endless board, so that a cell that crosses a join is off it."""
        for _ in range(steps):
            cell = self.variant.grid.step(cell, direction)
        return cell

    def fleet_after(self, ship, **way):
        moved = ship._replace(
            cells=frozenset(self.slid(cell, **way) for cell in ship.cells),
            vital=frozenset(self.slid(cell, **way) for cell in ship.vital),
            wounds=tuple(self.slid(cell, **way) for cell in ship.wounds),
        )
        return self.sea.with_ship(ship, moved)


class Duel(NamedTuple):
    """A player, and the other one whose sea is under fire."""

    player: Player
    other: Player

    @property
    def shots(self):
        return self.player.shots

    @property
    def target(self):
        return self.other.sea

    def value(self, expression, **more):
        player = self.player
        words = {
            "own": player.variant.without_decoys(player.sea.ships),
            "own | own.decoys": player.sea.ships,
            "kinds of decoys": player.variant.decoys,
            "shot": self.target.shot,
            "own_shot": player.sea.shot,
            "player": player.number,
            "goes_first": player.number == 0,
            "round": player.round,
            "everywhere": player.variant.board,
        }
        theirs = {f"theirs.{word}": value for word, value in self.other.variables.items()}
        return expression[1](self.target.ships, words | player.variables | theirs | more)

    def known_value(self, expression, **more):
        return self.value(expression, **self.player.known_variables, **more)

    @property
    def untried(self):
        return self.player.variant.board - self.target.shot

    @property
    def reach(self):
        refused = self.target.shot if self.shots.repeat == "refuse" else frozenset()
        return self.known_value(self.shots.reach) - refused

    def has(self, entry):
        """Whether a weapon or an ability is at hand."""
        return self.player.uses_left(entry) != 0 and self.known_value(entry.condition)

    def area(self, move):
        aimed = frozenset([move.cell] if move.cell else [])
        entry = self.shots.by_name.get(move.word)
        return self.known_value(entry.covers, cell=aimed) if isinstance(entry, Weapon) else aimed

    def aims(self, weapon):
        """The moves that it allows now."""
        cells = self.known_value(weapon.aim) if self.has(weapon) else ()
        moves = [Move(weapon.name, cell) for cell in sorted(cells)]
        is_free = self.shots.repeat != "refuse" or weapon.scan or weapon.reads_hidden
        return [move for move in moves if is_free or self.area(move) - self.target.shot]

    def uses(self, ability):
        """The moves that it allows now."""
        cells = sorted(self.known_value(ability.aim)) if ability.aim else [None]
        return [Move(ability.name, cell) for cell in cells] if self.has(ability) else []

    def slides(self, entry):
        """Each move that the entry allows now, with its direction and steps."""
        player, found = self.player, {}
        ships = self.value(entry.ships) if player.uses_left(entry) != 0 else []
        for ship in (ship for ship in ships if not ship.sunk):
            for direction in player.variant.grid.side_directions:
                for steps in range(1, entry.range + 1):
                    way = {"direction": direction, "steps": steps}
                    layout = layout_of(player.fleet_after(ship, **way))
                    is_valid = layout in _valid_layouts(player.variant)
                    if is_valid and self.known_value(entry.condition, ship=ship, **way):
                        for cell in sorted(ship.cells):
                            found[Move(entry.name, cell, player.slid(cell, **way))] = way
        return found

    def moves_with(self, word):
        """Without a target in front."""
        if word is None:
            return [Move(None, cell) for cell in sorted(self.reach)]
        if isinstance(entry := self.shots.by_name[word], Weapon):
            return self.aims(entry)
        return self.uses(entry) if isinstance(entry, Ability) else list(self.slides(entry))

    def allows(self, move):
        return move._replace(sea=None) in self.moves_with(move.word)

    def under_fire(self, move):
        return [self.other]
