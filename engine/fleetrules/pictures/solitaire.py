"""Draws a Solitaire puzzle to print, with its hints, its totals and its fleet."""

from collections.abc import Iterator, Sequence

from fleetrules.formats.given import SHIP, WATER, Given
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.lattices import Lattice
from fleetrules.geometry.shapes import drawn_cells
from fleetrules.geometry.topology import Topology
from fleetrules.pictures import svg
from fleetrules.pictures.backdrop import backdrop, centre, far_corner, join_key, tile

# For each Solitaire mark, the sides on which the ship goes on: left, right, top or bottom.
_RUNS_ON = {"o": "", "<": "r", ">": "l", "^": "b", "v": "t", "=": "lrtb"}
_PART_RADIUS = 0.36
_FLEET_SCALE, _KEY_SIZE = 0.5, 0.8


def _hint(x: float, y: float, mark: str) -> Iterator[str]:
    if mark == WATER:
        yield svg.text(x, y, "≈", size=22)
    elif mark == SHIP:
        yield svg.text(x, y, "◆", size=20)
    elif mark in _RUNS_ON:
        half, whole = _PART_RADIUS, 2 * _PART_RADIUS
        left, top = x - half, y - half
        yield svg.box(left, top, whole, whole, f'rx="{half * svg.CELL:g}" {svg.HULL}')
        for side in _RUNS_ON[mark]:
            wide, high = (half, whole) if side in "lr" else (whole, half)
            yield svg.box(
                x if side == "r" else left, y if side == "b" else top, wide, high, svg.HULL
            )


def _hints_and_totals(topology: Topology, given: Given) -> Iterator[str]:
    right, bottom = far_corner(topology)
    for cell in topology.cells:
        row, column = topology.position(cell)
        yield from _hint(*centre(topology, cell), given.grid[row][column])
    for row, total in enumerate(given.rows):
        _, y = centre(topology, topology.cell(row, 0))
        yield svg.text(right + 0.5, y, total, size=18)
    for column, total in enumerate(given.columns):
        # A column of hexagons zigzags, so its total goes under the cell that ends it.
        x, _ = centre(topology, topology.cell(topology.height - 1, column))
        yield svg.text(x, bottom + 0.5, total, size=18)


def _silhouette(lattice: Lattice, rows: Sequence[str]) -> tuple[str, float, float]:
    """A small ship at the origin, with its width and its height."""
    if not rows[0]:
        return "", 0, _FLEET_SCALE
    room = Topology(len(rows[0]), len(rows), lattice)
    middles = (room.centre(room.cell(*position)) for position in drawn_cells(rows, "#H"))
    # A square's top left is on the origin, in line with the board's side.
    scaled = ((x * _FLEET_SCALE - 0.03, y * _FLEET_SCALE - 0.03) for x, y in middles)
    wide, high = room.extent
    content = "".join(tile(lattice, middle, 0.44, svg.HULL, rounding=4) for middle in scaled)
    return content, wide * _FLEET_SCALE, high * _FLEET_SCALE


def hint(mark: str) -> str:
    """A picture of one hint's mark by itself, for a key."""
    return "".join(
        svg.document(_KEY_SIZE, _KEY_SIZE, "", _hint(_KEY_SIZE / 2, _KEY_SIZE / 2, mark))
    )


def ship(lattice: Lattice, rows: Sequence[str]) -> str:
    """A small picture of one ship by itself, from the rows of its drawing."""
    content, wide, high = _silhouette(lattice, rows)
    return "".join(svg.document(wide, high, "", [content]))


def puzzle(
    labels: Labels, land: int, given: Given, fleet: Sequence[tuple[str, list[str]]], title: str
) -> str:
    """The board with its totals, and below it the fleet: a caption and a drawing for each line."""
    topology = labels.topology
    right, bottom = far_corner(topology)
    joins = join_key(topology, bottom + 1.1)
    parts = [*backdrop(labels, land), *_hints_and_totals(topology, given), joins.content]
    silhouettes = [_silhouette(topology.lattice, rows) for _, rows in fleet]
    beside = 1.4 + max((width for _, width, _ in silhouettes), default=0)
    y, wide = joins.bottom + 0.4, max(right + 1.5, joins.right)
    for (caption, _), (ship, _, height) in zip(fleet, silhouettes, strict=True):
        x = beside if ship else 1
        parts.append(svg.moved(1, y, ship) + svg.text_from(x, y + 0.22, caption))
        y, wide = y + height + 0.25, max(wide, x + svg.text_width(caption))
    return "\n".join(svg.document(wide, y + 0.5 if fleet else joins.bottom, title, parts))
