"""Strips the margins from the lines of a grid: labels, and a spreadsheet's empty columns."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from fleetrules.formats.board import Row, located
from fleetrules.formats.splitting import Line, LineType
from fleetrules.geometry.labels import Labels, letters, numbers

# Two rows that begin with 0 and 1 are no sign of labels, unless they leave the board's width.
_FEWEST_TELLING_LABELS = 3


class Margins:
    """Recognises the labels of one board's rows and columns.

    They are the ruleset's, letters, or numbers from 1 or from 0, and always come in order.
    """

    def __init__(self, labels: Labels, file: str) -> None:
        self._width, self._height, self._file = labels.topology.width, labels.topology.height, file

        @cache
        def sequences(count: int) -> list[list[str]]:
            own = [axis for axis in (labels.columns, labels.rows) if len(axis) == count]
            known = [*own, letters(count), numbers(count), numbers(count, 0)]
            return [[label.upper() for label in sequence] for sequence in known]

        self._sequences = sequences
        self._headers = {"".join(sequence) for sequence in sequences(self._width)}

    def is_header(self, cells: Row) -> bool:
        filled = [cell.upper() for cell in cells if cell]
        if len(filled) == self._width + 1 and not isinstance(cells, str):
            del filled[0]  # The corner.
        return "".join(filled) in self._headers

    def _row_labels(self, count: int) -> list[list[str]]:
        return [order for each in self._sequences(count) for order in (each, each[::-1])]

    def are_row_labels(self, cells: Sequence[str]) -> bool:
        return any(all(map(_is_label, cells, each)) for each in self._row_labels(len(cells)))

    def stripped(self, lines: list[Line]) -> list[Line]:
        """The lines without padding and row labels."""
        width = self._width
        if all(len(line.cells) == width for line in lines):
            return lines
        sheet = [line for line in lines if line.delimited and line.type is not LineType.TITLE]
        length = max((len(line.cells) for line in sheet), default=0)
        if length <= width:
            return self._unlabelled(lines)
        used = [at for line in sheet for at, cell in enumerate(line.cells) if cell]
        first, last = min(used, default=0), max(used, default=0)
        with_labels = _trimmed(lines, first, max(last, first + width) + 1)
        if (found := self._unlabelled(with_labels)) != with_labels or last - first >= width:
            return found
        starts = range(max(0, last + 1 - width), min(first, length - width) + 1)
        if len(starts) > 1 and used:
            raise located(
                self._file,
                sheet[0].number,
                f"these rows have {length} cells for {width} columns, and empty cells on both "
                "sides could be the extra ones; remove those outside the board",
            )
        return _trimmed(lines, starts[0], starts[0] + width)

    def _unlabelled(self, lines: list[Line]) -> list[Line]:
        result: list[Line] = []
        while (at := len(result)) < len(lines):
            grid = lines[at : at + self._height]
            result += (len(grid) == self._height and self._without_labels(grid)) or [lines[at]]
        rows = [line for line in lines if line.type is LineType.ROW]
        if result == lines and len(rows) > 1:
            # A grid of another height.
            others = {row.number: row for row in self._without_labels(rows)}
            return [others.get(line.number, line) for line in lines]
        return result

    def _without_labels(self, lines: list[Line]) -> list[Line]:
        """The lines without their row labels; an empty list unless every line has its label."""
        if len(lines[0].cells) == self._width:
            return []
        for labels in self._row_labels(self._height) + self._row_labels(len(lines)):
            rows = []
            for line, label in zip(lines, labels, strict=False):
                if (cells := self._without(line.cells, label)) is None:
                    break
                rows.append(replace(line, cells=cells, type=LineType.ROW, had_label=True))
            fits = any(len(row.cells) == self._width for row in rows)
            if len(rows) == len(lines) and (fits or len(rows) >= _FEWEST_TELLING_LABELS):
                return rows
        return []

    def _without(self, cells: Row, label: str) -> Row | None:
        if isinstance(cells, str):
            fits = cells.upper().startswith(label) and len(cells) > self._width
            return cells[len(label) :].removeprefix(":") if fits else None
        left = len(cells) > 1 and _is_label(cells[0], label)
        rest = cells[1:] if left else cells
        right = len(rest) == self._width + 1 and _is_label(rest[-1], label)
        return rest[:-1] if right else rest if left else None


def _trimmed(lines: list[Line], start: int, end: int) -> list[Line]:
    """Only empty cells are cut off."""
    return [
        replace(line, cells=line.cells[start:end])
        if line.delimited and not any([*line.cells[:start], *line.cells[end:]])
        else line
        for line in lines
    ]


def _is_label(cell: str, label: str) -> bool:
    cell = unicodedata.normalize("NFKC", cell).upper()
    return label in (cell, cell.rstrip(".:)").removeprefix("0"))
