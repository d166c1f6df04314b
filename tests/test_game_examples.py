"""The programs in examples/game, under house rules for more players, unequal fleets and dice."""

import pytest

from tests.test_examples import POND, configured, run


@pytest.mark.parametrize("program", ["two_players.py", "heatmap_bot.py"])
def test_a_game_of_more_than_two_is_refused(tmp_path, program):
    done = run(program, configured(tmp_path, "two_teams"))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.endswith("for two players, and two_teams has 4.\n")


def test_each_player_places_their_own_fleet_and_sees_their_roll(tmp_path):
    (tmp_path / "pond.rules").write_text(POND)
    folder = configured(tmp_path, "pond.rules+young_captain+dice")
    typed = ["", "tender A1 h", "cruiser A2 h", "boat A3", "", "", "tender A1 h", "", "", ""]
    done = run("two_players.py", folder, typed)
    assert (done.returncode, done.stderr) == (0, "")
    assert [done.stdout.count(told) for told in ("tender (", "Placed.")] == [1, 3]
    assert "You rolled " in done.stdout


@pytest.mark.parametrize("house_rule", ["young_captain", "dice", "repairs", "minelayer"])
@pytest.mark.slow
def test_the_heat_map_bot_plays_under_a_house_rule_for_two(tmp_path, house_rule):
    (tmp_path / "pond.rules").write_text(POND)
    done = run("heatmap_bot.py", configured(tmp_path, f"pond.rules+{house_rule}"))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.endswith("% of 2 games.\n")
