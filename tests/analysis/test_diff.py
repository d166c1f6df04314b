import pytest

import fleetrules

FLEET = "long: line 2, with cost = 3  short: line 1, with cost = 1"
SCORE = "score: sum(s.cost for s in ships if s.sunk)"


def text(shots="", fleet=FLEET, more="", name="pond", board="width: 4 height: 3"):
    return f"ruleset {name} board {{ {board} }} fleet {{ {fleet} }} {more} shots {{ {shots} }}"


def differences(a, b):
    found = fleetrules.diff(fleetrules.loads(text(**a)), fleetrules.loads(text(**b)))
    return {setting.setting: (setting.a, setting.b) for setting in found.shots}


def test_other_costs_are_a_difference_and_are_shown():
    dearer = FLEET.replace("cost = 3", "cost = 4")
    a, b = differences({"shots": SCORE}, {"shots": SCORE, "fleet": dearer})["score"]
    assert a.endswith("(where `s.cost` is 3 for the long (##), 1 for the short (#))")
    assert b.endswith("(where `s.cost` is 4 for the long (##), 1 for the short (#))")


SWAPPED = {"fleet": "long: line 1, with cost = 3  short: line 2, with cost = 1"}


@pytest.mark.parametrize(
    ("shots", "a", "b", "setting"),
    [
        (SCORE, {}, SWAPPED, "score"),
        ("defeat: all(s.sunk for s in long)", {}, SWAPPED, "defeat"),
        ("on hit if ship in long: skip turn", {}, SWAPPED, "on hit"),
        ('on hit if ship.name == "long": skip turn', {}, SWAPPED, "on hit"),
        ('on sunk: say "{ship.cost}"', {}, {"fleet": FLEET.replace("3", "-3")}, "on sunk"),
        ("per_turn: n * count(own)", {"more": "param n = 1"}, {"more": "param n = 2"}, "per_turn"),
        ("on miss: reveal r", {"more": "region r = edge"}, {"more": 'region r = "A1"'}, "on miss"),
        (
            'on miss: reveal "A1"',
            {},
            {"board": "width: 4 height: 3 origin: bottom_left"},
            "on miss",
        ),
    ],
)
def test_one_text_with_two_meanings(shots, a, b, setting):
    found = differences({"shots": shots} | a, {"shots": shots} | b)
    assert list(found) == [setting]
    assert found[setting][0] != found[setting][1]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ('on hit: say "{1}"', 'on hit: say "{true}"'),
        ('on hit: say "{1}"', r'on hit: say "{\"A1\" | land}"'),
        (r'on hit: say "{\"yes\"}"', r'on hit: say "{\"no\"}"'),
        ('on hit: say "a" on sunk: say "Hit"', 'on hit: say "a"'),
    ],
)
def test_texts_that_are_nearly_alike(a, b):
    assert len(differences({"shots": a}, {"shots": b})) == 1


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (
            {"shots": SCORE},
            {"shots": SCORE.replace("cost", "worth"), "fleet": FLEET.replace("cost", "worth")},
        ),
        (
            {"shots": SCORE},
            {"shots": SCORE, "fleet": "tug: line 1, with cost = 1 barge: line 2, with cost = 3"},
        ),
        ({"shots": SCORE}, {"shots": SCORE, "fleet": FLEET + " extra: line 3, with cost = 9"}),
        (
            {"shots": "defeat: all(s.sunk for s in long)"},
            {
                "shots": "defeat: all(x.sunk for x in barge)",
                "fleet": FLEET.replace("long", "barge"),
            },
        ),
        ({"shots": 'on miss: say "Miss" on sunk: say "Hit"'}, {}),
        (
            {"shots": 'on hit: say "a" on sunk: say "a"'},
            {"shots": 'on hit: say "a" on hit: say "b"'},
        ),
        (
            {"shots": "on hit: reveal edge, reveal ship"},
            {"shots": "on hit: reveal ship, reveal edge"},
        ),
        (
            {"shots": 'on hit: reveal "B2"'},
            {"shots": 'on hit: reveal "B2"', "board": "width: 5 height: 3"},
        ),
    ],
)
def test_two_texts_with_one_meaning(a, b):
    assert differences(a, b) == {}


@pytest.mark.parametrize(
    ("name", "sizes"),
    [("lake", "4×3 in pond and 5×3 in lake"), ("pond", "4×3 in the first and 5×3 in the second")],
)
def test_boards_of_two_sizes(cli, tmp_path, name, sizes):
    (tmp_path / "a.rules").write_text(text())
    (tmp_path / "b.rules").write_text(text(name=name, board="width: 5 height: 3"))
    run = cli("diff", "a.rules", "b.rules")
    (found,) = cli("diff", "a.rules", "b.rules", "--json").objects
    assert (run.status, found["relation"]) == (1, "different")
    assert "compared by position" not in run.out
    for said in (run.out, found["reason"]):
        assert sizes in said
        assert "fleets, adjacency and rules were not compared" in said


@pytest.mark.slow
def test_replies_are_compared_on_a_large_board_too():
    text = (
        "ruleset large board { width: 100 height: 100 } fleet { boat: line 2, count 40 }"
        'adjacency { touch: never } shots { on defeat: say "%s" }'
    )
    found = fleetrules.diff(*(fleetrules.loads(text % word) for word in "xy"), timeout=0)
    assert (found.replies.a, found.replies.b) == ('"x"', '"y"')
