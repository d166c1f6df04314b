"""Boards from lines of text, in constant memory. docs/boards.md gives the rules of reading.

Lines are gathered into runs, which blank lines part. A run is cut at its titles and comments
into stretches of rows, and a stretch is one board or several.
"""

import re
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, islice

from fleetrules import limits
from fleetrules.errors import BoardError, plural, shorten
from fleetrules.grid.board import Board, located
from fleetrules.grid.labels import Labels
from fleetrules.grid.lines import SEPARATORS, Line, Margins, split
from fleetrules.grid.marks import Marks

# A run this long cannot be one board, so its boards are given out before it ends.
_LONG_RUN = 4 * limits.SIDE
_NUMBERING = re.compile(r"#? ?[1-9][0-9]{0,2}[.):]?")


class TextReader:
    def __init__(self, labels: Labels, marks: Marks, file: str) -> None:
        self._width, self._height = labels.grid.width, labels.grid.height
        self._margins = Margins(labels)
        self._marks = marks
        self._water = marks.wet - {""}
        self._file = file
        self._declared: Line | None = None
        # A line inside the stretch whose first boards were given out early.
        self._continued = 0

    def read(self, texts: Iterable[str]) -> Iterator[Board]:
        found = 0
        lines = self._lines(texts)
        opening = list(islice(lines, 2))
        if opening and self._is_count(*opening):
            self._declared = opening.pop(0)
        for board in self._boards(chain(opening, lines)):
            found += 1
            yield board
        if self._declared and (declared := int(self._declared.text.strip(" \t\n,;"))) != found:
            raise self._error(
                self._declared,
                f"this line promises {plural(declared, 'board')}, but the file holds {found}; "
                "correct the number or remove it",
            )
        if not found and not self._declared:
            raise located(
                self._file,
                1,
                f"no board found; expected {plural(self._height, 'row')} of "
                f"{plural(self._width, 'cell')}, with `.` for water",
            )

    def _error(self, line: Line, message: str) -> BoardError:
        return located(self._file, line.number, message)

    def _lines(self, texts: Iterable[str]) -> Iterator[Line]:
        gap = 0
        for number, text in enumerate(texts, 1):
            bare = text.strip()
            if not bare and text.count("\t") < max(1, self._width - 1):
                gap += 1
                continue
            if len(bare) == self._width and not SEPARATORS.search(bare) and bare[0] not in '"[':
                line = Line(number, text, bare, gap)
            else:
                line = split(number, text, gap, self._width)
            if not text.startswith("sep="):
                yield line
            gap = 0

    def _is_count(self, line: Line, following: Line | None = None) -> bool:
        digits = line.text.strip()
        return (
            digits.isdecimal()
            and len(digits) < 8
            and len(line.cells) != self._width
            and not line.delimited
            and (digits == "0" or digits[0] != "0")
            # Otherwise it may as well be the first row of a grid of digits of the wrong size.
            and (len(digits) <= 2 or not following or len(following.cells) != len(digits))
        )

    def _boards(self, lines: Iterator[Line]) -> Iterator[Board]:
        run: list[Line] = []
        spaced = False
        for line in lines:
            if len(run) == 1:
                spaced = line.gap > 0
            elif spaced and not line.gap:
                # The last line was no double-spaced row: it begins an ordinary run.
                yield from self._spaced_run(run[:-1])
                run, spaced = run[-1:], False
            elif line.gap and not spaced:
                yield from self._run(run)
                run = []
            run.append(line)
            if len(run) > _LONG_RUN:
                run = yield from self._early(run, spaced)
        yield from self._spaced_run(run) if spaced else self._run(run)

    def _spaced_parts(self, run: list[Line]) -> list[list[Line]]:
        """Double-spaced rows, parted where more blank lines stand than between the others."""
        usual = min((line.gap for line in run[1:]), default=0) if self._height > 1 else -1
        parts: list[list[Line]] = [[]]
        for line in run:
            if line.gap > usual and parts[-1]:
                parts.append([])
            parts[-1].append(line)
        return parts

    def _spaced_run(self, run: list[Line]) -> Iterator[Board]:
        for part in self._spaced_parts(run):
            yield from self._run(part)

    def _early(self, run: list[Line], spaced: bool) -> Generator[Board, None, list[Line]]:
        """Give out the first boards of a long run, and return the lines still in doubt."""
        *parts, last = self._spaced_parts(run) if spaced else [run]
        for part in parts:
            yield from self._run(part)
        if parts:
            return last
        *stretches, rows = self._stretches(run, ended=False) or [[]]
        whole = max(0, len(rows) // self._height - 2) * self._height
        for stretch in [*stretches, rows[:whole]]:
            yield from self._cut(stretch)
        if whole:
            self._continued = rows[whole].number
        given = [row for stretch in (*stretches, rows[:whole]) for row in stretch]
        if not given:
            return rows or run[-2:]
        return [line for line in run if line.number > given[-1].number]

    def _run(self, run: list[Line]) -> Iterator[Board]:
        width = self._width
        if len(run) == self._height and all(
            isinstance(line.cells, str) and len(line.cells) == width for line in run
        ):
            yield Board([line.cells for line in run], file=self._file, line=run[0].number)
        elif run:
            for stretch in self._stretches(run, ended=True):
                yield from self._cut(stretch)

    def _cut(self, rows: list[Line]) -> Iterator[Board]:
        if not rows:
            return
        size = self._height
        if len(rows) % size or len(rows[0].cells) != self._width:
            if rows[0].number == self._continued and len(rows) % size:
                raise self._error(
                    rows[-1],
                    f"this long run of rows is no whole number of boards of {size} rows, so its "
                    "boards may have been cut at the wrong rows; put a blank line between boards",
                )
            size = size if len(rows) % size == 0 else len(rows)
        for at in range(0, len(rows), size):
            cells = [row.cells for row in rows[at : at + size]]
            yield Board(cells, file=self._file, line=rows[at].number)

    def _is_wet(self, line: Line) -> bool:
        filled = [cell for cell in line.cells if cell] if line.delimited else ()
        if 0 < len(filled) <= 3 and any(len(c) > 1 and not c.isdecimal() for c in filled):
            return False  # A title in a spreadsheet's cells.
        return not self._marks.wet.isdisjoint(line.cells)

    def _stretches(self, run: list[Line], ended: bool) -> list[list[Line]]:
        """The run's rows, parted at its titles and comments."""
        if not all(line.delimited for line in run):
            tabbed = any(line.delimited and line.text.strip() for line in run)
            run = [line for line in run if tabbed or line.text.strip()]
        lines = self._margins.strip(self._unpadded(run))
        length = self._row_length(lines)
        labelled = any(line.labelled for line in lines)
        if labelled:
            lines = [line for line in lines if line.labelled or any(line.cells)]
        fitting = [line for line in lines if len(line.cells) == length and not line.is_comment]
        # Words can be marks too, if the grid is not whole without the lines that have them.
        wordless = sum(not line.has_words for line in fitting)
        worded = (
            len(fitting) % self._height == 0
            and (wordless % self._height or not wordless)
            and self._height > 1
        )

        def is_row(line: Line) -> bool:
            if len(line.cells) != length or (line.has_words and line.is_comment):
                return False
            if labelled and not line.labelled and self._margins.is_header(line):
                return False
            return (
                line.delimited
                or bool(worded)
                or not line.has_words
                or max(map(len, line.cells)) < 3
            )

        groups = [(row, list(group)) for row, group in groupby(lines, is_row)]
        stretches = [group for row, group in groups if row]
        others = [line for row, group in groups if not row for line in group]
        if sum(map(len, stretches)) == self._height and all(line.is_comment for line in others):
            return [[line for stretch in stretches for line in stretch]]
        stretches = [part for rows in stretches for part in self._untitled(rows, ended)]
        kept = {line.number for stretch in stretches for line in stretch}
        self._refuse_unread([line for line in lines if is_row(line) and line.number not in kept])
        if not ended and kept:
            # The lines after the last row are read again, with those that follow.
            last = max(kept)
            others = [line for line in others if line.number < last]
        if others:
            self._refuse_ragged(others, stretches, length, ended)
        return stretches

    def _unpadded(self, run: list[Line]) -> list[Line]:
        """Spreadsheet rows without the empty columns beside the grid."""
        rows = [line.cells for line in run if line.delimited]
        length = max(map(len, rows), default=0)
        if length <= self._width:
            return run
        used = [i for row in rows for i, cell in enumerate(row) if cell]
        first, last = min(used, default=0), max(used, default=0)

        def trimmed(first: int, count: int) -> list[Line]:
            return [
                replace(line, cells=line.cells[first : first + count]) if line.delimited else line
                for line in run
            ]

        if last - first <= self._width:
            with_labels = trimmed(first, self._width + 1)
            if any(line.labelled for line in self._margins.strip(with_labels)):
                return with_labels
        header = any(map(self._margins.is_header, run))
        if not header and last - first < self._width:
            starts = range(max(0, last + 1 - self._width), min(first, length - self._width) + 1)
            if len(starts) > 1 and used:
                raise self._error(
                    run[0],
                    f"these rows have {length} cells for {self._width} columns, and empty cells "
                    "on both sides could be the extra ones; remove those outside the board",
                )
            first, last = starts[0], starts[0] + self._width - 1
        return trimmed(first, last + 1 - first)

    def _row_length(self, lines: list[Line]) -> int:
        """The width, unless this is a grid of another size; 0 if it is only text."""
        grid = [line for line in lines if not line.is_comment or not line.has_words]
        lengths = Counter(len(line.cells) for line in grid if self._is_wet(line))
        if self._width in lengths and lengths[self._width] * 2 >= max(lengths.values()):
            return self._width
        if not lengths:
            lengths = Counter(len(line.cells) for line in grid if not line.has_words)
            if self._width in lengths:
                return self._width
        length, count = max(lengths.items(), key=lambda item: item[1], default=(0, 0))
        if count == 1 and not any(self._mostly(line, self._water) for line in grid):
            return 0
        return length

    @staticmethod
    def _mostly(line: Line, marks: frozenset[str]) -> bool:
        characters = "".join(line.cells)
        return sum(map(marks.__contains__, characters)) * 2 >= len(characters)

    def _untitled(self, rows: list[Line], ended: bool) -> list[list[Line]]:
        """The rows without the titles and column labels that have just as many cells."""
        height, is_header = self._height, self._margins.is_header

        def may_be_title(line: Line) -> bool:
            return not line.labelled and (not self._is_wet(line) or is_header(line))

        def is_word(line: Line) -> bool:
            spelt = "".join(line.cells)
            return may_be_title(line) and (spelt[1:].islower() or is_header(line))

        if len(rows) == 1 and height > 1 and may_be_title(rows[0]):
            return []
        if height == 1:
            return [rows[1:] if len(rows) > 1 and is_word(rows[0]) else rows]
        titles = rows[:: height + 1]
        if len(titles) > 1 and all(map(may_be_title, titles)) and not all(map(may_be_title, rows)):
            only_so = ended and len(rows) % height and not len(rows) % (height + 1)
            if only_so or len(titles) > 4 or all(map(is_word, titles)):
                return [rows[at + 1 : at + 1 + height] for at in range(0, len(rows), height + 1)]
        if not ended:
            return [rows[1:] if is_word(rows[0]) else rows]
        for body in (rows, rows[:-1]) if is_header(rows[-1]) else (rows,):
            extra = len(body) % height
            if len(body) >= height and all(map(may_be_title, body[:extra])):
                return [body[extra:]]
        if any(not self._water.isdisjoint(row.cells) for row in rows):
            # Where water is written out, a row of only separators can be a blank line.
            parts = [list(part) for full, part in groupby(rows, lambda r: any(r.cells)) if full]
            parts = [part for part in parts if len(part) > 1 or not may_be_title(part[0])]
            if all(len(part) % height == 0 for part in parts):
                return parts
        return [rows]

    def _refuse_unread(self, lines: list[Line], alone: bool = False) -> None:
        """Text without rows is a title, unless it is too much like a board to pass over."""
        lines = [line for line in lines if not line.is_comment]
        watery = [
            line
            for line in lines
            if len(set(line.text.strip())) > 1
            and sum(map(line.text.count, self._water)) >= max(5, self._width)
        ]
        as_tall = (
            alone
            and len(lines) == self._height > 3
            and len({len(line.cells) for line in lines}) == 1
        )
        if watery or as_tall:
            line = (watery or lines)[0]
            raise self._error(
                line,
                f"`{shorten(line.text.strip())}` is neither a row of {plural(self._width, 'cell')} "
                "nor a title; write one row to a line, and start comments with `# `",
            )

    def _refuse_ragged(
        self, others: list[Line], stretches: list[list[Line]], length: int, ended: bool
    ) -> None:
        """Raise for the first line that is neither a row nor clearly something else."""
        rows = [row for stretch in stretches for row in stretch]
        if not rows:
            self._refuse_unread(others, alone=True)
            return
        used = self._water | {mark for row in rows for mark in row.cells}
        judged = stretches if ended else stretches[:-1]
        broken = [stretch for stretch in judged if len(stretch) % self._height]
        for line in others:
            text = line.text.strip()
            if line.is_comment or self._margins.is_header(line):
                continue
            if not broken and _NUMBERING.fullmatch(text):
                continue
            if sum(map(text.count, self._water)) > 3 * self._width > 9:
                self._refuse_unread([line])
            like_a_row = len(line.cells) > 1 and self._mostly(line, used) and not line.has_words
            if text.startswith("#") and not like_a_row:
                continue
            inside = broken and broken[0][0].number < line.number < rows[-1].number
            lost = broken and not line.has_words and (self._is_wet(line) or len(line.cells) == 1)
            if line.labelled or like_a_row or inside or lost:
                raise self._error(
                    line,
                    f"the grid is ragged: `{shorten(text)}` has {plural(len(line.cells), 'cell')} "
                    f"where the other rows have {length}; give every row the same number of "
                    "cells, with a mark such as `.` for water",
                )
