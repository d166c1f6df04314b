"""Says in English how near each other ships may lie, for the rulebook and for `check`'s reasons."""

from fleetrules.model.ruleset import Ruleset


def spacing_clause(ruleset: Ruleset) -> str:
    """The `adjacency` rule as a sentence without its capital and its full stop."""
    adjacency = ruleset.adjacency
    if not adjacency.strictness:
        return "ships may touch"
    if adjacency.gap > 1:
        return f"at least {adjacency.gap} cells lie between ships"
    if ruleset.topology.lattice.is_hex:
        return "ships never touch"
    if adjacency.gap:
        return "ships never touch, even at corners"
    return "ships may touch only at their corners"
