"""Making moves on the players' page: tools, confirming, refusals and hints."""

import re

import pytest

from tests.web.pages import is_in_sight, names
from tests.web.seas import FIXED, PHONE, at, marked, settle, shoot, take
from tests.web.tables import open_game

RADAR = 'weapon radar: shape ["##", "##"], scan'
TORPEDO = "weapon torpedo: covers row(cell), aim column(1)"
# The bot can do no harm there, and never runs out of shots.
HARMLESS = 'repeat: miss reach: everywhere if goes_first else "C3"'
SAILING = """ruleset t board { width: 5 height: 1 } fleet { raft: line 1 }
shots { repeat: damage reach: nowhere move sail: own, range 2 }"""


@pytest.fixture
def play(page, server, expect):
    """Opens a game against a bot, and returns what gives the moves that the person has made."""

    def begin(source, fleets=(), bot="random"):
        [player] = open_game(page, server, source, fleets, bot, seed=1)
        expect(page.locator("#game-status")).to_contain_text("Your turn")

        def made():
            settle(page, expect)
            view = player.read()["view"]
            return [move for volley in view["fired"] for move in volley["moves"]] + view["pending"]

        return made

    return begin


def tool(page, name):
    return page.locator("#tools").get_by_role("button", name=name)


def press(page, name, touch, clicks):
    """One press of a series, as when the second of a double click comes late."""
    pointer = {"bubbles": True, "pointerType": "touch" if touch else "mouse"}
    at(page, 1, name).evaluate(
        """(cell, [pointer, detail]) => {
            cell.dispatchEvent(new PointerEvent("pointerdown", pointer));
            cell.dispatchEvent(new PointerEvent("click", { ...pointer, detail }));
        }""",
        [pointer, clicks],
    )


@pytest.mark.parametrize("touch", [True])
def test_a_stray_tap_costs_no_turn(page, play, expect, touch):
    page.set_viewport_size(PHONE["viewport"])
    page.emulate_media(reduced_motion="reduce")
    made = play(FIXED + f"shots {{ {HARMLESS} }}")
    for name in ("C4", "D4"):
        at(page, 1, name).tap()
    expect(page.locator("#confirm")).to_have_text("Fire at D4")
    assert made() == []
    page.tap("#confirm")
    assert made() == ["D4"]
    for _ in range(2):
        at(page, 1, "B1").tap()
    assert made() == ["D4", "B1"]
    expect(page.locator("#news .you")).to_contain_text("B1")
    for part in ("#game-status", "#sea-1 .board", "#news .you"):
        assert is_in_sight(page.locator(part))


@pytest.mark.both_browsers
@pytest.mark.parametrize("touch", [False, True])
def test_a_shot_at_land_is_warned_of(page, play, expect, touch):
    made = play(FIXED + 'board { land: "D4" }')
    for clicks in (1, 2):
        press(page, "D4", touch, clicks)
    expect(page.locator("#prompt")).to_contain_text("D4: land. No ship can lie")
    assert made() == []
    page.click("#confirm")
    assert made() == ["D4"]


def test_a_weapon_is_warned_of_if_it_strikes_only_land(page, play, expect):
    made = play(FIXED + 'board { land: "C4:D4" } shots { weapon bomb: shape ["##"] }')
    take(page, "Bomb")
    at(page, 1, "C4").hover()
    expect(page.locator("#sea-1 .area")).to_have_count(2)
    shoot(page, expect, "C4")
    expect(page.locator("#prompt")).to_contain_text("C4: land. No ship can lie")
    page.keyboard.press("Escape")
    at(page, 1, "D4").hover()
    expect(at(page, 1, "E4")).to_contain_class("area")
    shoot(page, expect, "D4")
    assert made() == ["bomb@D4"]


def test_other_shots_that_cannot_hit_are_warned_of(page, play, expect):
    made = play(FIXED + f"shots {{ {HARMLESS} on sunk: reveal around(ship) }}")
    shoot(page, expect, "F6")
    for name, why in [("F6", "shot already"), ("E5", "E5 is water")]:
        at(page, 1, name).click()
        expect(page.locator("#advice")).to_contain_text(why)
    page.keyboard.press("Escape")
    expect(page.locator("#confirm")).to_be_hidden()
    assert made() == ["F6"]


@pytest.mark.parametrize("touch", [False, True])
def test_an_area_is_shown_before_it_is_struck(page, play, expect, touch):
    made = play(FIXED + f"shots {{ {RADAR} {TORPEDO} }}")
    take(page, "Torpedo")
    expect(page.locator("#sea-1 .barred")).to_have_count(30)
    take(page, "Radar")
    at(page, 1, "B1").tap() if touch else at(page, 1, "B1").hover()
    expect(page.locator("#sea-1 .area")).to_have_count(4)
    at(page, 1, "B1").tap() if touch else at(page, 1, "B1").click()
    assert made() == ["radar@B1"]
    expect(tool(page, "Shot")).to_have_attribute("aria-pressed", "true")


def test_a_double_click_or_a_held_key_is_one_move(page, play):
    made = play(FIXED + f'shots {{ {RADAR} repeat: damage reach: "A3:F4" }}')
    take(page, "Radar")
    at(page, 1, "B3").dblclick()
    assert made() == ["radar@B3"]
    # The second click may also come after the answer to the first.
    for clicks in (1, 2):
        press(page, "C3", False, clicks)
        assert made()[1:] == ["C3"]
    at(page, 1, "D3").focus()
    for _ in range(2):
        page.keyboard.down("Enter")
        assert made()[2:] == ["D3"]


def test_a_quick_double_tap_fires_a_weapon_once(page, play):
    made = play(FIXED + f"shots {{ {RADAR} }}")
    take(page, "Radar")
    for taps in (1, 2, 3, 4):
        press(page, "B3", True, taps)
        assert made() == (["radar@B3"] if taps > 1 else [])


def test_clicks_made_while_a_move_is_on_its_way(page, play, expect):
    made, held = play(FIXED), []
    page.route("**/moves", lambda route: held.append(route), times=1)
    for name in ("C3", "D3", "D3", "E3"):
        at(page, 1, name).click()
    expect(page.locator("#sea-1 .aimed")).to_have_count(3)
    held[0].continue_()
    assert made() == ["C3", "D3", "E3"]
    expect(page.locator("#prompt.bad")).to_have_count(0)


def test_a_weapon_stays_in_hand_until_it_is_fired(page, play, expect):
    made = play(FIXED + f"shots {{ {TORPEDO} }}")
    take(page, "Torpedo")
    shoot(page, expect, "C3")
    expect(page.locator("#advice")).to_contain_text("cannot be aimed at C3")
    full = {"error": "storage", "message": "the disk is full"}
    page.route("**/moves", lambda route: route.fulfill(status=507, json=full), times=1)
    shoot(page, expect, "A3")
    expect(page.locator("#advice")).to_contain_text("disk is full")
    shoot(page, expect, "A3")
    assert made() == ["torpedo@A3"]
    expect(tool(page, "Torpedo")).to_have_attribute("aria-pressed", "false")


def test_an_old_refusal_goes(page, server, expect):
    _, other = open_game(page, server, FIXED + f"shots {{ {RADAR} }}")
    advice = page.locator("#advice")
    full = {"error": "storage", "message": "the disk is full"}
    page.route("**/moves", lambda route: route.fulfill(status=507, json=full), times=1)
    shoot(page, expect, "C3")
    expect(advice).to_contain_text("disk is full")
    take(page, "Shot")
    expect(advice).not_to_contain_text("disk is full")
    shoot(page, expect, "C3")
    shoot(page, expect, "D3")
    expect(advice).to_contain_text("not your turn")
    other.move("D4")
    expect(advice).to_have_text("Choose a cell.")
    shoot(page, expect, "C3")
    expect(advice).to_contain_text("shot already")
    shoot(page, expect, "D3")
    expect(advice).to_be_empty()


def test_a_tool_that_is_not_at_hand_says_why(page, play, expect):
    tools = """param heavy = false
    shots {
        weapon big_bomb: shape ["##"], uses 2, if own.raft.sunk
        weapon dart "Poison <b>dart</b>": shape ["#"], uses 1
        weapon mortar: shape ["###"], if heavy
    }"""
    made = play(FIXED + tools)
    buttons = ["Shot", "Big bomb 2 left, not now", "Poison <b>dart</b> 1 left"]
    expect(page.locator("#tools button")).to_have_text(buttons)
    take(page, "Big bomb")
    expect(page.locator("#advice")).to_contain_text(re.compile("only while .*raft"))
    shoot(page, expect, "C3")
    page.click("#tool-rule")
    expect(page.locator(".tool-rule .item")).to_contain_text("raft")
    page.keyboard.press("Escape")
    take(page, "dart")
    shoot(page, expect, "C3")
    assert made() == ["dart@C3"]
    expect(tool(page, "dart")).to_contain_text("used up")


@pytest.mark.parametrize("touch", [False, True])
def test_a_ship_moves(page, play, expect, touch):
    made = play(SAILING, ["#...."])
    at(page, 0, "A1").tap() if touch else at(page, 0, "A1").dblclick()
    assert marked(page, 0, "spot") == ["B1", "C1"]
    shoot(page, expect, "C1", 0, touch)
    assert made() == ["sail@A1>C1"]
    assert marked(page, 0, "ship") == ["C1"]
    expect(page.locator("#log")).not_to_contain_text("@")


def test_a_hint_that_is_a_ships_move_names_it(page, play, expect):
    play(SAILING, ["#...."])
    page.click("#hint")
    expect(page.locator("#sea-0 .spot.advised")).to_have_count(1)
    [advised] = marked(page, 0, "advised")
    expect(page.locator("#advice")).to_contain_text(re.compile(f"A1.*{advised}"))
    expect(page.locator(".heat")).to_have_count(0)


def test_a_hint_shades_only_what_is_in_reach(page, play, expect):
    play('ruleset t extends small shots { reach: "A1:D2" }')
    page.click("#hint")
    expect(page.locator("#advice")).to_contain_text("estimated")
    assert {name[1] for name in marked(page, 1, "heat")} == {"1", "2"}
    [advised] = names(page.locator("#sea-1 .heat.advised"))
    shoot(page, expect, advised)
    expect(page.locator(".heat")).to_have_count(0)


def test_abilities_with_and_without_aim(page, play, expect):
    page.set_viewport_size(PHONE["viewport"])
    lay = "var mined = nowhere ability lay: aim everywhere - own, uses 2"
    made = play(
        FIXED + f"shots {{ {HARMLESS} {lay} ability wait on lay: set mined = mined | cell\n"
        'on miss if overlaps(cell, theirs.mined): say "Mine!" }'
    )
    take(page, "Lay")
    assert is_in_sight(page.locator("#sea-0.front .board"))
    assert marked(page, 0, "barred") == ["A1", "B1", "C1", "A6", "F6"]
    shoot(page, expect, "E2")
    assert marked(page, 0, "place") == ["E2"]
    expect(page.locator("#legend")).to_contain_text("mined", ignore_case=True)
    expect(tool(page, "Lay")).to_contain_text("1 left")
    take(page, "Wait")
    assert made() == ["lay@E2"]
    page.dblclick("#confirm")
    assert made() == ["lay@E2", "wait"]


@pytest.mark.both_browsers
def test_a_whole_game_by_keyboard_is_read_out(page, play, expect):
    play(FIXED + f"shots {{ {HARMLESS} }}")
    page.focus("#hint")
    page.keyboard.press("Tab")
    steps = [("A1", []), ("A6", ["Down"] * 5), ("F6", ["Right"] * 5)]
    for name, keys in steps:
        for key in keys:
            page.keyboard.press(f"Arrow{key}")
        expect(page.locator(":focus")).to_have_accessible_name(f"{name}: not shot")
        page.keyboard.press("Enter")
        expect(page.locator("#announcement")).to_contain_text(name)
        expect(page.locator(":focus")).to_have_accessible_name(re.compile(f"{name}: .*“Hit”"))
    expect(page.locator("#announcement")).to_contain_text("You win")
