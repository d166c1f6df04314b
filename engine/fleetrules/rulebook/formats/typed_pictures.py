"""Types a rulebook's pictures as lines of text, for a font in which all letters are as wide."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from fleetrules.rulebook.book import Picture
from fleetrules.wording import columns_taken, printable

_BETWEEN = "   or   "
# The marks along sides that are joined.
_ACROSS, _DOWN = "↔", "↕"


def typed(pictures: Sequence[Picture], width: int) -> list[str]:
    """The pictures of one item, side by side if they fit in `width`, and then their legend."""
    blocks = [list(_board(each) if each.is_board else _shape(each)) for each in pictures]
    widths = [max(map(columns_taken, block)) for block in blocks]
    lines: list[str] = []
    if sum(widths) + len(_BETWEEN) * (len(blocks) - 1) <= width:
        for number, parts in enumerate(zip_longest(*blocks, fillvalue="")):
            between = " " * len(_BETWEEN) if number else _BETWEEN
            lines.append(between.join(map(str.ljust, parts, widths)))
    else:
        for block in blocks:
            lines += ["or", *block] if lines else block
    legend = {mark: words for each in pictures for mark, words in each.legend.items()}
    if legend:
        lines.append(f"({'; '.join(f'{mark} is {words}' for mark, words in legend.items())})")
    return [printable(line).rstrip() for line in lines]


def _shape(picture: Picture) -> Iterator[str]:
    is_staggered = picture.cells == "hex" and len(picture.rows) > 1
    for number, row in enumerate(picture.rows):
        yield " " * (number % 2) + " ".join(row) if is_staggered else row


def _board(picture: Picture) -> Iterator[str]:
    margin = max(map(columns_taken, picture.row_labels))
    # The columns from one cell to the next. Half of it must be a whole number on hexagons.
    pitch = max(map(columns_taken, picture.column_labels)) + 1
    pitch += pitch % 2 if picture.cells == "hex" else 0
    shift = pitch // 2 if picture.cells == "hex" else 0

    def line(label: str, marks: Sequence[str], indent: int = 0) -> str:
        cells = "".join(_flush_right(mark, pitch) for mark in marks)
        return _flush_right(label, margin) + " " * indent + cells

    yield line("", picture.column_labels)
    join = [_ACROSS] if picture.wrap in ("across", "both") else []
    for number, (label, row) in enumerate(zip(picture.row_labels, picture.rows, strict=True)):
        yield line(label, [*row, *join], shift * (number % 2))
    if picture.wrap in ("down", "both"):
        yield line("", _DOWN * len(picture.column_labels))


def _flush_right(text: str, size: int) -> str:
    return " " * (size - columns_taken(text)) + text
