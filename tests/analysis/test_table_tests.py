"""Rule tests and claims where players differ, with rolls, and with `theirs`."""

import pytest

import fleetrules

UNEQUAL = """ruleset unequal
board { width: 4  height: 2 }
fleet { boat: line 2, count 2 if goes_first else 1 }
"""
EQUAL = """ruleset equal
board { width: 4  height: 2 }
fleet { boat: line 2 }
"""
ONE, TWO = '["AA..", "...."]', '["AA..", "BB.."]'
DICE = """
shots {
    var die = 0
    var spot = nowhere
    on miss: roll die in 1..6, roll spot in ships, say "{die} {spot}"
}
"""


def outcome(*parts, **options):
    (found,) = fleetrules.loads("\n".join(parts)).test(**options)
    return found


def block(*steps):
    return 'test "it" {\n' + "\n".join(steps) + "\n}"


@pytest.mark.parametrize(
    ("player", "board", "verdict"),
    [(0, TWO, "passed"), (0, ONE, "failed"), (1, ONE, "passed"), (1, TWO, "failed")],
)
def test_a_board_is_judged_as_the_fleet_of_the_player_named(player, board, verdict):
    found = outcome(UNEQUAL, block(f"player: {player}", f"board: {board}", "expect: valid"))
    assert (found.verdict, found.player) == (verdict, player)


def test_a_test_must_name_a_player_where_fleets_differ():
    rules = fleetrules.loads(UNEQUAL + block(f"board: {ONE}", "expect: valid"))
    for asked in (rules, rules.for_player(1)):
        (found,) = asked.test()
        assert found.verdict == "failed" and "`player:`" in found.message


def test_the_own_board_is_the_shooters_fleet():
    steps = "player: 1", f"board: {ONE}", 'shoot "A1": "Hit"', "check: player == 0"
    assert outcome(UNEQUAL, block(*steps, f"own: {TWO}")).verdict == "passed"
    assert "`own`" in outcome(UNEQUAL, block(*steps, f"own: {ONE}")).message


@pytest.mark.parametrize(
    ("rolls", "cause"),
    [
        ('[3, "B1"]', ""),
        ('[3, "B1", 6]', ""),
        ('[4, "B1"]', '"4 B1"'),
        ("[3]", "`spot`"),
        ('[7, "B1"]', "cannot give 7"),
        ('[3, "D2"]', "cannot give D2"),
        ('["B1", 3]', "cannot give B1"),
    ],
)
def test_rolls_take_the_outcomes_given(rolls, cause):
    steps = f"board: {ONE}", f"rolls: {rolls}", 'shoot "A2": "3 B1"', "check: die == 3"
    found = outcome(EQUAL, DICE, block(*steps))
    assert found.verdict == ("failed" if cause else "passed") and cause in found.message


def test_a_test_without_rolls_is_never_left_to_chance():
    found = outcome(EQUAL, DICE, block(f"board: {ONE}", 'shoot "A2": "3 B1"'))
    assert found.verdict == "failed" and "`rolls`" in found.message


def test_a_failed_check_shows_both_players_variables():
    steps = f"board: {ONE}", 'rolls: [3, "B1"]', 'shoot "A2": "3 B1"'
    found = outcome(EQUAL, DICE, block(*steps, "check: die == theirs.die or theirs.spot == spot"))
    assert found.message.endswith("`spot` is B1; `theirs.die` is 0; `theirs.spot` is empty")


@pytest.mark.parametrize(
    ("game", "claim", "player"),
    [
        (UNEQUAL, "cells(ships) == 4", 1),
        (UNEQUAL, "cells(ships) == 2", 0),
        (EQUAL, 'goes_first or overlaps(ships, "A1")', 1),
        (EQUAL + "shots { players: 4 }", 'player != 2 or overlaps(ships, "A1")', 2),
        (UNEQUAL + "shots { players: 3 }", "player < 2 or cells(ships) == 4", 2),
    ],
    ids=lambda value: str(value).split("\n")[0],
)
def test_a_claim_that_fails_names_the_player_and_gives_their_board(game, claim, player):
    rules = fleetrules.loads(f"{game}\nclaim it: {claim}")
    for asked in (rules, rules.for_player(0), rules.for_player(1)):
        (found,) = asked.test()
        assert (found.verdict, found.player) == ("failed", player)
        assert f"player {player}" in found.message
        assert rules.for_player(player).check(found.counterexample)


def test_a_claim_may_hold_for_each_player_in_its_own_way():
    found = outcome(UNEQUAL, "claim it: cells(ships) == (4 if goes_first else 2)", together=True)
    assert (found.verdict, found.player, found.message) == ("passed", None, "")


def test_a_claim_names_no_player_where_all_are_alike():
    found = outcome(EQUAL, "shots { players: 3 }", 'claim it: overlaps(ships, "A1")')
    assert (found.verdict, found.player) == ("failed", None) and "player" not in found.message


def test_a_claim_fails_for_a_player_with_no_layout():
    found = outcome(EQUAL, "rule no: goes_first", "claim it: true")
    assert (found.verdict, found.player, found.counterexample) == ("failed", 1, None)
