"""Fits a player's sheet on one page, by estimating the room that its text will take.

The page has no script to measure it, and the font is the reader's, so the estimates are generous.
The largest font that leaves the grids a good size is used. If even the smallest does not, the
longest rules are left out, and the page says so. Lengths are in millimetres.
"""

import math
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from fleetrules.geometry.lattices import Point
from fleetrules.rulebook.book import Item, Picture, Section
from fleetrules.rulebook.formats.drawn_pictures import extent
from fleetrules.rulebook.formats.sheet.contents import Page, Sea, Tally
from fleetrules.wording import columns_taken, listing, plural

# With these margins the page fits both A4, which is the narrower, and Letter, the shorter.
MARGIN, PAGE_WIDTH, PAGE_HEIGHT = 10, 188, 256
GAP, TALLY_GAP, PARAGRAPH_GAP, BOX = 4, 1, 1, 3
# Font sizes are in points, and the line's height is a multiple of the size.
TITLE_SIZE, _FONT_SIZES, LINE_HEIGHT = 14, (11, 10, 9, 8, 7, 6.5), 1.25
_POINT = 25.4 / 72
# The width of an average letter in Helvetica or Arial, as a share of the size, with some to spare.
_LETTER_WIDTH = 0.5
# The share of the header's first line that the headline has, in its bold font.
_HEADLINE_SHARE = 0.55
_COLUMN_WIDTH = PAGE_WIDTH / 2 - GAP
# The widths of a grid's cell: the largest, one that is good to write in, the least that rules may
# squeeze it to, and the least that can be marked at all.
_LARGEST_CELL, _GOOD_CELL, _TIGHT_CELL, _LEAST_CELL = 12, 5, 4, 3
# Where a board is too large for such cells, they give up at most these shares of their width: for
# a larger font, and to keep a rule on the page.
_FOR_THE_FONT, _FOR_THE_RULES = 0.15, 0.35
# The height of all the fleets to tick off, past which the last kinds are left out.
_FLEETS_HEIGHT = 90
# The width of a cell in a small picture, and the most room that one takes, by what it shows.
_PICTURE_CELL, _SHIP_ROOM, _PICTURE_ROOM = 2.8, (28, 12), (60, 40)
# A page that has to leave something out keeps this many lines to say so.
_WARNING_LINES = 3
# The least height that is worth a box for notes.
_NOTES_HEIGHT = 10


class Fit(NamedTuple):
    """A page, without what it has no room for, and the sizes at which the rest fits."""

    page: Page
    font_size: float
    # How many seas stand side by side.
    across: int
    cell: float
    # The height of a grid if the text leaves it all the room that it can use.
    grid_height: float
    has_room_for_notes: bool
    warning: str = ""


def fitted(page: Page, board: Point) -> Fit:
    """`board` is the size of a grid with its labels, in cell widths."""
    smallest = _FONT_SIZES[-1]
    best_cell = _arranged(page, board, smallest, taken=0).cell
    for size in _FONT_SIZES:
        fit = _arranged(page, board, size, _rules_height(page.sections, size))
        is_whole = fit.page.seas == page.seas
        if is_whole and fit.cell >= min(_GOOD_CELL, best_cell * (1 - _FOR_THE_FONT)):
            break
    else:
        fit = _with_fewer_rules(page, board, min(_TIGHT_CELL, best_cell * (1 - _FOR_THE_RULES)))
    return fit._replace(warning=" ".join(_warnings(page, fit)))


def _with_fewer_rules(page: Page, board: Point, cell: float) -> Fit:
    """The page in the smallest font, with as many of its rules as leave its cells this wide."""
    size = _FONT_SIZES[-1]
    items = _by_priority(page.sections, size)
    bare = _rules_height([Section(section.title, ()) for section in page.sections], size)
    # The height of the rules in two columns, with none of the items, with one, and so on.
    heights = list(accumulate((_item_height(item, size) / 2 for item in items), initial=bare))
    too_many = bisect(heights, False, key=lambda h: _arranged(page, board, size, h).cell < cell)
    count = max(too_many - 1, 0)
    fit, kept = _arranged(page, board, size, heights[count]), {item.key for item in items[:count]}
    sections = (Section(s.title, tuple(i for i in s.items if i.key in kept)) for s in page.sections)
    shortened = fit.page._replace(sections=tuple(each for each in sections if each.items))
    return fit._replace(page=shortened)


def _by_priority(sections: Sequence[Section], size: float) -> list[Item]:
    """The items in an order that gives each section a like share of the room, shortest first."""
    ranked: list[tuple[float, Item]] = []
    for section in sections:
        items = sorted(section.items, key=lambda item: _item_height(item, size))
        ranked += zip(accumulate(_item_height(item, size) for item in items), items, strict=True)
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def _warnings(whole: Page, fit: Fit) -> Iterator[str]:
    kept = {item.key for section in fit.page.sections for item in section.items}
    lost = [s.title for s in whole.sections for item in s.items if item.key not in kept]
    if lost:
        titles = listing([f'"{title}"' for title in dict.fromkeys(lost)])
        yield f"This page has no room for {plural(len(lost), 'rule')}, under {titles}."
    if fit.page.seas != whole.seas:
        yield "The lists of ships stop short, for lack of room."
    if lost or fit.page.seas != whole.seas:
        yield "The whole rulebook has the rest."
    if fit.cell < _LEAST_CELL:
        yield "The cells are too small to write in, so enlarge the page."


# The seas.


def _arranged(page: Page, board: Point, size: float, taken: float) -> Fit:
    """The best arrangement of the seas, if the rules take this much of the page's height."""
    others = _header_height(page, size) + taken + _WARNING_LINES * _line(size) + 3 * GAP
    fits = [
        _in_rows(page, board, size, across, PAGE_HEIGHT - others)
        for across in range(len(page.seas), 0, -1)
    ]
    return max(fits, key=lambda fit: (fit.page.seas == page.seas, fit.cell))


def _in_rows(page: Page, board: Point, size: float, across: int, height: float) -> Fit:
    down = math.ceil(len(page.seas) / across)
    wide, high = (PAGE_WIDTH + GAP) / across - GAP, (height + GAP) / down - GAP
    seas, fleet_height = [], 0.0
    for sea in page.seas:
        heights = _flowed((_tally_size(tally, size, wide) for tally in sea.fleet), wide)
        fitting = list(takewhile(lambda each: each <= _FLEETS_HEIGHT / down, heights))
        seas.append(Sea(sea.title, sea.fleet[: len(fitting)]))
        fleet_height = max([fleet_height, *fitting])
    high -= _line(size) + TALLY_GAP + fleet_height
    widest = min(wide / board[0], _LARGEST_CELL)
    cell, tallest = max(0, min(widest, high / board[1])), widest * board[1]
    has_room = (high - tallest) * down >= _NOTES_HEIGHT
    return Fit(page._replace(seas=tuple(seas)), size, across, cell, tallest, has_room)


def _tally_size(tally: Tally, size: float, room: float) -> Point:
    """The room that a kind's boxes, pictures and name take, on lines of this width."""
    parts = [*map(ship_size, tally.pictures), _text_size(tally.name, size, room)]
    parts += [_text_size("or", size, room)] * (len(tally.pictures) - 1)
    parts += [(BOX, BOX)] * tally.most
    width = sum(wide + TALLY_GAP for wide, _ in parts)
    return min(width, room), max(_flowed(parts, room, TALLY_GAP))


def _flowed(sizes: Iterable[Point], room: float, gap: float = GAP) -> Iterator[float]:
    """The height so far after each of some things that fill lines of this width."""
    above = used = tallest = 0.0
    for wide, high in sizes:
        if used and used + wide > room:
            above, used, tallest = above + tallest + TALLY_GAP, 0, 0
        used, tallest = used + wide + gap, max(tallest, high)
        yield above + tallest


# Text and pictures.


def ship_size(picture: Picture) -> Point:
    return _within(picture, _SHIP_ROOM)


def picture_size(picture: Picture) -> Point:
    return _within(picture, _PICTURE_ROOM)


def _within(picture: Picture, room: Point) -> Point:
    wide, high = extent(picture)
    cell = min(_PICTURE_CELL * (2 if picture.is_board else 1), room[0] / wide, room[1] / high)
    return wide * cell, high * cell


def _line(size: float) -> float:
    return size * _POINT * LINE_HEIGHT


def _text_size(text: str, size: float, room: float) -> Point:
    width = columns_taken(text) * size * _POINT * _LETTER_WIDTH
    return min(width, room), math.ceil(width / room) * _line(size)


def _header_height(page: Page, size: float) -> float:
    headline = _text_size(page.headline, TITLE_SIZE, PAGE_WIDTH * _HEADLINE_SHARE)
    texts = [_text_size(text, size, PAGE_WIDTH) for text in (page.description, page.note)]
    return sum(high for _, high in (headline, *texts))


def _item_height(item: Item, size: float) -> float:
    height = _text_size(item.lead_in + item.text, size, _COLUMN_WIDTH)[1] + PARAGRAPH_GAP
    if item.pictures:
        meanings = "  ".join(words for each in item.pictures for words in each.legend.values())
        legend = _text_size(meanings, size, _COLUMN_WIDTH)
        height += max(_flowed([*map(picture_size, item.pictures), legend], _COLUMN_WIDTH))
    return height


def _rules_height(sections: Sequence[Section], size: float) -> float:
    """The height of the rules in two columns, which may be uneven by a few lines."""
    items = sum(_item_height(item, size) for section in sections for item in section.items)
    return (items + len(sections) * _line(size)) / 2 + 2 * _line(size)
