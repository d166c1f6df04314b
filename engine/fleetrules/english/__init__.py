"""Puts expressions into plain English, for rulebooks, refusals and the reasons against a board.

Every term has words. The usual forms get those that a person would use, such as "No ship of three
cells or more lies on the edge". Any other is spelt out part by part, with brackets wherever it
could be read in two ways, so that terms with different meanings have different words.

A term first goes through simplifying.py. `_choose`, below, then picks the module for each part.
grammar/phrases.toml has the words for the language's functions, values and actions.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import assert_never

from fleetrules.english import conditions, names, numbers, places
from fleetrules.english.fixed_places import fixed_place
from fleetrules.english.groups import Group
from fleetrules.english.phrases import Phrase, from_entry, joined, table
from fleetrules.english.predicates import number_name
from fleetrules.english.simplifying import opposite, simplified
from fleetrules.english.speaker import Speaker
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Clause, Const, Term, Type


def clause(
    term: Term, ruleset: Ruleset, called: Mapping[int, str] | None = None, holds: bool = True
) -> str:
    """An expression about layouts in words, with no capital and no full stop.

    It may be a part of a rule, of any type. `called` then has the words for each loop variable that
    it uses, by slot. Without `holds`, the words are for the opposite of a condition.
    """
    found = speaker(ruleset)
    for slot, name in (called or {}).items():
        found = found.calling(slot, Phrase(name))
    simple = simplified(term, ruleset)
    return found.say(simple if holds else opposite(simple)).text


def in_play(term: Term, ruleset: Ruleset) -> Phrase:
    """An expression of the `shots` block in words, as they are said to the player to move."""
    return speaker(ruleset, is_playing=True).say(simplified(term, ruleset))


def speaker(ruleset: Ruleset, is_playing: bool = False) -> Speaker:
    return Speaker(ruleset, is_playing, _choose)


def key_of(function: t.Function) -> str:
    """The key of a function's entry in the table of phrases."""
    return " ".join([function.name, *(each.name.lower() for each in function.parameters)])


def _choose(speaker: Speaker, term: Term) -> Phrase:
    if isinstance(term, t.If):
        return _choice(speaker, term)
    if term.type is Type.TRUTH:
        return conditions.condition(speaker, term)
    ruleset = speaker.ruleset
    match term:
        case Const():
            return _constant(speaker, term)
        case t.Variable():
            return speaker.names[term.slot]
        case t.SceneValue():
            return speaker.names.get(term.name) or from_entry(table("values")[term.name])
        case t.Sole() | t.OwnSole():
            whose = f"the {speaker.enemy}" if isinstance(term, t.Sole) else "your "
            return Phrase(whose + names.kind_noun(ruleset, term.kind))
        case t.Fleet() | t.OwnFleet():
            return Group(speaker, Clause((0,), term)).as_a_place()
        case t.Remembered() if term.name in ruleset.lets:
            return names.let(ruleset, term.name)
        case t.Remembered() | t.Theirs():
            whose = "your" if isinstance(term, t.Remembered) else "the enemy's"
            return names.variable(term.name, term.type, whose)
        case t.CellsOf():
            ships = speaker.say(term.ships)
            return replace(ships, at=ships.at or f"on {ships}")
        case t.Pairs():
            return Phrase(f"the pairs of {speaker.say(term.ships)}", is_plural=True)
        case t.PlaceList():
            return joined(list(map(speaker.say, term.places)))
        case t.Arithmetic():
            return numbers.arithmetic(speaker, term)
        case t.SetOperation():
            return places.combined(speaker, term)
        case t.Attribute():
            return from_entry(table("attributes")[term.name], speaker.say(term.ship))
        case t.KindValue():
            what = "name" if term.type is Type.TEXT else number_name(speaker, term)
            return Phrase(f"the {what} of {speaker.say(term.ship)}")
        case t.Call(function=words.CELLS):
            return numbers.cells(speaker, term.args[0])
        case t.Call():
            entry = table("functions")[key_of(term.function)]
            return from_entry(entry, *map(speaker.say, term.args))
        case t.Fold():
            return (places.united if term.word == "union" else numbers.total)(speaker, term)
        case t.Count() | t.Using() | t.Not() | t.Logic() | t.Compare() | t.Member() | t.OfKind():
            raise AssertionError("a simplified term has no `Count`, and the others are conditions")
        case _:
            assert_never(term)


def _choice(speaker: Speaker, term: t.If) -> Phrase:
    test, then, otherwise = map(speaker.say, (term.test, term.then, term.otherwise))
    if term.type is Type.TRUTH:
        return Phrase(f"if {test}, then {then}, and otherwise {otherwise}", is_compound=True)
    if term.type is Type.DIRECTION:
        text = f"{then:at} if {test} and {otherwise:at} if not"
        return Phrase(text, at=text)
    return Phrase(f"{then} if {test}, and otherwise {otherwise}", then.is_plural, is_compound=True)


def _constant(speaker: Speaker, term: Const) -> Phrase:
    match term.type:
        case Type.PLACE:
            return fixed_place(speaker.ruleset, term.value)
        case Type.PLACES:
            return Group(speaker, Clause((0,), term)).whole()
        case Type.DIRECTION:
            return Phrase(way := table("directions")[term.value], at=way)
        case Type.TEXT:
            return Phrase(f'"{term.value}"')
    return Phrase(f"{term.value:,}")
