"""`Known`, which is all that `given=` may hold: a partly known board, some ships, or both."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from fleetrules.formats.board import Board, Notation
from fleetrules.formats.given import UNKNOWN, Given, GivenMarks, given_from
from fleetrules.formats.values import boards_in, lists_ships


class Known(NamedTuple):
    """What is known of a layout: some of its `cells` and totals, and some of its `ships`."""

    cells: Given | None = None
    ships: Board | None = None


def known_from(value: Any, notation: Notation, file: str = "", line: int = 1) -> Known:
    """What a Python value or a file's JSON tells of a layout."""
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
    """Whether an object tells more than its ships. A layout's grid only draws them again."""
    has_totals = any(value.get(key) is not None for key in ("rows", "columns", "fleet"))
    return has_totals or UNKNOWN in str(value.get("grid"))
