"""Answers that come one at a time, and say where their input came from."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from fleetrules import Impossible, InputError, InvalidBoard, MoveError, Undecided, loads
from fleetrules.check.checker import Checker
from fleetrules.check.placement_table import PlacementTable
from tests.fixtures import straight

RULES = straight(3, 2, [2])
CRAMPED = loads("ruleset cramped board { width: 2 height: 2 } fleet { cruiser: line 3 }")
PUZZLE = '{"grid": ["???", "???"], "rows": [2, 0], "fleet": [2]}'


def test_a_report_knows_its_board(tmp_path):
    path = tmp_path / "boards.txt"
    path.write_text("##.\n...\n\n#.#\n...\n")
    reports = list(RULES.check_each(path))
    for each in (reports, pickle.loads(pickle.dumps(reports))):
        assert [(r.valid, r.file, r.line, r.rows) for r in each] == [
            (True, str(path), 1, []),
            (False, str(path), 4, [list("#.#"), list("...")]),
        ]
    assert RULES.check("A1 C1").rows == [list("AAA"), list("...")]


def test_an_invalid_board_brings_its_report():
    with pytest.raises(InvalidBoard) as caught:
        RULES.shoot("\n#.#\n...", "A1")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.report.line, error.report.rows[0]) == (2, list("#.#"))
    assert error.report.violations == error.violations != []


@pytest.mark.parametrize("name", ["boards.txt", "boards.npy"])
def test_an_undecided_board_is_no_verdict_and_need_not_end_the_stream(cli, monkeypatch, name):
    # Where the table gives up, the boards of an array go to the plain checker too.
    monkeypatch.setattr(PlacementTable, "verdict", lambda *_: None)
    rules, check = straight(3, 2, [2], more="rule top: inside(ships, row(1))"), Checker.check

    def slow_on_the_second(self, board, *arguments, **options):
        if board.line in (2, 4):
            raise Undecided("too slow")
        return check(self, board, *arguments, **options)

    monkeypatch.setattr(Checker, "check", slow_on_the_second)
    np.save("boards.npy", np.array([[[1, 1, 0], [0, 0, 0]]] * 3))
    Path("boards.txt").write_text("##.\n...\n\n" * 3)
    Path("pond.rules").write_text(rules.source)
    with pytest.raises(Undecided):
        list(rules.check_each(Path(name)))
    first, second, third = rules.check_each(Path(name), keep_going=True)
    assert (first.valid, second.reason, third.valid) == (True, "too slow", True)
    with pytest.raises(Undecided, match="too slow"):
        bool(second)
    run = cli("check", "-r", "pond.rules", name, "--json")
    assert (run.status, [found["valid"] for found in run.objects]) == (3, [True, None, True])


def test_replies_come_before_a_refusal():
    replies = RULES.replies("##.\n...", "A1", "A1")
    assert next(replies).event == "hit"
    with pytest.raises(MoveError):
        next(replies)


def test_outcomes_come_one_by_one(monkeypatch):
    more = 'claim two: cells(ships) == 2 test "t" { board: ["##.", "..."] expect: valid }'
    rules = straight(3, 2, [2], more=more)
    assert (rules.claims, [outcome.name for outcome in rules.test()]) == (["two"], ["t", "two"])
    monkeypatch.delattr("fleetrules.proofs.selftest.prove")
    assert next(rules.outcomes()).verdict == "passed"


def test_each_puzzle_is_solved_with_its_place(monkeypatch):
    puzzles = f'{PUZZLE}\n{{"grid": ["##?", "???"]}}'
    found = [(s.line, s.fleet, s.unique) for s in RULES.solve_each(puzzles)]
    assert found == [(1, (2,), False), (2, None, True)]
    assert not {"file", "line", "fleet"} & RULES.solve(PUZZLE).to_json().keys()

    def too_slow(*_, **__):
        raise Undecided("too slow")

    monkeypatch.setattr("fleetrules.api.solving.solve", too_slow)
    assert [(s.line, s.unknown) for s in RULES.solve_each(puzzles)] == [(1, True), (2, True)]


@pytest.mark.parametrize(
    ("rules", "given", "why"),
    [
        (CRAMPED, None, "the cruiser does not fit"),
        (CRAMPED, "??\n??", "the cruiser does not fit"),
        (CRAMPED, {"grid": ["...", "..?"], "fleet": [2]}, "no layout agrees with the given"),
        (RULES, "...\n..?", "no layout agrees with the given"),
    ],
)
def test_an_empty_enumeration_can_say_why(rules, given, why):
    assert list(rules.enumerate(given=given)) == []
    with pytest.raises(Impossible, match=why):
        next(rules.enumerate(given=given, allow_empty=False))


def test_an_enumeration_that_may_not_be_empty_is_whole():
    assert len(set(RULES.enumerate(allow_empty=False))) == 7


def test_arrays_in_parts_make_the_whole_array():
    parts = list(RULES.sample_arrays(5_000, 1, uniform=False))
    assert len(parts) > 1
    assert (np.concatenate(parts) == RULES.sample_array(5_000, 1, uniform=False)).all()


def test_two_fleets_for_a_game():
    first, second, uniform = RULES.fleets(1)
    assert ([first, second], uniform) == (RULES.sample(2, 1), True)
    assert len({RULES.fleets()[0] for _ in range(30)}) > 1


def test_a_sheet_draws_boards_as_they_come():
    layout, miss = RULES.sample(1, 1)[0], next(RULES.near_misses("fleet", 1, 1))
    assert "\n".join(RULES.sheet([layout])) == layout.to_svg()
    boards = iter([layout, miss, layout])
    lines = RULES.sheet(boards, 2)
    assert miss.fault in "".join(ElementTree.fromstring("\n".join(lines)).itertext())
    assert list(boards) == [layout]
    with pytest.raises(InputError, match="layouts and near misses"):
        list(RULES.sheet(["##.\n..."]))


def test_a_puzzles_own_board_is_drawn_in_place_of_the_rules():
    layout = CRAMPED.sample(1, 1, given=PUZZLE)[0]
    assert "\n".join(CRAMPED.sheet([layout])) == layout.to_svg().replace("solitaire", "cramped")
    assert CRAMPED.heatmap(given=PUZZLE).geometry.columns == ["A", "B", "C"]
