import pytest
from lark import Lark

import fleetrules
from fleetrules.language.parser import grammar
from tests.fixtures import house, straight


def test_the_grammar_has_no_conflict():
    parser = Lark(grammar(), parser="lalr", start=["file", "formula"], strict=True)
    assert parser.parse("a or b", start="formula").children[0].data == "either"


def test_an_error_has_its_line_a_caret_and_a_suggestion():
    with pytest.raises(fleetrules.RuleError) as caught:
        house("rule a:\n    none(overlaps(s, edge) for s in crusier)")
    assert str(caught.value) == (
        "no ship kind named `crusier`\n"
        "  <text>:3:37\n"
        "    3 |     none(overlaps(s, edge) for s in crusier)\n"
        "      |                                     ^^^^^^^ did you mean `cruiser`?"
    )


# The text, what the caret stands under, and a part of the message or the hint.
MISTAKES = [
    ("rule a: true order", "order", "unexpected `order`"),
    ("rule a: cells(ships) = 3", "=", "compare with `==`"),
    ("rule a “text”: true", "“", "straight double quotes"),
    ("rul a: true", "rul", "did you mean `rule`?"),
    ("board { width 8 }", "width", "`width: …`"),
    ("board { width: 8x8 }", "x8", "give `width` and `height`"),
    ("fleet { boat: line 1 count 2 }", "count", "a comma goes before it"),
    ("fleet { patrol boat: line 2 }", "patrol", "join a name's words"),
    ("touch: never", "touch", "it belongs in `adjacency"),
    ("board { widht: 8 }", "widht", "did you mean `width`?"),
    ("board { touch: never }", "touch", "it belongs in `adjacency`"),
    ("board { width: 0 }", "0", "at least 1"),
    ("board { width: cells(edge) }", "cells", "only numbers and params"),
    ('board { columns: "ABC" }', '"ABC"', "3 labels for 10 columns"),
    ('board { columns: "AACDEFGHIJ" }', '"AACDEFGHIJ"', "ambiguous"),
    ('board { land: "K1" }', '"K1"', "not on the board"),
    ("board { land: ships }", "ships", "no meaning in a fixed place"),
    ('board { water: "x" hit: "x" }', '"x"', "cannot mean both"),
    ("adjacency { touch: nevr }", "nevr", "did you mean `never`?"),
    ("adjacency { touch: never gap: 2 }", "gap", "not both"),
    ("fleet { a: line 2, count 3..1 }", "count 3..1", "empty"),
    ('fleet { a: shape ["#x"] }', '"#x"', "no meaning in a shape"),
    ('fleet { a: shape ["##", "#"] }', '"#"', "differ in length"),
    ('fleet { a: shape ["##"], diagonal }', "diagonal", "only a `line`"),
    ("fleet { a: line 2, with size = 1 }", "size", "already"),
    ("fleet { edge: line 2 }", "edge", "reserved"),
    ("param a = 1 region a = edge", "a", "given twice"),
    ("param cruiser = 1", "cruiser", "inherited ship kind"),
    ("param a = 1 + 1", "1 + 1", "a whole number"),
    ("region a = b region b = a", "b", "made from itself"),
    ("drop crusier", "crusier", "did you mean `cruiser`?"),
    ("drop on defeat", "defeat", "no `on defeat` line is inherited"),
    ("rule a: cells(ships)", "cells(ships)", "expected a condition, but this is a number"),
    ("rule a: ships > 3", "ships", "`count(…)`"),
    ("rule a: overlaps(ships, B2)", "B2", 'a place takes quotes: "B2"'),
    ("rule a: overlaps(ships)", "overlaps(ships)", "takes 2 values"),
    ("rule a: overlaps(ships, row(11))", "row(11)", "rows run from 1 to 10"),
    ("rule a: all(s.sunk for s in ships)", "sunk", "it belongs in `shots`"),
    ("rule a: all(s.sise > 1 for s in ships)", "sise", "did you mean `size`?"),
    ("rule a: count(s.size > 1 for s in ships) > 1", "s.size > 1", "after `if`"),
    ("rule a: all(true for a in pairs(ships))", "for a in pairs(ships)", "takes 2 names"),
    ("rule a: 1 // (1 - 1) > 0", "1 - 1", "other than 0"),
    ("rule a: 1 % count(ships) > 0", "count(ships)", "a constant"),
    ('shots { on miss: say "{ship.size}" }', "ship", "no ship is hit"),
    ('shots { on hit: say "\\"{ship.sise}" }', "sise", "did you mean `size`?"),
    ('shots { on hit: say "a { b" }', "{", "no partner"),
    ('shots { on sank: say "x" }', "sank", "did you mean `sunk`?"),
    ("shots { per_turn: cells(cell) }", "cell", "only `on` lines"),
    ("shots { announce: after }", "shoot again", "needs `announce: each`"),
    ('test "t" { board: [] expect: breaks flet }', "flet", "did you mean `fleet`?"),
    ('test "t" { expect: valid }', '"t"', "no `board"),
    ("extends classic", "extends classic", "only one"),
    # Limits.
    ("board { height: 101 }", "101", "past the limit of 100"),
    ("fleet { a: line 1, count 191 }", "a: line 1, count 191", "limit of 200 ships"),
    ("fleet { a: line 999999999999 }", "999999999999", "limit of 100"),
    ("param a = 1234567890123456789", "1234567890123456789", "limit of 18 digits"),
    ("rule a: " + "(" * 400_000 + "true", "(", "limit of 50"),
    ("rule a: " + "not " * 52 + "true", "not true", "limit of 50"),
    ("rule a: all(true" + " for a in ships" * 7 + ")", "all(true", "limit of 1,000,000 steps"),
    ("rule a: 0 < 9" + " * 999999999999999999" * 20, "9 * 9", "limit of 300 digits"),
]


@pytest.mark.parametrize(("text", "under", "says"), MISTAKES, ids=[m[0][:40] for m in MISTAKES])
def test_a_mistake_is_located_and_explained(text, under, says):
    with pytest.raises(fleetrules.RuleError) as caught:
        house(text)
    found = caught.value.diagnostics[0]
    assert found.excerpt[found.column - 1 :].startswith(under)
    assert says in f"{found.message} {found.hint}"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("rule a: x and y\nfleet { b: line 0 }\nshots { repeat: no }", [2, 2, 3, 4]),
        ("rule a: = \nrule b: true\nparam 3\nboard { width }", [2, 4, 5]),
    ],
)
def test_all_mistakes_come_in_one_run(text, lines):
    with pytest.raises(fleetrules.RuleError) as caught:
        house(text)
    assert [found.line for found in caught.value.diagnostics] == lines


def test_a_rule_file_past_a_megabyte():
    with pytest.raises(fleetrules.InputError, match="limit of 1 MB"):
        house("#" * 1_000_000)


@pytest.mark.parametrize(
    "expression",
    [
        "(" * 50 + "1 == 1" + ")" * 50,
        "not (" * 48 + "count(ships) == 1" + ")" * 48,
        " or ".join(["count(ships) == 7"] * 1_000 + ["true"]),
        " + ".join(["count(ships)"] * 1_000) + " == 1000",
        "all(" * 45 + "true" + " for s in ships)" * 45,
    ],
    ids=range(5),
)
@pytest.mark.slow
def test_expressions_within_the_limits_work_in_every_engine(expression):
    rules = straight(2, 2, [2], more=f"rule a: {expression}")
    assert rules.count().count == len(list(rules.enumerate())) == 4
    assert rules.prove(expression).verdict == "holds"
    assert fleetrules.loads(fleetrules.format_rules(rules.source)).check(["##", ".."]).valid
