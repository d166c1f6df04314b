"""Where marks, a list or a layout tell the ships apart, the reasons speak of those ships."""

import pytest

import fleetrules
from tests.fixtures import NO_TOUCHING, house, load, pad, straight

CLASSIC = pad("AAAAABBBBC", "DDDEE....C", ".........C")
BOATS = house("fleet { boat: line 1, count 2 }", "classic")


def told(rules, board):
    return [violation.message for violation in rules.check(board).violations]


def test_a_ship_is_not_cut_up_to_stand_for_missing_ones():
    (missing,) = BOATS.check(CLASSIC).violations
    assert missing.message == "2 boats are missing: found 0, expected 2"
    assert (missing.file, missing.line) == (BOATS.check(pad()).violations[-1].file, 2)


@pytest.mark.parametrize("marks", ["ABCDE", "54332", "12345", "CBRSD"])
def test_another_fleet_takes_a_few_lines(marks):
    rows = [row.translate(str.maketrans("ABCDE", marks)) for row in CLASSIC]
    found = load("russian").check(rows).violations
    assert [violation.code for violation in found] == ["shape", "missing", "missing", "touch"]
    assert [violation.message for violation in found[:3]] == [
        "the ship at A1:E1 is too long: no kind has more than 4 cells",
        "2 destroyers are missing: found 1, expected 3",
        "4 boats are missing: found 0, expected 4",
    ]
    assert found[3].message.startswith("5 ships touch: the ship at A1:E1, the battleship at F1:I1")
    assert " ".join(found[3].cells) == "A1 B1 C1 D1 E1 F1 I1 J1 A2 B2 C2 D2 E2 J2"


def test_ships_that_touch_and_share_the_mark_of_their_sort_are_still_told_apart():
    rows = pad("55555", "4444", "333333")
    assert told(load("classic"), rows) == ["one destroyer is missing: found 0, expected 1"]
    rows = pad("4444.22.22", "", "333333..22", "", "1.1.1.1")
    assert told(load("russian"), rows) == [
        f"the cruiser at A3:C3 touches the cruiser at D3:F3; {NO_TOUCHING}"
    ]


def test_a_lettered_ship_of_another_shape_is_not_taken_for_boats():
    assert told(straight(5, 2, [2, 1, 1, 1]), ["AA.BB", "A...."])[0].startswith("the ship at A1 B1")


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (["BB.CC", "BB.CC"], "the ships at A1:B2 and D1:E2 have a shape that no kind may lie in"),
        (["BBB..", "....."], "the ship at A1:C1 has 3 cells, which no kind has"),
        (["B.C..", "....."], "the ships at A1 and C1 are too short: no kind has fewer than 2"),
        (["BBB..", "BBB.."], "the ship at A1:C2 is too large: no kind has more than 4 cells"),
    ],
)
def test_what_is_wrong_with_a_ship_of_no_kind(rows, fault):
    rules = straight(5, 4, [4, 2], "anywhere")
    assert told(rules, [*rows, "AAAA.", "DD..."])[0].startswith(fault)


def test_a_listed_ship_is_told_in_the_same_words():
    assert told(load("russian"), "A1 E1")[0].startswith("the ship at A1:E1 is too long")


@pytest.mark.parametrize("board", [["AA.BBB.CCCCC"], "A1 B1\nD1 F1\nH1 L1"])
def test_kinds_are_chosen_so_that_none_is_missing_that_is_there(board):
    rules = fleetrules.loads(
        "ruleset either board { width: 12 height: 1 }"
        "fleet { ferry: line 2 or line 3  tug: line 2  boat: line 1 }"
    )
    missing = [v.message for v in rules.check(board).violations if v.code == "missing"]
    assert missing == ["one boat is missing: found 0, expected 1"]


def test_a_layout_of_other_rules_is_explained_by_its_own_ships():
    layout = straight(4, 1, [2]).layout(["##.."])
    assert told(straight(4, 1, [1, 1]), layout) == [
        "the ship at A1:B1 is too long: no kind has more than 1 cell",
        "2 s1 ships are missing: found 0, expected 2",
    ]


def test_the_hint_on_hits_comes_only_where_it_would_help():
    rules = straight(7, 1, [3, 3])
    assert "--hit" in told(rules, ["XAA.BBB"])[0]
    assert "--hit" not in " ".join(told(rules, ["XAA.YBB"]))


def test_a_grid_with_a_mark_for_every_cell_is_no_fleet():
    rows = [[str(40 * row + column) for column in range(40)] for row in range(40)]
    codes = {v.code for v in straight(40, 40, [2, 1]).check(rows).violations}
    assert {"missing", "extra"} <= codes


@pytest.mark.parametrize(
    "rows",
    [
        pad("AA_AABBBB_", "DD_EE....C", ".........C"),
        pad("AAAA__BBBC", ".........C", "DDD__....C"),
        pad("AAAA_.BBBB", "", "___.E_.C_C"),
    ],
)
def test_a_hit_belongs_to_a_ship_beside_it_or_to_a_wreck(rows):
    assert told(BOATS, rows) == ["2 boats are missing: found 0, expected 2"]


def test_another_fleet_with_hits_takes_as_few_lines():
    whole = told(load("russian"), pad("AAAAA.BBBB", "", "DDD.EE.CCC"))
    assert told(load("russian"), pad("AA_A_.BBBB", "", "___.E_.C_C")) == whole


def test_no_wreck_is_supposed_where_that_explains_no_more():
    assert told(straight(5, 3, [3, 1]), ["AAA_.", ".....", "..B.."])[0].startswith(
        "the ship at A1:D1 is too long"
    )


def test_wrecks_that_touch_are_not_taken_for_one_ship():
    assert told(load("classic"), pad("AAAAA.BBBB", "", "_____")) == [
        "one cruiser or submarine is missing: found 1, expected 2"
    ]


def test_the_hint_on_hits_comes_where_some_have_the_usual_mark():
    assert "--hit" in told(straight(7, 1, [3, 3]), ["XAA.BB_"])[0]


def test_one_initial_may_serve_two_sorts():
    whole = told(load("russian"), pad("AAAAA.BBBB", "", "DDD.EE.CCC"))
    assert told(load("russian"), pad("CCCCC.BBBB", "", "SSS.DD.CCC")) == whole


@pytest.mark.parametrize(
    ("rows", "first"),
    [
        (["55555.4444", "", "333.333"], "the ship at A1:E1 is too long"),
        (["4444.2222", "", "333.333"], "one s2 too many: found 2"),
        (["4444.22", "", "333.333333"], "one s3 too many: found 3"),
    ],
)
def test_a_mark_that_is_a_size_makes_ships_of_that_size(rows, first):
    rules = straight(10, 10, [4, 3, 3, 2, 1, 1, 1, 1, 1], "anywhere")
    assert any(message.startswith(first) for message in told(rules, pad(*rows)))


def test_a_ship_of_no_shape_with_a_kinds_mark_leaves_the_others_whole():
    rules = house('fleet { boat: line 1, count 2  raft: line 2, mark "R" }', "classic")
    assert told(rules, pad("AAAAA.BBBB", "", "DDD.EE.CCC", "", "RRRRRR")) == [
        "the ship at E1:E6 is too long: no kind has more than 5 cells",
        "2 boats are missing: found 0, expected 2",
        "one raft is missing: found 0, expected 1",
    ]


def test_a_layout_with_other_labels_keeps_a_ship_that_is_cut_by_the_edge():
    torus = fleetrules.loads(
        'ruleset torus board { width: 5 height: 1 wrap: both columns: ["v", "w", "x", "y", "z"] }'
        "fleet { ferry: line 3  boat: line 1 }"
    )
    layout = torus.layout(["AAB.A"])
    assert told(straight(5, 1, [2, 1], "anywhere"), layout)[0].startswith("the ship at A1 B1 E1 is")
