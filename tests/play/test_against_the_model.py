from random import Random

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st

import fleetrules
from fleetrules.play.charts import own_chart, target_chart
from fleetrules.play.knowledge import Knowledge
from tests import shot_model
from tests.board_model import drawn_as, name
from tests.oracle import Kind, Ship, Variant, cells_of
from tests.shot_model import Refused, Sea, move_name
from tests.shot_strategies import matches, moves
from tests.strategies import grids

# With repeats allowed, some games never end.
LONGEST_GAME, LONGEST_GAME_OF_BOTS = 60, 16


def marked(variant, ships, shot):
    marks = {(False, False): ".", (True, False): "#", (True, True): "_", (False, True): "/"}
    cells = variant.board
    return variant.grid.draw({cell: marks[cell in cells_of(ships), cell in shot] for cell in cells})


@given(matches(), st.data())
def test_shoot(match, data):
    variant, ships, rules = match.variant, match.fleets[0], fleetrules.loads(match.text)
    board, shot = variant.listed(ships), set()
    if [cells_of(other) for other in variant.layouts].count(cells_of(ships)) == 1:
        shot = data.draw(st.sets(st.sampled_from(sorted(variant.board)), max_size=3))
        board = marked(variant, ships, shot)
    sea = Sea(variant, match.shots, ships, shot)
    sea.own = Sea(variant, match.shots, ships)
    made, replies = [], []
    script = data.draw(st.lists(moves(match), max_size=8))
    for move in script + [(None, cell) for cell in sorted(cells_of(ships))]:
        try:
            replies += sea.fire(*move)
            made.append(move_name(*move))
        except Refused:
            with pytest.raises(fleetrules.MoveError):
                rules.shoot(board, *made, move_name(*move))
    assert rules.shoot(board, *made) == replies


@settings(max_examples=settings().max_examples // 2)
@given(st.sampled_from([(9, 6), (7, 9), (5, 12)]), st.data())
def test_distances_on_a_large_board(size, data):
    """There the engine works them out from rows and columns, and not step by step."""
    grid = grids(data.draw, *size)
    boat = frozenset([data.draw(st.sampled_from(sorted(grid.cells)))])
    variant, others = Variant(grid, kinds=(Kind("boat", (1,)),)), sorted(grid.cells - boat)
    rules = fleetrules.loads(variant.text_with('shots { on miss: say "{distance(cell, ships)}" }'))
    replies = rules.shoot(marked(variant, [Ship(0, boat, frozenset())], ()), *map(name, others))
    assert [int(reply.say) for reply in replies] == [grid.distance(boat, {c}) for c in others]


def played(match, data):
    """The game and its model, as they start and after each move.

    First come drawn moves, which may be refused, and then legal ones in strides to the end.
    """
    boards = [match.variant.listed(ships) for ships in match.fleets]
    game = fleetrules.Game(fleetrules.loads(match.text), *boards)
    model = shot_model.Game(match.variant, match.shots, *match.fleets)
    script, stride = data.draw(st.lists(moves(match), max_size=12)), data.draw(st.integers(0, 40))
    for number in range(LONGEST_GAME):
        yield game, model
        legal = model.legal_moves
        if not script and not legal:
            return
        move = script.pop(0) if script else legal[number * stride % len(legal)]
        note(f"player {model.turn}: {move_name(*move)}")
        if move in legal:
            assert game.fire(move_name(*move)) == model.fire(*move)
        else:
            with pytest.raises(fleetrules.MoveError):
                game.fire(move_name(*move))


@given(matches(), st.data())
def test_whole_games(match, data):
    for game, model in played(match, data):
        assert (game.turn, game.winner, game.over) == (model.turn, model.winner, model.turn is None)
        assert (game.shots_left, game.scores) == (model.shots_left, model.scores)
        assert game.moves == model.moves
        assert game.legal_moves == [move_name(*move) for move in model.legal_moves]
        for player, target in enumerate(model.targets):
            view, is_to_move = game.view(player), player == model.turn
            assert view.fired == tuple(model.fired[player])
            assert view.pending == tuple(move for move, _ in model.pending if is_to_move)
            assert view.incoming == tuple(move_name(*move) for move in target.own.moves)
            assert view.untried == [name(c) for c in sorted(match.variant.board - target.shot)]
            assert view.shots_left == (model.shots_left if is_to_move else 0)
            left = {weapon.name: target.uses_left(weapon) for weapon in match.shots.weapons}
            assert view.weapons == {weapon: uses for weapon, uses in left.items() if uses != 0}
    assert fleetrules.Game.from_json(game.to_json()).moves == model.moves
    if model.victors:
        findings = fleetrules.loads(match.text).lint()
        assert not [f for f in findings if f.code == "unreachable" and "defeat" in f.rules]


@given(matches(), st.data())
def test_what_a_player_works_out_is_true(match, data):
    for game, model in played(match, data):
        for player, target in enumerate(model.targets):
            view, ships = game.view(player), cells_of(target.fleet)
            theirs, mine = target_chart(view), own_chart(view)
            assert ships.issuperset(drawn_as(theirs, "X#"))
            assert ships.isdisjoint(drawn_as(theirs, "o~^"))
            assert drawn_as(theirs, "Xo?") == sorted(target.shot)
            assert drawn_as(mine, "X") == sorted(cells_of(target.own.fleet) & target.own.shot)
    for player in (0, 1):
        problem, truth = Knowledge.of(game.view(player)).problem(), game.view(1 - player).own._ships
        assert {problem.ships[i] for domain in problem.domains for i in domain}.issuperset(truth)
        assert all(problem.tally_test(tally)(truth) for tally in problem.tallies)


@settings(max_examples=settings().max_examples // 2)
@given(matches(), st.permutations(["random", "hunt", "odds"]), st.integers(0, 9))
def test_bots_make_only_legal_moves(match, bots, seed):
    game = fleetrules.Game(fleetrules.loads(match.text), *map(match.variant.listed, match.fleets))
    model, rng = shot_model.Game(match.variant, match.shots, *match.fleets), Random(seed)
    while not game.over and len(model.moves) < LONGEST_GAME_OF_BOTS:
        legal = {move_name(*move): move for move in model.legal_moves}
        move = fleetrules.bot(bots[game.turn])(game.view(game.turn), rng)
        assert game.fire(move) == model.fire(*legal[move])
