"""The chains against exact distributions, and what they say where they cannot reach them."""

from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given

import fleetrules
from fleetrules.budget import Exhausted
from fleetrules.search.chains import engine as chains
from tests.fixtures import house, load, straight
from tests.oracle import key_of
from tests.search.engines import looks_uniform, started
from tests.strategies import variants

DRAWS_A_LAYOUT = 60


def small(width, height, fleet, more=""):
    return fleetrules.loads(
        f"ruleset small board {{ width: {width} height: {height} }} fleet {{ {fleet} }}\n{more}"
    )


RANGES = "a: line 2, count 0..2  b: line 1, count 1..3"
CASES = {
    "fixed": straight(5, 4, [3, 2, 1]),
    "alike": straight(4, 3, [2, 2, 2], "anywhere"),
    "torus": small(4, "4 wrap: both", "a: line 3  b: line 1", "adjacency { touch: corners }"),
    "hexagons": small(3, "3 cells: hex", "a: line 2, count 2"),
    "ranges": small(3, 2, RANGES),
    "maybe no ship": small(4, 2, "a: line 2, count 0..3"),
    "per ship": straight(4, 4, [3, 2], "anywhere", "rule r: not overlaps(ships, corners)"),
    "tally": straight(5, 4, [3, 2, 1], more="rule r: cells(ships & row(1)) == 3"),
    "a budget spent exactly": small(4, 2, RANGES, "rule r: cells(ships) == 5"),
    "pairs": small(
        4, 3, "a: line 2  b: line 1, count 2",
        "rule r: none(overlaps(row(x), y) for x, y in pairs(b))",
    ),
    "pairs and ranges": small(
        3, 2, RANGES, "rule r: none(touches(x, y) for x, y in pairs(b))"
    ),
    "general": small(
        4, 3, "a: line 2  b: line 1, count 2",
        "rule r: sum(distance(x, y) for x, y in pairs(ships)) % 2 == 0",
    ),
}  # fmt: skip


def drawn(rules, count, **options):
    stream = rules.samples(count, 1, uniform=False, **options)
    return Counter(stream), stream.fairness


def assert_as_good_as_uniform(rules, **options):
    layouts = set(rules.enumerate(**options))
    counts, fairness = drawn(rules, DRAWS_A_LAYOUT * len(layouts), **options)
    assert (set(counts), fairness) == (layouts, "close to uniform")
    assert looks_uniform(list(counts.values()), len(layouts))


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_every_layout_is_as_likely(name):
    assert_as_good_as_uniform(CASES[name])


def test_under_a_given_board():
    assert_as_good_as_uniform(CASES["alike"], given=["????", "?#??", "???."])


def test_a_few_layouts_that_no_move_leads_to_still_come():
    rules, known = CASES["fixed"], ["?????", "?#???", "???.?", "?????"]
    layouts, count = set(rules.enumerate(given=known)), 20_000
    counts, _ = drawn(rules, count, given=known)
    assert set(counts) == layouts
    assert sum(abs(n / count - 1 / len(layouts)) for n in counts.values()) / 2 < 0.06


def test_where_each_move_must_pass_the_tests(monkeypatch):
    monkeypatch.setattr(chains, "_PASSING_SHARE", 1)
    assert_as_good_as_uniform(
        small(
            3, 3, "b: line 1, count 3", "rule r: sum(distance(x, y) for x, y in pairs(b)) % 5 > 0"
        )
    )


@pytest.mark.slow
def test_a_full_board_has_its_exact_heat_map():
    rules, count = house("board { width: 8 height: 8 }"), 20_000
    heat = rules.heatmap()
    shares = rules.sample_array(count, 1, uniform=False).mean(axis=0)
    assert np.abs(shares - np.array(heat.cells) / heat.count).max() < 4.5 * 0.5 / count**0.5


@pytest.mark.parametrize(
    "rules",
    [
        # No ship can move at all; and the ships can slide, but never turn.
        straight(4, 2, [2] * 4, "anywhere"),
        straight(4, 4, [4, 4], "anywhere"),
    ],
    ids=["frozen", "two halves"],
)
def test_a_packing_that_single_moves_cannot_connect_is_only_varied(rules):
    counts, fairness = drawn(rules, 1_000)
    assert (set(counts), fairness) == (set(rules.enumerate()), "varied")


@given(variants())
def test_the_quick_method_gives_valid_layouts_if_there_are_any(variant):
    rules = fleetrules.loads(variant.text)
    if not variant.layouts:
        with pytest.raises(fleetrules.Impossible):
            rules.sample(uniform=False)
        return
    counts, _ = drawn(rules, 20)
    assert set(map(key_of, counts)) <= set(map(variant.key, variant.layouts))


def test_no_layout_twice():
    counts, fairness = drawn(straight(6, 6, [3, 2, 2]), 3_000, unique=True)
    assert (len(counts), fairness) == (3_000, "close to uniform")


@pytest.mark.parametrize("name", CASES)
@pytest.mark.slow
def test_an_estimate_and_its_heat_map_are_near_the_truth(name):
    heat, engine = CASES[name].heatmap(), started("chains", CASES[name])
    engine.allow(600_000)
    found = engine.count(with_uses=True)
    assert found.total == pytest.approx(heat.count, rel=0.06)
    assert np.abs(np.array(engine.tables.heat(found.uses)) - heat.cells).max() < 0.1 * heat.count


def test_an_estimate_of_a_full_size_board():
    engine = started("chains", load("russian"))
    engine.allow(1_000_000)
    found = engine.count(with_uses=True)
    assert abs(found.total - 1_855_545_978_831_780) < found.high - found.low < found.total / 10


@pytest.mark.slow
def test_an_estimate_past_the_range_of_a_float():
    found = straight(100, 100, [1] * 200, "anywhere", "rule r: cells(ships & row(1)) <= 9").count()
    truth = sum(comb(100, n) * comb(9_900, 200 - n) for n in range(10))
    assert abs(found.count - truth) <= truth // 20


def test_an_estimate_with_no_ship_to_place_ends():
    engine = started("chains", small(2, 2, "a: line 3, count 0..1"))
    engine.uncarried = [lambda ships: False]
    engine.allow(5_000)
    with pytest.raises(Exhausted):
        engine.count(with_uses=False)
