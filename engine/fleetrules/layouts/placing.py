"""A fleet that is being placed: whether it can be completed, and where the next ship may go.

The ships so far are first checked as a whole fleet under *open* rules: no kind has a fewest, and of
the house rules only those parts are kept that no further ship could mend. What breaks these is a
ship's fault. Everything else is left to a search for the rest of the fleet, so a rule on the whole
fleet can only ever say that the rest has no room.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import PlacedShip
from fleetrules.check.report import VALID, Report, Violation
from fleetrules.check.ship_list import ShipList, kinds_named, no_such_kind
from fleetrules.check.violations import violation
from fleetrules.compile.circuit import Circuit
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.conditions import conjuncts, once_broken_stays_so
from fleetrules.compile.grounding import Grounder
from fleetrules.compile.placements import Drawn
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.errors import InputError, Undecided
from fleetrules.formats.board import Board, Notation
from fleetrules.layouts.subsets import RuleSubsets
from fleetrules.model import terms as t
from fleetrules.model.ruleset import Rule
from fleetrules.model.spacing import spacing_clause
from fleetrules.search import chooser
from fleetrules.search.pinning import holding
from fleetrules.wording import listing


@dataclass(frozen=True, slots=True)
class Spot(PlacedShip):
    """A placement at which one more ship may lie. It can go in a list of ships as it is."""

    def to_json(self) -> dict[str, Any]:
        """Give the `cells` as JSON, with `vital` if there are such cells. It leaves out `kind`."""
        return {name: value for name, value in PlacedShip.to_json(self).items() if name != "kind"}

    def __str__(self) -> str:
        """A line for a list of ships."""
        note = f" vital {' '.join(self.vital)}" if self.vital else ""
        return f"{self.kind} {' '.join(self.cells)}{note}"


def spots(checker: Checker, problem: Problem, taken: int, kind: str, budget: Budget) -> list[Spot]:
    """Where one more ship of this kind may lie, so that the fleet can still be completed.

    `taken` are the cells of the ships that are placed already.
    """
    compiled, ships = checker.compiled, problem.ships
    kinds = kinds_named(compiled, kind)
    if not kinds:
        raise InputError(no_such_kind(compiled, kind))
    if len(kinds) > 1:
        names = listing([f"`{compiled.kinds[k].name}`" for k in kinds], "or")
        raise InputError(f"several kinds have that title; ask for {names}")
    asked = (index for index in problem.domains[kinds[0]] if not ships[index].cells & taken)
    found = map(ships.__getitem__, chooser.usable(problem, asked, budget, checker.verified))
    name, named = compiled.kinds[kinds[0]].name, compiled.labels.names
    return [Spot(name, named(ship.cells), named(ship.vital)) for ship in found]


def with_ships(
    checker: Checker, problem: Problem, board: Board, budget: Budget
) -> tuple[Problem, int]:
    """The layouts that hold the ships of this list, and the ships' cells."""
    ShipList(checker.compiled, board).refuse_unknown_kinds()
    drawn = checker.drawn(board, budget)
    return holding(problem, drawn, budget), drawn.cells if drawn else 0


class PartialChecker:
    """Checks fleets that are still being placed. One is valid if it can be completed."""

    def __init__(self, checker: Checker) -> None:
        self._whole, self._compiled = checker, checker.compiled
        self._open: Checker | None = None
        self._subsets: RuleSubsets | None = None

    @cached_property
    def notation(self) -> Notation:
        return self._whole.notation._replace(is_partial=True)

    def check(self, board: Board, budget: Budget) -> Report:
        problem = problem_of(self._compiled, budget)
        if not self._open:
            self._open = Checker(
                _opened(self._compiled, budget), self._whole.marks, is_partial=True
            )
        checker = self._open
        if not (report := checker.check(board, budget)):
            return report
        drawn = checker.drawn(board, budget)
        assert drawn
        rest = holding(problem, drawn, budget)
        if (choice := chooser.find(rest, budget)) is not None:
            self._whole.verified(rest.whole(choice))
            return VALID
        explain = partial(self._lack_of_room, checker, board, drawn, budget)
        return Report(False, explain, partial(checker.rows_of, board), board.file, board.line)

    def _lack_of_room(
        self, checker: Checker, board: Board, drawn: Drawn, budget: Budget
    ) -> list[Violation]:
        """Why ships that are in order so far leave the rest of the fleet no room."""
        compiled, budget = self._compiled, budget.renewed()
        placed = len(next(checker.layouts(board, budget)))
        if placed == sum(most for _, most in compiled.counts):
            return self._whole.check(board, budget).violations
        self._subsets = subsets = self._subsets or RuleSubsets(compiled, budget)
        names = subsets.names
        # If the time runs out, it is still true of all the rules together.
        with contextlib.suppress(Undecided):
            names = subsets.smallest_conflict(budget, lambda p: holding(p, drawn, budget))
        return [_no_room(compiled, name, names) for name in names or ["fleet"]]


def _no_room(compiled: Compiled, name: str, names: list[str]) -> Violation:
    """The violation of one rule, among the `names` that together leave no room."""
    message = "the rest of the fleet has no room"
    if names:
        own_first = sorted(names, key=lambda each: each != name)
        rules = ", and that ".join(_rule_clause(compiled, each) for each in own_first)
        message += f"; the {'rule is' if len(names) == 1 else 'rules are'} that {rules}"
    rule = next((rule for rule in compiled.ruleset.rules if rule.name == name), None)
    return violation(compiled, "no_room", rule.headed(message) if rule else message, at=name)


def _rule_clause(compiled: Compiled, name: str) -> str:
    if name == "adjacency":
        return spacing_clause(compiled.ruleset)
    from fleetrules.check.house_reasons import HouseReasons

    return compiled.derived(HouseReasons).rule_clause(name)


def _opened(compiled: Compiled, budget: Budget) -> Compiled:
    """The open rules, which the ships so far must meet."""
    ruleset = compiled.ruleset
    kinds = tuple(kind.model_copy(update={"fewest": 0}) for kind in ruleset.kinds)
    rules = tuple(_lasting_rules(compiled, budget))
    return Compiled(ruleset.model_copy(update={"kinds": kinds, "rules": rules}), as_written=ruleset)


def _lasting_rules(compiled: Compiled, budget: Budget) -> Iterator[Rule]:
    """The parts of each house rule that stay broken whatever ships are added."""
    circuit = Circuit(compiled.placements, [(0, most) for _, most in compiled.counts])
    grounder = Grounder(circuit, compiled.topology)
    for rule in compiled.ruleset.rules:
        lasting = (
            once_broken_stays_so(part, compiled.counts, grounder, budget)
            for part in conjuncts(rule.term)
        )
        if parts := tuple(filter(None, lasting)):
            term = parts[0] if len(parts) == 1 else t.Logic(rule.term.span, "and", parts)
            yield rule.model_copy(update={"term": term})
