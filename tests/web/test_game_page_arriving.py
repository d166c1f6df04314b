"""Opening an invitation, and placing a fleet, on the players' page."""

import pytest

from tests.web.matches import OWN, seated
from tests.web.pages import cell, is_in_sight, lose_answers, names, placed
from tests.web.seas import PHONE
from tests.web.tables import invitation, open_game, place, seats, sit, start_game

MARKUP = "<img src=x onerror=a>"
DRY = 'ruleset ours extends small rule dry: none(overlaps(s, "A1") for s in ships)'


def test_a_guest_with_a_phone_sees_the_people_and_the_house_rule(visitor, server, expect):
    host, link = invitation(server, ruleset="classic+salvo")
    page = visitor(**PHONE)
    page.goto(link)
    expect(page.locator("#briefing h2")).to_have_text("What differs from Classic")
    expect(page.locator("#briefing")).to_contain_text("for each of your ships afloat")
    assert is_in_sight(page.locator("#briefing h2")) and is_in_sight(page.locator("#join"))
    expect(page.locator(".primary")).to_have_text("Join the game")
    text = page.inner_text("body")
    assert "Ann" in text
    assert not any(word in text.lower() for word in ("ruleset", "per_turn", "lint", "layouts"))
    assert (host.read()["invited"], seats(page)) == ([1], [])


def test_the_rulebook_is_a_tap_away_at_every_stage(page, server, expect):
    def read_the_rules():
        page.click("#rules")
        expect(page.locator("#book")).to_contain_text("Who wins")
        page.keyboard.press("Escape")
        expect(page.locator("#rules")).to_be_focused()

    host, link = invitation(server)
    page.goto(f"{server.url}/game.html")
    read_the_rules()
    page.goto(link)
    for step, screen in (
        (lambda: None, "invitation"),
        (lambda: page.click("#join"), "placing"),
        (lambda: place(page), "waiting"),
        (host.place, "table"),
    ):
        step()
        expect(page.locator("#screen")).to_have_attribute("data-screen", screen)
        read_the_rules()


@pytest.mark.parametrize("playground", ["closed", "open"])
def test_a_link_of_an_earlier_release_leads_here(page, server, expect, playground):
    _, link = invitation(server)
    if playground == "open":
        page.goto(server.url)
        expect(page.locator("#problems")).to_contain_text("loads")
    page.goto(link.replace("game.html", ""), wait_until="commit")
    page.click("#join")
    expect(page.locator("#fleet h2")).to_have_text("Place your fleet")


@pytest.mark.parametrize("cause", ["used", "incomplete", "cancelled", "expired"])
def test_a_refusal_stays_in_a_browser_that_has_an_older_game(page, server, expect, cause):
    open_game(page, server, "small", bots="hunt")
    expect(page.locator("#game-status")).to_be_visible()
    host, link = invitation(server)
    if cause == "used":
        server.answer(f"matches/{host.id}/join", invite=link.rpartition(".")[2])
    elif cause == "cancelled":
        host.send("POST", "/cancel")
    page.goto({"incomplete": link[:-9], "expired": link.replace(host.id, "0")}.get(cause, link))
    expect(page.locator(".message")).to_contain_text(cause)
    with page.expect_response("**/matches/status"):
        page.reload()
    expect(page.locator(".message")).to_contain_text(cause)
    expect(page.locator("#table")).to_have_count(0)


def test_ones_own_link(page, visitor, server, expect):
    start_game(page, server, "friend", name="Ann")
    game, link = page.url, page.input_value("#link-1")
    page.goto(link)
    expect(page.locator("#people")).to_contain_text("your own invitation")
    page.click("#screen .primary")
    expect(page).to_have_url(game)
    friend = visitor()
    friend.goto(link)
    friend.click("#join")
    expect(page.locator("#link-1")).to_have_count(0)
    for each in (page, friend):
        each.goto(link)
        expect(each).to_have_url(game)
        expect(each.locator("#fleet h2")).to_have_text("Place your fleet")
        assert len(seats(each)) == 1


def test_an_invited_friend_can_play_at_the_hosts_screen_after_all(page, server, expect):
    start_game(page, server, "friend", name="Ann")
    page.goto(page.input_value("#link-1"))
    page.get_by_label("Their name").fill("Bo")
    page.click("#join")
    expect(page.locator("#cover h2")).to_have_text("Pass the screen to Ann")
    expect(page.locator("#people")).to_contain_text("Bo at this screen")


def test_a_name_is_text_and_is_ones_own(page, server, expect):
    host, link = invitation(server)
    page.goto(link)
    page.fill("#name", "ann")
    page.click("#join")
    expect(page.locator("#notice")).to_contain_text("name")
    expect(page.locator("#name")).to_be_focused()
    page.fill("#name", MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator("#people")).to_contain_text(MARKUP)
    expect(page.locator("#notice")).to_be_empty()
    assert host.read()["names"] == ["Ann", MARKUP]
    expect(page.locator("#screen img")).to_have_count(0)


@pytest.mark.parametrize("trouble", ["reload", "answer lost", "tab closed"])
def test_a_guest_who_got_no_answer_gets_the_seat(page, expect, visitor, server, trouble):
    host, link = invitation(server)
    lose_answers(page, "**/join", is_noticed=trouble == "answer lost")
    page.goto(link)
    with page.expect_console_message(lambda line: line.text == "lost"):
        page.click("#join")
    assert host.read()["joined"]
    if trouble == "reload":
        page.reload()
    elif trouble == "tab closed":
        page.close()
        page = page.context.new_page()
        page.goto(link)
    expect(page.locator("#fleet h2")).to_have_text("Place your fleet")
    stranger = visitor()
    stranger.goto(link)
    expect(stranger.locator(".message")).to_contain_text("has been used")


def test_a_fleet_is_placed_under_the_matchs_rules_also_after_coming_back(page, server, expect):
    host, link = invitation(server, source=DRY)
    page.goto(link)
    page.click("#join")
    cell(page, "canvas", "A1").click()
    expect(page.locator("#verdict .bad")).to_be_visible()
    page.close()
    page = page.context.new_page()
    page.goto(f"{server.url}/game.html")
    page.click(".games a")
    expect(page.locator("#verdict .bad")).to_contain_text("A1")
    assert placed(page) == ["A1", "B1", "C1"]
    assert "dry" not in page.inner_text("#verdict")
    page.click("#fill")
    expect(page.locator("#verdict")).to_contain_text("until you move or remove")
    expect(page.locator("#ready")).to_be_disabled()
    page.click("#clear")
    cell(page, "canvas", "B1").click()
    page.click("#fill")
    page.click("#ready")
    expect(page.locator("#waiting")).to_contain_text("Waiting for Ann")
    assert {"B1", "C1", "D1"} < set(placed(page))
    assert host.read()["placed"] == [False, True]


def test_each_player_places_their_own_fleet(page, server, expect, small):
    unequal = "fleet { skiff: line 1, count 0 if goes_first else 1 }"
    for player, ships in zip(seated(server, source=small + unequal), (4, 5), strict=True):
        page.goto(f"{server.url}/manual/matches.html")
        page.evaluate("localStorage.clear()")
        sit(page, player)
        page.click("#random")
        expect(page.locator("#canvas .ship:not(.held)")).to_have_count(ships)
        assert ("skiff" in page.inner_text("#wanted")) == (ships == 5)
        page.click("#ready")
        expect(page.locator("#ready")).to_have_count(0)


def test_placing_by_keyboard_and_changing_ones_mind(page, server, expect):
    host, guest = seated(server)
    sit(page, host)
    expect(page.locator("#title")).to_be_focused()
    cell(page, "canvas", "A1").focus()
    for key in ("r", "Space", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#ready")).to_be_enabled()
    page.press("#ready", "Enter")
    page.press("#change", "Enter")
    assert placed(page) == ["A1", "C1", "A2", "A3"]
    cell(page, "canvas", "C1").press("Space")
    page.press("#remove", "Enter")
    expect(cell(page, "canvas", "C1")).to_be_focused()
    page.get_by_role("button", name="boat").press("Enter")
    place(page, "D4")
    expect(page.locator("#waiting")).to_be_visible()
    guest.place(OWN)
    expect(page.locator(".sea.own .ship")).to_have_count(4)
    assert names(page.locator(".sea.own .ship")) == ["A1", "A2", "A3", "D4"]


def test_a_finger_drags_a_ship(visitor, server, expect):
    page = visitor(**PHONE)
    sit(page, seated(server)[0])
    cell(page, "canvas", "A1").tap()
    expect(page.locator("#spots")).to_contain_text("boat")
    devtools = page.context.new_cdp_session(page)
    for event, name in (("Start", "B1"), ("Move", "B2"), ("Move", "C3"), ("End", None)):
        box = name and cell(page, "canvas", name).bounding_box()
        points = [{"x": box["x"] + 9, "y": box["y"] + 9}] if box else []
        devtools.send("Input.dispatchTouchEvent", {"type": f"touch{event}", "touchPoints": points})
    expect(page.locator("#canvas .ship:not(.held)")).to_have_count(3)
    assert placed(page) == ["B3", "C3", "D3"]


def test_a_game_begins_though_the_answer_to_the_fleet_is_lost(page, server, expect):
    start_game(page, server, "hunt")
    lose_answers(page, "**/fleet", is_noticed=True)
    place(page)
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    expect(page.locator("#notice")).to_be_empty()
