"""The engines, and the allowances that they are tried with."""

import math
from importlib import import_module
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.attempts import Attempt
from fleetrules.search.engine import Engine, Question

# Each engine's module and class. It is imported, with its library, when it is first tried.
ENGINES = {
    "backtracking": ("backtracking", "Backtracking"),
    "arithmetic": ("arithmetic", "Arithmetic"),
    "clauses": ("solver", "Solver"),
    "sweep": ("sweep", "Sweep"),
    "pair_sweep": ("sweep", "PairSweep"),
    "rejection": ("rejection", "Rejection"),
    "chains": ("markov", "Markov"),
    "beam": ("beam", "Beams"),
}


def engine_class(name: str) -> type[Engine]:
    module, attribute = ENGINES[name]
    found: type[Engine] = getattr(import_module(f"fleetrules.search.{module}"), attribute)
    return found


class Try(NamedTuple):
    """An engine and its allowance, as `Engine.allow` takes it."""

    engine: str
    steps: float = math.inf
    for_tests: float = math.inf

    def times(self, scale: int) -> "Try":
        return Try(self.engine, self.steps * scale, self.for_tests * scale)

    def at(self, question: Question, problem: Problem, budget: Budget) -> Attempt:
        return Attempt(question, started(self.engine, problem, budget), self.steps, self.for_tests)


_STEPS_A_SECOND = 1_000_000


class Share(NamedTuple):
    """An allowance as a part of the steps that the time-out is worth, up to a most."""

    part: float
    most: float = math.inf

    def of(self, budget: Budget) -> float:
        return min(self.most, self.part * _STEPS_A_SECOND * (budget.timeout or math.inf))


def started(name: str, problem: Problem, budget: Budget) -> Engine:
    return engine_class(name)(problem, budget)


# With more placements, even laying the sweep out takes seconds. On a board that is also wider than
# this both ways, no fleet that needs it could be swept.
MANY_PLACEMENTS, _WIDE = 20_000, 20


def is_vast(problem: Problem) -> bool:
    topology = problem.compiled.topology
    return len(problem.ships) > MANY_PLACEMENTS and min(topology.width, topology.height) > _WIDE
