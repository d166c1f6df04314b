import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import fleetrules
from fleetrules import Game
from fleetrules.budget import Budget
from fleetrules.search.chooser import weighing
from tests.fixtures import BUILT_INS, EXAMPLES, house, load, optional, pad, straight, swept

TOTALS = house("shots { per_turn: 3 announce: totals }", "classic")
MUTE = house('shots { on miss: say "..." on hit: say "..." on sunk: say "..." }', "classic")
CATALOGUE = [*swept([*BUILT_INS, *EXAMPLES]), TOTALS, MUTE]


@pytest.fixture
def rules(request):
    return request.param if isinstance(request.param, fleetrules.Rules) else load(request.param)


@pytest.mark.parametrize("bots", [("odds", "hunt"), ("hunt", "random")])
@pytest.mark.parametrize("rules", CATALOGUE, indirect=True, ids=repr)
def test_bots_finish_and_never_rule_out_the_truth(rules, bots):
    fleets, rng = rules.fleets(2)[:-1], random.Random(2)
    game = Game(rules, *fleets, seed=2)
    while not game.over:
        assert len(game.moves) < 3_000
        view = game.view(game.turn)
        game.fire(fleetrules.bot(bots[game.turn % 2])(view, rng))
    if view.ship_moves:
        return
    sea = view.rivals[0]
    problem, truth = view.against(sea)._belief().problem(Budget()), fleets[sea]._ships
    allowed = {problem.ships[index] for domain in problem.domains for index in domain}
    assert allowed.issuperset(truth)
    assert all(problem.tally_test(tally)(truth) for tally in problem.tallies)


@pytest.mark.parametrize("name", ["hunt", "odds"])
@pytest.mark.parametrize("seed", range(3))
def test_no_shot_where_no_ship_can_be(name, seed):
    board = pad("###.###.#.", "", "##.##.##.#", "", "#.#", "", "", "", "..####")
    game, rng = Game(load("russian"), board, board), random.Random(seed)
    game.fire("D9")
    game.fire("E9")
    while not game.over:
        bot = fleetrules.bot(name if game.turn == 0 else "random")
        game.fire(bot(game.view(game.turn), rng))
    assert not {f"{c}{r}" for c in "CDEF" for r in (8, 10)} & set(game.view(1).incoming)


@pytest.mark.parametrize(
    ("name", "tools"), [("kaisen", {"sail"}), ("advanced_mission", {"bomb", "sonar"})]
)
def test_odds_beats_random_with_its_weapons_and_moves(name, tools):
    rules, rng, won, used = load(name), random.Random(1), 0, set()
    fleets, bots = rules.sample(11, seed=1), [fleetrules.bot("random"), fleetrules.bot("odds")]
    for first, second in pairwise(fleets):
        game = Game(rules, first, second)
        while not game.over:
            game.fire(bots[game.turn](game.view(game.turn), rng))
        won += game.winner == 1
        used |= {made.move.partition("@")[0] for made in game.moves if made.player == 1}
    assert won >= 8
    assert tools <= used


@pytest.mark.parametrize(
    "name", ["dice", "repairs", "minelayer", "aliens", "young_captain", "random_hint", "two_teams"]
)
def test_odds_beats_random_from_each_seat(name):
    rules = load(name)
    for seat in range(rules.players):
        bots = [fleetrules.bot("odds" if n == seat else "random") for n in range(rules.players)]
        game = Game(rules, *rules.fleets(seat)[:-1], seed=seat)
        game.play_bots(bots, random.Random(seat))
        assert game.winner == seat % rules.teams


def test_odds_takes_the_likeliest_cell_over_whole_fleets():
    rules = straight(5, 4, [3, 2, 2])
    game = Game(rules, *rules.sample(2, seed=1))
    (heard,) = game.fire("B2")
    game.fire("A1")
    heat = rules.heatmap(given=["?????", f"?{'.#'[heard.say == 'Hit']}???", "?????", "?????"]).cells
    heat[1][1] = 0
    move = fleetrules.bot("odds")(game.view(0), random.Random(1))
    assert heat[int(move[1]) - 1]["ABCDE".index(move[0])] == max(map(max, heat))


@pytest.mark.slow
def test_the_figures_are_the_same_on_any_executor():
    alone = fleetrules.simulate(load("russian"), 35, seed=4)
    assert sum(alone.histogram.values()) == 35
    assert alone.first_wins.low < alone.first_wins.value < alone.first_wins.high
    assert alone != fleetrules.simulate(load("russian"), 35, seed=5)
    with ThreadPoolExecutor(3) as executor:
        assert fleetrules.simulate(load("russian"), 35, seed=4, executor=executor) == alone


@pytest.mark.slow
def test_a_dask_cluster():
    distributed = optional("distributed")
    cluster = distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    )
    with cluster, distributed.Client(cluster) as client:
        found = fleetrules.simulate(load("salvo"), 25, seed=4, executor=client.get_executor())
    assert found == fleetrules.simulate(load("salvo"), 25, seed=4)


@pytest.mark.parametrize(
    "shots",
    [
        "weapon a: line 3, scan weapon b: line 2, scan weapon c: line 1, scan",
        "per_turn: 1000 repeat: miss announce: after",
    ],
)
def test_a_long_game_is_not_taken_for_an_endless_one(shots):
    found = fleetrules.simulate(
        straight(4, 4, [2], more=f"shots {{ {shots} }}"), 5, 1, bots=("random", "random")
    )
    assert sum(found.histogram.values()) == 5
    assert found.shots_to_win.low is None


def test_a_bot_of_ones_own_and_an_unfair_rule():
    def in_order(view, rng):
        return view.untried[0]

    found = fleetrules.simulate(straight(2, 1, [2]), 20, seed=1, bots=(in_order, in_order))
    assert (found.first_wins.value, found.draws.value, found.histogram) == (1, 0, {2: 20})
    assert (round(found.first_wins.low, 3), found.shots_to_win.value) == (0.839, 2)


@pytest.mark.parametrize("bot", ["random", "hunt", "odds"])
def test_games_that_cannot_end_are_reported(bot):
    endless = straight(3, 3, [2], more="shots { repeat: miss defeat: false }")
    with pytest.raises(fleetrules.Impossible, match="does not end"):
        fleetrules.simulate(endless, 5, bots=(bot, bot))


@pytest.fixture
def no_beam(monkeypatch):
    monkeypatch.setattr(weighing, "_STEPS", 0)


@pytest.mark.slow
def test_without_the_beam_odds_still_beats_hunt(no_beam):
    found = fleetrules.simulate(load("classic"), 60, 1, bots=("odds", "hunt"))
    assert found.first_wins.low > 0.5


@pytest.mark.parametrize("rules", CATALOGUE, indirect=True, ids=repr)
def test_without_the_beam_odds_finishes(no_beam, rules):
    game = Game(rules, *rules.fleets(1)[:-1], seed=1)
    game.play_bots([fleetrules.bot("odds")] * rules.players, random.Random(1))
    assert game.over
