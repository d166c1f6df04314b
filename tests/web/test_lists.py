"""A game with house rules, and settings, over HTTP."""

import pytest

import fleetrules
from tests.web.matches import OTHER, OWN, Player, playing

LIST = "classic+handicap+mines"
CONFIG = """\
ruleset = ["russian", "private/fog.rules", "sonar"]
paths = ["rules"]

[settings]
width = 12
"""
FOG = """\
ruleset fog "No more than three shots"
extends classic
param held "Answer at the end" = false
shots { limit: 3 }
"""


@pytest.mark.parametrize(
    "ruleset", ["classic+salvo+mines", ["classic", "salvo", "mines"], ["classic + salvo", "mines"]]
)
def test_a_list_in_any_form(server, ruleset):
    expected = fleetrules.load("classic+salvo+mines").to_json()
    assert server.answer("load", ruleset=ruleset) == expected


def test_the_text_of_a_list_extends_its_entries(server):
    shown = server.get("/api/rulesets/small+sonar").json()
    assert (shown["name"], shown["has_settings"]) == ("small_sonar", False)
    assert "extends small, sonar" in shown["text"]
    assert server.answer("load", source=shown["text"])["source"] == shown["source"]


def test_an_unknown_entry_is_named(server):
    response = server.post("count", ruleset="classic+salvo+minse")
    assert response.status_code == 404
    assert "`minse`; did you mean `mines`" in response.json()["message"]


def test_names_with_commas_get_the_list_as_a_hint(server):
    response = server.post("count", ruleset="classic,salvo")
    assert response.status_code == 404
    assert "`classic+salvo`" in response.json()["message"]


def test_a_misfit_is_located_in_the_file_that_wrote_the_line(server):
    refusal = server.post("load", ruleset=["russian", "salvo"]).json()
    first = refusal["diagnostics"][0]
    assert (refusal["error"], first["file"]) == ("rules", "russian.rules")
    assert "`salvo` does not fit `russian`" in first["message"]


@pytest.mark.parametrize(
    "params",
    [{"width": 8, "touch": "never", "cruiser": 0}, {"equal_turns": True}, {"fleet": [4, 2, 2]}],
)
def test_params_take_settings_and_counts(server, params):
    expected = fleetrules.load("classic+sonar", params=params).to_json()
    assert expected != fleetrules.load("classic+sonar").to_json()
    assert server.answer("load", ruleset="classic+sonar", params=params) == expected


def test_a_param_may_be_a_truth(server):
    assert server.answer("load", source=FOG, params={"held": True})["params"]["held"] is True
    refusal = server.post("load", source=FOG, params={"held": 1}).json()
    assert "Answer at the end" in refusal["diagnostics"][0]["message"]


def test_the_sides_of_a_diff_may_be_lists(server):
    sides = {"a": ["small", "sonar"], "b": {"ruleset": "small+sonar", "params": {"width": 4}}}
    assert server.answer("diff", **sides)["relation"] == "equivalent"
    sides = {"a": "small+no_touching", "b": {"ruleset": "small", "params": {"touch": "anywhere"}}}
    assert server.answer("diff", **sides, params={"height": 5})["relation"] == "stricter"


def test_options(server):
    answer = server.answer("options", ruleset="russian+handicap", params={"extra": 2})
    expected = fleetrules.load("russian+handicap", params={"extra": 2}).options().to_json()
    assert answer["params"] == expected["params"]
    rules = {rule["name"]: rule for rule in answer["house_rules"]}
    assert [rules[rule["name"]] for rule in expected["house_rules"]] == expected["house_rules"]
    assert (rules["handicap"]["chosen"], rules["salvo"]["fits"]) == (True, False)
    assert rules["orphan"]["fits"] is False


def test_options_out_of_time_are_unknown(server):
    answer = server.answer("options", ruleset="classic", timeout=1e-9)
    assert {rule["name"]: rule["fits"] for rule in answer["house_rules"]}["mines"] is None


def test_a_match_under_a_list_with_settings(server):
    rules = {"ruleset": ["small", "sonar"], "params": {"limit": 5}}
    first, _ = playing(server, (OWN, OTHER), **rules)
    side = first.move("B3")
    assert (side["ruleset"], "3 near" in str(side["view"])) == ("small_sonar", True)
    assert first.read("/rules")["shots"]["limit"] == 5


@pytest.mark.main_path
def test_a_config_with_a_list_and_settings(start, tmp_path):
    (tmp_path / "fleetrules.toml").write_text(CONFIG)
    (tmp_path / "private/fog.rules").write_text(FOG)
    server = start()
    name = server.get("/api/about").json()["ruleset"]
    assert name == "russian+fog+sonar"
    shown = server.get(f"/api/rulesets/{name}").json()
    assert (shown["board"]["width"], shown["has_settings"]) == (12, True)
    assert "extends russian, fog, sonar" in shown["text"]
    assert server.answer("load", source=shown["text"])["source"] == shown["source"]
    assert {outcome["verdict"] for outcome in server.answer("test", ruleset="sonar")} == {"passed"}
    alone = server.get("/api/rulesets/classic").json()["text"]
    assert alone.endswith("extends classic\n\nboard {\n    width: 12\n}\n")
    refused = server.post("load", ruleset="small", params={"height": 0})
    assert (refused.status_code, tmp_path.name in refused.text) == (422, False)

    made = server.answer("matches", ruleset=name, bot="hunt")
    server.process.terminate()
    server.process.wait()
    (tmp_path / "fleetrules.toml").unlink()
    (tmp_path / "private/fog.rules").unlink()
    player = Player(start(), made["id"], made["token"])
    assert player.place()["state"] == "playing"
    assert player.read("/rules")["source"] == shown["source"]


@pytest.mark.parametrize(
    "settings",
    [
        {"width": 8, "height": 8, "touch": "never", "cruiser": 0},
        {"fleet": [4, 3, 3], "gap": 1},
        {"mine": 4, "limit": 30, "equal_turns": True},
    ],
)
def test_the_text_of_a_list_states_what_the_config_changes(settings):
    shelf = fleetrules.Shelf(fleetrules.Config(settings=settings | {"extra": 3}, ruleset=LIST))
    text = shelf.text(LIST)
    assert "extends classic, handicap, mines" in text
    assert shelf.loads(text).params["extra"] == 3
    assert shelf.loads(text).source == shelf.load(LIST).source
