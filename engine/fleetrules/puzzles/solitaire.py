"""Solitaire Battleships: solving puzzles and making them.

A solution is a set of ship cells. Layouts that differ only in how they split or name the same
cells are one solution, since no solver at a desk could tell them apart.
"""

import random
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from pydantic import Field, PrivateAttr

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.given import contradiction, narrowed, part_at, ruleset_for
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.errors import Undecided
from fleetrules.formats.given import UNKNOWN, WATER, Given
from fleetrules.geometry.masks import bits, union
from fleetrules.layouts import samples
from fleetrules.model.ruleset import Rule, Ruleset
from fleetrules.pictures import solitaire
from fleetrules.search import chooser

# A text in quotes is matched first, since a `#` in one starts no comment.
_COMMENTS = re.compile(r'("[^"\n]*")|#.*')


class Solution(Result):
    """`unique` is null if there is no solution or time ran out, and `reason` then says which.

    `solutions` is null unless they were counted to the end. `unknown` is true if the time ran out
    before the whole answer, even if a solution was found. `file` and `line` say where the puzzle
    begins, and `fleet` has the lengths of its own fleet, if it brought one; JSON leaves these out.
    """

    solution: Layout | None
    unique: bool | None = None
    solutions: int | None = None
    reason: str = ""
    unknown: bool = False
    file: str = Field(default="", exclude=True)
    line: int = Field(default=1, exclude=True)
    fleet: tuple[int, ...] | None = Field(default=None, exclude=True)


class Puzzle(Result):
    """`str()` and `to_svg()` leave the solution out. `fleet` is null unless lengths say it all."""

    grid: list[str]
    rows: list[int]
    columns: list[int]
    fleet: list[int] | None = None
    solution: Layout
    _compiled: Compiled = PrivateAttr()

    def _given(self) -> Given:
        return Given(tuple(self.grid), tuple(self.rows), tuple(self.columns))

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in super().to_json().items() if value is not None}

    def __str__(self) -> str:
        *rows, totals = str(self._given()).split("\n")
        if self._compiled.topology.lattice.is_hex:
            half_cell = " " * ((len(str(max(self.columns))) + 1) // 2)
            rows[1::2] = [half_cell + row for row in rows[1::2]]
        return "\n".join([*rows, totals])

    def to_svg(self) -> str:
        ruleset, fleet = self._compiled.ruleset, []
        for kind in ruleset.kinds:
            count = f"{kind.most}" if kind.fewest == kind.most else f"{kind.fewest}–{kind.most}"
            shapes = {
                min(ruleset.topology.lattice.orientations(shape, True)): shape
                for shape in kind.orientations[::-1]
            }
            drawn = [shape for shape in kind.orientations if shape in shapes.values()]
            for number, shape in enumerate(drawn if kind.most else ()):
                fleet.append(
                    ("or like this" if number else f"{count} × {kind.title}", shape.rows())
                )
        fleet += [(note, [""]) for note in (_spacing(ruleset), *map(_worded, ruleset.rules))]
        title = f"Solitaire Battleships: {ruleset.name}"
        return solitaire.puzzle(ruleset.labels, ruleset.land, self._given(), fleet, title)


def _spacing(ruleset: Ruleset) -> str:
    adjacency = ruleset.adjacency
    if not adjacency.strictness:
        return "Ships may touch."
    if adjacency.gap > 1:
        return f"At least {adjacency.gap} cells lie between ships."
    if ruleset.topology.lattice.is_hex:
        return "Ships never touch."
    return (
        "Ships never touch, even at corners." if adjacency.gap else "Ships touch only at corners."
    )


def _worded(rule: Rule) -> str:
    """Without a text of its own, only the rule's condition can tell a solver what it asks."""
    name, condition = rule.name.replace("_", " "), _COMMENTS.sub(r"\1", rule.term.span.text)
    stated = f"The house rule “{name}” requires that this is true: {condition}"
    return rule.text or " ".join(stated.split())


def _solutions(problem: Problem, budget: Budget) -> Iterator[tuple[int, Choice]]:
    compiled, seen = problem.compiled, set()
    shapes = [shape.cells for kind in compiled.kinds for shape in kind.orientations]
    alike = not compiled.keeps_apart or len(set(shapes)) < len(shapes)
    for choice in chooser.solutions(problem, budget, by_cells=alike):
        cells = union(problem.ships[index].cells for index in choice)
        if cells not in seen:
            seen.add(cells)
            yield cells, choice


def solve(checker: Checker, given: Given, count: bool, budget: Budget) -> Solution:
    """Raises Undecided if the time runs out before a first solution."""
    compiled = ruleset_for(given, checker.compiled)
    checker = checker if compiled is checker.compiled else Checker(compiled)
    reason = contradiction(given, compiled)
    problem = problem_of(compiled, budget)
    found = _solutions(narrowed(problem, given), budget) if not reason else iter(())
    first = next(found, None)
    if first is None:
        reason = reason or problem.obstacle or "no layout agrees with the hints and the totals"
        return Solution(solution=None, solutions=0 if count else None, reason=reason)
    layout, number = Layout(compiled, checker.verified(first[1])), 1
    try:
        for _ in islice(found, None if count else 1):
            number += 1
    except Undecided as error:
        unique = False if number > 1 else None
        reason = f"{error}, with {number:,} found"
        return Solution(solution=layout, unique=unique, reason=reason, unknown=True)
    return Solution(solution=layout, unique=number == 1, solutions=number if count else None)


def make_puzzle(checker: Checker, seed: int | None, budget: Budget) -> Puzzle:
    compiled, topology, rng = checker.compiled, checker.compiled.topology, random.Random(seed)
    problem = problem_of(compiled, budget)
    ships = checker.verified(samples.choices(checker, 1, rng, budget)[0])
    occupied = union(ship.cells for ship in ships)
    parts = {cell: part_at(ship, cell, topology) for ship in ships for cell in ship.positions}
    rows, columns = (
        [(occupied & line).bit_count() for line in x] for x in (topology.rows, topology.columns)
    )
    blank = Given((), tuple(rows), tuple(columns))

    def given(hints: list[int]) -> Given:
        shown = [(1 << cell, parts.get(cell, WATER)) for cell in hints]
        drawn = topology.draw(UNKNOWN, [(topology.holes, WATER), *shown])
        return replace(blank, grid=tuple(map("".join, drawn)))

    def rival(hints: list[int]) -> int | None:
        found = _solutions(narrowed(problem, given(hints)), budget)
        return next((cells for cells, _ in found if cells != occupied), None)

    hints: list[int] = []
    while (other := rival(hints)) is not None:
        hints.append(rng.choice(bits(occupied & ~other or other & ~occupied)))
    # Fewer hints allow only more solutions, so one pass leaves none to spare.
    for hint in rng.sample(hints, len(hints)):
        if rival(fewer := [cell for cell in hints if cell != hint]) is None:
            hints = fewer
    puzzle = Puzzle(
        grid=list(given(hints).grid),
        rows=rows,
        columns=columns,
        fleet=list(checker.straight.lengths) if checker.straight else None,
        solution=Layout(compiled, ships),
    )
    puzzle._compiled = compiled
    return puzzle
