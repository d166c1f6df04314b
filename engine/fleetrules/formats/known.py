"""What may be given of a layout: a partly known board, some of its ships, or both."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fleetrules.formats.board import Board, Notation
from fleetrules.formats.given import UNKNOWN, Given, GivenMarks, given_from
from fleetrules.formats.values import boards_in, lists_ships


class Known(NamedTuple):
    cells: Given | None = None
    ships: Board | None = None


def known_from(value: Any, notation: Notation, file: str = "", line: int = 1) -> Known:
    marks, width = GivenMarks(notation.marks, file), notation.labels.topology.width
    if not lists_ships(value):
        return Known(given_from(value, marks, file, line))
    cells = None
    if isinstance(value, Mapping) and _has_hints(value):
        rest = {key: item for key, item in value.items() if key != "ships"}
        blank = [UNKNOWN * width] * notation.labels.topology.height
        cells = given_from({"grid": blank} | rest, marks, file, line)
        value = {"ships": value["ships"]}
    return Known(cells, next(boards_in(value, width, file, line, notation.is_partial)))


def _has_hints(value: Mapping[str, Any]) -> bool:
    """The grid of a layout has no unknown cell, and only draws the same ships."""
    has_totals = any(value.get(key) is not None for key in ("rows", "columns", "fleet"))
    return has_totals or UNKNOWN in str(value.get("grid"))
