"""Games of more than two, with dice, and with abilities: one plain example of each rule."""

import gc
import json
import pickle
from collections import Counter

import numpy as np
import pytest

import fleetrules
from fleetrules import Game, InputError, MoveError, WrongRecord

# Each player's boat lies on two cells of the top row, but for the last player's.
BOARDS = (["##..", "...."], [".##.", "...."], ["..##", "...."], ["....", "##.."])


def pond(shots, fleet="boat: line 2"):
    board = "board { width: 4 height: 2 }"
    return fleetrules.loads(f"ruleset pond {board} fleet {{ {fleet} }} shots {{ {shots} }}")


def played(shots, *moves, **options):
    rules = pond(shots)
    game = Game(rules, *BOARDS[: rules.players], **options)
    for move in moves:
        game.fire(move)
    return game


def refusal(game, move, **options):
    before = game.to_json(), game.view(game.turn)
    with pytest.raises(MoveError) as caught:
        game.fire(move, **options)
    assert (game.to_json(), game.view(game.turn)) == before
    return str(caught.value)


@pytest.mark.parametrize(
    ("shots", "move", "cause"),
    [
        ("players: 3", "A1", "`1:A1` or `2:A1`"),
        ("players: 3", "0:A1", "you are player 0"),
        ("players: 3", "3:A1", "no player 3"),
        ("players: 4 teams: 2", "2:A1", "your team"),
        ("players: 3 target: next", "1:A1", "next rival"),
        ("players: 3 target: all", "1:A1", "all of your rivals"),
        ("players: 3 ability wait", "1:wait", "`wait`"),
        ("ability wait", "wait@A1", "no cell"),
        ("ability lay: aim everywhere", "lay", "`lay@A1`"),
        ("ability lay: aim own", "lay@D2", "A1:B1"),
        ("ability fix: aim own_shot", "fix@A1", "there is none now"),
        ("ability wait: uses 0", "wait", "used up"),
        ("ability wait", "wiat@A1", "`wait`"),
        ("ability wait", "wiat", "did you mean `wait`"),
        ("ability wait", "Z9", "not on the board"),
        ("players: 3", "2 A1", "`2:A1`"),
        ("players: 3 weapon bomb: line 1", "2 bomb@A1", "`2:bomb@A1`"),
        ("players: 3", "2 Z9", "not on the board"),
        ("players: 3", "2:", "`2:A1`"),
        ("players: 3 target: next", "2 A1", "not on the board"),
    ],
)
def test_a_refusal_names_its_cause(shots, move, cause):
    assert cause in refusal(played(shots), move)


@pytest.mark.parametrize("players", [2, 3])
def test_a_colon_between_two_numbers_gets_the_name_of_the_cell(players):
    board = "board { width: 4 height: 2 columns: numbers }"
    rules = fleetrules.loads(
        f"ruleset pond {board} fleet {{ boat: line 2 }} shots {{ players: {players} }}"
    )
    game = Game(rules, *BOARDS[:players])
    assert "`3,2`" in refusal(game, "3:2")
    assert "`3,2`" in refusal(game, "1:3:2")
    assert game.fire("1:3 2")[0].cell == "3,2"


def test_shoot_fires_only_at_the_sea_of_its_board():
    rules = pond("players: 3")
    with pytest.raises(MoveError, match="sea of player 1"):
        rules.shoot(BOARDS[0], "2:A1")
    assert [reply.sea for reply in rules.for_player(2).shoot(BOARDS[0], "2:A1", "B1")] == [2, 2]


def test_a_game_needs_a_board_for_each_player():
    with pytest.raises(InputError, match="3 players"):
        Game(pond("players: 3"), *BOARDS[:2])


def test_each_board_is_checked_as_its_players_fleet():
    rules = pond("", "boat: line 2, count 1 if goes_first else 2")
    with pytest.raises(fleetrules.InvalidBoard, match="board of player 1 is invalid"):
        Game(rules, BOARDS[0], BOARDS[0])
    game = Game(rules, BOARDS[0], ["aa..", "..bb"])
    assert [len(game.view(player).own.ships) for player in (0, 1)] == [1, 2]
    assert [rules.count(given=game.view(player)).count for player in (0, 1)] == [29, 10]


def test_a_target_is_written_only_where_there_can_be_a_choice():
    assert [made.move for made in played("", "1:a1", " 0 : B1").moves] == ["A1", "B1"]
    game = played("players: 3 per_turn: 3", "1:B1", "1:C1", "A1")
    assert [made.move for made in game.moves] == ["1:B1", "1:C1", "2:A1"]


def test_a_cell_that_anyone_has_shot_is_shot():
    assert "shot already" in refusal(played("players: 3", "2:A1"), "2:A1")


def test_an_onlooker_hears_the_reply_and_the_target_does_not():
    game = played('players: 3 on hit: say "Ouch", tell "Got one"', "2:C1")
    onlooker, target = game.view(1), game.view(2)
    (volley,) = onlooker.overheard
    assert (volley.player, volley.replies[0].say, volley.replies[0].sea) == (0, "Ouch", 2)
    assert onlooker.against(2).known == ["??#?", "????"]
    assert onlooker.received == (("2:C1", (), ("Got one",), ()),)
    assert target.overheard == ()
    assert target.received == (("2:C1", (("C1", "hit"),), ("Got one",), ()),)


@pytest.mark.parametrize("member", ["known", "untried", "reach", "wounded", "wrecks"])
def test_with_more_players_a_view_must_be_told_the_sea(member):
    view = played("players: 3").view(0)
    with pytest.raises(InputError, match="against"):
        getattr(view, member)
    assert getattr(view.against(2), member) == getattr(played("").view(0), member)


@pytest.mark.parametrize("player", [0, 3, -1, True, "1", None])
def test_a_view_faces_only_another_player(player):
    with pytest.raises(InputError, match="1 and 2"):
        played("players: 3").view(0).against(player)


def test_a_defeated_player_is_out_and_the_round_still_grows():
    game = played("players: 3 per_turn: 2", "1:A2", "1:B2", "0:A1", "0:B1")
    assert (game.turn, game.view(2).rivals, game.view(2).out) == (2, (1,), (0,))
    assert "is out" in refusal(game, "0:A2")
    game.fire("B1"), game.fire("C2")
    assert (game.turn, game.round) == (1, 2)


def test_under_held_replies_nobody_is_out_until_the_turn_ends():
    game = played("players: 3 per_turn: 3 announce: after", "1:B1", "1:C1")
    assert (game.view(0).rivals, game.view(2).overheard) == ((1, 2), ())
    assert [reply.sea for reply in game.fire("2:A1")] == [1, 1, 2]
    assert (game.view(0).rivals, game.turn) == ((2,), 2)


def test_the_last_team_wins():
    game = played("players: 4 teams: 2 per_turn: 9", "1:B1", "1:C1", "A2", "B2")
    assert (game.winner, game.ending, game.scores) == (0, "defeat", (4, 0))
    assert str(game) == "team 0 wins (players 0 and 2)"


def test_a_team_that_is_out_does_not_win_by_score():
    shots = "players: 3 limit: 1 score: 9 if goes_first else player on miss if goes_first: lose"
    game = played(shots, "1:A2", "A2", "B2")
    assert (game.scores, game.winner, game.ending) == ((18, 2, 4), 2, "score")


def test_one_call_passes_over_a_sea_that_refuses_it_and_sets_once():
    shots = """players: 3 target: all  var n = 0  weapon gun: line 1
        on gun: set n = n + 1, say "Bang {n}" """
    game = played(shots, "A2")
    assert [(reply.sea, reply.say) for reply in game.fire("A2")] == [(0, "Miss")]
    said = [(reply.sea, reply.say) for reply in game.fire("gun@B1")]
    assert said == [(0, "Bang 1"), (0, "Hit"), (1, "Bang 1"), (1, "Hit")]
    assert game.view(2).fired[0].moves == ("gun@B1",)
    assert "shot already" in refusal(game, "A2")


DIE = "var die = 1  per_turn: 99  on miss: roll die in 1..6"
WATER = ("A1", "A2", "B2", "C2", "D2", "D1")


def rolls_of(game, moves=WATER):
    return [outcome for move in moves for _ in game.fire(move) for outcome in game.latest_rolls]


def test_a_seed_gives_the_same_rolls_in_a_copy_a_pickle_and_a_loaded_game():
    whole = rolls_of(played(DIE, seed=1))
    game = played(DIE, *WATER[:2], seed=1)
    refusal(game, "A1")
    others = game.copy(), pickle.loads(pickle.dumps(game)), Game.from_json(game.to_json(), seed=1)
    assert [rolls_of(each, WATER[2:]) for each in (*others, game)] == [whole[2:]] * 4


def test_without_the_seed_the_rolls_are_others():
    unseeded, seeded = played(DIE), played(DIE, seed=1)
    for games in (
        [played(DIE) for _ in range(8)],
        [unseeded.copy() for _ in range(8)],
        [Game.from_json(seeded.to_json()) for _ in range(8)],
        [seeded.copy(seed=seed) for seed in range(8)],
    ):
        assert len({tuple(rolls_of(game)) for game in games}) > 4


@pytest.mark.parametrize(("start", "among"), [("0", "2..5"), ("nowhere", "row(2)")])
def test_all_outcomes_are_equally_likely(start, among):
    game = played(f"var x = {start}  repeat: damage  on miss: roll x in {among}", seed=1)
    counts = Counter(rolls_of(game, ["A2"] * 2000))
    assert len(counts) == 4
    assert all(420 < count < 580 for count in counts.values())


def test_nothing_that_a_view_refers_to_holds_the_seed():
    seed = 987_654_321_987
    game = played(DIE, "A1", seed=seed)

    def reaches_it(start):
        seen, waiting = set(), [start]
        while waiting:
            found = waiting.pop()
            if id(found) not in seen and not callable(found):
                seen.add(id(found))
                waiting += gc.get_referents(found)
        return id(seed) in seen

    assert (reaches_it(game), reaches_it(game.view(0))) == (True, False)
    assert str(seed) not in str(game.to_json())


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [
        ([], "no outcome"),
        ([7], "from 1 to 6"),
        ([2, 2], "1 outcome more"),
        (["A1"], "cannot give A1"),
        ([True], "numbers and cells"),
        ("3", "numbers and cells"),
    ],
)
def test_given_rolls_must_fit(rolls, cause):
    game = played(DIE)
    assert cause in refusal(game, "A1", rolls=rolls)
    record = played(DIE, "A1").to_json()
    record["moves"][0]["rolls"] = rolls
    with pytest.raises((WrongRecord, InputError), match="rolls"):
        Game.from_json(record)


def test_a_given_roll_may_be_a_numpy_number():
    game = played("var die = 1  per_turn: die  on turn: roll die in 1..6", rolls=[np.int64(3)])
    assert (game.shots_left, json.dumps(game.to_json()["rolls"])) == (3, "[3]")


def test_a_record_keeps_the_rolls_before_the_first_move():
    game = played("var x = nowhere  on turn: roll x in ships", rolls=["c1"])
    record = game.to_json()
    assert (record["rolls"], Game.from_json(record).view(0).variables) == (["C1"], {"x": ("C1",)})
    with pytest.raises(WrongRecord, match="before the first move"):
        Game.from_json(record | {"rolls": ["A1"]})


def test_an_empty_range_or_place_makes_no_roll():
    shots = "var n = 0 var x = row(1) on turn: roll n in 3..round, roll x in shot"
    game = played(shots)
    assert (game.latest_rolls, game.view(0).variables) == ([], {"n": 3, "x": ()})


def test_the_others_learn_only_the_name_of_an_ability():
    shots = "var x = nowhere  ability lay: aim everywhere  on lay: set x = cell"
    one, other = (played(shots, f"lay@{cell}") for cell in ("A1", "D2"))
    assert one.view(1).incoming == ("lay",)
    assert pickle.dumps(one.view(1)) == pickle.dumps(other.view(1))
    assert (one.view(0).variables, one.view(1).untried) == ({"x": ("A1",)}, one.view(0).untried)


def test_a_repaired_cell_must_be_shot_anew():
    game = played("ability mend  on mend: repair everywhere", "B1", "mend")
    view = game.view(0)
    assert (view.received[0].repaired, "".join(view.target_chart()[0])) == (("B1",), ".#..")
    assert view.chances()["B1"] == 1
    assert game.rules.count(given=view).count == 3
    game.fire("C1"), game.fire("D2")
    assert (game.fire("B1")[0].say, game.winner) == ("Hit", 0)


def test_a_repair_takes_back_all_hits_on_its_cell_even_after_a_slide():
    shots = """repeat: damage  sinks: ship.hits > 9  per_turn: 3  move sail: own
        ability mend: aim own  on mend: repair cell, say "{own.boat.hits}" """
    game = played(shots, "B1", "B1", "C1", "sail@B1>B2")
    assert [game.fire(f"mend@{cell}")[0].say for cell in ("B2", "C2")] == ["1", "0"]


def test_a_wreck_is_not_repaired():
    rules = pond("ability mend  on mend: repair everywhere", "boat: line 1, count 2")
    game = Game(rules, *[["#.#.", "...."]] * 2)
    game.fire("A1"), game.fire("mend")
    assert (game.view(0).received[0].repaired, game.view(1).own_wrecks) == ((), ["A1"])


def test_under_held_replies_an_ability_shows_its_price_but_not_the_replies():
    shots = """announce: after  per_turn: 4  var gold = 3
        ability buy: if gold >= 2  on buy: set gold = gold - 2  on hit: set gold = gold + 10"""
    hit, missed = (played(shots, cell, "buy") for cell in ("B1", "A1"))
    for game in (hit, missed):
        assert (game.view(0).variables, game.view(0).abilities) == ({"gold": 1}, {})
        game.fire("A2"), game.fire("B2")
    assert [game.view(0).variables["gold"] for game in (hit, missed)] == [11, 1]


def test_a_view_is_refused_as_given_only_where_its_replies_cannot_be_used():
    mines = """var x = nowhere  ability lay: aim everywhere  on lay: set x = cell
        on miss if overlaps(cell, theirs.x): say "Mine!" """
    game = played(mines, "A2", "lay@A1", "A1")
    assert game.view(0).fired[-1].replies[0].say == "Mine!"
    assert game.rules.count(given=game.view(0)).count == 7
    game = played("var x = nowhere  on miss: roll x in ships, reveal x", "A1")
    with pytest.raises(InputError, match="`roll`"):
        game.rules.count(given=game.view(0))
