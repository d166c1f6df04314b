"""Large boards keep to their budgets from the first step. No test here reads the real clock."""

import time
from itertools import count

import pytest

import fleetrules
from fleetrules import limits
from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Tables
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.orders import Order
from tests.fixtures import load, straight
from tests.search.engines import started

QUESTIONS = ["count", "heatmap", "sample"]


@pytest.fixture
def largest():
    return straight(100, 100, [5] * 20 + [4] * 40 + [3] * 60 + [2] * 80)


@pytest.fixture
def made(monkeypatch):
    """The placements that have been made."""
    ships, make = [], Placement.__init__
    monkeypatch.setattr(Placement, "__init__", lambda *a: ships.append(make(*a)))
    return ships


@pytest.mark.parametrize("question", QUESTIONS)
def test_too_little_memory_is_refused_before_any_is_taken(largest, made, question):
    with pytest.raises(fleetrules.Undecided, match=r"need about \d+ MiB, .* budget is 100 MiB"):
        getattr(largest, question)(memory=100 << 20, timeout=5)
    assert not made


@pytest.mark.parametrize("question", QUESTIONS)
def test_the_time_out_ends_the_making_of_placements(largest, made, monkeypatch, question):
    monkeypatch.setattr(time, "monotonic", lambda: len(made) / 100)
    with pytest.raises(fleetrules.Undecided, match="time-out of 1 s"):
        getattr(largest, question)(timeout=1)
    assert len(made) == 101


@pytest.mark.parametrize(
    "build", [lambda *a: Tables(*a).cells, lambda *a: Tables(*a).reach, Conflicts], ids=range(3)
)
def test_the_time_out_ends_the_making_of_tables(monkeypatch, build):
    problem = Problem.of(load("russian")._compiled, Budget())
    monkeypatch.setattr(time, "monotonic", count().__next__)
    with pytest.raises(fleetrules.Undecided):
        build(problem, Budget.of(len(problem.ships) / 2))


def test_memory_for_one_engine_gets_what_rejection_can_tell(monkeypatch):
    monkeypatch.setattr(time, "monotonic", count(step=1e-4).__next__)
    roomy = straight(40, 40, [2, 2])
    barren = straight(
        40, 40, [2, 2], more="rule close: none(distance(a, b) > 0 for a, b in pairs(ships))"
    )
    memory = roomy._compiled.footprint.least + 1
    found = roomy.count(memory=memory)
    # Two of 3,120 placements are seldom too near each other.
    assert (found.exact, found.count) == (False, pytest.approx(3_120**2 / 2, rel=0.03))
    with pytest.raises(fleetrules.Undecided, match="need about"):
        barren.count(memory=memory)


def test_the_beam_pays_for_a_rule_on_pairs_as_it_goes():
    apart = "rule far: all(distance(a, b) > 2 for a, b in pairs(ships))"
    beam = started("beam", straight(12, 12, [3, 2, 2], more=apart))
    beam.allow(10_000)
    with pytest.raises(Exhausted):
        beam.count(with_uses=True)
    assert 10_000 < beam.spent < 15_000


def test_the_default_memory_takes_as_many_placements_as_the_limit():
    assert straight(100, 100, range(1, 14))._compiled.footprint.least < limits.MEMORY


def test_the_sweep_gets_what_the_tables_leave():
    rules = straight(60, 60, [2])
    tables = rules._compiled.footprint.whole
    assert tables > 10 << 20
    next(started("sweep", rules, memory=tables + 10_000).draw(Order(1, 1, False)))
    with pytest.raises(Exhausted, match="memory"):
        next(started("sweep", rules, memory=tables).draw(Order(1, 1, False)))
