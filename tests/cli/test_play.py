"""What `play` tells a person of the shot rules."""

import json
import re
from pathlib import Path

import pytest

import fleetrules

POND = "ruleset pond board { width: 4 height: 1 } fleet { boat: line 2 }\n"
# Both boats lie on A1 and B1, so the bot's fleet is known.
ANCHORED = POND + 'rule anchored: overlaps(ships, "A1")\n'


@pytest.fixture
def play(cli):
    def run(shots, *typed, rules=ANCHORED, options=()):
        Path("pond.rules").write_text(f"{rules}shots {{ {shots} }}")
        return cli("play", "-r", "pond.rules", "--seed", 1, *options, stdin="\n".join(typed))

    return run


def test_aim_weapons_and_variables(play):
    shots = 'var gold = 2 var seen = "D1" reach: "A1:B1" weapon bomb: line 1, aim "C1", uses 2'
    run = play(shots, "D1", "moves", "moves bomb")
    for line in ("Round 1. Gold: 2. Seen: D1.", "go to: A1 B1", "bomb may be aimed at: C1"):
        assert line in run.out
    assert "Your move (1 shot; bomb (2)): A1 B1 bomb@C1\n" in run.out
    assert "D1 is out of reach" in run.err


def test_what_the_bot_tells_is_shown_and_its_replies_are_not(play):
    out = play('on hit: say "secret", tell "Got you"', "D1").out
    assert "The bot tells you: Got you" in out
    assert "secret" not in out


def test_a_lost_turn(play):
    assert (
        "You lose a turn."
        in play("on miss: skip turn", "D1", rules=ANCHORED.replace("e 2", "e 3")).out
    )


@pytest.mark.parametrize(
    ("shots", "typed", "ending"),
    [
        ("", ["A1", "B1"], "The bot's fleet is defeated. You win!\n"),
        ("on hit: win", ["A1"], "You have met a rule that wins. You win!\n"),
        ("on miss: lose", ["D1"], "You have met a rule that loses. The bot wins.\n"),
        ("on miss: backfire own", ["D1"], "A backfire has defeated your fleet. The bot wins.\n"),
        ("on hit: win, lose", ["A1"], "Both sides are defeated. It is a draw.\n"),
        ("limit: 1", ["D1"], "0 for you and 0 for the bot. It is a draw.\n"),
    ],
)
def test_why_the_game_ended(play, shots, typed, ending):
    assert play(shots, *typed).out.endswith(ending)


def test_a_game_with_a_moved_ship_is_resumed(play, cli):
    Path("mine.txt").write_text("##..")
    options = "--fleet", "mine.txt", "--save", "game.json"
    play("repeat: damage move sail: own, uses 2", "sail@A1>B1", rules=POND, options=options)
    out = cli("play", "--resume", "game.json", stdin="quit").out
    assert "Your ships: boat on B1\nYour move (1 shot; sail (1)):" in out
    assert cli("replay", "game.json").status == 0


def test_shoot_with_ones_own_board(cli):
    Path("pond.rules").write_text(POND + 'shots { on miss: say "{own.boat.left}" }')
    Path("mine.txt").write_text("..##")
    run = cli("shoot", "-r", "pond.rules", "--own", "mine.txt", "-", "D1", stdin="##..")
    assert run.out == "D1: 3\n"
    run = cli("shoot", "-r", "pond.rules", "--own", "-", "mine.txt", "A1", stdin=".##.")
    assert run.out == "A1: 2\n"
    assert "only one of the two" in cli("shoot", "-r", "pond.rules", "--own", "-", "-", "A1").err


HARBOUR = """\
ruleset harbour board { width: 4 height: 3 } adjacency { touch: never }
fleet { cruiser: line 3  boat: line 1, count 1..2, named "Rowing Boat" }
"""


def placed(play, *typed):
    run = play("", *typed, "quit", rules=HARBOUR, options=["--place", "--save", "game.json"])
    ships = fleetrules.Game.load("game.json").fleets[0].ships
    return run, [" ".join(ship.cells) for ship in ships]


def test_ships_are_placed_one_at_a_time(play):
    run, ships = placed(play, "a2 h", "what", "done", "cruser a1 h", "a1,h", "d2", "A3", "done")
    assert ships == ["A1 B1 C1", "A3"]
    for told in ("has no room; the rule", "cruiser is missing", "touches", "boat, or `done`"):
        assert told in run.out
    assert "`what` names no cell" in run.err
    assert "`cruser`; did you mean `cruiser`?" in run.err


def test_spots_are_picked_by_number_and_taken_back(play):
    typed = ["rowing boat D3", "undo", "boat A3", "B1", "2", "hint", "1"]
    assert placed(play, *typed)[1] in (["B1 C1 D1", "A3", cell] for cell in ("C3", "D3"))


def test_the_rest_is_placed_on_request(play):
    assert placed(play, "D1 D3", "finish")[1][0] == "D1 D2 D3"


def test_leaving_while_placing_saves_nothing(play):
    assert play("", "A1 h", options=["--place", "--save", "x.json"], rules=HARBOUR).status == 0
    assert not Path("x.json").exists()


def test_a_hint_makes_no_move(play):
    out = play("", "A1", "hint", "quit").out
    assert "Try B1.\nThe likeliest cells, as an estimate: B1 100%\n" in out
    assert "You fire at B1" not in out


def test_a_hint_that_is_not_certain_is_not_rounded_to_all(play):
    shots = "repeat: damage move sail: own, uses 0"
    assert "B1 >99%" in play(shots, "A1", "hint", "quit").out


TORPEDO = "weapon torpedo: covers ray(cell, right, ships - shot) - edge"


@pytest.mark.parametrize(
    ("shots", "said"),
    [
        (TORPEDO, " and strike nothing."),
        (f'{TORPEDO} on torpedo: say "Away"', " and strike nothing: Away."),
        (
            "weapon torpedo: covers nowhere repeat: miss per_turn: 2 announce: after",
            " and strike nothing.",
        ),
        ("weapon torpedo: covers nowhere, scan", ": 0."),
        ("weapon torpedo: line 1", ": Miss."),
    ],
)
def test_a_weapon_that_strikes_nothing_says_so(play, shots, said):
    assert f"You fire a torpedo at C1{said}\n" in play(shots, "torpedo@C1").out


def test_so_does_one_of_the_bots_and_its_record_has_no_reply(play, cli):
    out = play(f"{TORPEDO} reach: nowhere", options=["--second", "--save", "game.json"]).out
    assert re.search(r"The bot fires a torpedo at \w+ and strikes nothing", out)
    record = json.loads(Path("game.json").read_text())
    assert (record["moves"][0]["replies"], cli("replay", "game.json").status) == ([], 0)
    record["moves"][0]["replies"] = [{"say": "Miss"}]
    assert "struck nothing" in cli("replay", stdin=json.dumps(record)).out


def test_shoot_says_that_a_weapon_struck_nothing(cli):
    Path("pond.rules").write_text(f"{POND}shots {{ {TORPEDO} }}")
    command = "shoot", "-r", "pond.rules", "-", "A1", "torpedo@C1", "D1"
    assert cli(*command, stdin="##..").out == "A1: Hit\ntorpedo@C1: struck nothing\nD1: Miss\n"
    run = cli(*command, "--json", stdin="##..")
    assert [reply["cell"] for reply in run.objects] == ["A1", "D1"]
    assert run.err == "torpedo@C1: struck nothing\n"


def test_shoot_has_a_line_for_a_silent_ability(cli):
    Path("pond.rules").write_text(f"{POND}shots {{ ability wait }}")
    run = cli("shoot", "-r", "pond.rules", "-", "wait", "A1", stdin="##..")
    assert run.out == "wait: nothing is said\nA1: Hit\n"


def test_an_empty_place_is_nowhere(play):
    out = play("var seen = nowhere reach: nowhere weapon bomb: line 1", "quit").out
    assert ("Seen: nowhere." in out, "may go to: nowhere" in out) == (True, True)


def test_rules_prints_the_rulebook_and_makes_no_move(play):
    out = play("per_turn: 2", "rules").out
    assert fleetrules.load("pond.rules").describe() in out
    assert "You fire at" not in out


def test_resigning_ends_the_game_and_is_saved(play, cli):
    out = play("", "D1", "resign", options=["--save", "game.json"]).out
    assert out.endswith("You have resigned. The bot wins.\n")
    assert fleetrules.Game.load("game.json").ending == "resign"
    assert cli("play", "--resume", "game.json").out.endswith("The bot wins.\n")


def test_replay_tells_the_game_as_a_player_saw_it(play, cli):
    play("", "D1", options=["--save", "game.json"])
    assert cli("replay", "game.json", "--player", 1).out.startswith("Your opponent fires at D1")
    (answer,) = cli("replay", "game.json", "--player", 0, "--json").objects
    assert answer["log"] == fleetrules.Game.load("game.json").view(0).to_json()["log"]
    assert cli("replay", "game.json", "--player", 2).status == 2


def test_a_hint_names_a_ships_move_and_no_cell_out_of_reach(play):
    rules = POND.replace("width: 4", "width: 6")
    Path("mine.txt").write_text("##....")
    shots = "repeat: damage move sail: own, range 4 reach: around(own) - own"
    out = play(
        f"{shots} per_turn: 1 if goes_first else 0",
        "C1",
        "hint",
        rules=rules,
        options=["--fleet", "mine.txt"],
    ).out
    assert re.search(r"Try sail@.*\. Sail your boat from .* to bring [ABDEF]1 in reach\.\n", out)
    assert not re.search("[ABDEF]1 [<>]?[0-9]+%", out)
