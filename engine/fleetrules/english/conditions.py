"""Puts conditions into words, each as a clause that could stand as a sentence."""

from fleetrules.english import amounts, names
from fleetrules.english.groups import Group, all_said_of, verb_phrase
from fleetrules.english.phrases import Phrase, conjugated, joined, players_named
from fleetrules.english.predicates import is_about, is_variable, predicates, ship_cell
from fleetrules.english.simplifying import opposite
from fleetrules.english.speaker import Speaker
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Clause, Const, Term, Type
from fleetrules.wording import spaced


def condition(speaker: Speaker, term: Term) -> Phrase:
    fact, holds = (term.operand, False) if isinstance(term, t.Not) else (term, True)
    ruleset, no = speaker.ruleset, "" if holds else " not"
    match fact:
        case Const():
            return Phrase("anything goes" if fact.value else "nothing is allowed")
        case t.Remembered() if fact.name in ruleset.lets:
            if said := names.authors_words(ruleset.texts[fact.name]):
                return Phrase(said.text if holds else f"it is not so that {said}")
            return Phrase(f"{names.let(ruleset, fact.name)} is{no} true")
        case t.Remembered() | t.Theirs():
            whose = "your" if isinstance(fact, t.Remembered) else "the enemy's"
            switch = names.variable(fact.name, Type.TRUTH, whose)
            return Phrase(f"{switch} is {'on' if holds else 'off'}")
        case t.Using():
            tool = names.the_tool(ruleset, ruleset.shots.tools[fact.name])
            return Phrase(f"you are{no} using {tool}")
        case t.SceneValue():
            return Phrase(f"you are{no} {players_named([0])}")
        case t.Logic():
            return _logic(speaker, fact)
        case t.Fold():
            return _quantified(speaker, fact)
        case t.Compare():
            return _comparison(speaker, fact)
    found = _with_a_subject(speaker, term)
    assert found
    return found


def _with_a_subject(speaker: Speaker, term: Term) -> Phrase | None:
    if found := next(predicates(speaker, term), None):
        subject = speaker.say(found.subject)
        return Phrase(f"{subject} {verb_phrase(speaker, found, subject.is_plural)}")
    return None


def _logic(speaker: Speaker, term: t.Logic) -> Phrase:
    first = next(predicates(speaker, term.operands[0]), None)
    if first and first.subject.type is Type.SHIP and is_about(speaker, term, first.subject):
        said = all_said_of(speaker, term, first.subject)
        return Phrase(f"{speaker.say(first.subject)} {said.text}", is_compound=True)
    test, then, *others = term.operands
    if term.word == "or" and not others and _is_negative(test) and not _is_negative(then):
        return Phrase(
            f"if {speaker.say(opposite(test))}, then {speaker.say(then)}", is_compound=True
        )
    return joined(list(map(speaker.say, term.operands)), term.word)


def _is_negative(term: Term) -> bool:
    """Whether a condition is more naturally said as the denial of its opposite."""
    match term:
        case t.Not(operand=t.Attribute(name="sunk")):
            return False
        case t.Compare(operator="!=") if term.left.type is not Type.TRUTH:
            return amounts.amount(term) != amounts.SOME
        case t.Logic():
            return all(map(_is_negative, term.operands))
        case t.Fold(word="all"):
            return _is_negative(term.body)
    return isinstance(term, t.Not)


def _quantified(speaker: Speaker, fold: t.Fold) -> Phrase:
    (loop,), body = fold.clauses, fold.body
    fact = body.operand if isinstance(body, t.Not) else body
    # "That cell touches a ship" is better than "some ship has a cell round that cell".
    first = next(predicates(speaker, fact), None)
    is_the_object = first is not None and not is_variable(first.subject, loop.slots[0])
    if is_the_object and (found := _with_a_subject(speaker, fold)):
        return found
    word = "every" if fold.word == "all" else "some"
    if word == "every" and (_is_negative(body) or isinstance(body, Const)):
        word, body = "no", opposite(body)
    group = Group(speaker, loop)
    if isinstance(body, Const):
        return _there_are(group, amounts.NONE if word == "no" else amounts.SOME)
    if group.can_say(body):
        subject = group.after(word)
        return Phrase(f"{subject} {group.said_of_it(body, subject.is_plural)}")
    group = Group(speaker, loop, is_named=True)
    inner = group.within().say(body)
    if word == "every":
        return Phrase(f"for {group.after(word)}, {inner.text}", is_compound=True)
    items = group.after(word)
    text = f"there {conjugated('be', items.is_plural)} {items} such that {inner.text}"
    return Phrase(text, is_compound=True)


def _there_are(group: Group, amount: amounts.Amount) -> Phrase:
    """That so many of a loop's items meet its conditions."""
    speaker, loop = group.speaker, group.loop
    if loop.conditions and group.can_say(last := loop.conditions[-1]):
        group = Group(speaker, Clause(loop.slots, loop.over, loop.conditions[:-1]))
        items = group.counted(amount)
        return Phrase(f"{items} {group.said_of_it(last, items.is_plural)}")
    if group.is_own and not group.is_pairs:
        return Phrase(f"you have {amount.words} {group.noun(amount.is_plural)}")
    items = group.counted(amount)
    return Phrase(f"there {conjugated('be', items.is_plural)} {items}")


def _comparison(speaker: Speaker, term: t.Compare) -> Phrase:
    if found := _count(speaker, term) or _with_a_subject(speaker, term):
        return found
    if term.left.type is Type.NUMBER:
        return _of_numbers(speaker, term)
    left, other, is_equal = speaker.say(term.left), speaker.say(term.right), term.operator == "=="
    if term.left.type is Type.TRUTH:
        how_many = "both or neither of these hold" if is_equal else "just one of these holds"
        return Phrase(f"{how_many}: {left}; {other}", is_compound=True)
    if term.left.type is Type.PLACE:
        if isinstance(term.right, Const) and not term.right.value:
            return Phrase(f"there is {'no' if is_equal else 'a'} cell {left:at}")
        return Phrase(f"{left} and {other} are {'' if is_equal else 'not '}just the same cells")
    return Phrase(f"{left} {conjugated('be', False, is_equal)} {other}")


def _of_numbers(speaker: Speaker, term: t.Compare) -> Phrase:
    def side(number: Term) -> str:
        """Arithmetic needs no brackets beside "is"."""
        said = speaker.say(number)
        return said.text if isinstance(number, t.Arithmetic) else format(said)

    left, right = term.left, term.right
    is_plural = isinstance(left, t.Remembered | t.Theirs) and speaker.say(left).is_plural
    ends = right.value if isinstance(right, Const) and isinstance(right.value, tuple) else None
    value = amounts.value(term.operator, ends or side(right))
    has_arithmetic = isinstance(left, t.Arithmetic) or isinstance(right, t.Arithmetic)
    return Phrase(f"{side(left)} {conjugated('be', is_plural)} {value}", is_compound=has_arithmetic)


def _count(speaker: Speaker, term: t.Compare) -> Phrase | None:
    """A comparison of a number with a constant, where there are usual words for that."""
    if term.left.type is not Type.NUMBER or not isinstance(term.right, Const):
        return None
    amount, operator, value = amounts.amount(term), term.operator, term.right.value
    match term.left:
        case t.SceneValue(name="player") if operator in ("==", "!=") and (
            0 <= value < speaker.ruleset.shots.players
        ):
            return Phrase(f"you are {'' if operator == '==' else 'not '}{players_named([value])}")
        case t.SceneValue(name="round") if operator in _ROUNDS:
            return Phrase(_ROUNDS[operator].format(value))
        case t.Arithmetic(_, ("%",), (number, Const(value=2))) if (operator, value) in _PARITIES:
            said = speaker.say(number)
            return Phrase(f"{said} {conjugated('be', said.is_plural)} {_PARITIES[operator, value]}")
        case t.Remembered(name=name) if name not in speaker.ruleset.lets:
            return _stock(name, term)
        case t.Fold(word="sum", body=Const(value=1), clauses=(loop,)) if amount:
            return _there_are(Group(speaker, loop), amount)
        case t.Call(function=words.CELLS, args=(t.SetOperation(_, ("&",), operands),)) if amount:
            for ships, place in operands, operands[::-1]:
                if noun := ship_cell(speaker, ships):
                    verb = conjugated("lie", amount.is_plural)
                    return Phrase(f"{amount.of(noun)} {verb} {speaker.say(place):at}")
    return None


_ROUNDS = {
    "==": "it is round {}",
    "!=": "it is not round {}",
    "<": "it is before round {}",
    "<=": "it is round {} or earlier",
    ">": "it is after round {}",
    ">=": "it is round {} or later",
}
_PARITIES = {("==", 0): "even", ("!=", 1): "even", ("==", 1): "odd", ("!=", 0): "odd"}


def _stock(name: str, term: t.Compare) -> Phrase | None:
    """That a player has so many of what a variable counts, if its name is a plural."""
    assert isinstance(term.right, Const)
    amount, noun = amounts.amount(term), spaced(name)
    if not amount or not names.variable(name, Type.NUMBER).is_plural:
        return None
    # A variable may be negative, so only these two comparisons with nothing have such words.
    if amount == amounts.SOME and term.operator != "!=":
        return Phrase(f"you have {noun} left")
    if amount == amounts.NONE and term.operator == "==":
        return Phrase(f"you have no {noun}")
    if amount.is_plural and amount != amounts.NONE:
        return Phrase(f"you have {amount.words} {noun}")
    return None
