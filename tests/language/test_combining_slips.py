"""Mistakes in lists, params, `inherited` and `decoy`: one message each, which names the cause."""

import pytest

import fleetrules


def mistakes(text):
    with pytest.raises(fleetrules.RuleError) as caught:
        fleetrules.loads(f"ruleset t\n{text}\n")
    return caught.value.diagnostics


def assert_one(text, at, cause):
    (found,) = mistakes(text)
    assert found.excerpt[found.column - 1 :][: found.length] == at
    assert cause in f"{found.message}; {found.hint}"


@pytest.mark.parametrize(
    ("text", "at", "cause"),
    [
        ("classic + salvo", "+", "a list has commas"),
        ("classic+salvo+mines", "+", "a list has commas"),
        ("classic and salvo", "and", "a list has commas"),
        ("classic; salvo", ";", "a list has commas"),
        ("classic; rule a: true", ";", "leave the `;` out"),
        ("classic salvo", "salvo", "a comma goes before it"),
        ("classic salvo mines", "salvo", "a list has commas"),
        ("classic, salvo,", ",", "nothing follows this comma"),
        ("classic, salvo,\nboard { width: 8 }", ",", "nothing follows this comma"),
        ("classic,\ndrop carrier", ",", "nothing follows this comma"),
        ('["classic", "salvo"]', "[", "no brackets"),
        ("classic, local/fog.rules", "/", "a file goes in quotes"),
    ],
)
def test_a_slip_in_a_list(text, at, cause):
    assert_one(f"extends {text}", at, cause)


@pytest.mark.parametrize(
    ("text", "at", "cause"),
    [
        ("param n = 2 range 0..5", "range", "a comma goes before it"),
        ("param n = 2, range: 0..5", ":", "`range 0..5`"),
        ("param n = 2, range = 0..5", "=", "`range 0..5`"),
        ("param n = 2, range 0 to 5", "to", "range 0..5"),
        ("param n = 2 in 0..5", "..", "= 2, range 0..5"),
        ('param n = 2 "Mines"', '"Mines"', 'NAME "text" = 2'),
        ("param n = 2,\nparam m = 3", ",", "nothing follows this comma"),
        ('param a = ) param b "y" = 2 rule r: b > 1', ")", "one too many"),
        ("param held = true shots { on hit if hled: win }", "hled", "did you mean `held`"),
        ("rule a: inherited and true", "inherited", "holds beside the inherited rules"),
        ("let a = inherited + 1", "inherited", "only in a setting"),
        ("fleet { carrier: line inherited }", "inherited", "only in a setting"),
        ("shots { weapon bomb: inherited }", "inherited", "only a kind can inherit its shape"),
        ("shots { per_turn: inherit + 1 }", "inherit", "`inherited`"),
        ("fleet { carrier: diagonal }", "diagonal", "write `inherited,`"),
        ("fleet { carrier: line 5, inherited }", "inherited", "is a shape"),
        ("carrier: inherited, diagonal", "carrier", "belongs in `fleet"),
        ("fleet { mine: line 1, decoy: true }", "true", "takes no value"),
        ("fleet { mine: line 1, decoy = true }", "=", "takes no value"),
        ("fleet { mine: line 1, decoy if true }", "if", "no other option"),
        ("fleet { decoy mine: line 1 }", "decoy", "follows the shape"),
        ("shots { on hit if ship.decoy: skip turn }", "decoy", "`ship in decoys`"),
    ],
)
def test_a_slip_in_a_new_form(text, at, cause):
    assert_one(f"extends classic\n{text}", at, cause)


def test_reading_goes_on_at_a_kind_that_inherits():
    found = mistakes("extends classic fleet { carrier: line 5, fixd  cruiser: inherited, diagonl }")
    assert [each.hint for each in found] == ["did you mean `fixed`?", "did you mean `diagonal`?"]
