"""Builds the first layouts of the Markov chains, and estimates the number of layouts on the way.

The method is sequential Monte Carlo. Each chain starts with an empty board and gets one ship after
another, and its weight is multiplied by the number of ways to place that ship. Then the penalty for
breaking a soft rule (moves.py) is raised by stages, and each stage multiplies the weights too.
Whenever the weights grow uneven, heavy chains are copied in place of light ones, and all make some
moves. The mean weight of the valid chains is then the number of layouts in expectation, however
badly the moves mix. The chains are divided into groups called *islands*. Copies are made only
within an island, so the islands give independent estimates.
"""

from typing import NamedTuple

import numpy as np

from fleetrules.budget import Exhausted
from fleetrules.search.arrays import Array
from fleetrules.search.chains.moves import Chains

ISLANDS = 16
# Chains are copied when their weights are worth less than this share of as many even ones.
_EVEN_ENOUGH = 0.6
_SWEEPS_AFTER_COPYING = 2
# Tries to place a ship. They are doubled while fewer than so many fit, up to the most.
FIRST_TRIES, _FITS_WANTED, _MOST_TRIES = 16, 4, 256
# The soft rules are firm enough once this share of the chains meets them. Firmer ones would slow
# the chains, and softer ones waste them.
_VALID_SHARE = 0.25
# Each stage raises the firmness by the largest of these that leaves the weights even enough,
# but at most doubles it.
_RAISES = [2.0**power for power in range(6, -8, -1)]
# Past either, the chains are stuck where they miss.
_MOST_STAGES, _FIRMEST = 200, 1_000


class Grown(NamedTuple):
    """Chains, with the logarithms of their weights."""

    chains: Chains
    # A row for each island. Their exponentials, over its valid chains, add up to its estimate.
    log_weights: Array


def _evenness(log_weights: Array) -> float:
    """What share of as many even weights these are worth, on average over the living islands."""
    weights = _relative(log_weights)
    weights = weights[weights.any(axis=1)]
    if not len(weights):
        raise Exhausted("no chain found room for the whole fleet")
    return float((weights.mean(axis=1) ** 2 / (weights**2).mean(axis=1)).mean())


def _heaviest(log_weights: Array) -> Array:
    heaviest: Array = np.nan_to_num(log_weights.max(axis=1, keepdims=True), neginf=0)
    return heaviest


def _relative(log_weights: Array) -> Array:
    weights: Array = np.exp(log_weights - _heaviest(log_weights))
    return weights


def _log(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        logarithms: Array = np.log(values)
    return logarithms


def _evened(grown: Grown) -> Grown:
    """Each island's chains copied by their weights, which are then all the same."""
    chains, log_weights = grown
    size, weights = log_weights.shape[1], _relative(log_weights)
    alive, columns = np.flatnonzero(weights.any(axis=1)).tolist(), []
    for island in range(ISLANDS):
        # A dead island keeps its weight of nothing, but its chains must stay whole layouts.
        source = island if island in alive else alive[0]
        ends = weights[source].cumsum()
        points = (np.arange(size) + chains.rng.random()) * (ends[-1] / size)
        points = np.minimum(points, np.nextafter(ends[-1], 0))
        columns.append(source * size + np.searchsorted(ends, points, "right"))
    mean = _heaviest(log_weights) + _log(weights.mean(axis=1, keepdims=True))
    return Grown(chains.picking(np.concatenate(columns)), np.repeat(mean, size, axis=1))


def _refreshed(grown: Grown, slots: int) -> Grown:
    grown = _evened(grown)
    for _ in range(_SWEEPS_AFTER_COPYING):
        grown.chains.sweep(slots)
    return grown


def grow(like: Chains, size: int) -> Grown:
    """Islands of so many chains. Raises Exhausted if all of them die out."""
    chains, tries = like.emptied(ISLANDS * size), FIRST_TRIES
    chains.firmness, chains.is_strict = 0, False
    log_weights = np.full((ISLANDS, size), chains.log_weight_when_empty - np.log(size))
    for slot in range(len(chains.slots)):
        share, ways = chains.fill(slot, tries)
        log_weights = log_weights + _log(ways).reshape(ISLANDS, size)
        if share * tries < _FITS_WANTED:
            tries = min(2 * tries, _MOST_TRIES)
        if _evenness(log_weights) < _EVEN_ENOUGH:
            chains, log_weights = _refreshed(Grown(chains, log_weights), slot + 1)
    return _firmed(_evened(Grown(chains, log_weights)))


def _firmed(grown: Grown) -> Grown:
    """The chains after their soft rules have been made firm enough, by stages."""
    for _ in range(_MOST_STAGES):
        chains, log_weights = grown
        if (chains.misses == 0).mean() >= _VALID_SHARE:
            return grown
        misses = chains.misses.reshape(log_weights.shape)
        steps = (step for step in _RAISES if _evenness(log_weights - step * misses) >= _EVEN_ENOUGH)
        step = min(next(steps, _RAISES[-1]), max(chains.firmness, 1))
        chains.firmness += step
        if chains.firmness > _FIRMEST:
            break
        grown = _refreshed(Grown(chains, log_weights - step * misses), len(chains.slots))
    raise Exhausted("too few chains came to meet the tallies")
