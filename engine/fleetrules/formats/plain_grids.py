"""Grids so plain that the readers are sure to take them as they stand.

A quick check may call such a grid invalid without reading it in full: no line of it can be a title
or labels, and misreading.py would find no sign that it was meant otherwise. Any other grid may be
just as good, but only the readers can tell.
"""

import re

from fleetrules import limits
from fleetrules.formats.board import Notation
from fleetrules.formats.line_types import Sorter
from fleetrules.geometry.topology import Topology

# Rows of `.` and `#`, of `.` and letters, or of 0 and 1, each with the byte that ends it.
_USUAL_ROWS = re.compile(rb"[.#\n]++|[.A-Z\n]++|[\0\1\xff]++")
# A narrower or lower grid may be a list, or all cells in one line.
_SHORTEST_SIDE = 3


def printed_grid(notation: Notation) -> re.Pattern[str]:
    """Matches text whose lines have only the marks that `sample` prints, with water in each.

    Its one group is the empty lines above the grid.
    """
    ships = re.escape("".join(Sorter(notation, "").own_marks - {"."}))
    return re.compile(rf"(\n*+)(?:[{ships}]*+\.[.{ships}]*+\n?)++\n*+")


def is_one_line_off(data: bytes | bytearray, height: int, topology: Topology) -> bool:
    """Whether these are usual rows, with one row or column more or fewer than the board has.

    `data` is a caller's list of `height` rows, with a byte for each cell and one after each row.
    Such a grid has too much water to be text or coordinates, and its ships cannot be a frame.
    """
    width, end = len(data) // height - 1, data[-1:]
    ships = width * height - data.count(b".") - data.count(0)
    return (
        abs(width - topology.width) + abs(height - topology.height) == 1
        and _SHORTEST_SIDE <= width <= limits.SIDE
        and _SHORTEST_SIDE <= height <= limits.SIDE
        and data.count(end) == height
        and data[width :: width + 1] == end * height
        and ships not in (width, height)
        and 2 * ships <= width * height
        and _USUAL_ROWS.fullmatch(data) is not None
    )
