"""Checks that a ruleset which loads can be played: it has a layout, and a game can be won."""

from fleetrules.budget import Budget
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import Problem
from fleetrules.language.evaluate import Scene, closure
from fleetrules.model.terms import Const
from fleetrules.proofs.reachability import BestCase
from fleetrules.search.chooser import find

_NO_WIN = "Nobody could win"


def why_unplayable(compiled: Compiled, budget: Budget) -> str | None:
    """A sentence for a player, or None if nothing stands in the way. Raises Undecided."""
    compiled.prepare(budget)
    problem, shots = Problem.of(compiled, budget), compiled.ruleset.shots
    if (choice := find(problem, budget)) is None:
        return f"The fleet cannot be placed: {problem.obstacle or 'no layout meets the rules'}."
    if shots.limit == 0 or (isinstance(shots.per_turn, Const) and shots.per_turn.value < 1):
        return f"{_NO_WIN}, since nobody gets a shot."
    if shots.limit is not None or shots.actions("win", "lose"):
        return None
    defeat = BestCase(compiled.ruleset).at_best(shots.defeat)
    if closure(defeat, compiled.topology)(Scene(problem.layout(choice))):
        return None
    if defeat.reads and find(problem.demanding([defeat], budget), budget) is not None:
        return None
    return f"{_NO_WIN}, since no play defeats the fleet."
