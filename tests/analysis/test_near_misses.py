import sys

import pytest

import fleetrules
from tests.analysis import flawed
from tests.fixtures import ROOT, house, load, straight


@pytest.mark.parametrize(
    ("name", "rule", "sorts"),
    [
        ("russian", "adjacency", 6),
        ("russian", "fleet", 5),
        ("classic", "fleet", 5),
        ("brazilian", "adjacency", 6),
        ("french_paper", "fleet", 5),
        ("french_paper", "one_edge_cell", 1),
        (ROOT / "examples/open_water.rules", "spread", 1),
        (ROOT / "examples/islands.rules", "board", 2),
    ],
)
def test_near_misses_break_their_rule_alone(name, rule, sorts):
    rules = load(name)
    misses = list(rules.near_misses(rule, 12, seed=1))
    assert len({miss.fault for miss in misses}) == sorts
    for miss in misses:
        for form in (
            str(miss),
            miss.to_json(),
            [[int(c != ".") for c in row] for row in miss.grid],
        ):
            assert {violation.rule for violation in rules.check(form).violations} == {rule}
    assert misses == list(rules.near_misses(rule, 12, seed=1))


def test_a_rule_that_cannot_be_broken_alone_is_broken_with_others():
    rules = house("rule rim: not overlaps(ships, edge) rule nook: not overlaps(ships, corners)")
    (miss,) = rules.near_misses("nook", seed=1)
    assert {violation.rule for violation in miss.violations} == {"rim", "nook"}


def test_a_rule_that_cannot_be_broken():
    with pytest.raises(fleetrules.Impossible):
        list(load("classic").near_misses("adjacency"))
    with pytest.raises(fleetrules.InputError, match="did you mean `adjacency`"):
        list(load("russian").near_misses("adjacent"))


SMALL = straight(6, 6, [3, 2, 1, 1])


@pytest.fixture
def validator():
    return [sys.executable, "-S", flawed.__file__]


@pytest.mark.parametrize(
    ("flaw", "caught"),
    [
        ("diagonals", "corner"),
        ("last row", "corner"),
        ("sizes", "a ship is bent"),
        ("far edge", "just those with a ship in the right column"),
    ],
)
@pytest.mark.slow
def test_probe_catches_a_flaw(validator, flaw, caught):
    report = SMALL.probe([*validator, flaw])
    assert caught in str(report)
    assert len({found.sort for found in report.disagreements}) == len(report.disagreements)
    for found in report.disagreements:
        assert SMALL.check(found.board).valid == (found.sort == "rejects a valid board")


def test_probe_passes_a_correct_validator(validator):
    assert SMALL.probe([*validator, "none"]).disagreements == []


@pytest.mark.slow
def test_probe_by_exit_status(validator):
    found = SMALL.probe([*validator, "sizes", "each"], each=True).disagreements
    assert "accepts a board where a ship is bent" in [d.sort for d in found]
    assert all(d.sort.startswith("accepts") for d in found)


@pytest.mark.slow
def test_probe_takes_a_function_and_covers_every_cell():
    rules, seen = load("french_paper"), set()

    def right(board):
        if valid := rules.check(board).valid:
            seen.update((r, c) for r in range(10) for c in range(10) if board[r][c])
        return valid

    assert rules.probe(right).disagreements == []
    assert len(seen) == 96
    assert [d.sort for d in SMALL.probe(lambda board: board[6]).disagreements] == ["crash"]
    assert [d.sort for d in SMALL.probe(lambda board: None).disagreements] == ["garbled output"]


@pytest.mark.parametrize(
    ("program", "sort"),
    [
        ("raise ValueError('oops')", "crash"),
        ("import time; time.sleep(600)", "hang"),
        ("print('maybe')", "garbled output"),
    ],
)
@pytest.mark.slow
def test_a_validator_without_a_verdict(program, sort):
    report = SMALL.probe(
        [sys.executable, "-S", "-c", program], time_limit=1 if sort == "hang" else 60
    )
    assert [found.sort for found in report.disagreements] == [sort]
    assert len(report.disagreements[0].board) == 6
