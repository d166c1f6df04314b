"""A plain model of shots, by docs/shots.md.

It shares no code with the engine. A `Player` knows which moves are allowed, and an `Outcome` is
what one move does.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from tests.board_model import name
from tests.oracle import Ship, cells_of
from tests.shot_block import Weapon

TRIED_AS = {"defeat": "sunk", "sunk": "hit"}
ACTIONS_OF_A_REPEAT = ("say", "reveal", "skip")


class Move(NamedTuple):
    """`word` names a weapon or a move of ships, and `to` is for the latter."""

    word: str | None
    cell: tuple
    to: tuple | None = None

    def __str__(self):
        cells = ">".join(name(cell) for cell in (self.cell, self.to) if cell)
        return f"{self.word}@{cells}" if self.word else cells

    @property
    def as_received(self):
        return self.word if self.to else str(self)


class SeenShip(NamedTuple):
    """A ship as expressions see it. `side` keeps it apart from its twin in the other fleet."""

    side: int
    kind: int
    cells: frozenset
    vital: frozenset
    damage: frozenset = frozenset()
    hits: int = 0
    sunk: bool = False


class Reply(NamedTuple):
    cell: str | None
    event: str
    say: str
    revealed: tuple = ()
    again: bool = False
    skip: bool = False


class Answer(NamedTuple):
    """A reply as the player hears it, and the truth: whether it sank a ship, or met a sunk one."""

    heard: tuple
    event: str
    sank: bool = False
    is_sunk: bool = False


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
        ship = before._replace(damage=before.damage | {cell}, hits=before.hits + 1)
        sinks = not before.sunk and self.shots.sinks[1]([], {"ship": ship})
        self.ships = self.with_ship(before, ship._replace(sunk=before.sunk or sinks))
        return "sunk" if sinks else "hit"

    def with_ship(self, old, new):
        """The ships with one changed, in the fleet's order."""
        ships = [new if ship == old else ship for ship in self.ships]
        return sorted(ships, key=lambda ship: (ship.kind, sorted(ship.cells)))


class Player:
    """`held` has the variables from the start of a turn whose replies are held back."""

    def __init__(self, number, variant, shots, fleet, shot=()):
        self.number, self.variant, self.shots = number, variant, shots
        self.sea, self.other = Sea(number, shots, fleet, shot), None
        self.variables, self.held = {v.name: v.start for v in shots.variables}, None
        self.round = 1
        self.moves, self.pending, self.fired, self.received = [], [], [], []

    @property
    def target(self):
        return self.other.sea

    @property
    def known_variables(self):
        return self.variables if self.held is None else self.held

    def value(self, expression, **more):
        words = {
            "own": self.variant.without_decoys(self.sea.ships),
            "own | own.decoys": self.sea.ships,
            "kinds of decoys": self.variant.decoys,
            "shot": self.target.shot,
            "own_shot": self.sea.shot,
            "goes_first": self.number == 0,
            "round": self.round,
            "everywhere": self.variant.board,
        }
        return expression[1](self.target.ships, words | self.variables | more)

    def known_value(self, expression, **more):
        return self.value(expression, **self.known_variables, **more)

    def uses_left(self, entry):
        used = sum(move.word == entry.name for move in self.moves)
        return None if entry.uses is None else entry.uses - used

    @property
    def reach(self):
        refused = self.target.shot if self.shots.repeat == "refuse" else frozenset()
        return self.known_value(self.shots.reach) - refused

    def has(self, weapon):
        return self.uses_left(weapon) != 0 and self.known_value(weapon.condition)

    def area(self, weapon, cell):
        return self.known_value(weapon.covers, cell=frozenset([cell]))

    def aims(self, weapon):
        """The cells at which it may be fired now."""
        cells = self.known_value(weapon.aim) if self.has(weapon) else ()
        is_free = self.shots.repeat != "refuse" or weapon.scan or weapon.reads_ships
        return [c for c in sorted(cells) if is_free or self.area(weapon, c) - self.target.shot]

    def slid(self, place, direction, steps):
        """Where it would lie on an endless board, so that a cell that crosses a join is off it."""
        for _ in range(steps):
            place = frozenset(self.variant.grid.step(cell, direction) for cell in place)
        return place

    def fleet_after(self, ship, direction, steps):
        places = {"cells": ship.cells, "vital": ship.vital, "damage": ship.damage}
        moved = {part: self.slid(place, direction, steps) for part, place in places.items()}
        return self.sea.with_ship(ship, ship._replace(**moved))

    def slides(self, entry):
        """Each move that the entry allows now, with its direction and steps."""
        found = {}
        ships = self.value(entry.ships) if self.uses_left(entry) != 0 else []
        for ship in (ship for ship in ships if not ship.sunk):
            for direction in self.variant.grid.side_directions:
                for steps in range(1, entry.range + 1):
                    way = {"direction": direction, "steps": steps}
                    layout = layout_of(self.fleet_after(ship, **way))
                    is_valid = layout in _valid_layouts(self.variant)
                    if is_valid and self.known_value(entry.condition, ship=ship, **way):
                        for cell in sorted(ship.cells):
                            found[Move(entry.name, cell, *self.slid({cell}, **way))] = way
        return found

    def moves_with(self, word):
        if word is None:
            return [Move(None, cell) for cell in sorted(self.reach)]
        if isinstance(entry := self.shots.by_name[word], Weapon):
            return [Move(word, cell) for cell in self.aims(entry)]
        return list(self.slides(entry))

    @property
    def legal_moves(self):
        return [move for word in (None, *self.shots.by_name) for move in self.moves_with(word)]

    @property
    def can_move(self):
        return any(map(self.moves_with, (None, *self.shots.by_name)))

    def begin_turn(self):
        outcome = Outcome(self)
        outcome.answer(None, "turn", ["turn"], {"turn"}, None, dict)
        if self.shots.announce != "each":
            self.held = dict(self.variables)
        return outcome

    def make(self, move):
        if move not in self.moves_with(move.word):
            raise Refused
        outcome = Outcome(self)
        outcome.make(move)
        self.moves.append(move)
        return outcome


def facing(first, second):
    first.other, second.other = second, first
    return first, second


@dataclass
class Outcome:
    """What a move does, or the start of a turn. `done` has the words of the actions that ran."""

    player: Player
    move: Move | None = None
    area: frozenset = frozenset()
    waiting: list = field(default_factory=list)
    replies: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    struck: dict = field(default_factory=dict)
    backfired: set = field(default_factory=set)
    told: list = field(default_factory=list)
    exposed: dict = field(default_factory=dict)
    earned: int = 0
    done: set = field(default_factory=set)
    lines_run: list = field(default_factory=list)

    def make(self, move):
        player, word, cell = self.player, move.word, move.cell
        entry, self.move, self.area = player.shots.by_name.get(word), move, frozenset([cell])
        if entry is None:
            self.waiting.append(cell)
        elif isinstance(entry, Weapon):
            self.area = player.area(entry, cell)
            if entry.scan:
                found = str(len(self.area & cells_of(player.target.ships)))
                self.answer(cell, "scan", [word], {word}, found, dict)
            else:
                self.wait_for(self.area)
                self.answer(cell, "use", [word], {word}, None, dict)
        else:
            way, sea = player.slides(entry)[move], player.sea
            self.answer(
                cell, "use", [word], {word}, None, lambda: way | {"ship": sea.ship_at(cell)}
            )
            sea.ships = player.fleet_after(sea.ship_at(cell), **way)
        while self.waiting:
            if (cell := self.waiting.pop(0)) not in self.struck:
                self.strike(cell)

    def wait_for(self, place):
        self.waiting += [cell for cell in sorted(place) if not self.player.target.is_spent(cell)]

    def strike(self, cell):
        player, shots, target = self.player, self.player.shots, self.player.target
        before = target.ship_at(cell)
        effect = self.struck[cell] = target.strike(cell)
        ship, is_repeat = target.ship_at(cell), effect == "repeat"
        if ship is None or (is_repeat and shots.repeat == "miss"):
            events = ["miss"]
        else:
            is_sinking = effect == "sunk" or (is_repeat and ship.sunk)
            is_defeat = not is_repeat and player.value(shots.defeat)
            events = ["defeat"] * is_defeat + ["sunk"] * is_sinking + ["hit"]
        tried = events[:1]
        while tried[-1] in TRIED_AS:
            tried.append(TRIED_AS[tried[-1]])
        is_fresh_hit = before is not None and cell not in before.damage

        def may(word):
            if is_repeat:
                return word in ACTIONS_OF_A_REPEAT
            return word != "shoot" or shots.repeat != "damage" or is_fresh_hit

        last_resort = "Miss" if events == ["miss"] else "Hit"
        self.answer(cell, events[0], tried, events, last_resort, lambda: {"ship": ship}, may)
        truth = {"sank": effect == "sunk", "is_sunk": bool(ship and ship.sunk)}
        self.answers[-1] = self.answers[-1]._replace(**truth)

    def answer(self, cell, event, tried, also, last_resort, words, may=lambda word: True):
        """Runs the first line for the events `tried`, then those for the events `also`."""
        player, lines = self.player, self.player.shots.lines
        said, shown, earned, skip = [], set(), 0, False

        def value(expression):
            if self.move is None:
                return player.value(expression)
            in_use = {word: word == self.move.word for word in player.shots.by_name}
            more = {"cell": frozenset([cell]), "area": self.area} | in_use | words()
            return player.value(expression, **more)

        def run_next(is_silenced):
            if line := next((line for line in firsts if value(line.condition)), None):
                run(line, is_silenced)

        def run(line, is_silenced=False):
            nonlocal earned, skip
            self.lines_run.append(line)
            if line.inherits:
                run_next(is_silenced or any(action.word == "say" for action in line.actions))
            for action in (action for action in line.actions if may(action.word)):
                if is_silenced and action.word == "say":
                    continue
                self.done.add(action.word)
                result = value(action.expression)
                match action.word:
                    case "say":
                        said.append(result)
                    case "reveal":
                        shown.update(result)
                    case "shoot":
                        earned = max(earned, result)
                    case "skip":
                        skip = True
                    case _:
                        self.act(action, result)

        firsts = (x for word in tried for x in lines if x.event == word and not x.is_also)
        run_next(is_silenced=False)
        if not said and last_resort is not None:
            said.append(last_resort)
        for line in lines:
            if line.is_also and line.event in also and value(line.condition):
                run(line)
        self.earned = max(self.earned, earned)
        if said or shown:
            say, revealed = " ".join(said), _listed(player.target.sightings(shown))
            self.replies.append(Reply(cell and name(cell), event, say, revealed, earned > 0, skip))
            self.answers.append(Answer((self.heard_at(cell, event), say, revealed), event))

    def act(self, action, result):
        """Does one of the actions that are no part of a reply."""
        sea = self.player.sea
        match action.word:
            case "set":
                self.player.variables[action.variable] = result
            case "tell":
                self.told.append(result)
            case "expose":
                self.exposed |= sea.sightings(result)
            case "strike":
                self.wait_for(result)
            case "backfire":
                for cell in sorted(result - self.backfired):
                    sea.strike(cell)
                self.backfired |= result
                self.exposed |= sea.sightings(result)

    def heard_at(self, cell, event):
        if event in ("scan", "use"):
            return str(self.move)
        return None if cell is None or self.player.shots.announce == "totals" else name(cell)

    @property
    def as_received(self):
        struck = tuple((name(cell), effect) for cell, effect in self.struck.items())
        return self.move and self.move.as_received, struck, tuple(self.told), _listed(self.exposed)

    @property
    def defeats(self):
        """Why the other player is defeated by it, and why this one is; None if they are not."""
        player, defeat = self.player, self.player.shots.defeat
        is_met = any(reply.event == "defeat" for reply in self.replies)
        is_met = is_met or (self.move is not None and player.value(defeat))
        is_met_at_home = self.backfired and player.other.value(defeat)
        return (
            "defeat" if is_met else "win" if "win" in self.done else None,
            "backfire" if is_met_at_home else "lose" if "lose" in self.done else None,
        )


def _listed(sightings):
    return tuple((name(cell), is_ship) for cell, is_ship in sorted(sightings.items()))
