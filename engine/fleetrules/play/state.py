"""The state of a game: a seat for each player, whose turn it is, and the log.

A move changes the fields of the state, its seats and its dice, but never what those hold. So a copy
is shallow, and takes the same short time all through a game.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from fleetrules.errors import RuleError
from fleetrules.play.dice import Dice
from fleetrules.play.log import LinkedList
from fleetrules.play.scene import ShotScene, Standing
from fleetrules.play.ships import Fleet


@dataclass(slots=True)
class Seat:
    """One player's part of the state."""

    # Their rivals who are not out, in turn order from them, and the next one. Once none is left,
    # `rival` stays as it was.
    rivals: tuple[int, ...]
    rival: int
    # Their sea: the ships, the cells that those cover, and the cells that have been shot there.
    ships: Fleet
    occupied: int
    shot: int
    variables: Mapping[str, Any]
    # The variables as the player sees them. They lag while replies are held back.
    shown: Mapping[str, Any]
    # How often each tool has been used.
    used: Mapping[str, int]
    # How many moves they have made.
    moves: int = 0
    # Whether they lose their next turn.
    skips: bool = False
    # Whether they pass every turn, since they are out or only a target.
    is_idle: bool = False


@dataclass(slots=True)
class State:
    """All that there is to a game at one moment. turns.py makes the moves on it."""

    seats: list[Seat]
    # None if the rules have no `roll`.
    dice: Dice | None = None
    # As `ShotRules.has_onlookers`.
    has_onlookers: bool = False
    # Whether the game is one turn that never ends, as for `shoot` and for the bots' trials.
    is_one_turn: bool = False
    round: int = 0
    # The standing of the player to move, which has the shots left. None once the game is over.
    mover: Standing | None = None
    # How many moves have been made. A resignation counts as one here, but not in its seat.
    moves: int = 0
    log: LinkedList = None
    # This turn's moves whose replies are held back.
    pending: LinkedList = None
    # The defeated players, each with how that came about: `defeat`, `win`, `backfire`, `lose` or
    # `resign`. The last to be defeated comes first.
    defeated: Mapping[int, str] = field(default_factory=dict)
    # A bit for each player whose defeat everyone knows of. That waits while replies are held back,
    # and during the last turn that `equal_turns` gives.
    out: int = 0
    # The team that has won.
    winner: int | None = None
    ending: str | None = None
    error: RuleError | None = None

    @property
    def turn(self) -> int | None:
        return None if self.mover is None else self.mover.player

    def copy(self) -> "State":
        twin = State(*_FIELDS_OF_A_STATE(self))
        twin.seats = [Seat(*_FIELDS_OF_A_SEAT(seat)) for seat in self.seats]
        if self.dice:
            twin.dice = self.dice.copy()
        return twin

    def standing(self, player: int, shots_left: int = 0) -> Standing:
        """What the player knows of the state, facing their next rival."""
        seats = self.seats
        me = seats[player]
        return Standing(
            player,
            self.round,
            shots_left,
            me.ships,
            me.shot,
            seats[me.rival].shot,
            me.shown,
            me.used,
            me.rival,
            me.rivals,
            tuple([seat.shot for seat in seats]) if self.has_onlookers else (),
        )

    def standing_now(self, player: int) -> Standing:
        """The player's standing, which has the shots that are left if it is their move."""
        mover = self.mover
        return mover if mover and mover.player == player else self.standing(player)

    def scene(self, player: int, rival: int | None = None) -> ShotScene:
        """A scene with the whole truth, from one player's side, facing this rival or the next."""
        standing = self.standing(player)
        scene = self.scene_for(standing if rival is None else standing.against(rival))
        scene.memory = self.seats[player].variables
        return scene

    def scene_for(self, standing: Standing) -> ShotScene:
        """A scene with the player's side as in this standing, and the truth about their rival's."""
        rival = self.seats[standing.rival]
        return ShotScene(standing, rival.ships, rival.occupied, rival.variables, self.dice)

    def put_out(self, players: Iterable[int]) -> None:
        """Make it known that these players are out, so that they are nobody's rivals."""
        for player in players:
            if not self.out >> player & 1:
                self.out |= 1 << player
                self.seats[player].is_idle = True
                for seat in self.seats:
                    seat.rivals = tuple([rival for rival in seat.rivals if rival != player])
                    seat.rival = seat.rivals[0] if seat.rivals else seat.rival


# `copy.copy` would take ten times as long as a constructor that is given these.
_FIELDS_OF_A_SEAT = attrgetter(*Seat.__match_args__)
_FIELDS_OF_A_STATE = attrgetter(*State.__match_args__)
