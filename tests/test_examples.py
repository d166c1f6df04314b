"""The programs in examples/game, run as their readers would run them."""

import subprocess
import sys

import pytest

from tests.fixtures import ROOT

GAME = ROOT / "examples/game"
POND = "ruleset pond board { width: 4 height: 3 } fleet { cruiser: line 3 boat: line 1 }\n"


def run(program, folder, typed=(), arguments=()):
    command = [sys.executable, str(GAME / program), *arguments]
    lines = "".join(f"{line}\n" for line in typed)
    return subprocess.run(command, cwd=folder, input=lines, capture_output=True, encoding="utf-8")


def configured(folder, ruleset):
    (folder / "fleetrules.toml").write_text(f'ruleset = "{ruleset}"\n')
    return folder


def test_two_players_place_their_ships_and_play(tmp_path):
    (tmp_path / "pond.rules").write_text(POND + "adjacency { touch: never }")
    first = ["hello", "cruiser A2 h", "cruiser A1 h", "boat D2", "boat D3", ""]
    turns = ["A1", "D1", "A1 B1", "D2", "C1", "A2", "A3"]
    # An empty line answers each request to press Enter.
    typed = ["", *first, "", "A1 C1", "boat A3", ""]
    typed += [line for turn in turns for line in ("", "", *turn.split())]
    done = run("two_players.py", configured(tmp_path, "pond.rules"), typed)
    assert (done.returncode, done.stderr) == (0, "")
    for told in ("no board found", "no room under `adjacency`", "touches the boat", "shot already"):
        assert told in done.stdout
    assert done.stdout.endswith("Player 1 wins.\n")


@pytest.mark.parametrize("ruleset", [None, "salvo", "hexagonal", "planes"])
def test_two_players_under_the_rules_of_the_config(tmp_path, ruleset):
    # Whoever's turn it is, each cell comes up again until both have shot it.
    cells = [f"{column}{row}" for column in "ABCDEFGHIJ" for row in range(1, 11)]
    folder = configured(tmp_path, ruleset) if ruleset else GAME
    done = run("two_players.py", folder, [*[""] * 4, *cells * 200])
    assert done.stdout.startswith(f"{ruleset or 'russian'}: ")
    assert done.stdout.endswith(" wins.\n")


def test_two_players_may_leave():
    done = run("two_players.py", GAME, [""])
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


@pytest.mark.parametrize("ruleset", ["small.rules", "kaisen"])
def test_the_heat_map_bot_beats_chance(tmp_path, ruleset):
    text = "ruleset small board { width: 6 height: 6 } fleet { a: line 4 b: line 3 }"
    (tmp_path / "small.rules").write_text(text)
    done = run("heatmap_bot.py", configured(tmp_path, ruleset), arguments=["10"])
    assert done.stdout.endswith(("won 90% of 10 games.\n", "won 100% of 10 games.\n")), done
