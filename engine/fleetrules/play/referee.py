"""The referee of a game, which takes moves as text and gives each player a view of their own."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple, Self

from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.errors import InputError, MoveError
from fleetrules.play import legal, turns
from fleetrules.play.endless import EndlessGameGuard
from fleetrules.play.log import Entry, Move, entries_after
from fleetrules.play.notation import parse, text_of
from fleetrules.play.observing.observer import Observer
from fleetrules.play.replies import Heard, Reply, true_replies
from fleetrules.play.ships import undamaged
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.play.view import View
from fleetrules.wording import listing


class PlayedMove(NamedTuple):
    """A move with its true replies. This is the referee's knowledge, not a player's."""

    player: int
    move: str
    replies: Sequence[Reply]


class Referee:
    """A game with a player for each fleet. `Game` adds boards and records to it.

    Player 0 moves first. With `is_solo`, the others never move and are only targets.
    """

    def __init__(
        self, compiled: Compiled, fleets: Sequence[Sequence[Placement]], is_solo: bool = False
    ) -> None:
        self._shot_rules = rules = shot_rules_of(compiled)
        self._fleets = fleets
        self._observers = [Observer(rules, player) for player in range(len(fleets))]
        self._state = state = turns.seated(rules, list(map(undamaged, fleets)))
        for seat in state.seats[1:]:
            seat.is_idle = is_solo
        turns.start(rules, state)
        if state.error:
            raise state.error

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        twin._state = self._state.copy()
        twin._observers = [observer.copy() for observer in self._observers]
        return twin

    @property
    def turn(self) -> int | None:
        """Who is to move; None once the game is over."""
        return self._state.turn

    @property
    def over(self) -> bool:
        return self._state.mover is None

    @property
    def winner(self) -> int | None:
        """None while the game goes on, and for a draw."""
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
        return turns.scores(self._shot_rules, self._state)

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
        """The names of the weapons and ships' moves that anyone has used."""
        return {name for seat in self._state.seats for name in seat.used}

    @property
    def legal_moves(self) -> list[str]:
        mover = self._state.mover
        return legal.listed(self._shot_rules, mover) if mover else []

    def view(self, player: int) -> View:
        """A snapshot of what one player knows."""
        if player not in (players := range(len(self._observers))):
            raise InputError(f"the players are {listing(list(map(str, players)))}, not {player!r}")
        return self._view(int(player))

    def _view(self, player: int) -> View:
        return View(self._observers[player], self._state.standing_now(player), self._state)

    def fire(self, move: str) -> tuple[Heard, ...]:
        """Make a move, `B2`, `bomb@B2` or `sail@B2>B4`, for the player whose turn it is.

        Returns what that player hears of it now, which is nothing while replies are held back.
        A refused move raises MoveError and changes nothing.
        """
        if self._state.mover is None:
            raise MoveError("the game is over")
        entry = self._play(parse(self._shot_rules, move))
        return self._observers[entry.before.player].replies_to(entry)

    def _play(self, move: Move) -> Entry:
        entry = turns.play(self._shot_rules, self._state, move)
        if self._state.error:
            raise self._state.error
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
