"""What the violation of a house rule says, and the cells that it marks."""

import pytest

import fleetrules

POND = """ruleset pond
board { width: 4 height: 4 }
region dock = "C1:D1"
fleet { tug: line 3, named "Harbour tug"  raft: line 2  buoy: line 1, count 2 }
"""
TUG, RAFT = "the Harbour tug at A1:A3", "the raft at C3:D3"
BOARD = ["a...", "a..c", "a.bb", ".d.."]


def faults(expression, board=BOARD):
    violations = fleetrules.loads(f"{POND}rule r: {expression}").check(board).violations
    return [(v.message, " ".join(v.cells)) for v in violations if v.rule == "r"]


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
def test_a_violation_names_and_marks_what_is_at_fault(expression, message, cells):
    assert faults(expression) == [(message, cells)]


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
