"""A seed gives one output, whatever the processor and the clock."""

import os
import random
import subprocess
import sys
import time
from itertools import count

import numpy as np
import pytest

import fleetrules
from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.conditions import General
from fleetrules.compile.problem import Problem
from fleetrules.layouts import samples
from fleetrules.search import chooser
from fleetrules.search.chooser import finding, sampling
from fleetrules.search.chooser.schedule import Share
from tests.fixtures import house, load, straight
from tests.search.engines import started

# Ships this long need states of two words.
_LONG_SHIPS = '''
import fleetrules
rules = fleetrules.loads("""
    ruleset long board { width: 9 height: 9 } fleet { a: line 9 b: line 8, count 4 }
    adjacency { touch: never }
""")
print(rules.sample_array(200, seed=1).tolist())
'''
SMALL = "board { width: 6 height: 6 } drop battleship fleet { cruiser: line 3 destroyer: line 2 }"
CORNERS = "rule free: not overlaps(ships, corners)"


def test_the_processor_changes_no_sample():
    features = np.show_config("dicts")["SIMD Extensions"].get("found")
    if not features:
        pytest.skip("numpy uses no optional feature of this processor")
    plain, fast = (
        subprocess.check_output(
            [sys.executable, "-c", _LONG_SHIPS],
            env=os.environ | {"NPY_DISABLE_CPU_FEATURES": " ".join(disabled)},
        )
        for disabled in (features, [])
    )
    assert plain == fast


def test_the_last_bit_of_exp_changes_no_move(monkeypatch):
    rules, exp, chance = straight(4, 4, [3, 2]), np.exp, np.random.default_rng(1)

    def moves():
        game = fleetrules.Game(rules, *rules.sample(2, seed=1))
        while not game.over:
            game.fire(fleetrules.bot("odds")(game.view(game.turn), random.Random(1)))
        return game.moves

    before = moves()
    monkeypatch.setattr(
        np, "exp", lambda x: np.nextafter(exp(x), 2 * chance.integers(2, size=len(x)))
    )
    assert [moves() for _ in range(3)] == [before] * 3


def _play(cli):
    return cli("play", "-r", "german", "--seed", 2, stdin="quit")


def _any(_):
    # Too tight for backtracking, so the other engines are tried in turn.
    return list(map(str, house("board { width: 7 height: 7 }").sample(2, 1, uniform=False)))


SEEDED = {
    "puzzle": lambda _: str(load("german").puzzle(2)),
    "play": _play,
    "sample": lambda _: str(load("german").sample(1, 2)[0]),
    "any": _any,
    "near misses": lambda _: list(map(str, house(SMALL + CORNERS).near_misses("free", 2, 1))),
    "simulate": lambda _: fleetrules.simulate(load("russian"), 2, 1),
    "counterexample": lambda _: house(SMALL).prove("overlaps(ships, corners)").to_json(),
}


@pytest.mark.parametrize("name", SEEDED)
def test_a_pause_changes_no_output(name, cli, monkeypatch):
    def with_pause(start):
        """The clock stands still, but for a leap of nearly the whole time-out."""
        readings = count()
        monkeypatch.setattr(time, "monotonic", lambda: 29.9 * (next(readings) > start))
        return SEEDED[name](cli), next(readings)

    # A leap shows only some of the choices that these would make.
    monkeypatch.delattr(Budget, "left")
    monkeypatch.delattr(Budget, "share")
    SEEDED[name](cli)
    expected, readings = with_pause(float("inf"))
    for start in (3, readings // 2, readings * 7 // 8):
        assert with_pause(start)[0] == expected


def test_fleets_are_uniform_unless_that_takes_too_many_steps(monkeypatch):
    checker = load("german")._checker
    assert samples.fleets(checker, 1, Budget()) == (load("german").sample(2, 1), True)
    monkeypatch.setattr(sampling, "_EXACT_READILY", Share(1, 1_000))
    fleets, is_uniform = samples.fleets(checker, 1, Budget())
    assert (len(set(fleets)), is_uniform) == (2, False)


def test_backtracking_counts_the_pairs_that_it_tests():
    rules = house(
        "rule far: all(distance(a, b) * a.size > 1 + b.size % 2 for a, b in pairs(ships))"
    )
    generous, mean = started("backtracking", rules), started("backtracking", rules)
    generous.allow(500, for_tests=float("inf"))
    assert generous.find()
    mean.allow(500)
    with pytest.raises(Exhausted):
        mean.find()


def test_a_search_with_a_way_out_turns_down_only_so_many_layouts(monkeypatch):
    monkeypatch.setattr(finding, "_READY_CANDIDATES", 50)
    seen = []
    problem = Problem.bare(straight(5, 5, [3, 2])._compiled)
    assert chooser.find_readily(problem, Budget()) is not None
    choosy = problem.adding([General(seen.append, lambda _: None)])
    assert (chooser.find_readily(choosy, Budget()), len(seen)) == (None, 50)
