"""The forms in which callers hand over boards and puzzles."""

import contextlib
import io
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from fleetrules.check.checker import Checker
from fleetrules.errors import BoardError
from fleetrules.files import open_bytes
from fleetrules.formats.board import Board
from fleetrules.formats.given import Given, GivenMarks, given_from
from fleetrules.formats.reading import read_boards, read_givens
from fleetrules.formats.values import boards_in

T = TypeVar("T")


@contextlib.contextmanager
def _opened(source: Any) -> Iterator[tuple[Any, str]]:
    """A path as a stream; anything else as it is. Also the name that messages give it."""
    if isinstance(source, os.PathLike):
        with open_bytes(Path(source)) as stream:
            yield stream, os.fspath(source)
    elif isinstance(source, bytes):
        yield io.BufferedReader(io.BytesIO(source)), ""
    else:
        yield source, str(getattr(source, "name", "")) if hasattr(source, "read") else ""


def npy_array(stream: BinaryIO, name: str, source: Any) -> Any:
    """The boards of a .npy file, or None if the stream is something else."""
    if not hasattr(stream, "peek") or not stream.peek(6).startswith(b"\x93NUMPY"):
        return None
    from fleetrules.check.batch import as_batch, load_array

    on_disk = isinstance(source, os.PathLike) and os.path.isfile(source)
    return as_batch(load_array(Path(source) if on_disk else stream.read(), name))


def boards_or_array(checker: Checker, source: Any) -> Iterator[Board | tuple[Any, str]]:
    """Each board of the source. A .npy file comes whole, with its name."""
    compiled = checker.compiled
    with _opened(source) as (data, name):
        if not isinstance(data, str) and not hasattr(data, "read"):
            yield from boards_in(data, compiled.topology.width)
        elif not isinstance(data, str) and (array := npy_array(data, name, source)) is not None:
            yield array, name
        else:
            yield from read_boards(data, checker.notation, name)


def boards_of(checker: Checker, source: Any) -> Iterator[Board]:
    for item in boards_or_array(checker, source):
        if isinstance(item, Board):
            yield item
        else:
            from fleetrules.check.batch import board_at

            array, name = item
            yield from (board_at(array, index, name) for index in range(len(array)))


def givens_of(checker: Checker, source: Any) -> Iterator[Given]:
    with _opened(source) as (data, name):
        if isinstance(data, str) or hasattr(data, "read"):
            yield from read_givens(data, checker.notation, name)
        else:
            yield given_from(data, GivenMarks(checker.marks))


def only(items: Iterator[T], what: str) -> T:
    found = list(islice(items, 2))
    if len(found) != 1:
        raise BoardError(f"expected one {what}, found {'more' if found else 'none'}")
    return found[0]
