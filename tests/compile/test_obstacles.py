import pytest

import fleetrules
from tests.fixtures import house

FLAT = "rule flat: all(s.horizontal for s in cruiser)"
UPRIGHT = "rule upright: all(s.vertical for s in ships)"
IDLE = "rule nook: not overlaps(ships, corners) rule few: cells(ships & row(2)) <= 5"


def reason(rules):
    with pytest.raises(fleetrules.Impossible) as caught:
        rules.sample()
    return str(caught.value).removeprefix(f"{rules.name} is impossible: ")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{FLAT} {UPRIGHT}", "the rules `flat` and `upright` leave no room for a cruiser"),
        (f"{FLAT} {IDLE} {UPRIGHT}", "the rules `flat` and `upright` leave no room for a cruiser"),
        (
            f"{IDLE} rule tiny: none(s.size == 2 for s in ships) {FLAT}",
            "the rule `tiny` leaves no room for a destroyer",
        ),
        (
            'rule a: inside(battleship, row(1) | row(2)) rule b: cells(ships & "A1:J1") <= 3'
            " rule c: not overlaps(ships, row(2))",
            "the rules `a`, `b` and `c` leave no room for a battleship",
        ),
        (
            'rule dock: inside(cruiser, "A5:C5")',
            "the rule `dock` leaves only 1 placement for a cruiser, and the fleet needs 2",
        ),
        (
            f"rule many: cells(ships & row(2)) >= 6 {IDLE}",
            "no layout meets the rules `many` and `few` together",
        ),
        (
            f"{FLAT} {IDLE} rule mast: any(s.vertical for s in cruiser)",
            "no layout meets the rules `flat` and `mast` together",
        ),
        (f"{IDLE} rule never: cells(ships) == 3", "no layout meets the rule `never`"),
    ],
)
def test_just_the_rules_at_fault_are_named(text, expected):
    assert reason(house(text)) == expected


@pytest.mark.parametrize(
    ("board", "fleet", "expected"),
    [
        ('land: "A1"', "whale: line 4", "the whale does not fit on a board of 3×1"),
        ('land: "B1"', "escort: line 2", "the land leaves no room for an escort"),
        ('land: "B1"', "a: line 2", 'the land leaves no room for a ship of the kind "a"'),
        (
            "",
            "cruiser: line 3, count 2",
            "a board of 3×1 has only 1 placement for a cruiser, and the fleet needs 2",
        ),
        ("", "a: line 2 b: line 2", "the fleet needs 4 cells, and the board has 3"),
        (
            'land: "A1"',
            "a: line 2 b: line 1, count 1..2",
            "the fleet needs at least 3 cells, and the board has 2 of sea",
        ),
    ],
)
def test_no_rule_is_blamed_for_a_fleet_that_does_not_fit(board, fleet, expected):
    text = f"ruleset x board {{ width: 3 height: 1 {board} }} fleet {{ {fleet} }}"
    assert reason(fleetrules.loads(f"{text} rule r: not overlaps(ships, edge)")) == expected


def test_other_questions_name_the_rules_too():
    rules, names = house(f"{FLAT} {UPRIGHT}"), "`flat` and `upright`"
    assert names in rules.prove("true").reason
    assert names in rules.solve(["?" * 10] * 10).reason
    for ask in (
        lambda: rules.sample(uniform=False),
        lambda: rules.puzzle(),
        lambda: rules.probe(bool),
        lambda: fleetrules.simulate(rules, 1),
    ):
        with pytest.raises(fleetrules.Impossible, match=names):
            ask()


@pytest.mark.parametrize(
    "command", ["count", "heatmap", "enumerate", "sample", "sample --breaking fleet"]
)
def test_each_command_names_the_rules(cli, tmp_path, command):
    (tmp_path / "x.rules").write_text(house(f"{FLAT} {UPRIGHT}").source)
    run = cli(*command.split(), "-r", "x.rules")
    assert run.status == 1
    assert "the rules `flat` and `upright` leave no room" in run.out + run.err
