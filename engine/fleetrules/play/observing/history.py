"""Turns a player's notices into the public classes of replies.py, for `View.fired` and the like."""

from functools import lru_cache

from fleetrules.play.links import link
from fleetrules.play.log import LinkedList, Move
from fleetrules.play.notation import text_of
from fleetrules.play.observing.notices import Answered, Notice, OthersMove, Said
from fleetrules.play.observing.observer import Digest
from fleetrules.play.replies import Heard, Meaning, Received, Sighting, Struck, Volley, sightings
from fleetrules.play.shot_rules import ShotRules

# Most replies come up game after game, and caching them makes `fire` a twentieth quicker.
_KEPT_REPLIES = 4096


class History(Digest):
    """The digest that lists the player's notices: all volleys heard, and the others' moves."""

    reads_shots = True
    volleys: LinkedList = None
    received: LinkedList = None

    def read(self, notice: Notice, may_win: bool) -> None:
        if isinstance(notice, Answered):
            self.volleys = link((self.volleys, _volley_of(self.rules, notice)))
        else:
            self.received = link((self.received, _received_of(self.rules, notice)))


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
    if not said.revealed:
        return _cached_reply(cell, said.say, said.meaning, said.sea)
    revealed = sightings(rules, said.revealed, said.revealed_ships)
    return _reply(cell, said.say, said.meaning, said.sea, revealed)


def _reply(
    cell: str | None, say: str, meaning: Meaning, sea: int, revealed: tuple[Sighting, ...] = ()
) -> Heard:
    reply = Heard(cell, say, revealed)
    reply._meaning, reply.sea = meaning, sea
    return reply


_cached_reply = lru_cache(_KEPT_REPLIES)(_reply)


def _volley_of(rules: ShotRules, notice: Answered) -> Volley:
    moves = [each.move for each in notice.attempts if each.move and not each.is_further]
    volley = Volley(tuple([text_of(rules, move) for move in moves]), replies_of(rules, notice))
    volley.player = notice.player
    return volley


def _received_of(rules: ShotRules, notice: OthersMove) -> Received:
    received = Received(
        text_of(rules, notice.move) if notice.move else notice.slide or notice.ability,
        tuple(map(Struck, [rules.names[cell] for cell in notice.cells], notice.effects)),
        notice.told,
        sightings(rules, notice.exposed, notice.exposed_ships),
    )
    received.player, received.repaired = notice.player, rules.compiled.labels.names(notice.repaired)
    return received
