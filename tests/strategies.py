"""Small random rulesets that use every construct of the language.

Each expression is made twice: as text for the engine, and as a function for the brute force.
"""

import operator
from dataclasses import replace
from itertools import combinations
from math import comb, prod

from hypothesis import strategies as st

from tests.oracle import Kind, Variant, cells_of, king, name

DRAWINGS = [["##", "#."], ["#.", ".#"], ["#.#"], ["H#"], ["#H#"], ["#..", "###"], [".#.", "#.#"]]
DRAWINGS += [["##", "##"], ["###", "#.#", "###"]]
SIZES = [(4, 3), (3, 4), (3, 3), (4, 4), (5, 2), (6, 1), (1, 5), (2, 2), (5, 3)]
ADJACENCIES = (
    ["touch: anywhere"] * 3 + ["touch: corners", "touch: never"] * 2 + ["gap: 2", "gap: 0"]
)
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
COMPARISONS |= {">": operator.gt, ">=": operator.ge}
FOLDS = {
    "all": all,
    "any": any,
    "none": lambda values: not any(values),
    "count": len,
    "sum": sum,
    "min": lambda values: min(values, default=0),
    "max": lambda values: max(values, default=0),
}


def _normal(cells, vital):
    top, left = min(r for r, _ in cells), min(c for _, c in cells)
    return tuple(frozenset((r - top, c - left) for r, c in part) for part in (cells, vital))


def _orientations(rows, option):
    parts = [
        [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark in marks]
        for marks in ("#H", "H")
    ]
    found = {_normal(*parts)}
    for _ in range(0 if option == "fixed" else 4):
        parts = [[(c, -r) for r, c in part] for part in parts]
        found.add(_normal(*parts))
        if option != "unmirrored":
            found.add(_normal(*([(r, -c) for r, c in part] for part in parts)))
    return found


def _kind(rng, word):
    shapes = rng.choices([1, 2, 3] * 5 + DRAWINGS, k=rng.choice([1, 1, 2]))
    options = ["", "", "", "fixed", "unmirrored"] + ["diagonal"] * isinstance(shapes[0], int)
    option = rng.choice(options)
    fewest, most = rng.choice(
        [(1, 1)] * 4 + [(2, 2), (2, 2), (0, 1), (0, 2), (1, 2), (3, 3), (0, 0)]
    )
    cost = rng.choice([1, 2, 3, 0, -2, 10**17 + 1])
    orientations, written = set(), []
    for shape in shapes:
        is_line = isinstance(shape, int)
        written.append(f"line {shape}" if is_line else f"shape {shape}".replace("'", '"'))
        orientations |= _orientations(["#" * shape] if is_line else shape, option)
        if is_line and option == "diagonal":
            orientations |= {_normal([(i, i * way) for i in range(shape)], []) for way in (1, -1)}
    count = f"count {fewest}" if fewest == most else f"count {fewest}..{most}"
    parts = [" or ".join(written), count, option, f"with cost = {cost}"]
    text = f"{word}: " + ", ".join(filter(None, parts))
    return Kind(word, text, frozenset(orientations), fewest, most, cost)


class Expressions:
    """Each method gives text, and a function of the layout and the loop variables."""

    def __init__(self, rng, variant):
        self.rng, self.variant = rng, variant
        self.ship_names, self.place_names = [], []

    def pick(self, *options):
        return self.rng.choice(options)

    def around(self, place):
        return frozenset(c for c in self.variant.board if place and king([c], place) == 1)

    def line(self, axis, position):
        return frozenset(cell for cell in self.variant.board if cell[axis] == position - 1)

    def ships(self):
        number = self.pick(None, None, *range(len(self.variant.kinds)))
        if number is None:
            return "ships", lambda s, v: list(s)
        return self.variant.kinds[number].name, lambda s, v: [x for x in s if x.kind == number]

    def ship(self):
        word = self.pick(*self.ship_names)
        return word, lambda s, v: v[word]

    def fixed_place(self):
        variant, line = self.variant, self.line
        a, b = (self.pick(*sorted(variant.board)) for _ in range(2))
        box = [
            c
            for c in variant.board
            if all(min(a[i], b[i]) <= c[i] <= max(a[i], b[i]) for i in (0, 1))
        ]
        across, down = line(0, 1) | line(0, variant.height), line(1, 1) | line(1, variant.width)
        text, cells = self.pick(
            (f'"{name(a)}"', [a]),
            (f'"{name(a)}:{name(b)}"', box),
            (f"row({a[0] + 1})", line(0, a[0] + 1)),
            (f"column({a[1] + 1})", line(1, a[1] + 1)),
            ("edge", across | down),
            ("corners", across & down),
            ("land", variant.land),
            ("home", line(0, 1)),
        )
        return text, lambda s, v: frozenset(cells)

    def place(self, depth):
        sorts = (
            ["fixed", "ships"]
            + ["ship"] * 3 * bool(self.ship_names)
            + ["line"] * 2 * bool(self.place_names)
        )
        sort = self.pick(
            *sorts, *(["around", "operator", "operator", "if", "row"] if depth else [])
        )
        if sort == "fixed":
            return self.fixed_place()
        if sort == "ships":
            text, ships = self.ships()
            return text, lambda s, v: cells_of(ships(s, v))
        if sort == "ship":
            text, ship = self.ship()
            return text, lambda s, v: ship(s, v).cells
        if sort == "line":
            word = self.pick(*self.place_names)
            return word, lambda s, v: v[word]
        if sort == "if":
            return self.conditional(self.place, depth)
        if sort == "row":
            text, ships = self.ships()
            return f"row(count({text}))", lambda s, v: self.line(0, len(ships(s, v)))
        text, first = self.place(depth - 1)
        if sort == "around":
            return f"around({text})", lambda s, v: self.around(first(s, v))
        sign, apply = self.pick(("|", operator.or_), ("&", operator.and_), ("-", operator.sub))
        other, second = self.place(depth - 1)
        return f"({text} {sign} {other})", lambda s, v: apply(first(s, v), second(s, v))

    def conditional(self, make, depth):
        (a, then), (c, test), (b, otherwise) = (
            make(depth - 1),
            self.truth(depth - 1),
            make(depth - 1),
        )
        return f"({a} if {c} else {b})", lambda s, v: then(s, v) if test(s, v) else otherwise(s, v)

    def number(self, depth):
        sorts = ["cells", "constant", "count"] + ["size", "cost"] * bool(self.ship_names)
        sort = self.pick(
            *(["fold", "fold", "distance", "arithmetic", "divide", "minus", "if"] if depth else []),
            *sorts,
        )
        if sort == "constant":
            text, value = self.pick(("1", 1), ("two", 2), ("0", 0), ("3", 3))
            return text, lambda s, v: value
        if sort == "cells":
            text, place = self.place(min(depth, 1))
            return f"cells({text})", lambda s, v: len(place(s, v))
        if sort == "count":
            text, ships = self.ships()
            if self.pick(False, False, True):
                return f"count(pairs({text}))", lambda s, v: comb(len(ships(s, v)), 2)
            return f"count({text})", lambda s, v: len(ships(s, v))
        if sort in ("size", "cost"):
            text, ship = self.ship()
            if sort == "size":
                return f"{text}.size", lambda s, v: len(ship(s, v).cells)
            return f"{text}.cost", lambda s, v: self.variant.kinds[ship(s, v).kind].cost
        if sort == "fold":
            return self.fold(self.pick("count", "sum", "min", "max"), self.number, depth)
        if sort == "if":
            return self.conditional(self.number, depth)
        if sort == "distance":
            (a, p), (b, q), far = (
                self.place(0),
                self.place(depth - 1),
                self.variant.width + self.variant.height,
            )
            return (
                f"distance({a}, {b})",
                lambda s, v: king(p(s, v), q(s, v)) if p(s, v) and q(s, v) else far,
            )
        text, first = self.number(depth - 1)
        if sort == "minus":
            return f"-{text}", lambda s, v: -first(s, v)
        if sort == "divide":
            (sign, apply), by = (
                self.pick(("//", operator.floordiv), ("%", operator.mod)),
                self.pick(2, 3, -2),
            )
            return f"({text} {sign} {by})", lambda s, v: apply(first(s, v), by)
        sign, apply = self.pick(("+", operator.add), ("-", operator.sub), ("*", operator.mul))
        other, second = self.number(depth - 1)
        return f"({text} {sign} {other})", lambda s, v: apply(first(s, v), second(s, v))

    def truth(self, depth):
        sorts = ["compare", "places"] + ["lies", "in", "same"] * bool(self.ship_names)
        sort = self.pick(
            *(["fold"] * 3 + ["compare", "logic", "not", "if", "chain"] if depth else []), *sorts
        )
        if sort == "compare":
            sign = self.pick(*COMPARISONS)
            (a, x), (b, y) = self.number(depth), self.number(0)
            return f"({a} {sign} {b})", lambda s, v: COMPARISONS[sign](x(s, v), y(s, v))
        if sort == "chain":
            text, x = self.number(depth - 1)
            return f"(1 <= {text} < 4)", lambda s, v: 1 <= x(s, v) < 4
        if sort == "places":
            word, test = self.pick(
                ("overlaps", operator.and_),
                ("inside", operator.le),
                ("touches", lambda p, q: self.around(p) & q),
            )
            (a, p), (b, q) = self.place(min(depth, 1)), self.place(0)
            return f"{word}({a}, {b})", lambda s, v: bool(test(p(s, v), q(s, v)))
        if sort == "lies":
            (text, ship), (word, axis) = self.ship(), self.pick(("horizontal", 0), ("vertical", 1))
            return f"{text}.{word}", lambda s, v: len({c[axis] for c in ship(s, v).cells}) == 1
        if sort == "in":
            (a, ship), (b, ships), sign = self.ship(), self.ships(), self.pick("in", "not in")
            return f"({a} {sign} {b})", lambda s, v: (ship(s, v) in ships(s, v)) == (sign == "in")
        if sort == "same":
            (a, x), (b, y), sign = self.ship(), self.ship(), self.pick("!=", "==")
            return f"({a} {sign} {b})", lambda s, v: COMPARISONS[sign](x(s, v), y(s, v))
        if sort == "fold":
            return self.fold(self.pick("all", "any", "none"), self.truth, depth)
        if sort == "if":
            return self.conditional(self.truth, depth)
        text, first = self.truth(depth - 1)
        if sort == "not":
            return f"(not {text})", lambda s, v: not first(s, v)
        word, apply = self.pick(("or", operator.or_), ("and", operator.and_), ("==", operator.eq))
        other, second = self.truth(depth - 1)
        return f"({text} {word} {other})", lambda s, v: apply(first(s, v), second(s, v))

    def loop(self):
        sort = self.pick("ships", "ships", "pairs", "rows", "columns")
        fresh = f"v{len(self.ship_names) + len(self.place_names)}"
        if sort in ("rows", "columns") or len(self.ship_names) > 1:
            axis = int(sort == "columns")
            count = (self.variant.height, self.variant.width)[axis]
            self.place_names = [*self.place_names, fresh]
            lines = [{fresh: self.line(axis, n + 1)} for n in range(count)]
            return fresh, f"for {fresh} in {('rows', 'columns')[axis]}", lambda s, v: lines
        text, ships = self.ships()
        names = [fresh, fresh + "b"][: 1 + (sort == "pairs")]
        self.ship_names = [*self.ship_names, *names]
        over = f"pairs({text})" if sort == "pairs" else text
        return (
            fresh,
            f"for {', '.join(names)} in {over}",
            lambda s, v: [
                dict(zip(names, c, strict=True)) for c in combinations(ships(s, v), len(names))
            ],
        )

    def fold(self, word, make_body, depth):
        outer = self.ship_names, self.place_names
        loops = [self.loop() for _ in range(self.pick(1, 1, 1, 2))]
        condition, test = (
            self.truth(depth - 1) if self.pick(False, True) else ("", lambda s, v: True)
        )
        text, body = (loops[0][0], lambda s, v: 1) if word == "count" else make_body(depth - 1)
        self.ship_names, self.place_names = outer

        def evaluate(s, v):
            scopes = [v]
            for _, _, items in loops:
                scopes = [scope | item for scope in scopes for item in items(s, scope)]
            return FOLDS[word]([body(s, scope) for scope in scopes if test(s, scope)])

        written = " ".join(loop for _, loop, _ in loops)
        return f"{word}({text} {written}{f' if {condition}' * bool(condition)})", evaluate


def _condition(rng, variant):
    """One that some of the variant's arrangements meet and others don't, if such a one comes."""
    some = variant.arrangements[:: 1 + len(variant.arrangements) // 30]
    for _ in range(rng.choice([1, 30, 30, 30, 30])):
        text, test = Expressions(rng, variant).truth(rng.choice([1, 2, 2]))
        if len({test(ships, {}) for ships in some}) == 2:
            break
    return text, test


def _variant(rng, size, rules):
    # One in ten may be impossible; the rest have enough layouts for rules to tell apart.
    fewest = 0 if size or rng.random() < 0.1 else 6
    while True:
        width, height = size or rng.choice(SIZES)
        land = {(rng.randrange(height), rng.randrange(width)) for _ in range(rng.choice([0, 0, 2]))}
        fleet = tuple(_kind(rng, word) for word in ("alpha", "beta", "gamma")[: rng.randint(1, 3)])
        variant = Variant(width, height, frozenset(land), fleet, rng.choice(ADJACENCIES))
        ways = [comb(len(variant.placements(k)), kind.most) for k, kind in enumerate(fleet)]
        if prod(max(1, n) for n in ways) <= 6_000 and fewest <= len(variant.arrangements) <= 900:
            made = [_condition(rng, variant) for _ in range(rng.choice(rules))]
            return replace(variant, rules=tuple(made))


# Left to choose each part, Hypothesis favours the simplest, and most rules then come out as
# always true. So it chooses the seed.
_CHANCE = st.randoms(use_true_random=True)


def conditions(variant):
    return _CHANCE.map(lambda rng: _condition(rng, variant))


def variants(size=None, rules=(0, 1, 1, 2)):
    return _CHANCE.map(lambda rng: _variant(rng, size, rules))
