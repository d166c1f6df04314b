"""`fleetrules simulate`: bots from files, boards from files, the file of games, and the table."""

import importlib
import json
import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import fleetrules
from fleetrules.cli import main
from tests.cli.test_full_disk import files, room_for
from tests.processes import COMMAND

POND = """ruleset pond
board { width: 4, height: 4 }
fleet { cruiser: line 3  boat: line 2 }
param extra = 0
shots { per_turn: 1 + extra if goes_first else 3 }
"""
BOTS = """\
def aim(view, rng):
    import gunnery
    return gunnery.first(view)

def careless(view, rng):
    return 1 / 0 if rng.random() < 0.02 else view.untried[0]

depth = 3
"""


@pytest.fixture
def simulate(cli, monkeypatch):
    """Runs the command on a small game, in a folder with bots that are forgotten afterwards."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("pond.rules").write_text(POND)
    Path("mybot.py").write_text(BOTS)
    Path("gunnery.py").write_text("def first(view): return view.untried[0]")
    yield lambda *more, **options: cli(
        "simulate", "-r", "pond.rules", "-n", 20, "--seed", 1, *more, **options
    )
    for module in ("mybot", "gunnery"):
        sys.modules.pop(module, None)


def test_a_bot_in_the_current_folder_finds_the_files_beside_it(simulate):
    (found,) = simulate("--bot", "mybot:aim", "--bot", "random", "--swap", "--json").objects
    bots = (lambda view, rng: view.untried[0], "random")
    expected = fleetrules.simulate(fleetrules.loads(POND), 20, 1, bots=bots, swap=True).to_json()
    expected["bots"][0]["name"] = "mybot:aim"
    assert found == expected


def test_each_folder_has_its_own_bot_and_its_own_files_beside_it(simulate, monkeypatch):
    def shots():
        return fleetrules.simulate(fleetrules.loads(POND), 6, 1, bots="mybot:aim").histogram

    first, home = shots(), Path.cwd()
    Path("other/empty").mkdir(parents=True)
    Path("other/mybot.py").write_text(BOTS)
    Path("other/gunnery.py").write_text("def first(view): return 'Z9'")
    monkeypatch.chdir("other")
    with pytest.raises(fleetrules.BotError, match="Z9"):
        shots()
    monkeypatch.chdir("empty")
    with pytest.raises(fleetrules.InputError, match="no module `mybot`"):
        shots()
    monkeypatch.chdir(home)
    assert shots() == first


def test_a_bot_that_was_reloaded_plays_in_its_new_form(simulate):
    assert simulate("--bot", "mybot:aim").status == 0
    Path("mybot.py").write_text("def aim(view, rng): return 'Z9'")
    importlib.reload(sys.modules["mybot"])
    assert "Z9" in simulate("--bot", "mybot:aim").err


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_what_a_bot_prints_stays_out_of_the_json(simulate, jobs):
    Path("talker.py").write_text(
        "print('loaded')\ndef aim(view, rng): return print('aiming') or view.untried[0]"
    )
    command = [*COMMAND, "simulate", "-r", "pond.rules", "-n", "2", "--bot", "talker:aim"]
    command += ["--json", "--games", "-", "--jobs", str(jobs)]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    assert [json.loads(line).get("game") for line in run.stdout.splitlines()] == [1, 2, None]
    assert "loaded" in run.stderr and "aiming" in run.stderr


@pytest.mark.parametrize(
    ("bot", "named"),
    [
        ("nobot:aim", "no module `nobot`"),
        ("mybot:aimm", "did you mean `aim`"),
        ("mybot:depth", "no function"),
        ("mybot.py:aim", "`mybot:aim`"),
        ("mybot:", "`mybot:aim`"),
        ("needy:aim", "No module named 'absent_library' (needy.py:2)"),
        ("broken:aim", "broken.py, line 1"),
        ("leaving:aim", "SystemExit"),
    ],
)
def test_a_bot_that_does_not_load(simulate, bot, named):
    Path("needy.py").write_text("\nimport absent_library")
    Path("broken.py").write_text("def aim(:")
    Path("leaving.py").write_text("raise SystemExit")
    run = simulate("--bot", bot)
    assert (run.status, named in run.err, run.out) == (2, True, "")


def test_the_advice_after_a_bot_s_failure_plays_that_game_and_shows_the_traceback(simulate):
    run = simulate("--bot", "mybot:careless")
    *told, advice = run.err.splitlines()
    assert (run.status, "mybot.py:6" in told[0], "Traceback" in run.err) == (2, True, False)
    again = simulate("--bot", "mybot:careless", *advice.split("`")[1].split())
    assert (again.status, again.err.splitlines()[-2:]) == (2, told)
    assert "line 6, in careless" in again.err
    assert "line 6, in careless" in simulate("--bot", "mybot:careless", "-v").err


@pytest.mark.slow
@pytest.mark.parametrize("bot", ["mybot:aim", "mybot:careless"])
def test_jobs_change_neither_a_game_nor_an_error(simulate, bot):
    Path("boards.txt").write_text("AAA.\n....\nBB..\n....\n\n.BB.\n....\n....\nAAA.")
    options = ["--bot", bot, "--bot", "hunt", "--swap", "--fleets", "boards.txt", "--games", "-"]
    assert simulate(*options, "--jobs", 2) == simulate(*options)


@pytest.mark.slow
@pytest.mark.parametrize(
    "method", [m for m in multiprocessing.get_all_start_methods() if m != "fork"]
)
def test_workers_that_were_started_elsewhere_find_the_bot(simulate, monkeypatch, method):
    rules = fleetrules.loads(POND)
    Path("bots").mkdir()
    Path("bots/mybot.py").write_text(BOTS.replace("1 / 0", "view.untried[-1]"))
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        pool.submit(int).result()
        monkeypatch.chdir("bots")
        found = fleetrules.simulate(rules, 6, 1, bots="mybot:careless", executor=pool)
    assert found == fleetrules.simulate(rules, 6, 1, bots="mybot:careless")


@pytest.mark.parametrize("form", ["grid", "json", "npy"])
def test_fleets_are_read_as_sample_writes_them(simulate, monkeypatch, form):
    with open("boards", "w") as file, monkeypatch.context() as patched:
        patched.setattr(sys, "stdout", file)
        assert main.run(["sample", "-r", "pond.rules", "-n", "7", "--format", form]) == 0
    (found,) = simulate("--fleets", "boards", "--json").objects
    assert found["boards"] == 7
    piped = simulate("--fleets", "-", "--vary", "extra=0,1", stdin=Path("boards").read_bytes())
    assert "only for the 7 boards" in piped.out


def test_fleets_with_other_marks_and_an_invalid_one(simulate):
    Path("boards.txt").write_text("AAAw\nwwww\nBBww\nwwww\n")
    assert simulate("--fleets", "boards.txt", "--water", "w").status == 0
    Path("boards.txt").write_text("AAA.\n....\nBB..\n....\n\nAAA.\n....\n....\n....\n")
    run = simulate("--fleets", "boards.txt")
    assert (run.status, "boards.txt:6" in run.err, "boat" in run.err) == (2, True, True)


def test_the_file_of_games_has_those_of_every_column(simulate):
    Path("games.jsonl").write_text("older")
    assert simulate("--games", "games.jsonl", "-r", "russian", "-n", 2).status == 0
    games = list(map(json.loads, Path("games.jsonl").read_text().splitlines()))
    assert [game["ruleset"] for game in games] == ["pond", "pond", "russian", "russian"]
    assert simulate("--games", "-", "-n", 2, "--json").objects[:2] == games[:2]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ("--games games.jsonl --bot mybot:careless", "careless"),
        ("--games games.jsonl --vary boat=1,9", "boat=9"),
        ("--games games.jsonl --fleets absent.txt", "absent.txt"),
        ("--games boards.txt --fleets ./boards.txt", "would be lost"),
        ("--games pond.rules", "would be lost"),
        ("--games mybot.py --bot mybot:aim", "would be lost"),
        ("--games absent/games.jsonl", "absent/games.jsonl"),
        ("--games .", "regular file"),
        ("--games 500", "-n 500"),
        ("--vary extra=1 --vary width=5", "once"),
    ],
)
def test_a_failure_changes_no_file(simulate, options, named):
    Path("games.jsonl").write_text("older")
    Path("boards.txt").write_text("AAA.\n....\nBB..\n....")
    before = files()
    run = simulate(*options.split())
    assert (run.status in (1, 2), named in run.err, files()) == (True, True, before)


@pytest.mark.parametrize("games", [2, 100])
def test_a_full_disk_keeps_the_older_games(simulate, games):
    Path("games.jsonl").write_text("older")
    before = files()
    with room_for(100):
        run = simulate("--games", "games.jsonl", "-n", games)
    assert (run.status, "games.jsonl" in run.err, files()) == (2, True, before)


SLEEPY = """\
import time

def aim(*_):
    try:
        print(flush=True)
        time.sleep(60)
    except BaseException:
        {}
    time.sleep(60)
    print("The signal was lost.")
"""


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("reaction", ["raise", "pass", "raise ValueError"])
def test_a_signal_keeps_the_older_games_and_is_not_blamed_on_the_bot(simulate, number, reaction):
    Path("games.jsonl").write_text("older")
    Path("sleepy.py").write_text(SLEEPY.format(reaction))
    before = files()
    command = [*COMMAND, "simulate", "--bot", "sleepy:aim", "--games", "games.jsonl"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        command, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}, **pipes
    ) as run:
        run.stderr.readline()
        run.send_signal(number)
        assert (run.wait(), run.stderr.read(), files()) == (128 + number, b"", before)


def labels(table):
    return [line.partition("   ")[0] for line in table.splitlines()[3:] if "   " in line]


def test_the_table_marks_the_fairest_value(simulate):
    out = simulate("--vary", "extra=0,2,15", "-n", 100, "--bot", "mybot:aim").out
    assert out.splitlines()[2].split() == ["extra=0", "extra=2", "(fairest)", "extra=15"]
    assert "rule out" not in out
    assert "rule out extra=" in simulate("--vary", "extra=2,3").out


def test_columns_that_a_terminal_has_no_room_for_go_below(simulate, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    rows = [row for row in simulate("--vary", "extra=0..4").out.splitlines() if "wins" in row]
    assert [row.count("(") for row in rows] == [2, 2, 1]


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ("--set extra=15", "the first player has an edge"),
        ("--set extra=-1", "the second player has an edge"),
        ("--set extra=2 --set equal_turns=true", "no edge"),
        ("--set per_turn=0", "every game was a draw"),
        ("--set per_turn=0 --vary extra=1,2", "no value is the fairest"),
        ("--bot hunt --bot random", "--swap"),
        ("--solo --bot hunt --bot random --set limit=14", "that both bots sank"),
        ("--solo --set players=3", "every rival"),
        ("--solo --set limit=1", "no game was won"),
    ],
)
def test_what_the_figures_come_to_is_said(simulate, options, told):
    assert told in simulate(*options.split()).out


def test_the_rows_of_bots(simulate):
    assert "hunt wins" not in simulate().out
    assert {"hunt 1 wins", "hunt 2 wins", "draws"} < set(labels(simulate("--swap").out))
    alone = labels(simulate("--solo", "--bot", "hunt", "--bot", "random").out)
    assert alone[::3] == ["hunt wins", "random wins", "difference, hunt less random"]


def test_an_unused_weapon_is_named_with_the_values_that_allow_it(simulate):
    Path("pond.rules").write_text(POND.replace("3 }\n", "3 weapon bomb: line 2, if extra > 0 }"))
    out = simulate("--bot", "mybot:aim", "--vary", "extra=0,1").out
    assert "Under pond with extra=1 the bots never used `bomb`" in out


def table(simulate, shots, *options):
    Path("pond.rules").write_text(POND.partition("shots")[0] + f"shots {{ {shots} }}")
    return simulate(*options).out


@pytest.mark.parametrize(
    ("shots", "told"),
    [
        ("players: 3", "no edge for any of the 3 players"),
        ("players: 4 teams: 2", "no edge for either team"),
        ("players: 4 teams: 2 on turn if player == 3: win", "team 1 (players 1 and 3) has an edge"),
        ("players: 3 on turn if player == 1: win", "1 has an edge, and players 0 and 2 are at a"),
        ("players: 3 per_turn: 0", "every game was a draw"),
    ],
)
def test_the_verdict_on_a_larger_table(simulate, shots, told):
    assert told in table(simulate, shots)


def test_a_share_that_luck_can_explain_among_six_is_no_edge(simulate):
    shots = (
        "players: 6 var die = 0 on turn: roll die in 1..6 - player also on turn if die == 1: win"
    )
    outs = [table(simulate, shots, "--seed", seed, "--bot", "random") for seed in range(8)]
    assert any("luck alone" in out and "no edge" in out for out in outs)


@pytest.mark.parametrize(
    ("shots", "options", "rows"),
    [
        ("players: 3", "", ["player 0", "player 1", "player 2"]),
        ("players: 3", "--swap", ["player 0", "player 1", "player 2"]),
        ("players: 4 teams: 2", "--bot hunt --bot random", ["team 0 (hunt)", "team 1 (random)"]),
        (
            "players: 3 teams: 2",
            "--bot hunt --bot random --bot hunt --swap",
            ["team 0", "team 1", "hunt 1", "random", "hunt 2"],
        ),
        ("players: 3", "--vary teams=2,3", [f"player or team {n}" for n in range(3)]),
    ],
)
def test_the_rows_of_a_larger_table(simulate, shots, options, rows):
    found = labels(table(simulate, shots, "-n", 3, *options.split()))
    assert [row.removesuffix(" wins") for row in found if row.endswith(" wins")] == rows


def test_tables_of_different_sizes_stand_side_by_side(simulate):
    lines = table(simulate, "", "--vary", "players=2,3", "--swap", "-n", 4).splitlines()
    assert lines[0].startswith("4 to 6 games")
    assert [line.count("(") for line in lines[3:6]] == [2, 2, 1]
    assert lines[6].split()[-2:] == ["50.0%", "33.3%"]
