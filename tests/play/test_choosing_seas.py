"""With more than two players, `hunt`, `odds` and `hint` choose the rival as well as the cell."""

from collections import Counter
from random import Random

import pytest

import fleetrules
from fleetrules import Game
from tests.fixtures import straight

BOARD = [".....", ".###.", ".....", ".....", "....."]
both_bots = pytest.mark.parametrize("bot", ["hunt", "odds"])
all_bots = pytest.mark.parametrize("bot", ["random", "hunt", "odds"])


def after(moves="", shots="", players=3):
    rules = straight(5, 5, [3], more=f"shots {{ players: {players} {shots} }}")
    game = Game(rules, *[BOARD] * players)
    for move in moves.split():
        game.fire(move)
    return game


def choices(bot, view, count=12):
    moves = [fleetrules.bot(bot)(view, Random(seed)) for seed in range(count)]
    assert all(map(view.allows, moves))
    return moves


def targets(moves):
    return {move.partition(":")[0] for move in moves}


@all_bots
def test_no_seat_is_favoured(bot):
    counts = Counter(move[0] for move in choices(bot, after(players=4).view(0), 150))
    assert sorted(counts) == ["1", "2", "3"]
    assert min(counts.values()) > 30


@both_bots
@pytest.mark.parametrize(("moves", "sea"), [("1:C2 0:E5 0:A5", 1), ("1:E5 2:C2 0:A5", 2)])
def test_a_wounded_ship_is_finished_whoever_hit_it(bot, moves, sea):
    beside = {f"{sea}:{cell}" for cell in ("B2", "D2", "C1", "C3")}
    assert set(choices(bot, after(moves).view(0))) <= beside


def test_odds_finishes_a_ship_before_it_takes_a_better_chance_elsewhere():
    water = [f"2:{c}{r}" for c in "ABCDE" for r in "1345"]
    view = after(" ".join(["1:C2", *water]), "per_turn: 30").view(0)
    assert view.against(2).chances()["C2"] == 1 > max(view.against(1).chances().values())
    assert targets(choices("odds", view)) == {"1"}


def test_odds_searches_where_its_chance_is_best():
    assert targets(choices("odds", after("2:A1 2:E5 0:A5").view(0))) == {"2"}


@all_bots
def test_no_shot_goes_at_a_teammate_or_at_a_player_who_is_out(bot):
    game = after("1:B2 1:C2 1:D2", "teams: 2 per_turn: 9", players=4)
    assert targets(choices(bot, game.view(0))) == {"3"}


@all_bots
def test_a_view_against_one_rival_is_fired_at_that_rival(bot):
    assert targets(choices(bot, after("1:C2 0:E5 0:A5").view(0).against(2))) == {"2"}


@all_bots
@pytest.mark.parametrize("shots", ["teams: 2", "target: next"])
def test_a_view_against_a_player_who_cannot_be_fired_at_still_gives_a_legal_move(bot, shots):
    assert choices(bot, after(shots=shots, players=4).view(0).against(2))


@both_bots
def test_under_next_only_the_next_rival_counts(bot):
    view = after("B2 C2 E5", "target: next").view(0)
    assert set(choices(bot, view)) <= {"A2", "C2", "B1", "B3"}


def test_under_all_odds_calls_the_cell_with_the_best_sum():
    view = after("E1 D4 B4", "target: all").view(0)
    sums = Counter(view.against(1).chances())
    sums.update(view.against(2).chances())
    assert all(sums[cell] == pytest.approx(max(sums.values())) for cell in choices("odds", view))


@both_bots
def test_under_all_a_call_may_be_for_one_sea_alone(bot):
    # Player 1 has hit player 2's ship, with a call that did not strike their own.
    assert set(choices(bot, after("E5 C2 A5", "target: all").view(0))) <= {"B2", "D2", "C1", "C3"}


@both_bots
def test_a_weapon_goes_at_the_sea_where_it_does_most(bot):
    shots = "weapon w: line 3, uses 1"
    assert {move[:4] for move in choices(bot, after("1:E5 2:C2 0:A5", shots).view(0))} == {"2:w@"}


@both_bots
def test_an_ability_is_judged_at_the_sea_of_the_next_rival(bot):
    shots = "ability spy on spy: reveal ships"
    assert set(choices(bot, after("1:E5 2:C2 0:A5", shots).view(0))) == {"spy"}
    assert "spy" not in choices(bot, after("spy 2:C2 0:A5 2:E5 0:A4 0:A3", shots).view(0))


@both_bots
def test_an_ability_that_defeats_every_rival_beats_a_call_that_hits_them_all(bot):
    game = after("B2 C2", "target: all per_turn: 3 ability coup on coup: win", players=6)
    assert set(choices(bot, game.view(0))) == {"coup"}


@both_bots
def test_what_another_player_does_is_not_taken_for_the_bots_own_idle_move(bot):
    shots = "weapon ping: line 1, scan weapon peek: line 1, scan on peek: reveal ships"
    view = after("1:E5 2:ping@A5 1:ping@A5", shots).view(0)
    assert all("peek@" in move for move in choices(bot, view))


@pytest.mark.parametrize(("shots", "sea"), [("", 2), ("target: next", 1), ("target: all", 2)])
def test_a_hint_says_whose_sea_its_chances_are_for(shots, sea):
    view = after("E5 C2 A5" if shots else "1:E5 2:C2 0:A5", shots).view(0)
    hint = fleetrules.hint(view)
    assert (hint.sea, hint.chances) == (sea, view.against(sea).chances())
    assert view.allows(hint.move)
    assert hint.move.rpartition(":")[2] in hint.chances


def test_a_hint_for_a_view_against_one_rival_is_about_that_rival():
    game = after("1:E5 2:C2 0:A5")
    hint = fleetrules.hint(game.view(0).against(1))
    assert (hint.move[:2], hint.sea) == ("1:", 1)
    assert fleetrules.hint(game.view(1).against(0)).sea == 0


def test_a_hint_in_a_game_of_two_is_for_the_other_sea():
    game = after(players=2)
    assert [fleetrules.hint(game.view(player)).sea for player in (0, 1)] == [1, 0]


@pytest.mark.parametrize("more", ["", "2:B2 2:C2 2:D2"])
def test_a_hint_has_no_move_for_a_player_who_waits_or_is_out(more):
    game = after(f"1:B2 1:C2 1:D2 {more}", "per_turn: 9")
    for player in {0, 1, 2} - {game.turn}:
        hint = fleetrules.hint(game.view(player))
        assert hint.move is None
        assert hint.chances == game.view(player).against(hint.sea).chances()
