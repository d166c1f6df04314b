"""`hunt` and `odds` use an ability where it is worth more than a shot, and `random` at times."""

from random import Random

import pytest

import fleetrules
from fleetrules import Game
from fleetrules.search.chooser import weighing
from tests.fixtures import house, pad

BOARD = pad("AAAAA", "", "BBBB", "", "CCC", "", "DDD", "", "EE")
REPAIR = "ability a: aim own, uses 1 on a: repair union(s for s in own if overlaps(s, cell))"
LAY = "var m = nowhere ability a: aim everywhere - own, uses 1 on a: set m = m | cell"
MINE = f"{LAY} on miss if overlaps(cell, theirs.m):"
FLAG = "var up = false ability a: uses 1 on a: set up = true"
both_bots = pytest.mark.parametrize("bot", ["hunt", "odds"])


def under(shots):
    return house(f"shots {{ {shots} }}", "classic")


def after_hits(shots, cells="", seed=1):
    """The first player's view, once the second has hit these cells and the first only water."""
    game, hits = Game(under(shots), BOARD, BOARD, seed=seed), cells.split()
    water = (f"{row}{column}" for row in "JHF" for column in range(1, 11))
    while hits or game.turn == 1:
        game.fire(hits.pop(0) if game.turn == 1 and hits else next(water))
    return game.view(0)


def choices(bot, view):
    return {fleetrules.bot(bot)(view, Random(seed)) for seed in range(5)}


def uses(bot, view):
    """Whether the bot uses the ability, for each of a few seeds."""
    return {move.partition("@")[0] == "a" for move in choices(bot, view)}


def test_random_uses_an_ability_now_and_then():
    view = after_hits("ability a")
    moves = [fleetrules.bot("random")(view, Random(seed)) for seed in range(200)]
    assert 5 < moves.count("a") < 50


@both_bots
@pytest.mark.parametrize(
    "shots",
    [
        "ability a on a: win",
        "ability a on a: reveal ships",
        "ability a: aim everywhere on a: reveal around(cell)",
        "ability a: aim everywhere on a: strike row(cell)",
        "ability a on a: shoot again 2",
        "var c = nowhere ability a on a: roll c in ships, reveal c",
        "var n = 0 ability a on a: roll n in 2..6, shoot again (n)",
        "var guns = 1 per_turn: guns ability a: uses 1 on a: set guns = 2",
        "var n = 0 ability a on a: set n = n + 1 on turn if n == 3: win",
        "var n = 0 ability a on a: set n = n + 1 ability b: if n >= 2 on b: win",
        f"{FLAG} weapon w: covers everywhere, if up",
        f'per_turn: 5 {MINE} say "Mine!", skip turn',
        f'per_turn: 5 announce: after {MINE} say "Mine!", skip turn',
        f"{MINE} lose",
        f"{FLAG} also on miss if theirs.up: skip turn",
        f"{FLAG} on turn if theirs.up: lose",
    ],
)
def test_an_ability_that_helps_is_used_at_once(bot, shots):
    assert uses(bot, after_hits(shots)) == {True}


@both_bots
@pytest.mark.parametrize(
    "shots",
    [
        "ability a",
        'ability a on a: tell "Hello"',
        "ability a on a: shoot again",
        "ability a on a: expose own",
        "var n = 0 ability a on a: roll n in 1..3, shoot again 9 also on a if n == 1: lose",
        REPAIR,
        f'{MINE} say "Mine!", skip turn',
        f'per_turn: 5 {MINE} say "Mine!"',
        f"per_turn: 5 {MINE} shoot again 3",
        f'per_turn: 5 limit: 50 {MINE} say "Mine!", skip turn',
        f'per_turn: 5 {MINE} say "Mine!", skip turn on turn: set m = nowhere',
        f"{FLAG} also on miss if theirs.up: skip turn on turn: set up = false",
    ],
)
def test_an_ability_that_is_not_worth_a_shot_is_left_alone(bot, shots):
    assert uses(bot, after_hits(shots)) == {False}


@both_bots
@pytest.mark.parametrize(
    "shots",
    [
        "on a: roll x in 1..20 also on a if x == 1: shoot again 5",
        "on a: roll x in 1..6 var die = 1 per_turn: die on turn: roll die in 1..20",
    ],
)
def test_an_ability_is_not_used_for_a_few_lucky_rolls_in_its_trials(bot, shots):
    game = Game(under(f"var x = 0 ability a {shots}"), BOARD, BOARD, seed=1)
    game.fire("C2")
    while game.turn == 1:
        game.fire(game.view(1).untried[-1])
    assert "a" not in {fleetrules.bot(bot)(game.view(0), Random(seed)) for seed in range(12)}


@both_bots
def test_the_repair_that_costs_the_rival_most_is_chosen(bot):
    view = after_hits(REPAIR, "A1 A2 C1 C2 C3 E1")
    assert choices(bot, view) <= {"a@C1", "a@C2", "a@C3", "a@C4"}


@both_bots
@pytest.mark.parametrize(
    ("shots", "hits", "is_used"),
    [
        ("", "A1", False),
        ("", "A1 A2", True),
        ("", "I1 I2", False),
        ("also on hit: shoot again", "A1 A2 A3", False),
        ("per_turn: 1 if goes_first else 4", "A1 A2 A3", False),
        ("per_turn: 4 if goes_first else 1", "A1", True),
        ("limit: 50", "A1 A2", True),
    ],
)
def test_a_repair_is_made_if_it_costs_the_rival_more_time_than_it_takes(bot, shots, hits, is_used):
    assert uses(bot, after_hits(f"{REPAIR} {shots}", hits)) == {is_used}


@both_bots
def test_a_choice_does_not_depend_on_the_rolls_to_come(bot):
    shots = "var n = 0 ability a on a: roll n in 1..2 also on a if n == 1: win"
    views = [after_hits(shots, seed=seed) for seed in range(4)]
    assert len({fleetrules.bot(bot)(view, Random(1)) for view in views}) == 1


@both_bots
@pytest.mark.parametrize(
    "shots",
    [
        "ability a on a: shoot again 2",
        "ability a on a: shoot again, reveal ships",
        "var n = 1 per_turn: n announce: after repeat: miss ability a on a: set n = min(n + 1, 9)",
    ],
)
def test_an_ability_without_limit_does_not_stall_the_game(bot, shots):
    game = Game(under(shots), BOARD, BOARD)
    game.play_bots([fleetrules.bot(bot)] * 2, Random(1))
    assert (game.ending, game.tools_used) == ("defeat", {"a"})
    assert game.move_count < 200


@both_bots
def test_a_tool_is_tried_on_the_rivals_own_kinds_where_no_layout_is_found(bot, monkeypatch):
    monkeypatch.setattr(weighing, "_STEPS", 0)
    rules = house(
        "fleet { tender: line 2, count 0 if goes_first else 1 } "
        "shots { ability a on a: shoot again (3 * count(tender)) }",
        "classic",
    )
    assert uses(bot, Game(rules, *rules.fleets(1)[:-1]).view(0)) == {True}
