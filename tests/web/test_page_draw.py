"""Placing ships in the playground, and drawing them freely."""

import pytest

import fleetrules
from tests.web.pages import cell, names, open_offered, placed, reopen, stroke

PAIR = "ruleset pair board { width: 5 height: 2 } fleet { long: line 3 short: line 2 }"


@pytest.mark.parametrize("touch", [False, True])
def test_pick_turn_drop_and_finish(page, edit, expect, small, touch):
    def press(element):
        element.tap() if touch else element.click()

    edit(small, "Draw")
    expect(page.locator("#spots")).to_contain_text("16 spots left for the cruiser")
    press(page.locator("#turn"))
    assert names(page.locator("#canvas .spot")) == [f"{c}{r}" for r in "12" for c in "ABCD"]
    press(cell(page, "canvas", "A4"))
    assert placed(page) == ["A2", "A3", "A4"]
    expect(page.locator("#spots")).to_contain_text("8 spots left for the boat")
    press(cell(page, "canvas", "B1"))
    expect(page.locator("#verdict")).to_contain_text("adjacency")
    press(page.locator("#how"))  # Else the next press would end a double tap.
    press(cell(page, "canvas", "B1"))
    expect(page.locator("#verdict")).to_contain_text("So far, so good")
    press(page.get_by_role("button", name="Finish for me"))
    expect(page.locator("#verdict")).to_contain_text("Valid")
    fleet = placed(page)
    assert len(fleet) == 4 and {"A2", "A3", "A4"} < set(fleet)
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Valid")
    assert placed(page) == fleet


def test_by_keyboard(page, edit, expect, small):
    edit(small, "Draw")
    cell(page, "canvas", "A1").focus()
    for key in ("ArrowRight", "r"):
        page.keyboard.press(key)
    expect(page.locator("#canvas .held.fits")).to_have_count(3)
    for key in ("Space", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#canvas .held.misfit")).to_have_count(1)
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#verdict")).to_contain_text("Valid")
    assert placed(page) == ["B1", "D1", "B2", "B3"]


def test_dragging_from_the_tray_and_across_the_board(page, edit, expect, small):
    edit(small, "Draw")
    page.get_by_role("button", name="cruiser").hover()
    page.mouse.down()
    cell(page, "canvas", "A1").hover()
    page.mouse.up()
    stroke(page, "B1", "C3")
    assert placed(page) == ["B3", "C3", "D3"]


@pytest.mark.parametrize("board", ["cells: hex", "cells: hex wrap: both", "wrap: across"])
def test_the_dots_of_all_turns_are_the_spots(page, edit, expect, board):
    source = f'ruleset t board {{ width: 4 height: 4 {board} }} fleet {{ a: shape ["H#", "#."] }}'
    rules = fleetrules.loads(source)
    edit(source, "Draw")
    expect(page.locator("#spots")).to_contain_text(f"{len(rules.spots('a'))} spots")
    dots = 0
    for _ in rules.to_json()["fleet"][0]["orientations"]:
        dots += page.locator("#canvas .spot").count()
        page.click("#turn")
    assert dots == len(rules.spots("a"))


def short_ship_in_a_game(page, expect):
    page.get_by_role("button", name="Play this fleet").click()
    page.click("#start")
    page.click('#ready[aria-disabled="false"]')
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    return names(page.locator('.sea.own [title*="short"]'))


def test_a_stroke_is_a_ship(page, edit, expect):
    edit(PAIR, "Draw")
    page.click("#by-cells")
    stroke(page, "A1", "B1")
    stroke(page, "E1", "C1")
    assert placed(page) == ["A1", "B1", "C1", "D1", "E1"]
    assert short_ship_in_a_game(page, expect) == ["A1", "B1"]


@pytest.mark.parametrize("how", ["one stroke", "at random"])
def test_whatever_is_valid_in_draw_can_be_played(page, edit, expect, how):
    edit(PAIR, "Draw")
    page.click("#by-cells")
    stroke(page, "A1", "E1") if how == "one stroke" else page.click("#fill")
    expect(page.locator("#verdict")).to_contain_text("Valid")
    shown = names(page.locator('#canvas [title$="(short)"]'))
    assert short_ship_in_a_game(page, expect) == shown != []


def test_no_ship_is_lost(page, edit, expect, small):
    edit(small, "Draw")
    cell(page, "canvas", "D2").hover()
    page.keyboard.press("r")
    cell(page, "canvas", "D2").click()
    cell(page, "canvas", "D3").click()
    page.keyboard.press("Escape")
    edit(small.replace("width: 4", "width: 3"), "Draw")
    page.get_by_role("button", name="boat").click()
    cell(page, "canvas", "A1").click()
    edit(small, "Draw")
    expect(page.locator("#verdict")).to_contain_text("Valid")
    assert placed(page) == ["A1", "D2", "D3", "D4"]


@pytest.mark.parametrize("way", ["ships", "cells"])
def test_a_fleet_belongs_to_its_draft(page, edit, expect, way):
    def open_(name):
        open_offered(page, name)
        expect(page.locator("#problems")).to_contain_text(f"{name} loads")

    edit(PAIR, "Draw")
    page.click(f"#by-{way}")
    open_("russian")
    page.click("#fill")
    expect(page.locator("#verdict")).to_contain_text("Valid")
    fleet = placed(page)
    open_("classic")
    assert placed(page) == []
    page.click("#clear")
    open_("russian")
    assert (len(fleet), placed(page)) == (20, fleet)
    reopen(page, "pair")
    expect(page.locator("#problems")).to_contain_text("pair loads")
    assert placed(page) == []


def test_a_lifted_ship_stays_where_it_was_until_it_is_dropped_or_removed(page, edit, expect, small):
    def lift(name):
        cell(page, "canvas", name).click()
        assert name not in placed(page)

    def reloaded():
        page.reload()
        expect(page.locator("#canvas .ship").first).to_be_visible()
        return placed(page)

    edit(small.replace("boat: line 1", "boat: line 1, count 1..2"), "Draw")
    for name in ("A1", "D4"):
        cell(page, "canvas", name).click()
    lift("B1")
    assert reloaded() == ["A1", "B1", "C1", "D4"]
    lift("D4")
    lift("B1")
    assert placed(page) == ["D4"]
    page.get_by_role("button", name="boat").click()
    assert placed(page) == ["A1", "B1", "C1", "D4"]
    lift("D4")
    page.click("#remove")
    assert reloaded() == ["A1", "B1", "C1"]


def test_finish_for_me_keeps_the_rule_that_is_broken(page, edit, expect, small):
    edit(small + 'rule dry: none(overlaps(s, "A1") for s in ships)', "Draw")
    cell(page, "canvas", "A1").click()
    page.click("#fill")
    expect(page.locator("#verdict")).to_contain_text("until you move or remove")
    expect(page.locator("#verdict .bad")).to_contain_text("dry")
    assert placed(page) == ["A1", "B1", "C1"]


def test_delete_removes_the_ship_that_is_pointed_at_or_has_the_focus(page, edit, expect, small):
    edit(small, "Draw")
    for name in ("A1", "D4"):
        cell(page, "canvas", name).click()
    cell(page, "canvas", "B1").hover()
    page.keyboard.press("Delete")
    assert placed(page) == ["D4"]
    page.mouse.move(0, 0)
    page.keyboard.press("Escape")
    assert placed(page) == ["D4"]
    page.keyboard.press("Delete")
    assert placed(page) == []


@pytest.mark.parametrize("how", ["double click", "held key"])
def test_a_repeated_press_drops_a_ship_and_leaves_it(page, edit, expect, small, how):
    edit(small, "Draw")
    if how == "double click":
        cell(page, "canvas", "A1").dblclick()
    else:
        cell(page, "canvas", "A1").focus()
        for _ in range(2):
            page.keyboard.down("Enter")
    assert placed(page) == ["A1", "B1", "C1"]
    expect(page.locator("#spots")).to_contain_text("boat")


@pytest.mark.parametrize(
    ("key", "code", "cells"),
    [("к", "KeyR", "A1 A2 A3"), ("r", "KeyO", "A1 A2 A3"), ("p", "KeyR", "A1 B1 C1")],
)
def test_r_turns_on_any_keyboard(page, edit, expect, small, key, code, cells):
    """The layouts are Russian and Dvorak."""
    edit(small, "Draw")
    cell(page, "canvas", "A1").dispatch_event("keydown", {"key": key, "code": code})
    cell(page, "canvas", "A1").click()
    assert placed(page) == cells.split()


def test_a_search_that_runs_out_of_time_says_what_is_missing(page, edit, expect, small):
    late = {"error": "undecided", "message": "the time-out of 10 s ran out"}
    for route in ("spots", "sample"):
        page.route(f"**/api/{route}", lambda sent: sent.fulfill(status=422, json=late))
    edit(small, "Draw")
    cell(page, "canvas", "A1").click()
    expect(page.locator("#verdict")).to_contain_text("So far, so good")
    expect(page.locator("#spots")).to_contain_text("takes too long")
    cell(page, "canvas", "D4").hover()
    expect(cell(page, "canvas", "D4")).to_have_attribute("aria-label", "D4: ship in hand (boat)")
    page.click("#fill")
    expect(page.locator("#verdict")).to_contain_text("search for a layout did not finish: the time")
