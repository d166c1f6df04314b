"""`fleetrules simulate`: plays many games between bots, in one process or in several."""

import contextlib
import importlib
import signal
import sys
from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any

from typer import Exit, Option

import fleetrules
from fleetrules import BotError, FleetrulesError, InputError, limits
from fleetrules.cli import figures
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, complain, emit, remark, say, working
from fleetrules.processes import Setup, WorkerLost, Workers
from fleetrules.signals import Interrupt, handling, interruptible
from fleetrules.wording import listing


def simulate(
    rulesets: Annotated[
        list[str] | None,
        Option(
            "--rules",
            "-r",
            metavar="NAME_OR_PATH",
            help="Repeat it to compare rulesets.",
            autocompletion=o.ruleset_names,
        ),
    ] = None,
    n: Annotated[int, Option("-n", metavar="N", help="Games under each ruleset.")] = 200,
    seed: o.Seed = None,
    bots: Annotated[
        list[str] | None,
        Option(
            "--bot",
            metavar="NAME",
            help="random, hunt (the default), odds, or your own as module:function. "
            "Once for all seats, or once for each seat or team.",
        ),
    ] = None,
    swap: Annotated[
        bool, Option("--swap", help="Play the same fleets with each bot in each seat.")
    ] = False,
    solo: Annotated[
        bool, Option("--solo", help="Let each bot alone sink the same fleets, and compare them.")
    ] = False,
    vary: Annotated[
        list[str] | None,
        Option(
            "--vary",
            metavar="NAME=VALUES",
            help="Try each value of a param or a setting, as in extra=0..3, and mark the fairest.",
        ),
    ] = None,
    fleets: Annotated[
        str | None, Option("--fleets", metavar="FILE", help="Boards to use in place of samples.")
    ] = None,
    games: Annotated[
        str | None, Option("--games", metavar="FILE", help="Write a JSON line for each game.")
    ] = None,
    replay: Annotated[
        int | None,
        Option("--replay", metavar="SEED", help="Play only the game that has this seed."),
    ] = None,
    jobs: Annotated[
        int,
        Option(
            "--jobs", "-j", metavar="N", min=1, max=61, help="Processes; the figures stay the same."
        ),
    ] = 1,
    as_json: o.Json = False,
    exact: o.Exact = False,
    any_: o.NotUniform = False,
    water: o.Water = None,
    hit: o.Hit = None,
    missed: o.Missed = None,
    timeout: Annotated[
        float, Option("--timeout", metavar="SECONDS", help="For drawing the fleets; 0 for never.")
    ] = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Play seeded games between bots, to see how long and how fair they are."""
    if vary and len(vary) > 1:
        raise InputError("give --vary once; --set gives another param or setting a value")
    if games and games.isdigit():
        raise InputError(f"--games takes a file to write; for {games} games, give -n {games}")
    loaded = [
        rules.with_marks(water=water, hit=hit, missed=missed)
        for rules in o.several(rulesets, settings, config)
    ]
    options: dict[str, Any] = {
        "bots": bots or "hunt",
        "swap": swap,
        "solo": solo,
        "vary": vary[0] if vary else None,
        "fleets": None if fleets is None else o.source(fleets),
        "games": sys.stdout if games == "-" else games,
        "replay": replay,
        "uniform": o.uniform(exact, any_),
        "timeout": timeout,
    }
    title = f"playing {listing([rules.name for rules in loaded])}"
    try:
        with _executor(jobs) as executor, working(title) as progress:
            options |= {"executor": executor, "progress": progress}
            results = fleetrules.simulate(loaded, n, seed, **options)
    except BotError as error:
        # Whoever plays the one game again is looking for the fault.
        if error.traceback and (verbose or replay is not None):
            remark(error.traceback.rstrip())
        complain(error)
        raise Exit(Status.WRONG) from None
    if as_json:
        for result in results:
            emit(result.to_json())
    else:
        figures.show(results)
        if solo and any(rules.fleets_differ or rules.players > 2 for rules in loaded):
            say("A bot that plays alone is player 0, and must sink the fleet of every rival.")


@contextlib.contextmanager
def _executor(jobs: int) -> Iterator[Workers | None]:
    """A pool of so many processes, or None if this one is to play the games.

    What a bot prints goes to standard error, and SIGTERM leaves no half-written file.
    """
    try:
        with interruptible("SIGINT", "SIGTERM"), contextlib.redirect_stdout(sys.stderr):
            if jobs == 1:
                yield None
                return
            # The workers import the library while the first fleets are drawn.
            setup = Setup(prepare=partial(importlib.import_module, __name__))
            # Writing to a worker that has died must not end the command without a word.
            with handling("SIGPIPE", signal.SIG_IGN), Workers(jobs, setup) as workers:
                workers.start()
                yield workers
    except WorkerLost:
        raise FleetrulesError("a worker process ended before its work was done") from None
    except Interrupt as interrupt:
        raise SystemExit(interrupt.status) from None
