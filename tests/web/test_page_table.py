"""The playground under rules for more players, unequal fleets, dice and abilities."""

from tests.web.matches import Player

UNEQUAL = "fleet { skiff: line 1, count 0 if goes_first else 1 }"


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
