"""Chooses the fleets for a simulation's games: random ones, or the caller's boards.

A *deal* is one fleet for each seat. `RandomFleets` and `GivenFleets` both give them by `deals`.
Seats whose players have the same counts and rules take their fleets in turn from one stream.
"""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from fleetrules.budget import Budget
from fleetrules.check.checker import Checker
from fleetrules.check.layout import Layout
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.problem import Choice, problem_of
from fleetrules.layouts.samples import Sampler
from fleetrules.search.chooser import Fairness
from fleetrules.simulation.plan import Plan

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
        wanted, alike = plan.played_deals, self._compiled.ruleset.alike
        for start in range(wanted.start - wanted.start % _BLOCK, wanted.stop, _BLOCK):
            size, budget = min(_BLOCK, plan.deals - start), self._budget.renewed()
            streams = {
                first: self._drawn(first, seats * size, plan.seed_of(start), budget)
                for first, seats in Counter(alike).items()
            }
            deals = _dealt(streams, alike)
            yield from islice(deals, max(wanted.start - start, 0), wanted.stop - start)

    def _drawn(self, player: int, count: int, seed: int, budget: Budget) -> Iterator[Choice]:
        if player:
            # Under one seed, fleets that differ only a little would have ships in like places.
            seed = random.Random(f"fleets of player {player} under {seed}").getrandbits(64)
        compiled = self._compiled.for_player(player)
        checker, problem = compiled.derived(Checker), problem_of(compiled, budget)
        sampler = Sampler(checker, problem, budget, count, seed, uniform=self._uniform)
        # All are drawn before any is played, or the games would use up the time-out.
        batches = list(sampler.batches())
        self.fairness = max(self.fairness, sampler.fairness, key=list(Fairness).index)
        for batch in batches:
            for start in range(0, len(batch), _UNPACKED):
                yield from batch[start : start + _UNPACKED].tolist()


class GivenFleets(NamedTuple):
    """Deals the caller's boards. `ambiguous` counts those that could mean several layouts."""

    # For each player, the first who has the same counts and rules.
    alike: Sequence[int]
    # For each of those first players, the boards that are valid for them.
    layouts: Mapping[int, Sequence[Layout]]
    boards: int
    ambiguous: int

    def deals(self, plan: Plan) -> Iterator[Deal]:
        wanted, rng = plan.played_deals, random.Random(f"deck {plan.seed}")
        streams = {
            first: _rounds(list(self.layouts[first]), seats, rng)
            for first, seats in Counter(self.alike).items()
        }
        return islice(_dealt(streams, self.alike), wanted.start, wanted.stop)


def _rounds(layouts: list[Layout], seats: int, rng: random.Random) -> Iterator[Layout]:
    """Gives a board for each seat in turn, without end. In a round, each has every seat once.

    The boards are shuffled anew for each round, so no board keeps a seat or a rival. Thus the games
    vary no more than independent ones would, and the usual intervals hold. A round uses each board
    once before it uses any again.
    """
    count = len(layouts)
    firsts = [first for offset in range(seats) for first in range(offset, count, seats)]
    while True:
        rng.shuffle(layouts)
        for first in firsts:
            yield from (layouts[(first + seat) % count] for seat in range(seats))


def _dealt(streams: Mapping[int, Iterator[Fleet]], alike: Sequence[int]) -> Iterator[Deal]:
    """Deals in which each seat takes the next fleet of its stream."""
    return zip(*[streams[first] for first in alike], strict=True)
