"""Finds which rules conflict, by searching for layouts under only some of a ruleset's rules."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.repair_search import Reading
from fleetrules.check.violations import names_broken
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import classify
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.search.chooser import find


class Found(NamedTuple):
    """A layout, and the names of the rules that it breaks."""

    ships: Sequence[Placement]
    broken: set[str]


def some_layout(problem: Problem, kept: Collection[str], budget: Budget) -> Found | None:
    """One of the problem's layouts, if it has any. The checker must find `kept` unbroken."""
    choice = find(problem, budget)
    if choice is None:
        return None
    ships = problem.layout(choice)
    broken = names_broken(problem.compiled, Reading(ships))
    if broken & {"board", "fleet", *kept}:
        raise AssertionError(f"a search found a layout that breaks {broken}")
    return Found(ships, broken)


class RuleSubsets:
    """A ruleset's rules, compiled one by one so that any of them can be left out of a search.

    `names` are those of the house rules, after `adjacency` if that keeps ships apart.
    """

    def __init__(self, compiled: Compiled, budget: Budget) -> None:
        self.bare = bare = Problem.bare(compiled)
        rules = compiled.ruleset.rules
        self._conditions = {rule.name: classify(rule.term, bare.grounder, budget) for rule in rules}
        self.names = [*(["adjacency"] if compiled.keeps_apart else []), *self._conditions]

    def under(self, names: Collection[str]) -> Problem:
        """The fleet under just these rules."""
        conditions = [c for name in names for c in self._conditions.get(name, ())]
        return replace(self.bare.adding(conditions), apart="adjacency" in names)

    def smallest_conflict(
        self, budget: Budget, narrowed: Callable[[Problem], Problem] = lambda problem: problem
    ) -> list[str]:
        """The fewest rules that leave no layout, given that all of them leave none.

        Such a set has a rule that each layout breaks. So the smallest set that does that for the
        layouts found so far is tried, and either has no layout or gives one more.
        """
        breaks: list[set[str]] = []

        def hitting(size: int, chosen: frozenset[str]) -> frozenset[str] | None:
            budget.check()
            missed = min((b for b in breaks if not b & chosen), key=len, default=None)
            if missed is None or size == 0:
                return chosen if missed is None else None
            tries = (hitting(size - 1, chosen | {name}) for name in sorted(missed))
            return next((found for found in tries if found is not None), None)

        size = 0
        while True:
            chosen = hitting(size, frozenset())
            if chosen is None:
                size += 1
                continue
            names = [name for name in self.names if name in chosen]
            found = None
            if names != self.names:
                found = some_layout(narrowed(self.under(names)), names, budget)
            if found is None:
                return names
            breaks.append(found.broken)
