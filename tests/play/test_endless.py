"""Bots never play on without end, in a simulation or at the terminal."""

from pathlib import Path
from random import Random

import pytest

import fleetrules
from tests.fixtures import house, straight

HUGE = 999_999_999_999
ENDLESS = {
    f"per_turn: {HUGE} announce: after": "`per_turn`",
    f"per_turn: 1 if goes_first else {HUGE} announce: totals": "`per_turn`",
    f"per_turn: {HUGE} announce: after reach: everywhere": "`per_turn`",
    f"per_turn: {HUGE} defeat: false": "`defeat`",
    f"limit: {HUGE} defeat: false": "lower the `limit`",
    "per_turn: 0 if goes_first else 1 defeat: false": "set a `limit`",
}


def pond(shots):
    return straight(3, 3, [2], more=f"shots {{ repeat: miss {shots} }}")


@pytest.mark.parametrize(("shots", "cause"), ENDLESS.items())
def test_a_simulation_names_the_cause_within_a_few_hundred_moves(shots, cause):
    moves = []

    def counted(view, rng):
        moves.append(fleetrules.bot("hunt")(view, rng))
        assert len(moves) < 500
        return moves[-1]

    with pytest.raises(fleetrules.Impossible, match=f"endless.*{cause}"):
        fleetrules.simulate(pond(shots), 1, 1, bots=(counted, counted))


def test_a_held_back_turn_without_end_is_reported_before_its_first_shot():
    rules = house(f"shots {{ repeat: miss per_turn: {HUGE} announce: after }}", "classic")
    game = fleetrules.Game(rules, *rules.sample(2, seed=1))
    with pytest.raises(fleetrules.Impossible, match="endless"):
        next(game.bot_turns(0))


@pytest.mark.parametrize(
    "shots",
    [
        f"per_turn: {HUGE}",
        f"per_turn: {HUGE} announce: after reach: everywhere - shot",
        "per_turn: 1 if goes_first else 600 announce: after",
        "limit: 300 defeat: false",
    ],
)
def test_a_game_that_does_end_is_played_to_its_end(shots):
    assert fleetrules.simulate(pond(shots), 1, 1).games == 1


@pytest.mark.parametrize("shots", [*ENDLESS][1::4])
def test_the_bot_at_the_terminal_stops(cli, shots):
    Path("pond.rules").write_text(pond(shots).source)
    run = cli("play", "-r", "pond.rules", "--bot", "hunt", stdin="A1")
    assert (run.status, "is endless" in run.err) == (1, True)


def played(rules, bot):
    game = fleetrules.Game(rules, *rules.fleets(1)[:-1], seed=1)
    game.play_bots([fleetrules.bot(bot)] * rules.players, Random(1))
    return game


@pytest.mark.parametrize("bot", ["random", "hunt", "odds"])
@pytest.mark.parametrize("players", [2, 3])
def test_a_game_with_repairs_without_limit_ends(bot, players):
    shots = f"shots {{ players: {players} ability fix on fix: repair own }}"
    game = played(straight(5, 5, [4, 3], more=shots), bot)
    assert (game.ending, game.tools_used) == ("defeat", {"fix"})


@pytest.mark.parametrize("players", [2, 6])
def test_a_fleet_that_heals_each_turn_is_named_as_the_cause(players):
    rules = pond(f"players: {players} target: next on turn: repair own")
    game, rng = fleetrules.Game(rules, *rules.fleets(1)[:-1]), Random(1)
    with pytest.raises(fleetrules.Impossible, match=r"endless.*`repair`"):
        game.play_bots([fleetrules.bot("random")] * players, rng)
    assert max(game.moves_made) < 200


def test_one_player_may_take_their_time_over_each_of_five_rivals():
    shots = "players: 6 target: next repeat: miss per_turn: 1 if goes_first else 0"
    rules = straight(3, 3, [2], more=f"shots {{ {shots} ability wait }}")
    game = fleetrules.Game(rules, *rules.fleets(1)[:-1])
    for count, _ in enumerate(game.bot_turns(0)):
        view = game.view(0)
        game.fire("wait" if count % 10 else view.against(view.rivals[0]).untried[0])
    assert game.winner == 0
    assert game.move_count > 200
