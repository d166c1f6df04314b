"""Plays all that a player has heard of one sea again, against other fleets in that sea.

It serves where the whole game cannot be played again, as with a third player. That is sound only if
the replies rest on nothing that the listener lacks, which `SeaReplay.is_possible` tells.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits, union
from fleetrules.language.evaluate import cells_of
from fleetrules.model.ruleset import OnLine
from fleetrules.model.terms import Reads
from fleetrules.model.words import CELL_EVENTS
from fleetrules.play.actions import Overflow
from fleetrules.play.cases import Answer
from fleetrules.play.dice import Dice
from fleetrules.play.log import Move
from fleetrules.play.moves import play_out
from fleetrules.play.observing.notices import Answered, OthersMove, Said, about
from fleetrules.play.scene import ShotScene
from fleetrules.play.ships import Fleet, damaged, undamaged
from fleetrules.play.view import View

# The actions that bear on which cells are struck and on what is heard, now or later in the move.
_HEARD = ("say", "reveal", "strike", "backfire", "repair")
# What is heard of a struck cell whose line says an empty text.
_SILENCE = ("", 0, 0)


def _read_for_replies(line: OnLine) -> Reads:
    """What the line reads in deciding on replies. Most else that it does stays private."""
    actions = [action for action in line.actions if action.word in _HEARD]
    reads = Reads.NOTHING
    if line.condition and (actions or not line.is_also):
        reads = line.condition.reads
    for action in actions:
        reads |= Reads.OWN if action.word == "repair" else Reads.NOTHING
        for term in action.terms:
            reads |= term.reads
    return reads


def _heard(reply: Answer | Said | None) -> tuple[Any, ...] | None:
    """A reply as a listener gets it, or None if there is none."""
    if reply is None or reply.say is None:
        return None
    return reply.say, reply.revealed, reply.revealed_ships


class SeaReplay:
    """Tests whether a fleet would have got the replies that a view has heard of its sea."""

    def __init__(self, view: View) -> None:
        self._rules = view._rules
        self._notices = about(view._sea, view._notices)

    @property
    def is_possible(self) -> bool:
        """Whether the replies follow from the fleet and from what the listener knows."""
        shots, unknown = self._rules.shots, Reads.THEIRS | Reads.MEMORY
        for notice in self._notices:
            if isinstance(notice, Answered):
                unknown |= notice.doubts & ~Reads.LAYOUT
            elif shots.sinks and any(change.struck.bit_count() > 1 for change in notice.changes):
                return False  # The order of those hits is not known, and may decide a sinking.
        reads = [shots.defeat.reads, *(w.covers.reads for w in shots.weapons if w.covers)]
        for line in shots.running_lines:
            if line.event in CELL_EVENTS or line.event in self._rules.weapons:
                reads.append(_read_for_replies(line))
            elif _read_for_replies(line) & Reads.LAYOUT or _strikes(line):
                return False  # Only shots and weapons are played again.
        return not any(each & unknown for each in reads)

    def gives(self, hidden: Sequence[Placement]) -> bool:
        ships: Fleet | None = undamaged(hidden)
        for notice in self._notices:
            if ships is None:
                break
            try:
                if isinstance(notice, Answered):
                    ships = self._after_volley(ships, notice)
                else:
                    ships = self._after_changes(ships, notice)
            except Overflow:
                return True  # The variables here are stand-ins, so that proves nothing.
        return ships is not None

    def _after_changes(self, ships: Fleet, notice: OthersMove) -> Fleet | None:
        for struck, repaired in notice.changes:
            ships = damaged(ships, bits(struck), self._rules.cases.sinks)
            if repaired & ~union(ship.damage for ship in ships if not ship.sunk):
                return None
            ships = tuple([ship.repaired(repaired) for ship in ships])
        return ships

    def _after_volley(self, ships: Fleet, notice: Answered) -> Fleet | None:
        """The fleet after these moves, or None if it would have got other replies."""
        rules, occupied = self._rules, cells_of(ships)
        given: Counter[Any] = Counter()
        for attempt in notice.attempts:
            if not (move := attempt.move) or not self._is_played(move):
                continue
            scene = ShotScene(attempt.before, ships, occupied, rules.first_variables, Dice(0))
            entry = play_out(rules, attempt.before, scene, move, attempt.before.variables)
            ships, opening = scene.ships, _heard(entry.opening)
            replies = [_heard(answer) or _SILENCE for answer in entry.answers]
            if list(entry.cells) != list(attempt.cells):
                return None
            if attempt.replies is None:
                given.update((None, reply) for reply in replies)
                given.update([(move, opening)] if opening else [])
            elif (opening, replies) != (_heard(attempt.opening), [*map(_heard, attempt.replies)]):
                return None
        totals = ((move, _heard(said)) for move, said in notice.totals if self._is_played(move))
        return ships if given == Counter(totals) else None

    def _is_played(self, move: Move | None) -> bool:
        return move is None or self._rules.is_fired(move.tool)


def _strikes(line: OnLine) -> bool:
    return any(action.word == "strike" for action in line.actions)
