"""Classifies each line of a board file: as a row, a ship, a title, labels, a divider and so on.

It goes by the line and its neighbours. A line is passed over here only if it cannot be a row, since
it has another number of cells than the board and than the lines beside it. Every other line goes on
to grid_lines.py with its type.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, filterfalse, pairwise

from fleetrules.formats.board import Notation, Row
from fleetrules.formats.margins import Margins
from fleetrules.formats.ship_lines import ShipParser
from fleetrules.formats.splitting import (
    DATE,
    NO_LINE,
    Line,
    LineType,
    are_marks,
    is_blank,
    is_comment,
    is_divider,
    is_spelt,
    is_word,
    split,
    with_gaps,
)

_NUMBERING = re.compile(r"[#(\[]? ?[1-9]\d{0,2}[.):\]]?")
_NUMBER = re.compile(rf"\d{{1,7}}|{_NUMBERING.pattern}")
# Unlike what is left of `0,0 0,1` or `0,0:0,1` when it is split at its commas.
_MARK = re.compile(r"-?\w*|.")
_TOKENS = re.compile(r"""[^\s,;:="'()\[\]{}]+""")
# A title such as `Board 100` has a few marks too, which on a narrow board are as long as a row.
_FEWEST_MARKS_OF_A_ROW = 5
_ALSO_SHIP_MARKS = frozenset("*+_")


class LineClassifier:
    """Splits the lines of one file into cells, and gives each line its `LineType`."""

    def __init__(self, notation: Notation, file: str) -> None:
        self._width, self._file = notation.labels.topology.width, file
        self._wet = notation.marks.wet
        self._long_marks = {mark for mark, _ in notation.marks.long}
        self._known = self._wet | {"#"}
        self.margins = Margins(notation.labels, file)
        self.ships = ShipParser(notation)
        # Marks that are a row's wherever they stand: those that this program prints.
        letters = notation.marks.for_ships[: notation.ships.stop]
        self.own_marks = frozenset([".", "#", *letters, *notation.marks.kind_of])
        # A long file has the same rows again and again.
        self._read = lru_cache(maxsize=2048)(self._cells_and_type)

    def lines(self, texts: Iterable[str]) -> Iterator[Line]:
        for number, text in enumerate(texts, 1):
            # Rows as this program prints them fill the longest files, and need no closer look.
            if (
                len(row := text.strip()) == self._width
                and "." in row
                and self.own_marks.issuperset(row)
            ):
                yield Line(number, text, row, False)
            else:
                yield Line(number, text, *self._read(text))

    def has_water(self, line: Line) -> bool:
        return not self._wet.isdisjoint(line.cells) and (
            len(line.cells) >= self._width or not self.ships.has_cell(line.text)
        )

    def is_too_wide(self, line: Line) -> bool:
        return len(line.cells) > self._width

    def possible_rows(self, lines: Iterable[Line]) -> Iterator[Line]:
        """The lines that may be rows, each with the gap above it."""
        return with_gaps(self._settled(lines))

    def _settled(self, lines: Iterable[Line]) -> Iterator[tuple[Line, bool]]:
        """Each line with its type as its neighbours show it, and whether it may be a row."""
        before, marks = NO_LINE, set[str]()
        written = (line for line in lines if line.type not in (LineType.BLANK, LineType.COMMENT))
        for line, after in pairwise(chain(written, [NO_LINE])):
            if line.type is LineType.SHIP:
                message = "{} is a ship, but this file has a grid; give only one or the other"
                raise line.error(self._file, message)
            # The marks of the rows so far, back to the last blank line.
            marks = marks if before.number == line.number - 1 else set()
            line_type: LineType | None = line.type
            if line_type is not LineType.ROW or len(line.cells) != self._width:
                line_type = self._in_place(line, before, after, marks)
            if line_type is LineType.ROW:
                marks.update(line.cells)
            line.type, before = line_type or line.type, line
            yield line, line_type is not None

    def _in_place(self, line: Line, before: Line, after: Line, marks: set[str]) -> LineType | None:
        """The line's type between these neighbours, or None if it cannot be a row."""
        rows = [other for other in (before, after) if other.type is LineType.ROW]
        marks = marks.union(*(row.cells for row in rows))
        cells, length = line.cells, len(line.cells)
        fits = length in (self._width, *(len(row.cells) for row in rows))
        if line.type is LineType.ROW:
            is_row = fits or are_marks(cells, self._known | marks) or self._holds_row(line.text)
            return LineType.ROW if is_row else None
        if line.type is LineType.NUMBER and fits:
            return LineType.ROW
        is_mixed = line.type is LineType.DIVIDER and len(set(cells)) > 1
        if is_mixed and length != self._width and cells[0] not in self._wet:
            return None  # A frame's edge.
        if not fits and self._is_ragged_row(line, rows, marks):
            return LineType.ROW
        is_alike = length in (self._width, len(before.cells), len(after.cells))
        if not is_alike or line.type is LineType.NUMBER:
            return None
        if line.type is not LineType.DIVIDER:
            return line.type
        if max(map(len, cells)) > 1:
            return None  # Markdown's |---|---|.
        if is_mixed:
            return LineType.ROW
        return LineType.WORD if cells[0] in _ALSO_SHIP_MARKS else LineType.DIVIDER

    def _is_ragged_row(self, line: Line, rows: list[Line], marks: set[str]) -> bool:
        """Whether a line of another length is still a row: it adjoins one, and has its marks."""
        adjoins = any(
            abs(row.number - line.number) == 1
            and (isinstance(row.cells, str) or not isinstance(line.cells, str))
            for row in rows
        )
        return (
            adjoins
            and marks.issuperset(line.cells)
            and any(line.cells)
            and len(line.cells) < 2 * self._width
            and line.type is not LineType.LABELS
            and not _NUMBERING.fullmatch(line.text.strip())
        )

    def _cells_and_type(self, text: str) -> tuple[Row, bool, LineType]:
        if is_blank(text, self._width):
            return "", False, LineType.BLANK
        cells, delimited = split(text, self._width)
        return cells, delimited, self._type_of(text.strip(), cells) if cells else LineType.BLANK

    def _type_of(self, text: str, cells: Row) -> LineType:
        if is_comment(text, cells, self._width):
            return LineType.COMMENT
        if self.margins.is_header(cells):
            return LineType.LABELS
        # A mark such as `sea` or `~~` makes no title or divider of its row.
        if len(cells) >= self._width and not self._long_marks.isdisjoint(cells):
            return LineType.ROW
        if is_divider(cells):
            return LineType.DIVIDER
        if _NUMBER.fullmatch(text) and (isinstance(cells, str) or len(cells) < self._width):
            return LineType.NUMBER
        has_water = not isinstance(cells, str) and not self._wet.isdisjoint(cells)
        may_be_row = has_water and len(cells) >= self._width and all(map(_MARK.fullmatch, cells))
        if self.ships.is_surely_a_ship(text, may_be_row):
            return LineType.SHIP
        if DATE.fullmatch(text.strip(",;")):
            return LineType.TITLE
        if isinstance(cells, str):
            return (
                LineType.WORD
                if self._is_word(cells) and not self._holds_row(text)
                else LineType.ROW
            )
        return self._type_of_tokens(text, cells)

    def _is_word(self, text: str) -> bool:
        if len(text) == self._width and are_marks(text, self._known):
            return False
        is_foreign = self._wet.isdisjoint(text) and not self.own_marks.issuperset(text)
        return is_spelt(text) or (is_foreign and is_word(text))

    def _type_of_tokens(self, text: str, cells: Row) -> LineType:
        filled = [cell for cell in cells if cell]
        is_dry = self._wet.isdisjoint(filled)
        is_caption = len(filled) == 1 and len(filled[0]) > 1 and not filled[0].isdecimal()
        words = filled if is_caption else list(filter(is_word, filled))
        if not (words or DATE.search(text)):
            # Column labels that are not known as such are, like a word, all different.
            is_heading = is_dry and len(set(filled)) == len(filled) >= max(self._width, 3)
            return LineType.WORD if is_heading else LineType.ROW
        # Words can be marks too, as in `ship ship sea`. A title does not repeat itself.
        said = filled if len(cells) == self._width and not self._wet.isdisjoint(cells) else words
        repeats = any(a == b for a, b in pairwise(said)) or len(said) >= 2 * len(set(said)) > 0
        if repeats or self._holds_row(text):
            return LineType.ROW
        return LineType.WORD if len(" ".join(filled).split()) == 1 else LineType.TITLE

    def _holds_row(self, text: str) -> bool:
        """Whether there are a row's marks beside the words, which passing over would lose."""

        def is_text(token: str) -> bool:
            return is_spelt(token) or token.isalpha() or (len(token) > 1 and is_divider(token))

        marks = "".join(filterfalse(is_text, _TOKENS.findall(DATE.sub("", text))))
        is_long = len(marks) >= max(self._width, _FEWEST_MARKS_OF_A_ROW)
        return is_long and not self._wet.isdisjoint(marks) and are_marks(marks, self._known)
