"""Draws a rulebook's pictures as SVG, in the style of all other pictures of boards."""

from collections.abc import Iterator

from fleetrules.geometry.labels import Labels
from fleetrules.geometry.lattices import LATTICES, Lattice, Point
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.geometry.topology import Topology
from fleetrules.pictures import backdrop, svg
from fleetrules.rulebook.book import EMPTY, FILLED, LAND, NO_CELL, VITAL, Picture

# The room beyond a board's right side and bottom, for the lines along its joins.
_BOARD_MARGIN = 0.3
_FILLED_SIZE, _DOT_SIZE, _MARK_FONT_SIZE = 0.88, 0.4, 20


def extent(picture: Picture) -> Point:
    """The width and the height of the picture's SVG, in cell widths."""
    return board_extent(_frame(picture)) if picture.is_board else _frame(picture).extent


def board_extent(topology: Topology) -> Point:
    right, bottom = backdrop.far_corner(topology)
    return right + _BOARD_MARGIN, bottom + _BOARD_MARGIN


def drawn(picture: Picture) -> str:
    frame, parts = _frame(picture), list[str]()
    if picture.is_board:
        board = frame.with_outline(~frame.place(drawn_cells(picture.rows, NO_CELL)))
        labels = Labels(board, picture.column_labels, picture.row_labels)
        parts += backdrop.backdrop(labels, frame.place(drawn_cells(picture.rows, LAND)))
    for row, marks in enumerate(picture.rows):
        for column, mark in enumerate(marks):
            if mark not in (EMPTY, NO_CELL, LAND):
                cell = frame.cell(row, column)
                middle = backdrop.centre(frame, cell) if picture.is_board else frame.centre(cell)
                parts += _filled(frame.lattice, middle, mark)
    return "".join(svg.document(*extent(picture), "", parts))


def swatch(picture: Picture, mark: str) -> str:
    """One cell with a mark of the picture, for its legend."""
    lattice, middle = LATTICES[picture.cells], (0.6, 0.6)
    if mark == LAND:
        parts = [backdrop.tile(lattice, middle, 1, backdrop.LAND)]
    else:
        parts = list(_filled(lattice, middle, mark))
    return "".join(svg.document(1.2, 1.2, "", parts))


def _frame(picture: Picture) -> Topology:
    return Topology(len(picture.rows[0]), len(picture.rows), LATTICES[picture.cells], picture.wrap)


def _filled(lattice: Lattice, middle: Point, mark: str) -> Iterator[str]:
    yield backdrop.tile(lattice, middle, _FILLED_SIZE, svg.HULL, rounding=5)
    if mark == VITAL:
        yield backdrop.tile(lattice, middle, _DOT_SIZE, 'fill="#fff"', rounding=svg.CELL)
    elif mark != FILLED:
        yield svg.text(*middle, mark, "#fff", _MARK_FONT_SIZE)
