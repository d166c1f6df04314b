"""Starting a game on the players' page, by itself or from the playground."""

import re

import pytest

from tests.web.editor import expect_source
from tests.web.pages import cell, lose_answers, placed
from tests.web.proxy import PASSWORD, USER, in_front_of
from tests.web.seas import shoot
from tests.web.tables import place, players_of, seats, set_up, start_game


def test_a_game_with_house_rules_a_param_and_bots(page, server, expect):
    page.goto(f"{server.url}/game.html")
    expect(page.locator("#briefing h2")).to_have_text("The rules in short")
    page.click("#house-rules summary")
    page.check("[value=mines]")
    page.get_by_label("Mines for each player").fill("3")
    page.check("[value=salvo]")
    expect(page.get_by_label("Mines for each player")).to_have_value("3")
    set_up(page, "random", "odds", name="Ann")
    expect(page.locator("#briefing")).to_contain_text("3 × mine")
    expect(page.locator("#seat-2 option:checked")).to_contain_text("Hard: Odds bot")
    page.click("#start")
    expect(page.locator("#wanted")).to_contain_text("mine 0/3")
    side = players_of(page, server)[0].read()
    assert (side["bots"], side["names"][0]) == ([None, "random", "odds"], "Ann")
    page.click("#home")
    page.click("#new-game")
    expect(page.locator("#house-rules summary")).to_contain_text("Mines")
    expect(page.locator("#name")).to_have_value("Ann")
    expect(page.locator("#seat-1")).to_have_value("bot:random")


@pytest.mark.parametrize("width", [390, 1280])
def test_no_control_moves_when_the_answers_about_the_rules_come(page, server, expect, width):
    def places():
        return [page.locator(each).bounding_box() for each in (".sizes", "#seat-1", "#start")]

    page.set_viewport_size({"width": width, "height": 1000})
    page.route(re.compile("/api/(options|describe)"), lambda _: None)
    page.goto(f"{server.url}/game.html")
    page.select_option("#game", "small")
    before = places()
    page.unroute_all()
    page.select_option("#game", "small")
    expect(page.locator("#briefing")).to_contain_text("cruiser")
    expect(page.locator("#param-margin")).to_be_visible()
    assert places() == before


def test_only_what_the_rules_allow_can_be_chosen(page, edit, expect, server, small):
    edit(small + "shots { equal_turns: true }")
    page.click("#play")
    expect(page.locator(".sizes button:enabled")).to_have_text(["2"])
    page.goto(f"{server.url}/game.html#new")
    page.select_option("#game", "small")
    page.get_by_role("button", name="3 players").click()
    page.click("#house-rules summary")
    expect(page.locator("[value=aliens]")).to_be_disabled()
    page.check("[value=two_teams]")
    expect(page.locator(".sizes [aria-pressed=true]")).to_have_text("4")
    expect(page.locator(".lineup li:visible")).to_have_count(4)


@pytest.mark.parametrize("trouble", ["double click", "answer lost"])
def test_one_match_is_made_and_no_fleet_is_placed_unasked(page, server, expect, trouble):
    bodies = set()
    page.on("request", lambda sent: sent.url.endswith("/matches") and bodies.add(sent.post_data))
    page.goto(f"{server.url}/game.html")
    set_up(page, "friend")
    if trouble == "double click":
        page.dblclick("#start")
    else:
        lose_answers(page, "**/matches", is_noticed=True)
        page.click("#start")
    expect(page.locator("#people")).to_contain_text("can be reached only from this machine")
    expect(page.locator("#canvas .spot").first).to_be_visible()
    [host] = players_of(page, server)
    assert (len(bodies), host.read()["placed"], placed(page)) == (1, [False, False], [])


def test_two_players_cannot_have_one_name(page, server, expect):
    page.goto(f"{server.url}/game.html")
    set_up(page, "ANN", name="Ann")
    page.click("#start")
    expect(page.locator("#notice")).to_contain_text("same name")
    expect(page.locator("#name-1")).to_be_focused()
    assert seats(page) == []


def test_play_takes_the_editors_rules_along(page, edit, expect, small):
    edit("ruleset broken")
    page.click("#play")
    expect(page.locator("#notice")).to_contain_text("needs rules that load")
    source = 'ruleset ours extends small shots { on miss: say "Splash" }'
    edit(source)
    page.click("#play")
    expect(page.locator("#briefing")).to_contain_text("Splash")
    page.reload()
    page.click("#start")
    place(page)
    expect(page.locator("#title")).to_have_text("Ours")
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    page.go_back()
    expect_source(page, source)


def test_a_fleet_from_draw_goes_to_the_game_with_a_friend(page, edit, expect, server, small):
    edit(small, "Draw")
    for name in ("B1", "A4"):
        cell(page, "canvas", name).click()
    page.get_by_role("button", name="Play this fleet").click()
    set_up(page, "friend")
    page.click("#start")
    expect(page.locator("#verdict")).to_contain_text("complete")
    assert placed(page) == ["B1", "C1", "D1", "A4"]
    side = players_of(page, server)[0].read()
    assert (side["bots"], side["placed"]) == ([None, None], [False, False])


@pytest.mark.both_browsers
def test_rules_that_cannot_be_played_say_why(page, edit, expect, small):
    edit(small + "rule never: false")
    page.click("#play")
    page.click("#start")
    expect(page.locator("#notice")).to_contain_text("layout")
    assert seats(page) == []
    page.goto(page.url[:-20])
    expect(page.locator(".message")).to_contain_text("cannot be read")


def test_the_bot_that_plays_is_named_after_a_reload(page, server, expect):
    start_game(page, server, "random")
    page.reload()
    expect(page.locator("#people li").last).to_contain_text("Random bot easy")
    place(page)
    expect(page.locator("#table")).to_contain_text("Random bot")
    page.reload()
    expect(page.locator("#table")).to_contain_text("Random bot")


def test_a_game_behind_a_proxy_with_a_sub_path_and_a_password(page, server, expect):
    with in_front_of(server) as proxy:
        page.goto(proxy.replace("//", f"//{USER}:{PASSWORD}@"))
        expect(page.locator("#problems")).to_contain_text("loads")
        page.click("#play")
        set_up(page, "friend")
        page.click("#start")
        assert page.input_value("#link-1").startswith(f"{proxy}game.html#invite=")
        page.go_back()
        page.click("#play")
        set_up(page, "hunt")
        page.click("#start")
        place(page)
        shoot(page, expect, "B2")
        expect(page.locator("#log")).to_contain_text("B2")
