"""The words for places, directions and kinds' titles in `shots`: in replies, diffs and lint."""

import pytest

import fleetrules
from fleetrules.proofs.shot_settings import shot_settings

FLEET = 'tug: line 2, named "Harbour tug"  raft: line 1, named "Boat"  punt: line 1, named "Boat"'


def pond(shots, board="", more=""):
    return fleetrules.loads(
        f"ruleset pond board {{ width: 4 height: 4 {board} }} fleet {{ {FLEET} }}\n"
        f"{more}\nshots {{ {shots} }}"
    )


def said(shots, *cells):
    return [reply.say for reply in pond(shots).shoot(["aa..", "....", "b..c", "...."], *cells)]


def test_a_direction_is_said_as_its_word():
    line = 'on miss: say "{up_left if cell.top > tug.bottom else left}"'
    assert said(line, "D1", "D2") == ["left", "up_left"]


@pytest.mark.parametrize(
    ("text", "replies"),
    [
        ("tug", ["Harbour tug", "Hit", "Hit"]),
        ("Harbour tug", ["Harbour tug", "Hit", "Hit"]),
        ("punt", ["Hit", "Hit", "Boat"]),
        ("Boat", ["Hit", "Boat", "Boat"]),
    ],
)
def test_a_name_is_said_as_the_title_and_compared_as_the_kind(text, replies):
    line = f'on hit if ship.name == "{text}": say "{{ship.name}}"'
    assert said(line, "A1", "A3", "D3") == replies


def differences(first, second):
    found = shot_settings(first._compiled.ruleset, second._compiled.ruleset)
    return [(each.a, each.b) for each in found]


@pytest.mark.parametrize(
    ("shape", "board", "here", "there"),
    [
        ('["##", "##"]', "cells: hex", "on straight rows", "on hexagons"),
        ('["##"]', "wrap: both", "on straight rows", "on straight rows, wrapping across"),
        ('["##"]', "cells: hex", None, None),
        ('["##"]', "wrap: down", None, None),
        ('["##", "##"]', 'outline: everywhere - "D4"', None, None),
    ],
)
def test_a_drawn_weapon_differs_where_the_board_changes_its_cells(shape, board, here, there):
    weapon = f"weapon bomb: shape {shape}"
    expected = [(f"{weapon} ({here})", f"{weapon} ({there})")] if here else []
    assert differences(pond(weapon), pond(weapon, board)) == expected


def test_a_word_for_neighbours_differs_on_another_sort_of_board():
    line = "on sunk: reveal around(ship)"
    assert differences(pond(line), pond(line, "cells: hex")) == [
        (
            f"{line} (where `around(ship)` is taken on straight rows)",
            f"{line} (where `around(ship)` is taken on hexagons)",
        )
    ]
    line = "on sunk: reveal row(ship)"
    assert differences(pond(line), pond(line, "cells: hex")) == []


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("on hit: reveal ray(cell, left)", "on hit: reveal ray(cell, right)", True),
        ("on hit: reveal row(ship.top)", "on hit: reveal row(ship.left)", True),
        ("defeat: tug.sunk", "defeat: raft.sunk", True),
        ("score: count(q for q in [tug, edge] if cells(q) > 2)", "score: 1", True),
        ('on hit if ship.name == "tug": skip turn', "on hit if ship in tug: skip turn", False),
        ("defeat: none(not s.sunk for s in ships)", "defeat: all(x.sunk for x in ships)", False),
    ],
)
def test_shots_are_compared_by_meaning(first, second, differ):
    assert bool(differences(pond(first), pond(second))) == differ


def test_a_let_means_what_it_names():
    spelt = pond("defeat: all(s.sunk or any(x.sunk for x in tug) for s in ships)")
    let = "let lost = any(x.sunk for x in tug)"
    assert differences(spelt, pond("defeat: all(s.sunk or lost for s in ships)", more=let)) == []


@pytest.mark.parametrize(
    ("formula", "most"),
    [
        ("tug.hits", 2),
        ("min(tug.hits, raft.hits)", 1),
        ("max(tug.hits, raft.hits) * 2", 4),
        ("cells(union(s for s in ships if s.sunk))", 4),
        ("cells(everywhere - union(s for s in ships if not s.sunk))", 16),
        ("cells(tug if raft.sunk else nowhere)", 2),
    ],
)
def test_lint_knows_how_far_a_play_can_go(formula, most):
    def codes(goal):
        return [finding.code for finding in pond(f"defeat: {formula} >= {goal}").lint()]

    assert (codes(most), codes(most + 1)) == ([], ["unreachable"])


def test_lint_reports_a_let_that_nothing_uses():
    rules = pond("defeat: lost", more="let lost = tug.sunk\nlet spare = row(1)")
    assert [(finding.code, finding.rules, finding.line) for finding in rules.lint()] == [
        ("unused", ["spare"], 3)
    ]
