from pathlib import Path

import pytest

import fleetrules

HOUSE = "ruleset house extends russian param margin = 9 board { width: margin }"


def chosen(cli, *arguments):
    run = cli("rules", "show", "--json", *arguments)
    return run.err or (run.objects[0]["name"], run.objects[0]["board"]["width"])


def test_the_order_of_choosing(cli, monkeypatch):
    assert chosen(cli) == ("classic", 10)
    Path("pyproject.toml").write_text('[tool.fleetrules]\nruleset = "german"')
    assert chosen(cli) == ("german", 10)
    Path("house.rules").write_text(HOUSE)
    Path("fleetrules.toml").write_text(
        'ruleset = "house.rules"\r\n[params]\r\nmargin = 11', "utf-8-sig"
    )
    Path("below").mkdir()
    Path("below/pyproject.toml").write_text('[project]\nname = "other"')
    monkeypatch.chdir("below")
    assert chosen(cli) == ("house", 11)
    assert fleetrules.load().width == 11
    assert chosen(cli, "--set", "margin=12") == ("house", 12)
    assert chosen(cli, "--config", "../pyproject.toml") == ("german", 10)
    monkeypatch.setenv("FLEETRULES_RULESET", "planes")
    assert chosen(cli) == ("planes", 10)
    assert chosen(cli, "-r", "salvo") == ("salvo", 10)


def test_the_variable_may_be_empty_or_in_lower_case(cli, monkeypatch):
    monkeypatch.setenv("FLEETRULES_RULESET", "")
    assert chosen(cli) == ("classic", 10)
    monkeypatch.setenv("fleetrules_ruleset", "planes")
    assert chosen(cli) == ("planes", 10)


def test_paths_come_before_the_built_ins(cli):
    Path("rules").mkdir()
    Path("rules/russian.rules").write_text(HOUSE)
    Path("fleetrules.toml").write_text('paths = ["rules"]')
    assert chosen(cli, "russian") == ("house", 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('rulset = "russian"', "unknown key `rulset`; did you mean `ruleset`?"),
        ("ruleset = russian", "not valid TOML"),
        ("ruleset = 3", "`ruleset` is a name or a path in quotes, or a list"),
        ('ruleset = ["classic", 3]', "`ruleset` is a name or a path in quotes, or a list"),
        ('ruleset = "rusian"', "fleetrules.toml: no ruleset named `rusian`"),
        ('paths = ["nowhere"]', "no folder"),
        ('ruleset = "openspiel"\n[params]\nwidht = 3', "did you mean `width`?"),
        ('[params]\nruleset = "russian"', "goes above [params]"),
        ('ruleset = "russian"\n[tool.fleetrules]\npaths = []', "unknown key `tool`"),
    ],
)
def test_a_mistake_is_named(cli, text, message):
    Path("fleetrules.toml").write_text(text)
    assert message in chosen(cli)
