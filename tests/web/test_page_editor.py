"""The playground's editor: completion, hover, mistakes and indentation."""

import pytest

from tests.web.editor import (
    SUGGESTIONS,
    UNDERLINED,
    after_cursor,
    expect_source,
    point_of,
    source_of,
)
from tests.web.pages import is_in_sight


def typed(page, text):
    page.locator("#source").press("Control+End")
    page.keyboard.type(text)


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
    manual.get_by_role("link", name="Shots in tests").click()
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


def test_indentation(page, edit, expect):
    edit("")
    typed(page, 'test "{" {\nboard: [\n"#"\n]\n}\nrule a:\n1 > 0\n# Done:\n')
    expect_source(
        page, 'test "{" {\n    board: [\n        "#"\n    ]\n}\nrule a:\n    1 > 0\n# Done:\n'
    )
