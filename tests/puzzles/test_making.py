import pickle
import re
from itertools import product

import pytest

import fleetrules
from tests.fixtures import ROOT, load, straight
from tests.puzzles.desk import LEVELS

POND = "ruleset pond board { width: 4 height: 3 } fleet { destroyer: line 2 boat: line 1 }"


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", ["russian", "classic", ROOT / "examples/open_water.rules"])
def test_a_puzzle_has_its_grade_and_no_hint_to_spare_at_it(name, level):
    rules = load(name)
    puzzle = rules.puzzle(2, difficulty=level, timeout=0)
    assert puzzle.to_json() == rules.puzzle(2, difficulty=level, timeout=0).to_json()
    assert rules.solve(puzzle.to_text()).difficulty == puzzle.difficulty == level
    for r, c in product(range(10), repeat=2):
        grid = list(map(list, puzzle.grid))
        if grid[r][c] != "?":
            grid[r][c] = "?"
            harder = rules.solve(puzzle.to_json() | {"grid": grid}).difficulty
            assert harder in (None, *LEVELS[LEVELS.index(level) + 1 :])


def test_a_grade_out_of_reach_is_unknown_even_with_no_time_out(cli, tmp_path):
    (tmp_path / "one.rules").write_text(
        "ruleset one board { width: 2 height: 2 } fleet { a: line 1 }"
    )
    run = cli("puzzle", "-r", "one.rules", "--difficulty", "hard", "--timeout", 0)
    assert run == (3, "", "unknown: found no hard puzzle under one in 4 layouts\n")


def test_puzzles_have_different_solutions_and_none_is_lost(cli, tmp_path):
    (tmp_path / "one.rules").write_text(
        "ruleset one board { width: 2 height: 2 } fleet { a: line 1 }"
    )
    run = cli("puzzle", "-r", "one.rules", "-n", 5, "--json", "--solution", "answers.txt")
    assert (run.status, len({str(made["solution"]) for made in run.objects})) == (3, 4)
    assert "made only 4 of 5 puzzles" in run.err
    assert cli("check", "-r", "one.rules", "answers.txt").out.count(": valid") == 4


def test_wrong_calls():
    rules = load("russian")
    with pytest.raises(fleetrules.InputError, match="did you mean `fiendish`"):
        rules.puzzles(difficulty="feindish")
    with pytest.raises(fleetrules.InputError, match="the limit is 1,000"):
        rules.puzzles(1001)
    with pytest.raises(fleetrules.InputError, match="did you mean `boats`"):
        rules.puzzle(1).to_text("boat")
    with pytest.raises(fleetrules.Impossible):
        straight(2, 2, [3]).puzzle(difficulty="easy")


def test_progress_and_seeds():
    rules, shares = straight(6, 6, [3, 2, 1]), []
    made = list(rules.puzzles(4, 7, progress=shares.append))
    assert sorted(set(shares)) == [0, 0.25, 0.5, 0.75]
    assert made[0].to_json() == rules.puzzle(7).to_json()


def test_a_corner_is_never_shown_as_a_middle():
    rules = load(ROOT / "examples/bent_ships.rules")
    marks = {m for p in rules.puzzles(20, 1, difficulty="easy") for row in p.grid for m in row}
    assert "#" in marks
    assert "=" not in marks


class TestTheRulesetOfAPuzzle:
    def test_several_text_puzzles_read_back_with_their_steps_as_comments(self, cli):
        text = cli("puzzle", "-r", "russian", "-n", 2, "--difficulty", "medium", "--seed", 1).out
        assert text.count("# ruleset: russian\n# difficulty: medium\n") == 2
        run = cli("solve", "-r", "russian", "--explain", stdin=text)
        assert (run.status, run.err, run.out.count("solved, unique, medium\n")) == (0, "", 2)
        assert re.search(r"^# medium: .* → (ship|water) at [A-J]\d", run.out, re.MULTILINE)
        assert cli("check", "-r", "russian", stdin=run.out).out.count(": valid") == 2

    def test_under_another(self, cli):
        text = cli("puzzle", "-r", "russian", "--seed", 1).out
        note = "this puzzle is for the ruleset russian, not classic"
        run = cli("solve", "--json", stdin=text + text.partition("\n")[2])
        assert (run.status, [found.get("note") for found in run.objects]) == (1, [note, None])
        assert run.err == f"<stdin>:3: {note}; choose it with --rules\n"

    def test_under_other_params(self):
        points = ROOT / "examples/points.rules"
        text = load(points).puzzle(1).to_text()
        assert load(points).solve(text).note is None
        assert load(points).solve(text.replace(" with budget=12", "")).note is None
        note = fleetrules.load(points, params={"budget": 11}).solve(text).note
        assert note.endswith("points with budget=12, not points with budget=11")

    def test_under_other_settings(self, cli):
        small = ["--set", "width=5", "--set", "height=5", "--set", "fleet=3,2"]
        corners = ["--set", "touch=corners"]
        text = cli("puzzle", "-r", "russian", *small, *corners, "--seed", 1).out
        assert "# ruleset: russian with fleet=3,2 height=5 touch=corners width=5\n" in text
        same = cli("solve", "-r", "russian", *corners, *small, "--set", "per_turn=2", stdin=text)
        assert (same.status, same.err) == (0, "")
        other = cli("solve", "-r", "russian", *small, stdin=text)
        assert "touch=corners" in other.err
        assert "--set" in other.err

    def test_under_a_param_that_is_a_condition(self):
        source = f"{POND}\nparam calm = false"
        text = fleetrules.loads(source).puzzle(1).to_text()
        note = fleetrules.loads(source, params={"calm": True}).solve(text).note
        assert note.endswith("pond with calm=false, not pond with calm=true")

    def test_made_without_settings_and_solved_with_some(self):
        text = fleetrules.loads(POND).puzzle(1).to_text()
        changed = fleetrules.loads(POND, params={"wrap": "both"})
        for rules in (changed, pickle.loads(pickle.dumps(changed))):
            assert rules.solve(text).note.endswith("not pond with wrap=both")

    def test_under_a_board_of_another_size(self):
        puzzle = fleetrules.loads(POND).puzzle(1)
        for form in (puzzle.to_text(), puzzle.to_json()):
            with pytest.raises(fleetrules.BoardError, match="this puzzle is for the ruleset pond"):
                load("russian").solve(form)
