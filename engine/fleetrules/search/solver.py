"""The engine `clauses`, which has the solver clingo find the layouts of a problem.

clingo learns from each conflict, so it finds layouts that are too rare for the other engines, and
proves that there are none. clauses.py writes its program.
"""

import logging
import math
import random
from collections.abc import Iterator

import clingo

from fleetrules.budget import Exhausted
from fleetrules.compile.problem import Choice
from fleetrules.search.clauses import Encoder, placements_in
from fleetrules.search.engine import ListingEngine, log

# The steps that one conflict costs, and those to fetch one model and test it.
_STEPS_A_CONFLICT, _STEPS_A_MODEL = 25, 100
# The seconds between two looks at the clock while clingo works: too few for a person to notice.
_POLL_SECONDS = 0.05
# A seed alone changes nothing. Random signs make each layout differ from the last, and choosing
# this share of the atoms at random brings in half as many placements again.
_BY_CHANCE = ("--sign-def=rnd", "--rand-freq=0.3")


class Solver(ListingEngine):
    """Encodes the problem anew for each question, and gives clingo's models as layouts.

    clingo counts its conflicts itself, so the allowance of steps applies separately to conflicts
    and to models, and may be spent on each. It runs with its default settings, since no others were
    faster.
    """

    name = "clauses"

    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        return self._models([], by_cells)

    def vary(self, rng: random.Random) -> Choice | None:
        return next(self._models([f"--seed={rng.getrandbits(31)}", *_BY_CHANCE]), None)

    def _models(self, options: list[str], by_cells: bool = False) -> Iterator[Choice]:
        problem, budget = self.problem, self.budget
        if self.left < math.inf:
            options = [*options, f"--solve-limit={round(self.left / _STEPS_A_CONFLICT)}"]
        control = clingo.Control(["--models=0", *options])
        with control.backend() as backend:
            encoder = Encoder(problem, backend, budget)
            tests = self.uncarried = encoder.encode()
            # A model that a test turns down would hide the others on its cells.
            projected = by_cells and not tests and encoder.project_on_cells()
        if projected:
            control.configuration.solve.project = "project"  # type: ignore[union-attr]
        try:
            # Leaving the block cancels the search; `interrupt()` would cancel the next one instead.
            with control.solve(yield_=True, async_=True) as handle:
                while model := self._next_model(handle):
                    self.spend_on_tests(_STEPS_A_MODEL)
                    choice = placements_in(model)
                    if all(test(problem.layout(choice)) for test in tests):
                        yield choice
                if not handle.get().exhausted:
                    raise Exhausted("its steps ran out")
        finally:
            # Reading the statistics takes a millisecond, and no choice rests on them.
            if log.isEnabledFor(logging.INFO):
                conflicts = control.statistics["solving"]["solvers"]["conflicts"]
                self.spent += conflicts * _STEPS_A_CONFLICT

    def _next_model(self, handle: clingo.SolveHandle) -> clingo.Model | None:
        self.budget.check()
        handle.resume()
        while not handle.wait(_POLL_SECONDS):
            self.budget.check()
        return handle.model()
