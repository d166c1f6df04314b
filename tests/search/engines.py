"""The chooser's engines, for tests that force one after another."""

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search import chooser


def engines_for(question):
    return [name for name in chooser.ENGINES if question in chooser.engine_class(name).answers]


def started(name, rules, **budget):
    return chooser.engine_class(name)(Problem.of(rules._compiled, Budget()), Budget(**budget))
