"""`Phrase`, which is a piece of a sentence, and the bits of grammar that put phrases together."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from fleetrules.files import data_folder
from fleetrules.wording import listing

_NUMBERS = (
    *("no", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve"),
)
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"]


@dataclass(frozen=True)
class Phrase:
    """Some words for a number, a place, a ship or a condition.

    A compound phrase has an "and", a "plus" or the like between its main parts. It gets brackets
    when it is formatted into a larger one, so that a reader always knows what goes with what. Its
    `text` has none.
    """

    text: str
    is_plural: bool = False
    is_compound: bool = False
    # For a place: the words that say that something is there, and is not, if "in" will not do.
    at: str = ""
    not_at: str = ""

    @property
    def is_cells(self) -> bool:
        """Whether it is such as "the cells round it", and not "the ships" or "the edge"."""
        return self.is_plural and "cells" in _head(self.text)

    def __format__(self, form: str) -> str:
        if form == "not_at":
            return self.not_at or f"not {self:at}"
        if form == "at":
            return self.at or f"{'among' if self.is_cells else 'in'} {self}"
        return f"({self.text})" if self.is_compound else self.text


def table(name: str) -> dict[str, Any]:
    """One table of grammar/phrases.toml."""
    found: dict[str, Any] = _tables()[name]
    return found


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((data_folder("grammar") / "phrases.toml").read_text(encoding="utf-8"))


def from_entry(entry: dict[str, str], *values: Phrase) -> Phrase:
    """The phrase that an entry of the tables gives for these values."""
    noun = entry["noun"]
    if "of_cells" in entry and values[0].is_cells:
        noun = entry["of_cells"]
    elif "of_many" in entry and values[0].is_plural:
        noun = entry["of_many"]
    at, not_at = (entry.get(key, "").format(*values) for key in ("at", "not_at"))
    is_plural = any(word in ("cells", "rows", "columns") for word in _head(noun))
    return Phrase(noun.format(*values), is_plural, ", " in noun, at, not_at)


def _head(noun: str) -> list[str]:
    """The words of a noun phrase before its first "of"."""
    return noun.partition(" of ")[0].split()


def joined(parts: Sequence[Phrase], word: str = "and") -> Phrase:
    """Several phrases as one, as in "a, b and c"."""
    if len(parts) == 1:
        return parts[0]
    return Phrase(listing(list(map(format, parts)), word), is_plural=True, is_compound=True)


def paired(parts: Sequence[Phrase], word: str) -> Phrase:
    """The same, but two are introduced by "both" or "either", and then need no brackets."""
    if len(parts) != 2:
        return Phrase(format(joined(parts, word)))
    return Phrase(f"{'both' if word == 'and' else 'either'} {parts[0]} {word} {parts[1]}")


def conjugated(verb: str, is_plural: bool, holds: bool = True) -> str:
    """A verb in the present tense, as in "lies", "lie", "does not lie" or "are not"."""
    if verb == "be":
        return ("are" if is_plural else "is") + ("" if holds else " not")
    if not holds:
        return f"{'do' if is_plural else 'does'} not {verb}"
    if is_plural:
        return verb
    if verb == "have":
        return "has"
    return f"{verb}es" if verb.endswith(("ss", "ch")) else f"{verb}s"


def in_words(number: int) -> str:
    """A number as it stands before a noun: "no", "three" or "50"."""
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else f"{number:,}"


def counted(number: int, noun: str) -> str:
    """Such as "one cell" or "three shots"."""
    return f"{in_words(number)} {noun}{'' if number == 1 else 's'}"


def times(number: int) -> str:
    """Such as "once" or "three times"."""
    return {1: "once", 2: "twice"}.get(number) or counted(number, "time")


def players_named(players: Sequence[int]) -> str:
    """Players by their place in the order of play: "the first and third players"."""
    noun = "players" if len(players) > 1 else "player"
    return f"the {listing([_ORDINALS[each] for each in players])} {noun}"


def capitalised(text: str) -> str:
    """The text with a capital at its start, or after the brackets that it opens with."""
    at = len(text) - len(text.lstrip("("))
    return text[:at] + text[at : at + 1].upper() + text[at + 1 :]


def as_sentence(text: str) -> str:
    return f"{capitalised(text)}."
