"""Explains the names in the other sections: variables, lets with a text, and the game's words."""

from collections.abc import Iterator

from fleetrules import english
from fleetrules.english import names
from fleetrules.english.phrases import as_sentence, capitalised, table
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ability, Var, Weapon
from fleetrules.model.terms import Const, Reads, Term, Type
from fleetrules.rulebook.book import Item
from fleetrules.rulebook.playing.voice import Voice


def variables(voice: Voice) -> Iterator[Item]:
    for var in voice.shots.variables:
        text = as_sentence(_first_value(voice, var))
        yield Item(f"var {var.name}", text, voice.ruleset.texts.get(var.name, ""))
    if voice.shots.variables:
        yield Item("variables", "Each player has their own, and keeps them secret.", is_usual=True)


def _first_value(voice: Voice, var: Var) -> str:
    name = names.variable(var.name, var.sort)
    if var.sort is Type.TRUTH:
        return f"{name} is {'on' if var.first else 'off'} at the start"
    if var.sort is Type.PLACE and not var.first:
        return f"at the start, no cell is {name:at}"
    first = voice.say(Const(var.span, var.sort, var.first))
    if var.sort is Type.PLACE:
        return f"at the start, {name} are {first}"
    return f"{name} {'start' if name.is_plural else 'starts'} at {first}"


def words_used(voice: Voice) -> Iterator[Item]:
    """The meaning of each let that has a text, and a note on each word that needs one."""
    ruleset = voice.ruleset
    lets = {name: let.term for name, let in ruleset.lets.items() if name in ruleset.texts}
    of_rules = [term for rule in ruleset.rules for term in rule.by_player or [rule.term]]
    in_rules = {part.span.text for term in of_rules for part in term.walk()} if lets else set()
    for name, term in lets.items():
        is_playing = name not in in_rules or bool(term.reads & ~(Reads.LAYOUT | Reads.PLAYER))
        meaning = english.speaker(ruleset, is_playing).say(voice.simple(term)).text
        if isinstance(term, Const) and term.type is Type.TRUTH:
            text = f"This is {'always' if term.value else 'never'} true."
        else:
            text = f"This {'is true if' if term.type is Type.TRUTH else 'means'} {meaning}."
        yield Item(f"let {name}", text, capitalised(ruleset.texts[name]))
    terms = [*of_rules, *lets.values(), *_terms_of_play(voice)]
    used = {_word(part) for term in terms for part in voice.simple(term).walk()}
    used |= {
        action.word
        for line in voice.lines
        for action in line.actions
        if not _is_plain(voice, action.word)
    }
    for word, note in table("notes").items():
        if word in used:
            yield Item(f"word {word}", note, is_usual=word not in _NEEDED)


# Without these notes a player could not carry the action out.
_NEEDED = ("backfire", "repair")


def _is_plain(voice: Voice, action: str) -> bool:
    """Whether the note on an action can never matter, as no move or turn can earn it twice."""
    has_many_cells = bool(voice.tools) or voice.has_action("strike") or voice.shots.target == "all"
    return (
        action == "shoot again"
        and not has_many_cells
        and not any(line.is_also for line in voice.lines)
    )


def _terms_of_play(voice: Voice) -> Iterator[Term]:
    """The expressions that the other sections put into words."""
    shots = voice.shots
    found = [shots.per_turn, shots.reach, shots.sinks, shots.defeat, shots.score]
    for tool in voice.tools:
        found.append(tool.condition)
        if isinstance(tool, Weapon | Ability):
            found.append(tool.aim)
        if isinstance(tool, Weapon):
            found.append(tool.covers)
    yield from filter(None, found)
    yield from (term for line in voice.lines for term in line.terms)


def _word(term: Term) -> str:
    """The key of the note that a term may need."""
    match term:
        case t.Call(function=words.ROW | words.COLUMN):
            return "position"
        case t.Call():
            return "position" if term.function.name in words.BOUNDS else term.function.name
        case t.Attribute(name="horizontal" | "vertical"):
            return "horizontal"
        case t.SceneValue():
            return term.name
    return ""
