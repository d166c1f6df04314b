import pytest

import fleetrules
from tests.fixtures import BUILT_INS, EXAMPLES, RUSSIAN, house, load, swept


def write(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.rules").write_text(f"ruleset {name} {text}", encoding="utf-8")
    return fleetrules.load(folder / f"{name}.rules")


def test_a_kind_replaces_its_parents_in_place():
    fleet = house("fleet { raft: line 1 cruiser: line 5 } drop destroyer").to_json()["fleet"]
    assert [(kind["kind"], kind["max"]) for kind in fleet] == [
        ("battleship", 1),
        ("cruiser", 1),
        ("boat", 4),
        ("raft", 1),
    ]


def test_gap_and_touch_replace_each_other():
    assert house("adjacency { gap: 0 }").to_json()["adjacency"] == {"touch": "anywhere", "gap": 0}


def test_a_childs_lines_come_first_and_can_be_dropped():
    child = house('drop on sunk shots { on hit if ship.size == 4: say "Big" }')
    assert [reply.say for reply in child.shoot(RUSSIAN, "A1", "A3", "B10")] == ["Big", "Hit", "Hit"]


def test_tests_and_claims_are_not_inherited():
    assert load("russian").test()
    assert house("").test() == []


def test_a_place_keeps_the_labels_of_its_own_file(tmp_path):
    child = write(
        tmp_path,
        parent='board { width: 3 height: 3 origin: bottom_left land: "A1:B1" } fleet { a: line 1 }',
        child='extends "parent.rules" board { height: 4 columns: "XYZ" origin: top_left }',
    )
    for rules in (child, fleetrules.loads(child.source)):
        assert rules.to_json()["board"]["land"] == ["X4", "Y4"]
        assert rules.heatmap().cells[3] == [0, 0, 1]


def test_params_reach_sizes_and_survive_show():
    rules = fleetrules.load("openspiel", params={"width": 6})
    assert rules.width == fleetrules.loads(rules.source).width == 6
    with pytest.raises(fleetrules.InputError, match="did you mean `width`"):
        fleetrules.load("openspiel", params={"widht": 6})


def test_a_cycle_shows_its_chain(tmp_path):
    with pytest.raises(fleetrules.RuleError, match=r"b.rules -> \S*a.rules -> \S*b.rules"):
        write(tmp_path, a='extends "b.rules"', b='extends "a.rules"')


def test_the_longest_chain(tmp_path):
    files = {"f0": "fleet { a: line 1 }"} | {
        f"f{n}": f'extends "f{n - 1}.rules"' for n in range(1, 33)
    }
    assert write(tmp_path, **files).name == "f32"
    with pytest.raises(fleetrules.RuleError, match="limit of 32"):
        write(tmp_path, f33='extends "f32.rules"')


def test_a_file_may_shadow_the_built_in_that_it_extends(tmp_path):
    write(tmp_path, russian="extends russian board { width: 12 }")
    assert fleetrules.load("russian", paths=[tmp_path]).width == 12
    assert fleetrules.load("codeforces", paths=[tmp_path]).width == 10


def test_a_rule_file_as_windows_saves_it(tmp_path):
    text = load("morskoy_boy").source
    path = tmp_path / "saved.rules"
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert fleetrules.load(path).source == text
    path.write_text(text, encoding="cp1251")
    with pytest.raises(fleetrules.InputError, match="saved.rules:1: this is not UTF-8"):
        fleetrules.load(path)


def test_keywords_can_name_kinds():
    rules = house(
        "fleet { test: line 1, count 0 shape # odd\n : line 1, count 0 }"
        "rule order: count(test) == 0"
    )
    assert rules.check(RUSSIAN).valid


@pytest.mark.parametrize("name", swept([*BUILT_INS, *EXAMPLES]))
def test_each_shipped_ruleset_passes_its_tests_and_shows_as_itself(name):
    rules = load(name)
    shown = fleetrules.loads(rules.source)
    assert {outcome.verdict for outcome in rules.test() + shown.test()} == {"passed"}
    assert rules.lint() == []
    found = fleetrules.diff(rules, shown)
    assert (found.relation, found.shots, found.replies) == ("equivalent", [], None)
