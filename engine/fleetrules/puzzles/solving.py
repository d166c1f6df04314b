"""Solving a Solitaire puzzle exactly, and then grading it.

A solution is a set of ship cells. Layouts that differ only in how they split or name the same
cells are one solution, since no solver at a desk could tell them apart.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from pydantic import Field

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.given_conditions import contradiction, narrowed, ruleset_for
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.errors import Undecided
from fleetrules.formats.given import Given
from fleetrules.geometry.masks import union
from fleetrules.puzzles.grades import Level, Step
from fleetrules.search import chooser


class Solution(Result):
    """`unique` is null if there is no solution or time ran out, and `reason` then says which.

    `solutions` is null unless they were counted to the end. `unknown` is true if the time ran out
    before all that was asked for, even if a solution was found. JSON has `difficulty` for a unique
    puzzle, `steps` if they were asked for, and `note` if the puzzle names another ruleset.

    `file` and `line` say where the puzzle begins, and `fleet` has the sizes of its own fleet, if it
    brought one; JSON leaves these out.
    """

    solution: Layout | None
    unique: bool | None = None
    solutions: int | None = None
    reason: str = ""
    unknown: bool = False
    difficulty: Level | None = None
    steps: list[Step] | None = None
    note: str | None = None
    file: str = Field(default="", exclude=True)
    line: int = Field(default=1, exclude=True)
    fleet: tuple[int, ...] | None = Field(default=None, exclude=True)

    def to_json(self) -> dict[str, Any]:
        absent = {name for name in ("steps", "note") if getattr(self, name) is None}
        return self.model_dump(
            mode="json", exclude=absent if self.unique else {*absent, "difficulty"}
        )


def solutions(problem: Problem, budget: Budget) -> Iterator[tuple[int, Choice]]:
    """The ship cells of each, with one of its layouts."""
    compiled, seen = problem.compiled, set()
    shapes = [shape.cells for kind in compiled.kinds for shape in kind.orientations]
    alike = not compiled.keeps_apart or len(set(shapes)) < len(shapes)
    for choice in chooser.solutions(problem, budget, by_cells=alike):
        cells = union(problem.ships[index].cells for index in choice)
        if cells not in seen:
            seen.add(cells)
            yield cells, choice


def solve(checker: Checker, given: Given, count: bool, explain: bool, budget: Budget) -> Solution:
    """Raises Undecided if the time runs out before a first solution."""
    from fleetrules.puzzles.reasoning.reasoner import Reasoner
    from fleetrules.puzzles.reasoning.steps import steps

    compiled = ruleset_for(given, checker.compiled)
    checker = checker if compiled is checker.compiled else Checker(compiled)
    found, cells = _searched(checker, given, count, budget)
    if found.unknown or not (found.unique or explain):
        return found
    added: dict[str, Any] = {}
    try:
        reasoner = Reasoner(checker, budget)
        if found.unique:
            added["difficulty"] = reasoner.grade(given, cells)
        if explain:
            added["steps"] = []
            for step in steps(reasoner, given, cells if found.unique else None):
                added["steps"].append(step)
    except Undecided as error:
        late = f"{error} before {'the last step' if explain else 'its grade was known'}"
        added |= {"reason": "; ".join(filter(None, [found.reason, late])), "unknown": explain}
    return found.model_copy(update=added)


def _searched(checker: Checker, given: Given, count: bool, budget: Budget) -> tuple[Solution, int]:
    """Also the ship cells of the solution."""
    reason = contradiction(given, checker.compiled)
    problem = problem_of(checker.compiled, budget)
    found = solutions(narrowed(problem, given), budget) if not reason else iter(())
    if (first := next(found, None)) is None:
        reason = reason or problem.obstacle or "no layout agrees with the hints and the totals"
        return Solution(solution=None, solutions=0 if count else None, reason=reason), 0
    cells, choice = first
    layout, number = Layout(checker.compiled, checker.verified(choice)), 1
    try:
        for _ in islice(found, None if count else 1):
            number += 1
    except Undecided as error:
        unique = False if number > 1 else None
        reason = f"{error}, with {number:,} found"
        return Solution(solution=layout, unique=unique, reason=reason, unknown=True), cells
    return Solution(solution=layout, unique=number == 1, solutions=number if count else None), cells
