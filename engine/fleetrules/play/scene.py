"""What expressions in `shots` look at, and where actions leave their effects."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fleetrules.language.evaluate import Scene
from fleetrules.play.sea import NO_SHIPS, Sea


class Standing(NamedTuple):
    """All that a player knows of the state. What they may do follows from this alone."""

    player: int
    round: int
    shots_left: int
    own: Sea
    # The cells shot in the sea under fire.
    shot: int
    variables: Mapping[str, Any]
    # How often each weapon and move with a limit has been used.
    used: Mapping[str, int]


class ShotScene(Scene):
    """The working copy on which one move, or the start of a turn, is played out.

    Without `target` it has no ships under fire, and serves for what the player may know.
    """

    using: str | None = None
    area = 0
    direction = ""
    steps = 0
    # Of the reply being made: its parts, the cells revealed, and the shots earned.
    said: tuple[Any, ...] = ()
    revealed = 0
    again = 0
    skip = False
    # Of the whole move. `strikes` has the place of each `strike`, in order.
    told: tuple[tuple[Any, ...], ...] = ()
    exposed = 0
    strikes: tuple[int, ...] = ()
    backfired = 0
    wins = False
    loses = False

    def __init__(self, standing: Standing, target: Sea | None = None) -> None:
        player, self.round, _, home, shot, self.memory, _ = standing
        self.goes_first = player == 0
        self.variables, self.cell, self.ship = {}, 0, None
        self.set_home(home)
        self.set_target(target or NO_SHIPS._replace(shot=shot))

    def set_home(self, sea: Sea) -> None:
        self.home = sea
        self.own, self.own_shot, _, _ = sea

    def set_target(self, sea: Sea) -> None:
        self.target = sea
        self.ships, self.shot, self.occupied, _ = sea

    def begin_reply(self) -> None:
        self.said, self.revealed, self.again, self.skip = (), 0, 0, False
