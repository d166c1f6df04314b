"""The referee of a game, which takes moves as text and gives each player a view of their own."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple, Self

from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import InputError, MoveError
from fleetrules.flags import dice_seed
from fleetrules.play import endings, rivals, turns
from fleetrules.play.dice import Dice, RollOutcome, outcomes_in
from fleetrules.play.endless import EndlessGameGuard
from fleetrules.play.log import Entry, Move, entries_after
from fleetrules.play.notation import parse, text_of
from fleetrules.play.observing.history import replies_of
from fleetrules.play.observing.observer import Observer
from fleetrules.play.replies import Heard, Reply, true_replies
from fleetrules.play.ships import undamaged
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.play.view import View
from fleetrules.wording import numbers_listed


class PlayedMove(NamedTuple):
    """A move with its true replies. This is the referee's knowledge, not a player's."""

    player: int
    move: str
    replies: Sequence[Reply]


class Referee:
    """A game with a player for each fleet. `Game` adds boards and records to it.

    Player 0 moves first. With `is_solo`, the others never move and are only targets. `seed` makes
    the rolls repeatable. `rolls` are the outcomes of those that come before the first move.
    """

    def __init__(
        self,
        compiled: Compiled,
        fleets: Sequence[Sequence[Placement]],
        is_solo: bool = False,
        seed: int | None = None,
        rolls: Sequence[RollOutcome] | None = None,
    ) -> None:
        self._shot_rules = rules = shot_rules_of(compiled)
        self._fleets = fleets
        self._observers = [
            Observer(rules.of(others[0]), player) for player, others in enumerate(rules.rivals)
        ]
        given = None if rolls is None else outcomes_in(rolls, compiled.labels)
        dice = Dice(dice_seed(seed), given)
        self._state = state = turns.seated(rules, list(map(undamaged, fleets)), dice)
        for seat in state.seats[1:]:
            seat.is_idle = is_solo
        turns.start(rules, state)
        if state.error:
            raise state.error
        dice.end_given()

    def copy(self, *, seed: int | None = None) -> Self:
        """An independent game. With a `seed`, its rolls follow from that."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._state = self._state.copy()
        if (seed := dice_seed(seed)) is not None and twin._state.dice:
            twin._state.dice.seed = seed
        twin._observers = [observer.copy() for observer in self._observers]
        return twin

    @property
    def fleets(self) -> tuple[Layout, ...]:
        """The fleets as they were at the start. The referee knows these, and a player must not."""
        of = self._shot_rules.of
        return tuple(Layout(of(n).compiled, ships) for n, ships in enumerate(self._fleets))

    @property
    def turn(self) -> int | None:
        """Who is to move; None once the game is over."""
        return self._state.turn

    @property
    def over(self) -> bool:
        return self._state.mover is None

    @property
    def winner(self) -> int | None:
        """The team that has won, which without teams is the player. None until then, or drawn."""
        return self._state.winner

    @property
    def ending(self) -> str | None:
        """Why it is over: `defeat`, `win`, `backfire`, `lose`, `both`, `score` or `error`."""
        return self._state.ending

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def shots_left(self) -> int:
        """The shots that the player to move has left in this turn."""
        mover = self._state.mover
        return mover.shots_left if mover else 0

    @property
    def scores(self) -> tuple[int, ...]:
        """The score of each team, which without teams is each player's."""
        return endings.scores(self._shot_rules, self._state)

    @property
    def latest_rolls(self) -> list[RollOutcome]:
        """The outcomes of the last move's rolls and those after it, or of those before any move."""
        return list(self._state.dice.latest) if self._state.dice else []

    @property
    def moves(self) -> list[PlayedMove]:
        return self.moves_after(0)

    def moves_after(self, count: int) -> list[PlayedMove]:
        """The moves after the first `count`. The time that it takes does not grow with `count`."""
        rules = self._shot_rules
        return [
            PlayedMove(entry.before.player, text_of(rules, entry.move), true_replies(rules, entry))
            for entry in entries_after(self._state.log, count)
            if entry.move
        ]

    @property
    def move_count(self) -> int:
        """How many moves have been made."""
        return self._state.moves

    @property
    def moves_made(self) -> list[int]:
        """How many moves each player has made."""
        return [seat.moves for seat in self._state.seats]

    @property
    def tools_used(self) -> set[str]:
        """The names of the weapons, ships' moves and abilities that anyone has used."""
        return {name for seat in self._state.seats for name in seat.used}

    @property
    def legal_moves(self) -> list[str]:
        mover = self._state.mover
        return rivals.listed(self._shot_rules, mover) if mover else []

    def view(self, player: int) -> View:
        """A snapshot of what one player knows."""
        if player not in (players := range(len(self._observers))):
            raise InputError(f"the players are {numbers_listed(players)}, not {player!r}")
        return self._view(int(player))

    def _view(self, player: int) -> View:
        return View(self._observers[player], self._state.standing_now(player), self._state)

    def fire(self, move: str, *, rolls: Sequence[RollOutcome] | None = None) -> tuple[Heard, ...]:
        """Make a move, such as `B2`, `bomb@B2` or `2:B2`, for the player whose turn it is.

        Returns what that player hears of it now, which is nothing while replies are held back.
        A refused move raises MoveError and changes nothing. `rolls` decides the outcome of each
        roll from now until the next move, and must have just those.
        """
        rules = self._shot_rules
        if self._state.mover is None:
            raise MoveError("the game is over")
        parsed = parse(rules, move)
        entry = self._play(parsed) if rolls is None else self._play_with(parsed, rolls)
        notice = self._observers[entry.before.player].viewpoint.answered(entry)
        return replies_of(rules, notice) if notice else ()

    def _play(self, move: Move) -> Entry:
        entry = turns.play(self._shot_rules, self._state, move)
        if self._state.error:
            raise self._state.error
        return entry

    def _play_with(self, move: Move, rolls: Sequence[RollOutcome]) -> Entry:
        outcomes = outcomes_in(rolls, self._shot_rules.compiled.labels)
        if not outcomes and not self._state.dice:
            return self._play(move)
        # That the outcomes do not fit shows only on the way, so the move is made on a copy.
        state = self._state.copy()
        dice = state.dice or Dice()
        dice.given = outcomes
        entry = turns.play(self._shot_rules, state, move)
        dice.end_given()
        self._state = state
        if state.error:
            raise state.error
        return entry

    def bot_turns(self, *players: int) -> Iterator[int]:
        """Yields the player to move, for as long as that is one of these players.

        The caller makes one move each time. Raises Impossible if the game seems to have no end.
        """
        guards = {player: EndlessGameGuard(self._shot_rules) for player in players}
        while (mover := self._state.mover) and mover.player in guards:
            guards[mover.player].count_shot(mover)
            yield mover.player

    def play_bots(self, bots: Sequence[Callable[[View, Random], str]], rng: Random) -> None:
        """Let these bots, one for each player, play the game to its end."""
        # This repeats `bot_turns` and `fire` for speed: the benchmark of games shows their calls.
        rules, state, observers = self._shot_rules, self._state, self._observers
        guards = [EndlessGameGuard(rules) for _ in bots]
        while mover := state.mover:
            guards[player := mover.player].count_shot(mover)
            move = bots[player](View(observers[player], mover, state), rng)
            turns.play(rules, state, parse(rules, move))
        if state.error:
            raise state.error
