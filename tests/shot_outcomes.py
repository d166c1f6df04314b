"""A plain model of what a move does, and of what the start of a turn does, by docs/shots.md.

It shares no code with the engine.
"""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from tests.board_model import name
from tests.oracle import cells_of
from tests.shot_block import Ability, Weapon
from tests.shot_model import Duel, Move, Refused

TRIED_AS = {"defeat": "sunk", "sunk": "hit"}
ACTIONS_OF_A_REPEAT = ("say", "reveal", "skip")
ONLY_AT_THE_FIRST_SEA = ("set", "roll")


class Reply(NamedTuple):
    cell: str | None
    event: str
    say: str
    revealed: tuple
    again: bool
    skip: bool
    sea: int


class Heard(NamedTuple):
    cell: str | None
    say: str
    revealed: tuple
    sea: int


class Answer(NamedTuple):
    """A reply as it is heard, and the truth: whether it sank a ship, or met a sunk one."""

    heard: Heard
    event: str
    sank: bool = False
    is_sunk: bool = False


class Dice:
    """Gives each of the `wanted` outcomes in turn if it can come up, and else one by the seed."""

    def __init__(self, seed=0, wanted=()):
        self.rng, self.wanted, self.outcomes = Random(seed), list(wanted), []

    def roll(self, among):
        """The new value of a variable, for a place or a range of numbers."""
        if isinstance(among, range):
            values, otherwise = {number: number for number in among}, among.start
        else:
            values, otherwise = {name(cell): frozenset([cell]) for cell in sorted(among)}, among
        if not values:
            return otherwise
        wanted = self.wanted.pop(0) if self.wanted else None
        self.outcomes.append(wanted if wanted in values else self.rng.choice(list(values)))
        return values[self.outcomes[-1]]


def begin_turn(duel, dice):
    outcome = Outcome(duel, dice)
    outcome.answer(None, "turn", ["turn"], {"turn"}, None, dict)
    outcome.judge()
    if duel.shots.is_held_back:
        duel.player.held = dict(duel.player.variables)
    return outcome


def make(move, duels, dice):
    """Plays the move in each of the duels that allows it, and gives an outcome for each."""
    outcomes = [Outcome(duel, dice, move, duel.area(move)) for duel in duels if duel.allows(move)]
    if not outcomes:
        raise Refused
    player, other = outcomes[0].duel
    as_seen = player.copy()
    for outcome in outcomes:
        outcome.make(outcomes[0])
    for outcome in outcomes:
        outcome.judge()
    if player.held is not None and isinstance(player.shots.by_name.get(move.word), Ability):
        as_seen.variables = player.held
        again = Outcome(Duel(as_seen, other), Dice(0, dice.outcomes), move, outcomes[0].area)
        again.make(again)
    player.moves += (move,)
    return outcomes


@dataclass(eq=False)
class Outcome:
    """What a move does at one sea, or the start of a turn.

    `done` has the words of the actions that ran. `defeat` and `own_defeat` say how the setting
    `defeat` has come to hold for the other player and for this one, and are None if it has not.
    """

    duel: Duel
    dice: Dice
    move: Move | None = None
    area: frozenset = frozenset()
    waiting: list = field(default_factory=list)
    replies: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    struck: dict = field(default_factory=dict)
    backfired: set = field(default_factory=set)
    repaired: set = field(default_factory=set)
    told: list = field(default_factory=list)
    exposed: dict = field(default_factory=dict)
    earned: int = 0
    done: set = field(default_factory=set)
    lines_run: list = field(default_factory=list)
    defeat: str | None = None
    own_defeat: str | None = None

    @property
    def sea(self):
        return self.duel.other.number

    def make(self, first):
        """`first` is the outcome at the first sea where the move is played."""
        duel, player, word, cell = self.duel, self.duel.player, self.move.word, self.move.cell
        entry = duel.shots.by_name.get(word)
        # No cell of the player's own sea is struck twice in one move either.
        self.backfired = first.backfired

        def use(event, last_resort=None, words=dict):
            def may(action):
                return self is first or action not in ONLY_AT_THE_FIRST_SEA

            self.answer(cell, event, [word], {word}, last_resort, words, may)

        if entry is None:
            self.waiting.append(cell)
        elif isinstance(entry, Ability):
            use("use")
        elif isinstance(entry, Weapon) and entry.scan:
            use("scan", str(len(self.area & cells_of(duel.target.ships))))
        elif isinstance(entry, Weapon):
            self.wait_for(self.area)
            use("use")
        else:
            way, sea = duel.slides(entry)[self.move], player.sea
            use("use", words=lambda: way | {"ship": sea.ship_at(cell)})
            sea.ships = player.fleet_after(sea.ship_at(cell), **way)
        while self.waiting:
            if (next_cell := self.waiting.pop(0)) not in self.struck:
                self.strike(next_cell)

    def wait_for(self, place):
        self.waiting += [cell for cell in sorted(place) if not self.duel.target.is_spent(cell)]

    def strike(self, cell):
        shots, target = self.duel.shots, self.duel.target
        before = target.ship_at(cell)
        effect = self.struck[cell] = target.strike(cell)
        ship, is_repeat = target.ship_at(cell), effect == "repeat"
        if ship is None or (is_repeat and shots.repeat == "miss"):
            events = ["miss"]
        else:
            is_sinking = effect == "sunk" or (is_repeat and ship.sunk)
            is_defeat = not is_repeat and self.duel.value(shots.defeat)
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
        duel, lines = self.duel, self.duel.shots.lines
        said, shown, earned, skip = [], set(), 0, False

        def value(expression):
            if self.move is None:
                return duel.value(expression)
            in_use = {word: word == self.move.word for word in duel.shots.by_name}
            more = {"cell": frozenset([cell]), "area": self.area} | in_use | words()
            return duel.value(expression, **more)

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
            words_said = " ".join(said), listed(duel.target.sightings(shown))
            at = name(cell) if cell else self.move and self.move.word
            self.replies.append(Reply(at, event, *words_said, earned > 0, skip, self.sea))
            heard = Heard(self.heard_at(cell, event), *words_said, self.sea)
            self.answers.append(Answer(heard, event))

    def act(self, action, result):
        """Does one of the actions that are no part of a reply."""
        player, sea = self.duel.player, self.duel.player.sea
        match action.word:
            case "set":
                player.variables[action.variable] = result
            case "roll":
                player.variables[action.variable] = self.dice.roll(result)
            case "tell":
                self.told.append(result)
            case "expose":
                self.exposed |= sea.sightings(result)
            case "strike":
                self.wait_for(result)
            case "repair":
                self.repaired |= sea.repair(result)
            case "backfire":
                for cell in sorted(result - self.backfired):
                    sea.strike(cell)
                self.backfired |= result
                self.exposed |= sea.sightings(result)

    def heard_at(self, cell, event):
        if event in ("scan", "use"):
            return str(self.move)
        return None if cell is None or self.duel.shots.announce == "totals" else name(cell)

    def judge(self):
        """Finds out who is defeated, once the lines have run at every sea."""
        (player, other), defeat = self.duel, self.duel.shots.defeat
        is_met = any(reply.event == "defeat" for reply in self.replies)
        if is_met or (self.move is not None and self.duel.value(defeat)):
            self.defeat = "defeat"
        if self.backfired and Duel(other, player).value(defeat):
            self.own_defeat = "backfire"


def listed(sightings):
    return tuple((name(cell), is_ship) for cell, is_ship in sorted(sightings.items()))
