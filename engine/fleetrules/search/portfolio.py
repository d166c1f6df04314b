"""Finding layouts with whichever engine suits, so that callers pick none."""

import contextlib
import math
import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from typing import TYPE_CHECKING

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import General
from fleetrules.compile.problem import Choice, Problem
from fleetrules.errors import Impossible
from fleetrules.search.attempts import attempt
from fleetrules.wording import plural

if TYPE_CHECKING:
    from fleetrules.search.backtracking import Backtracking

# Tries are bounded in steps, never in seconds, so the same question gets the same answer.
# A first try takes about a second on an ordinary board, and a second one about ten.
_STEPS, _PAIRS, _CONFLICTS, _EDGES = 3_000, 500_000, 3_000, 25_000_000
_MORE_CONFLICTS, _MORE_EDGES = 60_000, 400_000_000
_DRY_STEPS = 30_000
# Enough for the first tries of both solvers.
_CANDIDATES = _STEPS + _CONFLICTS


def no_layout(problem: Problem) -> Impossible:
    name = problem.compiled.ruleset.name
    if problem.is_given:
        return Impossible(f"impossible under {name}: no layout agrees with the given board")
    return Impossible(f"{name} is impossible: {problem.obstacle or 'no layout meets the rules'}")


def too_few(found: int, wanted: int) -> Impossible:
    return Impossible(f"the rules allow only {plural(found, 'different layout')}, not {wanted:,}")


def _backtracking(problem: Problem, budget: Budget, most_pairs: float = math.inf) -> "Backtracking":
    from fleetrules.search.backtracking import Backtracking

    return Backtracking(problem, budget, most_pairs)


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


def _try_each(problem: Problem, budget: Budget, backtrack: bool) -> Choice | None:
    """Each engine for a bounded number of steps. Raises Exhausted if none settles it."""
    if problem.obstacle:
        return None
    if backtrack:
        with attempt("find", "backtracking"):
            return next(_backtracking(problem, budget, _PAIRS).layouts(_STEPS), None)
    with attempt("find", "clauses"):
        return next(by_clauses(problem, budget, _CONFLICTS), None)
    with attempt("find", "sweep"):
        return _by_frontier(problem, budget, _EDGES)
    return next(by_clauses(problem, budget, _MORE_CONFLICTS), None)


def find(problem: Problem, budget: Budget, backtrack: bool = True) -> Choice | None:
    """A layout, or None if there is none. Raises Undecided if the time runs out."""
    with contextlib.suppress(Exhausted):
        return _try_each(problem, budget, backtrack)
    with contextlib.suppress(Exhausted):
        return _by_frontier(problem, budget, _MORE_EDGES)
    return next(by_clauses(problem, budget), None)


def find_readily(problem: Problem, budget: Budget) -> Choice | None:
    """For a caller with another way to go: None also where a layout is hard to come by."""
    candidates = count()

    def counted(_: object) -> bool:
        if next(candidates) >= _CANDIDATES:
            raise Exhausted("too many layouts were turned down")
        return True

    # It comes first, so it sees each layout that the other tests may turn down.
    conditions = (General(counted, lambda _: None), *problem.conditions)
    with contextlib.suppress(Exhausted):
        return _try_each(replace(problem, conditions=conditions), budget, backtrack=True)
    return None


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
