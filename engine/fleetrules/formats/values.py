"""Reads boards from Python values: nested lists, arrays, and layouts or their JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass
from typing import Any

from fleetrules import limits
from fleetrules.formats.board import CUT_INTO_ROWS, Board, ListedShip, Row, located
from fleetrules.formats.marks import Marks
from fleetrules.formats.misreading import BARE_NUMBERS, BLANKS, are_bare_numbers, has_blank_cells
from fleetrules.formats.ship_lines import DIRECTIONS
from fleetrules.wording import plural, shorten

_SHIPS = (
    'ships are listed as {"ships": [{"kind": "cruiser", "cells": "B2:B4"}, …]}, by the names of '
    "their cells and not by bare numbers"
)
_USUAL_MARKS = Marks()


class _Malformed(Exception):
    """Carries a message up to where the file and the line are known."""


def boards_in(
    value: Any,
    width: int,
    file: str = "",
    line: int = 1,
    may_be_empty: bool = False,
    marks: Marks = _USUAL_MARKS,
) -> Iterator[Board]:
    """The board that a value is, or the boards that it lists."""
    value = _plain(value)
    if may_be_empty and _is_list(value) and not value:
        value = {"ships": []}
    many = _is_list(value) and len(value) > 0 and all(is_board(item, width) for item in value)
    for item in value if many else [value]:
        try:
            yield _board(_plain(item), width, marks, file, line)
        except _Malformed as error:
            raise located(file, line, str(error)) from None


def is_board(value: Any, width: int) -> bool:
    """Whether an item of a list is a whole board rather than a row."""
    value = _plain(value)
    if isinstance(value, Mapping):
        return "cells" not in value
    if not _is_list(value) or not value:
        return False
    first = _plain(value[0])
    rows = width > 1 and all(isinstance(row, str) and len(row) == width for row in value)
    return rows or _is_list(first) or isinstance(first, Mapping)


def lists_ships(value: Any) -> bool:
    """Whether a value is meant as a list of ships, which may be empty, or an object with one."""
    value = _plain(value)
    if isinstance(value, Mapping) and "grid" not in value:
        return "ships" in value or "cells" in value
    ships: Any = value.get("ships") if isinstance(value, Mapping) else value
    return _is_list(ships) and all(
        isinstance(ship, Mapping) and "cells" in ship for ship in map(_plain, ships)
    )


def _is_list(value: Any) -> bool:
    return isinstance(value, list | tuple)


def _plain(value: Any) -> Any:
    """Arrays as lists, and layouts and ships as objects, without importing their classes."""
    if is_dataclass(value) and hasattr(value, "cells") and not isinstance(value, type):
        return asdict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.to_json() if hasattr(value, "to_json") else value


def _board(value: Any, width: int, marks: Marks, file: str, line: int) -> Board:
    if _is_list(value) and value and isinstance(_plain(value[0]), Mapping):
        value = {"ships": value}
    grid, ships = value, None
    if isinstance(value, Mapping):
        grid, ships = value.get("grid", value.get("board")), value.get("ships")
        if ships is not None:
            ships = _ships(ships)
            if grid is None:
                return Board((), ships, file, line)
        elif grid is None:
            raise _Malformed(f"a board given as an object needs `grid` or `ships`; {_SHIPS}")
    grid = _plain(grid)
    if not _is_list(grid) or not grid:
        raise _Malformed(f"expected a list of rows, found `{shorten(repr(grid))}`")
    grid = list(map(_plain, grid))
    if len(grid) > width and all(isinstance(cell, int | float | None) for cell in grid):
        raise _Malformed(
            f"this is one flat list of {len(grid):,} cells; {CUT_INTO_ROWS}, with a list for each"
        )
    rows = list(map(_row, grid))
    if _is_water_negative(rows, marks):
        rows = [_row(row, zero="0") for row in grid]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]) or not row:
            if are_bare_numbers(rows, width):
                raise _Malformed(BARE_NUMBERS)
            if all(isinstance(text, str) for text in grid) and has_blank_cells(grid, marks):
                raise _Malformed(BLANKS)
            raise _Malformed(
                f"the grid is ragged: row {number} has {plural(len(row), 'cell')} and row 1 has "
                f"{len(rows[0])}; give every row the same number of cells"
            )
    written = any(isinstance(cell, str) for row in grid for cell in row)
    return Board(rows, ships, file, line, written)


def _is_water_negative(rows: list[Row], marks: Marks) -> bool:
    """Where a number such as -1 is the water, 0 is free to be the first ship's."""
    negative = {mark for mark, sort in marks.long if sort == "water" and mark.startswith("-")}
    return bool(negative) and any(not negative.isdisjoint(row) for row in rows)


def _row(row: Any, zero: str = "") -> Row:
    if isinstance(row, str):
        cells = row.replace(",", " ").replace(";", " ").split()
        return cells[0] if len(cells) == 1 else cells
    if not _is_list(row):
        raise _Malformed(f"expected a row of cells, found `{shorten(repr(row))}`; {_SHIPS}")
    return [_cell(cell, zero) for cell in row]


def _cell(cell: Any, zero: str) -> str:
    if isinstance(cell, str):
        return cell.strip()
    cell = _plain(cell)
    if cell is None or (isinstance(cell, int | float) and cell == 0):
        return "" if cell is None else zero
    if isinstance(cell, int | float) and cell % 1 == 0 and -(10**20) < cell < 10**20:
        return str(int(cell))
    found = shorten(repr(cell)) if isinstance(cell, float) else type(cell).__name__
    raise _Malformed(f"a cell must be a whole number, a boolean or a string, not `{found}`")


def _ships(ships: Any) -> list[ListedShip]:
    def are_names(value: Any) -> bool:
        return _is_list(value) and all(isinstance(name, str) for name in value)

    if not isinstance(ships, Sequence) or isinstance(ships, str):
        raise _Malformed(_SHIPS)
    # A near miss may have a ship more than its ruleset allows.
    if len(ships) > limits.SHIPS + 1:
        raise _Malformed(f"{len(ships)} ships are past the limit of {limits.SHIPS}")
    listed = []
    for ship in map(_plain, ships):
        if not isinstance(ship, Mapping):
            raise _Malformed(_SHIPS)
        kind, cells, vital = ship.get("kind"), ship.get("cells"), ship.get("vital")
        cells = [cells] if isinstance(cells, str) else cells
        if not (isinstance(kind, str | None) and cells and are_names(cells)):
            raise _Malformed(_SHIPS)
        if not are_names(vital or []):
            raise _Malformed('`vital` must list cells by their names, such as ["B2"]')
        length = ship.get("length") if type(ship.get("length")) is int else None
        if length is not None and not 0 < length <= limits.SIDE**2:
            raise _Malformed(f"`length` must be from 1 to {limits.SIDE**2:,}")
        direction = DIRECTIONS.get(str(ship.get("direction")).lower())
        listed.append(ListedShip(kind, cells, vital, length, direction))
    return listed
