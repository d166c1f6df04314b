"""`--player`, which says whose fleet a command is about."""

from pathlib import Path

import pytest

from tests.api.test_players import BOARDS, DICE, POND, POND_TEXT, PUZZLE

CALLS = [
    "check second.txt",
    "spots boat",
    "shoot second.txt A1",
    "judge codeforces contest.txt",
    "count",
    "heatmap",
    "sample",
    "sample --breaking moored",
    "enumerate -n 1",
    "prove count(boat)==1",
    "suite --out made -n 4",
    "solve puzzle.txt",
    "puzzle",
]


@pytest.fixture
def pond(cli):
    contest = "1\n" + BOARDS[1].replace("#", "*").replace(".", "0")
    files = {"first.txt": BOARDS[0], "second.txt": BOARDS[1], "contest.txt": contest}
    for name, text in (files | {"pond.rules": POND_TEXT, "puzzle.txt": PUZZLE}).items():
        Path(name).write_text(text)
    return lambda call: cli(*call.split(), "-r", "pond.rules")


@pytest.mark.parametrize("call", CALLS)
def test_a_command_about_boards_needs_the_option(pond, call):
    refused, answered = pond(call), pond(f"{call} --player 1")
    assert (refused.status, refused.out, "`--player N`" in refused.err) == (2, "", True)
    assert answered.status == 0
    assert "pond for player 1" in answered.out + answered.err or answered.out == "YES\n"


def test_probe_needs_it_too(pond, cli):
    refused = cli("probe", "-r", "pond.rules", "--", "true")
    assert (refused.status, "`--player N`" in refused.err) == (2, True)
    assert cli("probe", "-r", "pond.rules", "--player", 2, "--", "true").err.count("player 2") == 1


def test_each_player_gets_their_own_answer(pond):
    for player in (0, 1):
        statuses = [
            pond(f"check {name}.txt --player {player}").status for name in ("first", "second")
        ]
        assert statuses == [player, 1 - player]
        (counted,) = pond(f"count --json --player {player}").objects
        assert counted["count"] == POND.for_player(player).count().count
        (shown,) = pond(f"rules show --json --player {player}").objects
        assert (shown["player"], shown["fleet"][1]["max"]) == (player, 2 - player)


@pytest.mark.parametrize(("value", "cause"), [(2, "0 and 1"), (-1, "0 and 1"), ("one", "integer")])
def test_a_wrong_player_is_refused(cli, value, cause):
    run = cli("count", "-r", "classic", "--player", value)
    assert (run.status, cause in run.err) == (2, True)


def test_alike_fleets_take_the_option_and_do_not_mention_it(cli):
    call = ["sample", "-r", "russian", "--seed", 1]
    assert cli(*call, "--player", 1) == cli(*call)


def test_another_players_puzzle_says_which_option_to_give(pond):
    Path("made.txt").write_text(pond("puzzle --player 0 --seed 1").out)
    assert pond("solve made.txt --player 0").err == ""
    assert "--player" in pond("solve made.txt --player 1").err


def test_shoot_takes_a_seed(cli):
    Path("dice.rules").write_text(DICE.source)
    run = cli("shoot", "-r", "dice.rules", "--seed", 7, "--json", "-", "D1", stdin=BOARDS[1])
    assert run.objects == [reply.to_json() for reply in DICE.shoot(BOARDS[1], "D1", seed=7)]
