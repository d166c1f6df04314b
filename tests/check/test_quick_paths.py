"""Ordinary boards never reach the careful search, and hard ones still get their verdict."""

import numpy as np
import pytest

from fleetrules.check.cover import Cover
from fleetrules.check.table import Table
from tests.fixtures import BUILT_INS, EXAMPLES, RUSSIAN, house, load, pad, straight, swept


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"it ran {owner.__name__}.{name}"))


def ones(rows):
    return [[int(mark != ".") for mark in row] for row in rows]


@pytest.mark.parametrize("name", swept([*BUILT_INS, *EXAMPLES]))
def test_the_table_settles_every_shipped_ruleset(monkeypatch, name):
    rules = load(name)
    grids = [layout.grid for layout in rules.sample(5, seed=1)]
    forbid(monkeypatch, Cover, "layouts")
    assert all(rules.check(grid).valid and rules.check(ones(grid)).valid for grid in grids)


def test_a_blob_that_the_table_gives_up_on_gets_its_verdict():
    rules = straight(6, 6, [2] * 17, "anywhere")
    # The two corners have one colour, so no dominoes cover the rest.
    rows = [".#####", *["######"] * 4, "#####."]
    occupied = sum(1 << 7 * r + c for r in range(6) for c in range(6) if rows[r][c] == "#")
    assert rules._checker.table.verdict(occupied) is None
    assert not rules.check(rows).valid
    assert not rules.check_many(np.array([ones(rows)]))[0]


def test_a_rule_that_refuses_many_covers_is_still_met():
    rules = straight(
        6, 4, [2] * 10, "anywhere", "rule r: count(s for s in ships if s.vertical) == 8"
    )
    assert rules.check(["######"] * 2 + ["####.."] * 2).valid


@pytest.mark.parametrize(
    "text",
    [
        "rule r: all(cells(s & edge) <= 1 for s in ships)",
        "rule r: cells(ships & row(1)) <= 2",
        "rule r: sum(s.size * 99999999999999999 * 1000 for s in ships if s.vertical) "
        "> 99999999999999999 * 9000",
        "board { wrap: across }",
        "board { cells: hex }",
    ],
)
def test_the_sieve_settles_rules_on_single_ships_and_tallies(monkeypatch, text):
    rules, boards = house(text), load("russian").sample_array(2_000, seed=1)
    boards = np.concatenate([boards, rules.sample_array(5, seed=1)])
    expected = [rules.check(board).valid for board in boards]
    forbid(monkeypatch, Table, "verdict")
    forbid(monkeypatch, Cover, "layouts")
    assert house(text).check_many(boards).tolist() == expected


@pytest.mark.parametrize("copies", [1, 2_000])
@pytest.mark.parametrize(("ship", "other"), [(1, 2), (7, 1_000), (-1, 5), (1.0, 3.0)])
def test_a_ship_of_a_batch_has_one_mark(copies, ship, other):
    board = np.array(ones(RUSSIAN)) * ship
    boat, part = board.copy(), board.copy()
    layout = load("russian").layout(RUSSIAN)
    for spoilt, mark in ((boat, "J"), (part, "A")):
        spoilt[divmod("".join(layout.grid).index(mark), 10)] = other
    boards = np.array([board, boat, part, np.array(ones(pad("#"))) * ship] * copies)
    assert load("russian").check_many(boards).tolist() == [True, True, False, False] * copies
