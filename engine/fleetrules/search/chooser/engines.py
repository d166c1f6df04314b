"""A function that starts each engine, so that its library is imported only when it is tried.

One whose library some platforms lack says so with `_require`, and the chooser then goes without it.
"""

import importlib
from typing import TYPE_CHECKING

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.engine import LazyTables

if TYPE_CHECKING:
    from fleetrules.search.backtracking import Backtracking, Restarts
    from fleetrules.search.beam.engine import BeamEstimator
    from fleetrules.search.chains.engine import MarkovChains
    from fleetrules.search.rejection import Rejection
    from fleetrules.search.solver import Solver
    from fleetrules.search.sweep.engine import Sweep


class Unavailable(Exception):
    """An engine cannot start here. The text is what it lacks, in words for a user."""


def _require(library: str, what: str) -> None:
    try:
        importlib.import_module(library)
    except ImportError:
        raise Unavailable(what) from None


def backtracking(problem: Problem, budget: Budget, tables: LazyTables) -> "Backtracking":
    from fleetrules.search.backtracking import Backtracking

    return Backtracking(problem, budget, tables)


def restarts(problem: Problem, budget: Budget, tables: LazyTables) -> "Restarts":
    from fleetrules.search.backtracking import Restarts

    return Restarts(problem, budget, tables)


def clauses(problem: Problem, budget: Budget, tables: LazyTables) -> "Solver":
    # It has no build for WebAssembly.
    _require("clingo", "the solver clingo")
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
