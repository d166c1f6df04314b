"""The screen of a game for more than two: targets, teams, and who is to move or out."""

import re

import pytest

from tests.web.matches import OWN
from tests.web.pages import is_in_sight, scrolls_sideways
from tests.web.seas import FIXED, PHONE, at, marked, shoot
from tests.web.tables import open_game


def seats(page):
    return page.locator("#players button")


def test_a_target_is_chosen_and_other_seas_are_overheard(visitor, server, expect):
    page = visitor(**PHONE)
    me, second, third = open_game(page, server, FIXED + "shots { players: 3 }")
    names = me.read()["names"]
    shoot(page, expect, "B1", 2, touch=True)
    assert (marked(page, 1, "hit"), marked(page, 2, "hit")) == ([], ["B1"])
    expect(page.locator("#game-status")).to_have_text(f"{names[1]} is to move")
    expect(seats(page).nth(1)).to_have_accessible_name(f"{names[1]}, to move")
    second.move("0:D4")
    expect(page.locator("#sea-0.front .miss")).to_have_count(1)
    third.move("1:C1")
    # The sea at which they last fired comes back for their turn.
    expect(page.locator("#sea-2.front.aimed-at")).to_be_visible()
    page.reload()
    expect(page.locator("#sea-2.front")).to_be_visible()
    page.tap("#sea-1")
    expect(page.locator("#confirm")).to_be_hidden()
    at(page, None, "C1").tap()
    expect(page.locator("#cell-told")).to_contain_text("C1: hit, “Hit”")


def test_under_next_only_one_sea_takes_shots(page, server, expect):
    me, *_ = open_game(page, server, FIXED + "shots { players: 3 target: next }")
    expect(page.locator("#advice")).to_contain_text(f"next rival, {me.read()['names'][1]}")
    shoot(page, expect, "B1", 2)
    assert me.read()["moves"] == 0
    shoot(page, expect, "B1", 1)
    assert (marked(page, 1, "hit"), marked(page, 2, "hit")) == (["B1"], [])


def test_under_all_a_call_lands_in_every_sea(page, server, expect):
    open_game(page, server, FIXED + "shots { players: 3 target: all }")
    at(page, 2, "B1").hover()
    assert [marked(page, sea, "area") for sea in range(3)] == [[], ["B1"], ["B1"]]
    shoot(page, expect, "B1", 2)
    assert [marked(page, sea, "hit.latest") for sea in range(3)] == [[], ["B1"], ["B1"]]
    # The answers of the seas are read with their call.
    expect(page.locator("#log li")).to_have_text([re.compile("B1.*Hit.*Hit")])


def test_teams_and_who_is_out(page, server, expect):
    me, *_ = open_game(page, server, FIXED + "shots { players: 4 teams: 2 per_turn: 6 }")
    expect(page.locator("#sea-2 .title")).to_contain_text("your team")
    shoot(page, expect, "B1", 2)
    assert me.read()["moves"] == 0
    for sea in (1, 3):
        for name in ("A1", "A6", "F6"):
            shoot(page, expect, name, sea)
        expect(seats(page).nth(sea)).to_have_accessible_name(re.compile("rival, out"))
        expect(page.locator(f"#sea-{sea}.aimed-at")).to_have_count(0)
    expect(page.locator("#game-status")).to_contain_text("Your team wins")
    assert len(marked(page, 2, "ghost")) == 5


def test_a_player_who_is_out_looks_on(page, server, expect):
    me, second, _ = open_game(page, server, FIXED + "shots { players: 3 per_turn: 3 }")
    for player, sea in [(me, 2), (second, 0)]:
        for name in ("A1", "A6", "F6") if sea == 0 else ("C3", "C4", "C5"):
            player.move(f"{sea}:{name}")
    expect(page.locator("#game-status")).to_contain_text("You are out")
    expect(page.locator(".aimed-at, .ghost")).to_have_count(0)


def test_a_hint_brings_its_sea_to_the_front(visitor, server, expect):
    page = visitor(**PHONE)
    me, second, third = open_game(page, server, "small+three_players", [OWN] * 3)
    for player, move in [(me, "1:A3"), (second, "2:B1"), (third, "0:A3")]:
        player.move(move)
    expect(page.locator("#log li")).to_have_count(3)
    page.locator("#players button").nth(1).tap()
    expect(page.locator("#sea-1.front")).to_be_visible()
    page.tap("#hint")
    expect(page.locator("#sea-2.front .advised")).to_have_count(1)
    expect(page.locator("#advice")).to_contain_text(me.read()["names"][2])


@pytest.mark.parametrize(("width", "height"), [(360, 640), (780, 360), (920, 640), (1280, 640)])
def test_six_players_fit_the_screen(visitor, server, expect, width, height):
    page = visitor(viewport={"width": width, "height": height}, reduced_motion="reduce")
    open_game(page, server, "ruleset six extends classic shots { players: 6 }", bots="random")
    shoot(page, expect, "B2")
    reply = "#log .you" if width >= 1200 else "#news .you"
    for part in ("#players", "#game-status", ".sea.front .board", reply):
        assert is_in_sight(page.locator(part)), part
    assert not scrolls_sideways(page)
    boxes = [page.locator(f"#sea-{sea}").bounding_box() for sea in (1, 2)]
    assert (boxes[0]["y"] == boxes[1]["y"]) is (width > 900)
