"""`simulate` with more players, teams, unequal fleets, dice and abilities."""

import copy
import itertools
import json
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

import fleetrules
from fleetrules import BoardError, BotError, Game, InputError, InvalidBoard, simulate
from fleetrules.simulation import dealing, running
from tests.play.test_simulate import POND, listed, pond, spying

UNEQUAL = """ruleset unequal
board { width: 4, height: 4 }
param spare = 1
fleet { boat: line 2  raft: line 1, count spare if player == 1 else 0 }
shots { players: 3 }
"""
DIE = "var die = 1 per_turn: die on turn: roll die in 1..6"


def anywhere(view, rng):
    return rng.choice(view.legal_moves)


def first_move(view, rng):
    return view.legal_moves[0]


def named(names):
    """For each of the names, a bot that moves at random."""
    bots = [lambda view, rng: anywhere(view, rng) for _ in names]
    for bot, name in zip(bots, names, strict=True):
        bot.__name__ = name
    return bots


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize(
    ("players", "teams", "bots"), [(3, 3, 3), (4, 2, 2), (4, 2, 4), (5, 2, 2), (6, 3, 6)]
)
def test_the_figures_are_those_of_the_listed_games(players, teams, bots, swap):
    rules = pond(f"players: {players} teams: {teams} limit: 9")
    names = list("abcdef"[:bots])
    found, games = listed(rules, 24, 1, bots=named(names), swap=swap)
    won = [game for game in games if game["winner"] is not None]
    wins = Counter(game["winner"] for game in won)
    assert (found.games, found.draws.value) == (24, (24 - len(won)) / 24)
    assert [team.players for team in found.teams] == [
        [player for player in range(players) if player % teams == team] for team in range(teams)
    ]
    assert [team.wins.value for team in found.teams] == [wins[t] / 24 for t in range(teams)]
    assert [t.balance.value for t in found.teams] == [wins[t] / len(won) for t in range(teams)]
    assert [seat.wins for seat in found.seats] == [
        found.teams[player % teams].wins for player in range(players)
    ]
    assert (found.first_wins, found.balance) == (found.teams[0].wins, found.teams[0].balance)

    def winning_shots(game, among):
        seats = zip(game["seats"], game["shots"], strict=True)
        return [n for name, n in list(seats)[game["winner"] :: teams] if name in among]

    assert found.histogram == Counter(sum(winning_shots(game, names)) for game in won)
    assert [bot.name for bot in found.bots] == names
    for bot in found.bots:
        shots = [sum(own) for game in won if (own := winning_shots(game, [bot.name]))]
        assert bot.wins.value == len(shots) / 24
        if shots:
            assert bot.mean_shots.value == pytest.approx(statistics.mean(shots))


def test_the_json_has_teams_only_with_more_than_two_players():
    two, three = simulate(POND, 2, 1, vary="players=2,3", bots=anywhere)
    assert [team.wins for team in two.teams] == [seat.wins for seat in two.seats]
    assert ("teams" in two.to_json(), len(three.to_json()["teams"])) == (False, 3)


def test_a_bot_for_a_team_has_all_of_its_seats():
    _, games = listed(pond("players: 5 teams: 2"), 2, 1, bots=named("ab"), swap=True)
    assert ["".join(game["seats"]) for game in games] == ["ababa", "babab"]


def test_rotated_bots_get_each_seat_with_its_fleet():
    seen = [[], [], []]
    bots = [spying(each, anywhere) for each in seen]
    found = simulate(fleetrules.loads(UNEQUAL), 4, 1, bots=bots, swap=True)
    assert found.games == 6
    for deal in (slice(0, 3), slice(3, 6)):
        assert dict(seen[0][deal]) == dict(seen[1][deal]) == dict(seen[2][deal])
        assert sorted(dict(seen[0][deal])) == [0, 1, 2]
    assert seen[0][:3] != seen[0][3:]


@pytest.mark.parametrize(
    ("shots", "options", "told"),
    [
        ("players: 3", {"bots": ["hunt"] * 2}, "or 3 bots for the seats, not 2"),
        ("players: 4 teams: 2", {"bots": ["hunt"] * 3}, "2 bots for the teams, or 4"),
        ("players: 3", {"bots": ["hunt"] * 3, "solo": True}, "`solo` takes one bot, or two"),
        ("players: 3", {"bots": ["hunt"] * 3, "vary": "players=3,4"}, "players=4 .* not 3"),
    ],
)
def test_a_wrong_number_of_bots_is_refused_before_any_game(shots, options, told):
    shares = []
    with pytest.raises(InputError, match=told):
        simulate(pond(shots), progress=shares.append, **options)
    assert shares == []


def test_a_bot_alone_sinks_the_fleet_of_every_rival():
    found, games = listed(pond("players: 4 teams: 2"), 6, 1, bots=first_move, solo=True)
    assert {(game["winner"], game["ending"]) for game in games} == {(0, "defeat")}
    assert found.histogram == Counter(game["shots"][0] for game in games)
    # That is more shots than one sea has cells.
    assert found.bots[0].mean_shots.value > 16
    assert [team.balance for team in found.teams] == [None, None]


def dealt(rules, n, **options):
    """The fleets of each seat, game by game."""
    seen = []
    simulate(rules, n, 1, bots=spying(seen, anywhere), **options)
    return [[fleet for player, fleet in seen if player == seat] for seat in range(rules.players)]


def test_each_seat_has_a_fleet_of_its_own_player_s(monkeypatch):
    monkeypatch.setattr(dealing, "_BLOCK", 8)
    rules = fleetrules.loads(UNEQUAL)
    for asked in (rules, rules.for_player(1)):
        seats = dealt(asked, 20)
        assert [{len(fleet.ships) for fleet in fleets} for fleets in seats] == [{1}, {2}, {1}]


def test_fleets_that_hardly_differ_are_drawn_independently():
    rules = fleetrules.loads(
        "ruleset t board { width: 5, height: 5 } fleet { boat: line 2 }"
        ' rule corner: goes_first or not overlaps(ships, "E5")'
    )
    first, second = dealt(rules, 40)
    assert sum(str(a) == str(b) for a, b in zip(first, second, strict=True)) < 6


def test_a_player_without_a_layout_is_named():
    with pytest.raises(fleetrules.Impossible, match="player 1"):
        simulate(fleetrules.loads(UNEQUAL, params={"spare": 15}), 2)


def test_given_boards_have_each_of_many_seats_once_a_round():
    rules = pond("players: 3")
    boards = rules.sample(4, 1, unique=True)
    seats = dealt(rules, 8, fleets=boards)
    assert [Counter(fleets) for fleets in seats] == [dict.fromkeys(boards, 2)] * 3
    assert all(len(set(table)) == 3 for table in zip(*seats, strict=True))


@pytest.mark.parametrize(
    "form", [str, lambda board: json.dumps(board.to_json())], ids=["grid", "json"]
)
def test_a_given_board_goes_to_the_players_for_whom_it_is_valid(form):
    rules = fleetrules.loads(UNEQUAL)
    plain, spared = (rules.for_player(n).sample(2 + n, 1, unique=True) for n in (0, 1))
    text = "\n\n".join(map(form, [*spared, *plain]))
    assert [set(fleets) for fleets in dealt(rules, 6, fleets=text)] == [
        set(plain),
        set(spared),
        set(plain),
    ]
    assert simulate(rules, 1, fleets=text, bots=anywhere).boards == 5


def test_given_boards_must_serve_every_player_and_each_some_player():
    rules = fleetrules.loads(UNEQUAL)
    with pytest.raises(BoardError, match="no board that is valid for players 0 and 2"):
        simulate(rules, fleets=rules.for_player(1).sample(2, 1))
    with pytest.raises(InvalidBoard, match="board 2 .* for player 1") as caught:
        simulate(rules, fleets="AA..\n....\n....\n....\n\nA...\n....\n....\n....")
    assert len(caught.value.violations) == 1


def rolls(seed, draws=0, **options):
    """The first rolls of each game, under a bot that takes so many numbers from `rng` a move."""
    seen = []

    def bot(view, rng):
        rng.getrandbits(32 * draws)
        if not view.fired:
            seen.append(view.variables["die"])
        return view.untried[0]

    simulate(pond(DIE), 30, seed, bots=bot, **options)
    return seen


def test_rolls_follow_from_the_seed_and_not_from_what_the_bots_draw():
    assert rolls(1) == rolls(1, draws=3) != rolls(2)
    assert set(rolls(1)) == {1, 2, 3, 4, 5, 6}


def test_a_bot_s_generator_does_not_foretell_a_roll():
    guesses, outcomes = [], []

    def seer(view, rng):
        if view.player == 0 and view.shots_left == view.variables["die"] and view.round < 3:
            if view.round == 1:
                twin = copy.copy(rng)
                guesses.append([twin.choice(range(1, 7)) for _ in range(4)])
                outcomes.append([view.variables["die"]])
            else:
                outcomes[-1].append(view.variables["die"])
        return view.untried[0]

    simulate(pond(DIE), 60, 1, bots=seer)
    for guess, roll in itertools.product(range(4), (0, -1)):
        assert sum(g[guess] == o[roll] for g, o in zip(guesses, outcomes, strict=True)) < 25


@pytest.mark.parametrize("options", [{}, {"swap": True}, {"solo": True}], ids=str)
def test_a_game_with_dice_repeats_on_any_executor_and_alone(monkeypatch, options):
    rules = fleetrules.loads(UNEQUAL.replace("players: 3", f"players: 3 {DIE}"))
    play = partial(listed, rules, 9, 5, bots=anywhere, **options)
    found, games = play()
    monkeypatch.setattr(running, "_TASK_SECONDS", 1e-9)
    with ThreadPoolExecutor(3) as executor:
        assert play(executor=executor) == (found, games)
    assert [play(replay=game["seed"])[1][0] for game in games] == games


def test_the_last_game_of_the_table_that_plays_most_can_be_replayed():
    play = partial(listed, POND, 2, 1, bots=anywhere, swap=True, vary="players=2,3")
    found, games = play()
    assert [run.games for run in found] == [2, 3]
    assert play(replay=games[-1]["seed"])[1][-1] == games[-1]


def test_a_bot_s_error_leads_to_its_view_with_dice_and_unequal_fleets():
    rules, last = fleetrules.loads(UNEQUAL.replace("players: 3", f"players: 3 {DIE}")), []

    def failing(view, rng):
        last.append(view)
        return "2:A1" if view.round == 2 else anywhere(view, rng)

    with pytest.raises(BotError, match="as player 2") as caught:
        simulate(rules, 20, 1, bots=(anywhere, anywhere, failing))
    error = caught.value
    game = Game(rules, *error.fleets, seed=error.seed)
    for move in error.moves:
        game.fire(move)
    assert game.view(2) == last[-1]


def test_an_ability_that_was_never_used_is_named():
    rules = pond('players: 3 ability pray: uses 1 ability rest: uses 1 on pray: say "Amen"')

    def pious(view, rng):
        return "pray" if "pray" in view.abilities else first_move(view, rng)

    assert simulate(rules, 2, 1, bots=pious).unused == ["rest"]


def test_the_fairest_value_is_even_for_every_seat_and_not_only_for_the_first():
    # Whoever rolls a 1 wins at once. With `heavy`, the last player's wins go to the second.
    rules = fleetrules.loads(
        POND.source
        + """param heavy = false
        shots {
            players: 3
            var die = 0
            on turn: roll die in 1..3 - player
            also on turn if die == 1 or (heavy and player == 1): win
        }"""
    )
    heavy, even = simulate(rules, 300, 1, vary="heavy=true,false", bots=first_move)
    assert heavy.first_wins == even.first_wins
    assert [(run.fairest, run.may_be_fairest) for run in (heavy, even)] == [
        (False, False),
        (True, True),
    ]


def test_each_number_of_players_is_held_to_its_own_even_share():
    # Each of five players wins one game in five. Of two players, the first wins one in three.
    rules = pond(
        """var die = 0
        on turn: roll die in 1..5 - player
        also on turn if die == 1 and round == 1: win
        also on turn if round == 2 and (player == 1 or die == 1): win"""
    )
    two, five = simulate(rules, 400, 1, vary="players=2,5", bots=first_move)
    assert five.balance.high < two.balance.low < two.balance.high < 0.5
    assert (two.fairest, five.fairest) == (False, True)


@pytest.mark.parametrize(
    ("vary", "teams"), [("teams=2..4", [2, 3, 4]), ("target=chosen,next,all", [4, 4, 4])]
)
def test_the_settings_of_the_table_can_be_varied(vary, teams):
    found = simulate(pond("players: 4"), 4, 1, vary=vary)
    assert [len(run.teams) for run in found] == teams
    assert sum(run.fairest for run in found) == 1
