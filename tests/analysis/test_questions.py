from itertools import combinations
from types import SimpleNamespace

import pytest

import fleetrules
from tests.fixtures import BUILT_INS, house, load, straight

ALIKE = [
    {"classic", "salvo", "openspiel", "advanced_mission"},
    {"russian", "codeforces", "morskoy_boy"},
    {"russian_touching", "italian"},
]
CHAINS = [[{"codingame"}, ALIKE[0]], [{"french_paper"}, ALIKE[1], ALIKE[2]]]


@pytest.mark.slow
def test_each_pair_of_built_ins():
    for a, b in combinations(BUILT_INS, 2):
        expected = "different"
        for chain in CHAINS:
            ranks = [rank for name in (a, b) for rank, names in enumerate(chain) if name in names]
            if len(ranks) == 2:
                expected = ["equivalent", "looser", "stricter"][
                    (ranks[0] > ranks[1]) - (ranks[0] < ranks[1])
                ]
        found = fleetrules.diff(load(a), load(b))
        assert found.relation == expected, (a, b)
        if found.only_a:
            assert load(a).check(str(found.only_a)).valid
            assert found.only_a_breaks == load(b).check(found.only_a.grid).violations != []


def test_two_kinds_of_one_shape_accept_the_same_boards_as_one():
    assert (
        fleetrules.diff(straight(10, 10, [5, 4, 3, 3, 2], "anywhere"), load("classic")).relation
        == "equivalent"
    )


def test_a_rule_written_two_ways():
    a = house(
        "rule r: none(overlaps(s, edge) for s in ships if s.size > 2) and cells(ships & row(5)) < 4"
    )
    b = house(
        'rule r: not overlaps(cruiser | battleship, edge) rule q: 3 >= cells("A5:J5" & ships)'
    )
    assert fleetrules.diff(a, b).relation == "equivalent"


def test_a_rule_on_pairs_that_restates_the_adjacency():
    apart = house("rule r: none(touches(a, b) for a, b in pairs(ships))", "russian_touching")
    assert fleetrules.diff(apart, load("russian"), timeout=120).relation == "equivalent"


def test_shots_are_compared_apart():
    found = fleetrules.diff(
        load("russian"), house('shots { repeat: echo on sunk if ship in cruiser: say "Ouch" }')
    )
    assert found.relation == "equivalent"
    assert (found.shots[0].a, found.shots[0].b) == ("refuse", "echo")
    assert [s.setting for s in found.shots] == ["repeat", "on sunk"]
    assert load("russian").shoot(found.replies.board, *found.replies.shots)[-1].say == "Sunk"
    assert found.replies.b == '"Ouch"'


def test_bounds_on_a_row():
    assert load("russian").prove("cells(ships & row(1)) <= 8").verdict == "holds"
    proof = load("russian").prove("cells(ships & row(1)) <= 7")
    assert (proof.verdict, proof.counterexample.grid[0].count(".")) == ("fails", 2)


def test_out_of_time_is_unknown():
    rules = house("rule r: cells(ships & row(1)) <= 8")
    assert rules.prove("cells(ships & row(2)) <= 8", timeout=1e-9).verdict == "unknown"
    assert fleetrules.diff(rules, load("russian"), timeout=1e-9).relation == "unknown"
    assert [finding.code for finding in rules.lint(timeout=1e-9)] == ["unknown"]
    with pytest.raises(fleetrules.Undecided):
        list(rules.enumerate(timeout=0.05))


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        (
            "rule a: all(s.horizontal for s in ships) rule b: not overlaps(ships, corners)"
            " rule c: any(s.vertical for s in cruiser)",
            [("impossible", ["a", "c"])],
        ),
        (
            "rule a: any(touches(a, b) for a, b in pairs(cruiser))",
            [("impossible", ["adjacency", "a"])],
        ),
        ("fleet { whale: line 11 }", [("impossible", ["fleet"])]),
        ("board { width: 6 height: 6 }", [("impossible", ["fleet", "adjacency"])]),
        (
            "rule a: not overlaps(ships, edge) rule b: not overlaps(ships, corners)",
            [("redundant", ["b"])],
        ),
        ("rule a: cells(ships & row(1)) <= 8", [("redundant", ["a"])]),
        ("param p = 1 region q = edge", [("unused", ["p"]), ("unused", ["q"])]),
        (
            'shots { on hit: say "a", shoot again on hit if ship.size > 1: say "b" }',
            [("unreachable", ["on hit"])],
        ),
        ('shots { on hit: say "a", shoot again }', []),
        ('shots { on hit: say "a" }', [("hidden", ["on hit"])]),
    ],
)
def test_lint(text, findings):
    assert [(finding.code, finding.rules) for finding in house(text).lint()] == findings


def test_failing_tests_and_claims_say_why():
    rules = straight(
        3,
        1,
        [2],
        more='claim c: overlaps(ships, "A1") test "a" { board: ["#.#"] expect: valid }'
        ' test "b" { board: ["##."] expect: breaks fleet }'
        ' test "c" { board: ["##."] shoot "C1": "Hit" }',
    )
    outcomes = rules.test()
    assert {outcome.verdict for outcome in outcomes} == {"failed"}
    assert outcomes[0].message.startswith("expected a valid board, but it breaks fleet")
    assert outcomes[1].message == "expected it to break `fleet`, but it is valid"
    assert outcomes[2].message == 'expected "Hit" for C1, but the reply is "Miss"'
    assert outcomes[3].counterexample.grid == [".AA"]


@pytest.mark.parametrize("needs", [[30, *[0] * 11], [70, 0], [0, 30, 999, 0], [30, 30, 0]])
def test_time_that_one_claim_leaves_goes_to_the_others(monkeypatch, needs):
    """On a clock of the test's own, a claim `cells(ships) > N` takes N seconds of the 100."""
    clock = SimpleNamespace(monotonic=lambda: clock.now, now=0)

    def prove(_, claim, budget):
        need, left = int(claim.span.text.split()[-1]), budget.left
        clock.now += min(need, left)
        return fleetrules.Proof(verdict="holds" if need <= left else "unknown")

    rules = house(" ".join(f"claim c{at}: cells(ships) > {n}" for at, n in enumerate(needs)))
    monkeypatch.setattr("fleetrules.budget.time", clock)
    monkeypatch.setattr("fleetrules.proofs.selftest.prove", prove)
    verdicts = [outcome.verdict for outcome in rules.test(together=True, timeout=100)]
    assert verdicts == ["passed" if need < 100 else "unknown" for need in needs]
    assert clock.now <= 100
