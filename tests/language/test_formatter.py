import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetrules import format_rules
from tests.fixtures import EXAMPLES, ROOT

SHIPPED = [*EXAMPLES, *sorted((ROOT / "rulesets").iterdir())]


def test_the_standard_layout():
    messy = (
        '# top\n\nruleset  a"x \\"y\\"" extends russian param n=-1 # why\n'
        "fleet{# kinds\nb:line 2 or line n+4,count 0 ..2,with k=1, # last\n# end\n}"
        "rule r:all(s.size>1 # inside\nfor s in b)and(not false)"
        'shots{on hit if ship in b:say"{{{ ship.size+1 }}}",shoot   again}'
    )
    assert format_rules(messy) == (
        '# top\n\nruleset a "x \\"y\\""\nextends russian\n\nparam n = -1  # why\n\n'
        "fleet {  # kinds\n"
        "    b: line 2 or line n + 4, count 0..2, with k = 1  # last\n    # end\n}\n\n"
        "# inside\nrule r:\n    all(s.size > 1 for s in b) and (not false)\n\n"
        'shots {\n    on hit if ship in b: say "{{{ship.size + 1}}}", shoot again\n}\n'
    )


def test_the_layout_of_lists_params_and_inherited():
    messy = (
        'ruleset a extends classic ,\n"b c.rules",salvo param n"Mines"=-1,range-1 ..5 '
        "param held=true fleet{carrier:inherited or line 2,decoy,count 2 if held else 0 ..n}"
        'shots{announce:after if held else inherited on hit:inherited,say"a"}'
    )
    assert format_rules(messy) == (
        'ruleset a\nextends classic, "b c.rules", salvo\n\n'
        'param n "Mines" = -1, range -1..5\nparam held = true\n\n'
        "fleet {\n    carrier: inherited or line 2, decoy, count 2 if held else 0..n\n}\n\n"
        'shots {\n    announce: after if held else inherited\n    on hit: inherited, say "a"\n}\n'
    )


def test_a_long_list_has_an_entry_a_line():
    entries = [f"house_rule_number_{n}" for n in range(6)]
    tidy = format_rules(f"extends {', '.join(entries)}")
    assert [line.strip(" ,") for line in tidy.removeprefix("extends").splitlines()] == entries
    assert format_rules(tidy) == tidy


def test_a_long_rule_is_wrapped():
    part = "none(overlaps(s, edge) for s in ships if s.size >= 3)"
    assert format_rules(f"rule r: {part} or {part}") == f"rule r:\n    {part}\n    or {part}\n"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_files_are_formatted(path):
    assert format_rules(path.read_text()) == path.read_text()


@given(st.sampled_from(SHIPPED), st.randoms(use_true_random=True))
def test_comments_anywhere_are_kept_and_a_second_run_changes_nothing(path, rng):
    tokens = re.findall(r'"[^"]*"|\w+|\.\.|[<>=!]=|\S', re.sub(r"(?m)^ *#.*", "", path.read_text()))
    gaps = [
        rng.choice([" "] * 6 + ["\n", "\n\n", f" # c{n} {{\n", f"\n\n# c{n}\n\n"])
        for n in range(len(tokens))
    ]
    text = "".join(token + gap for token, gap in zip(tokens, gaps, strict=True))
    tidy = format_rules(text)
    assert re.findall(r"# c\d+", tidy) == re.findall(r"# c\d+", text)
    assert format_rules(tidy) == tidy
