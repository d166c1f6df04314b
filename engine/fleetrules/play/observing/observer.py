"""`Observer`: reads the log for one player, and sums it up in digests.

It reads only when it is asked, and goes on from where it left off. So a game in which nobody asks
what a reply means pays nothing for that.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self, TypeVar

from fleetrules.play.log import Entry, LinkedList, items, up_to
from fleetrules.play.observing.notices import (
    Answered,
    Notice,
    Viewpoint,
    received_of,
    replies_of,
    volley_of,
)
from fleetrules.play.replies import Heard
from fleetrules.play.shot_rules import ShotRules

# This many digests of each sort are cached, so that a program's last few views are quick too.
_KEPT = 4


class Digest(ABC):
    """A summary of a player's notices so far, such as the known cells of a chart, or a belief.

    Once it is handed out it never changes, and what its fields hold never changes in place. So
    views and copies of a game share it, and `after` needs only a shallow copy. To add a sort of
    digest, make a subclass whose fields start as they are before any notice, and write its `read`.
    """

    # Whether it needs all moves of the other players. If not, and if ships lie still, it gets only
    # those that show something of their sea.
    reads_shots = False

    def __init__(self, rules: ShotRules) -> None:
        self.rules = rules

    def after(self, notices: Sequence[Notice], winning: Notice | None = None) -> Self:
        """A new digest, which has read these too. `winning` may have defeated the other fleet."""
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        for notice in notices:
            twin.read(notice, notice is winning)
        return twin

    @abstractmethod
    def read(self, notice: Notice, may_win: bool) -> None:
        """Take in the next notice."""


class History(Digest):
    """The digest that lists the player's notices, for `View.fired` and `View.received`."""

    reads_shots = True
    fired: LinkedList = None
    received: LinkedList = None

    def read(self, notice: Notice, may_win: bool) -> None:
        if isinstance(notice, Answered):
            self.fired = self.fired, volley_of(self.rules, notice)
        else:
            self.received = self.received, received_of(self.rules, notice)


D = TypeVar("D", bound=Digest)


class Observer:
    """Makes and caches one player's digests of one game."""

    __slots__ = ("_kept", "rules", "viewpoint")

    def __init__(self, rules: ShotRules, player: int) -> None:
        self.rules, self.viewpoint = rules, Viewpoint(rules, player)
        # For each sort of digest, pairs of a log and its digest, the newest first.
        self._kept: dict[type, tuple[tuple[LinkedList, Any], ...]] = {}

    def copy(self) -> "Observer":
        twin = object.__new__(Observer)
        twin.rules, twin.viewpoint, twin._kept = self.rules, self.viewpoint, self._kept.copy()
        return twin

    def digest(self, sort: type[D], log: LinkedList, may_have_won: bool = False) -> D:
        """The digest of this sort for the log.

        `may_have_won` says that the player's last volley may have defeated the other fleet. No
        earlier volley can have, since a player who defeats a fleet never moves again.
        """
        kept = self._kept.get(sort, ())
        digest: D
        digest, unread = _nearest(kept, log) or (sort(self.rules), items(log))
        if not unread:
            return digest
        notices = self.viewpoint.notices(unread, digest.reads_shots or self.rules.ships_move)
        if may_have_won and (winning := _last_volley(notices)):
            # If the game goes on, that volley was no winning one after all. So only the digest of
            # what came before it is kept.
            digest = self.digest(sort, up_to(log, winning.number - 1))
            return digest.after(
                [each for each in notices if each.number >= winning.number], winning
            )
        if notices:
            digest = digest.after(notices)
        self._kept[sort] = ((log, digest), *kept[: _KEPT - 1])
        return digest

    def replies_to(self, entry: Entry) -> tuple[Heard, ...]:
        """What the player hears at once of a move of their own."""
        notice = self.viewpoint.answered(entry)
        return replies_of(self.rules, notice) if notice else ()


def _nearest(
    kept: Sequence[tuple[LinkedList, Any]], log: LinkedList
) -> tuple[Any, list[Any]] | None:
    """The newest cached digest of an earlier part of this log, and the entries after that part."""
    for reached, digest in kept:
        unread, rest = [], log
        # Entries are numbered by the moves made, so the search can stop short.
        number = reached[1].number if reached else 0
        while rest is not reached and rest and rest[1].number >= number:
            rest, entry = rest
            unread.append(entry)
        if rest is reached:
            unread.reverse()
            return digest, unread
    return None


def _last_volley(notices: Sequence[Notice]) -> Answered | None:
    """The notice of the player's last move among these, if that may have won."""
    volleys = [each for each in notices if isinstance(each, Answered) and each.attempts[0].move]
    return volleys[-1] if volleys and volleys[-1].may_win else None
