"""Under any rules and from any view of a game, each bot and `hint` give a move that is legal."""

from random import Random

from hypothesis import given, settings

import fleetrules
from tests.shot_games import game_of, seeds
from tests.shot_tables import tables

BOTS = ["random", "hunt", "odds"]
LONGEST_GAME = 10


def views_of(game, player):
    """The whole view, and the one against each other player, whether or not they are a rival."""
    view, others = game.view(player), set(range(len(game.fleets))) - {player}
    return [view, *map(view.against, sorted(others))]


@settings(max_examples=settings().max_examples // 5)
@given(tables(), seeds)
def test_a_move_is_legal_and_goes_at_the_sea_that_was_asked_for(match, seed):
    game, rng = game_of(match, seed=seed), Random(seed)
    while not game.over and game.move_count < LONGEST_GAME:
        view = rng.choice(views_of(game, game.turn))
        moves = [fleetrules.hint(view).move, *(fleetrules.bot(name)(view, rng) for name in BOTS)]
        assert set(moves) <= set(game.legal_moves)
        if any(":" in move for move in view.legal_moves):
            assert set(moves) <= set(view.legal_moves)
        game.fire(rng.choice([*moves, rng.choice(game.legal_moves)]))
    for player in range(len(game.fleets)):
        for view in views_of(game, player):
            hint = fleetrules.hint(view)
            assert (hint.move is None) == (player != game.turn)
            assert hint.chances == view.against(hint.sea).chances()
