"""What is said of a move, as the referee has it and as each player gets it."""

from typing import Any, NamedTuple

# Makes a named tuple from all of its fields, in half the time that calling its class takes.
# The benchmark of random games shows the gain.
quick_tuple = tuple.__new__


class Sighting(NamedTuple):
    """A revealed or exposed cell, and whether a ship lies there."""

    cell: str
    ship: bool


class Reply(NamedTuple):
    """The answer to a struck cell, a scan or a weapon's use. `event` is what truly happened."""

    cell: str
    event: str
    say: str
    revealed: tuple[Sighting, ...] = ()
    again: bool = False
    skip: bool = False

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "revealed": [seen.cell for seen in self.revealed],
            "revealed_ships": [seen.cell for seen in self.revealed if seen.ship],
        }


class Meaning(NamedTuple):
    """What a reply's words tell; None where they leave it open."""

    hit: bool | None
    sunk: bool | None


NOTHING_STRUCK = Meaning(False, False)


class _Words(NamedTuple):
    cell: str | None
    say: str
    revealed: tuple[Sighting, ...] = ()


class Heard(_Words):
    """A reply as the player gets it. `cell` is None under `announce: totals`, and for `on turn`.

    For a scan, or the use of a weapon, it is the move, such as `radar@B2`.
    """

    _meaning = Meaning(None, None)

    @property
    def hit(self) -> bool | None:
        """True or False if every line that could give this reply agrees, and else None."""
        return self._meaning.hit

    @property
    def sunk(self) -> bool | None:
        """As `hit`, for whether the ship went down."""
        return self._meaning.sunk

    def to_json(self) -> dict[str, Any]:
        revealed = [seen._asdict() for seen in self.revealed]
        return self._asdict() | {"revealed": revealed} | self._meaning._asdict()


def heard(cell: str | None, say: str, revealed: tuple[Sighting, ...], meaning: Meaning) -> Heard:
    made = quick_tuple(Heard, (cell, say, revealed))
    made._meaning = meaning
    return made


class Volley(NamedTuple):
    """Moves whose replies came together: one move, or a whole turn's if replies are held back.

    What `on turn` says comes with no move.
    """

    moves: tuple[str, ...]
    replies: tuple[Heard, ...]

    def to_json(self) -> dict[str, Any]:
        return {"moves": list(self.moves), "replies": [reply.to_json() for reply in self.replies]}


class Struck(NamedTuple):
    """A cell of a player's own sea: `miss`, `hit`, `sunk`, or a `repeat` that did nothing."""

    cell: str
    event: str


class Received(NamedTuple):
    """A move of the other player, as this one sees it. `move` is None for their `on turn`."""

    move: str | None
    struck: tuple[Struck, ...] = ()
    told: tuple[str, ...] = ()
    exposed: tuple[Sighting, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "move": self.move,
            "struck": [struck._asdict() for struck in self.struck],
            "told": list(self.told),
            "exposed": [seen._asdict() for seen in self.exposed],
        }
