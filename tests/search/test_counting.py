import json
import math
from itertools import islice

import numpy as np
import pytest

import fleetrules
from fleetrules.budget import Exhausted
from fleetrules.search.orders import Order
from fleetrules.search.sweep import engine, layers
from tests.fixtures import house, load, straight
from tests.search.engines import started

TINY = straight(3, 3, [3, 1, 1])


def test_a_placement_is_counted_once():
    assert straight(5, 1, [5]).count().count == 1


def test_the_heat_map_knows_that_ships_block_each_other():
    heat = TINY.heatmap()
    assert (heat.count, heat.exact, heat.cells) == (4, True, [[4, 1, 4], [1, 0, 1], [4, 1, 4]])


@pytest.mark.parametrize(
    ("given", "cells"), [("??#??", [0, 1, 2, 1, 0]), ("??.??", [1, 1, 0, 1, 1])]
)
def test_a_hit_and_a_miss_give_different_heat_maps(given, cells):
    assert straight(5, 1, [2]).heatmap(given=given).cells == [cells]


def test_a_ship_that_does_not_fit_is_named():
    rules = straight(4, 4, [5])
    assert rules.count().count == 0
    with pytest.raises(fleetrules.Impossible, match="the s5 does not fit on a board of 4×4"):
        rules.sample()


def test_known_counts():
    assert load("classic").count().count == 30_093_975_536
    assert straight(7, 7, [5, 4, 3, 3, 2]).count().count == 405_864


@pytest.mark.slow
def test_limits_on_columns_are_counted_like_limits_on_rows():
    rows, columns = (
        house(f"rule r: all(cells(ships & line) <= 3 for line in {lines})").count(
            timeout=0, memory=200 << 20
        )
        for lines in ("rows", "columns")
    )
    assert (columns, columns.exact) == (rows, True)


def test_counts_past_64_bits():
    rules, total = straight(100, 2, [1] * 30, "anywhere"), math.comb(200, 30)
    heat = rules.heatmap()
    assert (heat.count, heat.exact) == (total, True)
    assert {n for row in heat.cells for n in row} == {math.comb(199, 29)}
    assert heat.to_json()["digits"]["count"] == str(total)


def test_counts_of_many_limbs():
    assert straight(100, 5, [1] * 200, "anywhere").count().count == math.comb(500, 200)


def test_a_walk_past_64_bits_is_uniform():
    boards = straight(100, 1, [1] * 50, "anywhere").sample_array(4_000, seed=1)
    assert (boards.sum(axis=(1, 2)) == 50).all()
    assert np.abs(boards.mean(axis=0) - 0.5).max() < 0.04


def test_states_past_64_bits():
    rules = straight(14, 14, [13, 13], "anywhere")
    assert rules.count().count == sum(1 for _ in rules.enumerate())
    assert (
        rules.heatmap().cells[0][0] == rules.count(given=["#" + "?" * 13, *["?" * 14] * 13]).count
    )


@pytest.mark.parametrize("room", [1, 300_000, 1_500_000])
def test_checkpoints_change_nothing(monkeypatch, room):
    rules = straight(7, 7, [4, 3, 2, 1])

    def answers():
        sweep = started("sweep", rules)
        walks = [
            batch.tolist() for batch in islice(filter(len, sweep.draw(Order(99, 1, False))), 2)
        ]
        return sweep._layers.is_whole, walks, sweep.count(with_uses=True)

    whole = answers()
    monkeypatch.setattr(engine, "_ROOM_FOR_DRAWS", room)
    monkeypatch.setattr(engine, "_ROOM_FOR_USES", room)
    monkeypatch.setattr(layers, "_LARGE_ARRAY", 1)
    assert (whole[0], answers()) == (True, (False, *whole[1:]))


def test_past_the_memory_budget_an_estimate_says_so():
    heat = load("codingame").heatmap(memory=100_000)
    assert not heat.exact
    assert heat.low <= 2 * 1_925_751_392 <= heat.high < 1.05 * heat.low
    assert "estimate" in str(heat)
    assert sum(map(sum, heat.cells)) == pytest.approx(17 * heat.count)


def test_the_beam_estimates_what_rejection_cannot():
    found = started("beam", load("german")).count(with_uses=True)
    assert found.low <= 26_509_655_816_984 <= found.high < 1.5 * found.low


def with_boats(most, more=""):
    return fleetrules.loads(
        "ruleset boats board { width: 8 height: 8 } adjacency { touch: anywhere }\n"
        f"fleet {{ a: line 3  b: line 3  c: line 3  boat: line 1, count 0..{most} }}\n{more}"
    )


def test_the_beam_keeps_the_large_fleets_of_a_count_range():
    without_boats = straight(8, 8, [3, 3, 3], "anywhere").count().count * math.factorial(3)
    true = without_boats * sum(math.comb(64 - 9, boats) for boats in range(41))
    found = started("beam", with_boats(40)).count(with_uses=True)
    assert found.total == pytest.approx(true, rel=0.05)


@pytest.mark.parametrize("name", ["beam", "chains"])
@pytest.mark.slow
def test_no_estimate_leaves_out_a_rare_branch_that_has_most_of_the_layouts(name):
    fixed = 'inside(a, "A1:C1") and inside(b, "C4:E4") and inside(c, "A8:C8")'
    estimator = started(name, with_boats(12, f"rule r: count(boat) <= 2 or ({fixed})"))
    estimator.allow(4_000_000)
    with pytest.raises(Exhausted, match="outweigh|found a layout"):
        estimator.count(with_uses=True)


def test_a_rule_on_pairs_is_counted_by_listing_where_that_is_small():
    apart = straight(
        7, 7, [4, 3, 2], "anywhere", "rule r: none(touches(a, b) for a, b in pairs(ships))"
    )
    assert apart.count() == straight(7, 7, [4, 3, 2]).count()


def test_out_of_time_is_not_zero():
    with pytest.raises(fleetrules.Undecided):
        house("").count(timeout=1e-9)


@pytest.mark.slow
def test_published_counts(cases):
    for line in (cases / "counts.jsonl").read_text().splitlines():
        case = json.loads(line)
        rules = straight(case["width"], case["height"], case["fleet"], case["touch"])
        found = rules.count(timeout=0)
        assert (found.count, found.exact) == (case["count"], True)
        if not found.count:
            assert [finding.code for finding in rules.lint()] == ["impossible"]
            assert "impossible" in rules.prove("true").reason
            assert list(rules.enumerate()) == []


def test_counts_of_the_small_rulesets(cases):
    for name, count in json.loads((cases / "rules/counts.json").read_text()).items():
        rules = fleetrules.load(cases / f"rules/{name}.rules")
        assert rules.count().count == len(set(rules.enumerate())) == count


@pytest.mark.parametrize(
    ("rule", "twins"),
    [
        ("true", [[0, 1, 2], [3, 4]]),
        ("cells(ships & row(1)) == 2", [[0, 1, 2], [3, 4]]),
        ("cells(a & row(1)) <= 1", [[1, 2], [3, 4]]),
        ("not overlaps(d, corners)", [[0, 1, 2]]),
        ("none(touches(x, y) for x, y in pairs(ships - a))", []),
    ],
)
@pytest.mark.parametrize("given", [None, {"ships": [{"kind": "c", "cells": ["A2"]}]}])
def test_twin_kinds_are_counted_together_without_a_change(rule, twins, given):
    rules = fleetrules.loads(
        "ruleset twins board { width: 3 height: 3 } fleet { a: line 1, count 2  b: line 1 "
        f"c: line 1  d: line 2  e: line 2 }} adjacency {{ touch: anywhere }} rule r: {rule}"
    )
    assert started("sweep", rules)._twins == twins
    layouts, heat = list(rules.enumerate(given=given)), rules.heatmap(given=given)
    taken = (np.array([list(map(list, layout.grid)) for layout in layouts]) != ".").reshape(
        -1, 3, 3
    )
    assert (heat.count, heat.cells) == (len(layouts), taken.sum(axis=0).tolist())
    assert started("sweep", rules).count(True) == started("backtracking", rules).count(True)
