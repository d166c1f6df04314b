"""Explains the names in the other sections: variables, lets with a text, and the game's words."""

from collections.abc import Collection, Iterator

from fleetrules import english
from fleetrules.english import names
from fleetrules.english.phrases import as_sentence, capitalised, in_words, table
from fleetrules.english.simplifying import named_let
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.ruleset import Ability, Ruleset, Var, Weapon
from fleetrules.model.terms import Const, Term, Type
from fleetrules.rulebook.book import Item
from fleetrules.rulebook.players import terms_told
from fleetrules.rulebook.playing.tools import is_drawn
from fleetrules.rulebook.playing.voice import Voice

# The notes without which a player could not carry an action out.
_NEEDED = ("backfire", "repair")


def variables(voice: Voice) -> Iterator[Item]:
    for var in voice.shots.variables:
        text, heading = as_sentence(_first_value(voice, var)), voice.ruleset.texts.get(var.name, "")
        yield Item(f"var {var.name}", text, heading, is_explanation=True)
    if voice.shots.variables:
        text = "Each player keeps track of their own, in secret."
        yield Item("variables", text, is_usual=True, is_explanation=True)


def _first_value(voice: Voice, var: Var) -> str:
    name = names.variable(var.name, var.sort)
    if var.sort is Type.TRUTH:
        return f"{name} is {'on' if var.first else 'off'} at the start"
    if name.is_plural and (not var.first or (var.sort is Type.NUMBER and var.first > 1)):
        return f"you start with {names.variable(var.name, var.sort, in_words(var.first))}"
    first = voice.say(Const(var.span, var.sort, var.first))
    if var.sort is Type.PLACE:
        return f"at the start, {name} are {first}"
    return f"{name} {'start' if name.is_plural else 'starts'} at {first}"


def words_in_rules(ruleset: Ruleset) -> Iterator[Item]:
    """What a reader must be told of the words in the rules on where ships may lie."""
    terms = _terms_of_rules(ruleset)
    return _explained(Voice(ruleset), _lets_in(terms, ruleset), terms, ())


def words_used(voice: Voice) -> Iterator[Item]:
    """The meaning of each let that has a text, and a note on each word that needs one."""
    ruleset = voice.ruleset
    actions = {action.word for line in voice.lines for action in line.actions}
    has_many_cells = voice.tools or "strike" in actions or voice.shots.target == "all"
    if not has_many_cells and not any(line.is_also for line in voice.lines):
        actions.discard("shoot again")  # No move can earn it twice.
    terms = [*_terms_of_rules(ruleset), *_terms_of_play(voice)]
    return _explained(voice, ruleset.texts.keys() & ruleset.lets.keys(), terms, actions)


def _explained(
    voice: Voice, lets: Collection[str], terms: list[Term], actions: Collection[str]
) -> Iterator[Item]:
    ruleset = voice.ruleset
    meanings = {name: let.term for name, let in ruleset.lets.items() if name in lets}
    in_rules = _lets_in(_terms_of_rules(ruleset), ruleset)
    in_both = in_rules & _lets_in(list(_terms_of_play(voice)), ruleset)
    for name, term in meanings.items():
        meaning = english.speaker(ruleset, name not in in_rules).say(voice.simple(term)).text
        if isinstance(term, Const) and term.type is Type.TRUTH:
            text = f"This is {'always' if term.value else 'never'} true."
        else:
            text = f"This {'is true if' if term.type is Type.TRUTH else 'means'} {meaning}."
        if name in in_both and (played := voice.say(term).text) != meaning:
            text += f" Once the game has begun, read that as: {played}."
        yield Item(f"let {name}", text, capitalised(ruleset.texts[name]), is_explanation=True)
    parts = (part for term in (*terms, *meanings.values()) for part in voice.simple(term).walk())
    used = {*map(_word, parts), *actions}
    for word, note in table("notes").items():
        if word in used:
            yield Item(f"word {word}", note, is_usual=word not in _NEEDED, is_explanation=True)


def _lets_in(terms: list[Term], ruleset: Ruleset) -> set[str]:
    """The lets with a text that the terms use, also through other lets."""
    found = (named_let(part, ruleset) for term in terms for part in term.walk())
    return set(filter(None, found))


def _terms_of_rules(ruleset: Ruleset) -> list[Term]:
    return [term for rule in ruleset.rules for term in terms_told(rule, ruleset)]


def _terms_of_play(voice: Voice) -> Iterator[Term]:
    """The expressions that the other sections put into words."""
    shots = voice.shots
    found = [shots.per_turn, shots.reach, shots.sinks, shots.defeat, shots.score]
    for tool in voice.tools:
        found.append(tool.condition)
        if isinstance(tool, Weapon | Ability):
            found.append(tool.aim)
        # An area of the cells next to one cell is told without the words that it is written in.
        if isinstance(tool, Weapon) and tool.covers and not is_drawn(voice, tool.covers):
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
        case t.Fold(word="min" | "max"):
            return "extreme"
        case t.SceneValue():
            return term.name
    return ""
