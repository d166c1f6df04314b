"""The chooser's engines, for tests that force one after another."""

from fleetrules.budget import Budget
from fleetrules.compile.problem import Problem
from fleetrules.search.chooser.turns import ENGINES, engine_class


def engines_for(question):
    return [name for name in ENGINES if question in engine_class(name).answers]


def started(name, rules, **budget):
    return engine_class(name)(Problem.of(rules._compiled, Budget()), Budget(**budget))
