"""Terminal pictures of hexagonal, wrapped and shaped boards."""

import re
import sys
from pathlib import Path

import pytest
from rich.console import Console

from fleetrules.cli import output

FLEET = "fleet { destroyer: line 2 }"
BOARDS = {
    "square": "",
    "hex": "cells: hex",
    "shaped": 'outline: "A1:C3" - "A1" - "C2"',
    "lagoon": 'cells: hex outline: "A1:C3" - "A1" - "C2"',
    "across": "wrap: across",
    "down": "wrap: down",
    "both": "wrap: both",
    "wide": 'cells: hex columns: ["甲", "乙", "丙"]',
    "wider": 'cells: hex columns: ["port", "mid", "star"]',
    "lettered": 'columns: ["X", "Y", "Z"]',
}


@pytest.fixture(autouse=True)
def _rulesets(cli):
    Path("fleetrules.toml").write_text('paths = ["."]')
    for name, settings in BOARDS.items():
        text = f"ruleset {name} board {{ width: 3 height: 3 {settings} }} {FLEET}"
        Path(f"{name}.rules").write_text(text, encoding="utf-8")


def lines(run):
    return [line.rstrip() for line in run.out.splitlines()]


@pytest.mark.parametrize("command", [["check"], ["shoot", "-", "A1"]])
def test_every_other_row_of_hexagons_is_shifted_with_its_brackets(cli, command):
    assert lines(cli(*command, "-r", "hex", stdin="...\n###\n..."))[1:5] == [
        "    A B C",
        " 1  . . .",
        " 2  [# # #]",
        " 3  . . .",
    ]


def test_the_shift_is_half_a_cell_under_wide_labels(cli):
    assert lines(cli("check", "-r", "wide", stdin="...\n...\n..."))[1:4] == [
        "     甲  乙  丙",
        " 1    .   .   .",
        " 2      .   .   .",
    ]
    assert lines(cli("check", "-r", "wider", stdin="...\n...\n..."))[1:4] == [
        "     port   mid  star",
        " 1      .     .     .",
        " 2         .     .     .",
    ]


@pytest.mark.parametrize("water", ".0")
def test_a_hole_is_blank_unless_a_ship_is_put_there(cli, water):
    board = "...\n.##\n...".replace(".", water)
    picture = [" 1    . .", " 2  . #[#]", " 3  . . ."]
    drawn = lines(cli("check", "-r", "shaped", stdin=board))[2:5]
    assert drawn == [line.replace(".", water) for line in picture]


@pytest.mark.parametrize(
    ("name", "joins"),
    [
        ("square", []),
        ("across", ["the left side joins the right"]),
        ("down", ["the top joins the bottom"]),
        ("both", ["the left side joins the right, and the top joins the bottom"]),
    ],
)
@pytest.mark.parametrize("command", ["check", "heatmap", "play"])
def test_the_joins_are_told_once(cli, command, name, joins):
    run = cli(command, "-r", name, stdin="quit" if command == "play" else "...\n...\n...")
    assert re.findall(r"^  \((.*)\)$", run.out, re.MULTILINE) == joins


def test_a_picture_with_joins_reads_back(cli):
    first = cli("check", "-r", "both", stdin="#..\n...\n..#")
    again = cli("check", "-r", "both", stdin=first.out)
    assert (again.status, lines(again)[1:]) == (1, lines(first)[1:])


def test_a_heat_map_of_a_lagoon(cli):
    # A destroyer covers a cell in as many ways as the cell has neighbours.
    assert lines(cli("heatmap", "-r", "lagoon"))[1:] == [
        "    A   B   C",
        "1       3   2",
        "2     4   5",
        "3   2   4   2",
    ]


def test_a_hole_in_a_heat_map_has_no_colour(cli, monkeypatch):
    terminal = Console(force_terminal=True, color_system="256", no_color=False, soft_wrap=True)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr(output, "_console", lambda _: terminal)
    rows = lines(cli("heatmap", "-r", "lagoon"))[2:]
    assert [row.count(";48;5;") for row in rows] == [2, 2, 3]


def test_a_counterexample_is_drawn_on_its_board(cli):
    claim = 'ruleset claimed extends lagoon claim top: not inside(ships, "B1:C1")'
    Path("claimed.rules").write_text(claim)
    assert lines(cli("test", "claimed"))[2:5] == [" 1    A A", " 2   . .", " 3  . . ."]


def test_the_charts_of_a_game_line_up_and_its_help_names_a_real_cell(cli):
    Path("mine.txt").write_text("...\n##.\n...")
    run = cli("play", "-r", "lagoon", "--fleet", "mine.txt", stdin="help")
    assert lines(run)[2:7] == [
        " Your fleet     Their waters",
        "    A B C          A B C",
        " 1    . .       1    . .",
        " 2   # #        2   . .",
        " 3  . . .       3  . . .",
    ]
    assert "Type a move (B1)" in run.out


def test_a_witness_is_drawn_on_both_boards_where_they_differ(cli):
    Path("a.rules").write_text('ruleset a extends hex rule fixed: inside(ships, "B1" | "A2")')
    assert lines(cli("diff", "a", "square"))[3:13] == [
        "a accepts this board:",
        "    A B C",
        " 1  . A .",
        " 2   A . .",
        " 3  . . .",
        "square rejects the same grid on its own board:",
        "    A B C",
        " 1  .[A].",
        " 2 [A]. .",
        " 3  . . .",
    ]


@pytest.mark.parametrize(
    ("other", "pictures"), [("shaped", 2), ("across", 2), ("lettered_corner", 1)]
)
def test_an_outline_and_a_wrap_make_another_board_but_labels_do_not(cli, other, pictures):
    text = 'ruleset lettered_corner extends lettered rule r: not overlaps(ships, "X1")'
    Path("lettered_corner.rules").write_text(text)
    run = cli("diff", "square", other)
    assert sum(line.startswith(" 3 ") for line in lines(run)) == pictures
