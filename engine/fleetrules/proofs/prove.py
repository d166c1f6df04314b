"""`prove`: decides a claim about every valid layout, by searching for a layout that breaks it."""

from typing import Literal

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.culprits import FaultFinder
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model.terms import Term, negated
from fleetrules.search.chooser import find
from fleetrules.search.engine import no_layout


class Proof(Result):
    """Whether a claim holds for every valid layout.

    If it fails, `counterexample` is a layout that breaks it, `reason` says how, and `cells` are the
    cells that the reason is about. Under rules that have no valid layout, every claim fails with no
    counterexample.
    """

    verdict: Literal["holds", "fails", "unknown"]
    counterexample: Layout | None = None
    reason: str = ""
    cells: tuple[str, ...] = ()


def prove(compiled: Compiled, claim: Term, budget: Budget) -> Proof:
    try:
        problem = Problem.of(compiled, budget)
        choice = find(problem.demanding([negated(claim)], budget), budget)
        if choice is None:
            if find(problem, budget) is None:
                return Proof(verdict="fails", reason=str(no_layout(problem)))
            return Proof(verdict="holds")
    except Undecided as error:
        return Proof(verdict="unknown", reason=str(error))
    ships = compiled.derived(Checker).verified(choice)
    scene = Scene(ships)
    if closure(claim, compiled.topology)(scene):
        raise AssertionError("a search found a counterexample on which the claim holds")
    blame = next(FaultFinder(compiled, scene).blame(claim))
    layout, cells = Layout(compiled, ships), compiled.labels.names(blame.cells)
    return Proof(verdict="fails", counterexample=layout, reason=str(blame), cells=cells)
