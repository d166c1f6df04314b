"""Games between the players of a drawn match, in the engine and in the model side by side."""

from random import Random

import pytest
from hypothesis import note
from hypothesis import strategies as st

import fleetrules
from tests import game_model
from tests.oracle import key_of
from tests.shot_model import Duel, layout_of, names
from tests.shot_strategies import any_move, legal_move, matches, with_any_target
from tests.shot_tables import tables

# With repeats allowed, some games never end.
LONGEST_GAME = 40
# In a game with resignations, one comes in place of this share of the moves.
RESIGNING = 0.15
# Moves follow from a seed, since drawing each one would take longer than playing it.
seeds = st.integers(0, 999)
# Runs a property once on games for two with like fleets, and once on all the rest.
for_every_table = pytest.mark.parametrize("drawn", [matches, tables], ids=["pairs", "tables"])
# What the engine's tuples have beside their fields, where the model's have it at their end.
ATTRIBUTES = {
    "Reply": ["sea"],
    "Heard": ["sea"],
    "Volley": ["player"],
    "Received": ["player", "repaired"],
}


def spelled_out(value):
    """Some of the engine's tuples, or lists of them, in the form that the model has."""
    if not isinstance(value, tuple | list):
        return value
    more = [getattr(value, word) for word in ATTRIBUTES.get(type(value).__name__, [])]
    items = [spelled_out(item) for item in (*value, *more)]
    return items if isinstance(value, list) else tuple(items)


def model_of(match, seed=0, rolls=()):
    return game_model.Game(match.variants, match.shots, match.fleets, seed, rolls)


def game_of(match, rules=None, **dice):
    boards = [match.variant.listed(ships) for ships in match.fleets]
    return fleetrules.Game(rules or fleetrules.loads(match.text), *boards, **dice)


def played_in_the_model(match, seed, length=LONGEST_GAME, resigning=False):
    """The model as it starts and after each move. With `resigning`, some are resignations."""
    model, rng = model_of(match, seed), Random(seed)
    yield model
    while model.turn is not None and len(model.moves) < length:
        if resigning and rng.random() < RESIGNING:
            model.resign(rng.choice(sorted(set(range(len(match.fleets))) - model.out)))
        else:
            model.fire(legal_move(model, rng))
        yield model


def repeat(game, made):
    """Makes the model's move or resignation in the engine's game, with the same rolls."""
    if made.move:
        game.fire(str(made.move), rolls=made.rolls)
    else:
        game.resign(made.player, rolls=made.rolls)


def replayed(match, model, rules=None):
    """The engine's game after the model's moves and rolls."""
    game = game_of(match, rules, rolls=model.opening_rolls)
    for made in model.moves:
        note(f"player {made.player}: {made.move} {made.rolls}")
        repeat(game, made)
    return game


def views_of(game):
    return [game.view(number) for number in range(len(game.fleets))]


def some_move(match, model, rng):
    """Mostly one that is allowed."""
    is_wild = model.turn is None or rng.random() < 0.25
    move = any_move(match, rng) if is_wild else legal_move(model, rng)
    return with_any_target(match, move, rng) if rng.random() < (0.5 if is_wild else 0.1) else move


def assert_refused(game, move, **dice):
    before = views_of(game), game.to_json(), game.latest_rolls
    with pytest.raises(fleetrules.MoveError):
        game.fire(str(move), **dice)
    assert (views_of(game), game.to_json(), game.latest_rolls) == before


def resign_in_both(game, model, player, engine_rolls):
    note(f"player {player} resigns")
    if model.turn is None or player in model.out:
        before = game.to_json()
        with pytest.raises(fleetrules.MoveError):
            game.resign(player)
        assert game.to_json() == before
    elif engine_rolls:
        game.resign(player)
        model.resign(player, game.latest_rolls)
    else:
        model.resign(player)
        game.resign(player, rolls=model.latest_rolls)


def played(match, seed, rules=None, resigning=False):
    """The game and its model, as they start and after each move. Some moves are refused.

    With an even seed the model rolls the dice, and with an odd one the engine does.
    """
    rng, engine_rolls = Random(seed), seed % 2 == 1
    if engine_rolls:
        game = game_of(match, rules, seed=seed)
        model = model_of(match, seed, game.latest_rolls)
    else:
        model = model_of(match, seed)
        game = game_of(match, rules, rolls=model.opening_rolls)
    yield game, model
    for _ in range(LONGEST_GAME):
        was_over, move = model.turn is None, some_move(match, model, rng)
        note(f"player {model.turn}: {move}")
        if resigning and rng.random() < RESIGNING:
            resign_in_both(game, model, rng.randrange(len(match.fleets)), engine_rolls)
        elif not model.allows(move):
            assert_refused(game, move)
        elif engine_rolls:
            assert spelled_out(game.fire(str(move))) == model.fire(move, game.latest_rolls)
        else:
            heard = model.fire(move)
            assert spelled_out(game.fire(str(move), rolls=model.latest_rolls)) == heard
        yield game, model
        if was_over:
            return


def assert_agree(game, model):
    assert list(game.latest_rolls) == model.latest_rolls
    moves = [(made.player, str(made.move or ""), made.replies) for made in model.moves]
    assert spelled_out(game.moves) == moves
    assert (game.turn, game.winner, game.over) == (model.turn, model.winner, model.turn is None)
    assert (game.round, game.shots_left) == (model.round, model.shots_left)
    assert (game.ending, game.scores) == (model.ending, model.scores)
    legal = sorted(map(str, model.legal_moves()))
    assert sorted(game.legal_moves) == legal
    for view, player in zip(views_of(game), model.players, strict=True):
        expected = model.view(player.number)
        assert {field: spelled_out(getattr(view, field)) for field in expected} == expected
        assert key_of(view.own) == model.variant.key(layout_of(player.sea.ships))
        assert sorted(view.legal_moves) == (legal if player.number == model.turn else [])
    for view, duel in seas_seen(game, model):
        reach = duel.reach if duel in model.duels(duel.player, None) else ()
        assert (view.untried, view.reach) == (list(names(duel.untried)), list(names(reach)))
        at_the_sea = model.legal_moves(duel.other.number) if view.player == model.turn else []
        assert sorted(view.legal_moves) == sorted(map(str, at_the_sea))


def seas_seen(game, model):
    """For each player and each other one: the first's view of the second's sea, and their duel."""
    for view, player in zip(views_of(game), model.players, strict=True):
        for other in model.others(player):
            yield (
                view.against(other.number) if model.shots.players > 2 else view,
                Duel(player, other),
            )


def with_fleet(match, player, fleet):
    """The match with another fleet for that player."""
    return match._replace(fleets=(*match.fleets[:player], fleet, *match.fleets[player + 1 :]))
