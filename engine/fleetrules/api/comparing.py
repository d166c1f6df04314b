"""Questions about two rulesets."""

from fleetrules import limits
from fleetrules.analysis import diff as analysis
from fleetrules.api.rules import Rules, Seconds
from fleetrules.budget import Budget


def diff(a: Rules, b: Rules, *, timeout: Seconds = limits.TIMEOUT) -> analysis.Difference:
    """A board that only one of them accepts, each way, or a proof that there is none."""
    return analysis.diff(a._checker, b._checker, Budget.of(timeout))
