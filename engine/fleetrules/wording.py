"""Helpers that word messages: lists, plurals, "did you mean" hints and safely quoted text."""

import difflib
import re
from collections.abc import Collection, Container, Iterable
from itertools import zip_longest
from unicodedata import combining, east_asian_width

# No name that a person types is longer, and comparing names takes the square of their length.
_LONGEST_NAME = 100
# A longer list would bury the message that it goes with.
_MOST_CHOICES = 20
# In a word with fewer letters than this, two edits would often make an unrelated word.
_LETTERS_FOR_TWO_EDITS = 8
# No list of rulesets that a person types is longer, and splitting one takes quadratic time or more.
_LONGEST_LIST = 200


def is_typo(word: str, name: str) -> bool:
    """Whether one edit turns the word into the name, or two edits if either is long.

    An edit adds, drops or changes a letter, or swaps two neighbours. Case does not count.
    """

    def within(a: str, b: str, edits: int) -> bool:
        if a == b or not edits or abs(len(a) - len(b)) > edits:
            return a == b
        same = next(at for at, (x, y) in enumerate(zip_longest(a, b)) if x != y)
        a, b = a[same:], b[same:]
        rests = [(a[1:], b), (a, b[1:]), (a[1:], b[1:])]
        if a[:2] == b[:2][::-1]:
            rests.append((a[2:], b[2:]))
        return any(within(*rest, edits - 1) for rest in rests)

    is_long = max(len(word), len(name)) >= _LETTERS_FOR_TWO_EDITS
    return within(word.casefold(), name.casefold(), 2 if is_long else 1)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one mistypes, abbreviates or begins with, if there is one."""
    word = word[:_LONGEST_NAME].casefold()
    by_fold = {name.casefold(): name for name in known}
    for name in difflib.get_close_matches(word, by_fold):
        if is_typo(word, name) or name.startswith(word.removesuffix("s")) or word.startswith(name):
            return by_fold[name]
    return None


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known word, or "" if none is near."""
    near = nearest(word, known)
    return f"did you mean `{near}`?" if near else ""


def suggest_list(text: str, known: Container[str], joiner: str = "+") -> str:
    """A hint to join names with `joiner`, if the text joins them with commas, spaces or `_`."""
    words = re.split(r"[\s,_]+", shorten(text, _LONGEST_LIST).strip())
    # For each n such that the first n words spell known names, those names.
    names: dict[int, list[str]] = {0: []}
    for end in range(1, len(words) + 1):
        for start in list(names):
            if (name := "_".join(words[start:end])) in known:
                names.setdefault(end, [*names[start], name])
    found = names.get(len(words), [])
    return f"did you mean `{joiner.join(found)}`?" if len(found) > 1 else ""


def suggested(hint: str) -> str | None:
    """The word that a "did you mean" hint offers, if the text has such a hint."""
    found = re.search(r"did you mean `([^`]+)`[?,]", hint)
    return found[1] if found else None


def choices(word: str, known: Iterable[str]) -> str:
    """A hint that names the nearest known word, or else lists them."""
    names = list(dict.fromkeys(known))
    if not names:
        return "there are none"
    shown = [f"`{name}`" for name in names]
    if len(names) > _MOST_CHOICES + 1:
        shown[_MOST_CHOICES:] = [f"one of {len(names) - _MOST_CHOICES:,} more"]
    return suggest(word, names) or "expected " + listing(shown, "or")


def listing(items: list[str], joiner: str = "and") -> str:
    """The items as a sentence lists them: "a, b and c". There must be at least one."""
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {joiner} {items[-1]}"


def numbers_listed(numbers: Iterable[int]) -> str:
    """Such as "0, 1 and 2", in ascending order."""
    return listing(list(map(str, sorted(numbers))))


def numbered(noun: str, numbers: Collection[int]) -> str:
    """Such as "player 1" or "players 0 and 2"."""
    return f"{noun}{'' if len(numbers) == 1 else 's'} {numbers_listed(numbers)}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def assignment(name: str, value: object) -> str:
    """A param or a setting with its value, as it is typed: `fleet=[4,3]` or `wide=true`."""
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{name}={text.replace(' ', '')}"


def percent(part: float, whole: float = 1, places: int = 0, exact: bool = True) -> str:
    """A share as a percentage, without the % sign.

    It is 0 or 100 only if it is `exact`, and is really none or all. Any other share that would
    round to those is written as "<1" or ">99".
    """
    rounded, step = round(100 * part / whole, places), 10**-places
    if rounded == 0 and not (exact and part == 0):
        return f"<{step:.{places}f}"
    if rounded == 100 and not (exact and part == whole):
        return f">{100 - step:.{places}f}"
    return f"{rounded:.{places}f}"


# A name that starts with a vowel sound, unlike "unit", "u_boot", "euro" and "one".
_VOWEL_SOUND = re.compile(r"(?!u[^aeiou]?[aeiou_ -]|eu|one)[aeiouàáâäèéêíîóôö]", re.IGNORECASE)
_TAKES_AN_S = re.compile(r"[a-z_ -]{3,}(?<![sxz])(?<![cs]h)(?<![^aeiou][yo])", re.IGNORECASE)


def spaced(name: str) -> str:
    """An identifier as words."""
    return " ".join(name.replace("_", " ").split()) or name


def with_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun) else 'a'} {noun}"


def a_kind(name: str) -> str:
    """A ship kind with its article: a cruiser, an escort, or a ship of the kind "s2"."""
    name = shorten(name)
    words = re.sub(r"[_\s'’-]", "", name)
    is_a_word = len(words) >= 3 and words.isalpha()
    return with_article(name) if is_a_word else f'a ship of the kind "{name}"'


def plural_of(kind: str) -> str:
    """The plural of a kind's name. If adding an s might not give it, "ships" follows the name."""
    return f"{kind}s" if _TAKES_AN_S.fullmatch(kind) else f"{kind} ships"


def kinds_counted(number: int, names: list[str]) -> str:
    """A number of ships of any of these kinds: "one boat", "2 cruisers or submarines".

    If adding an s might not give a name's plural, "ships" follows the names, as in "2 s2 ships".
    """
    if number == 1:
        return f"one {listing(names, 'or')}"
    if all(_TAKES_AN_S.fullmatch(name) for name in names):
        return f"{number:,} {listing([f'{name}s' for name in names], 'or')}"
    return f"{number:,} {listing(names, 'or')} ships"


def player_needed(ruleset: str, players: int, option: str) -> str:
    """The refusal of a question about boards that does not say whose. `option` is how to say it."""
    return (
        f"the players' fleets differ under {ruleset}; say whose is meant with {option}, "
        f"where the players are {numbers_listed(range(players))}"
    )


def shorten(text: str, length: int = 40) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it cannot drive a terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def columns_taken(text: str) -> int:
    """The width of the printable text in letters, where 甲 counts as two and an accent as none."""
    text = printable(text)
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text if not combining(each))


def ended(text: str) -> str:
    """The text with a full stop, unless its author's own words have ended it already."""
    return text if text.endswith((".", "!", "?", "…", "。")) else f"{text}."
