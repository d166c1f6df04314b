"""The planes and the action mask, held to a plain model, and the choice of planes."""

from random import Random

import numpy as np
import pytest
from hypothesis import given

import fleetrules
from fleetrules.envs import one_player, two_players
from tests import plane_model
from tests.fixtures import load, needs_pettingzoo
from tests.shot_games import LONGEST_GAME, game_of, seeds
from tests.shot_strategies import matches


def planes_of(env, seen):
    return dict(zip(env.planes, np.moveaxis(seen["observation"], 2, 0), strict=True))


def assert_shows(env, seen, view, other_view, listed):
    """`listed` has the `possible:` planes of the kinds that `ships_at` tells of: not the decoys."""
    planes = planes_of(env, seen)
    for name in planes.keys() - {"sea"}:
        if name.startswith("possible:") and name not in listed:
            is_afloat = ~np.isin(view.geometry.cells, other_view.own_wrecks)
            truth = plane_model.plane(other_view, name.replace("possible:", "own:")) & is_afloat
            assert planes[name][truth].all(), name
        else:
            expected = np.array(plane_model.plane(view, name), np.float32)
            assert planes[name].tolist() == expected.tolist(), name
    legal = sorted({env.action_of(move) for move in view.legal_moves})
    assert np.flatnonzero(seen["action_mask"]).tolist() == legal


def play_beside_the_model(env, rng, moves, share_seen, **start):
    """Only some observations are asked for, so that the planes have to catch up with the game."""
    env.reset(**start)
    first = map(env.view, env.agents)
    listed = {f"possible:{s.kind}" for v in first for cell in v.untried for s in v.ships_at(cell)}
    for _ in range(moves):
        views = {agent: env.view(agent) for agent in env.agents}
        is_over = any(env.terminations.values())
        for agent, other in zip(env.agents, env.agents[::-1], strict=True):
            if is_over or rng.random() < share_seen:
                assert_shows(env, env.observe(agent), views[agent], views[other], listed)
        if is_over:
            break
        env.step(env.action_of(rng.choice(views[env.agent_selection].legal_moves)))


@given(matches(), seeds)
def test_the_planes_are_the_models_under_any_rules(match, seed):
    needs_pettingzoo()
    rules, rng = fleetrules.loads(match.text), Random(seed)
    env, fleets = two_players(rules), game_of(match, rules).fleets
    for order in (fleets, fleets[::-1]):
        play_beside_the_model(env, rng, LONGEST_GAME, 0.6, options={"fleets": order})


@pytest.mark.parametrize("source", plane_model.FOR_TWO)
def test_the_planes_are_the_models_under_the_catalogue(source):
    needs_pettingzoo()
    play_beside_the_model(two_players(load(source)), Random(1), 200, 0.05, seed=1)


TABLE = """
ruleset table board { width: 4 height: 3 }
fleet { boat: line 3  raft: line 2, count player }
rule low: goes_first or inside(boat, "A2:D3")
shots {
    var die = 1  var mined = nowhere  per_turn: die
    ability rest: uses 2, if die == 2
    ability lay: aim everywhere - own - own_shot, uses 1
    ability mend: aim own & own_shot, uses 4
    on turn: roll die in 1..2
    on lay: set mined = cell
    on mend: repair cell
    on miss if overlaps(cell, theirs.mined): say "Mine!", skip turn
}
"""


@pytest.mark.parametrize("more", ["", "repeat: damage", "repeat: damage move sail: own, uses 2"])
def test_the_planes_are_the_models_with_unequal_fleets_dice_and_repairs(more):
    needs_pettingzoo()
    env = two_players(fleetrules.loads(TABLE.replace("shots {", f"shots {{ {more}")))
    repairs = 0
    for seed in range(6):
        play_beside_the_model(env, Random(seed), 40, 0.6, seed=seed)
        repairs += sum(bool(seen.repaired) for seen in env.view("player_0").received)
    assert repairs


def test_the_sea_has_no_land_and_no_holes():
    board = 'board { width: 4 height: 1 outline: "A1:C1" land: "B1" }'
    env = one_player(fleetrules.loads(f"ruleset bay {board} fleet {{ boat: line 1 }}"))
    assert planes_of(env, env.reset()[0])["sea"].tolist() == [[1, 0, 1, 0]]


def test_what_was_handed_out_never_changes_and_may_be_changed():
    def arrays(env, *result):
        seen, info = result[0], result[-1]
        return [seen["observation"], seen["action_mask"], info["action_mask"], env.action_masks()]

    def course(env):
        for seed in (1, 2):
            yield from arrays(env, *env.reset(seed=seed))
            for _ in range(3):
                yield from arrays(env, *env.step(env.action_masks().argmax()))

    as_they_came = []
    for array in course(one_player("kaisen", "hunt")):
        as_they_came.append(array.tolist())
        array[...] = 1
    kept = list(course(one_player("kaisen", "hunt")))
    assert [array.tolist() for array in kept] == as_they_came


@pytest.mark.parametrize(
    ("wanted", "names"),
    [
        (["miss", "hit"], ["miss", "hit"]),
        ("wounded", ["wounded"]),
        ({"miss", "sea", "hit"}, ["hit", "miss", "sea"]),
        (["own"], ["own:boat", "own:raft"]),
        (("possible:raft", "round", "possible"), ["possible:raft", "round", "possible:boat"]),
        (["var", "uses"], ["uses:bomb"]),
    ],
)
def test_planes_are_chosen_by_name_or_family(wanted, names):
    rules = fleetrules.loads(
        "ruleset pond board { width: 5 height: 2 } fleet { boat: line 3 raft: line 2 }"
        "shots { weapon bomb: line 2, uses 1 }"
    )
    whole, part = one_player(rules, "hunt"), one_player(rules, "hunt", planes=wanted)
    assert list(part.planes) == names
    for env in (whole, part):
        env.reset(seed=1)
    for action in range(4):
        everything, seen = (env.step(action)[0] for env in (whole, part))
        assert part.observation_space.contains(seen)
        expected = everything["observation"][..., [whole.planes.index(name) for name in names]]
        assert np.array_equal(seen["observation"], expected)


def test_both_players_get_the_chosen_planes():
    needs_pettingzoo()
    env = two_players("classic", planes=["second"])
    env.reset()
    assert [env.observe(agent)["observation"].sum() for agent in env.agents] == [0, 100]
    assert env.observation_space("player_1")["observation"].shape == (10, 10, 1)


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        (["hits"], "`hits`.*`hit`"),
        (["own:canoe"], "`own:canoe`"),
        (["pos"], "`pos`"),
        ([], "no plane"),
        (["var"], "no plane"),
        ([3], "names, not of 3"),
        (3, "names, not of 3"),
    ],
)
def test_a_bad_choice_of_planes_is_refused(wanted, cause):
    with pytest.raises(fleetrules.InputError, match=cause):
        one_player("classic", planes=wanted)


@pytest.mark.parametrize("board", ["", "wrap: both", "cells: hex"])
def test_the_aims_of_small_and_large_weapons_are_those_that_are_allowed_one_by_one(board):
    shots = 'weapon small: shape ["##", "#."] weapon large: covers row(cell) | column(cell) & edge'
    rules = fleetrules.loads(
        f"ruleset wide board {{ width: 70 height: 2 {board} }} fleet {{ boat: line 1 }}"
        f"shots {{ defeat: false {shots} }}"
    )
    env, rng = one_player(rules, planes=["sea"]), Random(1)
    env.reset(seed=1)
    for shot, cell in enumerate([*rng.sample(range(70), 70), *range(70, 135)]):
        mask = env.step(cell)[0]["action_mask"]
        if shot % 20 == 10:
            view = env.view()
            assert mask.tolist() == [view.allows(env.move_of(each)) for each in range(len(mask))]
    assert all(0 < layer.sum() < 140 for layer in mask.reshape(3, -1))
