"""The playground in Chromium."""

import pytest

import fleetrules
from tests.fixtures import ROOT
from tests.web.editor import UNDERLINED, expect_source, put_cursor_before, source_of
from tests.web.pages import cell, open_offered, scrolls_sideways

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.mark.main_path
def test_the_first_visit(page, server, expect):
    page.goto(server.url)
    expect(page.locator("#count")).to_contain_text("Counted exactly")
    expect(page.locator("#test-summary")).to_contain_text("1 passed")
    expect(page.locator("#lint-summary")).to_contain_text("Clean")
    expect(page.locator("#samples .board")).to_have_count(4)
    expect(cell(page, "heatmap", "A1")).to_have_attribute("aria-label", "A1: never a ship")
    expect(page.locator("#source .keyword").first).to_have_text("ruleset")
    page.set_viewport_size({"width": 320, "height": 700})
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert not scrolls_sideways(page)


@pytest.mark.both_browsers
def test_a_board_that_fits_has_no_scrollbar(page, edit, expect, small):
    edit(small)
    expect(page.locator("#layouts .frame")).to_have_count(5)
    taken = "(f) => f.offsetWidth - f.clientWidth + f.offsetHeight - f.clientHeight"
    assert page.locator("#layouts .frame").evaluate_all(f"(all) => all.map({taken})") == [0] * 5


@pytest.mark.both_browsers
def test_until_the_engine_answers_only_the_controls_that_need_it_wait(page, edit, expect, small):
    edit(small)
    page.route("**/api/about", lambda _: None)
    page.reload()
    expect(page.locator(".toolbar button:disabled")).to_have_text(["Open…", "Format", "Play"])
    expect_source(page, small)


def test_samples_of_a_crowded_board_say_how_fair_they_are(page, edit, expect):
    edit((ROOT / "benchmarks/hard/crowded.rules").read_text())
    expect(page.locator("#samples")).to_contain_text("Close to uniform, but not exactly so.")
    expect(page.locator("#samples .board")).to_have_count(4)


def test_editing_an_error_and_a_reload(page, edit, expect, small):
    edit(small)
    expect(page.locator("#count .figure")).to_have_text(str(fleetrules.loads(small).count().count))
    page.locator("#source").press("Control+End")
    page.keyboard.type('rule r "🚢": inside(crusier, edge)')
    expect(page.locator("#problems")).to_contain_text("did you mean cruiser?")
    expect(page.locator("#source .cm-line").nth(small.count("\n"))).to_have_class("cm-line faulty")
    expect(page.locator(UNDERLINED)).to_have_text("crusier")
    expect(page.locator("#stale")).to_be_visible()

    mended = source_of(page).replace("crusier", "cruiser")
    edit(mended)
    expect(page.locator(UNDERLINED)).to_have_count(0)
    assert page.locator("#source .cm-line").all_text_contents() == mended.split("\n")
    expect(page.locator("#count .figure")).to_have_text(str(fleetrules.loads(mended).count().count))
    page.reload()
    expect_source(page, mended)


def test_the_toolbar(page, edit, expect, small):
    edit(small)
    formatted = fleetrules.format_rules(small)
    page.click("#format")
    expect_source(page, formatted)
    with page.expect_download() as saving:
        page.click("#download")
    assert saving.value.suggested_filename == "small.rules"
    assert saving.value.path().read_text() == formatted
    for name in ("planes", "child"):
        open_offered(page, name)
        expect(page.locator("#problems")).to_contain_text(f"{name} loads")


def test_a_count_keeps_every_digit(page, edit, expect):
    source = "ruleset boats board { width: 9, height: 7 } fleet { boat: line 1, count 31 }"
    edit(source, "Draw")
    # 63 choose 31, which a double rounds.
    expect(page.locator("#count .figure")).to_have_text("916,312,070,471,295,267")


def test_a_slow_answer_is_dropped_for_a_newer_one(page, edit, expect, small):
    def hold(route):
        if "slow" not in route.request.post_data:
            route.continue_()

    page.route("**/api/count", hold)
    with page.expect_request(lambda sent: sent.url.endswith("/count") and "slow" in sent.post_data):
        edit(small + "# slow")
    with page.expect_event(
        "requestfailed", lambda sent: sent.url.endswith("/count") and "slow" in sent.post_data
    ):
        edit(small + "rule no: false")
    expect(page.locator("#count")).to_contain_text("impossible")


def test_checks(page, edit, expect, small):
    edit(small + "claim coastal: inside(boat, edge)\n", "Checks")
    expect(page.locator("#tests")).to_contain_text("Claim failed")
    expect(page.locator("#tests .cell.ship")).to_have_count(4)
    expect(page.locator("#lint")).to_contain_text("Redundant")
    page.fill("#expression", "cells(ships) == 4")
    page.keyboard.press("Enter")
    expect(page.locator("#proof")).to_have_text("It holds")


def test_drawing_by_mouse_and_keyboard(page, edit, expect, small):
    edit(small, "Draw")
    page.click("#by-cells")
    cell(page, "canvas", "A1").hover()
    page.mouse.down()
    cell(page, "canvas", "B1").hover()
    cell(page, "canvas", "C1").hover()
    page.mouse.up()
    cell(page, "canvas", "D2").click()
    expect(page.locator("#verdict")).to_contain_text("adjacency")
    expect(cell(page, "canvas", "D2")).to_have_text("!")
    for key in ("Space", "ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_contain_text("Valid")
    expect(cell(page, "canvas", "D4")).to_have_attribute("aria-label", "D4: ship (boat)")
    expect(page.locator("#canvas .fault")).to_have_count(0)
    page.click("#clear")
    expect(page.locator("#verdict")).to_contain_text("Draw this fleet")
    page.click("#fill")
    expect(page.locator("#verdict")).to_contain_text("Valid")


def test_a_diff(page, edit, expect):
    edit("ruleset cosy extends small adjacency { touch: anywhere }", "Compare")
    page.select_option("#other", "small")
    difference = page.locator("#difference")
    expect(difference).to_contain_text("Your rules accept more than small")
    expect(difference.locator(".cell.ship")).to_have_count(4)
    expect(difference.locator(".fault").first).to_be_visible()


def test_rule_text_stays_text(page, edit, expect, small):
    shots = f'shots {{ on miss: say "{MARKUP}" on hit: say "{MARKUP}" }}'
    edit(f'{small}rule r "{MARKUP}": not overlaps(ships, "A1")\n{shots}', "Draw")
    for name in ("A1", "D4"):
        cell(page, "canvas", name).click()
    expect(page.locator("#verdict")).to_contain_text(MARKUP)
    put_cursor_before(page, 'r "<')
    page.locator("#source").press("F1")
    expect(page.get_by_role("tooltip")).to_contain_text(MARKUP)
    page.fill("#draft-name", MARKUP)
    page.click("#open")
    expect(page.locator("#drafts")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(1)
