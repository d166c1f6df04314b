"""Variables, moving ships and what views and records show of them, in games worked out by hand."""

import json
import pickle

import pytest

import fleetrules
from fleetrules import Game, InputError, MoveError
from tests.fixtures import ROOT, load, straight
from tests.play.test_referee import BOARD, played, small

SAILING = """
    repeat: damage
    var trips = 0
    move sail: own, range 2, uses 2
    on sail: tell "{ship.name} {direction} {steps}", set trips = trips + 1
"""
GROWING = "var big = 1000000 on miss: set big = big * big"


def test_the_other_player_learns_of_a_move_only_its_name_and_what_is_told():
    game, _ = played(SAILING, "sail@B1>C1")
    (seen,) = game.view(1).received
    assert (seen.move, seen.struck, seen.told) == ("sail", (), ("s2 right 1",))
    assert game.view(1).incoming == ("sail",)
    assert (game.view(0).variables, game.view(1).variables) == ({"trips": 1}, {"trips": 0})
    assert game.view(0).own.ships[0].cells == ("B1", "C1")
    assert game.fleets[0].ships[0].cells == ("A1", "B1")


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("sail@D1>D2", "you have no ship on D1"),
        ("sail@A1>D1", "at most 2 cells"),
        ("sail@B1>A1", "would leave the board"),
        ("sail@A1>A2", "touches"),
        ("sail@A1>B2", "straight"),
        ("sail@A1", "as in `sail@A1>B1`"),
        ("sail", "as in `sail@A1>B1`"),
    ],
)
def test_a_refused_slide_says_why_and_changes_nothing(move, why):
    game, _ = played(SAILING)
    before = game.to_json(), game.view(0), game.view(1)
    with pytest.raises(MoveError, match=why):
        game.fire(move)
    assert (game.to_json(), game.view(0), game.view(1)) == before


def test_a_moves_lines_expose_the_ship_before_it_moves_and_a_struck_cells_lines_after():
    lines = 'on sail: expose "A1", strike "D3" on miss: expose "C1"'
    game, _ = played(f"repeat: damage move sail: own {lines}", "sail@B1>C1")
    assert game.view(1).received[0].exposed == (("A1", True), ("C1", True))


def test_an_own_ship_is_of_its_kind_wherever_the_other_fleet_lies():
    rules = small('reach: everywhere if own.s1 in s1 else nowhere on miss: say "{own.s1 in s2}"')
    assert rules.shoot(BOARD, "D1", own=["...B", "....", "AA.."])[0].say == "false"


def test_an_ability_that_strikes_nothing():
    shots = 'weapon spy: covers nowhere, scan on spy: say "Look", reveal first(ships)'
    assert played(shots)[0].fire("spy@D1") == (("spy@D1", "Look", (("A1", True),)),)


def test_a_variable_past_the_limit_ends_the_game_and_its_record_opens():
    game, _ = played(GROWING, "D1", "A1")
    with pytest.raises(fleetrules.RuleError, match="`big` has passed the limit of 18 digits"):
        game.fire("D2")
    assert (game.over, game.winner, game.ending) == (True, None, "error")
    assert Game.from_json(json.dumps(game.to_json())).ending == "error"
    with pytest.raises(InputError, match="ended in an error"):
        game.rules.count(given=game.view(0))


def test_a_backfire_does_not_cut_a_last_turn_short():
    shots = "per_turn: 2 equal_turns: true defeat: s1.sunk on miss: backfire cell"
    game, _ = played(shots, "C3", "D1", "C3")
    assert game.ending == "both"


def test_strikes_that_strike_in_turn_come_to_an_end():
    game, _ = played("repeat: damage also on miss: strike everywhere also on hit: strike cell")
    assert len(game.fire("D1")) == 12
    assert game.winner == 0


@pytest.mark.parametrize(
    ("lines", "meanings"),
    [
        ('on miss: say "Мимо" on hit: say "Ранил" on sunk: say "Убил"', "FF TF TT"),
        ('on miss: say "Miss" on hit: say "Hit"', "FF T? T?"),
        ('on miss: say "…" on hit: say "…" on sunk: say "Sunk"', "?F ?F TT"),
    ],
)
def test_a_reply_means_what_all_lines_that_could_say_it_agree_on(lines, meanings):
    game, _ = played(lines, "D1", "D1", "A1", "D2", "B1")
    heard = [heard for volley in game.view(0).fired for heard in volley.replies]
    letters = {True: "T", False: "F", None: "?"}
    assert " ".join(letters[h.hit] + letters[h.sunk] for h in heard) == meanings
    assert heard[0] == ("D1", heard[0].say, ())
    copied = pickle.loads(pickle.dumps(heard))
    assert [(h.hit, h.sunk) for h in copied] == [(h.hit, h.sunk) for h in heard]


def test_known_holds_what_is_said_revealed_and_exposed():
    shots = 'on hit: say "Hit", reveal "C1" on miss: say "Miss", expose "C3"'
    game, _ = played(shots, "A1", "D3")
    assert game.view(0).known == ["#?.?", "????", "??#?"]
    assert game.view(1).known == ["????", "????", "???."]


def test_a_view_as_json():
    game, _ = played('var seen = nowhere on hit: set seen = seen | cell, tell "Ha"', "A1", "B1")
    shown = json.loads(json.dumps(game.view(0).to_json()))
    assert (shown["round"], shown["variables"]) == (2, {"seen": ["A1"]})
    assert [(each["move"], each["told"]) for each in shown["received"]] == [("B1", ["Ha"])]
    assert shown["known"][0] == "#???"


def test_games_under_one_ruleset_share_nothing_that_shows():
    rules = small('repeat: miss on miss: say "Not {cell}", tell "Missed"')
    other = ["...B", "....", "AA.."]
    games = [Game(rules, BOARD, BOARD), Game(rules, other, other)]
    said = [[game.fire(move)[0].say for move in ("B2", "B2", "D1", "A1")] for game in games * 2]
    assert [each[2:] for each in said] == [
        ["Not D1", "Hit"],
        ["Hit", "Not A1"],
        *[["Not D1", "Not A1"]] * 2,
    ]
    games[0].view(0).untried.clear()
    assert [len(game.view(0).untried) for game in games] == [10, 10]
    assert "A1" in games[0].view(0).untried
    assert "A1" not in games[1].view(1).untried


def test_a_long_game_can_be_pickled():
    game, _ = played("repeat: miss", *["D1"] * 3_000)
    assert pickle.loads(pickle.dumps(game.view(0))) == game.view(0)


def test_a_preview_tells_nothing_of_the_hidden_fleet():
    shots = "weapon dart: covers ray(cell, left, ships) weapon eye: line 2, scan"
    view = played(shots)[0].view(0)
    assert view.preview("dart@D1").struck == ("A1", "B1", "C1", "D1")
    assert view.preview("eye@A2") == ((), ("A2", "B2"), ())


def test_a_view_of_other_rules_is_refused():
    with pytest.raises(InputError, match="under other rules"):
        small("per_turn: 2").count(given=played("")[0].view(0))


@pytest.mark.slow
def test_a_count_that_needs_the_game_played_again_is_a_marked_estimate_on_a_large_board():
    rules = straight(10, 10, [5, 4, 3, 3, 2], more="shots { per_turn: 2 announce: totals }")
    game = Game(rules, *rules.sample(2, seed=1))
    game.fire("A1")
    game.fire("J10")
    found = rules.count(given=game.view(0), timeout=8)
    assert not found.exact
    assert found.count == pytest.approx(_with_as_many_hits(rules, game.view(0)), rel=0.1)


def _with_as_many_hits(rules, view):
    hits = sum(heard.hit for heard in view.fired[0].replies)
    corners = [(a, b) for a in ".#" for b in ".#" if (a + b).count("#") == hits]
    boards = ([a + "?" * 9, *["?" * 10] * 8, "?" * 9 + b] for a, b in corners)
    return sum(rules.count(given=board).count for board in boards)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda r: r["moves"][0].update(variables={"trips": 2}), "move 1 .* wrong `variables`"),
        (lambda r: r["moves"][0].update(told=[]), "move 1 .* wrong `told`"),
        (lambda r: r.update(ending="win"), "ending is wrong"),
    ],
)
def test_an_untrue_record_of_version_2(change, message):
    record = played(SAILING, "sail@B1>C1")[0].to_json()
    change(record)
    with pytest.raises(fleetrules.WrongRecord, match=message):
        Game.from_json(record)


def test_a_record_of_version_2_still_opens():
    game = Game.load(ROOT / "tests/play/record_v2.json")
    assert [made.move for made in game.moves] == ["sail@B1>C1", "A1", "A1", "B1"]
    assert [made.replies[0].say for made in game.moves[1:]] == ["Miss", "Hit", "Hit"]
    assert game.view(0).variables == {"trips": 1}


def test_shoot_takes_the_shooters_board():
    rules = small('on miss: say "{own.s1.top}"')
    mine = ["...B", "....", "AA.."]
    assert [rules.shoot(BOARD, "D1", own=own)[0].say for own in (None, mine)] == ["3", "1"]
    with pytest.raises(InputError, match="the shooter's board: the board is invalid"):
        rules.shoot(BOARD, "D1", own=["....", "....", "AA.."])


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ('check: hits == 0 shoot "A1": "Hit" check: hits == 1', ""),
        ('shoot "A1": "Hit" check: hits == 2', "`hits == 2` does not hold after A1; `hits` is 1"),
        ('own: ["...B", "....", "AA.."] check: own.s1.top == 1', ""),
        ("check: own.s1.top == 1", "`own.s1.top == 1` does not hold at the start"),
    ],
)
def test_checks_in_a_rule_file(steps, message):
    shots = "shots { var hits = 0 also on hit: set hits = hits + 1 }"
    test = f'test "t" {{ board: {json.dumps(BOARD)} {steps} }}'
    (outcome,) = straight(4, 3, [2, 1], more=f"{shots} {test}").test()
    assert (outcome.verdict, outcome.message) == ("failed" if message else "passed", message)


def test_a_weapon_is_lost_with_its_ship():
    rules = load("advanced_mission")
    board = ["AAAAA.....", "BBBB......", "CCC.......", "DDD.......", "EE........"] + ["." * 10] * 5
    game = Game(rules, board, board)
    for move in ("B1", "J1", "B2", "J2", "B3", "J3", "B4"):
        assert "bomb" in game.view(1).weapons
        game.fire(move)
    assert "bomb" not in game.view(1).weapons
    with pytest.raises(MoveError, match="only while your battleship is afloat"):
        game.fire("bomb@E5")
