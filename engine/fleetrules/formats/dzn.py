"""Reads a Solitaire puzzle from a MiniZinc data file (.dzn), as in problem 014 of CSPLib."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from fleetrules import limits
from fleetrules.errors import BoardError
from fleetrules.formats.board import located
from fleetrules.formats.given import UNKNOWN, WATER, Given, counted_fleet, in_rows, refuse_size
from fleetrules.wording import choices, listing, plural, shorten

_NAMES = ("width", "height", "maxship", "ship", "hint", "rowsum", "colsum")
# A hint's number is its place here.
_MARKS = UNKNOWN + WATER + "o<>^v="
_COMMENT = re.compile(r"%.*|/\*(?s:.*?)(?:\*/|\Z)")
_OPENING = re.compile(rf"(?:{'|'.join(_NAMES)})\s*=\s*(?:$|\[|array|\d+\s*;)")
_STATEMENT = re.compile(r"(\w+)\s*=(.*)", re.DOTALL)
_ARRAY = re.compile(r"array[12]d\s*\([^][]*(\[.*\])\s*\)", re.DOTALL)
_NUMBER = re.compile(r"[0-9]{1,9}")
# How far down the first statement may stand.
_LINES_OF_COMMENT, _CHARACTERS_OF_COMMENT = 200, 20_000


def sniffed(chunks: Iterator[str]) -> tuple[bool, Iterator[str]]:
    """Whether the text is such a file, by its first line that is no comment; and the text again."""
    head: list[str] = []
    for chunk in chunks:
        head.append(chunk)
        whole = "".join(head)
        text = _COMMENT.sub("", whole).strip()
        if text or len(head) > _LINES_OF_COMMENT or len(whole) > _CHARACTERS_OF_COMMENT:
            return bool(_OPENING.match(text)), chain(head, chunks)
    return False, iter(head)


class _Value(NamedTuple):
    """The numbers on the right of one `name = value;`, and the line on which that starts."""

    line: int
    # A number or a list is one row.
    rows: list[list[int]]

    @property
    def numbers(self) -> list[int]:
        return [number for row in self.rows for number in row]


def read(chunks: Iterable[str], file: str) -> Given:
    values = _values(_whole(chunks, file), file)
    if missing := [f"`{name}`" for name in _NAMES if name not in values]:
        raise located(file, 1, f"this .dzn file does not give {listing(missing)}")

    def numbers(name: str, count: int) -> list[int]:
        if len(found := values[name].numbers) != count:
            message = f"`{name}` has {plural(len(found), 'number')}, but should have {count}"
            raise located(file, values[name].line, message)
        return found

    (width,), (height,), (longest,) = (numbers(name, 1) for name in _NAMES[:3])
    line, table = values["hint"]
    # CSPLib's model has `width` rows of `height` cells, so the rows are as they are written.
    if (len(values["rowsum"].numbers), len(values["colsum"].numbers)) == (width, height):
        width, height = height, width
    hints, counts = numbers("hint", width * height), numbers("ship", longest)
    if len(table) > 1 and {*map(len, table)} != {width}:
        raise located(file, line, f"`hint` should have {plural(height, 'row')} of {width}")
    if max(hints, default=0) >= len(_MARKS):
        raise located(file, line, f"`hint` has {max(hints)}; hints are 0 to {len(_MARKS) - 1}")
    rows, columns = tuple(numbers("rowsum", height)), tuple(numbers("colsum", width))
    try:
        refuse_size(width, height)
        fleet = counted_fleet(counts)
    except BoardError as error:
        raise located(file, 1, str(error)) from None
    return Given(in_rows([_MARKS[hint] for hint in hints], width), rows, columns, fleet, file)


def _whole(chunks: Iterable[str], file: str) -> str:
    text = ""
    for chunk in chunks:
        text += chunk
        if len(text) > limits.BOARD_CHARACTERS:
            limit = f"{limits.BOARD_CHARACTERS:,} characters"
            raise located(file, 1, f"this .dzn file is past the limit of {limit}")
    return _COMMENT.sub(lambda comment: " " + "\n" * comment[0].count("\n"), text)


def _values(text: str, file: str) -> dict[str, _Value]:
    values, next_line = dict[str, _Value](), 1
    for statement in text.split(";"):
        line = next_line + statement.count("\n") - statement.lstrip().count("\n")
        next_line += statement.count("\n")
        if not (statement := statement.strip()):
            continue
        if not (found := _STATEMENT.fullmatch(statement)):
            raise located(file, line, f"expected `name = value;`, found `{_start(statement)}`")
        name, value = found[1], found[2].strip()
        if name not in _NAMES:
            raise located(file, line, f"unknown name `{shorten(name)}`; {choices(name, _NAMES)}")
        if name in values:
            raise located(file, line, f"`{name}` is given twice; a .dzn file holds one puzzle")
        if "=" in value:
            raise located(file, line, f"`;` is missing after the value of `{name}`")
        value = array[1] if (array := _ARRAY.fullmatch(value)) else value
        value = value[1:-1] if value[:1] + value[-1:] == "[]" else value
        rows = [row.replace(",", " ").split() for row in value.split("|")]
        if wrong := [word for row in rows for word in row if not _NUMBER.fullmatch(word)]:
            message = f"`{name}` has `{shorten(wrong[0])}`, where a number from 0 up should be"
            raise located(file, line, message)
        values[name] = _Value(line, [list(map(int, row)) for row in rows if row])
    return values


def _start(statement: str) -> str:
    return shorten(statement.partition("\n")[0])
