"""`vocabulary`: lists the words of the rule language, for editors to highlight."""

from fleetrules.language import keywords
from fleetrules.language.vocabulary import CALLS, VALUES
from fleetrules.model import words

# The second words of phrases such as `shoot again` and `expect valid`.
_SECOND_WORDS = ("again", "turn", "valid", "breaks")


def vocabulary() -> dict[str, list[str]]:
    """List the words of the rule language by their sort, for an editor to highlight.

    The keys are `statements`, `keywords`, `entries`, `phrases`, `functions` and `values`. The
    `entries` begin a line of the `shots` block, and the `phrases` are options and actions.
    """
    return {
        "statements": list(words.STATEMENTS),
        "keywords": list(words.KEYWORDS),
        "entries": list(keywords.SHOT_ENTRIES),
        "phrases": [*keywords.FLAGS, *keywords.VALUED_OPTIONS, *keywords.PHRASES, *_SECOND_WORDS],
        "functions": sorted(CALLS),
        "values": sorted({*VALUES, words.THEIRS, *words.EVENTS}),
    }
