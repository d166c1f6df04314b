"""`simulate`: many games between bots, under one ruleset or several."""

import contextlib
import json
import os
import random
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any, TextIO, TypedDict, Unpack, overload

from fleetrules import limits
from fleetrules.api.given_fleets import Boards
from fleetrules.api.rules import Rules, Seconds
from fleetrules.api.varying import VariedRules, Vary, variants
from fleetrules.budget import Budget, Progress
from fleetrules.errors import Impossible, InputError, Undecided
from fleetrules.files import replacing
from fleetrules.flags import flag
from fleetrules.play.bots import Bot
from fleetrules.simulation.dealing import GivenFleets, RandomFleets
from fleetrules.simulation.entrants import Entrant, entrant_of
from fleetrules.simulation.plan import Plan, plan_of, replaying
from fleetrules.simulation.playing import BotError
from fleetrules.simulation.results import Simulation, simulation_of, variations
from fleetrules.simulation.running import run
from fleetrules.wording import assignment, shorten

Bots = str | Bot | Sequence[str | Bot]
GamesFile = str | os.PathLike[str] | TextIO
Write = Callable[[str], object]

# A seed that the caller leaves to chance is below this, so that it is short enough to type again.
_RANDOM_SEEDS = 10**6


class SimulateOptions(TypedDict, total=False):
    """The keyword arguments that all overloads of `simulate` share."""

    bots: Bots
    swap: bool
    solo: bool
    fleets: Any
    games: GamesFile | None
    replay: int | None
    uniform: bool | None
    executor: Executor | None
    timeout: Seconds
    progress: Progress | None


@overload
def simulate(
    rules: Rules,
    n: int = ...,
    seed: int | None = ...,
    *,
    vary: None = ...,
    **options: Unpack[SimulateOptions],
) -> Simulation: ...


@overload
def simulate(
    rules: Rules | Sequence[Rules],
    n: int = ...,
    seed: int | None = ...,
    *,
    vary: Vary,
    **options: Unpack[SimulateOptions],
) -> list[Simulation]: ...


@overload
def simulate(
    rules: Sequence[Rules],
    n: int = ...,
    seed: int | None = ...,
    *,
    vary: None = ...,
    **options: Unpack[SimulateOptions],
) -> list[Simulation]: ...


def simulate(
    rules: Rules | Sequence[Rules],
    n: int = 200,
    seed: int | None = None,
    *,
    bots: Bots = "hunt",
    swap: bool = False,
    solo: bool = False,
    fleets: Any = None,
    games: GamesFile | None = None,
    vary: Vary | None = None,
    replay: int | None = None,
    uniform: bool | None = None,
    executor: Executor | None = None,
    timeout: Seconds = limits.TIMEOUT,
    progress: Progress | None = None,
) -> Simulation | list[Simulation]:
    """Play `n` games between bots, to see how fair the rules are or which bot is the better.

    The result is a `Simulation`, or a list of them if `rules` is a list or `vary` is given.
    docs/simulation.md explains the options and the figures.

    - `bots` is one bot for all seats, or one for each seat or each team. A bot is a function, a
      built-in's name, or `"module:function"`.
    - `swap` plays the same fleets once for each bot, and moves the bots on by a seat each time.
    - `solo` lets one bot, or each of two, sink the same fleets alone.
    - `fleets` are boards to use in place of random ones, or the path of their file. Text that names
      a file is taken as a path, so wrap text from someone else in an `io.StringIO`.
    - `games` is a path or an open text file, which gets a line of JSON for each game.
    - `vary` is such as `"extra=0..3"` or `{"extra": range(4)}`. It gives a `Variation` for each
      value of that param, setting or kind's count.
    - `replay` is the seed of the one game to play.
    - `uniform` and `timeout` are for drawing the fleets, as in `Rules.sample`.
    - `executor` is a `concurrent.futures.Executor` in which to play. The figures are the same with
      any executor, or none.
    - `progress` is called now and then with the share of the games that are done.

    It raises `Impossible` if a game does not end, and `BotError` if a bot of your own fails.
    """
    rulesets = list(rules) if isinstance(rules, Sequence) else [rules]
    if not all(isinstance(each, Rules) for each in rulesets):
        raise InputError("`simulate` takes rules as `load` gives them, or a list of those")
    if fleets is not None and uniform is not None:
        raise InputError(
            "given fleets are not drawn, so they go with neither `--exact` nor `--any` "
            "(in the library, `uniform=`)"
        )
    listed = bots if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]
    entrants = list(map(entrant_of, listed))
    budget = Budget.of(timeout, progress=progress)
    groups = variants(rulesets, vary)
    every = [variant for group in groups for variant in group]
    plans = _plans(every, entrants, n, seed, flag("swap", swap), flag("solo", solo), replay)
    with _writing(games, _inputs(rulesets, fleets, entrants)) as write:
        # All boards are checked under all rules before the first game is played.
        dealers = _dealers(every, plans, fleets, uniform, budget)
        found = []
        for at, (variant, dealer) in enumerate(zip(every, dealers, strict=True)):
            plan = plans[at]._replace(lists_games=games is not None)
            report = partial(_report, budget, at, len(every))
            found.append(_simulation(variant, plan, dealer, executor, report, write))
    if isinstance(rules, Rules) and vary is None:
        return found[0]
    return list(_with_values(groups, iter(found)))


def _plans(
    every: Sequence[VariedRules],
    bots: Sequence[Entrant],
    n: int,
    seed: int | None,
    swap: bool,
    solo: bool,
    replay: int | None,
) -> list[Plan]:
    """For each of the rulesets, the plan of its games. All have the same seed."""
    shared = random.randrange(_RANDOM_SEEDS) if seed is None else seed
    plans = [
        plan_of(each.rules._compiled.ruleset.shots, _title(each), bots, n, shared, swap, solo)
        for each in every
    ]
    if replay is None:
        return plans
    plans = replaying(plans, replay)
    if seed not in (None, its_seed := plans[0].seed):
        raise InputError(f"the game with the seed {replay} is one of seed {its_seed}, not {seed}")
    return plans


def _dealers(
    every: Sequence[VariedRules],
    plans: Sequence[Plan],
    fleets: Any,
    uniform: bool | None,
    budget: Budget,
) -> Sequence[RandomFleets | GivenFleets]:
    """For each of the rulesets, the source of its games' fleets."""
    if fleets is None:
        return [RandomFleets(variant.rules._compiled, uniform, budget) for variant in every]
    boards = Boards(fleets)
    return [boards.fleets(each.rules, _title(each), plans[0].seed, budget) for each in every]


def _title(variant: VariedRules) -> str:
    name = variant.rules.name
    return f"{name} with {assignment(*variant.varied)}" if variant.varied else name


def _report(budget: Budget, finished: int, simulations: int, share: float) -> None:
    budget.report((finished + share) / simulations)


def _simulation(
    variant: VariedRules,
    plan: Plan,
    dealer: RandomFleets | GivenFleets,
    executor: Executor | None,
    progress: Progress,
    write: Write,
) -> Simulation:
    compiled = variant.rules._compiled
    heading: dict[str, Any] = {"ruleset": variant.rules.name}
    if variant.varied:
        heading["varied"], heading["value"] = variant.varied

    def log(game: dict[str, Any]) -> None:
        write(json.dumps(heading | game) + "\n")

    try:
        tally = run(compiled, plan, dealer.deals(plan), executor, progress, log)
    except (BotError, Impossible, Undecided) as error:
        if variant.varied:
            error.args = (f"with {assignment(*variant.varied)}, {error}",)
        raise
    return simulation_of(compiled.ruleset, plan, dealer, tally)


def _with_values(
    groups: list[list[VariedRules]], found: Iterator[Simulation]
) -> Iterator[Simulation]:
    """The simulations in order. Each ruleset that was varied has its own fairest value."""
    for group in groups:
        if varied := [variant.varied for variant in group if variant.varied]:
            yield from variations(varied[0][0], [(value, next(found)) for _, value in varied])
        else:
            yield next(found)


def _inputs(rulesets: Sequence[Rules], fleets: Any, bots: Sequence[Entrant]) -> list[Any]:
    """The files that the simulation reads, which it must not overwrite. Some items are no paths."""
    rule_files = [source.path for rules in rulesets for source in rules._recipe.sources]
    boards = fleets if isinstance(fleets, str | os.PathLike) else getattr(fleets, "name", None)
    return [boards, *rule_files, *(bot.file for bot in bots)]


@contextlib.contextmanager
def _writing(games: GamesFile | None, inputs: Sequence[Any]) -> Iterator[Write]:
    """Gives a function that writes to `games`. A named file is replaced only if all goes well."""
    if isinstance(games, str | os.PathLike):
        if any(_is_same_file(games, path) for path in inputs):
            raise InputError(
                f"{games} is read by this simulation, and would be lost; "
                "write the games to another file"
            )
        with replacing(Path(games)) as write:
            yield write
    elif games is None:
        yield lambda _: None
    elif hasattr(games, "write"):
        yield games.write
    else:
        raise InputError(
            f"`games` is a file to write, not {shorten(repr(games))}; the number of games is `n`"
        )


def _is_same_file(path: str | os.PathLike[str], other: Any) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return isinstance(other, str | os.PathLike) and os.path.samefile(path, other)
    return False
