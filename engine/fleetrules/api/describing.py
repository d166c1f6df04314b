"""The work behind `Rules.rulebook` and `Rules.describe`."""

from html import escape

from fleetrules.errors import InputError
from fleetrules.language.resolve import Recipe
from fleetrules.model.ruleset import Ruleset
from fleetrules.rulebook import telling
from fleetrules.rulebook.book import Rulebook
from fleetrules.wording import choices, printable, shorten

_FORMATS = ("text", "markdown", "html", "sheet")


def rulebook(ruleset: Ruleset, recipe: Recipe, changes: bool) -> Rulebook:
    return telling.rulebook(ruleset)


def describe(ruleset: Ruleset, book: Rulebook, format: str) -> str:
    if format not in _FORMATS:
        raise InputError(f"no format named `{shorten(str(format))}`; {choices('', _FORMATS)}")
    lines = [book.title, book.description]
    for section in book.sections:
        lines += ["", section.title]
        for item in section.items:
            lines += filter(None, [item.heading, item.text, *item.points])
            lines += (row for picture in item.pictures for row in picture.rows)
    text = printable("\n".join(lines))
    return f"<!doctype html><pre>{escape(text)}</pre>" if format in ("html", "sheet") else text
