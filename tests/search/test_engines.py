"""Each engine alone, against the brute force."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search import clauses, portfolio
from fleetrules.search.arrays import Tables
from fleetrules.search.backtracking import Backtracking
from fleetrules.search.beam import Beam
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.frontier import Frontier
from fleetrules.search.rejection import Rejection
from tests.oracle import cells_of, key_of
from tests.strategies import variants


def by_backtracking(problem):
    return Backtracking(problem, Budget()).layouts()


def by_clauses(problem):
    return clauses.layouts(problem, Budget())


def by_frontier(problem):
    frontier = Frontier(problem, Budget(), keep=True)
    total = frontier.run()
    if not total:
        return []
    batch = frontier.unrank(np.arange(total, dtype=np.uint64))
    return batch[Tables(problem).tested(batch, frontier.residual, Budget())].tolist()


def prepared(variant):
    rules = fleetrules.loads(variant.text)
    return rules._checker, Problem.of(rules._compiled, Budget())


@pytest.mark.parametrize("engine", [by_backtracking, by_clauses, by_frontier])
@given(variant=variants())
def test_an_engine_finds_each_layout_once(engine, variant):
    checker, problem = prepared(variant)
    found = map(key_of, checker.witnesses(engine(problem)))
    assert sorted(found) == sorted(map(variant.key, variant.layouts))


@given(variants())
def test_a_wide_beam_is_exact(variant):
    _, problem = prepared(variant)
    if not problem.obstacle:
        beam = Beam(Tables(problem), Conflicts(problem))
        _, log_weights = beam.run(np.random.default_rng(0), 500_000, Budget())
        assert math.isclose(np.exp(log_weights).sum(), len(variant.layouts))


@given(variants())
def test_rejection_keeps_the_right_share_of_its_draws(variant):
    checker, problem = prepared(variant)
    if not problem.obstacle:
        tables, trials = Tables(problem), 3_000
        rejection = Rejection(tables)
        batch = rejection.attempt(np.random.default_rng(0), trials)
        batch = batch[tables.tested(batch, [c.holds for c in problem.tested], Budget())]
        expected = trials * len(variant.layouts) / (rejection.draws or 1)
        assert abs(len(batch) - expected) <= 6 * math.sqrt(expected) + 3
        found = set(map(key_of, checker.witnesses(batch[:100].tolist())))
        assert found <= set(map(variant.key, variant.layouts))


@given(variants())
def test_the_portfolio_finds_a_layout_if_there_is_one(variant):
    _, problem = prepared(variant)
    assert (portfolio.find(problem, Budget()) is not None) == bool(variant.layouts)


@given(variants())
def test_counts_and_heat_maps(variant):
    rules = fleetrules.loads(variant.text)
    count, heat = rules.count(), rules.heatmap()
    assert (count.count, count.exact) == (len(variant.layouts), True)
    assert (heat.count, heat.cells) == (len(variant.layouts), variant.heat(variant.layouts))


def shows(ships, cell, mark):
    ship = next((ship for ship in ships if cell in ship.cells), None)
    if ship is None or mark in ".#":
        return mark == ("." if ship is None else "#")
    sides = {"<": (0, 1), ">": (0, -1), "^": (1, 0), "v": (-1, 0)}
    joined = [m for m, (r, c) in sides.items() if (cell[0] + r, cell[1] + c) in ship.cells]
    return {"o": len(ship.cells) == 1, "=": len(joined) > 1}.get(mark, joined == [mark])


@given(variants(rules=(0, 1)), st.data())
def test_a_given_board_narrows_every_answer(variant, data):
    cells = st.sampled_from(sorted(variant.board))
    known = data.draw(st.dictionaries(cells, st.sampled_from("##..o<>^v="), max_size=2))
    totals = data.draw(
        st.dictionaries(st.integers(0, variant.height - 1), st.integers(0, 3), max_size=2)
    )
    layouts = [
        ships
        for ships in variant.layouts
        if all(shows(ships, cell, mark) for cell, mark in known.items())
        and all(sum(r == row for r, _ in cells_of(ships)) == n for row, n in totals.items())
    ]
    rows, columns = range(variant.height), range(variant.width)
    grid = ["".join(known.get((r, c), "?") for c in columns) for r in rows]
    hints = {"grid": grid, "rows": [totals.get(r) for r in rows]}
    rules, expected = fleetrules.loads(variant.text), sorted(map(variant.key, layouts))
    assert sorted(map(key_of, rules.enumerate(given=hints))) == expected
    assert rules.heatmap(given=hints).cells == variant.heat(layouts)
    assert rules.solve(hints, count=True).solutions == len(set(map(cells_of, layouts)))
    if layouts:
        assert set(map(key_of, rules.sample(5, 1, given=hints))) <= set(expected)
        assert set(map(key_of, rules.sample(2, 1, given=hints, uniform=False))) <= set(expected)
    else:
        with pytest.raises(fleetrules.Impossible):
            rules.sample(given=hints)
