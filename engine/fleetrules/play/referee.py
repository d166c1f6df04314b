"""The referee of a game, which takes moves as text and gives each player a view of their own."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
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
from fleetrules.play.log import Entry, moves_after
from fleetrules.play.notation import parse, text_of
from fleetrules.play.observing.history import replies_of
from fleetrules.play.observing.observer import Observer
from fleetrules.play.replies import Heard, Reply, true_replies
from fleetrules.play.ships import undamaged
from fleetrules.play.shot_rules import shot_rules_of
from fleetrules.play.state import State
from fleetrules.play.view import View
from fleetrules.wording import numbers_listed, shorten


class PlayedMove(NamedTuple):
    """A move with its true replies. This is the referee's knowledge, not a player's.

    Attributes:
        player: The player who made it.
        move: The move. For a resignation it is empty, since any word could be an ability's name.
        replies: The replies to it.
    """

    player: int
    move: str
    replies: Sequence[Reply]

    @property
    def is_resignation(self) -> bool:
        """Whether the player gave up."""
        return not self.move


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
        """The fleets as they were at the start. These are not for the players' eyes."""
        of = self._shot_rules.of
        return tuple(Layout(of(n).compiled, ships) for n, ships in enumerate(self._fleets))

    @property
    def turn(self) -> int | None:
        """The player who is to move, or None once the game is over."""
        return self._state.turn

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._state.mover is None

    @property
    def winner(self) -> int | None:
        """The team that has won, which without teams is the player.

        It is None until the game is over, and for a draw.
        """
        return self._state.winner

    @property
    def ending(self) -> str | None:
        """Why the game is over, or None if it is not.

        It is `"defeat"`, `"win"`, `"lose"`, `"backfire"`, `"resign"`, `"both"` (all are defeated),
        `"score"` or `"error"`.
        """
        return self._state.ending

    @property
    def round(self) -> int:
        """The number of the round, from 1. It grows whenever player 0's turn would come."""
        return self._state.round

    @property
    def shots_left(self) -> int:
        """The shots that the player to move has left in this turn."""
        mover = self._state.mover
        return mover.shots_left if mover else 0

    @property
    def scores(self) -> tuple[int, ...]:
        """The score of each team, or without teams of each player. These are not for their eyes."""
        return endings.scores(self._shot_rules, self._state)

    @property
    def latest_rolls(self) -> list[RollOutcome]:
        """The outcomes of the rolls since the last move began, in the form that `rolls` takes.

        Before any move, it has those since the start. These are not for the players' eyes.
        """
        return list(self._state.dice.latest) if self._state.dice else []

    @property
    def moves(self) -> list[PlayedMove]:
        """Every move so far, with its true replies. These are not for the players' eyes."""
        return self.moves_after(0)

    def moves_after(self, count: int) -> list[PlayedMove]:
        """List the `moves` after the first `count`. It takes no time for those that it skips."""
        rules = self._shot_rules
        return [
            PlayedMove(
                entry.before.player,
                text_of(rules, entry.move) if entry.move else "",
                true_replies(rules, entry),
            )
            for entry in moves_after(self._state.log, count)
        ]

    @property
    def move_count(self) -> int:
        """How many moves have been made. A resignation counts as one."""
        return self._state.moves

    @property
    def moves_made(self) -> list[int]:
        """How many moves each player has made, without resignations."""
        return [seat.moves for seat in self._state.seats]

    @property
    def tools_used(self) -> set[str]:
        """The names of the weapons, ships' moves and abilities that anyone has used."""
        return {name for seat in self._state.seats for name in seat.used}

    @property
    def legal_moves(self) -> list[str]:
        """All moves that the player to move may make now."""
        mover = self._state.mover
        return rivals.listed(self._shot_rules, mover) if mover else []

    def view(self, player: int) -> View:
        """Take a snapshot of what one player knows."""
        if player not in range(len(self._observers)):
            raise self._no_such_player(player)
        return self._view(int(player))

    def _no_such_player(self, player: object) -> InputError:
        players = numbers_listed(range(len(self._observers)))
        return InputError(f"the players are {players}, not {shorten(repr(player))}")

    def _view(self, player: int) -> View:
        return View(self._observers[player], self._state.standing_now(player), self._state)

    def fire(self, move: str, *, rolls: Sequence[RollOutcome] | None = None) -> tuple[Heard, ...]:
        """Make a move, such as `B2`, `bomb@B2` or `2:B2`, for the player whose turn it is.

        It returns what that player hears of it now, which is nothing while replies are held back. A
        refused move raises `MoveError` and changes nothing.

        To play with real dice, give `rolls`: the outcome of each roll from now until the next move.
        An outcome is a number or a cell. If they do not fit, the move is refused.
        """
        rules = self._shot_rules
        if self._state.mover is None:
            raise MoveError("the game is over")
        parsed = parse(rules, move)
        if rolls is None:
            entry = turns.fire(rules, self._state, parsed)
        else:
            entry = self._advance(partial(turns.play, rules, move=parsed), rolls)
        notice = self._observers[entry.before.player].viewpoint.answered(entry)
        return replies_of(rules, notice) if notice else ()

    def resign(self, player: int, *, rolls: Sequence[RollOutcome] | None = None) -> None:
        """Give up for a player, in or out of turn. They are out, and the others play on.

        If one team is left, it has won, with the ending `"resign"`. It raises `MoveError` if the
        player is out or the game is over. `rolls` is as for `fire`, since the next turn may begin
        with a roll.
        """
        if isinstance(player, bool) or player not in range(len(self._observers)):
            raise self._no_such_player(player)
        self._advance(partial(turns.resign, self._shot_rules, player=int(player)), rolls)

    def _advance(
        self, move: Callable[[State], Entry], rolls: Sequence[RollOutcome] | None
    ) -> Entry:
        """Make a move or a resignation, whose rolls have these outcomes if any are given."""
        outcomes = None if rolls is None else outcomes_in(rolls, self._shot_rules.compiled.labels)
        if outcomes is None or not (outcomes or self._state.dice):
            entry = move(self._state)
        else:
            # That the outcomes do not fit shows only on the way, so the move is made on a copy.
            state = self._state.copy()
            dice = state.dice or Dice()
            dice.given = outcomes
            entry = move(state)
            dice.end_given()
            self._state = state
        if self._state.error:
            raise self._state.error
        return entry

    def bot_turns(self, *players: int) -> Iterator[int]:
        """Yield the player who is to move, for as long as that is one of these players.

        Make one move each time. It raises `Impossible` if the game seems to have no end.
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
