"""The playground's Rulebook tab: reading a rulebook, printing it and saving it."""

import pytest

import fleetrules
from tests.web.editor import source_of
from tests.web.pages import scrolls_sideways

MARKUP = "</style><img src=x onerror=alert(1)>"
COASTAL = 'ruleset coastal extends russian rule coast "Boats hug the coast": inside(boat, edge)'
# A headless browser shows no dialog, so a new tab counts what it is asked to print.
COUNT_PRINTS = """
    const plainOpen = open;
    window.printed = [];
    window.open = () => {
        const tab = plainOpen();
        tab.print = () => printed.push(tab.document.body.textContent);
        return tab;
    };
"""


def sentences(book):
    return [item.text for item in book.items if item.text]


def shown(page):
    return page.locator("#book .words :is(p, li)")


def to_print(page, button):
    """The tab that the button opens, once it has been asked to print."""
    with page.context.expect_page() as opening:
        page.get_by_role("button", name=button, exact=True).click()
    page.wait_for_function("() => printed.length > 0")
    return opening.value


@pytest.mark.main_path
def test_the_rulebook_follows_the_text(page, edit, expect, small):
    edit(small, "Rulebook")
    book = fleetrules.loads(small).rulebook()
    expect(page.locator("#book header")).to_contain_text("Two ships on a small board")
    expect(page.locator("#book h3")).to_have_text([section.title for section in book.sections])
    expect(shown(page)).to_have_text(sentences(book))
    expect(page.get_by_label("Only the changes")).to_be_hidden()
    page.fill("#source", salvo := small + "shots { per_turn: 3 }")
    expect(shown(page)).to_have_text(sentences(fleetrules.loads(salvo).rulebook()))


def test_only_the_changes(page, edit, expect, small):
    edit(COASTAL, "Rulebook")
    page.get_by_label("Only the changes").check()
    changes = fleetrules.loads(COASTAL).rulebook(changes=True)
    expect(shown(page)).to_have_text(sentences(changes))
    page.reload()
    expect(page.locator("#book .opening")).to_have_text(changes.note)
    expect(page.locator("#book h4")).to_have_text("Boats hug the coast")
    edit(small, "Rulebook")
    expect(shown(page)).to_have_text(sentences(fleetrules.loads(small).rulebook()))


@pytest.mark.parametrize("name", ["planes, islands", "hexagonal", "advanced_mission"])
def test_each_picture_is_drawn_and_fits_a_phone(page, edit, expect, name):
    page.set_viewport_size({"width": 340, "height": 640})
    edit(source := f"ruleset t extends {name}", "Rulebook")
    items = fleetrules.loads(source).rulebook().items
    pictures = [picture for item in items for picture in item.pictures]
    drawn = page.locator("#book").get_by_role("img")
    expect(drawn).to_have_count(len(pictures))
    for picture, board in zip(pictures, drawn.all(), strict=True):
        marks = "".join(picture.rows)
        assert picture.cells in board.get_attribute("class")
        assert board.locator(".land").count() == marks.count("~")
        assert board.locator(".filled").count() == sum(mark not in " .~" for mark in marks)
        assert board.get_by_text("◆").count() == marks.count("H")
        labels = board.locator(".label").all_text_contents()[1:]
        assert labels == [*picture.column_labels, *picture.row_labels]
        assert board.evaluate("b => b.parentElement.scrollWidth <= b.parentElement.clientWidth")
        for words in picture.legend.values():
            assert words in board.get_attribute("aria-label")
            assert words in "".join(page.locator("#book .legend").all_text_contents())
    assert not scrolls_sideways(page)


@pytest.mark.both_browsers
@pytest.mark.parametrize("button", ["Print", "Print sheets to play on"])
def test_what_is_printed_has_its_style_and_rule_text_stays_text(page, edit, expect, small, button):
    page.add_init_script(COUNT_PRINTS)
    edit(f'{small}rule r "{MARKUP}": not overlaps(ships, "A1")', "Rulebook")
    expect(page.locator("#book")).to_contain_text(MARKUP)
    tab = to_print(page, button)
    (printed,) = page.evaluate("printed")
    assert MARKUP in printed
    assert page.locator("#book img").count() == tab.locator("img").count() == 0
    look = "() => [document.compatMode, getComputedStyle(document.body).font, document.title]"
    under_the_policy = tab.evaluate(look)
    alone = page.context.new_page()
    source = source_of(page)
    alone.set_content(fleetrules.loads(source).describe("html" if button == "Print" else "sheet"))
    assert under_the_policy == alone.evaluate(look)
    assert printed.strip() == alone.locator("body").text_content().strip()


def test_old_rules_are_not_printed_or_saved(page, edit, expect, small):
    edit(small, "Rulebook")
    edit(small + "rule r: inside(crusier, edge)", "Rulebook")
    page.get_by_role("button", name="Save as").click()
    expect(page.locator("#export-status")).to_contain_text("crusier")
    with page.context.expect_page() as opening:
        page.get_by_role("button", name="Print", exact=True).click()
    expect(page.locator("#export-status")).to_contain_text("crusier")
    assert opening.value.is_closed() or opening.value.wait_for_event("close")
    edit(small, "Rulebook")
    expect(page.locator("#export-status")).to_be_empty()


def test_each_format_can_be_saved(page, edit):
    edit(COASTAL, "Rulebook")
    for format_, changes, name in [
        ("html", False, "coastal.html"),
        ("sheet", False, "coastal-sheets.html"),
        ("markdown", False, "coastal.md"),
        ("text", True, "coastal-changes.txt"),
    ]:
        page.select_option("#file-format", format_)
        page.get_by_label("Only the changes").set_checked(changes)
        with page.expect_download() as saving:
            page.get_by_role("button", name="Save as").click()
        assert saving.value.suggested_filename == name
        written = fleetrules.loads(COASTAL).describe(format_, changes)
        assert saving.value.path().read_text(encoding="utf-8") == written
