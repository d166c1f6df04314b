"""Reads partly known boards and Solitaire puzzles that are drawn as grids of text.

A total may follow each row, and a line of the columns' totals may follow the last row. Titles and
dividers are passed over, but never a line that has marks or totals.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from fleetrules import limits
from fleetrules.errors import BoardError
from fleetrules.formats.board import Row
from fleetrules.formats.given import UNKNOWN, WATER, Given, GivenMarks, Totals
from fleetrules.formats.margins import Margins
from fleetrules.formats.splitting import DATE, Line, is_blank, is_comment, is_divider, split
from fleetrules.geometry.labels import Labels
from fleetrules.wording import plural, shorten

# `v` and `o` are marks, so only other letters make words.
_WORD = re.compile(r"[^\W\dvVoO]{2}")
_TOTAL = re.compile(r"(?:(?:col(?:umn)?s?[ _]?)?(?:totals?|sums?)|col(?:umn)?s|Σ):?", re.IGNORECASE)
_FLEET = re.compile(r"(fleet|ships)\W+\d", re.IGNORECASE)
_NUMBERS = re.compile(r"\b\d+(?:[\s,;|]+\d+\b)+")
_DATA = re.compile(r"\W*(?:rows?|col(?:umn)?s?|totals?|sums?|hints?|clues?)\b\D*\d", re.IGNORECASE)
# The comment that opens a printed puzzle, as in `# ruleset: pond with width=5 for player 1`.
_SETTINGS, _PLAYERS = r" with(?: \w+=-?\w+(?:,\d+)*+)+", r" for players? \d(?:(?:,| and) \d)*+"
_RULESET = re.compile(rf'"?#\s*[Rr]uleset:\s*(\w+(?:{_SETTINGS})?(?:{_PLAYERS})?)[\s",;]*')
_MISPLACED = (
    "{} looks like totals or hints; put hints in the grid, each row's total at its end, and the "
    "columns' totals on a line below the grid"
)


class GivenTextReader:
    """Cuts lines into puzzles of the board's height, each with its totals."""

    def __init__(self, labels: Labels, marks: GivenMarks, file: str) -> None:
        self._width, self._height = labels.topology.width, labels.topology.height
        self._margins, self._marks, self._file = Margins(labels, file), marks, file
        # Of the comments that name a ruleset, those that no grid has followed yet, by their lines.
        self._named: dict[int, str] = {}

    def read(self, texts: Iterable[tuple[int, str]]) -> Iterator[Given]:
        """The puzzles of these lines, each of which comes with its number in the file."""
        try:
            yield from self._read(texts)
        except BoardError as error:
            if not self._named:
                raise
            named = shorten(next(iter(self._named.values())), 200)
            raise BoardError(f"{error}; this puzzle is for the ruleset {named}") from None

    def _read(self, texts: Iterable[tuple[int, str]]) -> Iterator[Given]:
        rows: list[Line] = []
        for line in self._lines(texts):
            if len(rows) == self._height:
                if self._is_rule_above_totals(line, rows):
                    continue
                totals = self._column_totals(line, rows)
                yield self._puzzle(rows, totals)
                rows = []
                if totals:
                    continue
            if self._are_spacing(rows) and self._spells_unknown_cells(line):
                rows = []
            if not rows and self._is_heading(line):
                continue
            if _DATA.match(line.text) or (not rows and self._are_numbers(line)):
                raise line.error(self._file, _MISPLACED)
            rows.append(line)
            if len(rows) == self._height:
                self._refuse_totals_in_front(rows)
        if len(rows) == self._height or not self._are_spacing(rows):
            yield self._puzzle(rows, None)

    def _are_spacing(self, rows: list[Line]) -> bool:
        """Whether all are a spreadsheet's empty rows, which may only set puzzles apart."""
        return not any(any(row.cells) for row in rows)

    def _spells_unknown_cells(self, line: Line) -> bool:
        """Where an unknown cell is written `?`, an empty row is not one of unknown cells."""
        cells = line.cells[: self._width]
        return UNKNOWN in cells and all(cells)

    def _lines(self, texts: Iterable[tuple[int, str]]) -> Iterator[Line]:
        """All but blank lines, comments, titles and dividers."""
        for number, text in texts:
            if named := _RULESET.fullmatch(text.strip()):
                self._named[number] = named[1]
                continue
            if is_blank(text, self._width):
                continue
            cells, delimited = split(text, self._width)
            if list(cells[1:]) == [UNKNOWN] and len(cells[0]) == self._width > 1:
                cells = [*cells[0], UNKNOWN]  # A row that is run together, without a total.
            if not isinstance(cells, str):
                cells = ["" if _TOTAL.fullmatch(cell) else cell for cell in cells]
            line = Line(number, text, cells, delimited)
            if not cells or is_comment(text.strip(), cells, self._width) or self._is_title(line):
                continue
            if not self._is_rule(line):
                yield line

    def _is_rule(self, line: Line) -> bool:
        """A divider that is no row of water or of middles, with or without a total."""
        if line.delimited:
            return is_divider(line.cells) and max(map(len, line.cells)) > 1
        return is_divider(line.cells) and len(line.cells) != self._width

    def _is_rule_above_totals(self, line: Line, rows: list[Line]) -> bool:
        return is_divider(line.cells) and not line.delimited and len(rows[0].cells) > self._width

    def _are_numbers(self, line: Line) -> bool:
        """Whether the line has numbers in place of marks. A row has none but `0`, for water."""
        cells = [cell for cell in line.cells if cell][: self._width]
        return (
            all(map(str.isdecimal, cells))
            and len(cells) == self._width
            and cells.count("0") < len(cells) - 1
        )

    def _is_title(self, line: Line) -> bool:
        text, cells = line.text.strip(), line.cells
        tokens = [cells] if isinstance(cells, str) else cells
        words = any(_WORD.search(token) and token not in self._marks for token in tokens)
        if not (words or DATE.fullmatch(text)) or self._margins.is_header(cells):
            return False
        if _FLEET.match(text):
            message = "a text puzzle takes its fleet from the ruleset; use --rules, or JSON"
            raise line.error(self._file, message)
        numbers = max((len(re.findall(r"\d+", run)) for run in _NUMBERS.findall(text)), default=0)
        if numbers >= min(self._width, self._height) or _DATA.match(text):
            raise line.error(self._file, _MISPLACED)
        return text.count(UNKNOWN) < 2 and not (len(text) == self._width and WATER in text)

    def _is_heading(self, line: Line) -> bool:
        """Column labels, or the number of puzzles or of this one."""
        is_number = line.text.strip().isdecimal() and len(line.cells) < self._width
        # A row of one cell with its total, as in `? 1`, looks like a corner and a column's label.
        is_row = self._width == 1 and len(line.cells) == 2 and bool(line.cells[0])
        return is_number or (not is_row and self._margins.is_header(line.cells))

    def _are_labelled(self, rows: list[Line]) -> bool:
        is_wider = all(len(r.cells) > self._width and not isinstance(r.cells, str) for r in rows)
        return is_wider and self._margins.are_row_labels([row.cells[0] for row in rows])

    def _refuse_totals_in_front(self, rows: list[Line]) -> None:
        if self._are_labelled(rows) or any(len(row.cells) <= self._width for row in rows):
            return
        fronts = [row.cells[0] for row in rows]
        if all(map(_is_total, fronts)) and any(front not in self._marks for front in fronts):
            raise rows[0].error(
                self._file,
                "these rows start with numbers that are not their labels; a row's total goes at "
                "its end, and the columns' totals on a line below the grid",
            )

    def _column_totals(self, line: Line, rows: list[Line]) -> Totals | None:
        """None if the line begins the next grid instead."""
        width = self._width
        cells = [line.cells] if isinstance(line.cells, str) and width == 1 else list(line.cells)
        if not line.delimited:
            cells = list(filter(None, cells))
        elif (
            len(cells) > width
            and not cells[0]
            and (_TOTAL.search(line.text) or self._are_labelled(rows))
        ):
            del cells[0]
        while len(cells) > width and not cells[-1]:
            del cells[-1]
        if not all(map(_is_total, cells)):
            return None
        totals = list(map(_total, cells))
        if (
            len(totals) == width + 1
            and None not in totals
            and sum(filter(None, totals[:-1])) == totals[-1]
        ):
            del totals[-1]  # The grand total.
        if len(totals) == width:
            return tuple(totals)
        if any(total is not None for total in totals[:-1]):
            raise line.error(
                self._file, f"{plural(len(totals), 'total')} for {plural(width, 'column')}"
            )
        return None

    def _puzzle(self, lines: list[Line], columns: Totals | None) -> Given:
        gaps = [below.number - above.number for above, below in pairwise(lines)]
        is_labelled = len(lines) == self._height and self._are_labelled(lines)
        if len(set(gaps)) > 1 and gaps.count(1) and not is_labelled:
            # A short grid never borrows rows from the next.
            lines = lines[: next(n for n, gap in enumerate(gaps, 1) if gap > 1)]
        if len(lines) != self._height:
            message = f"this grid has {plural(len(lines), 'row')}, but the board has {self._height}"
            raise lines[0].error(self._file, message)
        rows = [line.cells[1:] if is_labelled else line.cells for line in lines]
        grid, totals = zip(*map(self._row, lines, rows), strict=True)
        columns = columns or (None,) * self._width
        first = lines[0].number
        above = [self._named.pop(number) for number in list(self._named) if number < first]
        given = Given(grid, totals, columns, None, self._file, first, ruleset="".join(above[-1:]))
        if given.lacks_ship_cells:
            given.refuse_if_all_known()
        return given

    def _row(self, line: Line, cells: Row) -> tuple[str, int | None]:
        width = self._width
        rest = [cells[width:]] if isinstance(cells, str) else cells[width:]
        rest = [cell for cell in rest if cell and cell != "|"]
        # Run together, one more `?` is a row too long rather than an unknown total.
        is_long = isinstance(cells, str) and rest == [UNKNOWN]
        if len(cells) < width or len(rest) > 1 or is_long or not all(map(_is_total, rest)):
            message = f"expected {plural(width, 'cell')} and at most one total in this row"
            raise line.error(self._file, message)
        return self._marks.read(cells[:width], line.number), _total(rest[0]) if rest else None


def _is_total(token: str) -> bool:
    return token in (UNKNOWN, "") or (token.isdecimal() and len(token) <= limits.DIGITS)


def _total(token: str) -> int | None:
    return int(token) if token.isdecimal() else None
