"""Configs, shared params, and the loader for strangers' input."""

from functools import partial

import pytest

from fleetrules import Config, InputError, RuleError, Shelf, format_rules, load

HOUSE = "ruleset house extends russian param side = 9 board { width: side }"


@pytest.fixture
def config(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/house.rules").write_text(HOUSE)
    (tmp_path / "secret.rules").write_text(HOUSE)
    file = tmp_path / "fleetrules.toml"
    file.write_text('ruleset = "house"\npaths = ["rules"]\n[params]\nside = 11')
    return Config.read(file)


@pytest.mark.parametrize("confined", [False, True])
def test_params_outrank_shared_ones_and_those_the_config(config, confined):
    loader = Shelf(config).load if confined else partial(load, config=config)

    def width(name, **params):
        return loader(name, **params).width

    assert width("house") == 11
    assert width("house", shared={"side": 12, "other": 1}) == 12
    assert width("house", shared={"side": 12}, params={"side": 13}) == 13
    assert width("russian", shared={"side": 12}) == 10
    with pytest.raises(InputError, match="ship kind named `side` in russian"):
        width("russian", params={"side": 12})


def test_a_shelf_has_the_configs_rulesets(config):
    shelf = Shelf(config)
    assert (shelf.default, shelf.text("house")) == ("house", HOUSE)
    assert set(shelf.names) - set(Shelf().names) == {"house"}
    assert shelf.loads("ruleset mine extends house").width == 9


def test_a_shelf_leads_to_no_other_file(config, tmp_path):
    shelf, secret = Shelf(config), tmp_path / "secret.rules"
    assert load(str(secret)).name == "house"
    for name in (str(secret), "../secret"):
        for method in (shelf.load, shelf.text):
            with pytest.raises(InputError, match="no ruleset named"):
                method(name)
    with pytest.raises(RuleError, match="not a path") as caught:
        shelf.loads(f'ruleset mine extends "{secret.as_posix()}"', file="upload")
    assert caught.value.diagnostics[0].file == "upload"


def test_a_shelf_keeps_a_ruleset_until_its_file_changes(config, tmp_path):
    shelf = Shelf(config)
    assert shelf.load("house") is shelf.load("house")
    (tmp_path / "rules/house.rules").write_text(HOUSE + " rule")
    with pytest.raises(RuleError) as caught:
        shelf.load("house")
    assert caught.value.diagnostics[0].file == "house.rules"


def test_a_kept_ruleset_does_not_let_a_wrong_param_pass(config):
    shelf = Shelf(config)
    shelf.load("house", params={"side": 12})
    with pytest.raises(InputError, match="whole number"):
        shelf.load("house", params={"side": 12.0})


def test_the_formatter_names_the_file():
    with pytest.raises(RuleError, match="mine.rules:1"):
        format_rules("ruleset", file="mine.rules")
