"""`Rules.to_json` reads as the ruleset's source does, whatever files it was made from."""

import copy

import pytest

import fleetrules

CHILD = """
ruleset child extends classic
param extra = 1
board { origin: bottom_left }
fleet { boat: line 1, with depth = 2 }
rule short: (cells(ships)>=3)
rule long: LONG
shots {
    per_turn: inherited+extra
    weapon probe: covers row(1), aim edge, if (extra>0)
}
""".replace("LONG", " and ".join(["cells(ships)>=3"] * 7))


def test_expressions_are_printed_as_in_the_source():
    found = fleetrules.loads(CHILD, params={"extra": 2}).to_json()
    short, long = (rule["expression"] for rule in found["rules"])
    assert (short, long) == ("cells(ships) >= 3", "\n    and ".join(["cells(ships) >= 3"] * 7))
    shots, (probe,) = found["shots"], found["shots"]["weapons"]
    assert (shots["per_turn"], shots["reach"]) == ("1 + extra", None)
    assert (probe["covers"], probe["aim"], probe["if"]) == ("row(1)", "edge", "extra > 0")
    assert found == fleetrules.loads(found["source"]).to_json()


def test_a_parents_places_have_the_childs_labels(tmp_path):
    (tmp_path / "up.rules").write_text('ruleset up extends classic rule r: overlaps(ships, "A1")')
    child = tmp_path / "down.rules"
    child.write_text('ruleset down extends "up.rules" board { origin: bottom_left }')
    assert fleetrules.load(child).to_json()["rules"][0]["expression"] == 'overlaps(ships, "J1")'


def test_no_text_is_parsed(monkeypatch):
    rules = fleetrules.loads(CHILD, params={"extra": 3})
    monkeypatch.setattr("fleetrules.language.extends.read", pytest.fail)
    assert rules.to_json()["params"]["extra"] == 3


def test_changing_the_result_leaves_the_rules_alone():
    def empty(value):
        if isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                empty(part)
            value.clear()

    rules = fleetrules.loads(CHILD)
    before = copy.deepcopy(rules.to_json())
    empty(rules.to_json())
    assert rules.to_json() == before
