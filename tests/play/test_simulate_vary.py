"""`simulate` with each value of a param or a setting."""

import numpy as np
import pytest

import fleetrules
from fleetrules import InputError, RuleError, Variation, simulate
from fleetrules.simulation.estimates import share
from fleetrules.simulation.results import variations
from tests.play.test_simulate import POND, in_order, listed, spying
from tests.play.test_simulate_intervals import clusters

TEXT = """ruleset race
board { width: 4, height: 4 }
fleet { boat: line 2 }
param extra = 0, range 0..20
param slow = false
let share = 12 // (extra - 7)
shots { per_turn: 1 if slow else 1 + extra if goes_first else 3 + 0 * share }
"""
RACE = fleetrules.loads(TEXT.replace(" + 0 * share", "").replace("let share", "# "))


def test_each_value_is_played_as_if_it_had_been_set():
    found = simulate(RACE, 100, 1, bots=in_order, vary="extra=0,2,15")
    assert [(run.varied, run.value, run.fairest, run.may_be_fairest) for run in found] == [
        ("extra", 0, False, False),
        ("extra", 2, True, True),
        ("extra", 15, False, False),
    ]
    plain = simulate(fleetrules.loads(RACE.source, params={"extra": 2}), 100, 1, bots=in_order)
    assert plain.to_json().items() < found[1].to_json().items()


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        ("extra=0..2", [0, 1, 2]),
        (" extra = 5, 1 .. 2, 1,", [5, 1, 2]),
        ("slow=true,False", [True, False]),
        ("touch=never,corners", ["never", "corners"]),
        ("boat=1..2", [1, 2]),
        ("fleet=[3, 2],[1]", [[3, 2], [1]]),
        ({"width": range(3, 5)}, [3, 4]),
        ({"extra": np.arange(2)}, [0, 1]),
        ({"fleet": [(2, 1)]}, [[2, 1]]),
    ],
)
def test_the_forms_of_values(vary, values):
    found = [run.to_json()["value"] for run in simulate(RACE, 1, 1, vary=vary)]
    assert repr(found) == repr(values)


def test_the_values_share_their_fleets_and_seeds():
    seen = []
    _, games = listed(RACE, 6, 1, bots=(spying(seen), "random"), vary="extra=0,1")
    assert seen[:6] == seen[6:]
    assert [game["seed"] for game in games[:6]] == [game["seed"] for game in games[6:]]
    assert [(game["varied"], game["value"]) for game in games[5:7]] == [("extra", 0), ("extra", 1)]


def test_the_value_outranks_the_loaded_one_and_keeps_the_others():
    rules = fleetrules.loads(RACE.source, params={"extra": 9, "limit": 1})
    (found,) = simulate(rules, 20, 1, vary="extra=0")
    expected = simulate(fleetrules.loads(RACE.source, params={"limit": 1}), 20, 1)
    assert (found.histogram, found.draws) == (expected.histogram, expected.draws)


def test_the_marks_of_the_rules_read_the_fleets_under_each_value():
    board = "##ww\nwwww\nwwww\nwwww"
    assert simulate(RACE.with_marks(water="w"), 1, fleets=board, vary="extra=1")[0].boards == 1


def test_a_param_goes_to_the_rulesets_that_have_it_and_a_setting_to_all():
    found = simulate([POND, RACE], 4, 1, vary="extra=0,1")
    assert [isinstance(run, Variation) for run in found] == [False, True, True]
    found = simulate([POND, RACE], 4, 1, vary="width=4,5")
    assert [run.ruleset for run in found if run.fairest] == ["small", "race"]


def with_wins(first, second):
    balance = share(clusters({(1,): first, (0,): second})) if first + second else None
    return simulate(POND, 1, 1).model_copy(update={"balance": balance})


def test_draws_and_luck_make_no_value_the_fairest():
    wins = [(0, 0), (1, 1), (520, 480), (550, 450), (700, 300)]
    found = variations("n", [(at, with_wins(*pair)) for at, pair in enumerate(wins)])
    assert [run.value for run in found if run.fairest] == [2]
    assert [run.value for run in found if run.may_be_fairest] == [1, 2, 3]


def test_bots_alone_have_no_fairest_value():
    found = simulate(RACE, 3, 1, solo=True, vary="extra=0,1")
    assert [(run.fairest, run.may_be_fairest) for run in found] == [(False, False)] * 2


@pytest.mark.parametrize(
    ("vary", "named"), [("extra=0,21", "extra = 21"), ("extra=0,7", "extra = 7")]
)
def test_a_value_at_which_the_rules_do_not_load_is_named_before_any_game(vary, named):
    seen = []
    with pytest.raises(RuleError) as caught:
        simulate(fleetrules.loads(TEXT), bots=spying(seen), vary=vary)
    assert (caught.value.diagnostics[0].excerpt, seen) == (named, [])


def test_a_value_without_a_layout_is_named():
    with pytest.raises(fleetrules.Impossible, match="boat=9"):
        simulate(RACE, 1, vary="boat=1,9")


@pytest.mark.parametrize(
    ("vary", "named"),
    [
        ("extra", "NAME=VALUES"),
        ("extra=", "no values for `extra`"),
        ("extra=3..0", "0..3"),
        ("extra=0...3", "`0...3`"),
        ("extra=0.5", "`0.5`"),
        ("extra=0..999999999999", "limit"),
        ("extra=true", "whole number"),
        ("exra=1", "`extra`"),
        ("fleet=3,2", "brackets"),
        ({"extra": 3}, "list of values"),
        ({"extra": [1], "slow": [True]}, "one name"),
    ],
)
def test_wrong_values_are_refused(vary, named):
    with pytest.raises(InputError, match=named):
        simulate(RACE, vary=vary)


def test_a_mapping_may_have_the_values_as_text():
    assert simulate(RACE, 2, 1, vary={"extra": "0..1"}) == simulate(RACE, 2, 1, vary="extra=0..1")
