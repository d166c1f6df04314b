from collections.abc import Iterator
from typing import Annotated, Any

from typer import Argument, Exit

from fleetrules import limits
from fleetrules.api.inputs import boards_or_array
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.report import VALID, Report
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, complain, emit, say, working, worst
from fleetrules.cli.pictures import show
from fleetrules.errors import InputError, Undecided
from fleetrules.formats.board import Board


def check(
    files: Annotated[
        list[str] | None, Argument(help="Board files; - or none for standard input.")
    ] = None,
    ruleset: o.Ruleset = None,
    water: o.Water = None,
    hit: o.Hit = None,
    missed: o.Missed = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Say whether each board is valid, and why not."""
    rules = o.chosen(ruleset, settings, config).with_marks(water=water, hit=hit, missed=missed)
    checker, budget = rules._checker, Budget.of(timeout)
    statuses = set()
    with working("checking"):
        for file in files or ["-"]:
            try:
                for board, report in _reports(checker, o.source(file), budget):
                    statuses.add(_tell(checker, board, report, as_json))
            except InputError as error:
                complain(error)
                statuses.add(Status.WRONG)
    raise Exit(worst(statuses))


def _reports(
    checker: Checker, source: Any, budget: Budget
) -> Iterator[tuple[Board, Report | Undecided]]:
    def judged(board: Board) -> tuple[Board, Report | Undecided]:
        try:
            return board, checker.check(board, budget.renewed())
        except Undecided as error:
            return board, error

    for item in boards_or_array(checker, source):
        if isinstance(item, Board):
            yield judged(item)
            continue
        from fleetrules.check.batch import BatchChecker, board_at

        array, name = item
        verdicts = (
            v for chunk in BatchChecker(checker).chunks(array, budget, name) for v in chunk.tolist()
        )
        for index, valid in enumerate(verdicts):
            yield (
                (Board(file=name, line=index + 1), VALID)
                if valid
                else judged(board_at(array, index, name))
            )


def _tell(checker: Checker, board: Board, report: Report | Undecided, as_json: bool) -> Status:
    compiled = checker.compiled
    where, under = f"{board.file}:{board.line}: ", f" under {compiled.ruleset.name}"
    if isinstance(report, Undecided):
        found: dict[str, Any] = {"valid": None, "violations": [], "reason": str(report)}
        status = Status.UNDECIDED
    else:
        found = report.to_json() if as_json else {}
        status = Status.YES if report.valid else Status.NO
    if as_json:
        emit(found | {"file": board.file, "line": board.line})
    elif isinstance(report, Undecided):
        say(where, ("unknown", "yellow"), f"{under}: {report}")
    elif report.valid:
        say(where, ("valid", "green"), under)
    else:
        say(where, ("invalid", "bold red"), under)
        show(compiled.labels, checker.rows_of(board), report.violations)
    return status
