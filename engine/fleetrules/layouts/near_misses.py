"""Boards that are almost right: `check` rejects them for one chosen rule."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import NamedTuple

from pydantic import PrivateAttr

from fleetrules import limits
from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import PlacedShip
from fleetrules.check.report import Result, Violation
from fleetrules.compile.conditions import General
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.errors import Impossible, InputError, Undecided
from fleetrules.formats.board import Board, Marked
from fleetrules.geometry.lattices import SQUARE, Lattice
from fleetrules.geometry.masks import lowest, union
from fleetrules.layouts.marking import Marking, grid_text
from fleetrules.layouts.mutations import Mutation, Mutator, Piece, Pieces
from fleetrules.model.terms import negated
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.search.chooser import find, find_readily, varied
from fleetrules.wording import choices

_TRIES = 60
# How well a near miss isolates its rule, best first.
ALONE, ALONE_WITH_MARKS, WITH_OTHERS = range(3)


class NearMiss(Result):
    """A board, what is wrong with it, and the violations that `check` finds in its grid."""

    grid: list[str]
    ships: list[PlacedShip]
    breaks: str
    fault: str
    violations: list[Violation]
    _lattice: Lattice = PrivateAttr(SQUARE)

    def __str__(self) -> str:
        found = "; ".join(f"{v.rule}: {v.message}" for v in self.violations)
        return "\n".join(
            [" ".join(f"# {self.fault} ({found})".split()), grid_text(self.grid, self._lattice)]
        )


class Graded(NamedTuple):
    grade: int
    miss: NearMiss
    # Whether it is still invalid with one mark for all ships.
    plainly: bool


# Makes a near miss of one sort, with the fault in a place if it can.
Maker = Callable[[int], Graded | None]


class NearMisses:
    def __init__(
        self, checker: Checker, rng: random.Random, budget: Budget, marking: Marking | None = None
    ) -> None:
        self._marking = marking or Marking(checker)
        if self._marking._compiled is not checker.compiled:
            raise InputError("the marking was made for other rules")
        self._checker, self._rng, self._budget = self._marking._reader, rng, budget
        self._compiled = checker.compiled
        self._bare = Problem.bare(self._compiled)
        self._valid = varied(self._bare.with_house_rules(budget), rng, budget)

    def makers(self, rule: str) -> list[Maker]:
        rules = [*BUILT_IN_RULES, *self._compiled.holds]
        if rule not in rules:
            raise InputError(f"no rule named `{rule}`; {choices(rule, rules)}")
        if rule not in BUILT_IN_RULES:
            return self._negating(rule)
        if rule == "adjacency" and not self._compiled.keeps_apart:
            return []
        sorts = Mutator(self._compiled, self._rng).sorts(rule)
        return [partial(self._mutated, rule, fault, change) for fault, change in sorts.items()]

    def stream(self, rule: str, unique: bool) -> Iterator[NearMiss]:
        seen, repeats = set[tuple[str, ...]](), 0
        for miss in self._in_turn(rule):
            repeats = repeats + 1 if tuple(miss.grid) in seen else 0
            if repeats > _TRIES * 5:
                raise Undecided(f"found only {len(seen):,} different boards that break `{rule}`")
            if not repeats:
                seen.update([tuple(miss.grid)] * unique)
                yield miss

    def _in_turn(self, rule: str) -> Iterator[NearMiss]:
        """Each sort in turn, without end. Sorts that break other rules too are the last resort."""
        everywhere = self._compiled.topology.full
        firsts = [(make, make(everywhere)) for make in self.makers(rule) + self._resizers(rule)]
        found = [(make, first) for make, first in firsts if first]
        if not found and rule == "adjacency" and self._compiled.keeps_apart:
            found = [(make, first) for make in self._negating(rule) if (first := make(everywhere))]
        if not found and rule == "fleet":
            raise Undecided("found no board near a valid one that breaks `fleet`")
        if not found:
            name = self._compiled.ruleset.name
            raise Impossible(
                f"no layout breaks `{rule}` under {name} on a board that check rejects"
            )
        worst = max(ALONE_WITH_MARKS, min(first.grade for _, first in found))
        found = [(make, first) for make, first in found if first.grade <= worst]
        yield from (first.miss for _, first in found)
        for make, first in cycle(found):
            graded = make(everywhere)
            yield (graded if graded and graded.grade <= worst else first).miss

    def _base(self) -> Pieces:
        return _pieces(self._checker.verified(next(self._valid)))

    def _best(self, attempt: Callable[[], Graded | None], tries: int) -> Graded | None:
        best = None
        for _ in range(tries):
            self._budget.check()
            graded = attempt()
            if graded and (best is None or graded.grade < best.grade):
                best = graded
                if best.grade == ALONE:
                    break
        return best

    def _mutated(self, rule: str, fault: str, change: Mutation, toward: int) -> Graded | None:
        def attempt() -> Graded | None:
            pieces = change(self._base(), toward)
            return None if pieces is None else self._graded(rule, fault, pieces)

        return self._best(attempt, _TRIES)

    def _graded(self, rule: str, fault: str, pieces: Pieces) -> Graded | None:
        checker, compiled = self._checker, self._compiled
        pieces = sorted(pieces, key=lambda piece: (piece.kind, lowest(piece.cells)))
        rows = self._marking._rows(pieces)
        violations = checker.check(Board(rows), self._budget, lenient=True).violations
        broken = {violation.rule for violation in violations}
        if rule not in broken:
            return None
        plain = Marked(union(piece.cells for piece in pieces)).plain()
        plainly = not checker.is_valid(plain, self._budget)
        grade = WITH_OTHERS
        if broken == {rule}:
            same = plainly and {violation.rule for violation in checker.violations(plain)} == broken
            grade = ALONE if same else ALONE_WITH_MARKS
        ships = [PlacedShip(compiled.kinds[k].name, compiled.labels.names(c)) for k, c in pieces]
        return Graded(grade, self._miss(rows, ships, rule, fault, violations), plainly)

    def _miss(
        self,
        rows: list[list[str]],
        ships: list[PlacedShip],
        rule: str,
        fault: str,
        violations: list[Violation],
    ) -> NearMiss:
        grid = self._marking._joined(rows)
        miss = NearMiss(grid=grid, ships=ships, breaks=rule, fault=fault, violations=violations)
        miss._lattice = self._compiled.topology.lattice
        return miss

    def _resizers(self, rule: str) -> list[Maker]:
        def widened(_: int) -> Graded:
            layout = next(self._checker.witnesses(self._valid))
            rows, water = self._marking._rows(_pieces(layout._ships)), self._marking._water
            rows = [[*row, water] if len(row) < limits.SIDE else row[:-1] for row in rows]
            violations = self._checker.check(Board(rows), self._budget, lenient=True).violations
            fault = "the grid has the wrong width"
            return Graded(ALONE, self._miss(rows, layout.ships, rule, fault, violations), True)

        return [widened] if rule == "board" else []

    def _negating(self, rule: str) -> list[Maker]:
        """Layouts from the solvers with the rule turned round, and others lifted if need be."""
        bare, budget = self._bare, self._budget
        terms = {other.name: other.term for other in self._compiled.ruleset.rules}
        fault = f"`{rule}` is broken"

        def graded(ships: Sequence[Placement]) -> Graded | None:
            return self._graded(rule, fault, _pieces(ships))

        if rule in terms:
            breaking = bare.demanding([negated(terms.pop(rule))], budget)
        else:
            crowded = General(lambda _: True, lambda _: bare.grounder.crowded())
            breaking = replace(bare, apart=False).adding([crowded])
        # Another reading of the same board may be valid, or be blamed on another rule.
        alone = General(
            lambda s: (g := graded(s)) is not None and g.grade < WITH_OTHERS, lambda _: None
        )
        among = General(lambda ships: graded(ships) is not None, lambda _: None)
        stages = [
            breaking.demanding(terms.values(), budget).adding([alone]),
            breaking.adding([among]),
            replace(breaking, apart=False).adding([among]),
        ]
        for problem in stages:
            search = find if problem is stages[-1] else find_readily
            if search(problem, budget) is not None:
                found = varied(problem, self._rng, budget)
                return [lambda _: self._best(lambda: graded(bare.layout(next(found))), 5)]  # noqa: B023
        return []


def _pieces(ships: Sequence[Placement]) -> Pieces:
    return [Piece(ship.kind, ship.cells) for ship in ships]
