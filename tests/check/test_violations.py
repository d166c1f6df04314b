import pickle

import numpy as np
import pytest

import fleetrules
from tests.fixtures import BUILT_INS, NO_TOUCHING, house, load, pad, straight, swept

BLOCK = pad(*["#####"] * 4)


def found(rules, rows):
    return [(v.rule, v.message, " ".join(v.cells)) for v in rules.check(rows).violations]


def test_a_ship_flush_with_the_far_edge():
    rows = [*pad("####.###.#", "", "###.##.##.", "", "#.#.#", height=9), "........##"]
    assert load("russian").check(rows).valid


def test_a_solid_block_holds_the_fleet_only_where_ships_may_touch():
    assert load("russian_touching").check(BLOCK).valid
    assert {rule for rule, _, _ in found(load("russian"), BLOCK)} == {"adjacency"}


def test_a_blob_is_no_ship():
    rows = pad("##...###.#", "##", "", "###.##.##.", "", "##.#.#.#")
    assert found(load("russian"), rows) == [
        (
            "fleet",
            "the cells at A1:B2 are no ship's shape; this may be "
            "the missing battleship, out of shape",
            "A1 B1 A2 B2",
        ),
        ("fleet", "one battleship is missing: found 0, expected 1", ""),
    ]


def test_an_extra_ship():
    assert found(load("classic"), pad("#####.####", "", "###.###.##", "", "##")) == [
        (
            "fleet",
            "one destroyer too many: found 2, expected 1, at C9:C10 and E1:E2",
            "C9 C10 E1 E2",
        )
    ]


def test_a_missing_ship_among_ships_that_touch():
    assert found(load("classic"), pad("#####", "####", "###", "###")) == [
        ("fleet", "one destroyer is missing: found 0, expected 1", "")
    ]


def test_ships_that_touch_by_a_side():
    rows = pad("####.###.#", "#", "", "###.##.##.", "", "##.#.#")
    assert found(load("russian"), rows) == [
        ("adjacency", f"the battleship at A1:D1 touches the boat at A2; {NO_TOUCHING}", "A1 B1 A2")
    ]


def test_every_violation_is_reported_with_its_line():
    violations = (
        load("russian").check(pad("####.###.#", "", "###.##.##.", "", "##.#", "....#")).violations
    )
    lines = (load("russian")._compiled.ruleset.spans["ruleset"].source.text).splitlines()
    assert [(v.rule, v.file, lines[v.line - 1].strip()) for v in violations] == [
        ("fleet", "russian.rules", "boat: line 1, count 4"),
        ("adjacency", "russian.rules", "touch: never"),
    ]


def test_a_gap():
    rules = fleetrules.loads(
        "ruleset g board { width: 5 height: 1 } fleet { a: line 1, count 2 } adjacency { gap: 2 }"
    )
    assert found(rules, ["#.#.."]) == [
        (
            "adjacency",
            "the a at A1 is 1 cell from the a at C1; the rule is that at least 2 cells lie between "
            "ships",
            "A1 C1",
        )
    ]


def test_rules_steer_the_reading_of_a_blob():
    upright = house("rule r: all(s.vertical for s in ships)", "russian_touching")
    assert upright.check(BLOCK).valid
    assert {rule for rule, _, _ in found(upright, pad(*["#######"] * 2, "######"))} == {"r"}
    never = house("rule r: count(s for s in cruiser if s.vertical) == 3", "russian_touching")
    assert {rule for rule, _, _ in found(never, BLOCK)} == {"r"}


def test_a_dense_blob_without_room_for_the_longest_ship():
    rows = pad("###.###", "###.###", "###..##")
    assert {rule for rule, _, _ in found(load("classic"), rows)} == {"fleet"}


def test_the_largest_board():
    rules = straight(100, 100, [3] * 100 + [1] * 100, "anywhere")
    assert rules.check(pad("#" * 100, "#" * 100, "#" * 100, "#" * 100, width=100, height=100)).valid
    assert {v.rule for v in rules.check(np.ones((100, 100), int)).violations} == {"fleet"}


def test_kinds_of_one_shape_go_by_mark_and_then_from_the_top_left():
    def cruiser(rows):
        return next(s.cells[0] for s in load("classic").layout(rows).ships if s.kind == "cruiser")

    assert cruiser(pad("#####.####", "", "###.###.##")) == "C1"
    assert cruiser(pad("AAAAA.BBBB", "", "YYY.XXX.EE")) == "C5"


def test_a_layout_reads_back_in_every_form():
    rules = load("planes")
    (layout,) = rules.sample(seed=1)
    assert layout.to_json()["ships"][0].keys() == {"kind", "cells", "vital"}
    for form in (layout.to_json(), {"ships": layout.to_json()["ships"]}, str(layout), layout.grid):
        assert rules.layout(form) == layout
    assert pickle.loads(pickle.dumps((rules, layout)))[1] == layout


def test_a_list_of_ships_is_that_one_layout():
    rules = straight(4, 1, [2, 1], "anywhere")
    ships = [{"kind": "s2", "cells": ["A1", "C1"]}, {"kind": "s1", "cells": ["B1"]}]
    assert rules.check(["###."]).valid
    assert found(rules, {"ships": ships})[0] == (
        "fleet",
        'the cells at A1 C1 are not the shape of a ship of the kind "s2"',
        "A1 C1",
    )


@pytest.mark.parametrize("name", swept(BUILT_INS))
def test_a_batch_agrees_with_check(name):
    rules, rng = load(name), np.random.default_rng(1)
    boards = np.repeat(rules.sample_array(5, seed=1), 14, axis=0)
    for board in boards[::2]:
        for cells in (np.flatnonzero(board), np.flatnonzero(board == 0))[: rng.integers(1, 3)]:
            board.flat[rng.choice(cells)] ^= 1
    expected = [rules.check(board).valid for board in boards]
    assert set(expected) == {True, False}
    for array in (boards, boards.astype(bool), boards * 7.0, np.where(boards, "#", ".")):
        assert rules.check_many(array).tolist() == expected


def test_a_lone_part_of_a_ship_in_pieces_is_not_said_to_be_ships_that_touch():
    rules = fleetrules.loads(
        "ruleset pieces board { width: 5 height: 1 } adjacency { touch: never }"
        'fleet { raft: shape ["#..#"] or line 1 }'
    )
    (touch,) = (found for found in rules.check(["AB.A."]).violations if found.code == "touch")
    assert touch.cells == ("A1", "B1")
