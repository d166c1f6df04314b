"""The parser's tables are made with the package. Whatever becomes of them, text parses the same."""

import lark
import pytest

from fleetrules.language import parser, tables

TINY = 'file: "a"+\nformula: "b"\nCOMMENT: /#.*/\n%ignore COMMENT\n'


@pytest.fixture
def path(monkeypatch, tmp_path):
    monkeypatch.setattr(tables, "FILE", tmp_path / "tables")
    tables.save(TINY, tables.FILE)
    return tables.FILE


@pytest.fixture
def loaded(monkeypatch):
    """The parsers that have come from saved tables."""
    found, load = [], lark.Lark.load

    def spy(stream):
        found.append(load(stream))
        return found[-1]

    monkeypatch.setattr(lark.Lark, "load", spy)
    return found


def parses(grammar, text="aa# note"):
    tables.comments.clear()
    tree = tables.parser_for(grammar).parse(text, start="file")
    return (tree.meta.end_pos, tables.comments) == (2, ["# note"])


def test_saved_tables_are_loaded_and_parse_as_the_grammar_does(path, loaded):
    tables.save(parser.grammar(), path)
    text = 'ruleset a # note\nrule b: none(overlaps(s, "A1") for s in ships)'
    saved = tables.parser_for(parser.grammar())
    assert loaded == [saved]
    path.unlink()
    assert saved.parse(text, "file") == tables.parser_for(parser.grammar()).parse(text, "file")


def test_damaged_tables_are_never_loaded(path, loaded, capfd):
    assert parses(TINY)
    assert loaded.pop()
    whole = path.read_bytes()
    for at in range(0, len(whole), len(whole) // 20):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            assert parses(TINY)
    assert (loaded, capfd.readouterr()) == ([], ("", ""))


def test_tables_for_another_grammar_or_another_lark_are_ignored(path, loaded, monkeypatch):
    assert parses(TINY.replace('"a"', '"c"'), "cc# note")
    monkeypatch.setattr(lark, "__version__", "1.999")
    assert parses(TINY)
    assert loaded == []


def test_a_run_writes_no_tables_that_would_outlast_the_package(path):
    path.unlink()
    assert parses(TINY)
    assert list(path.parent.iterdir()) == []
