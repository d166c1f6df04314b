import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from tests.strategies import variants


@st.composite
def boards(draw, variant):
    """Arrangements with all sorts of marks, some of them with a cell or two changed."""
    ships = draw(st.sampled_from(variant.arrangements or [()]))
    marks = draw(st.sampled_from(["#" * 9, "#" * 9, "ABCDEFGHI", "ABABABABA"]))
    rows = [list(row) for row in variant.draw(ships, marks)]
    for _ in range(draw(st.sampled_from([0, 0, 1, 2]))):
        row, column = draw(st.sampled_from(sorted(variant.board)))
        rows[row][column] = draw(st.sampled_from(".#_A"))
    return ["".join(row) for row in rows]


@given(variants(), st.data())
def test_check_accepts_what_some_layout_covers(variant, data):
    rules = fleetrules.loads(variant.text)
    for rows in data.draw(st.lists(boards(variant), min_size=8, max_size=8)):
        if "." in "".join(rows):
            report = rules.check(rows)
            assert report.valid == variant.accepts(rows), rows
            assert report.valid != bool(report.violations)


@given(variants())
def test_a_list_of_ships_breaks_just_the_rules_that_it_breaks(variant):
    rules = fleetrules.loads(variant.text)
    for ships in variant.arrangements[:: 1 + len(variant.arrangements) // 20]:
        listed = [
            dict(zip(("kind", "cells", "vital"), ship, strict=True)) for ship in variant.key(ships)
        ]
        broken = {f"r{n}" for n, (_, test) in enumerate(variant.rules) if not test(ships, {})}
        assert {v.rule for v in rules.check({"ships": listed}).violations} == broken


@given(variants(rules=(0, 0, 1)), st.data())
def test_a_batch_agrees_with_the_brute_force(variant, data):
    grids = data.draw(st.lists(boards(variant), min_size=10, max_size=10))
    rules = fleetrules.loads(variant.text)
    for number in (lambda mark: int(mark != "."), lambda mark: ".#_ABCDEFGHI".index(mark)):
        array = np.array([[list(map(number, row)) for row in rows] for rows in grids], np.uint8)
        spelt = [["".join(".abcdefghijk"[n] for n in row) for row in rows] for rows in array]
        assert rules.check_many(array).tolist() == list(map(variant.accepts, spelt))


@given(variants())
def test_a_shown_or_formatted_ruleset_means_the_same(variant):
    tidy = fleetrules.format_rules(variant.text)
    assert fleetrules.format_rules(tidy) == tidy
    for text in (tidy, fleetrules.loads(variant.text).source):
        assert sum(1 for _ in fleetrules.loads(text).enumerate()) == len(variant.layouts)
