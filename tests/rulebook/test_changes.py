"""A book of changes: what it is compared with, and what it tells."""

import pickle

import pytest

from fleetrules import InputError, house_rules, load, loads


def changes(rules):
    book = rules.rulebook(changes=True)
    return book.base, [item.key for item in book.items]


@pytest.mark.parametrize(
    ("ruleset", "params", "expected"),
    [
        ("no_touching", {}, ("classic", ["adjacency"])),
        ("german+islands", {}, ("german", ["land"])),
        ("salvo+no_touching", {}, ("salvo", ["adjacency"])),
        ("codeforces", {}, ("russian", [])),
        ("codeforces", {"touch": "anywhere"}, ("russian", ["adjacency"])),
        ("openspiel", {"width": 8}, ("openspiel", ["size", "labels"])),
        ("classic", {"cruiser": 2}, ("classic", ["fleet", "kind cruiser"])),
        ("classic", {}, (None, [])),
    ],
)
def test_the_base_and_what_differs(ruleset, params, expected):
    assert changes(load(ruleset, params=params)) == expected


def test_a_file_is_compared_with_the_first_game_that_it_extends():
    assert changes(loads("ruleset both extends german, islands")) == ("german", ["land"])


@pytest.mark.parametrize("name", ["classic", "codeforces"])
def test_with_nothing_to_tell_one_sentence_says_so(name):
    book = load(name).rulebook(changes=True)
    assert (book.sections, book.note.count("."), "no change" in book.note) == ((), 1, True)
    assert book.note in load(name).describe(changes=True)


def test_the_files_are_those_that_were_loaded(tmp_path):
    files = {
        "top": "ruleset top extends russian board { width: 12 }",
        "middle": 'ruleset middle extends "top.rules" board { height: 12 }',
        "own": "ruleset own extends middle adjacency { touch: corners }",
    }
    for name, text in files.items():
        (tmp_path / f"{name}.rules").write_text(text)
    rules = load("own", paths=[tmp_path])
    for name in files:
        (tmp_path / f"{name}.rules").unlink()
    for each in (rules, pickle.loads(pickle.dumps(rules)), rules.with_marks(water="w")):
        assert changes(each) == ("middle", ["adjacency"])


def test_a_pickled_list_is_told_alike():
    rules = load("russian_big+extra_shot")
    copy = pickle.loads(pickle.dumps(rules))
    assert copy.rulebook().title == "russian big + extra shot"
    assert copy.describe(changes=True) == rules.describe(changes=True)


def test_a_parent_that_is_no_game_by_itself(tmp_path):
    (tmp_path / "sea.rules").write_text("ruleset sea board { width: 6 }")
    rules = loads("ruleset own extends sea fleet { boat: line 1 }", paths=[tmp_path])
    assert changes(rules) == (None, [])
    assert "no whole game" in rules.describe(changes=True)


def test_what_has_gone_is_named_in_one_line():
    rules = loads(
        "ruleset fewer extends french_paper drop cuirasse drop croiseur drop free_corners"
    )
    _, ships, rule = rules.rulebook(changes=True).items
    assert ships.text.endswith("without the cuirasse and the croiseur.")
    assert 'without the rule "No ship lies in a corner"' in rule.text


def test_a_chosen_player_is_compared_with_the_same_player():
    rules = load("young_captain")
    assert changes(rules.for_player(0)) == ("classic", ["fleet", "kind tender"])
    assert changes(rules.for_player(1)) == ("classic", [])
    assert changes(load("young_captain+three_players").for_player(0))[1].count("kind tender") == 0


def test_every_house_rule_comes_to_a_few_items():
    counts = {name: len(changes(load(name))[1]) for name in house_rules()}
    assert {name: count for name, count in counts.items() if not 0 < count <= 10} == {}


def test_changes_is_a_flag():
    with pytest.raises(InputError, match="changes"):
        load("salvo").describe(changes="no")
