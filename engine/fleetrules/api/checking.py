"""Reports on a stream of boards, each of which says where its board came from."""

import contextlib
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any

from fleetrules.api.inputs import boards_or_array
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.report import Report
from fleetrules.errors import Undecided
from fleetrules.formats.board import Board
from fleetrules.layouts.placing import PartialChecker


def reports(
    checker: Checker, judge: Checker | PartialChecker, source: Any, budget: Budget, keep_going: bool
) -> Iterator[Report]:
    """Each board has the whole time-out. `judge` gets all that `checker` does not pass in bulk."""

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
        from fleetrules.check.batch import board_at

        array, name = item
        passed = chain(_passed_in_bulk(checker, array, name, budget), repeat(False))
        for index, is_valid in zip(range(len(array)), passed, strict=False):
            if is_valid:
                yield Report(True, file=name, line=index + 1)
            else:
                yield checked(board_at(array, index, checker.marks, name))


def _passed_in_bulk(checker: Checker, array: Any, name: str, budget: Budget) -> Iterator[bool]:
    """It ends early at a stretch with an undecided board, since it cannot tell which that is."""
    from fleetrules.check.batch import BatchChecker

    with contextlib.suppress(Undecided):
        for chunk in BatchChecker(checker).chunks(array, budget, name):
            yield from chunk.tolist()
