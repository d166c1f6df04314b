"""The playground's Fairness answer for more than two players."""


def test_each_player_has_a_row_and_is_held_to_an_even_share(page, edit, expect):
    edit("ruleset t extends small shots { players: 3 on turn if player == 1: win }", "Fairness")
    plots = page.locator("#plots")
    expect(plots).to_contain_text("player 1 has an edge, and players 0 and 2 are at a disadvantage")
    ours, parent = plots.locator(".intervals").all()
    expect(ours.locator(".reading strong")).to_have_text(["0%", "100%", "0%"])
    expect(parent.locator(".reading")).to_have_count(2)


def test_each_team_has_a_row(page, edit, expect):
    shots = "players: 4 teams: 2 on turn if player == 3: win"
    edit(f"ruleset t extends small shots {{ {shots} }}", "Fairness")
    plots = page.locator("#plots")
    expect(plots).to_contain_text("Under your rules team 1 has an edge.")
    expect(plots.locator(".intervals").first).to_contain_text("team 1")
    expect(plots.locator(".intervals").first.locator("strong")).to_have_text(["0%", "100%"])
