import re
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from tests.oracle import key_of
from tests.strategies import conditions, relatives, variants


@given(variants(rules=(0, 1)), st.data())
def test_prove(variant, data):
    text, test = data.draw(conditions(variant))
    source = variant.text_with(f"claim believed: {text}")
    rules = fleetrules.loads(source)
    proof = rules.prove(re.search("claim believed: (.*)", source)[1])
    against = [variant.key(ships) for ships in variant.layouts if not test(ships, {})]
    assert proof.verdict == ("holds" if variant.layouts and not against else "fails")
    assert key_of(proof.counterexample) in against if against else proof.counterexample is None
    assert ("impossible" in proof.reason) == (not variant.layouts)
    (claim,) = rules.test()
    assert claim.verdict == {"holds": "passed", "fails": "failed"}[proof.verdict]


def only_in(ours, theirs):
    return [ours.key(ships) for ships in ours.layouts if not theirs.accepts(ours.draw(ships))]


@given(variants(rules=(0, 1)), st.data())
def test_diff(a, data):
    b = data.draw(relatives(a))
    found = fleetrules.diff(fleetrules.loads(a.text), fleetrules.loads(b.text))
    only_a, only_b = only_in(a.unmarked, b.unmarked), only_in(b.unmarked, a.unmarked)
    relations = [["equivalent", "stricter"], ["looser", "different"]]
    assert found.relation == relations[bool(only_a)][bool(only_b)]
    assert key_of(found.only_a) in only_a if only_a else found.only_a is None
    assert key_of(found.only_b) in only_b if only_b else found.only_b is None


@given(variants(rules=(2, 3)))
def test_lint(variant):
    def keeping(names):
        rules = tuple(rule for n, rule in enumerate(variant.rules) if f"r{n}" in names)
        adjacency = variant.adjacency if "adjacency" in names else "touch: anywhere"
        return replace(variant, rules=rules, adjacency=adjacency).layouts

    names = ["adjacency", *(f"r{n}" for n in range(len(variant.rules)))]
    rules = fleetrules.loads(variant.text)
    # These two are about how the rules are written, and not about the layouts that they allow.
    findings = [f for f in rules.lint() if f.code not in ("unused", "misleading")]
    if not variant.layouts:
        (finding,) = findings
        conflict = set(finding.rules) - {"fleet"}
        assert finding.code == "impossible"
        assert not keeping(conflict)
        assert not conflict or all(map(keeping, combinations(names, len(conflict) - 1)))
        blamed = re.findall(r"`(r\d)`", rules.prove("true").reason)
        assert not blamed or not keeping(["adjacency", *blamed])
        return
    assert {finding.code for finding in findings} <= {"redundant"}
    kept = set(names).difference(*(finding.rules for finding in findings))
    assert keeping(kept) == variant.layouts
    assert all(keeping(kept - {name}) != variant.layouts for name in kept - {"adjacency"})


PLAYERS = range(3)


def bound_players(variant):
    """A strategy for the players whom each of the variant's rules binds."""
    return st.tuples(*(st.sets(st.sampled_from(PLAYERS)) for _ in variant.rules))


def table(variant, bound, *statements):
    """The variant for three players, with each rule binding only some of them."""
    tests = [" and ".join(f"player != {player}" for player in (*whom, 5)) for whom in bound]
    rules = [
        (f"({test}) or ({text})", None)
        for test, (text, _) in zip(tests, variant.rules, strict=True)
    ]
    return fleetrules.loads(
        replace(variant, rules=rules).text_with("shots { players: 3 }", *statements)
    )


def own(variant, bound, player, without=()):
    """The variant with just the rules that bind one player."""
    numbers = [n for n, whom in enumerate(bound) if player in whom and f"r{n}" not in without]
    adjacency = "touch: anywhere" if "adjacency" in without else variant.adjacency
    return replace(variant, rules=tuple(variant.rules[n] for n in numbers), adjacency=adjacency)


@pytest.mark.slow
@given(variants(rules=(1,)), st.data())
def test_a_claim_for_each_player(variant, data):
    bound, (text, test) = data.draw(bound_players(variant)), data.draw(conditions(variant))
    spared = data.draw(st.sampled_from([*PLAYERS, 5]))
    (found,) = table(variant, bound, f"claim believed: player == {spared} or ({text})").test()
    for player in PLAYERS:
        layouts = own(variant, bound, player).layouts
        against = [variant.key(s) for s in layouts if player != spared and not test(s, {})]
        if against or not layouts:
            assert (found.verdict, found.player or 0) == ("failed", player)
            assert key_of(found.counterexample) in against if against else not found.counterexample
            return
    assert found.verdict == "passed"


@pytest.mark.slow
@given(variants(rules=(1, 2)), st.data())
def test_diff_for_each_player(variant, data):
    first, second = data.draw(bound_players(variant)), data.draw(bound_players(variant))
    found = fleetrules.diff(table(variant, first), table(variant, second))
    ways = (
        (first, second, found.only_a, found.only_a_player),
        (second, first, found.only_b, found.only_b_player),
    )
    for ours, theirs, layout, player in ways:
        only = [
            only_in(*(own(variant, side, p).unmarked for side in (ours, theirs))) for p in PLAYERS
        ]
        assert key_of(layout) in only[player or 0] if any(only) else layout is None


@pytest.mark.slow
@given(variants(rules=(1, 2)), st.data())
def test_lint_for_each_player(variant, data):
    def layouts(without=()):
        return [own(variant, bound, player, without).layouts for player in PLAYERS]

    bound = data.draw(bound_players(variant))
    findings = [f for f in table(variant, bound).lint() if f.code not in ("unused", "misleading")]
    if stuck := [player for player, found in enumerate(layouts()) if not found]:
        assert {finding.code for finding in findings} == {"impossible"}
        named = [re.match(r"for players? (\d(?:(?:,| and) \d)*),|", f.message)[1] for f in findings]
        assert sorted(int(n) for whom in named for n in re.findall(r"\d", whom or "012")) == stuck
        return
    assert {finding.code for finding in findings} <= {"redundant"}
    dropped = {name for finding in findings for name in finding.rules}
    assert layouts(dropped) == layouts()
    kept = {f"r{n}" for n in range(len(bound))} - dropped
    assert all(layouts(dropped | {name}) != layouts() for name in kept)


@given(variants(rules=(1,)))
def test_near_misses_for_a_house_rule(variant):
    test = variant.rules[0][1]
    grids = [variant.draw(ships) for ships in variant.arrangements if not test(ships, {})]
    wanted = [grid for grid in grids if not variant.accepts(grid)]
    if wanted:
        first, second = fleetrules.loads(variant.text).near_misses("r0", 2, seed=1)
        for miss in (first, second):
            assert miss.grid in wanted
            assert {violation.rule for violation in miss.violations} == {"r0"}


@given(variants(rules=(0,)), st.sampled_from(["adjacency", "fleet", "board"]))
def test_near_misses_for_a_built_in_rule(variant, rule):
    try:
        misses = list(fleetrules.loads(variant.text).near_misses(rule, 4, seed=1))
    except (fleetrules.Impossible, fleetrules.Undecided):
        # A change to a valid board need not give an invalid one, where ships can be read anew.
        return
    for miss in misses:
        assert not variant.accepts(miss.grid)
        assert rule in {violation.rule for violation in miss.violations}
