"""The players' page says each thing once and in one way, and nothing is cut off or moves."""

import pytest

from tests.web.pages import is_in_sight, scrolls_sideways
from tests.web.seas import FIXED, PHONE, at, shoot
from tests.web.tables import confirm, open_game, place, start_game

NAMED = """ruleset named board { width: 14 height: 4 }
fleet { carrier: line 4 cruiser: line 2 corvette: line 2 }
rule moored: carrier == "A1:D1" and cruiser == "A2:B2" and corvette == "A3:B3"
shots { per_turn: 9 on hit: say "Hit {ship.name}" }"""


def style(element, name):
    return element.evaluate("(element, name) => getComputedStyle(element)[name]", name)


@pytest.mark.both_browsers
def test_a_title_with_house_rules_is_whole_on_a_phone(visitor, server, expect):
    page = visitor(**PHONE)
    open_game(page, server, "classic+extra_shot+islands", bots="random")
    title = page.locator("#title")
    expect(title).to_have_text("Classic + extra shot + islands")
    assert is_in_sight(title)
    assert title.evaluate("(title) => title.scrollWidth <= title.clientWidth")


@pytest.mark.parametrize("width", [360, 920])
def test_the_coloured_player_is_the_one_to_move(visitor, server, expect, width):
    page = visitor(viewport={"width": width, "height": 640})
    open_game(page, server, FIXED + "shots { players: 3 }")
    expect(page.locator("#sea-1.front")).to_be_visible()
    mover, shown, other = page.locator("#players button").all()
    assert style(mover, "background") != style(shown, "background") == style(other, "background")
    assert style(mover, "boxShadow") == style(other, "boxShadow")
    assert (style(shown, "boxShadow") != style(other, "boxShadow")) is (width == 360)


@pytest.mark.main_path
def test_kinds_with_one_initial_are_told_apart_and_ones_own_stay_as_placed(page, server, expect):
    page.goto(server.url)
    page.fill("#source", NAMED)
    expect(page.locator("code[title='Its mark']:visible")).to_have_text(["Cr", "Co"])
    sample = page.locator(".board:not(.labelled) .ship", has_text="Co").first
    assert float(style(sample, "fontSize").removesuffix("px")) < sample.bounding_box()["width"] / 2
    open_game(page, server, NAMED)
    cells = ["A1", "A2", "A3"]
    for name in cells:
        shoot(page, expect, name, 1)
    assert [at(page, 1, name).text_content() for name in cells] == ["Ca✕", "Cr✕", "Co✕"]
    assert [at(page, 0, name).text_content() for name in cells] == ["", "Cr", "Co"]


def test_a_wreck_has_the_sign_of_a_hit_and_shot_land_stays_land(page, server, expect):
    open_game(page, server, FIXED + 'board { land: "D4:E4" } shots { per_turn: 9 }')
    shoot(page, expect, "A1", 1)
    expect(page.locator("#sea-1 .sunk")).to_have_text(["✕"] * 3)
    shoot(page, expect, "D4", 1)
    page.click("#confirm")
    page.mouse.move(0, 0)
    expect(at(page, 1, "D4")).to_have_text("●")
    assert style(at(page, 1, "D4"), "background") == style(at(page, 1, "E4"), "background")


@pytest.mark.both_browsers
def test_the_log_reads_downwards_and_follows_unless_it_is_scrolled_back(visitor, server, expect):
    page = visitor(viewport={"width": 1280, "height": 500})
    me, _ = open_game(page, server, FIXED + "shots { per_turn: 30 }")
    *cells, last = [f"{column}{row}" for row in range(2, 6) for column in "ABCDEF"]
    for name in cells:
        me.move(name)
    lines = page.locator("#log li")
    expect(lines).to_contain_text(cells)
    expect(lines.last).to_be_in_viewport()
    expect(lines.first).not_to_be_in_viewport()
    page.hover("#log")
    page.mouse.wheel(0, -2000)
    expect(lines.first).to_be_in_viewport()
    me.move(last)
    expect(lines.last).to_contain_text(last)
    expect(lines.first).to_be_in_viewport()


@pytest.mark.parametrize(("loser", "outcome"), [(0, "wins"), (1, "You win")])
def test_the_ending_names_the_winner_once(page, server, expect, loser, outcome):
    open_game(page, server, FIXED)[loser].send("POST", "/resign")
    status = page.locator("#game-status")
    expect(status).to_contain_text("resigned")
    assert status.inner_text().count(outcome) == 1


def test_a_player_who_is_out_is_offered_no_moves(page, server, expect):
    open_game(page, server, FIXED + 'shots { players: 3 weapon bomb: shape ["##"] }')
    expect(page.locator("#tools")).to_be_visible()
    confirm(page)
    expect(page.locator("#game-status")).to_contain_text("You are out")
    expect(page.locator("#tools:visible, #hint:visible")).to_have_count(0)


def test_a_lost_connection_does_not_move_the_board(visitor, server, expect):
    page = visitor(**PHONE)
    open_game(page, server, FIXED)
    before = at(page, 1, "C3").bounding_box()
    page.context.set_offline(True)
    page.tap("#hint")
    expect(page.locator("#away")).to_be_visible()
    assert at(page, 1, "C3").bounding_box() == before


def test_long_names_fit_a_phone_and_are_cut_at_their_ends(visitor, server, expect):
    page = visitor(**PHONE)
    start_game(page, server, "W" * 24, name="محمد عبد الرحمن الطويل")
    for _ in range(2):
        page.get_by_role("button", name="I am").tap()
        place(page, touch=True)
    page.get_by_role("button", name="I am").tap()
    shoot(page, expect, "A1", touch=True)
    assert is_in_sight(page.locator("#hide"))
    assert not scrolls_sideways(page)
    names = page.locator("#players strong span").all()
    assert [style(name, "direction") for name in names] == ["rtl", "ltr"]


def test_a_bot_is_chosen_by_its_name_and_a_random_fleet_is_in_sight(visitor, server, expect):
    page = visitor(**PHONE)
    page.goto(f"{server.url}/game.html#new")
    expect(page.locator("#seat-1 :checked")).to_have_text("Medium: Hunt bot")
    start_game(page, server, "hunt", game="classic")
    expect(page.locator("#canvas .spot").first).to_be_visible()
    button, footer = (page.locator(part).bounding_box() for part in ("#random", ".footer"))
    assert button["y"] + button["height"] <= footer["y"]
