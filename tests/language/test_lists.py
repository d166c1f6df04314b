"""A game and its house rules: which statements stand, and which clash or do not fit."""

import pickle

import pytest

import fleetrules
from fleetrules import RuleError

POND = """board { width: 4 height: 3 } fleet { tug: line 2  boat: line 1 }
shots { on hit: say "Hit", shoot again  on sunk: say "Sunk" }"""
GAMES = ("pond", "other")
BOARD = ["AA..", "....", "B..."]


@pytest.fixture
def listed(tmp_path):
    """Loads a list. Each keyword is a file, which extends `pond` unless it says otherwise."""

    def load(names, params=None, **files):
        for name, text in ({"pond": POND} | files).items():
            parent = "" if text.startswith("extends") or name in GAMES else "extends pond"
            (tmp_path / f"{name}.rules").write_text(f"ruleset {name} {parent}\n{text}")
        return fleetrules.load(names, paths=[tmp_path], params=params)

    return load


def said(rules, *moves):
    return [reply.say for reply in rules.shoot(BOARD, *moves)]


def refusal(load, *arguments, **files):
    with pytest.raises(RuleError) as caught:
        load(*arguments, **files)
    return caught.value.diagnostics


def test_each_form_of_a_list_is_the_same_game(listed):
    files = {"a": "board { width: 5 }", "b": "shots { per_turn: 2 }", "both": "extends pond, a, b"}
    rules = listed("pond+a+b", **files)
    assert (rules.name, rules.width, rules.to_json()["shots"]["per_turn"]) == ("pond_a_b", 5, "2")
    body = rules.source.partition("\n")[2]
    for other in (["pond", "a", "b"], ["pond + a", "b"], "pond+b+a", "both"):
        assert listed(other).source.partition("\n")[2] == body
    assert pickle.loads(pickle.dumps(rules)).source == rules.source


def test_a_file_whose_whole_name_has_a_plus_is_that_file(tmp_path):
    (tmp_path / "a+b.rules").write_text("ruleset whole extends classic")
    assert fleetrules.load(str(tmp_path / "a+b.rules")).name == "whole"
    assert fleetrules.load("a+b", paths=[tmp_path]).name == "whole"
    assert fleetrules.load(["a+b", "salvo"], paths=[tmp_path]).name == "whole_salvo"


@pytest.mark.parametrize(
    "wrong", ["classic+", "+salvo", "classic++salvo", [], [1], "classic+salvo" * 40]
)
def test_what_is_no_list(wrong):
    with pytest.raises(fleetrules.InputError):
        fleetrules.load(wrong)


def test_an_entry_leaves_out_its_root_and_keeps_its_own_labels(listed):
    other = "board { columns: numbers rows: letters call: row_first } fleet { x: line 3 }"
    rules = listed("pond+isle", other=other, isle='extends other board { land: "B3" }')
    shown = fleetrules.loads(rules.source).to_json()
    assert shown["board"]["land"] == ["C2"]
    assert [kind["kind"] for kind in shown["fleet"]] == ["tug", "boat"]


def test_a_whole_game_comes_only_first():
    (found,) = refusal(fleetrules.load, "classic+russian")
    assert found.message == "`russian` is a whole game, so it can only come first"
    (found,) = refusal(fleetrules.loads, "ruleset a\nextends classic, russian")
    assert (found.line, found.column) == (2, 18)


def test_a_file_is_applied_once(listed):
    files = {"more": "shots { per_turn: inherited + 1 }", "a": "extends more", "b": "extends more"}
    for names in ("pond+a+b", "pond+more+a+more", "more+a", "a+more"):
        assert listed(names, **files).to_json()["shots"]["per_turn"] == "1 + 1"


def test_a_list_has_no_tests_or_claims():
    assert fleetrules.load("russian+open_water").test() == []


@pytest.mark.parametrize(
    ("a", "b", "subject"),
    [
        ("board { width: 5 }", "board { width: 6 }", "`width`"),
        ("adjacency { touch: never }", "adjacency { gap: 2 }", "`touch`"),
        ("param n = 1", "let n = 1", "`n`"),
        ("fleet { raft: line 1 }", "fleet { raft: line 2 }", "`raft`"),
        ("drop boat", "fleet { boat: line 1, count 2 }", "`boat`"),
        ('shots { on miss: say "a" }', 'shots { on miss: say "b" }', "`on miss`"),
    ],
)
def test_a_clash_shows_both_lines_unless_something_decides_it(listed, a, b, subject):
    first, second = refusal(listed, "pond+a+b", a=a, b=f"\n{b}")
    assert [(d.file[-7:], d.line) for d in (first, second)] == [("a.rules", 2), ("b.rules", 3)]
    assert first.message == f"`a` clashes with `b`: they say different things of {subject}"
    assert "b.rules:3" in first.hint
    assert listed("own", own=f"extends pond, a, b {b}")
    assert listed("pond+a+child", child=f"extends a {'drop n' if 'let' in b else ''} {b}")
    twins = listed("pond+a+twin", twin=a.replace(" ", "  "))
    assert twins.source.partition("\n")[2] == listed("a").source.partition("\n")[2]


@pytest.mark.parametrize(
    ("a", "b", "params"),
    [
        ("board { width: 5 }", "board { width: 6 }", {"width": 7}),
        ("adjacency { touch: never }", "adjacency { touch: corners }", {"gap": 1}),
        ("fleet { raft: line 1 }", "fleet { raft: line 1, count 2 }", {"raft": 3}),
        ("fleet { raft: line 1 }", "fleet { raft: line 2 }", {"fleet": [2]}),
        ("param n = 1", "param n = 2", {"n": 3}),
    ],
)
def test_a_setting_decides_a_clash(listed, a, b, params):
    assert refusal(listed, "pond+a+b", a=a, b=b)
    assert listed("pond+a+b", params).name == "pond_a_b"


def test_a_count_does_not_decide_a_shape(listed):
    files = {"a": "fleet { raft: line 1 }", "b": "fleet { raft: line 2 }"}
    assert "clashes" in refusal(listed, "pond+a+b", {"raft": 1}, **files)[0].message


def test_inherited_is_laid_over_the_other_whatever_their_order(listed):
    files = {
        "five": "shots { per_turn: 5 }",
        "plus": "shots { per_turn: inherited + 1 }",
        "twice": "shots { per_turn: inherited * 2 }",
    }
    shots = [
        listed(names, **files).to_json()["shots"]["per_turn"]
        for names in ("pond+plus+five+twice", "pond+twice+plus+five")
    ]
    assert shots == ["(5 + 1) * 2", "(5 * 2) + 1"]


def test_lines_with_if_come_first_and_then_the_later_entrys(listed):
    files = {
        "a": 'shots { on miss if overlaps(cell, row(2)): say "a" }',
        "b": 'shots { on miss if overlaps(cell, column(4)): say "b" }',
        "c": 'shots { on miss: say "c" }',
        "d": "shots { on miss: inherited, skip turn }",
    }
    rules = listed("pond+d+a+b+c", **files)
    for each in (rules, fleetrules.loads(rules.source)):
        replies = each.shoot(BOARD, "A2", "D2", "C1")
        assert [(r.say, r.skip) for r in replies] == [("a", False), ("b", False), ("c", True)]


def test_an_entry_means_in_a_list_what_it_does_alone(listed):
    files = {
        "a": 'shots { on miss if overlaps(cell, row(2)): say "a"  on hit if true: say "old" }',
        "b": 'extends a shots { on miss: inherited, say "b"  on hit: say "new" }',
    }
    assert (
        said(listed("pond+b", **files), "A2", "A1") == said(listed("b"), "A2", "A1") == ["b", "new"]
    )


def test_drop_on_removes_only_the_games_lines_and_its_own_ancestors(listed):
    files = {
        "a": 'shots { on sunk if ship in boat: say "Boat" }',
        "quiet": "drop on sunk",
        "quieter": "extends a drop on sunk",
    }
    assert said(listed("pond+a+quiet", **files), "A3", "A1", "B1") == ["Boat", "Hit", "Hit"]
    assert said(listed("pond+quieter"), "A3") == ["Hit"]
    assert listed("quiet+quieter")


def test_an_entry_that_does_not_fit_is_named_with_the_game_and_the_cause(listed):
    files = {
        "held": "extends classic shots { announce: after }",
        "wide": "board { width: 5 }",
        "lone": "drop boat",
        "ashore": "rule ashore: not overlaps(boat, edge)",
    }
    (found,) = refusal(listed, "pond+wide+held", **files)
    assert found.message.startswith(
        "`held` does not fit `pond`: `shoot again` needs `announce: each`"
    )
    (found,) = refusal(listed, "classic+wide+ashore")
    assert found.message.startswith("`ashore` does not fit `classic`: no region or ship kind")
    assert (found.file[-12:], found.line) == ("ashore.rules", 2)
    (found,) = refusal(listed, "pond+lone+wide+ashore")
    assert found.message.startswith("`ashore` does not fit `pond` with `lone`: ")
    (found,) = refusal(listed, "classic+lone")
    assert found.message.startswith("`lone` does not fit `classic`: nothing named `boat`")


def test_a_mistake_of_an_entry_or_of_the_list_is_not_blamed_on_the_game(listed):
    (found,) = refusal(listed, "pond+a", a="rule r: cells(shps) > 1")
    assert found.message.startswith("no ")
    files = {"a": "fleet { raft: line 1, count 2 }", "own": "extends pond, a rule r: raft.vertical"}
    assert "does not fit" not in refusal(listed, "own", **files)[0].message


def test_a_list_may_be_an_entry(listed):
    files = {
        "a": "board { width: 5 }",
        "b": "board { width: 6 }",
        "ab": "extends a, b",
        "c": "board { height: 4 }",
    }
    rules = listed("pond+c+ab", **files)
    assert (rules.width, rules.height) == (6, 4)


@pytest.mark.parametrize(
    ("third", "params"),
    [("fleet { raft: line 2 }", {"raft": 1}), ("let n = 3", {"n": 3})],
)
def test_a_setting_does_not_silence_a_third_entry(listed, third, params):
    a, b = (f"fleet {{ raft: line 1, count {n} }} param n = {n}" for n in (1, 2))
    assert listed("pond+a+b", {"raft": 1, "n": 3}, a=a, b=b)
    found = refusal(listed, "pond+a+b+c", {"raft": 1, "n": 3}, c=third)
    assert [d.file[-7:] for d in found] == ["a.rules", "b.rules", "c.rules"]
    assert all(f"`{key}`" in d.message for d in found for key in params)


def test_a_clash_within_an_entry_names_its_files(listed):
    files = {"a": 'shots { on miss: say "a" }', "b": 'shots { on miss: say "b" }'}
    first, _ = refusal(listed, "pond+both", both="extends pond, a, b", **files)
    assert first.message.startswith("`a` clashes with `b`")


def test_an_entry_keeps_the_order_of_its_kinds_and_of_its_own_list(listed):
    files = {
        "a": 'shots { on miss if overlaps(cell, row(2)): say "a" }',
        "b": 'shots { on miss: inherited, say "b" }',
        "own": "extends pond, a, b drop boat fleet { raft: line 1, count 0  boat: line 1 }"
        "shots { on miss: inherited, skip turn }",
    }
    for rules in (listed("own", **files), listed("pond+own")):
        assert [kind["kind"] for kind in rules.to_json()["fleet"]] == ["tug", "raft", "boat"]
        assert said(rules, "A2", "C1") == ["a", "b"]


def test_an_entry_is_held_to_the_game_and_not_to_its_own_root(listed):
    files = {"x": "extends classic drop on defeat drop boat shots { limit: inherited + 1 }"}
    rules = listed("other+x", other=f"{POND} shots {{ limit: 2 }}", **files).to_json()
    assert (rules["shots"]["limit"], len(rules["fleet"])) == (3, 1)
    assert len(refusal(listed, "x")) == 3
    (found,) = refusal(listed, "pond+typo", typo="drop on mis")
    assert (found.message, found.hint) == ("no event named `mis`", "did you mean `miss`?")


@pytest.mark.parametrize("names", ["pond+a+b+c", "pond+b+a+c"])
def test_what_decides_a_clash_does_so_in_any_order(listed, names):
    limits = ("3", "none", "inherited + 1")
    files = {name: f"shots {{ limit: {limit} }}" for name, limit in zip("abc", limits, strict=True)}
    assert listed(names, {"limit": 9}, **files).to_json()["shots"]["limit"] == 9
    files = {"a": "fleet { raft: line 1 }", "b": "fleet { raft: line 1, decoy }", "c": ""}
    assert "clashes" in refusal(listed, names, {"fleet": [2]}, **files)[0].message


def test_a_record_opens_without_the_files(listed, tmp_path):
    rules = listed("pond+a", a='shots { on hit: inherited, say "Boom" }')
    game = fleetrules.Game(rules, BOARD, BOARD)
    game.fire("A1")
    (tmp_path / "a.rules").unlink()
    again = fleetrules.Game.from_json(game.to_json())
    assert (again.turn, again.moves[0].replies[0].say) == (0, "Boom")


def test_an_entry_that_fits_the_game_but_not_the_file_with_the_list():
    (found, *_) = refusal(
        fleetrules.loads, "ruleset small extends russian, islands board { width: 8 }"
    )
    assert found.message.startswith("`islands` does not fit `small`: `I8` is not on the board")


@pytest.mark.parametrize("joiner", [",", ", ", " ", "_"])
def test_names_that_are_joined_otherwise_get_the_list_as_a_hint(joiner):
    text = joiner.join(["russian_big", "open_water", "mines"])
    for load in (fleetrules.load, fleetrules.Shelf().load):
        with pytest.raises(fleetrules.InputError, match=r"`russian_big\+open_water\+mines`"):
            load(text)


def test_the_name_of_a_list_after_extends_gets_commas_as_a_hint():
    for loads in (fleetrules.loads, fleetrules.Shelf().loads):
        with pytest.raises(RuleError, match="`classic, salvo`"):
            loads("ruleset a extends classic_salvo")


@pytest.mark.parametrize("names", ["classic+classic", "salvo+classic"])
def test_a_game_that_the_list_has_already_is_to_be_left_out(names):
    (found,) = refusal(fleetrules.load, names)
    assert "leave it out" in found.hint


def test_a_file_without_a_suffix_is_not_hidden_by_a_house_rule(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("mines", "russian"):
        (tmp_path / name).write_text("ruleset my_own extends classic")
    assert fleetrules.load("mines").name == "my_own"
    assert fleetrules.load("russian").name == "russian"
