"""The random rulesets must stay worth testing on, and a failure among them must shrink."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import Phase, find, given, seed, settings

from tests.board_model import Grid
from tests.oracle import with_lets
from tests.shot_strategies import matches
from tests.strategies import variants

pytestmark = pytest.mark.slow

# A sample here is a small share of the examples in one run, so two in it mean about ten there.
OFTEN = 2
WORDS = [
    *(rf"\b{word}\(" for word in ("around", "sides", "first", "union", "crosses", "abs")),
    *(rf"\.{word}" for word in ("top", "bottom", "left", "right")),
    *("everywhere", "nowhere", r"map \[", r" in \[", r"row\((?!count|\d)", r"column\(\D"),
    *(r"ray\(.*, (up|down|left|right)\w*\)", r"ray\(.*, (up|down|left|right)\w*, "),
    *(r"_(left|right) if ", r"[=!]= «?(up|down|left|right)", r"\b(min|max)\((?:(?! for ).)*?, "),
    *(
        r"(alpha|beta)\.(size|cost|horizontal|vertical)",
        "let .* for ",
        r"part\d.* for ",
        "let .*= .*part",
    ),
]


def drawn(strategy, count):
    found = []

    @seed(1)
    @settings(max_examples=count)
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    return found


def rare(patterns, texts):
    return [p for p in patterns if sum(bool(re.search(p, text)) for text in texts) < OFTEN]


def is_selective(variant, test):
    return 0 < sum(test(ships, {}) for ships in variant.arrangements) < len(variant.arrangements)


@pytest.fixture(scope="module")
def some():
    return drawn(variants(), 400)


def test_most_rulesets_have_layouts_and_most_rules_exclude_some(some):
    selective = [is_selective(variant, test) for variant in some for _, test in variant.rules]
    assert len({(v.grid, v.kinds, v.adjacency) for v in some}) > 0.8 * len(some)
    assert 0.7 * len(some) < sum(bool(variant.layouts) for variant in some) < len(some)
    assert sum(selective) > 0.7 * len(selective) > 50


def sorts_of(variant):
    """What is special about its board and its fleet."""
    grid = variant.grid
    cells, plain = "hex" if grid.is_hex else "square", Grid(grid.width, grid.height)
    joined = {"across": [grid.width], "down": [grid.height], "both": [grid.width, grid.height]}
    sides, ships = joined.get(grid.wrap, []), {s for layout in variant.layouts for s in layout}
    kinds = [variant.kinds[number] for number in {ship.kind for ship in ships}]
    sorts = {
        "plain": grid == plain,
        f"{cells} wrap {grid.wrap}": True,
        f"{cells} holes": grid.holes,
        f"{cells} land": variant.land,
        f"{cells} {variant.adjacency}": any(len(layout) > 1 for layout in variant.layouts),
        f"{cells} vital": any(ship.vital for ship in ships),
        "joined side of 1": 1 in sides,
        "joined side of 2": 2 in sides,
        "as long as a joined side": any(set(kind.shapes) & set(sides) - {1} for kind in kinds),
        "holes and a join": grid.holes and sides,
        "named": any(kind.title for kind in kinds),
        "marked": any(kind.mark for kind in kinds),
    }
    sorts |= {f"{cells} {kind.option}": True for kind in kinds}
    return [sort for sort, applies in sorts.items() if applies and ships]


def test_every_sort_of_board_and_kind_comes_up(some):
    seen = Counter(sort for variant in some for sort in sorts_of(variant))
    on_both = [f"wrap {wrap}" for wrap in ("none", "across", "down", "both")]
    on_both += ["holes", "land", "vital", "fixed", "unmirrored"]
    on_both += ["touch: anywhere", "touch: corners", "touch: never", "gap: 2"]
    wanted = [f"{cells} {sort}" for cells in ("square", "hex") for sort in on_both]
    wanted += ["joined side of 1", "joined side of 2", "as long as a joined side"]
    wanted += ["holes and a join", "square diagonal", "named", "marked"]
    assert [sort for sort in wanted if seen[sort] < OFTEN] == []
    assert seen["plain"] > len(some) / 4


def test_every_word_comes_up_in_rules_that_exclude_some_layouts(some):
    rules = [with_lets(text) for v in some for text, test in v.rules if is_selective(v, test)]
    patterns = [*WORDS, r'[=!]= (edge|corners|home|row|column|"|\w+where|map)', r" in \(\w+ if "]
    assert rare(patterns, rules) == []


def test_shot_rules_use_every_setting_event_action_and_weapon_option():
    some = drawn(matches(), 150)
    words = [
        *("per_turn:", "defeat:", "score:", "limit: none", "limit: 3", "equal_turns: true"),
        *("repeat: refuse", "repeat: miss", "repeat: echo"),
        *("announce: each", "announce: after", "announce: totals"),
        *("on miss", "on hit", "on sunk", "on defeat", "on hit if"),
        *("say", "shoot again", "skip turn", "reveal", "uses", "scan", ": line", ": shape"),
    ]
    words += [r"\{ship\.name\}", r'\.name == \\?"[A-Z]', r"\{(up|down)_", "«[^»]*(cell|ship)\\b"]
    assert rare(words, [match.shots.text for match in some]) == []
    armed = [match.variant.grid for match in some if match.shots.weapons]
    assert sum(grid.is_hex for grid in armed) > 10 < sum(grid.wrap != "none" for grid in armed)
    assert sum(bool(grid.holes) for grid in armed) > 10


def test_a_failure_shrinks_to_a_small_ruleset():
    def shows_the_bug(variant):
        return any("touches" in text and is_selective(variant, f) for text, f in variant.rules)

    def is_small(variant):
        is_bare = (len(variant.kinds), len(variant.rules), variant.land) == (1, 1, frozenset())
        return is_bare and len(variant.board) <= 6 and len(variant.rules[0][0]) < 40

    options = settings(max_examples=500, phases=[Phase.generate, Phase.shrink])
    # About one search in six gets stuck on the way down.
    found = (find(variants(), shows_the_bug, settings=options, random=Random(n)) for n in range(4))
    assert any(map(is_small, found))


def test_a_failure_shows_its_ruleset():
    @settings(phases=[Phase.generate])
    @given(variants())
    def fails(variant):
        raise ValueError

    with pytest.raises(ValueError) as caught:
        fails()
    assert "variant=ruleset made" in caught.value.__notes__[0]
