"""Partial checks, spots and given ships, against the brute force."""

from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import fleetrules
from fleetrules.budget import Budget, Exhausted
from fleetrules.compile.problem import Problem
from fleetrules.formats.known import known_from
from fleetrules.layouts.placing import with_ships
from fleetrules.search.chooser.usable import _Settling
from tests.oracle import cells_of, key_of
from tests.search.engines import engines_with, started_on
from tests.search.test_against_brute_force import agreeing, partly_known
from tests.strategies import variants


@st.composite
def placed(draw, variant):
    """Part of a valid layout, or of one that may break house rules; at times with a stray ship."""
    fleets = variant.layouts if draw(st.booleans()) else variant.arrangements
    fleet = draw(st.sampled_from(fleets or [()]))
    ships = [ship for ship in fleet if draw(st.booleans())]
    strays = [ship for kind in range(len(variant.kinds)) for ship in variant.placements(kind)]
    if strays and draw(st.integers(0, 3)) == 0:
        ships.append(draw(st.sampled_from(strays)))
    return draw(st.permutations(ships))


def holding(layouts, ships):
    return [fleet for fleet in layouts if len(set(ships) & set(fleet)) == len(ships)]


def spots_of(variant, layouts, kind, taken):
    ships = {ship for fleet in layouts for ship in fleet if ship.kind == kind}
    return sorted(variant.key([ship for ship in ships if ship.cells.isdisjoint(taken)]))


def found_spots(rules, kind, known):
    return sorted((s.kind, s.cells, s.vital) for s in rules.spots(kind.name, given=known))


@given(variants(), st.data())
def test_given_ships_narrow_every_answer(variant, data):
    ships = data.draw(placed(variant))
    rules, listed = fleetrules.loads(variant.text), variant.listed(ships)
    layouts = holding(variant.layouts, ships)
    expected = sorted(map(variant.key, layouts))
    assert sorted(map(key_of, rules.enumerate(given=listed))) == expected
    heat = rules.heatmap(given=listed)
    assert (heat.count, heat.cells) == (len(layouts), variant.heat(layouts))
    for number, kind in enumerate(variant.kinds):
        wanted = spots_of(variant, layouts, number, cells_of(ships))
        assert found_spots(rules, kind, listed) == wanted
    if not layouts:
        with pytest.raises(fleetrules.Impossible):
            rules.sample(given=listed)
        return
    for uniform in (True, False):
        drawn = rules.sample(4, 1, given=listed, uniform=uniform)
        assert set(map(key_of, drawn)) <= set(expected)
        ones = [[[int(mark != ".") for mark in row] for row in layout.grid] for layout in drawn]
        assert rules.sample_array(4, 1, given=listed, uniform=uniform).tolist() == ones


@given(variants(), st.data())
def test_a_partial_check_blames_only_what_is_at_fault(variant, data):
    ships = data.draw(placed(variant))
    report = fleetrules.loads(variant.text).check(variant.listed(ships), partial=True)
    assert report.valid == bool(holding(variant.layouts, ships))
    assert bool(report.violations) != report.valid

    def has_room(names):
        kept = tuple(rule for n, rule in enumerate(variant.rules) if f"r{n}" in names)
        adjacency = variant.adjacency if "adjacency" in names else "touch: anywhere"
        return holding(replace(variant, rules=kept, adjacency=adjacency).layouts, ships)

    codes = {violation.code for violation in report.violations}
    assert "missing" not in codes
    if "no_room" in codes:
        names = {violation.rule for violation in report.violations} - {"fleet"}
        assert codes == {"no_room"}
        assert not has_room(names)
        assert all(has_room(names - {name}) for name in names)
    for violation in report.violations:
        if violation.code == "rule":
            assert not has_room({violation.rule, "adjacency"})


@given(variants(rules=(0, 1)), st.data())
def test_ships_without_kinds_may_be_of_any(variant, data):
    ships = data.draw(placed(variant))
    assume(len(cells_of(ships)) == sum(len(ship.cells) for ship in ships))
    rules, places = fleetrules.loads(variant.text), {ship.cells for ship in ships}
    layouts = [fleet for fleet in variant.layouts if places <= {ship.cells for ship in fleet}]
    listed = [{"cells": ship["cells"]} for ship in variant.listed(ships)["ships"]]
    assert rules.check(listed, partial=True).valid == bool(layouts)
    assert rules.count(given=listed).count == len(layouts)
    for number, kind in enumerate(variant.kinds):
        wanted = spots_of(variant, layouts, number, cells_of(ships))
        assert found_spots(rules, kind, listed) == wanted


@given(variants(rules=(0, 1)), st.data())
def test_a_grid_of_the_ships_so_far(variant, data):
    variant = variant.unmarked
    cells = cells_of(data.draw(placed(variant)))
    assume(cells != variant.grid.rectangle)
    can_be = any(
        cells_of([ship for ship in fleet if ship.cells <= cells]) == cells
        for fleet in variant.layouts
    )
    rows = variant.grid.draw(dict.fromkeys(cells, "#"))
    report = fleetrules.loads(variant.text).check(rows, partial=True)
    assert (report.valid, not report.violations) == (can_be, can_be)


@given(variants(rules=(0, 1)), st.data())
def test_ships_and_a_partly_known_board_together(variant, data):
    ships, hints = data.draw(placed(variant)), data.draw(partly_known(variant))
    assume("?" in "".join(hints["grid"]))
    rules, known = fleetrules.loads(variant.text), hints | variant.listed(ships)
    layouts = holding(agreeing(variant, hints), ships)
    assert rules.heatmap(given=known).cells == variant.heat(layouts)
    wanted = spots_of(variant, layouts, 0, cells_of(ships))
    assert found_spots(rules, variant.kinds[0], known) == wanted


def rest_of(variant, ships):
    rules = fleetrules.loads(variant.text)
    board = known_from(variant.listed(ships), rules._partial.notation).ships
    problem, _ = with_ships(rules._checker, Problem.of(rules._compiled, Budget()), board, Budget())
    layouts = holding(variant.layouts, ships)
    assert not (problem.obstacle and layouts)
    assume(not problem.obstacle)
    return rules._checker, problem, layouts


@pytest.mark.parametrize("name", engines_with("layouts"))
@given(variant=variants(), data=st.data())
def test_an_engine_lists_the_rest_of_a_fleet(name, variant, data):
    checker, problem, layouts = rest_of(variant, data.draw(placed(variant)))
    found = checker.witnesses(problem.wholes(started_on(name, problem).layouts()))
    assert sorted(map(key_of, found)) == sorted(map(variant.key, layouts))


@given(variants(rules=(1, 2)), st.data())
def test_arithmetic_rules_out_no_fleet_that_can_be_completed(variant, data):
    _, problem, layouts = rest_of(variant, data.draw(placed(variant)))
    try:
        started_on("arithmetic", problem).find()
    except Exhausted:
        return
    assert not layouts


@pytest.mark.parametrize("step", ["one_by_one", "by_sweep", "by_solvers"])
@given(variant=variants(), data=st.data())
def test_each_way_of_settling_spots_alone(step, variant, data):
    ships = data.draw(placed(variant))
    checker, problem, layouts = rest_of(variant, ships)
    settling = _Settling(problem, problem.domains[0], Budget(), checker.verified)
    getattr(settling, step)()
    assume(step == "by_solvers" or not settling.open)
    names = checker.compiled.labels.names
    found = [ship for index, ship in enumerate(problem.ships) if settling.found >> index & 1]
    wanted = spots_of(variant, layouts, 0, cells_of(ships))
    assert sorted((names(s.cells), names(s.vital)) for s in found) == [s[1:] for s in wanted]
