"""`prove`: decides a claim about every valid layout, by searching for a layout that breaks it."""

from typing import Literal

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.culprits import Blame, FaultFinder, Place
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.errors import Undecided
from fleetrules.json_schema import always_sent
from fleetrules.language.evaluate import Scene, closure, spoken
from fleetrules.model.terms import Term, negated
from fleetrules.search.chooser import find
from fleetrules.search.engine import no_layout
from fleetrules.wording import listing, shorten

# A longer quotation from a claim would bury the value that follows it.
_CHARACTERS_QUOTED = 60


class Proof(Result):
    """The answer to whether a claim holds for every valid layout.

    Attributes:
        verdict: Whether it holds. It is `"unknown"` if no search could settle it.
        counterexample: A layout that breaks it. Under rules that have no valid layout, every claim
            fails with no counterexample.
        reason: How it fails, or why the answer is unknown.
        cells: The cells of the counterexample that the reason is about.
    """

    # The server leaves this out if it has to stop the search by force.
    model_config = always_sent(but=("cells",))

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
    return Proof(
        verdict="fails", counterexample=layout, reason=_reason(compiled, blame), cells=cells
    )


def _reason(compiled: Compiled, blame: Blame) -> str:
    """Why the claim fails. It quotes the claim, since its reader is the author who wrote that."""
    who, found = [], []
    for fault in blame.faults:
        who += [_name(compiled, value) for value in (*fault.bound.values(), *fault.named)]
        for part, value in fault.values or [(fault.term, spoken(fault.is_true))]:
            found.append(f"`{shorten(part.span.one_line, _CHARACTERS_QUOTED)}` is {value}")
    values = " and ".join(dict.fromkeys(found))
    return f"{listing(list(dict.fromkeys(who)))}, where {values}" if who else values


def _name(compiled: Compiled, value: Placement | Place) -> str:
    if isinstance(value, Placement):
        return compiled.describe(value)
    if not value.cells:
        return "a place with no cells"
    regions = (f"`{name}`" for name, at in compiled.ruleset.regions.items() if at == value.cells)
    return value.line or next(regions, compiled.labels.describe(value.cells))
