"""A fleet for each player, through the library."""

import pickle
import random

import numpy as np
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

import fleetrules
from fleetrules import InputError
from fleetrules.budget import UNLIMITED
from fleetrules.check.checker import Checker
from fleetrules.compile.problem import Problem, problem_of
from fleetrules.testing import layouts, near_misses
from tests.fixtures import RUSSIAN, house, load

POND_TEXT = """ruleset pond
board { width: 4 height: 4 }
fleet { cruiser: line 3  boat: line 1, count 2 if goes_first else 1 }
adjacency { touch: never }
rule moored "The second player's boat is on the edge": goes_first or inside(boat, edge)
"""
POND = fleetrules.loads(POND_TEXT)
TRIO = fleetrules.loads(POND_TEXT + "shots { players: 3 }")
DICE = fleetrules.loads(
    "ruleset dice board { width: 4 height: 4 } fleet { cruiser: line 3  boat: line 1 }"
    'shots { var die = 0  on miss: roll die in 1..100000, say "{die}" }'
)
BOARDS = ["###.\n....\n#..#\n....", "###.\n....\n#...\n...."]
PUZZLE = "???? 3\n???? 0\n???? 1\n???? 0\n2 1 1 0"

QUESTIONS = {
    "check": lambda rules: rules.check(BOARDS[1]),
    "partial": lambda rules: rules.check("boat A1", partial=True),
    "check_each": lambda rules: rules.check_each(BOARDS[1]),
    "check_many": lambda rules: rules.check_many(np.zeros((1, 4, 4), int)),
    "layout": lambda rules: rules.layout(POND.fleets(1)[1]),
    "replies": lambda rules: rules.replies(BOARDS[1], "A1"),
    "judge": lambda rules: rules.judge("codeforces", "0"),
    "prove": lambda rules: rules.prove("true"),
    "read_given": lambda rules: rules.read_given("boat A1"),
    "spots": lambda rules: rules.spots("boat"),
    "enumerate": lambda rules: rules.enumerate(),
    "count": lambda rules: rules.count(),
    "heatmap": lambda rules: rules.heatmap(),
    "samples": lambda rules: rules.samples(),
    "sample_arrays": lambda rules: rules.sample_arrays(),
    "marking": lambda rules: rules.marking(ship="#"),
    "near_misses": lambda rules: rules.near_misses("fleet"),
    "probe": lambda rules: rules.probe(bool),
    "suite": lambda rules: rules.suite(4),
    "solve": lambda rules: rules.solve(PUZZLE),
    "solve_each": lambda rules: rules.solve_each(PUZZLE),
    "puzzles": lambda rules: rules.puzzles(),
    "strategy of layouts": layouts,
    "strategy of near misses": near_misses,
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_about_boards_needs_a_player_at_once(name):
    for rules in (POND, POND.with_marks(water="~.")):
        with pytest.raises(InputError, match=r"pond.*`Rules\.for_player\(n\)`"):
            QUESTIONS[name](rules)
    QUESTIONS[name](POND.for_player(1))


@pytest.mark.parametrize("make", [Checker, Problem.bare, lambda c: problem_of(c, UNLIMITED)])
def test_nothing_lower_down_answers_without_a_player(make):
    with pytest.raises(InputError, match="for_player"):
        make(POND._compiled)


def test_what_the_rules_say_of_their_table():
    def table(rules):
        return rules.players, rules.teams, rules.target, rules.fleets_differ, rules.player

    teams = fleetrules.loads("ruleset t extends classic shots { players: 4 teams: 2 target: all }")
    assert table(load("classic")) == (2, 2, "chosen", False, None)
    assert table(teams.for_player(3)) == (4, 2, "all", False, 3)
    assert table(TRIO) == (3, 3, "chosen", True, None)
    assert table(TRIO.for_player(np.int64(2))) == (3, 3, "chosen", True, 2)
    assert repr(TRIO.for_player(2)) == "<Rules pond for player 2>"


@pytest.mark.parametrize("rules", [POND, load("classic")], ids=repr)
def test_only_a_player_can_be_chosen(rules):
    for number in (2, -1, 10**5000):
        with pytest.raises(InputError, match="the players are 0 and 1"):
            rules.for_player(number)
    for other in (True, "1", 1.0, None):
        with pytest.raises(InputError, match="whole number"):
            rules.for_player(other)


def test_players_with_one_fleet_share_their_compiled_rules():
    root, classic = TRIO._compiled, load("classic")._compiled
    first, second, third = map(root.for_player, range(3))
    assert second is third is first.for_player(2) is third.for_player(1)
    assert root is not first is third.for_player(0) is not second
    assert classic.for_player(1) is classic


def test_the_player_and_the_marks_are_kept():
    one_way = POND.with_marks(water="w").for_player(0).for_player(1)
    for rules in (one_way, POND.for_player(1).with_marks(water="w")):
        for kept in (rules, pickle.loads(pickle.dumps(rules))):
            verdicts = [kept.check(board.replace(".", "w")).valid for board in BOARDS]
            assert (kept.player, verdicts) == (1, [False, True])
            assert kept.for_player(0).check(BOARDS[0]).valid
    compiled = pickle.loads(pickle.dumps(POND._compiled.for_player(1)))
    assert (compiled.counts[1], compiled.for_player(0).counts[1]) == ((1, 1), (2, 2))


def test_a_layout_of_another_player_is_checked_anew():
    first, second, _ = POND.fleets(1)
    assert POND.for_player(1).layout(second) is second
    assert not POND.for_player(1).check(first).valid
    with pytest.raises(fleetrules.InvalidBoard):
        POND.for_player(1).layout(first)


def test_a_reason_names_no_kind_that_only_another_player_has():
    rules = load("young_captain")
    (violation,) = rules.for_player(1).check(rules.fleets(1)[0].grid).violations
    assert "one destroyer too many" in violation.message


def test_fleets_has_a_layout_for_each_player():
    *fleets, uniform = TRIO.fleets(3)
    assert ([len(fleet.ships) for fleet in fleets], uniform) == ([3, 2, 2], True)
    assert all(TRIO.for_player(n).check(fleet.grid).valid for n, fleet in enumerate(fleets))
    assert TRIO.for_player(2).fleets(3) == (*fleets, True) != TRIO.fleets(4)


def test_alike_fleets_are_the_seeds_first_samples():
    assert list(load("russian").fleets(5)[:2]) == load("russian").sample(2, 5)


def test_fleets_that_hardly_differ_are_independent():
    rules = fleetrules.loads(
        "ruleset r board { width: 9 height: 9 } fleet { boat: line 1 }"
        'rule apart: not overlaps(boat, "I9" if goes_first else "H9")'
    )
    assert sum(first == second for first, second, _ in map(rules.fleets, range(40))) < 5


def test_an_impossible_fleet_names_its_player():
    rules = fleetrules.loads(POND_TEXT + "rule hopeless: goes_first or cells(ships) == 1")
    with pytest.raises(fleetrules.Impossible, match="pond for player 1"):
        rules.fleets(1)


@pytest.mark.parametrize("viewer", [0, 1])
def test_a_view_names_its_own_sea(viewer):
    view, sea = fleetrules.Game(POND, *BOARDS).view(viewer), POND.for_player(1 - viewer)
    assert POND.count(given=view) == sea.count(given=view) == sea.count()
    assert sea.check(POND.sample(given=view)[0]).valid
    assert len(list(POND.enumerate(given=view))) == sea.count().count
    with pytest.raises(InputError, match=f"fleet of player {1 - viewer}.*for player {viewer}"):
        POND.for_player(viewer).count(given=view)


def test_a_view_against_one_of_several_rivals_names_that_sea():
    view = fleetrules.Game(TRIO, *BOARDS, BOARDS[1]).view(1)
    for sea in (0, 2):
        assert TRIO.count(given=view.against(sea)) == TRIO.for_player(sea).count()
    assert TRIO.for_player(1).count(given=view.against(2)) == TRIO.for_player(2).count()
    with pytest.raises(InputError, match="against"):
        TRIO.count(given=view)


def test_the_first_rival_shoots_at_the_chosen_players_sea():
    rules = fleetrules.loads(POND_TEXT + 'shots { players: 3  on miss: say "From {player}" }')
    heard = [rules.for_player(n).shoot(BOARDS[min(n, 1)], "D1")[0] for n in range(3)]
    assert [(reply.sea, reply.say[-1]) for reply in heard] == [(0, "1"), (1, "0"), (2, "0")]


def test_the_shooters_board_is_read_and_checked_as_their_own_fleet():
    rules = load("young_captain")
    lists = ["\n".join(" ".join(s.cells) for s in fleet.ships) for fleet in rules.fleets(1)[:2]]
    for player in (0, 1):
        assert rules.for_player(player).shoot(lists[player], "A1", own=lists[1 - player])
    with pytest.raises(fleetrules.BoardError, match="`own`"):
        POND.for_player(1).shoot(BOARDS[1], "A1", own=BOARDS[1])


def test_a_judge_answers_for_the_chosen_player():
    rules = house('shots { on miss: say "From {player}" }')
    text = "\n".join(["E1", *RUSSIAN]).replace("#", "+")
    said = [list(rules.for_player(n).judge("codingame", text)) for n in (0, 1)]
    assert said == [["From 1"], ["From 0"]]


def test_a_seed_repeats_the_rolls_of_shots():
    def said(seed):
        return DICE.shoot(BOARDS[1], "D1", "D2", seed=seed)

    assert said(1) == said(1) != said(2)
    assert said(None) != said(None)


@pytest.mark.parametrize("seed", ["7", 1.5, [1]])
def test_the_seed_of_dice_is_a_whole_number_for_shots_as_for_games(seed):
    boards = [BOARDS[1]] * 2
    for roll in (
        lambda: DICE.shoot(BOARDS[1], "D1", seed=seed),
        lambda: fleetrules.Game(DICE, *boards, seed=seed),
        lambda: fleetrules.Game(DICE, *boards).copy(seed=seed),
    ):
        with pytest.raises(InputError, match="`seed` must be a whole number"):
            roll()


def test_a_sheet_says_whose_fleets_it_shows():
    rules = POND.for_player(1)
    assert "pond for player 1" in "".join(rules.sheet(rules.sample(2, seed=1)))


def test_a_view_is_not_read_as_a_puzzle():
    view = fleetrules.Game(POND, *BOARDS).view(0)
    with pytest.raises(InputError, match="a view needs no reading"):
        POND.for_player(1).read_given(view)


def test_a_claim_may_read_the_player():
    verdicts = [TRIO.for_player(n).prove("count(boat) + player == 2").verdict for n in range(3)]
    assert verdicts == ["holds", "holds", "fails"]
    alike = fleetrules.loads("ruleset r board { width: 2 height: 2 } fleet { boat: line 1 }")
    assert alike.prove("cells(ships) > player").verdict == "fails"
    assert alike.for_player(0).prove("cells(ships) > player").verdict == "holds"
    assert alike.prove("cells(ships) >= player").verdict == "holds"


def test_a_puzzle_keeps_its_player():
    first, second = POND.for_player(0), POND.for_player(1)
    puzzle = pickle.loads(pickle.dumps(second.puzzle(1)))
    assert puzzle.ruleset == "pond for player 1"
    assert "pond for player 1" in puzzle.to_svg()
    assert second.solve(puzzle.to_text()).note is None
    assert "pond for player 1, not pond for player 0" in first.solve(puzzle.to_text()).note
    assert "pond for player 1" in second.booklet([puzzle])
    with pytest.raises(InputError, match="player 0"):
        first.booklet([puzzle])
    shared = TRIO.for_player(2).puzzle(1).to_text()
    assert TRIO.for_player(1).solve(shared).note is None
    assert "pond for players 1 and 2" in TRIO.for_player(0).solve(shared).note


def test_another_players_rule_is_not_printed_and_bars_no_format():
    sheets = [POND.for_player(n).suite(6, 1).files()["sheet.html"] for n in (0, 1)]
    assert ["on the edge" in sheet for sheet in sheets] == [False, True]
    assert "pond for player 0" in sheets[0]
    assert POND.for_player(0).puzzle(1).to_text("boats").startswith("4x4")
    with pytest.raises(InputError, match="`moored`"):
        POND.for_player(1).puzzles(format="boats")


@pytest.mark.parametrize("player", [0, 1])
def test_the_strategies_give_the_players_boards(player):
    rules = POND.for_player(player)
    assert len(find(layouts(rules), lambda _: True).ships) == 3 - player
    assert not rules.check(find(near_misses(rules), lambda _: True).grid).valid


# `WHO` stands for the player's number.
COUNTS = ["1", "0..1", "WHO % 2", "2 if WHO == 0 else 1", "0..WHO", "1 if WHO > 1 else 0..2"]
CONDITIONS = [
    'WHO == 0 or inside(ships, "A1:D2")',
    "overlaps(ships, row(WHO + 1))",
    "all(s.horizontal == (WHO != 1) for s in long)",
    "cells(ships & edge) >= WHO + 1",
    "all(distance(a, b) > WHO for a, b in pairs(ships))",
    "not overlaps(ships, shunned)",
    "sum(s.top for s in ships) % 3 != WHO",
]


@st.composite
def texts_for_three(draw):
    counts = [draw(st.sampled_from(COUNTS)) for _ in range(2)]
    conditions = draw(st.lists(st.sampled_from(CONDITIONS), max_size=2))
    return "\n".join(
        [
            "ruleset made board { width: 4 height: 3 } shots { players: 3 }",
            f"fleet {{ long: line 3  short: line 2, count {counts[0]}",
            f"boat: line 1, count {counts[1]} }}",
            f"adjacency {{ touch: {draw(st.sampled_from(['anywhere', 'corners', 'never']))} }}",
            "let shunned = corners if WHO == 2 else column(1)",
            *(f"rule r{n}: {condition}" for n, condition in enumerate(conditions)),
        ]
    )


@given(texts_for_three(), st.integers(0, 2**32))
def test_a_player_has_the_boards_of_the_file_with_their_number_written_in(text, seed):
    rules, rng = fleetrules.loads(text.replace("WHO", "player")), random.Random(seed)
    written = [fleetrules.loads(text.replace("WHO", str(n))) for n in range(3)]
    every = [list(plain.enumerate()) for plain in written]
    grids = [x.grid for some in every for x in rng.sample(some, min(len(some), 8))]
    array = np.array([[[mark != "." for mark in row] for row in grid] for grid in grids], int)

    def answers(under):
        reports = [(r.valid, [v.rule for v in r.violations]) for r in map(under.check, grids)]
        many = under.check_many(array).tolist() if grids else []
        return under.count().count, under.heatmap().cells, reports, many

    for player, plain in enumerate(written):
        assert answers(rules.for_player(player)) == answers(plain)
        assert set(rules.for_player(player).enumerate()) == set(every[player])
