"""The playground under rules for more players, unequal fleets, dice and abilities."""

import pytest

from tests.web.matches import Player
from tests.web.pages import stored

UNEQUAL = "fleet { skiff: line 1, count 0 if goes_first else 1 }"


def test_a_game_that_cannot_be_shown_is_not_started(page, edit, expect):
    sent = []
    page.on("request", lambda request: "/matches" in request.url and sent.append(request.url))
    for added, cause, button in [
        ("three_players", "3 players", "#friend"),
        ("minelayer", "abilities", "#new-game"),
        ("random_hint", "dice", "#new-game"),
        ("young_captain", "fleets that differ", "#friend"),
    ]:
        edit(f"ruleset mine extends small, {added}", "Play")
        page.click(button)
        expect(page.locator("#starting")).to_contain_text(f"cannot show a game with {cause},")
    assert sent == []


@pytest.mark.parametrize(("added", "cause"), [("three_players", "3 players"), ("dice", "dice")])
def test_an_invitation_to_such_a_game_is_not_used_up(page, expect, server, added, cause):
    made = server.answer("matches", ruleset=f"small+{added}")
    invite = made.get("invite") or made["invites"][0]
    page.goto(f"{server.url}/#invite={made['id']}.{invite}")
    expect(page.locator("#starting")).to_contain_text(f"cannot show a game with {cause},")
    assert not any(key.startswith("fleetrules.seats.") for key in stored(page))
    assert server.answer(f"matches/{made['id']}/join", invite=invite)["player"] == 1


def test_the_answers_are_for_the_chosen_player(page, edit, expect, server, small):
    source = small + UNEQUAL
    edit(source)
    for player in (0, 1):
        page.select_option("#player", str(player))
        count = server.answer("count", source=source, player=player)["count"]
        expect(page.locator("#count .figure")).to_have_text(str(count))
        expect(page.locator("#fleet li")).to_have_count(2 + player)
        expect(page.locator("#samples .ship")).to_have_count(4 * (4 + player))
        expect(page.locator("#heatmap .heat")).to_have_count(16)

    page.get_by_role("tab", name="Draw").click()
    for way in ("#by-ships", "#by-cells"):
        page.click(way)
        page.click("#fill")
        expect(page.locator("#verdict")).to_contain_text("Valid")
        expect(page.locator("#canvas .ship:not(.held)")).to_have_count(5)

    page.get_by_role("tab", name="Checks").click()
    page.fill("#expression", "count(ships) == 3")
    page.keyboard.press("Enter")
    expect(page.locator("#proof")).to_contain_text("It holds for player 1")
    page.select_option("#player", "0")
    expect(page.locator("#proof")).to_contain_text("It fails for player 0")

    edit(small)
    expect(page.locator("#whose")).to_be_hidden()


def test_another_players_board_can_be_shown(page, edit, expect, small):
    edit(small + UNEQUAL + "claim two: count(ships) == 2", "Checks")
    expect(page.locator("#tests .ship")).to_have_count(5)
    expect(page.locator("#tests")).to_contain_text("player 1")
    edit("ruleset mine\nextends small\n" + UNEQUAL, "Compare")
    expect(page.locator("#difference .ship")).to_have_count(5 + 4)
    expect(page.locator("#difference")).to_contain_text("player 1")


def test_the_page_waits_for_a_bot_that_is_slow(page, edit, expect, small):
    def before_the_bot(route):
        side = route.fetch().json()
        route.fulfill(json=side | {"step": side["step"] - 1, "view": side["view"] | {"turn": 1}})

    edit(small, "Play")
    page.click("#new-game")
    page.route("**/moves", before_the_bot)
    with page.expect_response("**/matches/*?since=*"):
        page.locator('#target [data-cell="B2"]').click()
    expect(page.locator("#game-status")).to_contain_text("Your turn")


def test_the_example_page_plays_with_three(page, expect, site, public_server):
    made = public_server.answer("matches", ruleset="small+three_players", bots=[None, None, "hunt"])
    host = Player(public_server, made["id"], made["token"])
    host.place()
    link = f"server={public_server.url}&id={made['id']}&invite={made['invites'][0]}"
    page.goto(f"{site}/match.html#{link}")
    expect(page.get_by_role("status")).to_have_text("Their move.")
    host.move("2:A1")
    expect(page.get_by_role("status")).to_have_text("Your move.")
    page.locator("section", has_text="Player 2").locator("[aria-disabled=false]").first.click()
    expect(page.get_by_role("status")).to_have_text("Their move.")
    assert host.read()["view"]["incoming"][0] == "2:B1"
