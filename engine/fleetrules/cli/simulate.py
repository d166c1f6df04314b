import contextlib
import multiprocessing
import os
import random
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import Annotated

from typer import Option

from fleetrules import limits
from fleetrules.analysis.simulate import Interval, Simulation
from fleetrules.api import games
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, say, working
from fleetrules.errors import InputError

_BAR, _BINS = 22, 12


def simulate(
    rulesets: Annotated[
        list[str] | None,
        Option("--rules", "-r", metavar="NAME_OR_PATH", help="Repeat it to compare rulesets."),
    ] = None,
    n: Annotated[int, Option("-n", help="Games under each ruleset.")] = 200,
    seed: o.Seed = None,
    bots: Annotated[
        list[str] | None,
        Option(
            "--bot",
            metavar="NAME",
            help="random, hunt (the default) or odds. Twice: first and second player.",
        ),
    ] = None,
    jobs: Annotated[
        int, Option("--jobs", "-j", min=1, max=61, help="Processes; the figures stay the same.")
    ] = 1,
    as_json: o.Json = False,
    any_: o.NotUniform = False,
    timeout: Annotated[
        float, Option("--timeout", metavar="SECONDS", help="For drawing the fleets; 0 for never.")
    ] = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Play seeded games between bots, to see how long and how fair they are."""
    bots = bots or ["hunt"]
    if len(bots) > 2:
        raise InputError("give --bot once for both players, or twice")
    players, seed = (bots[0], bots[-1]), random.randrange(10**6) if seed is None else seed
    results = []
    with _workers(jobs) as executor:
        for rules in o.several(rulesets, settings, config):
            with working(f"playing {rules.name}") as progress:
                results.append(
                    games.simulate(
                        rules,
                        n,
                        seed,
                        bots=players,
                        uniform=not any_,
                        executor=executor,
                        timeout=timeout,
                        progress=progress,
                    )
                )
    if as_json:
        for result in results:
            emit(result.to_json())
    else:
        say(f"{n:,} games, {' against '.join(players)}, seed {seed}; 95% intervals in brackets\n")
        _table(results)
        if any_:
            say("\nThe fleets were not drawn uniformly.")


@contextlib.contextmanager
def _workers(jobs: int) -> Iterator[Executor | None]:
    if jobs == 1:
        yield None
        return
    # The pool writes to its workers' pipes, and must outlive their deaths.
    broken_pipe = signal.signal(signal.SIGPIPE, signal.SIG_IGN) if os.name == "posix" else None
    # Forking is unsafe beside the progress bar's thread.
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        # Workers started now inherit a deaf ear for Ctrl-C, which is this process's to handle.
        interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        for _ in range(jobs):
            pool.submit(int)
        signal.signal(signal.SIGINT, interrupt)
        try:
            yield pool
        except BaseException:
            # Python 3.11's pool prints a traceback if it breaks while it has cancelled tasks.
            threading.excepthook = lambda _: None
            for worker in multiprocessing.active_children():
                worker.kill()
            raise
    if broken_pipe is not None:
        signal.signal(signal.SIGPIPE, broken_pipe)


def _measured(interval: Interval | None, style: str) -> str:
    if interval is None:
        return "no game was won"
    if interval.low is None:
        return f"{interval.value:{style}} (too few games)"
    return f"{interval.value:{style}} ({interval.low:{style}} to {interval.high:{style}})"


def _table(results: list[Simulation]) -> None:
    rows = [
        ["", *(result.ruleset for result in results)],
        ["first player wins", *(_measured(result.first_wins, ".1%") for result in results)],
        ["draws", *(_measured(result.draws, ".1%") for result in results)],
        ["median shots to win", *(_measured(result.shots_to_win, "g") for result in results)],
    ]
    if shots := [count for result in results for count in result.histogram]:
        step = (max(shots) - min(shots)) // _BINS + 1
        bins = [range(low, low + step) for low in range(min(shots), max(shots) + 1, step)]
        counts = [[sum(r.histogram.get(s, 0) for s in span) for r in results] for span in bins]
        tallest = max(map(max, counts))
        for span, row in zip(bins, counts, strict=True):
            label = f"{span[0]} to {span[-1]}" if step > 1 else f"{span[0]}"
            rows.append(
                [
                    f"  won in {label}",
                    *(f"{'█' * -(-_BAR * k // tallest)} {k}".strip() for k in row),
                ]
            )
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, line in enumerate(rows):
        text = "   ".join(map(str.ljust, line, widths)).rstrip()
        say((text, "" if number else "bold"))
