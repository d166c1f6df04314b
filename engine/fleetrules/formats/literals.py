"""Reads boards that are written as JSON, as Python lists, or as numpy prints its arrays.

It finds each value's end by counting brackets, so a long file is read one board at a time.
"""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from fleetrules import limits
from fleetrules.formats.board import Board, Notation, located
from fleetrules.formats.values import boards_in
from fleetrules.wording import shorten

_NAME = r"(?:(?:\w+ )?\w+\s*=\s*)?(?:(?:\w+\.)?array)?"
OPENING = re.compile(
    _NAME + r"""(?:[\[({]\s*(?:[\[({"'\]}]|$|#\s|[-\w.]+\s*,)|\[ ?-?\d[-\d. ]+\])"""
)
# Strings and comments hide their brackets. The last alternatives wait for more text.
_TOKEN = re.compile(
    r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|#.*\n|[][(){}]|(?P<cut>["'#].*\Z)"""
)
_BETWEEN = re.compile(r"(?:[\s,;]|#.*|```\w*)*+" + _NAME)
# An item of an array as numpy prints it, and the space before the next.
_ITEM = re.compile(r"""('[^']*'|"[^"]*"|[\w.\]])(\s+(?=[-\w\['"]))?""")
_DTYPE = re.compile(r",\s*dtype=[\w'<]+")
_DEEPEST = 8


def read_literals(chunks: Iterable[str], notation: Notation, file: str) -> Iterator[Board]:
    width, height = notation.labels.topology.width, notation.labels.topology.height
    boards = partial(boards_in, width=width, file=file, marks=notation.marks)
    rows: list[Any] = []
    first = 1
    for line, value in values(chunks, width, file):
        # Rows may stand one to a line, with no list around them.
        cells = isinstance(value, list | tuple) and len(value) == width
        if (
            cells
            and all(isinstance(c, int | float) or len(str(c)) == 1 for c in value)
            and (width > 1 or not isinstance(value[0], str))
        ):
            first = first if rows else line
            rows.append(value)
            value = None
        if rows and (value is not None or len(rows) == height):
            yield from boards(rows, line=first)
            rows = []
        if value is not None:
            yield from boards(value, line=line, may_be_empty=notation.is_partial)
    if rows:
        yield from boards(rows, line=first)


def values(chunks: Iterable[str], width: int, file: str) -> Iterator[tuple[int, Any]]:
    """Each value at the top level, with its line. A list of boards gives its items."""
    list_of_boards = re.compile(
        rf"""\[\s*(?:\[\s*[\[{{]|\{{\s*["'](?!kind|cells|vital)\w{{4}}"""
        rf"""|\[\s*["'][^"']{{{max(2, width)}}}["']\s*,\s*["'][^"']{{{max(2, width)}}}["'])"""
    )
    text, line = "", 1  # What is not yet given out, and the line on which it starts.
    scanned = start = depth = outer = 0
    for chunk in chunks:
        text += chunk
        while (token := _TOKEN.search(text, scanned)) and not token["cut"]:
            scanned = token.end()
            if token[0] in "[({":
                if depth == outer:
                    _refuse_stray(text[: token.start()], file, line)
                    start = token.start()
                depth += 1
                if depth > _DEEPEST:
                    raise located(file, line, "these lists are nested too deep to be a board")
            elif token[0] in "])}":
                depth -= 1
                if depth == 1 and not outer and list_of_boards.match(text, start):
                    # Only now is enough in view to tell. Scan again, from inside the list.
                    line += text.count("\n", 0, start)
                    text, scanned, outer = text[start + 1 :], 0, 1
                    continue
                if depth < 0:
                    _refuse_stray(text[:scanned], file, line)
                if depth < outer:
                    _refuse_stray(text[: token.start()], file, line)
                    outer = 0
                elif depth == outer:
                    at = line + text.count("\n", 0, start)
                    yield at, _decode(text[start:scanned], file, at)
                else:
                    continue
                line += text.count("\n", 0, scanned)
                text, scanned = text[scanned:], 0
        scanned = token.start() if token else len(text)
        if len(text) > limits.BOARD_CHARACTERS:
            limit = f"{limits.BOARD_CHARACTERS:,} characters"
            raise located(file, line, f"one board is past the limit of {limit}")
    if depth:
        line += text.count("\n", 0, start)
        raise located(file, line, "a bracket is never closed; is the file cut short?")
    _refuse_stray(text, file, line)


def _refuse_stray(text: str, file: str, line: int) -> None:
    known = _BETWEEN.match(text)
    end = known.end() if known else 0
    if end < len(text):
        stray = shorten(text[end:].strip().partition("\n")[0])
        raise located(file, line + text.count("\n", 0, end), f"`{stray}` stands outside any list")


def _decode(text: str, file: str, line: int) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        line += getattr(error, "lineno", 1) - 1
        reason = getattr(error, "msg", "a number is too long")
    # numpy prints its arrays with their type, or without commas.
    text = _DTYPE.sub("", text)
    python = text if "," in text else _ITEM.sub(lambda item: item[1] + "," * bool(item[2]), text)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(python)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        raise located(file, line, f"this is neither JSON nor a Python list: {reason}") from None
