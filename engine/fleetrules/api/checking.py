"""Checking a caller's boards: one, a stream of them, or an array."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

from fleetrules.api.inputs import boards_or_array, one_board
from fleetrules.budget import Budget, Progress
from fleetrules.check.checker import Checker
from fleetrules.check.report import VALID, Report
from fleetrules.errors import Undecided
from fleetrules.flags import flag
from fleetrules.formats.board import Board
from fleetrules.layouts.placing import PartialChecker

if TYPE_CHECKING:
    from fleetrules.formats.arrays import Array


def report_on(
    checker: Checker, placing: PartialChecker, board: Any, partial: bool, timeout: float | None
) -> Report:
    """The report on one board, as `Rules.check` gives it."""
    quick = checker.plain_rows.check(board)
    if quick is VALID:
        return quick
    # A bad `partial` or `timeout` is refused further down.
    if quick is not None and partial is False and (timeout is None or timeout >= 0):
        return quick
    judge = placing if flag("partial", partial) else checker
    return judge.check(one_board(judge.notation, board), Budget.of(timeout))


def verdicts(
    checker: Checker, boards: Any, timeout: float | None, progress: Progress | None
) -> "Array":
    """An array that says which of the boards are valid, as `Rules.check_many` gives it."""
    import numpy as np

    from fleetrules.check import batch
    from fleetrules.formats.arrays import as_batch

    if isinstance(boards, np.ndarray):
        budget = Budget.of(timeout, progress=progress)
        chunks = batch.verdicts(checker, as_batch(boards), budget)
        return np.concatenate([np.zeros(0, bool), *chunks])
    if isinstance(boards, Sequence) and not boards:
        return np.zeros(0, bool)
    each = reports(checker, checker, boards, Budget.of(timeout), keep_going=False)
    return np.array([report.valid for report in each], bool)


def reports(
    checker: Checker, judge: Checker | PartialChecker, source: Any, budget: Budget, keep_going: bool
) -> Iterator[Report]:
    """A report for each board of the source, which says where the board came from.

    Each board has the whole time-out. `judge` gets all that `checker` does not pass in bulk.
    """

    def checked(board: Board) -> Report:
        try:
            report = judge.check(board, budget.renewed())
        except Undecided as error:
            if not keep_going:
                raise
            return Report(None, file=board.file, line=board.line, reason=str(error))
        return Report(True, file=board.file, line=board.line) if report.valid else report

    for item in boards_or_array(judge.notation, source):
        if isinstance(item, Board):
            yield checked(item)
            continue
        from fleetrules.formats.arrays import board_at

        array, name = item
        passed = chain(_passed_in_bulk(checker, array, name, budget), repeat(False))
        for index, is_valid in zip(range(len(array)), passed, strict=False):
            if is_valid:
                yield Report(True, file=name, line=index + 1)
            else:
                yield checked(board_at(array, index, checker.marks, name))


def _passed_in_bulk(checker: Checker, array: Any, name: str, budget: Budget) -> Iterator[bool]:
    """Whether each board of the array is valid.

    It ends early at a stretch with an undecided board, since it cannot tell which that is.
    """
    from fleetrules.check import batch

    with contextlib.suppress(Undecided):
        for chunk in batch.verdicts(checker, array, budget, name):
            yield from chunk.tolist()
