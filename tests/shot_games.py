"""Games between the players of a drawn match, in the engine and in the model side by side."""

from random import Random

import pytest
from hypothesis import note
from hypothesis import strategies as st

import fleetrules
from tests import game_model
from tests.oracle import key_of
from tests.shot_model import Refused, layout_of
from tests.shot_strategies import any_move, legal_move

# With repeats allowed, some games never end.
LONGEST_GAME = 40
# Moves follow from a seed, since drawing each one would take longer than playing it.
seeds = st.integers(0, 999)


def model_of(match):
    return game_model.Game(match.variant, match.shots, *match.fleets)


def game_of(match, rules=None):
    boards = [match.variant.listed(ships) for ships in match.fleets]
    return fleetrules.Game(rules or fleetrules.loads(match.text), *boards)


def played_in_the_model(match, seed, length=LONGEST_GAME):
    """The model as it starts and after each move."""
    model, rng = model_of(match), Random(seed)
    yield model
    while model.turn is not None and len(model.moves) < length:
        model.fire(legal_move(model.players[model.turn], rng))
        yield model


def moves_of(model):
    """Who made each move, and the move."""
    return [(outcome.player.number, outcome.move) for outcome in model.outcomes if outcome.move]


def played(match, seed, rules=None):
    """The game and its model, as they start and after each move. Some moves are refused."""
    game, model, rng = game_of(match, rules), model_of(match), Random(seed)
    yield game, model
    for _ in range(LONGEST_GAME):
        was_over = model.turn is None
        is_wild = was_over or rng.random() < 0.25
        move = any_move(match, rng) if is_wild else legal_move(model.players[model.turn], rng)
        note(f"player {model.turn}: {move}")
        try:
            heard = model.fire(move)
        except Refused:
            before = game.view(0), game.view(1)
            with pytest.raises(fleetrules.MoveError):
                game.fire(str(move))
            assert (game.view(0), game.view(1)) == before
        else:
            assert game.fire(str(move)) == heard
        yield game, model
        if was_over:
            return


def assert_agree(game, model):
    assert game.moves == model.moves
    assert (game.turn, game.winner, game.over) == (model.turn, model.winner, model.turn is None)
    assert (game.shots_left, game.scores) == (model.shots_left, model.scores)
    assert game.ending == model.ending
    legal = sorted(map(str, model.legal_moves))
    assert sorted(game.legal_moves) == legal
    for number, player in enumerate(model.players):
        view, expected = game.view(number), model.view(number)
        assert {field: getattr(view, field) for field in expected} == expected
        assert key_of(view.own) == model.variant.key(layout_of(player.sea.ships))
        assert sorted(view.legal_moves) == (legal if number == model.turn else [])


def with_hidden_fleet(match, player, fleet):
    """The match with another fleet for the player to shoot at."""
    own = match.fleets[player]
    return match._replace(fleets=(own, fleet) if player == 0 else (fleet, own))
