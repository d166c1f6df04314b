"""The playground in several tabs of one browser."""

import pytest

from tests.web.editor import expect_source, source_of
from tests.web.pages import cell, reopen, stored, titles

HIDE = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture
def second(page, edit, expect, server, small):
    """Another tab, on the draft that the first has written and named."""
    edit(small, "Draw")
    page.fill("#draft-name", "For Sunday")
    tab = page.context.new_page()
    tab.goto(server.url)
    expect_source(tab, small)
    return tab


def test_a_tab_that_changed_nothing_follows_and_writes_nothing(page, second, expect, small):
    page.fill("#source", text := small + "rule coastal: inside(boat, edge)")
    expect_source(second, text)
    expect(page.locator("#problems")).to_have_attribute("aria-busy", "false")
    cell(page, "canvas", "A1").click()
    expect(second.locator("#canvas .ship")).to_have_count(3)
    before = stored(page)
    page.close()
    second.reload()
    expect_source(second, text)
    assert (titles(second), stored(second)) == (["For Sunday"], before)


def test_a_tab_that_was_away_catches_up(page, second, expect, server, small):
    second.goto(f"{server.url}/manual/language.html")
    page.fill("#source", text := small + "# Later")
    second.goto(server.url)
    expect_source(second, text)
    assert titles(second) == ["For Sunday"]


def test_a_hidden_tab_follows_once_it_is_seen(page, second, expect, small):
    second.evaluate(HIDE, True)
    page.fill("#source", "ruleset later extends small")
    expect(page.locator("#problems")).to_contain_text("later loads")
    assert source_of(second) == small
    second.evaluate(HIDE, False)
    expect(second.locator("#problems")).to_contain_text("later loads")


def test_a_duplicate_of_a_tab_has_changed_nothing(page, edit, expect, small):
    edit(small)
    with page.expect_popup() as opening:
        page.evaluate("void open(location.href)")
    expect_source(opening.value, small)
    edit(text := small + "# Later")
    expect_source(opening.value, text)


def test_a_key_in_one_tab_leaves_a_new_name_from_another(page, second, expect):
    page.fill("#draft-name", "For Monday")
    expect(second.locator("#draft-name")).to_have_value("For Monday")
    second.locator("#source").press("#")
    assert titles(second) == ["For Monday"]


@pytest.mark.parametrize("then", ["reload", "type", "open"])
def test_when_both_change_the_text_neither_passes_for_the_other(page, second, expect, small, then):
    second.fill("#source", theirs := small + "# Theirs")
    expect(page.locator("#diverged")).to_be_visible()
    if then == "reload":
        page.reload()
    elif then == "type":
        page.fill("#source", small + "# Ours")
    else:
        reopen(page, "For Sunday")
    texts = {"reload": small, "type": small + "# Ours", "open": theirs}
    expect_source(page, texts[then])
    expect(page.locator("#diverged")).to_be_hidden()
    expect_source(second, theirs)
    page.click("#open")
    latest_first = {
        "reload": ["For Sunday", "For Sunday (copy)"],
        "type": ["For Sunday (copy)", "For Sunday"],
        "open": ["For Sunday"],
    }
    expect(page.locator("#drafts strong")).to_have_text(latest_first[then])
