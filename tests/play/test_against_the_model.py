import pickle
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fleetrules
from tests.board_model import drawn_as, name
from tests.oracle import Kind, Ship, Variant, cells_of
from tests.shot_games import (
    assert_agree,
    assert_refused,
    for_every_table,
    game_of,
    model_of,
    played,
    played_in_the_model,
    replayed,
    resign_in_both,
    seas_seen,
    seeds,
    spelled_out,
    views_of,
)
from tests.shot_lines import EXTRAS
from tests.shot_model import Duel, Move, Player, Refused
from tests.shot_outcomes import Dice, begin_turn, make
from tests.shot_strategies import any_move, legal_move, matches
from tests.shot_tables import tables
from tests.strategies import grids

LONGEST_GAME_OF_BOTS = 16
BOTS = ["random", "hunt", "odds"]
with_dice = tables(["still", "moving"]).filter(lambda match: "roll " in match.shots.text)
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


def assert_shoot_agrees(match, rules, seed, shooter, target, has_own):
    variants, shots, rng = match.variants, match.shots, Random(seed)
    mine, theirs = match.fleets[shooter if has_own else target], match.fleets[target]
    board, shot = board_with_shots(variants[target], theirs, rng)
    own, own_shot = board_with_shots(variants[shooter], mine, rng) if has_own else (None, set())
    duel = Duel(
        Player(shooter, variants[shooter], shots, mine, own_shot),
        Player(target, variants[target], shots, theirs, shot),
    )
    begin_turn(duel, Dice())
    made, replies = [], []
    for aimed in [None] * 10 + [Move(None, cell) for cell in sorted(cells_of(theirs))]:
        move = aimed or (rng.random() < 0.7 and legal_move(duel, rng)) or any_move(match, rng)
        try:
            replies += make(move, [duel], Dice())[0].replies
            made.append(str(move))
        except Refused:
            with pytest.raises(fleetrules.MoveError):
                rules.shoot(board, *made, str(move), own=own)
    assert spelled_out(rules.shoot(board, *made, own=own)) == replies


@given(matches(), seeds, st.booleans())
def test_shoot(match, seed, has_own):
    assert_shoot_agrees(match, fleetrules.loads(match.text), seed, 0, 1, has_own)


@given(tables(extras=[word for word in EXTRAS if word != "roll"]), seeds)
def test_shoot_at_a_chosen_player(match, seed):
    target = seed % len(match.fleets)
    shooter = 1 if match.shots.team_of(target) == 0 else 0
    rules = fleetrules.loads(match.text).for_player(target)
    assert_shoot_agrees(match, rules, seed, shooter, target, has_own=True)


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


@for_every_table
@settings(max_examples=settings().max_examples * 2)
@given(st.data(), seeds, st.booleans())
def test_whole_games(drawn, data, seed, resigning):
    for game, model in played(data.draw(drawn()), seed, resigning=resigning):
        assert_agree(game, model)
    loaded = fleetrules.Game.from_json(game.to_json())
    assert_agree(loaded, model)
    assert (views_of(loaded), loaded.to_json()) == (views_of(game), game.to_json())


@fewer
@given(with_dice, seeds)
def test_the_same_seed_and_moves_give_the_same_game(match, seed):
    """Only the first game has refused moves, and the other goes on in a copy after each move."""
    seed = 2 * seed + 1
    *_, (game, _) = played(match, seed)
    again = game_of(match, seed=seed)
    for _, move, _ in game.moves:
        earlier, again = again, again.copy()
        earlier.fire(move)
        again.fire(move)
    assert again.to_json() == game.to_json()
    without_a_seed = fleetrules.Game.from_json(game.to_json())
    for views in zip(views_of(game), views_of(without_a_seed), strict=True):
        assert len(set(map(pickle.dumps, views))) == 1


@fewer
@given(with_dice, seeds)
def test_outcomes_that_do_not_fit_are_refused(match, seed):
    *_, model = played_in_the_model(match, seed, 10)
    game = game_of(match, rolls=model.opening_rolls)
    for made in model.moves:
        assert_refused(game, made.move, rolls=[*made.rolls, 1])
        if made.rolls:
            assert_refused(game, made.move, rolls=made.rolls[:-1])
            assert_refused(game, made.move, rolls=[*made.rolls[:-1], 99])
        game.fire(str(made.move), rolls=made.rolls)
    assert_agree(game, model)


@for_every_table
@fewer
@given(st.data(), seeds, st.integers(0, 6))
def test_a_copy_goes_its_own_way(drawn, data, seed, length):
    match, rng = data.draw(drawn()), Random(seed)
    *_, model = played_in_the_model(match, seed, length)
    game = replayed(match, model)
    branches = [(game, model), (game.copy(seed=seed), model.copy())]
    for game, model in branches * 4:
        if model.turn is not None:
            heard = model.fire(move := legal_move(model, rng))
            assert spelled_out(game.fire(str(move), rolls=model.latest_rolls)) == heard
        for branch in branches:
            assert_agree(*branch)


def assert_replies_are_read_truly(view, player):
    for volleys in zip(view.fired + view.overheard, player.fired + player.overheard, strict=True):
        for heard, answer in zip(volleys[0].replies, volleys[1].answers, strict=True):
            if answer.event in ("scan", "use", "turn"):
                assert (heard.hit, heard.sunk) == (False, False)
            assert heard.hit in (None, answer.event in ("hit", "sunk", "defeat"))
            # Of a later hit on a wreck, either may be said.
            assert heard.sunk in (None, answer.sank, answer.is_sunk)


def assert_states_the_truth(view, duel):
    (player, other), ships = duel, cells_of(duel.target.ships)
    assert ships.issuperset(drawn_as(view.known, "#"))
    assert ships.isdisjoint(drawn_as(view.known, "."))
    theirs, mine = view.target_chart(), view.own_chart()
    # The chart keeps the last that was heard of a cell, even once a ship has moved.
    if not any(move.to for move in other.moves):
        assert ships.issuperset(drawn_as(theirs, "X#"))
        assert ships.isdisjoint(drawn_as(theirs, "o~^"))
    # Where ships move, a cell shot before may be seen to hold an unharmed one.
    assert duel.target.shot.issuperset(drawn_as(theirs, "Xo?"))
    if not duel.shots.ships_move:
        assert duel.target.shot.issubset(drawn_as(theirs, "Xo?"))
    assert set(drawn_as(mine, "X")) == {cell for ship in player.sea.ships for cell in ship.damage}
    assert set(drawn_as(mine, "X#")) == cells_of(player.sea.ships)
    kinds = [kind.name for kind in player.variant.kinds]
    own_wrecks, wrecks = (
        {name(cell): kinds[s.kind] for s in sea.ships if s.sunk for cell in s.cells}
        for sea in (player.sea, duel.target)
    )
    assert set(view.own_wrecks) == set(own_wrecks)
    assert all(kind in (None, wrecks[cell]) for cell, kind in view.wrecks.items())


@for_every_table
@given(st.data(), seeds, st.booleans())
def test_what_a_view_states_is_true(drawn, data, seed, resigning):
    for game, model in played(data.draw(drawn()), seed, resigning=resigning):
        for view, duel in seas_seen(game, model):
            assert_states_the_truth(view, duel)
    for view, player in zip(views_of(game), model.players, strict=True):
        assert_replies_are_read_truly(view, player)


def players_after(word, message):
    named = re.search(rf"{word} players? ((\d|, | and )+)", message)
    return set(map(int, re.findall(r"\d", named[1]))) if named else set()


@for_every_table
@given(st.data(), seeds)
def test_lint_calls_nothing_unreachable_that_a_game_reached(drawn, data, seed):
    *_, model = played_in_the_model(match := data.draw(drawn()), seed)
    reached = {made.move.word for made in model.moves}
    # Who met `defeat` against whom.
    duels = [(o.duel.player.number, o.sea) for o in model.outcomes if o.defeat]
    duels += [(o.sea, o.duel.player.number) for o in model.outcomes if o.own_defeat]
    for finding in fleetrules.loads(match.text).lint():
        if finding.code == "unreachable":
            assert reached.isdisjoint(finding.rules)
        if finding.code == "unreachable" and "defeat" in finding.rules:
            by, against = (players_after(word, finding.message) for word in ("by", "against"))
            assert by or against or not duels
            assert not [duel for duel in duels if duel[0] in by or duel[1] in against]


@for_every_table
@fewer
@given(st.data(), st.permutations(BOTS), seeds, st.integers(0, 2 * LONGEST_GAME_OF_BOTS))
def test_bots_make_only_legal_moves(drawn, data, bots, seed, resigning_at):
    game, rng = game_of(match := data.draw(drawn()), seed=seed), Random(seed)
    model = model_of(match, rolls=game.latest_rolls)
    while not game.over and len(model.moves) < LONGEST_GAME_OF_BOTS:
        if len(model.moves) == resigning_at and not model.out:
            resign_in_both(game, model, seed % len(match.fleets), engine_rolls=True)
            continue
        legal = {str(move): move for move in model.legal_moves()}
        move = fleetrules.bot(bots[game.turn % len(bots)])(game.view(game.turn), rng)
        assert move in legal
        assert spelled_out(game.fire(move)) == model.fire(legal[move], game.latest_rolls)


@for_every_table
@fewer
@given(st.data(), st.sampled_from(BOTS), seeds, st.booleans())
def test_a_pickled_view_is_as_good_as_the_first(drawn, data, bot, seed, resigning):
    *_, model = played_in_the_model(match := data.draw(drawn()), seed, seed % 12, resigning)
    game, choose = replayed(match, model), fleetrules.bot(bot)
    for view in [*views_of(game), *(view for view, _ in seas_seen(game, model))]:
        copy = pickle.loads(pickle.dumps(view))
        assert (copy, copy.to_json()) == (view, view.to_json())
    if not game.over:
        view = game.view(game.turn)
        assert choose(pickle.loads(pickle.dumps(view)), Random(seed)) == choose(view, Random(seed))
