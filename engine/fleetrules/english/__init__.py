"""Puts the expressions of a ruleset into plain English."""

from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Term


def clause(term: Term, ruleset: Ruleset) -> str:
    """A condition on layouts, with no capital or full stop."""
    return "it is true that " + " ".join(term.span.text.split())


def sentence(term: Term, ruleset: Ruleset) -> str:
    """A condition on layouts, as a whole sentence."""
    words = clause(term, ruleset)
    return f"{words[0].upper()}{words[1:]}."
