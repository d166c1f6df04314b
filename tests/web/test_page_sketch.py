"""Drawing freely in the playground, by finger and by keyboard."""

import pytest

from tests.web.pages import cell, placed


def swipe(page, start, end):
    """Moves a finger from the middle of one element to that of another. Only Chromium can."""
    boxes = start.bounding_box(), end.bounding_box()
    (x1, y1), (x2, y2) = ((b["x"] + b["width"] / 2, b["y"] + b["height"] / 2) for b in boxes)
    way = [{"x": x1 + (x2 - x1) * step / 8, "y": y1 + (y2 - y1) * step / 8} for step in range(9)]
    send = page.context.new_cdp_session(page).send
    send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": way[:1]})
    for point in way[1:]:
        send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("touch", [True])
def test_a_finger_drags_to_draw_and_scrolls_by_the_labels(page, edit, expect, small, touch):
    page.set_viewport_size({"width": 360, "height": 640})
    edit(small, "Draw")
    page.tap("#by-cells")
    cell(page, "canvas", "D4").tap()
    swipe(page, cell(page, "canvas", "A1"), cell(page, "canvas", "A3"))
    assert placed(page) == ["A1", "A2", "A3", "D4"]
    expect(page.locator("#verdict")).to_contain_text("Valid")
    scrolled, labels = page.evaluate("scrollY"), page.locator('#canvas [role="rowheader"]')
    swipe(page, labels.first, labels.last)
    page.wait_for_function("(before) => scrollY < before", arg=scrolled)
    assert placed(page) == ["A1", "A2", "A3", "D4"]


def test_a_held_key_draws_once(page, edit, small):
    edit(small, "Draw")
    page.click("#by-cells")
    cell(page, "canvas", "A1").focus()
    for _ in ("pressed", "held"):
        page.keyboard.down("Space")
    assert placed(page) == ["A1"]


def test_a_double_click_draws_or_erases_once(page, edit, small):
    edit(small, "Draw")
    page.click("#by-cells")
    for name, drawn in [("A1", ["A1"]), ("C1", ["A1", "C1"]), ("A1", ["C1"])]:
        cell(page, "canvas", name).dblclick()
        assert placed(page) == drawn


def test_a_double_tap_draws_or_erases_once(page, edit, small):
    edit(small, "Draw")
    page.click("#by-cells")
    for name, drawn in [("A1", ["A1"]), ("C1", ["A1", "C1"]), ("A1", ["C1"])]:
        # A browser counts real taps by the clock, so on a slow machine they would be single ones.
        for taps in (1, 2):
            cell(page, "canvas", name).dispatch_event("pointerdown", {"pointerType": "touch"})
            cell(page, "canvas", name).dispatch_event("mousedown", {"detail": taps})
        assert placed(page) == drawn
