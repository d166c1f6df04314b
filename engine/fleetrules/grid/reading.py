"""The one way in for board files: bytes to lines, then to the reader for their form."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO, TextIO

from fleetrules import limits
from fleetrules.files import NOT_UTF8
from fleetrules.grid.board import Board, located
from fleetrules.grid.labels import Labels
from fleetrules.grid.literals import OPENING, read_literals
from fleetrules.grid.marks import Marks
from fleetrules.grid.text import TextReader

# Bytes that are no UTF-8 arrive as surrogates. UTF-16 without a byte-order mark has NULs.
_UNDECODED = re.compile("[\x00\udc80-\udcff]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\ufe0f\x1a"))
_ROW = re.compile(r"[.0~?,;].*[.0~?,;]")
_WORD = re.compile(r"([^\W\d])(?!\1)[^\W\dA-Z]{2}")
_CHUNK = 1 << 16
_LINES_OF_PREAMBLE = 20


def chunks_of(source: str | BinaryIO | io.TextIOBase, file: str) -> Iterator[str]:
    """The lines of a text or a stream. A very long one comes in pieces."""
    stream: TextIO | io.TextIOBase
    if isinstance(source, str):
        stream = io.StringIO(source, newline=None)
    elif isinstance(source, io.TextIOBase):
        stream = source
    else:
        stream = io.TextIOWrapper(source, encoding="utf-8-sig", errors="surrogateescape")
    line = 1
    try:
        while chunk := stream.readline(_CHUNK):
            if _UNDECODED.search(chunk):
                raise located(file, line, NOT_UTF8)
            line += chunk[-1] == "\n"
            yield chunk if chunk.isascii() and "\x1a" not in chunk else chunk.translate(_INVISIBLE)
    except UnicodeDecodeError as error:
        raise located(file, line, f"this is not {error.encoding} text") from None
    finally:
        if stream is not source and isinstance(stream, io.TextIOWrapper) and not stream.closed:
            stream.detach()  # The stream is the caller's to close.


def whole_lines(chunks: Iterable[str], file: str) -> Iterator[str]:
    for number, chunk in enumerate(chunks, 1):
        if len(chunk) >= _CHUNK // 2:
            limit = f"{limits.SIDE}×{limits.SIDE}"
            raise located(file, number, f"this line is too long for a board, at most {limit}")
        yield chunk


def sniff(chunks: Iterator[str]) -> tuple[bool, Iterator[str]]:
    """Whether the text holds lists or objects, and the text again. Their title is blanked."""
    seen: list[str] = []
    titles = 0
    for chunk in chunks:
        if OPENING.match(chunk.strip()):
            return True, chain("\n" * len(seen), [chunk], chunks)
        seen.append(chunk)
        titles += bool(chunk.strip()) and not chunk.startswith("# ")
        is_row = _ROW.search(chunk) and not _WORD.search(chunk)
        if is_row or titles > 3 or len(seen) > _LINES_OF_PREAMBLE:
            break
    return False, chain(seen, chunks)


def read_boards(
    source: str | BinaryIO, labels: Labels, marks: Marks, file: str = ""
) -> Iterator[Board]:
    literal, chunks = sniff(chunks_of(source, file))
    if literal:
        return read_literals(chunks, labels.grid.width, labels.grid.height, file)
    return TextReader(labels, marks, file).read(whole_lines(chunks, file))
