"""The words of the rule language, for editors."""

from fleetrules.model import words


def vocabulary() -> dict[str, list[str]]:
    """The language's `statements`, `keywords`, `functions` and `values`, for highlighting."""
    return {
        "statements": list(words.STATEMENTS),
        "keywords": list(words.KEYWORDS),
        "functions": [*words.FUNCTIONS, *words.FOLDS, "pairs"],
        "values": [*words.VALUES, *words.SHOT_VALUES, *words.EVENTS],
    }
