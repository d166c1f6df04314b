"""The analysis gives each name's meaning, and gives what it can of any text."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fleetrules.language.resolve import Recipe, analyse
from fleetrules.language.sources import Finder
from fleetrules.spans import Source
from tests.fixtures import EXAMPLES, ROOT

WORDY = """\
ruleset wordy
extends russian
drop boat
param n = 2
let wide = max(n, 1) + 2
let who = "cruiser"
region lake = "B2"
let big = ships - destroyer
board { width: wide height: 3 outline: map ["####", "####", "###."] - lake }
fleet { cruiser: line n, with cost = 1, named "Cruiser", mark "C" raft: line 1, with cost = 2 }
rule dear: all(s.cost < s.top for s in big if s != raft)
rule seen: union(ray(q, left, land) for q in [lake, row(raft)]) != nowhere
shots { on hit if ship.name == who: say "\\"{count(big)}" }
test "t" { board: ["#"] expect: breaks dear }
"""


def analysed(text):
    return analyse(Recipe((Source("t", text),), Finder()))


def meanings(analysis, line):
    """Each name that is used on the line, with its sort and where it is declared."""
    spans = (span for span in analysis.references if str(span) == f"t:{line}")
    symbols = [(span, analysis.references[span]) for span in sorted(spans, key=lambda s: s.start)]
    assert all(span.text == symbol.name for span, symbol in symbols)
    return [f"{s.name}: {s.sort} {str(s.span or '').partition('.')[0]}".strip() for _, s in symbols]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (3, ["boat: ship kind russian"]),
        (5, ["max: function", "n: param t:4"]),
        (8, ["ships: value", "destroyer: ship kind russian"]),
        (9, ["wide: let t:5", "map: function", "lake: region t:7"]),
        (10, ["n: param t:4", "cost: `with` number t:10"]),
        (
            11,
            [
                *("all: function", "s: loop variable t:11", "cost: `with` number t:10"),
                *("s: loop variable t:11", "top: attribute", "big: let t:8"),
                *("s: loop variable t:11", "raft: ship kind t:10"),
            ],
        ),
        (
            13,
            [
                *("hit: event", "ship: value", "name: attribute", "who: let t:6"),
                *("count: function", "big: let t:8"),
            ],
        ),
        (14, ["dear: rule t:11"]),
    ],
)
@pytest.mark.parametrize("mistake", ["", "rule broken: (1 +", "rule wrong: 1"])
def test_each_use_leads_to_its_symbol(line, expected, mistake):
    analysis = analysed(WORDY + mistake)
    assert meanings(analysis, line) == expected
    assert len(analysis.diagnostics) == (analysis.ruleset is None) == bool(mistake)


def test_a_replaced_name_leads_to_what_replaces_it():
    references = analysed(WORDY).references.items()
    found = {str(symbol.span) for span, symbol in references if span.text == "cruiser"}
    assert found == {"t:10"}


def test_reading_goes_on_at_the_next_statement():
    analysis = analysed("ruleset a extends russian\nlet x = [1 2\nlet y = 3\nrule r: x > y")
    assert [found.line for found in analysis.diagnostics] == [2]
    assert meanings(analysis, 4) == ["y: let t:3"]


def holds_together(analysis):
    assert (analysis.ruleset is None) == bool(analysis.diagnostics)
    assert all(span.text == symbol.name for span, symbol in analysis.references.items())
    assert {symbol for symbol in analysis.references.values() if symbol.span} <= {*analysis.symbols}
    assert all(min(d.line, d.column) >= 1 and "^" in str(d) for d in analysis.diagnostics)
    if analysis.ruleset:
        assert analysed(analysis.ruleset.text).ruleset.text == analysis.ruleset.text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "ruleset a let x = " + "[" * 1000,
        "ruleset a\n" + "rule = 1\n" * 50,
        "ruleset a extends russian " + " ".join(f"rule r{n}: {n}" for n in range(50)),
        'ruleset a extends "\0"',
        f'ruleset a extends "{"x" * 5000}"',
        f"ruleset a extends {'x' * 5000}",
        'ruleset a extends "\ud800"',
        'ruleset a extends "."',
    ],
    ids=range(9),
)
def test_text_that_ends_the_analysis_early(text):
    analysis = analysed(text)
    assert analysis.diagnostics
    holds_together(analysis)


SHIPPED = [path.read_text() for path in (*EXAMPLES, *sorted((ROOT / "rulesets").iterdir()))]
TOKENS = sorted(
    {
        t
        for text in (WORDY, *SHIPPED)
        for t in re.findall(r'"[^"]*"|\w+|\S', re.sub("# .*", "", text))
    }
)


@settings(max_examples=settings().max_examples * 5)
@given(
    st.just(WORDY) | st.sampled_from(SHIPPED), st.randoms(use_true_random=True), st.text(max_size=3)
)
def test_a_mangled_file_never_raises(source, rng, noise):
    parts = re.findall(r'"[^"]*"|#.*|\w+|\S|\s+', re.sub(r'(?m)^( {8}".*\n|#.*\n)', "", source))
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        parts[at] = rng.choice(
            ["", noise, rng.choice(TOKENS), rng.choice(parts), f"{parts[at]} {rng.choice(TOKENS)}"]
        )
    end = rng.choice([None, None, None, rng.randrange(len(parts))])
    holds_together(analysed("".join(parts[:end])))
