"""No action in the playground but deleting a draft loses it."""

import re

import pytest

from tests.web.editor import expect_source, source_of, write_source
from tests.web.pages import cell, open_offered, reopen, titles

FILL_THE_STORE = """
    window.keep = Storage.prototype.setItem;
    Storage.prototype.setItem = () => { throw new Error("full") };
"""


@pytest.mark.parametrize("then", ["reload", "x", "Control+z"])
def test_opening_a_ruleset_keeps_the_draft(page, edit, expect, small, then):
    edit(small)
    open_offered(page, "planes")
    expect(page.locator("#problems")).to_contain_text("planes loads")
    page.reload() if then == "reload" else page.locator("#source").press(then)
    expect_source(page, re.compile("ruleset planes"))
    reopen(page, "small")
    expect_source(page, small)


def test_an_open_that_fails_keeps_the_draft(page, edit, expect, small):
    edit(small)
    open_offered(page, "orphan")
    expect(page.locator("#notice")).to_contain_text("cannot read")
    page.reload()
    expect_source(page, small)


@pytest.mark.parametrize("opens_another", [True, False])
def test_each_tab_keeps_its_own(page, edit, expect, server, small, opens_another):
    edit(small)
    second = page.context.new_page()
    second.goto(server.url)
    expect_source(second, small)
    if opens_another:
        open_offered(second, "planes")
        expect(second.locator("#problems")).to_contain_text("planes loads")
    second.fill("#source", "ruleset second")
    page.reload()
    expect_source(page, small)
    assert titles(page) == ["second", "small"]


def test_nothing_opens_until_it_is_chosen(page, edit, expect, small):
    edit(small)
    for key in ("ArrowDown", "Enter", "ArrowDown", "Tab", "Tab", "Tab", "Tab", "Escape"):
        page.press("#open", key) if key == "Enter" else page.keyboard.press(key)
    page.press("#open", "ArrowDown")
    expect(page.locator("#opener")).to_be_hidden()
    expect_source(page, small)


def test_naming_deleting_and_bringing_back(page, edit, expect, small):
    edit(small)
    page.fill("#draft-name", "For Sunday")
    open_offered(page, "salvo")
    expect(page.locator("#problems")).to_contain_text("salvo loads")
    edit("ruleset other extends salvo")
    assert titles(page) == ["For Sunday", "other"]
    page.click("#open")
    page.get_by_role("button", name="Delete other").click()
    expect_source(page, small)
    expect(page.locator("#drafts li")).to_have_count(1)
    page.get_by_role("button", name="Bring it back").click()
    page.reload()
    assert titles(page) == ["For Sunday", "other"]


def test_a_double_click_deletes_one_and_every_deletion_can_be_undone(page, server, expect):
    page.goto(server.url)
    for name in "abc":
        page.fill("#source", f"ruleset {name}")
        page.click("#open")
        page.get_by_text("The playground’s example").click()
        expect(page.locator("#source")).not_to_have_text(f"ruleset {name}")
    page.click("#open")
    page.get_by_role("button", name="Delete c").dblclick()
    expect(page.locator("#drafts strong")).to_have_text(["b", "a"])
    page.get_by_role("button", name="Delete b").click()
    page.reload()
    page.click("#open")
    page.get_by_role("button", name="Bring it back").last.click()
    expect(page.locator("#drafts strong")).to_have_text(["c", "a"])
    page.get_by_role("button", name="Bring it back").click()
    expect(page.locator("#drafts strong")).to_have_text(["c", "b", "a"])


def test_a_browser_without_storage_says_so_and_keeps_drafts_for_now(page, edit, expect, small):
    page.add_init_script(FILL_THE_STORE)
    edit(small)
    expect(page.locator("#unkept")).to_contain_text("cannot keep")
    open_offered(page, "planes")
    expect(page.locator("#problems")).to_contain_text("planes loads")
    reopen(page, "small")
    expect_source(page, small)


@pytest.mark.parametrize("change", ["a mistake", "a name", "a ship"])
def test_a_full_store_is_told_whatever_was_changed(page, edit, expect, small, change):
    edit(small, "Draw")
    warning = page.locator("#unkept")
    expect(warning).to_be_hidden()
    page.evaluate(f"() => {{ {FILL_THE_STORE} }}")
    if change == "a mistake":
        edit(small + "rule a: x")
    elif change == "a name":
        page.fill("#draft-name", "For Sunday")
    else:
        cell(page, "canvas", "A1").click()
    expect(warning).to_contain_text("cannot keep")
    page.evaluate("() => { Storage.prototype.setItem = keep }")
    page.locator("#source").press("#")
    expect(warning).to_be_hidden()


def test_the_focus_stays_in_the_list_of_drafts(page, edit, expect, small):
    edit(small)
    open_offered(page, "planes")
    expect(page.locator("#problems")).to_contain_text("planes loads")
    edit("ruleset other extends small")
    page.press("#open", "Enter")
    focused = page.locator("#opener :focus")
    page.get_by_role("button", name="Delete other").focus()
    for _ in ("pressed", "held"):
        page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    expect(focused).to_contain_text("small")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(focused).to_have_text("Bring it back")
    page.keyboard.press("Enter")
    expect(focused).to_contain_text("small")


@pytest.mark.parametrize("then", ["type", "name", "place", "reopen"])
def test_a_ruleset_that_comes_late_leaves_the_editor_alone(page, edit, expect, small, then):
    edit("ruleset earlier extends small")
    open_offered(page, "salvo")
    expect(page.locator("#problems")).to_contain_text("salvo loads")
    edit(small, "Draw")
    held = []
    page.route("**/api/rulesets/planes", lambda route: held.append(route))
    with page.expect_request("**/api/rulesets/planes"):
        open_offered(page, "planes")
    if then == "type":
        page.locator("#source").press("#")
    elif then == "name":
        page.fill("#draft-name", "For Sunday")
    elif then == "place":
        cell(page, "canvas", "A1").click()
    else:
        reopen(page, "earlier")
    text = source_of(page)
    held[0].fulfill(json={"text": "ruleset late"})
    # A later question's answer shows that the page has had the late one.
    page.get_by_role("tab", name="Rulebook").click()
    expect(page.locator("#book .rulebook")).to_be_visible()
    assert source_of(page) == text


def test_a_link_carries_the_rules(page, edit, expect, visitor, server, small):
    edit(text := small + "# Морской бой 🚢\n")
    page.click("#share")
    link = page.get_by_label("Link").input_value()
    expect(page.locator("#notice")).to_contain_text("only from this machine")
    friend = visitor()
    friend.goto(server.url)
    friend.fill("#source", "ruleset theirs")
    friend.goto(link)
    expect_source(friend, text)
    assert "theirs" in titles(friend)
    friend.goto(link[:-20])
    expect(friend.locator("#notice")).to_contain_text("cannot be read")
    expect_source(friend, text)


def test_a_download_has_the_name_in_the_text(page, edit, small):
    edit(small)
    edit("# ruleset old\nruleset renamed rule")
    with page.expect_download() as saving:
        page.click("#download")
    assert saving.value.suggested_filename == "renamed.rules"


def test_an_untouched_first_text_follows_its_file(page, start, tmp_path, small):
    (tmp_path / "fleetrules.toml").write_text('ruleset = "rules/small.rules"')
    page.goto(start().url)
    expect_source(page, small)
    edited = small.replace("margin = 1", "margin = 2")
    (tmp_path / "rules/small.rules").write_text(edited)
    page.reload()
    expect_source(page, edited)
    write_source(page, f"{edited}# Mine.")
    (tmp_path / "rules/small.rules").write_text(small)
    page.reload()
    expect_source(page, f"{edited}# Mine.")
