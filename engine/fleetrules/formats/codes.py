"""Finds the puzzles in a text that may have both grids and codes.

A *code* is a whole puzzle on one line: a URL of puzz.link, or a game ID of Boats. A link next to a
grid may only say where that grid is from. So there, a link that cannot be read is passed over, and
one that holds the same puzzle as the grid is not counted as a second puzzle.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple
from urllib.parse import unquote

from fleetrules.errors import BoardError
from fleetrules.formats import boats, puzzlink
from fleetrules.formats.board import located
from fleetrules.formats.given import Given
from fleetrules.formats.given_text import GivenTextReader
from fleetrules.wording import shorten

_LINK = re.compile(r"\b\w{1,9}://\S+")


class _Line(NamedTuple):
    """A line of the text, with what was read from the codes on it."""

    number: int
    text: str
    # What its codes came to: puzzles, or why they are none.
    read: list[Given | BoardError]


def has_code(texts: Iterable[str]) -> bool:
    return any(map(_codes_in, texts))


def _is_comment(text: str) -> bool:
    return text.lstrip().startswith("# ")


def _codes_in(text: str) -> list[re.Match[str]]:
    """The different codes on a line. In a Markdown link, the same one often stands twice."""
    if _is_comment(text):
        return []
    text = unquote(text)
    found = [*puzzlink.FORM.finditer(text), *boats.FORM.finditer(text)]
    return list({code[0]: code for code in sorted(found, key=re.Match.start)}.values())


def puzzles_in(texts: Iterable[str], grids: GivenTextReader, file: str) -> Iterator[Given]:
    """Each puzzle of these lines in order, whether it is a code or a grid."""
    last: Given | None = None
    unread: BoardError | None = None
    for item in _items(texts, grids, file):
        if isinstance(item, BoardError):
            unread = unread or (None if last and _is_grid(last) else item)
            continue
        if unread and not _is_grid(item):
            raise unread
        is_twin = last and _is_grid(last) != _is_grid(item) and _shown(last) == _shown(item)
        last, unread = item, None
        if not is_twin:
            yield item
    if unread:
        raise unread


def _is_grid(given: Given) -> bool:
    return given.fleet is None


def _shown(given: Given) -> object:
    return given.grid, given.rows, given.columns


def _items(texts: Iterable[str], grids: GivenTextReader, file: str) -> Iterator[Given | BoardError]:
    for is_coded, lines in groupby(_lines(texts, file), key=lambda line: bool(line.read)):
        if is_coded:
            yield from (item for line in lines for item in line.read)
        else:
            yield from grids.read((line.number, line.text) for line in lines)


def _lines(texts: Iterable[str], file: str) -> Iterator[_Line]:
    above: list[re.Match[str]] = []
    for number, text in enumerate(texts, 1):
        codes = _codes_in(text)
        read = [_decoded(code, file, number) for code in codes]
        if not codes and not _is_comment(text) and (link := _LINK.search(text)):
            message = f"`{shorten(link[0])}` is no link that holds a puzzle; put `# ` before a note"
            read.append(located(file, number, message))
        if above and above[-1].re is boats.FORM and boats.may_go_on(above[-1], text.strip()):
            message = "this may be the rest of the Boats ID above; join them, or put `# ` before it"
            raise located(file, number, message)
        above = codes
        yield _Line(number, text, read)


def _decoded(code: re.Match[str], file: str, line: int) -> Given | BoardError:
    try:
        given = puzzlink.read(code) if code.re is puzzlink.FORM else boats.read(code)
    except BoardError as error:
        return located(file, line, str(error))
    return replace(given, file=file, line=line)
