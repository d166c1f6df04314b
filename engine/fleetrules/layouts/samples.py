"""Random layouts: uniform, or merely varied where the caller will take that."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from fleetrules.budget import Budget, Exhausted
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.problem import Choice, Problem, problem_of
from fleetrules.errors import InputError
from fleetrules.search import chooser

if TYPE_CHECKING:
    from fleetrules.search.arrays import Array


def batches(
    problem: Problem,
    count: int,
    seed: int | None,
    unique: bool,
    uniform: bool,
    budget: Budget,
    readily: bool = False,
) -> Iterator["Array"]:
    from fleetrules.search.arrays import Tables
    from fleetrules.search.orders import Order

    if count < 0:
        raise InputError(f"cannot make {count} layouts")
    rng = random.Random(None if seed is None else f"{seed}")
    if uniform:
        return chooser.draw(problem, Order(count, rng.getrandbits(128), unique), budget, readily)
    found = (
        chooser.distinct(problem, count, rng, budget)
        if unique
        else chooser.varied(problem, rng, budget)
    )
    tables = Tables(problem)
    return (tables.batch([choice]) for choice in islice(found, count))


def _readily(problem: Problem, count: int, seed: int, budget: Budget) -> tuple[list[Choice], bool]:
    """Uniform layouts if they come with little effort, or else varied ones; and which it is."""
    try:
        found = list(batches(problem, count, seed, False, True, budget, readily=True))
        uniform = True
    except Exhausted:
        found = list(batches(problem, count, seed, False, False, budget))
        uniform = False
    return [choice for batch in found for choice in batch.tolist()], uniform


def choices(problem: Problem, count: int, rng: random.Random, budget: Budget) -> list[Choice]:
    """Layouts for tests and puzzles, which need variety more than they need uniformity."""
    return _readily(problem, count, rng.getrandbits(64), budget)[0]


def fleets(checker: Checker, seed: int, budget: Budget) -> tuple[list[Layout], bool]:
    """Two layouts for a game, and whether they are uniform."""
    found, uniform = _readily(problem_of(checker.compiled, budget), 2, seed, budget)
    return list(checker.witnesses(found)), uniform


@dataclass(frozen=True)
class Drawing:
    """Batches of layouts, to be taken once, in one of three forms."""

    checker: Checker
    problem: Problem
    batches: Iterator["Array"]
    budget: Budget

    def _choices(self) -> Iterator[Choice]:
        for batch in self.batches:
            for start in range(0, len(batch), 1_000):
                if start:
                    self.budget.check()
                yield from batch[start : start + 1_000].tolist()

    def layouts(self) -> Iterator[Layout]:
        return self.checker.witnesses(self._choices())

    def boards(self) -> Iterator["Array"]:
        """Arrays of 0 and 1. The checker sees the first layout of each."""
        from fleetrules.search.arrays import Tables

        tables = Tables(self.problem)
        size = 1 + (1 << 23) // tables.bits
        for batch in self.batches:
            for start in range(0, len(batch), size):
                self.checker.verified(batch[start].tolist())
                yield tables.paint(batch[start : start + size])

    def array(self, count: int) -> "Array":
        import numpy as np

        topology, done = self.problem.compiled.topology, 0
        try:
            whole = np.empty((count, topology.height, topology.width), np.uint8)
        except (MemoryError, ValueError):
            raise InputError(f"an array of {count:,} boards does not fit in memory") from None
        for part in self.boards():
            whole[done : done + len(part)] = part
            done += len(part)
        return whole
