"""`Knowledge`: the belief about a fleet whose ships lie still.

It keeps the set of placements that are still possible, as an integer with a bit for each, and
conditions on the fleet as a whole. Each reply removes placements or adds a condition.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fleetrules.budget import Budget
from fleetrules.compile.conditions import PerShip, Tally, classify
from fleetrules.compile.given_conditions import cells_between
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.geometry.masks import bits, lowest, mask_of
from fleetrules.model.terms import Reads
from fleetrules.play.observing.beliefs import Belief, Shares
from fleetrules.play.observing.facts import Fact
from fleetrules.play.observing.notices import Notice
from fleetrules.play.observing.reply_matching import ReplyMatcher
from fleetrules.play.ships import Ship, ShipAtSea
from fleetrules.play.shot_rules import ShotRules
from fleetrules.search.bitsets import bitset, members

# The share of a placement that a sample has missed. It keeps the placement's cells in the sums,
# which on a large board is far quicker than asking of each cell whether a ship may lie there.
_UNSEEN = 1e-12


class Knowledge(Belief):
    """The belief about a fleet that lies still. It never rules out the true one."""

    def __init__(self, rules: ShotRules) -> None:
        super().__init__(rules)
        # Sets of placements: those still possible, and those that would be sunk.
        self.possible, self.sunk = self.placements.everything, 0
        # The placements that took several hits in an unknown order, and may be afloat or sunk.
        self.unsure = 0
        # The cells known to be ship.
        self.found = 0
        # The found cells whose ship may still have to be sunk. `read` prunes it after each notice.
        self._wounded = 0
        # Bounds on sums over the whole fleet, and every fact so far, as an ordered set.
        self.tallies: tuple[Tally, ...] = ()
        self._facts: Mapping[Fact, None] = {}
        # How often a cell has been damaged again, under `repeat: damage`.
        self._repeats: Mapping[int, int] = {}

    def read(self, notice: Notice, may_win: bool) -> None:
        super().read(notice, may_win)
        self.sunk &= self.possible
        self.damaged, self.afloat = self.answered, self.possible ^ self.sunk
        if self.unsure:
            self.afloat |= self.possible & self.unsure
            self._wounded = self.found
        if self._wounded:
            afloat, over = self.afloat & self.targets.needed, self.placements.over
            for cell in bits(self._wounded):
                if not afloat & over[cell]:
                    self._wounded ^= 1 << cell

    def settle(self, cell: int, is_ship: bool) -> None:
        if is_ship:
            self._find(cell)
        else:
            self.possible ^= self.possible & self.placements.over[cell]

    def _find(self, cell: int) -> None:
        """Take in that the cell holds a ship, and rule out placements that would be too near it."""
        placements = self.placements
        if not (here := self.possible & placements.over[cell]):
            return
        self.found |= 1 << cell
        self._wounded |= 1 << cell
        self.possible &= ~placements.beside(cell)
        # Cells that all placements over this one share are that ship's, and no other's.
        first, last = placements.ships[lowest(here)], placements.ships[here.bit_length() - 1]
        for mate in bits(first.cells & last.cells & ~(1 << cell)):
            if not here & ~(over := placements.over[mate]):
                self.possible &= here | ~over

    def strike(self, cell: int, matcher: ReplyMatcher | None, may_be_water: bool) -> None:
        # The placements over the cell fall into three sets: those that stay afloat, those that
        # sink now, and those that were sunk before. Of each, those that fit the reply are kept.
        here = self.possible & self.placements.over[cell]
        afloat, sunk = here & (~self.sunk | self.unsure), here & (self.sunk | self.unsure)
        is_repeat = self.answered >> cell & 1 == 1
        is_harmless = is_repeat and not self.rules.cases.repeats_hurt
        if is_repeat and not is_harmless:
            self._repeats = {**self._repeats, cell: self._repeats.get(cell, 0) + 1}
        self.damaged = self.answered | 1 << cell
        sinking = 0 if is_harmless else self._sinking(cell, afloat)
        afloat ^= sinking
        if matcher and afloat:
            afloat = matcher.fitting(afloat, self.ship, is_repeat, sinks=False, is_sunk=False)
        if matcher and sinking:
            sinking = matcher.fitting(sinking, self.ship, is_repeat, sinks=True, is_sunk=True)
        if matcher and sunk:
            # A harmless repeat at a wreck gets the reply for a sinking, but a new hit does not.
            sunk = matcher.fitting(sunk, self.ship, is_repeat, sinks=is_harmless, is_sunk=True)
        sunk |= sinking
        self.possible ^= here ^ (afloat | sunk)
        self.sunk = self.sunk & ~here | sunk
        self.unsure = self.unsure & ~here | (afloat & sunk)
        if not may_be_water:
            self._find(cell)

    def _sinking(self, cell: int, afloat: int) -> int:
        """Those of these placements that go down with the hit that they have just taken."""
        if not self.targets.has_default_sinks:
            sinks = self.rules.cases.sinks
            return bitset(index for index in bits(afloat) if sinks(ShipAtSea(*self.ship(index))))
        # This is `sinks_by_default`, for all of them at once.
        intact = 0
        for mate, over in self.placements.mates(cell):
            if not self.damaged & mate:
                intact |= over
        return afloat & (~intact | self.placements.vital_at(cell))

    def strike_in_any_order(self, place: int) -> None:
        super().strike_in_any_order(place)
        if place.bit_count() > 1 and not self.targets.has_default_sinks:
            # A ship that took several hits may have gone down on the way, although `sinks` does not
            # hold of it now.
            for index in bits(self.afloat & self.possible & self.placements.covering(place)):
                ship = ShipAtSea(*self.ship(index))
                if (ship.cells & place).bit_count() > 1 and not self.rules.cases.sinks(ship):
                    self.unsure |= 1 << index
            self.is_complete = False

    def mend(self, cell: int) -> None:
        here = self.placements.over[cell]
        self.possible &= ~(here & self.sunk & ~self.unsure)
        self.sunk, self.unsure = self.sunk & ~here, self.unsure & ~here
        self._repeats = {other: count for other, count in self._repeats.items() if other != cell}
        self._find(cell)

    def note(self, fact: Fact) -> None:
        if fact.term.reads & Reads.DAMAGE and fact.subject().reads & Reads.DAMAGE:
            self.is_complete = False
        elif fact not in self._facts:
            self._facts = {**self._facts, fact: None}
            if fact.recurs:
                banned, tallies = self.placements.conditions(fact)
                self.possible &= ~banned
                self.tallies += tallies

    def between(self, place: int, low: int, high: int) -> None:
        if high == 0 or low == place.bit_count():
            for cell in bits(place):
                self.settle(cell, high > 0)
            return
        tally = cells_between(self.placements.problem, place, low, high)
        if tally not in self.tallies:
            self.tallies += (tally,)

    def ship(self, index: int, is_sunk: bool = False) -> Ship:
        placement, damage, hits, _ = super().ship(index)
        if self._repeats:
            hits += sum(self._repeats.get(cell, 0) for cell in bits(damage))
        return placement, damage, hits, is_sunk

    def hits_in(self, place: int) -> int:
        """How many hits the ship cells of this place have taken."""
        return sum(1 + self._repeats.get(cell, 0) for cell in bits(place & self.answered))

    def empty(self, place: int) -> int:
        """The cells of the place on which no ship can lie."""
        over = self.placements.over
        return mask_of(cell for cell in bits(place) if not self.possible & over[cell])

    def wounded(self) -> int:
        return self._wounded

    def must_help(self, cell: int) -> bool:
        """Whether some known ship cell has only possible ships that a shot at `cell` helps sink."""
        others, over = self.possible & ~self.helped_by(cell), self.placements.over
        return not self.unsure and any(not others & over[known] for known in bits(self.found))

    def problem(self, budget: Budget) -> Problem:
        """The search problem whose layouts fit this belief. It uses every fact, however slow."""
        whole = self.placements.problem
        banned = PerShip(frozenset(members(self.placements.everything ^ self.possible)))
        facts = (c for f in self._facts for c in classify(f.as_rule(), whole.grounder, budget))
        problem = whole.adding([banned, *self.tallies, *facts])
        return replace(problem, required=self.found, is_given=True)

    def shares(self, spent: int, seed: int) -> Iterator[Shares]:
        targets, weigher = self.targets, self.placements.weigher
        if not self.afloat & targets.needed:
            return  # No ship is left to sink.
        afloat = self.possible & ~self.sunk
        # Usually damage only takes its own cells out of a ship's targets.
        changed = (
            0 if targets.has_default_sinks else afloat & self.placements.covering(self.damaged)
        )
        for shares, is_exact in weigher.shares(self.possible, self.found, self.tallies, seed):
            if not is_exact:
                shares += _UNSEEN
            worth = targets.worth_undamaged(shares, afloat ^ changed, spent | self.damaged)
            ships = ((self.ship(i), share) for i in bits(changed) if (share := float(shares[i])))
            for cell, share in targets.worth(ships, spent).items():
                worth[cell] = worth.get(cell, 0) + share
            yield Shares(worth, is_exact and not self.unsure)

    def layouts(self, seed: int, count: int) -> Sequence[Sequence[Placement]]:
        return self.placements.weigher.layouts(self.possible, self.found, self.tallies, seed, count)
