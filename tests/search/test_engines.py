"""Each engine of the chooser's list alone, at each of its questions, against the brute force."""

import math
import random
from unittest import mock

import numpy as np
import pytest
from hypothesis import assume, given

import fleetrules
from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Problem
from fleetrules.search import chooser, clauses
from fleetrules.search.arrays import Tables
from fleetrules.search.beam.needs import Needs
from fleetrules.search.beam.runs import Beam
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.orders import Order
from tests.fixtures import straight
from tests.oracle import key_of
from tests.search.engines import ESTIMATORS, EXACT, engines_with, started, started_on
from tests.strategies import variants


def each_engine(method, among=None):
    return pytest.mark.parametrize("name", engines_with(method, among))


def prepared(variant):
    rules = fleetrules.loads(variant.text)
    return rules._checker, Problem.of(rules._compiled, Budget())


def forced(name, variant):
    """The engine, and a function from its layouts to those of the brute force."""
    checker, problem = prepared(variant)
    if problem.obstacle:
        assert not variant.layouts
    assume(not problem.obstacle)
    engine = started_on(name, problem)
    return engine, lambda choices: sorted(map(key_of, checker.witnesses(choices)))


def keys(variant):
    return sorted(map(variant.key, variant.layouts))


@each_engine("layouts")
@given(variant=variants())
def test_an_engine_lists_each_layout_once(name, variant):
    engine, keys_of = forced(name, variant)
    assert keys_of(engine.layouts()) == keys(variant)


@pytest.mark.parametrize(
    ("name", "question"), [(n, q) for q in ("find", "vary") for n in engines_with(q)]
)
@given(variant=variants())
def test_an_engine_finds_a_layout_if_there_is_one(name, question, variant):
    engine, keys_of = forced(name, variant)
    try:
        choice = engine.find() if question == "find" else engine.vary(random.Random(1))
    except Exhausted:
        assert engine.uncarried or name == "arithmetic"
        return
    assert (choice is not None) == bool(variant.layouts)
    assert choice is None or keys_of([choice])[0] in keys(variant)


@each_engine("count", EXACT)
@given(variant=variants())
def test_an_engine_counts_exactly(name, variant):
    engine, _ = forced(name, variant)
    assert engine.count(with_uses=False).total == len(variant.layouts)
    total, uses, low, high, _ = engine.count(with_uses=True)
    assert (total, low, high) == (len(variant.layouts), None, None)
    assert engine.tables.heat(uses) == variant.heat(variant.layouts)


@each_engine("draw")
@given(variant=variants())
def test_an_engine_draws_only_valid_layouts(name, variant):
    engine, keys_of = forced(name, variant)
    order, drawn = Order(5, 1, unique=False), []
    # Only draws that are never kept could go on for ever.
    engine.allow(math.inf if variant.layouts else 20_000)
    try:
        batches = engine.draw(order)
        while order.wanted:
            drawn += order.take(next(batches)).tolist()
    except (fleetrules.Impossible, Exhausted):
        assert not variant.layouts
    assert set(keys_of(drawn)) <= set(keys(variant))


@each_engine("count", ESTIMATORS)
@given(variant=variants())
@pytest.mark.slow
def test_an_engine_estimates_near_the_truth(name, variant):
    engine, _ = forced(name, variant)
    engine.allow(40_000)
    try:
        total, _, low, high, _ = engine.count(with_uses=True)
    except Exhausted:
        return
    # Three times the interval's width leaves chance no say.
    width = 0 if low is None else high - low
    assert abs(total - len(variant.layouts)) <= 3 * width


@each_engine("count", ESTIMATORS)
def test_an_engine_estimates_an_ordinary_board(name):
    engine = started(name, straight(7, 7, [5, 4, 3, 3, 2]))
    engine.allow(300_000)
    assert engine.count(with_uses=True).total == pytest.approx(405_864, rel=0.1)


@given(variants())
def test_a_wide_beam_is_exact(variant):
    _, problem = prepared(variant)
    if not problem.obstacle:
        tables, conflicts = Tables(problem), Conflicts(problem)
        rest = Needs(tables, conflicts).rest()
        found, _ = Beam(tables, conflicts).run(rest, random.Random(0), 500_000)
        assert math.isclose(np.exp(found.log_weights).sum(), len(variant.layouts))


@given(variants())
def test_the_chooser_finds_a_layout_if_there_is_one(variant):
    _, problem = prepared(variant)
    assert (chooser.find(problem, Budget()) is not None) == bool(variant.layouts)


@given(variants())
def test_counts_and_heat_maps(variant):
    rules = fleetrules.loads(variant.text)
    count, heat = rules.count(), rules.heatmap()
    assert (count.count, count.exact) == (len(variant.layouts), True)
    assert (heat.count, heat.cells) == (len(variant.layouts), variant.heat(variant.layouts))


@given(variants())
def test_the_solver_counts_exactly_with_its_bound_for_tight_packings(variant):
    engine, _ = forced("clauses", variant)
    with mock.patch.object(clauses, "_TIGHT", 0):
        assert engine.count(with_uses=False).total == len(variant.layouts)
