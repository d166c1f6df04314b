"""The chooser's engines, for tests that force one after another, and a test of uniformity."""

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.chooser.turns import ENGINES, engine_class


def engines_for(question):
    return [name for name in ENGINES if question in engine_class(name).answers]


def started(name, rules, **budget):
    return engine_class(name)(Problem.of(rules._compiled, Budget()), Budget(**budget))


def looks_uniform(counts, layouts):
    """Chi-squared at the 0.1% level, by the Wilson-Hilferty approximation."""
    expected, freedom = sum(counts) / layouts, layouts - 1
    statistic = sum(
        (n - expected) ** 2 / expected for n in [*counts, *[0] * (layouts - len(counts))]
    )
    return statistic < freedom * (1 - 2 / (9 * freedom) + 3.09 * (2 / (9 * freedom)) ** 0.5) ** 3
