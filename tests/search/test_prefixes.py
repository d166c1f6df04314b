"""Rejection with a table of the first ships, against the brute force."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import fleetrules
from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search import prefixes, random_choices
from fleetrules.search.prefixes import Prefixes
from fleetrules.search.random_choices import Weights
from tests.fixtures import load, straight
from tests.oracle import key_of
from tests.search.engines import looks_uniform, started_on
from tests.strategies import variants


def with_prefixes(rules, most):
    """An engine whose table holds at most so many prefixes, and the number of ships in each."""
    problem = Problem.of(rules._compiled, Budget())
    engine = started_on("rejection", problem)
    row_bytes = 8 * (len(problem.ships) // 64 + 1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(prefixes, "TABLE_BYTES", most * row_bytes)
        engine._prefixes = Prefixes(problem)
    engine._candidates = engine._prefixes.candidates
    return engine, len(engine._prefixes._ships)


@pytest.mark.parametrize(("most", "ships"), [(30, 1), (400, 2), (10_000, 4)])
def test_every_layout_is_as_likely(most, ships):
    rules = straight(5, 4, [3, 2, 2, 1])
    (engine, depth), total = with_prefixes(rules, most), rules.count().count
    trials = round(200 * engine._candidates)
    batch = engine._fitting(np.random.default_rng(1), trials)
    counts = Counter(map(frozenset, batch.tolist()))
    assert (depth, len(counts)) == (ships, total)
    assert looks_uniform(list(counts.values()), total)


@given(variants(), st.sampled_from([1, 3, 30]))
def test_the_draws_that_are_kept_are_valid_and_as_many_as_they_should_be(variant, room):
    rules = fleetrules.loads(variant.text)
    problem = Problem.of(rules._compiled, Budget())
    assume(not problem.obstacle and problem.slots and Prefixes.of(problem))
    engine, _ = with_prefixes(rules, room * len(problem.ships))
    batch = engine.passing(engine._fitting(np.random.default_rng(1), 500))
    found = set(map(key_of, rules._checker.witnesses(batch.tolist())))
    assert found <= set(map(variant.key, variant.layouts))
    expected = 500 * Fraction(len(variant.layouts)) / (engine._candidates or 1)
    assert abs(len(batch) - expected) <= 5 * math.sqrt(expected) + 2


def test_a_seed_gives_the_same_board_whether_or_not_the_table_has_been_made(monkeypatch):
    rules, made, make = load("german"), [], Prefixes.__init__
    monkeypatch.setattr(Prefixes, "__init__", lambda *a: made.append(make(*a)))
    fresh = fleetrules.loads(rules.source)
    first, *later = (str(fresh.sample(1, seed)[0]) for seed in (1, 2, 1))
    assert (len(made), later.count(first)) == (1, 1)


@pytest.mark.slow
def test_a_crowded_sample_has_the_exact_heat_map():
    rules, count = load("german"), 1_500
    heat = rules.heatmap()
    shares = sum(rules.sample_array(50, seed).mean(axis=0) for seed in range(30)) / 30
    assert np.abs(shares - np.array(heat.cells) / heat.count).max() < 4 * 0.5 / count**0.5


@pytest.mark.parametrize("bits", [1, 3, 62])
def test_weights_that_are_scaled_down_are_still_exact(monkeypatch, bits):
    monkeypatch.setattr(random_choices, "_BITS", bits)
    weights = [0, 1, 5, 0, 16, 10]
    drawn = Weights(np.array([w << 70 for w in weights], object)).draw(
        np.random.default_rng(1), 3200
    )
    counts = np.bincount(drawn, minlength=len(weights))
    assert all(abs(n - 100 * w) <= 40 * w**0.5 for n, w in zip(counts, weights, strict=True))
