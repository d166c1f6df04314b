"""The limits on time and memory that a search runs under, and how it reports its progress.

The clock may end a search, but never decides which method it uses, so that seeded answers repeat.
An engine gives way to the next after a counted number of steps, by raising `Exhausted`. `left`,
`share` and `answers` are only for dividing one time-out among several questions.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from fleetrules import limits
from fleetrules.errors import InputError, Undecided

Progress = Callable[[float], None]
T = TypeVar("T")
# How often the questions that are still open share the time that the others have left over.
_FURTHER_ROUNDS = 2


class Exhausted(Undecided):
    """One method used up its share of steps or memory. Another may still answer."""


@dataclass(frozen=True)
class Budget:
    """The time and memory that one call may use, and a function to report its progress to.

    `deadline` is on the clock of `time.monotonic`, and `memory` is in bytes. `timeout` is the
    seconds that were asked for, which messages quote. Long loops call `check` now and then.
    """

    deadline: float = math.inf
    timeout: float = 0
    memory: int = limits.MEMORY
    progress: Progress | None = None

    @classmethod
    def of(
        cls, timeout: float | None, memory: int = limits.MEMORY, progress: Progress | None = None
    ) -> "Budget":
        """A budget that starts now. A time-out of 0 or None means no limit."""
        if timeout is not None and not timeout >= 0:
            raise InputError(f"the time-out is {timeout}; give seconds, or 0 for none")
        if memory <= 0:
            raise InputError("the memory budget must be above 0")
        return cls(time.monotonic() + (timeout or math.inf), timeout or 0, memory, progress)

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    def check(self) -> None:
        """Raise `Undecided` if the time has run out."""
        if time.monotonic() > self.deadline:
            raise Undecided(f"the time-out of {self.timeout:g} s ran out")

    def watching(self, items: Iterable[T]) -> Iterator[T]:
        """Yield the items, and check the time before each."""
        for item in items:
            self.check()
            yield item

    def renewed(self) -> "Budget":
        """The same time-out again, from now: for the next board or puzzle of a file."""
        return Budget.of(self.timeout, self.memory)

    def share(self, fraction: float, at_most: float = math.inf) -> "Budget":
        """A budget that ends after a part of the time that is left."""
        return replace(self, deadline=time.monotonic() + min(self.left * fraction, at_most))

    def answers(
        self,
        questions: Sequence[Callable[["Budget"], T]],
        is_open: Callable[[T], bool],
        first_try: Callable[[int], "Budget"],
    ) -> list[T]:
        """The answer to each question. After a first try of each, the open ones share the rest.

        `first_try` gives a try its budget, from the number of questions that have yet to have one.
        """
        found, tried = [], []
        for done, question in enumerate(questions):
            share = first_try(len(questions) - done)
            tried.append(share.left)
            found.append(question(share))
        for _ in range(_FURTHER_ROUNDS):
            waiting = [at for at, answer in enumerate(found) if is_open(answer)]
            for done, at in enumerate(waiting):
                share = self.share(1 / (len(waiting) - done))
                if share.left > max(tried[at], 0):
                    tried[at], found[at] = share.left, questions[at](share)
        return found

    def report(self, fraction: float) -> None:
        if self.progress:
            self.progress(fraction)


UNLIMITED = Budget()
