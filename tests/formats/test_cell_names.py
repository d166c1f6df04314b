"""Under any labels, each cell has a name of its own, and no other text is taken for it."""

import json
import re
from itertools import pairwise, product
from pathlib import Path

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

import fleetrules
from tests.fixtures import load

FILES = Path(__file__).parent / "files"
TOP_RIGHT = "..#\n...\n..."
SIGNED = [str(n) for n in range(-3, 4)]


def labelled(columns, rows, more="", ship="line 1", call="column_first"):
    return fleetrules.loads(
        f"ruleset labelled board {{ width: {len(columns)} height: {len(rows)} call: {call} "
        f"columns: {json.dumps(columns, ensure_ascii=False)} "
        f"rows: {json.dumps(rows, ensure_ascii=False)} }} fleet {{ boat: {ship} }} {more}"
    )


LABEL = (
    st.integers(-12, 12).map(str)
    | st.sampled_from(["0.5", "-.5", "+1", "01", "h", "up", "ß", "SS", "²", "甲", "e\u0301"])
    | st.text("Aa1-->>.+#'(|_", min_size=1, max_size=3)
)
AXIS = st.lists(LABEL, min_size=2, max_size=3, unique_by=str.upper)
CALL = st.sampled_from(["column_first", "row_first"])


def loaded(*arguments, **options):
    try:
        return labelled(*arguments, **options)
    except fleetrules.RuleError as error:
        assert "two cells are named" in str(error)
        assume(False)


@given(AXIS, AXIS, CALL, st.lists(LABEL, max_size=3))
@example(["-1", "0", "1"], ["-1", "1", "2"], "column_first", ["-2"])
@example(["A", "B"], ["1", "2"], "column_first", ["-1"])
@example(["A", "A-B"], ["B-C", "C"], "column_first", [])
def test_a_text_is_a_cell_only_if_it_has_that_cells_labels(columns, rows, call, others):
    geometry = loaded(columns, rows, call=call).geometry
    labels = {
        geometry.cells[r][c]: (column, row) if call == "column_first" else (row, column)
        for (r, row), (c, column) in product(enumerate(rows), enumerate(columns))
    }
    assert len(labels) == len(columns) * len(rows)
    for name, (a, b) in labels.items():
        assert {geometry.find(text) for text in (name, f"{a} {b}", f" {a} , {b}")} == {name}
    for a, b in product(columns + rows + others, repeat=2):
        meant = [n for n, pair in labels.items() if " ".join(pair).upper() == f"{a} {b}".upper()]
        assert [geometry.find(f"{a},{b}")] == (meant or [None])
        for text in (a + b, f"{a}-{b}"):
            if (found := geometry.find(text)) is not None:
                first, second = map(re.escape, map(str.upper, labels[found]))
                assert re.fullmatch(f"{first}-?{second}", text.upper())


@given(AXIS, AXIS, CALL, st.data())
def test_names_read_back_in_lists_places_moves_and_records(columns, rows, call, data):
    cells = loaded(columns, rows, call=call).geometry.cells
    r = data.draw(st.integers(0, len(rows) - 1))
    c, (first, last) = data.draw(st.sampled_from(list(enumerate(pairwise(cells[r])))))
    more = f'region home = "{first}:{last}" shots {{ repeat: damage move sail: own }}'
    rules = labelled(columns, rows, more, "line 2", call)
    assert rules.to_json()["regions"]["home"] == [first, last]
    grid = ["." * len(columns)] * len(rows)
    grid[r] = ("." * c + "AA").ljust(len(columns), ".")
    lists = [f"boat {first} {last}", f"boat {last}:{first}", f"boat {first} right"]
    for listed in [*lists, {"ships": [{"cells": f"{first}:{last}"}]}]:
        assert rules.layout(listed).grid == grid
    game = fleetrules.Game(rules, grid, grid)
    for move in game.legal_moves:
        played = game.copy()
        played.fire(move)
        assert played.moves[0].move == move
    assert fleetrules.Game.from_json(played.to_json()).to_json() == played.to_json()


def test_two_numbers_have_a_comma_whatever_their_signs():
    assert labelled(SIGNED, SIGNED).geometry.cells[5][:4] == ["-3,2", "-2,2", "-1,2", "0,2"]
    wide = [str(n) for n in range(-11, 12)]
    geometry = labelled(wide, wide).geometry
    assert [geometry.find(text) for text in ("-11,1", "-1,11", "-111")] == ["-11,1", "-1,11", None]


@pytest.mark.parametrize("shots", ["-1,1 1,1 1,-1", "-1 1 1 1 1 -1"])
def test_the_command_takes_cells_with_signs(cli, tmp_path, shots):
    (board := tmp_path / "board.txt").write_text(TOP_RIGHT)
    rules = FILES / "axes.rules"
    run = cli("shoot", board, *shots.split(), "-r", rules, "--json")
    assert [(reply["cell"], reply["event"]) for reply in run.objects] == [
        ("-1,1", "miss"),
        ("1,1", "miss"),
        ("1,-1", "defeat"),
    ]
    assert "No such option" in cli("shoot", board, "-1,1", "--jsn", "-r", rules).err


@pytest.mark.parametrize("text", ["1,-1", "-1,1", "1 -1", "1--1", "-1-1", "11"])
def test_a_sign_is_never_dropped(text):
    assert load("weighted_salvo").geometry.find(text) is None


@pytest.mark.parametrize(
    ("columns", "rows", "line"),
    [
        ("123", "123", "boat -1,1"),
        ("123", "123", "boat 1,-1"),
        ("123", "123", "boat,-1,1"),
        ("ABC", ["-1", "1", "2"], "boat A-2"),
        ("ABC", ["-1", "1", "2"], '{"ships": [{"cells": "A-2"}]}'),
        (["-1", "1", "2"], "ABC", "boat -2A"),
        (["-1", "1", "2"], ["-1", "1", "2"], "boat -2,1"),
    ],
)
def test_a_listed_cell_off_the_board_is_not_taken_for_its_opposite(columns, rows, line):
    with pytest.raises(fleetrules.BoardError):
        labelled(list(columns), list(rows)).check(line)


@pytest.mark.parametrize(
    ("columns", "line"),
    [
        (["-1", "0", "1"], "boat -1,-1-0,-1"),
        (["-1", "0", "1"], "- boat: (0,-1) - (-1,-1)"),
        (["-1", "0", "1"], "0,-1--1,-1"),
        ("ABC", "boat A-1-B-1"),
        ("ABC", "Boat,A,-1,H"),
    ],
)
def test_a_hyphen_between_two_ends_is_told_from_a_sign(columns, line):
    rules = labelled(list(columns), ["-1", "0", "1"], ship="line 2")
    assert rules.layout(line).grid == ["AA.", "...", "..."]


def test_a_move_with_two_readings_is_refused_until_it_is_spaced():
    rules = labelled(["A", "A1>A", "B"], ["1"], "shots { repeat: damage move sail: own }")
    game = fleetrules.Game(rules, [".#."], [".#."])
    assert {"sail@A1>A1 > A1", "sail@A1>A1>B1"} <= set(game.legal_moves)
    with pytest.raises(fleetrules.MoveError, match="several ways"):
        game.fire("sail@A1>A1>A1")


def test_a_place_may_run_signed_numbers_together():
    rules = labelled(SIGNED, SIGNED, 'region home = "-32:-22" | "3-2" | "1--3" | "1-0"')
    assert rules.to_json()["regions"]["home"] == ["1,-3", "3,-2", "1,0", "-3,2", "-2,2"]


def test_a_record_may_run_signed_numbers_together():
    text = (FILES / "axes-record.json").read_text()
    game = fleetrules.Game.from_json(text)
    assert [made.move for made in game.moves] == ["1,-1", "-1,1", "-1,-1", "1,1", "-1,0"]
    assert game.winner == 0
    with pytest.raises(fleetrules.WrongRecord):
        fleetrules.Game.from_json(text.replace("Nothing at -11", "Nothing at 1-1"))
