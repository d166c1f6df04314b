"""The grammar's keywords by what they do, for reading text that does not parse."""

# Statements of the form `WORD NAME = …`, and of the form `WORD NAME "text": …`.
DEFINITIONS = ("param", "region", "let")
CONDITIONS = ("rule", "claim")
# What begins an entry of `shots`, besides a setting.
SHOT_ENTRIES = ("on", "weapon")
# What goes on with an entry: a lone word, an option with a value, a shape or an action.
FLAGS = ("diagonal", "fixed", "unmirrored", "scan")
VALUED_OPTIONS = ("count", "uses", "named", "mark")
PHRASES = ("line", "shape", "with", "say", "shoot", "skip", "reveal")


def any_of(*words: str) -> str:
    """A pattern that matches each of the words."""
    return f"({'|'.join(words)})"
