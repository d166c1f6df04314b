"""Hexagons, holes and joined sides in the playground, in Chromium."""

import math
import re

import pytest

from tests.web.pages import cell, names

ATOLL = """\
ruleset atoll
board {
    width: 5
    height: 4
    cells: hex
    outline: map [".####", "##.##", "#####", "####."]
}
fleet {
    platform: shape ["##", "#."], named "Weapons <b>platform</b>"
    mine: line 1, mark "M"
}
adjacency { touch: never }
"""
# The name of the cell that a pointer would hit.
HIT = "([x, y]) => document.elementFromPoint(x, y).dataset.cell ?? null"


@pytest.fixture
def edit(edit, page):
    """With Draw set to free drawing."""

    def put(source, tab="Layouts"):
        edit(source, tab)
        if tab == "Draw":
            page.click("#by-cells")

    return put


def centre(page, name):
    box = cell(page, "canvas", name).bounding_box()
    return complex(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def visited(page, *keys):
    found = []
    for key in keys:
        page.keyboard.press(f"Arrow{key}")
        found += names(page.locator(":focus"))
    return found


def test_small_hexagons_keep_their_rows_together(page, edit):
    edit("ruleset long extends small board { cells: hex, width: 50, height: 11 }", "Draw")
    across = (centre(page, "K1") - centre(page, "A1")).real
    assert abs(centre(page, "A11") - centre(page, "A1") - 1j * across * math.sqrt(3) / 2) < 1


def test_a_point_belongs_to_the_nearest_hexagon(page, edit):
    edit(ATOLL, "Draw")
    origin = centre(page, "B1")
    across = centre(page, "C1") - origin
    middles = {
        f"{letter}{r + 1}": origin + across * complex(c - 1 + r % 2 / 2, r * math.sqrt(3) / 2)
        for r in range(4)
        for c, letter in enumerate("ABCDE")
    }
    cells = names(page.locator("#canvas .cell"))
    assert set(middles) - set(cells) == {"A1", "C2", "E4"}
    assert all(abs(centre(page, name) - middles[name]) < 1 for name in cells)
    # Just inside each corner, where the boxes of three cells overlap.
    for name, owner in (("B2", "B2"), ("C3", "C3"), ("C2", None)):
        for corner in range(6):
            point = middles[name] + 0.5j * across * 1j ** (corner * 2 / 3)
            assert page.evaluate(HIT, [point.real, point.imag]) == owner


@pytest.mark.parametrize("touch", [False, True])
def test_a_drawing_is_checked_on_hexagons(page, edit, expect, touch):
    def press(*cells):
        for name in cells:
            target = cell(page, "canvas", name)
            target.tap() if touch else target.click()

    edit(ATOLL, "Draw")
    expect(page.locator("#wanted")).to_contain_text("1 × Weapons <b>platform</b>")
    # A2 comes first, or the press that erases it would end a double tap.
    press("A2", "A3", "B3", "A4")
    expect(page.locator("#verdict .note.bad").first).to_be_visible()
    # On squares, C4 would touch B3 at a corner.
    press("A2", "C4")
    expect(page.locator("#verdict")).to_contain_text("Valid")
    expect(cell(page, "canvas", "A4")).to_have_class("cell ship up-left up-right")


def test_a_drag_passes_over_a_hole(page, edit):
    edit(ATOLL, "Draw")
    start, end = centre(page, "A2"), centre(page, "E2")
    page.mouse.move(start.real, start.imag)
    page.mouse.down()
    page.mouse.move(end.real, end.imag, steps=16)
    page.mouse.up()
    assert names(page.locator("#canvas .ship")) == ["A2", "B2", "D2", "E2"]


def test_keys_skip_holes(page, edit):
    edit(ATOLL, "Draw")
    page.focus("#clear")
    page.keyboard.press("Tab")
    assert names(page.locator(":focus")) == ["B1"]
    keys = ("Left", "Right", "Down", "Left", "Up", "Right", "Right", "Down", "Down")
    assert visited(page, *keys) == ["B1", "C1", "C3", "B3", "B2", "D2", "E2", "E3", "D4"]


def test_keys_reach_a_cell_that_is_in_line_with_no_other(page, edit):
    board = 'board { width: 3, height: 3, outline: map ["#.#", ".#.", "#.#"] }'
    edit(f"ruleset dice {board} fleet {{ boat: line 1 }}", "Draw")
    cell(page, "canvas", "A1").focus()
    assert visited(page, "Down", "Down", "Right") == ["B2", "A3", "C3"]


def test_a_drawing_outlasts_a_change_of_board(page, edit, expect, small):
    edit(small, "Draw")
    for name in ("A1", "B1", "C1", "D1", "D4"):
        cell(page, "canvas", name).click()
    edit('ruleset cut extends small board { cells: hex, outline: everywhere - "A1" }', "Draw")
    expect(page.locator("#verdict")).to_contain_text("Valid")
    assert names(page.locator("#canvas .ship")) == ["B1", "C1", "D1", "D4"]
    edit(small, "Draw")
    expect(cell(page, "canvas", "A1")).to_have_class(re.compile("ship"))


def test_ships_and_keys_cross_a_join(page, edit, expect):
    edit("ruleset tube extends small board { wrap: across }", "Draw")
    expect(page.locator("#canvas .joins")).to_have_text("Left joins right")
    for name in ("B3", "C1", "D1", "A1"):
        cell(page, "canvas", name).click()
    expect(page.locator("#verdict")).to_contain_text("Valid")
    expect(cell(page, "canvas", "A1")).to_have_class("cell ship left")
    assert visited(page, "Up", "Left", "Right") == ["A1", "D1", "A1"]


def test_answers_leave_holes_out_and_name_kinds(page, edit, expect):
    edit(ATOLL + "let shore = edge\nclaim inland: not overlaps(mine, everywhere & shore)")
    expect(page.locator("#heatmap .hex .cell")).to_have_count(17)
    expect(page.locator("#samples .hex .cell")).to_have_count(4 * 17)
    expect(page.locator('#samples [title$="(Weapons <b>platform</b>)"]')).to_have_count(4 * 3)
    expect(page.locator('#samples [title$="(mine)"]')).to_have_text(["M"] * 4)
    expect(page.locator("#tests .hex .cell")).to_have_count(17)
    expect(page.locator("#source .keyword", has_text=re.compile("^let$"))).to_have_count(1)
    expect(page.locator("#source .number", has_text="everywhere")).to_have_count(1)
    page.set_viewport_size({"width": 340, "height": 700})
    frame = page.locator("#heatmap .frame")
    assert frame.evaluate(
        "f => [f.scrollWidth - f.clientWidth, f.scrollHeight - f.clientHeight]"
    ) == [0, 0]


def test_a_diff_shows_a_layout_on_both_boards(page, edit, expect):
    edit('ruleset cut extends small board { cells: hex, outline: "A2:D4" }', "Compare")
    page.select_option("#other", "small")
    theirs = page.locator("#difference .pair > div", has_text="Only small accepts")
    expect(theirs.locator(".board.square .cell")).to_have_count(16)
    ships = names(theirs.locator(".board.square .ship"))
    assert len(ships) == 4
    assert names(theirs.locator(".board.hex .ship")) == ships
    astray = [name for name in ships if name.endswith("1")]
    assert astray and names(theirs.locator(".astray.fault")) == astray
