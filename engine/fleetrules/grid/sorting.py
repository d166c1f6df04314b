"""What each line of a board file is, as far as the line and its neighbours can tell.

A line is passed over here only if it cannot be a row: it has another number of cells than the
board and than the lines beside it. Every other line goes on to text.py with its sort.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, pairwise

from fleetrules.grid.board import Notation, Row
from fleetrules.grid.lines import (
    DATE,
    SPELT,
    Line,
    Sort,
    are_marks,
    is_comment,
    is_divider,
    is_word,
    split,
)
from fleetrules.grid.margins import Margins
from fleetrules.grid.ship_lines import ShipParser

_NUMBER = re.compile(r"\d{1,7}|#? ?[1-9]\d{0,2}[.):]?")
_TOKENS = re.compile(r"""[^\s,;:="'()\[\]{}]+""")
# A title such as `Board 100` has a few marks too, which on a narrow board are as long as a row.
_FEWEST_MARKS_OF_A_ROW = 5
_ALSO_SHIP_MARKS = frozenset("*+_")
_NOTHING = Line(0, "", "", False, Sort.BLANK)


class Sorter:
    def __init__(self, notation: Notation, file: str) -> None:
        self._width, self._file = notation.labels.grid.width, file
        self._wet = notation.marks.wet
        self._known = self._wet | {"#"}
        self.margins = Margins(notation.labels, file)
        self.ships = ShipParser(notation)
        # Marks that are a row's wherever they stand: those that this program prints.
        self.own_marks = frozenset([".", "#", *notation.marks.for_ships[: notation.ships.stop]])
        # A long file has the same rows again and again.
        self._read = lru_cache(maxsize=2048)(self._cells_and_sort)

    def lines(self, texts: Iterable[str]) -> Iterator[Line]:
        return (Line(n, text, *self._read(text)) for n, text in enumerate(texts, 1))

    def has_water(self, line: Line) -> bool:
        return not self._wet.isdisjoint(line.cells) and (
            len(line.cells) >= self._width or not self.ships.has_cell(line.text)
        )

    def possible_rows(self, lines: Iterable[Line]) -> Iterator[Line]:
        """The lines that may be rows, each with the gap above it."""
        before, below, last = _NOTHING, None, 0
        written = (line for line in lines if line.sort not in (Sort.BLANK, Sort.COMMENT))
        for line, after in pairwise(chain(written, [_NOTHING])):
            if line.sort is Sort.SHIP:
                message = "{} is a ship, but this file has a grid; give only one or the other"
                raise line.error(self._file, message)
            if self._may_be_row(line, before, after):
                line.gap, line.below = line.number - last - 1, below
                below, last = None, line.number
                yield line
            elif not below or line.sort is not Sort.DIVIDER:
                below = line
            before = line

    def _may_be_row(self, line: Line, before: Line, after: Line) -> bool:
        """This also settles the sort of a number or a divider that is as long as a row."""
        cells, length = line.cells, len(line.cells)
        rows_beside = [other.cells for other in (before, after) if other.sort is Sort.ROW]
        fits = length in (self._width, *map(len, rows_beside))
        if line.sort is Sort.ROW:
            known = self._known.union(*rows_beside)
            return fits or are_marks(cells, known) or self._holds_row(line.text)
        if length not in (self._width, len(before.cells), len(after.cells)):
            return False
        if line.sort is Sort.NUMBER:
            if not fits:
                return False
            line.sort = Sort.ROW
        elif line.sort is Sort.DIVIDER:
            is_mixed = len(set(cells)) > 1
            is_frame = is_mixed and length != self._width and cells[0] not in self._wet
            if is_frame or max(map(len, cells)) > 1:  # The latter is Markdown's |---|---|.
                return False
            if is_mixed or cells[0] in _ALSO_SHIP_MARKS:
                line.sort = Sort.ROW if is_mixed else Sort.WORD
        return True

    def _cells_and_sort(self, text: str) -> tuple[Row, bool, Sort]:
        if not text.strip() and text.count("\t") < max(1, self._width - 1):
            return "", False, Sort.BLANK
        cells, delimited = split(text, self._width)
        return cells, delimited, self._sort(text.strip(), cells) if cells else Sort.BLANK

    def _sort(self, text: str, cells: Row) -> Sort:
        if is_comment(text, cells, self._width):
            return Sort.COMMENT
        if self.margins.is_header(cells):
            return Sort.LABELS
        if is_divider(cells):
            return Sort.DIVIDER
        if _NUMBER.fullmatch(text) and (isinstance(cells, str) or len(cells) < self._width):
            return Sort.NUMBER
        has_water = not isinstance(cells, str) and not self._wet.isdisjoint(cells)
        if self.ships.is_surely_a_ship(text, may_be_row=has_water and len(cells) >= self._width):
            return Sort.SHIP
        if DATE.fullmatch(text.strip(",;")):
            return Sort.TITLE
        if isinstance(cells, str):
            return Sort.WORD if self._is_word(cells) and not self._holds_row(text) else Sort.ROW
        return self._sort_of_tokens(text, [cell for cell in cells if cell], len(cells))

    def _is_word(self, text: str) -> bool:
        if len(text) == self._width and are_marks(text, self._known):
            return False
        is_foreign = self._wet.isdisjoint(text) and not self.own_marks.issuperset(text)
        return bool(SPELT.search(text)) or (is_foreign and is_word(text))

    def _sort_of_tokens(self, text: str, filled: list[str], length: int) -> Sort:
        is_caption = len(filled) == 1 and len(filled[0]) > 1 and not filled[0].isdecimal()
        words = filled if is_caption else list(filter(is_word, filled))
        if not (words or DATE.search(text)) or self._holds_row(text):
            return Sort.ROW
        # Words can be marks too, as in `ship ship sea`. A title does not repeat itself.
        said = filled if length == self._width else words
        if any(a == b for a, b in pairwise(said)) or len(said) >= 2 * len(set(said)) > 0:
            return Sort.ROW
        return Sort.WORD if len(" ".join(filled).split()) == 1 else Sort.TITLE

    def _holds_row(self, text: str) -> bool:
        """Whether there are a row's marks beside the words, which passing over would lose."""
        tokens = _TOKENS.findall(DATE.sub("", text))
        marks = "".join(
            token
            for token in tokens
            if not (
                SPELT.search(token) or token.isalpha() or (len(token) > 1 and is_divider(token))
            )
        )
        return len(marks) >= max(self._width, _FEWEST_MARKS_OF_A_ROW) and are_marks(
            marks, self._known
        )
