"""`fleetrules check`: says whether boards are valid, and draws the faults of invalid ones."""

from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import InputError, Report, Rules, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, complain, emit, say, working, worst
from fleetrules.cli.pictures import show


def check(
    files: Annotated[
        list[str] | None, Argument(help="Board files; - or none for standard input.")
    ] = None,
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    partial: Annotated[
        bool, Option("--partial", help="Take each board as the ships placed so far.")
    ] = False,
    water: o.Water = None,
    hit: o.Hit = None,
    missed: o.Missed = None,
    ship: Annotated[
        str | None,
        Option(
            "--ship",
            metavar="MARK",
            help="A mark that means a ship, even if it is usually water or a hit.",
        ),
    ] = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Say whether each board is valid, and why not."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    rules = rules.with_marks(water=water, hit=hit, missed=missed, ship=ship)
    statuses = set()
    with working("checking"):
        for file in files or ["-"]:
            try:
                reports = rules.check_each(
                    o.source(file), partial=partial, keep_going=True, timeout=timeout
                )
                for report in reports:
                    if as_json:
                        emit(report.to_json() | {"file": report.file, "line": report.line})
                    else:
                        print_report(report, rules, partial)
                    statuses.add(_status(report))
            except InputError as error:
                complain(error)
                statuses.add(Status.WRONG)
    raise Exit(worst(statuses))


def _status(report: Report) -> Status:
    if report.reason:
        return Status.UNDECIDED
    return Status.YES if report.valid else Status.NO


def print_report(report: Report, rules: Rules, partial: bool = False) -> None:
    where, under = f"{report.file}:{report.line}: ", f" under {o.title(rules)}"
    if report.reason:
        say(where, ("unknown", "yellow"), f"{under}: {report.reason}")
    elif report.valid:
        say(where, ("valid", "green"), " so far" if partial else "", under)
    else:
        say(where, ("invalid", "bold red"), under)
        show(rules.geometry, report.rows, report.violations)
