"""Decides what one player sees of the log. All that a view tells of the past passes here.

An entry of the log holds the whole truth. A *notice* is the part of it that reaches the player:
`Answered` for their own moves, and `RivalMove` for the other player's.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from fleetrules.play.cases import Answer
from fleetrules.play.log import Entry, Move
from fleetrules.play.notation import text_of
from fleetrules.play.observing.reply_inference import Meanings
from fleetrules.play.replies import (
    NOTHING_STRUCK,
    Heard,
    Meaning,
    Received,
    Struck,
    Volley,
    sightings,
)
from fleetrules.play.scene import Standing
from fleetrules.play.shot_rules import ShotRules


@dataclass(slots=True)
class Said:
    """One reply, as the player hears it."""

    say: str
    # The cells revealed, and those of them that hold a ship.
    revealed: int
    revealed_ships: int
    meaning: Meaning


@dataclass(slots=True)
class Attempt:
    """A move of the player's own, with its replies."""

    # None for the start of a turn.
    move: Move | None
    before: Standing
    # The cells struck, in order.
    cells: Sequence[int]
    # The reply to the use of a weapon or move, if there is one, and the reply for each cell.
    # Under `announce: totals` the player cannot match them to moves, and `replies` is None.
    opening: Said | None
    replies: Sequence[Said] | None


@dataclass(slots=True)
class Answered:
    """The notice of the replies to a player's own move, or to a whole turn's if they were held."""

    # How many moves the game had by then.
    number: int
    attempts: Sequence[Attempt]
    # Under `announce: totals`, all replies in sorted order. A reply to a tool's use has its move.
    totals: Sequence[tuple[Move | None, Said]]
    # Whether the player could not rule out, at the time, that they had won with these moves.
    may_win: bool


@dataclass(slots=True)
class RivalMove:
    """The notice of what the player sees of another's move, or of the start of their turn."""

    number: int
    player: int
    # The move if it was a shot or a weapon, and its name if it was a ship's move.
    move: Move | None
    slide: str | None
    # The cells struck in the player's sea, and what happened to each.
    cells: Sequence[int]
    effects: Sequence[str]
    told: tuple[str, ...]
    # The cells shown of the mover's own sea, those that hold a ship, and those that backfired.
    exposed: int
    exposed_ships: int
    backfired: int


Notice = Answered | RivalMove


class Viewpoint:
    """Turns entries of the log into the notices that reach one player."""

    def __init__(self, rules: ShotRules, player: int) -> None:
        self._rules, self._player = rules, player
        self._meaning_of = rules.compiled.derived(Meanings).of

    def notices(self, entries: Iterable[Entry | Notice], with_shots: bool = True) -> list[Notice]:
        """The notices for these entries.

        Without `with_shots`, the others' moves are left out unless they show something of their
        sea.
        """
        seen: list[Notice] = []
        for entry in entries:
            if not isinstance(entry, Entry):
                seen.append(entry)  # The log of a view that was pickled has only its notices.
            elif entry.before.player == self._player:
                if notice := self.answered(entry):
                    seen.append(notice)
            elif entry.exposed or (with_shots and _is_noticed(entry)):
                seen.append(self._rival_move(entry))
        return seen

    def answered(self, entry: Entry) -> Answered | None:
        """What the player hears with this entry of their own, if anything."""
        if entry.releases is None or entry.has_failed:
            return None
        if not entry.move and (not entry.opening or entry.opening.say is None):
            return None
        may_win, is_alone = entry.may_win, not entry.releases and len(entry.cells) == 1
        attempts = []
        for each in (*entry.releases, entry):
            replies = []
            for answer in each.answers:
                say = answer.say or ""
                meaning = self._meaning_of(say, may_win, is_alone)
                replies.append(Said(say, answer.revealed, answer.revealed_ships, meaning))
            opening = _opening(each.opening) if each.opening else None
            attempts.append(Attempt(each.move, each.before, each.cells, opening, replies))
        if self._rules.hides_cells and entry.move:
            return Answered(entry.number, *self._mixed(attempts), may_win)
        return Answered(entry.number, attempts, (), may_win)

    def _mixed(self, attempts: list[Attempt]) -> tuple[list[Attempt], list[Any]]:
        """The attempts without their replies, and the replies in an order that tells nothing."""
        totals: list[tuple[Move | None, Said]] = []
        for attempt in attempts:
            totals += [(attempt.move, attempt.opening)] if attempt.opening else []
            totals += [(None, said) for said in attempt.replies or ()]

        def order(reply: tuple[Move | None, Said]) -> tuple[Any, ...]:
            cell, say, revealed = _heard_of_a_use(self._rules, *reply)
            return cell or "", say, revealed

        bare = [Attempt(each.move, each.before, each.cells, None, None) for each in attempts]
        return bare, sorted(totals, key=order)

    def _rival_move(self, entry: Entry) -> RivalMove:
        move, slide, backfired = entry.move, None, entry.backfired
        if move and move.steps:
            slide, move = move.tool, None
        if not self._rules.cases.repeats_hurt:
            backfired &= ~entry.before.own_shot  # A cell shot before is only exposed.
        player, effects = entry.before.player, [answer.effect for answer in entry.answers]
        shown = entry.told, entry.exposed, entry.exposed_ships, backfired
        return RivalMove(entry.number, player, move, slide, entry.cells, effects, *shown)


def _opening(answer: Answer) -> Said | None:
    if answer.say is None:
        return None
    return Said(answer.say, answer.revealed, answer.revealed_ships, NOTHING_STRUCK)


def _is_noticed(entry: Entry) -> bool:
    return bool(entry.move or entry.told) and not entry.has_failed


def all_said(notice: Answered) -> list[Said]:
    """Every reply of the notice, in the order in which the player gets them."""
    found = [said for _, said in notice.totals]
    for attempt in notice.attempts:
        if attempt.opening:
            found.append(attempt.opening)
        found += attempt.replies or ()
    return found


def unshared(notice: Notice) -> Notice:
    """An equal notice whose texts and variables are new objects, for a pickle.

    A pickle shows which of its parts are one object. That would tell which replies came from one
    line, although their words are the same, and whether a line has set a variable to what it was.
    """
    if isinstance(notice, RivalMove):
        return replace(notice, told=tuple(map(_new_text, notice.told)))
    attempts = [
        replace(
            attempt,
            before=unshared_standing(attempt.before),
            opening=attempt.opening and _unshared_reply(attempt.opening),
            replies=attempt.replies and list(map(_unshared_reply, attempt.replies)),
        )
        for attempt in notice.attempts
    ]
    totals = [(move, _unshared_reply(said)) for move, said in notice.totals]
    return replace(notice, attempts=attempts, totals=totals)


def unshared_standing(standing: Standing) -> Standing:
    return replace(standing, variables=dict(standing.variables))


def _unshared_reply(said: Said) -> Said:
    return replace(said, say=_new_text(said.say))


def _new_text(text: str) -> str:
    """An equal string that is a new object. `copy` and `str` would return the same one."""
    return "".join(list(text))


# The functions below turn notices into the public classes of replies.py.


def replies_of(rules: ShotRules, notice: Answered) -> tuple[Heard, ...]:
    if notice.totals:
        return tuple([_heard_of_a_use(rules, move, said) for move, said in notice.totals])
    replies = []
    for attempt in notice.attempts:
        if attempt.opening:
            replies.append(_heard_of_a_use(rules, attempt.move, attempt.opening))
        for index, said in enumerate(attempt.replies or ()):
            replies.append(_heard(rules, rules.names[attempt.cells[index]], said))
    return tuple(replies)


def _heard_of_a_use(rules: ShotRules, move: Move | None, said: Said) -> Heard:
    return _heard(rules, text_of(rules, move) if move else None, said)


def _heard(rules: ShotRules, cell: str | None, said: Said) -> Heard:
    revealed = sightings(rules, said.revealed, said.revealed_ships) if said.revealed else ()
    reply = Heard(cell, said.say, revealed)
    reply._meaning = said.meaning
    return reply


def volley_of(rules: ShotRules, notice: Answered) -> Volley:
    moves = [text_of(rules, attempt.move) for attempt in notice.attempts if attempt.move]
    return Volley(tuple(moves), replies_of(rules, notice))


def received_of(rules: ShotRules, notice: RivalMove) -> Received:
    return Received(
        text_of(rules, notice.move) if notice.move else notice.slide,
        tuple(map(Struck, [rules.names[cell] for cell in notice.cells], notice.effects)),
        notice.told,
        sightings(rules, notice.exposed, notice.exposed_ships),
    )
