"""Leaving a game and coming back: the list of games, seats, and hearing of news."""

import re

import pytest

from tests.web.matches import OTHER, OWN, ok, seated, sql
from tests.web.pages import lose_answers
from tests.web.seas import at, shoot
from tests.web.tables import begin, confirm, open_game, seats, set_hidden, sit, start_game

GONE = {"error": "not_found", "message": "no match has this id and this token"}


def is_waiting(request):
    return "?since=" in request.url and "wait=0" not in request.url


def row(page, player):
    return page.locator(f'[data-game="{player.id}"]')


@pytest.fixture
def friend(page, server, expect):
    """Ann, who is to move in a match whose second seat the page shows."""
    first, second = begin(server, "small", (OWN, OTHER), name="Ann")
    with page.expect_request(is_waiting):
        sit(page, second)
    return first


def test_the_list_tells_with_whom_under_which_rules_and_whose_turn(page, server, expect, friend):
    [against_bot] = open_game(page, server, "small+salvo", bots="hunt")
    expect(page).to_have_title(re.compile("^Your turn · fleetrules"))
    expect(page.locator("#title")).to_have_text("Small + salvo")
    start_game(page, server, "friend", "friend")
    page.click("#home")
    expect(row(page, friend)).to_contain_text(re.compile("With Ann.*Small.*Ann’s turn"))
    expect(row(page, against_bot)).to_contain_text(re.compile(r"Hunt bot.*Small \+ salvo.*Your"))
    expect(page.locator("#games-due")).to_contain_text(re.compile("With 2 friends.*Place your"))
    expect(page).to_have_title(re.compile("^Your turn in 2 games"))
    row(page, friend).locator("a").focus()
    friend.move("B2")
    expect(page.locator("#games-due li")).to_have_count(3)
    expect(page).to_have_title(re.compile("^Your turn in 3 games"))
    expect(row(page, friend).locator("a")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    expect(page.locator("#due")).to_have_text("2")


def test_a_hidden_tab_holds_no_connection_and_its_title_tells_the_turn(page, expect, friend):
    expect(page).to_have_title(re.compile("^Ann’s turn"))
    with page.expect_event("requestfailed", is_waiting):
        set_hidden(page, True)
    asked = set()
    page.on("request", lambda request: asked.add(request.url.rpartition("/api/")[2]))
    friend.move("B2")
    expect(page).to_have_title(re.compile("^Your turn"))
    assert asked == {"matches/status"}
    set_hidden(page, False)
    expect(page.locator("#game-status")).to_contain_text("Your turn")


def test_of_seven_games_in_sight_one_waits_and_all_hear(page, expect, friend):
    address, waiting, tabs = page.url, set(), [page.context.new_page() for _ in range(7)]
    page.close()
    page.context.on("request", lambda request: is_waiting(request) and waiting.add(request))
    for ending in ("requestfinished", "requestfailed"):
        page.context.on(ending, lambda request: waiting.discard(request))
    for tab in tabs:
        with tab.expect_request(is_waiting):
            tab.goto(address)
    with tabs[-2].expect_response(lambda response: "wait=0" in response.url):
        pass
    assert len(waiting) == 1
    friend.move("B2")
    for tab in tabs:
        expect(tab.locator("#game-status")).to_contain_text("Your turn")


def test_resigning_is_confirmed_first(page, expect, friend):
    page.dblclick("#leave")
    expect(page.locator("#question")).to_contain_text("Ann will win")
    page.keyboard.press("Enter")
    expect(page.locator("#leave")).to_be_focused()
    assert friend.read()["state"] == "playing"
    confirm(page)
    expect(page.locator("#game-status")).to_contain_text("Ann wins")
    assert friend.read()["ending"] == "resign"
    assert page.evaluate("document.activeElement.checkVisibility()")
    expect(page).to_have_title(re.compile("^You lost"))


def test_a_cancelled_game_says_so_to_everyone(page, visitor, server, expect):
    start_game(page, server, "friend", "friend")
    guest = visitor()
    guest.goto(page.input_value("#link-1"))
    guest.click("#join")
    expect(guest.locator("#canvas")).to_be_visible()
    confirm(page)
    for each in (page, guest):
        expect(each.locator(".message")).to_contain_text("cancelled")
    guest.click("#home")
    expect(guest.locator(".standing")).to_have_text("Cancelled")


def test_those_who_had_all_joined_a_cancelled_game_can_play_again(page, server, expect):
    host, guest = seated(server)
    sit(page, guest)
    ok(host.send("POST", "/cancel"))
    following = ok(host.send("POST", "/rematch"))["id"]
    expect(page.locator(".message")).to_contain_text("A new game is waiting")
    page.click("#again")
    expect(page.locator("#fleet h2")).to_have_text("Place your fleet")
    assert page.url.endswith(following)


def test_the_list_offers_a_rematch_which_one_tap_opens(page, expect, friend):
    page.click("#home")
    ok(friend.send("POST", "/resign"))
    expect(page.locator(".standing")).to_have_text("You won")
    following = ok(friend.send("POST", "/rematch"))["id"]
    expect(page).to_have_title(re.compile("^Your turn"))
    page.get_by_role("button", name="Play again").click()
    expect(page.locator("#people")).to_contain_text("Ann")
    assert page.url.endswith(following)
    page.click("#home")
    expect(page.locator(".standing")).to_have_text(["Place your fleet", "You won"])
    page.click(f"#forget-{following}")
    page.click("#yes")
    expect(page.locator(".standing")).to_have_text(["You won"])


def test_an_expired_game_says_so_and_keeps_its_seat(page, start, tmp_path, expect):
    open_game(page, start(), "small", bots="hunt")
    expect(page).to_have_title(re.compile("^Your turn"))
    set_hidden(page, True)
    sql(tmp_path / "matches.sqlite", "UPDATE matches SET expires = 1")
    expect(page).to_have_title(re.compile("^Expired"))
    set_hidden(page, False)
    expect(page.locator(".message")).to_contain_text("expired")
    assert "Your turn" not in page.inner_text("body")
    expect(page.locator("[data-cell]")).to_have_count(0)
    page.click("#home")
    expect(page.locator(".games li")).to_contain_text(re.compile("Hunt bot.*Expired"))
    assert len(seats(page)) == 1


def test_a_seat_outlasts_a_server_that_does_not_know_it(page, server, expect):
    open_game(page, server, "small", bots="hunt")
    shoot(page, expect, "B2")
    page.route("**/matches/*/rules", lambda route: route.fulfill(status=404, json=GONE))
    page.route("**/matches/status", lambda route: route.fulfill(json={"matches": [None]}))
    page.reload()
    expect(page.locator(".message")).to_contain_text("expired")
    expect(page).to_have_title(re.compile("^Expired"))
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#log")).to_contain_text("B2")
    expect(page).to_have_title(re.compile("^Your turn"))


def test_only_its_owner_forgets_a_seat(page, server, expect):
    games = [open_game(page, server, "small", bots="hunt")[0] for _ in range(7)]
    for finished in games[:2]:
        ok(finished.send("POST", "/resign"))
    page.click("#home")
    expect(page.locator("#games-finished li")).to_have_count(2)
    assert len(held := seats(page)) == 7
    page.dblclick(f"#forget-{games[2].id}")
    assert seats(page) == held
    page.click("#yes")
    expect(page.locator(".games li")).to_have_count(6)
    assert len(seats(page)) == 6
    page.keyboard.press("Enter")
    expect(row(page, games[2])).to_contain_text("Your turn")
    assert seats(page) == held
    page.dblclick("#forget-finished")
    expect(page.locator("#games-finished")).to_have_count(0)
    assert seats(page) == sorted(f"{game.id}.0" for game in games[2:])


def test_a_browser_that_cannot_keep_a_seat_says_so(page, server, expect):
    page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    start_game(page, server, "hunt")
    expect(page.locator("#notice")).to_contain_text("cannot keep your seat")
    expect(page.locator("#canvas .spot").first).to_be_visible()


@pytest.mark.parametrize("trouble", ["answer lost", "reload before it", "reload after it"])
def test_a_move_is_made_once_whatever_is_lost(page, server, expect, trouble):
    own, _ = open_game(page, server, "ruleset t extends small shots { per_turn: 2 repeat: miss }")
    if trouble == "reload before it":
        page.route("**/moves", lambda _: page.evaluate("console.log('lost')"), times=1)
    else:
        lose_answers(page, "**/moves", is_noticed=trouble == "answer lost")
    with page.expect_console_message(lambda line: line.text == "lost"):
        at(page, 1, "B2").click()
    if trouble != "answer lost":
        page.reload()
    expect(page.locator("#log")).to_contain_text("B2")
    expect(page.locator("#game-status")).to_have_attribute("aria-busy", "false")
    assert own.read()["moves"] == 1


def test_news_that_comes_twice_is_told_once(page, server, expect):
    _, friend = open_game(page, server, "small", (OWN, OTHER))
    held = []
    page.route("**/moves", lambda route: held.append((route, route.fetch())))
    at(page, 1, "B2").click()
    expect(page.locator("#log")).to_contain_text("B2")
    friend.move("C3")
    expect(page.locator("#log")).to_contain_text("C3")
    route, late = held[0]
    route.fulfill(response=late)
    expect(page.locator("#game-status")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    told = page.locator("#log li").all_text_contents()
    page.reload()
    expect(page.locator("#log li")).to_have_text(told)


def test_a_second_tab_catches_up(page, server, expect):
    open_game(page, server, "small", bots="hunt")
    second = page.context.new_page()
    second.goto(page.url)
    expect(second.locator("#game-status")).to_contain_text("Your turn")
    set_hidden(second, True)
    for name in ("C3", "D3"):
        shoot(page, expect, name)
    shoot(second, expect, "A3")
    expect(second.locator("#table")).to_contain_text("has gone on meanwhile")
    expect(second.locator("#log li")).to_have_text(page.locator("#log li").all_text_contents())
    # The refusal goes with the next news.
    set_hidden(second, False)
    shoot(page, expect, "A3")
    expect(second.locator("#table")).not_to_contain_text("has gone on meanwhile")


def test_the_page_waits_for_a_bot_that_is_slow(page, server, expect):
    def before_the_bot(route):
        side = route.fetch().json()
        route.fulfill(json=side | {"step": side["step"] - 1, "view": side["view"] | {"turn": 1}})

    open_game(page, server, "small", bots="hunt")
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    set_hidden(page, True)
    page.route("**/moves", before_the_bot)
    shoot(page, expect, "B2")
    expect(page.locator("#game-status")).to_contain_text("Hunt bot is to move")
    set_hidden(page, False)
    expect(page.locator("#game-status")).to_contain_text("Your turn")


def test_a_last_turn_is_told(page, server, expect):
    rules = "ruleset t extends small shots { equal_turns: true }"
    first, second = begin(server, rules, (OWN, OTHER))
    for hit, miss in (("A4", "A2"), ("B4", "B2"), ("C4", "C2")):
        first.move(hit)
        second.move(miss)
    sit(page, second)
    expect(page.locator("#log")).to_contain_text("C2")
    assert "last turn" not in page.inner_text("#table")
    first.move("D1")
    expect(page.locator("#log").get_by_text("last turn")).to_be_visible()
