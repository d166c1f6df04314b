"""Strategies for small rulesets, as variants that the brute force can judge.

Most random fleets have no layout or too many, and most random rules are always true or always
false. So a fleet is cut down until it suits its board, and a rule is drawn again until it tells
layouts apart. The simplest choice waives both, which lets a failing example shrink all the way.
"""

from dataclasses import replace
from itertools import combinations
from math import comb, prod

from hypothesis import assume
from hypothesis import strategies as st

from tests.board_model import Grid
from tests.expressions import distance, number, place, truths
from tests.oracle import Kind, Variant
from tests.scopes import pick, scope_of

DRAWINGS = [["##", "#."], ["#.", ".#"], ["#.#"], ["H#"], ["#H#"], ["#..", "###"], [".#.", "#.#"]]
DRAWINGS += [["##", "##"], ["###", "#.#", "###"], ["###", "#.."], ["..", "H#", "#."]]
SHAPES = [1, 2, 3] * 5 + [4] + DRAWINGS
SIZES = [(2, 2), (1, 5), (6, 1), (3, 3), (5, 2), (4, 3), (3, 4), (5, 3), (4, 4), (2, 4), (7, 2)]
# With room for two ships that keep a wide gap, even across a join. On the last, places are large
# enough for the engine to treat them in another way.
ROOMY_SIZES = [(6, 1), (7, 2), (3, 6), (5, 4), (9, 6)]
WRAPS = ["none"] * 4 + ["across", "down", "both", "both"]
ADJACENCIES = ["touch: anywhere"] * 3 + ["touch: corners", "touch: never", "gap: 2"] * 2
ADJACENCIES += ["gap: 0"]
COUNTS = [(1, 1)] * 4 + [(2, 2), (2, 2), (0, 1), (0, 2), (1, 2), (3, 3), (0, 0)]
NAMES = ("alpha", "beta", "gamma")
TITLES = [""] * 5 + ["Patrol Boat", "Old Ironsides", "U-9"]
# Besides a letter of no other use: one that a ship of another kind would get, and a number.
MARKS = [""] * 7 + ["M", "A", "2"]
# Rules need a few arrangements to tell apart, and the brute force is slow on many.
_FEWEST, _MOST, _MOST_TRIED = 6, 300, 4_000
_DRAWS_OF_A_RULE = 10
_SALT, _NOTHING = st.binary(min_size=4, max_size=4), st.tuples()


def grids(draw, width, height):
    if not pick(draw, [False] + [True] * 4):
        return Grid(width, height)
    # Across a joined side of 1, a cell is its own neighbour, which is worth trying often.
    wraps = WRAPS + ["both"] * 8 * (1 in (width, height))
    is_hex, wrap = pick(draw, [False, True]), pick(draw, wraps)
    if is_hex and height % 2:
        wrap = {"down": "none", "both": "across"}.get(wrap, wrap)
    cells = sorted(Grid(width, height).cells)
    holes = frozenset(pick(draw, cells) for _ in range(pick(draw, [0, 0, 0, 1, 2, 3])))
    if pick(draw, [False] * 5 + [True]) and width > 2:
        # A wall, which ships and rays cannot pass, but gaps and distances do.
        holes = Grid(width, height).line(1, pick(draw, range(2, width)))
    return Grid(width, height, is_hex, wrap, holes)


@st.composite
def _designs(draw, choices, is_hex):
    """All of a kind but its name."""
    shapes = [pick(draw, choices) for _ in range(pick(draw, [1, 1, 2]))]
    may_slant = isinstance(shapes[0], int) and not is_hex
    options = ["", "", "", "fixed", "unmirrored"] + ["diagonal"] * may_slant
    costs = [1, 2, 3, 0, -2, 10**17 + 1]
    shapes = tuple(shape if isinstance(shape, int) else tuple(shape) for shape in shapes)
    kind = Kind("", shapes, pick(draw, options), *pick(draw, COUNTS), pick(draw, costs))
    return kind._replace(title=pick(draw, TITLES), mark=pick(draw, MARKS))


def _with_kind(variant, design, fewest_arrangements):
    """The variant with as many ships of one more kind as suit it, which may be none."""
    design = design._replace(name=NAMES[len(variant.kinds)])
    if any(kind.title == design.title for kind in variant.kinds):
        design = design._replace(title="")
    if any(kind.mark == design.mark for kind in variant.kinds):
        design = design._replace(mark="")
    for cap in range(design.most, 0, -1) or [0]:
        kind = design._replace(fewest=min(design.fewest, cap), most=cap)
        larger = replace(variant, kinds=(*variant.kinds, kind))
        ways = [comb(len(larger.placements(n)), k.most) for n, k in enumerate(larger.kinds)]
        is_small = prod(max(1, n) for n in ways) <= _MOST_TRIED
        if is_small and fewest_arrangements <= len(larger.arrangements) <= _MOST:
            return larger
    return variant


def _with_decoys(draw, variant):
    """Any of the kinds but one may be a decoy."""
    kinds = list(variant.kinds)
    for _ in range(min(pick(draw, [0, 1, 1, 2]), len(kinds) - 1)):
        number = pick(draw, reversed(range(len(kinds))))
        kinds[number] = kinds[number]._replace(is_decoy=True)
    return replace(variant, kinds=tuple(kinds))


def forbid_near_copies(draw):
    """Hypothesis follows each new example with up to six near copies, which here means the same
    few fleets again and again. It copies none that opens with a draw that a filter threw away.
    """
    draw(_SALT)
    verdicts = iter([False, True])

    def second_try(_):
        return next(verdicts)

    draw(_NOTHING.filter(second_try))


def _pinned(draw, scope, ships):
    """That a place or a number is just what it is for these ships, which few wrong values pass."""
    match pick(draw, ["place", "place", "number", "distance"]):
        case "place":
            (text, value), written = place(draw, scope, 2, ["ships"]), scope.grid.map
        case "number":
            (text, value), written = number(draw, scope, 2, ["cells", "bound"]), str
        case "distance":
            (text, value), written = distance(draw, scope, 0), str
    wanted = value(ships, {})
    return f"{text} == {written(wanted)}", lambda s, v: value(s, v) == wanted


def _on_pairs(draw, variant):
    """A rule of the sort that the engines keep as conflicts between placements."""
    grid = variant.grid
    faults = {
        "overlaps(row(a), b)": lambda a, b: grid.lines_of(0, a) & b,
        "overlaps(a, column(b))": lambda a, b: a & grid.lines_of(1, b),
        "overlaps(sides(a), b)": lambda a, b: grid.sides(a) & b,
        "overlaps(ray(a, down_left), b)": lambda a, b: grid.ray(a, "down_left") & b,
        "distance(a, b) == 2": lambda a, b: grid.distance(a, b) == 2,
        "a.bottom < b.top": lambda a, b: max(a)[0] < min(b)[0],
    }
    if not grid.is_hex:
        faults["crosses(a, b)"] = grid.crosses
    fault = pick(draw, faults)

    def test(s, v):
        pairs = combinations(variant.without_decoys(s), 2)
        return not any(faults[fault](a.cells, b.cells) for a, b in pairs)

    return f"none({fault} for a, b in pairs(ships))", test


@st.composite
def conditions(draw, variant):
    """Mostly one that some of the variant's arrangements meet and others don't."""
    some = variant.arrangements[:: 1 + len(variant.arrangements) // 12]
    insists = pick(draw, [False] + [True] * 15) and len(some) > 1
    for _ in range(_DRAWS_OF_A_RULE if insists else 1):
        scope = scope_of(draw, variant)
        match pick(draw, ["any"] * 8 + ["pinned"] * 2 * bool(some) + ["pairs"]):
            case "any":
                text, test = draw(truths(scope, pick(draw, [1, 2, 2])))
            case "pinned":
                text, test = _pinned(draw, scope, pick(draw, some))
            case "pairs":
                text, test = _on_pairs(draw, variant)
        if len({test(ships, {}) for ships in some}) == 2:
            break
    return text, test


@st.composite
def variants(draw, size=None, rules=(0, 1, 1, 2), shapes=SHAPES):
    """`rules` are the numbers of house rules to choose from, and `shapes` those of the ships."""
    forbid_near_copies(draw)
    adjacency = pick(draw, ADJACENCIES)
    grid = grids(draw, *size or pick(draw, ROOMY_SIZES if adjacency == "gap: 2" else SIZES))
    cells = sorted(grid.rectangle)
    land = frozenset(pick(draw, cells) for _ in range(pick(draw, [0, 0, 0, 0, 1, 2])))
    variant = Variant(grid, land, (), adjacency)
    designs, fewest = _designs(shapes, grid.is_hex), pick(draw, [0] + [_FEWEST] * 9)
    for design in draw(st.lists(designs, min_size=1, max_size=len(NAMES))):
        variant = _with_kind(variant, design, fewest)
    if not variant.kinds:
        variant = _with_kind(variant, draw(designs), fewest)
    assume(variant.kinds)
    variant = replace(_with_decoys(draw, variant), has_choices=pick(draw, [False, False, True]))
    made = [draw(conditions(variant)) for _ in range(pick(draw, rules))]
    return replace(variant, rules=tuple(made))


@st.composite
def relatives(draw, variant):
    """A variant of the same size, which mostly differs from this one in one way."""
    changes = ["rule", "adjacency", "order", "one kind", "boats", "other", "grid", "grid"]
    change = draw(st.sampled_from(changes))
    if change == "grid":
        grid = grids(draw, variant.width, variant.height)
        kinds = [k._replace(option="") if k.option == "diagonal" else k for k in variant.kinds]
        return replace(variant, grid=grid, kinds=tuple(kinds), rules=())
    if change == "other":
        return draw(variants(size=(variant.width, variant.height)))
    if change == "rule":
        return replace(variant, rules=(*variant.rules[1:], draw(conditions(variant))))
    if change == "adjacency":
        return replace(variant, adjacency=draw(st.sampled_from(ADJACENCIES)))
    kinds = variant.kinds[::-1]
    if change == "one kind":
        first = kinds[0]._replace(name="first", fewest=min(1, kinds[0].fewest), most=1)
        kinds = (first, first._replace(name="second", fewest=0, title="", mark=""), *kinds[1:])
    elif change == "boats":
        boats = Kind("boat", (1,), fewest=0, most=3)
        return replace(variant, kinds=(*kinds[1:2], boats), adjacency="touch: anywhere", rules=())
    return replace(variant, kinds=kinds, rules=())
