"""Made puzzles on hexagons, across joins and within outlines."""

import json
from xml.etree import ElementTree

import pytest

import fleetrules

OUTLINE = 'outline: map ["......", ".####.", "######", "##.###", "######", ".####."]'
BOARDS = {
    "hexagons": "cells: hex",
    "across": "wrap: across",
    "down": "wrap: down",
    "torus": "wrap: both",
    "outline": OUTLINE,
    "all at once": f"cells: hex wrap: both {OUTLINE}",
}
FLEET = 'cruiser: line 3, named "Light Cruiser" destroyer: line 2 boat: line 1, count 2'


def ruleset(board, touch="never", fleet=FLEET):
    return fleetrules.loads(
        f"ruleset shaped board {{ width: 6 height: 6 {board} }} fleet {{ {fleet} }} "
        f"adjacency {{ touch: {touch} }}"
    )


def ship_cells(layout):
    return [[mark != "." for mark in row] for row in layout.grid]


def texts(puzzle):
    return list(ElementTree.fromstring(puzzle.to_svg()).itertext())


@pytest.mark.parametrize("touch", ["never", "anywhere"])
@pytest.mark.parametrize("board", BOARDS)
def test_a_made_puzzle_is_unique_and_solves_again(board, touch):
    rules = ruleset(BOARDS[board], touch)
    for seed in range(3):
        puzzle = rules.puzzle(seed)
        solution = ship_cells(puzzle.solution)
        for form in (str(puzzle), json.dumps(puzzle.to_json())):
            found = rules.solve(form, count=True)
            assert (ship_cells(found.solution), found.solutions) == (solution, 1)
            assert rules.check(str(found.solution)).valid
        # Listing starts with another engine than the one that made the puzzle.
        assert all(ship_cells(x) == solution for x in rules.enumerate(given=str(puzzle)))


def test_holes_are_water_from_the_start():
    grid = ruleset(OUTLINE).puzzle(1).grid
    assert (grid[0], grid[1][0], grid[3][2]) == ("......", ".", ".")


def test_a_puzzle_on_hexagons_is_staggered():
    lines = str(ruleset("cells: hex").puzzle(1)).splitlines()
    assert [line.startswith(" ") for line in lines] == [False, True] * 3 + [False]


def test_a_printed_puzzle_draws_each_shape_once_under_its_title():
    fleet = 'platform: shape ["##", "#."], named "Weapons Platform" cruiser: line 3'
    shown = texts(ruleset("cells: hex", fleet=fleet).puzzle(1))
    assert {"1 × Weapons Platform", "1 × cruiser", "Ships never touch."} <= set(shown)
    assert "or like this" not in shown
