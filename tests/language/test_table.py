"""Players, teams, abilities, rolls, repairs and `theirs`: how they load, combine and fail."""

import pytest

import fleetrules
from fleetrules.language.formatter import formatted
from fleetrules.model.terms import Theirs
from fleetrules.spans import Source
from tests.language.loading import assert_one, loaded, ruleset_of

WHOLE = """\
ruleset t
extends classic

shots {
    players: 4
    teams: 2
    target: all
    var mined = nowhere
    var die = 1
    # It has no options.
    ability mend  # Nor a colon.
    per_turn: die
    ability lay: aim everywhere - own, uses 2, if round > 1
    on lay: set mined = mined | cell
    on mend: repair own, roll mined in edge - own
    on turn: roll die in -1..die + 5, say "{player} rolled {die}"
    on miss if overlaps(cell, theirs.mined): skip turn
}

test "rolls" {
    board: [
        "#",
    ]
    player: 3
    rolls: ["b2", "C3"]
    check: die > 0
}
"""


def test_each_word_reaches_the_model():
    ruleset = fleetrules.loads(WHOLE)._compiled.ruleset
    shots, (test,) = ruleset.shots, ruleset.tests
    assert (shots.players, shots.teams, shots.target) == (4, 2, "all")
    assert [(a.name, a.uses, bool(a.aim), bool(a.condition)) for a in shots.abilities] == [
        ("mend", None, False, False),
        ("lay", 2, True, True),
    ]
    rolls = [(a.variable, [term.span.text for term in a.terms]) for a in shots.actions("roll")]
    assert rolls == [("mined", ["edge - own"]), ("die", ["-1", "die + 5"])]
    assert [action.span.text for action in shots.actions("repair")] == ["repair own"]
    parts = [part for term in shots.terms() for part in term.walk()]
    assert [part.name for part in parts if isinstance(part, Theirs)] == ["mined"]
    assert (test.player, test.rolls) == (3, ("B2", "C3"))


def test_it_is_formatted_as_it_stands_and_from_one_line():
    assert formatted(Source("t", WHOLE)) == WHOLE
    lines = [line.partition("  # ")[0] for line in WHOLE.split("\n") if "# It" not in line]
    assert formatted(Source("t", " ".join(lines))) == "\n".join(lines)


def test_its_flat_source_means_the_same():
    rules = fleetrules.loads(WHOLE)
    shown = rules.to_json()
    assert fleetrules.loads(rules.source).to_json() == shown
    assert [shown["shots"][name] for name in ("players", "teams", "target")] == [4, 2, "all"]
    assert shown["shots"]["abilities"] == [
        {"name": "mend", "text": "", "uses": None, "aim": None, "if": None},
        {"name": "lay", "text": "", "uses": 2, "aim": "everywhere - own", "if": "round > 1"},
    ]


WORDS = "player players teams target ability roll rolls repair theirs next chosen"
USES = {
    "kind": "fleet { X: line 2 } rule r: X.vertical shots { on hit if own.X.sunk: reveal X }",
    "var": "shots { var X = 1 per_turn: X on hit: set X = X + 1, roll X in X..X on miss: win }",
    "let": "let X = carrier rule r: X.size > 1",
    "param": "param X = 2 fleet { b: line X, count X } shots { limit: X weapon w: line X }",
    "loop": "rule r: all(X.size > 1 for X in ships)",
    "weapon": "shots { weapon X: line 2 on X: win on miss if X: lose }",
    "ability": "shots { ability X on X: win ability b: uses 1 on miss if X: lose }",
}


@pytest.mark.parametrize("use", USES)
def test_no_new_word_is_reserved(use):
    expected = loaded(USES[use].replace("X", "zzz")).source
    for word in WORDS.split():
        assert loaded(USES[use].replace("X", word)).source == expected.replace("zzz", word)


def test_a_child_cannot_take_the_word_theirs_from_its_parent(tmp_path):
    parent = "ruleset a extends classic shots { var size = 1 per_turn: theirs.size }"
    (tmp_path / "a.rules").write_text(parent)
    (tmp_path / "b.rules").write_text('ruleset b extends "a.rules" fleet { theirs: line 1 }')
    with pytest.raises(fleetrules.RuleError, match="`theirs` is a word of the language"):
        fleetrules.load(tmp_path / "b.rules")


# Combining.


@pytest.mark.parametrize(
    ("settings", "params", "expected"),
    [
        ("", {}, (2, 2, "chosen")),
        ("", {"players": 5, "target": "next"}, (5, 5, "next")),
        ("players: inherited + 1", {}, (3, 3, "chosen")),
        ("players: 3 teams: inherited", {"players": 4}, (4, 4, "chosen")),
        ("teams: inherited // 2 players: 2 + 4", {}, (6, 3, "chosen")),
        ("players: 4 teams: 2 target: all", {"teams": 4, "target": "chosen"}, (4, 4, "chosen")),
    ],
)
def test_the_table_from_files_and_from_outside(settings, params, expected):
    rules = loaded(f"shots {{ {settings} }}", **params)
    for each in (rules, fleetrules.loads(rules.source)):
        shots = each.to_json()["shots"]
        assert (shots["players"], shots["teams"], shots["target"]) == expected


def test_a_key_is_a_param_or_else_a_setting_or_else_a_kind():
    found = ruleset_of("param players = 1", players=3)
    assert (found.params, found.shots.players) == ({"players": 3}, 2)
    found = ruleset_of("fleet { players: line 1 }", players=3)
    assert (found.kinds[-1].most, found.shots.players) == (1, 3)
    found = ruleset_of("fleet { target: line 1 }", target=3)
    assert (found.kinds[-1].most, found.layout_settings) == (3, ("target=3",))
    assert ruleset_of("fleet { target: line 1 }", target="all").shots.target == "all"


@pytest.fixture
def listed(tmp_path):
    def load(*entries):
        for name, text in zip("abc", entries, strict=False):
            (tmp_path / f"{name}.rules").write_text(f"ruleset {name} {text}")
        paths = [tmp_path / f"{name}.rules" for name in "abc"[: len(entries)]]
        return fleetrules.load(["classic", *paths])

    return load


MEND = "extends classic shots { ability mend: uses 1 on mend: repair own }"


def test_dropping_an_ability_drops_its_lines(listed):
    kept = listed(MEND, 'extends "a.rules" drop on mend').to_json()["shots"]
    assert (len(kept["abilities"]), "repair" in str(kept["on"])) == (1, False)
    assert "mend" not in listed(MEND, 'extends "a.rules" drop mend').source


@pytest.mark.parametrize(
    ("first", "second", "cause"),
    [
        ("ability mend", "ability mend: uses 2", "`a` clashes with `b`.* of `mend`"),
        ("players: 3", "players: 4", "`a` clashes with `b`.* of `players`"),
        ("players: 3", "equal_turns: true", "`b` does not fit `classic` with `a`: `equal_turns`"),
        ("announce: after", "on hit: repair own", "`b` does not fit `classic` with `a`: `repair`"),
    ],
)
def test_entries_that_do_not_go_together_are_named(listed, first, second, cause):
    with pytest.raises(fleetrules.RuleError, match=cause):
        listed(*(f"extends classic shots {{ {text} }}" for text in (first, second)))


def test_a_setting_that_spoils_the_table_is_named():
    with pytest.raises(fleetrules.RuleError, match="with `players = 2`: `teams` is 3"):
        loaded("shots { players: 6 teams: 3 }", players=2)


def test_a_line_that_hides_a_roll_or_a_repair_is_noted(listed):
    parent = "extends classic shots { var n = 0 var m = 0 on turn: roll n in 1..6, repair own }"
    for actions, lost in [("roll m in 1..6", ["roll", "repair"]), ("set n = 1", ["repair"])]:
        rules = listed(parent, f'extends "a.rules" shots {{ on turn: {actions} }}')
        (hiding,) = rules._compiled.ruleset.hidings
        assert [effect.word for effect in hiding.effects] == lost


# Mistakes.

VARS = "var n = 0 var m = 0 var p = nowhere var b = true"


@pytest.mark.parametrize(
    ("entries", "at", "cause"),
    [
        ("players: 7", "7", "from 2 to 6"),
        ("players: 1 teams: 2", "1", "from 2 to 6"),
        ("teams: 1", "1", "at least 2 teams"),
        ("players: 3 teams: 4", "4", "more than the 3 players"),
        ("players: 3 equal_turns: true", "equal_turns: true", "two players only"),
        ("player: 3 teams: 3", "player", "did you mean `players`"),
        ("target: al", "al", "did you mean `all`"),
        ("per_turn: players", "players", "add `param players"),
        ("reach: theirs.p", "theirs.p", "a refused move"),
        ("weapon w: line 1, aim theirs.p", "theirs.p", "a refused move"),
        ("ability a: if theirs.b", "theirs.b", "a refused move"),
        ("ability a: aim ships", "ships", "a refused move"),
        ("repeat: damage move v: own, if theirs.b", "theirs.b", "a refused move"),
        ("sinks: theirs.b", "theirs.b", "only `ship` and constants"),
        ("var k = theirs.n", "theirs.n", "a constant"),
        ("per_turn: theirs.nn", "nn", "no variable named `nn`"),
        ("per_turn: count(theirs.carrier)", "carrier", "`carrier` alone"),
        ("per_turn: theirs", "theirs", "`theirs.NAME`"),
        ("per_turn: their.n", "their", "did you mean `theirs`"),
        ("per_turn: own.n", "n", "`n` alone"),
        ("on turn: set theirs.n = 1", ".", "only their own variables"),
        ("on turn: roll n in edge", "edge", "var n = nowhere"),
        ("on turn: roll p in 1..6", "1..6", "holds a place"),
        ("on turn: roll b in 0..1", "b", "holds a condition"),
        ("on turn: roll carrier in 0..1", "carrier", "only a `var` can be rolled"),
        ("on turn: roll n in 6..1", "roll n in 6..1", "is empty"),
        ("on turn: roll n in 1..999999999999999999 + 1", "999999999999999999 + 1", "18 digits"),
        ("on turn: roll n = 1..6", "=", "`roll NAME in 1..6`"),
        ("on turn: roll n in 1 to 6", "to", "`roll NAME in 1..6`"),
        ("on turn: set n = 1..6", "..", "`roll NAME in 1..6`"),
        ("on turn: set n = roll(1, 6)", "roll", "is an action"),
        ("on turn: roll n in 1..6 if b else 1..4", "if", "choose an end"),
        ("on turn: repair 1", "1", "expected a place"),
        ("on turn: repair: own", ":", "no colon"),
        ("on turn: repiar own", "repiar", "did you mean `repair`"),
        ("abilty a", "abilty", "did you mean `ability`"),
        ("ability a:", ":", "has no colon"),
        ("ability a, uses 2", "uses", "a colon opens"),
        ("ability a: scan", "scan", "strikes nothing"),
        ("ability a: uses 1, uses 2", "uses 2", "given twice"),
        ("ability b2", "b2", "is a cell"),
        ("ability a on a: reveal cell", "cell", "without `aim`"),
        ("ability a on a if a: reveal edge | area", "area", "without `aim`"),
    ],
)
def test_a_mistake_in_shots(entries, at, cause):
    assert_one(f"shots {{\n{VARS}\n{entries}\n}}", at, cause)


@pytest.mark.parametrize(
    ("text", "at", "cause"),
    [
        ("rule r: theirs.b", "theirs.b", "belongs in `shots`"),
        ("let x = theirs.b\nrule r: x", "x", "made from `theirs.b`"),
        ("let x = theirs.p\nshots { reach: edge - x }", "x", "made from `theirs.p`"),
        ("let x = around(area)\nshots { ability a on a: reveal x }", "x", "made from `area`"),
        ('test "t" { board: ["#"] player: 2 expect: valid }', "2", "from 0 to 1"),
        ('test "t" { board: ["#"] player: 0 }', '"t"', "expects nothing"),
        ('test "t" { board: ["#"] rolls: 1 expect: valid }', "1", "a list"),
        ('test "t" { board: ["#"] rolls: [1, true] expect: valid }', "true", "a condition"),
        ('test "t" { board: ["#"] rolls: ["A1:A2"] expect: valid }', '"A1:A2"', "2 cells"),
        ('test "t" { board: ["#"] rolls: ["Z9"] expect: valid }', '"Z9"', "not on the board"),
    ],
)
def test_a_mistake_elsewhere(text, at, cause):
    assert_one(f"shots {{ {VARS} }}\n{text}", at, cause)


def held(lines):
    tools = "ability a: aim own weapon w: line 1"
    return f"param live = false shots {{\nannounce: after {VARS} {tools}\n{lines}\n}}"


@pytest.mark.parametrize(
    ("lines", "at", "cause"),
    [
        ("on w: roll n in 1..6", "roll n in 1..6", "`roll` in `on w`"),
        ("on miss: repair own", "repair own", "`repair` in `on miss`"),
        ("weapon v: covers theirs.p", "covers theirs.p", "a variable of the player under fire"),
        ("on a: set n = cells(ships)", "ships", "the ships under fire"),
        ("on a if theirs.b: roll n in 1..6", "theirs.b", "a variable of the player under fire"),
        ("on a: repair own, reveal carrier", "carrier", "the ships under fire"),
        ("on w: repair ships", "ships", "`repair` in `on w`"),
        ('on a if carrier.sunk: say "x"\non a: set n = 1', "carrier", "`set` in `on a`"),
        ("on hit: set n = 1\non a: roll m in 0..n", "n", "a held reply can change"),
        ("on hit: roll p in edge\non w: repair p", "p", "a held reply can change"),
        ('on hit: set b = true\non a if b: say "x"\non a: repair own', "b", "a held reply"),
        ("on hit: set n = 1\nability c on c: set m = n\non a: roll m in m..9", "m", "a held reply"),
        (
            'on hit: set b = true\nability c on c if b: say "x" on c: set p = edge\non a: repair p',
            "p",
            "a held reply can change",
        ),
    ],
)
def test_what_would_give_a_held_reply_away(lines, at, cause):
    assert_one(held(lines), at, cause)
    assert ruleset_of(held(lines), announce="each").shots.announce == "each"


@pytest.mark.parametrize(
    "lines",
    [
        "on a: set p = p | cell, roll n in 1..6, repair cell",
        "on hit: roll n in 1..6 on a: set m = n",
        "on hit: set n = 1 on turn: set m = n, roll n in 0..cells(ships) on a: roll m in 0..m",
        'on a: set n = 1 also on a if theirs.b: say "{cells(ships)}"',
        "on w: repair own on turn: repair ships",
        "on a if live: set n = cells(ships), roll n in 1..0",
        "ability c: if live on c: set n = cells(ships), shoot again on miss if c: repair own",
    ],
)
def test_what_gives_nothing_away_or_is_switched_off(lines):
    assert ruleset_of(held(lines)).shots.announce == "after"


def test_the_limit_on_a_move_counts_every_sea_that_it_strikes():
    text = """
    board { width: 100 height: 100 }
    shots {
        players: 6
        on hit if any(overlaps(r, cell) for r in rows for s in ships): strike edge
    }"""
    assert ruleset_of(text).shots.players == ruleset_of(text, target="next").shots.players == 6
    with pytest.raises(fleetrules.RuleError, match="every cell of 5 seas"):
        loaded(text, target="all")
