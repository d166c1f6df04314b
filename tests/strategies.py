"""Strategies for small rulesets, as variants that the brute force can judge.

Most random fleets have no layout or too many, and most random rules are always true or always
false. So a fleet is cut down until it suits its board, and a rule is drawn again until it tells
layouts apart. The simplest choice waives both, which lets a failing example shrink all the way.
"""

from dataclasses import replace
from itertools import product
from math import comb, prod

from hypothesis import assume
from hypothesis import strategies as st

from tests.expressions import Scope, pick, truths
from tests.oracle import Kind, Variant

DRAWINGS = [["##", "#."], ["#.", ".#"], ["#.#"], ["H#"], ["#H#"], ["#..", "###"], [".#.", "#.#"]]
DRAWINGS += [["##", "##"], ["###", "#.#", "###"]]
SHAPES = [1, 2, 3] * 5 + DRAWINGS
SIZES = [(2, 2), (1, 5), (6, 1), (3, 3), (5, 2), (4, 3), (3, 4), (5, 3), (4, 4)]
ADJACENCIES = (
    ["touch: anywhere"] * 3 + ["touch: corners", "touch: never"] * 2 + ["gap: 2", "gap: 0"]
)
COUNTS = [(1, 1)] * 4 + [(2, 2), (2, 2), (0, 1), (0, 2), (1, 2), (3, 3), (0, 0)]
NAMES = ("alpha", "beta", "gamma")
# Rules need a few arrangements to tell apart, and the brute force is slow on many.
_FEWEST, _MOST, _MOST_TRIED = 6, 300, 4_000
_DRAWS_OF_A_RULE = 10
_SALT, _NOTHING = st.binary(min_size=4, max_size=4), st.tuples()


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


def _kind(word, shapes, option, count, cost):
    """A shape is the length of a line, or the rows of a drawing."""
    orientations, written = set(), []
    for shape in shapes:
        is_line = isinstance(shape, int)
        written.append(f"line {shape}" if is_line else f"shape {shape}".replace("'", '"'))
        orientations |= _orientations(["#" * shape] if is_line else shape, option)
        if is_line and option == "diagonal":
            orientations |= {_normal([(i, i * way) for i in range(shape)], []) for way in (1, -1)}
    fewest, most = count
    counted = f"count {fewest}" if fewest == most else f"count {fewest}..{most}"
    parts = [" or ".join(written), counted, option, f"with cost = {cost}"]
    text = f"{word}: " + ", ".join(filter(None, parts))
    return Kind(word, text, frozenset(orientations), fewest, most, cost)


@st.composite
def _designs(draw, choices):
    """All of a kind but its name."""
    shapes = [pick(draw, choices) for _ in range(pick(draw, [1, 1, 2]))]
    options = ["", "", "", "fixed", "unmirrored"] + ["diagonal"] * isinstance(shapes[0], int)
    costs = [1, 2, 3, 0, -2, 10**17 + 1]
    return shapes, pick(draw, options), pick(draw, COUNTS), pick(draw, costs)


def _with_kind(variant, design, fewest_arrangements):
    """The variant with as many ships of one more kind as suit it, which may be none."""
    shapes, option, (fewest, most), cost = design
    for cap in range(most, 0, -1) or [0]:
        kind = _kind(NAMES[len(variant.kinds)], shapes, option, (min(fewest, cap), cap), cost)
        larger = replace(variant, kinds=(*variant.kinds, kind))
        ways = [comb(len(larger.placements(n)), k.most) for n, k in enumerate(larger.kinds)]
        is_small = prod(max(1, n) for n in ways) <= _MOST_TRIED
        if is_small and fewest_arrangements <= len(larger.arrangements) <= _MOST:
            return larger
    return variant


def _forbid_near_copies(draw):
    """Hypothesis follows each new example with up to six near copies, which here means the same
    few fleets again and again. It copies none that opens with a draw that a filter threw away.
    """
    draw(_SALT)
    verdicts = iter([False, True])

    def second_try(_):
        return next(verdicts)

    draw(_NOTHING.filter(second_try))


@st.composite
def conditions(draw, variant):
    """Mostly one that some of the variant's arrangements meet and others don't."""
    some = variant.arrangements[:: 1 + len(variant.arrangements) // 12]
    insists = pick(draw, [False] + [True] * 15) and len(some) > 1
    for _ in range(_DRAWS_OF_A_RULE if insists else 1):
        text, test = draw(truths(Scope(variant), pick(draw, [1, 2, 2])))
        if len({test(ships, {}) for ships in some}) == 2:
            break
    return text, test


@st.composite
def variants(draw, size=None, rules=(0, 1, 1, 2), shapes=SHAPES):
    """`rules` are the numbers of house rules to choose from, and `shapes` those of the ships."""
    _forbid_near_copies(draw)
    width, height = size or pick(draw, SIZES)
    cells = list(product(range(height), range(width)))
    land = frozenset(pick(draw, cells) for _ in range(pick(draw, [0, 0, 0, 0, 1, 2])))
    variant = Variant(width, height, land, (), pick(draw, ADJACENCIES))
    designs, fewest = _designs(shapes), pick(draw, [0] + [_FEWEST] * 9)
    for design in draw(st.lists(designs, min_size=1, max_size=len(NAMES))):
        variant = _with_kind(variant, design, fewest)
    if not variant.kinds:
        variant = _with_kind(variant, draw(designs), fewest)
    assume(variant.kinds)
    made = [draw(conditions(variant)) for _ in range(pick(draw, rules))]
    return replace(variant, rules=tuple(made))
