"""The parser's tables are kept between runs. Whatever becomes of that file, rules load the same."""

import pytest

import fleetrules
from fleetrules.language import parser

TEXT = "ruleset a # kept\nextends russian\n"


@pytest.fixture
def fresh(monkeypatch):
    """Formats the text with a new parser, whose tables are at the path."""

    def run(path):
        monkeypatch.setattr(parser, "_TABLES", path)
        parser._parser.cache_clear()
        parser._kept.clear()
        return fleetrules.format_rules(TEXT)

    yield run
    parser._parser.cache_clear()


@pytest.mark.slow
def test_kept_damaged_and_unwritable_tables(fresh, tmp_path, capfd):
    path = tmp_path / "tables"
    assert "# kept" in (expected := fresh(path))
    whole, written = path.read_bytes(), path.stat().st_mtime_ns
    assert (fresh(path), path.stat().st_mtime_ns) == (expected, written)
    path.write_bytes(whole[: len(whole) // 2])
    assert fresh(path) == expected
    assert path.stat().st_size > len(whole) // 2
    assert fresh(tmp_path / "no folder" / "tables") == expected
    assert capfd.readouterr() == ("", "")
