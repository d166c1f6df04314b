"""The grammar's keywords, grouped by their use, for code that reads text which does not parse."""

# Statements of the form `WORD NAME = …`, and of the form `WORD NAME "text": …`.
DEFINITIONS = ("param", "region", "let")
CONDITIONS = ("rule", "claim")
# What begins an entry of `shots`, besides a setting.
SHOT_ENTRIES = ("on", "also", "weapon", "move", "ability", "var")
# Words that continue an entry: those that stand alone, options with a value, and shapes and
# actions.
FLAGS = ("diagonal", "fixed", "unmirrored", "decoy", "scan", "win", "lose", "inherited")
VALUED_OPTIONS = ("count", "uses", "named", "mark", "aim", "range")
PHRASES = (
    *("line", "shape", "covers", "with"),
    *("say", "tell", "set", "shoot", "skip", "reveal", "expose", "strike", "backfire"),
    *("roll", "repair"),
)


def any_of(*words: str) -> str:
    """A pattern that matches each of the words."""
    return f"({'|'.join(words)})"
