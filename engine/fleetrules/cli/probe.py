"""`fleetrules probe`: runs another validator, and prints the boards that it judges wrongly."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, remark, say, searching
from fleetrules.files import write_atomically
from fleetrules.wording import plural


def probe(
    command: Annotated[list[str], Argument(help="The validator and its arguments, after --.")],
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    each: Annotated[
        bool, Option("--each", help="One board a run, judged by exit status: 0 valid, 1 invalid.")
    ] = False,
    time_limit: Annotated[
        float, Option("--time-limit", metavar="SECONDS", help="For one run of the validator.")
    ] = 10,
    save: Annotated[
        Path | None, Option("--save", metavar="FILE", help="Write the first failing input here.")
    ] = None,
    seed: Annotated[int, Option("--seed", metavar="S", help="Try other boards.")] = 0,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Find boards on which another validator is wrong.

    By default it gets a count and up to ten boards of * and 0, and prints YES or NO for each.
    """
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    limit = min(time_limit, timeout or time_limit)
    with searching("probing") as progress:
        report = rules.probe(
            command, seed=seed, each=each, time_limit=limit, timeout=timeout, progress=progress
        )
    if as_json:
        for disagreement in report.disagreements:
            emit(disagreement.to_json())
        if report.doubt:
            remark(str(report.doubt))
        remark(f"{plural(report.boards, 'board')} tried under {o.title(rules)}")
    else:
        say(f"{report} under {o.title(rules)}")
    if save and report.disagreements:
        write_atomically(save, report.disagreements[0].input)
        remark(f"saved the first failing input as {save}")
    raise Exit(Status.NO if report.disagreements else Status.YES)
