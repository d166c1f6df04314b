"""The help text for each word of the language, read from grammar/words.toml."""

import tomllib
from collections.abc import Sequence
from functools import cache

from fleetrules.check.report import Result
from fleetrules.files import data_folder


class Note(Result):
    """A paragraph of help. Only `code` and `drawing` hold an author's text: show it as it is.

    Attributes:
        code: A piece of rule text, such as a declaration.
        text: An explanation. It has code in backticks, and no other markup.
        drawing: The lines of a picture of a shape or a place.
    """

    code: str = ""
    text: str = ""
    drawing: Sequence[str] = ()


@cache
def tables() -> dict[str, list[list[str]]]:
    return tomllib.loads((data_folder("grammar") / "words.toml").read_text(encoding="utf-8"))


@cache
def entries() -> dict[str, list[Note]]:
    """The notes on each word, under keys such as `function.row`: its role, a dot and the word."""
    found: dict[str, list[Note]] = {}
    for words, form, *defaults, meaning in (row for rows in tables().values() for row in rows):
        text = " ".join([meaning.removesuffix(".") + ".", *(f"Default: {d}." for d in defaults)])
        note = Note(code=form.replace("`, `", "\n").strip("`"), text=text)
        for word in words.split():
            found.setdefault(word, []).append(note)
    return found


def described(role: str, word: str) -> list[Note]:
    return entries().get(f"{role}.{word}", [])


def choice_described(setting: str, word: str) -> list[Note]:
    """The notes on one value of a setting, or the setting's own if the value has none."""
    return described(setting, word) or described("setting", setting)
