"""Searches that are given a view, against playing the game again with every hidden fleet."""

from copy import deepcopy

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

import fleetrules
from tests.oracle import key_of
from tests.shot_games import (
    game_of,
    model_of,
    moves_of,
    played_in_the_model,
    seeds,
    with_hidden_fleet,
)
from tests.shot_model import Refused
from tests.shot_strategies import STYLES, matches

players = st.sampled_from([0, 1])


def knowledge_after(match, player, moves):
    """Before each of the player's moves, and at the end. None if the moves cannot be made so."""
    model, known = model_of(match), []
    for mover, move in moves:
        if model.turn != mover:
            return None
        if mover == player:
            known.append(deepcopy(model.knowledge(player)))
        try:
            model.fire(move)
        except Refused:
            return None
    return [*known, model.knowledge(player)]


def view_after(match, rules, player, moves):
    game = game_of(match, rules)
    for mover, move in moves:
        note(f"player {mover}: {move}")
        game.fire(str(move))
    return game.view(player)


@given(
    matches([style for style in STYLES if style != "moving"]),
    seeds,
    st.sampled_from([2, 3, 4, 5, 6, 8, 12, 0]),
    players,
)
def test_the_layouts_are_those_that_would_give_the_view(match, seed, length, player):
    *_, model = played_in_the_model(match, seed, length)
    variant, moves = match.variant, moves_of(model)
    known = knowledge_after(match, player, moves)
    fleets = [
        fleet
        for fleet in variant.layouts
        if knowledge_after(with_hidden_fleet(match, player, fleet), player, moves) == known
    ]
    rules = fleetrules.loads(match.text)
    view = view_after(match, rules, player, moves)
    assert sorted(map(key_of, rules.enumerate(given=view))) == sorted(map(variant.key, fleets))
    count, heatmap = rules.count(given=view), rules.heatmap(given=view)
    assert (count.count, count.exact) == (heatmap.count, heatmap.exact) == (len(fleets), True)
    assert [list(row) for row in heatmap.cells] == variant.heat(fleets)


@settings(max_examples=max(1, settings().max_examples // 10))
@given(matches(["moving"]), seeds, players)
def test_a_view_is_refused_where_ships_move(match, seed, player):
    *_, model = played_in_the_model(match, seed, seed % 4)
    rules = fleetrules.loads(match.text)
    view = view_after(match, rules, player, moves_of(model))
    for search in (rules.count, rules.heatmap, lambda given: list(rules.enumerate(given=given))):
        with pytest.raises(fleetrules.InputError):
            search(given=view)
