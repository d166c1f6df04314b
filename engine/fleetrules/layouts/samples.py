"""Samples as users get them: the chooser's batches as layouts or arrays, and how fair they are."""

import inspect
import random
import warnings
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeVar

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.errors import InputError, NotUniformWarning
from fleetrules.flags import flag, refuse_long_seed
from fleetrules.layouts.marking import refuse_unreadable_labels
from fleetrules.search import chooser
from fleetrules.search.chooser import Fairness

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array

T = TypeVar("T", covariant=True)


class Sampler:
    """Draws one sample, which can be read once: as layouts, as indexes or as arrays.

    `fairness` is that of the latest batch, which is never fairer than those before it.
    """

    def __init__(
        self,
        checker: Checker,
        problem: Problem,
        budget: Budget,
        count: int,
        seed: int | None,
        unique: bool = False,
        uniform: bool | None = None,
        readily: bool = False,
    ) -> None:
        from fleetrules.search.orders import Order

        if count < 0:
            raise InputError(f"cannot make {count} layouts")
        refuse_long_seed(seed)
        unique = flag("unique", unique)
        uniform = None if uniform is None else flag("uniform", uniform)
        self.checker, self.problem, self.budget = checker, problem, budget
        self.fairness = Fairness.CLOSE if uniform is False else Fairness.UNIFORM
        self.has_begun = False
        order = Order(
            count, random.Random(None if seed is None else f"{seed}").getrandbits(128), unique
        )
        self._sampled = chooser.sample(problem, order, budget, uniform, readily)
        self._warns = uniform is None and not readily

    def batches(self) -> Iterator["Array"]:
        for batch, fairness in self._sampled:
            self.fairness, self.has_begun = fairness, True
            if self._warns and self.fairness is not Fairness.UNIFORM:
                self._warns = False
                warnings.warn(self._warning(), stacklevel=_outside_the_package())
            yield batch

    def _warning(self) -> NotUniformWarning:
        return NotUniformWarning(
            f"exactly uniform layouts of {self.problem.compiled.ruleset.name} would take too long, "
            f"so these are only {self.fairness}; `uniform=False` accepts that without a warning, "
            "and `uniform=True` refuses it"
        )

    def choices(self) -> Iterator[Choice]:
        for batch in self.batches():
            for start in range(0, len(batch), 1_000):
                if start:
                    self.budget.check()
                yield from batch[start : start + 1_000].tolist()

    def layouts(self) -> Iterator[Layout]:
        return self.checker.witnesses(self.problem.wholes(self.choices()))

    def boards(self, labels: str | None = None) -> Iterator["Array"]:
        """Arrays of 0 and 1, or of `labels`. The checker sees the first layout of each."""
        refuse_unreadable_labels(labels, self.checker.compiled, self.checker.marks)
        return self._painted(labels)

    def _painted(self, labels: str | None) -> Iterator["Array"]:
        from fleetrules.search.arrays import Tables

        tables = Tables(self.problem)
        size = 1 + (1 << 23) // tables.bits
        for batch in self.batches():
            for start in range(0, len(batch), size):
                self.checker.verified(self.problem.whole(batch[start].tolist()))
                yield tables.paint(batch[start : start + size], labels)

    def array(self, count: int, labels: str | None = None) -> "Array":
        import numpy as np

        topology, done = self.problem.compiled.topology, 0
        try:
            whole = np.empty((count, topology.height, topology.width), np.uint8)
        except (MemoryError, ValueError):
            raise InputError(f"an array of {count:,} boards does not fit in memory") from None
        for part in self.boards(labels):
            whole[done : done + len(part)] = part
            done += len(part)
        return whole


class Samples(Iterator[T]):
    """An iterator over samples, which also says how fair they are."""

    def __init__(self, items: Iterator[T], sampler: Sampler) -> None:
        self._items, self._sampler = items, sampler

    def __next__(self) -> T:
        return next(self._items)

    @property
    def fairness(self) -> str:
        """`"uniform"`, `"close to uniform"` or `"varied"`, for all that it has given so far.

        docs/counting.md explains the three.
        """
        return self._sampler.fairness.value

    @property
    def caveat(self) -> dict[str, object]:
        """The fields that `--json` adds to the latest layout. It is empty for a uniform one."""
        if not self._sampler.has_begun or self._sampler.fairness is Fairness.UNIFORM:
            return {}
        return {"uniform": False, "fairness": self.fairness}


def _outside_the_package() -> int:
    """The stack level of the user's call, as seen from the caller of this."""
    level, frame = 0, inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "fleetrules":
        level, frame = level + 1, frame.f_back
    return level


def choices(checker: Checker, count: int, rng: random.Random, budget: Budget) -> list[Choice]:
    """Layouts for tests and puzzles, which need variety more than they need uniformity."""
    problem, seed = problem_of(checker.compiled, budget), rng.getrandbits(64)
    return list(Sampler(checker, problem, budget, count, seed, readily=True).choices())


def fleets(
    checker: Checker, seed: int, budget: Budget, count: int = 2
) -> tuple[list[Layout], bool]:
    """Layouts for games, and whether they are uniform."""
    problem = problem_of(checker.compiled, budget)
    sampler = Sampler(checker, problem, budget, count, seed, readily=True)
    return list(sampler.layouts()), sampler.fairness is Fairness.UNIFORM


def fleet_for_each_player(
    compiled: Compiled, seed: int, budget: Budget
) -> tuple[list[Layout], bool]:
    """Independent layouts for one game, in the players' order, and whether all are uniform."""
    each = [compiled.for_player(player) for player in range(compiled.ruleset.shots.players)]
    drawn, are_uniform = {}, True
    for own, count in Counter(each).items():
        layouts, is_uniform = fleets(own.derived(Checker), seed, budget, count)
        drawn[own], are_uniform = iter(layouts), are_uniform and is_uniform
        # Under one seed, fleets that differ only a little would have their ships in like places.
        seed = random.Random(f"after {seed}").getrandbits(64)
    return [next(drawn[own]) for own in each], are_uniform
