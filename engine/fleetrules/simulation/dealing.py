"""Chooses the fleets for a simulation's games: random ones, or the caller's boards.

A *deal* is one fleet for each seat. `RandomFleets` and `GivenFleets` both give them by `deals`.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import Choice, problem_of
from fleetrules.layouts.samples import Sampler
from fleetrules.search.chooser import Fairness
from fleetrules.simulation.plan import SEATS, Plan

# A random fleet is sent as the indexes of its placements. The process that plays it makes the
# ships.
Fleet = Layout | Choice
Deal = Sequence[Fleet]

# Deals that are drawn at once. They take a few megabytes, and playing them takes long enough to
# hide the cost of starting the sampler again.
_BLOCK = 50_000
# Fleets that are taken out of an array at once. As lists they need ten times the memory.
_UNPACKED = 1_000


class RandomFleets:
    """Deals random fleets. `fairness` says how uniform the least uniform of them so far were."""

    def __init__(self, compiled: Compiled, uniform: bool | None, budget: Budget) -> None:
        self._compiled, self._uniform, self._budget = compiled, uniform, budget
        self.fairness = Fairness.UNIFORM

    def deals(self, plan: Plan) -> Iterator[Deal]:
        """The deals that the plan plays. Each block has the whole time-out and its own seed."""
        wanted = plan.played_deals
        for start in range(wanted.start - wanted.start % _BLOCK, wanted.stop, _BLOCK):
            fleets = self._drawn(SEATS * min(_BLOCK, plan.deals - start), plan.seed_of(start))
            # One iterator is zipped with itself, so each deal takes the next fleet for every seat.
            deals = zip(*[fleets] * SEATS, strict=True)
            yield from islice(deals, max(wanted.start - start, 0), wanted.stop - start)

    def _drawn(self, count: int, seed: int) -> Iterator[Choice]:
        budget = self._budget.renewed()
        checker, problem = self._compiled.derived(Checker), problem_of(self._compiled, budget)
        sampler = Sampler(checker, problem, budget, count, seed, uniform=self._uniform)
        # All are drawn before any is played, or the games would use up the time-out.
        batches = list(sampler.batches())
        self.fairness = max(self.fairness, sampler.fairness, key=list(Fairness).index)
        for batch in batches:
            for start in range(0, len(batch), _UNPACKED):
                yield from batch[start : start + _UNPACKED].tolist()


class GivenFleets(NamedTuple):
    """Deals the caller's boards. `ambiguous` counts those that could mean several layouts."""

    layouts: Sequence[Layout]
    ambiguous: int

    def deals(self, plan: Plan) -> Iterator[Deal]:
        wanted = plan.played_deals
        return islice(self._rounds(random.Random(f"deck {plan.seed}")), wanted.start, wanted.stop)

    def _rounds(self, rng: random.Random) -> Iterator[Deal]:
        """Deals without end, in rounds. In each round, every board has every seat once.

        The boards are shuffled anew for each round, so no board keeps a seat or a rival. Thus the
        games vary no more than independent ones would, and the usual intervals hold. The first half
        of a round uses each board once.
        """
        layouts, count = list(self.layouts), len(self.layouts)
        firsts = [first for offset in range(SEATS) for first in range(offset, count, SEATS)]
        while True:
            rng.shuffle(layouts)
            for first in firsts:
                yield [layouts[(first + seat) % count] for seat in range(SEATS)]
