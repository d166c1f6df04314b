"""The intervals of a simulation hold the truth 95 times in 100, for paired games too."""

import random
from collections import Counter

import pytest

from fleetrules.search.intervals import wilson
from fleetrules.simulation.estimates import Clusters, mean, median, share, share_among


def clusters(counts):
    """The clusters of a mapping from each tuple of values to how often it has come."""
    found = Clusters()
    for cluster, times in (+Counter(counts)).items():
        found.add(cluster, times)
    return found


@pytest.mark.parametrize("hits", [0, 1, 13, 40])
def test_single_games_have_wilson_s_interval_and_so_do_pairs_that_always_agree(hits):
    for size in (1, 2):
        found = share(clusters({(1,) * size: hits, (0,) * size: 40 - hits}))
        assert (found.low, found.high) == pytest.approx(wilson(hits, 40))


def test_pairs_that_always_split_give_a_narrower_interval_but_not_a_point():
    found = share(clusters({(0, 1): 50}))
    assert wilson(50, 100)[0] < found.low < 0.49


def test_a_mean_has_student_s_interval():
    # The standard error is 1, and the tables give 2.571 for five degrees of freedom.
    found = mean(clusters({(4,): 5, (10,): 1}))
    assert (found.low, found.high) == pytest.approx((5 - 2.571, 5 + 2.571), abs=0.005)


@pytest.mark.parametrize("estimate", [mean, median])
def test_five_pairs_are_too_few(estimate):
    found = estimate(clusters({(1, 2): 5}))
    assert (found.value, found.low) == (1.5, None)


def _pair(rng, value, agreement):
    first = value(rng)
    return first, first if rng.random() < agreement else value(rng)


@pytest.mark.parametrize("agreement", [0, 0.5, 1])
@pytest.mark.parametrize(
    ("estimate", "value", "truth"),
    [
        (share, lambda rng: int(rng.random() < 0.3), 0.3),
        (mean, lambda rng: rng.randrange(1001), 500),
        (median, lambda rng: rng.randrange(1001), 500),
    ],
    ids=["share", "mean", "median"],
)
def test_coverage(estimate, value, truth, agreement):
    rng, held = random.Random(1), 0
    for _ in range(600):
        # As where only the games that were won count, some pairs give just one value.
        pairs = (_pair(rng, value, agreement)[: rng.choice((1, 2, 2))] for _ in range(40))
        found = estimate(clusters(pairs))
        held += found.low <= truth <= found.high
    assert held / 600 > 0.93


def _fair_table(rng, seats, deals, games, agreement):
    """The wins of each seat, where the games of a deal have the same winner with some chance."""
    winners = []
    for _ in range(deals):
        usual = rng.randrange(seats)
        winners.append(
            [usual if rng.random() < agreement else rng.randrange(seats) for _ in range(games)]
        )
    return [clusters(tuple(w == seat for w in deal) for deal in winners) for seat in range(seats)]


@pytest.mark.parametrize(("deals", "agreement"), [(40, 0), (10, 0.6)])
def test_coverage_of_a_share_where_six_games_have_the_same_fleets(deals, agreement):
    rng = random.Random(1)
    found = [share(wins) for _ in range(300) for wins in _fair_table(rng, 6, deals, 6, agreement)]
    assert 0.95 < sum(each.low <= 1 / 6 <= each.high for each in found) / len(found) < 0.995


@pytest.mark.parametrize(("seats", "deals"), [(3, 3), (6, 2), (3, 100), (6, 100)])
def test_a_fair_table_is_seldom_called_uneven_however_many_seats_are_compared(seats, deals):
    rng, uneven = random.Random(1), 0
    for _ in range(300):
        found = [share_among(wins, seats) for wins in _fair_table(rng, seats, deals, 1, 0)]
        uneven += any(not each.low <= 1 / seats <= each.high for each in found)
    assert uneven / 300 <= 0.05


def test_what_is_kept_of_long_clusters_does_not_grow_with_their_number():
    rng = random.Random(1)
    found = clusters(tuple(rng.randrange(20) for _ in range(6)) for _ in range(2000))
    assert (len(found), len(found.sums) + len(found.values) < 150) == (2000, True)
