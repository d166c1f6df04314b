"""Steps of the learning environments.

Each side plays whole episodes, resets included. Their actions are those of a random policy, found
beforehand in a run from the same seed, so the policy's own time counts on neither side.
"""

import random
import statistics
from functools import partial

import numpy as np

import fleetrules
from benchmarks import peers
from benchmarks.measure import across, as_fast, by_turns, faster, timed
from benchmarks.rulesets import SHIPPED

# So many episodes use up one of the environment's largest batches of fleets.
_EPISODES = 256
# These come first, untimed, while the batches grow to that size.
_WARM_UP = 85
# POPGym's step only looks one cell up. A step of ours that observes nothing at all is 0.2 times as
# fast, so this target is no goal: it only guards the speed that has been reached.
_POPGYM = 0.08
_OPEN_SPIEL = "OpenSpiel's `rl_environment`"


def learning():
    open_spiel = partial(_step_seconds, *peers.open_spiel_episodes(40))
    popgym = partial(_popgym_step_seconds, 500)
    for_two = {name: each for name, each in SHIPPED.items() if fleetrules.load(each).players == 2}
    for planes, which, name, peer, target, at_the_median in (
        (None, "all planes", _OPEN_SPIEL, open_spiel, 2, 1),
        (
            ["hit", "miss"],
            "the planes `hit` and `miss`",
            "POPGym's Battleship",
            popgym,
            _POPGYM,
            None,
        ),
    ):
        ours, theirs = by_turns(_steps("classic", planes), peer, 5)
        yield faster(f'A step of `one_player("classic")` with {which}', ours, name, theirs, target)

        ratios = {}
        for ruleset, source in for_two.items():
            ours, theirs = by_turns(_steps(source, planes), peer, 2)
            ratios[ruleset] = theirs / ours
        row = across(f"A step of `one_player` with {which}", ratios, as_fast, min, peer=name)
        if at_the_median:
            is_met = statistics.median(ratios.values()) >= at_the_median
            row = row._replace(target=f"median {at_the_median}×", met=is_met)
        yield row

    # Random play soon spends its weapons. One that is kept has its aims in every mask.
    ours, theirs = by_turns(_steps("advanced_mission", None, uses_weapons=False), open_spiel, 2)
    work = 'A step of `one_player("advanced_mission")` with all planes, and no weapon ever used'
    yield faster(work, ours, _OPEN_SPIEL, theirs, 0)._replace(target="")


def _step_seconds(env, episodes):
    def play():
        for actions in episodes:
            env.reset()
            for action in actions:
                env.step(action)

    return timed(play)[0] / sum(map(len, episodes))


def _popgym_step_seconds(count):
    return _step_seconds(*peers.popgym_episodes(count))


def _steps(source, planes, uses_weapons=True):
    """A function that times the same episodes on each call, and gives the seconds of a step."""
    from fleetrules.envs import one_player

    env, rng = one_player(source, planes=planes), random.Random(1)

    def start():
        env.reset(seed=1)
        for _ in range(_WARM_UP - 1):
            env.reset()

    start()
    episodes = [[] for _ in range(_EPISODES)]
    for actions in episodes:
        (seen, _), is_over = env.reset(), False
        while not is_over:
            legal = np.flatnonzero(seen["action_mask"])
            if not uses_weapons:
                legal = legal[legal < seen["observation"][..., 0].size]
            actions.append(int(rng.choice(legal)))
            seen, _, terminated, truncated, _ = env.step(actions[-1])
            is_over = terminated or truncated
    last_view = env.view()

    def seconds():
        start()
        found = _step_seconds(env, episodes)
        assert env.view() == last_view
        return found

    return seconds
