"""Questions that one engine suits far better than the others."""

import json
import logging

import pytest

import fleetrules
from fleetrules.search import clauses
from tests.fixtures import ROOT, load, straight
from tests.search.engines import started

LEFT = "(column(1) | column(2) | column(3) | column(4) | column(5))"
HALVES = f"cells(ships & {LEFT}) != 10 or cells(ships & (everywhere - {LEFT})) {{}}"


def test_a_claim_that_needs_counting_is_settled_by_sums(caplog):
    caplog.set_level(logging.INFO, "fleetrules.search")
    assert load("russian").prove(HALVES.format("== 10")).verdict == "holds"
    assert any("arithmetic" in line and "answered" in line for line in caplog.messages)
    assert load("russian").prove(HALVES.format("!= 10")).verdict == "fails"


def test_a_rule_on_pairs_is_counted_exactly():
    found = load(ROOT / "examples/open_water.rules").count(timeout=120)
    assert (found.count, found.exact) == (50_960_263_337_568, True)


@pytest.mark.parametrize(
    "rules",
    [
        straight(5, 5, [3, 2, 2, 1, 1, 1]),
        straight(5, 5, [1] * 9),
        straight(5, 5, [1] * 10),
        straight(4, 3, [3, 3, 2, 2, 1], "anywhere"),
        straight(4, 4, [2, 2, 2, 1, 1], "corners"),
    ],
    ids=range(5),
)
def test_the_bound_on_wasted_room_loses_no_layout(rules, monkeypatch):
    monkeypatch.setattr(clauses, "_TIGHT", 0)
    assert started("clauses", rules).count(False).total == rules.count().count


def test_the_tightly_packed_puzzle(cases):
    puzzle = json.loads((cases / "hard/puzzle.jsonl").read_text())
    found = fleetrules.load("russian").solve(puzzle)
    assert (bool(found.solution), found.unique) == (True, True)
