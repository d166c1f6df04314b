"""Tells our rule files from other programs' `.rules` files, such as Firestore's and udev's.

The language server leaves those alone.
"""

from pathlib import Path

from fleetrules import limits
from fleetrules.files import SUFFIX
from fleetrules.language.pieces import LEXEME, is_statement, lexemes
from fleetrules.language.recovery import read
from fleetrules.model.words import STATEMENTS
from fleetrules.spans import Source
from fleetrules.wording import nearest

# Statements that other languages have too: Firestore's `let`, and the `drop` of firewalls.
_SHARED = ("let", "drop")


def is_foreign(path: Path, text: str) -> bool:
    """Whether the file ends in `.rules`, but its text has nothing of our language.

    A file that is empty, just begun or broken is ours. So is one with any other name, since
    someone has chosen our language for it.
    """
    first = next((found[0] for found in LEXEME.finditer(text) if found[0][0] != "#"), None)
    if path.suffix != SUFFIX or first in (None, "ruleset"):
        return False
    text = text[: limits.RULE_FILE_BYTES]
    run = [lexeme for lexeme in lexemes(text) if not lexeme.is_comment]
    if _may_be_a_header([lexeme.text for lexeme in run[:2]]):
        return False
    for at, lexeme in enumerate(run):
        is_ours = lexeme.text == "ruleset" or (lexeme.text not in _SHARED and is_statement(run, at))
        if lexeme.opens_line and is_ours:
            return False
    _, syntax_errors = read(Source(path.name, text))
    return bool(syntax_errors)


def _may_be_a_header(opening: list[str]) -> bool:
    """Whether a file's first two lexemes are a misspelt header, or it has only a word so far."""
    if not all(word.isidentifier() for word in opening):
        return False
    return len(opening) < 2 or nearest(opening[0], STATEMENTS) == "ruleset"
