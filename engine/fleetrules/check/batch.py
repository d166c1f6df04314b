"""Checks a numpy array of boards.

Where ships keep apart, bitsliced.py settles nearly all of them at once. The rest get the quick
check one by one, and what that leaves gets the full check.
"""

import re
from collections.abc import Iterator

import numpy as np

from fleetrules.budget import Budget
from fleetrules.check.bitsliced import BitslicedChecker, bitsliced_checker
from fleetrules.check.checker import Checker
from fleetrules.formats.arrays import Array, board_at

# Enough to spread numpy's cost for each call, and few enough to keep memory small.
_CELLS_AT_ONCE = 3_200_000
# Each bit of a mark costs the bit-sliced checker a pass, so larger marks are numbered afresh.
_LARGEST_MARK = 254
_NUMBER = re.compile("-?[1-9][0-9]*")


def verdicts(checker: Checker, array: Array, budget: Budget, file: str = "") -> Iterator[Array]:
    """Whether each board is valid, for one stretch of the array after another."""
    size = max(64, _CELLS_AT_ONCE // (array.shape[1] * array.shape[2]) // 64 * 64)
    bitsliced = bitsliced_checker(checker.compiled, len(array), budget.renewed())
    for start in range(0, len(array), size):
        valid, unsure = _settle(checker, bitsliced, array[start : start + size])
        for index in np.flatnonzero(unsure).tolist():
            board = board_at(array, start + index, checker.marks, file)
            valid[index] = checker.check(board, budget.renewed(), lenient=True).valid
        budget.report(min(1, (start + size) / len(array)))
        yield valid


def _settle(
    checker: Checker, bitsliced: BitslicedChecker | None, boards: Array
) -> tuple[Array, Array]:
    """Which boards are valid, and for which that is still to be found out."""
    count, marks, topology = len(boards), checker.marks, checker.compiled.topology
    valid, unsure = np.zeros(count, bool), np.ones(count, bool)
    reserves_a_number = any(map(_NUMBER.fullmatch, [*marks.wet, *marks.of("hit"), *marks.kind_of]))
    has_fractions = boards.dtype.kind == "f" and (boards % 1).any()
    if boards.dtype.kind in "UO" or reserves_a_number or has_fractions:
        return valid, unsure
    if boards.shape[1:] != (topology.height, topology.width):
        board_at(boards, 0, marks)  # Refuses a grid past the limit.
        return valid, ~unsure
    is_plain = boards.dtype.itemsize == 1 and boards.view(np.uint8).max() <= 1
    flags = (boards if is_plain else boards != 0).view(np.uint8)
    numbers = None if is_plain else _ship_numbers(boards)
    if bitsliced:
        flat = None if numbers is None else numbers.reshape(count, -1)
        valid, unsure = bitsliced.settle(flags.reshape(count, -1), flat)
    rest = np.flatnonzero(unsure)
    if numbers is None:
        found = list(map(checker.plain_rows.verdict, _places(flags[rest])))
    else:
        reports = map(checker.plain_rows.check, numbers[rest])
        found = [None if report is None else report.valid for report in reports]
    valid[rest] = [verdict is True for verdict in found]
    unsure[rest] = [verdict is None for verdict in found]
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
