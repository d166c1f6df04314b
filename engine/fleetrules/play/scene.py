"""`Standing`, what one player knows of a game, and `ShotScene`, on which a move is played."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from fleetrules.language.evaluate import Scene
from fleetrules.play.dice import Dice
from fleetrules.play.ships import Fleet


@dataclass(slots=True)
class Standing:
    """All that one player knows of the state at one moment. It is never changed.

    What the player may do follows from this alone. It faces one `rival`, whose sea is under fire.
    """

    player: int
    round: int
    shots_left: int
    own: Fleet
    # The cells that have been shot in the player's own sea, and in the sea under fire.
    own_shot: int
    shot: int
    variables: Mapping[str, Any]
    # How often each tool has been used.
    used: Mapping[str, int]
    rival: int
    # All rivals that are not known to be out, in turn order from the player.
    rivals: tuple[int, ...]
    # The cells shot in each player's sea. It is empty in a game of two, which has no use for it.
    seas: tuple[int, ...]

    def against(self, rival: int) -> "Standing":
        """The same standing, facing this player."""
        if rival == self.rival:
            return self
        # `dataclasses.replace` would double the time of a move among six players.
        return Standing(
            self.player,
            self.round,
            self.shots_left,
            self.own,
            self.own_shot,
            self.seas[rival],
            self.variables,
            self.used,
            rival,
            self.rivals,
            self.seas,
        )


# The standing for lines that are run without knowing whose move it is.
NOBODY = Standing(0, 0, 0, (), 0, 0, {}, {}, 1, (1,), ())


class Change(NamedTuple):
    """A change that a player's lines make in their own sea: backfires, and then a repair."""

    struck: int
    repaired: int = 0


class ShotScene(Scene):
    """The working copy of both seas on which one move, or the start of a turn, is played out.

    Expressions in `shots` read it, and actions leave their effects in it. `ships` are those under
    fire, `occupied` is their cells, and `theirs` their owner's variables. Without those and the
    `dice`, it holds only what the player knows.
    """

    ships: Fleet
    own: Fleet

    # Which move is being made.
    using: str | None = None
    area = 0
    direction = ""
    steps = 0
    # What the lines for the latest event did: the parts of the reply, the cells revealed, the
    # shots earned, and whether the next turn is lost.
    said: tuple[Any, ...] = ()
    revealed = 0
    again = 0
    skip = False
    # What the whole move has done so far. `strikes` has the place of each `strike` that still
    # waits, `queued` the cells that are struck or about to be, and `exposed_ships` those of the
    # exposed cells that held a ship at the time. `changes` has only what took effect.
    told: tuple[tuple[Any, ...], ...] = ()
    exposed = 0
    exposed_ships = 0
    strikes: tuple[int, ...] = ()
    queued = 0
    backfired = 0
    changes: tuple[Change, ...] = ()
    wins = False
    loses = False

    def __init__(
        self,
        standing: Standing,
        ships: Fleet = (),
        occupied: int = 0,
        theirs: Mapping[str, Any] = NOBODY.variables,
        dice: Dice | None = None,
    ) -> None:
        self.theirs, self.dice = theirs, dice
        # Whether the move may have defeated somebody, lost a turn, or shown the others anything.
        # Most do not, and the referee then skips all that.
        self.is_eventful = False
        self.player, self.round, self.memory = standing.player, standing.round, standing.variables
        self.own, self.own_shot = standing.own, standing.own_shot
        self.ships, self.occupied, self.shot = ships, occupied, standing.shot
        self.variables, self.cell, self.ship = {}, 0, None

    def go_on_from(self, earlier: "ShotScene") -> None:
        """Take over what the same move has done on the player's side, at an earlier sea."""
        self.own, self.own_shot, self.changes = earlier.own, earlier.own_shot, earlier.changes
        self.exposed, self.exposed_ships = earlier.exposed, earlier.exposed_ships
        self.told, self.backfired = earlier.told, earlier.backfired
        self.wins, self.loses, self.is_eventful = earlier.wins, earlier.loses, earlier.is_eventful

    @property
    def goes_first(self) -> bool:
        return self.player == 0
