"""A function that starts each engine, so that its library is imported only when it is tried."""

from typing import TYPE_CHECKING

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.engine import LazyTables

if TYPE_CHECKING:
    from fleetrules.search.backtracking import Backtracking
    from fleetrules.search.beam.engine import BeamEstimator
    from fleetrules.search.chains.engine import MarkovChains
    from fleetrules.search.rejection import Rejection
    from fleetrules.search.solver import Solver
    from fleetrules.search.sweep.engine import Sweep


def backtracking(problem: Problem, budget: Budget, tables: LazyTables) -> "Backtracking":
    from fleetrules.search.backtracking import Backtracking

    return Backtracking(problem, budget, tables)


def clauses(problem: Problem, budget: Budget, tables: LazyTables) -> "Solver":
    from fleetrules.search.solver import Solver

    return Solver(problem, budget, tables)


def sweep(problem: Problem, budget: Budget, tables: LazyTables) -> "Sweep":
    from fleetrules.search.sweep.engine import Sweep

    return Sweep(problem, budget, tables)


def pair_sweep(problem: Problem, budget: Budget, tables: LazyTables) -> "Sweep":
    """The sweep that carries rules on pairs. Without any, that is the plain one."""
    from fleetrules.search.sweep.engine import PairSweep, Sweep

    return (PairSweep if problem.pairs else Sweep)(problem, budget, tables)


def rejection(problem: Problem, budget: Budget, tables: LazyTables) -> "Rejection":
    from fleetrules.search.rejection import Rejection

    return Rejection(problem, budget, tables)


def chains(problem: Problem, budget: Budget, tables: LazyTables) -> "MarkovChains":
    from fleetrules.search.chains.engine import MarkovChains

    return MarkovChains(problem, budget, tables)


def beam(problem: Problem, budget: Budget, tables: LazyTables) -> "BeamEstimator":
    from fleetrules.search.beam.engine import BeamEstimator

    return BeamEstimator(problem, budget, tables)
