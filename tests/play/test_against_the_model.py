import pickle
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from tests.board_model import drawn_as, name
from tests.oracle import Kind, Ship, Variant, cells_of
from tests.shot_games import (
    assert_agree,
    game_of,
    model_of,
    moves_of,
    played,
    played_in_the_model,
    seeds,
)
from tests.shot_model import Move, Player, Refused, facing
from tests.shot_strategies import any_move, legal_move, matches
from tests.strategies import grids

LONGEST_GAME_OF_BOTS = 16
BOTS = ["random", "hunt", "odds"]
fewer = settings(max_examples=settings().max_examples // 2)


def marked(variant, ships, shot):
    marks = {(False, False): ".", (True, False): "#", (True, True): "_", (False, True): "/"}
    cells = variant.board
    return variant.grid.draw({cell: marks[cell in cells_of(ships), cell in shot] for cell in cells})


def board_with_shots(variant, ships, rng):
    """With a few cells marked as shot, if a grid without names would mean just these ships."""
    if [cells_of(other) for other in variant.layouts].count(cells_of(ships)) > 1:
        return variant.listed(ships), set()
    shot = set(rng.choices(sorted(variant.board), k=rng.choice([0, 0, 1, 3])))
    return marked(variant, ships, shot), shot


@given(matches(), seeds, st.booleans())
def test_shoot(match, seed, has_own):
    (variant, shots, (mine, theirs)), rng = match, Random(seed)
    rules, (board, shot) = fleetrules.loads(match.text), board_with_shots(variant, theirs, rng)
    own, own_shot = board_with_shots(variant, mine, rng) if has_own else (None, set())
    player, _ = facing(
        Player(0, variant, shots, mine if has_own else theirs, own_shot),
        Player(1, variant, shots, theirs, shot),
    )
    player.begin_turn()
    made, replies = [], []
    for aimed in [None] * 10 + [Move(None, cell) for cell in sorted(cells_of(theirs))]:
        move = aimed or (rng.random() < 0.7 and legal_move(player, rng)) or any_move(match, rng)
        try:
            replies += player.make(move).replies
            made.append(str(move))
        except Refused:
            with pytest.raises(fleetrules.MoveError):
                rules.shoot(board, *made, str(move), own=own)
    assert rules.shoot(board, *made, own=own) == replies


@fewer
@given(st.sampled_from([(9, 6), (7, 9), (5, 12)]), st.data())
def test_distances_on_a_large_board(size, data):
    """There the engine works them out from rows and columns, and not step by step."""
    grid = grids(data.draw, *size)
    boat = frozenset([data.draw(st.sampled_from(sorted(grid.cells)))])
    variant, others = Variant(grid, kinds=(Kind("boat", (1,)),)), sorted(grid.cells - boat)
    rules = fleetrules.loads(variant.text_with('shots { on miss: say "{distance(cell, ships)}" }'))
    replies = rules.shoot(marked(variant, [Ship(0, boat, frozenset())], ()), *map(name, others))
    assert [int(reply.say) for reply in replies] == [grid.distance(boat, {c}) for c in others]


@settings(max_examples=settings().max_examples * 2)
@given(matches(), seeds)
def test_whole_games(match, seed):
    for game, model in played(match, seed):
        assert_agree(game, model)
    assert_agree(fleetrules.Game.from_json(game.to_json()), model)


@fewer
@given(matches(), seeds, st.integers(0, 6))
def test_a_copy_goes_its_own_way(match, seed, length):
    game, rng = game_of(match), Random(seed)
    *_, model = played_in_the_model(match, seed, length)
    *_, twin = played_in_the_model(match, seed, length)
    for _, move in moves_of(model):
        game.fire(str(move))
    branches = [(game, model), (game.copy(), twin)]
    for game, model in branches * 4:
        if model.turn is not None:
            move = legal_move(model.players[model.turn], rng)
            assert game.fire(str(move)) == model.fire(move)
        for branch in branches:
            assert_agree(*branch)


def assert_replies_are_read_truly(view, player):
    for (_, replies), (_, answers) in zip(view.fired, player.fired, strict=True):
        for heard, answer in zip(replies, answers, strict=True):
            if answer.event in ("scan", "use", "turn"):
                assert (heard.hit, heard.sunk) == (False, False)
            assert heard.hit in (None, answer.event in ("hit", "sunk", "defeat"))
            # Of a later hit on a wreck, either may be said.
            assert heard.sunk in (None, answer.sank, answer.is_sunk)


@given(matches(), seeds)
def test_what_a_view_states_is_true(match, seed):
    for game, model in played(match, seed):
        for number, player in enumerate(model.players):
            view, ships = game.view(number), cells_of(player.target.ships)
            assert ships.issuperset(drawn_as(view.known, "#"))
            assert ships.isdisjoint(drawn_as(view.known, "."))
            theirs, mine = view.target_chart(), view.own_chart()
            # The chart keeps the last that was heard of a cell, even once a ship has moved.
            if not any(move.to for move in player.other.moves):
                assert ships.issuperset(drawn_as(theirs, "X#"))
                assert ships.isdisjoint(drawn_as(theirs, "o~^"))
            # Where ships move, a cell shot before may be seen to hold an unharmed one.
            assert player.target.shot.issuperset(drawn_as(theirs, "Xo?"))
            if not match.shots.ships_move:
                assert player.target.shot.issubset(drawn_as(theirs, "Xo?"))
            assert set(drawn_as(mine, "X")) == {c for s in player.sea.ships for c in s.damage}
            assert set(drawn_as(mine, "X#")) == cells_of(player.sea.ships)
            kinds = [kind.name for kind in match.variant.kinds]
            own, other = (
                {name(cell): kinds[s.kind] for s in sea.ships if s.sunk for cell in s.cells}
                for sea in (player.sea, player.target)
            )
            assert set(view.own_wrecks) == set(own)
            assert all(kind in (None, other[cell]) for cell, kind in view.wrecks.items())
    for number, player in enumerate(model.players):
        assert_replies_are_read_truly(game.view(number), player)


@given(matches(), seeds)
def test_lint_calls_nothing_unreachable_that_a_game_reached(match, seed):
    *_, model = played_in_the_model(match, seed)
    reached = {move.word for _, move in moves_of(model)}
    if {"defeat", "backfire"} & set(model.defeated.values()):
        reached.add("defeat")
    findings = fleetrules.loads(match.text).lint()
    assert not [f for f in findings if f.code == "unreachable" and reached.intersection(f.rules)]


@fewer
@given(matches(), st.permutations(BOTS), seeds)
def test_bots_make_only_legal_moves(match, bots, seed):
    game, model, rng = game_of(match), model_of(match), Random(seed)
    while not game.over and len(model.moves) < LONGEST_GAME_OF_BOTS:
        legal = {str(move): move for move in model.legal_moves}
        move = fleetrules.bot(bots[game.turn])(game.view(game.turn), rng)
        assert move in legal
        assert game.fire(move) == model.fire(legal[move])


@fewer
@given(matches(), st.sampled_from(BOTS), seeds)
def test_a_pickled_view_is_as_good_as_the_first(match, bot, seed):
    game, choose = game_of(match), fleetrules.bot(bot)
    *_, model = played_in_the_model(match, seed, seed % 12)
    for _, move in moves_of(model):
        game.fire(str(move))
    for view in map(game.view, (0, 1)):
        copy = pickle.loads(pickle.dumps(view))
        assert (copy, copy.to_json()) == (view, view.to_json())
        if view.player == game.turn:
            assert choose(copy, Random(seed)) == choose(view, Random(seed))
