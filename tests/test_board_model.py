"""Facts worked out on paper, which hold the plain models themselves."""

import pytest

from tests.board_model import Grid, name
from tests.oracle import Kind, Variant, with_lets

HEXAGONS = Grid(5, 5, is_hex=True)
TORUS = Grid(4, 4, wrap="both")


def place(names):
    return frozenset((int(word[1:]) - 1, ord(word[0]) - ord("A")) for word in names.split())


RING = Grid(3, 3, holes=place("B2"))


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (HEXAGONS.around(place("C3")), "B2 C2 B3 D3 B4 C4"),
        (HEXAGONS.sides(place("C2")), "C1 D1 B2 D2 C3 D3"),
        (HEXAGONS.around(place("A1")), "B1 A2"),
        (Grid(3, 4, True, "both").around(place("A1")), "B1 C1 A2 C2 A4 C4"),
        (TORUS.around(place("A1")), "B1 D1 A2 B2 D2 A4 B4 D4"),
        (TORUS.sides(place("A1")), "B1 D1 A2 A4"),
        (Grid(1, 2, wrap="both").around(place("A1")), "A2"),
        (RING.around(place("A1")), "B1 A2"),
        (TORUS.edge | TORUS.corners, ""),
        (Grid(2, 3, wrap="across").edge, "A1 B1 A3 B3"),
        (Grid(1, 3, wrap="across").edge, "A1 A3"),
        (Grid(4, 4, wrap="both", holes=place("A1")).edge, "B1 D1 A2 A4"),
        (Grid(3, 3, holes=place("A1")).corners, "C1 A3 C3"),
        (HEXAGONS.ray(place("A1"), "down_right"), "A1 A2 B3 B4 C5"),
        (HEXAGONS.ray(place("C5"), "up_right", place("D3")), "C5 C4 D3"),
        (TORUS.ray(place("C1"), "down_right"), "C1 D2 A3 B4"),
        (TORUS.ray(place("C1 A2"), "right", place("A1 A2")), "C1 D1 A1 A2"),
        (RING.ray(place("A2 A3"), "right"), "A2 A3 B3 C3"),
        (RING.lines_of(0, place("A2")), "A2 C2"),
        (HEXAGONS.struck(["#", "#"], (0, 1)), "B1 B2"),
        (HEXAGONS.struck(["#", "#"], (1, 1)), "B2 C3"),
        (TORUS.struck([".#", "#."], (3, 3)), "A4 D1"),
        (RING.struck(["###"], (1, 0)), "A2 C2"),
    ],
)
def test_places(found, expected):
    assert sorted(map(name, found)) == sorted(expected.split())


@pytest.mark.parametrize(
    ("grid", "other", "steps"),
    [
        (HEXAGONS, "C5", 4),
        (HEXAGONS, "E5", 6),
        (TORUS, "D4", 1),
        (TORUS, "C3", 2),
        (RING, "C3", 2),
        (RING, "", 6),
    ],
)
def test_distances_from_the_first_cell(grid, other, steps):
    assert grid.distance(place("A1"), place(other)) == steps


def test_ships_cross_only_on_both_diagonals_of_a_block():
    falling, rising = place("D4 A1"), place("A4 D1")
    assert TORUS.crosses(falling, rising) and TORUS.crosses(rising, falling)
    assert not Grid(4, 4, wrap="across").crosses(falling, rising)
    assert not TORUS.crosses(falling | place("A4"), rising)


_ROOMY = Grid(8, 8, True, "both")


@pytest.mark.parametrize(
    ("grid", "shape", "option", "count"),
    [
        (_ROOMY, 3, "", 3 * 64),
        (_ROOMY, ("##", "#."), "", 2 * 64),
        (_ROOMY, ("##", ".#"), "", 6 * 64),
        (_ROOMY, ("###", "#.."), "", 12 * 64),
        (_ROOMY, ("###", "#.."), "unmirrored", 6 * 64),
        (_ROOMY, ("###", "#.."), "fixed", 64),
        (Grid(2, 2, True), 2, "", 5),
        (TORUS, 3, "diagonal", 4 * 16),
        (TORUS, 4, "", 8),
        (TORUS, 5, "", 0),
        (Grid(2, 1, wrap="across"), 2, "", 1),
        (Grid(2, 1, wrap="across"), ("H#",), "fixed", 2),
        (RING, 3, "diagonal", 4),
    ],
)
def test_placements(grid, shape, option, count):
    assert len(Variant(grid, kinds=(Kind("ship", (shape,), option),)).layouts) == count


def test_a_gap_reaches_across_holes_and_joins():
    boats = (Kind("boat", (1,), fewest=2, most=2),)
    assert not Variant(Grid(3, 1, holes=place("B1")), kinds=boats, adjacency="gap: 2").layouts
    assert len(Variant(Grid(6, 1, wrap="across"), kinds=boats, adjacency="gap: 2").layouts) == 3


def test_a_mark_tells_the_kind():
    variant = Variant(Grid(4, 1), kinds=(Kind("boat", (2,)), Kind("mine", (1,), mark="A")))
    assert variant.draw(variant.layouts[0]) == ["BBA."]
    assert [variant.accepts([row]) for row in ("##.A", "##.#", "AA.#")] == [True, True, False]


def test_marked_parts_become_lets():
    assert with_lets("«1 + «2»» * «2»") == "part1 * part0\nlet part0 = 2\nlet part1 = 1 + part0"
