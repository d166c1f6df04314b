"""The engines, for tests that force one after another, and a test of uniformity."""

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.arithmetic import Arithmetic
from fleetrules.search.backtracking import Backtracking
from fleetrules.search.beam.engine import BeamEstimator
from fleetrules.search.chains.engine import MarkovChains
from fleetrules.search.engine import lazy_tables
from fleetrules.search.rejection import Rejection
from fleetrules.search.solver import Solver
from fleetrules.search.sweep.engine import PairSweep, Sweep

EXACT = [Backtracking, Solver, Sweep, PairSweep]
ESTIMATORS = [Rejection, MarkovChains, BeamEstimator]
ENGINES = {engine.name: engine for engine in (Arithmetic, *EXACT, *ESTIMATORS)}


def engines_with(method, among=None):
    return [engine.name for engine in among or ENGINES.values() if hasattr(engine, method)]


def started_on(name, problem, **budget):
    budget = Budget(**budget)
    return ENGINES[name](problem, budget, lazy_tables(problem, budget))


def started(name, rules, **budget):
    return started_on(name, Problem.of(rules._compiled, Budget()), **budget)


def looks_uniform(counts, layouts):
    """Chi-squared at the 0.1% level, by the Wilson-Hilferty approximation."""
    expected, freedom = sum(counts) / layouts, layouts - 1
    statistic = sum(
        (n - expected) ** 2 / expected for n in [*counts, *[0] * (layouts - len(counts))]
    )
    return statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3
