"""What a caller gives of a layout, as the problem that is left."""

from typing import Any, NamedTuple

from fleetrules.api.inputs import known_of
from fleetrules.api.solving import note_on
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.given_conditions import narrowed, ruleset_for
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.formats.given import Given
from fleetrules.formats.known import Known
from fleetrules.layouts.placing import with_ships
from fleetrules.play.view import View
from fleetrules.play.view_conditions import problem_given


class Read(NamedTuple):
    """What is given, once it is read. A `note` says that it names another ruleset."""

    known: Known
    has_own_fleet: bool
    note: str | None


def read_given(source: Any, checker: Checker) -> Read:
    if isinstance(source, Read):
        return source
    known = known_of(checker.notation._replace(is_partial=True), source)
    grid = known.cells
    return Read(known, bool(grid and grid.fleet), note_on(checker, grid) if grid else None)


class Narrowed(NamedTuple):
    """A view or a puzzle may bring rules of its own, and `checker` is for those."""

    checker: Checker
    problem: Problem
    # The cells of the ships that are given.
    taken: int = 0
    grid: Given | None = None


def narrowed_by(given: Any, checker: Checker, budget: Budget) -> Narrowed:
    def checker_for(compiled: Compiled) -> Checker:
        return checker if compiled is checker.compiled else Checker(compiled)

    if given is None:
        return Narrowed(checker, problem_of(checker.compiled, budget))
    if isinstance(given, View):
        problem = problem_given(given, checker.compiled, budget)
        return Narrowed(checker_for(problem.compiled), problem)
    grid, ships = read_given(given, checker).known
    own = checker_for(ruleset_for(grid, checker.compiled)) if grid else checker
    problem, taken = problem_of(own.compiled, budget), 0
    if grid:
        problem = narrowed(problem, grid)
    if ships:
        problem, taken = with_ships(own, problem, ships, budget)
    return Narrowed(own, problem, taken, grid)
