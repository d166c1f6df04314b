import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fleetrules.editing import glossary
from fleetrules.editing.completion import completions
from fleetrules.editing.hover import hover
from fleetrules.editing.occurrences import definition
from fleetrules.editing.remarks import mistakes
from fleetrules.editing.tokens import tokens
from fleetrules.language import vocabulary
from fleetrules.language.parser import grammar
from fleetrules.model import words
from tests import word_tables
from tests.editing.documents import HEAD, at_cursor, document
from tests.fixtures import EXAMPLES


def notes(text):
    found = hover(*at_cursor(text))
    return found and found.notes


def test_every_word_is_described_and_nothing_else():
    keywords = set(re.findall(r"^\w+\.\d: /(\w+)\\b", grammar(), re.MULTILINE)) - {"map"}
    settings = [name for block in words.SETTINGS.values() for name in block]
    roles = {
        "keyword": keywords,
        "setting": [*settings, *words.TEST_SETTINGS, "board"],
        "value": [*vocabulary.VALUES, words.THEIRS],
        "function": vocabulary.CALLS,
        "attribute": vocabulary.ATTRIBUTES,
        "event": words.EVENTS,
        "rule": words.BUILT_IN_RULES,
        "touch": words.CHOICES["touch"],
        "repeat": words.CHOICES["repeat"],
    }
    assert set(glossary.entries()) == {f"{role}.{w}" for role in roles for w in roles[role]}


def test_the_manual_has_each_table_as_it_is_now():
    pages = [page.read_text(encoding="utf-8") for page in word_tables.PAGES]
    assert [word_tables.renewed(text) for text in pages] == pages, "run `make docs`"
    shown = [name for text in pages for _, name in word_tables.TABLE.findall(text)]
    assert sorted(shown) == sorted(glossary.tables())


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("rule a: over‸laps(ships, bay)", "overlaps(P, Q)", "some of P's cells"),
        ("rule a: overlaps‸(ships,", "overlaps(P, Q)", "some of P's cells"),
        ("board { ‸cells: hex }", "cells", "Default: `square`"),
        ("rule a: ‸cells(ships) > 1", "cells(P)", "How many cells"),
        ("adjacency { touch: ‸corners }", "touch: corners", "meet at corners"),
        ("rule a: overlaps(ships, ‸corners)", "corners", "four corners"),
        ("fleet { raft: line 1, ‸count 2 }", "count 2\ncount 0..3", "How many ships"),
        ("shots { on ‸sunk: win }", "sunk", "sinks its ship"),
        ('shots { on hit: say "{ship.‸sunk}" }', "s.sunk", "has sunk"),
        ("rule a: all(cells(‸r) > 1 for r in rows)", "r", "loop variable: a place"),
        ("rule a: all(a != b for a, ‸b in pairs(ships))", "b", "loop variable: a ship"),
        ("let ‸first = margin > 1", "let first = margin > 1", "A let: a condition"),
        ("shots { ability mend: uses 2 on ‸mend: win }", "ability mend: uses 2", "An ability"),
        ("shots { var n = 0 per_turn: ‸theirs.n }", "theirs.NAME", "player under fire"),
        ("shots { var n = 0 per_turn: theirs.‸n }", "var n = 0", "A variable: a number"),
        ("shots { var n = 0 on turn: roll ‸n in 1..6 }", "var n = 0", "A variable: a number"),
        ("shots { target: ‸all }", "target", "every rival's"),
        ('test "t" { board: ["#"] ‸player: 1 expect: valid }', "player: 1", "Whose fleet"),
        ("fleet { boat: inherited, count ‸inherited + 1 }", "4", "The inherited count"),
        ("shots { teams: ‸inherited }", "players", "The default"),
        ("rule a: count(‸boat) > 1", "boat: line 1, count 4", "inherited"),
    ],
)
def test_a_word_means_what_it_does_there(text, code, words):
    first = notes(text)[0]
    assert first.code == code
    assert words in first.text


@pytest.mark.parametrize("text", ["# ‸ships", 'rule a "‸A1": true', "rule a: ‸unheard", "‸\n"])
def test_nothing_to_say(text):
    assert notes(text) is None


@pytest.mark.parametrize("use", ['"B1:‸C2"', "‸lake", "‸pond", 'aro‸und("C1") - edge'])
def test_a_place_is_drawn_on_its_board(use):
    board = 'board { width: 3 height: 3 origin: bottom_left outline: everywhere - "A3" }'
    text = f'{board} region lake = "B1:C2" let pond = "B1:C2" rule a: overlaps(ships, {use})'
    last = "1 . # ." if "und" in use else "1 . # #"
    assert notes(text)[-1].drawing == ["  A B C", "3   . .", "2 . # #", last]


def test_each_shape_of_a_kind_is_drawn():
    fleet = 'board { cells: hex } fleet { raft: shape ["##", "H."] or line 2 }'
    _, first, second = notes(f"{fleet} rule a: count(‸raft) > 0")
    assert (first.text, first.drawing) == ("3 cells, 1 vital", ["# #", " H ."])
    assert second.drawing == ["# #"]


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("rule a: count(crusier) > 1", "rule a: count(cruiser) > 1"),
        ("board { widht: 9 }", "board { width: 9 }"),
        ("ruel a: true", "rule a: true"),
        ("fleet { raft: line 1, coutn 2 }", "fleet { raft: line 1, count 2 }"),
        ('rule a: overlaps(ships, "В2")', 'rule a: overlaps(ships, "B2")'),
        ('region lake = "A1:В2"', 'region lake = "A1:B2"'),
        ('shots { on hit: say "{ship.nmae}" }', 'shots { on hit: say "{ship.name}" }'),
        (
            'shots { on hit if ship.name == "baot": win }',
            'shots { on hit if ship.name == "boat": win }',
        ),
    ],
)
def test_did_you_mean_is_a_fix(text, mended):
    whole = HEAD + text
    [(start, end, new)] = [remark.fix for remark in mistakes(document(whole))]
    assert whole[:start] + new + whole[end:] == HEAD + mended


def test_a_title_without_its_quote():
    [remark] = mistakes(document(HEAD + 'test "abc\n{ }'))
    assert "quote" in remark.message


@given(st.sampled_from(EXAMPLES), st.data())
def test_any_cursor_in_any_cut_of_a_file(path, data):
    text = path.read_text(encoding="utf-8")
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    put = data.draw(st.sampled_from(["", *'"{}(.:#\\$', " for ", "\n"]))
    cut = document(text[:start] + put + text[end:])
    ends = [at for token in tokens(cut) for at in (token.span.start, token.span.end)]
    assert ends == sorted(ends)
    for at in (start, start + len(put), data.draw(st.integers(0, len(cut.text)))):
        offer, found = completions(cut, at), hover(cut, at)
        assert offer.start <= at <= offer.end
        assert not found or found.start <= at <= found.end
        definition(cut, at)
    assert all(0 <= remark.start <= remark.end <= len(cut.text) for remark in mistakes(cut))
