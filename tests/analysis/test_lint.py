from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fleetrules
from tests.fixtures import ROOT, house, straight

PARENT = """
ruleset parent
param margin = 1
region north_bay = "A1"
board { width: 4 height: 4 }
fleet { destroyer: line 2  boat: line 1  raft1: line 1, count 0 }
rule off_the_bay: distance(ships, north_bay) >= margin
shots { weapon torpedo: line 2 }
"""


def found(rules, code):
    return [finding for finding in rules.lint() if finding.code == code]


@pytest.fixture
def child(tmp_path):
    (tmp_path / "parent.rules").write_text(PARENT)
    return lambda text: fleetrules.loads(f"ruleset child extends parent\n{text}", paths=[tmp_path])


def test_a_misspelt_kind_is_asked_about():
    (finding,) = house("fleet { destoyer: line 2 }").lint()
    assert (finding.code, finding.line) == ("misspelt", 2)
    assert "did you mean `destroyer`" in finding.message


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("fleet { Destroyer: line 2 }", ["Destroyer", "destroyer"]),
        ("fleet { distroyor: line 2 }", ["distroyor", "destroyer"]),
        ("fleet { boats: line 1 }", ["boats", "boat"]),
        ("param margni = 2", ["margni", "margin"]),
        ('region northbay = "B1"', ["northbay", "north_bay"]),
        ('region north_bya = "B1"', ["north_bya", "north_bay"]),
        ("rule of_the_bay: true", ["of_the_bay", "off_the_bay"]),
        ("shots { weapon torpeedo: line 3 }", ["torpeedo", "torpedo"]),
    ],
)
def test_a_misspelt_replacement_of_any_sort(child, text, names):
    assert [finding.rules for finding in found(child(text), "misspelt")] == [names]


@pytest.mark.parametrize(
    "text",
    [
        "fleet { destroyer: line 3 }",
        "fleet { destroyer: line 2  destoyer: line 1 }",
        "drop destroyer fleet { destoyer: line 2 }",
        "fleet { boat2: line 1  raft2: line 1  boat_b: line 1 }",
        'region south_bay = "A4"',
        "param boats = 1",
    ],
)
def test_a_name_that_differs_on_purpose(child, text):
    assert found(child(text), "misspelt") == []


SUNK = "count(s for s in ships if s.sunk)"


@pytest.mark.parametrize(
    "defeat",
    [
        "false",
        f"{SUNK} > 10",
        f"{SUNK} == 11",
        "sum(s.hits for s in ships) >= 21",
        "sum(2 * s.size if s.sunk else 0 for s in ships) > 40",
        "any(s.hits > s.size for s in ships)",
        "any(s.sunk for s in ships if s.size == 5)",
        "count(s for s in own if s.sunk) > 10",
        "any(s.sunk and overlaps(s, corners) for s in ships)",
    ],
)
def test_a_defeat_that_no_play_reaches(defeat):
    rules = house(f"rule a: not overlaps(ships, corners)\nshots {{ defeat: {defeat} }}")
    assert [(f.code, f.rules, f.line) for f in rules.lint()] == [("unreachable", ["defeat"], 3)]


@pytest.mark.parametrize(
    "shots",
    [
        f"defeat: {SUNK} == 3",
        f"defeat: {SUNK} >= 10",
        "defeat: all(s.sunk for s in boat) and none(s.hits > 0 for s in cruiser)",
        'defeat: any(s.sunk and inside(s, "J10") for s in ships)',
        f"defeat: {SUNK} > count(s for s in own if s.sunk)",
        'defeat: any(s.sunk and s.name == "boat" and s.vertical for s in ships)',
        "defeat: false  limit: 20",
    ],
)
def test_a_defeat_that_some_play_reaches_or_that_is_left_to_the_score(shots):
    assert house(f"shots {{ {shots} }}").lint() == []


def test_a_defeat_that_the_rules_on_the_fleet_put_out_of_reach():
    points = (ROOT / "examples/points.rules").as_posix()
    rules = house(f"shots {{ defeat: {SUNK} >= 6 }}", f'"{points}"')
    assert [finding.rules for finding in rules.lint()] == [["defeat"]]


def _joined(form, *parts):
    return st.builds(form.format, *parts)


_COMPARE = st.sampled_from(["==", "!=", "<", "<=", ">", ">="])
_SHIP_TRUTHS = st.sampled_from(["s.sunk", "not s.sunk", "s.hits == 1", "s.vertical", "true"])
_SHIP_NUMBERS = st.sampled_from(
    ["s.hits", "-s.hits", "s.size - s.hits", "s.hits * 2", "s.hits % 2", "(1 if s.sunk else -1)"]
)
_LOOP = "{}({} for s in ships if {})"
_NUMBERS = st.one_of(
    st.integers(-1, 3),
    _joined("count(s for s in ships if {})", _SHIP_TRUTHS),
    _joined(_LOOP, st.sampled_from(["sum", "min", "max"]), _SHIP_NUMBERS, _SHIP_TRUTHS),
)
_DEFEATS = st.recursive(
    _joined("{} {} {}", _NUMBERS, _COMPARE, _NUMBERS)
    | _joined(_LOOP, st.sampled_from(["all", "any", "none"]), _SHIP_TRUTHS, _SHIP_TRUTHS),
    lambda inner: st.one_of(
        _joined("not ({})", inner),
        _joined("({}) {} ({})", inner, st.sampled_from(["and", "or", "=="]), inner),
        _joined("({}) if ({}) else ({})", inner, inner, inner),
    ),
    max_leaves=3,
)


@given(_DEFEATS)
def test_no_defeat_that_a_play_meets_is_called_unreachable(defeat):
    rules = straight(2, 2, [2, 1], "anywhere", f"shots {{ defeat: {defeat} }}")
    is_met = any(
        reply.event == "defeat"
        for layout in rules.enumerate()
        for moves in permutations(["A1", "A2", "B1", "B2"], 3)
        for reply in rules.shoot(layout, *moves)
    )
    assert not (is_met and found(rules, "unreachable"))
