"""Reads a board file, by decoding it and handing it to the reader of its form.

JSON and Python lists go to literals.py, lists of ships to ship_lines.py, and grids of text to
grid_lines.py.
"""

import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, NamedTuple, TextIO

from fleetrules import limits
from fleetrules.files import NOT_UTF8
from fleetrules.formats.board import Board, Notation, located
from fleetrules.formats.grid_lines import GridReader
from fleetrules.formats.line_types import LineClassifier
from fleetrules.formats.literals import OPENING, read_literals
from fleetrules.formats.misreading import (
    BARE_NUMBERS,
    BLANKS,
    expected,
    has_blank_cells,
    lists_bare_numbers,
)
from fleetrules.formats.ship_lines import ShipReader
from fleetrules.formats.splitting import Line, LineType, is_spelt
from fleetrules.wording import plural

# Bytes that are no UTF-8 arrive as surrogates. UTF-16 without a byte-order mark has NULs.
_UNDECODED = re.compile("[\x00\udc80-\udcff]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\ufe0f\x1a"))
_ROW = re.compile(r"[.0~?,;].*[.0~?,;]")
_COUNT = re.compile("0|[1-9][0-9]{0,6}")
_STATEMENT = re.compile(r'\s*(board|fleet|adjacency|shots|test\s*".*")\s*\{')
_PUZZLE_ROW = re.compile(r"\?[ ,;]*\?[ ,;]+\d+\s*$")
_SPACED_NUMBERS = re.compile(r"(?:\s*+\d\d?\b,?)+\s*")
_CHUNK = 1 << 16
# How far down the form of a file may show, for lists and for ships or rows.
_TITLES_ABOVE_A_LIST, _LINES_ABOVE_A_LIST, LINES_ABOVE_A_BOARD = 3, 20, 400


def chunks_of(source: str | BinaryIO | io.TextIOBase, file: str) -> Iterator[str]:
    """The lines of a text or a stream. A very long one comes in pieces."""
    stream: TextIO | io.TextIOBase
    if isinstance(source, str):
        stream = io.StringIO(source, newline=None)
    elif isinstance(source, io.TextIOBase):
        stream = source
    else:
        stream = io.TextIOWrapper(source, encoding="utf-8-sig", errors="surrogateescape")
    line, pieces = 1, iter(partial(stream.readline, _CHUNK), "")
    try:
        for chunk in _with_plain_line_ends(pieces) if stream is source else pieces:
            if _UNDECODED.search(chunk):
                raise located(file, line, NOT_UTF8)
            line += chunk[-1] == "\n"
            yield chunk if chunk.isascii() and "\x1a" not in chunk else chunk.translate(_INVISIBLE)
    except UnicodeDecodeError as error:
        raise located(file, line, f"this is not {error.encoding} text") from None
    finally:
        if stream is not source and isinstance(stream, io.TextIOWrapper) and not stream.closed:
            stream.detach()  # The stream is the caller's to close.


def _with_plain_line_ends(pieces: Iterable[str]) -> Iterator[str]:
    """A caller's text stream may have been opened so that it leaves carriage returns in."""
    newlines, start = io.IncrementalNewlineDecoder(None, translate=True), ""
    for piece in pieces:
        *lines, start = (start + newlines.decode(piece)).split("\n")
        yield from (line + "\n" for line in lines)
        if len(start) >= _CHUNK // 2:
            yield start
            start = ""
    if start := start + newlines.decode("", final=True):
        yield start


def whole_lines(chunks: Iterable[str], file: str) -> Iterator[str]:
    """The chunks as lines. One that is only a piece of a very long line is an error."""
    for number, chunk in enumerate(chunks, 1):
        if len(chunk) >= _CHUNK // 2:
            limit = f"{limits.SIDE}×{limits.SIDE}"
            raise located(file, number, f"this line is too long for a board, at most {limit}")
        yield chunk


class Form(NamedTuple):
    """A file cut in two: its `lines` of plain text, and then any `literals`, such as JSON.

    The literals start with a blank line for each of the `lines`, so that line numbers stay true.
    """

    lines: Iterator[str]
    literals: Iterator[str] | None


def sniff(chunks: Iterator[str], file: str) -> Form:
    """Look at the first lines to see whether the file holds text, or lists and objects."""
    seen, titles = list[str](), 0
    for chunk in chunks:
        if OPENING.match(chunk.strip()):
            return Form(whole_lines(seen, file), chain("\n" * len(seen), [chunk], chunks))
        seen.append(chunk)
        titles += bool(chunk.strip()) and not chunk.startswith("# ")
        is_row = _ROW.search(chunk) and not is_spelt(chunk)
        if is_row or titles > _TITLES_ABOVE_A_LIST or len(seen) > _LINES_ABOVE_A_LIST:
            break
    return Form(whole_lines(chain(seen, chunks), file), None)


def read_boards(source: str | BinaryIO, notation: Notation, file: str = "") -> Iterator[Board]:
    """Each board of a text or a stream, as it is read."""
    lines, literals = sniff(chunks_of(source, file), file)
    sorter = LineClassifier(notation, file)
    if literals is None:
        return read_lines(sorter.lines(lines), sorter, notation, file)
    for line in sorter.lines(lines):
        if line.type is LineType.SHIP or (line.type is LineType.ROW and sorter.has_water(line)):
            raise line.error(file, "{} stands outside any list")
    return read_literals(literals, notation, file)


def read_lines(
    lines: Iterator[Line], sorter: LineClassifier, notation: Notation, file: str
) -> Iterator[Board]:
    """The grids or the lists of ships on these lines. A first line may give their number."""
    count = _Count(notation.labels.topology.width)
    has_ships, lines = _holds_ships(count.taken_from(lines), sorter, notation, file)
    reader = (
        ShipReader(notation, sorter.ships, file)
        if has_ships
        else GridReader(notation, sorter, file)
    )
    found = 0
    for board in reader.read(lines):
        found += 1
        yield board
    if count.line and (promised := int(count.line.text)) != found:
        raise located(
            file,
            count.line.number,
            f"this line promises {plural(promised, 'board')}, but the file holds {found}; "
            "correct the number or remove it",
        )
    if not found and not count.line:
        raise located(file, 1, f"no board found; expected {expected(notation.labels.topology)}")


def _holds_ships(
    lines: Iterator[Line], sorter: LineClassifier, notation: Notation, file: str
) -> tuple[bool, Iterator[Line]]:
    """Whether the file lists ships rather than draws grids, and its lines again."""
    seen, has_cell = [], False
    for line in islice(lines, LINES_ABOVE_A_BOARD):
        seen.append(line)
        if _STATEMENT.match(line.text):
            raise line.error(file, "{} is a line of a rule file, not of a board; use --rules")
        if line.type is LineType.ROW and _PUZZLE_ROW.search(line.text) and sorter.is_too_wide(line):
            raise line.error(file, "{} is a row of a puzzle, not of a board; use `solve`")
        if line.type is LineType.SHIP or (line.type is LineType.ROW and sorter.has_water(line)):
            return line.type is LineType.SHIP, chain(seen, lines)
        has_cell |= line.type is not LineType.COMMENT and sorter.ships.has_cell(line.text)
    if not has_cell:
        _refuse_blanks_or_numbers(seen, notation, file)
    return has_cell, chain(seen, lines)


def _refuse_blanks_or_numbers(lines: list[Line], notation: Notation, file: str) -> None:
    """Raise a BoardError if lines without water use blanks for it, or list bare coordinates."""
    width, height = notation.labels.topology.width, notation.labels.topology.height
    if sum(len(line.cells) >= width for line in lines) >= height:
        return
    drawn = [
        line
        for line in lines
        if len(line.cells) < width and has_blank_cells([line.text], notation.marks)
    ]
    rows = [line for line in lines if line.type in (LineType.ROW, LineType.NUMBER)]
    # Numbers may be spaced out to stand in columns, and are then no drawing.
    if lists_bare_numbers(rows, width) and all(_SPACED_NUMBERS.fullmatch(d.text) for d in drawn):
        raise rows[0].error(file, BARE_NUMBERS)
    if drawn:
        raise drawn[0].error(file, BLANKS)


class _Count:
    """Takes off a first line that gives the number of boards, unless the boards are numbered."""

    def __init__(self, width: int) -> None:
        self._width = width
        self.line: Line | None = None

    def taken_from(self, lines: Iterator[Line]) -> Iterator[Line]:
        written = (line for line in lines if line.type is not LineType.BLANK)
        first, second = next(written, None), next(written, None)
        if first and self._is_count(first, second):
            self.line, first = first, None
        for line in chain(filter(None, [first, second]), written):
            if self.line and self._is_count(line, self.line):
                self.line = None
            yield line

    def _is_count(self, line: Line, following: Line | None) -> bool:
        digits = line.text.strip()
        # Otherwise it may as well be the first row of a grid of digits.
        stands_out = len(digits) != self._width and (
            len(digits) <= 2 or not following or len(following.cells) != len(digits)
        )
        return line.type is LineType.NUMBER and bool(_COUNT.fullmatch(digits)) and stands_out
