"""Turns a caller's text, files, streams, lists and arrays into boards and puzzles."""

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
from fleetrules.formats.board import Board, Notation
from fleetrules.formats.given import Given, GivenMarks, given_from
from fleetrules.formats.known import Known, known_from
from fleetrules.formats.reading import read_boards
from fleetrules.formats.values import boards_in
from fleetrules.play.view import View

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
    from fleetrules.formats.arrays import as_batch, load_array

    on_disk = isinstance(source, os.PathLike) and os.path.isfile(source)
    return as_batch(load_array(Path(source) if on_disk else stream.read(), name))


def boards_or_array(notation: Notation, source: Any) -> Iterator[Board | tuple[Any, str]]:
    """Each board of the source. A .npy file comes whole, with its name."""
    with _opened(source) as (data, name):
        if not isinstance(data, str) and not hasattr(data, "read"):
            yield from boards_in(
                data,
                notation.labels.topology.width,
                may_be_empty=notation.is_partial,
                marks=notation.marks,
            )
        elif not isinstance(data, str) and (array := npy_array(data, name, source)) is not None:
            yield array, name
        else:
            yield from read_boards(data, notation, name)


def one_board(notation: Notation, source: Any) -> Board:
    """The source's board. It is an error if there are several, or none."""
    return only(boards_of(notation, source), "board")


def boards_of(notation: Notation, source: Any) -> Iterator[Board]:
    """Each board of a text, a file, a stream or a Python value, as it is read."""
    for item in boards_or_array(notation, source):
        if isinstance(item, Board):
            yield item
        else:
            from fleetrules.formats.arrays import board_at

            array, name = item
            yield from (board_at(array, index, notation.marks, name) for index in range(len(array)))


def givens_of(checker: Checker, source: Any) -> Iterator[Given]:
    """Each puzzle of a text, a file, a stream or a Python value."""
    from fleetrules.formats.puzzle_files import read_givens

    if isinstance(source, View):
        raise BoardError(
            "`solve` takes a Solitaire puzzle, not a view of a game; for the layouts that fit a "
            "view, pass it as `given` to `sample`, `count` or `heatmap`"
        )
    with _opened(source) as (data, name):
        if isinstance(data, str) or hasattr(data, "read"):
            yield from read_givens(data, checker.notation, name)
        else:
            yield given_from(data, GivenMarks(checker.marks))


def known_of(notation: Notation, source: Any) -> Known:
    """The source's one partly known board."""
    from fleetrules.formats.puzzle_files import read_known

    with _opened(source) as (data, name):
        if isinstance(data, str) or hasattr(data, "read"):
            return only(read_known(data, notation, name), "partly known board")
        return known_from(data, notation)


def only(items: Iterator[T], what: str) -> T:
    """The one item. `what` names it in the error, if there are several or none."""
    found = list(islice(items, 2))
    if len(found) != 1:
        raise BoardError(f"expected one {what}, found {'more' if found else 'none'}")
    return found[0]
