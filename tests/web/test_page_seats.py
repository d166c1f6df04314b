"""A browser gets its seat in a match though an answer is lost, and keeps it until told not to."""

import pytest

from tests.web.matches import Player
from tests.web.pages import lose_answers, shoot, stored

GONE = {"error": "not_found", "message": "no match has this id and this token"}


def seats(page):
    return [key for key in stored(page) if key.startswith("fleetrules.seats.")]


@pytest.mark.parametrize("trouble", ["reload", "answer lost", "tab closed"])
def test_a_guest_who_got_no_answer_gets_the_seat(page, expect, visitor, server, trouble):
    made = server.answer("matches", ruleset="small")
    link = f"{server.url}/#invite={made['id']}.{made['invite']}"
    lose_answers(page, "**/join", is_noticed=trouble == "answer lost")
    with page.expect_console_message(lambda line: line.text == "lost"):
        page.goto(link)
    assert Player(server, made["id"], made["token"]).read()["joined"]
    if trouble == "reload":
        page.reload()
    elif trouble == "tab closed":
        page.close()
        page = page.context.new_page()
        page.goto(link)
    expect(page.locator("#lobby")).to_contain_text("Choose your fleet")
    expect(page.locator("#problems")).to_contain_text("small loads")
    stranger = visitor()
    stranger.goto(link)
    expect(stranger.locator("#starting")).to_contain_text("has been used")


def test_a_game_begins_though_the_answer_to_the_fleet_is_lost(page, edit, expect, small):
    edit(small, "Play")
    lose_answers(page, "**/fleet", is_noticed=True)
    page.click("#new-game")
    expect(page.locator("#game-status")).to_contain_text("Your turn")


def test_a_seat_outlasts_a_server_that_does_not_know_it(page, edit, expect, small):
    edit(small, "Play")
    page.click("#new-game")
    shoot(page, expect, "B2")
    page.route("**/matches/*/rules", lambda route: route.fulfill(status=404, json=GONE), times=1)
    page.reload()
    expect(page.locator("#starting")).to_contain_text("expired")
    expect(page.locator("#forget")).to_be_visible()
    page.reload()
    expect(page.locator("#log")).to_contain_text("You: B2")


def test_only_its_owner_forgets_a_seat(page, edit, expect, small):
    edit(small + "shots { limit: 1 }", "Play")
    for number in range(7):
        with page.expect_response("**/fleet"):
            page.dblclick("#new-game")
        expect(page.locator("#game-status")).to_contain_text("Your turn")
        if number < 2:
            shoot(page, expect, "B2")
    assert len(held := seats(page)) == 7
    page.dblclick("#forget")
    assert len(seats(page)) == 6
    expect(page.locator("#game-status")).to_have_count(0)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    assert sorted(seats(page)) == sorted(held)
    page.click("#forget-finished")
    expect(page.locator("#game option")).to_have_count(5)
    assert "finished" not in page.inner_text("#game")
