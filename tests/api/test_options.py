"""What `options()` offers a settings screen."""

import pickle
from pathlib import Path
from types import SimpleNamespace

import pytest

import fleetrules
from fleetrules.cli.options import ruleset_names
from fleetrules.proofs.playable import why_unplayable
from tests.fixtures import EXAMPLES

POND = """ruleset pond
param boats "Boats for each player" = 1, range 0..3
param kind = true
board { width: 3 height: 3 }
fleet { tug: line 2  boat: line 1, count boats }
shots { on hit: say "Hit", shoot again  per_turn: 1 if kind else 2 }"""
FILES = {
    "pond": POND,
    "calm": 'ruleset calm "No boat in a corner" extends pond rule r: not overlaps(boat, corners)',
    "twice": "ruleset twice extends pond shots { per_turn: 2 }",
    "thrice": "ruleset thrice extends pond shots { per_turn: 3 }",
    "dry": "ruleset dry extends pond board { land: everywhere }",
    "tough": "ruleset tough extends pond shots { sinks: false }",
    "idle": "ruleset idle extends pond shots { per_turn: 0 }",
    "broken": "ruleset broken extends pond rule r:",
    "my-rule": "ruleset mine extends pond",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / f"{name}.rules").write_text(text)
    return tmp_path


def by_name(rules, **options):
    return {rule.name: rule for rule in rules.options(**options).house_rules}


def test_the_params_are_a_json_schema(folder):
    schema = fleetrules.load("pond", paths=[folder], params={"boats": 2}).options().params
    boats = {"title": "Boats for each player", "type": "integer", "minimum": 0, "maximum": 3}
    kind = {"title": "kind", "type": "boolean", "default": True}
    assert schema == {
        "type": "object",
        "properties": {"boats": boats | {"default": 2}, "kind": kind},
    }


def test_the_house_rules_are_the_shipped_ones_and_the_files_that_extend_another(folder):
    rules = fleetrules.load("pond+calm", paths=[folder]).with_marks(water="~")
    found = by_name(pickle.loads(pickle.dumps(rules)))
    shipped = {path.stem for path in EXAMPLES if "\nextends " in path.read_text()}
    assert found.keys() == shipped | {"salvo"} | FILES.keys() - {"pond"}
    assert list(found) == fleetrules.house_rules([folder])
    assert [name for name in found if found[name].chosen] == ["calm"]
    assert (found["calm"].description, found["calm"].fits) == ("No boat in a corner", True)


def test_a_rule_that_does_not_fit_has_a_reason_for_a_player(folder):
    found = by_name(fleetrules.load("pond+twice", paths=[folder]))
    causes = {
        "thrice": "cannot be used with twice, since they disagree on how many shots a turn has",
        "dry": "The fleet cannot be placed",
        "tough": "Nobody could win",
        "broken": "Expected",
    }
    assert {
        name: (found[name].fits, cause in found[name].reason) for name, cause in causes.items()
    } == dict.fromkeys(causes, (False, True))
    found = by_name(fleetrules.load("pond", paths=[folder]))
    assert "hold the replies back" in found["salvo"].reason
    assert "nobody gets a shot" in found["idle"].reason
    assert all(bool(rule.reason) != rule.fits and "`" not in rule.reason for rule in found.values())


def test_settings_count_and_unknown_is_not_no(folder):
    rules = fleetrules.load("pond+twice", paths=[folder], params={"per_turn": 4})
    assert by_name(rules)["thrice"].fits
    late = by_name(rules, timeout=1e-9)
    assert (late["calm"].fits, late["broken"].fits) == (None, False)
    assert "time-out" in late["calm"].reason


def test_a_rule_that_overruns_its_share_gets_the_time_that_the_others_leave(folder, monkeypatch):
    now = [0.0]

    def slow_at_first(compiled, budget):
        now[0] = 10.0
        budget.check()
        return why_unplayable(compiled, budget)

    rules = fleetrules.load("pond", paths=[folder])
    expected = by_name(rules, timeout=0)
    monkeypatch.setattr("fleetrules.budget.time", SimpleNamespace(monotonic=lambda: now[0]))
    monkeypatch.setattr("fleetrules.proofs.options.why_unplayable", slow_at_first)
    assert by_name(rules, timeout=30) == expected


def test_a_text_gets_each_rule_in_its_own_list(folder):
    text = "ruleset a extends pond, twice"
    shelf = fleetrules.Shelf(fleetrules.Config(paths=(folder,)))
    for rules in (fleetrules.loads(text, paths=[folder]), shelf.loads(text)):
        found = by_name(rules)
        assert [found[name].fits for name in ("thrice", "twice", "my-rule")] == [False, True, True]
    assert shelf.house_rules == list(found)
    assert shelf.loads(shelf.text("pond+calm")).source == shelf.load("pond+calm").source
    assert str(folder) not in str(shelf.load("pond").options().to_json())


def test_the_command(cli, folder):
    Path("fleetrules.toml").write_text('ruleset = "pond+twice"\npaths = ["."]')
    assert cli("rules", "options", "--json").objects == [fleetrules.load().options().to_json()]
    lines = [" ".join(line.split()) for line in cli("rules", "options").out.splitlines()]
    assert {"boats = 1 Boats for each player, from 0 to 3", "[x] twice", "- thrice"} <= set(lines)


def test_completion_after_a_plus(cli):
    assert ruleset_names("classic+salvo+s")[:2] == ["classic+salvo+silent", "classic+salvo+sliding"]
    assert ruleset_names("classic+russ") == []


@pytest.mark.parametrize("call", ["count -r classic -r salvo", "lint --rules=classic -rsalvo"])
def test_a_second_ruleset_is_an_error_that_suggests_a_plus(cli, call):
    run = cli(*call.split())
    assert (run.status, "classic+salvo" in run.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("fleet { boat: line 1, count 1 + player }", ""),
        ("shots { per_turn: 1 - player }", ""),
        ("shots { var x = 0  per_turn: x  on turn: roll x in 0..1 }", ""),
        ("shots { var x = 0  per_turn: x  on turn: roll x in -1..0 }", "nobody gets a shot"),
        ("fleet { boat: line 1, count 9 * player }", "The fleet of player 1 cannot be placed"),
        ("shots { players: 3 }  rule r: goes_first", "fleet of players 1 and 2 cannot be placed"),
        ("fleet { boat: line 1, count player }  shots { sinks: ship in tug }", "defeats player 1"),
        ("shots { players: 3  defeat: player < 2 and tug.sunk }", "player 2 could defeat nobody"),
    ],
)
def test_every_player_must_have_a_layout_and_a_chance(tmp_path, text, reason):
    (tmp_path / "pond.rules").write_text(POND)
    (tmp_path / "table.rules").write_text(f"ruleset table extends pond {text}")
    found = by_name(fleetrules.load("pond", paths=[tmp_path]))["table"]
    assert (found.fits, reason in found.reason) == (not reason, True)


def test_the_house_rules_of_the_table_fit_classic_unless_they_clash():
    found = by_name(fleetrules.load("classic+three_players"), timeout=0)
    fitting = "aliens dice minelayer one_call random_hint repairs three_players young_captain"
    assert all(found[name].fits for name in fitting.split())
    assert "disagree on how many players there are" in found["two_teams"].reason
