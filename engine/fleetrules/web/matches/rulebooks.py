"""The rulebook of a match and its book of changes, both as JSON.

A match keeps its rules as one text that extends nothing. That no longer tells which game they were
built on, nor the names in a list. So the book of changes, which has both, is stored beside it.
"""

import json
from typing import Any

from fleetrules import Rules

_NOT_STORED = "This match does not tell which game it was built on, so read its whole rulebook."


def to_store(rules: Rules) -> str:
    return json.dumps(rules.rulebook(changes=True).to_json())


def changes(rules: Rules, stored: str | None) -> dict[str, Any]:
    """The book of changes as it was stored. A match from a file of version 1 or 2 has none."""
    if stored is None:
        return whole(rules, None) | {"sections": [], "note": _NOT_STORED}
    book: dict[str, Any] = json.loads(stored)
    return book


def whole(rules: Rules, stored: str | None) -> dict[str, Any]:
    book = rules.rulebook().to_json()
    return book if stored is None else book | {"title": changes(rules, stored)["title"]}
