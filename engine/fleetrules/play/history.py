"""A list that grows in constant time, and that copies of a game share: each link never changes."""

from collections.abc import Iterable
from typing import Any

# None, or the history before the last item, and that item.
History = tuple[Any, Any] | None


def items(history: History) -> list[Any]:
    """Oldest first."""
    found = []
    while history:
        history, item = history
        found.append(item)
    found.reverse()
    return found


def history_of(each: Iterable[Any]) -> History:
    history: History = None
    for item in each:
        history = history, item
    return history
