"""Layouts that are merely varied: the last resort of a sample."""

import contextlib
import math
import random
from collections.abc import Iterator
from itertools import chain, takewhile

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Choice, Problem
from fleetrules.search.attempts import skip
from fleetrules.search.chooser.finding import every, find
from fleetrules.search.chooser.turns import Try
from fleetrules.search.engine import Engine, Question, no_layout, too_few

# Each allowance is for one layout. Backtracking starts afresh sooner than it digs itself out. The
# sweep needs steps only for its first, and the solver has a second or so before it repeats one.
_VARY_ROOMY, _VARY_TIGHT = Try("backtracking", 20_000), Try("sweep", 2_400_000)
_VARY_ANYHOW = Try("clauses", 1_250_000, for_tests=3_750_000)
# Backtracking goes on for as long as it succeeds more often than not: a failure costs it a credit,
# and a success earns one. The cap lets a run of failures end it after any run of luck.
_FIRST_CREDIT, _MOST_CREDIT = 3, 10
# So many repeats in a row suggest that few layouts are left to come by chance.
_REPEATS = 50


def varied(problem: Problem, rng: random.Random, budget: Budget) -> Iterator[Choice]:
    """Layouts without end, from engines with their choices shuffled. Not uniform."""

    def one(engine: Engine, turn: Try) -> Choice | None:
        budget.check()
        engine.allow(turn.steps, turn.for_tests)
        with contextlib.suppress(Exhausted):
            return engine.vary(rng)
        return None

    if problem.obstacle:
        raise no_layout(problem)
    with _VARY_ROOMY.at(Question.VARY, problem, budget) as engine:
        credit = _FIRST_CREDIT
        while credit:
            if (choice := one(engine, _VARY_ROOMY)) is None:
                credit -= 1
            else:
                credit = min(credit + 1, _MOST_CREDIT)
                yield choice
        raise Exhausted("it failed more often than not")
    if (known := find(problem, budget, backtrack=False)) is None:
        raise no_layout(problem)
    if problem.tested:
        skip(Question.VARY, _VARY_TIGHT.engine, "it may not carry every rule")
    else:
        with _VARY_TIGHT.at(Question.VARY, problem, budget) as engine:
            while (choice := engine.vary(rng)) is not None:
                engine.allow(math.inf)
                yield choice
    with _VARY_ANYHOW.at(Question.VARY, problem, budget) as engine:
        while True:
            choice = one(engine, _VARY_ANYHOW)
            yield known if choice is None else choice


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
