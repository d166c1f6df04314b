import random
from collections.abc import Callable
from typing import Annotated, Protocol

from typer import Option

import fleetrules
from fleetrules import InputError, Simulation, limits
from fleetrules.cli import options as o
from fleetrules.cli.columns import flush_left, widest
from fleetrules.cli.output import emit, say, working
from fleetrules.cli.workers import workers
from fleetrules.wording import percent, plural

_BAR, _BINS = 22, 12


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
            help="random, hunt (the default) or odds. Twice: first and second player.",
        ),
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
    timeout: Annotated[
        float, Option("--timeout", metavar="SECONDS", help="For drawing the fleets; 0 for never.")
    ] = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Play seeded games between bots, to see how long and how fair they are."""
    bots = bots or ["hunt"]
    if len(bots) > 2:
        raise InputError("give --bot once for both players, or twice")
    players, seed = (bots[0], bots[-1]), random.randrange(10**6) if seed is None else seed
    results = []
    with workers(jobs) as executor:
        for rules in o.several(rulesets, settings, config):
            with working(f"playing {rules.name}") as progress:
                results.append(
                    fleetrules.simulate(
                        rules,
                        n,
                        seed,
                        bots=players,
                        uniform=o.uniform(exact, any_),
                        executor=executor,
                        timeout=timeout,
                        progress=progress,
                    )
                )
    if as_json:
        for result in results:
            emit(result.to_json())
    else:
        pairing = " against ".join(players)
        say(f"{plural(n, 'game')}, {pairing}, seed {seed}; 95% intervals in brackets\n")
        _table(results)
        for result in results:
            if not result.uniform:
                say(f"\nThe fleets of {result.ruleset} were not uniform but {result.fairness}.")


class _Interval(Protocol):
    @property
    def value(self) -> float: ...

    @property
    def low(self) -> float | None: ...

    @property
    def high(self) -> float | None: ...


def _measured(interval: _Interval | None, shown: Callable[[float], str]) -> str:
    if interval is None:
        return "no game was won"
    if interval.low is None or interval.high is None:
        return f"{shown(interval.value)} (too few games)"
    return f"{shown(interval.value)} ({shown(interval.low)} to {shown(interval.high)})"


def _share(value: float) -> str:
    return f"{percent(value, places=1)}%"


def _table(results: list[Simulation]) -> None:
    rows = [
        ["", *(result.ruleset for result in results)],
        ["first player wins", *(_measured(result.first_wins, _share) for result in results)],
        ["draws", *(_measured(result.draws, _share) for result in results)],
        [
            "median shots to win",
            *(_measured(result.shots_to_win, "{:g}".format) for result in results),
        ],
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
    widths = [widest(column) for column in zip(*rows, strict=True)]
    for number, line in enumerate(rows):
        text = "   ".join(map(flush_left, line, widths)).rstrip()
        say((text, "" if number else "bold"))
