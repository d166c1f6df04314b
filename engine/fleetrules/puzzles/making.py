"""Makes puzzles: takes a random layout, adds hints until it can be solved, and drops spare ones.

What can be solved depends on the grade. Up to hard, the steps of that level must settle every
cell. For fiendish, or no grade, there must be just one solution. A puzzle that comes out easier
than was asked is thrown away, and the next layout is tried.
"""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fleetrules import limits
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.given_conditions import narrowed, part_at, turn_at
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.errors import InputError, Undecided
from fleetrules.formats.given import SHIP, UNKNOWN, WATER, Given
from fleetrules.geometry.masks import bits, union
from fleetrules.layouts import samples
from fleetrules.puzzles.grades import LEVELS, Level
from fleetrules.puzzles.puzzle import Puzzle, puzzle_of
from fleetrules.puzzles.reasoning.reasoner import Reasoner
from fleetrules.puzzles.solving import solutions
from fleetrules.wording import choices, plural

# Layouts that are drawn for one puzzle, so that a grade out of reach ends even with no time-out.
_MOST_LAYOUTS = 3_000
# Small rules give the same layouts again and again, and other hints seldom change a grade.
_TRIES_A_LAYOUT = 4
# Layouts are cheaper in batches, but the first one often does. So each batch is larger than the
# last, up to a size at which its cost no longer falls.
_BATCH_GROWTH, _LARGEST_BATCH = 4, 256


def puzzles(
    compiled: Compiled, count: int, seed: int | None, level: str | None, budget: Budget
) -> Iterator[Puzzle]:
    """So many puzzles, as they are made. No two share a solution; each has the whole time-out."""
    if level is not None and level not in LEVELS:
        raise InputError(f"no difficulty named `{level}`; {choices(str(level), LEVELS)}")
    if not 0 <= count <= limits.PUZZLES:
        raise InputError(f"cannot make {count:,} puzzles; the limit is {limits.PUZZLES:,} at once")
    wanted = next((known for known in LEVELS if known == level), None)
    maker = _Maker(compiled, random.Random(seed), wanted)
    return (maker.next(budget, made / count) for made in range(count))


class _Maker:
    """Makes one puzzle after another at one grade, and remembers which solutions it has used."""

    def __init__(self, compiled: Compiled, rng: random.Random, level: Level | None) -> None:
        self._compiled, self._rng, self._level = compiled, rng, level
        self._drawn: list[Choice] = []
        self._batch = 1
        self._used: set[int] = set()

    def next(self, whole: Budget, done: float) -> Puzzle:
        """`done` is the share of the puzzles that are made, which is reported as progress."""
        budget, tries = whole.renewed(), Counter[int]()
        try:
            problem = problem_of(self._compiled, budget)
            reasoner, has_corners = Reasoner(self._compiled, budget), _has_corners(problem)
            for _ in budget.watching(range(_MOST_LAYOUTS)):
                whole.report(done)
                ships = self._layout(budget)
                cells = union(ship.cells for ship in ships)
                if cells in self._used or tries[cells] == _TRIES_A_LAYOUT:
                    continue
                draft = _Draft(problem, reasoner, ships, has_corners, budget)
                if puzzle := self._puzzle(draft, ships):
                    self._used.add(cells)
                    return puzzle
                tries[cells] += 1
        except Undecided as error:
            if not tries:
                raise
            raise Undecided(f"{self._failure(len(tries))} before {error}") from None
        raise Undecided(self._failure(len(tries)))

    def _failure(self, tried: int) -> str:
        name = self._compiled.ruleset.name
        if self._used and not tried:
            return f"found no layout under {name} for more than {plural(len(self._used), 'puzzle')}"
        other = "other " if self._used else ""
        return f"found no {other}{self._level} puzzle under {name} in {plural(tried, 'layout')}"

    def _layout(self, budget: Budget) -> Sequence[Placement]:
        checker = self._compiled.derived(Checker)
        if not self._drawn:
            self._drawn = samples.choices(checker, self._batch, self._rng, budget)
            self._batch = min(_BATCH_GROWTH * self._batch, _LARGEST_BATCH)
        return checker.verified(self._drawn.pop())

    def _puzzle(self, draft: "_Draft", ships: Sequence[Placement]) -> Puzzle | None:
        """None if this layout does not give a puzzle of the wanted grade."""
        hints, grade = draft.fewest_hints(self._level, self._rng), None
        try:
            grade = draft.grade(hints)
        except Undecided:
            # Where any grade will do, so will none.
            if self._level:
                raise
        if self._level not in (None, grade):
            return None
        if self._level in LEVELS[:-1] and draft.in_doubt(hints, None):
            raise AssertionError("reasoning solved a puzzle that has another solution")
        layout = Layout(self._compiled, ships)
        return puzzle_of(self._compiled, draft.given(hints), layout, grade)


def _has_corners(problem: Problem) -> bool:
    """Whether some ship of the fleet turns a corner, as an L does."""
    topology = problem.compiled.topology
    ships = {ship.stamp.cells: ship for ship in problem.ships}.values()
    return not topology.lattice.is_hex and any(
        turn_at(ship, cell, topology) for ship in ships for cell in ship.positions
    )


class _Draft:
    """One layout, from which a puzzle is made by showing some of its cells as hints."""

    def __init__(
        self,
        problem: Problem,
        reasoner: Reasoner,
        ships: Sequence[Placement],
        has_corners: bool,
        budget: Budget,
    ) -> None:
        self._problem, self._reasoner, self._budget = problem, reasoner, budget
        self._topology = topology = problem.compiled.topology
        self._cells = union(ship.cells for ship in ships)
        parts = {cell: part_at(ship, cell, topology) for ship in ships for cell in ship.positions}
        # People and programs differ on whether a corner is a middle, so neither is shown as one.
        self._parts = {c: SHIP if p == "=" and has_corners else p for c, p in parts.items()}
        rows, columns = (
            tuple((self._cells & line).bit_count() for line in lines)
            for lines in (topology.rows, topology.columns)
        )
        self._blank = Given((), rows, columns)

    def given(self, hints: list[int]) -> Given:
        shown = [(1 << cell, self._parts.get(cell, WATER)) for cell in hints]
        drawn = self._topology.draw(UNKNOWN, [(self._topology.holes, WATER), *shown])
        return replace(self._blank, grid=tuple(map("".join, drawn)))

    def grade(self, hints: list[int]) -> Level:
        return self._reasoner.grade(self.given(hints), self._cells)

    def in_doubt(self, hints: list[int], level: Level | None) -> int:
        """The cells that the level's steps leave open, or else where another solution differs."""
        if level is None or level == LEVELS[-1]:
            found = solutions(narrowed(self._problem, self.given(hints)), self._budget)
            return next((cells ^ self._cells for cells, _ in found if cells != self._cells), 0)
        notes = self._reasoner.notes(self.given(hints))
        self._reasoner.advance(notes, level, self._cells)
        return notes.unknown

    def fewest_hints(self, level: Level | None, rng: random.Random) -> list[int]:
        """Cells to show, with which the level solves the puzzle. None of them can be left out."""
        hints: list[int] = []
        while doubt := self.in_doubt(hints, level):
            hints.append(rng.choice(bits(doubt & self._cells or doubt)))
        # Fewer hints never settle more, so one pass leaves none to spare.
        for hint in rng.sample(hints, len(hints)):
            if not self.in_doubt(fewer := [cell for cell in hints if cell != hint], level):
                hints = fewer
        return hints
