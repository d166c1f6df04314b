"""The public classes for what is said of a move, with cells given by name.

`Reply` is the referee's full account. `Heard` is what the shooter and the onlookers learn of it,
and `Received` is a move as another player sees it.

Each is a named tuple that users may unpack. So which player or sea it is about is an attribute
beside the tuple's fields, and a private base class has those.
"""

from typing import Any, NamedTuple

from fleetrules.geometry.masks import bits
from fleetrules.play.cases import Answer
from fleetrules.play.log import NO_CELL, Entry, Part
from fleetrules.play.shot_rules import ShotRules


class Sighting(NamedTuple):
    """A cell that a reply has revealed or exposed.

    Attributes:
        cell: Its name.
        ship: Whether a ship lies there.
    """

    cell: str
    ship: bool


def sightings(rules: ShotRules, place: int, ships: int) -> tuple[Sighting, ...]:
    return tuple([Sighting(rules.names[cell], ships >> cell & 1 == 1) for cell in bits(place)])


class _ReplyFields(NamedTuple):
    cell: str
    event: str
    say: str
    revealed: tuple[Sighting, ...] = ()
    again: bool = False
    skip: bool = False


class Reply(_ReplyFields):
    """The reply to a struck cell, a scan or the use of a weapon or ability, with the whole truth.

    Attributes:
        cell: The cell that was struck or aimed at. For an ability without `aim`, it is the name.
        event: What truly happened: `"miss"`, `"hit"`, `"sunk"` or `"defeat"` for a struck cell, and
            else `"scan"` or `"use"`.
        say: The words that the ruleset gives for it.
        revealed: The cells that it reveals to the shooter.
        again: Whether it earns another shot.
        skip: Whether it costs the shooter a turn.
        sea: The player whose sea was struck.
    """

    sea = 1

    def to_json(self) -> dict[str, Any]:
        """Give it as JSON. `revealed` lists cells, and `revealed_ships` those with a ship."""
        return self._asdict() | {
            "revealed": [seen.cell for seen in self.revealed],
            "revealed_ships": [seen.cell for seen in self.revealed if seen.ship],
            "sea": self.sea,
        }


def answers_by_cell(part: Part) -> list[tuple[int, Answer]]:
    """A move's answers at one sea, each with its cell. That of a tool has the cell aimed at."""
    answers = list(zip(part.cells, part.answers, strict=True))
    if part.move and part.opening and part.opening.say is not None:
        answers.insert(0, (part.move.cell, part.opening))
    return answers


def true_replies(rules: ShotRules, entry: Entry) -> list[Reply]:
    """The replies to a move, as the referee knows them."""
    replies = []
    for part in entry.parts:
        for cell, answer in answers_by_cell(part):
            reply = Reply(
                str(part.move and part.move.tool) if cell == NO_CELL else rules.names[cell],
                answer.event,
                answer.say or "",
                sightings(rules, answer.revealed, answer.revealed_ships),
                answer.again > 0,
                answer.skip,
            )
            reply.sea = part.before.rival
            replies.append(reply)
    return replies


class Meaning(NamedTuple):
    """Whether a reply's words mean a hit, and a sinking. Each is None if they leave it open."""

    hit: bool | None
    sunk: bool | None


NOTHING_STRUCK = Meaning(False, False)


class _HeardFields(NamedTuple):
    cell: str | None
    say: str
    revealed: tuple[Sighting, ...] = ()


class Heard(_HeardFields):
    """A reply as a player hears it.

    Attributes:
        cell: The cell that was struck. For a scan, or the use of a weapon, move or ability, it is
            the move, such as `radar@B2`. It is None under `announce: totals`, and for `on turn`.
        say: The words of the reply.
        revealed: The cells that it reveals.
        sea: The player whose sea it is about.
    """

    sea = 1
    _meaning = Meaning(None, None)

    @property
    def hit(self) -> bool | None:
        """Whether the reply means a hit, or None if the lines that could say it do not agree."""
        return self._meaning.hit

    @property
    def sunk(self) -> bool | None:
        """Whether the reply means that the ship sank, or None if it leaves that open."""
        return self._meaning.sunk

    def to_json(self) -> dict[str, Any]:
        """Give the reply as JSON, with `hit` and `sunk`."""
        revealed = [seen._asdict() for seen in self.revealed]
        return self._asdict() | {"revealed": revealed, "sea": self.sea} | self._meaning._asdict()


class _VolleyFields(NamedTuple):
    moves: tuple[str, ...]
    replies: tuple[Heard, ...]


class Volley(_VolleyFields):
    """Moves whose replies came together: one move, or a whole turn's if replies are held back.

    Attributes:
        moves: The moves. What `on turn` says comes with no move.
        replies: The replies to them.
        player: The player who made them.
    """

    player = 0

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        replies = [reply.to_json() for reply in self.replies]
        return {"player": self.player, "moves": list(self.moves), "replies": replies}


class Struck(NamedTuple):
    """A cell that was struck in a player's own sea.

    Attributes:
        cell: Its name.
        event: `"miss"`, `"hit"`, `"sunk"`, or `"repeat"` for a second shot that did nothing.
    """

    cell: str
    event: str


class _ReceivedFields(NamedTuple):
    move: str | None
    struck: tuple[Struck, ...] = ()
    told: tuple[str, ...] = ()
    exposed: tuple[Sighting, ...] = ()


class Received(_ReceivedFields):
    """Another player's move, as this player sees it. It never has the replies to that move.

    Attributes:
        move: The move, or None for that player's `on turn`. A ship's move or an ability is just its
            name.
        struck: The cells that it struck in this player's sea.
        told: What the rules told this player of it.
        exposed: The cells of the mover's sea that it gave away.
        player: The player who made it.
        repaired: The cells of the mover's sea that it repaired.
    """

    player = 1
    repaired: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Give the fields as JSON."""
        return {
            "player": self.player,
            "move": self.move,
            "struck": [struck._asdict() for struck in self.struck],
            "told": list(self.told),
            "exposed": [seen._asdict() for seen in self.exposed],
            "repaired": list(self.repaired),
        }
