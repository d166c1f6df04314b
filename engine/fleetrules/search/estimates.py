"""An estimate of a count, with its interval, from independent runs that give weighted layouts."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from fleetrules.budget import Exhausted
from fleetrules.search.arrays import Array, Tables
from fleetrules.search.engine import Census

# Student's t at 97.5%, for the fewest runs that an estimate may rest on.
_FEWEST_RUNS, _T = 12, 2.201
# At 95%, what never came up was expected no more than so many times.
_UNSEEN = 3
# The share of an estimate that its runs' spread, or what they never saw, may come to.
_MOST_DOUBT = 0.5


class Weighted(NamedTuple):
    """Valid layouts, whose weights add up to the number of all layouts in expectation."""

    batch: Array
    # Natural logarithms, since the counts of large boards pass the range of a float.
    log_weights: Array
    # That of the heaviest layout that was made and then failed a rule. A valid one like it may be
    # too rare to have come up, and yet outweigh all that did.
    log_refused: float = -math.inf


def mean_of(runs: Sequence[Weighted], tables: Tables | None) -> Census:
    """The runs' mean, if they agree well enough to bound it. With tables, the uses come too."""
    found = [run for run in runs if len(run.batch)]
    if len(found) < _FEWEST_RUNS:
        raise Exhausted(f"only {len(found)} of {len(runs)} runs found a layout")
    top = max(run.log_weights.max() for run in found)
    totals = np.array([np.exp(run.log_weights - top).sum() for run in runs])
    mean, spread = totals.mean(), _T * totals.std(ddof=1) / math.sqrt(len(runs))
    if spread > mean * _MOST_DOUBT:
        raise Exhausted(f"its {len(runs)} runs disagree too much")
    log_unseen = max(run.log_refused for run in runs) - top + math.log(_UNSEEN / len(runs))
    if log_unseen > math.log(mean * _MOST_DOUBT):
        raise Exhausted("the rules refused layouts that outweigh those it found")
    twos = int(top / math.log(2))
    scale = Fraction(math.exp(top - twos * math.log(2))) * Fraction(2) ** twos
    offsets = (-spread, 0, spread + math.exp(log_unseen))
    low, count, high = (scale * Fraction(mean + offset) for offset in offsets)
    scaled = []
    if tables:
        uses = np.zeros(len(tables.problem.ships))
        for batch, log_weights, _ in found:
            uses += tables.uses(batch, np.exp(log_weights - top) / len(runs))
        for used in uses.tolist():
            above, below = used.as_integer_ratio()
            scaled.append(_rounded(above * scale.numerator, below * scale.denominator))
    # Kish's effective sample size.
    draws = totals.sum() ** 2 / sum(np.exp(2 * (run.log_weights - top)).sum() for run in found)
    return Census(round(count), scaled, math.floor(low), math.ceil(high), round(draws))


def _rounded(above: int, below: int) -> int:
    """A fraction would first be reduced, which is slow with hundreds of digits."""
    return (2 * above + below) // (2 * below)
