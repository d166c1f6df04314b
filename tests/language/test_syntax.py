"""No keyword of a statement or an option is reserved: each can be a name, wherever a name goes."""

import re

import pytest

from fleetrules import format_rules
from fleetrules.language import keywords
from fleetrules.language.builder import build
from fleetrules.language.parser import grammar
from fleetrules.language.pieces import Piece
from fleetrules.language.recovery import parse, read
from fleetrules.model import words
from fleetrules.spans import Source

KEYWORDS = set(re.findall(r"/(\w+)\\b", grammar()))
FREE = sorted(KEYWORDS - words.RESERVED - {*words.BUILT_IN_RULES})
EVERY_POSITION = """\
ruleset @
extends @
let a = @
let @ = @
param @ = 1
region @ = @
let b = [@, @]
rule @: @
let c = @.@
claim @: all(@ for @ in @ if @)
fleet {
    @: line @
    @: shape ["#"]
    @: line 1, named "A"
    @: line 1, mark "M",
    @: line 1, count @, with @ = @,
    @: line 1, fixed
    @ # a comment
    : # another
    line 1
}
shots {
    weapon @: line @, uses @
    on hit if @: say "{@}", reveal @
}
test "t" {
    expect: breaks @
    board: ["#"]
}
"""


@pytest.mark.parametrize("word", FREE)
def test_a_keyword_is_read_as_any_other_name(word):
    plain = format_rules(EVERY_POSITION.replace("@", "xyz"))
    assert format_rules(EVERY_POSITION.replace("@", word)) == plain.replace("xyz", word)


@pytest.mark.parametrize("word", ["let", "map", "named", "mark", "expect"])
def test_such_names_cause_no_mistake_beside_a_real_one(word):
    text = EVERY_POSITION.replace("@", word) + f"drop {word}\nrule r: x in\n{word}\nrule z: 1 +"
    _, found = read(Source("t", text))
    assert [mistake.excerpt for mistake in found] == ["rule z: 1 +"]


def test_let_follows_a_name_on_its_line():
    assert format_rules("ruleset let let let = let drop let let a = map let b = map[]") == (
        "ruleset let\n\nlet let = let\n\ndrop let\n\nlet a = map\nlet b = map []\n"
    )


def test_recovery_knows_each_keyword_that_can_begin_a_line():
    sorted_out = {*words.STATEMENTS, *words.KEYWORDS, *keywords.SHOT_ENTRIES}
    sorted_out |= {*keywords.FLAGS, *keywords.VALUED_OPTIONS, *keywords.PHRASES}
    assert KEYWORDS - sorted_out == {"again", "turn", "expect", "valid", "breaks", "map"}
    assert sorted_out <= KEYWORDS


def test_a_map_keeps_its_rows_on_their_lines():
    tidy = 'board {\n    outline: edge | map [\n        "#.",\n        "##",\n    ]\n}\n'
    assert format_rules('board{outline:edge|map["#.",\n"##"]}') == format_rules(tidy) == tidy
    assert format_rules('let a=map["#.","##",]') == 'let a = map ["#.", "##"]\n'


def test_a_long_let_is_wrapped():
    part = "none(overlaps(s, edge) for s in ships if s.size >= 3)"
    assert format_rules(f"let r = {part} or {part}") == f"let r =\n    {part}\n    or {part}\n"


@pytest.mark.parametrize(
    "body",
    [
        "fleet {\ntest : line 1\nrule : line 2\n} # c\nrule a: true",
        "fleet { k: line 1 }\nparam let = 1\nlet a = 1 +\nlet \nrule b: a > 0 # d",
    ],
)
def test_a_statements_word_in_the_margin_may_be_a_name(body):
    source = Source("t", f"ruleset t\n{body}")
    statements, comments = build(Piece(source, source.text))
    assert (parse(source).statements, parse(source).comments) == (
        tuple(statements),
        tuple(comments),
    )
