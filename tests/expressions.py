"""Strategies for expressions, with every construct of the language.

Each is drawn twice over: as text for the engine, and as a function for the plain models. The
function takes `s`, the ships, and `v`, the values of the names in scope. Options are listed
simplest first, so that a failing expression shrinks. Only `truths` is a strategy, since making
one for every part takes longer than the tests do; the other parts take a `draw`.
"""

import operator
from dataclasses import replace
from functools import partial
from itertools import combinations

from hypothesis import strategies as st

from tests.oracle import cells_of
from tests.scopes import constant, fixed_place, or_a_let, pick, variable

EQUALITIES = {"==": operator.eq, "!=": operator.ne}
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SET_OPERATORS = {"|": operator.or_, "&": operator.and_, "-": operator.sub}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
DIVISIONS = {"//": operator.floordiv, "%": operator.mod}
BOUNDS = {"top": (min, 0), "bottom": (max, 0), "left": (min, 1), "right": (max, 1)}
LOGIC = {"or": operator.or_, "and": operator.and_, "==": operator.eq}
FOLDS = {
    "all": all,
    "any": any,
    "none": lambda values: not any(values),
    "count": len,
    "sum": sum,
    "min": lambda values: min(values, default=0),
    "max": lambda values: max(values, default=0),
    "union": lambda values: frozenset().union(*values),
}


def _call(word, function, *parts):
    text = f"{word}({', '.join(text for text, _ in parts)})"
    return text, lambda s, v: function(*(value(s, v) for _, value in parts))


def _binary(draw, table, left, right):
    sign, (a, x), (b, y) = pick(draw, table), left, right
    return f"({a} {sign} {b})", lambda s, v: table[sign](x(s, v), y(s, v))


def _conditional(draw, branch, scope, depth):
    (a, then), (b, otherwise) = (branch(draw, scope, depth - 1) for _ in range(2))
    c, test = draw(truths(scope, depth - 1))
    return f"({a} if {c} else {b})", lambda s, v: then(s, v) if test(s, v) else otherwise(s, v)


def _names_of_kinds(variant):
    """Each with the kinds' numbers. `decoys` may stand for none."""
    named = [(kind.name, {number}) for number, kind in enumerate(variant.kinds)]
    return named * (1 if variant.decoys else 8) + [("decoys", variant.decoys)]


def kinds(draw, scope):
    """A kind's name, or two of them joined. In place of a function it has the kinds' numbers."""
    named = _names_of_kinds(scope.variant)
    (a, first), sign = pick(draw, named), pick(draw, [None] * 12 + list(SET_OPERATORS))
    if sign is None:
        return a, first
    b, second = pick(draw, named)
    return f"({a} {sign} {b})", SET_OPERATORS[sign](first, second)


def own_kinds(draw, scope, signs=tuple(SET_OPERATORS)):
    """The player's own ships of a kind, or two such collections joined."""
    variant = scope.variant
    named = [(f"own.{word}", numbers) for word, numbers in _names_of_kinds(variant)]
    own = "own", set(range(len(variant.kinds))) - variant.decoys
    (text, numbers), sign = pick(draw, named), pick(draw, [None] * 4 + list(signs))
    if sign is not None:
        sides = [(text, numbers), pick(draw, [*named, *[own] * (1 + len(named) // 3)])]
        (a, first), (b, second) = sides[:: pick(draw, [1, -1])]
        text, numbers = f"({a} {sign} {b})", SET_OPERATORS[sign](first, second)
    return text, lambda s, v: [ship for ship in v["own | own.decoys"] if ship.kind in numbers]


@or_a_let
def fleet(draw, scope, depth):
    """A collection of ships."""
    sorts = (
        ["ships"] * 4 + ["kinds"] * 3 + ["all"] * bool(scope.variant.decoys)
    ) * scope.sees_ships
    sorts += ["own"] * 3 * scope.in_shots + ["own kinds"] * 3 * scope.has_words
    match pick(draw, sorts + ["if"] * (depth > 0)):
        case "ships":
            return "ships", lambda s, v: scope.variant.without_decoys(s)
        case "all":
            return "(ships | decoys)", lambda s, v: s
        case "kinds":
            text, numbers = kinds(draw, scope)
            return text, lambda s, v: [ship for ship in s if ship.kind in numbers]
        case "own":
            return variable("own")
        case "own kinds":
            return own_kinds(draw, scope)
        case "if":
            return _conditional(draw, fleet, scope, 1)


@or_a_let
def pairs(draw, scope, depth):
    if depth and pick(draw, [False] * 7 + [True]):
        return _conditional(draw, pairs, scope, 1)
    text, ships = fleet(draw, scope, depth)
    return f"pairs({text})", lambda s, v: list(combinations(ships(s, v), 2))


@or_a_let
def places(draw, scope, depth):
    """A collection of places."""
    grid, word = scope.grid, pick(draw, ["rows", "columns", "list"] * 3 + ["if"] * (depth > 0))
    if word == "if":
        return _conditional(draw, places, scope, 1)
    if word == "list":
        count = pick(draw, [1, 2, 3])
        items = [place(draw, scope, 0, ["fixed", "fixed", "ships"]) for _ in range(count)]
        text = f"[{', '.join(text for text, _ in items)}]"
        return text, lambda s, v: [cells(s, v) for _, cells in items]
    axis, count = (0, grid.height) if word == "rows" else (1, grid.width)
    return constant(word, [grid.line(axis, position + 1) for position in range(count)])


@or_a_let
def ship(draw, scope, depth):
    owned = [("own", kind) for kind in scope.lone]
    options = [*scope.ships * 3, *scope.lone * scope.sees_ships, *owned * scope.has_words]
    if depth and len(set(options)) > 1 and pick(draw, [False] * 5 + [True]):
        return _conditional(draw, ship, scope, 1)
    if (chosen := pick(draw, options)) in scope.ships:
        return variable(chosen)
    if chosen in owned:
        text = f"own.{scope.variant.kinds[chosen[1]].name}"
        return text, lambda s, v: next(x for x in v["own | own.decoys"] if x.kind == chosen[1])
    return scope.variant.kinds[chosen].name, lambda s, v: next(x for x in s if x.kind == chosen)


@or_a_let
def direction(draw, scope, depth):
    if depth and pick(draw, [False] * 3 + [True]):
        return _conditional(draw, direction, scope, 1)
    word = pick(draw, [*scope.grid.directions, *scope.words.directions * 6])
    return variable(word) if word in scope.words.directions else constant(word, word)


def _fleet_place(draw, scope, depth):
    text, ships = fleet(draw, scope, depth)
    return text, lambda s, v: cells_of(ships(s, v))


def _part_of_fleet(draw, scope):
    """Ships joined with a place: one that differs from layout to layout, even in its size."""
    sides = [_fleet_place(draw, scope, 0), place(draw, scope, 0, ["fixed"] * 3)]
    return _binary(draw, SET_OPERATORS, *sides[:: pick(draw, [1, 1, -1])])


@or_a_let
def place(draw, scope, depth, plain=("fixed", "ships")):
    """`plain` are the sorts to choose from, besides names and those made of parts."""
    grid, names = scope.grid, ["ship"] * scope.weight_of_ships + ["name"] * 2 * bool(scope.places)
    names += ["word", "word", *["of a ship"] * min(2, scope.weight_of_ships)] * scope.has_words
    deep = ["of a place"] * 4 + ["joined", "joined", "ray", "ray", "if", "row", "union", "union"]
    match pick(draw, [*plain, *names] + deep * (depth > 0)):
        case "fixed":
            return fixed_place(draw, scope)
        case "ships":
            return _fleet_place(draw, scope, depth)
        case "part":
            return _part_of_fleet(draw, scope)
        case "ship":
            text, one = ship(draw, scope, depth)
            return text, lambda s, v: one(s, v).cells
        case "name":
            return variable(pick(draw, scope.places))
        case "word":
            return variable(pick(draw, scope.words.places))
        case "of a ship":
            (text, one), word = ship(draw, scope, depth), pick(draw, ["damage", "damage", "vital"])
            return f"{text}.{word}", lambda s, v: getattr(one(s, v), word)
        case "of a place":
            functions = {
                "around": grid.around,
                "sides": grid.sides,
                "first": lambda cells: frozenset(sorted(cells)[:1]),
                "row": partial(grid.lines_of, 0),
                "column": partial(grid.lines_of, 1),
            }
            word = pick(draw, functions)
            return _call(word, functions[word], place(draw, scope, depth - 1, plain))
        case "ray":
            start, stop = _two_places(draw, scope, depth - 1)
            stops = [stop] * pick(draw, [0, 1])
            return _call("ray", grid.ray, start, direction(draw, scope, depth), *stops)
        case "union":
            return _fold(draw, "union", scope, depth)
        case "joined":
            sides = place(draw, scope, depth - 1, plain), place(draw, scope, depth - 1)
            return _binary(draw, SET_OPERATORS, *sides)
        case "if":
            return _conditional(draw, place, scope, depth)
        case "row":
            text, ships = fleet(draw, scope, 0)
            return f"row(count({text}))", lambda s, v: grid.line(0, len(ships(s, v)))


def _two_places(draw, scope, depth):
    """Mostly one that moves with the ships and one that doesn't, in either order."""
    moving = place(draw, scope, depth, ["ships"] * 2)
    other = place(draw, scope, 0, ["fixed"] * 5 + ["ships"])
    return [moving, other][:: pick(draw, [1, 1, -1])]


def distance(draw, scope, depth):
    return _call("distance", scope.grid.distance, *_two_places(draw, scope, depth))


@or_a_let
def number(draw, scope, depth, plain=("constant", "constant", "cells", "count", "bound")):
    """`plain` are the sorts to choose from, besides a ship's numbers and those made of parts."""
    variant, of_ships = scope.variant, ["of a ship"] * min(2, scope.weight_of_ships)
    deep = ["fold", "fold", "distance", "arithmetic", "divide", "minus", "if"]
    deep += ["function"] * 4
    match pick(draw, [*plain, *of_ships] + ["word"] * 3 * scope.has_words + deep * (depth > 0)):
        case "word":
            return variable(pick(draw, scope.words.numbers))
        case "constant":
            return constant(*pick(draw, [("0", 0), ("1", 1), ("two", 2), ("3", 3)]))
        case "cells":
            text, cells = place(draw, scope, min(depth, 1), ["ships", "part", "part", "part"])
            return f"cells({text})", lambda s, v: len(cells(s, v))
        case "bound":
            text, cells = place(draw, scope, min(depth, 1), ["ships", "ships", "part"])
            end, axis = BOUNDS[word := pick(draw, BOUNDS)]
            return f"{text}.{word}", lambda s, v: end((c[axis] + 1 for c in cells(s, v)), default=0)
        case "function":
            function = pick(draw, [abs, abs, min, max])
            parts = [number(draw, scope, depth - 1, plain), number(draw, scope, depth - 1)]
            if function is abs:
                parts = [_binary(draw, {"-": operator.sub}, *parts)]
            return _call(function.__name__, function, *parts)
        case "count":
            text, items = pick(draw, [fleet] * 5 + [pairs] * 2 + [places])(draw, scope, depth)
            return f"count({text})", lambda s, v: len(items(s, v))
        case "of a ship":
            word = pick(draw, ["size", "cost"] + ["hits"] * 2 * scope.in_shots)
            text, one = ship(draw, scope, depth)
            of = {
                "size": lambda ship: len(ship.cells),
                "cost": lambda ship: variant.kinds[ship.kind].cost,
                "hits": lambda ship: ship.hits,
            }[word]
            return f"{text}.{word}", lambda s, v: of(one(s, v))
        case "fold":
            return _fold(draw, pick(draw, ["count", "sum", "min", "max"]), scope, depth)
        case "distance":
            return distance(draw, scope, depth - 1)
        case "arithmetic":
            sides = number(draw, scope, depth - 1, plain), number(draw, scope, depth - 1)
            return _binary(draw, ARITHMETIC, *sides)
        case "divide":
            divided, by = number(draw, scope, depth - 1, plain), pick(draw, [2, 3, -2])
            return _binary(draw, DIVISIONS, divided, constant(str(by), by))
        case "minus":
            text, inner = number(draw, scope, depth - 1, plain)
            return f"-{text}", lambda s, v: -inner(s, v)
        case "if":
            return _conditional(draw, number, scope, depth)


@st.composite
@or_a_let
def truths(draw, scope, depth):
    sorts = ["meets", "meets", "places", "compare"] + ["of a ship"] * scope.weight_of_ships
    sorts += ["word"] * 3 * scope.has_words + ["heading"] * 3 * bool(scope.words.directions)
    deep = ["fold"] * 5 + ["compare", "logic", "not", "if", "chain"]
    deep += ["param"] + ["directions"] * 3 + ["crosses"] * 3 * (not scope.grid.is_hex)
    varying = ["cells", "cells", "count", "bound"]
    match pick(draw, sorts + deep * (depth > 0)):
        case "word":
            return variable(pick(draw, scope.words.truths))
        case "param":
            switch = constant(*pick(draw, [("calm", True), ("stormy", False)]))
            return _binary(draw, LOGIC, switch, draw(truths(scope, depth - 1)))
        case "heading":
            heading, word = pick(draw, scope.words.directions), pick(draw, scope.grid.directions)
            return _binary(draw, EQUALITIES, variable(heading), constant(word, word))
        case "meets":
            tests = {
                "overlaps": lambda p, q: bool(p & q),
                "inside": operator.le,
                "touches": lambda p, q: bool(scope.grid.around(p) & q),
            }
            word = pick(draw, tests)
            return _call(word, tests[word], *_two_places(draw, scope, min(depth, 1)))
        case "crosses":
            first, second = _two_places(draw, scope, 0)
            if pick(draw, [False, True, True]):
                # Few places cross by chance, but many cross the rest of the board.
                rest = constant("everywhere", scope.grid.cells)
                second = _binary(draw, {"-": operator.sub}, rest, first)
            return _call("crosses", scope.grid.crosses, first, second)
        case "directions":
            sides = _conditional(draw, direction, scope, 1), direction(draw, scope, 1)
            return _binary(draw, EQUALITIES, *sides)
        case "places":
            # With one ship on the left, these signs would ask about the ship and not its cells.
            if pick(draw, [False, True, True]):
                left = _part_of_fleet(draw, scope)
            else:
                left = _fleet_place(draw, scope, depth)
            right = place(draw, scope, min(depth, 1))
            # `own.KIND in KIND` would ask for the kind.
            is_by_kind = "own." in left[0] or ("own" in left[0] and scope.variant.decoys)
            signs = EQUALITIES | ({} if is_by_kind else {"in": operator.le})
            return _binary(draw, signs, left, right)
        case "compare":
            sides = number(draw, scope, depth, varying), number(draw, scope, 0)
            return _binary(draw, EQUALITIES | ORDERS, *sides)
        case "of a ship":
            return _of_a_ship(draw, scope, depth)
        case "fold":
            return _fold(draw, pick(draw, ["all", "any", "none"]), scope, depth)
        case "logic":
            return _binary(draw, LOGIC, *(draw(truths(scope, depth - 1)) for _ in range(2)))
        case "not":
            text, test = draw(truths(scope, depth - 1))
            return f"(not {text})", lambda s, v: not test(s, v)
        case "if":
            return _conditional(draw, lambda _, *within: draw(truths(*within)), scope, depth)
        case "chain":
            text, middle = number(draw, scope, depth - 1, varying)
            return f"(1 <= {text} < 4)", lambda s, v: 1 <= middle(s, v) < 4


def _of_a_ship(draw, scope, depth):
    words = ["horizontal", "vertical", *["sunk", "sunk", "name"] * scope.in_shots]
    word = pick(draw, words + ["in", "same"] * (bool(scope.ships) or not scope.in_shots))
    # On the left of these signs a kind stands for its cells, which a ship of `own` may have too.
    is_by_cells = scope.in_shots and word in ("in", "same")
    text, one = ship(draw, replace(scope, lone=(), lets=None) if is_by_cells else scope, depth)
    match word:
        case "horizontal" | "vertical":
            axis = int(word == "vertical")
            return f"{text}.{word}", lambda s, v: len({c[axis] for c in one(s, v).cells}) == 1
        case "in":
            sign = pick(draw, ["in", "not in"])
            other, has = _membership(draw, scope, depth)
            return f"({text} {sign} {other})", lambda s, v: has(one(s, v), s, v) == (sign == "in")
        case "same":
            return _binary(draw, EQUALITIES, (text, one), ship(draw, replace(scope, lets=None), 0))
        case "sunk":
            return f"{text}.sunk", lambda s, v: one(s, v).sunk
        case "name":
            return is_named(draw, scope, text, one)


def is_named(draw, scope, text, one):
    """Whether the ship is of a kind, asked by the kind's identifier or by its title."""
    kinds = list(enumerate(scope.variant.kinds))
    titles = [(number, kind.title) for number, kind in kinds if kind.title]
    number, word = pick(draw, [(number, kind.name) for number, kind in kinds] + titles * 3)
    return f'({text}.name == "{word}")', lambda s, v: one(s, v).kind == number


def _membership(draw, scope, depth):
    if not scope.in_shots:
        text, ships = fleet(draw, scope, depth)
        return text, lambda ship, s, v: ship in ships(s, v)
    sorts = ["kinds", "kinds", "own"] + ["ships", "ships less kinds"] * scope.sees_ships
    word = pick(draw, sorts + ["own kinds"] * scope.has_words)
    if word == "own kinds":
        text, ships = own_kinds(draw, scope)
        return text, lambda ship, s, v: ship in ships(s, v)
    ships = scope.variant.without_decoys
    if word in ("ships", "own"):
        return word, lambda ship, s, v: ship in (ships(s) if word == "ships" else v["own"])
    (text, numbers), form = kinds(draw, scope), "{}" if scope.lets is None else "«{}»"
    if word == "kinds":
        # Kinds ask for the kind alone, so they serve for the shooter's ships too.
        return form.format(text), lambda ship, s, v: ship.kind in numbers
    return form.format(
        f"(ships - {text})"
    ), lambda ship, s, v: ship in ships(s) and ship.kind not in numbers


def _loop(draw, scope, depth):
    """The names that it binds, what it runs over, and the scope within it."""
    fresh = f"v{len(scope.ships) + len(scope.places)}"
    # Loops over many ships at once would make the brute force slow.
    over = pick(draw, [fleet, fleet, pairs, places, places] if len(scope.ships) < 2 else [places])
    names = (fresh, fresh + "b") if over is pairs else (fresh,)
    if over is places:
        inner = replace(scope, places=scope.places + names)
    else:
        inner = replace(scope, ships=scope.ships + names)
    return names, over(draw, scope, depth), inner


def _fold(draw, word, scope, depth):
    loops = []
    for _ in range(pick(draw, [1, 1, 1, 2])):
        names, over, scope = _loop(draw, scope, depth)
        loops.append((names, over))
    if word == "count":
        text, body = variable(names[0])
    elif word in ("all", "any", "none"):
        text, body = draw(truths(scope, depth - 1))
    else:
        text, body = (place if word == "union" else number)(draw, scope, depth - 1)
    text += "".join(f" for {', '.join(names)} in {over}" for names, (over, _) in loops)
    condition, test = constant("", True)
    if pick(draw, [False, word == "count", True]):
        condition, test = draw(truths(scope, depth - 1))

    def evaluate(s, v):
        rounds = [v]
        for names, (_, items) in loops:
            rounds = [
                known | dict(zip(names, item if len(names) == 2 else [item], strict=True))
                for known in rounds
                for item in items(s, known)
            ]
        return FOLDS[word]([body(s, known) for known in rounds if test(s, known)])

    return f"{word}({text}{f' if {condition}' if condition else ''})", evaluate
