"""The text after the name of a region, a let, a variable, a weapon, a move or an ability."""

import pytest

import fleetrules
from fleetrules.language.formatter import formatted
from fleetrules.spans import Source

WITH_TEXTS = """\
ruleset house
extends classic

region reef "The reef" = "E5:F6"
let intact "Your carrier is afloat" = not own.carrier.sunk

shots {
    repeat: damage
    var coins "Gold \\"coins\\"" = 0
    weapon bomb "Depth charge": shape ["##"], aim reef, if intact
    move sail "Set sail": own, range 2
    ability lay "Lay a mine"
    ability dig "Dig {deep}": uses 1
    ability plain
    on lay: set coins = coins + 1
}
"""
TEXTS = {
    "reef": "The reef",
    "intact": "Your carrier is afloat",
    "coins": 'Gold "coins"',
    "bomb": "Depth charge",
    "sail": "Set sail",
    "lay": "Lay a mine",
    "dig": "Dig {deep}",
}


def test_each_text_is_kept_by_name():
    data = fleetrules.loads(WITH_TEXTS).to_json()
    assert data["texts"] == TEXTS
    tools = [tool for sort in ("weapons", "moves", "abilities") for tool in data["shots"][sort]]
    assert [tool["text"] for tool in tools] == [TEXTS.get(tool["name"], "") for tool in tools]


def test_texts_survive_formatting_and_flattening():
    assert formatted(Source("house.rules", WITH_TEXTS)) == WITH_TEXTS
    assert fleetrules.loads(fleetrules.loads(WITH_TEXTS).source).to_json()["texts"] == TEXTS


@pytest.fixture
def written(tmp_path):
    def write(name, body):
        path = tmp_path / f"{name}.rules"
        path.write_text(f"ruleset {name}\n{body}\n")
        return str(path)

    return write


def test_a_child_replaces_the_text_with_the_declaration(written):
    written("parent", WITH_TEXTS.removeprefix("ruleset house"))
    body = 'extends "parent.rules" drop sail region reef = "A1" shots { var coins "Pearls" = 1 }'
    texts = fleetrules.load(written("child", body)).to_json()["texts"]
    assert texts.keys() == TEXTS.keys() - {"reef", "sail"}
    assert texts["coins"] == "Pearls"


@pytest.mark.parametrize("order", [1, -1])
def test_a_missing_text_is_no_clash(written, order):
    bare = written("bare", "extends classic shots { var coins = 0 }")
    told = written("told", 'extends classic shots { var coins "Coins" = 0 }')
    rules = fleetrules.load("+".join(["classic", *[bare, told][::order]]))
    assert rules.to_json()["texts"] == {"coins": "Coins"}


@pytest.mark.parametrize("other", ['var coins "Pearls" = 0', "var coins = 1"])
def test_another_text_or_value_is_a_clash(written, other):
    first = written("first", 'extends classic shots { var coins "Coins" = 0 }')
    second = written("second", f"extends classic shots {{ {other} }}")
    with pytest.raises(fleetrules.RuleError, match="clashes"):
        fleetrules.load(f"classic+{first}+{second}")


def test_a_text_is_no_difference():
    bare = WITH_TEXTS
    for text in TEXTS.values():
        bare = bare.replace(' "' + text.replace('"', '\\"') + '"', "")
    without = fleetrules.loads(bare)
    assert without.to_json()["texts"] == {}
    found = fleetrules.diff(fleetrules.loads(WITH_TEXTS), without)
    assert found.to_json() == fleetrules.diff(without, without).to_json()


@pytest.mark.parametrize(
    ("statement", "hint"),
    [
        ('shots { weapon bomb: "Depth charge", line 2 }', "between the name and the colon"),
        ('shots { weapon bomb: line 2, named "Depth charge" }', "between the name and the colon"),
        ('shots { ability "Lay a mine" }', "between the name and the colon"),
        ('shots { ability lay "Lay a mine", uses 2 }', "a colon opens the options"),
        ('shots { var coins = 0 "Coins" }', "between the name and the `=`"),
        ('region reef = "A1" "The reef"', "between the name and the `=`"),
        ('region reef "A1"', "put the `=` before it"),
        ('fleet { tug "Tug": line 2 }', "`named "),
    ],
)
def test_a_text_in_the_wrong_place_gets_a_hint(statement, hint):
    with pytest.raises(fleetrules.RuleError) as caught:
        fleetrules.loads(f"ruleset house extends classic\n{statement}")
    (found,) = caught.value.diagnostics
    assert hint in found.hint
