"""Marks that are a whole cell's text, such as `-1` and `sea`, beside lists such as `.0`."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import fleetrules
from tests.fixtures import RUSSIAN, house, load, straight

FILES = Path(__file__).parent / "files"
SHIPS = ["aaa..", ".....", "ss..1"]


def table(rows, between=",", **spelt):
    return "\n".join(between.join(spelt.get(cell, cell) for cell in row) for row in rows)


def small(**marks):
    return straight(5, 3, [3, 2, 1]).with_marks(**marks)


@pytest.mark.parametrize(("name", "water"), [("minus-water.txt", "-1"), ("word-water.csv", "sea")])
def test_the_option_that_a_refusal_suggests_makes_the_board_valid(cli, name, water):
    refused = cli("check", FILES / name)
    assert (refused.status, refused.out) == (2, "")
    assert f"--water={water} " in refused.err
    assert cli("check", FILES / name, f"--water={water}").status == 0
    assert cli("check", FILES / name, "--water", water).status == 0


@pytest.mark.parametrize("between", ",\t ")
@pytest.mark.parametrize("water", ["sea", "-1", "10", "Na", "~~", "--", "n/a", "море", "none"])
def test_the_characters_of_a_long_mark_are_free_for_ships(water, between):
    text = table(SHIPS, between, **{".": water})
    assert small(water=water).layout(text).grid == ["AAA..", ".....", "BB..C"]
    assert not small(water=water).check(text.replace(water, "1", 1))


@pytest.mark.parametrize("water", [".0", "ox", "xow", "o,x"])
def test_each_character_is_a_mark_in_a_grid_that_lacks_the_whole(water):
    first, last = water[0], water[-1]
    rows = [row.replace(".", mark) for row, mark in zip(SHIPS, [first, last, last], strict=True)]
    assert small(water=water).check(rows).valid
    assert small(water=water).check(table(rows).replace("1", "12")).valid


@pytest.mark.parametrize(
    "marks",
    [
        {"water": "sea", "hit": "hit", "missed": "miss"},
        {"water": "open sea", "hit": "struck", "missed": "splash"},
        {"water": "0", "hit": "-2", "missed": "-1"},
        {"water": "0", "hit": "10", "missed": "11"},
    ],
)
def test_hits_and_misses(marks):
    text = table(
        ["aaH..", "M....", "ss..1"], H=marks["hit"], M=marks["missed"], **{".": marks["water"]}
    )
    rules = small(**marks)
    assert [reply.event for reply in rules.shoot(text, "A1", "B1", "E3")] == ["hit", "sunk", "sunk"]
    with pytest.raises(fleetrules.MoveError, match="A2"):
        rules.shoot(text, "A2")


@pytest.mark.parametrize("missed", ["-1", "miss", "11", "as,"])
def test_a_long_mark_that_the_grid_lacks_takes_no_ship_away(missed):
    assert small(missed=missed).check(SHIPS).valid


def test_a_word_and_a_list_of_characters_go_together():
    text = table(["axX..", ".....", "ss..1"], **{".": "sea"})
    assert small(water="sea", hit="xX", missed="shot").shoot(text, "A1")[0].event == "sunk"


@pytest.mark.parametrize(("mark", "slip"), [("sea", "Sea"), ("1", "１"), ("é", "e\u0301")])
def test_two_spellings_of_one_mark_are_refused(mark, slip):
    water = "sea" if mark == "sea" else "."
    text = table(["11...", ".....", "aaa.b"], **{".": water, "1": "1" if mark == "sea" else mark})
    assert small(water=water).check(text).valid
    with pytest.raises(fleetrules.BoardError, match="line 1: .* two different marks"):
        small(water=water).check(text.replace(mark, slip, 1))


def test_commas_list_several_long_marks():
    text = table(["aaa..", "LLLLL", "ss..1"], L="lake", **{".": "sea"})
    assert small(water="sea, lake").check(text).valid


@pytest.mark.parametrize(
    "marks", [{"water": "sea", "hit": "sea"}, {"water": "ox", "hit": "x"}, {"hit": "-1,."}]
)
def test_a_mark_has_one_meaning(marks):
    with pytest.raises(fleetrules.InputError, match="cannot mean both"):
        small(**marks)


@pytest.mark.parametrize("first", [0, 1])
def test_arrays_with_negative_water(first):
    array = np.array([[{".": -1, "a": first, "s": 5, "1": 6}[c] for c in row] for row in SHIPS])
    np.save(saved := io.BytesIO(), array)
    for board in (array, array * 1.0, json.dumps(array.tolist()), str(array), saved.getvalue()):
        assert small(water="-1").check(board).valid
        with pytest.raises(fleetrules.BoardError, match="--water=-1 "):
            small().check(board)
    stack = np.stack([array, (array >= 0).astype(int), np.full_like(array, -1)])
    assert small(water="-1").check_many(stack).tolist() == [True, True, False]


def test_a_reserved_number_is_no_ship_on_the_quick_paths():
    array = np.array([[{".": 0, "a": 2, "s": 3, "1": 11}[c] for c in row] for row in SHIPS])
    assert small().check(array).valid
    assert not small(missed="11").check(array)
    assert small(missed="11").check_many(array).tolist() == [False]


def test_an_array_without_zeros():
    with pytest.raises(fleetrules.BoardError, match="--water=9 "):
        load("russian").check([[1 if cell == "#" else 9 for cell in row] for row in RUSSIAN])
    assert not load("russian").check(np.ones((10, 10), int))


def test_a_rule_file_takes_the_same_marks():
    rules = house('board { water: "sea" missed: "-1" }', "classic")
    assert rules.check(FILES / "word-water.csv").valid
    assert rules.with_marks(hit="x").check(FILES / "word-water.csv").valid
    assert [rules.to_json()["board"][sort] for sort in ("water", "missed")] == ["sea.", "-1"]


def test_a_kinds_mark_outlasts_a_word_that_has_its_letter():
    rules = fleetrules.loads(
        'ruleset x board { width: 3 height: 1 } fleet { a: line 1, mark "a" b: line 1, mark "b" }'
    ).with_marks(water="sea")
    assert rules.layout("b,sea,a").grid == ["b.a"]
    assert not rules.check("a,sea,a")


def test_a_puzzle_may_have_a_word_for_water():
    text = "?,?,?,sea,sea,3\nsea,sea,sea,sea,sea,0\n#,#,sea,sea,?,3"
    assert small(water="sea").solve(text).solution.grid == ["AAA..", ".....", "BB..C"]
