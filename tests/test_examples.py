"""The programs in examples/game, run as their readers would run them."""

import subprocess
import sys

import pytest

import fleetrules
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
    for told in ("no board found", "has no room; the rule", "touches the boat", "shot already"):
        assert told in done.stdout
    assert done.stdout.endswith("Player 1 wins.\n")


@pytest.mark.parametrize("ruleset", [None, "salvo", "hexagonal", "planes"])
@pytest.mark.slow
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


OWN_CONFIG = """\
# For Sundays
ruleset = "pond.rules"  # Ours
paths = ["."]

[settings]
limit = 9
"""


@pytest.fixture
def config(tmp_path):
    (tmp_path / "pond.rules").write_text(POND + 'shots { on hit: say "Hit", shoot again }')
    (tmp_path / "fleetrules.toml").write_text(OWN_CONFIG)
    return tmp_path / "fleetrules.toml"


def test_the_settings_screen_chooses_what_two_players_play(config):
    typed = ["salvo", "slavo", "handicap", "sonar", "extra = -1", "extra = two", "extra = 2", ""]
    done = run("settings.py", config.parent, typed)
    assert (done.returncode, done.stderr) == (0, "")
    for told in ("[-] salvo", "named slavo", "not -1", "whole number, or", "[x] sonar"):
        assert told in done.stdout
    chosen = OWN_CONFIG.replace('"pond.rules"', '["pond.rules", "handicap", "sonar"]')
    assert config.read_text() == chosen + "\n[params]\nextra = 2\n"
    played = run("two_players.py", config.parent, [""])
    assert played.stdout.startswith("pond_handicap_sonar: ")


@pytest.mark.slow
def test_a_house_rule_that_is_turned_off_takes_its_params_along(config):
    params = "[params]\nextra = 2\nmines_each = 2  # Few\n"
    config.write_text(f'ruleset = "classic+handicap+mines"\n{params}')
    run("settings.py", config.parent, ["handicap", "mines_each=1"])
    kept = 'ruleset = ["classic", "mines"]\n[params]\nmines_each = 1  # Few\n'
    assert config.read_text() == kept
    assert fleetrules.load(config=config).params == {"mines_each": 1}


@pytest.mark.parametrize(
    ("text", "typed", "cause"),
    [
        ('ruleset = "handicap"\nparams = { extra = 2 }\n', "extra = 3", "cannot keep"),
        ('ruleset = "handicap"\n[settings]\nextra = 2\n', "extra = 3", "[settings]"),
        ('ruleset = [\n  "classic",  # Ours\n]\n', "sonar", "cannot keep"),
        ('[tool.fleetrules]\nruleset = "russian"\n', "sonar", "cannot keep"),
    ],
)
@pytest.mark.slow
def test_the_settings_screen_refuses_to_lose_anything(config, text, typed, cause):
    config.write_text(text)
    done = run("settings.py", config.parent, [typed])
    assert (cause in done.stdout, done.stderr, config.read_text()) == (True, "", text)


@pytest.mark.parametrize("ruleset", ["small.rules", "kaisen"])
@pytest.mark.slow
def test_the_heat_map_bot_beats_chance(tmp_path, ruleset):
    text = "ruleset small board { width: 6 height: 6 } fleet { a: line 4 b: line 3 }"
    (tmp_path / "small.rules").write_text(text)
    done = run("heatmap_bot.py", configured(tmp_path, ruleset), arguments=["10"])
    assert done.stdout.endswith(("won 90% of 10 games.\n", "won 100% of 10 games.\n")), done
