"""The work behind `Rules.spots` and `Rules.enumerate`, which list what fits a given board."""

from collections.abc import Iterator
from itertools import chain

from fleetrules.api.narrowing import Narrowed
from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.compile.problem import problem_of
from fleetrules.errors import Impossible
from fleetrules.layouts.placing import Spot, spots
from fleetrules.search import chooser


def every_spot(narrowed: Narrowed, kind: str, budget: Budget) -> list[Spot]:
    found = spots(narrowed.checker, narrowed.problem, narrowed.taken, kind, budget)
    if narrowed.grid and not found:
        narrowed.grid.refuse_if_all_known()
    return found


def every_layout(
    narrowed: Narrowed, name: str, allow_empty: bool, budget: Budget
) -> Iterator[Layout]:
    """The layouts as they are found. The search starts on demand. `name` is for the rules."""
    problem = narrowed.problem
    layouts = narrowed.checker.witnesses(problem.wholes(chooser.every(problem, budget)))

    def first() -> Iterator[Layout]:
        if (layout := next(layouts, None)) is None:
            # An obstacle lies in the rules alone, and they may be a given puzzle's own.
            obstacle = problem_of(narrowed.checker.compiled, budget).obstacle
            what = (
                "no layout agrees with the given board"
                if problem.is_given
                else "it has no valid layout"
            )
            raise Impossible(f"impossible under {name}: {obstacle or what}")
        yield layout

    return layouts if allow_empty else chain(first(), layouts)
