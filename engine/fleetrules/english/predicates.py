"""Finds the ways in which a condition can be said of one thing, as "lies on the edge" is of a ship.

Nothing is put into words here, so it is cheap to ask what a condition is about.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from fleetrules.english import amounts, names
from fleetrules.english.amounts import Amount
from fleetrules.english.phrases import table
from fleetrules.english.speaker import Speaker
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Clause, Const, Term, Type
from fleetrules.wording import spaced, with_article


class Predicate(NamedTuple):
    """A condition as a subject, a verb, and a template for the rest, which `args` fill."""

    subject: Term
    verb: str
    rest: str = ""
    args: tuple[Term, ...] = ()
    holds: bool = True
    # A loop whose variable is among the args, and how many of its items the predicate must hold
    # for. With no amount, one will do: "touches a cruiser".
    loop: Clause | None = None
    amount: Amount | None = None


def thing(place: Term) -> Term:
    """The ship that a place is the cells of, or else the place."""
    return place.ships if isinstance(place, t.CellsOf) and place.ships.type is Type.SHIP else place


def is_cell(term: Term) -> bool:
    """Whether a place never has more than one cell."""
    match term:
        case t.SceneValue(name="cell") | t.Call(function=words.FIRST):
            return True
    return isinstance(term, Const) and term.type is Type.PLACE and term.value.bit_count() == 1


def is_variable(term: Term, slot: int) -> bool:
    return isinstance(term, t.Variable) and term.slot == slot


def are_same(first: Term, second: Term) -> bool:
    return type(first) is type(second) and t.form_of(first) == t.form_of(second)


def says_apart(condition: Term, slot: int, other: Term) -> bool:
    """Whether the condition is that a loop's item is not this other one."""
    if not isinstance(condition, t.Compare) or condition.operator != "!=":
        return False
    sides = condition.left, condition.right
    return any(is_variable(one, slot) and are_same(two, other) for one, two in (sides, sides[::-1]))


def about(speaker: Speaker, term: Term, subject: Term) -> Predicate | None:
    """The predicate with this subject, if there is one that need not name the subject again."""
    for found in predicates(speaker, term):
        if are_same(found.subject, subject):
            parts = list(found.args)
            if loop := found.loop:
                rest = (c for c in loop.conditions if not says_apart(c, loop.slots[0], subject))
                parts += [loop.over, *rest]
            if not any(subject.free & part.free for part in parts):
                return found
    return None


def is_about(speaker: Speaker, term: Term, subject: Term) -> bool:
    """Whether a condition, or each part of its "and" or "or", has such a predicate."""
    if isinstance(term, t.Logic):
        return all(is_about(speaker, part, subject) for part in term.operands)
    return about(speaker, term, subject) is not None


def predicates(speaker: Speaker, term: Term) -> Iterator[Predicate]:
    """Each way to say a condition, the most natural first."""
    match term:
        case t.Not(operand=t.Attribute(name="sunk", ship=ship)):
            yield Predicate(ship, "be", "afloat")
        case t.Not():
            for found in predicates(speaker, term.operand):
                yield found._replace(holds=False)
        case t.Attribute():
            yield Predicate(term.ship, "be", term.name)
        case t.OfKind():
            noun = names.kinds_noun(speaker.ruleset, term.kinds, is_plural=False)
            yield Predicate(term.ship, "be", _literal(with_article(noun)))
        case t.Member():
            yield Predicate(term.ship, "be", "one of {0}", (term.ships,))
        case t.Call():
            yield from _of_places(speaker, term)
        case t.Compare():
            yield from _of_comparison(speaker, term)
        case t.Fold(word="any", clauses=(loop,)):
            # "Four steps from a ship" could be read as from every ship.
            amount = amounts.SOME if isinstance(term.body, t.Compare) else None
            for found in _with_object(speaker, term.body, loop):
                yield found._replace(amount=amount)
        case t.Fold(word="all", body=t.Not(operand=fact), clauses=(loop,)):
            for found in _with_object(speaker, fact, loop):
                yield found._replace(holds=False)
        case t.Fold(word="all", clauses=(loop,)):
            for found in _with_object(speaker, term.body, loop):
                yield found._replace(amount=amounts.EVERY)


def _literal(text: str) -> str:
    """Text as a template that gives just that text."""
    return text.replace("{", "{{").replace("}", "}}")


def _with_object(speaker: Speaker, fact: Term, loop: Clause) -> Iterator[Predicate]:
    """The predicates in which a loop's items are the object, as in "touches a cruiser"."""
    is_distance = isinstance(fact, t.Compare) and _calls(fact.left, words.DISTANCE)
    if len(loop.slots) == 1 and (isinstance(fact, t.Call) or is_distance):
        (slot,) = loop.slots
        for found in predicates(speaker, fact):
            is_object = found.holds and found.args and is_variable(thing(found.args[0]), slot)
            if is_object and slot not in found.subject.free:
                yield found._replace(loop=loop)


def _calls(term: Term, function: t.Function) -> bool:
    return isinstance(term, t.Call) and term.function is function


def _of_places(speaker: Speaker, call: t.Call) -> Iterator[Predicate]:
    first, second = call.args
    found = []
    if call.function is words.OVERLAPS:
        found = [*_overlapping(speaker, first, second), *_overlapping(speaker, second, first)]
    elif call.function is words.INSIDE:
        # Only a cell can be "already shot".
        where = "in {0}" if isinstance(second, t.SceneValue) else "{0:at}"
        # `first` may give no cell, which is inside any place but overlaps none.
        is_one_cell = is_cell(first) and not _calls(first, words.FIRST)
        verb, rest = ("be", "{0:at}") if is_one_cell else ("lie", f"wholly {where}")
        found = [Predicate(thing(first), verb, rest, (second,))]
        found.append(Predicate(thing(second), "take", "in all of {0}", (first,)))
    else:
        verb = "touch" if call.function is words.TOUCHES else "cross"
        # To "touch the edge" would be taken for lying on it, but a ship one cell further in does.
        is_edge = isinstance(second, Const) and second.value == speaker.ruleset.topology.edge
        rest = "a cell {0:at}" if is_edge and verb == "touch" else "{0}"
        found = [Predicate(thing(first), verb, rest, (second,))]
        are_of_one_fleet = thing(first).type is thing(second).type is Type.SHIP and (
            not speaker.is_playing
        )
        if are_of_one_fleet or verb == "cross":
            found.append(Predicate(thing(second), verb, "{0}", (first,)))
        else:
            found.append(Predicate(thing(second), "have", "a cell round {0}", (first,)))
    # A fixed place makes a poor subject.
    yield from sorted(found, key=lambda each: isinstance(each.subject, Const))


def _overlapping(speaker: Speaker, place: Term, other: Term) -> Iterator[Predicate]:
    """The ways to say of the place that it overlaps the other."""
    subject, topology = thing(place), speaker.ruleset.topology
    match place, other:
        case t.Attribute(name="damage", ship=ship), t.Attribute(name="vital") if are_same(
            ship, other.ship
        ):
            yield Predicate(ship, "have", "a hit on a vital cell")
        case t.Call(function=words.ROWS_OF | words.COLUMNS_OF, args=(inner,)), _:
            yield Predicate(thing(inner), "share", f"a {place.function.name} with {{0}}", (other,))
        case t.Call(function=words.SIDES, args=(inner,)), t.CellsOf() if thing(inner) is not inner:
            yield Predicate(thing(inner), "lie", "side by side with {0}", (other,))
        case _, t.Call(function=words.ROWS_OF | words.COLUMNS_OF, args=(inner,)) if (
            subject is not place
        ):
            yield Predicate(subject, "share", f"a {other.function.name} with {{0}}", (inner,))
        case _ if is_cell(place):
            yield Predicate(subject, "be", "{0:at}", (other,))
        case t.CellsOf(), _ if is_cell(other):
            yield Predicate(subject, "lie", "on {0}", (other,))
        case t.CellsOf(), Const() if other.value in (topology.edge, topology.corners):
            yield Predicate(subject, "lie", "{0:at}", (other,))
        case _, t.CellsOf() if subject is place:
            yield Predicate(subject, "hold", "part of {0}", (other,))
        case _:
            yield Predicate(subject, "have", "a cell {0:at}", (other,))


def _of_comparison(speaker: Speaker, term: t.Compare) -> Iterator[Predicate]:
    left, right = term.left, term.right
    amount = amounts.amount(term)
    if term.operator == "!=" and amount != amounts.SOME:
        for found in _of_comparison(speaker, replace(term, operator="==")):
            yield found._replace(holds=False)
        return
    if amount:
        yield from _of_amount(speaker, left, amount)
    match left, right:
        case t.KindValue(type=Type.NUMBER), Const(value=number):
            rest = f"{with_article(number_name(speaker, left))} of "
            rest += amounts.value(term.operator, number)
            yield Predicate(left.ship, "have", _literal(rest))
        case t.Attribute(name="size"), t.Attribute(name="size"):
            how = table("comparisons")[term.operator]["than"].format("cells")
            yield Predicate(left.ship, "have", f"{how} {{0}}", (right.ship,))
        case t.Attribute(name="hits"), t.KindValue() if are_same(left.ship, right.ship):
            how = table("comparisons")[term.operator]["than"].format("hits")
            yield Predicate(
                left.ship, "have", _literal(f"taken {how} its {number_name(speaker, right)}")
            )
        case t.Attribute(name="damage"), t.CellsOf() if are_same(left.ship, right.ships):
            yield Predicate(left.ship, "have", "a hit on every cell")
        case t.Call(), t.Call() if side := _beyond(left, term.operator, right):
            yield Predicate(thing(left.args[0]), "lie", side[0], right.args, holds=side[1])
        case t.Call(), Const() if end := _end_of_a_ship(speaker, left, term.operator, right):
            yield end
        case t.CellsOf(), Const() if right.value:
            yield Predicate(thing(left), "cover", "{0} and nothing else", (right,))
        case _ if left.type is Type.SHIP:
            yield Predicate(left, "be", "{0}", (right,))
            yield Predicate(right, "be", "{0}", (left,))


def _end_of_a_ship(speaker: Speaker, bound: t.Call, operator: str, line: Const) -> Predicate | None:
    """Such as "starts in row 3" or "ends left of column D", for `.top` and its like."""
    labels, ship = speaker.ruleset.labels, thing(bound.args[0])
    if bound.function in (words.TOP, words.BOTTOM):
        noun, lines, sides = "row", labels.rows_from_top, {"<": "above", ">": "below"}
    else:
        noun, lines, sides = "column", labels.columns, {"<": "left of", ">": "right of"}
    is_a_line = line.value in range(1, len(lines) + 1)
    if bound.function.name not in words.BOUNDS or ship.type is not Type.SHIP or not is_a_line:
        return None
    where = {"==": "in", "<=": f"in or {sides['<']}", ">=": f"in or {sides['>']}", **sides}[
        operator
    ]
    verb = "start" if bound.function in (words.TOP, words.LEFT) else "end"
    return Predicate(ship, verb, _literal(f"{where} {noun} {lines[line.value - 1]}"))


def _beyond(left: t.Call, operator: str, right: t.Call) -> tuple[str, bool] | None:
    """If one ship is to lie wholly on one side of another: the words, and whether it is to."""
    sides = {
        (words.BOTTOM, "<", words.TOP): "above",
        (words.TOP, ">", words.BOTTOM): "below",
        (words.RIGHT, "<", words.LEFT): "to the left of",
        (words.LEFT, ">", words.RIGHT): "to the right of",
    }
    sign = {">=": "<", "<=": ">"}.get(operator, operator)
    side = sides.get((left.function, sign, right.function))
    if side and thing(left.args[0]).type is thing(right.args[0]).type is Type.SHIP:
        return f"wholly {side} {{0}}", sign == operator
    return None


def _of_amount(speaker: Speaker, number: Term, amount: Amount) -> Iterator[Predicate]:
    """The ways to say that a count comes to this amount."""
    match number:
        case t.Attribute(name="size"):
            yield Predicate(number.ship, "have", amount.of("cell"))
        case t.Attribute(name="hits"):
            yield Predicate(number.ship, "have", f"taken {amount.of('hit')}")
        case t.Call(function=words.DISTANCE, args=args):
            for one, other in args, args[::-1]:
                yield Predicate(thing(one), "be", f"{amount.of('step')} from {{0}}", (other,))
        case t.Call(function=words.CELLS, args=(t.SetOperation(_, ("&",), operands),)):
            for one, other in sorted((operands, operands[::-1]), key=lambda p: thing(p[0]) is p[0]):
                if noun := ship_cell(speaker, other):
                    yield Predicate(thing(one), "hold", _literal(amount.of(noun)))
                elif not ship_cell(speaker, one):
                    yield Predicate(thing(one), "have", f"{amount.of('cell')} {{0:at}}", (other,))
        case t.Fold(word="sum", body=Const(value=1), clauses=(loop,)) if loop.conditions:
            *others, last = loop.conditions
            for found in _with_object(speaker, last, Clause(loop.slots, loop.over, tuple(others))):
                yield found._replace(amount=amount)


def ship_cell(speaker: Speaker, place: Term) -> str | None:
    """If the place is the ships of some kinds under fire, the noun for one of its cells."""
    if isinstance(place, t.CellsOf) and isinstance(place.ships, t.Fleet):
        return f"{speaker.enemy}{names.kinds_noun(speaker.ruleset, place.ships.kinds, False)} cell"
    return None


def number_name(speaker: Speaker, term: t.KindValue) -> str:
    """The name of the `with` number that a term reads. Of several that are equal, its own."""
    kinds, written = speaker.ruleset.kinds, term.span.text.rpartition(".")[2].strip()
    known = [name for kind in kinds for name in kind.numbers]
    equal = [n for n in known if tuple(kind.numbers.get(n, 0) for kind in kinds) == term.values]
    return spaced(written if written in equal else equal[0])


def mutual(speaker: Speaker, term: Term, first: int, second: int) -> Predicate | None:
    """What a condition says of the two ships in these slots together, as in "they cross"."""
    for found in predicates(speaker, term):
        both = found.subject, *map(thing, found.args)
        slots = {each.slot for each in both if isinstance(each, t.Variable)}
        if len(both) == 2 and slots == {first, second} and not found.loop:
            for ending, together in _TOGETHER.items():
                if (words_ := f"{found.verb} {found.rest}").endswith(ending):
                    verb, _, rest = (words_.removesuffix(ending) + together).partition(" ")
                    return found._replace(verb=verb, rest=rest, args=())
    return None


# How the end of a predicate about another ship changes when it is said of both.
_TOGETHER = {
    "touch {0}": "touch",
    "cross {0}": "cross",
    " with {0}": "",
    " from {0}": " apart",
    "have as many cells as {0}": "have the same number of cells",
}
