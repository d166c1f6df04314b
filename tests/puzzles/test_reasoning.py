"""Each step is sound, and grades are what the manual says."""

import json
from collections import Counter

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import fleetrules
from fleetrules.puzzles.reasoning.reasoner import Reasoner
from tests.board_model import name
from tests.fixtures import house, load, straight, swept_fleets
from tests.oracle import cells_of
from tests.puzzles.desk import LEVELS, Contradiction, Desk
from tests.strategies import variants

SIX = "https://puzz.link/p?battleship/6/6/312103402220g5s6h2o0m//c"


def ship_cells(layout):
    return {cell for ship in layout.ships for cell in ship.cells}


def assert_sound(steps, solutions):
    """Each step holds in all of the solutions, and a trial's in all that have what it supposes."""
    for step in steps:
        assert step.reason
        assert step.ships or step.water or not solutions
        assert all(cells >= {*step.ships} and not cells & {*step.water} for cells in solutions)
        assert bool(step.trial) == (step.level == "hard")
        if step.trial:
            assert {inner.level for inner in step.trial} <= {"easy", "medium"}
            assert (step.trial[-1].ships, step.trial[-1].water) == ((), ())


def assert_complete(found, grid):
    settled = [cell for step in found.steps for cell in (*step.ships, *step.water)]
    assert len(settled) == len(set(settled)) == "".join(grid).count("?")
    assert max((step.level for step in found.steps), key=LEVELS.index) == found.difficulty


@given(variants(), st.data())
def test_every_step_holds_in_every_solution(variant, data):
    """Some totals are missing, so there may be many solutions; or wrong, so there may be none."""
    assume(variant.arrangements)
    cells = cells_of(data.draw(st.sampled_from(variant.layouts or variant.arrangements)))
    rarely, squares = st.sampled_from([False] * 4 + [True]), sorted(variant.grid.rectangle)
    shown = {cell for cell in squares if data.draw(rarely)}
    lines = [(0, r) for r in range(variant.height)] + [(1, c) for c in range(variant.width)]
    counts = [Counter(cell[axis] for cell in cells) for axis in (0, 1)]
    totals = [None if data.draw(rarely) else counts[axis][at] for axis, at in lines]
    marks = {cell: "?" if cell not in shown else "#" if cell in cells else "." for cell in squares}
    assume(len(shown) < len(squares))
    puzzle = {
        "grid": [[marks[r, c] for c in range(variant.width)] for r in range(variant.height)],
        "rows": totals[: variant.height],
        "columns": totals[variant.height :],
    }
    solutions = {
        frozenset(map(name, other))
        for other in map(cells_of, variant.layouts)
        if other & shown == cells & shown
        and all(
            total in (None, sum(cell[axis] == at for cell in other))
            for (axis, at), total in zip(lines, totals, strict=True)
        )
    }
    found = fleetrules.loads(variant.text).solve(puzzle, explain=True)
    assert_sound(found.steps, solutions)
    assert (found.difficulty is not None) == (len(solutions) == 1)


@given(variants(), st.sampled_from([None, "easy"]), st.integers(0, 99))
def test_a_made_puzzle_under_any_rules(variant, level, seed):
    assume(variant.layouts)
    rules = fleetrules.loads(variant.text)
    puzzle = rules.puzzle(seed, difficulty=level)
    found = rules.solve(puzzle.to_json(), count=True, explain=True)
    assert (found.solutions, found.difficulty) == (1, level or puzzle.difficulty)
    assert_sound(found.steps, [ship_cells(puzzle.solution)])


@pytest.mark.parametrize("fleet", swept_fleets())
def test_every_step_under_the_catalogue(fleet):
    rules = fleet.load()
    puzzle = rules.puzzle(1, timeout=0)
    found = rules.solve(puzzle.to_text(), explain=True, timeout=0)
    assert (found.unique, found.difficulty) == (True, puzzle.difficulty)
    assert_sound(found.steps, [ship_cells(found.solution)])


@pytest.mark.parametrize("seed", range(3))
def test_each_step_of_a_trial_follows_from_those_before_it(seed):
    """With all of its totals a trial has no solution, and the exact solver would pass any step.

    So an easy step gets only the total that it names. A medium one may use all, and so it is
    held to the plain model, which must get as far with one round of steps.
    """
    rules = straight(7, 7, [3, 3, 2, 2, 1, 1, 1])
    puzzle = rules.puzzle(seed, difficulty="hard")
    marks = {name((r, c)): m for r, row in enumerate(puzzle.grid) for c, m in enumerate(row)}

    def knowing(marks, ships, water):
        return marks | dict.fromkeys(ships, "#") | dict.fromkeys(water, ".")

    def is_possible(marks, step):
        grid = ["".join(marks[name((r, c))] for c in range(7)) for r in range(7)]
        rows, columns = (
            [
                total if f"{word} {label} " in step.reason else None
                for label, total in zip(labels, totals, strict=True)
            ]
            for word, labels, totals in [
                ("row", "1234567", puzzle.rows),
                ("column", "ABCDEFG", puzzle.columns),
            ]
        )
        return any(rules.enumerate(given={"grid": grid, "rows": rows, "columns": columns}))

    def follows_at_the_desk(marks, step):
        desk = Desk(puzzle.to_json())
        grid = {c: marks[name(c)] != "." for c in desk.cells if marks[name(c)] != "?"}
        try:
            desk.medium(grid)
        except Contradiction:
            return True
        settled = {name(cell): is_ship for cell, is_ship in grid.items()}
        claimed = dict.fromkeys(step.ships, True) | dict.fromkeys(step.water, False)
        return claimed and claimed.items() <= settled.items()

    tried = 0
    for step in rules.solve(puzzle, explain=True).steps:
        supposed = knowing(marks, step.water, step.ships)
        for inner in step.trial:
            if inner.level == "medium":
                assert follows_at_the_desk(supposed, inner), inner
            others = [([cell], []) for cell in inner.water] + [([], [cell]) for cell in inner.ships]
            for other in (others or [([], [])]) if inner.level == "easy" else ():
                assert not is_possible(knowing(supposed, *other), inner), inner
                tried += 1
            supposed = knowing(supposed, inner.ships, inner.water)
        marks = knowing(marks, step.ships, step.water)
    assert tried


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.slow
def test_a_plain_model_gives_the_same_grades(level):
    for puzzle in load("russian").puzzles(3, 5, difficulty=level, timeout=0):
        found = load("classic").solve(puzzle.to_json(), explain=True, timeout=0)
        assert Desk(puzzle.to_json()).grade() == found.difficulty == level
        assert_sound(found.steps, [ship_cells(puzzle.solution)])
        assert_complete(found, puzzle.grid)


@pytest.mark.parametrize("part", range(4))
@pytest.mark.slow
def test_every_step_of_the_published_puzzles(cases, part):
    for line in (cases / "solitaire/csplib.jsonl").read_text().splitlines()[part::4]:
        case, found = json.loads(line), load("classic").solve(line, explain=True, timeout=0)
        rows = enumerate(case["solution"])
        cells = {name((r, c)) for r, row in rows for c, mark in enumerate(row) if mark == "#"}
        assert_sound(found.steps, [cells])
        assert_complete(found, case["grid"])


def test_the_reasons_of_an_easy_puzzle():
    found = load("classic").solve(SIX, explain=True)
    assert found.difficulty == "easy"
    assert str(found.steps[0]) == "easy: row 2 has met its total of 0 → water at A2 B2 C2 D2 E2 F2"
    found = straight(4, 3, [3, 1]).solve("?=??\n????\n???o\n", explain=True)
    assert list(map(str, found.steps)) == [
        "easy: B1 is a ship's middle, with one way to run → ship at A1 C1; water at A2 B2 C2",
        "easy: other ships keep clear of the one on C1 → water at D2",
        "easy: D3 is a ship of one cell → water at C3",
        "easy: A1:C1 is a whole ship → water at D1",
        "medium: no ship that is left can lie there → water at A3 B3",
    ]


@pytest.mark.parametrize(
    ("rule", "grid"),
    [
        ('not overlaps(s2, "A1")', "?#?.?o"),
        ("all(distance(a, b) >= 4 for a, b in pairs(ships))", "o?????"),
        ('cells(ships & "A1:D1") <= 1', "o?????"),
    ],
)
def test_steps_use_the_house_rules(rule, grid):
    puzzle = {"grid": [grid]}
    assert straight(6, 1, [2, 1]).solve(puzzle).unique is False
    found = straight(6, 1, [2, 1], more=f"rule house: {rule}").solve(puzzle, explain=True)
    assert found.difficulty == "medium"
    assert any(step.reason.startswith("by the house rules, ") for step in found.steps)


def test_kinds_of_one_shape_are_counted_together():
    for puzzle in load("codingame").puzzles(5, 1, difficulty="medium"):
        assert load("classic").solve(puzzle.to_json()).difficulty == "medium"


def test_steps_end_in_the_contradiction_of_a_puzzle_without_a_solution():
    puzzle = {"grid": ["???"] * 3, "rows": [3, 0, 0]}
    found = straight(3, 3, [2, 1]).solve(puzzle, explain=True)
    assert (found.solution, "difficulty" in found.to_json()) == (None, False)
    assert str(found.steps[-1]) == "easy: no ship on B1 fits the cells round it"


@pytest.mark.parametrize("explain", [False, True])
def test_a_grade_that_comes_too_late_is_unknown_and_the_solution_stays(monkeypatch, explain):
    def late(*_):
        raise fleetrules.Undecided("the time-out of 1 s ran out")

    monkeypatch.setattr(Reasoner, "grade", late)
    found = house("").solve(SIX, explain=explain)
    assert (found.unique, found.to_json()["difficulty"], found.unknown) == (True, None, explain)
    assert found.reason.startswith("the time-out of 1 s ran out before")
    assert house("").puzzle(1).difficulty is None
