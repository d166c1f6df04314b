"""What a rulebook calls the things that have names: kinds, tools, variables and regions."""

from collections.abc import Collection

from fleetrules.english.phrases import Phrase, table
from fleetrules.model.ruleset import Kind, Ruleset, Tool, Weapon
from fleetrules.model.terms import Type
from fleetrules.wording import listing, plural_of, spaced, with_article

# A shorter name, such as `n` or `a1`, does not read as a word.
_SHORTEST_WORD = 3
# A region of such a name would be taken for something else.
_PLACES_OF_THE_GAME = ("water", "area", "board", "whole board", "sea", "enemy", "fleet")


def told_apart(ruleset: Ruleset, kind: Kind, words: str) -> str:
    """The words for a kind, with its identifier after them if another kind has the same title."""
    is_shared = sum(each.title == kind.title for each in ruleset.kinds) > 1
    return f'{words} "{spaced(kind.name)}"' if is_shared else words


def kind_noun(ruleset: Ruleset, number: int, is_plural: bool = False) -> str:
    """A kind within a sentence. Its name is quoted if it is too short to be a word."""
    kind = ruleset.kinds[number]
    if len(kind.noun) < _SHORTEST_WORD:
        return told_apart(ruleset, kind, f'"{kind.noun}" ship{"s" if is_plural else ""}')
    return told_apart(ruleset, kind, plural_of(kind.noun) if is_plural else kind.noun)


def kinds_noun(ruleset: Ruleset, kinds: Collection[int], is_plural: bool) -> str:
    """The noun for a ship of any of these kinds, such as "ship", "decoys" or "cruiser or boat"."""
    if not kinds:
        return "ships of no kind" if is_plural else "ship of no kind"
    decoys = {number for number, kind in enumerate(ruleset.kinds) if kind.is_decoy}
    nouns, left = [], set(kinds)
    for noun, whole in (("ship", set(range(len(ruleset.kinds))) - decoys), ("decoy", decoys)):
        if whole and whole <= left and (noun == "ship" or len(whole) > 1):
            nouns.append(plural_of(noun) if is_plural else noun)
            left -= whole
    nouns += [kind_noun(ruleset, number, is_plural) for number in sorted(left)]
    return listing(nouns, "and" if is_plural else "or")


def variable(name: str, sort: Type, whose: str = "your") -> Phrase:
    """A `var` as a noun: "your coins", or for a place "your mined cells"."""
    words = spaced(name)
    if sort is Type.TRUTH:
        return Phrase(f'{whose} "{words}" switch')
    if sort is Type.PLACE:
        noun = f"{whose} {words}" if words.endswith(" cells") else f"{whose} {words} cells"
        return Phrase(noun, is_plural=True, at=f"among {noun}")
    if " " in words or len(words) < _SHORTEST_WORD:
        return Phrase(f'{whose} "{words}" count')
    return Phrase(f"{whose} {words}", _is_plural(words))


def _is_plural(noun: str) -> bool:
    return noun.endswith("s") and not noun.endswith(("ss", "us", "is"))


def authors_words(text: str) -> Phrase | None:
    """An author's text as part of a sentence, if it begins as only a noun or a clause can."""
    first, _, rest = text.rstrip(".").partition(" ")
    if rest and first.casefold() in ("the", "you", "your"):
        return Phrase(f"{first.casefold()} {rest}", _is_plural(rest.partition(" of ")[0]))
    return None


def let(ruleset: Ruleset, name: str) -> Phrase:
    """A let that has a text, within a sentence. The rulebook tells what it means."""
    return authors_words(ruleset.texts[name]) or Phrase(f'"{ruleset.texts[name]}"')


def region(ruleset: Ruleset, name: str) -> Phrase:
    """A region within a sentence. The rulebook tells its cells under this name."""
    text, words = ruleset.texts.get(name), spaced(name)
    if text:
        return authors_words(text) or Phrase(f'the region "{text}"')
    is_a_word = words.replace(" ", "").isalpha() and len(words) >= _SHORTEST_WORD
    if is_a_word and words not in _PLACES_OF_THE_GAME:
        return Phrase(f"the {words}", _is_plural(words))
    return Phrase(f'the region "{words}"')


def tool_title(ruleset: Ruleset, name: str) -> str:
    """The author's text for a weapon, move or ability, or else its name."""
    return ruleset.texts.get(name) or spaced(name)


def the_tool(ruleset: Ruleset, tool: Tool) -> str:
    """A tool within a sentence: "the bomb", or its title in quotes if that may be no noun."""
    noun = _noun(ruleset, tool)
    return f"the {noun}" if noun else f'"{tool_title(ruleset, tool.name)}"'


def using(ruleset: Ruleset, tool: Tool) -> str:
    """What a player does with a tool, after "you": "drop a bomb", or "use the sonar"."""
    if (noun := _noun(ruleset, tool)) and (verb := _verb(noun)):
        return f"{verb} {with_article(noun)}"
    return f"use {the_tool(ruleset, tool)}"


def _verb(noun: str) -> str | None:
    return table("verbs").get(noun.rpartition(" ")[2].casefold())


def _noun(ruleset: Ruleset, tool: Tool) -> str | None:
    """A noun for a weapon, if it surely has one. Moves and abilities are often named by verbs."""
    if not isinstance(tool, Weapon):
        return None
    text, name = ruleset.texts.get(tool.name, ""), spaced(tool.name)
    if _verb(text) and text.count(" ") <= 1:
        return text.lower() if text[1:].islower() else text
    if text and text.casefold() != name.casefold():
        return None  # Players know it by its text.
    return name if _verb(name) or " " not in name else None
