"""Pages of other sites, and the example that is one."""

import contextlib

import pytest

from fleetrules import InputError
from fleetrules.web.origins import origin_of
from tests.web.matches import Player
from tests.web.pages import lose_answers

ALLOW = "access-control-allow-origin"


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("http://localhost:3000/", "http://localhost:3000"),
        ("HTTPS://Games.Example.org:443/play?x", "https://games.example.org"),
        ("http://[::1]:81", "http://[::1]:81"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("*", "*"),
    ],
)
def test_an_address_as_people_paste_it(url, origin):
    assert origin_of(url) == origin


@pytest.mark.parametrize(
    "url", ["localhost:3000", "example.org", "null", "", "http://a:b", "https://*.example.org"]
)
def test_what_is_no_address(url):
    with pytest.raises(InputError, match="such as http://localhost:3000"):
        origin_of(url)


def test_only_the_allowed_origin_may_read(public_server, server):
    allowing = public_server

    def preflight(to, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "PUT"}
        headers["Access-Control-Request-Headers"] = "authorization,content-type,match-token"
        return to.client.options("/api/matches/1/fleet", headers=headers)

    allowed = preflight(allowing, "https://games.example")
    assert (allowed.status_code, allowed.headers[ALLOW]) == (200, "https://games.example")
    assert ALLOW not in preflight(allowing, "https://other.example").headers
    assert ALLOW not in preflight(server, "https://games.example").headers
    wrong = allowing.client.post(
        "/api/check", content="{", headers={"Origin": "https://games.example"}
    )
    assert (wrong.status_code, wrong.headers[ALLOW]) == (415, "https://games.example")


def test_the_example_page_plays_a_match(browser, expect, site, public_server):
    with (
        contextlib.closing(browser.new_page()) as host,
        contextlib.closing(browser.new_page()) as guest,
    ):
        host.goto(f"{site}/match.html")
        host.get_by_label("Server").fill(public_server.url)
        host.get_by_label("Rules").fill("small")
        host.get_by_role("button", name="Start").click()
        expect(host.get_by_role("status")).to_have_text("Waiting for your friend.")
        guest.goto(f"{site}/match.html")
        guest.goto(host.get_by_role("link").inner_text())
        expect(guest.get_by_role("status")).to_have_text("Their move.")
        guest.reload()
        host.get_by_label("Or type a move").fill("Z9")
        host.get_by_role("button", name="Play").click()
        expect(host.get_by_role("alert")).to_contain_text("not on the board")
        mover, waiter = host, guest
        while True:
            expect(mover.get_by_role("status")).to_have_text("Your move.")
            mover.locator("#target [aria-disabled=false]").first.click()
            expect(mover.get_by_role("status")).not_to_have_text("Your move.")
            if mover.get_by_role("status").inner_text() == "You win.":
                break
            mover, waiter = waiter, mover
        expect(waiter.get_by_role("status")).to_have_text("You lose.")
        assert waiter.locator("#own [data-mark=X]").count() == 4
        expect(mover.locator("#target :focus")).to_have_attribute("data-mark", "X")
        waiter.get_by_role("button", name="Leave").click()
        expect(waiter.get_by_role("button", name="Start")).to_be_visible()


def test_the_example_page_gets_its_seat_after_a_lost_answer(page, expect, site, public_server):
    made = public_server.answer("matches", ruleset="small")
    Player(public_server, made["id"], made["token"]).place()
    lose_answers(page, "**/join", is_noticed=True)
    page.goto(
        f"{site}/match.html#server={public_server.url}&id={made['id']}&invite={made['invite']}"
    )
    expect(page.get_by_role("alert")).not_to_be_empty()
    with page.expect_request("**/rules") as asking:
        page.reload()
    assert "authorization" not in asking.value.headers
    expect(page.get_by_role("status")).to_have_text("Their move.")
