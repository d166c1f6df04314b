"""`lint` where players differ, and with rolls, `theirs`, abilities and repairs."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules

FLEET = "tug: line 2  raft: line 1, count 1 if goes_first else 0"


def pond(shots="", more="", fleet=FLEET):
    return fleetrules.loads(
        f"ruleset pond board {{ width: 3 height: 2 }} fleet {{ {fleet} }}\n"
        f"{more}\nshots {{ {shots} }}"
    )


def codes(rules):
    return [(finding.code, *finding.rules) for finding in rules.lint()]


@pytest.mark.parametrize(
    ("shots", "rule", "whom"),
    [
        ("", "goes_first or cells(ships) > 2", "for player 1, "),
        ("", "cells(ships) == 2", "for player 0, "),
        ("players: 4", "cells(ships) == 3", "for players 1, 2 and 3, "),
        ("players: 4", "player != 2", "for player 2, "),
        ("players: 3", "cells(ships) == 9", ""),
    ],
)
def test_a_player_with_no_layout_is_named_unless_nobody_has_one(shots, rule, whom):
    rules = pond(shots, f"rule r: {rule}")
    for asked in (rules, rules.for_player(0)):
        (found,) = asked.lint()
        assert (found.code, found.message) == ("impossible", f"{whom}no layout meets `r`")


def test_players_may_lack_a_layout_for_different_reasons():
    rules = pond(more="rule a: not goes_first", fleet="tug: line 2, count 1 if goes_first else 4")
    found = {finding.message[:12]: finding.rules for finding in rules.lint()}
    assert found == {"for player 0": ["a"], "for player 1": ["fleet"]}


@pytest.mark.parametrize(
    ("rule", "is_redundant"),
    [
        ('goes_first or overlaps(ships, "A1")', False),
        ('player == 1 or overlaps(ships, "A1")', False),
        ('none(overlaps(s, "A1") for s in raft)', False),
        ('player != 5 or overlaps(ships, "A1")', True),
        ("goes_first or count(raft) == 0", True),
        ("cells(ships) == 3 - player", True),
    ],
)
def test_a_rule_is_redundant_only_if_it_binds_nobody(rule, is_redundant):
    assert codes(pond(more=f"rule r: {rule}")) == ([("redundant", "r")] if is_redundant else [])


SUNK = "count(s for s in ships if s.sunk)"


@pytest.mark.parametrize(
    ("shots", "message"),
    [
        (f"defeat: {SUNK} >= 3", "no play can meet `defeat`,"),
        (f"defeat: {SUNK} >= 2", "no play by player 0 can meet `defeat` against player 1,"),
        (f"defeat: goes_first and {SUNK} > 0", "by player 1 can meet `defeat` against player 0,"),
        (f"defeat: {SUNK} >= 2  players: 3", "against players 1 and 2,"),
        (
            f"defeat: player < 2 and {SUNK} > 0  players: 3",
            "no play by player 2 can meet `defeat`,",
        ),
        ("sinks: ship not in raft", "by player 1 can meet `defeat` against player 0,"),
        ("defeat: count(own) == 2", "no play by player 1 can"),
        ("var x = 0  defeat: theirs.x > 6  on turn: roll x in 1..6", "no play can"),
        ("per_turn: 1 - player", "a shot to player 1"),
        ("var x = 0  per_turn: x  on turn: roll x in -1..0", "a shot to anybody"),
        (f"defeat: {SUNK} >= 1 + player", None),
        (f"defeat: player != 2 and {SUNK} > 0  players: 4  teams: 2", None),
        (f"defeat: goes_first and {SUNK} > 0  limit: 3", None),
        ("per_turn: 1 - player  limit: 3", None),
        ("var x = 0  per_turn: x + round - 1  on turn: roll x in 0..1", None),
        ("var x = 0  defeat: theirs.x == 6  on turn: roll x in 1..6", None),
        ("var x = 0  defeat: theirs.x != player  on turn: set x = player", None),
    ],
)
def test_a_player_who_cannot_win(shots, message):
    found = [(finding.code, message in finding.message) for finding in pond(shots).lint()]
    assert found == ([("unreachable", True)] if message else [])


USED = 'on a: say "Done"'


@pytest.mark.parametrize(
    ("shots", "findings"),
    [
        ("ability a", []),
        ("ability a: aim own", [("unused", "a")]),
        ("var d = 1  per_turn: d - 1  on turn: roll d in 1..6", [("misleading", "per_turn")]),
        ("var d = 1  per_turn: max(d, 1)  on turn: roll d in 0..5", []),
        ('ability hit  on hit: say "Hit"', [("unused", "hit")]),
        (f"ability a  {USED}", []),
        (f"ability a: uses 0  {USED}", [("unreachable", "a")]),
        (f"ability a: aim nowhere  {USED}", [("unreachable", "a")]),
        (f"ability a: if player == 2  {USED}", [("unreachable", "a")]),
        (f"ability a: if player == 2  {USED}  players: 3", []),
        (f"ability a: aim own.raft  {USED}", []),
        (f"ability a: aim own.raft, if player == 1  {USED}", [("unreachable", "a")]),
        (f"ability a: if count(own) == 1 and goes_first  {USED}", [("unreachable", "a")]),
        ("var x = 0  ability a: if x > 0  on a: roll x in 1..6", [("unreachable", "a")]),
        (f"var x = 0  ability a: if x > 5  {USED}  on turn: roll x in 1..6", []),
        (
            f"var x = 0  ability a: if x > 6  {USED}  on turn: roll x in 1..6",
            [("unreachable", "a")],
        ),
        (f"var x = 0  var y = 1  ability a: if x == 7  {USED}  on turn: roll x in 7..y", []),
        (f"var p = nowhere  ability a: aim p  {USED}  on miss: roll p in ships", []),
        (f'var p = "A1"  ability a: if p == nowhere  {USED}  on hit: roll p in "A1" - shot', []),
        (f"var x = 0  var y = 4  ability a: if x == 4  {USED}  on hit: set x = theirs.y", []),
        (
            f"var x = 0  var y = 4  ability a: if x == 5  {USED}  on hit: set x = theirs.y",
            [("unreachable", "a")],
        ),
        ("var x = 0  on turn: roll x in 1..6", [("unused", "x")]),
        ("var x = 0  var n = 6  on turn: roll x in 1..n", [("unused", "x"), ("unused", "n")]),
        ('var x = 0  var n = 6  on turn: roll x in 1..n, say "{x}"', []),
        ("var x = 0  on hit: set x = 1  on miss if theirs.x == 1: skip turn", []),
    ],
)
def test_abilities_rolls_and_the_other_players_variables(shots, findings):
    assert codes(pond(shots)) == findings


@pytest.mark.parametrize("option", ["uses n", "if n > 0", "if player < n"])
def test_an_ability_that_a_param_switches_off_is_no_mistake(option):
    assert codes(pond(f"ability a: {option}  {USED}", "param n = 0, range 0..2")) == []


HURT = "union(s for s in own if s.hits > 0 and not s.sunk)"
FIX = "ability fix: aim own"


@pytest.mark.parametrize(
    ("shots", "name"),
    [
        (f"{FIX}  on fix: repair cell", "fix"),
        ("ability fix  on fix: repair own, skip turn", "fix"),
        (
            f"ability fix: aim {HURT}  on fix: repair union(s for s in own if overlaps(s, cell))",
            "fix",
        ),
        ("ability fix: aim own & own_shot  on fix: repair cell", "fix"),
        (f"{FIX}, if any(s.hits > 0 and not s.sunk for s in own)  on fix: repair cell", "fix"),
        (f"{FIX}, if own_shot != nowhere  on fix: repair cell", "fix"),
        (f"{FIX}, if own.tug.hits > 0  on fix: repair cell", "fix"),
        (f"{FIX}, if round > 3  on fix: repair cell", "fix"),
        (f'{FIX}  on fix if cell == "A1": repair cell', "fix"),
        (f"var gold = 5  {FIX}, if gold >= 3  on fix: repair cell", "fix"),
        (f"var n = 0  {FIX}, if n >= 3  on fix: repair cell  on hit: set n = n + 1", "fix"),
        (f'var n = 0  {FIX}  on fix: repair cell, set n = n + 1, tell "{{n}}"', "fix"),
        ("weapon b: line 2  on b: repair own", "b"),
        ("repeat: damage  move m: own  on m if ship.hits > 0: repair ship", "m"),
        ("on turn: repair own", "on turn"),
        ("also on hit: repair own", "on hit"),
        ("on miss: repair cell", "on miss"),
        ("weapon b: line 2  on hit if b: repair own", "on hit"),
    ],
)
def test_a_repair_that_nothing_limits(shots, name):
    (found,) = pond(shots).lint()
    assert (found.code, found.rules) == ("unlimited", [name])
    assert found.message.startswith("nothing limits this `repair`")


@pytest.mark.parametrize(
    "shots",
    [
        f"{FIX}, uses 2  on fix: repair cell",
        f"{FIX}  on fix: repair cell  limit: 20",
        f"{FIX}  on fix: repair cell  on turn if round > 20: lose",
        f"{FIX}, if round <= 3  on fix: repair cell",
        f"{FIX}, if not own.tug.sunk  on fix: repair cell",
        f"{FIX}, if none(s.sunk for s in own)  on fix: repair cell",
        f"{FIX}, if count(s for s in own if not s.sunk) > 1  on fix: repair cell",
        f"var g = 9  {FIX}, if g >= 3  on fix: repair cell, set g = g - 3  on hit: set g = g + 1",
        f"var n = 0  {FIX}  on fix if n < 2: repair cell, set n = n + 1",
        f'var n = 0  {FIX}  on fix if n == 2: say "No"  on fix: repair cell, set n = n + 1',
        f"var done = false  {FIX}, if not done  on fix: repair cell, set done = true",
        "var p = nowhere  ability fix: aim own - p  on fix: repair cell, set p = p | cell",
        f"var p = nowhere  {FIX}  on fix: repair cell - p, set p = p | cell",
        f"var n = 3  {FIX}  on fix: repair cell, set n = n - 1  also on fix if n < 0: lose",
        "var die = 0  on turn: roll die in 1..6  also on turn if die == 6: repair own",
        "on turn if round == 5: repair own",
        "on sunk: repair own",
        "on hit if ship.sunk: repair own",
        'on miss if cell == "A1": repair own',
        "weapon b: line 2, uses 1  on hit if b: repair own",
        "on turn if false: repair own",
    ],
)
def test_a_repair_that_something_limits(shots):
    assert pond(shots).lint() == []


def test_a_repair_may_be_unlimited_for_one_player():
    shots = f"var n = 2  {FIX}, if goes_first or n > 0  on fix: repair cell, set n = n - 1"
    (found,) = pond(shots).lint()
    assert found.message.startswith("for player 0, nothing limits")


def _joined(form, *parts):
    return st.builds(form.format, *parts)


_SEEN = st.sampled_from(["0", "1", "3", "x", "y", "player", "count(own)", "own.tug.hits"])
_ANY = _SEEN | st.sampled_from(["theirs.x", "theirs.y", "count(ships)", "tug.hits"])
_SUMS = _ANY | _joined("{} {} {}", _ANY, st.sampled_from("+-"), _ANY)
_COMPARE = st.sampled_from(["==", "!=", "<", ">"])
_ACTIONS = st.one_of(
    _joined("set {} = {}", st.sampled_from("xy"), _SUMS),
    _joined("roll {} in {}..x + {}", st.sampled_from("xy"), _SUMS, _ANY),
    st.just("repair own"),
)
_LINES = _joined("also on {}: {}", st.sampled_from(["turn", "hit", "miss", "a"]), _ACTIONS)


@given(
    st.lists(_LINES, max_size=3),
    _joined("{} {} {}", _SEEN, _COMPARE, _SEEN),
    _joined("{} {} {}", _SUMS, _COMPARE, _ANY),
    st.integers(2, 3),
)
def test_nothing_that_a_game_does_is_called_unreachable(lines, condition, defeat, players):
    rules = pond(
        f"players: {players}  var x = 0  var y = 2  ability a: uses 2, if {condition}  {USED}\n"
        f"defeat: {defeat}\n" + "\n".join(lines)
    )
    unreachable = {f.rules[0]: f.message for f in rules.lint() if f.code == "unreachable"}
    for seed in range(6):
        game = fleetrules.Game(rules, *rules.fleets(seed)[:-1], seed=seed)
        choose = random.Random(seed).choice
        for _ in range(20):
            if game.turn is None:
                break
            mover, moves = game.turn, game.view(game.turn).legal_moves
            assert not ("a" in moves and "a" in unreachable)
            game.fire(choose(moves))
            if game.ending == "defeat" and (message := unreachable.get("defeat")):
                by, _, against = message.partition("can meet")
                assert "player" in message and str(mover) not in by
                assert players > 2 or str(1 - mover) not in against
