"""`lint` and `diff` on lists, `inherited`, decoys, and what params switch off."""

import pytest

import fleetrules

GAME = """ruleset game
board { width: 4 height: 2 }
fleet { destroyer: line 2 }
shots {
    var n = 0
    per_turn: count(own) + n
    weapon bomb: line 2
    on miss if round > 2: skip turn
    on miss: say "Water"
    on hit: say "Hit", shoot again
    on bomb: set n = 1
}
"""
FILES = {
    "game": GAME,
    "plain": "ruleset plain board { width: 4 height: 2 } fleet { tug: line 2 }",
    "loud": 'ruleset loud extends plain\n\nshots { on hit: say "Boom" }',
    "quiet": "ruleset quiet extends game drop on hit",
    "slip": "ruleset slip extends plain\nfleet { destoyer: line 1 }",
    "near": "ruleset near board { width: 4 height: 2 } fleet { tugs: line 2 }",
    "steady": "ruleset steady extends plain fleet { tug: inherited, fixed }",
    "buoys": "ruleset buoys extends plain fleet { buoy: line 1, decoy }",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in FILES.items():
        (tmp_path / f"{name}.rules").write_text(text)
    return tmp_path


@pytest.fixture
def child(folder):
    def loaded(text, parent="game", **params):
        text = f"ruleset child extends {parent}\n{text}"
        return fleetrules.loads(text, paths=[folder], params=params)

    return loaded


def found(rules, code):
    return [finding for finding in rules.lint() if finding.code == code]


@pytest.mark.parametrize(
    ("lines", "event", "effect"),
    [
        ('on hit: say "Boom"', "hit", "`shoot again`"),
        ('on hit if round > 1: shoot again  on hit: say "Boom"', "hit", "`shoot again`"),
        ('on miss: say "Splash"', "miss", "`skip turn`"),
        ('on bomb: tell "Duck"', "bomb", "`set n = 1`"),
        ("var m = 0  on bomb: set m = 1", "bomb", "`set n = 1`"),
        ('on sunk: say "Sunk"', "sunk", "`shoot again`"),
    ],
)
def test_a_line_that_hides_an_effect(child, lines, event, effect):
    (finding,) = found(child(f"shots {{ {lines} }}"), "hidden")
    assert (finding.rules, finding.file, finding.line) == ([f"on {event}"], "<text>", 2)
    assert effect in finding.message and "game.rules:" in finding.message
    # Each cure that the message offers loads, and is a cure.
    head, _, actions = lines.rpartition(f"on {event}:")
    assert "`inherited`" in finding.message
    assert found(child(f"shots {{ {head} on {event}: inherited, {actions} }}"), "hidden") == []
    assert (f"`drop on {event}`" in finding.message) == (event != "sunk")
    if event != "sunk":
        assert found(child(f"drop on {event} shots {{ {lines} }}"), "hidden") == []


@pytest.mark.parametrize(
    "text",
    [
        'shots { on hit: say "Boom", shoot again 2 }',
        'shots { on hit if round > 1: say "Boom" }',
        'shots { on hit: say "Boom"  also on hit: shoot again }',
        'shots { on miss if round>2: say "Wait", skip turn  on miss: say "Splash" }',
        'shots { on defeat: say "Won" }',
        'drop on hit shots { on sunk: say "Sunk" }',
        'drop bomb shots { weapon bomb: line 1  on bomb: tell "Duck" }',
    ],
)
def test_a_line_that_hides_no_effect(child, text):
    assert found(child(text), "hidden") == []


def test_inherited_is_not_offered_where_it_would_not_load(child):
    (finding,) = found(child('drop bomb shots { announce: after  on hit: say "Hit" }'), "hidden")
    assert "`drop on hit`" in finding.message and "`inherited`" not in finding.message


def test_an_entry_hides_the_games_effects_in_its_own_file(folder, child):
    def hidden(names):
        return found(fleetrules.load(names, paths=[folder]), "hidden")

    (finding,) = hidden("game+loud")
    assert (finding.file, finding.line) == (str(folder / "loud.rules"), 3)
    assert hidden("loud") == hidden("game+loud+quiet") == hidden("game+quiet+loud") == []
    # What a parent has hidden, its child does not hide again.
    assert found(child('shots { on hit: say "Bang" }', "game, loud"), "hidden") == []


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("rule a: any(touches(s, edge) for s in ships)", 1),
        ("claim a: touches(edge, ships)", 1),
        ('shots { on miss if touches(cell, (edge)): say "Shore" }', 1),
        ("let a = touches(ships, edge) claim b: a claim c: not a", 1),
        ("claim a: touches(ships, edge) or touches(tug, edge)", 2),
        ("claim a: overlaps(ships, edge) and touches(ships, corners)", 0),
    ],
)
def test_touching_the_edge(child, text, findings):
    every = found(child(text, "plain"), "misleading")
    assert [(f.line, "`overlaps`" in f.message) for f in every] == [(2, True)] * findings


def test_a_misspelt_kind_that_inherits_or_stands_in_an_entry(child, folder):
    (finding,) = child("fleet { destoyer: inherited, fixed  yacht: inherited }").lint()
    assert (finding.code, finding.rules, finding.line) == ("misspelt", ["destoyer", "destroyer"], 2)
    assert "passed over" in finding.message
    assert child("fleet { destroyers: inherited, fixed  destroyer: inherited }").lint() == []
    assert found(fleetrules.load("near+steady", paths=[folder]), "misspelt") == []
    for rules in (fleetrules.load("game+slip", paths=[folder]), child("", "game, slip")):
        assert [(f.code, f.file, f.line) for f in rules.lint()] == [
            ("misspelt", str(folder / "slip.rules"), 2)
        ]


def test_decoys_under_fire_beside_the_players_own_ships(child):
    (finding,) = child("shots { per_turn: cells(own | decoys) }", "buoys").lint()
    assert "did you mean `own.decoys`" in finding.message


PARAMS = "param on = false  param few = 0, range 0..3  param many = 0  let lit = on and few > 1\n"


@pytest.mark.parametrize(
    ("option", "is_usable"),
    [
        ("if on", True),
        ("if lit and round > 3", True),
        ("if few == 2", True),
        ("if many == 1000", True),
        ("uses few", True),
        ("uses many, if on", True),
        ("if false", False),
        ("if 1 > 2", False),
        ("if few > 3", False),
        ("if on and not on", False),
        ("if lit and few < 2", False),
        ("if on and round < 1", False),
        ("if many > 5 and false", False),
        ("uses 0, if on", False),
        ("uses few // 4", False),
    ],
)
def test_a_weapon_is_reported_only_if_no_values_switch_it_on(child, option, is_usable):
    rules = child(f"{PARAMS} shots {{ weapon ram: line 2, {option} }}", "plain")
    assert [f.rules for f in found(rules, "unreachable")] == ([] if is_usable else [["ram"]])


def test_a_line_that_is_switched_off_earns_no_finding(child):
    text = "param on = false shots { repeat: refuse if on else damage  on miss if on: shoot again }"
    assert child(text, "plain").lint() == []


def shots(a, b):
    return {each.setting: (each.a, each.b) for each in fleetrules.diff(a, b).shots}


def test_diff_shows_what_inherited_comes_to(child):
    lines = """per_turn: 2 * inherited
        on hit: inherited, say "Boom"
        on sunk: inherited, reveal ship
        on miss if goes_first or n > 0: inherited, tell "Missed"
        on bomb: inherited, tell "Duck"
    """
    assert {
        name: b for name, (_, b) in shots(child(""), child(f"shots {{ {lines} }}")).items()
    } == {
        "per_turn": "2 * (count(own) + n)",
        "on hit": 'on hit: shoot again, say "Boom"',
        "on sunk": 'on sunk: shoot again, say "Boom", reveal ship',
        "on miss": "on miss if goes_first or n > 0: (the next line that applies), "
        'tell "Missed"; on miss if round > 2: say "Miss", skip turn; on miss: say "Water"',
        "on bomb": 'on bomb: set n = 1, tell "Duck"',
    }


def test_diff_takes_inherited_for_what_it_stands_for(child):
    kept = 'per_turn: inherited + 1  on hit: inherited, say "Boom"  on bomb: inherited, skip turn'
    again = """per_turn: (count(own) + n) + 1  on hit: say "Boom", shoot again
        on bomb: set n = 1, skip turn"""
    assert shots(child(f"shots {{ {kept} }}"), child(f"shots {{ {again} }}")) == {}


def test_diff_shows_a_let_that_differs(child):
    a, b = (child(f"let more = {n}  shots {{ per_turn: more }}") for n in ("round", "round + n"))
    assert shots(a, b) == {
        "per_turn": ("more (where `more` is `round`)", "more (where `more` is `round + n`)")
    }


READS = 'shots { per_turn: count(own)  on miss: say "{cells(ships & around(cell))}" }'


def test_diff_sees_where_a_decoy_is_left_out(child):
    counted = child("fleet { buoy: line 1 }" + READS, "plain")
    differences = shots(counted, child(READS, "buoys"))
    assert differences.keys() == {"per_turn", "defeat", "score", "on miss"}
    assert all("buoy" in a and "buoy" not in b for a, b in differences.values())


def test_decoys_that_one_side_lacks_are_no_difference_in_shots(child):
    assert shots(child(READS, "plain"), child(READS, "buoys")) == {}


def test_a_decoy_is_not_taken_for_a_ship_whose_shape_has_changed(child):
    changed = child("fleet { tug: line 3  hulk: line 2, decoy }", "plain")
    assert shots(child("", "plain"), changed) == {}
    swapped = child("drop tug fleet { hulk: line 2, decoy  raft: line 1 }", "plain")
    assert shots(child("fleet { raft: line 1 }", "plain"), swapped).keys() == {"defeat", "score"}


def test_diff_counts_what_is_switched_off_as_not_given(child):
    text = """param on = false
    shots { weapon ram: line 2, if on  on ram: skip turn  also on hit if on: skip turn }"""
    off = child(text, "plain")
    assert shots(child("", "plain"), off) == {}
    differences = shots(off, child(text, "plain", on=True))
    assert differences.keys() == {"weapon ram", "on ram", "also on hit"}
    assert "`on` is false" in differences["weapon ram"][0]
