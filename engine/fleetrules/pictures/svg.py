"""Boards as SVG. Labels and names come from rule files, so all text is escaped."""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fleetrules.errors import FleetrulesError
from fleetrules.formats.given import SHIP, WATER, Given
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.masks import bits
from fleetrules.wording import printable

_CELL = 32
_INK, _LINES, _LAND = "#1c2b3a", "#a9b8c6", "#d9c9a3"
_RING = 'rx="12" fill="none" stroke="#ffb02e" stroke-width="3"'
# For each Solitaire mark: whether the part runs on to the left, right, top and bottom.
_RUNS_ON = {"o": "", "<": "r", ">": "l", "^": "b", "v": "t", "=": "lrtb"}


class Drawing(NamedTuple):
    rows: Sequence[str]
    # The names of the cells to put a ring on.
    ringed: Iterable[str] = ()
    caption: str = ""


def _escaped(text: object) -> str:
    return html.escape(re.sub("[\ufffe\uffff]", "\ufffd", printable(str(text))))


def _text(x: float, y: float, text: object, colour: str = _INK, size: int = 13) -> str:
    place = f'x="{x * _CELL:g}" y="{y * _CELL + size * 0.35:g}"'
    return f'<text {place} fill="{colour}" font-size="{size}">{_escaped(text)}</text>'


def _box(x: float, y: float, wide: float, high: float, style: str, title: str = "") -> str:
    x, y, wide, high = (round(length * _CELL, 1) for length in (x, y, wide, high))
    tip = f"<title>{_escaped(title)}</title>" if title else ""
    return f'<rect x="{x:g}" y="{y:g}" width="{wide:g}" height="{high:g}" {style}>{tip}</rect>'


def _document(wide: float, high: float, title: str, parts: Iterable[str]) -> Iterator[str]:
    width, height = round(wide * _CELL), round(high * _CELL)
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">'
        f'<title>{_escaped(title)}</title><rect width="100%" height="100%" fill="#fff"/>'
    )
    try:
        yield from parts
    except (FleetrulesError, KeyboardInterrupt):
        # The parts may come from a search that stops early. What it found is still a picture.
        yield "</svg>"
        raise
    yield "</svg>"


def _frame(labels: Labels, land: int) -> Iterator[str]:
    """The labels, the land and the lines. The board's top left is at (1, 1)."""
    topology = labels.topology
    yield from (_text(c + 1.5, 0.6, label) for c, label in enumerate(labels.columns))
    yield from (_text(0.5, r + 1.5, label) for r, label in enumerate(labels.rows_from_top))
    for row, column in map(topology.position, bits(land)):
        yield _box(column + 1, row + 1, 1, 1, f'fill="{_LAND}"', "land")
    across = (
        f"M{_CELL} {r * _CELL}h{topology.width * _CELL}" for r in range(1, topology.height + 2)
    )
    down = (f"M{c * _CELL} {_CELL}v{topology.height * _CELL}" for c in range(1, topology.width + 2))
    yield f'<path d="{"".join([*across, *down])}" stroke="{_LINES}" fill="none"/>'


def boards(
    labels: Labels, land: int, drawings: Iterable[Drawing], count: int, title: str
) -> Iterator[str]:
    """One sheet for all of the boards, a piece at a time."""
    across = min(count, 3) or 1
    wide, high = labels.topology.width + 2, labels.topology.height + 2
    frame = "".join(_frame(labels, land))

    def parts() -> Iterator[str]:
        for number, (rows, ringed, caption) in enumerate(drawings):
            down, along = divmod(number, across)
            marks = [(r, c, m) for r, row in enumerate(rows) for c, m in enumerate(row) if m != "."]
            cells = "".join(
                _box(c + 1.06, r + 1.06, 0.88, 0.88, f'rx="5" fill="{_INK}"')
                + _text(c + 1.5, r + 1.5, mark, "#fff")
                for r, c, mark in marks
            )
            for r, c in (labels.topology.position(labels.cell(name)) for name in ringed):
                cells += _box(c + 1.14, r + 1.14, 0.72, 0.72, _RING)
            if caption:
                cells += _text(wide / 2, high - 0.55, caption, size=11)
            shift = f"{along * wide * _CELL} {down * high * _CELL}"
            yield f'<g transform="translate({shift})">{frame}{cells}</g>'

    return _document(across * wide, -(-count // across) * high, title, parts())


def heat_shares(cells: Sequence[Sequence[int]]) -> list[list[float]]:
    """0 for an unused cell, then from the least used up to 1, so that small differences show."""
    used = [count for row in cells for count in row if count] or [1]
    least, span = min(used), max(used) - min(used)
    return [
        [0.1 + 0.9 * ((n - least) / span if span else 1) if n else 0 for n in row] for row in cells
    ]


def _heat_colour(share: float) -> tuple[str, str]:
    """A background from pale to dark blue, and an ink that shows on it."""
    channels = (round(a + (b - a) * share) for a, b in ((240, 12), (246, 64), (252, 130)))
    return "#" + bytes(channels).hex(), "#ffffff" if share > 0.55 else "#000000"


def heatmap(labels: Labels, cells: Sequence[Sequence[int]], count: int, caption: str) -> str:
    topology, shares = labels.topology, heat_shares(cells)
    parts = []
    for r, row in enumerate(cells):
        for c, layouts in enumerate(row):
            fill, ink = _heat_colour(shares[r][c])
            name = labels.name[topology.cell(r, c)]
            parts.append(_box(c + 1, r + 1, 1, 1, f'fill="{fill}"', f"{name}: {layouts}"))
            parts.append(_text(c + 1.5, r + 1.5, f"{layouts / (count or 1):.0%}", ink, 10))
    wide = max(topology.width + 2, len(caption) * 0.2)
    parts += [*_frame(labels, 0), _text(wide / 2, topology.height + 1.6, caption, size=11)]
    return "\n".join(_document(wide, topology.height + 2.2, caption, parts))


def _hint(x: int, y: int, mark: str) -> Iterator[str]:
    fill = f'fill="{_INK}"'
    if mark == WATER:
        yield _text(x + 0.5, y + 0.5, "≈", size=22)
    elif mark == SHIP:
        yield _text(x + 0.5, y + 0.5, "◆", size=20)
    elif mark in _RUNS_ON:
        yield _box(x + 0.14, y + 0.14, 0.72, 0.72, f'rx="{0.36 * _CELL:g}" {fill}')
        for side in _RUNS_ON[mark]:
            wide, high = (0.36, 0.72) if side in "lr" else (0.72, 0.36)
            yield _box(
                x + 0.14 + 0.36 * (side == "r"), y + 0.14 + 0.36 * (side == "b"), wide, high, fill
            )


def puzzle(
    labels: Labels, land: int, given: Given, fleet: Sequence[tuple[str, list[str]]], title: str
) -> str:
    """The grid with its totals, and below it the fleet: a caption and a drawing for each line."""
    topology = labels.topology
    parts = list(_frame(labels, land))
    for r, row in enumerate(given.grid):
        parts += [part for c, mark in enumerate(row) for part in _hint(c + 1, r + 1, mark)]
    parts += [_text(topology.width + 1.5, r + 1.5, n, size=18) for r, n in enumerate(given.rows)]
    parts += [
        _text(c + 1.5, topology.height + 1.5, n, size=18) for c, n in enumerate(given.columns)
    ]
    y, wide = topology.height + 2.5, topology.width + 2.5
    for caption, rows in fleet:
        for r, row in enumerate(rows):
            spots = (c for c, mark in enumerate(row) if mark != ".")
            parts += [
                _box(1 + c / 2, y + r / 2, 0.44, 0.44, f'rx="4" fill="{_INK}"') for c in spots
            ]
        x = 1.4 + max(len(drawing[0]) for _, drawing in fleet) / 2 if rows[0] else 1
        parts.append(f'<g text-anchor="start">{_text(x, y + 0.22, caption)}</g>')
        y, wide = y + len(rows) / 2 + 0.25, max(wide, x + len(caption) * 0.25)
    return "\n".join(_document(wide, y + 0.5, title, parts))
