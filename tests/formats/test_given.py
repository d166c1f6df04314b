import pytest

import fleetrules
from tests.fixtures import straight

RULES = straight(4, 3, [2, 1])
SOLUTION = ["AA..", "....", "..B."]


@pytest.mark.parametrize(
    "puzzle",
    [
        "<??? 2\n???? 0\n???? 1\n1 1 1 0\n",
        "<???2\n????0\n????1\n1110",
        "Puzzle one\n# by nobody\n< ? ? ?  2\n? ? ? ?  ?\n? ? ? ?  1  # last\n\n1 1 1 0\n",
        "\ufeff  A B C D\r\n1 < ? ? ? 2\r\n2 ? ? ? ? 0\r\n3 ? ? ? ? 1\r\n  1 1 1 0\r\n",
        "<??? 2\n???? 0\n???? 1\n------\nTotals: 1 1 1 0\n",
        "2024-01-05\n<??? | 2\n???? | 0\n???? | 1\n1 1 1 0 3\n",
        "| | A | B | C | D | Sum |\n|---|---|---|---|---|---|\n| 1 | < | | | | 2 |\n"
        "| 2 | | | | | 0 |\n| 3 | | | | | 1 |\n| Sum | 1 | 1 | 1 | 0 | 3 |\n",
        "<,,,,,2\n,,,,,0\n,,,,,1\n1,1,1,0,,\n",
        "1,<,,,,2\n\n2,,,,,0\n3,,,,,1\n,1,1,1,,\n",
        "<??? 2\n???? 0\n???? 1\n----\n1 1 1 0\n",
        "<,,,,2\n,,,,0\n,,,,1\n1,1,1,0,\n",
        '{"id": 1, "grid": ["<???", "????", "????"], "rows": [2, null, 1],'
        ' "columns": [1, 1, 1, 0]}',
        {
            "grid": ["<???", "????", "????"],
            "rows": [2, 0, 1],
            "columns": [1, 1, 1, 0],
            "fleet": [1, 2],
        },
    ],
)
def test_forms_of_one_puzzle(puzzle):
    found = RULES.solve(puzzle)
    assert (found.solution.grid, found.unique) == (SOLUTION, True)


@pytest.mark.parametrize(
    "puzzle", ["? 1\n? 1\n? 0\n2", "^ 1\n? 1\n. 0\n", "  A\n1 ? 1\n2 ? 1\n3 ? 0\n"]
)
def test_a_puzzle_of_one_column(puzzle):
    assert straight(1, 3, [2]).solve(puzzle).solution.grid == ["A", "A", "."]


@pytest.mark.parametrize(
    ("puzzle", "message"),
    [
        ("XX??\n????\n????\n", "line 1: `X` has no meaning"),
        ("????\n????\n\n????\n", "this grid has 2 rows"),
        ("????\n???\n????\n", "line 2: expected 4 cells"),
        ("????\n?????\n????\n", "line 2: expected 4 cells"),
        ("????\n????\n????\n1 1 1\n", "3 totals for 4 columns"),
        ("????\n????\n????\nFleet: 2 1\n", "takes its fleet from the ruleset"),
        ("????\n????\n????\nRows: 2 0 1\n", "line 4: `Rows: 2 0 1` looks like totals"),
        (",<,,,,2\n,,,,,0\n,,,,,1\n,1,1,1,0,\n", "line 4: 5 totals for 4 columns"),
        ("rows=2-0-1\n????\n????\n????\n", "line 1: .* looks like totals"),
        ("????\n????\n????\nhint: A1 is water\n", "line 4: .* looks like totals or hints"),
        ("????\n????\n????\nTotals 1110\n", "line 4: .* looks like totals"),
        ("  1 1 1 0\n2 ? ? ? ?\n0 ? ? ? ?\n1 ? ? ? ?\n", "line 1: .* looks like totals"),
        ('rows: 2 0 1\n["????", "????", "????"]', "line 1: .* looks like totals"),
        ({"grid": ["????"] * 3, "hints": {"A1": "water"}}, "unknown key `hints`"),
        ({"grid": ["????"] * 3, "row_totals": "201"}, "unknown key `row_totals`"),
        ("Columns 1 1 1 0\n????\n????\n????\n", "line 1: "),
        (".... 2\n.... 0\n.... 1\n", "no cell of this grid is unknown"),
        ({"grid": ["????"] * 3, "clues": {"across": [2, 0, 1]}}, "unknown key `clues`"),
        ({"grid": ["????"] * 3, "x": "1 1 1 0"}, "unknown key `x`"),
        ({"grid": ["????"] * 3, "cols": [1, 1, 1, 0]}, "unknown key `cols`; .*`columns`"),
        ({"grid": ["????"] * 3, "rows": 0}, "`rows` must list 3 totals"),
        ({"grid": ["???"] * 3}, "the grid is 3×3, but the board of small is 4×3"),
        ({"grid": ["????"] * 3, "fleet": [0]}, "lengths of the ships"),
        ("", "no grid found"),
    ],
)
def test_refusals(puzzle, message):
    with pytest.raises(fleetrules.BoardError, match=message):
        RULES.count(given=puzzle)
