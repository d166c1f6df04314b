"""Grades a puzzle by solving it with the easiest step that there is, again and again.

The grade is the level of the hardest step that it took.

A *trial* supposes that one cell is a ship or is water, and goes on by easy and medium steps. If it
ends in a contradiction, the cell is the other. Trials are never nested: a puzzle that needs more
takes search.
"""

from collections.abc import Iterator

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import problem_of
from fleetrules.formats.board import Marked
from fleetrules.formats.given import Given
from fleetrules.geometry.masks import bits
from fleetrules.puzzles.grades import LEVELS, Level
from fleetrules.puzzles.reasoning.house_rules import HouseRules
from fleetrules.puzzles.reasoning.notes import Deduction, Notes, Why
from fleetrules.puzzles.reasoning.sites import sites_of
from fleetrules.puzzles.reasoning.techniques import EASY, MEDIUM, Techniques, totals


class Reasoner:
    """Takes steps of reasoning on the puzzles of one ruleset. `Notes` hold each puzzle's state."""

    def __init__(self, compiled: Compiled, budget: Budget) -> None:
        self._checker, self._budget = compiled.derived(Checker), budget
        self._problem = problem_of(compiled, budget)
        self._sites = sites_of(self._problem, budget)
        self._rules = HouseRules(self._problem, self._sites, budget)
        # Every technique that needs no trial, the easiest first.
        self.direct: Techniques = {**EASY, **MEDIUM, Why.FINISHED: self._finished}
        # These settle the same cells sooner: medium steps do all that easy ones on ship cells do.
        self._quick: Techniques = {Why.TOTAL: totals, **MEDIUM, Why.FINISHED: self._finished}

    def notes(self, given: Given) -> Notes:
        return Notes(self._problem, self._sites, self._rules, given)

    def _finished(self, notes: Notes) -> Iterator[Deduction]:
        """A contradiction, if every cell is settled and the board is invalid."""
        if not (notes.unknown or self._checker.is_valid(Marked(notes.ships).plain(), self._budget)):
            yield Deduction(Why.FINISHED, fails=True)

    def next_step(self, notes: Notes, techniques: Techniques) -> Deduction | None:
        self._budget.check()
        for technique in techniques.values():
            for deduction in technique(notes):
                return deduction
        return None

    def again(self, notes: Notes, step: Deduction) -> Deduction | None:
        """The same sort of step on the same subject, if these notes allow it."""
        self._budget.check()
        return next((d for d in self.direct[step.why](notes) if d.subject == step.subject), None)

    def run(self, notes: Notes, techniques: Techniques) -> list[Deduction]:
        """Takes steps until there are none, or one fails."""
        taken = []
        while deduction := self.next_step(notes, techniques):
            taken.append(deduction)
            if deduction.fails:
                break
            notes.take(deduction)
        return taken

    def trials(self, notes: Notes, solution: int | None) -> Iterator[Deduction]:
        """The steps that trials of single cells give.

        It goes over the unknown cells, and round again for as long as the caller takes steps.
        No trial of what is true can fail, so knowing the one solution only saves time.
        """
        # What a trial came to without failing cannot fail either, until the notes know more.
        held_ships = held_water = unknown = 0
        for cell in _rounds(notes):
            place = 1 << cell
            for supposed in (Deduction(Why.TRIAL, ships=place), Deduction(Why.TRIAL, water=place)):
                if unknown != notes.unknown:
                    unknown = notes.unknown
                    held_ships, held_water = (0, 0) if solution is None else (solution, ~solution)
                if not unknown & (supposed.ships & ~held_ships | supposed.water & ~held_water):
                    continue
                tried = notes.copy()
                tried.take(supposed)
                if any(deduction.fails for deduction in self.run(tried, self._quick)[-1:]):
                    yield Deduction(Why.TRIAL, cell, ships=supposed.water, water=supposed.ships)
                else:
                    held_ships, held_water = held_ships | tried.ships, held_water | tried.water

    def advance(self, notes: Notes, level: Level, solution: int) -> None:
        """Takes all steps that this level has, short of search. `solution` is any solution."""
        self.run(notes, EASY if level == "easy" else self._quick)
        if level in ("hard", "fiendish"):
            for deduction in self.trials(notes, solution):
                notes.take(deduction)
                self.run(notes, self._quick)
        if notes.ships & ~solution or notes.water & solution:
            raise AssertionError("a step of reasoning went against a solution")

    def grade(self, given: Given, solution: int) -> Level:
        """The grade of a puzzle whose one solution has these ship cells."""
        notes = self.notes(given)
        for level in LEVELS[:-1]:
            self.advance(notes, level, solution)
            if not notes.unknown:
                return level
        return LEVELS[-1]


def _rounds(notes: Notes) -> Iterator[int]:
    """The unknown cells, round after round, until a round settles none."""
    before = 0
    while before != notes.unknown:
        before = notes.unknown
        yield from bits(before)
