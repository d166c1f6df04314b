"""A board in a form that is not read is refused with its cause, and is never "invalid"."""

from pathlib import Path

import numpy as np
import pytest

import fleetrules
from tests.fixtures import RUSSIAN, load, pad, straight

FILES = Path(__file__).parent / "files"
CELLS = "".join(RUSSIAN)
TOTALLED = [[*row, str(row.count("#"))] for row in RUSSIAN]


def framed(mark):
    return [mark * 12, *(mark + row + mark for row in RUSSIAN), mark * 12]


@pytest.mark.parametrize(
    ("command", "name", "cause"),
    [
        ("check", "mark-frame.txt", "remove the frame"),
        ("check", "blank-water.txt", "cannot be water"),
        ("check", "flat-list.json", "cut into rows"),
        ("check", "number-ships.txt", "bare numbers"),
        ("solve", "left-totals.txt", "total goes at its end"),
    ],
)
def test_the_command_names_the_cause(cli, command, name, cause):
    run = cli(command, "-r", "russian", FILES / name)
    assert (run.status, run.out) == (2, "")
    assert f"{name}:1: " in run.err
    assert cause in run.err


@pytest.mark.parametrize("marks", ["#.", "10", "X~"])
@pytest.mark.parametrize("between", ["", " ", ","])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (framed("*"), "frame"),
        (framed("#"), "frame"),
        (framed("%"), "frame"),
        (framed("."), "frame"),
        (framed("9")[1:-1], "frame"),
        (["@" * 12, *framed("!")[1:-1], "@" * 12], "frame"),
        ([CELLS], "cut into rows"),
        ([CELLS] * 3, "cut into rows"),
        ([CELLS[at : at + 20] for at in range(0, 100, 20)], "cut into rows"),
        ([CELLS + CELLS], "cut into rows"),
        (["".join(cell * 2 for cell in row) for row in RUSSIAN], "one mark for each cell"),
    ],
    ids=range(11),
)
def test_a_board_in_another_form(rows, cause, between, marks):
    spelt = str.maketrans("#.", marks)
    text = "\n".join(between.join(row).translate(spelt).replace("%", "#") for row in rows)
    with pytest.raises(fleetrules.BoardError, match=cause):
        list(load("russian").check_each(text))


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("\n".join(CELLS), "cut into rows"),
        (list(CELLS), "cut into rows"),
        (np.array(list(CELLS)) == "#", "cut into rows"),
        (np.pad([[cell == "#" for cell in row] for row in RUSSIAN], 1), "frame"),
        ("\n".join(map(" ".join, TOTALLED)), "totals"),
        ("\n".join(map(" ".join, TOTALLED)).replace("#", "1").replace(".", "0"), "totals"),
        ([[label, *row] for label, row in zip("АБВГДЕЖЗИК", RUSSIAN, strict=True)], "labels"),
        ([row.replace(".", " ") for row in RUSSIAN], "cannot be water"),
        ("\n".join(RUSSIAN).replace(".", " "), "cannot be water"),
        ("\n".join(RUSSIAN).replace(".", " ").replace("#", "1"), "cannot be water"),
        ("\n".join(f"{n:2}|{r}|" for n, r in enumerate(RUSSIAN, 1)).replace(".", " "), "be water"),
        ("0,0 0,1 0,2\n2,2 2,3\n5,5", "bare numbers"),
        ("00 01 02 03\n20 21\n55", "bare numbers"),
        (" 1  2  3\n14 15", "bare numbers"),
        ([[95, 96, 97], [11, 21]], "bare numbers"),
    ],
    ids=range(15),
)
def test_a_refusal_names_the_form(board, cause):
    with pytest.raises(fleetrules.BoardError, match=cause):
        list(load("russian").check_each(board))


@pytest.mark.parametrize(
    "rows",
    [
        pad(*RUSSIAN, width=12, height=12),
        pad(*RUSSIAN, width=11, height=11),
        pad(width=12, height=12),
        [*RUSSIAN, "#" * 10],
        [row[:8] for row in RUSSIAN[:8]],
    ],
    ids=range(5),
)
def test_a_grid_that_is_only_too_large_or_small_is_invalid(rows):
    assert [v.code for v in load("russian").check("\n".join(rows)).violations] == ["size"]


@pytest.mark.parametrize("rows", [["A.", "A."], ["AB.", "A.."]])
def test_a_narrow_board_with_one_more_column_is_invalid(rows):
    rules = straight(len(rows[0]) - 1, 2, [2])
    assert [v.code for v in rules.check(rows).violations] == ["size"]


def test_a_grid_of_another_size_is_invalid_though_its_water_is_a_number():
    rows = [list(row.replace(".", "9")) for row in pad(*RUSSIAN, width=11, height=11)]
    assert [v.code for v in load("russian").with_marks(water="9").check(rows).violations] == [
        "size"
    ]


def test_a_board_that_ships_fill_may_be_spaced_out():
    assert straight(2, 2, [2, 2], "anywhere").check("*  *  *\n\n 1  1\n 2  2").valid


@pytest.mark.parametrize(
    "text", ["2 ? ? ?\n0 ? ? ?\n  1 1 0", "2,?,?,?\n0,?,?,?\n,1,1,0", "0 ???\n2 ???", "0???\n2???"]
)
def test_totals_in_front_of_the_rows(text):
    with pytest.raises(fleetrules.BoardError, match="total goes at its end"):
        straight(3, 2, [2]).solve(text)


@pytest.mark.parametrize(
    "text",
    ["Monday,,,\n,,,\n?,?,?,0\n?,?,?,2\n1,1,0,\n,,,\n", ",,,\n,,,2\n1,1,0,\n"],
    ids=["as spacing", "as unknown cells"],
)
def test_the_empty_rows_of_a_puzzle_in_a_spreadsheet(text):
    assert straight(3, 2, [2]).solve(text).solution.grid == ["...", "AA."]
