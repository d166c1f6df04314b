"""Writes a rulebook as plain text for a terminal, with its control characters spelt out."""

import textwrap
from collections.abc import Iterator

from fleetrules.rulebook.book import Item, Rulebook
from fleetrules.rulebook.formats.typed_pictures import typed
from fleetrules.wording import printable

# This fits a terminal of 80 columns.
_WIDTH = 78
_PICTURE_INDENT = " " * 6


def written(book: Rulebook) -> str:
    lines = [*_wrapped(book.headline), *_wrapped(book.description)]
    if book.note:
        lines += ["", *_wrapped(book.note)]
    for section in book.sections:
        # A book of changes has so few items that titles would outnumber them.
        if book.base is None:
            lines += ["", section.title, "-" * len(section.title)]
        for item in section.items:
            lines += _item(item)
    return "\n".join(lines)


def _item(item: Item) -> Iterator[str]:
    for number, paragraph in enumerate(filter(None, [item.heading, item.text])):
        yield from _wrapped(paragraph, "  " if number else "- ")
    for line in typed(item.pictures, _WIDTH - len(_PICTURE_INDENT)):
        yield _PICTURE_INDENT + line


def _wrapped(text: str, opening: str = "") -> list[str]:
    return textwrap.wrap(
        printable(text),
        _WIDTH,
        initial_indent=opening,
        subsequent_indent=" " * len(opening),
        break_on_hyphens=False,
    )
