"""Whole games on the players' page, and how each of its screens fits a window."""

import os
import re
import signal
from urllib.parse import urlsplit

import pytest

from tests.web.matches import OTHER, OWN
from tests.web.pages import scrolls_sideways
from tests.web.seas import PHONE, at, shoot
from tests.web.tables import confirm, invitation, open_game, place, start_game

# The controls that a thumb cannot hit, or that a screen reader cannot name.
UNFIT_CONTROLS = """() => [...document.querySelectorAll("a, button, input, select, summary")]
    .filter((control) => control.checkVisibility())
    .filter((control) => {
        const label = control.labels?.[0];
        const { width, height } = (label ?? control).getBoundingClientRect();
        const name = control.ariaLabel || label?.textContent || control.innerText;
        return width < 36 || height < 40 || !name;
    })
    .map((control) => control.outerHTML)"""


@pytest.mark.main_path
def test_three_people_play_a_match_and_one_has_a_phone(page, visitor, browser, server, expect):
    ann, bo, cy = everyone = page, visitor(**PHONE), visitor()
    # Playwright cannot tap in Firefox, so there the phone has a mouse.
    taps = browser.browser_type.name == "chromium"
    start_game(ann, server, "friend", "friend", name="Ann")
    links = [ann.input_value(f"#link-{player}") for player in (1, 2)]
    for guest, link, name in zip((bo, cy), links, ("Bo", "Cy"), strict=True):
        guest.goto(link)
        expect(guest.locator("#people h2")).to_contain_text("play with Ann")
        guest.fill("#name", name)
        guest.click("#join")
        place(guest, "A1", "D4", touch=taps and guest is bo)
    expect(bo.locator("#waiting")).to_contain_text("Waiting for Ann.")
    expect(ann.locator("#people li")).to_have_text([re.compile(r) for r in ("Ann", "Bo", "Cy")])
    place(ann, "A1", "D4")

    # Ann and Bo sink Cy's fleet, and then Ann sinks Bo's.
    moves = [(ann, 2, "A1"), (bo, 2, "B1"), (cy, 1, "A1"), (ann, 2, "C1"), (bo, 2, "D4")]
    moves += [(ann, 1, "B1"), (bo, 0, "A3"), (ann, 1, "C1"), (bo, 0, "A1"), (ann, 1, "D4")]
    for mover, sea, name in moves:
        expect(mover.locator("#game-status")).to_contain_text("Your turn")
        if mover is bo and not taps:
            bo.locator("#players button").nth(sea).click()
        shoot(mover, expect, name, sea, touch=taps and mover is bo)
    for each, words in zip(everyone, ("You win", "Ann wins", "Ann wins"), strict=True):
        expect(each.locator("#game-status")).to_contain_text(words)
    assert not scrolls_sideways(bo)

    bo.click("#again")
    expect(bo.locator("#fleet h2")).to_have_text("Place your fleet")
    expect(ann.get_by_text("A new game is waiting")).to_be_visible()
    ann.click("#again")
    expect(ann.locator("#people li")).to_have_text([re.compile(r) for r in ("Ann", "Bo", "Cy")])
    assert ann.url == bo.url != cy.url


@pytest.mark.parametrize("then", ["wait", "close the tab"])
def test_a_game_survives_a_killed_server(page, start, expect, then):
    server = start()
    _, friend = open_game(page, server, "small", (OWN, OTHER))
    shoot(page, expect, "B2")
    friend.move("B2")
    expect(page.locator("#game-status")).to_contain_text("Your turn")
    os.killpg(server.process.pid, signal.SIGKILL)
    server.process.wait()
    at(page, 1, "D1").click()
    expect(page.locator("#away")).to_be_visible()
    if then == "close the tab":
        address, context = page.url, page.context
        page.close()
    friend = friend._replace(server=start("--port", str(urlsplit(server.url).port)))
    if then == "close the tab":
        page = context.new_page()
        page.goto(address)
    expect(page.locator("#log")).to_contain_text("D1")
    expect(page.locator("#away")).to_be_hidden()
    assert friend.move("C2")["moves"] == 4
    expect(page.locator("#game-status")).to_contain_text("Your turn")


def test_every_screen_fits_a_phone(visitor, server, expect):
    page = visitor(**PHONE)

    def check(screen, ready):
        expect(page.locator("#screen")).to_have_attribute("data-screen", screen)
        expect(page.locator(ready).first).to_be_visible()
        assert not scrolls_sideways(page)
        assert page.evaluate(UNFIT_CONTROLS) == []
        assert page.locator("#screen .primary").count() <= 1
        assert page.evaluate("document.activeElement !== document.body")

    page.goto(f"{server.url}/game.html")
    page.tap("#house-rules summary")
    check("setup", "#whole-rules")
    host, link = invitation(server, ruleset="classic+salvo+mines")
    page.goto(link)
    check("invitation", "#whole-rules")
    page.fill("#name", "W" * 24)
    page.tap("#join")
    check("placing", "#canvas .spot")
    place(page, touch=True)
    check("waiting", "#whole-rules")
    page.tap("#home")
    check("home", ".standing")
    host.send("POST", "/cancel")
    page.tap(".games a")
    check("cancelled", ".message")
    start_game(page, server, "W" * 24, "friend", name="Ann")
    check("cover", "#link-2")
    confirm(page)
    check("cancelled", ".message")
