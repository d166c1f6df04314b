import json
from xml.etree import ElementTree

import pytest

import fleetrules
from fleetrules.compile.given_conditions import exclusive_cells
from tests.fixtures import ROOT, load, straight


def plain(layout):
    return ["".join("." if mark == "." else "#" for mark in row) for row in layout.grid]


@pytest.mark.parametrize("name", ["russian", "classic", "planes", ROOT / "examples/islands.rules"])
def test_a_puzzle_has_one_solution_and_no_hint_to_spare(name):
    rules = load(name)
    puzzle = rules.puzzle(seed=3)
    assert puzzle.to_json() == rules.puzzle(seed=3).to_json()
    for form in (str(puzzle), json.dumps(puzzle.to_json())):
        found = rules.solve(form, count=True)
        assert (plain(found.solution), found.solutions) == (plain(puzzle.solution), 1)
    for r, row in enumerate(puzzle.grid):
        for c in (c for c, mark in enumerate(row) if mark != "?"):
            grid = [*puzzle.grid[:r], row[:c] + "?" + row[c + 1 :], *puzzle.grid[r + 1 :]]
            assert rules.solve(puzzle.to_json() | {"grid": grid}).unique is False
    assert ElementTree.fromstring(puzzle.to_svg()).tag.endswith("svg")


@pytest.mark.parametrize(
    ("rows", "columns", "reason"),
    [
        ([2, 0, 1], [1, 1, 2], "the row totals add up to 3, but the column totals to 4"),
        ([2, 0, 2], [2, 2, 0], "the row totals add up to 4, but the fleet has 3 cells"),
        ([4, None, None], None, "a row of 3 cells cannot hold a total of 4"),
        ([3, 0, 0], None, "no layout agrees with the hints and the totals"),
    ],
)
def test_no_solution_has_a_reason(rows, columns, reason):
    found = straight(3, 3, [2, 1]).solve({"grid": ["???"] * 3, "rows": rows, "columns": columns})
    assert (found.solution, found.reason) == (None, reason)


@pytest.mark.parametrize("part", range(4))
@pytest.mark.slow
def test_published_puzzles(cases, part):
    for line in (cases / "solitaire/csplib.jsonl").read_text().splitlines()[part::4]:
        case = json.loads(line)
        found = load("classic").solve(line)
        assert (plain(found.solution), found.unique) == (case["solution"], True)
        bare = load("classic").solve(case | {"grid": ["?" * 10] * 10}, count=True, timeout=0)
        assert bare.solutions == case["solutions_without_hints"]


@pytest.mark.slow
def test_published_larger_puzzles(cases):
    for case in map(json.loads, (cases / "solitaire/solbat.jsonl").read_text().splitlines()):
        solution = load("classic").solve(case, timeout=0).solution
        assert (solution is not None) == case["solvable"]
        if solution:
            assert [row.count("#") for row in plain(solution)] == case["rows"]


def test_a_printed_puzzle_states_each_rule():
    rules = """
        rule dry_top "The top row is dry": not overlaps(ships, row(1))
        rule free_corners:  # as at home
            not overlaps(ships,  # all of them
                corners)
    """
    texts = list(
        ElementTree.fromstring(straight(4, 4, [2, 1], more=rules).puzzle(1).to_svg()).itertext()
    )
    assert "The top row is dry" in texts
    assert "No ship lies in a corner." in texts
    assert not any("overlaps" in text or "#" in text for text in texts)


def test_a_printed_puzzle_says_what_the_lets_in_a_rule_stand_for():
    rules = """
        let limit = 1 + 1  let top "The top row's load" = cells(ships & row(1))
        let idle "Of no use" = 3  rule few: top <= limit
    """
    picture = straight(4, 4, [2], more=rules).puzzle(1).to_svg()
    texts = [text for text in ElementTree.fromstring(picture).itertext() if text.strip()]
    assert "row 1" in " ".join(texts[texts.index("The top row's load") + 1 :][:2])
    assert not any("limit" in text or "no use" in text for text in texts)


@pytest.mark.parametrize(
    ("fleet", "touch", "expected"),
    [
        ("a: line 2", "never", {"A1 B2", "B1 A2"}),
        ("a: line 2, fixed", "never", {"A1 B2", "B1 A2", "A1 A2", "B1 B2"}),
        ('a: shape ["##", "#."]', "never", set()),
        ("a: line 2", "anywhere", set()),
    ],
)
def test_neighbours_exclude_each_other_only_if_ships_on_them_would_touch(fleet, touch, expected):
    compiled = fleetrules.loads(
        f"ruleset pond board {{ width: 2 height: 2 }} fleet {{ {fleet} }} "
        f"adjacency {{ touch: {touch} }}"
    )._compiled
    name = compiled.labels.name
    assert {f"{name[a]} {name[b]}" for a, b in exclusive_cells(compiled)} == expected
