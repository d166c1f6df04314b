"""`Game.resign`: one plain example of each rule."""

import pickle

import pytest

from fleetrules import Game, InputError, MoveError, RuleError, WrongRecord
from tests.play.test_table import played

SALVO = "per_turn: 3 announce: after"


def result(game):
    return game.ending, game.winner, game.view(0).out


def heard(volleys):
    return [(volley.moves, [reply.say for reply in volley.replies]) for volley in volleys]


@pytest.mark.parametrize("player", [0, 1])
def test_the_other_of_two_wins_whoever_is_to_move(player):
    game = played("", "D2")
    game.resign(player)
    assert (game.over, game.move_count, game.moves_made) == (True, 2, [1, 0])
    assert result(game) == ("resign", 1 - player, (player,))
    assert game.moves_after(1) == [(player, "", [])]
    assert [made.is_resignation for made in game.moves] == [False, True]


def test_the_others_play_on_until_one_team_is_left():
    game = played("players: 4 teams: 2 per_turn: 2", "1:A1")
    game.resign(2)
    assert (game.turn, game.shots_left, result(game)) == (0, 1, (None, None, (2,)))
    game.resign(1)
    assert (game.turn, game.view(0).rivals) == (0, (3,))
    game.resign(0)
    assert result(game) == ("resign", 1, (0, 1, 2))


def test_the_turn_of_one_who_resigns_passes_on():
    game = played("players: 3 per_turn: 2", "1:A1")
    game.resign(0)
    assert (game.turn, game.shots_left, game.round) == (1, 2, 1)


@pytest.mark.parametrize("target", ["next", "all"])
def test_shots_no_longer_go_at_one_who_has_resigned(target):
    game = played(f"players: 3 target: {target}")
    game.resign(1)
    assert [reply.sea for reply in game.fire("A1")] == [2]


def test_a_turn_ends_if_nothing_is_left_to_shoot():
    cells = [f"2:{row}{column}" for row in "ABCD" for column in "12"]
    game = played("players: 3 per_turn: 9 defeat: false", *cells)
    assert game.turn == 0
    game.resign(1)
    assert game.turn == 2


def test_one_who_has_resigned_cannot_win_by_score():
    game = played("players: 3 limit: 1 score: 10 - player")
    game.resign(0)
    game.fire("A1")
    game.fire("A1")
    assert (game.ending, game.winner, game.scores) == ("score", 1, (20, 18, 16))


@pytest.mark.parametrize("player", [0, 1])
def test_held_replies_are_given_when_the_game_ends(player):
    game = played(SALVO, "A1", "B1")
    game.resign(player)
    view = game.view(0)
    assert (view.pending, heard(view.fired)) == ((), [(("A1", "B1"), ["Miss", "Hit"])])
    assert view.to_json(after=2)["fired"] == view.to_json()["fired"]
    assert game.view(1).fired == ()


def test_onlookers_hear_the_held_shots_of_one_who_resigns():
    game = played(f"players: 3 {SALVO}", "1:B1")
    game.resign(0)
    assert heard(game.view(2).overheard) == heard(game.view(0).fired) == [(("1:B1",), ["Hit"])]
    assert (game.turn, game.view(1).overheard) == (1, ())


def test_held_shots_at_one_who_resigns_wait_for_the_end_of_the_turn():
    game = played(f"players: 3 {SALVO}", "1:B1")
    game.resign(1)
    assert (game.view(0).pending, game.view(0).fired, game.view(2).overheard) == (("1:B1",), (), ())
    game.fire("A2")
    assert [reply.say for reply in game.fire("B2")] == ["Hit", "Miss", "Miss"]


def test_a_resignation_tells_nothing_of_a_held_defeat():
    game = played(f"players: 4 {SALVO}", "1:B1", "1:C1")
    game.resign(2)
    assert (game.view(0).out, game.view(0).rivals) == ((2,), (1, 3))
    game.fire("1:A1")
    assert game.view(0).out == (1, 2)


@pytest.mark.parametrize("shots", [SALVO, "per_turn: 2 equal_turns: true"])
@pytest.mark.parametrize("player", [0, 1])
def test_a_defeat_that_has_not_taken_effect_does_not_count(shots, player):
    game = played(shots, "B1", "C1")
    game.resign(player)
    assert result(game) == ("resign", 1 - player, (player,))


def test_the_next_turn_may_begin_with_a_roll():
    game = played("players: 3 var die = 0 on turn: roll die in 1..6 per_turn: die", rolls=[2])
    with pytest.raises(MoveError, match="no outcome left"):
        game.resign(0, rolls=[])
    assert game.move_count == 0
    game.resign(0, rolls=[5])
    assert (game.turn, game.shots_left, game.latest_rolls) == (1, 5, [5])
    assert Game.from_json(game.to_json()).shots_left == 5


def test_the_next_turn_may_end_the_game_in_an_error():
    overflow = "set n = n * n, " * 19 + "set n = n * n"
    game = played(f"players: 3 var n = 9 on turn if not goes_first: {overflow}")
    with pytest.raises(RuleError):
        game.resign(0)
    assert Game.from_json(game.to_json()).ending == game.ending == "error"


@pytest.mark.parametrize("player", [3, -1, True, "1", None, 0.5])
def test_only_a_player_can_resign(player):
    with pytest.raises(InputError, match="players are 0, 1 and 2"):
        played("players: 3").resign(player)


def test_nobody_resigns_twice_or_after_the_end():
    game = played("players: 3")
    game.resign(1)
    with pytest.raises(MoveError, match="player 1 is out"):
        game.resign(1)
    game.resign(2)
    with pytest.raises(MoveError, match="over"):
        game.resign(0)
    assert game.move_count == 2


def test_copies_pickles_and_records_tell_it_from_an_ability_of_that_name():
    game = played("players: 3 ability resign", "resign")
    earlier = game.copy()
    game.resign(2)
    assert earlier.view(0).out == ()
    for twin in (game.copy(), pickle.loads(pickle.dumps(game)), Game.from_json(game.to_json())):
        assert [made[:2] for made in twin.moves] == [(0, "resign"), (2, "")]
        assert (twin.turn, twin.view(0)) == (1, game.view(0))
    assert [made["resigned"] for made in game.to_json()["moves"]] == [False, True]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"player": 7}, "not 7"), ({"player": 1}, "is out"), ({"move": "A1"}, "also the move")],
)
def test_a_wrong_resignation_in_a_record_is_named(change, cause):
    game = played("players: 3")
    game.resign(1)
    game.resign(2)
    record = game.to_json()
    record["moves"][1] |= change
    with pytest.raises(WrongRecord, match=cause) as caught:
        Game.from_json(record)
    assert caught.value.move == 2


@pytest.mark.parametrize(
    ("shots", "moves", "resigner", "count"),
    [
        ("players: 3", ["1:B1"], 1, 3),
        (SALVO, ["B1"], 0, 3),
        (SALVO, ["B1", "C1"], 0, 1),
        (SALVO, ["B1", "C1"], 1, 1),
        (f"players: 3 {SALVO}", ["1:B1", "1:C1"], 0, 1),
        ("per_turn: 2 equal_turns: true", ["B1", "C1"], 0, 1),
    ],
)
def test_a_resignation_tells_nothing_of_a_fleet(shots, moves, resigner, count):
    game = played(shots, *moves)
    game.resign(resigner)
    view = pickle.loads(pickle.dumps(game.view(0))).against(1)
    assert game.rules.count(given=view).count == count
