"""Puzzles that are written on one line, alone or among grids."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from urllib.parse import unquote

from fleetrules.errors import BoardError
from fleetrules.formats import boats, puzzlink
from fleetrules.formats.board import located
from fleetrules.formats.given import Given
from fleetrules.formats.given_text import GivenTextReader
from fleetrules.wording import shorten

# What mail, chat, Markdown and spreadsheets put round a link.
_WORD = re.compile(r"""[^\s"'`<>;()]+""")
_LINK = re.compile(r"\w+://\S+")


def _words(text: str) -> list[str]:
    return [] if text.lstrip().startswith("# ") else _WORD.findall(unquote(text))


def _codes_in(text: str) -> list[re.Match[str]]:
    """Words beside a code are its title. A full stop after it ends a sentence."""
    words = (word.rstrip(".") for word in _words(text) if len(word) > 1)
    found = (puzzlink.FORM.fullmatch(word) or boats.FORM.fullmatch(word) for word in words)
    return list(filter(None, found))


def _decoded(code: re.Match[str], file: str, line: int) -> Given:
    try:
        given = puzzlink.read(code) if code.re is puzzlink.FORM else boats.read(code)
    except BoardError as error:
        raise located(file, line, str(error)) from None
    return replace(given, file=file, line=line)


def has_code(texts: Iterable[str]) -> bool:
    return any(map(_codes_in, texts))


def puzzles_in(texts: Iterable[str], grids: GivenTextReader, file: str) -> Iterator[Given]:
    """A code next to a grid with the same totals is that grid's caption, and no puzzle."""
    held: Given | None = None
    last: Given | None = None
    try:
        for given in _all_in(texts, grids, file):
            # Only a code has a fleet of its own.
            if held and (given.fleet or not _are_alike(held, given)):
                yield held
            held = None
            if not given.fleet:
                yield given
            elif not last or last.fleet or not _are_alike(last, given):
                held = given
            last = given
    except BoardError:
        yield from filter(None, [held])
        raise
    yield from filter(None, [held])


def _are_alike(first: Given, second: Given) -> bool:
    return (first.rows, first.columns) == (second.rows, second.columns)


def _all_in(texts: Iterable[str], grids: GivenTextReader, file: str) -> Iterator[Given]:
    """Another site's link may say where a grid is from. Among codes, it is a puzzle unread."""
    lines = ((number, text, _codes_in(text)) for number, text in enumerate(texts, 1))
    for is_coded, run in groupby(lines, key=lambda line: bool(line[2])):
        if is_coded:
            yield from (_decoded(code, file, number) for number, _, codes in run for code in codes)
            continue
        links: list[tuple[int, str]] = []
        has_grid = False
        for given in grids.read(_noting_links(run, links)):
            has_grid = True
            yield given
        if links and not has_grid:
            number, link = links[0]
            raise located(file, number, f"`{shorten(link)}` is no link that holds a puzzle")


def _noting_links(
    lines: Iterable[tuple[int, str, object]], links: list[tuple[int, str]]
) -> Iterator[tuple[int, str]]:
    for number, text, _ in lines:
        links += [(number, word) for word in _words(text) if _LINK.fullmatch(word) and not links]
        yield number, text
