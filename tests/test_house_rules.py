"""The shipped house rules: each plays alone as released, and keeps its promise in company."""

import json
import random
from itertools import combinations

import pytest

import fleetrules
from tests.fixtures import BUILT_INS, EXAMPLES, ROOT, load, pad, swept
from tests.promises import FOR_MORE_PLAYERS, PROMISES, Table

GAMES = ("classic", "russian")
RECORDS = ROOT / "tests/released/f1be7b3/records"
RELEASED = [path.stem for path in EXAMPLES if (RECORDS / f"{path.stem}.json").exists()]
# The house rules whose promises `russian` makes by itself.
IN_RUSSIAN = ("extra_shot", "no_touching")
# The pairs that are refused, each with the cause that the error names.
REFUSED = {
    ("arsenal", "weapon_shop"): "`bomb`",
    ("artillery", "salvo"): "`strike`",
    ("blast_mines", "salvo"): "`backfire`",
    ("dice", "flagship"): "`per_turn`",
    ("dice", "salvo"): "`per_turn`",
    ("extra_shot", "salvo"): "`shoot again`",
    ("flagship", "salvo"): "`per_turn`",
    ("hint", "random_hint"): "`hint`",
    ("one_call", "salvo"): "`shoot again`",
    ("salvo", "weapon_shop"): "`set`",
    ("three_players", "two_teams"): "`players`",
}
# The pairs that are not left to the slow tier. Between them they have every house rule.
QUICK = {
    ("classic", "aliens", "no_crossing"),
    ("classic", "arsenal", "rocks"),
    ("classic", "dice", "random_hint"),
    ("classic", "extra_shot", "mines"),
    ("classic", "extra_shot", "sliding"),
    ("classic", "handicap", "salvo"),
    ("classic", "hint", "sonar"),
    ("classic", "islands", "no_touching"),
    ("classic", "minelayer", "salvo"),
    ("classic", "mines", "salvo"),
    ("classic", "no_crossing", "sliding"),
    ("classic", "one_call", "two_teams"),
    ("classic", "open_water", "wrapped"),
    ("classic", "repairs", "three_players"),
    ("classic", "rocks", "sliding"),
    ("classic", "rocks", "sonar"),
    ("classic", "salvo", "young_captain"),
    ("classic", "silent", "weapon_shop"),
    ("russian", "aliens", "young_captain"),
    ("russian", "artillery", "silent"),
    ("russian", "bent_ships", "no_crossing"),
    ("russian", "blast_mines", "spy_mines"),
    ("russian", "flagship", "rocks"),
    ("russian", "mines", "weapon_shop"),
}


def pairs(are_refused):
    for game in GAMES:
        for pair in combinations(sorted(PROMISES), 2):
            is_refused = pair in REFUSED or (game == "russian" and "salvo" in pair)
            if is_refused == are_refused:
                marks = () if is_refused or (game, *pair) in QUICK else pytest.mark.slow
                yield pytest.param(game, pair, id="+".join((game, *pair)), marks=marks)


def played(rules, fleets, bot, seed):
    game, rng = fleetrules.Game(rules, *fleets, seed=seed), random.Random(seed)
    for player in game.bot_turns(*range(rules.players)):
        game.fire(fleetrules.bot(bot)(game.view(player), rng))
    return game


def keeps_promises(table, game, *chosen):
    """Those of the game count too. A check for two is made with only two of the players."""
    for_two = table
    if table.rules.players > 2:
        rules = fleetrules.loads(table.rules.source, params={"players": 2, "teams": 2})
        for_two = Table(rules, table.fleets[:2])
    for name in (*chosen, *(IN_RUSSIAN if game == "russian" else ())):
        PROMISES[name](table if name in FOR_MORE_PLAYERS else for_two)


def errors(*entries):
    with pytest.raises(fleetrules.RuleError) as caught:
        fleetrules.load(list(entries))
    return [found.message for found in caught.value.diagnostics]


def names(message, *words):
    return all(f"`{word}`" in message for word in words)


def test_every_house_rule_has_a_promise_and_is_in_a_quick_pair():
    assert sorted(PROMISES) == sorted(fleetrules.house_rules())
    assert {name for _, *pair in QUICK for name in pair} == set(PROMISES)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("name", PROMISES)
def test_a_promise_is_kept_only_with_its_rule(game, name):
    if game == "russian" and name in IN_RUSSIAN:
        PROMISES[name](Table(load(game)))
    else:
        with pytest.raises((AssertionError, fleetrules.MoveError)):
            PROMISES[name](Table(load(game)))
    if (game, name) != ("russian", "salvo"):
        keeps_promises(Table(load(f"{game}+{name}")), game, name)


@pytest.mark.parametrize(("game", "pair"), list(pairs(are_refused=False)))
def test_a_pair_keeps_both_promises_and_is_played_to_the_end(game, pair):
    fleets = None
    for order in (pair, pair[::-1]):
        table = Table(fleetrules.load([game, *order]), fleets)
        keeps_promises(table, game, *pair)
        fleets = table.fleets
        assert played(table.rules, fleets, "hunt", 1).ending in ("defeat", "backfire")


@pytest.mark.parametrize(("game", "pair"), list(pairs(are_refused=True)))
def test_a_pair_is_refused_by_name(game, pair):
    for order in (pair, pair[::-1]):
        found = errors(game, *order)
        if pair in REFUSED:
            assert any(names(message, *pair) and REFUSED[pair] in message for message in found)
        else:
            assert all(names(message, "salvo", game, "shoot again") for message in found)


@pytest.mark.slow
def test_all_that_do_not_clash_play_together():
    clashing = ("salvo", "arsenal", "flagship", "hint", "three_players")
    chosen = [name for name in PROMISES if name not in clashing]
    table = Table(fleetrules.load(["classic", *chosen]))
    assert played(table.rules, table.fleets, "hunt", 1).over


def test_the_three_sorts_of_mines_add_their_effects():
    sorts = ("mines", "blast_mines", "spy_mines")
    keeps_promises(Table(fleetrules.load(["russian", *sorts])), "russian", *sorts)


@pytest.mark.parametrize(
    ("entries", "shots"),
    [
        ("salvo+handicap", 6),
        ("salvo+mines", 5),
        ("salvo+rocks", 5),
        ("salvo+young_captain", 6),
        ("russian+flagship+handicap", 5),
    ],
)
def test_the_shots_of_the_first_turn(entries, shots):
    assert Table(load(entries)).game().shots_left == shots


def test_a_hint_follows_ships_that_slide():
    board = pad("AAAAA", "BBBB", "CCC", "DDD", "EE")
    game = fleetrules.Game(load("classic+hint+sliding"), board, board)
    for move in ("A1", "J1", "A6", "J2", "J1", "slide@A1>A2"):
        game.fire(move)
    # The carrier has taken its damage along to A2.
    assert game.fire("J2")[0].say == "Miss (try A3)"


@pytest.mark.parametrize("name", ["mines", "blast_mines", "spy_mines"])
def test_the_number_of_mines_is_a_param(name):
    table = Table(fleetrules.load(["classic", name], params={"mines_each": 5}))
    assert len(table.decoys("mine")) == 5


@pytest.mark.parametrize("game", ["classic", "russian", "salvo", "hexagonal", "kaisen"])
@pytest.mark.parametrize("spare", [0, 3])
def test_the_number_of_spare_ships_is_a_param(game, spare):
    rules = fleetrules.load([game, "young_captain"], params={"spare": spare})
    first, second, _ = rules.fleets(1)
    assert (len(first.ships) - len(second.ships), rules.fleets_differ) == (spare, spare > 0)


def test_a_house_rule_fits_only_if_each_players_fleet_can_be_placed():
    strait = fleetrules.loads("ruleset strait extends classic board { width: 20 height: 2 }")
    fits = {rule.name: rule.fits for rule in strait.options().house_rules}
    assert (fits["aliens"], fits["young_captain"]) == (False, True)


@pytest.mark.parametrize("name", [*BUILT_INS, *(path.stem for path in EXAMPLES)])
def test_no_shipped_file_has_a_lint_finding(name):
    assert load(name).lint() == []


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_an_example_is_fit_for_a_settings_screen(path):
    rules = load(path)
    assert rules.description
    assert "russian" not in rules.description.lower()
    assert all(f'param {name} "' in rules.source for name in rules.params)


def released(name):
    """The record of a finished game, and the rules as they were when it was played."""
    record = json.loads((RECORDS / f"{name}.json").read_text(encoding="utf-8"))
    return record, fleetrules.loads(record["rules"])


def course_of(game, path):
    """Each move with its replies and effects, the result, and all that the players were shown."""
    game.save(path)
    record = json.loads(path.read_text(encoding="utf-8"))
    shown = [game.view(player).received for player in (0, 1)]
    return record["moves"], record["winner"], record["ending"], shown


@pytest.mark.parametrize("name", swept(RELEASED))
def test_alone_it_accepts_the_boards_that_it_did(name):
    _, old = released(name)
    found = fleetrules.diff(old, load(name))
    assert (found.relation, found.replies) == ("equivalent", None)
    assert old.params.items() <= load(name).params.items()


@pytest.mark.parametrize("name", RELEASED)
def test_alone_it_replays_a_released_game(name, tmp_path):
    record, _ = released(name)
    path = tmp_path / "game.json"
    path.write_text(json.dumps(record | {"rules": load(name).source}), encoding="utf-8")
    game = fleetrules.Game.load(path)
    assert (game.over, game.winner) == (True, record["winner"])


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 6))]
)
@pytest.mark.parametrize("name", RELEASED)
@pytest.mark.slow
def test_alone_it_plays_a_seeded_game_as_it_did(name, seed, tmp_path):
    _, old = released(name)
    fleets = [fleet.to_json() for fleet in old.sample(2, seed, uniform=False)]
    before, now = (played(rules, fleets, "random", seed) for rules in (old, load(name)))
    assert course_of(now, tmp_path / "now.json") == course_of(before, tmp_path / "before.json")
