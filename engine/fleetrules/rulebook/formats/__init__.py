"""Writes a `Rulebook` out in one of four formats, each of which has a module here.

typed_pictures.py and drawn_pictures.py make a `Picture` into lines of text and into SVG.
"""

from fleetrules.errors import InputError
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook.book import Rulebook
from fleetrules.rulebook.formats import html, markdown, sheet, text
from fleetrules.wording import choices, shorten

_FORMATS = ("text", "markdown", "html", "sheet")


def written(book: Rulebook, ruleset: Ruleset, format: str) -> str:
    """The book in this format. A sheet also takes its grids and fleets from the ruleset."""
    match format:
        case "text":
            return text.written(book)
        case "markdown":
            return markdown.written(book)
        case "html":
            return html.written(book)
        case "sheet":
            return sheet.written(book, ruleset)
    name = shorten(str(format))
    raise InputError(f"a rulebook has no format named `{name}`; {choices(name, _FORMATS)}")
