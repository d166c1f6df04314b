"""Makes near misses: boards that are almost right, which `check` rejects for one chosen rule."""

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
from fleetrules.check.layout import Layout, PlacedShip
from fleetrules.check.reasons import against_marks
from fleetrules.check.report import Result, Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import General
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Problem
from fleetrules.errors import BoardError, FleetrulesError, Impossible, InputError, Undecided
from fleetrules.formats.board import Board, Marked
from fleetrules.formats.reading import read_boards
from fleetrules.geometry.lattices import SQUARE, Lattice
from fleetrules.geometry.masks import lowest, union
from fleetrules.layouts.marking import Marking, grid_text
from fleetrules.layouts.mutations import Mutation, Mutator, Pieces, pieces_of
from fleetrules.model.terms import negated
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.search.chooser import find, find_readily, varied
from fleetrules.wording import choices, shorten

# How often a mutation is tried, each time on another valid layout, to make one near miss.
_TRIES = 60
# How many layouts that break a house rule are looked at, to make one near miss.
_TRIES_OF_A_HOUSE_RULE = 5
# After so many boards in a row that have come before, a stream of different ones gives up.
_REPEATS = 300
# The grades of a near miss, best first: it breaks only its rule even with one mark for all ships;
# it does so only with the marks that it has; it breaks other rules too.
ALONE, ALONE_WITH_MARKS, WITH_OTHERS = range(3)


class NearMiss(Result):
    """A board that is nearly valid, with what is wrong with it.

    Attributes:
        grid: The rows of its marks.
        ships: Its ships.
        breaks: The name of the rule that it was made to break.
        fault: The sort of fault in words, such as `"a ship is bent"`.
        violations: What `Rules.check` finds wrong with the grid.
    """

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


def breaks_one_rule(miss: NearMiss) -> bool:
    return all(violation.rule == miss.breaks for violation in miss.violations)


def rule_names(compiled: Compiled) -> list[str]:
    """The rules that a near miss may be asked to break: the built-in ones, then the house rules."""
    return [*BUILT_IN_RULES, *compiled.holds]


def refuse_unknown_rule(compiled: Compiled, rule: str) -> None:
    if rule not in (names := rule_names(compiled)):
        asked = shorten(str(rule))
        raise InputError(f"no rule named `{asked}`; {choices(asked, names)}")


def no_near_miss(compiled: Compiled, rule: str) -> FleetrulesError:
    """The error for a rule that has no near miss. For `fleet`, the search proves nothing."""
    if rule == "fleet":
        return Undecided("found no board near a valid one that breaks `fleet`")
    name = compiled.ruleset.title
    return Impossible(f"no layout breaks `{rule}` under {name} on a board that check rejects")


class MissWriter:
    """Writes ships as a board, and makes a near miss of it if `check` finds the rule broken.

    `check` takes an invalid grid without water for one whose water has another mark. So a fleet
    that fills the board is written only if it `may_lack_water`, as for another program's validator.
    """

    def __init__(
        self, checker: Checker, marking: Marking | None = None, may_lack_water: bool = False
    ) -> None:
        self._may_lack_water = may_lack_water
        self._marking = marking or Marking(checker)
        if self._marking._compiled is not checker.compiled:
            raise InputError("the marking was made for other rules")
        self.checker = self._marking._reader
        # Writers of one ruleset with the same key make the same near misses.
        self.key = (self.checker.marks, self._marking._asked)

    def miss(self, rule: str, fault: str, pieces: Pieces, budget: Budget) -> NearMiss | None:
        compiled = self.checker.compiled
        water = compiled.topology.width * compiled.topology.height
        water -= sum(piece.cells.bit_count() for piece in pieces)
        if rule == "fleet" and not water and not self._may_lack_water:
            return None
        pieces = sorted(pieces, key=lambda piece: (piece.kind, lowest(piece.cells)))
        ships = [PlacedShip(compiled.kinds[k].name, compiled.labels.names(c)) for k, c in pieces]
        miss = self._checked(rule, fault, self._marking._rows(pieces), ships, budget)
        return miss if any(violation.rule == rule for violation in miss.violations) else None

    def of_layout(self, rule: str, ships: Sequence[Placement], budget: Budget) -> NearMiss | None:
        """The near miss of a layout that a search has found to break the rule."""
        return self.miss(rule, f"`{rule}` is broken", pieces_of(ships), budget)

    def of_wrong_width(self, ships: Sequence[Placement], budget: Budget) -> NearMiss:
        """A valid layout with a column more, or with one fewer where that would not read back."""
        rows, water = self._marking._rows(pieces_of(ships)), self._marking._water
        wider = [[*row, water] for row in rows]
        is_cut = len(rows[0]) == limits.SIDE or (len(rows[0]) > 1 and self._loses_a_column(wider))
        rows = [row[:-1] for row in rows] if is_cut else wider
        listed = Layout(self.checker.compiled, ships).ships
        return self._checked("board", "the grid has the wrong width", rows, listed, budget)

    def _loses_a_column(self, rows: list[list[str]]) -> bool:
        """Whether, in text, an outer column such as 1, 2, 3 would be stripped as row labels."""
        text = "\n".join(self._marking._joined(rows))
        try:
            return any(map(self.checker.has_size, read_boards(text, self.checker.notation)))
        except BoardError:
            return False

    def _checked(
        self, rule: str, fault: str, rows: list[list[str]], ships: list[PlacedShip], budget: Budget
    ) -> NearMiss:
        violations = self.checker.check(Board(rows), budget, lenient=True).violations
        grid = self._marking._joined(rows)
        miss = NearMiss(grid=grid, ships=ships, breaks=rule, fault=fault, violations=violations)
        miss._lattice = self.checker.compiled.topology.lattice
        return miss


def problem_breaking(
    rule: str, writer: MissWriter, bare: Problem, budget: Budget
) -> Problem | None:
    """The problem whose layouts are near misses of `adjacency` or a house rule; None if none are.

    The other rules hold if they can. Failing that the house rules are lifted, and then adjacency.
    """
    terms = {other.name: other.term for other in bare.compiled.ruleset.rules}
    if rule in terms:
        breaking = bare.demanding([negated(terms.pop(rule))], budget)
    else:
        crowded = General(lambda _: True, lambda _: bare.grounder.crowded())
        breaking = replace(bare, apart=False).adding([crowded])

    # Another reading of the same board may be valid, or be blamed on another rule. So `check` has
    # the last word. A problem can outlive the budget, and its searches watch the clock themselves.
    def is_blamed(ships: Sequence[Placement]) -> bool:
        return writer.of_layout(rule, ships, budget.renewed()) is not None

    def is_blamed_alone(ships: Sequence[Placement]) -> bool:
        miss = writer.of_layout(rule, ships, budget.renewed())
        return miss is not None and breaks_one_rule(miss)

    alone, among = (General(test, lambda _: None) for test in (is_blamed_alone, is_blamed))
    stages = [
        (find_readily, breaking.demanding(terms.values(), budget).adding([alone])),
        (find_readily, breaking.adding([among])),
        (find, replace(breaking, apart=False).adding([among])),
    ]
    return next(
        (problem for search, problem in stages if search(problem, budget) is not None), None
    )


class Graded(NamedTuple):
    """A near miss, and how well it isolates its rule."""

    grade: int
    miss: NearMiss
    # Whether it is still invalid with one mark for all ships.
    plainly: bool


# Makes a near miss of one sort, with the fault in a place if it can.
Maker = Callable[[int], Graded | None]


class NearMisses:
    """Random near misses of one ruleset.

    Those of the built-in rules are valid layouts after a mutation. Those of a house rule are
    layouts that a search finds with the rule negated.
    """

    def __init__(self, writer: MissWriter, rng: random.Random, budget: Budget) -> None:
        self._writer, self._rng, self._budget = writer, rng, budget
        self._checker, self._compiled = writer.checker, writer.checker.compiled
        self._bare = Problem.bare(self._compiled)
        self._valid = varied(self._bare.with_house_rules(budget), rng, budget)

    def makers(self, rule: str) -> list[Maker]:
        """A maker for each sort of fault that the rule may have, on grids of the right size."""
        refuse_unknown_rule(self._compiled, rule)
        if rule not in BUILT_IN_RULES:
            return self._searching(rule)
        sorts = Mutator(self._compiled, self._rng).sorts(rule)
        return [partial(self._mutated, rule, fault, change) for fault, change in sorts.items()]

    def stream(self, rule: str, unique: bool) -> Iterator[NearMiss]:
        """Near misses without end. With `unique`, no grid comes twice."""
        seen, repeats = set[tuple[str, ...]](), 0
        for miss in self._in_turn(rule):
            repeats = repeats + 1 if tuple(miss.grid) in seen else 0
            if repeats > _REPEATS:
                raise Undecided(f"found only {len(seen):,} different boards that break `{rule}`")
            if not repeats:
                if unique:
                    seen.add(tuple(miss.grid))
                yield miss

    def _in_turn(self, rule: str) -> Iterator[NearMiss]:
        """Each sort in turn, without end. Sorts that break other rules too are the last resort."""
        everywhere = self._compiled.topology.full
        makers = self.makers(rule) + ([self._of_wrong_width] if rule == "board" else [])
        found = [(make, first) for make in makers if (first := make(everywhere))]
        if not found and rule == "adjacency" and self._compiled.keeps_apart:
            found = [(make, first) for make in self._searching(rule) if (first := make(everywhere))]
        if not found:
            raise no_near_miss(self._compiled, rule)
        worst = max(ALONE_WITH_MARKS, min(first.grade for _, first in found))
        found = [(make, first) for make, first in found if first.grade <= worst]
        yield from (first.miss for _, first in found)
        for make, first in cycle(found):
            graded = make(everywhere)
            yield (graded if graded and graded.grade <= worst else first).miss

    def _valid_layout(self) -> Sequence[Placement]:
        return self._checker.verified(next(self._valid))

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
            if (pieces := change(pieces_of(self._valid_layout()), toward)) is None:
                return None
            return self._graded(self._writer.miss(rule, fault, pieces, self._budget), pieces)

        return self._best(attempt, _TRIES)

    def _graded(self, miss: NearMiss | None, pieces: Pieces) -> Graded | None:
        if miss is None:
            return None
        plain = Marked(union(piece.cells for piece in pieces)).plain()
        plainly = not self._checker.is_valid(plain, self._budget)
        if not breaks_one_rule(miss):
            return Graded(WITH_OTHERS, miss, plainly)
        faults = against_marks(self._checker.compiled, plain) if plainly else []
        same = {fault.rule for fault in faults} == {miss.breaks}
        return Graded(ALONE if same else ALONE_WITH_MARKS, miss, plainly)

    def _of_wrong_width(self, toward: int) -> Graded:
        return Graded(ALONE, self._writer.of_wrong_width(self._valid_layout(), self._budget), True)

    def _searching(self, rule: str) -> list[Maker]:
        """The one maker that searches for layouts which break the rule, if there are any."""
        if (problem := problem_breaking(rule, self._writer, self._bare, self._budget)) is None:
            return []
        found = varied(problem, self._rng, self._budget)

        def attempt() -> Graded | None:
            ships = self._bare.layout(next(found))
            return self._graded(self._writer.of_layout(rule, ships, self._budget), pieces_of(ships))

        return [lambda _: self._best(attempt, _TRIES_OF_A_HOUSE_RULE)]
