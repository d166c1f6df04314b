"""Writes the elements of an SVG picture, with lengths given in cell widths.

Labels and names come from rule files, so all text is escaped.
"""

import html
import re
from collections.abc import Iterable, Iterator

from fleetrules.errors import FleetrulesError
from fleetrules.geometry.lattices import Point
from fleetrules.wording import columns_taken, printable

# The width of a cell, in pixels.
CELL = 32
_INK = "#1c2b3a"
HULL = f'fill="{_INK}"'
FONT_SIZE = 13
# The font is the reader's, so this share of its size is a generous guess at a letter's width.
_LETTER_WIDTH = 8 / 13


def escaped(words: object) -> str:
    return html.escape(re.sub("[\ufffe\uffff]", "\ufffd", printable(str(words))))


def _pixels(length: float) -> str:
    return f"{length * CELL:.1f}".removesuffix(".0")


def _title(words: str) -> str:
    return f"<title>{escaped(words)}</title>" if words else ""


def text(x: float, y: float, words: object, colour: str = _INK, size: int = FONT_SIZE) -> str:
    """Text that is centred on the point."""
    place = f'x="{x * CELL:g}" y="{y * CELL + size * 0.35:g}"'
    return f'<text {place} fill="{colour}" font-size="{size}">{escaped(words)}</text>'


def text_from(x: float, y: float, words: str, size: int = FONT_SIZE) -> str:
    """Text that starts at the point."""
    return f'<g text-anchor="start">{text(x, y, words, size=size)}</g>'


def text_width(words: str, size: int = FONT_SIZE) -> float:
    return columns_taken(words) * size * _LETTER_WIDTH / CELL


def box(x: float, y: float, wide: float, high: float, style: str) -> str:
    size = f'width="{_pixels(wide)}" height="{_pixels(high)}"'
    return f'<rect x="{_pixels(x)}" y="{_pixels(y)}" {size} {style}/>'


def polygon(corners: Iterable[Point], style: str) -> str:
    points = " ".join(f"{_pixels(x)},{_pixels(y)}" for x, y in corners)
    return f'<polygon points="{points}" {style}/>'


def lines(ends: Iterable[tuple[Point, Point]], style: str) -> str:
    path = "".join("M{} {}L{} {}".format(*map(_pixels, (*start, *end))) for start, end in ends)
    return f'<path d="{path}" fill="none" {style}/>'


def with_tooltip(tooltip: str, content: str) -> str:
    return f"<g>{_title(tooltip)}{content}</g>" if tooltip else content


def moved(x: float, y: float, content: str) -> str:
    return f'<g transform="translate({_pixels(x)} {_pixels(y)})">{content}</g>'


def document(
    wide: float, high: float, title: str, parts: Iterable[str], size: Point | None = None
) -> Iterator[str]:
    """A whole picture on a white ground, in pieces as its parts come.

    `size` is its width and height on paper, in millimetres, if it is to be scaled.
    """
    width, height = round(wide * CELL), round(high * CELL)
    shown = [f"{length:.1f}mm" for length in size] if size else [str(width), str(height)]
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{shown[0]}" height="{shown[1]}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">'
        f'{_title(title)}<rect width="100%" height="100%" fill="#fff"/>'
    )
    try:
        yield from parts
    except (FleetrulesError, KeyboardInterrupt):
        # The parts may come from a search that stops early. What it found is still a picture.
        yield "</svg>"
        raise
    yield "</svg>"
