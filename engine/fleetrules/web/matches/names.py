"""The names that people give themselves in a match: which are allowed, and which are alike."""

import unicodedata

from fleetrules.web import limits

# The category of characters that have no shape, and only change how others are shown.
_FORMAT = "Cf"
# Those of them that words of some languages need, and emoji: the two joiners, and the tags.
_HARMLESS = frozenset(map(chr, [0x200C, 0x200D, *range(0xE0020, 0xE0080)]))
# Control characters, the rest of those, and the separators of lines and paragraphs.
_REFUSED = ("Cc", _FORMAT, "Zl", "Zp")


def tidied(name: str | None) -> str | None:
    """The name as it is stored, or None if it is blank. Raises ValueError if it is not allowed."""
    name = (name or "").strip(" ")
    if len(name) > limits.PLAYER_NAME_CHARACTERS:
        raise ValueError(f"a name has at most {limits.PLAYER_NAME_CHARACTERS} characters")
    for character in name:
        if unicodedata.category(character) in _REFUSED and character not in _HARMLESS:
            code = f"U+{ord(character):04X}"
            raise ValueError(f"a name is one line with no control characters, but this has {code}")
    return " ".join(name.split()) if _as_read(name) else None


def are_alike(one: str, other: str) -> bool:
    """Whether two names differ only in case, in spaces or in what cannot be seen."""
    return _as_read(one) == _as_read(other)


def _as_read(name: str) -> str:
    plain = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in plain if each not in _HARMLESS and not each.isspace())
