"""The statistics of a simulation: shares, medians and means with their 95% intervals.

Games on the same fleets are not independent, so the values come in *clusters*, one for each deal.
The clusters are independent of each other.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from statistics import NormalDist

from fleetrules.check.report import Result
from fleetrules.search.intervals import Z

# The chance that a 95% interval misses the truth.
_MISS = 0.05
# With fewer, even the least and the greatest value enclose the median less than 95 times in 100.
_FEWEST_CLUSTERS = 6


class Interval(Result):
    """A measured figure with its 95% interval.

    Attributes:
        value: The figure.
        low: The lower end of the interval, or None if there were too few games.
        high: Its upper end.
    """

    value: float
    low: float | None = None
    high: float | None = None


class Clusters:
    """Values that come in clusters, of which only what the estimates need is kept."""

    def __init__(self) -> None:
        # How often each value comes.
        self.values = Counter[int]()
        # How many clusters had each size and sum.
        self.sums = Counter[tuple[int, int]]()

    def __len__(self) -> int:
        return self.sums.total()

    def add(self, cluster: Sequence[int], times: int = 1) -> None:
        """Add a cluster that has come so many times. An empty one is left out."""
        if cluster:
            self.sums[len(cluster), sum(cluster)] += times
            for value in cluster:
                self.values[value] += times

    @property
    def histogram(self) -> dict[int, int]:
        """How often each value comes, from the least to the greatest."""
        return dict(sorted(self.values.items()))


def share(clusters: Clusters) -> Interval:
    """The share of ones among values that are 0 or 1, with Wilson's interval."""
    value, low, high = _share(clusters, Z)
    return Interval(value=value, low=low, high=high)


def share_among(clusters: Clusters, shares: int) -> Interval:
    """One of several shares that add up to 1, with an interval that allows for their number.

    The intervals of all of them hold together 95 times in 100, by Bonferroni's correction.
    """
    if shares == 2:
        return share(clusters)  # Each is the rest of the other, so the two hold or miss together.
    value, low, high = _share(clusters, NormalDist().inv_cdf(1 - _MISS / shares / 2))
    # So far out, Wilson's interval is too narrow for a few values, unless it gains half of one.
    half = 1 / (2 * clusters.values.total())
    return Interval(value=value, low=max(low - half, 0), high=min(high + half, 1))


def _share(clusters: Clusters, z: float) -> tuple[float, float, float]:
    """The share, and the ends of Wilson's interval for `z` standard deviations.

    A cluster counts as one trial, and the scatter among the clusters takes the place of the
    binomial's. Where each cluster has one value, the two are the same.
    """
    count, value, scatter = _moments(clusters)
    size = max(size for size, _ in clusters.sums)
    low, high = _wilson(value, count / size, scatter / size**2, z)
    if size > 2:
        # With clusters this large, that interval leans too far towards one half. So it is widened
        # to hold that of the independent trials that the clusters are worth.
        trials = _effective_trials(clusters, z)
        other_low, other_high = _wilson(value, trials, trials * value * (1 - value), z)
        low, high = min(low, other_low), max(high, other_high)
    return value, low, high


def _wilson(value: float, trials: float, variance: float, z: float) -> tuple[float, float]:
    """Wilson's interval for a share. `variance` is that of the number of ones in the trials."""
    centre = (value * trials + z**2 / 2) / (trials + z**2)
    spread = z * math.sqrt(variance + z**2 / 4) / (trials + z**2)
    return centre - spread if value > 0 else 0, centre + spread if value < 1 else 1


def _effective_trials(clusters: Clusters, z: float) -> float:
    """How many independent trials would measure the share as well as these clusters do.

    That is at least one for each cluster, and at most one for each value.
    """
    count, value, scatter = _moments(clusters)
    if len(clusters) < _FEWEST_CLUSTERS or value in (0, 1):
        return len(clusters)
    freedom = len(clusters) - 1
    # The scatter is itself only an estimate, and a poor one if the clusters are few.
    scatter *= len(clusters) / freedom * (_student(freedom, z) / z) ** 2
    binomial = count * value * (1 - value)
    return max(count * binomial / max(scatter, binomial), len(clusters))


def mean(clusters: Clusters) -> Interval:
    """The mean, with Student's interval."""
    count, value, scatter = _moments(clusters)
    if len(clusters) < _FEWEST_CLUSTERS:
        return Interval(value=value)
    freedom = len(clusters) - 1
    spread = _student(freedom, Z) * math.sqrt(scatter * (freedom + 1) / freedom) / count
    return Interval(value=value, low=value - spread, high=value + spread)


def median(clusters: Clusters) -> Interval:
    """The median. Its interval runs between two of the values, by the sign test.

    To be safe, all the values of a cluster are taken to fall on the same side of the median.
    """
    counts = clusters.histogram
    values, ranks = list(counts), list(accumulate(counts.values()))
    last = ranks[-1] - 1

    def ranked(rank: int) -> int:
        return values[bisect_right(ranks, rank)]

    value = (ranked(last // 2) + ranked((last + 1) // 2)) / 2
    if len(clusters) < _FEWEST_CLUSTERS:
        return Interval(value=value)
    deviation = math.sqrt(sum(size**2 * times for (size, _), times in clusters.sums.items())) / 2
    outer = max(0, math.floor(ranks[-1] / 2 - Z * deviation) - 1)
    return Interval(value=value, low=ranked(outer), high=ranked(last - outer))


def _moments(clusters: Clusters) -> tuple[int, float, float]:
    """The number of values, their mean, and the sum of each cluster's squared deviation from it."""
    count, sums = clusters.values.total(), clusters.sums.items()
    value = sum(total * times for (_, total), times in sums) / count
    squares = ((total - value * size) ** 2 * times for (size, total), times in sums)
    return count, value, math.fsum(squares)


def _student(freedom: int, z: float) -> float:
    """Student's t for the normal `z`, by Fisher's series. From 5 on it is off by under 1%."""
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
    )
    return z + math.fsum(term / freedom**power for power, term in enumerate(terms, 1))
