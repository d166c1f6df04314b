"""Reads and writes puzzles as URLs of puzz.link, and of other sites that run its program, pzprjs.

A URL ends `battleship/WIDTH/HEIGHT/VALUES/FLEET`. The values are the columns' totals, the rows'
totals and then the cells. The fleet is `/` and a preset's letter, or a count and as many pieces.
The coding is that of src/variety/statuepark.js and src/variety-common/Encode.js in robx/pzprjs.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from string import ascii_lowercase, digits

from fleetrules.errors import BoardError, InputError
from fleetrules.formats.given import (
    SHIP,
    UNKNOWN,
    WATER,
    Given,
    fleet_of,
    in_rows,
    refuse_size,
)
from fleetrules.geometry.shapes import Shape
from fleetrules.geometry.topology import Topology
from fleetrules.wording import plural, shorten

FORM = re.compile(
    r"(?:/p(?:\.html)?\?|(?<![\w/?])(?=battleship/\d))(?P<sort>[a-z-]+)(?:_edit|_play)?/"
    r"(?P<data>[-+=.:/0-9A-Za-z]*[0-9A-Za-z])"
)
_SITE = "https://puzz.link/p?battleship"
_DATA = re.compile(r"([0-9]{1,4})/([0-9]{1,4})/([^/]*)/(/[a-z]|[0-9]{1,4}(?:/[0-9a-z]+)*)")
_VALUE = re.compile(r"(?P<number>[0-9a-f]|-[0-9a-f]{2})|(?P<skip>[g-z])|\.")
_PIECE = re.compile(r"([1-9a-z])([1-9a-z])([0-9a-v]+)")
_DIGITS, _SKIPS = digits + ascii_lowercase, ascii_lowercase[6:]
_CELLS_A_DIGIT = 5
# What `.` stands for among the values: any part of a ship, or a total that is not given.
_ANY = -1
_MARKS = {None: UNKNOWN, _ANY: SHIP, 0: WATER, 1: "^", 2: "v", 3: "<", 4: ">", 5: "=", 6: "o"}
# For each sort of middle, the ways in which the ship turns there.
_TURNS = {
    5: frozenset[str](),
    7: frozenset(["down", "right"]),
    8: frozenset(["down", "left"]),
    9: frozenset(["up", "right"]),
    10: frozenset(["up", "left"]),
}
_PRESETS = {
    "c": "31s 21o 21o 11g 11g 11g",
    "d": "41u 31s 31s 21o 21o 21o 11g 11g 11g 11g",
    "e": "51v 41u 41u 31s 31s 31s 21o 21o 21o 21o 11g 11g 11g 11g 11g",
    "t": "14u 23bg 22u 23f 23eg",
    "p": "337k 15v 24as 24bo 23fg 337i 23rg 334u 335s 33bk 24bk 337o",
    "z": "",
}


def read(found: re.Match[str]) -> Given:
    """The puzzle of a URL that `FORM` has matched."""
    if found["sort"] != "battleship":
        raise BoardError(f"this link is to a puzzle of `{shorten(found['sort'])}`, not battleship")
    if found["data"].startswith("v:"):
        raise BoardError("this link is marked `v:`, as a variant with rules that it does not hold")
    if not (data := _DATA.fullmatch(found["data"])):
        raise BoardError(
            "this link is cut short or damaged; it should end with the width, the height, the "
            "totals and hints, and the fleet, as in `/6/6/312103402220g5s6h2o0m//c`"
        )
    width, height = int(data[1]), int(data[2])
    refuse_size(width, height)
    totals, rest = _values(data[3], width + height)
    cells, rest = _values(rest, width * height) if data[3] else ([None] * width * height, "")
    if rest or len(cells) < width * height:
        amount = "more" if rest else "fewer"
        raise BoardError(f"this link has {amount} values than a board of {width}×{height} takes")
    if wrong := {*cells} - {*_MARKS, *_TURNS}:
        raise BoardError(f"this link has the value {wrong.pop()} in a cell, and that is no hint")
    totals = [None if total == _ANY else total for total in totals or [None] * (width + height)]
    return Given(
        in_rows([_MARKS.get(value, "=") for value in cells], width),
        tuple(totals[width:]),
        tuple(totals[:width]),
        _fleet(data[4]),
        turns={divmod(at, width): _TURNS[v] for at, v in enumerate(cells) if v and v in _TURNS},
    )


def _values(text: str, count: int) -> tuple[list[int | None], str]:
    """So many values, unless the text ends first, and the text that is left."""
    values: list[int | None] = []
    at = 0
    while at < len(text) and len(values) < count:
        if not (found := _VALUE.match(text, at)):
            raise BoardError(f"`{text[at]}` has no meaning among this link's totals and hints")
        if found["skip"]:
            values += [None] * (_SKIPS.index(found["skip"]) + 1)
        else:
            values.append(int(found["number"].lstrip("-"), 16) if found["number"] else _ANY)
        at = found.end()
    return values[:count], text[at:]


def _fleet(text: str) -> tuple[Shape, ...]:
    count, *pieces = text.split("/")
    if not count:
        if pieces[0] not in _PRESETS:
            raise BoardError(f"this link's fleet, `//{pieces[0]}`, is none of puzz.link's")
        pieces = _PRESETS[pieces[0]].split()
    elif int(count) != len(pieces):
        raise BoardError(f"this link promises {plural(int(count), 'ship')}, but has {len(pieces)}")
    return fleet_of(map(_shape, pieces))


def _shape(piece: str) -> Shape:
    """A ship's shape from its width, its height and a bit for each cell, less any last zeros."""
    found, cells = _PIECE.fullmatch(piece), []
    if found:
        width, height = int(found[1], 36), int(found[2], 36)
        drawn = "".join(f"{int(digit, 32):0{_CELLS_A_DIGIT}b}" for digit in found[3])
        cells = [divmod(at, width) for at, bit in enumerate(drawn[: width * height]) if bit == "1"]
    if not cells or not _is_one_piece(shape := Shape.of(cells)):
        raise BoardError(f"`{shorten(piece)}` in this link's fleet is no ship's shape")
    return shape


def _is_one_piece(shape: Shape) -> bool:
    room = Topology(shape.width, shape.height)
    place = room.place(shape.cells)
    return room.component(place & -place, place) == place


def refuse(fleet: Sequence[Shape], width: int, height: int) -> None:
    """Raises InputError if no URL can hold this fleet. The board may have any size."""
    if not all(map(_is_one_piece, fleet)):
        raise InputError("a ship has cells that are not joined by their sides")
    if max(max(shape.width, shape.height) for shape in fleet) >= len(_DIGITS):
        raise InputError(f"a ship is more than {len(_DIGITS) - 1} cells long")


def write(given: Given) -> str:
    """The URL of a puzzle that has a fleet of its own."""
    assert given.fleet
    width, height = len(given.columns), len(given.rows)
    value_of = {mark: value for value, mark in _MARKS.items()}
    cells = [value_of[mark] for mark in "".join(given.grid)]
    for (row, column), ways in given.turns.items():
        cells[row * width + column] = next(value for value in _TURNS if _TURNS[value] == ways)
    values = "".join([*_coded(given.columns + given.rows), *_coded(cells)])
    presets = (key for key, pieces in _PRESETS.items() if pieces)
    if preset := next((key for key in presets if _fleet(f"/{key}") == given.fleet), None):
        return f"{_SITE}/{width}/{height}/{values}//{preset}"
    pieces = [_piece(shape) for shape in reversed(given.fleet)]
    return f"{_SITE}/{width}/{height}/{values}/{len(pieces)}/{'/'.join(pieces)}"


def _coded(values: Iterable[int | None]) -> Iterator[str]:
    for value, run in groupby(values):
        length = len(list(run))
        if value is None:
            whole, last = divmod(length - 1, len(_SKIPS))
            yield _SKIPS[-1] * whole + _SKIPS[last]
        else:
            yield length * ("." if value == _ANY else f"{value:x}" if value < 16 else f"-{value:x}")


def _piece(shape: Shape) -> str:
    drawn = "".join(shape.rows()).replace("#", "1").replace(".", "0").rstrip("0")
    groups = (drawn[at : at + _CELLS_A_DIGIT] for at in range(0, len(drawn), _CELLS_A_DIGIT))
    cells = (int(group.ljust(_CELLS_A_DIGIT, "0"), 2) for group in groups)
    return "".join(_DIGITS[number] for number in (shape.width, shape.height, *cells))
