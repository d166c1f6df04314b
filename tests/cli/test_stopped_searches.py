"""What a search leaves behind when the time-out or Ctrl-C stops it."""

import io
import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from fleetrules import Undecided
from fleetrules.cli.main import run
from fleetrules.search import chooser
from tests.fixtures import straight

PUZZLE = '{"grid": ["???", "???"], "rows": [2, 0], "fleet": [2]}'


@pytest.mark.parametrize("stop", [KeyboardInterrupt, Undecided])
@pytest.mark.parametrize("stage", ["compile.problem.Problem.of", "search.chooser.race.Race.run"])
def test_an_array_stopped_before_its_first_board_loads(monkeypatch, tmp_path, stage, stop):
    def stopped(*_):
        raise stop

    monkeypatch.setattr(f"fleetrules.{stage}", stopped)
    rules, boards = tmp_path / "small.rules", tmp_path / "boards.npy"
    rules.write_text(straight(4, 3, [2]).source)
    with io.TextIOWrapper(boards.open("wb")) as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", file)
        assert run(["sample", "-r", str(rules), "-n", "5", "--format", "npy"]) == 3
    assert np.load(boards).shape == (0, 3, 4)


def test_a_solution_whose_uniqueness_is_open_is_unknown(cli, monkeypatch):
    Path("puzzle.jsonl").write_text(PUZZLE)
    assert cli("solve", "puzzle.jsonl", "--json").objects[0]["unknown"] is False
    layouts = chooser.solutions

    def only_one(*arguments, **options):
        yield from islice(layouts(*arguments, **options), 1)
        raise Undecided("the time ran out")

    monkeypatch.setattr(chooser, "solutions", only_one)
    text, as_json = cli("solve", "puzzle.jsonl"), cli("solve", "puzzle.jsonl", "--json")
    assert (text.status, as_json.status) == (3, 3)
    assert "unknown whether it is unique: the time ran out" in text.out
    found = straight(3, 2, [2]).solve(PUZZLE)
    assert (bool(found.solution), found.unique, found.unknown) == (True, None, True)
    assert as_json.objects == [found.to_json()]
