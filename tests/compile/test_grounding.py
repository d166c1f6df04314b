"""Each word's formula has the value that the evaluator gives it, on the layouts of small boards."""

import random
from functools import cache
from itertools import chain, combinations

import pytest

import fleetrules
from fleetrules.budget import Budget
from fleetrules.compile.circuit import FIRST_LEAF, TRUE
from fleetrules.compile.conditions import ALL_STEPS, PerPair, PerShip, Tally, classify
from fleetrules.compile.problem import Problem
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.resolve import condition
from fleetrules.model.terms import negated
from fleetrules.spans import Source

BOARDS = {
    "flat": "width: 4 height: 3",
    "torus": "width: 4 height: 3 wrap: both",
    "holes": 'width: 5 height: 3 outline: map ["##.##", "##.##", "##.#."]',
    "hex": "width: 4 height: 3 cells: hex",
    "hex torus": "width: 3 height: 4 cells: hex wrap: both",
}
FLEET = "tug: line 2, with cost = 3  raft: line 1, with cost = 1  buoy: line 1, count 0..2"
# Ways to place the fleet that are drawn for each board. Those that overlap are left out.
DRAWS = 300
EXPRESSIONS = [
    "overlaps(row(buoy), tug)",
    'cells(column(ships) - "A1:A3") == 3',
    "overlaps(row(count(buoy)), raft)",
    "overlaps(column(raft.top + cells(buoy) - 1), tug)",
    "overlaps(sides(tug), raft)",
    "cells(sides(buoy | raft) & tug) == 1",
    "first(ships) == raft",
    "first(buoy) == nowhere",
    "overlaps(ray(raft, right), tug)",
    "cells(ray(buoy, left)) >= 4",
    "overlaps(ray(raft, down_right, buoy), tug)",
    "overlaps(ray(buoy, up_left, ships - buoy), tug)",
    'cells(ray("A1:A2", right, ships)) == 4',
    "overlaps(ray(raft, left if tug.horizontal else down_left), buoy)",
    "(left if tug.vertical else right) == (right if count(buoy) == 2 else left)",
    "distance(buoy, raft) == 2",
    "distance(buoy, tug) % 2 == 1",
    "distance(buoy, tug) > distance(raft, tug)",
    "ships.top == 2",
    "buoy.bottom < 2",
    "buoy.left >= 2",
    "buoy.right - buoy.left == tug.right - 1",
    "tug.bottom < raft.top",
    "min(buoy.left, raft.top) == 2",
    "max(cells(buoy & row(1)), raft.top - 1) + raft.left == 3",
    "min(buoy.top, tug.left) + max(buoy.top, 2) == 4",
    "abs(raft.left - buoy.right) <= 1",
    "abs(raft.left - tug.left) == count(buoy)",
    "overlaps(union(sides(s) for s in buoy if s.top > 1), raft)",
    "cells(union(r & around(ships) for r in rows if overlaps(r, buoy))) > 2",
    "cells(union(row(a) & column(b) for a, b in pairs(ships))) < 4",
    "any(overlaps(q, raft) for q in [around(buoy), row(tug)] if cells(q) > 3)",
    "all(any(overlaps(p, row(1)) for p in [q, first(buoy)]) for q in [tug, sides(raft)])",
    "any(inside(s, q) for q in [union(row(x) for x in buoy)] for s in tug)",
    "min(cells(q & buoy) for q in [row(raft), column(raft)]) == 1",
    "count(q for q in (rows if tug.vertical else [around(raft)]) if overlaps(q, buoy)) == 1",
    'count(["A1"] if tug.vertical else columns) == 1',
    "all(overlaps(q, row(1)) for a, b in pairs(buoy) for q in [a, b])",
    "tug.horizontal",
    "tug.horizontal or raft.top == 1",
    "tug.cost * raft.left > 2 * count(buoy) + 3",
    "all(s == raft or distance(s, raft) > 1 for s in ships)",
    "any(s in (tug if raft.top == 1 else buoy) and s.left == 1 for s in ships)",
    "overlaps(tug if raft.top == 1 else buoy, column(1))",
    "any(a.top < b.top for a, b in (pairs(buoy) if tug.vertical else pairs(tug | raft)))",
    "count(pairs(buoy) if tug.vertical else pairs(ships)) == 1",
    "any((a if overlaps(buoy, row(1)) else b) == a for a, b in pairs(tug | raft))",
    "any((a if tug.vertical else b).cost == 3 for a, b in pairs(tug | raft))",
    "any((a if overlaps(buoy, row(2)) else b) in tug for a, b in pairs(tug | raft))",
    "any(overlaps(a if count(buoy) == 1 else b, row(1)) for a, b in pairs(tug | raft))",
]


@cache
def sea(board, fleet=FLEET):
    """A bare problem, and a spread of its layouts as the indexes of their placements."""
    rules = fleetrules.loads(f"ruleset sea board {{ {board} }} fleet {{ {fleet} }}")
    problem = Problem.bare(rules._compiled)
    rng, kinds = random.Random(0), list(zip(problem.domains, problem.counts, strict=True))
    drawn = [[rng.sample(d, rng.randint(*counts)) for d, counts in kinds] for _ in range(DRAWS)]
    layouts = [
        layout
        for layout in (list(chain(*parts)) for parts in drawn)
        if not any(a.cells & b.cells for a, b in combinations(problem.layout(layout), 2))
    ]
    return problem, layouts


def formula_test(literal, circuit):
    gates = [(number, *circuit.gates[number]) for number in circuit.cone(literal, ())]

    def is_true(layout):
        true = {TRUE, *(index + FIRST_LEAF for index in layout)}
        for number, inputs, bound in gates:
            if sum(w for inner, w in inputs if (abs(inner) in true) == (inner > 0)) >= bound:
                true.add(number)
        return (abs(literal) in true) == (literal > 0)

    return is_true


def condition_test(condition, problem):
    if isinstance(condition, PerShip):
        return condition.banned.isdisjoint
    if isinstance(condition, Tally):
        return lambda layout: condition.admits(sum(condition.weights.get(i, 0) for i in layout))
    if isinstance(condition, PerPair):
        return lambda layout: all(map(condition.holds, combinations(problem.layout(layout), 2)))
    return formula_test(condition.clauses(Budget()), problem.circuit)


def agreeing_values(expression, problem, layouts):
    term = condition(Source("<test>", expression), problem.compiled.ruleset)
    evaluate = closure(term, problem.compiled.topology)
    values = [evaluate(Scene(problem.layout(layout))) for layout in layouts]
    formula = formula_test(problem.grounder.literal(term, ALL_STEPS, Budget()), problem.circuit)
    assert list(map(formula, layouts)) == values
    for wanted, side in ((True, term), (False, negated(term))):
        tests = [condition_test(c, problem) for c in classify(side, problem.grounder, Budget())]
        met = [all(test(layout) for test in tests) for layout in layouts]
        assert met == [value == wanted for value in values]
    return set(values)


@pytest.mark.parametrize("expression", EXPRESSIONS)
def test_a_formula_on_a_plain_board_is_true_and_false_where_its_rule_is(expression):
    assert agreeing_values(expression, *sea(BOARDS["flat"])) == {True, False}


@pytest.mark.parametrize("board", list(BOARDS)[1:])
@pytest.mark.slow
def test_formulas_agree_with_their_rules_on_other_boards(board):
    telling = [e for e in EXPRESSIONS if len(agreeing_values(e, *sea(BOARDS[board]))) == 2]
    assert len(telling) >= len(EXPRESSIONS) - 5


@pytest.mark.parametrize("board", ["flat", "torus", "holes"])
@pytest.mark.parametrize(
    "expression",
    ["crosses(skiff, buoy)", "any(crosses(s, ships - s) for s in skiff)", "crosses(ships, buoy)"],
)
def test_crossing_as_a_formula(board, expression):
    problem, layouts = sea(BOARDS[board], 'skiff: shape ["#.", ".#"]  buoy: line 1, count 2..3')
    values = agreeing_values(expression, problem, layouts)
    # A place that holds all four cells of a block has neither diagonal alone.
    assert values == ({False} if expression == "crosses(ships, buoy)" else {True, False})
