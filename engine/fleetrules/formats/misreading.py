"""Refuses a grid that was probably misread, where calling it invalid would mislead.

Its water may have a mark that was not named, or it may be a list of coordinates, or have a frame.
Such signs are looked for only after a text has failed to be read or a grid has failed its check,
and the message then says what to mend.
"""

import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, product
from string import ascii_uppercase

from fleetrules.formats.board import CUT_INTO_ROWS, SHIP_FORMS, Board, Row
from fleetrules.formats.marks import Marks
from fleetrules.formats.splitting import Line, are_marks, is_spelt
from fleetrules.geometry.topology import Topology
from fleetrules.wording import listing, plural, shorten

BARE_NUMBERS = (
    "this is no grid of the board's size. If it lists ships by bare numbers, programs differ in "
    f"their order and origin; {SHIP_FORMS}"
)
BLANKS = "blanks set cells apart, so they cannot be water; write `.` for each cell of water"
_BLANK_CELLS = re.compile(r"^ +\S|\S  ", re.MULTILINE)
# A number, two ends and a length.
_MOST_PARTS_OF_A_SHIP = 6
_COORDINATE = re.compile(r"\d{0,4}")
_FIELD = re.compile(r"[^\s,;:()-]+")
_PUNCTUATION = frozenset(":!?()")
_SHIPS_NUMBER = re.compile(r"-?\d{1,3}")
# What is left of a list, a quotation or a measurement that was split as if it were a row.
_NO_MARK = re.compile(r"""[\[({"'].*[^\])}"']|[^\[({"'].*[\])}"']|-?\d+\.\d+""")


def expected(topology: Topology) -> str:
    """What a board file should hold, in words for a message."""
    size = f"{plural(topology.height, 'row')} of {plural(topology.width, 'cell')}"
    return f"{size}, with `.` for water; or {SHIP_FORMS}"


def refuse_misread_list(board: Board) -> None:
    """Raise a BoardError if an invalid list has only single cells, as a list of shots has."""
    ships = board.ships or ()
    names = [":".join(ship.cells) for ship in ships if not (ship.kind or ship.length)]
    if len(names) == len(ships) > 0 and not any(":" in name for name in names):
        raise board.error(f"these are single cells, not ships; {SHIP_FORMS}")


def refuse_misread(board: Board, topology: Topology, marks: Marks) -> None:
    """Raise a BoardError if an invalid grid shows signs of having been meant otherwise."""
    marks = marks.for_grid(board.rows)
    width, height = len(board.rows[0]), len(board.rows)
    has_size = (width, height) == (topology.width, topology.height)
    if not has_size and (remedy := _other_form(board.rows, topology, marks)):
        wanted = f"{topology.width}×{topology.height}"
        raise board.error(f"this grid is {width}×{height} and the board {wanted}; {remedy}")
    flat = list(chain.from_iterable(board.rows))
    cells = Counter(flat)
    # Whoever has named a number as water means a grid.
    has_named_water = any(mark.isdigit() and mark != "0" for mark in marks.wet & cells.keys())
    is_other_width = width != topology.width
    if is_other_width and not has_named_water and are_bare_numbers(board.rows, topology.width):
        raise board.error(BARE_NUMBERS)
    # Where a word is known to be water, other words are ships.
    named = {mark for mark, _ in marks.long if mark in cells}
    for number, row in enumerate(board.rows):
        long = [cell for cell in row if len(cell) > 1 and not _SHIPS_NUMBER.fullmatch(cell)]
        if long and (any(map(_NO_MARK.fullmatch, set(long) - named)) if has_size else not named):
            raise board.error(
                f"`{shorten(' '.join(row))}` is neither a row of "
                f"{plural(topology.width, 'mark')} nor a title; write one row to a line, and "
                "start comments with `# `",
                number,
            )
    if width == topology.width:
        _refuse_other_water(board, cells, marks)
        _refuse_two_spellings(board, cells, marks)
    # Numbers and addresses have both `.` and `0`, but a grid has one way to write water.
    known = {*marks.wet, *marks.of("hit"), *ascii_uppercase, "#"}
    is_text = cells.keys() >= {".", "0"} or not cells.keys().isdisjoint(_PUNCTUATION)
    is_dry = board.written and marks.wet.isdisjoint(cells)
    is_blank_line = height == 1 and marks.wet.issuperset(cells)
    if not has_size and (is_text or is_dry or is_blank_line or not are_marks(flat, known)):
        raise board.error(f"this is no board; expected {expected(topology)}")


def _refuse_other_water(board: Board, cells: Counter[str], marks: Marks) -> None:
    """Raise a BoardError if the commonest mark is read as a ship, but is probably the water."""
    commonest, count = cells.most_common(1)[0]
    if commonest in marks.wet:
        return
    is_dry = marks.wet.isdisjoint(cells)
    # An array may be all ships. It is in doubt if one of its numbers is too common for a ship's.
    is_common = len(cells) > 1 and count > len(board.rows) + len(board.rows[0])
    if commonest.startswith("-") and commonest[1:].isdecimal():
        fault = f"`{shorten(commonest)}` is read as a ship, and is this grid's commonest mark"
    elif is_dry and (board.written or is_common):
        water = listing([f"`{mark}`" for mark in marks.of("water")], "or")
        fault = f"this grid has no water, which is written {water}"
    else:
        return
    mark = shorten(commonest)
    raise board.error(
        f"{fault}; if `{mark}` is water, say so with --water={shlex.quote(mark)} or `water:` in "
        "the rules"
    )


def _refuse_two_spellings(board: Board, cells: Counter[str], marks: Marks) -> None:
    """Raise a BoardError for marks such as `sea` and `Sea`. `a` and `A` are two ships."""
    if all(len(mark) < 2 and mark.isascii() for mark in cells):
        return
    usual: dict[str, str] = {}
    # A large fleet prints with letters such as `ª`, which are meant to differ from `a`.
    printed = set(marks.for_ships)
    for mark, _ in cells.most_common():
        folded = mark.casefold() if len(mark) > 1 else mark
        plain = mark if mark in printed else unicodedata.normalize("NFKC", folded)
        if usual.setdefault(plain, mark) != mark:
            raise board.error(
                f"`{shorten(mark)}` and `{shorten(usual[plain])}` are read as two different marks; "
                "spell them alike if they are one",
                next(number for number, row in enumerate(board.rows) if mark in row),
            )


def _other_form(rows: Sequence[Row], topology: Topology, marks: Marks) -> str:
    """What to mend, if a grid of another size may be the board in a form that is not read."""
    width, height, cells = len(rows[0]), len(rows), topology.width * topology.height
    is_recut = width * height == cells and width != topology.height
    is_far_wider = width > topology.width + 1
    is_one_line = (is_far_wider and width >= cells > topology.width) or width == 1 < topology.width
    if is_recut or is_one_line:
        return f"{CUT_INTO_ROWS} of {plural(topology.width, 'cell')}"
    if is_far_wider and height == topology.height and width >= 2 * topology.width:
        return "write one mark for each cell, and boards one below another"
    if _is_framed(rows, topology, marks):
        return "remove the frame round it"
    if _has_margins(rows, topology, marks):
        return "remove what stands round it, such as a frame, totals, or labels that are not known"
    return ""


def _is_framed(rows: Sequence[Row], topology: Topology, marks: Marks) -> bool:
    """Whether one mark stands at both ends of each row. Water must go all round some ships."""
    sides = {mark for row in rows for mark in (row[0], row[-1])}
    if len(rows[0]) != topology.width + 2 or len(sides) > 1:
        return False
    return marks.wet.isdisjoint(sides) or (
        len(rows) == topology.height + 2
        and sides == {*rows[0], *rows[-1]} != set(chain.from_iterable(rows))
    )


def _has_margins(rows: Sequence[Row], topology: Topology, marks: Marks) -> bool:
    """Whether a grid of the board's size lies inside lines that have totals or no water."""
    more_rows, more_columns = len(rows) - topology.height, len(rows[0]) - topology.width
    if more_rows not in range(3) or more_columns not in range(3):
        return False
    for top, left in product(range(more_rows + 1), range(more_columns + 1)):
        bottom, right = top + topology.height, left + topology.width
        columns: list[Row] = list(zip(*rows[top:bottom], strict=True))
        inner_rows, inner_columns = (
            [row[left:right] for row in rows[top:bottom]],
            columns[left:right],
        )
        # Each outer line, with the rows or columns that end on it.
        outer = [(row[left:right], inner_columns) for row in (*rows[:top], *rows[bottom:])]
        outer += [(column, inner_rows) for column in (*columns[:left], *columns[right:])]
        used = set(chain.from_iterable(inner_rows))
        # One more line of the ships' marks is only a grid too large.
        usual = used.union(ascii_uppercase, marks.kind_of)
        is_too_large = len(outer) == 1 and usual.issuperset(outer[0][0])
        if (
            (water := used & marks.wet)
            and not is_too_large
            and all(
                water.isdisjoint(line) or _are_totals(line, ending, marks) for line, ending in outer
            )
        ):
            return True
    return False


def _are_totals(line: Row, lines: Sequence[Row], marks: Marks) -> bool:
    totals = [str(sum(cell not in marks.wet for cell in each)) for each in lines]
    return list(line) == totals


def are_bare_numbers(rows: Sequence[Row], width: int) -> bool:
    """Whether these may be ships' coordinates: rows of numbers that are not the board's rows."""
    if any(isinstance(row, str) for row in rows):
        return False
    cells = list(chain.from_iterable(rows))
    numbers = [cell for cell in cells if _COORDINATE.fullmatch(cell)]
    longest = max(map(len, rows), default=0)
    # In a grid, most rows are as long as the board is wide, and most cells are water.
    are_other_rows = 2 * sum(len(row) == width for row in rows) < len(rows)
    is_mostly_water = 2 * sum(number in ("", "0") for number in numbers) >= len(numbers)
    return (
        are_other_rows
        and 2 * len(numbers) >= len(cells)
        and longest > 1
        and (longest <= _MOST_PARTS_OF_A_SHIP or not is_mostly_water)
        and not {"", "0", "1"}.issuperset(numbers)
    )


def lists_bare_numbers(lines: Iterable[Line], width: int) -> bool:
    """The same for lines of text, where any punctuation may stand between the numbers."""
    return are_bare_numbers([_FIELD.findall(line.text) for line in lines], width)


def has_blank_cells(texts: Iterable[str], marks: Marks) -> bool:
    """Whether lines have marks with blanks between them, and no water or words."""
    text = "\n".join(texts)
    has_water = not marks.wet.isdisjoint([*text, *text.split()])
    has_words = any(map(is_spelt, text.split()))
    return bool(_BLANK_CELLS.search(text)) and not has_water and not has_words
