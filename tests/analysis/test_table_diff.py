"""`diff` where players differ, and with rolls, `theirs`, abilities and repairs."""

import pytest

import fleetrules
from tests.analysis.test_table_lint import pond
from tests.fixtures import EXAMPLES, load, swept

ALIKE = "tug: line 2  raft: line 1, count 0"


def with_rafts(count, players=2):
    return pond(f"players: {players}", fleet=f"tug: line 2  raft: line 1, count {count}")


@pytest.mark.parametrize(
    ("a", "b", "relation", "players"),
    [
        (("player", 2), ("0 if goes_first else 1", 2), "equivalent", (None, None)),
        (("player", 2), ("0", 2), "different", (1, 1)),
        (("player", 2), ("1 - player", 2), "different", (0, 0)),
        (("0..player", 2), ("0", 2), "looser", (1, None)),
        (("0..player", 2), ("0..1 - player", 2), "different", (1, 0)),
        (("0", 2), ("1", 2), "different", (None, None)),
        (("0", 2), ("0", 5), "equivalent", (None, None)),
        (("player % 2", 2), ("player % 2", 4), "equivalent", (None, None)),
        (("0", 2), ("0..1 if player == 2 else 0", 3), "stricter", (None, 2)),
    ],
)
def test_boards_are_compared_player_by_player(a, b, relation, players):
    a, b = with_rafts(*a), with_rafts(*b)
    found = fleetrules.diff(a, b)
    assert (found.relation, (found.only_a_player, found.only_b_player)) == (relation, players)
    sides = (a, b, found.only_a, players[0] or 0), (b, a, found.only_b, players[1] or 0)
    for ours, theirs, layout, player in sides:
        if layout:
            assert ours.for_player(player).check(layout.grid)
            assert not theirs.for_player(min(player, theirs.players - 1)).check(layout.grid)


def test_a_player_whom_one_side_lacks_is_compared_with_its_last():
    found = fleetrules.diff(with_rafts("player", 3), with_rafts("player"))
    assert (found.relation, found.only_a_player, found.only_b_player) == ("different", 2, 1)
    assert "player 2 in the first were compared with those of player 1" in found.reason


def test_a_chosen_player_is_compared_alone():
    unequal, equal = pond(), pond(fleet=ALIKE)
    first, second = unequal.for_player(0), unequal.for_player(1)
    pairs = (second, equal), (equal, second), (second, unequal), (first, equal), (first, second)
    relations = [fleetrules.diff(*pair).relation for pair in pairs]
    assert relations == ["equivalent"] * 3 + ["different"] * 2


VARS = "var x = 0  var y = 0  var p = nowhere "


@pytest.mark.parametrize(
    ("first", "second", "settings"),
    [
        ("", "players: 3", ["players"]),
        ("players: 3", "players: 3  teams: 3", []),
        ("players: 4", "players: 4  teams: 2", ["teams"]),
        ("players: 3", "players: 3  target: next", ["target"]),
        ("", "ability a", ["ability a"]),
        ("", "ability a: if false", []),
        ("ability a", "ability a: aim everywhere", ["ability a"]),
        ("ability a: aim own", "ability a: aim edge", ["ability a"]),
        ("ability a: uses 1", "ability a: uses 2", ["ability a"]),
        ("ability a: if goes_first", "ability a: if player == 1", ["ability a"]),
        ("ability a: aim own", "weapon a: line 1, aim own", ["ability a", "weapon a"]),
        ("ability a  on a: repair own", "ability a  on a: repair own.tug", ["on a"]),
        ("on turn: roll x in 1..6", "on turn: roll x in 1..5", ["on turn"]),
        ("on turn: roll x in 0..6", "on turn: roll x in 1..6", ["on turn"]),
        ("on turn: roll x in 1..6", "on turn: roll y in 1..6", ["on turn"]),
        ("on turn: roll p in own", "on turn: set p = own", ["on turn"]),
        ('on hit: roll x in 1..6, say "{x}"', 'on hit: say "{x}", roll x in 1..6', ["on hit"]),
        ("on hit: repair own, expose own_shot", "on hit: expose own_shot, repair own", ["on hit"]),
        ("on hit if x > 0: win", "on hit if theirs.x > 0: win", ["on hit"]),
        ("on hit if theirs.x > 0: win", "on hit if theirs.y > 0: win", ["on hit"]),
    ],
)
def test_every_change_in_shots_is_listed(first, second, settings):
    found = fleetrules.diff(pond(VARS + first), pond(VARS + second))
    assert [setting.setting for setting in found.shots] == settings


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('on miss: roll x in 1..99, say "{x}"', 'on miss: roll y in 1..99, say "{y}"'),
        ('on miss: roll x in 1..99, say "{x}"', 'on miss: roll x in 99 - 98..99, say "{x}"'),
        ('on turn: roll p in everywhere  on hit: say "{p}"',) * 2,
    ],
)
def test_chance_tells_no_rulesets_apart(first, second):
    assert fleetrules.diff(pond(VARS + first), pond(VARS + second)).replies is None


@pytest.mark.parametrize(
    ("first", "second", "player"),
    [
        ("", 'on hit if player == 1: say "Ouch"', 0),
        ("players: 3", 'players: 4  teams: 2  on hit if player == 1: say "Ouch"', 0),
        ("", 'on turn: roll x in 1..20  on miss if x == 20: say "Lucky"', None),
        ('on miss: roll p in ships, say "{p}"', 'on miss: roll p in ships, say "At {p}"', None),
        ('ability a  on a: say "One"', 'ability a  on a: say "Two"', None),
        ('ability a: aim own  on a: say "One"', 'ability a: aim own  on a: say "Two"', None),
        ('ability a  on a: set x = 1  on hit: say "{x}"', 'ability a  on hit: say "{x}"', None),
    ],
)
def test_an_example_of_differing_replies_can_be_repeated(first, second, player):
    sides = pond(VARS + first, fleet=ALIKE), pond(VARS + second, fleet=ALIKE)
    found = fleetrules.diff(*sides).replies
    assert (found.player, bool(found.rolls)) == (player, "roll" in second)
    assert found == fleetrules.diff(*sides).replies and found.a != found.b
    for rules, told in zip(sides, (found.a, found.b), strict=True):
        asked = rules if player is None else rules.for_player(player)
        *_, last = asked.shoot(found.board.grid, *found.shots, seed=found.seed)
        assert told.endswith(f'"{last.say}"')


def test_a_repair_shows_in_the_example():
    found = fleetrules.diff(
        pond("on hit: backfire cell"), pond("on hit: backfire cell, repair own")
    )
    assert "repair" in found.replies.b and "repair" not in found.replies.a


@pytest.mark.parametrize("source", swept(EXAMPLES))
def test_a_shipped_file_does_not_differ_from_itself(source):
    found = fleetrules.diff(load(source), fleetrules.loads(load(source).source))
    assert (found.relation, found.shots, found.replies) == ("equivalent", [], None)


def test_the_command_names_the_player_or_takes_one(cli):
    run = cli("diff", "classic", "young_captain")
    assert run.status == 1 and "young_captain accepts this board for player 0" in run.out
    assert cli("diff", "classic", "young_captain", "--player", "1").status == 0
    assert cli("diff", "classic", "young_captain", "--player", "2").status == 2
