"""Where clingo cannot be imported, other engines settle what they can, and the rest is unknown."""

import contextlib
import sys
import time
from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules.budget import UNLIMITED, Exhausted
from fleetrules.compile.problem import Problem
from fleetrules.model.terms import negated
from fleetrules.search.backtracking import Restarts
from fleetrules.search.chooser import finding
from fleetrules.search.chooser.cases import Cases
from fleetrules.search.engine import lazy_tables
from tests.fixtures import house, load, straight
from tests.oracle import cells_of, key_of
from tests.search.test_against_brute_force import agreeing, partly_known
from tests.strategies import conditions, variants

OWN_ROWS = "none(overlaps(row(a), b) for a, b in pairs(ships))"
THIN = "all(cells(ships & line) <= {} for line in rows)"
# It holds, since two ships together are never further away than one of them.
HARD = (
    "distance(carrier, destroyer | submarine) <= distance(carrier, destroyer)"
    " + cells(ships & row(1)) * cells(ships & row(2))"
)


@contextlib.contextmanager
def no_clingo():
    with pytest.MonkeyPatch.context() as patch:
        for name in ("clingo", "fleetrules.search.solver"):
            patch.setitem(sys.modules, name, None)
        yield


@pytest.fixture
def short_turns(monkeypatch):
    """Hides clingo, and gives the other engines so few steps that they soon give up."""
    for name in ("FIND", "_AFTER_BACKTRACKING"):
        stages = [stage._replace(steps=2_000, for_tests=0) for stage in getattr(finding, name)]
        monkeypatch.setattr(finding, name, tuple(stages))
    with no_clingo():
        yield


@given(variants(rules=(0, 1)), st.data())
def test_the_engines_that_stand_in_agree_with_the_brute_force(variant, data):
    claims = [data.draw(conditions(variant)) for _ in range(2)]
    both = " and ".join(f"({text})" for text, _ in claims)
    compiled = fleetrules.loads(variant.text_with(f"claim both: {both}"))._compiled
    claim = negated(compiled.ruleset.claims[0].term)
    problem = Problem.of(compiled, UNLIMITED).demanding([claim], UNLIMITED)
    breaking = [s for s in variant.layouts if not all(test(s, {}) for _, test in claims)]
    for start in (Cases, Restarts) if not problem.obstacle else ():
        engine = start(problem, UNLIMITED, lazy_tables(problem, UNLIMITED))
        engine.allow(100_000)
        with contextlib.suppress(Exhausted):
            choice = engine.find()
            assert (choice is None) == (not breaking)
            if breaking:
                layout = fleetrules.Layout(compiled, problem.layout(choice))
                assert key_of(layout) in map(variant.key, breaking)


@given(variants(rules=(0, 1)), st.data())
def test_the_solutions_are_those_of_the_brute_force(variant, data):
    hints = data.draw(partly_known(variant))
    with no_clingo():
        found = fleetrules.loads(variant.text).solve(hints, count=True)
    assert found.solutions == len(set(map(cells_of, agreeing(variant, hints))))


def test_a_puzzle_is_made_solved_counted_and_drawn_as_with_clingo():
    rules = straight(7, 7, [3, 2, 2, 1, 1, 1])
    with no_clingo():
        puzzle = rules.puzzle(1).to_json()
    totals = puzzle | {"grid": ["?" * 7] * 7}

    def answers():
        drawn = [layout.grid for layout in rules.sample(3, 1, given=totals)]
        return rules.solve(puzzle).to_json(), rules.heatmap(given=totals).cells, drawn

    with no_clingo():
        found = answers()
    assert found == answers()
    assert found[0]["unique"]


def test_claims_on_each_line_and_each_pair_are_settled():
    rules = straight(7, 7, [3, 2, 2, 1, 1])
    claims = [THIN.format(5), THIN.format(4), "none(touches(a, b) for a, b in pairs(ships))"]
    with no_clingo():
        assert [rules.prove(claim).verdict for claim in claims] == ["holds", "fails", "holds"]


def test_rulesets_that_share_a_house_rule_are_compared():
    looser, stricter = (house(f"rule thin: {THIN.format(most)}") for most in (5, 4))
    with no_clingo():
        assert fleetrules.diff(stricter, looser).relation == "stricter"


def test_lint_finds_a_rule_that_another_implies():
    rules = straight(7, 7, [3, 2, 2, 1], more=f"rule a: {OWN_ROWS} rule b: {THIN.format(3)}")
    with no_clingo():
        found = rules.lint()
    assert [str(finding) for finding in found] == [str(finding) for finding in rules.lint()]
    assert "redundant" in [finding.code for finding in found]


def small(more=""):
    return house(f"board {{ width: 6, height: 6 }} {more}", "classic")


def reason_of_error(ask):
    with pytest.raises(fleetrules.Undecided) as raised:
        ask()
    return str(raised.value)


@pytest.mark.parametrize(
    "reason",
    [
        lambda: small().prove(HARD, timeout=0).reason,
        lambda: small(f"claim a: {HARD}").test()[-1].message,
        lambda: small(f"rule a: {HARD}").lint()[0].message,
        lambda: small(f"rule a: not ({HARD})").lint()[0].message,
        lambda: fleetrules.diff(small(), small(f"rule a: {HARD}")).reason,
        lambda: reason_of_error(lambda: small(f"rule a: not ({HARD})").spots("carrier")),
    ],
    ids=["prove", "test", "redundant", "impossible", "diff", "spots"],
)
def test_what_stays_open_names_clingo_and_not_the_time(short_turns, reason):
    said = reason()
    assert "clingo" in said
    assert "time" not in said


def test_a_time_out_says_that_clingo_was_missing(monkeypatch):
    totals = {"grid": ["?" * 10] * 10, "rows": [2] * 10, "columns": [None] * 10}
    rules = load("russian")
    monkeypatch.setattr(time, "monotonic", count(step=0.01).__next__)
    with no_clingo():
        found = rules.solve(totals, count=True)
    assert (found.unknown, found.solutions) == (True, None)
    assert "time-out" in found.reason
    assert "clingo" in found.reason
