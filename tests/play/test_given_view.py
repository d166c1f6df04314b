"""Searches that are given a view, against playing the game again with every hidden fleet."""

import re
from random import Random

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

import fleetrules
from tests.fixtures import straight
from tests.oracle import key_of
from tests.shot_games import (
    for_every_table,
    model_of,
    played_in_the_model,
    replayed,
    seas_seen,
    seeds,
    with_fleet,
)
from tests.shot_strategies import STYLES, matches
from tests.shot_tables import tables

STILL = [style for style in STYLES if style != "moving"]
players = st.sampled_from([0, 1])
lengths = st.sampled_from([2, 3, 4, 5, 6, 8, 12, 0])


def after(model, made, player):
    """The model after a move. Another player's ability may have been used on any cell."""
    if made.move is None:
        if model.turn is not None:
            future = model.copy()
            future.resign(made.player)
            yield future
    elif model.turn == made.player:
        is_secret = made.player != player and model.shots.is_private(made.move.word)
        for move in model.moves_with(made.move.word):
            if is_secret or move == made.move:
                future = model.copy()
                future.fire(move)
                yield future


def state_of(model):
    """All that the rest of the game can depend on."""
    players = [(p.variables, p.held, p.sea.ships, p.sea.shot) for p in model.players]
    return players, model.shots_left, model.skipping, model.defeated, model.turn, model.round


def could_give(match, player, moves, history):
    """Whether the player could know what `history` has: before each own move, and at the end."""
    models = [model_of(match)]
    for made, known in zip(moves, history, strict=False):
        futures = []
        for model in models:
            if made.player != player or not made.move or model.knowledge(player) == known:
                futures += after(model, made, player)
        states = [(state_of(model), model.knowledge(player)) for model in futures]
        models = [model for n, model in enumerate(futures) if states.index(states[n]) == n]
    return any(model.knowledge(player) == history[-1] for model in models)


def assert_is_exact(match, seed, length, player, resigning=False):
    history, other = [], 1 - player
    for model in played_in_the_model(match, seed, length, resigning):
        history.append(model.knowledge(player))
    rules, variant = fleetrules.loads(match.text), match.variants[other]
    view, rules = replayed(match, model, rules).view(player), rules.for_player(other)
    if (found := layouts_given(match, rules, view)) is None:
        return
    fleets = [
        fleet
        for fleet in variant.layouts
        if could_give(with_fleet(match, other, fleet), player, model.moves, history)
    ]
    if kept_cells(match) & {m.move.word for m in model.moves if m.move and m.player == other}:
        assert set(found).issuperset(map(variant.key, fleets))
        return
    assert found == sorted(map(variant.key, fleets))
    count, heatmap = rules.count(given=view), rules.heatmap(given=view)
    assert (count.count, count.exact) == (heatmap.count, heatmap.exact) == (len(fleets), True)
    assert [list(row) for row in heatmap.cells] == variant.heat(fleets)


def kept_cells(match):
    """The abilities that may keep their cell in a variable, so that no game is played again."""

    def reads_cell(action):
        names = "|".join(["cell", "area", *match.shots.by_name])
        return action.word == "set" and re.search(rf"\b({names})\b", action.text)

    aimed = {ability.name for ability in match.shots.abilities if ability.aim}
    return aimed & {line.event for line in match.shots.lines if any(map(reads_cell, line.actions))}


def causes_to_refuse(match):
    """Words for what a listener cannot know under these rules, one of which a refusal must have."""
    shots, causes = match.shots, {f"`{name}`": True for name in kept_cells(match)}
    causes |= {"`roll`": "roll " in shots.text, "other players": shots.players > 2}
    return [word for word, applies in causes.items() if applies]


def layouts_given(match, rules, view):
    """Their keys, or None if the view is refused for a good cause."""
    try:
        return sorted(map(key_of, rules.enumerate(given=view)))
    except fleetrules.InputError as refusal:
        assert any(word in str(refusal) for word in causes_to_refuse(match))
        event(f"refused: {refusal}")
        return None


@given(matches(STILL), seeds, lengths, players, st.booleans())
def test_the_layouts_are_those_that_would_give_the_view(match, seed, length, player, resigning):
    assert_is_exact(match, seed, length, player, resigning)


@given(tables(STILL, [2], ["player", "repair", "ability"]), seeds, lengths, players)
def test_that_holds_with_unequal_fleets_repairs_and_abilities(match, seed, length, player):
    assert_is_exact(match, seed, length, player)


@given(tables(STILL), seeds, lengths, st.booleans())
def test_no_view_rules_out_the_true_fleet(match, seed, length, resigning):
    *_, model = played_in_the_model(match, seed, 2 * length, resigning)
    rules = fleetrules.loads(match.text)
    for view, (_, other) in seas_seen(replayed(match, model, rules), model):
        found = layouts_given(match, rules.for_player(other.number), view)
        assert found is None or match.variant.key(match.fleets[other.number]) in found


def test_an_ability_that_only_counts_its_uses_is_played_again():
    lines = 'on mark: set marks = marks + 1, tell "{cell}"'
    rules = straight(4, 1, [2], more=f"shots {{ var marks = 0 ability mark: aim own {lines} }}")
    game = fleetrules.Game(rules, ["##.."], ["..##"])
    game.fire("mark@A1")
    assert list(map(key_of, rules.enumerate(given=game.view(1)))) == [key_of(game.fleets[0])]


@for_every_table
@settings(max_examples=max(1, settings().max_examples // 10))
@given(st.data(), seeds, players)
def test_a_view_is_refused_where_ships_move(drawn, data, seed, player):
    *_, model = played_in_the_model(match := data.draw(drawn(["moving"])), seed, seed % 4)
    rules = fleetrules.loads(match.text)
    view = replayed(match, model, rules).view(player).against(1 - player)
    rules = rules.for_player(1 - player)
    for search in (rules.count, rules.heatmap, lambda given: list(rules.enumerate(given=given))):
        with pytest.raises(fleetrules.InputError):
            search(given=view)


@pytest.mark.parametrize(
    "shots",
    [
        'announce: totals  per_turn: 2  on hit: say "{ship.size}"  on sunk: say "Sunk"',
        "on hit: strike ship",
        'on miss: say "{sum(s.hits * s.size for s in ships)}"',
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_an_onlooker_uses_all_that_replies_tell_if_they_rest_only_on_the_fleet(shots, seed):
    def view_with(fleet):
        game = fleetrules.Game(rules, true, true, fleet)
        for cell in cells:
            if game.view(game.turn).allows(move := f"2:{cell}"):
                game.fire(move)
        return game.view(0).against(2)

    rules, rng = straight(4, 3, [3, 2], more=f"shots {{ players: 3  {shots} }}"), Random(seed)
    layouts = list(rules.enumerate())
    true = rng.choice(layouts)
    cells = rng.sample([cell for row in rules.geometry.cells for cell in row], 4)
    view = view_with(true)
    fitting = [key_of(fleet) for fleet in layouts if view_with(fleet) == view]
    assert sorted(map(key_of, rules.enumerate(given=view))) == sorted(fitting)
