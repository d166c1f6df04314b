"""Reads a file of puzzles or partly known boards, by handing it to the reader of its format."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO, TypeVar

from fleetrules.errors import BoardError
from fleetrules.formats import codes, dzn
from fleetrules.formats.board import Notation, located
from fleetrules.formats.given import UNKNOWN, Given, GivenMarks, given_from
from fleetrules.formats.given_text import GivenTextReader
from fleetrules.formats.known import Known, known_from
from fleetrules.formats.line_types import LineClassifier
from fleetrules.formats.literals import values
from fleetrules.formats.reading import LINES_ABOVE_A_BOARD, Form, chunks_of, read_lines, sniff
from fleetrules.formats.splitting import Line, LineType

_FORMATS = (
    "the formats that are read: text grids of `?`, `.` and `#` with their totals; JSON with "
    "`grid`, `rows` and `columns`; puzz.link URLs; Boats game IDs; and CSPLib's .dzn files"
)
# Signs of our own formats: unknown cells side by side; and the name of a cell.
_OWN_GRID = re.compile(r"\?[ ,;\t]*\?")
_OWN_GRID_OR_SHIP = re.compile(rf"{_OWN_GRID.pattern}|(?<![\w=@])[^\W\d]\d\d?\b")

T = TypeVar("T")


def read_givens(source: str | BinaryIO, notation: Notation, file: str = "") -> Iterator[Given]:
    """Each puzzle of a text or a stream, as it is read."""
    is_dzn, chunks = dzn.sniffed(chunks_of(source, file))
    if is_dzn:
        return iter([dzn.read(chunks, file)])
    return _listing_formats(chunks, _OWN_GRID, lambda c: _givens(sniff(c, file), notation, file))


def read_known(source: str | BinaryIO, notation: Notation, file: str = "") -> Iterator[Known]:
    """As `read_givens`, but a file may list ships instead."""
    is_dzn, chunks = dzn.sniffed(chunks_of(source, file))
    if is_dzn:
        return iter([Known(dzn.read(chunks, file))])
    return _listing_formats(
        chunks, _OWN_GRID_OR_SHIP, lambda c: _known(sniff(c, file), notation, file)
    )


def _listing_formats(
    chunks: Iterable[str], sign: re.Pattern[str], read: Callable[[Iterator[str]], Iterator[T]]
) -> Iterator[T]:
    """Read the text, and add the list of formats to an error if it may be in a foreign one.

    That is so if the error comes before any `sign` of our own formats.
    """
    is_ours = False

    def watched() -> Iterator[str]:
        nonlocal is_ours
        for chunk in chunks:
            is_ours = is_ours or bool(sign.search(chunk))
            yield chunk

    try:
        yield from read(watched())
    except BoardError as error:
        raise error if is_ours else BoardError(f"{error}\n{_FORMATS}") from None


def _givens(form: Form, notation: Notation, file: str, also: str = "") -> Iterator[Given]:
    """The puzzles of a file. If it has none, the message adds `also` to what was expected."""
    listed = values(form.literals or (), notation.labels.topology.width, file)
    marks = GivenMarks(notation.marks, file)
    givens = chain(
        _written(form.lines, notation, file),
        (given_from(value, marks, file, line) for line, value in listed),
    )
    if (first := next(givens, None)) is None:
        raise located(file, 1, f"no grid found; expected rows of `?`, `.` and `#`{also}")
    return chain([first], givens)


def _written(lines: Iterable[str], notation: Notation, file: str) -> Iterator[Given]:
    grids = GivenTextReader(notation.labels, GivenMarks(notation.marks, file), file)
    return codes.puzzles_in(lines, grids, file)


def _known(form: Form, notation: Notation, file: str) -> Iterator[Known]:
    lines, literals = form
    if literals is not None:
        yield from map(Known, _written(lines, notation, file))
        for line, value in values(literals, notation.labels.topology.width, file):
            yield known_from(value, notation, file, line)
        return
    sorter, head = LineClassifier(notation, file), list(islice(lines, LINES_ABOVE_A_BOARD))
    lines = chain(head, lines)
    if not codes.has_code(head) and _lists_only_ships(list(sorter.lines(head)), sorter, file):
        for board in read_lines(sorter.lines(lines), sorter, notation, file):
            yield Known(ships=board)
    else:
        also = ", or a list of ships, which is `[]` if there are none yet"
        yield from map(Known, _givens(Form(lines, None), notation, file, also))


def _lists_only_ships(lines: list[Line], sorter: LineClassifier, file: str) -> bool:
    """The title of a grid may name cells too, but not a whole ship with its kind."""
    written = (line for line in lines if line.type not in (LineType.BLANK, LineType.COMMENT))
    with_cells = {
        line.number: line
        for line in written
        if sorter.ships.has_cell(line.text) or sorter.ships.may_be_mistyped(line.text)
    }
    rows = (line for line in lines if line.type is LineType.ROW)
    if not any(UNKNOWN in row.text or row.number not in with_cells for row in rows):
        return bool(with_cells)
    for line in with_cells.values():
        if line.type is LineType.SHIP and (ship := sorter.ships.parse(line.text)) and ship.kind:
            message = "{} is a ship, but this file has a grid; only JSON can hold both"
            raise line.error(file, message)
    return False
