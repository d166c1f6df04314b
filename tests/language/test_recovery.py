"""One mistake gives one message, at the place to mend, and hides no other mistake."""

import re

import pytest

import fleetrules
from tests.fixtures import house


def mistakes(text, load=house):
    with pytest.raises(fleetrules.RuleError) as caught:
        load(text)
    return caught.value.diagnostics


def marked(text):
    """The text without its `⌖`s, and the line and column of each, below a header of one line."""
    lines = text.split("\n")
    spots = [(n, line.index("⌖") + 1) for n, line in enumerate(lines, 2) if "⌖" in line]
    return text.replace("⌖", ""), spots


def test_an_unclosed_bracket_is_shown_with_where_it_should_end():
    (found,) = mistakes("rule a:\n    none(overlaps(s, edge) for s in cruiser\n\nclaim b: true")
    assert str(found) == (
        "this `(` is never closed\n"
        "  <text>:3:9\n"
        "    3 |     none(overlaps(s, edge) for s in cruiser\n"
        "      |         ^ add `)` before `claim` on line 5"
    )


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("rule a: none(overlaps⌖(s, edge for s in cruiser)", "add `)` before `for`"),
        ("rule a: all(cells⌖(s & edge <= 1 for s in ships)", "add `)` before `<=`"),
        ("rule a: all(\n  any⌖(s == t for t in ships\n  for s in boat\n)", "`for` on line 4"),
        ("rule a: none(overlaps(s, edge)⌖) for s in cruiser)", "one too many"),
        ("rule a: all(\n  overlaps(s, edge)⌖)\n  for s in boat\n)", "one too many"),
        ("rule a: count(ships⌖] > 2", "cannot close a `(`"),
        ("rule a: overlapsships, edge⌖)", "has no `(`"),
        ('fleet { a: shape ⌖["##", "#.", count 2 }', "add `]` before `, count`"),
        ('fleet { a: shape ["##"]⌖] }', "one too many"),
        ('test "t" {\n  board: ⌖[\n    "#",\n  expect: valid\n}', "before `expect` on line 5"),
        ('test "t" {\n  board⌖:\n    "#",\n  ]\n  expect: valid\n}', "expected `[`"),
        ("fleet ⌖{\n  a: line 1\n\nrule b: count(a) > 0", "add `}` before `rule` on line 5"),
        ("fleet ⌖{\n  a: line 1", "add `}` at the end"),
        ("fleet {\n  a: line 1\n}\n⌖}", "one too many"),
        ("fleet {\n  a: line 1 ⌖}\n  b: line 1\n}\nrule c: count(b) > 0", "one too many"),
        ("fleet {\n  a: line 1\n⌖)", "cannot close a `{`"),
        ("⌖fleet\n  a: line 1\n}\nrule b: count(a) > 0", "expected `{`"),
        ('shots { on miss: say "{cells⌖(cell}" }', "never closed"),
        # An opening bracket of the wrong sort.
        ("board ⌖(\n  width: 8\n  height: 8\n}\nrule a: true", "write `{`"),
        ("board ⌖(\n  width: 8\n)", "`board { … }`"),
        ("board ⌖[\n  width: 8\n]", "`board { … }`"),
        ("board ⌖= {\n  width: 8\n}", "`board { … }`"),
        ('fleet ⌖[\n  a: shape ["#"]\n}\nrule b: count(a) > 0', "write `{`"),
        ('test "t" ⌖(\n  board: ["#"]\n  expect: valid\n}', "write `{`"),
        ('test "t" {\n  board: ⌖(\n    "#",\n  ]\n  expect: valid\n}', "write `[`"),
        ('region a = map ⌖(\n  "#"\n]', "write `[`"),
        ('rule a: all(true for q in ⌖("A1",\n  "B2"])', "write `[`"),
        ("rule a: all⌖{\n  true for s in ships\n)", "write `(`"),
        ("rule a: all⌖{true for s in ships}", "write `all(…)`"),
        # A loop that no word takes.
        ("let long = [s ⌖for s in ships if s.size > 2]", "`union(s for s in ships if …)`"),
        ("let long = (s ⌖for s in ships)\nrule a: count(long) > 1", "`all(… for s in ships if …)`"),
        ("let long = {s ⌖for s in ships}", "`union(s for"),
        ("let long = s ⌖for s in ships", "`union(s for"),
        ("rule a: count([s ⌖for s in ships]) > 1", "inner brackets, as in `count("),
        ("rule a: touches(a, b) ⌖for a, b in pairs(ships)", "write `all(… for"),
        ("rule a: all(true if true ⌖for s in ships)", "expected `else`"),
        # Other slips.
        ("rule a: true ⌖and\nrule b: true", "expected a value after `and`"),
        ("rule a: all(s.size > ⌖for s in ships)", "expected a value before `for`"),
        ("rule a: all(s.size > 1 ⌖s in ships)", "`for` goes before it"),
        ('rule a ⌖"Text"\n    true', "expected a colon"),
        ("rule a ⌖= true", "write `:`"),
        ("param a⌖: 3\nrule b: a > 1", "write `=`"),
        ("rule a: all(s.size ⌖=> 2 for s in ships)", "write `<=` or `>=`"),
        ("⌖// the rule is simple\nrule a: true", "a comment starts with `#`"),
        ("board { width: 8 // ⌖wide\n}", "a comment starts with `#`"),
        ("fleet { a: shape [⌖##, #.] }", "outside quotes"),
        ("fleet { a: shape [⌖'##', '#.'] }", "straight double quotes"),
        ("fleet { a: ⌖5 }", "`line 3`"),
        ("fleet { a: line 2, count ⌖1-3 }", "`count 1..3`"),
        ("fleet {\n  a: line 1\n  ⌖rule b: true\n  c: line 1\n}", "cannot stand inside"),
        ('shots { on hit: say ⌖"Hit }', "no closing quote"),
        ('shots { on hit: say "Hit" ⌖shoot again }', "a comma goes before it"),
        ('⌖on hit: say "Hit"', "it belongs in `shots"),
        ('region a = ⌖"A1-B2"', '"A1:B2"'),
        ('adjacency { touch: ⌖"never" }', "leave the quotes out"),
        ('fleet { a: line 1, mark: ⌖"M" }', '`mark "M"`'),
        ("fleet { a: line 1, named ⌖Boat }", '`named "Patrol Boat"`'),
        ('fleet { a: line 1 ⌖named "Boat" }', "a comma goes before it"),
        ("let near⌖(s) = touches(s, edge)\nrule a: near", "takes none in brackets"),
        ("let a⌖: 3\nrule b: a > 1", "write `=`"),
        ('region a = mpa ⌖["#."]', "`map ["),
        ('region a = map ⌖["#.", "##"\nrule b: true', "add `]` before `rule`"),
        ('rule a: all(true for q in ⌖["A1", edge)', "add `]` before `)`"),
        # What a mistake leaves unknown is not blamed where it is used.
        ('⌖regoin bay = "A1"\nrule a: not overlaps(ships, bay)', "did you mean `region`?"),
        ("fleet { a: line 1, with cost ⌖3 }\nrule b: all(s.cost > 0 for s in a)", "`=`"),
        ('board { ⌖width 12 }\nregion a = "L1" | column(12)', "`width: …`"),
        ('board { ⌖widht: 12 land: "L1" }', "did you mean `width`?"),
        ('rule a: ⌖=\ntest "t" { board: ["#"] expect: breaks a }', "expected a value"),
        ('shots { announce: after\n on hit ⌖say "a"\n on sunk: say "b" }', "a colon"),
        ("param ⌖cruiser = 3\nrule a: cruiser > 1", "inherited ship kind"),
        ("param ⌖count = 3\nrule a: count > 1", "reserved"),
    ],
)
def test_a_mistake_gives_one_message_at_its_place(text, says):
    text, spots = marked(text)
    (found,) = mistakes(text)
    assert [(found.line, found.column)] == spots
    assert says in f"{found.message} {found.hint}"


@pytest.mark.parametrize(
    "text",
    [
        "rule a: count⌖(ships\nrule b: ⌖count(ships)",
        "rule a: ⌖count(ships)\n⌖rul b: true\n⌖Rule c: true",
        "fleet {\n  a: ⌖lien 2\n  b: line ⌖true\n  ⌖c line 1\n}\nrule d: ⌖a > 1",
        'shots {\n  on hit ⌖say "a"\n  limit: ⌖true\n  on miss: say "{⌖ship}"\n}',
        'shots { on hit: say "{ship⌖.}" }\nrule a: ⌖1',
        "board { width: 8⌖; }\nrule a: ⌖cells(edge)\nrule b: count(⌖crusier) > 0",
        "board { width: ⌖0 }\nrule a: ⌖cells(edge)",
        "param n = 2\nboard { width: 20 // n height: 20 // n }\nrule a: 1 ⌖+",
    ],
)
def test_syntax_errors_and_others_come_in_one_run(text):
    text, spots = marked(text)
    assert [(found.line, found.column) for found in mistakes(text)] == spots


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("ruleset a\nfleet { ship: line 1 }\nrule b: count(ship) > 0", "reserved word"),
        ("ruleset a\nfleet { b: line }", "expected a value"),
        ("ruleset a\nships { b: line 1 }\nrule c: count(b) > 0", "unexpected `ships`"),
        ("ruleset a\nextend russian\ndrop boat\nrule b: count(cruiser) > 0", "`extends`?"),
        ("ruleset a\nextends rusian\nrule b: count(cruiser) > 0", "no ruleset named"),
        ("ruleset a\nrule b: count(cruiser) > 0", "no ships"),
        ("ruleset a {\n  fleet { b: line 1 }\n}", "takes no braces"),
        ("extends russian\nruleset a", "starts with `ruleset"),
        ("0 0 1\n0 0 1\nsome board", "starts with `ruleset"),
    ],
)
def test_a_file_left_without_ships_gives_only_the_cause(text, says):
    (found,) = mistakes(text, fleetrules.loads)
    assert says in f"{found.message} {found.hint}"


def test_a_parent_is_not_blamed_for_what_a_broken_line_would_replace(tmp_path):
    parent = "ruleset p extends russian shots { defeat: all(s.sunk for s in boat) }"
    (tmp_path / "p.rules").write_text(parent)
    text = "ruleset c extends p\ndrop boat\nshots { defeat = true }"
    (found,) = mistakes(text, lambda text: fleetrules.loads(text, paths=[tmp_path]))
    assert (found.file, found.line) == ("<text>", 3)


WHOLE = """\
fleet {
    hook: shape ["#.", "##"], count 0, with cost = 2
}
rule a: all(cells(s & (edge | row(2))) <= s.cost for s in hook)
shots {
    on hit if touches(ship, around(cell)): say "Hit"
}
rule b: count(hook)
"""


@pytest.mark.parametrize("at", [found.start() for found in re.finditer(r"[])}]", WHOLE)][:-1])
@pytest.mark.parametrize("times", [0, 2])
def test_each_closing_bracket_left_out_or_doubled(at, times):
    bracket, type_error = mistakes(WHOLE[:at] + WHOLE[at] * times + WHOLE[at + 1 :])
    opener = {")": "(", "]": "[", "}": "{"}[WHOLE[at]]
    line = WHOLE.count("\n", 0, at if times else WHOLE.rindex(opener, 0, at)) + 2
    assert bracket.line == line
    assert bracket.excerpt[bracket.column - 1] == (WHOLE[at] if times else opener)
    assert (type_error.line, type_error.excerpt) == (9, "rule b: count(hook)")


def test_the_formatter_refuses_a_broken_file_with_each_syntax_error():
    text = "ruleset a\nfleet {\n  b line 1\n  c: 2\n}"
    assert [found.line for found in mistakes(text, fleetrules.format_rules)] == [3, 4]
