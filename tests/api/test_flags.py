"""A switch takes True or False, and text such as "no" is never read as true."""

import inspect

import numpy as np
import pytest

import fleetrules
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
