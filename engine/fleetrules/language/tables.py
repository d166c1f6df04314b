"""Makes the Lark parser from the grammar, or loads it from tables that were made earlier.

Making it takes about 0.2 s, nearly as long as all the rest of a command's start. So hatch_build.py
saves the tables when the package is built, and nothing writes them afterwards. The build has only
Lark installed, so this module imports nothing else of the package.
"""

import hashlib
import io
import pickle
from pathlib import Path

import lark
from lark import Lark, Token

FILE = Path(__file__).with_name("parser.tables")
_OPTIONS = {"parser": "lalr", "start": ["file", "formula"], "propagate_positions": True}
_CHECKSUM_BYTES = hashlib.sha256().digest_size

# The lexer adds each comment that it skips to this list, which all parsers and threads share.
comments: list[Token] = []


def parser_for(grammar: str) -> Lark:
    """The parser, from the saved tables if they are whole and for this grammar and this Lark."""
    try:
        content = FILE.read_bytes()
    except OSError:
        return _make(grammar)
    checksum, tables = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
    if checksum != _checksum(grammar, tables):
        return _make(grammar)
    return Lark.load(io.BytesIO(tables))


def save(grammar: str, path: Path) -> None:
    stream = io.BytesIO()
    _make(grammar).save(stream)
    tables = stream.getvalue()
    path.write_bytes(_checksum(grammar, tables) + tables)


def _make(grammar: str) -> Lark:
    return Lark(grammar, lexer_callbacks={"COMMENT": _keep_comment}, **_OPTIONS)


def _keep_comment(token: Token) -> Token:
    comments.append(token)
    return token


def _checksum(grammar: str, tables: bytes) -> bytes:
    """A hash of the tables and of all that they depend on."""
    origin = (grammar, _OPTIONS, lark.__version__, pickle.HIGHEST_PROTOCOL)
    return hashlib.sha256(ascii(origin).encode() + tables).digest()
