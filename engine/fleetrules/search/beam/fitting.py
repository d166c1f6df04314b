"""Approximates how likely each placement is, on a board too large for a beam search.

The method is iterative proportional fitting. Every placement starts with the same weight. Then each
need (needs.py) in turn scales the weights of its placements until they add up as it demands: a
kind's to its count, a required cell's to one ship, a tally's to its bounds. It ignores clashes
between the ships that are still to be placed, so it suits a roomy board. It gives no confidence
interval.
"""

import numpy as np

from fleetrules.search.arrays import Array, flags_of
from fleetrules.search.beam.needs import Rest

# By then the likeliest cell has stopped changing.
_ROUNDS = 8


def fitted_shares(rest: Rest, count: int) -> Array:
    """About what share of the layouts has each of the `count` placements."""
    shares = flags_of(rest.possible, count).astype(float)
    # Those that matter most come last, and so are met best.
    needs = [
        (need, np.flatnonzero(need.gains[:-1] * shares))
        for need in (*rest.kinds, *rest.tallies, *rest.cells)
    ]
    for need, placements in needs * _ROUNDS:
        if total := (shares[placements] * need.gains[placements]).sum():
            shares[placements] *= min(max(total, need.low), need.high) / total
    shares[rest.known] = 1
    return shares
