"""The strategies: Hypothesis draws numbers, and arranging.py and spoiling.py make boards of them.

No example is ever rejected. The searches run when Hypothesis first looks at a strategy, which is
before it starts to time the examples, and what they find is kept as long as the rules.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from hypothesis import strategies as st
from hypothesis.strategies import SearchStrategy

from fleetrules.budget import UNLIMITED, Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.layouts.near_misses import (
    MissWriter,
    NearMiss,
    no_near_miss,
    problem_breaking,
    rule_names,
)
from fleetrules.model.words import BUILT_IN_RULES
from fleetrules.testing.arranging import Arranger
from fleetrules.testing.spoiling import CHOICES, SCALE, Spoiler, spoilers

T = TypeVar("T")
Ships = Sequence[Placement]
_NUMBERS = st.tuples(*[st.integers(0, SCALE - 1)] * CHOICES)


class _Prepared:
    """What the searches have found for one ruleset."""

    def __init__(self, compiled: Compiled) -> None:
        self.valid: Arranger | None = None
        # For a rule and a way of writing boards, a strategy for each sort of near miss.
        self.sorts: dict[tuple[str, Any], list[SearchStrategy[NearMiss]]] = {}


def layouts(compiled: Compiled, budget: Budget) -> SearchStrategy[Layout]:
    def layouts() -> SearchStrategy[Layout]:
        return _made(partial(Layout, compiled), _valid_ships(compiled, budget.renewed()))

    return st.deferred(layouts)


def near_misses(writer: MissWriter, rule: str | None, budget: Budget) -> SearchStrategy[NearMiss]:
    compiled = writer.checker.compiled

    def near_misses() -> SearchStrategy[NearMiss]:
        known, sorts = compiled.derived(_Prepared).sorts, []
        # Examples shrink towards the first sort, and a grid of the wrong width tells least.
        every_rule = sorted(rule_names(compiled), key=lambda name: name == "board")
        for name in every_rule if rule is None else [rule]:
            if (key := (name, writer.key)) not in known:
                known[key] = _sorts_of_miss(writer, name, budget.renewed())
            sorts += known[key]
        if not sorts:
            raise no_near_miss(compiled, rule or "fleet")
        return st.one_of(sorts)

    return st.deferred(near_misses)


@st.composite
def _made(draw: st.DrawFn, make: Callable[..., T], *arguments: SearchStrategy[Any]) -> T:
    """Like `st.builds`, but a failing example is shown as the board, and not as our call."""
    return make(*map(draw, arguments))


def _choices(arranger: Arranger) -> SearchStrategy[Choice]:
    targets: list[SearchStrategy[int | None]] = []
    for slot in arranger.slots:
        target = st.integers(0, len(arranger.placements[slot.kind]) - 1)
        targets.append(st.none() | target if slot.is_optional else target)
    return st.builds(arranger.layout, st.tuples(*targets), st.integers(0, len(arranger.starts) - 1))


def _valid_arranger(compiled: Compiled, budget: Budget) -> Arranger:
    prepared = compiled.derived(_Prepared)
    prepared.valid = prepared.valid or Arranger(problem_of(compiled, budget), budget)
    return prepared.valid


def _valid_ships(compiled: Compiled, budget: Budget) -> SearchStrategy[Ships]:
    return _choices(_valid_arranger(compiled, budget)).map(compiled.derived(Checker).verified)


def _sorts_of_miss(writer: MissWriter, rule: str, budget: Budget) -> list[SearchStrategy[NearMiss]]:
    """A strategy for each sort. Those that break other rules too are the last resort."""
    compiled = writer.checker.compiled
    valid = _valid_ships(compiled, budget)
    if rule not in BUILT_IN_RULES:
        return _searched(writer, rule, budget)
    sorts = _mutated(writer, rule, budget, is_alone=True)
    if rule == "board":
        return [*sorts, _made(partial(writer.of_wrong_width, budget=UNLIMITED), _padded(valid))]
    sorts = sorts or _mutated(writer, rule, budget, is_alone=False)
    if not sorts and rule == "adjacency" and compiled.keeps_apart:
        return _searched(writer, rule, budget)
    return sorts


def _mutated(
    writer: MissWriter, rule: str, budget: Budget, is_alone: bool
) -> list[SearchStrategy[NearMiss]]:
    compiled = writer.checker.compiled
    arranger = _valid_arranger(compiled, budget)
    # The plainest layout may lack the ships that a fault needs, so the whole fleet is tried next.
    whole_fleet = arranger.layout([0] * len(arranger.slots), 0)
    first, *others = arranger.starts
    starts = list(map(arranger.problem.layout, [first, whole_fleet, *others]))

    def sort(spoiler: Spoiler, plainest: NearMiss) -> SearchStrategy[NearMiss]:
        def spoiled(ships: Ships, numbers: Sequence[int]) -> NearMiss:
            # A test may change the lists of its example, so each gets a copy.
            return spoiler.spoiled(ships, numbers, UNLIMITED) or plainest.model_copy(deep=True)

        return _made(spoiled, _valid_ships(compiled, budget), _NUMBERS)

    return [
        sort(spoiler, plainest)
        for spoiler in spoilers(writer, rule, is_alone)
        if (plainest := spoiler.plainest(starts, budget))
    ]


def _searched(writer: MissWriter, rule: str, budget: Budget) -> list[SearchStrategy[NearMiss]]:
    problem = problem_breaking(rule, writer, Problem.bare(writer.checker.compiled), budget)
    if problem is None:
        return []

    def miss(choice: Choice) -> NearMiss:
        found = writer.of_layout(rule, problem.layout(choice), UNLIMITED)
        assert found is not None, "the problem asks `check` about each of its layouts"
        return found

    return [_made(miss, _padded(_choices(Arranger(problem, budget))))]


def _padded(strategy: SearchStrategy[T]) -> SearchStrategy[T]:
    """Also draws the numbers of a mutation, or else Hypothesis would take it for the simplest."""
    return st.tuples(strategy, _NUMBERS).map(lambda drawn: drawn[0])
