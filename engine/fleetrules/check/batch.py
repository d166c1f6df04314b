"""Many boards at once, in numpy.

Where ships keep apart, the sieve settles nearly all of them. The rest go one by one through the
table, and what that leaves through the plain checker.
"""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fleetrules.budget import Budget
from fleetrules.check.bitsliced import Sieve, sieve_for
from fleetrules.check.checker import Checker
from fleetrules.check.planes import Array
from fleetrules.errors import BoardError
from fleetrules.formats.board import Board
from fleetrules.formats.marks import Marks
from fleetrules.formats.values import boards_in

_CELLS_AT_ONCE = 3_200_000
# Each bit of a mark costs the sieve a pass, so larger marks are numbered afresh.
_LARGEST_MARK = 255
_NUMBER = re.compile("-?[1-9][0-9]*")


def load_array(source: Path | bytes, name: str) -> Array:
    try:
        if isinstance(source, Path):
            return np.asarray(np.load(source, mmap_mode="r"))
        return np.asarray(np.load(io.BytesIO(source)))
    except (ValueError, EOFError, OSError, MemoryError, SyntaxError, OverflowError) as error:
        raise BoardError(f"{name}: this .npy file cannot be read: {error}") from None


def as_batch(boards: Any) -> Array:
    array = boards[None] if boards.ndim == 2 else boards
    if array.ndim != 3 or not all(array.shape[1:]) or array.dtype.kind not in "biufUO":
        raise BoardError(
            "expected an array of shape (boards, height, width), of numbers, booleans or strings; "
            f"this one has shape {boards.shape} and type {boards.dtype}"
        )
    return np.asarray(array)


def board_at(array: Array, index: int, marks: Marks, file: str = "") -> Board:
    return next(boards_in({"grid": array[index]}, array.shape[2], file, index + 1, marks=marks))


class BatchChecker:
    def __init__(self, checker: Checker) -> None:
        self._checker, self._topology = checker, checker.compiled.topology

    def chunks(self, array: Array, budget: Budget, file: str = "") -> Iterator[Array]:
        """Whether each board is valid, for one stretch of the array after another."""
        size = max(64, _CELLS_AT_ONCE // (array.shape[1] * array.shape[2]) // 64 * 64)
        sieve = sieve_for(self._checker.compiled, len(array), budget.renewed())
        for start in range(0, len(array), size):
            valid, unsure = self._settle(array[start : start + size], sieve)
            for index in np.flatnonzero(unsure).tolist():
                board = board_at(array, start + index, self._checker.marks, file)
                valid[index] = self._checker.check(board, budget.renewed(), lenient=True).valid
            budget.report(min(1, (start + size) / len(array)))
            yield valid

    def _settle(self, boards: Array, sieve: Sieve | None) -> tuple[Array, Array]:
        """Which boards are valid, and for which that is still to be found out."""
        count, marks = len(boards), self._checker.marks
        valid, unsure = np.zeros(count, bool), np.ones(count, bool)
        reserves_a_number = any(
            map(_NUMBER.fullmatch, [*marks.wet, *marks.of("hit"), *marks.kind_of])
        )
        if (
            boards.dtype.kind in "UO"
            or reserves_a_number
            or (boards.dtype.kind == "f" and (boards % 1).any())
        ):
            return valid, unsure
        if boards.shape[1:] != (self._topology.height, self._topology.width):
            board_at(boards, 0, marks)  # Refuses a grid past the limit.
            return valid, ~unsure
        is_plain = boards.dtype.itemsize == 1 and boards.view(np.uint8).max() <= 1
        flags = (boards if is_plain else boards != 0).view(np.uint8)
        numbers = None if is_plain else _ship_numbers(boards.reshape(count, -1))
        if sieve:
            valid, unsure = sieve.settle(flags.reshape(count, -1), numbers)
        rest = np.flatnonzero(unsure)
        if numbers is None:
            verdicts = list(map(self._checker.verdict, _places(flags[rest])))
        else:
            accepts = self._checker.plain_rows.accepts
            verdicts = [accepts(rows) or None for rows in boards[rest].tolist()]
        valid[rest] = [verdict is True for verdict in verdicts]
        unsure[rest] = [verdict is None for verdict in verdicts]
        return valid, unsure


def _ship_numbers(boards: Array) -> Array | None:
    """Whole numbers from 0 up that tell the marks apart; None if all ships have one mark."""
    if boards.min() < 0 or boards.max() > _LARGEST_MARK:
        ranks = np.unique(boards, return_inverse=True)[1].reshape(boards.shape)
        boards = np.where(boards == 0, 0, ranks + 1)
    highest = boards.max()
    if ((boards == 0) | (boards == highest)).all():
        return None
    return boards.astype(np.min_scalar_type(int(highest)))


def _places(flags: Array) -> list[int]:
    """Each board's ship cells. A row has one bit more than it has cells."""
    count, height, width = flags.shape
    padded = np.pad(flags, ((0, 0), (0, 0), (0, 1))).reshape(count, height * (width + 1))
    packed = np.packbits(padded, axis=1, bitorder="little")
    data, size = packed.tobytes(), packed.shape[1]
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
