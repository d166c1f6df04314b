"""Evaluates terms. This file alone defines what an expression means.

`closure` compiles a term into a Python function, which takes a `Scene` and returns the term's value
there. The checker, the searches and the referee all call such functions.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, starmap
from operator import attrgetter
from typing import Any, NamedTuple, assert_never

from fleetrules.geometry.masks import union
from fleetrules.geometry.topology import Topology
from fleetrules.model import terms as t
from fleetrules.model.terms import Clause, Term, Type
from fleetrules.model.words import ARITHMETIC, COMPARISONS, SET_OPERATORS


class Scene:
    """The state that an expression is evaluated in: a layout, and in a game the rest of the play.

    `ships` are in the fleet's order, which `pairs` follows. `variables` holds the loop variables,
    by slot. A scene in a game has an attribute for each of the other SCENE_VALUES too.
    """

    __slots__ = ("cell", "occupied", "own", "ship", "ships", "variables")

    # Only in a game: the variables of the player and of the one under fire, and the name of the
    # weapon, move or ability being used.
    memory: Mapping[str, Any]
    theirs: Mapping[str, Any]
    using: str | None

    def __init__(self, ships: Sequence[Any] = (), occupied: int | None = None) -> None:
        self.ships = ships
        self.occupied = cells_of(ships) if occupied is None else occupied
        self.own: Sequence[Any] = ()
        self.cell = 0
        self.ship: Any = None
        self.variables: dict[int, Any] = {}


Closure = Callable[[Scene], Any]

_FOLDS: dict[t.FoldWord, Callable[[Iterable[Any]], Any]] = {
    "all": all,
    "any": any,
    "sum": sum,
    "min": lambda values: min(values, default=0),
    "max": lambda values: max(values, default=0),
    "union": union,
}


class _Missing(NamedTuple):
    """Stands in for the one ship of a kind, where a broken fleet lacks it."""

    kind: int
    cells: int = 0
    size: int = 0
    horizontal: bool = False
    vertical: bool = False
    hits: int = 0
    damage: int = 0
    vital: int = 0
    sunk: bool = False


def cells_of(ships: Iterable[Any]) -> int:
    """The place that the ships cover together."""
    cells = 0
    for ship in ships:
        cells |= ship.cells
    return cells


def closure(term: Term, topology: Topology) -> Closure:
    """Compile the term into a function that gives its value in a scene."""
    if isinstance(term, t.Fold):
        return _fold(term, topology)
    parts = [closure(child, topology) for child in term.children()]
    match term:
        case t.Const(value=value):
            return lambda _: value
        case t.Variable(slot=slot):
            return lambda scene: scene.variables[slot]
        case t.SceneValue():
            return attrgetter(term.name)
        case t.Fleet(kinds=kinds):
            return lambda scene: [ship for ship in scene.ships if ship.kind in kinds]
        case t.Sole(kind=kind):
            missing = _Missing(kind)
            return lambda scene: next((s for s in scene.ships if s.kind == kind), missing)
        case t.OwnFleet(kinds=kinds):
            return lambda scene: [ship for ship in scene.own if ship.kind in kinds]
        case t.OwnSole(kind=kind):
            missing = _Missing(kind)
            return lambda scene: next((s for s in scene.own if s.kind == kind), missing)
        case t.Remembered(name=name):
            return lambda scene: scene.memory[name]
        case t.Theirs(name=name):
            return lambda scene: scene.theirs[name]
        case t.Using(name=name):
            return lambda scene: scene.using == name
        case t.CellsOf(ships=t.Variable(slot=slot)):
            # Most loops do this in each round, so it is worth saving a call.
            return lambda scene: scene.variables[slot].cells
        case t.CellsOf():
            (ships,) = parts
            if term.ships.type is Type.SHIP:
                return lambda scene: ships(scene).cells
            return lambda scene: cells_of(ships(scene))
        case t.Pairs():
            (ships,) = parts
            return lambda scene: list(combinations(ships(scene), 2))
        case t.PlaceList():
            return lambda scene: tuple([place(scene) for place in parts])
        case t.Count():
            (items,) = parts
            return lambda scene: len(items(scene))
        case t.Not():
            (operand,) = parts
            return lambda scene: not operand(scene)
        case t.Logic():
            return _logic(term, parts)
        case t.Arithmetic() | t.SetOperation():
            return _chain(term, parts)
        case t.Compare(right=t.Const(value=value)):
            compare, (left, _) = COMPARISONS[term.operator], parts
            return lambda scene: compare(left(scene), value)
        case t.Compare():
            compare, (left, right) = COMPARISONS[term.operator], parts
            return lambda scene: compare(left(scene), right(scene))
        case t.Member():
            ship, ships = parts
            return lambda scene: ship(scene) in ships(scene)
        case t.OfKind(kinds=kinds):
            (ship,) = parts
            return lambda scene: ship(scene).kind in kinds
        case t.Attribute():
            get, (ship,) = attrgetter(term.name), parts
            return lambda scene: get(ship(scene))
        case t.KindValue(values=values):
            (ship,) = parts
            return lambda scene: values[ship(scene).kind]
        case t.If():
            test, then, otherwise = parts
            return lambda scene: then(scene) if test(scene) else otherwise(scene)
        case t.Call():
            return _call(term, parts, topology)
        case _:
            assert_never(term)


def rule_closure(term: Term, topology: Topology) -> Closure:
    """Compile a rule's term into a function that tells whether a scene obeys the rule.

    A rule about the one ship of a kind counts as obeyed by a fleet that has none of that kind, or
    several.
    """
    holds = closure(term, topology)
    kinds = {part.kind for part in term.walk() if isinstance(part, t.Sole)}

    def holds_or_is_moot(scene: Scene) -> bool:
        return holds(scene) or any(sum(s.kind == k for s in scene.ships) != 1 for k in kinds)

    return holds_or_is_moot if kinds else holds


def _logic(term: t.Logic, operands: list[Closure]) -> Closure:
    if term.word == "and" and len(operands) == 2:
        left, right = operands
        return lambda scene: left(scene) and right(scene)
    combine = all if term.word == "and" else any
    return lambda scene: combine(operand(scene) for operand in operands)


def _call(term: t.Call, args: list[Closure], topology: Topology) -> Closure:
    """Compile a call. Rules on pairs run very often, so the usual calls build no argument list."""
    apply = term.function.apply
    match term.args:
        case (t.CellsOf(ships=t.Variable(slot=a)), t.CellsOf(ships=t.Variable(slot=b))):
            return lambda scene: apply(topology, scene.variables[a].cells, scene.variables[b].cells)
    match args:
        case [only]:
            return lambda scene: apply(topology, only(scene))
        case [left, right]:
            return lambda scene: apply(topology, left(scene), right(scene))
    return lambda scene: apply(topology, *[arg(scene) for arg in args])


def _chain(term: t.Arithmetic | t.SetOperation, operands: list[Closure]) -> Closure:
    table = ARITHMETIC if term.type is Type.NUMBER else SET_OPERATORS
    first, *rest = operands
    steps = [(table[sign], operand) for sign, operand in zip(term.operators, rest, strict=True)]
    if len(steps) == 1:
        ((only, second),) = steps
        return lambda scene: only(first(scene), second(scene))

    def run(scene: Scene) -> Any:
        result = first(scene)
        for apply, operand in steps:
            result = apply(result, operand(scene))
        return result

    return run


def _fold(term: t.Fold, topology: Topology) -> Closure:
    match term.body, term.clauses:
        case t.Attribute(ship=t.Variable(slot=slot), name=name), [
            Clause(slots=slots, conditions=()) as clause
        ] if slots == (slot,):
            # The usual `defeat` is such a loop, and is tested after every hit.
            get, ships = attrgetter(name), closure(clause.over, topology)
            return lambda scene: _FOLDS[term.word](map(get, ships(scene)))
    each = bindings(term.clauses, topology)
    if term.word == "all" and isinstance(term.body, t.Not):
        # This is `none`, and saves it a call in each round.
        if direct := _none_of_the_pairs(term.body.operand, term.clauses, topology):
            return direct
        fault = closure(term.body.operand, topology)
        return lambda scene: not any(map(fault, each(scene)))
    combine, body = _FOLDS[term.word], closure(term.body, topology)
    return lambda scene: combine(map(body, each(scene)))


def _none_of_the_pairs(
    fault: Term, clauses: Sequence[Clause], topology: Topology
) -> Closure | None:
    """A quicker closure for `none(word(a, b) for a, b in pairs(…))`, the usual rule on pairs.

    It sets no loop variables. For a loop of any other form, the result is None.
    """
    match fault, clauses:
        case (
            t.Call(args=(t.CellsOf(ships=t.Variable(slot=a)), t.CellsOf(ships=t.Variable(slot=b)))),
            [Clause(over=t.Pairs() as pairs, conditions=(), slots=slots)],
        ) if slots == (a, b):
            ships, apply = closure(pairs.ships, topology), partial(fault.function.apply, topology)
            return lambda scene: (
                not any(starmap(apply, combinations([ship.cells for ship in ships(scene)], 2)))
            )
    return None


def bindings(clauses: Sequence[Clause], topology: Topology) -> Callable[[Scene], Iterator[Scene]]:
    """Compile loops into a function that yields the scene once for each round that passes `if`.

    The scene is always the same object, with its loop variables set for that round.
    """
    clause = clauses[0]
    over = closure(clause.over, topology)
    tests = [closure(condition, topology) for condition in clause.conditions]
    inner = bindings(clauses[1:], topology) if len(clauses) > 1 else None
    first, last, paired = clause.slots[0], clause.slots[-1], len(clause.slots) == 2

    def each(scene: Scene) -> Iterator[Scene]:
        variables = scene.variables
        for item in over(scene):
            if paired:
                variables[first], variables[last] = item
            else:
                variables[first] = item
            for test in tests:
                if not test(scene):
                    break
            else:
                if inner:
                    yield from inner(scene)
                else:
                    yield scene

    return each


def spoken(value: Any) -> str:
    """A number, truth, direction or text as replies and messages give it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
