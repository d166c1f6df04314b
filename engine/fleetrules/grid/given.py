"""Partly known boards and Solitaire puzzles, as text and as JSON."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, BinaryIO

from fleetrules import limits
from fleetrules.errors import BoardError, plural, shorten, suggest
from fleetrules.grid.board import located
from fleetrules.grid.labels import Labels
from fleetrules.grid.lines import Line, Margins, split
from fleetrules.grid.literals import values
from fleetrules.grid.marks import Marks
from fleetrules.grid.reading import chunks_of, sniff, whole_lines

UNKNOWN, WATER, SHIP = "?.#"
PARTS = "o<>^v="
Totals = tuple[int | None, ...]


@dataclass(frozen=True)
class Given:
    """A grid of `? . # o < > ^ v =`, with totals of ship cells where they are known."""

    grid: tuple[str, ...]
    rows: Totals
    columns: Totals
    # Lengths of straight ships that never touch, in place of the ruleset's fleet.
    fleet: tuple[int, ...] | None = None
    file: str = ""
    line: int = 1

    def error(self, message: str) -> BoardError:
        return located(self.file, self.line, message)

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


class GivenReader:
    def __init__(self, labels: Labels, marks: Marks, file: str = "") -> None:
        self._width, self._height = labels.grid.width, labels.grid.height
        self._margins = Margins(labels)
        self._file = file
        self._meaning = dict.fromkeys(marks.wet, WATER) | dict.fromkeys(marks.hit, SHIP)
        self._meaning |= {mark: mark for mark in UNKNOWN + WATER + SHIP + PARTS}
        self._meaning |= {"": UNKNOWN, "V": "v"}
        self._meaning.setdefault("O", "o")

    def read(self, source: str | BinaryIO) -> Iterator[Given]:
        literal, chunks = sniff(chunks_of(source, self._file))
        found = False
        if literal:
            for line, value in values(chunks, self._width, self._file):
                found = True
                yield self.from_value(value, line)
        else:
            for given in self._from_lines(whole_lines(chunks, self._file)):
                found = True
                yield given
        if not found:
            raise located(self._file, 1, "no grid found; expected rows of `?`, `.` and `#`")

    def _marks(self, cells: Sequence[str], line: int) -> str:
        for cell in cells:
            if cell not in self._meaning:
                known = " ".join(UNKNOWN + WATER + SHIP + PARTS)
                message = f"`{shorten(cell)}` has no meaning in a partly known board; use {known}"
                raise located(self._file, line, message)
        return "".join(map(self._meaning.__getitem__, cells))

    def _from_lines(self, texts: Iterator[str]) -> Iterator[Given]:
        lines = (split(number, text, 0, self._width) for number, text in enumerate(texts, 1))
        rows: list[Line] = []
        for line in filter(self._is_content, lines):
            if not rows and line.text.strip().isdecimal() and len(line.cells) < self._width:
                continue  # The number of puzzles, or of this one.
            if len(rows) == self._height:
                totals = self._column_totals(line)
                yield self._puzzle(rows, totals)
                rows = []
                if totals:
                    continue
            if rows or not self._margins.is_header(line):
                rows.append(line)
        if rows:
            yield self._puzzle(rows, None)

    def _is_content(self, line: Line) -> bool:
        text = line.text.strip()
        # `v` and `o` are marks, so only other letters make words.
        is_title = re.search(r"[^\W\dvVoO]{2}", text) and not self._margins.is_header(line)
        is_comment = text.startswith("# ") and (len(line.cells) < self._width or line.has_words)
        if is_title and not is_comment:
            if re.match(r"(fleet|ships)\W+\d", text, re.IGNORECASE):
                message = "a text puzzle takes its fleet from the ruleset; use --rules, or JSON"
                raise located(self._file, line.number, message)
            is_title = text.count(UNKNOWN) < 2 and not (len(text) == self._width and WATER in text)
        is_blank = not text and line.text.count("\t") < max(1, self._width - 1)
        return not (is_blank or is_title or is_comment)

    def _column_totals(self, line: Line) -> Totals | None:
        cells = (
            [line.cells] if isinstance(line.cells, str) and self._width == 1 else list(line.cells)
        )
        while len(cells) > self._width and "" in (cells[0], cells[-1]):
            del cells[-1 if cells[-1] == "" else 0]
        if not all(_is_total(cell) for cell in cells):
            return None
        if len(cells) != self._width:
            if not any(cell.isdecimal() for cell in cells[:-1]):
                return None
            message = f"{plural(len(cells), 'total')} for {plural(self._width, 'column')}"
            raise located(self._file, line.number, message)
        return tuple(map(_total, cells))

    def _puzzle(self, lines: list[Line], columns: Totals | None) -> Given:
        width = self._width
        gaps = [below.number - above.number for above, below in pairwise(lines)]
        if len(set(gaps)) > 1 and gaps.count(1):
            # A short grid never borrows rows from the next.
            lines = lines[: next(n for n, gap in enumerate(gaps, 1) if gap > 1)]
        if len(lines) != self._height:
            message = f"this grid has {plural(len(lines), 'row')}, but the board has {self._height}"
            raise located(self._file, lines[0].number, message)
        split_lines = [line.cells if line.delimited else line.text.split() for line in lines]
        if self._margins.are_row_labels([tokens[0] for tokens in split_lines if len(tokens) > 1]):
            split_lines = [tokens[1:] for tokens in split_lines]
        grid, totals = [], []
        for line, tokens in zip(lines, split_lines, strict=True):
            if len(tokens[0]) >= width:
                tokens = [*tokens[0][:width], *filter(None, [tokens[0][width:]]), *tokens[1:]]
                if tokens[width:] == [UNKNOWN] and len(line.text.split()) == 1:
                    tokens.append(UNKNOWN)  # A row one cell too long, not an unknown total.
            rest = [token for token in tokens[width:] if token and token != "|"]
            if len(tokens) < width or len(rest) > 1 or not all(map(_is_total, rest)):
                message = f"expected {plural(width, 'cell')} and at most one total in this row"
                raise located(self._file, line.number, message)
            grid.append(self._marks(tokens[:width], line.number))
            totals.append(_total(rest[0]) if rest else None)
        columns = columns or (None,) * width
        return Given(tuple(grid), tuple(totals), columns, None, self._file, lines[0].number)

    def from_value(self, value: Any, line: int = 1) -> Given:
        def error(message: str) -> BoardError:
            return located(self._file, line, message)

        if isinstance(value, Given):
            return value
        fields = value.to_json() if hasattr(value, "to_json") else value
        fields = fields if isinstance(fields, Mapping) else {"grid": value}
        absent = [name for name in ("rows", "columns", "fleet") if name not in fields]
        for key in fields:
            # Other keys, such as an id or a solution, may come along.
            if key not in ("grid", "rows", "columns", "fleet") and (
                hint := suggest(str(key), absent)
            ):
                raise error(f"unknown key `{shorten(str(key))}`; {hint}")
        rows = fields.get("grid")
        if not isinstance(rows, list | tuple) or not all(
            isinstance(row, str | list | tuple) and all(isinstance(c, str) for c in row)
            for row in rows
        ):
            raise error('expected {"grid": ["??.", …], "rows": […], "columns": […]}')
        grid = tuple(
            self._marks("".join(r.split()) if isinstance(r, str) else r, line) for r in rows
        )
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
                raise error(
                    f"`fleet` is past the limit of {limits.SHIPS} ships of {limits.SIDE} cells"
                )
            fleet = tuple(sorted(fleet, reverse=True))
        return Given(
            grid,
            totals("rows", len(grid)),
            totals("columns", len(grid[0])),
            fleet,
            self._file,
            line,
        )


def _is_total(token: str) -> bool:
    return token in (UNKNOWN, "") or (token.isdecimal() and len(token) <= limits.DIGITS)


def _total(token: str) -> int | None:
    return int(token) if token.isdecimal() else None


def _are_numbers(value: Any, least: int, or_null: bool) -> bool:
    return isinstance(value, list | tuple) and all(
        (n is None and or_null) or (type(n) is int and least <= n < 10**limits.DIGITS)
        for n in value
    )
