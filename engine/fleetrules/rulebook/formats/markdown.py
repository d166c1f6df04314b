"""Writes a rulebook as CommonMark, in which no text from a rule file can act as markup."""

import html
import re
from collections.abc import Iterator

from fleetrules.rulebook.book import Item, Rulebook
from fleetrules.rulebook.formats.typed_pictures import typed
from fleetrules.wording import printable

# What can be markup anywhere in a line, with GitHub's tables, strike-through and mathematics.
_INLINE = re.compile(r"[\\`*_\[\]#|~$]")
# What makes a list or a rule of the line that it opens. The last character gets the backslash.
_OPENING = re.compile(r"^(\d*)([-+=.)])")
# Wider pictures would make a README scroll sideways.
_PICTURE_WIDTH = 72


def written(book: Rulebook) -> str:
    blocks = [f"# {_escaped(book.headline)}", _escaped(book.description), _escaped(book.note)]
    for section in book.sections:
        if book.base is None:
            blocks.append(f"## {_escaped(section.title)}")
        for item in section.items:
            blocks += _item(item)
    return "\n\n".join(filter(None, blocks))


def _item(item: Item) -> Iterator[str]:
    if item.heading:
        yield f"### {_escaped(item.heading)}"
    yield _escaped(item.text)
    if item.pictures:
        picture = "\n".join(typed(item.pictures, _PICTURE_WIDTH))
        # No label can end a fence that is longer than any run of tildes within it.
        fence = "~" * (max(map(len, re.findall("~+", picture)), default=0) + 3)
        yield f"{fence}\n{picture}\n{fence}"


def _escaped(text: str) -> str:
    text = _INLINE.sub(r"\\\g<0>", html.escape(printable(text).strip(), quote=False))
    return _OPENING.sub(r"\1\\\2", text)
