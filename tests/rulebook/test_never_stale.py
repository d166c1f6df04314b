"""Any change that `diff` can see changes the rulebook in every format, and shows in its changes."""

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetrules import InputError, catalogue, diff, load, loads
from fleetrules.rulebook.changes import changed_sections
from tests.shot_strategies import matches
from tests.shot_tables import tables
from tests.strategies import relatives, variants

FORMATS = ("text", "markdown", "html", "sheet")
# Words and signs of which one may stand for another.
ALIKE = [
    "< <= == != >= >", "+ - *", "| & -", "and or", "all any none", "sum min max", "true false",
    "around sides row column", "overlaps touches inside crosses", "edge corners everywhere nowhere",
    "ships own decoys", "alpha beta gamma ships", "left right up down", "top bottom left right",
    "size hits cost", "horizontal vertical sunk", "shot own_shot", "cell area ship",
    "anywhere corners never", "across down both none", "hex square", "each after totals",
    "refuse miss echo damage", "chosen next all", "fixed unmirrored diagonal decoy",
    "miss hit sunk defeat", "reveal expose strike backfire", "say tell",
]  # fmt: skip
TOKEN = re.compile(r"\d+|\w+|[<>=!]=|\S")
EDITS_OF_A_RULESET = 5
# In these, some edits of a formula keep its meaning, such as `inside` for `overlaps` of one cell.
WITH_IDLE_EDITS = {"extra_shot", "minelayer", "one_call", "repairs", "rocks"}
PLAIN_SETTINGS = {"repeat", "announce", "limit", "equal_turns", "players", "teams"}


def small_changes(text):
    """Each edit of one word, number, drawn cell, option or line, as its start, end and new text."""
    for token in TOKEN.finditer(text):
        word = token[0]
        others = [other for group in map(str.split, ALIKE) if word in group for other in group]
        if word.isdigit():
            others = [str(int(word) + 1), str(abs(int(word) - 1))]
        yield from ((*token.span(), other) for other in others if other != word)
    for row in re.finditer(r'(?<=")[#H.]+(?=")', text):
        yield from ((at, at + 1, mark) for at in range(*row.span()) for mark in "#H.")
    for part in re.finditer(r", [\w ]+(?=[,\n])|\bnot |\balso |(?<=\n).+\n", text):
        yield *part.span(), ""
    for shape in re.finditer(r"line \d+|shape \[.*?\]", text):
        for option in ("fixed", "unmirrored", "diagonal", "decoy", "scan"):
            yield shape.end(), shape.end(), f", {option}"


def assert_told(first, second, may_be_idle=True):
    """`may_be_idle` allows for random formulas, in which an edit often has no effect.

    `diff` lists any formula that is built differently, such as `sum` for `max` over one ship, while
    a rulebook tells only what it comes to.
    """
    same = [
        form
        for form in FORMATS
        if (text := first.describe(form)) == second.describe(form) and "no room for" not in text
    ]
    if not list(changed_sections(first.rulebook().sections, second.rulebook().sections)):
        same.append("changes")
    if same:
        found = diff(first, second)
        settings = {each.setting for each in found.shots}
        if may_be_idle:
            settings &= PLAIN_SETTINGS | {"target"}
        seen = found.only_a, found.only_b, found.replies, settings
        assert not any(seen), f"{same} alike for\n{first.source}\nand\n{second.source}"


def assert_small_changes_told(text, rng, may_be_idle=True):
    rules, edits = loads(text), list(small_changes(text))
    for start, end, new in rng.sample(edits, min(len(edits), EDITS_OF_A_RULESET)):
        try:
            edited = loads(text[:start] + new + text[end:])
        except InputError:
            continue
        assert_told(rules, edited, may_be_idle)


@pytest.mark.slow
@given(variants(), st.randoms(use_true_random=True))
def test_a_small_change_to_the_layouts(variant, rng):
    assert_small_changes_told(variant.text, rng)


@pytest.mark.slow
@given(matches() | tables(), st.randoms(use_true_random=True))
def test_a_small_change_to_a_game(match, rng):
    assert_small_changes_told(match.text, rng)


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue())
def test_a_small_change_to_a_built_in(name):
    text = re.split(r"\n(?:claim|test) ", load(name).source)[0] + "\n"
    assert_small_changes_told(text, random.Random(name), may_be_idle=name in WITH_IDLE_EDITS)


@given(st.data())
def test_related_and_unrelated_rulesets(data):
    variant = data.draw(variants())
    assert_told(loads(variant.text), loads(data.draw(relatives(variant)).text))


@pytest.mark.parametrize(
    "fleets",
    [
        ["line 3", "line 3, fixed", "line 3, diagonal", "line 3, fixed, diagonal", "line 3, decoy"],
        ['shape ["###", "#.."]' + option for option in ("", ", unmirrored", ", fixed")],
        [f"shape [{rows}], unmirrored" for rows in ('"###", "#.."', '"###", "..#"')],
        [f'shape ["{row}"]{option}' for row in ("H##", "#H#") for option in ("", ", fixed")],
        ['line 2 or shape ["###"], diagonal', "line 2 or line 3, diagonal", "line 2 or line 3"],
        ["line 2, count 2", "line 2, count 0..2", "line 2, count 2 if goes_first else 1"],
    ],
)
def test_kinds_that_lie_differently_are_told_differently(fleets):
    each = [
        loads(f"ruleset made fleet {{ boat: line 1  ship_of_note: {kind} }}") for kind in fleets
    ]
    for form in FORMATS:
        assert len({rules.describe(form) for rules in each}) == len(fleets), form
