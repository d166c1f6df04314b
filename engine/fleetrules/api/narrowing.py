"""Narrows a search to the layouts that agree with the `given` argument of calls such as `count`.

A caller may give a partly known board, some ships, or a player's view of a game.
"""

from typing import Any, NamedTuple

from fleetrules.api.inputs import known_of
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.given_conditions import narrowed, ruleset_for
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.errors import InputError
from fleetrules.formats.given import Given
from fleetrules.formats.known import Known
from fleetrules.formats.marks import Marks
from fleetrules.layouts.placing import with_ships
from fleetrules.play.view import View
from fleetrules.play.view_conditions import problem_given
from fleetrules.puzzles.solving import note_on


class Read(NamedTuple):
    """A `given` that `Rules.read_given` has read, to be passed to several methods.

    Attributes:
        has_own_fleet: Whether it is a puzzle with a fleet of its own, which then replaces the
            rules.
        note: A remark that it names another ruleset, or None.
    """

    known: Known
    has_own_fleet: bool
    note: str | None


def read_given(source: Any, checker: Checker) -> Read:
    if isinstance(source, Read):
        return source
    if isinstance(source, View):
        raise InputError("a view needs no reading; pass it as `given` as it is")
    known = known_of(checker.notation._replace(is_partial=True), source)
    grid = known.cells
    note = note_on(checker.compiled, grid) if grid else None
    return Read(known, bool(grid and grid.fleet), note)


class Narrowed(NamedTuple):
    """The problem left, and a checker for its rules, which a view or a puzzle may bring."""

    checker: Checker
    problem: Problem
    # The cells of the ships that are given.
    taken: int = 0
    grid: Given | None = None


def narrowed_by(given: Any, checker: Checker, budget: Budget) -> Narrowed:
    """`checker` has the rules that the caller asked under, and the marks to read `given` by."""
    if given is None:
        return Narrowed(checker, problem_of(checker.compiled, budget))
    grid, ships = read_given(given, checker).known
    compiled = ruleset_for(grid, checker.compiled) if grid else checker.compiled
    own = checker if compiled is checker.compiled else compiled.derived(Checker)
    problem, taken = problem_of(own.compiled, budget), 0
    if grid:
        problem = narrowed(problem, grid)
    if ships:
        problem, taken = with_ships(own, problem, ships, budget)
    return Narrowed(own, problem, taken, grid)


def narrowed_by_view(view: View, compiled: Compiled, marks: Marks, budget: Budget) -> Narrowed:
    """A view is about one sea, whose fleet is meant even if the rules name no player."""
    problem = problem_given(view, compiled, budget)
    asked, seen = compiled.ruleset, problem.compiled.ruleset
    if asked.fleets_differ and asked.player not in (None, seen.player):
        raise InputError(
            f"this view is of the fleet of {seen.whose}, but the rules were chosen for "
            f"{asked.whose}; a view names its own sea, so it needs no `for_player`"
        )
    return Narrowed(Checker(problem.compiled, marks), problem)
