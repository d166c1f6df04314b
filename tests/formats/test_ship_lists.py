import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from tests.fixtures import house, load, swept_fleets

OTHERS = "D1 G1\nJ3 J5\nE8 G8\nA9 A10\n"
FLEET = "B2 B6\n" + OTHERS


def told(text, rules=None):
    found = (rules or load("classic")).check(text).violations
    return [(v.code, v.message, " ".join(v.cells)) for v in found]


@pytest.mark.parametrize(
    "line",
    [
        *("B6 B2", "b2-b6", "B2:B6", "5:B2:B6", "B2,B6,5", "B2\tB6", "B2 -> B6", "B2..B6"),
        *("b2 5 h", "B2 across 5", "B6 5 left", "Carrier,B2,H", "carrier B2 right"),
        *("CARRIER;B2;B6;horizontal", "carrier B2 B3 B4 B5 B6", "B4, B2, B3, B6, B5"),
        *('"Carrier","B2","H"', "Carrier,B,2,H", "1. Carrier (5): B2 to B6  # the big one"),
        "Type,Start,Direction\nCarrier,B2,H",
        "# Ann's fleet\nBattleship\n=====\n\nB2 B6\n",
    ],
)
def test_ways_to_write_one_ship(line):
    layout = load("classic").layout(f"{line}\n{OTHERS}")
    assert layout == load("classic").layout(FLEET)
    assert layout.ships[0].cells == ("B2", "B3", "B4", "B5", "B6")


@pytest.mark.parametrize("fleet", [each.values[0] for each in swept_fleets()], ids=str)
def test_a_sample_reads_back_from_its_cells(fleet):
    rules = fleet.load()
    (layout,) = rules.sample(seed=1, uniform=False)
    lines = [[ship.kind.upper(), *ship.cells] for ship in layout.ships]
    assert rules.check("\n".join(" ".join(line) for line in lines)).valid
    assert rules.check("\n".join(" ".join(line[1:]) for line in lines)).valid


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4), st.booleans()), min_size=3, max_size=3)
)
def test_starts_and_directions_agree_with_plain_arithmetic(starts):
    rules = fleetrules.loads(
        "ruleset r board { width: 5 height: 5 origin: bottom_left }"
        " fleet { long: line 3  short: line 2, count 2 }"
    )
    lines, cells = [], []
    for (x, y, down), length in zip(starts, (3, 2, 2), strict=True):
        lines.append(f"{'ABCDE'[x]}{y + 1} {length} {'hv'[down]}")
        cells += [(x, y - n) if down else (x + n, y) for n in range(length)]
    on_board = [(x, y) for x, y in cells if x < 5 and y >= 0]
    codes = {v.code for v in rules.check("\n".join(lines)).violations}
    if on_board == cells:
        assert codes == ({"overlap"} if len(set(cells)) < len(cells) else set())
    else:
        assert {"off_board"} <= codes <= {"off_board", "overlap"}


@pytest.mark.parametrize("line", ["B7 B11", "b7 5 h", "carrier H2 down", "B8 B9 B10 B11 B12"])
def test_a_ship_that_overhangs(line):
    assert [code for code, *_ in told(f"{line}\n{OTHERS}")] == ["off_board"]


def test_ranges_and_kinds_in_json():
    ships = [{"cells": line.replace(" ", ":")} for line in OTHERS.splitlines()]
    rules = load("classic")
    assert rules.check({"ships": [{"kind": "Carrier", "cells": "B2:B6"}, *ships]}).valid
    overhanging = {"ships": [{"kind": "carrier", "cells": ["B7:B11"]}, *ships]}
    assert told(json.dumps(overhanging)) == [
        ("off_board", "the carrier at B7:B11 has 1 cell off the board", "B7 B8 B9 B10")
    ]
    assert rules.check(overhanging | {"grid": rules.layout(FLEET).grid}).valid


def test_a_length_and_a_direction_in_json_count():
    ships = [{"cells": line.replace(" ", ":")} for line in OTHERS.splitlines()]
    carrier = {"cells": "B2", "length": 5, "direction": "Across"}
    assert load("classic").layout({"ships": [carrier, *ships]}) == load("classic").layout(FLEET)


def test_a_list_is_not_split_again_as_a_grid_would_be():
    text = "B2 B4\nB5 B6\nD1 G1\nJ1 J3\nJ4 J5\nE8 G8\n"
    assert {code for code, *_ in told(text)} == {"missing", "extra"}


def test_kinds_that_are_left_out_go_where_the_rules_allow():
    rules = house("rule r: all(s.vertical for s in cruiser)", "classic")
    assert {s.kind: s.cells[0] for s in rules.layout(FLEET).ships}["cruiser"] == "E8"
    assert [code for code, *_ in told(FLEET.replace("J3", "cruiser J3"), rules)] == ["rule"]


def test_two_ends_may_span_a_diagonal_or_a_block():
    rules = fleetrules.loads(
        'ruleset r fleet { slant: line 3, diagonal  block: shape ["##", "##"] }'
    )
    assert [s.cells for s in rules.layout("C1 A3\nE1 F2").ships] == [
        ("C1", "B2", "A3"),
        ("E1", "F1", "E2", "F2"),
    ]


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        (f"{FLEET}\n{FLEET}", [True, True]),
        (f"2\nAnn\n{FLEET}Bob\n{OTHERS}", [True, False]),
        (f"{OTHERS}\n{FLEET}", [False, True]),
        (FLEET.replace("\n", "\n\n"), [True]),
        (FLEET + "H1 H3", [False]),
    ],
)
def test_fleets_in_one_file(text, verdicts):
    assert [report.valid for report in load("classic").check_each(text)] == verdicts


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("carier B2 B6", "no ship kind is named `carier`; did you mean `carrier`"),
        ("4:B2:B6", "has the length 4, but its cells make 5"),
        ("B2 h", "do not tell the cells"),
        ("B2 B6 down", "not that of its cells"),
        ("carrier 1 1 h", "bare numbers"),
        ("B2 5 4 h", "is no ship"),
        ("В2 В6", "has a Cyrillic letter"),
        ("#####.....", "is no ship"),
        ("carrier,F,,H", "names no cell"),
        ("frigate 6 1 h", "bare numbers"),
        ("boat K3", "no ship kind is named `boat`"),
        ("P1", "`P1` is not on the board"),
        ("Player 2\nB2 B6", "stands between those of one fleet"),
    ],
)
def test_a_line_that_is_no_ship_is_refused(line, message):
    with pytest.raises(fleetrules.BoardError, match=f"line 5: .*{message}"):
        load("classic").check(OTHERS + line)
