"""Hypothesis strategies of valid layouts and of near misses, for other programs' tests.

Hypothesis is imported only when a strategy is asked for.
"""

import importlib.util
from typing import TYPE_CHECKING

from fleetrules import limits
from fleetrules.api.rules import Rules
from fleetrules.budget import Budget
from fleetrules.check.layout import Layout
from fleetrules.errors import InputError
from fleetrules.layouts.marking import Marking
from fleetrules.layouts.near_misses import MissWriter, NearMiss, refuse_unknown_rule
from fleetrules.wording import shorten

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

__all__ = ["layouts", "near_misses"]


def layouts(rules: Rules, *, timeout: float | None = limits.TIMEOUT) -> "SearchStrategy[Layout]":
    """Valid layouts, which shrink towards a plain board with its ships at the top left.

    They are not uniform. Before the first example, a search finds some layouts to start from. It
    raises Impossible if the rules have none, and Undecided if it takes more than `timeout` seconds.
    """
    _refuse_bad_call(rules)
    from fleetrules.testing import strategies

    return strategies.layouts(rules._compiled, Budget.of(timeout))


def near_misses(
    rules: Rules,
    rule: str | None = None,
    *,
    marking: Marking | None = None,
    timeout: float | None = limits.TIMEOUT,
) -> "SearchStrategy[NearMiss]":
    """Boards that `check` rejects for this rule, or for any, which shrink as `layouts` do.

    With a `marking`, their grids are in its marks, and the faults show in those. The search before
    the first example raises Impossible also if no board can break the rule.
    """
    _refuse_bad_call(rules)
    if rule is not None:
        refuse_unknown_rule(rules._compiled, rule)
    from fleetrules.testing import strategies

    return strategies.near_misses(MissWriter(rules._checker, marking), rule, Budget.of(timeout))


def _refuse_bad_call(rules: object) -> None:
    if not importlib.util.find_spec("hypothesis"):
        message = "fleetrules.testing needs Hypothesis; install it with `pip install hypothesis`"
        raise ModuleNotFoundError(message, name="hypothesis")
    if not isinstance(rules, Rules):
        raise InputError(f"expected rules from `fleetrules.load`, not {shorten(repr(rules))}")
