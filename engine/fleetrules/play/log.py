"""The log of a game, which has an entry for each move, resignation, ruling and run of `on turn`.

It holds the whole truth. observing/notices.py decides what each player sees of it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from fleetrules.play.cases import Answer
from fleetrules.play.links import link
from fleetrules.play.scene import Change, Standing
from fleetrules.play.ships import Fleet

# None for the empty list, or else a pair of the earlier list and the newest item. It grows without
# changing what was there, so copies of a game and views of it share their past. `link` makes
# the pairs.
LinkedList = tuple[Any, Any] | None

# What the referee may decide between two moves.
Decision = Literal["lost_turn", "pass", "last_turn", "out", "end"]

# The cell of a move with an ability that has no `aim`.
NO_CELL = -1


class Move(NamedTuple):
    """A parsed move. `tool` names its weapon, ability or ship's move, and is None for a shot."""

    cell: int
    tool: str | None = None
    # For a ship's move.
    direction: str = ""
    steps: int = 0
    # The player who is named in front. In the log, one is named only where there can be a choice.
    target: int | None = None


@dataclass(slots=True)
class Part:
    """What one move, or one run of `on turn`, did at one sea."""

    # The mover's standing before the move, facing that sea.
    before: Standing
    # None for the start of a turn.
    move: Move | None
    # The answer that comes before any cell is struck: that of the tool's lines, or of `on turn`.
    opening: Answer | None
    # The cells struck, in order, and the answer for each.
    cells: Sequence[int]
    answers: Sequence[Answer]


@dataclass(slots=True)
class Entry(Part):
    """The record of one move, or of one run of `on turn`. It does not change once that is over.

    It is itself the part for the first sea, which is usually the only one.
    """

    # The shots earned, and the mover's variables afterwards.
    earned: int
    variables: Mapping[str, Any]
    # The ships under fire, afterwards.
    ships: Fleet = ()
    # What the other players were told, and what they saw of the mover's own sea.
    told: tuple[str, ...] = ()
    exposed: int = 0
    exposed_ships: int = 0
    backfired: int = 0
    changes: tuple[Change, ...] = ()
    # If there are changes: the mover's ships afterwards, and the cells shot in their sea.
    own_sea: tuple[Fleet, int] | None = None
    # Under `target: all`, the parts for the other seas.
    further: Sequence["Entry"] = ()
    # How many moves the game had when this entry was complete.
    number: int = 0
    # The turn's earlier moves whose held replies are given together with this move's. It is None if
    # this move's own replies are held back.
    releases: Sequence["Entry"] | None = ()
    # A bit for each sea that, for all that one could tell on hearing the replies, was defeated.
    beaten: int = 0
    # Whether a variable overflowed, so that the move did nothing and ended the game.
    has_failed: bool = False

    @property
    def parts(self) -> tuple["Entry", ...]:
        return self, *self.further

    @property
    def resigned(self) -> int | None:
        """The player who resigned, if this is a `Resignation`."""
        return None


@dataclass(slots=True)
class Resignation(Entry):
    """The record of a player's giving up. It has no `move`, but is numbered as one.

    `before` is that player's standing. If it ends a turn whose replies were held back, `releases`
    has that turn's moves, which may be another player's.
    """

    @property
    def resigned(self) -> int:
        return self.before.player

    @property
    def last_released(self) -> Entry | None:
        """The last move that it releases, as if that had ended its turn at this moment."""
        if not self.releases:
            return None
        *earlier, last = self.releases
        return replace(last, releases=earlier, number=self.number, beaten=self.beaten)


@dataclass(slots=True)
class Ruling(Entry):
    """The record of what the referee has decided between two moves. It has no `move`.

    `before` is the standing of the player whom it is about. For the `end`, that is player 0.
    """

    what: Decision = "end"
    # How many moves that player had made.
    moves_made: int = 0
    # For the `end`: why, the team that has won, and the teams' scores if those have decided.
    ending: str = ""
    winner: int | None = None
    scores: tuple[int, ...] = ()


def items(linked: LinkedList, most: int = -1) -> list[Any]:
    """The items of a linked list, oldest first: all of them, or only the last `most`."""
    found: list[Any] = []
    while linked and len(found) != most:
        linked, item = linked
        found.append(item)
    found.reverse()
    return found


def entries_after(log: LinkedList, moves: int) -> list[Any]:
    """The entries that came after the game's first `moves` moves, oldest first."""
    found = []
    while log and log[1].number > moves:
        log, entry = log
        found.append(entry)
    found.reverse()
    return found


def moves_after(log: LinkedList, moves: int) -> list[Entry]:
    """As `entries_after`, but only those that count as moves: the moves and the resignations."""
    entries = entries_after(log, moves)
    return [entry for entry in entries if entry.move or entry.resigned is not None]


def up_to(log: LinkedList, moves: int) -> LinkedList:
    """The log as it was after the game's first `moves` moves."""
    while log and log[1].number > moves:
        log = log[0]
    return log


def linked_list(each: Iterable[Any]) -> LinkedList:
    linked: LinkedList = None
    for item in each:
        linked = link((linked, item))
    return linked
