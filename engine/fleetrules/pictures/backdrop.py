"""Draws what all pictures of a board share: its cells, labels, land and joined sides.

Lengths are in cell widths. The board's top left is at (1, 1), which leaves room for the labels.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fleetrules.geometry.labels import Labels
from fleetrules.geometry.lattices import Lattice, Point
from fleetrules.geometry.masks import bits
from fleetrules.geometry.topology import Topology
from fleetrules.pictures import svg

_LINES, LAND, _WATER = 'stroke="#a9b8c6"', 'fill="#d9c9a3"', 'fill="#dcebf8"'
_DASHED = 'stroke-width="2" stroke-dasharray="6 4"'
_ACROSS, _DOWN = f'stroke="#8035ad" {_DASHED}', f'stroke="#0b7f73" {_DASHED}'
# How far outside the board the line along a joined side runs.
_JOIN_OFFSET = 0.12
# A line of small print under the board: its font size, its height, and where its words begin.
SMALL, LINE, _INDENT = 11, 0.65, 1.7


def centre(topology: Topology, cell: int) -> Point:
    x, y = topology.centre(cell)
    return x + 1, y + 1


def far_corner(topology: Topology) -> Point:
    wide, high = topology.extent
    return wide + 1, high + 1


def tile(lattice: Lattice, middle: Point, size: float, style: str, rounding: int = 0) -> str:
    """The shape of a cell, `size` cells wide. `rounding` rounds a square's corners, in pixels."""
    x, y = middle
    if not lattice.is_hex:
        style = f'rx="{rounding}" {style}' if rounding else style
        return svg.box(x - size / 2, y - size / 2, size, size, style)
    return svg.polygon([(x + a * size, y + d * size) for a, d in lattice.polygon], style)


class _Join(NamedTuple):
    """Two sides of the board that are joined, with their dashed lines and the words for the key."""

    words: str
    style: str
    sides: list[tuple[Point, Point]]


def _joins(topology: Topology) -> Iterator[_Join]:
    right, bottom = far_corner(topology)
    if topology.wraps_across:
        sides = [((x, 1.0), (x, bottom)) for x in (1 - _JOIN_OFFSET, right + _JOIN_OFFSET)]
        yield _Join("The left side joins the right", _ACROSS, sides)
    if topology.wraps_down:
        sides = [((1.0, y), (right, y)) for y in (1 - _JOIN_OFFSET, bottom + _JOIN_OFFSET)]
        yield _Join("The top joins the bottom", _DOWN, sides)


def _cell_lines(topology: Topology) -> Iterator[str]:
    if not topology.lattice.is_hex and not topology.holes:
        # Lines right across make a far smaller file than an outline for each cell.
        right, bottom = far_corner(topology)
        across = [((1, y), (right, y)) for y in range(1, topology.height + 2)]
        down = [((x, 1), (x, bottom)) for x in range(1, topology.width + 2)]
        yield svg.lines([*across, *down], _LINES)
    else:
        for cell in topology.cells:
            yield tile(topology.lattice, centre(topology, cell), 1, f'fill="none" {_LINES}')


def _label_size(labels: Iterable[str], largest: int) -> int:
    """The font size at which the longest of these labels is no wider than a cell."""
    widest = max(svg.text_width(label, largest) for label in labels)
    return max(1, int(largest / max(widest, 1)))


def axis_labels(labels: Labels, font_size: int = svg.FONT_SIZE) -> Iterator[str]:
    """The labels above the columns and beside the rows."""
    topology = labels.topology
    size = _label_size(labels.columns, font_size)
    for column, label in enumerate(labels.columns):
        yield svg.text(centre(topology, topology.cell(0, column))[0], 0.6, label, size=size)
    size = _label_size(labels.rows, font_size)
    for row, label in enumerate(labels.rows_from_top):
        yield svg.text(0.5, centre(topology, topology.cell(row, 0))[1], label, size=size)


def lines(topology: Topology) -> Iterator[str]:
    """The lines between the cells, and along the joined sides."""
    yield from _cell_lines(topology)
    yield from (svg.lines(join.sides, join.style) for join in _joins(topology))


def ground(topology: Topology, land: int) -> Iterator[str]:
    """The colours of land and water, which go under the lines."""
    if topology.holes:
        # Water is otherwise left white, but a hole with cells all round would look like a cell.
        for cell in bits(topology.full & ~land):
            yield tile(topology.lattice, centre(topology, cell), 1, _WATER)
    for cell in bits(topology.full & land):
        yield svg.with_tooltip("land", tile(topology.lattice, centre(topology, cell), 1, LAND))


def lines_and_labels(labels: Labels) -> Iterator[str]:
    yield from axis_labels(labels)
    yield from lines(labels.topology)


def backdrop(labels: Labels, land: int) -> Iterator[str]:
    """An empty board, with its land, lines and labels."""
    yield from ground(labels.topology, land)
    yield from lines_and_labels(labels)


class Key(NamedTuple):
    """Lines of small print under a board, as SVG, with the right and bottom of their extent."""

    content: str
    right: float
    bottom: float


def join_key(topology: Topology, top: float) -> Key:
    """The key that explains the dashed lines of joined sides. It is empty if there are none."""
    content, right = "", 0.0
    for words, style, _ in _joins(topology):
        y = top + LINE / 2
        content += svg.lines([((1, y), (1.5, y))], style) + svg.text_from(_INDENT, y, words, SMALL)
        right, top = max(right, _INDENT + svg.text_width(words, SMALL)), top + LINE
    return Key(content, right, top)
