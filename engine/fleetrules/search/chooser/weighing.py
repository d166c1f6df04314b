"""How likely each placement is, as well as can be told in the time of a bot's move."""

from collections.abc import Iterator

import numpy as np

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.arrays import Tables
from fleetrules.search.beam import Beam, run_steps
from fleetrules.search.conflicts import Conflicts
from fleetrules.search.fitting import fitted_shares

# The layouts that the beam weighs, and weighs again if none of those is valid.
_WIDTHS = (600, 4_000)
# The most for one run. On 10×10 the wider one takes a fifth of this.
_STEPS = 300_000


def likely_shares(
    problem: Problem, conflicts: Conflicts, seed: int
) -> Iterator[tuple[list[float], bool]]:
    """The share of layouts with each placement; and from other methods, if that is of no use.

    With the shares comes whether they are exact, as every layout was weighed.
    """
    tables, rng = Tables(problem), np.random.default_rng(seed)
    for width in _WIDTHS:
        if run_steps(problem, width) <= _STEPS:
            beam = Beam(tables, conflicts)
            batch, log_weights, _ = beam.run(rng, width, Budget())
            if len(batch):
                weights = np.exp(log_weights - log_weights.max())
                yield tables.uses(batch, weights / weights.sum()).tolist(), not beam.has_sampled
    yield fitted_shares(problem, conflicts).tolist(), False
