"""Splits a line of a board or puzzle file into cells, and helps to tell rows from other lines."""

import csv
import math
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, pairwise

from fleetrules.errors import BoardError
from fleetrules.formats.board import Row, located
from fleetrules.wording import shorten

_SPELT = re.compile(r"([^\W\d_])(?!\1)[^\W\d_A-Z]{2}")
DATE = re.compile(
    r"(?:(?:19|20)\d\d[-./][01]?\d[-./][0-3]?\d|[0-3]?\d[-./][0-3]?\d[-./](?:19|20)\d\d)"
    r"(?:[ T]\d\d?:\d\d(?::\d\d[.\d]*)?)?"
)
_DIVIDER = re.compile(r"([_~*#`–—'\x22])\1*|[-=+|:─-╿]*|[][(){}]+")
_TWO_LETTERS = re.compile(r"[^\W\d_]{2}")
_NOTE = re.compile(r"(?<=\S) +#[^#]*[^\W\d]{2}")
_QUOTED_ROW = re.compile(r"""(["'])([^"']+)\1[,;]?""")
_QUOTED_CELL = re.compile(r"'(.*)'")
# As `check` marks the cells at fault.
_BRACKETED = re.compile(r"\[( *\S(?: +\S)*?)\]")
_FLOAT = re.compile(r"[-+]?\d{1,9}(\.\d+|(\.\d*)?[eE][-+]?\d\d?)")
_LABELLED_ROW = re.compile(r"(?:(\w{1,3}[.:)]?)\s+)?(\S{2,})(?:\s+(\w{1,3}))?")
_BOOLEANS = {"true": "1", "false": ""}
_BARS = str.maketrans("│┃║", "|||")


class LineType(Enum):
    """What a line of a board file is."""

    BLANK = auto()
    COMMENT = auto()
    TITLE = auto()
    # One word, or one mark such as `*` again and again, which only its place can tell from a row.
    WORD = auto()
    # Such as `12` or `3)`: how many boards there are, or which one follows.
    NUMBER = auto()
    DIVIDER = auto()
    LABELS = auto()
    SHIP = auto()
    ROW = auto()


@dataclass(slots=True)
class Line:
    """One line of a file, with its cells and what has been found out about it."""

    number: int
    text: str
    # A string if the cells are run together.
    cells: Row
    # Split at commas, semicolons, tabs or bars, so that cells may be empty.
    delimited: bool
    type: LineType = LineType.ROW
    had_label: bool = False
    # How many lines were passed over just above it, and the last title among them.
    gap: int = 0
    title: "Line | None" = None

    def error(self, file: str, message: str) -> BoardError:
        """`{}` in the message stands for the line's text."""
        return located(file, self.number, message.replace("{}", f"`{shorten(self.text.strip())}`"))


# What stands before the first line and after the last.
NO_LINE = Line(0, "", "", False, LineType.BLANK)


def is_spelt(text: str) -> bool:
    """Whether letters run as in a word and hardly in a row: `Board`, but not `ABB` or `xoo`."""
    return len(set(text)) > 2 and bool(_SPELT.search(text))


def is_word(cell: str) -> bool:
    return bool(_TWO_LETTERS.search(cell))


def are_marks(cells: Row, known: Container[str]) -> bool:
    """Whether most cells are known marks or repeat the one before, as in a row and not in text."""
    usual = sum(cell in known or cell == left for left, cell in pairwise([None, *cells]))
    return 2 * usual >= len(cells)


def is_divider(cells: Row) -> bool:
    """Whether the cells are a ruled line, a frame's edge, an empty row, or brackets of code."""
    return bool(_DIVIDER.fullmatch("".join(cells)))


def is_blank(text: str, width: int) -> bool:
    """Whether a line is blank. Enough tabs are not: they are a spreadsheet's row of empty cells."""
    return not text.strip() and text.count("\t") < max(1, width - 1)


def is_comment(text: str, cells: Row, width: int) -> bool:
    """Whether a line is `# a note`, as against a row that starts with the mark `#`."""
    if text.startswith("sep="):
        return True  # How a spreadsheet names its delimiter.
    if not text.startswith(("# ", "#\t", '"# ')):
        return False
    is_framed = len(cells) == width + 2 and cells[-1] == "#"
    if (len(cells) in (width, width + 1) or is_framed) and cells[0] == "#":
        return any(map(is_word, cells))
    return any(len(cell) > 1 or cell.isalnum() for cell in cells)


def split(text: str, width: int) -> tuple[Row, bool]:
    """A line's cells, and whether they are delimited."""
    if (note := _NOTE.search(text)) and note.start() >= width and not text.startswith("# "):
        text = text[: note.start()]
    text = text.translate(_BARS)
    if quoted := _QUOTED_ROW.fullmatch(bare := text.strip()):
        is_one_cell = bare.endswith((",", ";")) and len(quoted[2]) == 1
        bare = bare if is_one_cell else quoted[2]
    bare = _BRACKETED.sub(r" \1 ", bare)
    if delimiter := _delimiter(text, bare, width):
        fields = text.strip(" \r\n") if delimiter == "\t" else bare
        cells = next(csv.reader([fields], delimiter=delimiter, skipinitialspace=True))
        is_framed = bare[:1] == bare[-1:] == "|" and len(cells) != width
        return list(map(_cell, cells[1:-1] if is_framed else cells)), True
    if width not in (len(bare), len(bare.split())):
        bare = bare.replace("|", " ").strip()  # Bars are a frame, unless they make up the row.
    tokens = bare.split()
    if len(tokens) == 1:
        return tokens[0], False
    if (found := _LABELLED_ROW.fullmatch(bare)) and _is_run_together(
        found[1], found[2], tokens, width
    ):
        return [*filter(None, [found[1]]), *found[2], *filter(None, [found[3]])], False
    return list(map(_cell, tokens)), False


def _delimiter(text: str, bare: str, width: int) -> str:
    if bare.count("|") >= max(1, width - 1):
        return "|"
    if (commonest := max(";,\t", key=bare.count)) in bare:
        return commonest
    # Tabs at the ends are indentation, unless the line is a row of mostly empty cells.
    is_row = len(_cell(bare)) < min(width, 3) or text.count("\t") == width - 1 > len(bare)
    return "\t" if "\t" in text and is_row else ""


def _is_run_together(label: str | None, token: str, tokens: list[str], width: int) -> bool:
    """Whether the token, which stands beside a label or a total, is a whole row."""
    if len(tokens) == width and token.isalnum():
        return False
    if len(token) == width:
        return bool(label and label[0].isdecimal()) or not is_spelt(token)
    if len(tokens) == width and token.removeprefix("-").isdecimal():
        return False  # The middle cell of `1 -1 2`.
    return bool(label) and not (token.isalnum() or is_spelt(token) or _FLOAT.fullmatch(token))


def _cell(token: str) -> str:
    """A spreadsheet's TRUE and FALSE, quoted marks and numbers such as 1.0, as plain marks."""
    token = token.strip()
    if len(token) < 2:
        return token
    if _FLOAT.fullmatch(token):
        return f"{float(token):g}"
    if quoted := _QUOTED_CELL.fullmatch(token):
        return quoted[1].strip()
    return _BOOLEANS.get(token.lower(), token)


def with_gaps(lines: Iterable[tuple[Line, bool]]) -> Iterator[Line]:
    """The lines that come with True, each told how many lines were passed over just above it."""
    last, title = 0, None
    for line, is_kept in lines:
        if is_kept:
            line.gap, line.title = line.number - last - 1, title
            last, title = line.number, None
            yield line
        elif line.type not in (LineType.BLANK, LineType.COMMENT, LineType.DIVIDER):
            title = line


def single_spaced(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, without the gaps between those that are double-spaced.

    A wider gap than the others, or one with a title, still sets lines apart.
    """
    # The gap that the lines above have had between them; None unless the last stood alone.
    spacing: float | None = None
    for number, (line, after) in enumerate(pairwise(chain(lines, [NO_LINE]))):
        stands_alone = (line.gap or not number) and (after.gap or after is NO_LINE)
        if stands_alone and spacing and line.gap <= spacing and not line.title:
            spacing, line.gap = line.gap, 0
        else:
            spacing = math.inf if stands_alone else None
        yield line
