"""Hypothesis strategies of valid layouts and of near misses, for other programs' tests.

Hypothesis is imported only when a strategy is asked for.
"""

import importlib.util
import os
from typing import TYPE_CHECKING

from fleetrules import limits
from fleetrules.api.loading import load
from fleetrules.api.rules import Rules
from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.errors import InputError
from fleetrules.language.sources import Choice
from fleetrules.layouts.marking import Marking
from fleetrules.layouts.near_misses import MissWriter, NearMiss, refuse_unknown_rule
from fleetrules.wording import shorten

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["layouts", "near_misses"]


def layouts(
    rules: Rules | Choice, *, timeout: float | None = limits.TIMEOUT
) -> "SearchStrategy[Layout]":
    """Make a Hypothesis strategy of valid layouts, which are varied but not uniform.

    An example shrinks towards a plain board with its ships at the top left. `rules` is a `Rules`,
    or a name or a path as `load` takes them. Where the players' fleets differ, give
    `rules.for_player(n)`. docs/testing.md has examples.

    Before the first example, a search finds some layouts to start from. It raises `Impossible` if
    the rules have none, and `Undecided` if it takes more than `timeout` seconds.
    """
    _require_hypothesis()
    rules = _loaded(rules)
    from fleetrules.testing import strategies

    return strategies.layouts(rules._one_fleet, Budget.of(timeout))


def near_misses(
    rules: Rules | Choice,
    rule: str | None = None,
    *,
    marking: Marking | None = None,
    timeout: float | None = limits.TIMEOUT,
) -> "SearchStrategy[NearMiss]":
    """Make a Hypothesis strategy of nearly valid boards that break this rule, or any rule.

    They shrink as those of `layouts` do, and stay invalid. With a `marking`, their grids are in its
    marks, and the faults show in those. The search before the first example raises `Impossible`
    also if no board can break the rule.
    """
    _require_hypothesis()
    rules = _loaded(rules)
    if rule is not None:
        refuse_unknown_rule(rules._compiled, rule)
    from fleetrules.testing import strategies

    return strategies.near_misses(MissWriter(rules._checker, marking), rule, Budget.of(timeout))


def _require_hypothesis() -> None:
    if not importlib.util.find_spec("hypothesis"):
        message = "fleetrules.testing needs Hypothesis; install it with `pip install hypothesis`"
        raise ModuleNotFoundError(message, name="hypothesis")


def _loaded(rules: Rules | Choice) -> Rules:
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str | os.PathLike | list | tuple):
        return load(rules)
    given = shorten(repr(rules))
    raise InputError(f"expected rules from `fleetrules.load`, a name or a path, not {given}")
