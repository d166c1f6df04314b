"""Questions about two rulesets."""

from fleetrules import limits
from fleetrules.api.rules import Rules, Seconds
from fleetrules.budget import Budget
from fleetrules.proofs import diff as proofs


def diff(a: Rules, b: Rules, *, timeout: Seconds = limits.TIMEOUT) -> proofs.Difference:
    """A board that only one of them accepts, each way, or a proof that there is none."""
    return proofs.diff(a._checker, b._checker, Budget.of(timeout))
