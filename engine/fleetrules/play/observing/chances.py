"""Turns a belief's estimates into the chances that users see, where only certainty is 1 or 0."""

from fleetrules.play.observing.beliefs import Belief
from fleetrules.search.bitsets import members

# An estimate stays between these. The least is below any cell's even share of the largest board.
_LEAST, _MOST = 1e-6, 0.999
# Exact shares have single precision. Their layouts are so few that each weighs more than this.
_ROUNDING = 1e-6


def chances_of(belief: Belief, spent: int, seed: int) -> dict[int, float]:
    """For each cell in reading order, how likely a shot there is to help sink a ship.

    Cells whose chance is 0 are left out, and so are the `spent` ones.
    """
    worth: dict[int, float] = {}
    for worth, is_exact in belief.shares(spent, seed):
        if is_exact:
            return {c: 1.0 if p > 1 - _ROUNDING else p for c, p in sorted(worth.items())}
        if max(worth.values(), default=0) > _LEAST:
            break
    chances = {}
    for cell in reversed(members(belief.rules.topology.full & ~spent)):
        estimate = worth.get(cell)
        if estimate is None:
            # An estimate may have lost sight of a ship that can lie there.
            if belief.helped_by(cell):
                chances[cell] = _LEAST
        elif estimate > _MOST:
            chances[cell] = 1.0 if belief.must_help(cell) else _MOST
        else:
            chances[cell] = estimate if estimate > _LEAST else _LEAST
    return chances
