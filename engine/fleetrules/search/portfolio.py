"""Finding layouts with whichever engine suits, so that callers pick none."""

import contextlib
import math
import random
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Impossible, Undecided, plural

if TYPE_CHECKING:
    from fleetrules.search.backtracking import Backtracking

# The first tries are bounded in steps, not seconds, so the same question gets the same answer.
_STEPS, _CONFLICTS, _EDGES = 3_000, 3_000, 25_000_000
_DRY_STEPS = 30_000


def no_layout(problem: Problem) -> Impossible:
    name = problem.compiled.ruleset.name
    if problem.is_given:
        return Impossible(f"impossible under {name}: no layout agrees with the given board")
    return Impossible(f"{name} is impossible: {problem.obstacle or 'no layout meets the rules'}")


def too_few(found: int, wanted: int) -> Impossible:
    return Impossible(f"the rules allow only {plural(found, 'different layout')}, not {wanted:,}")


def _backtracking(problem: Problem, budget: Budget) -> "Backtracking":
    from fleetrules.search.backtracking import Backtracking

    return Backtracking(problem, budget)


def by_clauses(
    problem: Problem, budget: Budget, steps: float = math.inf, seed: int | None = None
) -> Iterator[Choice]:
    from fleetrules.search import clauses

    return clauses.layouts(problem, budget, steps, seed)


def _by_frontier(problem: Problem, budget: Budget, edges: float) -> Choice | None:
    """Tight packings, which defeat both solvers, leave the sweep few states."""
    import numpy as np

    from fleetrules.search.arrays import Tables
    from fleetrules.search.frontier import Frontier

    frontier = Frontier(problem, budget, keep=True)
    total = frontier.run(edges)
    if not total:
        return None
    tried = min(total, 20_000 if frontier.residual else 1)
    ranks = [total * number // tried for number in range(tried)]
    batch = frontier.unrank(np.array(ranks, np.uint64 if total < 1 << 64 else object))
    valid = batch[Tables(problem).tested(batch, frontier.residual, budget)].tolist()
    if not valid and tried < total:
        raise Exhausted("the sweep cannot carry every rule")
    choice: Choice | None = valid[0] if valid else None
    return choice


def find(problem: Problem, budget: Budget, backtrack: bool = True) -> Choice | None:
    """A layout, or None if there is none. Raises Undecided if the time runs out."""
    if problem.obstacle:
        return None
    tries: list[Callable[[], Choice | None]] = [
        lambda: next(_backtracking(problem, budget.share(0.3, 3)).layouts(_STEPS), None),
        lambda: next(by_clauses(problem, budget.share(0.8), _CONFLICTS), None),
        lambda: _by_frontier(problem, budget.share(0.5), _EDGES),
        lambda: next(by_clauses(problem, budget.share(0.3, 10)), None),
        lambda: _by_frontier(problem, budget.share(0.7), math.inf),
    ]
    for attempt in tries[not backtrack :]:
        with contextlib.suppress(Undecided):
            return attempt()
        budget.check()
    return next(by_clauses(problem, budget), None)


def every(problem: Problem, budget: Budget) -> Iterator[Choice]:
    """Each layout once, by backtracking unless that cannot even find the first."""
    return chain.from_iterable(_streams(problem, budget))


def _streams(problem: Problem, budget: Budget) -> Iterator[Iterator[Choice]]:
    search = _backtracking(problem, budget)
    # Backtracking is fast where layouts are dense, and a first one soon is the sign of that.
    layouts = search.layouts(_STEPS if problem.is_puzzle_like else _DRY_STEPS)
    try:
        first = next(layouts, None)
    except Exhausted:
        if find(problem, budget, backtrack=False) is not None:
            yield by_clauses(problem, budget)
        return
    if first is not None:
        search.steps = math.inf
        yield chain([first], layouts)


def varied(problem: Problem, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    """Layouts without end, from the solvers with their choices shuffled. Not uniform."""
    search, credit = _backtracking(problem, budget), 3
    # For as long as backtracking succeeds more often than not.
    while credit:
        choice = None
        with contextlib.suppress(Exhausted):
            choice = next(search.layouts(1_000, rng), None)
        credit = credit - 1 if choice is None else min(credit + 1, 10)
        budget.check()
        if choice is not None:
            yield choice
    known = find(problem, budget, backtrack=False)
    if known is None:
        raise no_layout(problem)
    with contextlib.suppress(Exhausted):
        yield from _varied_by_frontier(problem, rng, budget)
    while True:
        try:
            yield next(by_clauses(problem, budget, 50_000, rng.getrandbits(31)))
        except Exhausted:
            yield known


def _varied_by_frontier(problem: Problem, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    import numpy as np

    from fleetrules.search.arrays import below
    from fleetrules.search.frontier import Frontier

    if problem.tested:
        return
    frontier, chance = (
        Frontier(problem, budget, keep=True),
        np.random.default_rng(rng.getrandbits(64)),
    )
    total = frontier.run(_EDGES * 2)
    while not frontier.residual:
        yield from frontier.unrank(below(chance, total, 500)).tolist()
