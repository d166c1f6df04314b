"""Texts with a cursor in them."""

from fleetrules.editing.document import Document
from fleetrules.language.sources import Finder
from fleetrules.spans import Source

CURSOR = "‸"
HEAD = 'ruleset t\nextends russian\nparam margin = 2\nregion bay = "A1:B2"\n'


def document(text):
    return Document(Source("t", text), Finder())


def at_cursor(text, head=HEAD):
    text = head + text
    return document(text.replace(CURSOR, "")), text.index(CURSOR)
