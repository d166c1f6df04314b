"""The base class of the search engines, which keeps count of their work.

Work is counted in *steps*. A step is about a microsecond of an idle, ordinary processor, and each
engine has its own prices for what it does. Steps are counted and never timed, so the same question
always takes the same number. An engine that passes its allowance of steps raises Exhausted.
"""

import logging
import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import Test
from fleetrules.compile.placements import Placement
from fleetrules.compile.problem import ABSENT, Choice, Problem
from fleetrules.errors import Impossible
from fleetrules.wording import plural

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array, Tables
    from fleetrules.search.orders import Order

log = logging.getLogger("fleetrules.search")

# Steps to put one layout to a test, and for each pair of ships that the test may look at.
TEST, _TESTED_PAIR = 20, 0.5
# Steps for a round of calls to numpy, however small its arrays.
ROUND = 150
# Listed layouts are counted so many at a time, which hides the cost of calling numpy.
_LISTED_BATCH = 5_000


class Census(NamedTuple):
    """The number of layouts, exact or estimated, and how many of them use each placement."""

    total: int
    uses: Sequence[int]
    # An estimate's 95% interval. Both are None if the total is exact.
    low: int | None = None
    high: int | None = None
    # Estimated uses are at best as sure as if they came from so many uniform draws.
    draws: int | None = None


LazyTables = Callable[[], "Tables"]


def lazy_tables(problem: Problem, budget: Budget) -> LazyTables:
    """A function that gives the problem's tables. They need numpy, so its first call makes them."""

    @cache
    def tables() -> "Tables":
        from fleetrules.search.arrays import Tables

        return Tables(problem, budget)

    return tables


class Engine:
    """One method of search, at work on one problem that has no `obstacle`.

    It may be asked again, with a new allowance. To add an engine, derive from this class and give
    it the methods of some protocols of questions.py.
    """

    # What the log calls it.
    name: ClassVar[str]

    def __init__(self, problem: Problem, budget: Budget, tables: LazyTables) -> None:
        self.problem, self.budget, self._get_tables = problem, budget, tables
        self.spent = 0.0
        self.allow(math.inf)

    def allow(self, steps: float, for_tests: float = 0) -> None:
        """Allow so many steps from here on. Tests of rules use up those `for_tests` first."""
        self._limit, self._for_tests = self.spent + steps, for_tests

    @property
    def left(self) -> float:
        return self._limit - self.spent

    def spend(self, steps: float) -> None:
        self.spent += steps
        if self.spent > self._limit:
            raise Exhausted("its steps ran out")
        self.budget.check()

    def spend_on_tests(self, steps: float) -> None:
        covered = min(steps, self._for_tests)
        self._for_tests -= covered
        self._limit += covered
        self.spend(steps)

    @property
    def tables(self) -> "Tables":
        return self._get_tables()

    @cached_property
    def uncarried(self) -> list[Test]:
        """The conditions that cannot guide its search, and are tested on whole layouts."""
        return [condition.holds for condition in self.problem.tested]

    def passing(self, batch: "Array") -> "Array":
        """The layouts of the batch that meet the uncarried conditions."""
        return batch[self.passes(batch)] if self.uncarried else batch

    def passes(self, batch: "Array") -> "Array":
        """For each layout of the batch, whether it meets the uncarried conditions."""
        price = TEST + self.tables.slots**2 * _TESTED_PAIR

        def meets_all(ships: Sequence[Placement]) -> bool:
            for test in self.uncarried:
                self.spend_on_tests(price)
                if not test(ships):
                    return False
            return True

        return self.tables.tested(batch, [meets_all] if self.uncarried else [], self.budget)


class ListingEngine(Engine):
    """An engine that lists the layouts one by one, and so can also find, count and draw them."""

    @abstractmethod
    def layouts(self, by_cells: bool = False) -> Iterator[Choice]:
        """Each layout once. With `by_cells`, one on the cells of an earlier one may be left out."""

    def find(self) -> Choice | None:
        return next(self.layouts(), None)

    def count(self, with_uses: bool) -> Census:
        return census_of(self.problem, self.layouts())

    def draw(self, order: "Order") -> Iterator["Array"]:
        # In an order of our own, so that a seed gives the same layouts whatever listed them.
        layouts = sorted(sorted(set(choice) - {ABSENT}) for choice in self.layouts())
        yield from order.draws_from(self.tables.batch(layouts), self.problem)


def census_of(problem: Problem, layouts: Iterator[Choice]) -> Census:
    """The exact census, from a list of all the problem's layouts."""
    from fleetrules.search.arrays import Tables

    tables = Tables(problem)
    total, uses = 0, tables.uses(tables.batch([])).astype("int64")
    while choices := list(islice(layouts, _LISTED_BATCH)):
        total += len(choices)
        uses += tables.uses(tables.batch(choices))
    return Census(total, uses.tolist())


def no_layout(problem: Problem) -> Impossible:
    name = problem.compiled.ruleset.title
    if problem.is_given:
        return Impossible(f"impossible under {name}: no layout agrees with the given board")
    return Impossible(f"{name} is impossible: {problem.obstacle or 'no layout meets the rules'}")


def too_few(found: int, wanted: int) -> Impossible:
    return Impossible(f"the rules allow only {plural(found, 'different layout')}, not {wanted:,}")
