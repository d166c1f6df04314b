import json

import pytest

import fleetrules
from fleetrules.wording import a_kind
from tests.fixtures import house, pad


@pytest.mark.parametrize(
    "phrase",
    [
        "a cruiser",
        "an aircraft_carrier",
        "an Escort",
        "a u_boot",
        "an undersea_boat",
        "a ship of the kind `a`",
        "a ship of the kind `s2`",
    ],
)
def test_a_kind_takes_the_article_that_it_is_spoken_with(phrase):
    assert a_kind(phrase.split()[-1].strip("`")) == phrase


def only_mistake(text):
    with pytest.raises(fleetrules.RuleError) as caught:
        house(f'param margin = 2  region harbour = "A1"\n{text}')
    (found,) = caught.value.diagnostics
    return found


@pytest.mark.parametrize(
    ("text", "offered", "withheld"),
    [
        ("rule a: streak > 1", "`margin`", "`true`"),
        ("rule a: streak", "a condition", "`true`"),
        ("rule a: all(s in submarine for s in ships)", "`cruiser`", "`margin`"),
        ("rule a: all(true for s in harbours)", "`cruiser`", "`harbour`"),
        ("rule a: count(ships) == cruisers", "`margin`", "`cruiser`"),
        ("rule a: overlaps(ships, cel)", "`harbour`", "`cell`"),
        ("region a = boats", "`harbour`", "`boat`"),
        ("board { depth: 3 }", "`height`", "did you mean"),
        ("rule a: all(size > 1 for s in ships)", "write `s.size`", "did you mean"),
    ],
)
def test_a_hint_lists_what_fits_when_nothing_of_the_right_type_is_near(text, offered, withheld):
    hint = only_mistake(text).hint
    assert offered in hint
    assert withheld not in hint
    assert "did you mean" not in hint


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("rule a: margn == count(ships)", "margin"),
        ("rule a: cells(ships & harbor) > 0", "harbour"),
        ("rule a: all(s in Cruisers for s in ships)", "cruiser"),
        ("rule a: True", "true"),
        ('shots { on hit: say "{ship.nmae}" }', "name"),
    ],
)
def test_a_hint_offers_a_near_name_of_the_right_type(text, meant):
    assert only_mistake(text).hint == f"did you mean `{meant}`?"


def test_what_was_expected_is_said_in_words():
    assert only_mistake("rule a: overlaps(ships edge)").message == (
        "unexpected `edge`; expected an operator, `for`, a comma or a closing `)`"
    )


def test_a_message_leaves_the_name_of_the_file_to_its_place():
    clash = 'shots { announce: after  on hit: shoot again  on sunk: say "Sunk" }'
    tests = house(
        'adjacency { touch: never } test "ragged" { board: ["#", ".."] expect: valid }'
        f'test "touching" {{ board: {json.dumps(pad("#", ".#"))} expect: valid }}'
    )
    ragged, touching = (outcome.message for outcome in tests.test())
    assert "adjacency: " in touching
    assert "row 2" in ragged
    assert "<text>" not in only_mistake(clash).message + ragged + touching
