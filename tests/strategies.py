"""Strategies for small rulesets, as variants that the brute force can judge.

Most random fleets have no layout or too many, and most random rules are always true or always
false. So a fleet is cut down until it suits its board, and a rule is drawn again until it tells
layouts apart. The simplest choice waives both, which lets a failing example shrink all the way.
"""

from dataclasses import replace
from math import comb, prod

from hypothesis import assume
from hypothesis import strategies as st

from tests.board_model import Grid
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


@st.composite
def _designs(draw, choices):
    """All of a kind but its name."""
    shapes = [pick(draw, choices) for _ in range(pick(draw, [1, 1, 2]))]
    options = ["", "", "", "fixed", "unmirrored"] + ["diagonal"] * isinstance(shapes[0], int)
    costs = [1, 2, 3, 0, -2, 10**17 + 1]
    shapes = tuple(shape if isinstance(shape, int) else tuple(shape) for shape in shapes)
    return Kind("", shapes, pick(draw, options), *pick(draw, COUNTS), pick(draw, costs))


def _with_kind(variant, design, fewest_arrangements):
    """The variant with as many ships of one more kind as suit it, which may be none."""
    word = NAMES[len(variant.kinds)]
    for cap in range(design.most, 0, -1) or [0]:
        kind = design._replace(name=word, fewest=min(design.fewest, cap), most=cap)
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
    grid = Grid(*(size or pick(draw, SIZES)))
    cells = sorted(grid.rectangle)
    land = frozenset(pick(draw, cells) for _ in range(pick(draw, [0, 0, 0, 0, 1, 2])))
    variant = Variant(grid, land, (), pick(draw, ADJACENCIES))
    designs, fewest = _designs(shapes), pick(draw, [0] + [_FEWEST] * 9)
    for design in draw(st.lists(designs, min_size=1, max_size=len(NAMES))):
        variant = _with_kind(variant, design, fewest)
    if not variant.kinds:
        variant = _with_kind(variant, draw(designs), fewest)
    assume(variant.kinds)
    made = [draw(conditions(variant)) for _ in range(pick(draw, rules))]
    return replace(variant, rules=tuple(made))
