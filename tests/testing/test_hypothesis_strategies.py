"""The strategies of `fleetrules.testing`."""

import random
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis import strategies as st
from hypothesis.database import InMemoryExampleDatabase

import fleetrules
from fleetrules import Impossible, InputError, Layout, Undecided
from fleetrules.budget import UNLIMITED
from fleetrules.compile.problem import problem_of
from fleetrules.testing import layouts, near_misses
from fleetrules.testing.arranging import Arranger
from tests.fixtures import house, load, pad, straight, swept_fleets
from tests.strategies import variants

HARD = {
    "packed": lambda: straight(7, 7, [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]),
    "pairs": lambda: house(
        "rule own_rows: none(overlaps(row(a), b) for a, b in pairs(ships))", "classic"
    ),
    "tally": lambda: house("rule shore: cells(ships & row(10)) == 7", "classic"),
    "general": lambda: house(
        "rule company: all(any(distance(a, b) == 2 for b in ships) for a in ships)", "classic"
    ),
    "optional": lambda: house("fleet { cruiser: line 3, count 0..2 }"),
}


def examples(strategy, count=40):
    """With Hypothesis's health checks, but for the one that looks at the clock."""
    seen = []

    @settings(max_examples=count, suppress_health_check=[HealthCheck.too_slow])
    @given(strategy)
    def collect(example):
        seen.append(example)

    collect()
    return seen


def shrunk(strategy, condition=lambda _: True):
    return find(strategy, condition, random=random.Random(1), settings=settings(max_examples=500))


def assert_both_strategies_hold(rules):
    found = examples(layouts(rules))
    assert all(rules.check(layout).valid and rules.check(layout.grid).valid for layout in found)
    assert len(set(found)) >= 10
    misses = examples(near_misses(rules))
    for miss in misses:
        told = rules.check(str(miss)).violations
        assert [(v.code, v.cells) for v in told] == [(v.code, v.cells) for v in miss.violations]
        assert miss.breaks in {violation.rule for violation in miss.violations}
    assert len({miss.fault for miss in misses}) >= 3


@pytest.mark.parametrize("fleet", swept_fleets())
def test_layouts_are_valid_and_near_misses_are_not(fleet):
    assert_both_strategies_hold(fleet.load())


@pytest.mark.parametrize("name", HARD)
def test_crowded_boards_and_house_rules_of_each_class(name):
    assert_both_strategies_hold(HARD[name]())


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("russian", "adjacency"),
        ("german", "fleet"),
        ("islands", "board"),
        ("french_paper", "free_corners"),
    ],
)
def test_near_misses_break_the_rule_asked_for_and_no_other(name, rule):
    misses = examples(near_misses(load(name), rule))
    assert {v.rule for miss in misses for v in load(name).check(miss.grid).violations} == {rule}
    assert len({tuple(miss.grid) for miss in misses}) >= 15


def test_layouts_use_every_cell_and_every_fleet():
    rules = HARD["optional"]()
    found = examples(layouts(rules), 200)
    assert len({cell for layout in found for ship in layout.ships for cell in ship.cells}) == 100
    assert {len(layout.ships) for layout in found} == {8, 9, 10}


def test_the_plainest_layout_has_few_ships_at_the_top_left():
    assert shrunk(layouts(load("classic"))).grid == pad("AAAAABBBB", "CCCDDDEE")
    assert len(shrunk(layouts(HARD["optional"]())).ships) == 8


def test_ships_that_do_not_matter_shrink_away_from_the_fault():
    grid = shrunk(layouts(load("classic")), lambda layout: layout.grid[9] != "." * 10).grid
    assert grid[0][0] != "." and grid[3:9] == ["." * 10] * 6


def test_a_near_miss_shrinks_to_a_plain_board_and_stays_invalid():
    rules, tried = straight(8, 8, [4, 3, 2]), []

    def touches_at_a_corner(miss):
        tried.append(miss)
        return "corner" in miss.fault

    grid = shrunk(near_misses(rules, "adjacency"), touches_at_a_corner).grid
    assert grid[0][0] != "." and grid[5:] == ["." * 8] * 3
    assert {v.rule for miss in tried for v in rules.check(miss.grid).violations} == {"adjacency"}


def test_the_plainest_near_miss_leaves_the_first_ships_where_they_were():
    assert shrunk(near_misses(load("classic"))).grid[0].startswith("AAAAABBBB")


def test_a_fault_that_needs_optional_ships_shrinks_to_the_top_left():
    rules = fleetrules.loads(
        "ruleset few fleet { boat: line 2, count 1..3 } adjacency { touch: never }"
    )
    grid = shrunk(near_misses(rules, "adjacency")).grid
    assert grid[0][0] != "." and grid[3:] == ["." * 10] * 7


@pytest.mark.parametrize("rule", [None, "fleet", "board", "free_corners"])
def test_a_failure_shows_the_board_and_is_replayed_from_the_database(rule):
    rules, database, seen = load("french_paper"), InMemoryExampleDatabase(), []

    def fail_in(phases):
        @settings(database=database, derandomize=False, phases=phases)
        @given(layouts(rules) if rule is None else near_misses(rules, rule))
        def fails(board):
            seen.append(board.grid)
            raise ValueError

        with pytest.raises(ValueError) as failure:
            fails()
        return "".join(failure.value.__notes__)

    report = fail_in([Phase.generate])
    assert all(repr(row) in report for row in seen[-1])
    assert fail_in([Phase.reuse]) == report


@given(variants(), st.integers(0, 99))
def test_random_rulesets(variant, seed):
    rules = fleetrules.loads(variant.text)
    if not variant.layouts:
        with pytest.raises(Impossible):
            layouts(rules).validate()
        return
    rng = random.Random(seed)
    arranger = Arranger(problem_of(rules._compiled, UNLIMITED), UNLIMITED)
    for _ in range(10):
        targets = [
            None
            if slot.is_optional and rng.random() < 0.5
            else rng.randrange(len(arranger.placements[slot.kind]))
            for slot in arranger.slots
        ]
        choice = arranger.layout(targets, rng.randrange(len(arranger.starts)))
        assert rules.check(Layout(rules._compiled, arranger.problem.layout(choice))).valid


def test_the_same_choices_give_the_same_boards_under_rules_loaded_again():
    def drawn(rules):
        return [str(board) for board in examples(layouts(rules) | near_misses(rules), 30)]

    assert drawn(HARD["tally"]()) == drawn(HARD["tally"]())


def test_a_marking_keeps_near_misses_invalid_with_one_mark():
    rules = straight(5, 5, [3, 2, 2, 1, 1], "anywhere")
    examples(near_misses(rules, "fleet"), 1)
    misses = examples(near_misses(rules, "fleet", marking=rules.marking(ship="#")))
    assert {mark for miss in misses for row in miss.grid for mark in row} == {"#", "."}
    assert not any(rules.check(miss.grid).valid for miss in misses)


@pytest.mark.parametrize("strategy", [layouts, near_misses])
def test_rules_without_a_layout_and_a_search_that_runs_out(strategy):
    with pytest.raises(Impossible, match="no layout"):
        examples(strategy(straight(3, 3, [3, 3, 3])))
    with pytest.raises(Undecided, match="time-out"):
        examples(strategy(fleetrules.load("german"), timeout=1e-9))


@pytest.mark.parametrize("strategy", [layouts, near_misses])
def test_a_name_or_a_path_may_stand_for_the_rules(strategy, tmp_path):
    (path := tmp_path / "wide.rules").write_text("ruleset wide extends kaisen board { height: 7 }")
    for ruleset, height in [("classic+mines", 10), (path, 7), (str(path), 7)]:
        assert {len(board.grid) for board in examples(strategy(ruleset), 2)} == {height}
    with pytest.raises(InputError, match="fleetrules.load"):
        strategy(None)


def test_a_rule_that_is_unknown_or_cannot_be_broken():
    with pytest.raises(InputError, match="did you mean `adjacency`"):
        near_misses(load("russian"), "adjacent")
    with pytest.raises(Impossible, match="`adjacency`"):
        examples(near_misses(load("classic"), "adjacency"))


def test_hypothesis_is_optional():
    script = """
import sys, fleetrules
rules = fleetrules.load("classic")
make = fleetrules.testing.layouts
assert "hypothesis" not in sys.modules
sys.modules["hypothesis"] = None
make(rules)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "pip install hypothesis" in run.stderr.splitlines()[-1]
