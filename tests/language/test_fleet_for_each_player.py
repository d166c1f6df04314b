"""Counts, rules and claims that read `player`, as the loaded ruleset gives them for each player."""

import pytest

import fleetrules
from fleetrules.language.evaluate import Scene, closure
from fleetrules.language.resolve import condition
from fleetrules.model.terms import Reads
from fleetrules.spans import Source
from tests.language.loading import assert_one, loaded, ruleset_of

FAMILY = """
param spare = 1
let extra = spare if goes_first else 0
fleet { destroyer: line 2, count 1 + extra }
rule small_sea: goes_first or spare == 0 or inside(ships, "A1:E10")
claim turn: player < count(ships) - 4
"""


def counts(text, **params):
    return ruleset_of(text, **params).kinds[-1].counts


def test_each_player_gets_their_own_counts_and_rules():
    whole = ruleset_of(FAMILY)
    assert (whole.player, whole.fleets_differ) == (None, True)
    assert (whole.kinds[-1].fewest, whole.kinds[-1].most) == (1, 2)
    first, second = whole.for_player(0), whole.for_player(0).for_player(1)
    assert [(r.player, r.kinds[-1].fewest, r.kinds[-1].most) for r in (first, second)] == [
        (0, 2, 2),
        (1, 1, 1),
    ]
    assert first.rules[0].is_void
    assert second.rules[0].term.span.text == 'inside(ships, "A1:E10")'
    assert (second.shots, second.text) == (whole.shots, whole.text)
    for chosen in (first, second):
        assert not any(each.term.reads & Reads.PLAYER for each in (*chosen.rules, *chosen.claims))


def test_fleets_do_not_differ_if_params_make_them_alike_though_a_claim_may():
    whole = ruleset_of(FAMILY, spare=0)
    assert not whole.fleets_differ
    assert not whole.rules[0].term.reads & Reads.PLAYER
    assert whole.claims[0].term.reads & Reads.PLAYER


@pytest.mark.parametrize(
    ("text", "alike"),
    [
        ("fleet { raft: line 1, count player // 2 }", (0, 0)),
        ("fleet { raft: line 1, count player // 2 } shots { players: 4 }", (0, 0, 2, 2)),
        ("rule r: inside(ships, row(1 + player % 2)) shots { players: 3 }", (0, 1, 0)),
        ("rule r: carrier.vertical if goes_first else carrier.vertical", (0, 0)),
        ("rule r: carrier.vertical if goes_first else cruiser.vertical", (0, 1)),
        ("rule r: all(player < 2 or s.vertical for s in ships)", (0, 0)),
        ("rule r: carrier.top > sum(cells(r) * player for r in rows)", (0, 1)),
        ("shots { per_turn: 1 + player }", (0, 0)),
    ],
)
def test_players_are_alike_if_their_counts_and_folded_rules_are(text, alike):
    assert ruleset_of(text).alike == alike


@pytest.mark.parametrize(
    "rule",
    [
        "goes_first and cells(ships) > 1",
        "not goes_first or player > 1 or cells(ships) == 3 - player",
        "player != 1 and (cells(ships) if player > 0 else 1) == 1",
        "any(goes_first and overlaps(r, ships) for r in rows)",
        "count(r for r in rows if player == 2 if overlaps(r, ships)) == 1",
        "0 < player <= cells(ships)",
    ],
)
def test_a_rule_for_one_player_has_the_value_that_it_has_with_that_number(rule):
    class PlayersScene(Scene):
        pass

    whole = ruleset_of(f"rule r: {rule} shots {{ players: 3 }}")
    for player in range(3):
        for cells in (0, 0b1, 0b11, 0b111):
            scene = PlayersScene(occupied=cells)
            scene.player, scene.goes_first = player, player == 0
            terms = (whole.rules[0].term, whole.for_player(player).rules[0].term)
            unfilled, filled = (closure(term, whole.topology)(scene) for term in terms)
            assert filled == unfilled


def test_a_condition_takes_the_chosen_player_through_a_let_too():
    whole, asked = ruleset_of(FAMILY), Source("asked", "extra + player == 1 and goes_first")
    assert condition(asked, whole).reads == Reads.PLAYER
    assert [condition(asked, whole.for_player(n)).value for n in (0, 1)] == [True, False]


@pytest.mark.parametrize(
    ("amount", "expected"),
    [
        ("2 if goes_first else 0..1", ((2, 2), (0, 1))),
        ("player..2", ((0, 2), (1, 2))),
        ("4 // (player + 1)", ((4, 4), (2, 2))),
        ("4 // player if player > 0 else 0", ((0, 0), (4, 4))),
    ],
)
def test_a_count_is_worked_out_for_each_player(amount, expected):
    assert counts(f"fleet {{ raft: line 1, count {amount} }}") == expected


def test_the_limit_on_ships_is_for_each_fleet_and_not_for_their_sum():
    text = "fleet { a: line 1, count 150 * player b: line 1, count 150 * (1 - player) }"
    assert counts(text) == ((150, 150), (0, 0))


@pytest.mark.parametrize(
    ("text", "at", "cause"),
    [
        ("board { width: 8 + player }", "player", "all players share this"),
        ("board { land: row(1 + player) }", "player", "all players share this"),
        ("adjacency { touch: never if goes_first else anywhere }", "goes_first", "share this"),
        ("fleet { raft: line 1 + player }", "player", "share this"),
        ("fleet { raft: line 1, with cost = player }", "player", "share this"),
        ("shots { sinks: goes_first }", "goes_first", "share this"),
        ("shots { limit: 9 + player }", "player", "share this"),
        ("shots { players: 2 + player }", "player", "share this"),
        ("shots { ability a: uses player }", "player", "share this"),
        ("shots { var v = player }", "player", "a constant"),
        ("let n = 1 + player\nfleet { raft: line n, count n }", "n", "made from `player`"),
        ("let n = 1 + player\nregion r = row(n)", "n", "made from `player`"),
        ("let n = player\nlet w = 9 + n\nboard { width: w }", "w", "made from `player`"),
        ("fleet { raft: line 1, count round }", "round", "in a count"),
        ("fleet { raft: line 1, count player - 1 }", "player - 1", "for player 0 is -1"),
        ("fleet { raft: line 1, count 1..player }", "count 1..player", "empty for player 0"),
        ("fleet {\nb: line 1, count 199 * player\n}", "b: line 1, count 199 * player", "player 1"),
        ("fleet { raft: line 1, count 1 + player }\nrule r: raft.vertical", "raft", "every player"),
    ],
)
def test_mistakes(text, at, cause):
    assert_one(text, at, cause)


def test_a_kind_of_which_every_player_has_one_stands_for_its_ship():
    text = "fleet { raft: line 2, count 1 + player // 2 } rule r: raft.vertical"
    assert not ruleset_of(text).fleets_differ
    with pytest.raises(fleetrules.RuleError, match="with `players = 3`: expected a ship"):
        loaded(text, players=3)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "inherited, count inherited + player", ((1, 1), (2, 2))),
        (", count 1 + 1", "line 2, count inherited * 2", ((4, 4), (4, 4))),
        (", count 1..2", "inherited, count inherited + player", ((1, 2), (2, 3))),
        (", count 1..2", "inherited, count 0..inherited", ((0, 2), (0, 2))),
        (", count 1..2", "inherited, count inherited if goes_first else 0", ((1, 2), (0, 0))),
        (", count 0..1 if goes_first else 3", "inherited, count inherited + 1", ((1, 2), (4, 4))),
    ],
)
def test_a_count_builds_on_the_inherited_one(tmp_path, old, new, expected):
    (tmp_path / "game.rules").write_text(f"ruleset game fleet {{ raft: line 1{old} }}")
    (tmp_path / "more.rules").write_text(f'ruleset m extends "game.rules" fleet {{ raft: {new} }}')
    rules = fleetrules.load(tmp_path / "more.rules")
    for each in (rules, fleetrules.loads(rules.source)):
        (kind,) = each.to_json()["fleet"]
        assert tuple((count["min"], count["max"]) for count in kind["counts"]) == expected


def test_an_inherited_count_of_a_new_kind_is_none_and_a_name_hides_the_word():
    assert counts("fleet { raft: line 1, count inherited + 2 }") == ((2, 2), (2, 2))
    assert counts("fleet { raft: line 1, count inherited } param inherited = 3") == ((3, 3), (3, 3))


def test_a_count_from_outside_is_for_every_player():
    rules = loaded("fleet { destroyer: line 2, count 3 * player }", destroyer=2)
    for each in (rules, fleetrules.loads(rules.source)):
        shown = each.to_json()
        assert (shown["fleets_differ"], shown["fleet"][-1]["min"]) == (False, 2)
