"""The state of a game, and the events that a move gives.

What a state holds never changes in place, so a copy takes the same short time all through a game.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from fleetrules.errors import RuleError
from fleetrules.play.history import History
from fleetrules.play.replies import Heard, Received, Reply, Volley, quick_tuple
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.sea import Sea
from fleetrules.play.shot_rules import Aim

# Who sees an event, besides the players 0 and 1.
REFEREE = 2


@dataclass(slots=True)
class Player:
    sea: Sea
    variables: Mapping[str, Any]
    # The variables as the player sees them. They lag while replies are held back.
    shown: Mapping[str, Any]
    used: Mapping[str, int]
    moves: int = 0
    skips: bool = False
    # How they came to be defeated: `defeat`, `win`, `backfire` or `lose`.
    defeated: str | None = None
    # One who is only a target, and passes every turn. `skips` is then always true.
    is_idle: bool = False

    def copy(self) -> "Player":
        return Player(
            self.sea,
            self.variables,
            self.shown,
            self.used,
            self.moves,
            self.skips,
            self.defeated,
            self.is_idle,
        )


@dataclass(slots=True)
class State:
    players: tuple[Player, Player]
    # Shots at one board are one turn that nothing ends.
    is_one_turn: bool = False
    # None once the game is over.
    turn: int | None = 0
    round: int = 0
    shots_left: int = 0
    # This turn's moves that are not yet answered: their names, and each attempt with its replies.
    pending: History = None
    held: History = None
    winner: int | None = None
    ending: str | None = None
    error: RuleError | None = None

    def copy(self) -> "State":
        players = self.players[0].copy(), self.players[1].copy()
        course = self.is_one_turn, self.turn, self.round, self.shots_left, self.pending, self.held
        return State(players, *course, self.winner, self.ending, self.error)

    def standing(self, player: int) -> Standing:
        players, shots = self.players, self.shots_left if player == self.turn else 0
        me, shot = players[player], players[1 - player].sea.shot
        return quick_tuple(Standing, (player, self.round, shots, me.sea, shot, me.shown, me.used))

    def scene(self, player: int) -> ShotScene:
        """The whole truth, from one player's side."""
        scene = ShotScene(self.standing(player), self.players[1 - player].sea)
        scene.memory = self.players[player].variables
        return scene


class Attempt(NamedTuple):
    """A move as its maker knows it. `aim` is None for the start of a turn."""

    aim: Aim | None
    before: Standing
    # The cells struck, in order.
    struck: tuple[int, ...]
    # None where that is not known, as under `announce: totals`.
    replies: tuple[Heard, ...] | None


class Made(NamedTuple):
    """A move with its true replies."""

    to: int
    player: int
    move: str
    replies: list[Reply]
    # The shots that it earned, and the player's variables after it.
    earned: int
    variables: Mapping[str, Any]
    received: Received


class Answered(NamedTuple):
    """Replies reach the player who moved."""

    to: int
    volley: Volley
    attempts: tuple[Attempt, ...]
    # Where knowing/ keeps what it has worked out from the player's events up to this one.
    memo: list[Any]


class Suffered(NamedTuple):
    """What the other player sees of a move."""

    to: int
    received: Received
    # The cells of the mover's own sea that took a backfire.
    backfired: int
    is_slide: bool


Event = Made | Answered | Suffered
