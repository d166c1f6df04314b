"""What an expression means: a term becomes a Python closure over a scene."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from operator import attrgetter
from typing import Any

from fleetrules.geometry.topology import Topology
from fleetrules.model.terms import Clause, Term, Type
from fleetrules.model.words import ARITHMETIC, COMPARISONS, SET_OPERATORS


class Scene:
    """What expressions look at. `ships` are in the fleet's order, which `pairs` follows."""

    __slots__ = ("cell", "occupied", "own", "ship", "ships", "variables")

    def __init__(self, ships: Sequence[Any] = (), occupied: int | None = None) -> None:
        self.ships = ships
        self.occupied = _cells_of(ships) if occupied is None else occupied
        self.own: Sequence[Any] = ()
        self.cell = 0
        self.ship: Any = None
        self.variables: dict[int, Any] = {}


Closure = Callable[[Scene], Any]

_FOLDS: dict[str, Callable[[Iterable[Any]], Any]] = {
    "all": all,
    "any": any,
    "none": lambda values: not any(values),
    "count": lambda values: sum(1 for _ in values),
    "sum": sum,
    "min": lambda values: min(values, default=0),
    "max": lambda values: max(values, default=0),
}


def _cells_of(ships: Iterable[Any]) -> int:
    cells = 0
    for ship in ships:
        cells |= ship.cells
    return cells


def closure(term: Term, topology: Topology) -> Closure:
    value = term.value
    args = [closure(arg, topology) for arg in term.args]
    match term.op, args:
        case "const", _:
            return lambda _: value
        case "variable", _:
            return lambda scene: scene.variables[value]
        case "fleet", _:
            return lambda scene: [ship for ship in scene.ships if ship.kind in value]
        case "own" | "cell" | "ship" | "occupied", _:
            return attrgetter(term.op)
        case "place", [ship] if term.args[0].type is Type.SHIP:
            return lambda scene: ship(scene).cells
        case "place", [ships]:
            return lambda scene: _cells_of(ships(scene))
        case "pairs", [ships]:
            return lambda scene: list(combinations(ships(scene), 2))
        case "count", [items]:
            return lambda scene: len(items(scene))
        case "not", [operand]:
            return lambda scene: not operand(scene)
        case "minus", [operand]:
            return lambda scene: -operand(scene)
        case "and", [left, right]:
            return lambda scene: left(scene) and right(scene)
        case "and" | "or", _:
            fold = all if term.op == "and" else any
            return lambda scene: fold(operand(scene) for operand in args)
        case "chain", _:
            return _chain(term, args)
        case "compare", [left, right]:
            compare = COMPARISONS[value]
            return lambda scene: compare(left(scene), right(scene))
        case "member", [ship, ships]:
            return lambda scene: ship(scene) in ships(scene)
        case "of_kind", [ship]:
            return lambda scene: ship(scene).kind in value
        case "attribute", [ship]:
            get = attrgetter(value)
            return lambda scene: get(ship(scene))
        case "table", [ship]:
            return lambda scene: value[ship(scene).kind]
        case "if", [test, then, otherwise]:
            return lambda scene: then(scene) if test(scene) else otherwise(scene)
        case "call", [left, right]:
            apply = value.apply
            return lambda scene: apply(topology, left(scene), right(scene))
        case "call", _:
            return lambda scene: value.apply(topology, *[arg(scene) for arg in args])
        case "fold", [body]:
            combine, each = _FOLDS[value.word], bindings(value.clauses, topology)
            return lambda scene: combine(map(body, each(scene)))
    raise AssertionError(term.op)


def _chain(term: Term, operands: list[Closure]) -> Closure:
    table = ARITHMETIC if term.type is Type.NUMBER else SET_OPERATORS
    first, steps = (
        operands[0],
        list(zip(map(table.__getitem__, term.value), operands[1:], strict=True)),
    )

    def run(scene: Scene) -> Any:
        result = first(scene)
        for apply, operand in steps:
            result = apply(result, operand(scene))
        return result

    return run


def bindings(clauses: Sequence[Clause], topology: Topology) -> Callable[[Scene], Iterator[Scene]]:
    """Sets the loop variables of the scene in each way that passes, and yields it each time."""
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
    """A number, truth or text as replies and messages give it."""
    return str(value).lower() if isinstance(value, bool) else str(value)
