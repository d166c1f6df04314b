import random
from collections import Counter
from pathlib import Path

import pytest

import fleetrules
from fleetrules.search.orders import Order
from fleetrules.search.sweep.layers import Layers
from tests.fixtures import (
    ROOT,
    RUSSIAN,
    house,
    load,
    straight,
    swept_fleets,
)
from tests.search.engines import engines_with, looks_uniform, started

DRAWS = 12_000
STRAIT = straight(6, 1, [3, 2], "anywhere")
RANGES = fleetrules.loads(
    "ruleset r board { width: 3 height: 2 } fleet { a: line 2, count 0..2 b: line 1, count 0..1 }"
    "rule tally: cells(ships & row(1)) <= 2 "
    "rule pair: all(distance(a, b) < 2 for a, b in pairs(ships))"
)


def drawn_by(name, rules):
    if name == "the race":
        return rules.sample(DRAWS, 1)
    engine, order, drawn = started(name, rules), Order(DRAWS, 1, unique=False), []
    batches = engine.draw(order)
    while order.wanted:
        drawn += map(engine.problem.layout, order.take(next(batches)).tolist())
    return drawn


@pytest.mark.parametrize("name", [*engines_with("draw"), "the race"])
@pytest.mark.parametrize("rules", [STRAIT, RANGES, straight(4, 4, [3, 1, 1])], ids=range(3))
def test_each_engine_is_uniform(name, rules):
    counts = Counter(drawn_by(name, rules))
    assert len(counts) == rules.count().count
    assert looks_uniform(list(counts.values()), len(counts))


def test_placing_one_ship_after_another_is_not():
    rng, counts = random.Random(1), Counter()
    for _ in range(DRAWS):
        first = rng.randrange(4)
        counts[first, rng.choice([n for n in range(5) if n + 1 < first or n > first + 2])] += 1
    assert len(counts) == STRAIT.count().count == 6
    assert not looks_uniform(list(counts.values()), 6)


@pytest.mark.parametrize("fleet", swept_fleets())
def test_each_shipped_ruleset_samples(fleet):
    rules = fleet.load()
    layouts = rules.sample(3, seed=7)
    assert all(rules.check(str(layout)).valid for layout in layouts)
    assert layouts == rules.sample(3, seed=7) != rules.sample(3, seed=-7)
    assert rules.sample_array(3, seed=7).tolist() == [
        [[int(c != ".") for c in row] for row in x.grid] for x in layouts
    ]


def test_one_board_of_a_roomy_ruleset_needs_no_sweep(monkeypatch):
    monkeypatch.setattr(Layers, "advance", lambda _: pytest.fail("it swept"))
    assert len(load("russian").sample(1, seed=1)) == 1


@pytest.mark.parametrize("uniform", [True, False])
def test_unique(uniform):
    assert set(STRAIT.sample(6, 1, unique=True, uniform=uniform)) == set(STRAIT.enumerate())
    with pytest.raises(fleetrules.Impossible, match="only 6 different layouts"):
        STRAIT.sample(7, 1, unique=True, uniform=uniform)


def test_a_given_board_takes_the_blame():
    with pytest.raises(fleetrules.Impossible, match="no layout agrees with the given board"):
        STRAIT.sample(given="..???.")


def test_a_needle_is_sampled():
    totals = {
        "grid": ["?" * 10] * 10,
        "rows": [row.count("#") for row in RUSSIAN],
        "columns": [column.count("#") for column in zip(*RUSSIAN, strict=True)],
    }
    boards = load("russian").sample_array(5, seed=1, given=totals)
    assert (boards.sum(axis=2) == totals["rows"]).all()
    assert (boards.sum(axis=1) == totals["columns"]).all()


@pytest.mark.parametrize("uniform", [True, False])
def test_a_tight_fleet_is_impossible(uniform):
    with pytest.raises(fleetrules.Impossible):
        house("board { width: 7 height: 7 } fleet { destroyer: line 2, count 4 }").sample(
            uniform=uniform
        )


CROWDED = straight(20, 20, [4] * 8 + [2] * 16 + [1] * 16)


def test_where_nothing_uniform_finishes_a_sample_says_so():
    # The placements are made first, so that a busy machine has the time-out for the search.
    assert CROWDED.sample(uniform=False)
    with pytest.raises(fleetrules.Undecided, match="no uniform method finished.*--any"):
        CROWDED.sample(uniform=True, timeout=0.5)
    with pytest.warns(fleetrules.NotUniformWarning, match="only close to uniform") as caught:
        layouts = CROWDED.sample(30, seed=1)
    assert [warning.filename for warning in caught] == [__file__]
    assert len(set(layouts)) == 30
    assert all(CROWDED.check(str(layout)).valid for layout in layouts)


@pytest.mark.filterwarnings("error")
def test_no_warning_for_a_uniform_sample_or_for_one_who_asked():
    uniform, quick = STRAIT.samples(3, 1), STRAIT.samples(3, 1, uniform=False)
    assert (len(list(uniform)), uniform.fairness, uniform.caveat) == (3, "uniform", {})
    assert (len(list(quick)), quick.caveat["uniform"]) == (3, False)


def test_games_on_a_crowded_board_say_so():
    assert CROWDED.fleets(1)[2] is False
    with pytest.warns(fleetrules.NotUniformWarning):
        found = fleetrules.simulate(CROWDED, 2, 1)
    assert (found.games, found.uniform, found.fairness) == (2, False, "close to uniform")


def test_the_commands_say_so(cli):
    Path("crowded.rules").write_text(CROWDED.source)
    sample = ("sample", "-r", "crowded.rules", "-n", 2, "--seed", 1)
    run = cli(*sample, "--json")
    assert [(o["uniform"], o["fairness"]) for o in run.objects] == [(False, "close to uniform")] * 2
    for err in (run.err, cli(*sample, "--format", "svg").err):
        assert err == "2 layouts under small, not uniform but close to uniform\n"
    refused = cli(*sample, "--exact", "--timeout", 0.5)
    assert (refused.status, refused.out) == (3, "")
    assert cli(*sample, "--exact", "--any").status == 2
    games = cli("simulate", "-r", "crowded.rules", "-n", 2)
    assert "not uniform but close to uniform" in games.out


@pytest.mark.slow
def test_the_hard_rulesets_give_boards():
    paths = sorted(ROOT.glob("benchmarks/hard/*.rules"))
    assert paths
    for rules in map(fleetrules.load, paths):
        with pytest.warns(fleetrules.NotUniformWarning, match="close to uniform"):
            layouts = rules.sample(10, 1, timeout=120)
        assert all(rules.check(layout.to_json()).valid for layout in layouts)
