"""`Belief`: what a player can work out about where the other fleet's ships are.

Bots, hints and views all ask it. knowledge.py has the subclass for ships that lie still, and
tracking.py the one for ships that move.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits, mask_of
from fleetrules.play.observing.facts import Fact
from fleetrules.play.observing.notices import Answered, Attempt, Notice, OthersMove, Said, all_said
from fleetrules.play.observing.observer import Digest
from fleetrules.play.observing.placements import Placements
from fleetrules.play.observing.reply_matching import NO_REPLY, ReplyMatcher
from fleetrules.play.observing.targets import Targets
from fleetrules.play.ships import Ship
from fleetrules.play.shot_rules import ShotRules
from fleetrules.search.bitsets import bitset


class Shares(NamedTuple):
    """How likely a shot at each cell is to help. `is_exact` says that every layout was weighed."""

    cells: dict[int, float]
    is_exact: bool


class Belief(Digest):
    """Where the other fleet's ships may be. What it cannot work out, it takes to be possible.

    This class goes through the notices cell by cell, and passes what it learns to `settle`,
    `strike`, `mend`, `note` and `between`. A subclass implements those, and keeps the possible
    ships.
    """

    def __init__(self, rules: ShotRules) -> None:
        super().__init__(rules)
        self.placements = rules.compiled.derived(Placements)
        self.targets = rules.compiled.derived(Targets)
        # The struck cells of the other sea, apart from those whose replies are still held back.
        self.answered = 0
        # The set of placements that a ship afloat may have, as of the last notice.
        self.afloat = self.placements.everything
        # The cells at which any ship that lies there is known to be damaged.
        self.damaged = 0
        # Whether the possible ships and the noted facts capture all that the replies tell.
        self.is_complete = True

    # Reading notices.

    def read(self, notice: Notice, may_win: bool) -> None:
        if not isinstance(notice, Answered):
            self.read_owners_move(notice)
            return
        if self.rules.reveals:
            for said in all_said(notice):
                self._see(said.revealed, said.revealed_ships)
        if notice.attempts[0].replies is None:
            self._read_totals(notice, ReplyMatcher(self.rules, notice, may_win))
            return
        matcher = None
        for attempt in notice.attempts:
            if self._is_a_bare_miss(attempt):
                cell = attempt.cells[0]
                self.settle(cell, False)
                self.answered |= 1 << cell
                continue
            matcher = matcher or ReplyMatcher(self.rules, notice, may_win)
            for fact in matcher.begin(attempt, attempt.opening or NO_REPLY):
                self.note(fact)
            for index, said in enumerate(attempt.replies or ()):
                self._read_cell(attempt.cells[index], said, matcher)
            self.is_complete &= matcher.is_complete

    def _is_a_bare_miss(self, attempt: Attempt) -> bool:
        """Whether it is, like most moves, a first plain shot at water that tells nothing more."""
        move, replies = attempt.move, attempt.replies
        if not move or move.tool or not replies or replies[0].meaning.hit is not False:
            return False
        return not self.answered >> move.cell & 1 and self.rules.cases.of_miss(False).is_fixed

    def read_owners_move(self, notice: OthersMove) -> None:
        """Take in what a move of the fleet's owner has shown of their sea, or changed there."""
        self._see(notice.exposed, notice.exposed_ships)
        for change in notice.changes:
            self.strike_in_any_order(change.struck)
            for cell in bits(change.repaired):
                self.mend(cell)
            self.answered &= ~change.repaired

    def strike_in_any_order(self, place: int) -> None:
        """Take in struck cells of which neither the replies nor the order is known."""
        for cell in bits(place):
            self._strike_unheard(cell)

    def _see(self, place: int, ships: int) -> None:
        for cell in bits(place):
            self.settle(cell, ships >> cell & 1 == 1)

    def _read_cell(self, cell: int, said: Said, matcher: ReplyMatcher) -> None:
        """Take in the reply for one struck cell."""
        is_repeat, is_hit = self.answered >> cell & 1 == 1, said.meaning.hit
        matcher.turn_to(cell, said, self.answered)
        may_be_water = not is_hit and matcher.fits_water(is_repeat)
        if is_repeat and self.rules.cases.repeats_miss:
            pass  # The reply would be the same whatever lay there.
        elif is_hit is False:
            self.settle(cell, False)
        else:
            self.strike(cell, matcher, may_be_water)
        self.answered |= 1 << cell
        for fact in matcher.conclude():
            self.note(fact)

    def _strike_unheard(self, cell: int) -> None:
        """Take in a struck cell whose reply is not known."""
        self.strike(cell, None, True)
        self.answered |= 1 << cell

    def _read_totals(self, notice: Answered, matcher: ReplyMatcher) -> None:
        """Take in replies that come without their cells. Only the number of hits is used."""
        self.is_complete = False
        matcher.doubt_variables()
        cells = [cell for attempt in notice.attempts for cell in attempt.cells]
        hits = [said.meaning.hit for move, said in notice.totals if not move]
        place = mask_of(cells)
        has_blind_repeat = self.rules.cases.repeats_miss and place & self.answered
        if place.bit_count() == len(cells) and not has_blind_repeat:
            self.between(place, hits.count(True), len(hits) - hits.count(False))
        made = [attempt.move for attempt in notice.attempts]
        for attempt in notice.attempts:
            said: Said | None = NO_REPLY
            if attempt.move and attempt.move.tool:
                # If the same move was made twice, it is not known which reply is whose.
                is_once = made.count(attempt.move) == 1
                its = (said for move, said in notice.totals if move == attempt.move)
                said = next(its, NO_REPLY) if is_once else None
            for fact in matcher.begin(attempt, said):
                self.note(fact)
            for cell in attempt.cells:
                self._strike_unheard(cell)

    @abstractmethod
    def settle(self, cell: int, is_ship: bool) -> None:
        """Take in that the cell holds a ship, or that it is water."""

    @abstractmethod
    def strike(self, cell: int, matcher: ReplyMatcher | None, may_be_water: bool) -> None:
        """Damage each ship that may lie on the cell, and keep those that fit what was heard."""

    @abstractmethod
    def mend(self, cell: int) -> None:
        """Take in that the cell holds a ship afloat, whose damage there is repaired."""

    @abstractmethod
    def note(self, fact: Fact) -> None:
        """Take in that this fact is true of the hidden fleet."""

    @abstractmethod
    def between(self, place: int, low: int, high: int) -> None:
        """Take in that from `low` to `high` of the place's cells are ship cells."""

    # What follows.

    @abstractmethod
    def wounded(self) -> int:
        """The cells that are known to hold a ship which may still have to be sunk."""

    @abstractmethod
    def shares(self, spent: int, seed: int) -> Iterator[Shares]:
        """The shares of the cells that are not `spent`, by one method after another.

        The best comes first. A caller asks for the next only if that is of no use.
        """

    @abstractmethod
    def layouts(self, seed: int, count: int) -> Sequence[Sequence[Placement]]:
        """`count` layouts that the fleet may have, or none if the board is too large."""

    def ship(self, index: int, is_sunk: bool = False) -> Ship:
        """The ship at a placement, with the damage that is known."""
        placement = self.placements.ships[index]
        damage = placement.cells & self.damaged
        return placement, damage, damage.bit_count(), is_sunk

    def may_lie(self, cell: int) -> list[Ship]:
        """The ships that may lie afloat on the cell."""
        return list(map(self.ship, bits(self.afloat & self.placements.over[cell])))

    def helped_by(self, cell: int) -> int:
        """The set of placements at which a shot at the cell helps to sink a ship that counts."""
        targets = self.targets
        if targets.has_default_sinks:
            return 0 if self.damaged >> cell & 1 else self.afloat & targets.undamaged_at(cell)
        here = self.afloat & targets.needed & self.placements.over[cell]
        return bitset(index for index in bits(here) if cell in targets.cells(self.ship(index)))

    def must_help(self, cell: int) -> bool:
        """Whether a shot at the cell is sure to help, as far as shows without weighing layouts."""
        return False
