"""Solves a Solitaire puzzle exactly, and says whether the solution is the only one.

A solution is a set of ship cells. Layouts that differ only in how they split or name the same
cells are one solution, since a person who solves the puzzle could not tell them apart.

Grading takes about as long as solving, and many callers never look at the grade. So it waits until
it is read, and then gets the time that solving left over.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.given_conditions import contradiction, narrowed, ruleset_for
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.errors import Undecided
from fleetrules.formats.given import Given
from fleetrules.geometry.masks import union
from fleetrules.puzzles.solution import Grade, Solution
from fleetrules.search import chooser
from fleetrules.wording import shorten


def solve(compiled: Compiled, given: Given, count: bool, explain: bool, budget: Budget) -> Solution:
    """Raises Undecided if the time runs out before a first solution."""
    own = ruleset_for(given, compiled)
    found, cells = _searched(own, given, count, budget)
    found = with_origin(found, compiled, given)
    if explain and not found.unknown:
        return _with_steps(found, own, given, cells, budget)
    if found.unique:
        return found._graded_later(partial(_grade, own, given, cells, budget, budget.left))
    return found


def solutions(problem: Problem, budget: Budget) -> Iterator[tuple[int, Choice]]:
    """The ship cells of each solution, with one of the layouts on them."""
    compiled, seen = problem.compiled, set()
    shapes = [shape.cells for kind in compiled.kinds for shape in kind.orientations]
    may_share_cells = not compiled.keeps_apart or len(set(shapes)) < len(shapes)
    for choice in chooser.solutions(problem, budget, by_cells=may_share_cells):
        cells = union(ship.cells for ship in problem.layout(choice))
        if cells not in seen:
            seen.add(cells)
            yield cells, choice


def with_origin(found: Solution, compiled: Compiled, given: Given) -> Solution:
    """A copy that says where the puzzle came from, and what rules it brought or named."""
    sizes = tuple(len(shape.cells) for shape in given.fleet) if given.fleet else None
    note = note_on(compiled, given)
    return found.model_copy(
        update={"file": given.file, "line": given.line, "fleet": sizes, "note": note}
    )


def note_on(compiled: Compiled, given: Given) -> str | None:
    """A remark for the user, if the puzzle says that it is for another ruleset than this."""
    ruleset = compiled.ruleset
    if given.fleet or given.ruleset in ("", ruleset.full_name):
        return None
    if given.ruleset == ruleset.title and not ruleset.layout_settings:
        return None
    return f"this puzzle is for the ruleset {shorten(given.ruleset, 200)}, not {ruleset.full_name}"


def _searched(
    compiled: Compiled, given: Given, count: bool, budget: Budget
) -> tuple[Solution, int]:
    """What the search alone can say, and the ship cells of the first solution."""
    reason = contradiction(given, compiled)
    problem = problem_of(compiled, budget)
    found = solutions(narrowed(problem, given), budget) if not reason else iter(())
    if (first := next(found, None)) is None:
        reason = reason or problem.obstacle or "no layout agrees with the hints and the totals"
        return Solution(solution=None, solutions=0 if count else None, reason=reason), 0
    cells, choice = first
    layout, number = Layout(compiled, compiled.derived(Checker).verified(choice)), 1
    try:
        for _ in islice(found, None if count else 1):
            number += 1
    except Undecided as error:
        unique = False if number > 1 else None
        reason = f"{error}, with {number:,} found"
        return Solution(solution=layout, unique=unique, reason=reason, unknown=True), cells
    return Solution(solution=layout, unique=number == 1, solutions=number if count else None), cells


def _grade(compiled: Compiled, given: Given, cells: int, budget: Budget, seconds: float) -> Grade:
    """Grades a unique puzzle within so many seconds from now, in place of the budget's deadline."""
    from fleetrules.puzzles.reasoning.reasoner import Reasoner

    budget = replace(budget, deadline=time.monotonic() + seconds)
    try:
        return Reasoner(compiled, budget).grade(given, cells), ""
    except Undecided as error:
        return None, f"{error} before its grade was known"


def _with_steps(
    found: Solution, compiled: Compiled, given: Given, cells: int, budget: Budget
) -> Solution:
    """A copy with the grade and the steps, or with as much of them as there was time for."""
    from fleetrules.puzzles.reasoning.reasoner import Reasoner
    from fleetrules.puzzles.reasoning.steps import steps

    added: dict[str, Any] = {}
    try:
        reasoner = Reasoner(compiled, budget)
        if found.unique:
            added["difficulty"] = reasoner.grade(given, cells)
        added["steps"] = []
        for step in steps(reasoner, given, cells if found.unique else None):
            added["steps"].append(step)
    except Undecided as error:
        reasons = filter(None, [found.reason, f"{error} before the last step"])
        added |= {"reason": "; ".join(reasons), "unknown": True}
    return found.model_copy(update=added)
