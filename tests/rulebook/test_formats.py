"""A rulebook's four formats, from the library and the command. tests/web prints the HTML."""

import html
import json
import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

from fleetrules import InputError, load, loads

FORMATS = ("text", "markdown", "html", "sheet")
MARKUP = [
    "<script>alert(1)</script> &amp; <b>",
    "*a* _b_ `c` [d](e) ![f](g) ~~h~~ \\* #",
    "# i",
    "1. j",
    "- k",
    "---",
    "> l | m",
    "    n",
]


def with_text(text):
    return loads(
        f"""ruleset odd "{text}" board {{ width: 2 height: 2 land: "B2" }}
        fleet {{ a: line 1, named "{text}" }} rule dry "{text}": not overlaps(ships, "A1")"""
    )


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("changes", [False, True])
def test_the_text_of_each_entry_stands_on_every_format(form, changes):
    told = " ".join(html.unescape(load("classic+salvo+mines").describe(form, changes)).split())
    assert all(load(name).description in told for name in ("classic", "salvo", "mines"))


def test_text_is_wrapped_and_has_its_pictures():
    lines = load("advanced_mission+aliens").describe().splitlines()
    assert max(map(len, lines)) < 80
    assert "#####   or   ###" in map(str.strip, lines)


def test_a_map_of_hexagons_lines_up_under_wide_labels():
    rules = loads(
        """ruleset wide fleet { a: line 1 }
        board { width: 2 height: 2 cells: hex columns: "甲乙" land: "乙2" }"""
    )
    assert "   甲  乙\n      1   .   .\n      2     .   ~\n" in rules.describe()


@pytest.mark.parametrize("form", FORMATS)
def test_control_characters_are_spelt_out(form):
    told = with_text("a\x1b[2Jb\u202e").describe(form)
    assert ("\x1b" in told, "\u202e" in told, "x1b" in told) == (False, False, True)


@pytest.mark.parametrize("text", MARKUP)
def test_users_text_stays_text_in_markdown(text):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = reader.render(with_text(text).describe("markdown"))
    escaped = html.escape(text.strip(), quote=False)
    assert f"<p>{escaped}</p>" in page
    assert f"<h3>{escaped}</h3>" in page
    assert set(re.findall(r"<(\w+)", page)) == {"h1", "h2", "h3", "p", "pre", "code"}


def test_no_label_ends_a_picture_in_markdown():
    rules = loads('ruleset odd board { width: 1 columns: ["~~~"] wrap: down } fleet { a: line 1 }')
    assert "<h2>The fleet</h2>" in MarkdownIt().render(rules.describe("markdown"))


@pytest.mark.parametrize("form", ["html", "sheet"])
def test_users_text_stays_text_in_html(form):
    page = with_text(MARKUP[0]).describe(form)
    assert html.escape(MARKUP[0]) in page
    # The playground shows these pages under a policy that allows no `style` attribute.
    assert not re.search(r"<script|style=|src=", page)


def test_a_sheet_has_a_grid_and_a_fleet_for_each_sea_that_is_shot_at():
    def seas(rules):
        pages = rules.describe("sheet").split("<article")[1:]
        return [[sea.count('class="box') for sea in page.split('"sea"')[1:]] for page in pages]

    assert seas(load("young_captain")) == [[6, 5], [5, 6]]
    assert seas(load("young_captain").for_player(1)) == [[5, 6]]
    assert seas(load("three_players")) == [[5, 5, 5]] * 3
    assert seas(load("two_teams")) == [[5, 5, 5]] * 4


def test_a_sheet_says_what_it_has_no_room_for():
    def warning(rules):
        found = re.search(r'class="warning">([^<]*)', rules.for_player(0).describe("sheet"))
        return found[1] if found else ""

    rules = " ".join(f"rule r{n}: cells(ships & edge) != {n}" for n in range(200))
    long = loads(f"ruleset long extends classic {rules}")
    assert "Where ships may lie" in warning(long)
    assert "You win when" in long.describe("sheet")
    assert "too small" in warning(load("classic", params={"width": 100, "height": 100}))
    kinds = " ".join(f"kind{n}: line 3" for n in range(150))
    assert "stop short" in warning(loads(f"ruleset many board {{ width: 30 }} fleet {{ {kinds} }}"))
    assert warning(load("advanced_mission")) == ""


@pytest.mark.parametrize("form", ["pdf", None, ["text"]])
def test_an_unknown_format(form):
    with pytest.raises(InputError, match="no format named"):
        load("classic").describe(form)


def test_the_command(cli, tmp_path):
    rules = load("young_captain", params={"spare": 2}).for_player(0)
    asked = ["rules", "describe", "young_captain", "--set", "spare=2", "--player", 0]
    assert cli(*asked) == (0, rules.describe() + "\n", "")
    more = {"format": "markdown", "text": rules.describe("markdown", changes=True)}
    answer = cli(*asked, "--changes", "--format", "markdown", "--json").out
    assert json.loads(answer) == rules.rulebook(changes=True).to_json() | more
    assert cli(*asked, "--format", "sheet", "--out", "sheet.html") == (0, "", "")
    assert (tmp_path / "sheet.html").read_text("utf-8") == rules.describe("sheet") + "\n"
    refused = cli(*asked, "--out", "nowhere/book.txt")
    assert (refused.status, "cannot write" in refused.err) == (2, True)


def test_a_check_loads_no_english():
    script = (
        "import sys, fleetrules, fleetrules.cli.main as m; m.app_for([]);"
        "rules = fleetrules.load('open_water'); rules.check(['.' * 10] * 10).valid;"
        "print([name for name in sys.modules if name.endswith(('.english', '.rulebook'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_texts_of_a_list_are_joined_as_sentences():
    texts = [load(name).description for name in ("classic", "classic+islands")]
    assert texts[1].startswith(f"{texts[0]}. Two islands")
