"""Reads and writes game IDs of Boats, a Solitaire program for Simon Tatham's collection.

An ID has the board's size and the fleet, a colon, the columns' and then the rows' totals, and the
cells. The coding and its limits are those of boats.c in x-sheep/puzzles-unreleased.
"""

import re
from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from fleetrules.errors import BoardError, InputError
from fleetrules.formats.given import (
    SHIP,
    UNKNOWN,
    WATER,
    Given,
    counted_fleet,
    in_rows,
    refuse_size,
)
from fleetrules.geometry.shapes import Shape
from fleetrules.wording import plural

# With its `f`, an ID is known by the part before `:`, or before the `#` of a random seed.
FORM = re.compile(
    r"(?<![\w.:/-])(?P<width>[0-9]{1,4})(?:x(?P<height>[0-9]{1,4}))?(?:f(?P<longest>[0-9]{1,2}))?"
    r"(?:d[a-z])?S?(?P<counts>(?:,[0-9]{1,4}){0,99})"
    r"(?(longest)(?::|(?P<seed>#))|:(?=[-0-9]+,[-0-9]+,))"
    r"(?P<totals>(?:(?:[0-9]{1,4}|-),?)*)(?P<cells>[0-9A-Za-z]*)"
)
_MARKS = {"W": WATER, "V": SHIP, "S": "o", "T": "^", "B": "v", "L": "<", "R": ">", "C": "="}
_LETTERS = {*_MARKS, *ascii_lowercase}
_USUAL_LONGEST, _LONGEST, _SIDES = 4, 9, range(2, 100)


def read(found: re.Match[str]) -> Given:
    """The puzzle of an ID that `FORM` has matched."""
    if found["seed"]:
        raise BoardError("this is a random seed of Boats; copy the game ID, which has a `:`")
    width, height = _sides(found)
    refuse_size(width, height)
    totals = [None if n == "-" else int(n) for n in re.findall("[0-9]{1,4}|-", found["totals"])]
    if len(totals) != width + height:
        raise BoardError(
            f"this Boats ID has {plural(len(totals), 'total')}, but a board of {width}×{height} "
            f"takes {width + height}"
        )
    if wrong := {*found["cells"]} - _LETTERS:
        raise BoardError(f"`{min(wrong)}` is no hint of Boats; those are {' '.join(_MARKS)}")
    if len(cells := _cells(found["cells"])) > width * height:
        raise BoardError(f"this Boats ID has more cells than a board of {width}×{height}")
    return Given(
        in_rows(cells.ljust(width * height, UNKNOWN), width),
        tuple(totals[width:]),
        tuple(totals[:width]),
        _fleet(int(found["longest"] or _USUAL_LONGEST), found["counts"].split(",")[1:]),
    )


def _sides(found: re.Match[str]) -> tuple[int, int]:
    return int(found["width"]), int(found["height"] or found["width"])


def _cells(letters: str) -> str:
    return "".join(_MARKS.get(c) or UNKNOWN * (ascii_lowercase.index(c) + 1) for c in letters)


def may_go_on(found: re.Match[str], text: str) -> bool:
    """Whether the text could be more of its hints. An ID has no end by which to tell."""
    letters, (width, height) = found["cells"] + text, _sides(found)
    is_open = not found.string[found.end() :].strip() and _LETTERS.issuperset(letters)
    return is_open and text != text.lower() and len(_cells(letters)) <= width * height


def _fleet(longest: int, written: list[str]) -> tuple[Shape, ...]:
    counts = list(map(int, written)) or list(range(longest, 0, -1))
    if any(counts[longest:]):
        raise BoardError(f"this Boats ID counts ships that are longer than its longest, {longest}")
    return counted_fleet(counts)


def refuse(fleet: Sequence[Shape], width: int, height: int) -> None:
    """Raises InputError if Boats takes no such fleet or board."""
    if any(shape.height > 1 or shape.width > len(shape.cells) for shape in fleet):
        raise InputError("a ship is not straight")
    if max(shape.width for shape in fleet) > _LONGEST:
        raise InputError(f"a ship is more than {_LONGEST} cells long")
    if width not in _SIDES or height not in _SIDES:
        raise InputError(f"a side of the board is not from {_SIDES[0]} to {_SIDES[-1]} cells long")


def write(given: Given) -> str:
    """The game ID of a puzzle that has a fleet of its own."""
    assert given.fleet
    lengths = Counter(shape.width for shape in given.fleet)
    counts = "".join(f",{lengths[length]}" for length in range(1, max(lengths) + 1))
    totals = "".join("-," if n is None else f"{n}," for n in given.columns + given.rows)
    cells = "".join(given.grid).translate({ord(mark): key for key, mark in _MARKS.items()})
    # Boats leaves off the last skip, unless it is a whole one.
    cells = re.sub(r"\?{1,26}", lambda run: ascii_lowercase[len(run[0]) - 1], cells)
    cells = cells.rstrip(ascii_lowercase[:-1])
    return f"{len(given.columns)}x{len(given.rows)}f{max(lengths)}{counts}:{totals}{cells}"
