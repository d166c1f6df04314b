"""Cuts the lines of a board file into grids, by the rules in docs/board-files.md.

A *gap* is one or more lines that cannot be rows, such as blank lines. Gaps cut the other lines into
*parts*, and a part is one grid or several. Parts that are too short for a grid are joined where
together they make one.

A line that looks like a title, a divider or labels, but is as wide as a row, is *decoration* only
if it has a mark that the rows of its part lack. Even so it is passed over only at a grid's edge.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from fleetrules import limits
from fleetrules.formats.board import Board, Notation
from fleetrules.formats.line_types import LineClassifier
from fleetrules.formats.misreading import BARE_NUMBERS, lists_bare_numbers
from fleetrules.formats.splitting import Line, LineType, single_spaced
from fleetrules.wording import plural

# A part this long cannot be one grid, so its first grids are given out before it ends.
_LONG = 4 * limits.SIDE
_AMBIGUOUS = "{} could be a row or not; if it is none, remove it or start it with `# `"
Lines = list[Line]


class _Part(NamedTuple):
    """The lines between two gaps, without their margins. `rows` leaves out the decoration."""

    lines: Lines
    rows: Lines
    row_length: int


class GridReader:
    """Reads the grids of one file as a stream, in constant memory."""

    def __init__(self, notation: Notation, sorter: LineClassifier, file: str) -> None:
        self._width, self._height = notation.labels.topology.width, notation.labels.topology.height
        self._sorter, self._file, self._wet = sorter, file, notation.marks.wet
        self._has_holes = bool(notation.labels.topology.holes)
        self._last_grid: Lines = []

    def read(self, lines: Iterable[Line]) -> Iterator[Board]:
        for part in self._joined(self._parts(single_spaced(self._sorter.possible_rows(lines)))):
            for grid in self._grids(self._survey(part)):
                self._refuse_ragged(grid)
                self._last_grid, numbers = grid, [row.number for row in grid]
                yield Board([r.cells for r in grid], None, self._file, numbers[0], lines=numbers)

    def _parts(self, lines: Iterable[Line]) -> Iterator[Lines]:
        part: Lines = []
        for line in lines:
            # Decoration alone stays with the grid below it.
            if line.gap and (len(part) >= self._height or self._survey(part).rows):
                yield part
                part = []
            part.append(line)
            if len(part) > _LONG:
                # The last grids are kept back, to show whether the part ends on a whole one.
                early = self._cut(self._survey(part))[:-2]
                end = early[-1][-1].number if early else line.number
                yield [each for each in part if each.number <= end]
                part = [each for each in part if each.number > end]
        yield part

    def _joined(self, parts: Iterable[Lines]) -> Iterator[Lines]:
        short: Lines = []
        for part in parts:
            if short and self._runs_on(short, part):
                part = short + part
            elif short:
                yield short
            is_short = len(self._survey(part).rows) < self._height and len(part) < _LONG
            short = part if is_short else []
            if not is_short:
                yield part
        yield short

    def _runs_on(self, short: Lines, below: Lines) -> bool:
        """Whether a gap runs through a grid, rather than between two."""
        rows = self._survey(short + below).rows
        if len(rows) > self._height or any(len(row.cells) != self._width for row in rows):
            return False
        if not (part := self._survey(below)).rows or self._whole(part):
            return False
        if title := below[0].title:
            raise title.error(self._file, "{} is no row, but stands between the rows of one grid")
        return True

    def _survey(self, lines: Lines) -> _Part:
        lines = self._sorter.margins.stripped(lines)
        sure = [line for line in lines if line.type is LineType.ROW]
        if len(sure) == len(lines):
            return _Part(lines, lines, self._width)
        length, used = self._usual_length(sure), _marks(sure)
        water = used & self._wet or _marks(self._last_grid) & self._wet or self._wet
        is_labelled = sure and all(row.had_label for row in sure)
        usual = self._sorter.own_marks.union(() if is_labelled else used | water)

        def is_row(line: Line) -> bool:
            if line.type is LineType.LABELS:
                # Two labels, such as 0 and 1, also make an ordinary row.
                return len(line.cells) == length <= 2 and used.issuperset(line.cells)
            return line.type is LineType.ROW or (
                len(line.cells) == length and usual.issuperset(line.cells)
            )

        return _Part(lines, list(filter(is_row, lines)), length)

    def _usual_length(self, rows: Lines) -> int:
        lengths = Counter(len(row.cells) for row in rows)
        return max([self._width, *lengths], key=lengths.__getitem__)

    def _cut(self, part: _Part) -> list[Lines]:
        """Grids of the board's height, without the decoration between. The last may be short."""
        lines, rows = part.lines, {row.number for row in part.rows}
        grids: list[Lines] = []
        at = 0
        while at < len(lines):
            grid = lines[at : at + self._height]
            # Decoration is a row after all, if the only grid has just enough rows with it.
            is_needed = (
                not grids
                and len(lines) - at == self._height
                and len(grid[0].cells) == part.row_length
                and not any(line.gap for line in grid[1:])
            )
            if grid[0].number in rows or is_needed:
                grids.append(grid)
                at += self._height
            else:
                at += 1
        return grids

    def _whole(self, part: _Part) -> list[Lines]:
        grids = self._cut(part)
        return grids if grids and len(grids[-1]) == self._height else []

    def _grids(self, part: _Part) -> list[Lines]:
        grids = self._whole(part)
        if doubtful := self._stray_word(part, grids) or self._shifting_line(part, grids):
            raise doubtful.error(self._file, _AMBIGUOUS)
        is_square = part.rows and len(part.rows) == len(part.rows[0].cells) != self._width
        if (grids and not is_square) or not part.rows:
            return grids
        first, last = part.rows[0].number, part.rows[-1].number
        grid = [line for line in part.lines if first <= line.number <= last]
        self._refuse_ragged(grid)
        if len(grid[0].cells) == self._width:
            self._refuse_doubtful_height(part, grid)
        return [grid]

    def _stray_word(self, part: _Part, grids: list[Lines]) -> Line | None:
        """A word as wide as a row that stands above no whole grid, and so may be a row."""
        end = grids[-1][-1].number if grids else 0
        titles = {line.text.strip() for line in part.lines if line.number <= end}
        below = (line for line in part.lines if line.number > end and line not in part.rows)
        words = (line for line in below if line.type is LineType.WORD)
        return next(
            (w for w in words if len(w.cells) == self._width and w.text.strip() not in titles), None
        )

    def _shifting_line(self, part: _Part, grids: list[Lines]) -> Line | None:
        """A line that may be decoration, though it was taken for a row.

        Enough such lines add up to a whole grid, and every cut between grids is then wrong.
        """
        height = self._height
        if len(grids) > 1 and len(grids) * height > len(part.rows):
            return next(line for grid in grids for line in grid if line not in part.rows)
        if len(part.rows) > height**2 > 1 and any(row.type is LineType.ROW for row in part.rows):
            for spaced in (part.rows[:: height + 1], part.rows[height :: height + 1]):
                if all(
                    row.type is not LineType.ROW and row.cells == spaced[0].cells for row in spaced
                ):
                    return spaced[0]
        return None

    def _refuse_doubtful_height(self, part: _Part, grid: Lines) -> None:
        if len(grid) > 2 * self._height:
            raise grid[-1].error(
                self._file,
                f"the rows down to here are no whole number of boards of {self._height} rows, so "
                "there is no telling where each ends; put a blank line between boards",
            )
        doubtful = [line for line in grid if line not in part.rows]
        forms = {type(line.cells) for line in grid if line.type is LineType.ROW}
        if len(grid) > self._height or not forms:
            # Dashes or empty cells may be a divider as well as water. `#` is surely a ship, if
            # it is written as the rows are.
            ends = (end for end in (grid[0], grid[-1]) if end.type is not LineType.ROW)
            doubtful += [e for e in ends if "#" not in e.cells or type(e.cells) not in forms]
        if doubtful:
            raise doubtful[0].error(self._file, _AMBIGUOUS)

    def _refuse_ragged(self, grid: Lines) -> None:
        if len({len(line.cells) for line in grid}) > 1:
            if lists_bare_numbers(grid, self._width):
                raise grid[0].error(self._file, BARE_NUMBERS)
            length = self._usual_length(grid)
            odd = next(line for line in grid if len(line.cells) != length)
            raise odd.error(
                self._file,
                f"the grid is ragged: {{}} has {plural(len(odd.cells), 'cell')} where the other "
                f"rows have {length}; give every row the same number of cells, with a mark such "
                "as `.` for water" + " and for cells outside the outline" * self._has_holes,
            )


def _marks(lines: Lines) -> set[str]:
    return set(chain.from_iterable(line.cells for line in lines))
