"""What a broken house rule or claim is told as, and the cells that are marked."""

import re
import subprocess
import sys

import pytest

import fleetrules
from fleetrules import english

POND = """ruleset pond
board { width: 4 height: 4 }
region dock = "C1:D1"
fleet { tug: line 3, named "Harbour tug"  raft: line 2  buoy: line 1, count 2 }
"""
TUG, RAFT = "the Harbour tug at A1:A3", "the raft at C3:D3"
BOARD = ["a...", "a..c", "a.bb", ".d.."]


def broken(expression, board=BOARD, text="", **options):
    report = fleetrules.loads(f"{POND}rule r {text}: {expression}").check(board, **options)
    return [violation for violation in report.violations if violation.rule == "r"]


@pytest.mark.parametrize(
    ("expression", "message", "cells"),
    [
        ("tug.horizontal", f"{TUG}, where `tug.horizontal` is false", "A1 A2 A3"),
        (
            "tug.bottom < raft.top",
            f"{TUG} and {RAFT}, where `tug.bottom` is 3 and `raft.top` is 3",
            "A1 A2 A3 C3 D3",
        ),
        (
            "overlaps(sides(tug), raft)",
            f"{TUG} and {RAFT}, where `overlaps(sides(tug), raft)` is false",
            "A1 A2 A3 C3 D3",
        ),
        ("ships.right < 4", "`ships.right` is 4", "D2 D3"),
        ("abs(buoy.top - 5) < 2", "`abs(buoy.top - 5)` is 3", "D2"),
        ('buoy == "D2" | "C4"', '`buoy == "D2" | "C4"` is false', "B4"),
        (
            'all(overlaps(ships, q) for q in ["A1:B2", "B1:C2"])',
            "B1:C2, where `overlaps(ships, q)` is false",
            "",
        ),
        (
            "all(overlaps(ships, q) for q in [dock, edge])",
            "`dock`, where `overlaps(ships, q)` is false",
            "",
        ),
        (
            "all(cells(q) > 0 for q in [edge, nowhere])",
            "a place with no cells, where `cells(q)` is 0",
            "",
        ),
        (
            "all(cells(q & ships) < 3 for q in [row(1), row(3)])",
            "row 3, where `cells(q & ships)` is 3",
            "A3 C3 D3",
        ),
        (
            "all(q.left == 1 for q in [tug, raft])",
            f"{RAFT}, where `q.left` is 3",
            "C3 D3",
        ),
        (
            "all(s not in raft for s in ships)",
            f"{RAFT}, where `s not in raft` is false",
            "C3 D3",
        ),
        (
            "none(s.size == 2 for s in ships)",
            f"{RAFT}, where `s.size` is 2",
            "C3 D3",
        ),
    ],
)
def test_an_author_is_shown_the_code_and_a_player_the_same_cells(expression, message, cells):
    pinned = 'rule pin: tug == "A1:A3" and raft == "C3:D3" and buoy == "D2" | "B4"'
    proof = fleetrules.loads(POND + pinned).prove(expression)
    assert (proof.reason, " ".join(proof.cells)) == (message, cells)
    (violation,) = broken(expression)
    assert " ".join(violation.cells) == cells
    assert "`" not in violation.message


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        ("none(overlaps(s, edge) for s in ships if s.size >= 3)", [f"{TUG} lies on the edge"]),
        ("not overlaps(tug, corners)", [f"{TUG} lies in a corner"]),
        ("not overlaps(ships, corners)", ["in a corner", TUG]),
        ("tug.size < 2", [TUG, "three cells"]),
        ("all(distance(a, b) > 4 for a, b in pairs(buoy))", ["buoy at D2", "buoy at B4", "two"]),
        ("all(cells(ships & r) != 3 for r in rows)", ["row 3", "three", TUG, RAFT]),
        ("sum(s.size for s in ships) == 9", [r"\b(7|seven)\b"]),
        ("all(overlaps(ships, q) for q in [dock, edge])", ["dock"]),
        ("all(s.size < 3 or s.horizontal for s in ships)", [TUG, "three cells", "not horizontal"]),
        ("all((s.size < 3) == (1 < 2) for s in ships)", [TUG, "three cells"]),
        ("all(false for s in raft)", [RAFT]),
        ("all(tug.horizontal for s in raft)", [TUG, RAFT]),
    ],
)
def test_a_reason_has_the_text_what_the_board_shows_and_the_rule(expression, shown):
    (violation,) = broken(expression, text='"Mind this."')
    ruleset = fleetrules.loads(f"{POND}rule r: {expression}")._compiled.ruleset
    facts, rule = violation.message.split("; the rule is that ")
    assert facts.startswith("Mind this: ")
    assert [words for words in shown if not re.search(words, facts)] == []
    assert rule == english.clause(ruleset.rules[0].term, ruleset)
    assert (violation.rule, violation.line) == ("r", 5)


def test_a_fleet_that_is_being_placed_is_told_the_whole_rule():
    rule = "(tug.horizontal if raft.horizontal else true) and overlaps(buoy, row(2))"
    (so_far,) = broken(rule, "tug A1 A2 A3\nraft C3 D3", partial=True)
    (whole,) = broken(rule, "tug A1 A2 A3\nraft C3 D3\nbuoy D2\nbuoy B4")
    assert so_far.message == whole.message


def test_a_reason_says_that_the_ship_of_which_it_speaks_is_missing():
    (violation,) = broken("overlaps(tug, dock)", ["....", "...c", "..bb", ".d.."])
    assert violation.message.startswith("the missing Harbour tug ")


def test_a_huge_rule_gives_a_reason_of_a_readable_length():
    total = " + ".join(f"cells(s & row(1)) * {n}" for n in range(200))
    (violation,) = broken(f"all({total} < 5 for s in ships)")
    assert TUG in violation.message
    assert len(violation.message) < 2_100


def test_a_kind_without_a_title_is_called_as_in_the_rulebook():
    rules = fleetrules.loads("ruleset a board { width: 3 height: 1 } fleet { patrol_boat: line 2 }")
    assert "patrol boat" in rules.check(["#.."]).violations[-1].message


def test_english_is_loaded_only_when_the_reason_of_a_house_rule_is_read():
    program = f"""
import sys, fleetrules
rules = fleetrules.loads({POND + "rule r: tug.horizontal"!r})
report = rules.check({BOARD})
assert not report.valid and rules.check(["....", "...c", "..bb", ".d.."]).violations
assert "fleetrules.english" not in sys.modules
assert report.violations and "fleetrules.english" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "board",
    [["....", "...c", "..bb", ".d.."], ["a.e.", "a.e.", "a.e.", "bb.c"]],
    ids=["no tug", "two tugs"],
)
def test_a_rule_on_the_one_ship_of_a_kind_waits_for_the_fleet_to_be_right(board):
    report = fleetrules.loads(f"{POND}rule r: tug.horizontal").check(board)
    assert {violation.rule for violation in report.violations} == {"fleet"}


def test_a_missing_ship_is_not_also_blamed_for_where_it_lies():
    rules = fleetrules.loads(
        "ruleset made board { width: 3 height: 2 } fleet { tug: line 2 boat: line 1 }"
        "rule order: tug.bottom < boat.top"
    )
    assert [v.code for v in rules.check(["##.", "..."]).violations] == ["missing"]
