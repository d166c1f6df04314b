"""Draws one board or many, whether valid or not, as one SVG picture, which is called a *sheet*."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from fleetrules.geometry.labels import Labels
from fleetrules.geometry.lattices import Lattice
from fleetrules.pictures import svg
from fleetrules.pictures.backdrop import LINE, SMALL, backdrop, centre, far_corner, join_key, tile

_BOARDS_ACROSS = 3
_CAPTION_HEIGHT = 0.7
_RING = 'fill="none" stroke="#ffb02e" stroke-width="3"'
# In a legend: the room for a kind's first and last mark.
_MARKS_WIDTH = 1.6


class DrawnKind(NamedTuple):
    """A kind of ship, as a legend and the tooltips of one board show it."""

    title: str
    # The names of the cells of all of its ships.
    cells: Sequence[str]
    # Whether the rules give it a title or a mark. If any kind does, the legend lists them all.
    wants_legend: bool


class Drawing(NamedTuple):
    """What to draw for one board. Its `rows` have `.` for water and a mark for each ship cell."""

    rows: Sequence[str]
    # The names of the cells to put a ring on.
    ringed: Iterable[str] = ()
    caption: str = ""
    # Every kind of the fleet, even one with no ship here, so that all legends need the same room.
    kinds: Sequence[DrawnKind] = ()


class _Legend:
    """The legend under a board, which says what marks stand for each kind, in columns."""

    def __init__(self, kinds: Sequence[DrawnKind], top: float, board_width: float) -> None:
        kinds = kinds if any(kind.wants_legend for kind in kinds) else ()
        self.is_shown = bool(kinds)
        widest = max((svg.text_width(kind.title, SMALL) for kind in kinds), default=0)
        self._top, self._pitch = top, _MARKS_WIDTH + widest + 0.2
        self._columns = max(1, int(board_width / self._pitch))
        self.right = 1 + self._pitch if kinds else 0
        self.bottom = top + LINE * math.ceil(len(kinds) / self._columns)

    def parts(self, lattice: Lattice, marks: Iterable[tuple[str, list[str]]]) -> Iterator[str]:
        for number, (title, used) in enumerate(marks):
            down, along = divmod(number, self._columns)
            x, y = 1 + along * self._pitch, self._top + (down + 0.5) * LINE
            if len(used) > 1:
                yield _swatch(lattice, x + 0.25, y, used[0]) + svg.text(x + 0.7, y, "–", size=SMALL)
            yield _swatch(lattice, x + 1.15, y, used[-1])
            yield svg.text_from(x + _MARKS_WIDTH, y, title, SMALL)


def _swatch(lattice: Lattice, x: float, y: float, mark: str) -> str:
    return tile(lattice, (x, y), 0.5, svg.HULL, rounding=3) + svg.text(x, y, mark, "#fff", 10)


def _board(
    labels: Labels, cell_named: Mapping[str, int], drawing: Drawing, legend: _Legend
) -> Iterator[str]:
    topology, lattice = labels.topology, labels.topology.lattice
    kind_at = {cell_named[name]: kind for kind in drawing.kinds for name in kind.cells}
    marks = {
        topology.cell(r, c): mark
        for r, row in enumerate(drawing.rows)
        for c, mark in enumerate(row)
        if mark != "."
    }
    for cell, mark in marks.items():
        middle = centre(topology, cell)
        hull = tile(lattice, middle, 0.88, svg.HULL, rounding=5) + svg.text(*middle, mark, "#fff")
        yield svg.with_tooltip(kind_at[cell].title if cell in kind_at else "", hull)
    for name in drawing.ringed:
        yield tile(lattice, centre(topology, cell_named[name]), 0.72, _RING, rounding=12)
    if legend.is_shown:
        used = [
            (
                kind.title,
                sorted({mark for cell, mark in marks.items() if kind_at.get(cell) is kind}),
            )
            for kind in drawing.kinds
        ]
        yield from legend.parts(lattice, [(title, its) for title, its in used if its])


def boards(
    labels: Labels, land: int, drawings: Iterable[Drawing], count: int, title: str
) -> Iterator[str]:
    """The SVG of a sheet with room for `count` boards, in pieces as the drawings come.

    The size of the sheet must be written first, so each board gets as much room as the first needs.
    """
    drawings = iter(drawings)
    first = list(islice(drawings, 1))
    right, bottom = far_corner(labels.topology)
    joins = join_key(labels.topology, bottom + _CAPTION_HEIGHT)
    legend = _Legend(first[0].kinds if first else (), joins.bottom, right - 1)
    wide, high = max(right + 1, joins.right, legend.right), max(bottom + 1, legend.bottom + 0.3)
    across = min(count, _BOARDS_ACROSS) or 1
    shared = "".join(backdrop(labels, land)) + joins.content
    cell_named = {name: cell for cell, name in labels.name.items()}

    def parts() -> Iterator[str]:
        for number, drawing in enumerate(chain(first, drawings)):
            down, along = divmod(number, across)
            content = shared + "".join(_board(labels, cell_named, drawing, legend))
            if drawing.caption:
                content += svg.text((right + 1) / 2, bottom + 0.45, drawing.caption, size=SMALL)
            yield svg.moved(along * wide, down * high, content)

    down = (count + across - 1) // across
    return svg.document(across * wide, down * high, title, parts())
