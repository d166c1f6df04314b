"""Partly known boards, puzzles and distances over holes, against the brute force."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from tests.board_model import Grid
from tests.oracle import Kind, Variant, cells_of, key_of
from tests.strategies import variants

# For each mark of a ship's end, the side on which the ship goes on.
ENDS = {"<": "right", ">": "left", "^": "down", "v": "up"}


def marks_at(variant, ships, cell):
    """The marks of a partly known board that are true of the cell."""
    ship = next((ship for ship in ships if cell in ship.cells), None)
    if ship is None:
        return "."
    rest, marks = ship.cells - {cell}, "#" + variant.kinds[ship.kind].mark
    if not rest:
        return marks + "o"
    if variant.grid.is_hex:
        return marks
    ends = [end for end, way in ENDS.items() if variant.grid.walk(cell, [way]) in rest]
    return marks + ("=" if len(ends) > 1 else "".join(ends))


def agreeing(variant, hints):
    """The layouts that agree with a partly known board."""
    grid = variant.grid
    known = {(r, c): hints["grid"][r][c] for r, c in grid.rectangle if hints["grid"][r][c] != "?"}
    totals = [
        (grid.line(axis, position), total)
        for axis, word in enumerate(["rows", "columns"])
        for position, total in enumerate(hints[word], 1)
        if total is not None
    ]
    return [
        ships
        for ships in variant.layouts
        if all(mark in marks_at(variant, ships, cell) for cell, mark in known.items())
        and all(len(line & cells_of(ships)) == total for line, total in totals)
    ]


@st.composite
def partly_known(draw, variant):
    grid, of_kinds = variant.grid, "".join(kind.mark * 2 for kind in variant.kinds)
    marks = st.sampled_from("##..o" + "<>^v=" * (not grid.is_hex) + of_kinds)
    known = draw(st.dictionaries(st.sampled_from(sorted(grid.rectangle)), marks, max_size=2))
    hints = {"grid": grid.draw(known, "?")}
    for word, count in (("rows", grid.height), ("columns", grid.width)):
        totals = draw(st.dictionaries(st.integers(0, count - 1), st.integers(0, 3), max_size=1))
        hints[word] = list(map(totals.get, range(count)))
    return hints


@given(variants(rules=(0, 1)), st.data())
def test_a_given_board_narrows_every_answer(variant, data):
    hints = data.draw(partly_known(variant))
    layouts = agreeing(variant, hints)
    rules, expected = fleetrules.loads(variant.text), sorted(map(variant.key, layouts))
    assert sorted(map(key_of, rules.enumerate(given=hints))) == expected
    assert rules.heatmap(given=hints).cells == variant.heat(layouts)
    assert rules.solve(hints, count=True).solutions == len(set(map(cells_of, layouts)))
    if layouts:
        drawn = rules.sample(5, 1, given=hints)
        assert set(map(key_of, drawn)) <= set(expected)
        assert set(map(key_of, rules.sample(2, 1, given=hints, uniform=False))) <= set(expected)
        ones = [[[int(mark != ".") for mark in row] for row in layout.grid] for layout in drawn]
        assert rules.sample_array(5, 1, given=hints).tolist() == ones
    else:
        with pytest.raises(fleetrules.Impossible):
            rules.sample(given=hints)


@settings(max_examples=settings().max_examples // 2)
@given(variants(rules=(0, 0, 1)).filter(lambda variant: variant.layouts))
def test_a_puzzle_has_just_its_own_solution(variant):
    rules = fleetrules.loads(variant.text)
    puzzle = rules.puzzle(seed=1)
    layouts = agreeing(variant, puzzle.to_json())
    assert len(set(map(cells_of, layouts))) == 1
    assert key_of(puzzle.solution) in map(variant.key, layouts)
    for form in (puzzle.to_json(), str(puzzle)):
        assert rules.solve(form, count=True).solutions == 1


@pytest.mark.parametrize("is_hex", [False, True])
@pytest.mark.parametrize("wrap", ["none", "across", "down", "both"])
def test_each_distance_reaches_over_a_wall_of_holes(is_hex, wrap):
    """Random rules seldom measure just where holes are in the way."""
    grid = Grid(6, 2, is_hex, wrap, holes=Grid(6, 2).line(1, 2))
    variant = Variant(grid, kinds=(Kind("boat", (1,), fewest=0, most=2),))
    distances = [grid.distance(cells_of(ships), {(0, 0)}) for ships in variant.layouts]
    for steps in range(max(distances) + 1):
        rules = fleetrules.loads(variant.text_with(f'rule r: distance(ships, "A1") == {steps}'))
        assert rules.count().count == distances.count(steps)
