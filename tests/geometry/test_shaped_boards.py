"""Hexagons, joins and outlines, with answers worked out by hand."""

import pickle

import numpy as np
import pytest

import fleetrules
from fleetrules import BoardError, MoveError, RuleError


def rules(board, fleet, more=""):
    return fleetrules.loads(f"ruleset made board {{ {board} }} fleet {{ {fleet} }} {more}")


def faults(ruleset, board):
    return [(v.code, *v.cells) for v in ruleset.check(board).violations]


NEVER = "adjacency { touch: never }"
RING = "width: 3 height: 3 outline: edge"


@pytest.mark.parametrize(
    ("board", "fleet", "more", "count"),
    [
        # 6 across, and 5 between each two rows.
        ("width: 3 height: 3 cells: hex", "a: line 2", "", 16),
        ("width: 3 height: 3 cells: hex", "a: line 3", "", 7),
        ("width: 3 height: 3 cells: hex", 'a: shape ["##", "#."]', "", 8),
        ("width: 3 height: 3 cells: hex", 'a: shape ["##", "#."], fixed', "", 4),
        # The same triangle point up, drawn from a shifted row.
        ("width: 2 height: 2 cells: hex", 'a: shape ["..", "#.", "##"], fixed', "", 1),
        ("width: 3 height: 3 cells: hex", "a: line 1, count 2", NEVER, 36 - 16),
        ("width: 3 height: 3 cells: hex", "a: line 1, count 2", "adjacency { touch: corners }", 20),
        ("width: 4 height: 4 cells: hex wrap: both", "a: line 3", "", 3 * 16),
        ("width: 4 height: 1 wrap: across", "a: line 3", "", 4),
        ("width: 4 height: 1 wrap: across", "a: line 4", "", 1),
        ("width: 4 height: 1 wrap: across", "a: line 5", "", 0),
        ("width: 4 height: 1 wrap: across", 'a: shape ["#.#"]', "", 2),
        ("width: 3 height: 1 wrap: across", 'a: shape ["H##"]', "", 3),
        ("width: 2 height: 3 wrap: across", "a: line 3, diagonal", "", 2 + 2),
        ("width: 5 height: 1 wrap: across", "a: line 1, count 2", NEVER, 5),
        (RING, "a: line 3", "", 4),
        (RING, "a: line 1, count 2", "adjacency { gap: 2 }", 0),
    ],
)
def test_counts(board, fleet, more, count):
    made = rules(board, fleet, more)
    assert made.count().count == len(set(made.enumerate())) == count


@pytest.mark.parametrize(
    ("board", "fleet", "at", "cause"),
    [
        ("cells: hex", "a: line 2, diagonal", "diagonal", "no diagonals"),
        ("cells: hex height: 5 wrap: down", "a: line 2", "down", "height is even"),
        ("cells: hex height: 5 wrap: both", "a: line 2", "both", "height is even"),
        ("cells: round", "a: line 2", "round", "cannot be `round`"),
        ("wrap: true", "a: line 2", "true", "cannot be `true`"),
        ("width: 99 height: 99 wrap: both", "a: line 90, diagonal", "a: line", "limit of 200,000"),
    ],
)
def test_a_setting_that_makes_no_sense_is_located(board, fleet, at, cause):
    with pytest.raises(RuleError, match=cause) as caught:
        rules(board, fleet)
    (found,) = caught.value.diagnostics
    assert found.excerpt[found.column - 1 :].startswith(at)


def test_hexagons_print_shifted_and_read_back():
    made = rules("width: 3 height: 3 cells: hex", "a: line 3")
    layout = made.layout(["#..", "#..", ".#."])
    assert layout.grid == ["A..", "A..", ".A."]
    assert str(layout) == "A . .\n A . .\n. A ."
    assert made.layout(str(layout)) == pickle.loads(pickle.dumps(layout)) == layout
    assert not made.check(["#..", "#..", "#.."])


def test_a_ship_on_a_hole_is_off_the_board():
    made = rules(RING, "a: line 2", NEVER)
    assert faults(made, ["...", "##.", "..."]) == faults(made, "A2 B2") == [("off_board", "B2")]
    boards = np.array([[[1, 1, 0], [0, 0, 0], [0, 0, 0]], [[0, 1, 0], [0, 1, 0], [0, 0, 0]]])
    assert made.check_many(boards).tolist() == [True, False]
    assert made.count(given=["???", "?#?", "???"]).count == 0
    assert made.heatmap().cells == [[2, 2, 2], [2, 0, 2], [2, 2, 2]]
    misses = made.near_misses("board", 2, seed=0)
    assert {miss.violations[0].code for miss in misses} == {"off_board", "size"}


def test_a_hole_cannot_be_shot():
    made = rules(RING, "a: line 2", 'shots { weapon bomb: shape ["##", "##"] }')
    board = ["##.", "...", "..."]
    assert [reply.cell for reply in made.shoot(board, "bomb@A1")] == ["A1", "B1", "A2"]
    for move in ("B2", "b 2", "bomb@B2"):
        with pytest.raises(MoveError, match="B2 is outside"):
            made.shoot(board, move)
    assert len(fleetrules.Game(made, board, board).legal_moves) == 2 * 8


@pytest.mark.parametrize(
    ("board", "aim", "struck"),
    [
        ("cells: hex", "B1", "B1 C1 B2"),
        ("cells: hex", "B2", "B2 C2 C3"),
        ("cells: hex wrap: both", "D4", "A1 A4 D4"),
        ("wrap: across", "D4", "A4 D4"),
    ],
)
def test_a_weapon_keeps_its_shape(board, aim, struck):
    weapon = 'shots { weapon bomb: shape ["##", "#."] }'
    made = rules(f"width: 4 height: 4 {board}", "a: line 1", weapon)
    replies = made.shoot(["....", "....", "#...", "...."], f"bomb@{aim}")
    assert " ".join(reply.cell for reply in replies) == struck


@pytest.mark.parametrize(
    ("board", "listed", "cells"),
    [
        ("cells: hex", "A1 B3", "A1 A2 B3"),
        ("cells: hex", "B2 3 h", "B2 C2 D2"),
        ("wrap: across", "E1 B1", "A1 B1 E1"),
        ("wrap: across", "E1 3 h", "A1 B1 E1"),
        ("wrap: down", "A1 3 up", "A1 A3 A4"),
        # Either way round would do, and the direct way is meant.
        ("wrap: down", "A1 A3", "A1 A2 A3"),
        ("cells: hex wrap: across", "E2 A4", "E2 A3 A4"),
    ],
)
def test_listed_ships(board, listed, cells):
    (ship,) = rules(f"width: 5 height: 4 {board}", "a: line 3").layout(listed).ships
    assert " ".join(ship.cells) == cells


@pytest.mark.parametrize("listed", ["K1 M1", "F1 G1 H1", "F1 3 h", "A0 A2"])
def test_a_cell_named_past_a_join_is_not_on_the_board(listed):
    made = rules("width: 5 height: 5 wrap: both", "a: line 3 b: line 1")
    assert [code for code, *_ in faults(made, f"{listed}\nb C4")] == ["off_board"]


def test_a_ship_longer_than_the_way_round_is_refused():
    with pytest.raises(BoardError, match="longer than the way round"):
        rules("width: 5 height: 5 wrap: both", "a: line 3").check("A1 6 h")


def test_ends_that_two_ships_across_the_joins_share_are_refused():
    with pytest.raises(BoardError, match="give all its cells"):
        rules("width: 5 height: 4 cells: hex wrap: both", "a: line 3").check("E4 A2")


def test_what_needs_squares_is_refused_on_hexagons():
    made = rules("width: 3 height: 2 cells: hex", "a: line 2")
    with pytest.raises(BoardError, match="straight up or down"):
        made.check("A1 2 v")
    with pytest.raises(BoardError, match="no meaning on hexagons"):
        made.count(given=["<??", "???"])


def test_solitaire_marks_follow_a_join():
    made = rules("width: 4 height: 1 wrap: across", "a: line 3")
    assert [layout.grid for layout in made.enumerate(given=["???<"])] == [["AA.A"]]
    assert made.check(["=>.<"])
    assert not made.check(["<=.>"])


@pytest.mark.parametrize(
    ("first", "second", "relation"),
    [
        ("", "wrap: across", "different"),
        ("", "cells: hex", "stricter"),
        ('outline: "A1:D3" - "A1"', 'land: "A1"', "equivalent"),
        ('outline: "A1:D3" - "A1"', "", "stricter"),
    ],
)
def test_diff_compares_by_position(first, second, relation):
    a, b = (rules(f"width: 4 height: 3 {x}", "a: line 2 b: line 1", NEVER) for x in (first, second))
    assert fleetrules.diff(a, b).relation == relation
