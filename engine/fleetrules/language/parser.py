"""Text to a Lark tree."""

import threading
from functools import cache
from importlib.util import cache_from_source
from operator import itemgetter
from pathlib import Path

from cachetools import LRUCache
from lark import Lark, Token, Tree, UnexpectedInput

from fleetrules.files import data_folder

_UNSPELT = ("NAME", "KEY", "NUMBER", "STRING", "$END")
# No text parses that has this outside its quotes and comments.
_STOPPER = "$"
# Making the parser takes longer than checking a board, so Lark keeps it, if it can, and remakes it
# when it is stale. The file is a pickle, so it lies with the bytecode, and not in Lark's own
# choice, the temp folder, where anyone could write it.
_TABLES = Path(cache_from_source(__file__)).with_suffix(".lark")

# The lexer's callback belongs to the parser, which all threads share.
_lock = threading.Lock()
_comments: list[Token] = []
# An editor reads the same statements again at each key, and parsing is most of that work.
_CHARACTERS_KEPT = 100_000
_kept: LRUCache[tuple[str, str], tuple[int, Tree[Token], list[Token]]] = LRUCache(
    _CHARACTERS_KEPT, itemgetter(0)
)


def grammar() -> str:
    return (data_folder("grammar") / "fleetrules.lark").read_text(encoding="utf-8")


@cache
def _parser() -> Lark:
    return Lark(
        grammar(),
        parser="lalr",
        start=["file", "formula"],
        propagate_positions=True,
        lexer_callbacks={"COMMENT": _keep_comment},
        cache=str(_TABLES),
    )


def _keep_comment(token: Token) -> Token:
    _comments.append(token)
    return token


def parse_tree(text: str, start: str) -> tuple[Tree[Token], list[Token]]:
    """The tree and the comments may be shared, and must not be changed."""
    with _lock:
        found = _kept.get((text, start))
        if found is None:
            _comments.clear()
            found = len(text) + 1, _parser().parse(text, start=start), list(_comments)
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
