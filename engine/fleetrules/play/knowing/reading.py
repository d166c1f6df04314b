"""Reads a player's events into a belief about the other fleet.

Each struck cell is put to the ruleset's lines once for water, and once for each ship that may lie
there. A belief keeps the guesses that could have got the reply, and the facts common to them all.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from functools import partial
from typing import Any, NamedTuple, Self

from fleetrules.geometry.masks import bits, mask_of
from fleetrules.model.terms import Reads
from fleetrules.play import legal
from fleetrules.play.knowing.facts import Fact
from fleetrules.play.knowing.guesses import ALL_DOUBTS, SPOILT_BY, Guess, guesses_of, runs
from fleetrules.play.replies import Heard, Sighting, Volley
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.sea import Sea, Ship, ShipAtSea
from fleetrules.play.shot_rules import Aim, ShotRules
from fleetrules.play.state import Answered, Attempt, Suffered

_SILENCE = Heard(None, "")


class Shares(NamedTuple):
    """Ships, each with how likely it is. If it `is_exact`, every possible layout was weighed."""

    ships: Iterable[tuple[Ship, float]]
    is_exact: bool


class Belief(ABC):
    """Once it is handed out it never changes, and what its fields hold never changes in place."""

    def __init__(self, rules: ShotRules) -> None:
        self.rules = rules
        # The cells of the other sea that have been struck, as far as the player has been answered.
        self.answered = 0
        # Whether the guesses kept and the facts noted are all that the replies tell.
        self.is_whole = True

    def after(self, event: Answered | Suffered, may_win: bool) -> Self:
        belief = copy(self)
        if isinstance(event, Answered):
            _Reader(belief, event, may_win).read()
        else:
            belief.suffer(event)
        return belief

    def suffer(self, event: Suffered) -> None:
        self.see(event.received.exposed)
        for cell in bits(event.backfired):
            self.strike_unheard(cell)

    def see(self, sightings: Iterable[Sighting]) -> None:
        for name, is_ship in sightings:
            self.settle(self.rules.plain_shots[name].cell, is_ship)

    def settle(self, cell: int, is_ship: bool) -> None:
        self.keep(cell, {ship: ship for ship in self.over(cell)} if is_ship else {}, not is_ship)

    def is_idle(self, cell: int) -> bool:
        return self.rules.shots.repeat != "damage" and self.answered >> cell & 1 == 1

    def struck(self, ship: Ship, cell: int) -> Ship:
        if self.is_idle(cell):
            return ship
        return ShipAtSea(*ship).hit(1 << cell, self.rules.lines.sinks).state

    def strike_unheard(self, cell: int) -> None:
        self.keep(cell, {ship: self.struck(ship, cell) for ship in self.over(cell)}, True)
        self.answered |= 1 << cell

    def may_lie(self, cell: int) -> list[Ship]:
        """The ships that may lie on the cell. One that is afloat there is never left out."""
        return self.over(cell)

    def must_help(self, cell: int) -> bool:
        """Whether it is plain, without weighing layouts, that a shot there helps to sink a ship."""
        return False

    @abstractmethod
    def over(self, cell: int) -> list[Ship]:
        """The ships on the cell that the belief follows."""

    @abstractmethod
    def keep(self, cell: int, ships: Mapping[Ship, Ship], may_be_water: bool) -> None:
        """Of the ships on the cell only these are possible, each now in its new state."""

    @abstractmethod
    def note(self, fact: Fact) -> None: ...

    @abstractmethod
    def between(self, place: int, low: int, high: int) -> None:
        """So many of the place's cells are ship cells."""

    @abstractmethod
    def wounded(self) -> int:
        """The cells that are known to hold a ship which may still have to be sunk."""

    @abstractmethod
    def shares(self, seed: int) -> Iterator[Shares]:
        """How likely each ship is; and by other methods, in case that is of no use."""


class _Reader:
    """One volley. It carries the player's variables from reply to reply, while they are sure."""

    def __init__(self, belief: Belief, event: Answered, may_win: bool) -> None:
        self._belief, self._rules, self._event = belief, belief.rules, event
        self._lines, self._may_win = guesses_of(belief.rules).lines, may_win
        self._standing: Standing = event.attempts[0].before
        self._doubts = Reads.HIDDEN
        self._aim: Aim | None = None
        self._area = 0

    def read(self) -> None:
        volley, attempts = self._event.volley, self._event.attempts
        for reply in volley.replies:
            self._belief.see(reply.revealed)
        if attempts[0].replies is None:
            self._read_totals(volley, attempts)
            return
        for attempt in attempts:
            replies = attempt.replies or ()
            first = len(replies) - len(attempt.struck)
            self._begin(attempt, replies[0] if first else _SILENCE)
            for cell, heard in zip(attempt.struck, replies[first:], strict=True):
                self._read_cell(cell, heard)

    def _begin(self, attempt: Attempt, heard: Heard | None) -> None:
        """Start on a move, and read what was said of its use."""
        self._standing = attempt.before._replace(variables=self._standing.variables)
        self._aim = aim = attempt.aim
        self._area = 1 << aim.cell if aim else 0
        if aim is None:
            self._agree(self._runs(None, 0, self._lines.begin_turn, heard))
        elif aim.tool:
            if weapon := self._rules.weapons.get(aim.tool):
                self._area = legal.area(self._rules, ShotScene(attempt.before), weapon, aim.cell)
                self._doubts |= Reads.USE if legal.reads_hidden(weapon) else Reads.NOTHING
            self._agree(self._runs(None, aim.cell, partial(self._use, aim.tool, aim), heard))

    def _use(self, name: str, aim: Aim, scene: Guess) -> None:
        if aim.steps:
            scene.ship = scene.home.ship_at(aim.cell)
            scene.direction, scene.steps = aim.direction, aim.steps
        self._lines.use(scene, name)

    def _read_cell(self, cell: int, heard: Heard) -> None:
        belief, strike = self._belief, partial(self._lines.strike, cell=cell)
        is_blind = self._rules.shots.repeat == "miss" and belief.is_idle(cell)
        as_water = [] if heard.hit else self._runs(None, cell, strike, heard)
        ships = [] if is_blind or heard.hit is False else belief.over(cell)
        fitting = {ship: its for ship in ships if (its := self._runs(ship, cell, strike, heard))}
        if not is_blind:
            belief.keep(cell, {ship: belief.struck(ship, cell) for ship in fitting}, bool(as_water))
        belief.answered |= 1 << cell
        self._standing = self._standing._replace(shot=self._standing.shot | 1 << cell)
        self._agree([*as_water, *(run for its in fitting.values() for run in its)])

    def _runs(
        self, ship: Ship | None, cell: int, step: Callable[[Guess], Any], heard: Heard | None
    ) -> list[Guess]:
        standing, using = self._standing, self._aim.tool if self._aim else None
        sea = Sea((ShipAtSea(*ship),), standing.shot, ship[0].cells, {cell: 0}) if ship else None
        sightings = heard.revealed if heard else ()
        revealed = mask_of(self._rules.plain_shots[name].cell for name, _ in sightings)

        def fresh() -> Guess:
            scene = Guess(standing, sea)
            scene.using, scene.area, scene.cell = using, self._area, 1 << cell
            scene.doubts, scene.may_win = self._doubts, self._may_win
            return scene

        def play(scene: Guess) -> bool:
            step(scene)
            return heard is None or scene.hear(heard.say, revealed)

        return list(runs(fresh, play))

    def _agree(self, possible: list[Guess]) -> None:
        """Go on from what all of the possible runs have in common."""
        belief = self._belief
        if not possible:  # Where ships move, a belief may have lost the true one.
            self._doubts = ALL_DOUBTS
            return
        first, *others = possible
        for fact in first.facts:
            if all(fact in run.facts for run in others):
                belief.note(fact)
        for run in possible:
            self._doubts |= run.doubts
            if run.memory != first.memory:
                self._doubts |= SPOILT_BY["set"]
            if run.backfired:
                self._doubts |= SPOILT_BY["backfire"]
            if run.is_vague or _outcome(run) != _outcome(first):
                belief.is_whole = False
        self._standing = self._standing._replace(variables=first.memory)

    def _read_totals(self, volley: Volley, attempts: tuple[Attempt, ...]) -> None:
        belief, cells = self._belief, [cell for attempt in attempts for cell in attempt.struck]
        belief.is_whole, self._doubts = False, self._doubts | SPOILT_BY["set"]
        hits = [reply.hit for reply in volley.replies if reply.cell is None]
        is_blind = self._rules.shots.repeat == "miss" and any(map(belief.is_idle, cells))
        if len(set(cells)) == len(cells) and not is_blind:
            belief.between(mask_of(cells), hits.count(True), len(hits) - hits.count(False))
        for move, attempt in zip(volley.moves, attempts, strict=True):
            said = (reply for reply in volley.replies if reply.cell == move)
            self._begin(attempt, next(said, _SILENCE) if volley.moves.count(move) == 1 else None)
            for cell in attempt.struck:
                belief.strike_unheard(cell)


def _outcome(run: Guess) -> tuple[Any, ...]:
    """All of a run that bears on what its player sees, besides the reply."""
    effects = run.memory, run.again, run.skip, run.strikes, run.backfired, run.wins, run.loses
    return run.facts, effects
