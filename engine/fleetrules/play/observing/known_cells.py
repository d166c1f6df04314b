"""Collects the cells that a player's notices state outright to be ship or water.

This takes no reasoning about placements, so it is much cheaper than a belief. The charts use it.
"""

from dataclasses import dataclass

from fleetrules.play.observing.notices import Answered, Notice, all_said
from fleetrules.play.observing.observer import Digest
from fleetrules.play.shot_rules import ShotRules


@dataclass(slots=True)
class Outright:
    """What one notice says of the other sea. Each field is a place."""

    ships: int
    water: int
    # The cells that it struck, and those of them whose reply is about what lies there.
    struck: int
    probed: int
    # Those whose reply says that a ship was hit.
    hits: int
    # The cells that were repaired, and not struck again since.
    repaired: int = 0


def outright(rules: ShotRules, notice: Notice) -> Outright:
    if not isinstance(notice, Answered):
        struck = repaired = 0
        for change in notice.changes:
            struck = (struck | change.struck) & ~change.repaired
            repaired = repaired & ~change.struck | change.repaired
        ships, water = notice.exposed_ships, notice.exposed ^ notice.exposed_ships
        probed = 0 if notice.slide else struck
        return Outright(ships | notice.repaired, water, struck, probed, 0, repaired)
    # Replies that come without their cells tell of each one only if they all agree.
    agreed = None
    if notice.totals:
        verdicts = {said.meaning.hit for move, said in notice.totals if not move}
        agreed = verdicts.pop() if len(verdicts) == 1 else None
    hits = misses = struck = probed = 0
    for attempt in notice.attempts:
        # Under `repeat: miss`, the reply to a second shot says nothing of the cell.
        blind = attempt.before.shot if rules.cases.repeats_miss else 0
        for index, cell in enumerate(attempt.cells):
            struck |= (place := 1 << cell)
            if not place & blind:
                probed |= place
                is_hit = agreed if attempt.replies is None else attempt.replies[index].meaning.hit
                if is_hit:
                    hits |= place
                elif is_hit is not None:
                    misses |= place
    ships, water = hits, misses
    for said in all_said(notice) if rules.reveals else ():
        ships |= said.revealed_ships
        water |= said.revealed ^ said.revealed_ships
    return Outright(ships, water, struck, probed, hits)


class KnownCells(Digest):
    """The digest of all that was said outright, as places in the other sea."""

    # Ships and water, as far as that was said since a ship last moved.
    ships = 0
    water = 0
    # The cells struck and answered, and those whose last shot is known to have hit or missed.
    answered = 0
    hits = 0
    misses = 0

    def read(self, notice: Notice, may_win: bool) -> None:
        said = outright(self.rules, notice)
        ships, water, probed = said.ships, said.water, said.probed
        self.answered |= said.struck
        self.hits = self.hits & ~probed | ships & probed
        self.misses = self.misses & ~probed | water & probed
        if said.repaired:
            whole = ~said.repaired
            self.answered, self.hits = self.answered & whole, self.hits & whole
            self.misses &= whole
        if not isinstance(notice, Answered) and notice.slide:
            self.ships = self.water = 0
        else:
            self.ships |= ships
            self.water |= water
