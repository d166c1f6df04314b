"""examples/game/match.html, served from another site than the server's."""

from urllib.parse import urlsplit

import pytest

from tests.web.matches import Player
from tests.web.pages import lose_answers, scrolls_sideways


def begin(page, site, server, rules="small", against="friends"):
    page.goto(f"{site}/match.html")
    page.get_by_label("Server").fill(server.url)
    page.get_by_label("Rules").fill(rules)
    page.get_by_label("Against").select_option(label=against)
    page.get_by_role("button", name="Start").click()


def free_cell(page):
    return page.locator("#target [aria-disabled=false]").first


@pytest.mark.both_browsers
def test_two_tabs_play_a_match(page, expect, site, public_server):
    host, guest = page, page.context.new_page()
    begin(host, site, public_server)
    expect(host.get_by_role("status")).to_have_text("Waiting for your friend.")
    guest.goto(f"{site}/match.html")
    guest.goto(host.locator("#invitations a").inner_text())
    expect(guest.get_by_role("status")).to_have_text("Their move.")
    guest.reload()
    host.get_by_label("Or type a move").fill("Z9")
    host.get_by_role("button", name="Play").click()
    expect(host.get_by_role("alert")).to_contain_text("not on the board")
    mover, waiter = host, guest
    while True:
        expect(mover.get_by_role("status")).to_have_text("Your move.")
        free_cell(mover).click()
        expect(mover.get_by_role("status")).not_to_have_text("Your move.")
        if mover.get_by_role("status").inner_text() == "You win.":
            break
        mover, waiter = waiter, mover
    expect(waiter.get_by_role("status")).to_have_text("You lose.")
    assert waiter.locator("#own [data-mark=X]").count() == 4
    assert mover.evaluate("document.activeElement.matches('#target [data-mark=X]')")
    waiter.get_by_role("link", name="Your matches").click()
    expect(waiter.get_by_role("button", name="Start")).to_be_visible()


def test_boards_have_their_labels_and_fit_a_phone(page, expect, site, public_server):
    page.set_viewport_size({"width": 360, "height": 640})
    begin(page, site, public_server, "hexagonal", "random")
    labels = ["", *"ABCDEFGHIJ", *map(str, range(1, 11))]
    for board in ("#own", "#target"):
        expect(page.locator(f"{board} span")).to_have_text(labels)
    column, cell = page.locator("#own span", has_text="C"), page.locator("#own button").nth(2)
    assert column.bounding_box()["x"] == cell.bounding_box()["x"]
    assert not scrolls_sideways(page)
    assert page.locator("section").first.evaluate("s => s.scrollWidth === s.clientWidth")


def test_a_seat_outlives_its_tab_until_it_is_forgotten(page, expect, site, public_server):
    made = public_server.answer("matches", ruleset="small")
    host = Player(public_server, made["id"], made["token"])
    host.place()
    link = f"{site}/match.html#server={public_server.url}&id={made['id']}&invite={made['invite']}"
    page.goto(link)
    expect(page.get_by_role("status")).to_have_text("Their move.")
    by_link, by_list = page.context.new_page(), page.context.new_page()
    page.close()
    host.move("A1")
    by_link.goto(link)
    by_list.goto(f"{site}/match.html")
    by_list.get_by_role("link", name="A friend's match").click()
    for tab in (by_link, by_list):
        expect(tab.get_by_role("status")).to_have_text("Your move.")
    by_list.on("dialog", lambda question: question.accept())
    by_list.get_by_role("link", name="Your matches").click()
    by_list.get_by_role("button", name="Forget").click()
    expect(by_list.locator("#seats li")).to_have_count(0)
    by_list.goto(link)
    expect(by_list.get_by_role("alert")).to_contain_text("used")
    expect(by_list.locator("#seats li")).to_have_count(0)


@pytest.mark.parametrize("is_noticed", [True, False])
def test_a_guest_gets_the_seat_after_a_lost_answer(page, expect, site, public_server, is_noticed):
    made = public_server.answer("matches", ruleset="small")
    Player(public_server, made["id"], made["token"]).place()
    lose_answers(page, "**/join", is_noticed)
    link = f"server={public_server.url}&id={made['id']}&invite={made['invite']}"
    with page.expect_request("**/rules") as asking:
        with page.expect_console_message(lambda line: line.text == "lost"):
            page.goto(f"{site}/match.html#{link}")
        if not is_noticed:
            page.reload()
    assert "authorization" not in asking.value.headers
    expect(page.get_by_role("status")).to_have_text("Their move.")


@pytest.mark.parametrize("route", ["matches", "fleet", "moves"])
def test_a_lost_answer_is_asked_for_again(page, expect, site, public_server, route):
    lose_answers(page, f"**/{route}", is_noticed=True)
    begin(page, site, public_server, against="random")
    with page.expect_response("**/moves") as moving:
        free_cell(page).dblclick()
    assert moving.value.json()["moves"] == 2
    expect(page.get_by_role("log").locator("p")).to_have_count(2)
    expect(page.locator("#away, #error")).to_have_text(["", ""])


def test_a_move_waits_for_a_server_that_was_stopped(page, expect, site, start):
    first = start("--allow-origin", site)
    begin(page, site, first, against="random")
    expect(page.get_by_role("status")).to_have_text("Your move.")
    first.process.terminate()
    first.process.wait()
    free_cell(page).click()
    expect(page.locator("#away")).to_contain_text("Trying again")
    start("--allow-origin", site, "--port", str(urlsplit(first.url).port))
    expect(page.get_by_role("log").locator("p").first).to_contain_text("A1")
    expect(page.locator("#away")).to_be_empty()


def test_the_log_is_that_of_the_match(page, expect, site, public_server):
    with page.expect_response("**/api/matches") as making:
        begin(page, site, public_server, against="random")
    made = making.value.json()
    free_cell(page).click()
    lines = page.get_by_role("log").locator("p")
    expect(lines).to_have_count(2)
    page.on("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Resign").click()
    expect(page.get_by_role("status")).to_have_text("You lose.")
    log = Player(public_server, made["id"], made["token"]).read()["view"]["log"]
    expect(lines).to_have_text([entry["text"] for entry in log])
