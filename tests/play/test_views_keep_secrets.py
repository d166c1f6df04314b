"""A view may hold nothing that the rules have not told its player."""

import pickle
from random import Random

import pytest
from hypothesis import assume, given, note
from hypothesis import strategies as st

import fleetrules
from tests.fixtures import straight
from tests.shot_games import (
    assert_agree,
    for_every_table,
    game_of,
    model_of,
    played_in_the_model,
    repeat,
    replayed,
    seeds,
    with_fleet,
)
from tests.shot_strategies import any_move, with_any_target
from tests.shot_tables import tables

LONGEST_GAME, MOST_FLEETS_TRIED, MOST_FLEETS_PLAYED, MOVES_TRIED = 12, 60, 3, 4


def is_last_turn(model):
    return bool(model.shots.equal_turns and model.turn == 1 and 1 in model.defeated)


def known_to(model, player):
    """A player's own variables are no secret from them, even if no view came before `on turn`.

    The referee announces a last turn, why the game has ended, and the scores if those decide it.
    """
    announced = is_last_turn(model), model.ending, model.ending == "score" and model.scores
    return *model.knowledge(player), model.players[player].began_with, announced


def futures(model, made, player, is_restless):
    """The model after each move that the player could take for the one that was made.

    Of another player's ability or ship's move, only the name is passed on. The true rolls and the
    ability's true cell come first, or if `is_restless` last.
    """
    if made.move is None:
        future = model.copy()
        future.resign(made.player, made.rolls)
        yield future
        return
    move, legal = made.move, model.moves_with(made.move.word)[::-1]
    if made.player == player or not model.shots.is_private(move.word):
        legal = [option for option in legal if option == move]
    elif not move.to:
        legal.sort(key=lambda option: (option == move) == is_restless)
    for option in legal:
        for rolls in [[], made.rolls] if is_restless and made.rolls else [made.rolls]:
            future = model.copy()
            future.fire(option, rolls)
            yield future


def look_alike(match, player, true, history, is_restless):
    """A game that goes on for as long as it can leave the player knowing what `history` has.

    It is None if even the start differs.
    """
    starts = (
        model_of(match, true.seed + 1, rolls)
        for rolls in ([[], true.opening_rolls] if is_restless else [true.opening_rolls])
    )
    if not (model := next((m for m in starts if known_to(m, player) == history[0]), None)):
        return None
    for made, known in zip(true.moves, history[1:], strict=True):
        options = futures(model, made, player, is_restless)
        if not (future := next((m for m in options if known_to(m, player) == known), None)):
            assert not known[0]["pending"], f"{made.move} shows something before its reply is given"
            break
        model = future
    return model


def secrets(model):
    return model.opening_rolls, [(made.move, made.rolls) for made in model.moves]


def look_alikes(match, seed, player, true, history):
    """Matches with their games, in which one other fleet or something done in secret differs."""
    others = true.others(true.players[player])
    for other in others:
        hidden = match.fleets[other.number]
        # Those that share most ships with the true one stay like it the longest.
        fleets = sorted(other.variant.layouts, key=lambda ships: len(set(ships) ^ set(hidden)))
        for fleet in fleets[: MOST_FLEETS_TRIED // len(others)]:
            twin = with_fleet(match, other.number, fleet)
            model = look_alike(twin, player, true, history, is_restless=seed % 2 == 1)
            if model and (fleet != hidden or secrets(model) != secrets(true)):
                yield twin, model


def assert_secrets_are_kept(match, rules, seed, player, resigning=False):
    history = []
    for true in played_in_the_model(match, seed, LONGEST_GAME, resigning):
        history.append(known_to(true, player))
    found = sorted(look_alikes(match, seed, player, true, history), key=lambda f: -len(f[1].moves))
    rng = Random(seed)
    for twin, model in found[:MOST_FLEETS_PLAYED]:
        note(f"the other fleets are {['/'.join(match.variant.draw(f)) for f in twin.fleets]}")
        games = [
            game_of(match, rules, seed=1, rolls=true.opening_rolls),
            game_of(twin, rules, seed=2, rolls=model.opening_rolls),
        ]
        assert_look_the_same(games, player)
        for both in zip(true.moves, model.moves, strict=False):
            note(" and ".join(f"{made.move} {made.rolls}" for made in both))
            for game, made in zip(games, both, strict=True):
                repeat(game, made)
            assert_look_the_same(games, player)
            for _ in range(MOVES_TRIED):
                move = str(with_any_target(match, any_move(match, rng), rng))
                assert judged(games[0], player, move) == judged(games[1], player, move)
        assert advice(games[0].view(player)) == advice(games[1].view(player))
    return true


@for_every_table
@given(st.data(), seeds, st.integers(0, 11))
def test_games_that_a_player_cannot_tell_apart_give_equal_views(drawn, data, seed, seat):
    match = data.draw(drawn())
    rules, resigning = fleetrules.loads(match.text), seed % 3 == 2
    assert_secrets_are_kept(match, rules, seed, seat % len(match.fleets), resigning)


@given(tables(["still", "still", "moving"], is_reckless=True), seeds, st.integers(0, 11))
def test_rules_that_would_give_a_held_reply_away_do_not_load(match, seed, seat):
    try:
        rules = fleetrules.loads(match.text)
    except fleetrules.RuleError as error:
        assert "announce" in str(error)
        assume(False)
    model = assert_secrets_are_kept(match, rules, seed, seat % len(match.fleets))
    assert_agree(replayed(match, model, rules), model)


def judged(game, player, move):
    """What the player's view says of a move, and in their turn why the referee refuses it."""
    view = game.view(player)
    try:
        preview = view.preview(move)
    except fleetrules.MoveError as refusal:
        preview = str(refusal)
    try:
        if game.turn == player:
            game.copy().fire(move)
    except fleetrules.MoveError as refusal:
        return view.allows(move), preview, str(refusal)
    return view.allows(move), preview, None


def advice(view):
    seas = [view.against(sea) for sea in view.rivals]
    return fleetrules.hint(view).to_json(), [(s.chances(), s.wounded, s.wrecks) for s in seas]


def assert_look_the_same(games, player):
    views = [game.view(player) for game in games]
    assert shown(views[0]) == shown(views[1])
    for sea in set(range(len(games[0].fleets))) - {player}:
        first, second = (view.against(sea) for view in views)
        assert shown(first) == shown(second)
        assert (first.known, first.target_chart()) == (second.known, second.target_chart())
        assert first.target_cells == second.target_cells


def shown(view):
    readings = [(h.hit, h.sunk) for volley in view.fired + view.overheard for h in volley.replies]
    return (
        view,
        repr(view),
        view.to_json(),
        view.own_cells,
        view.own_chart(),
        readings,
        pickle.dumps(view),
    )


@pytest.mark.parametrize(
    "lines",
    [
        'on miss: say "Splash" on hit: say "Splash"',
        'var seen = true on miss: say "" on hit: say "", set seen = true',
    ],
)
def test_a_pickle_does_not_show_which_line_gave_a_reply(lines):
    """Pickle writes an object once, and after that only refers to it."""
    rules, own = straight(5, 1, [2], more=f"shots {{ {lines} }}"), ["##..."]
    games = [fleetrules.Game(rules, own, other) for other in ([".##.."], ["...##"])]
    for move in ("A1", "B1", "B1", "C1"):
        for game in games:
            game.fire(move)
    assert_look_the_same(games, 0)


def test_a_pickle_does_not_show_which_line_told_something():
    lines = 'on miss if overlaps(own, cell): tell "Boo" on miss: tell "Boo"'
    rules, own = straight(6, 1, [2], more=f"shots {{ {lines} }}"), ["##...."]
    games = [fleetrules.Game(rules, own, other) for other in (["...##."], ["....##"])]
    for move in ("A1", "C1", "B1", "D1"):
        for game in games:
            game.fire(move)
    assert_look_the_same(games, 0)


def test_a_backfire_that_does_nothing_looks_like_an_exposure():
    lines = 'on hit if overlaps(own, "D1"): backfire "A1" on hit: expose "A1"'
    rules, own = straight(6, 1, [2], more=f"shots {{ {lines} }}"), [".##..."]
    games = [fleetrules.Game(rules, own, other) for other in (["...##."], ["....##"])]
    for game in games:
        game.fire("A1")
        game.fire("B1")
    assert_look_the_same(games, 0)


def test_a_pickle_does_not_show_how_the_other_player_has_typed():
    rules = straight(6, 1, [2], more="shots { repeat: miss ability wait }")
    games = [fleetrules.Game(rules, ["##...."], ["##...."]) for _ in range(2)]
    for typed in [("F1", "F1"), ("F1", "0:F1"), ("wait", "wait"), ("wait", " wait")]:
        for game, move in zip(games, typed, strict=True):
            game.fire(move)
        assert_look_the_same(games, 0)


def test_a_pickle_does_not_show_what_the_other_player_has_asked():
    """Both players work on the same placements, which cache what is asked of them."""
    rules = fleetrules.loads("ruleset fresh extends classic")
    game = fleetrules.Game(rules, *rules.sample(2, seed=1))
    before = pickle.dumps(game.view(0))
    game.view(1).chances()
    assert pickle.dumps(game.view(0)) == before
