"""Decides what one player sees of the log. All that they learn of other fleets passes here.

An entry of the log holds the whole truth. A *notice* is the part of it that reaches the player:
`Answered` for the replies that they hear, and `OthersMove` for what they see of another's move.
log_notices.py adds what only `View.log` and the cells need.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fleetrules.geometry.masks import mask_of, union
from fleetrules.model.terms import Reads
from fleetrules.play.cases import Answer
from fleetrules.play.log import Entry, Move, Part, Resignation
from fleetrules.play.notation import text_of
from fleetrules.play.observing.reply_inference import meanings_by_sea
from fleetrules.play.replies import NOTHING_STRUCK, Meaning, sightings
from fleetrules.play.scene import Change, Standing
from fleetrules.play.shot_rules import ShotRules

_UNKNOWN_TO_ONLOOKERS = Reads.HIDDEN | Reads.OWN | Reads.MEMORY


@dataclass(slots=True)
class Said:
    """One reply, as the player hears it."""

    say: str
    # The cells revealed, and those of them that hold a ship.
    revealed: int
    revealed_ships: int
    meaning: Meaning
    sea: int


@dataclass(slots=True)
class Attempt:
    """A move at one sea, with its replies."""

    # None for the start of a turn.
    move: Move | None
    # The mover's standing, facing that sea. An onlooker's notice has only its public fields.
    before: Standing
    # The cells struck, in order.
    cells: Sequence[int]
    # The reply to the use of a weapon or move, if there is one, and the reply for each cell.
    # Under `announce: totals` the player cannot match them to moves, and `replies` is None.
    opening: Said | None
    replies: Sequence[Said] | None
    # Whether the same move was played at another sea first.
    is_further: bool = False


@dataclass(slots=True)
class Answered:
    """The notice of the replies to a move, or to a whole turn's if they were held.

    The mover gets it, and so does each onlooker: a player whose own sea was not the one struck.
    """

    # How many moves the game had by then, and who made these.
    number: int
    player: int
    attempts: Sequence[Attempt]
    # Under `announce: totals`, all replies in sorted order. A reply to a tool's use has its move.
    totals: Sequence[tuple[Move | None, Said]]
    # A bit for each sea that these moves may have defeated, for all one could tell at the time.
    beaten: int
    # What the lines could read, but the listener does not know.
    doubts: Reads = Reads.HIDDEN


@dataclass(slots=True)
class OthersMove:
    """The notice of what the player sees of another's move, or of the start of their turn."""

    number: int
    player: int
    # The move if it was a shot or a weapon. Of a ship's move or an ability there is only the name.
    move: Move | None = None
    slide: str | None = None
    ability: str | None = None
    # The cells struck in the player's sea, and what happened to each.
    cells: Sequence[int] = ()
    effects: Sequence[str] = ()
    told: tuple[str, ...] = ()
    # The cells shown of the mover's own sea, those that hold a ship, and what changed there.
    exposed: int = 0
    exposed_ships: int = 0
    changes: Sequence[Change] = ()
    # If a ship's move or an ability struck a third player's sea: that player, and the place.
    elsewhere: tuple[int, int] | None = None

    @property
    def repaired(self) -> int:
        return union(change.repaired for change in self.changes)


Notice = Answered | OthersMove


class Viewpoint:
    """Turns entries of the log into the notices that reach one player."""

    def __init__(self, rules: ShotRules, player: int) -> None:
        self.rules, self.player = rules, player
        self._meanings = rules.compiled.derived(meanings_by_sea)

    def notices(self, entries: Iterable[Any], with_shots: bool = True) -> list[Notice]:
        """The notices for these entries.

        Without `with_shots`, the others' moves at this player are left out unless they show
        something of the mover's sea.
        """
        seen: list[Notice] = []
        for entry in entries:
            if not isinstance(entry, Entry):
                seen += entry.notices  # The log of a view that was pickled has only `LogNotice`s.
            elif isinstance(entry, Resignation):
                if notice := self._released(entry):
                    seen.append(notice)
            elif entry.before.player == self.player:
                if notice := self.answered(entry):
                    seen.append(notice)
            else:
                has_onlookers = self.rules.has_onlookers
                is_wanted = with_shots or has_onlookers
                if entry.exposed or entry.changes or (is_wanted and _is_noticed(entry)):
                    seen.append(self._others_move(entry))
                if has_onlookers and (notice := self._overheard(entry)):
                    seen.append(notice)
        return seen

    def answered(self, entry: Entry) -> Answered | None:
        """What the player hears with this entry of their own, if anything."""
        if entry.releases is None or entry.has_failed:
            return None
        if not entry.move and (not entry.opening or entry.opening.say is None):
            return None
        attempts = []
        for each in (*entry.releases, entry):
            attempts.append(self._attempt(each, entry))
            for part in each.further:
                attempts.append(replace(self._attempt(part, entry), is_further=True))
        notice = Answered(entry.number, self.player, attempts, (), entry.beaten)
        if self.rules.has_onlookers:
            notice.doubts |= _changed_on_the_way(*entry.releases, entry)
        return self._mixed(notice) if self.rules.hides_cells and entry.move else notice

    def _released(self, entry: Resignation) -> Answered | None:
        """What the player hears of the replies that were held back when somebody resigned."""
        if (last := entry.last_released) is None:
            return None
        return self.answered(last) if last.before.player == self.player else self._overheard(last)

    def _overheard(self, entry: Entry) -> Answered | None:
        """What the player hears, with this entry of another's, of the shots at other seas."""
        if entry.releases is None or entry.has_failed:
            return None
        attempts = []
        for each in (*entry.releases, entry):
            if each.move and self.rules.is_fired(each.move.tool):
                parts = [part for part in each.parts if part.before.rival != self.player]
                for number, part in enumerate(parts):
                    attempt, before = self._attempt(part, entry), self._public(part.before)
                    attempts.append(replace(attempt, before=before, is_further=number > 0))
        if not attempts:
            return None
        doubts = _UNKNOWN_TO_ONLOOKERS | _changed_on_the_way(*entry.releases, entry)
        notice = Answered(entry.number, entry.before.player, attempts, (), entry.beaten, doubts)
        return self._mixed(notice) if self.rules.hides_cells else notice

    def _public(self, standing: Standing) -> Standing:
        """Another player's standing, with nothing in place of what only they know."""
        variables = self.rules.first_variables
        return replace(standing, shots_left=0, own=(), variables=variables, used={})

    def _attempt(self, part: Part, entry: Entry) -> Attempt:
        """The attempt for a part of a move whose replies come with this entry."""
        sea, replies = part.before.rival, []
        may_win, is_alone = entry.beaten >> sea & 1, not entry.releases and len(part.cells) == 1
        for answer in part.answers:
            say = answer.say or ""
            meaning = self._meanings[sea](say, may_win, is_alone)
            replies.append(Said(say, answer.revealed, answer.revealed_ships, meaning, sea))
        opening = _opening(part.opening, sea) if part.opening else None
        return Attempt(part.move, part.before, part.cells, opening, replies)

    def _mixed(self, notice: Answered) -> Answered:
        """The notice with its replies taken from their moves, in an order that tells nothing."""
        attempts = notice.attempts
        totals: list[tuple[Move | None, Said]] = []
        for attempt in attempts:
            totals += [(attempt.move, attempt.opening)] if attempt.opening else []
            totals += [(None, said) for said in attempt.replies or ()]

        def order(reply: tuple[Move | None, Said]) -> tuple[Any, ...]:
            move, said = reply
            revealed = sightings(self.rules, said.revealed, said.revealed_ships)
            return said.sea, text_of(self.rules, move) if move else "", said.say, revealed

        bare = [replace(each, opening=None, replies=None) for each in attempts]
        return replace(notice, attempts=bare, totals=sorted(totals, key=order))

    def _others_move(self, entry: Entry) -> OthersMove:
        seen = OthersMove(entry.number, entry.before.player, told=entry.told, changes=entry.changes)
        seen.exposed, seen.exposed_ships = entry.exposed, entry.exposed_ships
        if (move := entry.move) and move.steps:
            seen.slide = move.tool
        elif move and move.tool in self.rules.abilities:
            seen.ability = move.tool
        else:
            seen.move = move
        for part in entry.parts:
            if part.before.rival == self.player:
                seen.cells, seen.effects = part.cells, [answer.effect for answer in part.answers]
            elif part.cells and not seen.move:
                seen.elsewhere = part.before.rival, mask_of(part.cells)
        return seen


def _changed_on_the_way(*entries: Entry) -> Reads:
    """What a move's lines at one sea may have changed in the mover's own before the next sea."""
    has_changed = any(entry.further and entry.changes for entry in entries)
    return Reads.OWN | Reads.PROGRESS if has_changed else Reads.NOTHING


def _opening(answer: Answer, sea: int) -> Said | None:
    if answer.say is None:
        return None
    return Said(answer.say, answer.revealed, answer.revealed_ships, NOTHING_STRUCK, sea)


def _is_noticed(entry: Entry) -> bool:
    return bool(entry.move or entry.told) and not entry.has_failed


def about(sea: int, notices: Iterable[Notice]) -> list[Notice]:
    """The parts of notices that tell of one player's sea, as if that were the only other one."""
    return [part for notice in notices if (part := _part_about(sea, notice))]


def _part_about(sea: int, notice: Notice) -> Notice | None:
    if isinstance(notice, OthersMove):
        if notice.elsewhere and notice.elsewhere[0] == sea:
            # Cells that are struck with no reply tell as much as a backfire that exposes nothing.
            return OthersMove(notice.number, sea, changes=[Change(notice.elsewhere[1])])
        return notice if notice.player == sea else None
    attempts = [each for each in notice.attempts if each.before.rival == sea]
    if not attempts:
        return None
    doubts = notice.doubts
    if attempts != notice.attempts[: len(attempts)]:
        doubts |= Reads.MEMORY  # Lines at other seas have run before these.
    totals = [(move, said) for move, said in notice.totals if said.sea == sea]
    return Answered(
        notice.number, notice.player, attempts, totals, notice.beaten & 1 << sea, doubts
    )


def all_said(notice: Answered) -> list[Said]:
    """Every reply of the notice, in the order in which the player gets them."""
    found = [said for _, said in notice.totals]
    for attempt in notice.attempts:
        if attempt.opening:
            found.append(attempt.opening)
        found += attempt.replies or ()
    return found


def unshared(notice: Notice) -> Notice:
    """An equal notice whose moves, texts and variables are new objects, for a pickle.

    A pickle shows which of its parts are one object. That would tell which replies came from one
    line, although their words are the same, whether a line has set a variable to what it was, and
    how another player has typed a move.
    """
    if isinstance(notice, OthersMove):
        told = tuple(map(_new_text, notice.told))
        return replace(notice, move=_new_move(notice.move), told=told)
    attempts = [
        replace(
            attempt,
            move=_new_move(attempt.move),
            before=unshared_standing(attempt.before),
            opening=attempt.opening and _unshared_reply(attempt.opening),
            replies=attempt.replies and list(map(_unshared_reply, attempt.replies)),
        )
        for attempt in notice.attempts
    ]
    totals = [(_new_move(move), _unshared_reply(said)) for move, said in notice.totals]
    return replace(notice, attempts=attempts, totals=totals)


def unshared_standing(standing: Standing) -> Standing:
    return replace(standing, variables=dict(standing.variables))


def _unshared_reply(said: Said) -> Said:
    return replace(said, say=_new_text(said.say))


def _new_move(move: Move | None) -> Move | None:
    return move and Move(*move)


def _new_text(text: str) -> str:
    """An equal string that is a new object. `copy` and `str` would return the same one."""
    return "".join(list(text))
