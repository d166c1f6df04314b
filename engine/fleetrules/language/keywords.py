"""The grammar's keywords by what they do, for reading text that does not parse."""

# Statements of the form `WORD NAME = …`, and of the form `WORD NAME "text": …`.
DEFINITIONS = ("param", "region", "let")
CONDITIONS = ("rule", "claim")
# What begins an entry of `shots`, besides a setting.
SHOT_ENTRIES = ("on", "also", "weapon", "move", "var")
# What goes on with an entry: a lone word, an option with a value, a shape or an action.
FLAGS = ("diagonal", "fixed", "unmirrored", "decoy", "scan", "win", "lose", "inherited")
VALUED_OPTIONS = ("count", "uses", "named", "mark", "aim", "range")
PHRASES = (
    *("line", "shape", "covers", "with"),
    *("say", "tell", "set", "shoot", "skip", "reveal", "expose", "strike", "backfire"),
)


def any_of(*words: str) -> str:
    """A pattern that matches each of the words."""
    return f"({'|'.join(words)})"
