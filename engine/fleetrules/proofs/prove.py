"""Claims about every valid layout."""

from typing import Literal

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.culprits import FaultFinder
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model.terms import Term, negated
from fleetrules.search.chooser import find
from fleetrules.search.engine import no_layout


class Proof(Result):
    """A claim about an impossible ruleset fails, with no counterexample.

    `cells` are those of the counterexample that the `reason` is about.
    """

    verdict: Literal["holds", "fails", "unknown"]
    counterexample: Layout | None = None
    reason: str = ""
    cells: tuple[str, ...] = ()


def prove(checker: Checker, claim: Term, budget: Budget) -> Proof:
    compiled = checker.compiled
    try:
        problem = Problem.of(compiled, budget)
        choice = find(problem.demanding([negated(claim)], budget), budget)
        if choice is None:
            if find(problem, budget) is None:
                return Proof(verdict="fails", reason=str(no_layout(problem)))
            return Proof(verdict="holds")
    except Undecided as error:
        return Proof(verdict="unknown", reason=str(error))
    ships = checker.verified(choice)
    scene = Scene(ships)
    if closure(claim, compiled.topology)(scene):
        raise AssertionError("a search found a counterexample on which the claim holds")
    blame = next(FaultFinder(compiled, scene).blame(claim))
    layout, cells = Layout(compiled, ships), compiled.labels.names(blame.cells)
    return Proof(verdict="fails", counterexample=layout, reason=str(blame), cells=cells)
