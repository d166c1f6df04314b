"""Sets of refused placements, against the rule itself on every pair."""

import pytest
from hypothesis import given

import fleetrules
from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.bitsets import members
from fleetrules.search.conflicts import Conflicts
from tests.strategies import variants

BY_PARTS = [
    "none(touches(a, b) for a, b in pairs(ships))",
    "none(touches(first(a), b) for a, b in pairs(ships))",
    "none(touches(row(a), around(b)) for a in ships for b in ships if a != b)",
    "none(overlaps(row(a), b) for a, b in pairs(ships))",
    "none(overlaps(ray(a, left), first(b)) for a in long for b in ships if a.size > b.size)",
    "none(inside(a, around(b)) for a, b in pairs(ships))",
    "all(distance(a, b) != 2 or a.horizontal for a, b in pairs(ships))",
    "all(3 > distance(first(a), b & edge) for a, b in pairs(ships))",
    "all(distance(a & edge, b) < 9 for a, b in pairs(ships))",
    "all(distance(a, b) > 0 and a.top != b.bottom for a, b in pairs(ships))",
    "all(all(touches(a, b & edge) == (a.left < b.left) for b in ships) for a in long)",
    "all(touches(first(a), b) or a.top == b.top for a in ships for b in ships if b.top > 1)",
]
ON_SQUARES = "none(crosses(a, b) or crosses(a | edge, b) for a, b in pairs(ships))"
PAIR_BY_PAIR = [
    "all(distance(a, b) >= a.size for a, b in pairs(ships))",
    "all(cells(around(a) & b) < 2 for a, b in pairs(ships))",
    "all(row(a) != row(b) for a, b in pairs(ships))",
    "none(overlaps(a, r) and overlaps(b, r) for a, b in pairs(ships) for r in rows)",
    "none(overlaps(a if a.top > b.top else b, edge) for a, b in pairs(ships))",
]
BOARDS = ["", "wrap: both", "cells: hex", 'outline: everywhere - "C1:C3"']


def assert_agrees(problem):
    conflicts, ships = Conflicts(problem), problem.ships
    allowed = members(conflicts.everything)
    for index in allowed:
        expected = [
            other
            for other in allowed
            if not ships[other].cells & problem.reach(index)
            and all(rule.holds(problem.layout([index, other])) for rule in problem.pairs)
        ]
        assert members(conflicts.compatible(index)) == expected
    return conflicts


def problem_under(rule, board):
    slant = "" if "hex" in board else ", diagonal"
    rules = fleetrules.loads(
        f"ruleset r board {{ width: 5 height: 4 {board} }} "
        f"fleet {{ long: line 3, count 2 short: line 2, count 2{slant} }} rule r: {rule}"
    )
    return Problem.of(rules._compiled, Budget())


@pytest.mark.parametrize(
    ("rule", "board"),
    [(rule, board) for rule in BY_PARTS + PAIR_BY_PAIR for board in BOARDS]
    + [(ON_SQUARES, board) for board in BOARDS[:2]],
)
def test_each_form_of_rule(rule, board):
    conflicts = assert_agrees(problem_under(rule, board))
    ((_, pairing),) = conflicts._pairings
    assert pairing._features.is_whole == (rule not in PAIR_BY_PAIR)


@given(variants().filter(lambda variant: "pairs" in variant.text))
def test_random_rules(variant):
    assert_agrees(Problem.of(fleetrules.loads(variant.text)._compiled, Budget()))
