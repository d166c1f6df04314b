"""The short cuts of the geometry, held to its own single steps."""

from itertools import combinations, product

import pytest

from fleetrules.geometry.adjacency import Adjacency, Windows
from fleetrules.geometry.lattices import HEX, SQUARE
from fleetrules.geometry.masks import bits, union
from fleetrules.geometry.topology import WRAPS, Topology

BOARDS = list(product([SQUARE, HEX], WRAPS))
each_board = pytest.mark.parametrize(
    ("lattice", "wrap"), BOARDS, ids=[f"{lattice.name}-{wrap}" for lattice, wrap in BOARDS]
)


@each_board
@pytest.mark.parametrize("size", [(9, 8), (2, 26), (25, 2)])
def test_distance_is_the_fewest_steps(lattice, wrap, size):
    # Large enough that single cells are compared by formula.
    board = Topology(*size, lattice, wrap)
    for start in board.cells[::5]:
        seen = ring = 1 << start
        for steps in range(board.diameter + 1):
            assert {board.distance(1 << start, 1 << cell) for cell in bits(ring)} <= {steps}
            assert board.grow(1 << start, steps) == seen
            ring = union(board.step(ring, way) for way in lattice.directions) & ~seen
            seen |= ring
        assert seen == board.full


@each_board
@pytest.mark.parametrize("size", [(5, 4), (1, 6), (2, 2), (7, 6)])
def test_cells_share_a_window_just_when_they_are_too_near(lattice, wrap, size):
    board = Topology(*size, lattice, wrap)
    rules = [Adjacency(), *(Adjacency(gap, False) for gap in (1, 2, 3, 4, 99))]
    for rule in rules + [Adjacency(0, False)] * (lattice is SQUARE):
        windows = {cell: Windows(rule, board).meeting(1 << cell) for cell in board.cells}
        assert all(any(found) for found in windows.values())
        for a, b in combinations(board.cells, 2):
            shared = any(x & y for x, y in zip(windows[a], windows[b], strict=True))
            assert shared == bool(rule.reach(1 << a, board) >> b & 1), (rule, a, b)


@pytest.mark.parametrize("lattice", [SQUARE, HEX], ids=["square", "hex"])
def test_drawn_cells_meet_just_along_their_sides(lattice):
    board = Topology(4, 4, lattice)
    corners = {c: {(round(x, 6), round(y, 6)) for x, y in board.polygon(c)} for c in board.cells}
    for a, b in combinations(board.cells, 2):
        share_a_side = bool(board.sides(1 << a) >> b & 1)
        assert (len(corners[a] & corners[b]) == 2) == share_a_side
        assert not share_a_side or board.colour(a) != board.colour(b)
    xs, ys = zip(*set().union(*corners.values()), strict=True)
    assert (min(xs), min(ys), max(xs), max(ys)) == pytest.approx((0, 0, *board.extent), abs=1e-6)
