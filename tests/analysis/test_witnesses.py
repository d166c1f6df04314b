"""The reasons for a witness of `diff` are true of its picture, and the picture is easy to read."""

import re
from dataclasses import replace
from itertools import combinations, product

from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from tests.board_model import name
from tests.fixtures import house, load
from tests.strategies import relatives, variants

PLACE = r"[A-Z]\d+(?::[A-Z]\d+|(?: [A-Z]\d+)*)"


def cells_at(text):
    """The names of the cells of `B2`, `B2:C4` or `B2 C3`."""
    if ":" not in text:
        return frozenset(text.split())
    (left, top), (right, bottom) = ((ord(end[0]), int(end[1:])) for end in text.split(":"))
    rows, columns = range(top, bottom + 1), range(left, right + 1)
    return frozenset(f"{chr(column)}{row}" for row in rows for column in columns)


def kinds_by_shape(variant, ships):
    """For each ship, the kinds that have its shape, be it on land or past the outline."""
    sea = replace(variant, land=frozenset(), grid=replace(variant.grid, holes=frozenset()))
    kinds = range(len(variant.kinds))
    shapes = [{frozenset(map(name, p.cells)) for p in sea.placements(kind)} for kind in kinds]
    return {ship: [kind for kind in kinds if ship in shapes[kind]] for ship in ships}


def assert_speaks_of(ships, violations, variant):
    kinds = kinds_by_shape(variant, ships)
    for violation in (v for v in violations if v.code not in ("land", "off_board", "rule")):
        assert {cells_at(place) for place in re.findall(PLACE, violation.message)} <= set(ships)
    for violation, (number, kind) in product(violations, enumerate(variant.kinds)):
        for place in re.findall(f"the {kind.title or kind.name} at ({PLACE})", violation.message):
            assert number in kinds[cells_at(place)]
    shapeless = {cell for v in violations if v.code == "shape" for cell in v.cells}
    assert shapeless == {cell for ship in ships if not kinds[ship] for cell in ship}
    # No other choice of kinds for these ships leaves fewer missing.
    fewest = min(
        sum(max(0, kind.fewest - choice.count(n)) for n, kind in enumerate(variant.kinds))
        for choice in product(*filter(None, kinds.values()))
    )
    missing = [v.message for v in violations if v.code == "missing"]
    tallies = (re.search(r"found (\d+), expected (\d+)", message) for message in missing)
    assert sum(int(tally[2]) - int(tally[1]) for tally in tallies) == fewest


@given(variants(rules=(0, 0, 1)), st.data())
def test_no_reason_names_a_ship_that_is_not_there_or_misses_one_that_is(a, data):
    b = data.draw(st.one_of(relatives(a), variants(size=(a.width, a.height), rules=(0, 0, 1))))
    found = fleetrules.diff(fleetrules.loads(a.text), fleetrules.loads(b.text))
    sides = (found.only_a, found.only_a_breaks, b), (found.only_b, found.only_b_breaks, a)
    for layout, violations, theirs in sides:
        assert bool(layout) == bool(violations)
        if not layout:
            continue
        ships = [frozenset(ship.cells) for ship in layout.ships]
        assert_speaks_of(ships, violations, theirs)
        assert not theirs.unmarked.accepts(layout.grid)
        # The picture alone says as much, where each ship has a letter and one of their shapes.
        has_letters = len(set("".join(layout.grid)) - {"."}) == len(ships) > 1
        if has_letters and all(kinds_by_shape(theirs, ships).values()):
            rules = fleetrules.loads(theirs.unmarked.text)
            if "." in "".join(layout.grid):
                assert_speaks_of(ships, rules.check(layout.grid).violations, theirs)


def contacts(layout):
    cells = [[(ord(c[0]), int(c[1:])) for c in ship.cells] for ship in layout.ships]
    return sum(
        any(abs(x - u) < 2 and abs(y - v) < 2 for (x, y), (u, v) in product(first, second))
        for first, second in combinations(cells, 2)
    )


def test_two_more_boats():
    boats = house("fleet { boat: line 1, count 2 }", "classic")
    found = fleetrules.diff(boats, load("classic"))
    (missing,), (too_short,) = found.only_b_breaks, found.only_a_breaks
    assert (missing.message, missing.line) == ("2 boats are missing: found 0, expected 2", 2)
    assert too_short.cells == tuple(ship.cells[0] for ship in found.only_a.ships[-2:])


def test_classic_under_russian_rules():
    found = fleetrules.diff(load("russian"), load("classic"))
    assert [violation.code for violation in found.only_b_breaks] == ["shape", "missing", "missing"]
    assert "too long" in found.only_b_breaks[0].message
    assert contacts(found.only_b) == 0


def test_ships_touch_only_where_that_is_the_difference():
    found = fleetrules.diff(load("russian_touching"), load("russian"))
    assert (contacts(found.only_a), len(found.only_a_breaks)) == (1, 1)
