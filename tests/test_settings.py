"""`[settings]`, `--set` and `params=` change any ruleset without a rule file."""

from pathlib import Path

import pytest

import fleetrules
from tests.fixtures import BUILT_INS, RUSSIAN, swept

SCREEN = """ruleset = ["classic", "salvo", "mines"]

[settings]
width = 8
height = 8
touch = "never"
cruiser = 0
"""


def shown(cli, *arguments):
    run = cli("rules", "show", "--json", *arguments)
    assert run.status == 0, run.err
    return run.objects[0]


def counts(rules):
    return {kind["kind"]: kind["max"] for kind in rules["fleet"]}


def test_a_settings_screen_is_a_config_file(cli):
    Path("fleetrules.toml").write_text(SCREEN)
    rules = shown(cli)
    assert (rules["name"], rules["board"]["width"]) == ("classic_salvo_mines", 8)
    assert (rules["adjacency"]["touch"], counts(rules)["cruiser"], counts(rules)["mine"]) == (
        "never",
        0,
        2,
    )
    assert fleetrules.load().source == rules["source"]
    assert fleetrules.Shelf(fleetrules.Config.read()).default == "classic+salvo+mines"
    assert shown(cli, "--set", "width=9", "--set", "gap=0")["adjacency"]["touch"] == "anywhere"


def test_another_ruleset_skips_the_kinds_that_it_lacks(cli, monkeypatch):
    Path("fleetrules.toml").write_text(SCREEN)
    assert shown(cli, "-r", "planes")["board"]["height"] == 8
    monkeypatch.setenv("FLEETRULES_RULESET", "planes+sonar")
    assert (shown(cli)["name"], shown(cli)["board"]["height"]) == ("planes_sonar", 8)


def test_test_and_judge_leave_the_table_out(cli):
    Path("fleetrules.toml").write_text(SCREEN)
    assert cli("test", "russian").status == 0
    board = "\n".join(RUSSIAN).replace("#", "*").replace(".", "0")
    assert cli("judge", "codeforces", stdin=f"1\n{board}\n").out == "YES\n"


def test_a_list_in_a_config_may_have_paths_from_its_folder(cli, monkeypatch):
    Path("local").mkdir()
    Path("local/fog.rules").write_text("ruleset fog extends classic board { width: 7 }")
    config = Path("fleetrules.toml").resolve()
    monkeypatch.chdir("local")
    for ruleset in ('"russian+local/fog.rules"', '["russian", "local/fog.rules"]'):
        config.write_text(f"ruleset = {ruleset}")
        shelf = fleetrules.Shelf(fleetrules.Config.read())
        assert (shown(cli)["name"], shelf.load(shelf.default).width) == ("russian_fog", 7)
        assert shelf.loads(shelf.text("russian+fog")).width == 7


@pytest.mark.parametrize("value", ["5,4,3,3", "[5, 4, 3, 3]"])
def test_fleet_takes_the_place_of_all_kinds_but_decoys(cli, value):
    Path("a.rules").write_text("ruleset a extends classic fleet { buoy: line 1, decoy }")
    rules = shown(
        cli, "-r", "a.rules", "--set", f"fleet={value}", "--set", "ship4=2", "--set", "carrier=0"
    )
    assert list(counts(rules).items()) == [("ship5", 1), ("ship4", 2), ("ship3", 2), ("buoy", 1)]


@pytest.mark.parametrize("name", swept(BUILT_INS))
def test_every_built_in_takes_settings(name):
    rules = fleetrules.load(
        name, params={"equal_turns": True, "limit": 40, "origin": "bottom_left"}
    )
    assert fleetrules.loads(rules.source).to_json()["shots"]["limit"] == 40


def test_a_smaller_board_keeps_its_first_labels_and_loads_despite_its_claims():
    assert fleetrules.load("morskoy_boy", params={"width": 3}).geometry.columns == list("АБВ")
    assert fleetrules.load("morskoy_boy", params={"width": 12, "columns": "letters"}).width == 12
    text = 'ruleset a extends classic claim far: overlaps(ships, "J10") claim near: true'
    assert fleetrules.loads(text, params={"width": 8}).claims == ["near"]


def test_a_key_is_a_param_if_it_can_be(cli):
    text = "ruleset a param width = 2 param touch = 1 fleet { tug: line width, count touch }"
    rules = fleetrules.loads(text, params={"width": 3, "touch": "never"})
    assert (rules.width, rules.params) == (10, {"width": 3, "touch": 1})
    assert rules.to_json()["adjacency"]["touch"] == "never"
    assert fleetrules.load("classic", shared={"width": 8}).width == 10


def test_a_key_goes_only_to_the_rulesets_that_declare_it():
    def loaded(names, **params):
        return fleetrules.load_all(names, params=params)

    assert [rules.width for rules in loaded(["openspiel", "classic"], width=8)] == [8, 10]
    assert [rules.width for rules in loaded(["russian", "classic"], width=8)] == [8, 8]
    assert counts(loaded(["classic", "russian"], boat=1)[1].to_json())["boat"] == 1
    with pytest.raises(fleetrules.InputError, match="did you mean `width`"):
        loaded(["russian", "classic"], widht=8)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("[settings]\nheight = 8\nwidth = 0  # none", ["the width is 0", "fleetrules.toml:3:1"]),
        ('[settings]\ntouch = "nevr"', ["`touch` takes `anywhere`, `corners` or `never`", ":2:1"]),
        ('[settings]\nwidth = "8"', ['`width` takes a whole number, not "8"']),
        ("[settings]\nfleet = []", ["the lengths of the ships"]),
        ("[settings]\ncruiser = -1", ["must be at least 0", ":2:1"]),
        ("[settings]\ncrusier = 0", ["did you mean `cruiser`?"]),
        ('[settings]\nreach = "A1"', ["no param, setting or ship kind named `reach`"]),
        ('[settings]\nruleset = "russian"', ["goes above [settings]"]),
        ("[params]\nwidth = 8", ["it goes in [settings]"]),
        ('[params]\ntouch = "never"', ["a setting goes in [settings]"]),
        (
            'ruleset = "russian+flagship+salvo"',
            ["clashes with `salvo`", "`salvo` does not fit `russian`"],
        ),
        ("[settings]\nfleet = [5, 4]\ncruiser = 2", ["has taken the place of `cruiser`", ":3:1"]),
        ("width = 8", ["it goes under [settings]"]),
        ("[settings.board]\nwidth = 8", ["go straight under [settings]"]),
        ('[settings]\ntouch = "never"\ngap = 2', ["not both", ":3:1"]),
        (
            'ruleset = "morskoy_boy"\n[settings]\nwidth = 12',
            ["only 10 columns", "also set `columns`"],
        ),
        ("ruleset = []", ["empty list"]),
        ('ruleset = "classic+slavo"', ["did you mean `salvo`?"]),
        (
            'ruleset = "islands"\n[settings]\nheight = 9\nwidth = 6',
            ["with `width = 6`: ", "islands.rules:"],
        ),
        (
            'ruleset = "russian"\n[settings]\nannounce = "after"',
            ['with `announce = "after"`: `shoot again`'],
        ),
    ],
)
def test_a_mistake_is_named_where_it_is(cli, text, parts):
    Path("fleetrules.toml").write_text(text)
    run = cli("rules", "show")
    assert (run.status, [part for part in parts if part not in run.err]) == (2, []), run.err


@pytest.mark.parametrize(
    ("setting", "meant"), [("announce: inherted", "inherited"), ("equal_turns: hled", "held")]
)
def test_a_misspelt_word_of_a_setting(setting, meant):
    with pytest.raises(fleetrules.RuleError, match=f"did you mean `{meant}`"):
        fleetrules.loads(f"ruleset a extends classic param held = true shots {{ {setting} }}")


@pytest.mark.parametrize("side", [8, 12])
def test_torpedoes_set_out_from_the_edge_of_a_board_of_any_size(side):
    rules = fleetrules.load("advanced_mission", params={"width": side, "height": side})
    ships = ["AAAAA", "BBBB", "CCC", "DDD", "EE"]
    board = [row.ljust(side, ".") for row in [*ships, *[""] * (side - 5)]]
    for move, ship in [
        (f"torpedo_row@A{side}", "carrier"),
        (f"torpedo_column@{chr(ord('A') + side - 1)}1", "destroyer"),
    ]:
        assert f"Hit {ship}" in [reply.say for reply in rules.shoot(board, move)]


def test_a_house_rule_is_no_setting():
    with pytest.raises(fleetrules.InputError, match=r"classic\+salvo"):
        fleetrules.load("classic", params={"salvo": True})
