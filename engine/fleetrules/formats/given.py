"""`Given`, which is a partly known board or a Solitaire puzzle, and its reader for JSON.

The readers of the other puzzle formats make a `Given` too, with the helpers that are here.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from typing import Any

from fleetrules import limits
from fleetrules.errors import BoardError
from fleetrules.formats.board import located
from fleetrules.formats.marks import PARTS, Marks
from fleetrules.geometry.lattices import SQUARE
from fleetrules.geometry.shapes import Offset, Shape
from fleetrules.wording import plural, shorten, suggest

UNKNOWN, WATER, SHIP = "?.#"
Totals = tuple[int | None, ...]
MEANINGS = {
    "o": "a ship of one cell",
    "<": "a ship's left end",
    ">": "a ship's right end",
    "^": "a ship's top end",
    "v": "a ship's bottom end",
    "=": "a ship's middle",
    SHIP: "any part of a ship",
    WATER: "water",
}
_KEYS = ("grid", "rows", "columns", "fleet")
_SHIPS = re.compile("ship|boat|fleet|length", re.IGNORECASE)
_HINTS = re.compile("hint|clue|given", re.IGNORECASE)
_TOTALS = re.compile("total|sums?$|counts$", re.IGNORECASE)
_LARGEST_FLEET = f"{limits.SHIPS} ships of {limits.SIDE} cells"
_NUMBERS = re.compile(r"\d[\s,;]+\d")


@dataclass(frozen=True)
class Given:
    """A grid of `? . # o < > ^ v =` and kinds' marks, with the totals that are known."""

    grid: tuple[str, ...]
    rows: Totals
    columns: Totals
    # Ships that never touch, in place of the ruleset's fleet.
    fleet: tuple[Shape, ...] | None = None
    file: str = ""
    line: int = 1
    # Where more is known of a `=`: the two ways in which its ship turns, or none if it runs on.
    turns: Mapping[Offset, frozenset[str]] = field(default_factory=dict)
    # The ruleset that it says it is for.
    ruleset: str = ""

    def error(self, message: str) -> BoardError:
        return located(self.file, self.line, message)

    @property
    def lacks_ship_cells(self) -> bool:
        """Whether some total asks for more ship cells than are drawn."""
        lines = [*self.grid, *map("".join, zip(*self.grid, strict=True))]
        return any(
            (total or 0) > len(line) - line.count(WATER)
            for line, total in zip(lines, self.rows + self.columns, strict=True)
        )

    def refuse_if_all_known(self) -> None:
        """Where nothing fits such a grid, its water was surely meant as cells to be found."""
        if not any(UNKNOWN in row for row in self.grid):
            raise self.error(
                f"no cell of this grid is unknown, and that is written `{UNKNOWN}`; marks such as "
                "`.` and `0` mean water"
            )

    def __str__(self) -> str:
        rows, columns = (
            [UNKNOWN if n is None else str(n) for n in t] for t in (self.rows, self.columns)
        )
        size = max(map(len, columns))
        lines = [
            " ".join(cell.rjust(size) for cell in row) + f"  {total}"
            for row, total in zip(self.grid, rows, strict=True)
        ]
        return "\n".join([*lines, " ".join(total.rjust(size) for total in columns)])


def in_rows(marks: Sequence[str], width: int) -> tuple[str, ...]:
    return tuple("".join(marks[at : at + width]) for at in range(0, len(marks), width))


def refuse_size(width: int, height: int) -> None:
    if not width or not height:
        raise BoardError(f"a board of {width}×{height} has no cells")
    if max(width, height) > limits.SIDE:
        limit = f"{limits.SIDE}×{limits.SIDE}"
        raise BoardError(f"a board of {width}×{height} is past the limit of {limit}")


def fleet_of(shapes: Iterable[Shape]) -> tuple[Shape, ...]:
    """Largest first, and ships that are alike turned alike. Straight ones lie across."""
    fleet = list(islice(shapes, limits.SHIPS + 1))
    if not fleet:
        raise BoardError("this puzzle's fleet has no ships")
    if len(fleet) > limits.SHIPS:
        raise BoardError(f"the fleet is past the limit of {_LARGEST_FLEET}")
    return tuple(sorted(map(_turned, fleet), key=lambda s: (-len(s.cells), s)))


# One puzzle after another has the same few shapes, and turning them takes 4% of a `solve`.
@lru_cache(maxsize=256)
def _turned(shape: Shape) -> Shape:
    return min(SQUARE.orientations(shape, mirror=True))


def counted_fleet(counts: Sequence[int]) -> tuple[Shape, ...]:
    """From how many straight ships there are of each length, from 1 up."""
    if any(counts[limits.SIDE :]):
        raise BoardError(f"the fleet is past the limit of {_LARGEST_FLEET}")
    return fleet_of(SQUARE.line(n) for n, count in enumerate(counts, 1) for _ in range(count))


class GivenMarks:
    """The marks of a partly known board, with those that the ruleset has for water and hits."""

    def __init__(self, marks: Marks, file: str = "") -> None:
        self._file = file
        self._meaning = dict.fromkeys(marks.wet, WATER) | dict.fromkeys(marks.of("hit"), SHIP)
        self._meaning |= {mark: mark for mark in UNKNOWN + WATER + SHIP + PARTS}
        self._meaning |= {"": UNKNOWN, "V": "v"}
        self._meaning = {mark: mark for mark in marks.kind_of} | self._meaning
        self._meaning.setdefault("O", "o")

    def __contains__(self, cell: str) -> bool:
        return cell in self._meaning

    def read(self, cells: Sequence[str], line: int) -> str:
        for cell in cells:
            if cell not in self._meaning:
                known = " ".join(UNKNOWN + WATER + SHIP + PARTS)
                message = f"`{shorten(cell)}` has no meaning in a partly known board; use {known}"
                raise located(self._file, line, message)
        return "".join(map(self._meaning.__getitem__, cells))


def given_from(value: Any, marks: GivenMarks, file: str = "", line: int = 1) -> Given:
    """A partly known board from a list of rows, or from an object with `grid` and totals."""

    def error(message: str) -> BoardError:
        return located(file, line, message)

    if isinstance(value, Given):
        return value
    fields = value.to_json() if hasattr(value, "to_json") else value
    fields = fields if isinstance(fields, Mapping) else {"grid": value}
    for key in fields:
        if key not in _KEYS and (hint := _hint_for(str(key), fields[key], fields)):
            raise error(f"unknown key `{shorten(str(key))}`; {hint}")
    rows = fields.get("grid")
    if not isinstance(rows, list | tuple) or not all(
        isinstance(row, str | list | tuple) and all(isinstance(c, str) for c in row) for row in rows
    ):
        raise error('expected {"grid": ["??.", …], "rows": […], "columns": […]}')
    grid = tuple(marks.read("".join(r.split()) if isinstance(r, str) else r, line) for r in rows)
    if len({len(row) for row in grid}) != 1 or not grid[0]:
        raise error("the grid is empty or ragged; give every row the same number of cells")
    if max(len(grid), len(grid[0])) > limits.SIDE:
        raise error(f"the grid is past the limit of {limits.SIDE}×{limits.SIDE}")

    def totals(name: str, count: int) -> Totals:
        found = [None] * count if fields.get(name) is None else fields[name]
        if not _are_numbers(found, 0, True) or len(found) != count:
            raise error(f"`{name}` must list {plural(count, 'total')}, each a number or null")
        return tuple(found)

    fleet = fields.get("fleet")
    if fleet is not None:
        if not fleet or not _are_numbers(fleet, 1, False):
            raise error("`fleet` must list the lengths of the ships, such as [3, 2, 2]")
        if len(fleet) > limits.SHIPS or max(fleet) > limits.SIDE:
            raise error(f"`fleet` is past the limit of {_LARGEST_FLEET}")
        fleet = fleet_of(map(SQUARE.line, fleet))
    ruleset = fields.get("ruleset")
    return Given(
        grid,
        totals("rows", len(grid)),
        totals("columns", len(grid[0])),
        fleet,
        file,
        line,
        ruleset=ruleset if isinstance(ruleset, str) else "",
    )


def _hint_for(key: str, value: Any, fields: Mapping[str, Any]) -> str:
    """What to say of an unknown key that may change the answer; "" for a harmless one.

    Keys such as an id or a solution may come along with a puzzle.
    """
    absent = [name for name in _KEYS if fields.get(name) is None]
    if hint := suggest(key, (name for name in _KEYS if name not in fields)):
        return hint
    lacks_totals = "rows" in absent or "columns" in absent
    is_data = isinstance(value, str | Mapping | list | tuple) and len(value) > 0
    if (
        (is_data and _HINTS.search(key))
        or (is_data and lacks_totals and _TOTALS.search(key))
        or (_has_numbers(value) and (_SHIPS.search(key) or (lacks_totals and key != "solution")))
    ):
        return "totals go in `rows` and `columns`, lengths in `fleet`, and hints in `grid`"
    return ""


def _has_numbers(value: Any) -> bool:
    """Whether a value holds several numbers, as totals do and an id or a seed does not."""
    if isinstance(value, str):
        return bool(_NUMBERS.search(value))
    items = value.values() if isinstance(value, Mapping) else value
    return isinstance(value, Mapping | list | tuple) and any(
        isinstance(item, int) or str(item).isdecimal() or _has_numbers(item) for item in items
    )


def _are_numbers(value: Any, least: int, or_null: bool) -> bool:
    return isinstance(value, list | tuple) and all(
        (n is None and or_null) or (type(n) is int and least <= n < 10**limits.DIGITS)
        for n in value
    )
