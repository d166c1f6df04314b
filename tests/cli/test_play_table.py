"""`play` and `replay` with more players, unequal fleets, dice and abilities."""

import json
import re
from pathlib import Path

import pytest

from fleetrules import Game

POND = "ruleset pond board { width: 4 height: 1 } fleet { boat: line 2 }\n"
# Every boat lies on A1 and B1, so the bots' fleets are known.
ANCHORED = POND + 'rule anchored: overlaps(ships, "A1")\n'
# Only the first player can shoot.
ALONE = "per_turn: 1 if goes_first else 0"
SAVE = "--save", "game.json"


@pytest.fixture
def play(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def run(shots, *typed, rules=ANCHORED, options=(), seed=("--seed", 1)):
        Path("pond.rules").write_text(f"{rules}shots {{ {shots} }}")
        return cli("play", "-r", "pond.rules", *seed, *options, stdin="\n".join(typed))

    return run


def record():
    return json.loads(Path("game.json").read_text())


def titles(out):
    """The rows of titles over the boards, as they were last drawn."""
    last = out[out.rindex(" Your fleet") :].splitlines()
    return [re.split(r" {2,}| (?=Player)", r.strip()) for r in last if re.match(" [YP]", r)]


def test_targets_are_typed_and_a_defeated_rival_is_out(play):
    run = play(f"players: 3 {ALONE}", "A1", "0:A1", "2:A1", "2:B1", "2:C1", "A1", "1:B1")
    for cause in ("say at whom", "you are player 0", "player 2 is out"):
        assert cause in run.err
    assert "You fire at B1 in player 2's sea: Hit.\nPlayer 2 is out.\n" in run.out
    assert "You fire at A1 in player 1's sea: Hit.\n" in run.out
    assert titles(run.out) == [["Your fleet", "Player 1 (out)", "Player 2 (out)"]]
    assert run.out.endswith("You win!\n")


@pytest.mark.parametrize(
    ("target", "typed", "told"),
    [
        ("all", "D1", "at D1.\nIn player 1's sea: Miss.\nIn player 2's sea: Miss.\n"),
        ("all", "D1", "1 fires at A1 and hits your boat.\nIn player 2's sea: Hit.\n"),
        ("next", "D1", "1's sea: Miss.\nPlayer 1 fires at A1 in player 2's sea: Hit.\n"),
        ("next", "D1", "Player 2 fires at A1 in your sea and hits your boat.\n"),
        ("next announce: after", "D1", "Player 1 fires at A1 in player 2's sea: Hit.\n"),
    ],
)
def test_each_reply_is_told_with_its_sea(play, target, typed, told):
    shots = f'players: 3 target: {target} reach: "D1" if goes_first else "A1" repeat: echo'
    assert told in play(shots, typed).out


def test_a_salvo_at_two_seas_is_answered_for_each(play):
    out = play("players: 3 per_turn: 2 announce: after", "1:A1", "2:D1").out
    assert "in player 1's sea: Hit at A1.\n" in out
    assert "in player 2's sea: Miss at D1.\n" in out


def test_the_next_rival_is_marked_and_only_their_reach_is_listed(play):
    out = play('players: 3 target: next reach: "C1:D1"', options=["--player", 1]).out
    assert titles(out) == [["Your fleet", "Player 0", "Player 2 (target)"]]
    assert re.findall("A shot.*", out) == ["A shot at player 2 may go to: C1 D1"]


def test_moves_and_hints_name_their_target(play):
    shots = f"players: 3 {ALONE} weapon bomb: line 1, uses 1"
    out = play(shots, "1:A1", "1:B1", "2:A1", "moves 2", "hint", "help").out
    assert "): 2:B1 2:C1 2:D1 2:bomb@B1 2:bomb@C1 2:bomb@D1\n" in out
    assert re.search(
        r"Try 2:.*B1\..*\nThe likeliest cells of player 2, as an estimate: B1 100%", out
    )
    assert "Type a move (2:B1, 2:bomb@B1)" in out


def test_moves_at_a_player_who_is_not_there_lists_the_players(play):
    assert "the other players are 1 and 2, not 7" in play("players: 3", "moves 7").err


def test_a_weapon_at_a_target_can_strike_nothing(play):
    torpedo = "weapon torpedo: covers ray(cell, right, ships - shot) - edge"
    out = play(f"players: 3 {torpedo}", "2:torpedo@C1").out
    assert "torpedo at C1 in player 2's sea and strike nothing.\n" in out


def test_a_pass_is_told_but_not_that_of_a_player_who_is_out(play):
    shots = "players: 3 reach: everywhere if goes_first else nowhere"
    out = play(shots, "1:A1", "1:B1", "2:A1").out
    assert (out.count("Player 1 has no move"), out.count("Player 2 has no move")) == (1, 3)


@pytest.mark.parametrize(
    ("teams", "winner", "result"),
    [
        (2, 2, "Your team wins!"),
        (2, 1, "Player 1 and player 3 win."),
        (4, 3, "Player 3 wins."),
    ],
)
def test_the_bots_play_on_once_the_person_is_out(play, cli, teams, winner, result):
    shots = f"""players: 4 teams: {teams} repeat: echo defeat: false
        on miss if goes_first: lose
        on turn if round == 3 and player == {winner}: win"""
    run = play(shots, "1:D1", options=SAVE)
    told, _, later = run.out.partition("The bots play on without you.\n")
    assert told.endswith("You are out.\n")
    assert ("Your move" in later, " is out." in later, run.status) == (False, True, 0)
    assert later.endswith(f"{result}\n")
    assert cli("replay", "game.json", "--json").objects[0]["winner"] == winner % teams
    assert cli("play", "--resume", "game.json").out.endswith(f"{result}\n")


def test_the_scores_of_all_teams_are_told(play):
    out = play("players: 3 teams: 2 limit: 1 score: player", "1:D1").out
    assert out.endswith("2 for your team and 2 for player 1. It is a draw.\n")


@pytest.mark.parametrize(("columns", "rows"), [(30, [1] * 6), (80, [2] * 3), (110, [3] * 2)])
def test_the_boards_fit_the_terminal(cli, monkeypatch, columns, rows):
    monkeypatch.setenv("COLUMNS", str(columns + 5))
    out = cli("play", "-r", "classic", "--set", "players=6", "--set", "teams=3").out
    assert list(map(len, titles(out))) == rows
    assert "Player 3 (ally)" in out
    assert max(len(line) for line in out.splitlines() if line.startswith(" ")) <= columns + 5


UNEQUAL = "ruleset pond board { width: 5 height: 1 } fleet { boat: line 1, count 1 + player }\n"


@pytest.mark.parametrize(
    ("options", "person"), [([], 0), (["--second"], 1), (["--player", 1], 1), (["--player", 2], 2)]
)
def test_the_seat_is_chosen_has_its_own_fleet_and_is_resumed(play, cli, options, person):
    play("players: 3 defeat: false", rules=UNEQUAL, options=[*options, *SAVE])
    game = Game.load("game.json")
    assert ([len(fleet.ships) for fleet in game.fleets], game.turn) == ([1, 2, 3], person)
    assert f"as player {person}." in cli("play", "--resume", "game.json").out


def test_a_given_or_placed_fleet_is_held_to_the_seat(play):
    Path("mine.txt").write_text("#.#..")
    given = "--fleet", "mine.txt"
    assert play("", rules=UNEQUAL, options=given).status == 2
    assert play("", rules=UNEQUAL, options=[*given, "--second"]).status == 0
    play("", "B1", "E1", rules=UNEQUAL, options=["--place", "--second", *SAVE])
    assert [ship["cells"] for ship in record()["layouts"][1]["ships"]] == [["B1"], ["E1"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--player", 2], "no player 2"),
        (["--player", -1], "no player -1"),
        (["--player", 0, "--second"], "--second"),
        (["--place", "--bot", "ods"], "`ods`"),
    ],
)
def test_a_bad_option_is_refused_at_once(play, options, cause):
    run = play("", options=options)
    assert (run.status, run.out, cause in run.err) == (2, "", True)


def test_a_saved_game_keeps_its_seat(play, cli):
    play("", options=SAVE)
    assert cli("play", "--resume", "game.json", "--player", 0).status == 2


@pytest.mark.parametrize("notes", [{}, {"person": 1, "bot": "hunt", "seed": 7}, {"person": [9]}])
def test_a_record_of_an_earlier_version_is_resumed(play, cli, notes):
    play("", options=SAVE)
    earlier = {name: record()[name] for name in ("format", "rules", "layouts", "over", "winner")}
    Path("game.json").write_text(json.dumps(earlier | {"version": 1, "moves": [], "notes": notes}))
    out = cli("play", "--resume", "game.json").out
    assert ("The bot fires" in out, "Your move" in out) == (notes.get("person") == 1, True)


DICE = 'var die = 0 repeat: echo defeat: false on turn: roll die in 1..999999, say "Rolled {die}"'


def rolls(out):
    return re.findall(r"Your turn begins: Rolled (\d+)", out)


def test_a_seed_repeats_the_dice_across_a_pause(play, cli):
    whole = rolls(play(DICE, "D1", "D1", "D1").out)
    begun = rolls(play(DICE, "D1", options=SAVE).out)
    assert begun + rolls(cli("play", "--resume", "game.json", stdin="D1\nD1").out) == whole
    assert len(set(whole)) == 4


def test_without_a_seed_the_saved_game_does_not_decide_the_dice(play, cli):
    play(DICE, "D1", options=SAVE, seed=())
    saved, later = Path("game.json").read_text(), []
    for _ in range(2):
        Path("game.json").write_text(saved)
        later.append(rolls(cli("play", "--resume", "game.json", stdin="D1\nD1").out))
    assert later[0] != later[1]
    first = record()["rolls"]
    assert rolls(play(DICE, seed=["--seed", record()["notes"]["seed"]]).out) != [str(*first)]


def test_the_rolls_and_the_mines_of_a_bot_stay_secret(play):
    shots = f'{DICE} ability lay: aim "C1" reach: everywhere if goes_first else nowhere'
    out = play(shots, "D1", options=SAVE).out
    assert 'The bot uses "lay".\n' in out
    assert str(record()["moves"][0]["rolls"][0]) not in out.replace(",", "")


@pytest.mark.parametrize("name", ["quit", "hint", "save", "Help"])
def test_an_ability_and_a_command_of_one_name_are_both_reached(play, name):
    shots = f'{ALONE} ability {name}: uses 1 on {name}: say "Used"'
    out = play(shots, f"moves {name}", f"{name}@", "hint", "save", "help", "quit", "A1").out
    for told in (f"(1 shot; {name}@ (1)): {name}@\n", f'"{name}": Used.\n', "Try ", "Saved as"):
        assert told in out
    assert ("Type a move" in out, "You fire at A1" in out) == (True, False)


def test_an_aimed_ability_that_is_named_like_a_command(play):
    out = play('ability quit: aim "C1:D1"', "quit @C1").out
    assert "quit may be aimed at your own: C1 D1\n" in out
    assert 'You use "quit" at C1 in your own sea.\n' in out


@pytest.mark.parametrize(
    ("shots", "typed", "told"),
    [
        (
            "ability mend on mend: repair own",
            ["D1", "mend"],
            '"mend".\nYou repair the damage at A1.\n',
        ),
        ("on turn: repair own", ["D1"], "hits your boat.\nYou repair the damage at A1.\n"),
        ("on turn: repair own", ["A1"], "A1: Hit.\nThe bot repairs the damage at A1.\n"),
    ],
)
def test_repairs_are_told(play, shots, typed, told):
    shots = shots.replace("ability mend", "ability mend: if goes_first\n")
    out = play(f'reach: everywhere if goes_first else "A1" {shots}', *typed).out
    assert told in out
    assert "backfires" not in out


def test_the_persons_decoys_are_not_drawn_like_ships(play):
    rules = POND.replace("line 2", "line 2 mine: line 1, count 2, decoy").replace("h: 4", "h: 6")
    typed = ["A1 B1", "D1", "F1", "F1", "help"]
    shots = 'reach: everywhere if goes_first else "D1"'
    out = play(shots, *typed, rules=rules, options=["--place"]).out
    for row in (" 1  # # + * + +", " 1  # # . * . *", " 1  # # . x . *"):
        assert row in out
    assert "* decoy, x hit decoy" in out


@pytest.mark.parametrize(
    ("where", "outcomes", "cause"),
    [
        (None, [], "before the first move.*no outcome left"),
        (None, [0], "before the first move.*cannot give 0"),
        (1, [], r"move 1 \(1:D1\) has wrong rolls: `die` is rolled"),
        (2, ["A1"], "move 2 .* cannot give A1"),
        (2, [5, 5], "move 2 .* 1 outcome more"),
    ],
)
def test_replay_names_wrong_and_missing_rolls(play, cli, where, outcomes, cause):
    play(f"players: 3 {DICE}", "1:D1", options=SAVE)
    assert cli("replay", "game.json").out.startswith("3 moves under pond, all correct: player 0")
    wrong = record()
    (wrong if where is None else wrong["moves"][where - 1])["rolls"] = outcomes
    run = cli("replay", stdin=json.dumps(wrong))
    assert (run.status, bool(re.search(cause, run.out))) == (1, True)
    answer = cli("replay", "--json", stdin=json.dumps(wrong)).objects
    assert answer == [{"valid": False, "move": where, "message": run.out.strip()}]


def test_bots_that_never_finish_without_the_person_are_stopped_and_saved(play):
    shots = "players: 3 repeat: echo defeat: false on miss if goes_first: lose"
    run = play(shots, "1:D1", options=[*SAVE, "--bot", "random"])
    assert (run.status, "is endless" in run.err) == (1, True)
    assert len(record()["moves"]) > 100


def test_the_bots_play_on_once_the_person_has_resigned(play):
    told, _, later = play("players: 3", "resign").out.partition("The bots play on without you.\n")
    assert told.endswith("You resign.\n")
    assert later.endswith(" wins.\n")
