"""The 95% confidence interval of a rate, for estimates of counts and for shares of wins."""

import math

# So many standard deviations either way hold 95% of a normal distribution.
Z = 1.959964


def wilson(hits: int, trials: int) -> tuple[float, float]:
    """The interval of a rate. Unlike the textbook one, it is sound near 0 and 1."""
    centre = (hits + Z**2 / 2) / (trials + Z**2)
    spread = Z * math.sqrt(hits * (trials - hits) / trials + Z**2 / 4) / (trials + Z**2)
    return centre - spread if hits else 0.0, centre + spread if hits < trials else 1.0
