import io
import json
from itertools import cycle, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules.formats.reading import read_boards
from tests.fixtures import RUSSIAN, load, straight

GRID = "\n".join(RUSSIAN) + "\n"
NUMBERS = [[int(cell == "#") for cell in row] for row in RUSSIAN]
LETTERS = "ABCDEFGHIJ"


def table(between, ship="#", water=".", labels=None, header=None, end=""):
    lines = [between.join(header)] if header else []
    for number, row in enumerate(RUSSIAN):
        cells = [ship if cell == "#" else water for cell in row]
        lines.append(between.join([labels[number], *cells] if labels else cells) + end)
    return "\n".join(lines) + "\n"


ROWS = [str(n) for n in range(1, 11)]
FORMS = {
    "spaces": table(" "),
    "tabs": table("\t"),
    "tabs and empty cells": table("\t", "x", ""),
    "commas and spaces": table(", ", "1", "0"),
    "semicolons and empty cells": table(";", "x", ""),
    "a comma after each row": table(",", "1", "0", end=","),
    "quoted cells": table(",", '"x"', '""'),
    "spreadsheet booleans": table(",", "TRUE", "FALSE"),
    "numpy savetxt": table(" ", "1.000000000000000000e+00", "0.000000000000000000e+00"),
    "capital exponents": table(",", "1E+00", "0E+00"),
    "words as marks": table(" ", "ship"),
    "labels": table(" ", labels=ROWS, header=[" ", *LETTERS]),
    "labels the other way": table(" ", labels=LETTERS, header=[" ", *ROWS]),
    "labels as pandas writes them": table(",", "1", "0", "0123456789", ["", *"0123456789"]),
    "row labels alone": table(",", "x", "", ROWS),
    "labels with colons": "".join(f"{n}: {row}\n" for n, row in enumerate(RUSSIAN, 1)),
    "labels run together": table("", labels=ROWS, header=[" ", *LETTERS]),
    "a header as wide as a row": LETTERS + "\n" + GRID,
    "a header of digits": "0123456789\n" + GRID,
    "a footer": GRID + LETTERS,
    "a title": "My board, v2.0\n" + GRID,
    "a title as wide as a row": "Battleship\n" + GRID,
    "such a title and a blank line": "BATTLESHIP\n\n" + GRID,
    "a spreadsheet's title": "Player,Ann,,,,,,,,\n" + table(",", "x", ""),
    "a comment as wide as a row": "# my board\n" + GRID,
    "a numbered comment": "# 1\n" + GRID,
    "a comment between rows": "\n".join([*RUSSIAN[:4], "# the small ones", *RUSSIAN[4:]]),
    "comments after rows": table("", end="  # a row"),
    "a count": "1\n" + GRID,
    "double-spaced": "Title\n\n" + GRID.replace("\n", "\n\n"),
    "indented": "".join(f"\t{row}  \n" for row in RUSSIAN),
    "Windows": "\ufeff" + GRID.replace("\n", "\r\n"),
    "old Mac": GRID.replace("\n", "\r"),
    "a code fence": f"```\n{GRID}```\n",
    "JSON": json.dumps(NUMBERS),
    "indented JSON": json.dumps(NUMBERS, indent=2),
    "JSON rows": json.dumps(RUSSIAN),
    "JSON in a fence": f"BOARD A\n```json\n{NUMBERS}\n```\n",
    "a layout's grid": json.dumps({"grid": RUSSIAN}),
    "Python": f"# mine\nfield = {[[bool(cell) for cell in row] for row in NUMBERS]}\n",
    "Python tuples": repr(tuple(map(tuple, NUMBERS))),
    "numpy's print": str(np.array(NUMBERS)),
    "a list to a line": "\n".join(map(str, NUMBERS)),
}


def cells(text, rules=None):
    checker = (rules or load("russian"))._checker
    boards = read_boards(io.BufferedReader(io.BytesIO(text.encode())), checker.notation)
    return [
        ["".join(".#"[c not in checker.marks.wet] for c in row) for row in b.rows] for b in boards
    ]


@pytest.mark.parametrize("form", FORMS)
def test_a_form_reads_as_the_clean_one(form):
    assert cells(FORMS[form]) == [RUSSIAN]
    assert load("russian").check(FORMS[form]).valid


@pytest.mark.parametrize("count", [2, 10, 11, 38, 130])
@pytest.mark.parametrize("between", ["", "\n"])
@pytest.mark.parametrize(
    "board",
    [GRID, "BATTLESHIP\n" + GRID, "# next one\n" + GRID, "Board 7\n" + GRID]
    + [
        FORMS[form]
        for form in ("labels", "a header as wide as a row", "labels as pandas writes them")
    ]
    + [FORMS["semicolons and empty cells"], FORMS["JSON"] + "\n", GRID.replace("\n", "\n\n")],
)
def test_many_boards(board, between, count):
    assert cells(between.join([board] * count)) == [RUSSIAN] * count


@pytest.mark.parametrize("board", [NUMBERS, RUSSIAN, {"grid": RUSSIAN}])
def test_a_list_of_boards(board):
    assert cells(json.dumps([board] * 400)) == [RUSSIAN] * 400


def test_labelled_sheets_parted_by_an_empty_row():
    sheet = table(",", "x", "", ROWS, ["", *LETTERS])
    assert cells(sheet + "," * 10 + "\n" + sheet) == [RUSSIAN] * 2


@pytest.mark.parametrize("board", [GRID, GRID + "\n", json.dumps(NUMBERS) + "\n"])
def test_an_endless_file_is_read_as_it_comes(board):
    class Endless(io.RawIOBase):
        data = cycle(board.encode())

        def readable(self):
            return True

        def readinto(self, buffer):
            buffer[:] = bytes(islice(self.data, len(buffer)))
            return len(buffer)

    reports = load("russian").check_each(io.BufferedReader(Endless()))
    assert [report.valid for report in islice(reports, 200)] == [True] * 200


@pytest.mark.parametrize(
    ("size", "text", "expected"),
    [
        ((3, 3), "1,X,X,\n2,,,\n3,,,\n", [["##.", "...", "..."]]),
        ((3, 3), "ABC\nABC\n...\n", [["###", "###", "..."]]),
        ((3, 3), "###\n...\n#.#\n", [["###", "...", "#.#"]]),
        ((3, 3), "# # #\n. . .\n# . #\n", [["###", "...", "#.#"]]),
        ((5, 1), "Board 1\n.##..\n", [[".##.."]]),
        ((5, 1), "AAABB\n\nBBAAA\n", [["#####"], ["#####"]]),
        ((5, 2), "Board 1\n0 0 0 0 0\n0 0 0 1 1\n", [[".....", "...##"]]),
        ((1, 3), "A\n1\n1\n0\n", [["#", "#", "."]]),
        ((5, 1), "100\n" + ".##..\n" * 100, [[".##.."]] * 100),
    ],
)
def test_small_boards(size, text, expected):
    assert cells(text, straight(*size, [1])) == expected


def test_a_short_board_borrows_no_rows():
    text = "\n".join(RUSSIAN[:9]) + "\n\n" + GRID
    short, whole = load("russian").check_each(text)
    assert [(v.rule, v.message) for v in short.violations] == [
        ("board", "the grid is 10×9, but the board is 10×10")
    ]
    assert whole.valid


@pytest.mark.parametrize("rows", [[row[:9] for row in RUSSIAN], [*RUSSIAN, RUSSIAN[1]], ["#."]])
def test_a_grid_of_another_size_breaks_board(rows):
    assert [v.rule for v in load("russian").check("\n".join(rows)).violations] == ["board"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no board found"),
        ("just some words\n", "no board found"),
        (GRID.replace("........##", ".......##", 1), "line 5: the grid is ragged"),
        (GRID[1:], "line 1: the grid is ragged"),
        (GRID.replace(".", "O"), "if `O` is water, say so with --water"),
        (GRID.encode("utf-16"), "line 1: this is not UTF-8"),
        (GRID.encode("utf-16-le"), "not UTF-8"),
        (GRID.encode() + "Поле".encode("cp1251"), "line 11: this is not UTF-8"),
        ("3\n" + GRID, "promises 3 boards, but the file holds 1"),
        (GRID + "\n" + json.dumps({"grid": RUSSIAN}), "line 12: .* is neither a row"),
        (GRID + "\n" + " ".join(RUSSIAN), "line 12: "),
        (GRID * 60 + RUSSIAN[0], "no whole number of boards"),
        (("." * 101 + "\n") * 101, "past the limit of 100×100"),
        ("." * 10**6, "too long"),
        (json.dumps(NUMBERS)[:-1], "never closed"),
        ("[" * 10**5, "nested too deep"),
        ("[[1, 0], [1]]", "ragged"),
        ("[[0.5, 1]]", "a cell must be a whole number"),
        ('{"boats": []}', "needs `grid` or `ships`"),
        ('{"ships": [{"kind": "boat", "cells": ["Z9"]}]}', "`Z9` is not on the board"),
        ('{"ships": [{"kind": "boat", "cells": ["A1", "A1"]}]}', "twice"),
    ],
    ids=range(21),
)
def test_a_refusal_names_its_cause(data, message):
    with pytest.raises(fleetrules.BoardError, match=message):
        list(load("russian").check_each(data))


def test_an_open_text_file_is_read_from_where_it_stands(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text("0,0,0\n" + GRID * 200, encoding="utf-16")
    with path.open(encoding="utf-16") as file:
        file.readline()
        assert [report.valid for report in load("russian").check_each(file)] == [True] * 200


def test_other_marks():
    rules = load("russian")
    assert rules.with_marks(water="_").check(GRID.replace(".", "_")).valid
    struck = GRID.replace("####", "##X#")
    assert "only because the marks `#` and `X` differ" in rules.check(struck).violations[0].message
    assert rules.with_marks(hit="X").check(struck).valid
    with pytest.raises(fleetrules.InputError, match="cannot mean both"):
        rules.with_marks(water="o", hit="o")


PIECES = [*RUSSIAN, *FORMS.values(), *'\n\n\n\t,;#[]{}"1 ', "A B C", "\x00", "NaN", '"ships":']


@given(
    st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8),
    st.sampled_from([(10, 10), (2, 2), (1, 1)]),
)
def test_any_text_gives_reports_or_a_located_error(pieces, size):
    rules = straight(*size, [1])
    for read in (lambda t: [r.violations for r in rules.check_each(t)], lambda t: rules.solve(t)):
        try:
            read("".join(pieces))
        except fleetrules.BoardError as error:
            assert str(error).startswith(("line ", "expected one"))
