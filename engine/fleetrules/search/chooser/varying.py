"""Draws random layouts that are not uniform, as a last resort when no fairer method succeeds."""

import contextlib
import random
from collections.abc import Iterator
from itertools import chain, takewhile

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Choice, Problem
from fleetrules.search.chooser.engines import backtracking, clauses, sweep
from fleetrules.search.chooser.finding import every, find
from fleetrules.search.chooser.schedule import Search, Stage, instead
from fleetrules.search.engine import no_layout, too_few
from fleetrules.search.questions import Varies

# Each allowance is for one layout. Backtracking starts afresh sooner than it digs itself out.
VARY_COMMON: tuple[Stage[Varies], ...] = (Stage("vary", backtracking, 20_000),)
VARY_RARE: tuple[Stage[Varies], ...] = (
    Stage("vary", sweep, 2_400_000, when=lambda s: not s.problem.tested),
    Stage("vary", clauses, 1_250_000, for_tests=3_750_000),
    Stage("vary", backtracking, 500_000, when=instead),
)
# An engine goes on for as long as it succeeds more often than not: a failure costs it a credit,
# and a success earns one. The cap lets a run of failures end it after any run of luck.
_FIRST_CREDIT, _MOST_CREDIT = 3, 10
# So many repeats in a row suggest that few layouts are left to come by chance.
_REPEATS = 50


def varied(problem: Problem, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    """Layouts without end, from engines with their choices shuffled."""
    if problem.obstacle:
        raise no_layout(problem)
    search = Search(problem, budget)
    yield from _by_chance(search, VARY_COMMON, rng)
    if (known := find(problem, budget, backtrack=False)) is None:
        raise no_layout(problem)
    while True:
        yield from _by_chance(search, VARY_RARE, rng)
        yield known


def _by_chance(
    search: Search, schedule: tuple[Stage[Varies], ...], rng: random.Random
) -> Iterator[Choice]:
    for attempt in search.attempts(schedule):
        with attempt as engine:
            credit = _FIRST_CREDIT
            while credit:
                search.budget.check()
                attempt.renew()
                choice = None
                with contextlib.suppress(Exhausted):
                    choice = engine.vary(rng)
                if choice is None:
                    credit -= 1
                else:
                    credit = min(credit + 1, _MOST_CREDIT)
                    yield choice
            raise Exhausted("it failed more often than not")


def distinct(problem: Problem, wanted: int, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    """New layouts by chance while they come readily, and then the rest in order."""
    seen, repeats = set(), 0
    by_chance = takewhile(lambda _: repeats < _REPEATS, varied(problem, rng, budget))
    for choice in chain(by_chance, every(problem, budget)):
        ships = problem.layout(choice)
        repeats = repeats + 1 if ships in seen else 0
        if not repeats:
            seen.add(ships)
            yield choice
    raise too_few(len(seen), wanted)
