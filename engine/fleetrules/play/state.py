"""The state of a game: a seat for each player, whose turn it is, and the log.

A move changes the fields in place, but never what they hold. So a copy is shallow, and takes the
same short time all through a game.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from fleetrules.errors import RuleError
from fleetrules.play.log import LinkedList
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.ships import Fleet


@dataclass(slots=True)
class Seat:
    """One player's part of the state."""

    # The player at whom they fire.
    rival: int
    # Their sea: the ships, the cells that those cover, and the cells that have been shot there.
    ships: Fleet
    occupied: int
    shot: int
    variables: Mapping[str, Any]
    # The variables as the player sees them. They lag while replies are held back.
    shown: Mapping[str, Any]
    # How often each weapon and move has been used.
    used: Mapping[str, int]
    # How many moves they have made.
    moves: int = 0
    # Whether they lose their next turn.
    skips: bool = False
    # Whether they are only a target, and pass every turn.
    is_idle: bool = False


@dataclass(slots=True)
class State:
    """All that there is to a game at one moment. turns.py makes the moves on it."""

    seats: list[Seat]
    # Whether the game is one turn that never ends, as for `shoot` and for the bots' trials.
    is_one_turn: bool = False
    round: int = 0
    # The standing of the player to move, which has the shots left. None once the game is over.
    mover: Standing | None = None
    # How many moves have been made.
    moves: int = 0
    log: LinkedList = None
    # This turn's moves whose replies are held back.
    pending: LinkedList = None
    # The defeated players, each with how that came about: `defeat`, `win`, `backfire` or `lose`.
    defeated: Mapping[int, str] = field(default_factory=dict)
    winner: int | None = None
    ending: str | None = None
    error: RuleError | None = None

    @property
    def turn(self) -> int | None:
        return None if self.mover is None else self.mover.player

    def copy(self) -> "State":
        twin = State(*_FIELDS_OF_A_STATE(self))
        twin.seats = [Seat(*_FIELDS_OF_A_SEAT(seat)) for seat in self.seats]
        return twin

    def standing(self, player: int, shots_left: int = 0) -> Standing:
        """What the player knows of the state."""
        me = self.seats[player]
        shot = self.seats[me.rival].shot
        return Standing(player, self.round, shots_left, me.ships, me.shot, shot, me.shown, me.used)

    def standing_now(self, player: int) -> Standing:
        """The player's standing, which has the shots that are left if it is their move."""
        mover = self.mover
        return mover if mover and mover.player == player else self.standing(player)

    def scene(self, player: int) -> ShotScene:
        """A scene with the whole truth, from one player's side."""
        me = self.seats[player]
        rival = self.seats[me.rival]
        scene = ShotScene(self.standing(player), rival.ships, rival.occupied)
        scene.memory = me.variables
        return scene


# `copy.copy` would take ten times as long as a constructor that is given these.
_FIELDS_OF_A_SEAT = attrgetter(*Seat.__match_args__)
_FIELDS_OF_A_STATE = attrgetter(*State.__match_args__)
