"""Files as people and other programs save them, through the command."""

import io
from pathlib import Path

import numpy as np
import pytest

import fleetrules
from tests.fixtures import RUSSIAN, load, straight

FILES = Path(__file__).parent / "files"
GRID = "\n".join(RUSSIAN) + "\n"


@pytest.mark.parametrize(
    ("rules", "name", "verdicts"),
    [
        ("russian", "too-tall.txt", [["size"]]),
        ("russian", "dividers.txt", [[], [], []]),
        ("russian", "dated.txt", [[]]),
        ("russian", "framed.txt", [[]]),
        ("russian", "printed-array.txt", [[]]),
        ("russian", "blank-line.csv", [[]]),
        ("classic", "fleet-endpoints.txt", [[]]),
        ("classic", "fleet-start-length-dir.txt", [[]]),
        ("classic", "fleet-endpoints-overlap.txt", [["overlap"]]),
        (FILES / "six.rules", "solution-segments.txt", [[]]),
    ],
)
def test_verdicts(cli, rules, name, verdicts):
    run = cli("check", "-r", rules, "--json", FILES / name)
    assert [[v["code"] for v in board["violations"]] for board in run.objects] == verdicts
    assert run.status == int(any(verdicts))


@pytest.mark.parametrize(
    ("command", "rules", "name", "message"),
    [
        ("check", "classic", "fleet-tuples.json", "bare numbers"),
        ("solve", FILES / "pond.rules", "puzzle-other-keys.json", "unknown key `row_totals`"),
        (
            "solve",
            FILES / "six.rules",
            "puzzle-dots-unknown.txt",
            "no cell of this grid is unknown",
        ),
        ("solve", FILES / "six.rules", "puzzle-zero-unknown.txt", "that is written `?`"),
    ],
)
def test_refusals(cli, command, rules, name, message):
    run = cli(command, "-r", rules, FILES / name)
    assert (run.status, run.out) == (2, "")
    assert f"{name}:1: " in run.err
    assert message in run.err


def test_a_row_of_totals_under_a_sheet(cli):
    run = cli(
        "solve", "-r", FILES / "pond.rules", "--count", "--json", FILES / "puzzle-total-row.csv"
    )
    assert [found["solutions"] for found in run.objects] == [1]


def test_directions_follow_the_rulesets_labels():
    """This list is from a program whose letters name the columns; in `classic` they name rows."""
    path = FILES / "fleet-placement.csv"
    lettered_columns = "board { columns: letters rows: numbers call: column_first }"
    assert fleetrules.loads(f"ruleset turned extends classic {lettered_columns}").check(path).valid
    overhang, overlap = load("classic").check(path).violations
    assert (overhang.code, overlap.code) == ("off_board", "overlap")
    assert overhang.message.endswith("swap `h` and `v`")


def spaced(rows):
    return "".join(" ".join(row) + "\n" for row in rows)


def bars(cells):
    return "| " + " | ".join(cells) + " |\n"


@pytest.mark.parametrize(
    "text",
    [
        bars(" ABCDEFGHIJ")
        + "|---" * 11
        + "|\n"
        + "".join(bars([str(n), *row]) for n, row in enumerate(RUSSIAN, 1)),
        bars(RUSSIAN[0]) + "|:-:" * 10 + "|\n" + "".join(map(bars, RUSSIAN[1:])),
        "".join(f"{'+---' * 10}+\n{bars(row)}" for row in RUSSIAN) + "+---" * 10 + "+",
        "".join("|".join(row) + "\n" for row in RUSSIAN),
        "".join(f'    "{row}",\n' for row in RUSSIAN),
        "String[] board = {\n" + "".join(f'  "{row}",\n' for row in RUSSIAN) + "};",
        repr(np.array([[cell == "#" for cell in row] for row in RUSSIAN], np.uint8)),
        str(np.array(RUSSIAN)),
        "1\n" + GRID + "2\n" + GRID,
        ("=" * 10 + "\n" + GRID) * 10,
        (GRID + "-" * 10 + "\n") * 100,
        (GRID + "*" * 10 + "\n") * 10,
        "А Б В Г Д Е Ж З И К\n" + spaced(RUSSIAN),
        "V1,V2,V3,V4,V5,V6,V7,V8,V9,V10\n" + spaced(RUSSIAN).replace(" ", ","),
        "Battleship v2\nShips: 4,3,3,2,2,2,1,1,1,1\n" + GRID,
        '"""\n' + GRID + '"""',
        "No. 1\n[1]\n" + spaced(RUSSIAN).replace("#", "1").replace(".", "0"),
    ],
    ids=range(17),
)
def test_tables_code_and_dividers(text):
    reports = list(load("russian").check_each(text))
    assert [report.valid for report in reports] == [True] * max(1, text.count(GRID))


def in_words(rows):
    return "".join(" ".join("ship" if c == "#" else "sea" for c in row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GRID + in_words(RUSSIAN[:9]), "line 11: `ship ship .* is neither a row"),
        (GRID + "\n" + in_words(RUSSIAN[:9]), "line 12: `ship ship .* is neither a row"),
        (GRID + "Battleship\n", "line 11: `Battleship` could be a row"),
        (GRID + "\nrow 1: ####.###..\n", "line 12: .* is neither a row"),
        (GRID + "B2 B6\n", "line 11: `B2 B6` is a ship"),
        (GRID[:55] + "Player two\n" + GRID[55:], "line 6: `Player two` is no row"),
        (("#" * 10 + "\n" + GRID) * 10, "line 1: `##########` could be a row"),
        (GRID * 2 + RUSSIAN[0], "line 21: .* no whole number of boards"),
        (GRID.replace(".", "-") + "-" * 10, "line 11: `----------` could be a row"),
        (GRID[:55] + "###\n" + GRID[55:], "line 6: the grid is ragged"),
        (GRID + "#" * 11, "line 11: the grid is ragged"),
        (GRID.replace("#", "1").replace(".", "0") + "1100100", "line 11: the grid is ragged"),
        (GRID.replace(".", "-").replace("-" * 10, "-" * 9, 1), "line 2: the grid is ragged"),
        (f"####------\n{RUSSIAN}", "line 1: `####------` stands outside any list"),
        ("? ? ? ? ? ? ? ? ? ?  4\n" * 10, "line 1: .* is a row of a puzzle"),
    ],
    ids=range(15),
)
def test_a_line_that_could_be_a_row_is_never_passed_over(text, message):
    with pytest.raises(fleetrules.BoardError, match=message):
        list(load("russian").check_each(text))


@pytest.mark.parametrize(
    "text",
    [
        "apple.\nmango.\n",
        "name,age\nann,30\nbob,40\n",
        "a,b,c\n1,,3\n4,5,\n",
        "3.14\n2.71\n",
        "10.0.0.1\n10.0.0.2\n",
        "x = 0\ny = 0\n",
        "meet me at B2\n",
        "1 1 5 h\n0 3 4 v\n",
        "Carrier,1,1,H\nCruiser,0,3,V\n",
        "[[[0, 0], [0, 1]], [[2, 2], [2, 3]]]",
        "|\n",
        "hello\n...\n",
        "10:00\n11:00\n",
        "A1\nB2\nC3\n",
        '["A1:A5", "B1:B4"]',
        load("russian").source,
    ],
    ids=range(16),
)
def test_text_that_is_no_board_is_never_invalid(text):
    with pytest.raises(fleetrules.BoardError, match=r"^line \d+: "):
        list(load("classic").check_each(text))


@pytest.mark.parametrize("end", ["\r", "\r\n", "\n"])
def test_a_stream_that_keeps_its_line_ends(end):
    assert straight(3, 2, [2]).check(io.StringIO(f"1,1,0{end}0,0,0{end}", newline=end[-1])).valid
    assert straight(3, 2, [2]).check(io.StringIO(f"1,1,0{end}0,0,0{end}")).valid


def test_letters_as_water_do_not_make_rows_words():
    rules = straight(4, 3, [2, 1]).with_marks(water="o")
    assert rules.check("1 xxoo\n2 oooo\n3 xooo\n").valid
    with pytest.raises(fleetrules.BoardError, match="line 3: the grid is ragged"):
        rules.check("xxoo\noooo\nxoo\n")


def test_solitaire_marks_say_where_touching_ships_end():
    rules = straight(5, 2, [3, 2], "anywhere")
    assert rules.layout("<><=>\n.....").grid == ["BBAAA", "....."]
    assert rules.layout("<=><>\n.....").grid == ["AAABB", "....."]
    assert [r.event for r in rules.shoot("<><=>\n.....", "A1", "B1")] == ["hit", "sunk"]
    # Valid with each as an ordinary mark, so they mean nothing more.
    assert rules.layout("<<>>>\n.....").grid == ["BBAAA", "....."]


def test_solitaire_marks_that_do_not_fit():
    rules = straight(5, 3, [3, 1])
    (first, *_) = rules.check("<=<..\n.....\no....").violations
    assert (first.code, first.cells) == ("shape", ("A1", "B1", "C1"))
    assert "only because of its Solitaire marks" in first.message
    assert [v.code for v in rules.check("<=>..\n...o.\n.....").violations] == ["touch"]
