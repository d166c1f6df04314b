"""The words of expressions.

A new function is one line of FUNCTIONS: the type checker, the evaluator and every engine then
know it. compile/grounding.py can learn it later, to make proofs about it fast.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from fleetrules.geometry.topology import Topology
from fleetrules.model.terms import Type


@dataclass(frozen=True)
class Function:
    name: str
    parameters: tuple[Type, ...]
    result: Type
    # Takes the grid, then the arguments.
    apply: Callable[..., Any]
    work: int = 1


def _nth(places: tuple[int, ...], position: int) -> int:
    return places[position - 1] if 1 <= position <= len(places) else 0


_NUMBER, _TRUTH, _PLACE = Type.NUMBER, Type.TRUTH, Type.PLACE
FUNCTIONS = {
    function.name: function
    for function in (
        Function("row", (_NUMBER,), _PLACE, lambda topology, n: _nth(topology.rows, n)),
        Function("column", (_NUMBER,), _PLACE, lambda topology, n: _nth(topology.columns, n)),
        Function("around", (_PLACE,), _PLACE, Topology.around, 3),
        Function("cells", (_PLACE,), _NUMBER, lambda _, p: p.bit_count()),
        Function("overlaps", (_PLACE, _PLACE), _TRUTH, lambda _, p, q: p & q != 0),
        Function("inside", (_PLACE, _PLACE), _TRUTH, lambda _, p, q: p & q == p),
        Function("touches", (_PLACE, _PLACE), _TRUTH, lambda g, p, q: g.around(p) & q != 0, 3),
        Function("distance", (_PLACE, _PLACE), _NUMBER, Topology.distance, 10),
    )
}

# For each fold, the type of its body and of its result. `count` takes any loop variable.
FOLDS = {
    "all": (_TRUTH, _TRUTH),
    "any": (_TRUTH, _TRUTH),
    "none": (_TRUTH, _TRUTH),
    "count": (None, _NUMBER),
    "sum": (_NUMBER, _NUMBER),
    "min": (_NUMBER, _NUMBER),
    "max": (_NUMBER, _NUMBER),
}

ATTRIBUTES = {"size": _NUMBER, "horizontal": _TRUTH, "vertical": _TRUTH}
SHOT_ATTRIBUTES = {"name": Type.TEXT, "hits": _NUMBER, "sunk": _TRUTH}

Operator = Callable[[Any, Any], Any]
COMPARISONS: dict[str, Operator] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ARITHMETIC: dict[str, Operator] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
}
SET_OPERATORS: dict[str, Operator] = {
    "|": operator.or_,
    "&": operator.and_,
    "-": lambda a, b: a ^ (a & b),
}

VALUES = ("true", "false", "ships", "edge", "corners", "land", "rows", "columns")
SHOT_VALUES = ("own", "cell", "ship")
KEYWORDS = ("and", "or", "not", "if", "else", "in", "for")
BLOCKS = ("board", "fleet", "adjacency", "shots")
STATEMENTS = (
    *("ruleset", "extends", "drop", "param", "region", "let", "rule", "claim", "test"),
    *BLOCKS,
)
SETTINGS = {
    "board": (
        *("width", "height", "columns", "rows", "call", "origin"),
        *("cells", "wrap", "outline"),
        *("land", "water", "hit", "missed"),
    ),
    "adjacency": ("touch", "gap"),
    "shots": ("per_turn", "repeat", "announce", "defeat", "limit", "score", "equal_turns"),
}
BUILT_IN_RULES = ("board", "fleet", "adjacency")
RESERVED = frozenset([*FUNCTIONS, *FOLDS, "pairs", *VALUES, *SHOT_VALUES, *KEYWORDS])
EVENTS = ("miss", "hit", "sunk", "defeat")
