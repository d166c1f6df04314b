"""The random rulesets must stay worth testing on, and a failure among them must shrink."""

import re
from random import Random

import pytest
from hypothesis import Phase, find, given, seed, settings

from tests.shot_strategies import matches
from tests.strategies import variants

pytestmark = pytest.mark.slow


def drawn(strategy, count):
    found = []

    @seed(1)
    @settings(max_examples=count)
    @given(strategy)
    def collect(example):
        found.append(example)

    collect()
    return found


def is_selective(variant, test):
    return 0 < sum(test(ships, {}) for ships in variant.arrangements) < len(variant.arrangements)


def test_most_rulesets_have_layouts_and_most_rules_exclude_some():
    some = drawn(variants(), 150)
    selective = [is_selective(variant, test) for variant in some for _, test in variant.rules]
    assert len({(v.width, v.height, v.kinds, v.adjacency) for v in some}) > 0.8 * len(some)
    assert 0.7 * len(some) < sum(bool(variant.layouts) for variant in some) < len(some)
    assert sum(selective) > 0.7 * len(selective) > 50
    rules = "\n".join(text for variant in some for text, _ in variant.rules)
    equal_places, chosen_collection = r"[=!]= (edge|corners|home|row|column)", r" in \(\w+ if "
    assert re.search(equal_places, rules)
    assert re.search(chosen_collection, rules)


def test_shot_rules_use_every_setting_event_action_and_weapon_option():
    text = "\n".join(match.shots.text for match in drawn(matches(), 100))
    words = [
        *("per_turn:", "defeat:", "score:", "limit: none", "limit: 3", "equal_turns: true"),
        *("repeat: refuse", "repeat: miss", "repeat: echo"),
        *("announce: each", "announce: after", "announce: totals"),
        *("on miss", "on hit", "on sunk", "on defeat", "on hit if"),
        *("say", "shoot again", "skip turn", "reveal", "uses", "scan", ": line", ": shape"),
    ]
    assert [word for word in words if word not in text] == []


def test_a_failure_shrinks_to_a_small_ruleset():
    def shows_the_bug(variant):
        return any("touches" in text and is_selective(variant, f) for text, f in variant.rules)

    options = settings(max_examples=500, phases=[Phase.generate, Phase.shrink])
    variant = find(variants(), shows_the_bug, settings=options, random=Random(1))
    ((rule, _),) = variant.rules
    assert (len(variant.kinds), variant.land) == (1, frozenset())
    assert len(variant.board) <= 6
    assert len(rule) < 40


def test_a_failure_shows_its_ruleset():
    @settings(phases=[Phase.generate])
    @given(variants())
    def fails(variant):
        raise ValueError

    with pytest.raises(ValueError) as caught:
        fails()
    assert "variant=ruleset made" in caught.value.__notes__[0]
