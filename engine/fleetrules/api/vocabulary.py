"""The words of the rule language, for editors."""

from fleetrules.language.vocabulary import CALLS, VALUES
from fleetrules.model import words


def vocabulary() -> dict[str, list[str]]:
    """The language's `statements`, `keywords`, `functions` and `values`, for highlighting."""
    return {
        "statements": list(words.STATEMENTS),
        "keywords": list(words.KEYWORDS),
        "functions": sorted(CALLS),
        "values": sorted({*VALUES, *words.EVENTS}),
    }
