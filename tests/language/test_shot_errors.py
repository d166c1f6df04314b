"""Shot rules that would leak the hidden fleet, or could not be worked out, do not load."""

import pytest

import fleetrules
from tests.fixtures import house

LEAK = "would give the hidden fleet away"
# The entries of `shots`, what the caret stands under, and a part of the message or the hint.
MISTAKES = [
    ("reach: around(ships)", "ships", LEAK),
    ("reach: around(cruiser)", "cruiser", "write `own.cruiser`"),
    ("reach: own.crusier", "crusier", "did you mean `cruiser`?"),
    ("weapon b: line 2, aim ships - shot", "ships", LEAK),
    ("weapon b: line 2, if battleship.sunk", "battleship", LEAK),
    ("weapon b: line 2, if cell in edge", "cell", "`aim` says where"),
    ("weapon b: covers cell if round > 2", "2", "a comma before its `if`"),
    ("weapon b: covers 3", "3", "expected a place"),
    ("repeat: damage move sail: own, if any(s.sunk for s in ships)", "ships", LEAK),
    ("repeat: damage move sail: ships", "ships", "own ships"),
    ("repeat: damage move sail: own, range 0", "0", "at least 1"),
    ("move sail: own", "sail", "needs `repeat: damage`"),
    ("sinks: cells(shot) > 3", "shot)", "only `ship` and constants"),
    ("sinks: battleship.sunk", "battleship", "`ship in battleship`"),
    ("per_turn: cells(area)", "area", "only `on` lines"),
    ("var x = cells(ships)", "ships", "a constant"),
    ("var x = 0 var x = 1", "x = 1", "given twice"),
    ("var cruiser = 0", "cruiser", "inherited ship kind"),
    ("var x = 0 on hit: set x = true", "true", "expected a number"),
    ("on hit: set y = 1", "y", "add `var y = 0`"),
    ("on hit: set round = 1", "round", "only a `var` can be set"),
    ("on hit: strike 3", "3", "expected a place"),
    ("on hit: shoot again (edge)", "edge", "expected a number"),
    ("on turn: shoot again", "shoot", "`on turn` cannot"),
    ("on turn: strike edge", "strike", "`on turn` cannot"),
    ("on turn: reveal cell", "cell", "before any shot"),
    ('on miss: say "{ship.name}"', "ship", "no ship is hit"),
    ('on hit: say "{steps}"', "steps", "belongs to a move"),
    ('also on hti: say "x"', "hti", "did you mean `hit`?"),
    ('weapon bomb: line 2 on turn if bomb: say "x"', "bomb: say", "only in the lines of a shot"),
]
TELLING = [
    ("on hit: shoot again 2", "shoot"),
    ("on hit: strike around(cell)", "strike"),
    ("on hit: backfire cell", "backfire"),
    ("on hit: win", "win"),
    ("also on miss: lose", "lose"),
    ("var x = 0 weapon b: line 2 on b: set x = 1", "set"),
    ("weapon b: covers ray(cell, right, ships)", "covers"),
]


def assert_refused(text, under, says):
    with pytest.raises(fleetrules.RuleError) as caught:
        house(text, "classic")
    found = caught.value.diagnostics[0]
    assert found.excerpt[found.column - 1 :].startswith(under)
    assert says in f"{found.message} {found.hint}"


@pytest.mark.parametrize(("shots", "under", "says"), MISTAKES, ids=[m[0] for m in MISTAKES])
def test_a_mistake_is_located_and_explained(shots, under, says):
    assert_refused(f"shots {{ {shots} }}", under, says)


@pytest.mark.parametrize("use", ["reach: near", "weapon b: line 2, aim near"])
def test_no_leak_through_lets(use):
    lets = "let rest = ships - shot\nlet near = around(rest)"
    assert_refused(f"{lets}\nshots {{ {use} }}", "near", LEAK)


@pytest.mark.parametrize("announce", ["after", "totals"])
@pytest.mark.parametrize(("shots", "under"), TELLING)
def test_nothing_gives_a_held_reply_away(announce, shots, under):
    assert house(f"shots {{ {shots} }}", "classic").name == "house"
    assert_refused(f"shots {{ announce: {announce} {shots} }}", under, "needs `announce: each`")
