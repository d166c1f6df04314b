import random
from collections import Counter

import pytest

import fleetrules
from fleetrules.search.engine import Question
from fleetrules.search.frontier import Frontier
from fleetrules.search.orders import Order
from tests.fixtures import BUILT_INS, EXAMPLES, RUSSIAN, house, load, straight
from tests.search.engines import engines_for, started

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


def looks_uniform(counts, layouts):
    """Chi-squared at the 0.1% level, by the Wilson-Hilferty approximation."""
    expected, freedom = sum(counts) / layouts, layouts - 1
    statistic = sum(
        (n - expected) ** 2 / expected for n in [*counts, *[0] * (layouts - len(counts))]
    )
    return statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3


@pytest.mark.parametrize("name", [*engines_for(Question.DRAW), "the race"])
@pytest.mark.parametrize("rules", [STRAIT, RANGES, straight(4, 4, [3, 1, 1])], ids=range(3))
@pytest.mark.slow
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


@pytest.mark.parametrize("name", [*BUILT_INS, *EXAMPLES], ids=str)
@pytest.mark.slow
def test_each_shipped_ruleset_samples(name):
    rules = load(name)
    layouts = rules.sample(3, seed=7)
    assert all(rules.check(str(layout)).valid for layout in layouts)
    assert layouts == rules.sample(3, seed=7) != rules.sample(3, seed=-7)
    assert rules.sample_array(3, seed=7).tolist() == [
        [[int(c != ".") for c in row] for row in x.grid] for x in layouts
    ]


def test_one_board_of_a_roomy_ruleset_needs_no_sweep(monkeypatch):
    monkeypatch.setattr(Frontier, "advance", lambda _: pytest.fail("it swept"))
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


@pytest.mark.slow
def test_where_nothing_uniform_finishes_the_solver_still_can():
    crowded = straight(30, 30, [4] * 20 + [2] * 30 + [1] * 30)
    with pytest.raises(fleetrules.Undecided, match="no uniform method finished.*--any"):
        crowded.sample(uniform=True, timeout=0.5)
    layouts = crowded.sample(3, seed=1, uniform=False)
    assert len(set(layouts)) == 3
    assert all(crowded.check(str(layout)).valid for layout in layouts)
