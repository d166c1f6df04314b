"""Variables, weapons' conditions and moves in `lint` and `diff`."""

import pytest

import fleetrules
from tests.analysis.test_shot_words import pond


@pytest.mark.parametrize(
    ("shots", "findings"),
    [
        ("var x = 0", [("unused", "x")]),
        ("var x = 0 on hit: set x = x + 1", [("unused", "x")]),
        ("var x = 0 var y = 0 on hit: set x = y", [("unused", "x"), ("unused", "y")]),
        ('var x = 0 var y = 0 on hit: set x = y, say "{x}"', []),
        ("weapon b: line 2, uses 0", [("unreachable", "b")]),
        ("weapon b: line 2, aim nowhere", [("unreachable", "b")]),
        ("weapon b: line 2, if own.tug.hits > 2", [("unreachable", "b")]),
        ("weapon b: line 2, if own.tug.hits > 2 repeat: damage", []),
        ("var gold = 0 weapon b: line 2, if gold > 0", [("unreachable", "b")]),
        ("var gold = 0 weapon b: line 2, if gold > 1 on hit: set gold = 1", [("unreachable", "b")]),
        ("var gold = 0 weapon b: line 2, if gold > 9 on miss: set gold = gold + 1", []),
        ("repeat: damage move m: own, if round < 1", [("unreachable", "m")]),
        ("repeat: damage on miss: shoot again", [("unreachable", "on miss")]),
        ("var c = 0 weapon b: line 2, if c > 0 on b: set c = c + 1", [("unreachable", "b")]),
        ("var c = 0 weapon hit: line 2, if c > 0 on hit: set c = c + 1", []),
        ("weapon b: line 2, if round == 0", [("unreachable", "b")]),
        ("repeat: damage move m: own, if steps > 1", [("unreachable", "m")]),
        ("repeat: damage move m: own, range 2, if steps > 1", []),
        ("sinks: ship.hits >= 2", [("unreachable", "defeat")]),
        ("sinks: ship.hits >= 2 repeat: damage", []),
        ("sinks: ship.sunk", [("unreachable", "defeat")]),
        ("sinks: ship not in raft", [("unreachable", "defeat")]),
        ("sinks: ship not in raft defeat: tug.sunk", []),
        ("on miss: expose own - raft", [("misspelt", "raft")]),
        ("on miss: expose own - own.raft, reveal own & ships", []),
        ("on hit if ship in own.raft: win", [("unreachable", "on hit")]),
        ("repeat: damage move m: own on m if ship in own.raft: win", []),
        ('on hit: say "a" also on hit: say "b"', []),
    ],
)
def test_lint(shots, findings):
    assert [(finding.code, *finding.rules) for finding in pond(shots).lint()] == findings


@pytest.mark.parametrize(
    ("first", "second", "settings"),
    [
        ("var x = 0", "var x = 1", ["var x"]),
        ("", "reach: edge", ["reach"]),
        ("", "sinks: ship.hits > 0", ["sinks"]),
        ("weapon b: line 2", "weapon b: line 2, aim edge", ["weapon b"]),
        ("weapon b: covers row(cell)", "weapon b: covers column(cell)", ["weapon b"]),
        ("repeat: damage move m: own", "repeat: damage move m: own.tug", ["move m"]),
        ("repeat: damage move m: own", "repeat: damage move m: own, range 1", []),
        ("", 'also on hit: tell "!"', ["also on hit"]),
        ('on turn: tell "a"', 'on turn: tell "b"', ["on turn"]),
        ("on hit: shoot again", "on hit: shoot again 1", []),
        ("on hit: shoot again", "on hit: shoot again 2", ["on hit"]),
    ],
)
def test_diff_names_what_differs(first, second, settings):
    assert [found.setting for found in fleetrules.diff(pond(first), pond(second)).shots] == settings


def test_diff_finds_a_reply_that_only_memory_changes():
    counting = 'var n = 0 also on hit: set n = n + 1 also on hit if n == 3: say "Third"'
    found = fleetrules.diff(pond(""), pond(counting)).replies
    assert (found.a, found.b) == ('"Hit"', '"Hit Third"')
