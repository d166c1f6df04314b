"""Programs written against a release keep working, and the files that it stored still open."""

import json
from pathlib import Path

import pytest

import fleetrules
from tests.released import surface

HERE = Path(__file__).parent


def stored(pattern):
    paths = sorted(HERE.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(HERE).as_posix())


@stored("library.txt")
def test_names_and_signatures(path):
    assert surface.broken(path.read_text().splitlines(), surface.library()) == []


@stored("flags.txt")
def test_commands_and_flags(path):
    assert surface.broken(path.read_text().splitlines(), surface.flags()) == []


@stored("json.txt")
@pytest.mark.slow
def test_json_fields_and_statuses(path, cli, tmp_path):
    current = surface.json_fields(tmp_path, lambda arguments: cli(*arguments)[:2])
    assert surface.broken(path.read_text().splitlines(), current) == []


def test_a_lost_fact_and_a_new_demand_are_breaks():
    pinned = ["f takes a=", "f needs a", "f takes b="]
    current = ["f takes a=", "f takes c=", "f needs c", "g takes d=", "g needs d"]
    assert surface.broken(pinned, current) == ["f needs c", "f takes b="]


@stored("records/*.json")
def test_a_finished_game_opens_whole(path):
    record = json.loads(path.read_text(encoding="utf-8"))
    game = fleetrules.Game.load(path)
    assert (game.over, game.winner) == (True, record["winner"])
    assert [move.move for move in game.moves] == [move["move"] for move in record["moves"]]
    assert [game.view(player).own.to_json() for player in (0, 1)] == record["layouts"]


@stored("words/*.rules")
@pytest.mark.slow
def test_a_file_keeps_its_own_meaning_of_a_newer_word(path):
    text = path.read_text()
    for rules in (fleetrules.load(path), fleetrules.loads(fleetrules.format_rules(text))):
        assert {outcome.verdict for outcome in rules.test()} == {"passed"}
        assert f"# Layouts: {fleetrules.loads(rules.source).count().count}\n" in text
