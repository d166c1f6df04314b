"""The environments, under their libraries' own tests and against the referee."""

import importlib
import pickle
import re
import subprocess
import sys
from copy import deepcopy
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given

import fleetrules
from fleetrules.envs import one_player, two_players
from tests.fixtures import ROOT, load, needs_pettingzoo, pad
from tests.plane_model import FOR_MORE, FOR_TWO
from tests.shot_games import LONGEST_GAME, game_of, seeds
from tests.shot_strategies import matches

POND = "ruleset pond board { width: 4 height: 1 } fleet { boat: line 2 }\n"
REGISTERED = "fleetrules/OnePlayer-v0"
FLEETS = {"fleets": ["##..", "..##"]}
DICE = "var die = 0 repeat: miss on turn: roll die in 1..1000"
ABILITIES = "ability rest: uses 1 ability mend: aim own & own_shot, uses 2 on mend: repair cell"
ENDINGS = ["", "limit: 1", "per_turn: 2 announce: totals", "on hit: lose", DICE, ABILITIES]

# PettingZoo's test knows by name which of its own games may have a mask beside the observation.
pytestmark = pytest.mark.filterwarnings("ignore:Observation space for each agent probably")


def pond(shots=""):
    return fleetrules.loads(f"{POND}shots {{ {shots} }}")


@pytest.fixture(scope="module")
def zoo():
    """PettingZoo's own tests."""
    needs_pettingzoo()
    return importlib.import_module("pettingzoo.test")


@pytest.mark.parametrize("source", FOR_TWO)
def test_pettingzoos_own_tests(zoo, source):
    zoo.api_test(two_players(load(source)), num_cycles=20)
    zoo.seed_test(lambda: two_players(load(source)), num_cycles=10)


@pytest.mark.parametrize("source", FOR_TWO)
def test_gymnasiums_own_tests(source):
    check_env(one_player(load(source), "hunt"), skip_render_check=True)


@pytest.mark.parametrize("shots", ENDINGS)
def test_pettingzoos_own_tests_to_the_end_of_a_game(zoo, shots):
    zoo.api_test(two_players(pond(shots), render_mode="ansi"))
    zoo.api_test(two_players(pond(shots), max_moves=2))
    zoo.seed_test(lambda: two_players(pond(shots)))


@pytest.mark.parametrize("shots", ENDINGS)
@pytest.mark.filterwarnings("ignore:.*not having a spec")
def test_gymnasiums_own_tests_to_the_end_of_a_game(shots):
    for bot in (None, "odds"):
        check_env(one_player(pond(shots), bot, render_mode="ansi"))


@pytest.mark.usefixtures("zoo")
@given(matches(), seeds)
def test_the_mask_is_the_legal_moves_and_the_game_is_the_referees(match, seed):
    rules, rng = fleetrules.loads(match.text), Random(seed)
    game, env = game_of(match, rules), two_players(rules)
    env.reset(options={"fleets": game.fleets})
    while not game.over and len(game.moves) < LONGEST_GAME:
        assert env.agent_selection == f"player_{game.turn}"
        seen = env.observe(env.agent_selection)
        assert env.observation_space(env.agent_selection).contains(seen)
        assert not env.observe(f"player_{1 - game.turn}")["action_mask"].any()
        moves = {env.move_of(action): action for action in np.flatnonzero(seen["action_mask"])}
        assert sorted(moves) == sorted(set(game.legal_moves))
        move = rng.choice(sorted(moves))
        assert env.action_of(move) == moves[move]
        env.step(moves[move])
        game.fire(move)
    assert [env.view(agent) for agent in env.agents] == [game.view(0), game.view(1)]
    assert list(env.terminations.values()) == [game.over] * 2
    assert list(env.rewards.values()) == {None: [0, 0], 0: [1, -1], 1: [-1, 1]}[game.winner]


def test_an_observation_shows_the_view_and_no_more():
    def after_a_miss(hidden):
        env = one_player(pond('var gold = 3 var seen = "B1" weapon bomb: line 2, uses 1'))
        env.reset(options={"fleets": ["##..", hidden]})
        stack = env.step(env.action_of("A1"))[0]["observation"]
        return dict(zip(env.planes, stack[0].T.tolist(), strict=True))

    planes = after_a_miss("..##")
    assert planes == after_a_miss(".##.")
    assert (planes["own:boat"], planes["miss"]) == ([1, 1, 0, 0], [1, 0, 0, 0])
    assert (planes["possible:boat"], planes["var:seen"]) == ([0, 1, 1, 1], [0, 1, 0, 0])
    assert (planes["var:gold"], planes["uses:bomb"]) == ([0.75] * 4, [0.5] * 4)


@pytest.mark.parametrize("shots", ["", "on miss: skip turn", "equal_turns: true"])
def test_alone_each_move_has_a_price_and_nobody_shoots_back(shots):
    env = one_player(pond(shots))
    env.reset(options=FLEETS)
    steps = [env.step(action)[1:3] for action in (0, 2, 3)]
    assert steps == [(-0.25, False), (-0.25, False), (0.75, True)]
    assert not env.view().incoming


def test_a_list_of_rulesets_in_either_form():
    first, second = one_player("classic+salvo+mines"), one_player(["classic", "salvo", "mines"])
    assert "own:mine" in first.planes
    assert np.array_equal(*(env.reset(seed=1)[0]["observation"] for env in (first, second)))
    assert first.view().shots_left == 5


def test_what_is_switched_off_keeps_its_actions_and_planes():
    shots = (
        "repeat: damage if armed else refuse weapon bomb: line 2, if armed move sail: own, if armed"
    )
    text = f"{POND}param armed = true shots {{ {shots} }}"
    on, off = (
        one_player(fleetrules.loads(text, params={"armed": armed})) for armed in (True, False)
    )
    assert (on.planes, on.action_space) == (off.planes, off.action_space)
    for env in (on, off):
        seen, _ = env.reset(options=FLEETS)
        for name, move in (("bomb", "bomb@A1"), ("sail", "sail@A1>B1")):
            assert seen["action_mask"][env.action_of(move)] == (env is on)
            assert seen["observation"][0, 0, env.planes.index(f"uses:{name}")] == (env is on)


def test_a_bot_of_ones_own_shoots_back():
    env = one_player(pond(), lambda view, _: view.untried[0])
    env.reset(options=FLEETS)
    assert env.step(0)[1:3] == (0, False)
    _, reward, terminated, _, info = env.step(1)
    assert (reward, terminated, info["ending"]) == (-1, True, "defeat")


@pytest.mark.parametrize("action", [0, 99, -1])
def test_an_action_that_is_not_allowed_loses(action):
    env = one_player(pond(), "random")
    env.reset(options=FLEETS)
    env.step(0)
    _, reward, terminated, _, info = env.step(action)
    assert (reward, terminated, info["ending"]) == (-1, True, "forfeit")
    assert info["refusal"]


def test_an_endless_game_is_cut_short():
    env = one_player(pond("repeat: miss"), max_moves=3)
    env.reset(options=FLEETS)
    assert [env.step(0)[2:4] for _ in range(3)] == [(False, False)] * 2 + [(False, True)]


def test_fleets_change_from_game_to_game_and_follow_the_seed():
    def fleets(env):
        env.reset(seed=5)
        return [(env.reset()[1]["uniform"], env.view().own) for _ in range(9)]

    env = one_player("classic")
    assert fleets(env) == fleets(pickle.loads(pickle.dumps(one_player("classic"))))
    assert len(set(fleets(env))) == 9


@pytest.mark.parametrize("twin_of", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("bot", [None, "hunt"])
def test_a_copy_goes_on_as_the_original_does(twin_of, bot):
    def course(env):
        seen = [env.step(action)[0] for action in (33, 44)] + [env.reset()[0]]
        return [each["observation"].tolist() for each in seen]

    env = one_player("classic", bot)
    env.reset(seed=1)
    env.step(0)
    twin = twin_of(env)
    assert course(twin) == course(env)


def test_without_the_extra_the_error_names_it():
    code = "import sys; sys.modules['gymnasium'] = None; import fleetrules.envs"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "install fleetrules with its extra `rl`" in error


def test_a_bots_turn_without_end_cuts_the_game_short():
    shots = "repeat: miss announce: after per_turn: 1 if goes_first else 999999999999"
    env = one_player(pond(shots), "hunt", max_moves=10**4)
    env.reset(options=FLEETS)
    _, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated) == (0, False, True)
    assert "`per_turn`" in info["endless"]
    assert not env.view().incoming


def test_without_pettingzoo_only_two_players_is_refused():
    code = (
        "import sys; sys.modules['pettingzoo'] = None; from fleetrules.envs import *;"
        "print(one_player('kaisen').planes[0]); two_players('kaisen')"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (run.stdout, "under Python 3.14 or older" in run.stderr) == ("sea\n", True)


@pytest.mark.filterwarnings("error")
def test_the_registered_environment_is_classic_unless_told_otherwise():
    made, plain = gymnasium.make(REGISTERED), one_player("classic")
    assert np.array_equal(*(env.reset(seed=1)[0]["observation"] for env in (made, plain)))
    assert made.step(0)[1] == -0.01
    assert made.get_wrapper_attr("action_masks")().sum() == 99
    # With a spec, the checker makes the environment again in each render mode.
    made = gymnasium.make(REGISTERED, rules=pond(), bot="hunt", planes=["hit"], max_moves=9)
    check_env(made.unwrapped)
    assert made.observation_space["observation"].shape == (1, 4, 1)


def test_gymnasiums_wrappers_collect_frames_and_limit_time():
    env = gymnasium.make(REGISTERED, render_mode="rgb_array_list", max_episode_steps=2)
    env.reset(seed=1)
    assert [env.step(action)[3] for action in (0, 1)] == [False, True]
    assert len({frame.tobytes() for frame in env.render()}) == 3


@pytest.mark.parametrize("mode", ["sync", "async"])
@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_vector_of_environments_plays_as_each_would_alone(mode):
    vector = gymnasium.make_vec(REGISTERED, 2, mode, rules=pond(), bot="hunt")
    alone, endings = one_player(pond(), "hunt"), 0
    seen, info = vector.reset(seed=[1, 2])
    expected, is_over = alone.reset(seed=2)[0], False
    for _ in range(12):
        assert np.array_equal(seen["observation"][1], expected["observation"])
        actions = info["action_mask"].argmax(axis=1)
        seen, _, terminated, _, info = vector.step(actions)
        expected = (alone.reset() if is_over else alone.step(actions[1]))[0]
        is_over = terminated[1]
        endings += is_over
    vector.close()
    assert endings >= 2


def test_np_random_draws_the_fleets_and_the_bots_moves():
    def course(**start):
        env.reset(**start)
        env.step(0)
        env.step(1)
        return env.view().own, env.view().incoming

    def from_generator(seed, **start):
        env.np_random = np.random.default_rng(seed)
        return [course(**start) for _ in range(3)]

    env = one_player("classic", "random")
    assert from_generator(7) == [course(seed=7), course(), course()] != from_generator(8)
    fixed = {"fleets": fleetrules.load("classic").sample(2, 1)}
    assert len({*from_generator(7, options=fixed), *from_generator(8, options=fixed)}) == 6


@pytest.mark.usefixtures("zoo")
def test_two_players_have_np_random_too():
    def fleet(**start):
        env.reset(**start)
        return env.view("player_1").own

    env = two_players("classic")
    seeded = [fleet(seed=np.int64(7)), fleet()]
    env.np_random = np.random.default_rng(7)
    assert [fleet(), fleet()] == seeded != [fleet(seed=8), fleet()]


def test_an_image_shows_the_two_charts_and_no_more():
    def tiles(hidden):
        env = one_player(pond(), lambda view, _: view.untried[1], render_mode="rgb_array")
        env.reset(options={"fleets": ["##..", hidden]})
        env.step(0)
        image = env.render()
        assert (image.shape, image.dtype) == ((48, 240, 3), np.uint8)
        lefts = [12 + 120 * chart + 24 * column for chart in (0, 1) for column in range(4)]
        found = [image[12:36, left : left + 24].tobytes() for left in lefts]
        return [found.index(tile) for tile in found]

    # The charts are `#X..` and then `o...` or `X...`. Each cell is given as the first one like it.
    assert tiles("..##") == tiles(".##.") == [0, 1, 2, 2, 4, 2, 2, 2]
    assert tiles("##..") == [0, 1, 2, 2, 1, 2, 2, 2]


@pytest.mark.parametrize("source", FOR_TWO)
def test_every_board_can_be_rendered(zoo, source):
    # PettingZoo's test starts with the mode `human`, whether or not it is on offer.
    def made(render_mode):
        return two_players(rules, render_mode=None if render_mode == "human" else render_mode)

    rules = load(source)
    zoo.render_test(made)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"render_mode": "rgb"}, "`rgb`.*`rgb_array`"), ({"max_moves": "9"}, "`max_moves`")],
)
def test_a_bad_argument_is_refused(arguments, cause):
    with pytest.raises(fleetrules.InputError, match=cause):
        one_player("classic", **arguments)


@pytest.mark.slow
def test_the_manuals_training_runs():
    """No extra installs sb3-contrib, since it brings PyTorch. This runs where it is at hand."""
    pytest.importorskip("sb3_contrib")
    page = (ROOT / "docs" / "learning.md").read_text(encoding="utf-8")
    program = page.partition("```python train.py\n")[2].partition("```")[0]
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    shots = re.fullmatch(r"(\d+) shots a game\nIt opens at [A-J]\d+\n", output)[1]
    # One action that is not legal would have cost as much as 200 shots.
    assert 85 <= int(shots) <= 100


@pytest.mark.usefixtures("zoo")
@pytest.mark.parametrize("make", [one_player, two_players])
def test_a_step_needs_a_reset_first(make):
    with pytest.raises(fleetrules.InputError, match="`reset`"):
        make(pond()).step(0)


@pytest.mark.parametrize(
    ("action", "cause"), [(3, "outline"), (7, "outline"), (8, "leave the board")]
)
def test_an_action_at_a_hole_or_over_the_edge_loses_in_a_copy_too(action, cause):
    rules = fleetrules.loads(
        'ruleset bay board { width: 4 height: 1 outline: "A1:C1" } fleet { boat: line 2 }'
        "shots { repeat: damage weapon bomb: line 2 move sail: own }"
    )
    env = one_player(rules, lambda view, _: "C1")
    env.reset(options={"fleets": ["##..", "##.."]})
    env.step(0)
    _, reward, terminated, _, info = env.step(action)
    assert (reward, terminated, cause in info["refusal"]) == (-1, True, True)
    twin = deepcopy(env)
    assert twin.step(1)[4]["ending"] == "forfeit"
    assert twin.view() == env.view()


def last_untried(view, rng):
    return view.untried[-1]


def test_a_bot_may_be_named_by_its_module(monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    env = gymnasium.make(REGISTERED, rules=pond(), bot=f"{__name__}:last_untried").unwrapped
    env.reset(options=FLEETS)
    env.step(0)
    assert list(env.view().incoming) == [env.move_of(3)]
    with pytest.raises(fleetrules.InputError, match="a name or a function"):
        one_player(pond(), 3)


def test_an_illegal_move_of_the_bot_is_not_taken_for_the_agent_s():
    env = one_player(pond(), lambda view, rng: "Z9")
    env.reset(options=FLEETS)
    with pytest.raises(fleetrules.MoveError, match=r"the bot.*`Z9`"):
        env.step(0)


@pytest.mark.usefixtures("zoo")
@pytest.mark.parametrize("make", [one_player, two_players])
@pytest.mark.parametrize("source", FOR_MORE)
def test_a_game_of_more_than_two_is_refused(make, source):
    with pytest.raises(fleetrules.InputError, match=f"for two players, and {source} has [34]"):
        make(source)


UNEQUAL = "ruleset pond board { width: 5 height: 1 } fleet { boat: line 1, count 1 + player }"


@pytest.mark.parametrize("player", [None, 0, 1])
def test_each_side_gets_its_own_fleet_in_a_copy_too(player):
    rules = fleetrules.loads(UNEQUAL)
    env = one_player(rules if player is None else rules.for_player(player))
    env.reset(seed=1)
    for each in (env, pickle.loads(pickle.dumps(env))):
        for _ in range(12):
            assert len(each.view().own.ships) == 1
            for action in range(5):
                each.step(action)
            assert "".join(each.view().target_chart()[0]).count("X") == 2
            each.reset()


def test_given_fleets_are_held_to_their_own_side():
    env = one_player(fleetrules.loads(UNEQUAL))
    env.reset(options={"fleets": ["#....", "#.#.."]})
    assert [env.step(action)[2] for action in (0, 2)] == [False, True]
    for fleets in (["#.#..", "#.#.."], ["#....", "#...."]):
        with pytest.raises(fleetrules.InvalidBoard, match="boat"):
            env.reset(options={"fleets": fleets})


def test_abilities_come_after_all_other_actions_and_uses():
    tools = "repeat: damage weapon bomb: line 2 move sail: own"
    plain, env = one_player(pond(tools)), one_player(pond(f"{ABILITIES} {tools}"))
    seen, _ = env.reset(options=FLEETS)
    first = plain.action_space.n
    assert (
        seen["action_mask"][:first].tolist()
        == plain.reset(options=FLEETS)[1]["action_mask"].tolist()
    )
    assert seen["action_mask"][first:].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]
    assert (env.move_of(first), env.action_of("rest")) == ("rest", first)
    assert (env.move_of(first + 5), env.action_of("mend@B1")) == ("mend@B1", first + 5)
    assert env.planes == (*plain.planes, "uses:rest", "uses:mend")
    assert not env.step(first)[0]["action_mask"][first]
    assert f"its action is {first}, not {first + 1}" in env.step(first + 1)[4]["refusal"]


def test_an_ability_without_aim_is_an_action_though_the_first_cell_is_a_hole():
    board = 'board { width: 3 height: 1 outline: "B1:C1" }'
    text = f"ruleset bay {board} fleet {{ boat: line 1 }} shots {{ ability rest }}"
    env = one_player(fleetrules.loads(text))
    assert env.reset()[1]["action_mask"].tolist() == [0, 1, 1, 1, 0, 0]
    env.step(3)
    assert env.view().fired[0].moves == ("rest",)


def rolls(env, **start):
    """The agent's first rolls in a new game."""
    env.reset(options=FLEETS, **start)
    return later_rolls(env)


def later_rolls(env):
    found = []
    for _ in range(3):
        found.append(env.view().variables["die"])
        env.step(0)
    return found


def test_the_rolls_come_from_np_random():
    env = one_player(pond(DICE))
    first, second = rolls(env, seed=1), rolls(env)
    assert [rolls(env, seed=1), rolls(env)] == [first, second]
    assert len({*first, *second, *rolls(env, seed=2)}) > 6
    assert rolls(one_player(pond(DICE))) != rolls(one_player(pond(DICE)))


@pytest.mark.parametrize("twin_of", [deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_has_the_same_rolls(twin_of):
    env = one_player(pond(DICE), last_cell)
    rolls(env)
    twin = twin_of(env)
    assert twin.view() == env.view()
    assert (later_rolls(twin), rolls(twin)) == (later_rolls(env), rolls(env))


def last_cell(view, rng):
    return "D1"


def test_an_observation_does_not_show_where_the_other_side_lays_a_mine():
    def seen(cell):
        env = one_player("minelayer", lambda view, rng: f"lay@{cell}")
        env.reset(options={"fleets": [pad("AAAAA", "BBBB", "CCC", "DDD", "EE")] * 2})
        return env.step(0)[0]["observation"].tolist()

    assert seen("J10") == seen("J9")
