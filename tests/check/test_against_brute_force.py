import math
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from fleetrules.budget import Budget
from fleetrules.check import bitsliced
from fleetrules.check.cover import agrees_with_marks
from fleetrules.check.placement_table import PlacementTable
from fleetrules.formats.board import Board
from tests.board_model import drawn_as, name
from tests.oracle import key_of
from tests.strategies import variants


@st.composite
def boards(draw, variant):
    """Arrangements with all sorts of marks, some of them with a cell or two changed."""
    ships = draw(st.sampled_from(variant.arrangements or [()]))
    marks = draw(st.sampled_from(["#" * 9, "#" * 9, "ABCDEFGHI", "ABABABABA", "M2AM2AM2A", None]))
    rows = [list(row) for row in variant.draw(ships, marks)]
    for _ in range(draw(st.sampled_from([0, 0, 1, 2]))):
        row, column = draw(st.sampled_from(sorted(variant.grid.rectangle)))
        rows[row][column] = draw(st.sampled_from(".#_AM"))
    return ["".join(row) for row in rows]


def assert_is_sound(report, variant, rows):
    """Whichever way the grid was read, what is blamed is there to be seen."""
    ships = variant.grid.rectangle.difference(drawn_as(rows, "."))
    faults = {"land": ships & variant.land & variant.board, "off_board": ships - variant.board}
    for code, cells in faults.items():
        blamed = {cell for v in report.violations if v.code == code for cell in v.cells}
        assert blamed == set(map(name, cells)), rows
    for violation in report.violations:
        blamed = {cell for cell in ships if name(cell) in violation.cells}
        if violation.code == "rule":
            assert "`" not in violation.message.partition("; the board is invalid only")[0], rows
        if violation.code in ("shape", "extra", "touch"):
            assert len(blamed) == len(violation.cells), rows
        if violation.code == "touch" and blamed <= variant.board:
            assert all(variant.too_near(frozenset([c])) & blamed - {c} for c in blamed), rows
        assert not any(
            kind.title and kind.name in violation.message
            for kind in variant.kinds
            if violation.code != "rule"
        )


@given(variants(), st.data())
def test_check_accepts_what_some_layout_covers(variant, data):
    rules = fleetrules.loads(variant.text)
    for rows in data.draw(st.lists(boards(variant), min_size=8, max_size=8)):
        if "." in "".join(rows):
            report = rules.check(rows)
            assert report.valid == variant.accepts(rows), rows
            assert report.valid != bool(report.violations)
            assert_is_sound(report, variant, rows)


@given(variants())
def test_a_list_of_ships_breaks_just_the_rules_that_it_breaks(variant):
    rules = fleetrules.loads(variant.text)
    for ships in variant.arrangements[:: 1 + len(variant.arrangements) // 20]:
        broken = {f"r{n}" for n, (_, test) in enumerate(variant.rules) if not test(ships, {})}
        assert {v.rule for v in rules.check(variant.listed(ships)).violations} == broken


@given(variants(rules=(0,)), st.data())
def test_listed_ships_are_blamed_for_just_their_contacts(variant, data):
    rules = fleetrules.loads(variant.text)
    anywhere = replace(variant, adjacency="touch: anywhere").arrangements
    for ships in data.draw(st.lists(st.sampled_from(anywhere or [()]), min_size=6, max_size=6)):
        contacts = [
            sorted(
                map(name, variant.too_near(a.cells) & b.cells | variant.too_near(b.cells) & a.cells)
            )
            for a, b in combinations(ships, 2)
        ]
        found = rules.check(variant.listed(ships)).violations
        blamed = [sorted(v.cells) for v in found if v.code == "touch"]
        assert sorted(blamed) == sorted(filter(None, contacts))


@given(variants(rules=(0,)))
def test_a_layout_prints_with_its_marks_and_reads_back(variant):
    rules = fleetrules.loads(variant.text)
    for ships in filter(None, variant.layouts[:: 1 + len(variant.layouts) // 6]):
        layout = rules.layout(variant.listed(ships))
        assert (key_of(layout), layout.grid) == (variant.key(ships), variant.draw(ships))
        assert rules.check(str(layout)).valid
        assert key_of(rules.layout(layout.to_json())) == variant.key(ships)


@pytest.mark.parametrize("ships_for_a_placement", [0, math.inf], ids=["bitsliced", "table"])
@given(variant=variants(), data=st.data())
def test_a_batch_agrees_with_the_brute_force(monkeypatch, ships_for_a_placement, variant, data):
    monkeypatch.setattr(bitsliced, "_SHIPS_FOR_A_PLACEMENT", ships_for_a_placement)
    grids = data.draw(st.lists(boards(variant), min_size=10, max_size=10))
    rules = fleetrules.loads(variant.text)
    for number in (lambda mark: int(mark != "."), lambda mark: ".#ABCDEFGHI_M2".index(mark)):
        array = np.array([[list(map(number, row)) for row in rows] for rows in grids], np.uint8)
        spelt = [["".join(".123456789abcd"[n] for n in row) for row in rows] for rows in array]
        assert rules.check_many(array).tolist() == list(map(variant.accepts, spelt))


@given(variants(), st.data())
def test_the_table_and_the_careful_search_each_agree_with_the_brute_force(variant, data):
    checker = fleetrules.loads(variant.text)._checker
    for rows in data.draw(st.lists(boards(variant), min_size=8, max_size=8)):
        board, expected = checker.marked(Board(rows)), variant.accepts(rows)
        agrees = partial(agrees_with_marks, checker.compiled, board)
        table = PlacementTable(checker.compiled)
        assert table.verdict(board.occupied, agrees) in (expected, None), rows
        assert any(True for _ in checker.readings(board, Budget())) == expected, rows
        quick = checker.plain_rows.check(rows)
        assert quick is None or quick.valid == expected, rows


@given(variants())
def test_a_shown_or_formatted_ruleset_means_the_same(tmp_path, variant):
    tidy = fleetrules.format_rules(variant.text)
    assert fleetrules.format_rules(tidy) == tidy
    (tmp_path / "made.rules").write_text(variant.text)
    heir = fleetrules.loads("ruleset heir extends made", paths=[tmp_path])
    for text in (tidy, heir.source):
        found = [(key_of(layout), layout.grid) for layout in fleetrules.loads(text).enumerate()]
        assert sorted(found) == sorted((variant.key(s), variant.draw(s)) for s in variant.layouts)
