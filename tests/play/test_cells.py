"""`View.own_cells` and `View.target_cells`: what they show, and that all of it is true."""

import json
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from fleetrules import Game, InputError, KnownCell
from tests.board_model import name
from tests.fixtures import load, straight
from tests.play.test_log import CLASSIC, after, kaisen, pond
from tests.shot_games import for_every_table, played, seas_seen, seeds


def facts(cell):
    return cell.status, cell.kind, cell.hits, cell.sunk


def test_a_wreck_that_is_shot_again_stays_a_wreck():
    game = after(kaisen(), "E5", "sail@A1>B1", "E5", "sail@B1>A1")
    wreck = game.view(0).target_cells["E5"]
    assert (facts(wreck), wreck.say) == (("sunk", "submarine", 2, True), "Wreck")
    assert facts(game.view(1).own_cells["E5"]) == facts(wreck)


def test_a_hit_ship_keeps_its_kind_and_its_hits_and_leaves_no_miss():
    game = after(kaisen(), "A1", "B2", "A1")
    assert facts(game.view(1).own_cells["A1"]) == ("hit", "battleship", 2, False)
    after(game, "sail@A1>D1")
    for cells in (game.view(1).own_cells, game.view(0).target_cells):
        assert facts(cells["A1"]) == ("was_hit", None, 0, False)
        assert facts(cells["D1"]) == ("hit", "battleship", 2, False)
    assert game.view(1).own_chart()[0] == list("...X.")
    assert after(game, "A1").view(1).own_cells["A1"].status == "miss"


def test_each_cell_has_the_reply_that_was_heard_there():
    cells = after(kaisen(), "B2", "B2", "sail@C3>C2", "B2", "C1").view(0).target_cells
    assert cells == {"B2": KnownCell("miss", "Splash"), "C1": KnownCell("miss", "Miss")}


def test_a_cell_has_the_reply_of_each_scan_over_it():
    cells = pond("weapon radar: line 2, scan", "radar@B1", "E1", "radar@C1").view(0).target_cells
    assert [(cell, it.scans, it.reading) for cell, it in cells.items()] == [
        ("B1", ("1",), "1"),
        ("C1", ("1", "0"), "0"),
        ("D1", ("0",), None),
    ]


def test_a_scan_whose_area_is_hidden_marks_no_cell():
    game = pond("weapon radar: covers ray(cell, left, ships), scan", "radar@E1")
    assert (game.view(0).target_cells, game.view(0).log[0].cells) == ({}, ("E1",))


def test_ships_that_were_named_apart_are_two_and_a_named_one_is_one():
    game = after(Game(load("classic"), CLASSIC, CLASSIC), "A2", "J1", "B2", "J2", "B4")
    cells = game.view(0).target_cells
    assert cells["A2"].ship != cells["B2"].ship == cells["B4"].ship
    assert facts(cells["B2"]) == ("hit", "battleship", 2, False)


@pytest.mark.parametrize(("touch", "is_one"), [("never", True), ("anywhere", False)])
def test_hits_side_by_side_are_one_ship_only_where_ships_cannot_touch(touch, is_one):
    rules = straight(8, 1, [3, 3], touch)
    board = {"ships": [{"cells": list(map("{}1".format, row))} for row in ("BCD", "FGH")]}
    cells = after(Game(rules, board, board), "C1", "A1", "D1").view(0).target_cells
    assert (cells["C1"].ship == cells["D1"].ship) is is_one


def test_a_plane_that_is_down_is_sunk_in_all_of_its_cells():
    rules = load("planes")
    game = Game(rules, *rules.sample(2, seed=1))
    planes = game.fleets[1].ships
    for plane, idle in zip(planes, game.fleets[0].ships, strict=True):
        game.fire(plane.vital[0])
        if not game.over:
            game.fire(next(cell for cell in idle.cells if cell not in idle.vital))
    assert all(game.view(0).target_cells[plane.vital[0]].sunk for plane in planes)
    own = game.view(1).own_cells
    assert {own[cell].status for plane in planes for cell in plane.cells} == {"sunk"}


def test_a_held_reply_shows_nothing_and_totals_show_only_what_they_agree_on():
    game = pond("per_turn: 2 announce: totals", "D1")
    assert game.view(0).target_cells == {"D1": KnownCell("unknown")}
    assert after(game, "E1").view(0).target_cells["D1"] == KnownCell("miss", "Miss")
    mixed = pond("per_turn: 2 announce: totals", "B1", "D1").view(0).target_cells
    assert mixed == dict.fromkeys(["B1", "D1"], KnownCell("unknown"))


def test_a_repaired_cell_is_a_ship_again():
    cell = pond("ability mend on mend: repair own", "A1", "mend").view(0).target_cells["A1"]
    assert (cell.status, cell.say, cell.hits) == ("ship", None, 0)


def test_the_mines_that_a_player_has_laid_show_in_their_own_sea():
    game = after(Game(load("classic+minelayer"), CLASSIC, CLASSIC), "lay@J10")
    assert len(game.view(0).own_cells["J10"].places) == 1
    assert "J10" not in game.view(1).target_cells


def test_a_table_needs_a_sea_and_cells_are_json():
    view = pond("", "2:A1", players=3).view(1)
    with pytest.raises(InputError, match="against"):
        _ = view.target_cells
    cell = view.against(2).target_cells["A1"].to_json()
    assert (cell["say"], cell) == ("Hit", json.loads(json.dumps(cell)))


def assert_true_of(cells, truth, ships_move):
    """`truth` is the owner's `own_cells`, which the caller has held to the model."""
    numbers = {}
    for at, cell in cells.items():
        true = truth.get(at, KnownCell())
        assert (cell.ship is not None) == (cell.status in ("ship", "hit", "sunk")), at
        if cell.ship is not None:
            assert true.ship is not None, at
            assert numbers.setdefault(cell.ship, true.ship) == true.ship, at
        if cell.status == "water" or (cell.status == "miss" and not ships_move):
            assert true.ship is None, at
        assert cell.status != "hit" or true.status in ("hit", "sunk"), at
        assert cell.status != "was_hit" or ships_move, at
        assert cell.kind in (None, true.kind), at
        assert (cell.hits <= true.hits, cell.sunk <= true.sunk) == (True, True), at


def assert_own_cells(view, sea):
    cells = view.own_cells
    for ship in sea.ships:
        assert len({cells[name(cell)].ship for cell in ship.cells}) == 1
        for cell in ship.cells:
            status = "sunk" if ship.sunk else "hit" if cell in ship.damage else "ship"
            assert facts(cells[name(cell)])[::2] == (status, ship.hits)
    assert len({cell.ship for cell in cells.values()} - {None}) == len(sea.ships)
    assert cells.keys() >= set(map(name, sea.shot))


@for_every_table
@settings(max_examples=max(1, settings().max_examples // 4))
@given(st.data(), seeds, st.booleans())
def test_whatever_the_cells_state_is_true(drawn, data, seed, resigning):
    match = data.draw(drawn(["moving", "still", "still", "plain"]))
    ships_move = any(not move.is_off for move in match.shots.ship_moves)
    for game, model in played(match, seed, resigning=resigning):
        for view, (_, other) in seas_seen(game, model):
            owner = game.view(other.number)
            assert_own_cells(owner, other.sea)
            assert_true_of(view.target_cells, owner.own_cells, ships_move)


@pytest.mark.parametrize(
    "ruleset",
    ["kaisen", "planes", "russian+blast_mines", "classic+repairs", "classic+salvo+rocks"],
)
def test_and_so_it_is_in_whole_games(ruleset):
    rules, rng = load(ruleset), Random(1)
    game = Game(rules, *rules.sample(2, seed=1))
    while not game.over:
        game.fire(fleetrules.bot("random")(game.view(game.turn), rng))
        assert_true_of(game.view(0).target_cells, game.view(1).own_cells, ruleset == "kaisen")


def test_a_defeated_fleet_is_sunk_although_no_reply_has_said_so():
    rules = straight(7, 1, [1, 3], "anywhere")
    board = {"ships": [{"cells": ["B1"]}, {"cells": ["C1", "D1", "E1"]}]}
    game = after(Game(rules, board, board), "B1", "A1", "C1", "F1", "D1", "G1")
    resigned = game.copy()
    resigned.resign(1)
    assert not any(cell.sunk for cell in resigned.view(0).target_cells.values())
    assert all(cell.sunk for cell in after(game, "E1").view(0).target_cells.values())
