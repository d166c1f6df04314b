"""Adds up the sweep's counts of partial layouts, which may outgrow 64 bits.

Counts are an array of uint64 while they fit. After that each is split into pieces of 48 bits,
called *limbs*, and the array has a row for each limb, lowest first. Counts that must also be
compared and subtracted become Python integers instead.
"""

import numpy as np

from fleetrules.search.arrays import Array

_BITS = 48
_MASK = (1 << _BITS) - 1


def _run_sums(values: Array, starts: Array) -> Array:
    """The sums of the runs that begin at the starts. It overwrites the values."""
    # A running total may wrap round; the differences that fit in 64 bits are still right.
    running = np.cumsum(values, out=values)
    before = running.take(starts - 1)
    before[0], sums = 0, np.empty_like(before)
    np.subtract(before[1:], before[:-1], out=sums[:-1])
    sums[-1:] = running[-1:] - before[-1:]
    return sums


def integers(counts: Array) -> Array:
    """The counts as one number each, whichever form they are in."""
    if counts.ndim == 1:
        return counts
    whole: Array = np.sum(
        [limb.astype(object) << _BITS * n for n, limb in enumerate(counts)], axis=0
    )
    return whole


def summed(ways: Array, starts: Array, limbs: bool) -> Array:
    """The sums of the runs that begin at the starts, in a form that holds them.

    It may overwrite `ways`.
    """
    if not len(starts):
        return ways
    if ways.ndim == 1 and ways.dtype != object:
        fits = int(ways.max()) * len(ways) < 1 << 64
        if fits or np.add.reduceat(ways.astype(np.float64), starts).max() < 1.8e19:
            return _run_sums(ways, starts)
        ways = np.stack([ways & _MASK, ways >> _BITS]) if limbs else ways.astype(object)
    if ways.ndim == 1 or np.diff(starts, append=ways.shape[1]).max() >> 63 - _BITS:
        return np.add.reduceat(integers(ways), starts)
    sums = [_run_sums(limb, starts) for limb in ways]
    for n in range(len(sums) - 1):
        sums[n + 1] += sums[n] >> _BITS
        sums[n] &= _MASK
    if sums[-1].max() > _MASK:
        sums[-1:] = sums[-1] & _MASK, sums[-1] >> _BITS
    return np.stack(sums)
