"""Puts sums, counts and arithmetic into words, each as a noun."""

from dataclasses import replace

from fleetrules.english.groups import Group, for_each
from fleetrules.english.phrases import Phrase, table
from fleetrules.english.predicates import is_variable, number_name, ship_cell
from fleetrules.english.speaker import Speaker
from fleetrules.model import terms as t
from fleetrules.model.terms import Const, Term, Type

_TOTALS = {"sum": "total", "min": "least", "max": "greatest"}


def arithmetic(speaker: Speaker, term: t.Arithmetic) -> Phrase:
    def operand_of(number: Term) -> Phrase:
        """In "the lesser of 1 and 2 plus 3", a reader could not tell where the operand ends."""
        said = speaker.say(number)
        takes_numbers = isinstance(number, t.Call) and number.function.parameters[0] is Type.NUMBER
        is_open = takes_numbers or (said.text[-1].isdigit() and not isinstance(number, Const))
        return replace(said, is_compound=True) if is_open else said

    first, *others = term.operands
    if isinstance(first, Const) and (first.value, *term.operators) == (0, "-"):
        return Phrase(f"minus {operand_of(others[0])}", is_compound=True)
    found, before = operand_of(first), ""
    for operator, operand in zip(term.operators, others, strict=True):
        # A run of additions and subtractions is read from the left, and needs no brackets.
        left = found.text if {before, operator} <= {"+", "-"} else found
        text = table("operators")[operator].format(left, operand_of(operand))
        found, before = Phrase(text, is_compound=True), operator
    return found


def cells(speaker: Speaker, place: Term) -> Phrase:
    """The number of cells in a place."""
    if noun := ship_cell(speaker, place):
        return Phrase(f"the number of {noun}s")
    said = speaker.say(place)
    if isinstance(place, t.Fold) and not said.is_compound:
        # "The number of cells round any ship" would be taken for a number for each ship.
        return Phrase(f"the number of all the cells that are {said:at}")
    is_narrowed = isinstance(place, t.SetOperation) and place.operators[0] != "|"
    if (
        said.text.startswith("the ")
        and (is_narrowed or isinstance(place, t.Attribute))
        and not said.is_compound
    ):
        return Phrase(f"the number of {said.text.removeprefix('the ')}")
    return Phrase(f"the number of cells {said:at}")


def total(speaker: Speaker, fold: t.Fold) -> Phrase:
    """The words for `count`, `sum`, `min` and `max` over loops."""
    (loop, *others), body, how = fold.clauses, fold.body, _TOTALS[fold.word]
    if not others:
        group, among = Group(speaker, loop), "of" if fold.word == "sum" else "among"
        match body:
            case Const(value=1) if fold.word == "sum":
                return group.number()
            case _ if group.is_pairs:
                pass
            case t.Attribute(name="size") if is_variable(body.ship, loop.slots[0]):
                which = {"sum": "all", "min": "the smallest", "max": "the largest"}[fold.word]
                return Phrase(f"the number of cells in {which} of {group.whole()}")
            case t.Attribute(name="hits") if is_variable(body.ship, loop.slots[0]):
                on = "on" if fold.word == "sum" else "on any one of"
                return Phrase(f"the {how} number of hits {on} {group.whole()}")
            case t.KindValue() if is_variable(body.ship, loop.slots[0]):
                return Phrase(f"the {how} {number_name(speaker, body)} {among} {group.whole()}")
    items, inner = for_each(speaker, fold.clauses)
    return Phrase(f"the {how}, over {items}, of {inner.say(body)}", is_compound=True)
