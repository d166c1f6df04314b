"""The playground's editor: completion, hover, mistakes, indentation, keys and undo."""

import pytest

import fleetrules
from tests.web.editor import (
    SUGGESTIONS,
    UNDERLINED,
    after_cursor,
    expect_source,
    point_of,
    put_cursor_before,
    source_of,
)
from tests.web.pages import is_in_sight, open_offered, scrolls_sideways


def typed(page, text):
    page.locator("#source").press("Control+End")
    page.keyboard.type(text)


@pytest.mark.both_browsers
def test_completion(page, edit, expect, small):
    edit(small)
    typed(page, 'rule r "🚢": ov')
    expect(page.get_by_role("option", selected=True).and_(page.locator("li"))).to_contain_text(
        "overlaps"
    )
    expect(page.locator(".cm-completionInfo")).to_contain_text("Whether some of P's cells are in Q")
    page.keyboard.press("Enter")
    page.keyboard.type("c")
    expect(page.locator(".cm-completionLabel")).to_have_text(["cruiser", "corners", "column"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    page.keyboard.type(", b")
    page.locator(SUGGESTIONS).get_by_role("option", name="boat").click()
    page.keyboard.type(") or true")
    expect(page.locator(".cm-completionLabel")).to_have_text(["true"])
    page.keyboard.press("Enter")
    expect_source(page, f'{small}rule r "🚢": overlaps(corners, boat) or true\n')


def test_a_completion_inside_a_word_replaces_all_of_it(page, edit, expect, small):
    head = f'{small}rule s "🚢": true '
    for before, after, key, result in [
        ("rule r: count(boat", "s) > 0", "Enter", "rule r: count(boat) > 0"),
        ("shots { li", "mt: 8 }", "Tab", "shots { limit: 8 }"),
    ]:
        edit(head + before + after)
        page.locator("#source").press("Control+End")
        for _ in after:
            page.keyboard.press("ArrowLeft")
        page.keyboard.press("Control+Space")
        expect(page.locator(".cm-completionLabel")).to_have_count(1)
        expect(page.locator(SUGGESTIONS)).to_be_visible()
        page.keyboard.press(key)
        expect_source(page, head + result)


@pytest.mark.parametrize("body", ["rule r: count(batt|leship) == 1", "board { wi|dth: 9 }"])
def test_completing_a_whole_word_from_its_middle_changes_nothing(page, edit, expect, body):
    before, after = f"ruleset t extends classic {body}".split("|")
    edit(before + after)
    page.locator("#source").press("Control+End")
    for _ in after:
        page.keyboard.press("ArrowLeft")
    page.keyboard.press("Control+Space")
    expect(page.locator(SUGGESTIONS)).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.locator(SUGGESTIONS)).to_be_hidden()
    assert source_of(page) == before + after


def test_what_stops_format_has_its_line(page, edit, expect, small):
    edit(small + "rule broken: (\n\n\nrule fine: true")
    page.click("#format")
    link = page.locator("#notice button")
    expect(link).to_have_text(page.locator("#problems button").first.inner_text())
    link.click()
    expect(page.locator("#source")).to_be_focused()
    assert len(source_of(page)) - len(after_cursor(page)) >= len(small)


@pytest.mark.both_browsers
def test_hover(page, edit, expect, small):
    edit(small + 'region bay = "A1:B1" rule r: not overlaps(ships, bay)')
    page.mouse.move(*point_of(page, "bay"))
    expect(page.get_by_role("tooltip").locator("pre").last).to_contain_text("1 # # . .")
    page.mouse.move(900, 10)
    expect(page.get_by_role("tooltip")).to_be_hidden()


def test_the_reference_is_served_with_the_page(page, edit, expect, small):
    edit(small)
    with page.context.expect_page() as opening:
        page.get_by_role("link", name="Manual").click()
    manual = opening.value
    manual.locator("a[href='language.html']").first.click()
    expect(manual.locator("table").first).to_contain_text("Opens the file")
    manual.locator("a[href='shots.html#tests']").first.click()
    expect(manual.locator(":target")).to_have_text("Tests")


def test_every_mistake_of_a_line_is_underlined_and_the_line_stays_in_sight(
    page, edit, expect, small
):
    edit(small + "\n" * 60)
    typed(page, "rule r: aa > 1 and bb > 1 and cc > 1")
    expect(page.locator(UNDERLINED)).to_have_text(["aa", "bb", "cc"])
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    line, panel = (page.locator(each).bounding_box() for each in (".cm-line.faulty", "#problems"))
    assert line["y"] + line["height"] <= panel["y"]
    assert is_in_sight(page.locator("#problems"))


@pytest.mark.both_browsers
def test_indentation(page, edit, expect):
    edit("")
    typed(page, 'test "{" {\nboard: [\n"#"\n]\n}\nrule a:\n1 > 0\n# Done:\n')
    expect_source(
        page, 'test "{" {\n    board: [\n        "#"\n    ]\n}\nrule a:\n    1 > 0\n# Done:\n'
    )


def test_a_list_that_was_asked_for_closes_at_the_end_of_the_word(page, edit, expect, small):
    edit(small)
    typed(page, "rule r: ")
    page.keyboard.press("Control+Space")
    expect(page.locator(SUGGESTIONS)).to_be_visible()
    page.keyboard.type("not ")
    expect(page.locator("#problems .bad")).to_be_visible()
    assert page.locator(SUGGESTIONS).count() == 0
    page.keyboard.type("all(s.")
    page.keyboard.press("Escape")
    page.keyboard.type("size > 0 for s in ships if s.")
    expect(page.locator(SUGGESTIONS)).to_contain_text("size")


@pytest.mark.both_browsers
def test_the_keys(page, edit, expect, small):
    edit(small)
    put_cursor_before(page, "distance(")
    page.keyboard.press("F1")
    expect(page.get_by_role("tooltip")).to_contain_text("distance(")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    put_cursor_before(page, "adjacency")
    page.keyboard.press("Control+/")
    expect_source(page, commented := small.replace("adjacency", "# adjacency"))
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#play")).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.get_by_label("Rule file", exact=True)).to_be_focused()
    page.keyboard.press("Tab")
    expect(page.locator("#results :focus")).to_have_count(1)
    assert source_of(page) == commented


@pytest.mark.both_browsers
def test_format_keeps_the_cursor_at_its_word_and_is_one_step_to_undo(page, edit):
    messy = 'ruleset   t "🚢"   extends small\n\n\n\nrule   r:count( boat )>0'
    edit(messy)
    put_cursor_before(page, "boat")
    page.click("#format")
    expect_source(page, formatted := fleetrules.format_rules(messy))
    assert after_cursor(page) == "boat) > 0\n"
    page.keyboard.type("1")
    for text in (formatted, messy):
        page.keyboard.press("Control+z")
        expect_source(page, text)
    page.keyboard.press("Control+y")
    expect_source(page, formatted)


@pytest.mark.both_browsers
def test_undo_does_not_reach_into_another_draft(page, edit, expect, small):
    edit(small)
    typed(page, "# Ours")
    open_offered(page, "planes")
    expect(page.locator("#problems")).to_contain_text("planes loads")
    planes = source_of(page)
    typed(page, "#")
    for _ in range(3):
        page.keyboard.press("Control+z")
    assert source_of(page) == planes


@pytest.mark.parametrize(("start", "gap"), [("\ufeff", " "), ("", "\r\n"), ("\ufeff", "\r\n")])
def test_places_are_right_after_emoji_a_byte_order_mark_and_crlf(page, edit, expect, start, gap):
    text = f'{start}ruleset t "🚢🚢🚢🚢🚢" extends small{gap}rule r "🚢": inside(bot, edge)'
    edit(text)
    assert source_of(page) == text.replace("\r", "")
    expect(page.locator("#draft-name")).to_have_attribute("placeholder", "t")
    assert page.locator(UNDERLINED).all_text_contents() == ["bot"]
    page.locator("#problems button").click()
    assert after_cursor(page) == "bot, edge)"
    page.mouse.move(*point_of(page, "edge"))
    expect(page.get_by_role("tooltip").locator("pre").first).to_have_text("edge")
    put_cursor_before(page, "t, edge")
    page.keyboard.press("Control+Space")
    expect(page.locator(".cm-completionLabel")).to_have_text(["boat"])
    page.keyboard.press("Tab")
    expect(page.locator("#problems")).to_contain_text("t loads")


def test_a_mistake_is_explained_where_it_is_as_text(page, edit, expect, small):
    edit(small + 'region bay = "<img src=x>"')
    page.locator("#source").press("Control+Home")
    page.keyboard.press("F8")
    expect(page.locator(".cm-diagnostic")).to_contain_text("<img")
    expect(page.locator(".cm-tooltip img")).to_have_count(0)
    expect(page.locator("#source")).to_have_attribute("aria-invalid", "true")
    edit(small)
    expect(page.locator("#source")).to_have_attribute("aria-invalid", "false")
    expect(page.locator(".faulty")).to_have_count(0)


def test_a_mistake_at_the_end_of_the_text_is_marked(page, edit, expect, small):
    edit(small + "rule r: (\n")
    expect(page.locator("#source .faulty :is(.cm-lintRange, .cm-lintPoint)")).to_have_count(1)


@pytest.mark.both_browsers
def test_typing_over_coloured_text_keeps_to_the_content_security_policy(page, edit, small):
    """The `visitor` fixture fails on any violation."""
    edit(small)
    put_cursor_before(page, "ruleset")
    for _ in range(3):
        page.keyboard.press("Shift+ArrowDown")
    page.keyboard.type("#")
    expect_source(page, "#" + small.split("\n", 3)[3])


@pytest.mark.parametrize("touch", [True])
def test_help_fits_on_a_phone(page, edit, expect, small):
    page.set_viewport_size({"width": 320, "height": 640})
    edit(small)
    put_cursor_before(page, "pairs")
    expect(page.locator("#source .cm-line").last).to_be_in_viewport()
    page.touchscreen.tap(*point_of(page, "pairs"))
    expect(page.get_by_role("tooltip")).to_be_in_viewport(ratio=1)
    typed(page, "rule r: ov")
    expect(page.locator(".cm-completionInfo")).to_be_in_viewport(ratio=1)
    assert not scrolls_sideways(page)
    page.get_by_role("option", name="overlaps").tap()
    expect_source(page, small + "rule r: overlaps(")


def test_a_long_text_has_elements_only_for_the_lines_in_sight(page, edit, expect, small):
    edit(long := small + "# A remark 🚢\n" * 5000 + "rule r: bot")
    page.locator("#source").press("Control+Home")
    page.locator("#problems button").click()
    expect(page.locator(UNDERLINED)).to_be_in_viewport()
    assert page.locator("#source .cm-line").count() < 500
    page.reload()
    expect_source(page, long)
