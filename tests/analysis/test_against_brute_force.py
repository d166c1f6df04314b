import re
from dataclasses import replace
from itertools import combinations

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
