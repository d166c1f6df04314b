"""Ordinary boards never reach the careful search, and hard ones still get their verdict."""

import pickle
import random

import numpy as np
import pytest

from fleetrules import BoardError, InputError, loads
from fleetrules.api.inputs import one_board
from fleetrules.budget import UNLIMITED
from fleetrules.check.checker import Checker
from fleetrules.check.cover import Cover
from fleetrules.check.interchangeable_kinds import pools_of
from fleetrules.check.placement_table import PlacementTable
from fleetrules.check.straight import TouchingFleet
from fleetrules.formats.board import Marked
from tests.fixtures import (
    RUSSIAN,
    house,
    load,
    pad,
    straight,
    swept_fleets,
)


def forbid(monkeypatch, owner, name):
    monkeypatch.setattr(owner, name, lambda *_: pytest.fail(f"it ran {owner.__name__}.{name}"))


def ones(rows):
    return [[int(mark != ".") for mark in row] for row in rows]


@pytest.mark.parametrize("fleet", swept_fleets())
def test_the_table_settles_every_shipped_ruleset(monkeypatch, fleet):
    rules = fleet.load()
    grids = [layout.grid for layout in rules.sample(5, seed=1)]
    forbid(monkeypatch, Cover, "layouts")
    assert all(rules.check(grid).valid and rules.check(ones(grid)).valid for grid in grids)


def test_a_blob_that_the_table_gives_up_on_gets_its_verdict():
    rules = straight(12, 8, [2] * 47, "anywhere")
    # The two corners have one colour, so no dominoes cover the rest.
    rows = ["." + "#" * 11, *["#" * 12] * 6, "#" * 11 + "."]
    occupied = sum(1 << 13 * r + c for r in range(8) for c in range(12) if rows[r][c] == "#")
    assert PlacementTable(rules._compiled).verdict(occupied) is None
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
def test_bit_slicing_settles_rules_on_single_ships_and_tallies(monkeypatch, text):
    rules, boards = house(text), load("russian").sample_array(2_000, seed=1)
    boards = np.concatenate([boards, rules.sample_array(5, seed=1)])
    expected = [rules.check(board).valid for board in boards]
    forbid(monkeypatch, PlacementTable, "verdict")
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


def moved(grid, rng):
    cells = list("".join(grid))
    ship = rng.choice([at for at, mark in enumerate(cells) if mark != "."])
    water = rng.choice([at for at, mark in enumerate(cells) if mark == "."])
    cells[ship], cells[water] = ".", cells[ship]
    width = len(grid[0])
    return ["".join(cells[at : at + width]) for at in range(0, len(cells), width)]


@pytest.mark.parametrize("fleet", swept_fleets())
def test_an_invalid_board_gets_its_verdict_without_the_full_check(monkeypatch, fleet):
    rules, rng = fleet.load(), random.Random(1)
    grids = [moved(layout.grid, rng) for layout in rules.sample(8, seed=1, uniform=False)]
    grids += [[row + "." for row in grid] for grid in grids[:2]]
    boards = [form(grid) for grid in grids for form in (list, ones, lambda g: np.array(ones(g)))]
    boards += ["\n".join(grid) for grid in grids[:8] if all("." in row for row in grid)]
    expected = [in_full(rules, board)[0] for board in boards]
    forbid(monkeypatch, Checker, "check")
    assert [rules.check(board).valid for board in boards] == expected
    assert False in expected


def described(report):
    return report.valid, report.violations, report.rows, report.file, report.line, repr(report)


def in_full(rules, board):
    """What the readers and the full check make of a board, or their error."""
    try:
        checker = rules._checker
        return described(checker.check(one_board(checker.notation, board), UNLIMITED))
    except BoardError as error:
        return str(error)


@pytest.mark.parametrize(
    ("fleet", "marks"),
    [
        ("fleet { long: line 3 short: line 1 }", {}),
        ("fleet { long: line 2, count 2 } adjacency { touch: never }", {"hit": "2"}),
        ('fleet { long: line 2, mark "1" short: line 1, mark "A" }', {}),
        ("fleet { long: line 3, count 4 } adjacency { touch: anywhere }", {"water": "#"}),
    ],
)
def test_a_quick_report_is_the_one_that_the_full_check_gives(fleet, marks):
    rules = loads(f"ruleset pond board {{ width: 4 height: 3 }} {fleet}").with_marks(**marks)
    alphabets = ["..#", "....#", "...AB", "#", "AB", "..A_", "..<>o", "001", "..0#", "...:#", "..("]
    alphabets += [[0, 0, 1], [0, 0, 0, 1, 2], [1], [1, 2], [0, 0, 3, 255], [0, True]]
    rng, refused = random.Random(1), 0
    for _ in range(1_200):
        width, height = rng.choice([(4, 3)] * 4 + [(5, 3), (3, 3), (4, 4), (4, 2), (6, 2)])
        alphabet = rng.choice(alphabets)
        board = [rng.choices(alphabet, k=width) for _ in range(height)]
        if width == 5 and rng.random() < 0.5:
            board = [[alphabet[-1], *[alphabet[0]] * 4]] * height  # It may be half a frame.
        if isinstance(alphabet, str):
            board = list(map("".join, board))
            above = rng.choice(["", "\n", "\t\t\t\n"])
            board = rng.choice([board, board, above + "\n".join(board)])
        report = rules._checker.plain_rows.check(board)
        if report is not None and not report.valid:
            assert described(report) == in_full(rules, board), board
            refused += 1
    assert refused > 50


@pytest.mark.parametrize(
    "board",
    [
        ["w" * 10] * 9 + ["w#wwwwwwww"],
        [[2] * 10] * 9 + [[2] * 9 + [1]],
        ["#.........."] * 10,
        [[0] * 10] * 9 + [bytes(10)],
        [[0] * 10] * 8 + [[0] * 9, [0] * 11],
        ["." * 10] * 8 + ["." * 10 + "\n" + "." * 9, ""],
    ],
)
def test_a_misread_board_is_refused_and_not_called_invalid(board):
    with pytest.raises(BoardError):
        load("russian").check(board)


@pytest.mark.parametrize("form", [list, ones, lambda grid: np.array(ones(grid))])
def test_a_report_outlives_changes_to_its_board(form):
    rules, grid = load("russian"), pad("#")
    board = form(grid)
    report = rules.check(board)
    board[0] = board[1] if form is list else [1] * 10
    if form is ones:
        board[2][2] = 1
    copy = pickle.loads(pickle.dumps(report))
    assert described(report) == described(copy) == in_full(rules, form(grid))


@pytest.mark.parametrize("option", [{"partial": "no"}, {"timeout": -1}])
def test_a_bad_option_is_refused_with_an_invalid_board(option):
    with pytest.raises(InputError):
        load("russian").check(pad("#"), **option)


@pytest.mark.parametrize("labels", ["kind", "ship"])
@pytest.mark.parametrize("name", ["classic", "russian", "russian_big", "mines"])
def test_an_array_with_labels_needs_no_full_check(monkeypatch, name, labels):
    rules = load(name)
    boards = rules.sample_array(20, seed=1, labels=labels, uniform=False)
    boards[::2, 0] = 11
    expected = [False, True] * 10
    assert [report.valid for report in rules.check_each(boards)] == expected
    forbid(monkeypatch, Checker, "check")
    assert [rules.check(board).valid for board in boards] == expected
    assert rules.check_many(boards).tolist() == expected


@pytest.mark.parametrize("fleet", [[4, 3, 2, 2], [3, 3, 2, 1, 1], [5, 2], [1, 1], [2] * 6])
def test_straight_ships_that_may_touch_get_the_verdict_of_the_complete_search(fleet):
    checker, rng = straight(5, 3, fleet, "anywhere")._checker, random.Random(1)
    cells = list(checker.compiled.topology.cells)
    places = [sum(1 << cell for cell in rng.sample(cells, sum(fleet))) for _ in range(150)]
    places += [0b111, 0b11_011111]
    expected = [any(checker.readings(Marked(place).plain(), UNLIMITED)) for place in places]
    assert list(map(TouchingFleet.of(checker.compiled).verdict, places)) == expected
    assert set(expected) == {True, False}


def test_a_touching_fleet_whose_quick_search_gives_up_gets_its_verdict(monkeypatch):
    monkeypatch.setattr("fleetrules.check.straight.DEAD_ENDS", 0)
    rules = straight(5, 2, [2, 2], "anywhere")
    assert TouchingFleet.of(rules._compiled).verdict(0b111_000010) is None
    assert rules.check(["#....", "###.."]).valid
    assert not rules.check([".#...", "###.."]).valid


@pytest.mark.parametrize(
    ("rule", "is_pooled"),
    [
        ("none(touches(a, b) for a, b in pairs(ships))", True),
        ("none(crosses(b, a) for a, b in pairs(ships))", True),
        ("none(touches(a, b) for a, b in pairs(ships) if a.vertical)", False),
        ("none(touches(a, a) for a, b in pairs(ships))", False),
        ("all(a.top < b.top for a, b in pairs(ships))", False),
    ],
)
def test_kinds_are_pooled_under_a_rule_on_pairs_only_if_it_ignores_their_order(rule, is_pooled):
    compiled = loads(f"ruleset twins extends classic rule r: {rule}")._compiled
    assert len(pools_of(compiled)) == 5
    assert len(pools_of(compiled, for_verdicts=True)) == (4 if is_pooled else 5)
