"""Random games with house rules and settings, against the plain model and against `rules show`."""

import re
from math import comb, prod
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from tests.list_model import Clashing, Misfit, meaning_of
from tests.list_strategies import lists
from tests.oracle import Kind, key_of
from tests.shot_games import assert_agree, played, seeds
from tests.shot_strategies import Match

# The brute force is slow on more ways to pick the ships.
MOST_TRIED = 4_000
GAMES = ["classic", "russian", "salvo", "hexagonal", "advanced_mission"]
SETTINGS = {"width": 9, "height": 12, "origin": "bottom_left", "call": "row_first", "limit": 7}
SETTINGS |= {"touch": "corners", "per_turn": 3, "cruiser": 0, "fleet": [4, 3, 3], "wrap": "across"}


def is_small(variant):
    ways = (comb(len(variant.placements(n)), kind.most) for n, kind in enumerate(variant.kinds))
    return prod(max(1, each) for each in ways) <= MOST_TRIED


def assert_means(rules, state, seed):
    order = [kind["kind"] for kind in rules.to_json()["fleet"]]
    assert sorted(order) == sorted(state.of(Kind))
    variant, shots = meaning_of(state, order)
    assert (rules.width, rules.height) == (variant.width, variant.height)
    if not is_small(variant):
        return
    assert sorted(map(key_of, rules.enumerate())) == sorted(map(variant.key, variant.layouts))
    if layouts := [layout for layout in variant.layouts if variant.without_decoys(layout)]:
        match = Match(variant, shots, tuple(Random(seed).choices(layouts, k=2)))
        for game, model in played(match, seed, rules):
            assert_agree(game, model)


@settings(max_examples=settings().max_examples * 4)
@given(lists(), seeds)
def test_a_list_is_refused_or_means_what_the_model_says(tmp_path, listed, seed):
    for file in listed.files:
        (tmp_path / f"{file.name}.rules").write_text(file.text)

    def load():
        return fleetrules.load(listed.names, paths=[tmp_path], params=listed.settings)

    try:
        state = listed.state
    except Misfit:
        with pytest.raises((fleetrules.RuleError, fleetrules.InputError)):
            load()
    except Clashing as clashing:
        with pytest.raises(fleetrules.RuleError) as caught:
            load()
        assert set(re.findall("different things of `(.*)`", str(caught.value))) == {*clashing.args}
    else:
        rules = load()
        shown = fleetrules.loads(rules.source)
        assert shown.source == rules.source
        assert_means(rules, state, seed)
        assert_means(shown, state, seed)


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from(GAMES), seeds)
def test_shipped_rules_with_settings_mean_what_they_show(game, seed):
    rng, names, params = Random(seed), [game], {}
    rules = fleetrules.load(game)
    for name, key in zip(
        rng.sample(fleetrules.house_rules(), 3), rng.sample([*SETTINGS], 3), strict=True
    ):
        for more_names, more_params in (([name], {}), ([], {key: SETTINGS[key]})):
            try:
                rules = fleetrules.load(names + more_names, params=params | more_params)
            except (fleetrules.RuleError, fleetrules.InputError):
                continue
            names, params = names + more_names, params | more_params
    shown = fleetrules.loads(rules.source)
    assert shown.source == rules.source
    for part in ("board", "regions", "fleet", "adjacency", "params"):
        assert shown.to_json()[part] == rules.to_json()[part]
    try:
        fleets = [layout.to_json() for layout in rules.fleets(seed, timeout=2)[:-1]]
    except (fleetrules.Impossible, fleetrules.Undecided):
        return
    first, second = (fleetrules.Game(each, *fleets, seed=seed) for each in (rules, shown))
    while not first.over and len(first.moves) < 40:
        move = fleetrules.bot("random")(first.view(first.turn), rng)
        assert first.fire(move) == second.fire(move)
        assert (first.turn, first.scores) == (second.turn, second.scores)
    assert first.view(0).to_json() == second.view(0).to_json()
