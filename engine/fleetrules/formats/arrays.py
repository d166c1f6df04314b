"""Boards in numpy arrays and .npy files."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fleetrules.errors import BoardError
from fleetrules.formats.board import Board
from fleetrules.formats.marks import Marks
from fleetrules.formats.values import boards_in

Array = NDArray[Any]


def load_array(source: Path | bytes, name: str) -> Array:
    """The array of a .npy file, which is mapped into memory if it is on disk."""
    try:
        if isinstance(source, Path):
            return np.asarray(np.load(source, mmap_mode="r"))
        return np.asarray(np.load(io.BytesIO(source)))
    except (ValueError, EOFError, OSError, MemoryError, SyntaxError, OverflowError) as error:
        raise BoardError(f"{name}: this .npy file cannot be read: {error}") from None


def as_batch(boards: Any) -> Array:
    """One board or many, in the shape (boards, height, width)."""
    array = boards[None] if boards.ndim == 2 else boards
    if array.ndim != 3 or not all(array.shape[1:]) or array.dtype.kind not in "biufUO":
        raise BoardError(
            "expected an array of shape (boards, height, width), of numbers, booleans or strings; "
            f"this one has shape {boards.shape} and type {boards.dtype}"
        )
    return np.asarray(array)


def board_at(array: Array, index: int, marks: Marks, file: str = "") -> Board:
    """One board of the array, whose line is its number from 1."""
    return next(boards_in({"grid": array[index]}, array.shape[2], file, index + 1, marks=marks))
