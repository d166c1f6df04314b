"""A switch takes True or False, and text such as "no" is never read as true."""

import inspect

import numpy as np
import pytest

import fleetrules
from fleetrules import limits
from tests.fixtures import straight

RULES = straight(3, 1, [1])
BOARD = ["##."]
SAMPLERS = ["sample", "samples", "sample_array", "sample_arrays"]
ARGUMENTS = {
    "check": [BOARD],
    "check_each": [BOARD],
    "near_misses": ["fleet"],
    "probe": [bool],
    "solve": ["#?? 1\n1 0 0"],
    "solve_each": ["#?? 1\n1 0 0"],
}
SWITCHES = [
    *((method, name) for method in SAMPLERS for name in ("unique", "uniform")),
    *(
        (method, name)
        for method, function in inspect.getmembers(fleetrules.Rules, inspect.isfunction)
        for name, parameter in inspect.signature(function).parameters.items()
        if parameter.annotation in (bool, bool | None) and not method.startswith("_")
    ),
]


@pytest.mark.parametrize(("method", "name"), SWITCHES)
@pytest.mark.parametrize("value", ["no", "", 2, [False]])
def test_anything_else_is_refused(method, name, value):
    with pytest.raises(fleetrules.InputError, match=f"`{name}` must be True or False"):
        getattr(RULES, method)(*ARGUMENTS.get(method, []), **{name: value})


def test_a_simulation_refuses_it_too():
    with pytest.raises(fleetrules.InputError, match="`uniform` must be True or False, not 'no'"):
        fleetrules.simulate(RULES, 1, uniform="no")


@pytest.mark.parametrize("no", [0, np.False_])
def test_what_equals_false_is_false(no):
    streams = [RULES.samples(5, 1, uniform=value) for value in (no, False, True)]
    assert [stream.fairness for stream in streams] == [*["close to uniform"] * 2, "uniform"]


@pytest.mark.parametrize(
    "call",
    [
        lambda rules, seed: rules.sample(seed=seed),
        lambda rules, seed: rules.fleets(seed=seed),
        lambda rules, seed: rules.shoot(rules.sample(seed=1)[0], "A1", seed=seed),
        lambda rules, seed: fleetrules.simulate(rules, n=2, seed=seed),
    ],
    ids=["sample", "fleets", "shoot", "simulate"],
)
def test_a_seed_may_be_long_but_not_past_the_limit(call):
    rules, past = fleetrules.load("classic"), 10**limits.SEED_DIGITS
    call(rules, 10**4_200)
    with pytest.raises(fleetrules.InputError, match=r"seed is past the limit"):
        call(rules, -past)


def test_solve_says_what_to_do_with_a_view():
    rules = fleetrules.load("classic")
    view = fleetrules.Game(rules, *rules.sample(2, seed=1)).view(0)
    with pytest.raises(fleetrules.BoardError, match=r"not a view.*`given`"):
        rules.solve(view)
