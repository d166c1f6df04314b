"""The words of the rule language, for editors."""

from fleetrules.model import words


def vocabulary() -> dict[str, list[str]]:
    """The language's `statements`, `keywords`, `functions` and `values`, for highlighting."""
    return {
        "statements": list(words.STATEMENTS),
        "keywords": list(words.KEYWORDS),
        "functions": sorted({*words.FUNCTIONS, *words.FOLDS, "pairs", "map"}),
        "values": sorted({*words.VALUES, *words.CONSTANTS, *words.SHOT_VALUES, *words.EVENTS}),
    }
