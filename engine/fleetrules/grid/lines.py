"""One line of a board file: its cells, and the labels that may stand around them."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from fleetrules.grid.board import Row
from fleetrules.grid.labels import Labels, letters, numbers

_NUMBER = re.compile(r"[-+]?\d{1,9}(\.\d*)?([eE][-+]?\d)?\d?")
_BRACKETED = re.compile(r"\[( *\S(?: +\S)*?)\]")
_WORD = re.compile(r"[^\W\d]{2}")
_NOTE = re.compile(r"(?<=\S) +#[^#]*[^\W\d]{2}")
_BOOLEANS = {"true": "1", "false": ""}
SEPARATORS = re.compile(r"[\s,;]")


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    cells: Row
    # The blank lines above it.
    gap: int = 0
    # Split at commas, semicolons or tabs, as a spreadsheet writes it.
    delimited: bool = False
    labelled: bool = False

    @property
    def has_words(self) -> bool:
        return any(map(_WORD.search, self.cells))

    @property
    def is_comment(self) -> bool:
        """`# a note`, as against a row that starts with the mark `#`."""
        return self.text.lstrip().startswith(("# ", "#\t", '"# ')) and (
            self.has_words or not any(self.cells[1:])
        )


@lru_cache(maxsize=1024)
def _cell(token: str) -> str:
    """A spreadsheet's TRUE and FALSE, and numbers such as 1.0, as plain marks."""
    token = token.strip()
    if len(token) > 2 and _NUMBER.fullmatch(token) and ("." in token[:-1] or "e" in token.lower()):
        return f"{float(token):g}"
    return _BOOLEANS.get(token.lower(), token)


def split(number: int, text: str, gap: int, width: int) -> Line:
    if (note := _NOTE.search(text)) and note.start() >= width:
        row = split(number, text[: note.start()], gap, width)
        if not row.is_comment:
            return row  # A row with a comment after it.
    bare = text.strip()
    if len(bare) > 2 and bare[0] == bare[-1] == '"' and bare.count('"') == 2:
        bare = bare[1:-1]
    if "[" in bare:
        bare = _BRACKETED.sub(r" \1 ", bare)
    delimiter = max(";,\t", key=bare.count)
    if delimiter not in bare:
        # Tabs at the ends are indentation, unless the line is a row of mostly empty cells.
        tabbed = "\t" in text and len(_cell(bare)) < min(width, 3)
        delimiter = "\t" if tabbed else ""
    if delimiter:
        fields = text.strip(" \n") if delimiter == "\t" else bare
        reader = csv.reader([fields[:100_000]], delimiter=delimiter, skipinitialspace=True)
        return Line(number, text, [_cell(field) for field in next(reader)], gap, delimited=True)
    tokens = bare.split()
    return Line(number, text, bare if len(tokens) == 1 else list(map(_cell, tokens)), gap)


class Margins:
    """Finds row and column labels: the ruleset's, letters, or numbers from 1 or from 0."""

    def __init__(self, labels: Labels) -> None:
        self.width, self.height = labels.grid.width, labels.grid.height

        def sequences(count: int) -> list[list[str]]:
            own = [axis for axis in (labels.columns, labels.rows) if len(axis) == count]
            known = [*own, letters(count), numbers(count), numbers(count, 0)]
            return [[label.upper() for label in sequence] for sequence in known]

        self._columns = sequences(self.width)
        self._rows = sequences(self.height)
        self._rows += [sequence[::-1] for sequence in self._rows]

    def is_header(self, line: Line) -> bool:
        cells = [cell.upper() for cell in line.cells if cell]
        if len(cells) == self.width + 1 and not isinstance(line.cells, str):
            del cells[0]  # The corner.
        return any("".join(cells) == "".join(sequence) for sequence in self._columns)

    def are_row_labels(self, cells: list[str]) -> bool:
        return [cell.upper().rstrip(".:)|") for cell in cells] in self._rows

    def strip(self, lines: list[Line]) -> list[Line]:
        """The lines, with row labels taken off wherever a whole sequence of them stands."""
        result: list[Line] = []
        while len(result) < len(lines):
            at = len(result)
            result += self._stripped(lines[at : at + self.height]) or [lines[at]]
        return result

    def _stripped(self, lines: list[Line]) -> list[Line] | None:
        if len(lines) < self.height or (len(lines[0].cells) == self.width and self.width != 2):
            return None
        for sequence in self._rows:
            rows = []
            for line, label in zip(lines, sequence, strict=True):
                if (cells := self._without(line, label)) is None:
                    break
                rows.append(replace(line, cells=cells, labelled=True))
            else:
                if any(len(row.cells) == self.width for row in rows):
                    return rows
        return None

    def _without(self, line: Line, label: str) -> Row | None:
        cells = line.cells
        if isinstance(cells, str):
            fits = cells.upper().startswith(label) and len(cells) > self.width
            return cells[len(label) :] if fits else None

        def is_label(cell: str) -> bool:
            return label in (cell.upper(), cell.upper().rstrip(".:)|").removeprefix("0"))

        # `Board 1` is a title, not a row with its label on the right.
        ends = cells[:1] if line.has_words else (cells[0], cells[-1])
        if len(cells) < 2 or not any(map(is_label, ends)):
            return None
        rest: Sequence[str] = cells[1:] if is_label(cells[0]) else cells[:-1]
        if len(rest) != self.width and len(rest) > 1 and is_label(rest[-1]):
            rest = rest[:-1]
        if len(rest) > self.width and rest[0] == "|":
            rest = rest[1:]
        return rest[0] if len(rest) == 1 and self.width > 1 else rest
