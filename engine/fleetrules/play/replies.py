"""The public classes for what is said of a move, with cells given by name.

`Reply` is the referee's full account. `Heard` is what the shooter learns of it, and `Received` what
the other player does.
"""

from typing import Any, NamedTuple

from fleetrules.geometry.masks import bits
from fleetrules.play.cases import Answer
from fleetrules.play.log import Entry
from fleetrules.play.shot_rules import ShotRules


class Sighting(NamedTuple):
    """A revealed or exposed cell, and whether a ship lies there."""

    cell: str
    ship: bool


def sightings(rules: ShotRules, place: int, ships: int) -> tuple[Sighting, ...]:
    return tuple([Sighting(rules.names[cell], ships >> cell & 1 == 1) for cell in bits(place)])


class Reply(NamedTuple):
    """The reply to a struck cell, a scan or a weapon's use. `event` is what truly happened."""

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


def answers_by_cell(entry: Entry) -> list[tuple[int, Answer]]:
    """A move's answers, each with its cell. That of a tool's use has the cell aimed at."""
    answers = list(zip(entry.cells, entry.answers, strict=True))
    if entry.move and entry.opening and entry.opening.say is not None:
        answers.insert(0, (entry.move.cell, entry.opening))
    return answers


def true_replies(rules: ShotRules, entry: Entry) -> list[Reply]:
    """The replies to a move, as the referee knows them."""
    return [
        Reply(
            rules.names[cell],
            answer.event,
            answer.say or "",
            sightings(rules, answer.revealed, answer.revealed_ships),
            answer.again > 0,
            answer.skip,
        )
        for cell, answer in answers_by_cell(entry)
    ]


class Meaning(NamedTuple):
    """Whether a reply's words mean a hit, and a sinking. Each is None if they leave it open."""

    hit: bool | None
    sunk: bool | None


NOTHING_STRUCK = Meaning(False, False)


class _Words(NamedTuple):
    """The fields of `Heard`, which are apart so that it can have an attribute besides."""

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
        """Whether the ship went down, or None if the reply leaves that open."""
        return self._meaning.sunk

    def to_json(self) -> dict[str, Any]:
        revealed = [seen._asdict() for seen in self.revealed]
        return self._asdict() | {"revealed": revealed} | self._meaning._asdict()


class Volley(NamedTuple):
    """Moves whose replies came together: one move, or a whole turn's if replies are held back.

    What `on turn` says comes with no move.
    """

    moves: tuple[str, ...]
    replies: tuple[Heard, ...]

    def to_json(self) -> dict[str, Any]:
        return {"moves": list(self.moves), "replies": [reply.to_json() for reply in self.replies]}


class Struck(NamedTuple):
    """A struck cell of a player's own sea. `event` is `miss`, `hit`, `sunk` or `repeat`."""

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
