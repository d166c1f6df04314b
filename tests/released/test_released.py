"""Programs written against a release keep working, and the files that it stored still open."""

import json
from pathlib import Path

import pytest

import fleetrules
from tests.fixtures import needs_pettingzoo
from tests.released import surface
from tests.released.manual import Manual

HERE = Path(__file__).parent


def stored(pattern):
    paths = sorted(HERE.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda p: p.relative_to(HERE).as_posix())


@stored("library.txt")
def test_names_and_signatures(path):
    assert surface.broken(path.read_text().splitlines(), surface.library()) == []


@stored("environments.txt")
def test_environments(path):
    needs_pettingzoo()
    assert surface.broken(path.read_text().splitlines(), surface.environments()) == []


@stored("flags.txt")
def test_commands_and_flags(path):
    assert surface.broken(path.read_text().splitlines(), surface.flags()) == []


@stored("json.txt")
def test_json_fields_and_statuses(path, cli, tmp_path):
    current = surface.json_fields(tmp_path, lambda arguments: cli(*arguments)[:2])
    assert surface.broken(path.read_text().splitlines(), current) == []


def test_a_lost_fact_and_a_new_demand_are_breaks():
    pinned = ["f takes a=", "f needs a", "f takes b="]
    current = ["f takes a=", "f takes c=", "f needs c", "g takes d=", "g needs d"]
    assert surface.broken(pinned, current) == ["f needs c", "f takes b="]


def test_only_what_the_user_docs_show_is_pinned(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "README.md").write_text(
        "`Rules` has `count(given=)`, a `Count` with `low` or high."
    )
    (tmp_path / "docs/architecture.md").write_text("A `Count` also has `digits`.")
    manual = Manual(tmp_path)
    shown = set(filter(manual.shows_call, surface.library()))
    assert {"Rules has count", "Rules.count takes given=", "Count has low"} <= shown
    hidden = {"Count has high", "Count has digits", "Count takes low=", "Rules.count takes memory="}
    assert hidden <= set(surface.library()) - shown
    assert manual.shows_field("count: $.low is a number")
    assert not manual.shows_field("count: $.digits.low is a str")


@stored("records/*.json")
def test_a_finished_game_opens_whole(path):
    record = json.loads(path.read_text(encoding="utf-8"))
    game = fleetrules.Game.load(path)
    assert (game.over, game.winner) == (True, record["winner"])
    assert [move.move for move in game.moves] == [move["move"] for move in record["moves"]]
    assert [fleet.to_json() for fleet in game.fleets] == record["layouts"]


@stored("words/*.rules")
def test_a_file_keeps_its_own_meaning_of_a_newer_word(path, monkeypatch):
    text = path.read_text()
    monkeypatch.chdir(path.parent)
    for rules in (fleetrules.load(path), fleetrules.loads(fleetrules.format_rules(text))):
        assert {outcome.verdict for outcome in rules.test()} == {"passed"}
        assert f"# Layouts: {fleetrules.loads(rules.source).count().count}\n" in text
