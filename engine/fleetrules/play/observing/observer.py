"""`Observer`: reads the log for one player, and sums it up in digests.

It reads only when it is asked, and goes on from where it left off. So a game in which nobody asks
what a reply means pays nothing for that.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, Self, TypeVar

from fleetrules.play.log import LinkedList, items, up_to
from fleetrules.play.observing.log_notices import LogNotice, log_notices
from fleetrules.play.observing.notices import Answered, Notice, Viewpoint, about
from fleetrules.play.shot_rules import ShotRules

# This many digests of each sort are cached, so that a program's last few views are quick too.
_KEPT = 4


class Digest(ABC):
    """A summary of a player's notices so far, such as the known cells of a chart, or a belief.

    Once it is handed out it never changes, and what its fields hold never changes in place. So
    views and copies of a game share it, and `after` needs only a shallow copy. To add a sort of
    digest, make a subclass whose fields start as they are before any notice, and write its `read`.

    Most digests are about one other player's sea. Such a one has that player's `rules`, and reads
    only what the notices tell of that sea, so it need not know how many players there are.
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


class LogDigest(ABC):
    """A digest of the player's `LogNotice`s, which tell of the whole game and not of one sea."""

    def __init__(self, rules: ShotRules) -> None:
        self.rules = rules

    def after(self, notices: Sequence[LogNotice]) -> Self:
        twin = copy(self)
        for notice in notices:
            twin.take(notice)
        return twin

    @abstractmethod
    def take(self, notice: LogNotice) -> None:
        """Take in the next notice."""


D = TypeVar("D", bound=Digest)
L = TypeVar("L", bound=LogDigest)


class Observer:
    """Makes and caches one player's digests of one game."""

    __slots__ = ("_kept", "rules", "viewpoint")

    def __init__(self, rules: ShotRules, player: int) -> None:
        self.rules, self.viewpoint = rules, Viewpoint(rules, player)
        # For each sort of digest and sea, pairs of a log and its digest, the newest first.
        self._kept: dict[tuple[Any, int | None], tuple[tuple[LinkedList, Any], ...]] = {}

    def copy(self) -> "Observer":
        twin = object.__new__(Observer)
        twin.rules, twin.viewpoint, twin._kept = self.rules, self.viewpoint, self._kept.copy()
        return twin

    def digest(
        self, sort: type[D], log: LinkedList, sea: int | None = None, may_have_won: bool = False
    ) -> D:
        """The digest of this sort for the log: of one player's sea, or else of all notices.

        `may_have_won` says that the last volley at the sea may have defeated its fleet. No earlier
        volley can have, since nobody fires at a defeated fleet.
        """
        kept = self._kept.get(key := (sort, sea), ())
        digest: D
        if nearest := _nearest(kept, log):
            digest, unread = nearest
        else:
            digest, unread = sort(self.rules if sea is None else self.rules.of(sea)), items(log)
        if not unread:
            return digest
        notices = self.viewpoint.notices(unread, digest.reads_shots or self.rules.ships_move)
        if sea is not None and self.rules.has_onlookers:
            notices = about(sea, notices)
        if may_have_won and (winning := _last_volley(notices)):
            # If the game goes on, that volley was no winning one after all. So only the digest of
            # what came before it is kept.
            digest = self.digest(sort, up_to(log, winning.number - 1), sea)
            return digest.after(_from(winning.number, notices), winning)
        if notices:
            digest = digest.after(notices)
        self._kept[key] = ((log, digest), *kept[: _KEPT - 1])
        return digest

    def log_digest(self, sort: Callable[[ShotRules], L], log: LinkedList) -> L:
        """The `LogDigest` of this sort for the log."""
        kept = self._kept.get(key := (sort, None), ())
        digest: L
        digest, unread = _nearest(kept, log) or (sort(self.rules), items(log))
        if unread:
            digest = digest.after(log_notices(self.viewpoint, unread))
            self._kept[key] = ((log, digest), *kept[: _KEPT - 1])
        return digest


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


def _from(number: int, notices: Sequence[Notice]) -> list[Notice]:
    return [notice for notice in notices if notice.number >= number]


def _last_volley(notices: Sequence[Notice]) -> Answered | None:
    """The notice of the last volley among these, if that may have defeated the fleet."""
    volleys = [each for each in notices if isinstance(each, Answered) and each.attempts[0].move]
    return volleys[-1] if volleys and volleys[-1].beaten else None
