"""Boards written with labels, or in another program's marks, and read back."""

import contextlib
import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest

import fleetrules
from fleetrules import InputError
from fleetrules.cli.main import run
from tests.fixtures import house, load, straight, swept_fleets

SIX_BY_SIX = "6x6f3,3,2,1:3,1,2,1,0,3,4,0,2,2,2,0,aCmSbBiW"


def numbered(rules, layout, labels):
    """The array that a layout's list of ships comes to."""
    kinds = [kind["kind"] for kind in rules.to_json()["fleet"]]
    label_at = {
        cell: number if labels == "ship" else kinds.index(ship.kind) + 1
        for number, ship in enumerate(layout.ships, 1)
        for cell in ship.cells
    }
    return [[label_at.get(cell, 0) for cell in row] for row in rules.geometry.cells]


@pytest.fixture
def npy(monkeypatch, tmp_path):
    """Runs `sample --format npy` into the file boards.npy, and gives its array."""

    def sample(*arguments):
        with open(tmp_path / "boards.npy", "wb") as file, monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", stream := io.TextIOWrapper(file))
            assert run(["sample", "--format", "npy", *arguments]) == 0
            stream.detach()
        return np.load(tmp_path / "boards.npy")

    return sample


@pytest.mark.parametrize("fleet", swept_fleets())
def test_labels_number_the_layouts_and_read_back(fleet):
    rules = fleet.load()
    layouts = rules.sample(5, seed=1, uniform=False)
    for labels in ("kind", "ship"):
        boards = rules.sample_array(5, seed=1, labels=labels, uniform=False)
        assert boards.dtype == np.uint8
        assert boards.tolist() == [numbered(rules, layout, labels) for layout in layouts]
        assert rules.check_many(boards).all()
        assert all(rules.check(board).valid for board in boards)
        text = "\n\n".join(map(rules.marking(labels=labels).text, layouts))
        assert [report.valid for report in rules.check_each(text)] == [True] * 5
    assert [rules.layout(board) for board in boards] == layouts


def test_labels_of_more_ships_than_a_signed_byte_holds():
    rules = straight(30, 30, [2] * 20 + [1] * 130, "anywhere")
    (board,) = boards = rules.sample_array(1, seed=1, labels="ship", uniform=False)
    assert np.bincount(board.ravel())[1:].tolist() == [2] * 20 + [1] * 130
    assert rules.check_many(boards).all() and rules.check(board).valid


def test_given_ships_and_absent_ones_keep_the_numbers_in_order():
    rules = house("fleet { cruiser: line 3, count 0..2 }")
    options = {"seed": 1, "given": {"ships": [{"cells": "A1:A2"}]}, "uniform": False}
    layouts = rules.sample(30, **options)
    assert len({len(layout.ships) for layout in layouts}) > 1
    for labels in ("kind", "ship"):
        parts = list(rules.sample_arrays(30, labels=labels, **options))
        assert np.concatenate(parts).tolist() == [numbered(rules, x, labels) for x in layouts]


@pytest.mark.parametrize(
    ("text", "labels", "cause"),
    [
        ("", "kinds", "did you mean `kind`"),
        ('board { hit: "2" }', "kind", "`2` marks a hit"),
        ('board { water: "9" }', "ship", "`9` marks water"),
        ('fleet { boat: line 1, count 4, mark "1" }', "kind", "`1` marks a boat"),
        ('fleet { boat: line 1, count 4, mark "4" }', "ship", "`4` marks a boat"),
    ],
)
def test_labels_that_would_be_misread_are_refused_at_once(text, labels, cause):
    with pytest.raises(InputError, match=cause):
        house(text).sample_arrays(1, labels=labels)


def test_a_kind_may_have_its_label_as_its_mark():
    rules = house('fleet { boat: line 1, count 4, mark "4" }')
    assert rules.check_many(rules.sample_array(5, labels="kind", uniform=False)).all()


@pytest.mark.parametrize("name", ["russian", "hexagonal", "classic+mines"])
@pytest.mark.parametrize(
    ("ship", "water"),
    [("*", "0"), ("0", "1"), ("_", None), (None, "A"), ("ship", "sea"), ("0", "-1"), ("M", "/")],
)
def test_marks_read_back_with_the_same_options(name, ship, water):
    rules = load(name)
    marking, reader = (
        rules.marking(ship=ship, water=water),
        rules.with_marks(ship=ship, water=water),
    )
    layouts = rules.sample(5, seed=1, uniform=False)
    for layout in layouts:
        cells = [
            cell for row in marking.grid(layout) for cell in (row.split() if " " in row else row)
        ]
        is_water = [mark == "." for mark in "".join(layout.grid)]
        assert [cell == (water or ".") for cell in cells] == is_water
        assert ship is None or set(cells) == {ship, water or "."}
        assert reader.check(marking.to_json(layout)).valid
    text = "\n\n".join(map(marking.text, layouts))
    assert [report.valid for report in reader.check_each(text)] == [True] * 5


@pytest.mark.parametrize(
    "marks", [{"ship": "*", "water": "0"}, {"labels": "kind"}, {"ship": "0", "water": "-1"}]
)
def test_near_misses_are_invalid_in_the_marks_that_they_are_written_in(marks):
    # A bent ship among letters is often two straight ones among stars.
    rules = straight(5, 5, [3, 2, 2, 1, 1], "anywhere")
    reader = rules.with_marks(ship=marks.get("ship"), water=marks.get("water"))
    misses = list(rules.near_misses("fleet", 40, seed=1, marking=rules.marking(**marks)))
    reports = list(reader.check_each("\n\n".join(map(str, misses))))
    assert [report.violations for report in reports] == [miss.violations for miss in misses]
    assert not any(report.valid for report in reports)


@pytest.mark.parametrize("marks", [{}, {"ship": "1"}, {"labels": "ship"}])
def test_negative_water_reads_back_on_a_board_of_three_columns(marks):
    # `1 -1 2` is not a label, the cells `-` and `1`, and a total.
    rules = straight(3, 2, [1, 1, 1], "anywhere")
    marking = rules.marking(water="-1", **marks)
    reader = rules.with_marks(water="-1", ship=marks.get("ship"))
    assert all(reader.check(marking.text(layout)).valid for layout in rules.enumerate())


@pytest.mark.parametrize("water", ["~~", "-10"])
def test_water_that_between_two_ships_looks_like_a_whole_row_is_refused(water):
    with pytest.raises(InputError, match="read as something else"):
        straight(3, 2, [1, 1, 1], "anywhere").marking(water=water)


def test_a_near_miss_of_the_fleet_has_water_so_that_check_takes_it():
    rules = straight(2, 2, [2, 1], "anywhere")
    assert not any(rules.check(miss.grid).valid for miss in rules.near_misses("fleet", 20, seed=1))


@pytest.mark.parametrize("height", [1, 2])
def test_the_extra_column_of_a_near_miss_is_not_read_as_row_labels(height):
    rules = fleetrules.loads(
        f"ruleset pond board {{ width: 3 height: {height} }} fleet {{ buoy: line 1, count 1..3 }}"
    )
    for miss in rules.near_misses("board", 40, seed=1, marking=rules.marking(labels="ship")):
        # So small a grid of numbers may be refused as a list of coordinates.
        with contextlib.suppress(fleetrules.BoardError):
            assert not rules.check(str(miss)).valid


def test_a_marking_belongs_to_its_rules():
    with pytest.raises(InputError, match="other rules"):
        load("russian").near_misses("fleet", marking=load("classic").marking(ship="*"))


def test_the_command_writes_the_marks_in_text_and_json(cli):
    options = ["sample", "-r", "russian", "--any", "--seed", "1", "--ship", "*", "--water", "0"]
    grid = cli(*options).out.split()
    assert sorted("".join(grid)) == ["*"] * 20 + ["0"] * 80
    (found,) = cli(*options, "--json").objects
    assert (found["grid"], len(found["ships"])) == (grid, 10)
    (miss,) = cli(*options, "--json", "--breaking", "board").objects
    assert {(len(row), row[-1]) for row in miss["grid"]} == {(11, "0")}


def test_check_reads_a_ship_mark_that_is_usually_water(cli):
    board = cli("sample", "--any", "--ship", "-").out
    assert [cli("check", *more, stdin=board).status for more in ([], ["--ship", "-"])] == [1, 0]


def test_a_large_fleets_letters_are_not_taken_for_two_spellings():
    rules = straight(20, 20, [1] * 60, "anywhere")
    grid = rules.sample(1, seed=1, uniform=False)[0].grid
    assert {"a", "ª"} <= set("".join(grid))
    assert not rules.check([row.replace("B", ".") for row in grid]).valid


def test_the_marks_do_not_change_how_given_is_read(cli):
    Path("given.json").write_text(json.dumps(["o" + "?" * 9] + ["?" * 10] * 9))
    found = cli("sample", "-r", "russian", "--any", "--given", "given.json", "--water", "o")
    assert found.out[0] != "o" and found.out[1] == "o"


def test_a_puzzle_with_a_fleet_of_its_own_is_written_in_the_marks(cli):
    found = cli("sample", "--given", "-", "--labels", "ship", stdin=SIX_BY_SIX)
    assert "".join(sorted(found.out.split())) == "0" * 26 + "1112233456"


@pytest.mark.parametrize(
    ("options", "values", "dtype"),
    [
        (["--labels", "kind"], [0, 1, 2, 3, 4], "uint8"),
        (["--labels", "ship", "--water=-1"], [-1, *range(1, 11)], "int16"),
        (["--ship", "7", "--water", "9"], [7, 9], "uint8"),
        (["--ship", "0", "--water=-1"], [-1, 0], "int16"),
    ],
)
@pytest.mark.parametrize("breaking", [[], ["--breaking", "adjacency"]])
def test_the_command_writes_the_numbers_in_arrays(cli, npy, options, values, dtype, breaking):
    boards = npy("-r", "russian", "-n", "6", "--any", *options, *breaking)
    assert (np.unique(boards).tolist(), boards.dtype.name) == (values, dtype)
    found = cli("check", "-r", "russian", "--json", "boards.npy", *options[2:])
    assert [report["valid"] for report in found.objects] == [not breaking] * 6


def test_near_misses_in_an_array_of_0_and_1_are_invalid(npy, tmp_path):
    rules = straight(5, 5, [3, 2, 2, 1, 1], "anywhere")
    (path := tmp_path / "small.rules").write_text(rules.source)
    boards = npy("-r", str(path), "-n", "40", "--seed", "1", "--breaking", "fleet")
    assert boards.max() == 1 and not fleetrules.load(path).check_many(boards).any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--format", "svg", "--ship", "*"], "svg"),
        (["--format", "svg", "--labels", "kind"], "svg"),
        (["--format", "npy", "--ship", "*"], "whole number"),
        (["--format", "npy", "--ship", "0", "--water", "1"], "0 is water"),
        (["--format", "npy", "--water", "1"], "both water and ship"),
        (["--format", "npy", "--ship", "1", "--labels", "kind"], "labels"),
        (["--labels", "kind", "--water", "2"], "`2` marks water"),
        (["--ship", "x", "--water", "x"], "both water and ship"),
        (["--ship", "."], "both water and ship"),
        (["--ship", ""], "one character or more"),
        (["--water", " "], "sets cells apart"),
        (["--ship", "["], "stands round cells"),
        (["--ship", "#", "--water", "sea"], "comment"),
    ],
)
def test_marks_that_make_no_sense_are_refused(cli, options, cause):
    found = cli("sample", *options)
    assert (found.status, found.out) == (2, "") and cause in found.err
