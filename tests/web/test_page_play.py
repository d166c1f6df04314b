"""Games in the playground. Most fleets here have only one place, so each game is known."""

import re

import pytest

from tests.web.pages import cell, is_in_sight, names, shoot, shoot_anywhere

FIXED = """ruleset fixed
board { width: 6 height: 6 }
fleet { plane: shape ["H##"], fixed raft: line 1 mine: line 1 }
rule moored: plane == "A1:C1" and raft == "F6" and mine == "A6"
"""


@pytest.fixture
def play(page, edit, expect):
    def begin(source, bot="random"):
        edit(source, "Play")
        page.select_option("#bot", bot)
        page.click("#new-game")
        expect(page.locator("#game-status")).to_contain_text("Your turn")
        return page.locator("#game-status")

    return begin


def test_mines_heads_wrecks_and_a_lost_turn(page, play, expect):
    lines = 'on sunk if ship in mine: say "Mine!", skip turn, tell "Ouch" on sunk: say "Down"'
    status = play(
        FIXED + f'shots {{ {lines} repeat: echo reach: "A1:F6" if goes_first else "C3" }}'
    )
    marks = [cell(page, "own", name).inner_text() for name in ("A1", "B1", "F6", "A6")]
    assert marks == ["◆", "", "R", "M"]
    shoot(page, expect, "B1")
    expect(cell(page, "target", "B1")).to_have_text("✕")
    expect(status).not_to_contain_text("lose")
    shoot(page, expect, "A1")
    assert names(page.locator("#target .sunk")) == ["A1", "B1"]
    shoot(page, expect, "A6")
    expect(cell(page, "target", "A6")).to_have_text("M")
    expect(status).to_contain_text("You lose a turn")
    expect(page.locator("#legend")).to_contain_text("sunk")


def test_limit_variables_what_is_told_and_the_score(page, play, expect):
    lines = 'also on hit: set gold = gold + 5 also on miss: tell "Rats"'
    reach = 'reach: "A1:F1" if goes_first else "C3:D3"'
    status = play(FIXED + f"shots {{ limit: 2 var gold = 1 score: gold {reach} {lines} }}")
    expect(page.locator("#target .barred")).to_have_count(30)
    shoot(page, expect, "B1")
    expect(page.locator("#facts")).to_contain_text(re.compile("Moves left 1 of 2.*gold 6"))
    expect(status).to_contain_text("The bot tells you: “Rats”")
    shoot(page, expect, "A4")
    expect(status).to_contain_text(re.compile("A4 is out of reach.*Your turn.*Rats"))
    shoot(page, expect, "C1")
    expect(status).to_contain_text(
        "You win! Neither side has a move left. The score is 11 for you and 1"
    )


@pytest.mark.parametrize("touch", [False, True])
def test_an_area_is_shown_and_a_scan_leaves_a_mark(page, play, expect, touch):
    weapons = 'weapon radar: shape ["##", "##"], scan weapon bomb: covers row(cell), aim column(1)'
    play(FIXED + f"shots {{ {weapons} }}")
    page.get_by_role("button", name="radar").click()
    aimed = cell(page, "target", "B1")
    aimed.tap() if touch else aimed.hover()
    expect(page.locator("#target .area")).to_have_count(4)
    aimed.tap() if touch else aimed.click()
    expect(aimed).to_have_text("2")
    page.reload()
    expect(page.locator("#target .scanned")).to_have_count(4)
    page.get_by_role("button", name="bomb").click()
    expect(page.locator("#target .barred")).to_have_count(30)
    page.click("#new-game")
    expect(page.locator("#target .scanned")).to_have_count(0)
    expect(page.get_by_role("button", name="Plain shot")).to_have_attribute("aria-pressed", "true")


def test_a_ship_moves(page, play, expect):
    play("""ruleset t board { width: 3 height: 1 } fleet { raft: line 1 }
        shots { repeat: damage reach: nowhere move sail: own, range 2 }""")
    [start] = names(page.locator("#own .ship"))
    cell(page, "own", start).click()
    first, _ = names(page.locator("#own .spot"))
    cell(page, "own", first).click()
    expect(page.locator("#log")).to_contain_text(f"sail@{start}>{first}")
    assert names(page.locator("#own .ship")) == [first]


def test_clicks_made_while_a_move_is_on_its_way(page, play, expect):
    status, held = play(FIXED), []
    page.route("**/moves", lambda route: held.append(route), times=1)
    for name in ("C3", "D3", "D3", "E3"):
        cell(page, "target", name).click()
    expect(page.locator("#target .aimed")).to_have_count(3)
    held[0].continue_()
    expect(status).to_have_attribute("aria-busy", "false")
    assert names(page.locator("#target .miss")) == ["C3", "D3", "E3"]
    expect(status.locator(".bad")).to_have_count(0)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_status_is_whole_and_in_sight_on_a_large_board(page, play, expect, width):
    page.set_viewport_size({"width": width, "height": 700})
    bomb = 'weapon bomb: shape ["###", "###", "###"]'
    status = play(f"ruleset t extends small board {{ width: 30 height: 30 }} shots {{ {bomb} }}")
    page.get_by_role("button", name="bomb").click()
    shoot(page, expect, "B2")
    expect(status).to_contain_text(re.compile("D4 .*The bot: "))
    assert is_in_sight(status.locator(".note > div"))


def test_a_hint_a_reload_and_the_bot_that_plays(page, play, expect, small):
    status = play(small, bot="hunt")
    page.select_option("#bot", "odds")
    shoot(page, expect, "B2")
    log = page.locator("#log").inner_text()
    page.reload()
    expect(page.locator("#log")).to_have_text(log, use_inner_text=True)
    expect(page.locator("#facts")).to_contain_text("against the bot hunt")
    page.click("#hint")
    expect(status).to_contain_text("estimated")
    [advised] = names(page.locator("#target .heat.advised"))
    shoot(page, expect, advised)
    expect(page.locator("#target .heat")).to_have_count(0)


def test_an_unfinished_fleet_is_refused_with_a_way_on(page, edit, expect, small):
    edit(small, "Draw")
    cell(page, "canvas", "A1").click()
    page.get_by_role("tab", name="Play").click()
    page.check("#own-fleet")
    page.click("#new-game")
    expect(page.locator("#table")).to_contain_text("boat is missing")
    page.get_by_role("button", name="Go to Draw").click()
    page.click("#fill")
    page.get_by_role("button", name="Play this fleet").click()
    expect(page.locator("#game-status")).to_contain_text("Your turn")


def test_a_match_between_two_browsers(page, edit, expect, visitor, small):
    edit(small.replace("ruleset small", "ruleset ours") + 'shots { on miss: say "Splash" }', "Play")
    page.click("#friend")
    link = page.get_by_label("Link").input_value()
    expect(page.locator("#table")).to_contain_text("can be reached only from this machine")
    friend = visitor()
    friend.goto(link)
    expect(friend.locator("#problems")).to_contain_text("ours loads")
    expect(page.locator("#lobby")).to_contain_text("Your friend is here")
    friend.get_by_role("button", name="Go to Draw").click()
    for name in ("A1", "D4"):
        cell(friend, "canvas", name).click()
    friend.get_by_role("button", name="Play this fleet").click()
    expect(friend.locator("#game-status")).to_contain_text("Your friend is to move")
    friend.reload()
    shoot(friend, expect, "A1")
    expect(friend.locator("#game-status")).to_contain_text("the other player's turn")
    for name in ("A1", "B1", "C1", "D4"):
        expect(page.locator("#game-status")).to_contain_text("Your turn")
        expect(page.locator("#target .ghost")).to_have_count(0)
        shoot(page, expect, name)
        if name != "D4":
            expect(friend.locator("#game-status")).to_contain_text("Your turn")
            expect(friend.locator("#game-status .bad")).to_have_count(0)
            shoot_anywhere(friend, expect)
    expect(page.locator("#game-status")).to_contain_text("You win! Their fleet is defeated.")
    expect(friend.locator("#game-status")).to_contain_text("Your friend wins.")
    expect(friend.locator("#own .sunk")).to_have_count(4)
    latecomer = visitor()
    latecomer.goto(link)
    expect(latecomer.locator("#starting")).to_contain_text("has been used")


def test_a_second_tab_catches_up(page, play, expect, server):
    play(FIXED)
    second = page.context.new_page()
    second.goto(server.url)
    expect(second.locator("#game-status")).to_contain_text("Your turn")
    for name in ("C3", "D3"):
        shoot(page, expect, name)
    shoot(second, expect, "E3")
    expect(second.locator("#game-status")).to_contain_text("has gone on meanwhile")
    expect(second.locator("#log li")).to_have_text(page.locator("#log li").all_text_contents())


def test_no_game_is_lost_to_another(page, play, edit, expect):
    play(FIXED)
    shoot(page, expect, "C3")
    page.click("#friend")
    page.goto(page.get_by_label("Link").input_value())
    expect(page.locator("#starting")).to_contain_text("your own invitation")
    edit("ruleset broken", "Play")
    page.click("#new-game")
    expect(page.locator("#starting")).to_contain_text("needs rules that load")
    page.select_option("#game", index=1)
    expect(page.locator("#log")).to_contain_text("You: C3")


def test_a_backfire_and_a_pass(page, play, expect):
    lines = 'reach: "A6" if goes_first else nowhere on sunk: backfire "A1" | "B2"'
    status = play(FIXED + f"shots {{ {lines} repeat: echo }}")
    shoot(page, expect, "A6")
    expect(status).to_contain_text("backfires on your own sea: A1 hit, B2 miss")
    expect(status).to_contain_text("The bot has no move, and passes")


def test_a_double_click_or_a_held_key_is_one_move(page, play, expect):
    def moves():
        expect(status).to_have_attribute("aria-busy", "false")
        return page.locator("#log .you").count()

    radar = 'weapon radar: shape ["##"], scan'
    status = play(FIXED + f'shots {{ {radar} repeat: miss reach: "A3:F4" }}')
    # The second click may come before the answer to the first, or after it.
    page.get_by_role("button", name="radar").click()
    cell(page, "target", "B3").dblclick()
    assert moves() == 1
    cell(page, "target", "C3").click()
    assert moves() == 2
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert moves() == 2
    for _ in range(2):
        page.keyboard.down("Enter")
        assert moves() == 3


@pytest.mark.parametrize("touch", [True])
def test_a_quick_double_tap_fires_a_weapon_once(page, play, expect, touch):
    play(FIXED + 'shots { weapon radar: shape ["##"], scan }')
    page.get_by_role("button", name="radar").tap()
    for taps in (1, 2, 3):
        cell(page, "target", "B3").evaluate(
            "(cell, tap) => cell.dispatchEvent(new PointerEvent('click', tap))",
            {"bubbles": True, "pointerType": "touch", "detail": taps},
        )
        expect(page.locator("#game-status")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#log .you")).to_contain_text(["radar@B3"])
    expect(page.locator("#log .you")).to_have_count(1)


def test_a_weapon_stays_in_hand_until_it_is_fired(page, play, expect):
    status = play(FIXED + "shots { weapon torpedo: covers row(cell), aim column(1) }")
    torpedo = page.get_by_role("button", name="torpedo")
    torpedo.click()
    shoot(page, expect, "C3")
    expect(status.locator(".bad")).to_be_visible()
    expect(torpedo).to_have_attribute("aria-pressed", "true")
    full = {"error": "storage", "message": "the disk is full"}
    page.route("**/moves", lambda route: route.fulfill(status=507, json=full), times=1)
    shoot(page, expect, "A3")
    expect(status).to_contain_text("disk is full")
    # The second click does not wait for the refusal of the first.
    held = []
    page.route("**/moves", lambda route: held.append(route), times=1)
    for name in ("C3", "A3"):
        cell(page, "target", name).click()
    held[0].continue_()
    expect(page.locator("#log .you")).to_contain_text(["torpedo@A3"])
    expect(torpedo).to_have_attribute("aria-pressed", "false")


@pytest.mark.parametrize("announce", ["each", "totals"])
def test_a_weapon_that_strikes_nothing_says_so(page, play, expect, announce):
    torpedo = 'weapon torpedo: covers cell & "A1", aim "A1:B1" if goes_first else "B1"'
    play(FIXED + f"shots {{ {torpedo} reach: nowhere repeat: miss announce: {announce} }}")
    for name in ("B1", "A1"):
        page.get_by_role("button", name="torpedo").click()
        shoot(page, expect, name)
    struck, in_vain = page.locator("#log .you").all_text_contents()
    assert (in_vain, "nothing" in struck) == ("You: torpedo@B1 – struck nothing", False)
    expect(page.locator("#log .them").last).to_have_text("The bot: torpedo@B1 – struck nothing")
