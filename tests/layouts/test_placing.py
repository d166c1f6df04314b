"""A fleet being placed: the forms of its ships, the wording of its faults, and the commands."""

import json
from pathlib import Path

import pytest

import fleetrules
from tests.fixtures import BUILT_INS, house, load, pad, straight, swept

CRUISER = {"kind": "cruiser", "cells": ["B2", "C2", "D2"]}
FORMS = [
    {"ships": [CRUISER]},
    [CRUISER],
    [{"cells": "B2:D2"}],
    json.dumps({"ships": [CRUISER]}, indent=1),
    json.dumps([CRUISER]),
    "B2 D2",
    "cruiser b2 h\n",
    "# so far\nMy fleet\n\nCruiser,B2,H\n",
    "\ufeffkind,start,direction\r\ncruiser,B2,H\r\n".encode(),
]


def faults(rules, ships):
    report = rules.check(ships, partial=True)
    return [(violation.rule, violation.code) for violation in report.violations]


@pytest.mark.parametrize("form", FORMS, ids=range(len(FORMS)))
def test_every_form_of_a_list(form):
    rules = load("russian")
    assert rules.check(form, partial=True).valid
    assert not rules.check(form).valid
    assert len(rules.spots("boat", given=form)) == 100 - 15
    ships = rules.sample(1, 1, given=form)[0].to_json()["ships"]
    assert CRUISER in ships


@pytest.mark.parametrize("nothing", [[], (), {"ships": []}, "[]", '{"ships": []}'])
def test_no_ship_yet(nothing):
    rules = straight(4, 4, [3, 1])
    assert rules.check(nothing, partial=True).valid
    assert rules.count(given=nothing) == rules.count()
    assert rules.spots("s3", given=nothing) == rules.spots("s3")


def test_an_empty_file_is_not_taken_for_no_ships():
    with pytest.raises(fleetrules.BoardError, match=r"`\[\]` if there are none yet"):
        load("russian").spots("boat", given="")


@pytest.mark.parametrize("name", swept(BUILT_INS))
def test_a_fleet_built_from_spots(name):
    rules, ships = load(name), []
    for kind in rules.to_json()["fleet"]:
        for _ in range(kind["max"]):
            spots = rules.spots(kind["kind"], given=ships)
            ships.append(spots[len(spots) // 2])
            assert rules.check(ships, partial=True).valid
        assert rules.spots(kind["kind"], given=ships) == []
    assert rules.check("\n".join(map(str, ships))).valid
    assert rules.count(given=rules.layout(ships)).count == 1


@pytest.mark.parametrize(
    ("ships", "expected"),
    [
        ("cruiser A1 h\nboat D2", [("adjacency", "touch")]),
        ("cruiser A1 h\ncruiser A1 h", [("adjacency", "overlap")]),
        ("cruiser I1 h", [("board", "off_board")]),
        ("cruiser A1 B1", [("fleet", "shape")]),
        ("battleship A1 h\nbattleship A3 h", [("fleet", "extra")]),
        ([{"cells": "A1"}, {"cells": "B2"}], [("adjacency", "touch")]),
        (pad("#", ".#"), [("adjacency", "touch")]),
    ],
)
def test_a_ship_at_fault(ships, expected):
    assert faults(load("russian"), ships) == expected
    assert "only because" not in load("russian").check(ships, partial=True).violations[0].message


@pytest.mark.parametrize(
    ("rule", "fine", "broken"),
    [
        ("battleship.horizontal", "cruiser A1 v", "battleship A1 v"),
        ("not overlaps(ships, corners)", "boat B1", "boat A1"),
        ("cells(ships & row(1)) <= 3", "cruiser A1 h", "cruiser A1 h\nboat J1"),
        ("all(distance(a, b) > 2 for a, b in pairs(boat))", "boat A1", "boat A1\nboat C1"),
        ("count(boat) == 4 and not overlaps(boat, edge)", "cruiser A1 h", "boat A1"),
    ],
)
def test_a_rule_that_no_ship_can_mend_names_the_ship(rule, fine, broken):
    rules = house(f"rule mine: {rule}")
    assert faults(rules, fine) == []
    [violation] = rules.check(broken, partial=True).violations
    assert (violation.rule, violation.code, "A1" in violation.cells) == ("mine", "rule", True)


def test_a_rule_on_the_whole_fleet_waits_until_there_is_no_room():
    rules = house(
        'rule mine "A boat keeps watch": overlaps(boat, "A1")\nrule idle: count(boat) > 1'
    )
    assert faults(rules, "cruiser A3 h\nboat J9") == []
    assert faults(rules, "cruiser A1 h") == [("mine", "no_room")]
    assert faults(rules, "cruiser B2 h") == [("adjacency", "no_room"), ("mine", "no_room")]
    message = rules.check("cruiser B2 h", partial=True).violations[1].message
    assert message.startswith("A boat keeps watch: the rest of the fleet has no room; the rules")
    assert message.endswith("A1, and that ships never touch, even at corners")


def test_no_room_whatever_the_rules():
    assert faults(straight(4, 1, [2, 2], "anywhere"), "B1 C1") == [("fleet", "no_room")]


def test_a_kind_of_which_the_fleet_has_none():
    rules = fleetrules.loads("ruleset r extends russian fleet { tug: line 2, count 0 }")
    ships = [*rules.sample(1, 1, given=[{"kind": "boat", "cells": "A1"}])[0].ships]
    free = next(s for s in house("fleet { tug: line 2 }").spots("tug", given=ships))
    assert [v.code for v in rules.check([*ships, free]).violations] == ["extra"]


@pytest.mark.parametrize("slip", ["cruiser A1h", "cruiser", "C1v", "Patrol boat"])
@pytest.mark.parametrize("form", ["carrier A1 h\n{}", "{}\ncarrier A1 h"])
def test_a_mistyped_ship_is_never_passed_over(slip, form):
    rules, text = house("fleet { patrol_boat: line 2 }", "classic"), form.format(slip)
    for ask in (lambda: rules.check(text, partial=True), lambda: rules.sample(given=text)):
        with pytest.raises(fleetrules.BoardError, match=f"`{slip}` is no ship"):
            ask()


def test_a_gap_ends_only_a_full_fleet():
    rules = fleetrules.loads("ruleset r extends classic fleet { carrier: line 5, count 0..1 }")
    text = "battleship A1 h\ncruiser A2 h\nsubmarine A3 h\ndestroyer A4 h\n\ncarrier A1 v\n"
    assert {code for _, code in faults(rules, text)} == {"overlap"}
    assert len(list(rules.check_each(f"{text}\ncarrier A1 v\ncruiser A2 v", partial=True))) == 2


def test_the_line_of_a_spot_keeps_its_vital_cell():
    rules = fleetrules.loads('ruleset r board { width: 3 height: 2 } fleet { c: shape ["H#"] }')
    spots = rules.spots("c")
    assert len(spots) == 14
    for spot in spots:
        assert rules.layout(f"{spot}  # mine").ships[0].vital == spot.vital


@pytest.mark.parametrize("wrong", [CRUISER, {"ships": [{"kind": "cruiser", "cell": "B2:D2"}]}])
def test_what_is_nearly_a_list_of_ships_is_shown_the_form(wrong):
    with pytest.raises(fleetrules.BoardError, match="ships are listed as"):
        load("russian").count(given=wrong)


def test_one_too_many_is_not_told_as_a_range():
    [violation] = load("classic").check("carrier A1 h\ncarrier C1 h", partial=True).violations
    assert "found 2, expected at most 1" in violation.message


def test_names_of_kinds():
    rules = load("hexagonal")
    assert rules.spots("Patrol Boat") == rules.spots("patrol_boat")
    for wrong in (
        lambda: rules.spots("carier"),
        lambda: rules.count(given=[{"kind": "carier", "cells": "A1"}]),
    ):
        with pytest.raises(fleetrules.InputError, match="did you mean `carrier`"):
            wrong()


def test_a_grid_keeps_its_meaning_and_takes_no_ships_beside_it():
    rules, grid = straight(3, 2, [2]), "#??\n???\n"
    assert rules.count(given=f"After A1 and B2\n{grid}").count == 2
    assert [spot.cells for spot in rules.spots("s2", given=grid)] == [("A1", "B1"), ("A1", "A2")]
    with pytest.raises(fleetrules.BoardError, match="only JSON can hold both"):
        rules.count(given=f"{grid}s2 A1 h")
    with pytest.raises(fleetrules.BoardError, match="no cell of this grid is unknown"):
        straight(3, 3, [2, 1]).spots("s1", given="##.\n...\n...")


def test_the_commands(cli):
    Path("fleet.txt").write_text("battleship A1 h\n")
    options = "-r", "russian", "--given", "fleet.txt"
    run = cli("check", "--partial", "-r", "russian", "fleet.txt")
    assert (run.status, run.out) == (0, "fleet.txt:1: valid so far under russian\n")
    run = cli("spots", "cruiser", *options, "--json")
    assert (run.status, run.objects[0]) == (0, {"cells": ["F1", "G1", "H1"]})
    assert cli("spots", "cruiser", *options).out.startswith("cruiser F1 G1 H1\n")
    assert cli("spots", "battleship", *options)[:2] == (1, "")
    assert cli("spots", "dinghy", *options).status == 2
    assert cli("sample", *options).out.startswith("AAAA.")
    lines = [[CRUISER], [CRUISER, {"cells": "E3"}]]
    run = cli(
        "check", "--partial", "-r", "russian", "--json", stdin="\n".join(map(json.dumps, lines))
    )
    assert (run.status, [line["valid"] for line in run.objects]) == (1, [True, False])
