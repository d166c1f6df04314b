"""The words of the rule language: its functions, constants, operators, settings and keywords.

A new function is one `Function`, listed in FUNCTIONS: the type checker, the evaluator and every
engine then know it. A case in compile/grounding.py makes proofs about it fast.

Only the words of the first release are RESERVED. An author may use any other word as a name, which
then hides the word, so that adding a word changes the meaning of no file.
"""

import operator
from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from fleetrules.geometry.adjacency import TOUCHES as TOUCHING
from fleetrules.geometry.lattices import HEX, LATTICES, SQUARE
from fleetrules.geometry.topology import WRAPS, Topology
from fleetrules.model.terms import SCENE_VALUES, SHIP_ATTRIBUTES, Function, Reads, Type

_NUMBER, _TRUTH, _PLACE, _DIRECTION = Type.NUMBER, Type.TRUTH, Type.PLACE, Type.DIRECTION
_ONE, _TWO = (_PLACE,), (_PLACE, _PLACE)


def _nth(places: tuple[int, ...], position: int) -> int:
    return places[position - 1] if 1 <= position <= len(places) else 0


_by_neighbours = partial(Function, uses_neighbours=True)

ROW = Function("row", (_NUMBER,), _PLACE, lambda board, n: _nth(board.rows, n))
COLUMN = Function("column", (_NUMBER,), _PLACE, lambda board, n: _nth(board.columns, n))
ROWS_OF = Function("row", _ONE, _PLACE, Topology.rows_of, work=5)
COLUMNS_OF = Function("column", _ONE, _PLACE, Topology.columns_of, work=5)
AROUND = _by_neighbours("around", _ONE, _PLACE, Topology.around, work=3)
SIDES = _by_neighbours("sides", _ONE, _PLACE, Topology.sides, work=3)
FIRST = Function("first", _ONE, _PLACE, lambda _, p: p & -p)
RAY = _by_neighbours("ray", (_PLACE, _DIRECTION), _PLACE, Topology.ray, work=20)
RAY_TO = _by_neighbours("ray", (_PLACE, _DIRECTION, _PLACE), _PLACE, Topology.ray, work=20)
CELLS = Function("cells", _ONE, _NUMBER, lambda _, p: p.bit_count())
OVERLAPS = Function("overlaps", _TWO, _TRUTH, lambda _, p, q: p & q != 0)
INSIDE = Function("inside", _TWO, _TRUTH, lambda _, p, q: p & q == p)
TOUCHES = _by_neighbours(
    "touches", _TWO, _TRUTH, lambda board, p, q: board.around(p) & q != 0, work=3
)
CROSSES = _by_neighbours("crosses", _TWO, _TRUTH, Topology.crosses, work=10, needs_squares=True)
DISTANCE = _by_neighbours("distance", _TWO, _NUMBER, Topology.distance, work=10)
MIN = Function("min", (_NUMBER, _NUMBER), _NUMBER, lambda _, a, b: min(a, b))
MAX = Function("max", (_NUMBER, _NUMBER), _NUMBER, lambda _, a, b: max(a, b))
ABS = Function("abs", (_NUMBER,), _NUMBER, lambda _, n: abs(n))

# Each word's signatures. They differ in how many values they take, or in the first one's type.
FUNCTIONS: dict[str, tuple[Function, ...]] = {
    "row": (ROW, ROWS_OF),
    "column": (COLUMN, COLUMNS_OF),
    "around": (AROUND,),
    "cells": (CELLS,),
    "overlaps": (OVERLAPS,),
    "inside": (INSIDE,),
    "touches": (TOUCHES,),
    "distance": (DISTANCE,),
    "sides": (SIDES,),
    "first": (FIRST,),
    "ray": (RAY, RAY_TO),
    "crosses": (CROSSES,),
    "min": (MIN,),
    "max": (MAX,),
    "abs": (ABS,),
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
    "union": (_PLACE, _PLACE),
}


def _bound(name: str, at: int) -> Function:
    return Function(name, _ONE, _NUMBER, lambda board, place: board.bounds(place)[at], work=5)


TOP, BOTTOM, LEFT, RIGHT = map(_bound, ("top", "bottom", "left", "right"), range(4))
# Functions that are written after a ship or a place, as `s.top`. A `with` number hides one.
BOUNDS = {function.name: function for function in (TOP, BOTTOM, LEFT, RIGHT)}
# The attributes of a ship that need no game. No `with` number may have one of these names.
ATTRIBUTES = {name: of for name, (of, reads) in SHIP_ATTRIBUTES.items() if not reads}
# The attributes that a ship has only in a game.
SHOT_ATTRIBUTES = {"name": Type.TEXT} | {
    name: of for name, (of, reads) in SHIP_ATTRIBUTES.items() if reads is Reads.DAMAGE
}
# A `with` number of the same name hides one of these.
HIDEABLE_ATTRIBUTES = (*BOUNDS, "damage", "vital")


class Constant(NamedTuple):
    """A word whose value follows from the board alone."""

    type: Type
    on: Callable[[Topology], Any]
    needs_squares: bool = False


def _direction(word: str) -> Constant:
    return Constant(_DIRECTION, lambda _: word, needs_squares=word not in HEX.directions)


DIRECTIONS = SQUARE.directions
CONSTANTS = {
    "edge": Constant(_PLACE, attrgetter("edge")),
    "corners": Constant(_PLACE, attrgetter("corners")),
    "rows": Constant(Type.PLACES, attrgetter("rows")),
    "columns": Constant(Type.PLACES, attrgetter("columns")),
    "everywhere": Constant(_PLACE, attrgetter("full")),
    "nowhere": Constant(_PLACE, lambda _: 0),
    **{word: _direction(word) for word in DIRECTIONS},
}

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
SHOT_VALUES = tuple(word for word in SCENE_VALUES if word != "occupied")
KEYWORDS = ("and", "or", "not", "if", "else", "in", "for")
# The word before a variable of the player under fire, as in `theirs.mined`.
THEIRS = "theirs"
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
    "shots": (
        *("per_turn", "reach", "repeat", "sinks", "announce"),
        *("defeat", "limit", "score", "equal_turns"),
        *("players", "teams", "target"),
    ),
}
# The words that each setting takes. The first is its default, unless DEFAULTS has another.
CHOICES = {
    "columns": ("letters", "numbers"),
    "rows": ("letters", "numbers"),
    "call": ("column_first", "row_first"),
    "origin": ("top_left", "bottom_left"),
    "cells": tuple(LATTICES),
    "wrap": WRAPS,
    "land": ("none",),
    "touch": TOUCHING,
    "repeat": ("refuse", "miss", "echo", "damage"),
    "announce": ("each", "after", "totals"),
    "limit": ("none",),
    "equal_turns": ("false", "true"),
    "target": ("chosen", "next", "all"),
}
# The default values of settings, as rule text.
DEFAULTS = {
    "width": "10",
    "height": "10",
    "rows": "numbers",
    "outline": "everywhere",
    "land": "nowhere",
    "water": '".0~-"',
    "hit": '"_"',
    "missed": '"/"',
    "gap": "0",
    "per_turn": "1",
    "reach": "everywhere",
    "sinks": "ship.damage == ship or overlaps(ship.damage, ship.vital)",
    "defeat": "all(s.sunk for s in ships)",
    "score": "count(s for s in ships if s.sunk)",
    "players": "2",
    # This name is no word of the language. language/inherited.py puts that setting in its place.
    "teams": "players",
}
NUMBER_SETTINGS = ("width", "height", "gap", "per_turn", "limit", "score", "players", "teams")
TRUTH_SETTINGS = ("sinks", "defeat", "equal_turns")
TEST_SETTINGS = ("player", "own", "rolls", "check")
BUILT_IN_RULES = ("board", "fleet", "adjacency")
RESERVED = frozenset(
    [
        *("row", "column", "around", "cells", "overlaps", "inside", "touches", "distance"),
        *("all", "any", "none", "count", "sum", "min", "max", "pairs"),
        *VALUES,
        *("own", "cell", "ship"),
        *KEYWORDS,
    ]
)
# The words that an author may use as names.
HIDEABLE = frozenset([*FUNCTIONS, *FOLDS, *CONSTANTS, *SHOT_VALUES, "decoys", THEIRS]) - RESERVED
# The events of a struck cell. The name of a weapon, a move or an ability is an event too, unless it
# is in EVENTS.
CELL_EVENTS = ("miss", "hit", "sunk", "defeat")
EVENTS = (*CELL_EVENTS, "turn")
