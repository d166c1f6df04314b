"""Text to a Lark tree."""

import threading
from functools import cache
from operator import itemgetter

from cachetools import LRUCache
from lark import Lark, Token, Tree, UnexpectedInput

from fleetrules.files import data_folder
from fleetrules.language import tables

_UNSPELT = ("NAME", "KEY", "NUMBER", "STRING", "$END")
# No text parses that has this outside its quotes and comments.
_STOPPER = "$"

# All threads share the lexer's list of comments, and the cache of trees.
_lock = threading.Lock()
# An editor reads the same statements again at each key, and parsing is most of that work.
_CHARACTERS_KEPT = 100_000
_kept: LRUCache[tuple[str, str], tuple[int, Tree[Token], list[Token]]] = LRUCache(
    _CHARACTERS_KEPT, itemgetter(0)
)


def grammar() -> str:
    return (data_folder("grammar") / "fleetrules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> Lark:
    return tables.parser_for(grammar())


def parse_tree(text: str, start: str) -> tuple[Tree[Token], list[Token]]:
    """The tree and the comments may be shared, and must not be changed."""
    with _lock:
        found = _kept.get((text, start))
        if found is None:
            tables.comments.clear()
            found = len(text) + 1, _parser().parse(text, start=start), list(tables.comments)
            if len(text) < _CHARACTERS_KEPT:
                _kept[text, start] = found
        return found[1:]


def accepted(error: UnexpectedInput) -> set[str]:
    """What could have stood where the parser stopped: words and marks, or such as `NAME`."""
    patterns = {terminal.name: terminal.pattern.value for terminal in _parser().terminals}
    names = error.interactive_parser.accepts()  # type: ignore[no-untyped-call]
    return {name if name in _UNSPELT else patterns[name].split(r"\b")[0] for name in names}


def accepted_after(text: str, start: str) -> set[str]:
    """As `accepted`, for what could follow the text. Nothing can follow a mistake."""
    try:
        parse_tree(f"{text}\n{_STOPPER}", start)
    except UnexpectedInput as error:
        if error.pos_in_stream == len(text) + 1:
            return accepted(error)
    return set()
