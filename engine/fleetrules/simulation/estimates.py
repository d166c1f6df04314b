"""The statistics of a simulation: shares, medians and means with their 95% intervals.

Games on the same fleets are not independent, so the values come in *clusters*, one for each deal.
The clusters are independent of each other.
"""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate

from fleetrules.check.report import Result
from fleetrules.search.intervals import Z

# How many clusters had each tuple of values. No tuple is empty.
Clusters = Mapping[tuple[int, ...], int]

# With fewer, even the least and the greatest value enclose the median less than 95 times in 100.
_FEWEST_CLUSTERS = 6


class Interval(Result):
    """A measured value with its 95% interval, which is null where there are too few games."""

    value: float
    low: float | None = None
    high: float | None = None


def share(clusters: Clusters) -> Interval:
    """The share of ones among values that are 0 or 1, with Wilson's interval.

    A cluster counts as one trial, and the scatter among the clusters takes the place of the
    binomial's. Where each cluster has one value, the two are the same.
    """
    count, value, scatter = _moments(clusters)
    size = max(map(len, clusters))
    trials = count / size
    centre = (value * trials + Z**2 / 2) / (trials + Z**2)
    spread = Z * math.sqrt(scatter / size**2 + Z**2 / 4) / (trials + Z**2)
    low, high = centre - spread if value > 0 else 0, centre + spread if value < 1 else 1
    return Interval(value=value, low=low, high=high)


def mean(clusters: Clusters) -> Interval:
    """The mean, with Student's interval."""
    count, value, scatter = _moments(clusters)
    if (freedom := sum(clusters.values()) - 1) < _FEWEST_CLUSTERS - 1:
        return Interval(value=value)
    spread = _student(freedom) * math.sqrt(scatter * (freedom + 1) / freedom) / count
    return Interval(value=value, low=value - spread, high=value + spread)


def median(clusters: Clusters) -> Interval:
    """The median. Its interval runs between two of the values, by the sign test.

    To be safe, all the values of a cluster are taken to fall on the same side of the median.
    """
    counts = histogram(clusters)
    values, ranks = list(counts), list(accumulate(counts.values()))
    last = ranks[-1] - 1

    def ranked(rank: int) -> int:
        return values[bisect_right(ranks, rank)]

    value = (ranked(last // 2) + ranked((last + 1) // 2)) / 2
    if sum(clusters.values()) < _FEWEST_CLUSTERS:
        return Interval(value=value)
    deviation = math.sqrt(sum(len(cluster) ** 2 * times for cluster, times in clusters.items())) / 2
    outer = max(0, math.floor(ranks[-1] / 2 - Z * deviation) - 1)
    return Interval(value=value, low=ranked(outer), high=ranked(last - outer))


def histogram(clusters: Clusters) -> dict[int, int]:
    """How often each value comes, from the least to the greatest."""
    counts = Counter[int]()
    for cluster, times in clusters.items():
        for value in cluster:
            counts[value] += times
    return dict(sorted(counts.items()))


def _moments(clusters: Clusters) -> tuple[int, float, float]:
    """The number of values, their mean, and the sum of each cluster's squared deviation from it."""
    count = sum(len(cluster) * times for cluster, times in clusters.items())
    value = sum(sum(cluster) * times for cluster, times in clusters.items()) / count
    squares = ((sum(c) - value * len(c)) ** 2 * times for c, times in clusters.items())
    return count, value, math.fsum(squares)


def _student(freedom: int) -> float:
    """Student's t for a 95% interval, by Fisher's series. It is off by under 0.2% from 5 on."""
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
    )
    return Z + math.fsum(term / freedom**power for power, term in enumerate(terms, 1))
