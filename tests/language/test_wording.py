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
        'a ship of the kind "a"',
        'a ship of the kind "s2"',
    ],
)
def test_a_kind_takes_the_article_that_it_is_spoken_with(phrase):
    assert a_kind(phrase.split()[-1].strip('"')) == phrase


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
        ("rule a: all(ship.size > 1 for s in ships)", "is `s`", "`ships`"),
        ("rule a: ship.size > 1", "for ship in ships", "did you mean"),
        ("shots { reach: union(s for s in ship) }", "`own`", "`ships`"),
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
        ("rule a: all(s.size > 1 for s in ship)", "ships"),
        ("claim a: count(ship) > 1", "ships"),
        ("rule a: overlaps(ship, edge)", "ships"),
        ("let a = count(pairs(ship))", "ships"),
        ("shots { defeat: all(s.sunk for s in ship) }", "ships"),
        ("shots { on hit if all(s.sunk for s in ship): win }", "ships"),
        ("rule a: all(true for r in row)", "rows"),
        ('shots { on hit: say "{ship.nmae}" }', "name"),
    ],
)
def test_a_hint_offers_a_near_name_of_the_right_type(text, meant):
    assert only_mistake(text).hint == f"did you mean `{meant}`?"


def test_ship_in_a_rule_is_not_sent_to_shots():
    assert "shots" not in only_mistake("rule a: all(s.size > 1 for s in ship)").message


@pytest.mark.parametrize("word", ["adjacency", "touch", "gap"])
@pytest.mark.parametrize(("parent", "keeps_apart"), [("classic", False), ("russian", True)])
def test_dropping_adjacency_cannot_let_ships_overlap(word, parent, keeps_apart):
    with pytest.raises(fleetrules.RuleError) as caught:
        fleetrules.loads(f"ruleset a extends {parent} drop {word}")
    (found,) = caught.value.diagnostics
    assert "ships can never overlap" in found.message
    assert ("touch: anywhere" in found.hint) == keeps_apart


@pytest.mark.parametrize(
    ("word", "cause", "hint"),
    [
        ("fleet", "the block `fleet`", "each kind"),
        ("board", "the block `board`", "`board { width: 8 }`"),
        ("shots", "the block `shots`", "`drop on hit`"),
        ("land", "the setting `land`", "`board { land: none }`"),
        ("per_turn", "the setting `per_turn`", "`shots { per_turn: … }`"),
    ],
)
def test_a_block_or_a_setting_is_changed_and_not_dropped(word, cause, hint):
    found = only_mistake(f"drop {word}")
    assert cause in found.message
    assert hint in found.hint


def test_drop_on_is_advised_only_for_an_event_that_has_lines():
    assert "`drop on hit`" in only_mistake("drop hit").hint
    assert not only_mistake("drop turn").hint


@pytest.mark.parametrize("size", [(3, 2), (5, 2), (4, 3), (2, 1)])
@pytest.mark.parametrize("rows", ['["#...", "...."]', '["0 0 1 0", "0 0 0 0"]'])
@pytest.mark.parametrize("step", ["expect: valid", "expect: breaks fleet", 'shoot "A1": "Hit"'])
def test_a_test_of_a_resized_ruleset_is_said_to_have_the_old_size(size, rows, step):
    width, height = size
    (outcome,) = fleetrules.loads(
        f"ruleset a board {{ width: {width} height: {height} }} fleet {{ raft: line 1 }}"
        f'test "t" {{ board: {rows} {step} }}'
    ).test()
    assert outcome.verdict == "failed"
    assert f"board is 4×2, but the ruleset's size is {width}×{height}" in outcome.message
    assert "label" not in outcome.message


def test_the_shooters_board_has_a_size_too_and_a_wrong_size_may_be_expected():
    own, expected = fleetrules.loads(
        "ruleset a board { width: 2 height: 1 } fleet { raft: line 1 }"
        'test "own" { board: ["#."] own: ["#.."] shoot "A1": "Hit" }'
        'test "expected" { board: ["#.."] expect: breaks board }'
    ).test()
    assert "`own` board is 3×1" in own.message
    assert "label" not in own.message
    assert expected.verdict == "passed"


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
