"""`inherited`, `decoy`, and params that are conditions or have a range."""

import html

import pytest

import fleetrules
from fleetrules import RuleError
from tests.fixtures import RUSSIAN, house

POND = "ruleset pond board { width: 4 height: 2 } fleet { tug: line 2 }\n"


def pond(text, **params):
    return fleetrules.loads(POND + text, params=params)


def child(tmp_path, parent, text):
    (tmp_path / "pond.rules").write_text(POND + parent)
    rules = fleetrules.loads(f"ruleset child extends pond\n{text}", paths=[tmp_path])
    assert "inherited" not in rules.source or "param inherited" in rules.source or "on " in text
    assert fleetrules.loads(rules.source).source == rules.source
    return rules


@pytest.mark.parametrize(
    ("parent", "text", "block", "key", "value"),
    [
        ("", "board { width: inherited + 1 }", "board", "width", 5),
        ("", 'board { land: inherited | "A1" }', "board", "land", ["A1"]),
        ("board { land: none }", 'board { land: inherited | "A1" }', "board", "land", ["A1"]),
        ('board { land: "B2" }', 'board { land: inherited | "A1" }', "board", "land", ["A1", "B2"]),
        ("", 'board { outline: inherited - "A1" }', "board", "holes", ["A1"]),
        ("board { wrap: down }", "board { wrap: inherited }", "board", "wrap", "down"),
        ("", "board { rows: inherited water: inherited }", "board", "rows", ["1", "2"]),
        ("", "adjacency { gap: inherited + 2 }", "adjacency", "gap", 2),
        ("adjacency { touch: never }", "adjacency { gap: inherited + 1 }", "adjacency", "gap", 2),
        (
            "adjacency { touch: corners }",
            "adjacency { gap: inherited }",
            "adjacency",
            "touch",
            "corners",
        ),
        (
            "adjacency { gap: 2 }",
            "adjacency { touch: never if false else inherited }",
            "adjacency",
            "gap",
            2,
        ),
        (
            "shots { per_turn: 1 + 1 }",
            "shots { per_turn: 2 * inherited }",
            "shots",
            "per_turn",
            "2 * (1 + 1)",
        ),
        ("shots { limit: 5 }", "shots { limit: inherited + 1 }", "shots", "limit", 6),
        (
            "shots { limit: 5 if true else none }",
            "shots { limit: inherited + 1 }",
            "shots",
            "limit",
            6,
        ),
        (
            "adjacency { touch: corners if false else never }",
            "adjacency { gap: inherited + 1 }",
            "adjacency",
            "gap",
            2,
        ),
        (
            "adjacency { touch: corners }",
            "adjacency { gap: 2 if true else inherited }",
            "adjacency",
            "gap",
            2,
        ),
        (
            "adjacency { gap: 2 }",
            "adjacency { touch: corners if false else inherited }",
            "adjacency",
            "gap",
            2,
        ),
        (
            "adjacency { touch: corners }",
            "adjacency { gap: 2 if false else inherited }",
            "adjacency",
            "touch",
            "corners",
        ),
        ("", "shots { limit: 3 if false else inherited }", "shots", "limit", None),
        ("", "shots { equal_turns: not inherited }", "shots", "equal_turns", True),
        ("param inherited = 7", "board { width: inherited }", "board", "width", 7),
        ("", "board { width: inherited } param inherited = 7", "board", "width", 7),
    ],
)
def test_inherited_in_a_setting(tmp_path, parent, text, block, key, value):
    assert child(tmp_path, parent, text).to_json()[block][key] == value


def test_the_inherited_sinks_is_the_default_one():
    rules = pond('fleet { hulk: shape ["#H#"] } shots { sinks: inherited  on sunk: say "Sunk" }')
    replies = rules.shoot("tug A1 B1\nhulk A2 C2", "A1", "B1", "A2", "B2")
    assert [reply.say for reply in replies] == ["Hit", "Sunk", "Hit", "Sunk"]


@pytest.mark.parametrize(
    ("parent", "text", "cause"),
    [
        ("", "shots { limit: inherited + 1 }", "`inherited` is `none` here"),
        ("shots { limit: 5 if false else none }", "shots { limit: inherited + 1 }", "`none` is"),
        ("adjacency { touch: corners }", "adjacency { gap: inherited + 1 }", "`touch: corners`"),
        (
            "shots { defeat: tug.sunk }",
            "shots { defeat: all(inherited for tug in ships) }",
            "would hide",
        ),
        ("", 'shots { on hit: say "a", inherited }', "comes first"),
        ("", "shots { also on hit: inherited }", "`also` line"),
        ("let nowhere = 1", 'board { land: inherited | "A1" }', "word of the language"),
    ],
)
def test_a_misuse_of_inherited(tmp_path, parent, text, cause):
    with pytest.raises(RuleError, match=cause) as caught:
        child(tmp_path, parent, text)
    assert len(caught.value.diagnostics) == 1


@pytest.mark.parametrize(
    ("value", "cause"),
    [("inherited + inherited", "this is past the limit"), ("-(-(inherited))", "this is nested")],
)
def test_a_chain_that_makes_a_value_too_large_is_refused(tmp_path, value, cause):
    (tmp_path / "f0.rules").write_text(POND)
    for n in range(1, 30):
        text = f"ruleset f{n} extends f{n - 1} shots {{ per_turn: {value} }}"
        (tmp_path / f"f{n}.rules").write_text(text)
    with pytest.raises(RuleError, match=f"written out, {cause}"):
        fleetrules.load("f29", paths=[tmp_path])


def test_inherited_as_an_action_keeps_the_effects_and_may_reword():
    rules = house('shots { on hit: inherited, say "Boom!"  on sunk: inherited, skip turn }')
    for each in (rules, fleetrules.loads(rules.source)):
        hit, sunk = each.shoot(RUSSIAN, "A1", "B10")
        assert (hit.say, hit.again, sunk.say, sunk.again, sunk.skip) == (
            "Boom!",
            True,
            "Sunk",
            True,
            True,
        )
        assert sunk.revealed


def test_inherited_falls_back_from_defeat_and_may_find_nothing():
    rules = pond(
        'shots { on defeat: inherited, skip turn  on hit if ship.sunk: say "Down"'
        "  on miss: inherited }"
    )
    replies = rules.shoot(["##..", "...."], "D1", "A1", "B1")
    assert [(r.say, r.skip) for r in replies] == [("Miss", False), ("Hit", False), ("Down", True)]


def test_any_number_of_lines_may_inherit_and_the_first_that_speaks_is_heard():
    lines = (
        f'on hit if round > {n % 2}: inherited, set n = n + 1, say "{n}"' for n in range(1, 1001)
    )
    rules = pond(f"shots {{ var n = 0 {' '.join(lines)} on hit: shoot again }}")
    game = fleetrules.Game(rules, *[["##..", "...."]] * 2)
    assert (game.fire("A1")[0].say, game.view(0).variables, game.turn) == ("2", {"n": 500}, 0)


def test_inherited_as_a_shape_keeps_the_shapes_and_the_options(tmp_path):
    parent = 'fleet { raft: line 2, count 0..2, with cost = 1, with speed = 2, named "Raft" }'
    text = 'fleet { raft: inherited or shape ["#.#"], with cost = 5  yacht: inherited, diagonal }'
    _, raft = child(tmp_path, parent, text).to_json()["fleet"]
    assert (raft["shapes"], raft["max"], raft["name"]) == ([["##"], ["#.#"]], 2, "Raft")
    assert raft["with"] == {"cost": 5, "speed": 2}


MINED = """fleet { mine: line 1, decoy, mark "M" }
shots {
    per_turn: count(own) + 4 * count(own.decoys)
    on hit: say "{count(ships)} {count(decoys)} {cells(ships | decoys)} {ship in ships}"
}"""


def test_a_decoy_is_counted_only_by_name():
    rules, board = pond(MINED), ["##.M", "...."]
    game = fleetrules.Game(rules, board, board)
    assert game.shots_left == 5
    assert [game.fire(cell)[0].say for cell in ("D1", "A1")] == ["1 1 3 false", "1 1 3 true"]
    assert game.scores == (0, 0)
    game.fire("B1")
    assert (game.winner, game.scores) == (0, (1, 0))


def test_decoys_are_suggested_after_own():
    with pytest.raises(RuleError, match="did you mean `decoys`"):
        pond(MINED.replace("own.decoys", "own.decoy"))


def test_a_decoy_is_a_ship_to_all_else():
    rules = pond(MINED + " adjacency { touch: never } rule low: not overlaps(ships, row(2))")
    assert rules.check(["##..", "...M"]).valid
    assert [v.code for v in rules.check(["##M.", "...."]).violations] == ["touch"]
    assert sum(map(sum, rules.heatmap().cells)) == 3 * rules.count().count


def test_there_may_be_no_decoys_but_not_only_decoys():
    assert pond("").prove("count(decoys) == 0").verdict == "holds"
    with pytest.raises(RuleError, match="only decoys"):
        fleetrules.loads("ruleset a fleet { mine: line 1, decoy }")


@pytest.mark.parametrize(
    ("shots", "kinds"),
    [
        ("defeat: tug.sunk", {"tug"}),
        ("defeat: tug.sunk and mine.sunk", {"tug", "mine"}),
        ("limit: 3 defeat: false score: sum(s.hits for s in decoys)", {"tug", "mine"}),
    ],
)
def test_a_decoy_is_worth_a_shot_only_where_it_may_decide_the_game(shots, kinds):
    rules = pond(f"fleet {{ mine: line 1, decoy }} shots {{ {shots} }}")
    view = fleetrules.Game(rules, *[["AA.B", "...."]] * 2).view(0)
    assert {ship.kind for ship in view.ships_at("A1")} == kinds


def test_a_printed_page_says_which_rules_count_decoys_and_uses_its_own_labels(tmp_path):
    parent = """fleet { mine: line 1, decoy } param calm = true
    rule dry "Nothing on A1": not overlaps(ships | decoys, "A1")
    rule low: not overlaps(ships, "D1")"""
    sheet = child(tmp_path, parent, "board { origin: bottom_left }").suite(2, 1).files()
    page = html.unescape(sheet["sheet.html"])
    assert "child with calm=true" in page
    assert "1 × mine, a decoy" in page
    assert "Nothing on A1. No ship or mine lies on A2." in page
    assert "does not lie on D2.</li>" in page


SWITCHES = """param held "Answer when all shots are in" = false
param rafts "Rafts for each player" = 1, range 0..3
fleet { raft: line 1, count rafts if held else 0..1 }
shots {
    announce: after if held else each
    equal_turns: held
    on hit if not held and ship.size > 1: shoot again
    weapon ram: covers ray(cell, right, ships), if not held
    also on hit if ram: strike ship
    move sail: own, if held and rafts > 2
}"""


@pytest.mark.parametrize(("held", "announce", "fewest"), [(False, "each", 0), (True, "after", 1)])
def test_a_param_switches_settings_lines_and_weapons(held, announce, fewest):
    rules = pond(SWITCHES, held=held)
    shown = rules.to_json()
    assert (shown["shots"]["announce"], shown["shots"]["equal_turns"]) == (announce, held)
    assert (shown["fleet"][1]["min"], shown["params"]) == (fewest, {"held": held, "rafts": 1})
    game = fleetrules.Game(rules, *[["AA..", "B..."]] * 2)
    assert ("ram" in game.view(0).weapons) != held
    assert game.view(0).ship_moves == {}
    game.fire("A1")
    assert game.turn == held
    assert rules.count(given=game.view(0)).count > 0
    assert rules.lint() == []
    assert fleetrules.format_rules(rules.source) == rules.source


def test_what_a_param_switches_on_is_checked():
    with pytest.raises(RuleError, match="a move needs `repeat: damage`"):
        pond(SWITCHES, held=True, rafts=3)


@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"rafts": 4}, "`rafts` (Rafts for each player) must be a whole number from 0 to 3, not 4"),
        ({"rafts": True}, "from 0 to 3, not true"),
        ({"held": 1}, "`held` (Answer when all shots are in) must be true or false, not 1"),
        ({"held": "no"}, 'must be true or false, not "no"'),
    ],
)
def test_a_wrong_value_is_refused_in_the_params_own_words(params, message):
    with pytest.raises(RuleError) as caught:
        pond(SWITCHES, **params)
    (found,) = caught.value.diagnostics
    assert found.message.endswith(message)
    assert found.hint.startswith("the param is on <text>:")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("param n = 9, range 0..5", "from 0 to 5, not 9"),
        ("param n = true, range 0..1", "has no range"),
        ("param n = 1, range 5..0", "is empty"),
        ("param n = 1, range 0..2 + 3", "two whole numbers"),
        ("param b = true board { wrap: both if b else acros }", "did you mean `across`"),
        ("shots { announce: after if goes_first else each }", "only numbers and params"),
    ],
)
def test_a_mistake_in_a_param_or_a_choice(text, cause):
    with pytest.raises(RuleError, match=cause):
        pond(text)
