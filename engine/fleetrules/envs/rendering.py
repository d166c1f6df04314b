"""`render` of the environments: a player's two charts side by side, as text or as an image."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from fleetrules.errors import InputError
from fleetrules.play.view import View
from fleetrules.wording import choices, shorten

Image = NDArray[np.uint8]

# The side of a cell in pixels. Both sides of an image are then even, as video encoders require.
_CELL = 24
_PAPER, _LINES, _WATER, _HULL = "ffffff", "a9b8c6", "dcebf8", "1c2b3a"
# For each mark of a chart: the colour of the cell, and the colour and radius of a dot on it.
# The dots differ in size, so that no mark is told by its hue alone.
_LOOKS = {
    ".": (_WATER, _WATER, 0),
    "~": ("8fbce6", _WATER, 0),
    "^": ("d9c9a3", _WATER, 0),
    "#": (_HULL, _HULL, 0),
    "X": (_HULL, "f0503c", 8),
    "o": (_WATER, "3a6ea5", 4),
    "?": (_WATER, "ffb02e", 8),
}


def _rgb(colour: str) -> list[int]:
    return list(bytes.fromhex(colour))


@cache
def _tile(mark: str) -> Image:
    ground, dot, radius = _LOOKS[mark]
    tile = np.full((_CELL, _CELL, 3), _rgb(_LINES), np.uint8)
    tile[1:-1, 1:-1] = _rgb(ground)
    from_middle = np.indices((_CELL, _CELL)) - (_CELL - 1) / 2
    tile[np.hypot(*from_middle) < radius] = _rgb(dot)
    return tile


def _panel(chart: list[list[str]], is_hex: bool) -> Image:
    """One chart with a margin. Hexagons are drawn as bricks, which have the same neighbours."""
    margin = _CELL // 2
    stagger = _CELL // 2 if is_hex else 0
    height, width = len(chart) * _CELL + 2 * margin, len(chart[0]) * _CELL + 2 * margin + stagger
    panel = np.full((height, width, 3), _rgb(_PAPER), np.uint8)
    for row, marks in enumerate(chart):
        for column, mark in enumerate(marks):
            if mark != " ":
                top, left = margin + row * _CELL, margin + column * _CELL + row % 2 * stagger
                panel[top : top + _CELL, left : left + _CELL] = _tile(mark)
    return panel


def _image(view: View) -> Image:
    is_hex = view.geometry.cell_shape == "hex"
    return np.hstack([_panel(view.own_chart(), is_hex), _panel(view.target_chart(), is_hex)])


def _text(view: View) -> str:
    is_hex = view.geometry.cell_shape == "hex"
    lines = []
    for row, (own, target) in enumerate(zip(view.own_chart(), view.target_chart(), strict=True)):
        indent = " " if is_hex and row % 2 else ""
        lines.append(f"{indent}{' '.join(own)}    {' '.join(target)}")
    return "\n".join(lines)


RENDERERS: dict[str, Callable[[View], str | Image]] = {"ansi": _text, "rgb_array": _image}
# The speed at which a recording is played.
FRAMES_A_SECOND = 4


def checked_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDERERS):
        raise InputError(f"no render mode `{shorten(str(mode))}`; {choices(str(mode), RENDERERS)}")
    return mode
