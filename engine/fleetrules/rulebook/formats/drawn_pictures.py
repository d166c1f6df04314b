"""Draws a rulebook's pictures as SVG, in the style of all other pictures of boards."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from fleetrules import limits
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.lattices import LATTICES, Lattice, Point
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.geometry.topology import Topology
from fleetrules.pictures import backdrop, svg
from fleetrules.rulebook.book import EMPTY, FILLED, LAND, NO_CELL, VITAL, Picture

# The room beyond a board's right side and bottom, for the lines along its joins.
_BOARD_MARGIN = 0.3
_FILLED_SIZE, _DOT_SIZE, _MARK_FONT_SIZE = 0.88, 0.4, 26
_SWATCH_SIZE = 1.2


# A sheet asks for each ship's size again with every arrangement that it tries.
@lru_cache(maxsize=limits.SHIPS)
def extent(picture: Picture) -> Point:
    """The width and the height of the picture's SVG, in cell widths."""
    frame = _frame(picture)
    return board_extent(frame) if picture.is_board else frame.extent


def board_extent(topology: Topology) -> Point:
    right, bottom = backdrop.far_corner(topology)
    return right + _BOARD_MARGIN, bottom + _BOARD_MARGIN


def drawn(picture: Picture, size: Point | None = None) -> str:
    """The picture as SVG. `size` is its width and height in millimetres, if those are fixed."""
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
    return "".join(svg.document(*extent(picture), "", parts, size))


def legend(pictures: Sequence[Picture]) -> str:
    """The legend of an item's pictures as HTML: a cell with each mark, and its meaning."""
    entries = {
        mark: f'<span class="legend">{_swatch(picture, mark)}{svg.escaped(words)}</span>'
        for picture in pictures
        for mark, words in picture.legend.items()
    }
    return "".join(entries.values())


def _swatch(picture: Picture, mark: str) -> str:
    lattice, middle = LATTICES[picture.cells], (_SWATCH_SIZE / 2, _SWATCH_SIZE / 2)
    if mark == LAND:
        parts = [backdrop.tile(lattice, middle, 1, backdrop.LAND)]
    else:
        parts = list(_filled(lattice, middle, mark))
    return "".join(svg.document(_SWATCH_SIZE, _SWATCH_SIZE, "", parts))


def _frame(picture: Picture) -> Topology:
    return Topology(len(picture.rows[0]), len(picture.rows), LATTICES[picture.cells], picture.wrap)


def _filled(lattice: Lattice, middle: Point, mark: str) -> Iterator[str]:
    yield backdrop.tile(lattice, middle, _FILLED_SIZE, svg.HULL, rounding=5)
    if mark == VITAL:
        yield backdrop.tile(lattice, middle, _DOT_SIZE, 'fill="#fff"', rounding=svg.CELL)
    elif mark != FILLED:
        yield svg.text(*middle, mark, "#fff", _MARK_FONT_SIZE)
