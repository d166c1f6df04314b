import numpy as np
import pytest

import fleetrules
from fleetrules import RuleError


def rules(fleet, more=""):
    return fleetrules.loads(
        f"ruleset made board {{ width: 5 height: 1 }} fleet {{ {fleet} }} {more}"
    )


MINED = rules('boat: line 1 mine: line 1, mark "A", named "Sea Mine" tug: line 2, count 0..1')


def kinds(board, ruleset=MINED):
    return {ship.cells[0]: ship.kind for ship in ruleset.layout(board).ships}


def test_a_mark_tells_the_kind_and_other_marks_leave_it_open():
    assert kinds(["A.#.."]) == kinds(["A._.."]) == {"A1": "mine", "C1": "boat"}
    assert kinds(["#.#.."]) == {"A1": "boat", "C1": "mine"}
    assert kinds(["A.#.."], MINED.with_marks(hit="A")) == {"A1": "boat", "C1": "mine"}


def test_a_kind_prints_with_its_mark_and_no_other_kind_does():
    assert MINED.layout(["A.x.."]).grid == ["A.B.."]
    assert all(MINED.layout(str(layout)) == layout for layout in MINED.enumerate())


@pytest.mark.parametrize(
    ("board", "cause"),
    [
        ("A.A..", "only because `A` marks a Sea Mine"),
        ("AA.xy", "`A` marks a Sea Mine"),
    ],
)
def test_a_board_that_only_the_mark_spoils_says_so(board, cause):
    assert MINED.check([board.replace("A", "z")])
    assert cause in MINED.check([board]).violations[0].message


def test_a_mark_on_another_kinds_shape_is_the_one_fault():
    (found,) = rules('tug: line 2 mine: line 1, mark "M"').check(["MM.x."]).violations
    assert found.message == "`M` marks a mine, but is on the tug at A1:B1"


def test_digit_marks_leave_plain_arrays_and_printed_grids_readable():
    made = fleetrules.loads(
        'ruleset made board { width: 4 height: 3 } fleet { a: line 2 b: line 1, count 2, mark "1" }'
    )
    boards = made.sample_array(5, seed=1)
    assert made.check_many(boards).all() and made.check_many(boards > 0).all()
    assert all(made.check(str(layout)) for layout in made.enumerate())


@pytest.mark.parametrize(
    "name", ["PT-109", "Type 45", "H.M.S. Hood", "Left Hook", "Ship #1", "Tom & Jerry", "🚢"]
)
def test_any_name_serves_in_a_list_of_ships(name):
    made = rules(f'tug: line 2, named "{name}" boat: line 1')
    for line in (f"{name} A1 B1", f'"{name.upper()}",A1,h', f"A1-B1 {name}"):
        assert kinds(f"{line}\nboat D1", made) == {"A1": "tug", "D1": "boat"}


def test_a_name_with_an_article_gets_no_second_one():
    (missing,) = rules('tug: line 2, named "The Pearl" boat: line 1').check("boat A1").violations
    assert missing.message.startswith("one Pearl is missing")


def test_a_mark_counts_in_arrays_and_in_given_boards():
    numbered = rules('boat: line 1 tug: line 2, mark "1"', "adjacency { touch: never }")
    boards = np.array([[[1, 1, 0, 2, 0]], [[2, 2, 0, 1, 0]]])
    assert numbered.check_many(boards).tolist() == [True, False]
    assert not numbered.check(["22.1."])
    assert MINED.count(given=["A#..."]).count == 1
    assert MINED.count(given=["##..."]).count == 2


def test_messages_and_lists_use_the_name_and_json_the_identifier():
    (missing,) = MINED.check("boat A1").violations
    assert missing.message.startswith("one Sea Mine is missing")
    ships = MINED.layout("sea mine A1\nboat C1").to_json()["ships"]
    assert [(ship["kind"], *ship["cells"]) for ship in ships] == [("boat", "C1"), ("mine", "A1")]


def test_a_difference_is_not_hidden_by_ships_that_print_alike():
    beside = "rule beside: all(touches(a, b) for a, b in pairs(ships))"
    mines, tug = rules('mine: line 1, count 2, mark "M"', beside), rules("tug: line 2")
    witness = str(fleetrules.diff(mines, tug).only_a)
    assert mines.check(witness)
    assert not tug.check(witness)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ('mark "MM"', "one character"),
        ('mark ""', "one character"),
        ('mark " "', "sets cells apart"),
        ('mark "["', "stands round cells"),
        ('mark "0"', "means water"),
        ('mark "_"', "means hit"),
        ('mark "B"', "the mark of `boat` already"),
        ('named " "', "empty"),
    ],
)
def test_a_mark_or_name_that_cannot_serve_is_located(option, cause):
    with pytest.raises(RuleError, match=cause) as caught:
        rules(f'boat: line 1, mark "B" mine: line 1, {option}')
    (found,) = caught.value.diagnostics
    assert found.excerpt[found.column - 1 :].startswith(option.partition(" ")[2])
