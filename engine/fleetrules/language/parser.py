"""Parses text into a Lark tree, and tells what the grammar would accept at a given point.

The grammar is grammar/fleetrules.lark. Recent trees are cached.
"""

import threading
from functools import cache
from operator import itemgetter

from cachetools import LRUCache
from lark import Lark, Token, Tree, UnexpectedInput

from fleetrules.files import data_folder
from fleetrules.language import tables

# The terminals that have no one spelling, and so go by their names.
_UNSPELT = ("NAME", "KEY", "NUMBER", "STRING", "$END")
# The grammar never accepts this outside quotes and comments, so it forces the parser to stop.
_STOPPER = "$"

# All threads share the lexer's list of comments, and the cache of trees.
_lock = threading.Lock()
# An editor parses the same statements again at each keystroke, so their trees are cached. The
# cache's size is counted in characters of text, which is the first item of each value.
_CHARACTERS_CACHED = 100_000
_trees: LRUCache[tuple[str, str], tuple[int, Tree[Token], list[Token]]] = LRUCache(
    _CHARACTERS_CACHED, itemgetter(0)
)


def grammar() -> str:
    return (data_folder("grammar") / "fleetrules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> Lark:
    return tables.parser_for(grammar())


def parse_tree(text: str, start: str) -> tuple[Tree[Token], list[Token]]:
    """The tree and the comments of the text, from the grammar's rule `start`.

    They may be shared with other callers, and must not be changed.
    """
    with _lock:
        found = _trees.get((text, start))
        if found is None:
            tables.comments.clear()
            found = len(text) + 1, _parser().parse(text, start=start), list(tables.comments)
            if len(text) < _CHARACTERS_CACHED:
                _trees[text, start] = found
        return found[1:]


def accepted(error: UnexpectedInput) -> set[str]:
    """What could have stood where the parser stopped: words and marks, or such as `NAME`."""
    patterns = {terminal.name: terminal.pattern.value for terminal in _parser().terminals}
    names = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    return {name if name in _UNSPELT else patterns[name].split(r"\b")[0] for name in names}


def accepted_after(text: str, start: str) -> set[str]:
    """What could follow the text, as `accepted` gives it. It is empty if the text has a mistake."""
    try:
        parse_tree(f"{text}\n{_STOPPER}", start)
    except UnexpectedInput as error:
        if error.pos_in_stream == len(text) + 1:
            return accepted(error)
    return set()
