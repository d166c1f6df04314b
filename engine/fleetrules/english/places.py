"""Puts places into words, each as a noun, with the words for being in it."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Flag, auto

from fleetrules.english.groups import Group, for_each
from fleetrules.english.phrases import Phrase, joined
from fleetrules.english.predicates import are_same, is_variable, ship_cell, thing
from fleetrules.english.speaker import Speaker
from fleetrules.model import terms as t
from fleetrules.model import words
from fleetrules.model.terms import Const, Term
from fleetrules.wording import listing


class Near(Flag):
    """The parts of a square board, as seen from one cell."""

    CELL = auto()
    ACROSS = auto()
    UP_AND_DOWN = auto()
    DIAGONAL = auto()
    REST_OF_ROW = auto()
    REST_OF_COLUMN = auto()
    SIDES = ACROSS | UP_AND_DOWN
    AROUND = SIDES | DIAGONAL
    ROW = CELL | ACROSS | REST_OF_ROW
    COLUMN = CELL | UP_AND_DOWN | REST_OF_COLUMN


_FUNCTIONS = {
    words.AROUND: Near.AROUND,
    words.SIDES: Near.SIDES,
    words.ROWS_OF: Near.ROW,
    words.COLUMNS_OF: Near.COLUMN,
}
# The larger parts come first. Each has words that follow a mention of the cell.
_NEIGHBOURS = {
    Near.AROUND: "the cells round it",
    Near.SIDES: "the cells side by side with it",
    Near.ACROSS: "the cells just left and right of it",
    Near.UP_AND_DOWN: "the cells just above and below it",
    Near.DIAGONAL: "the cells diagonally next to it",
}


def near_the_cell(speaker: Speaker, term: Term) -> Near | None:
    """The place as parts of the board round `cell`, if that is all it is made of."""
    topology = speaker.ruleset.topology
    match term:
        case t.SceneValue(name="cell"):
            return Near.CELL
        case t.Call(args=(t.SceneValue(name="cell"),)):
            return _FUNCTIONS.get(term.function)
        # On hexagons, or round a narrow join, the parts are not apart.
        case t.SetOperation() if not topology.lattice.is_hex and (
            topology.wrap == "none" or min(topology.width, topology.height) > 2
        ):
            first, *others = [near_the_cell(speaker, operand) for operand in term.operands]
            for operator, other in zip(term.operators, others, strict=True):
                if first is None or other is None:
                    return None
                first = words.SET_OPERATORS[operator](first, other)
            return first
    return None


def combined(speaker: Speaker, term: t.SetOperation) -> Phrase:
    """The words for places that are joined by `|`, `&` or `-`."""
    near, first = near_the_cell(speaker, term), term.operands[0]
    if near and Near.CELL in near and (others := _NEIGHBOURS.get(near & ~Near.CELL)):
        cell = speaker.say(t.SceneValue(term.span, "cell"))
        return _together([cell, Phrase(others, True, at=others.removeprefix("the cells "))])
    if term.operators[0] == "|":
        _, second, *later = term.operands
        # Only the second part may call the first "it", since nothing has come between them.
        parts = [speaker.say(first), _after(speaker, second, first), *map(speaker.say, later)]
        return _together(parts)
    if undamaged := _undamaged(term):
        return Phrase(f"the undamaged cells of {speaker.say(undamaged)}", is_plural=True)
    steps = list(zip(term.operators, term.operands[1:], strict=True))
    while isinstance(first, t.SetOperation) and first.operators[0] != "|":
        steps[:0] = zip(first.operators, first.operands[1:], strict=True)
        first = first.operands[0]
    # Each test is a place, and whether a cell must be in it.
    tests = [(speaker.say(place), sign == "&") for sign, place in steps]
    if isinstance(first, Const) and first.value == speaker.ruleset.topology.full:
        return Phrase(f"the cells {_that_are(tests)}", is_plural=True, at=_where(tests))
    everything = [(speaker.say(first), True), *tests]
    places = [first, *(place for _, place in steps)]
    head, rest = "the cells", everything
    for at, place in enumerate(places):
        if everything[at][1] and (noun := ship_cell(speaker, place)):
            head, rest = f"the {noun}s", everything[:at] + everything[at + 1 :]
            break
    return Phrase(f"{head} {_that_are(rest)}", is_plural=True, at=_where(everything))


def _where(tests: Sequence[tuple[Phrase, bool]]) -> str:
    """Where a cell is if it passes all of the tests."""
    parts = [format(place, "at" if is_in else "not_at") for place, is_in in tests]
    match tests:
        case [_]:
            return parts[0]
        case [(first, False), (second, False)]:
            return f"neither {first:at} nor {second:at}"
        case [_, _]:
            return f"both {parts[0]} and {parts[1]}"
    return f"({listing(parts)})"


def _that_are(tests: Sequence[tuple[Phrase, bool]]) -> str:
    return _where(tests) if len(tests) == 1 else f"that are {_where(tests)}"


def _after(speaker: Speaker, place: Term, first: Term) -> Phrase:
    """A place that is named straight after another."""
    if isinstance(place, t.Call) and len(place.args) == 1 and are_same(place.args[0], first):
        return with_it(speaker, place)
    return speaker.say(place)


def with_it(speaker: Speaker, call: t.Call) -> Phrase:
    """A function of one place, where that place has just been named."""
    match thing(call.args[0]):
        case t.SceneValue(name=key) | t.Variable(slot=key) if key not in (
            "shot",
            "own_shot",
            "area",
        ):
            return speaker.calling(key, Phrase("it")).say(call)
    return speaker.say(call)


def _together(parts: Sequence[Phrase]) -> Phrase:
    at = f"either {parts[0]:at} or {parts[1]:at}" if len(parts) == 2 else ""
    not_at = f"neither {parts[0]:at} nor {parts[1]:at}" if len(parts) == 2 else ""
    return replace(joined(parts), at=at, not_at=not_at)


def _undamaged(term: Term) -> Term | None:
    """The ship, if the place is that ship without its damage."""
    match term:
        case t.SetOperation(_, ("-",), (t.CellsOf(ships=ship), t.Attribute(_, other, "damage"))):
            return ship if are_same(ship, other) else None
    return None


def united(speaker: Speaker, fold: t.Fold) -> Phrase:
    """The words for `union`."""
    loop, *others = fold.clauses
    if not others and len(loop.slots) == 1:
        group, (slot,) = Group(speaker, loop), loop.slots
        if is_variable(thing(fold.body), slot):
            return group.as_a_place()
        if _takes_each(fold.body, slot):
            # The cells round all the ships would leave out those of the ships themselves.
            items = group.after("any") if isinstance(fold.body, t.Call) else group.whole()
            return speaker.calling(slot, items).say(fold.body)
    each, inner = for_each(speaker, fold.clauses)
    text = f"{inner.say(fold.body)}, for {each}, all taken together"
    return Phrase(text, is_plural=True, is_compound=True)


def _takes_each(place: Term, slot: int) -> bool:
    """Whether "the cells round any ship" and its like mean the union of the place for each."""
    match place:
        case t.Call(function=function, args=(inner,)) if function in _FUNCTIONS:
            return is_variable(thing(inner), slot)
        case t.Attribute():
            return is_variable(place.ship, slot)
    ship = _undamaged(place)
    return ship is not None and is_variable(ship, slot)
