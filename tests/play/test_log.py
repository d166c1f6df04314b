"""`View.log` and `View.state`: their words, and that they agree with the plain model."""

import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from fleetrules import Game, InputError
from tests.board_model import name
from tests.fixtures import house, load, pad, straight
from tests.play.test_views_keep_secrets import is_last_turn
from tests.shot_games import for_every_table, played, seeds, views_of

MOVES = {"shot", "weapon", "scan", "ship_move", "ability", "resign"}
MISSED = {"lost_turn", "pass", "missed_turn"}


def pond(shots, *moves, players=2):
    """A game in which each player has a boat on A1 and B1, of a row of five cells."""
    rules = straight(5, 1, [2], more=f"shots {{ players: {players} {shots} }}")
    return after(Game(rules, *[["##..."]] * players), *moves)


def after(game, *moves):
    for move in moves:
        game.fire(move)
    return game


def told(game, player, names=None):
    return [entry.text for entry in game.view(player).log_with(names)]


def types(game, player):
    return [(entry.type, entry.player) for entry in game.view(player).log]


CLASSIC = pad("AA", "BBBB", "CCC", "DDD", "EEEEE")


def kaisen():
    rules = house("shots { reach: everywhere }", "kaisen")
    ships = zip(("battleship", "destroyer", "submarine"), ("A1", "C3", "E5"), strict=True)
    board = {"ships": [{"kind": kind, "cells": [cell]} for kind, cell in ships]}
    return Game(rules, board, board)


def test_shots_as_both_players_know_them():
    game = after(Game(load("classic"), CLASSIC, CLASSIC), "A1", "J10", "A2")
    assert told(game, 0) == [
        "You fire at A1: Hit destroyer.",
        "Your opponent fires at J10 and misses.",
        "You fire at A2: Sunk destroyer.",
    ]
    assert told(game, 1, ["Ann", "Bob"])[::2] == [
        "Ann fires at A1 and hits your destroyer.",
        "Ann fires at A2 and sinks your destroyer.",
    ]
    assert game.view(1).to_json(after=2, names=["ann", None])["log"] == [
        {
            "type": "shot",
            "player": 0,
            "cells": ["A2"],
            "text": "ann fires at A2 and sinks your destroyer.",
            "sea": 1,
            "move": 3,
            "round": 2,
        }
    ]


@pytest.mark.parametrize("names", ["AB", ["Ann"], [1, 2], {0: "Ann", 1: "Bob"}])
def test_names_are_one_for_each_player(names):
    with pytest.raises(InputError, match="each of the 2 players"):
        pond("").view(0).log_with(names)


def test_a_ships_move_is_told_in_words_and_its_cells_only_to_its_owner():
    game = after(kaisen(), "sail@A1>D1", "C3", "B2", "C3", "E4", "C3")
    assert told(game, 0)[0] == "You sail your battleship from A1 to D1."
    assert told(game, 0)[-1] == "Your opponent fires at C3 and hits the wreck of your destroyer."
    assert told(game, 1)[:2] == [
        "Your opponent sails a ship.",
        "Your opponent tells you: The battleship sails right 3.",
    ]
    assert game.view(1).log[0].cells == ()


def test_a_ship_that_has_moved_is_named_where_it_was_hit():
    game = after(kaisen(), "B2", "A1", "sail@A1>B1", "B2", "sail@C3>A3", "B2", "sail@A3>A1")
    assert told(game, 0)[1] == "Your opponent fires at A1 and hits your battleship."


def test_weapons_and_scans():
    game = Game(load("advanced_mission"), CLASSIC, CLASSIC)
    after(game, "missile_plus@A2", "sonar@H8")
    assert told(game, 0) == [
        "You fire a cross missile at A2: Hit destroyer at A1; Sunk destroyer at A2; "
        "Miss at A3; Hit battleship at B2.",
        "Your opponent uses the sonar at H8.",
    ]
    scan = game.view(1).log[-1]
    assert (scan.type, len(scan.cells), scan.text) == ("scan", 9, "You use the sonar at H8: No.")


def test_a_shot_at_land_is_told_as_one():
    rules = load("islands")
    game = Game(rules, *rules.sample(2, seed=1))
    rows = zip(rules.geometry.cells, game.view(0).target_chart(), strict=True)
    land = next(cell for row in rows for cell, mark in zip(*row, strict=True) if mark == "^")
    assert told(after(game, land), 0)[0].endswith(" That cell is land.")


def test_held_replies_come_when_the_turn_ends():
    game = pond("per_turn: 2 announce: after", "A1")
    assert told(game, 0) == ["You fire at A1."]
    assert "The replies come when your turn ends." in game.view(0).state
    assert told(after(game, "E1"), 0)[1:] == [
        "You fire at E1.",
        "The replies to your turn: Hit at A1; Miss at E1.",
    ]
    totals = pond("per_turn: 3 announce: totals", "E1", "A1", "D1")
    assert told(totals, 0)[-1] == "The replies to your turn: Hit; Miss (2 times)."


def test_a_mine_and_what_its_blast_has_sunk():
    fleet = "fleet { tug: line 1 boat: line 2 mine: line 1, decoy }"
    lines = 'on sunk if ship in mine: say "Mine!", backfire cell | around(cell)'
    board = "board { width: 7 height: 1 }"
    rules = fleetrules.loads(f"ruleset r {board} {fleet} shots {{ {lines} }}")
    places = [{"tug": "A1", "boat": "C1 D1", "mine": "G1"}, {"tug": "G1", "boat": "D1 E1"}]
    places[1]["mine"] = "B1"
    boards = [{"ships": [{"kind": k, "cells": c.split()} for k, c in p.items()]} for p in places]
    game = after(Game(rules, *boards), "B1")
    assert told(game, 0) == [
        "You fire at B1: Mine!",
        "Your move backfires on your own sea at A1, B1 and C1. "
        "It sinks your tug at A1 and hits your boat at C1.",
    ]
    assert told(game, 1, ["Ann", None]) == [
        "Ann fires at B1 and hits your mine.",
        "Ann's move backfires on their own sea at A1, B1 and C1, and hits ship cells at A1 and C1.",
    ]


def test_both_players_are_told_that_both_lose_a_turn():
    game = pond("on miss: skip turn", "E1", "E1")
    assert told(game, 0)[2:] == ["You lose a turn.", "Your opponent loses a turn."]
    assert types(game, 1)[2:] == [("lost_turn", 0), ("lost_turn", 1)]


def test_a_missed_turn_is_called_lost_or_passed_only_by_those_who_can_tell():
    assert types(pond("per_turn: 1 if goes_first else 0", "E1"), 0)[1] == ("pass", 1)
    game = pond("per_turn: count(s for s in own if not s.sunk) on miss: skip turn", "E1", "A1")
    assert told(game, 0)[-1] == "You lose a turn."
    assert told(game, 1)[-1] == "Your opponent misses a turn."


def test_both_players_are_told_of_the_last_turn():
    game = pond("equal_turns: true", "A1", "A1", "B1")
    for player in (0, 1):
        assert types(game, player)[-1] == ("last_turn", 1)
        assert "This is the last turn of the game." in game.view(player).state
    assert told(after(game, "B1"), 1)[-1] == "Both sides are defeated. It is a draw."
    assert game.view(1).state == ["Round 2.", "The game is over."]


def test_a_roll_is_told_only_as_it_is_said():
    game = pond('var die = 0 on turn: roll die in 5..5, say "You rolled {die}"', "E1")
    assert told(game, 0) == ["Your turn begins: You rolled 5.", "You fire at E1: Miss."]
    assert types(game, 1) == [("shot", 0), ("turn", 1)]


def test_what_is_revealed_exposed_and_repaired():
    lines = 'on hit: reveal "B1:C1", expose "B1:C1" ability mend on mend: repair own'
    game = pond(lines, "A1", "mend")
    assert told(game, 0) == [
        "You fire at A1: Hit. You see a ship at B1.",
        'Your opponent uses "mend".',
        "Your opponent repairs the damage at A1.",
    ]
    assert told(game, 1)[1:] == [
        "Your opponent gives away a ship at B1, and water at C1.",
        'You use "mend".',
        "You repair the damage at A1.",
    ]


def test_a_table_hears_who_is_out_and_who_resigns():
    game = pond("teams: 2 per_turn: 2", "1:A1", "1:B1", players=4)
    game.resign(3)
    assert told(game, 2) == [
        "Player 0 fires at A1 in player 1's sea: Hit.",
        "Player 0 fires at B1 in player 1's sea: Hit.",
        "Player 1 is out.",
        "Player 3 resigns.",
        "After a resignation, only one side is left. Your team wins!",
    ]
    assert told(game, 1, ["Ann", "Bob", "Cy", "Di"])[-1].endswith("Ann and Cy win.")


def test_scores_are_told_only_where_they_decide():
    assert told(pond("limit: 1 score: player", "E1", "E1"), 0)[2:] == [
        "Nobody has a move left. The scores are 0 for you and 1 for your opponent. "
        "Your opponent wins."
    ]
    end = pond("score: 77", "A1", "E1", "B1").view(0).log[-1]
    assert (end.type, end.player) == ("end", None)
    assert end.text == "Your opponent's fleet is defeated. You win!"


def test_a_game_that_ends_in_an_error_says_so():
    game = pond("var n = 1000000000 on miss: set n = n * n * n")
    with pytest.raises(fleetrules.RuleError):
        game.fire("E1")
    assert types(game, 1) == [("end", None)]
    assert "passed its limit" in told(game, 0)[0]


def test_the_state_has_the_moves_left_and_the_variables_in_words():
    variables = 'var gold_coins = 2 var seen "Cells seen" = nowhere var is_armed = false'
    game = pond(f"limit: 3 {variables} on miss: set seen = seen | cell", "E1", "E1", "D1")
    assert game.view(0).state == [
        "Round 2.",
        "You have 1 move left in the game.",
        "Gold coins: 2.",
        "Cells seen: D1 and E1.",
        "Is armed: no.",
    ]


def test_a_hint_has_a_sentence_and_names_the_cells_out_of_reach():
    view = pond('reach: "A1:B1"').view(0)
    hint = fleetrules.hint(view)
    assert (hint.text, hint.out_of_reach) == ("Fire at B1.", ("C1", "D1", "E1"))
    assert fleetrules.hint(pond("", "E1").view(0)).text is None
    bomb = pond('weapon bomb: shape ["#####"], aim "A1"', players=3).view(0)
    assert fleetrules.hint(bomb.against(2)).text == "Drop a bomb at A1 in player 2's sea."
    assert "in Cy's sea" in fleetrules.hint(bomb.against(2), names=["Ann", "Bob", "Cy"]).text


def test_a_held_defeat_that_a_resignation_releases_is_understood():
    game = pond('per_turn: 3 announce: after on defeat: say "All gone"', "A1", "B1")
    game.resign(0)
    cell = pickle.loads(pickle.dumps(game.view(0))).target_cells["B1"]
    assert (cell.status, cell.say) == ("sunk", "All gone")


def assert_tells_the_truth(view, model):
    log, me = view.log, view.player
    moves = [entry for entry in log if entry.type in MOVES]
    assert [(e.move, e.player) for e in moves] == [
        (number, made.player) for number, made in enumerate(model.moves, 1)
    ]
    for entry, made in zip(moves, model.moves, strict=True):
        assert (entry.type == "resign") == (made.move is None)
        if struck := [cell for each in made.outcomes if each.sea == me for cell in each.struck]:
            assert (entry.sea, set(entry.cells)) == (me, set(map(name, struck)))
            effects = [e for each in made.outcomes if each.sea == me for e in each.struck.values()]
            assert (" hits " in entry.text or " sinks " in entry.text) == (
                "hit" in effects or "sunk" in effects
            )
            assert "sunk" in effects or " sinks " not in entry.text
    words = " ".join(entry.text for entry in log)
    for volley in view.fired + view.overheard:
        assert all(reply.say in words for reply in volley.replies)
    assert all(text in words for seen in view.received for text in seen.told)
    if len(model.players) > 2:
        assert {e.player for e in log if e.type in ("out", "resign")} == model.out
    assert [e.type for e in log].count("end") == (model.turn is None)
    assert model.turn is not None or log[-1].type == "end"
    assert [e.round for e in log] == sorted(e.round for e in log)
    assert ("This is the last turn of the game." in view.state) == is_last_turn(model)


def assert_tells_the_missed_turns(entries, before, model):
    """`before` is the model as it was one move earlier, and `entries` are what that move added."""
    missed = [e for e in entries if e.type in MISSED and e.player not in model.out]
    if model.turn is None:
        assert not missed
        return
    players, made = len(model.players), model.moves[-1]
    between = range(before.round * players + before.turn + 1, model.round * players + model.turn)
    turns = [divmod(turn, players) for turn in between if turn % players not in model.out]
    assert [(entry.round, entry.player) for entry in missed] == turns
    skipping = {*before.skipping, *(made.player for each in made.outcomes if "skip" in each.done)}
    for entry in missed:
        assert entry.type in ("missed_turn", "lost_turn" if entry.player in skipping else "pass")
        skipping.discard(entry.player)


@for_every_table
@settings(max_examples=max(1, settings().max_examples // 4))
@given(st.data(), seeds, st.booleans())
def test_the_log_grows_only_at_its_end_and_tells_the_truth(drawn, data, seed, resigning):
    match = data.draw(drawn())
    earlier, before, count = None, None, 0
    for game, model in played(match, seed, resigning=resigning):
        views = views_of(game)
        for view, old in zip(views, earlier, strict=True) if earlier else ():
            new = view.log_with(None, after=count)
            assert view.log == old + new
            if game.move_count > count:
                assert_tells_the_missed_turns(new, before, model)
        earlier, before, count = [view.log for view in views], model.copy(), game.move_count
        assert_tells_the_truth(views[count % len(views)], model)
    for view in views:
        assert_tells_the_truth(view, model)
        twin = pickle.loads(pickle.dumps(view))
        assert (twin.to_json(), twin.to_json(after=count // 2)) == (
            json.loads(json.dumps(view.to_json())),
            view.to_json(after=count // 2),
        )
        assert twin.own_cells == view.own_cells


def test_a_player_called_you_is_not_taken_for_the_listener():
    game = after(Game(load("classic"), CLASSIC, CLASSIC), "J10")
    assert told(game, 1, ["You", "Bob"]) == ['"You" fires at J10 and misses.']


@pytest.mark.parametrize("last", ["1:E1", "wait"])
def test_a_held_reply_is_not_told_as_that_of_a_later_move(last):
    game = pond("per_turn: 2 announce: after ability wait", "2:A1", last, players=3)
    *_, move, replies = game.view(1).log
    assert "Hit" not in move.text
    assert (replies.type, replies.sea, replies.cells) == ("replies", 2, ("A1",))


def test_what_an_ability_strikes_at_a_table_is_told_with_its_sea():
    game = pond('ability raid on raid: strike "A1"', "raid", players=3)
    assert told(game, 0)[-1] == "In player 1's sea: Hit at A1."


def test_a_weapon_is_called_by_its_text_whatever_that_is():
    game = pond('weapon missile "Tomahawk": line 1', "missile@E1")
    assert told(game, 0) == ['You use "Tomahawk" at E1: Miss.']
