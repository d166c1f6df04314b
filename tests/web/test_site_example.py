"""examples/game/offline.html, beside the files of a site."""

import re

import pytest

from tests.fixtures import ROOT
from tests.web.pages import scrolls_sideways

EXAMPLE = ROOT / "examples/game"
# Clicks a cell whenever one can be fired at, or else makes the first move of the list.
PLAY_TO_THE_END = """async () => {
    const $ = (selector) => document.querySelector(selector);
    while (!/You win|You lose|A draw/.test($("#status").textContent) && !$("#error").textContent) {
        const cell = $("#seas [aria-disabled=false]");
        if (cell) cell.click();
        else if ($("#moves option")) {
            $("#move").value = $("#moves option").value;
            $("#typed").requestSubmit();
        }
        await new Promise((resume) => setTimeout(resume, 10));
    }
}"""


@pytest.fixture
def play(page, hosted_site):
    """Opens the example, with nothing changed but the string that names its rules."""

    def opened(rules):
        script = (EXAMPLE / "offline.js").read_text(encoding="utf-8")
        script, changes = re.subn('RULES = "classic"', f'RULES = "{rules}"', script)
        assert changes == 1
        page.route("**/offline.html", lambda route: route.fulfill(path=EXAMPLE / "offline.html"))
        page.route(
            "**/offline.js",
            lambda route: route.fulfill(body=script, content_type="text/javascript"),
        )
        page.goto(f"{hosted_site}offline.html")

    return opened


@pytest.mark.parametrize(
    ("rules", "seas"), [("classic+salvo", 2), ("hexagonal", 2), ("three_players+dice", 3)]
)
def test_a_game_is_played_to_its_end(page, play, expect, rules, seas):
    page.set_viewport_size({"width": 360, "height": 640})
    play(rules)
    expect(page.locator("#seas section")).to_have_count(seas)
    assert not scrolls_sideways(page)
    page.evaluate(PLAY_TO_THE_END)
    expect(page.locator("#error")).to_be_empty()
    expect(page.locator("#status")).to_have_text(re.compile("^You (win|lose)"))


@pytest.mark.both_browsers
def test_a_weapon_a_wrong_move_and_a_reload(page, play, expect):
    play("advanced_mission")
    page.fill("#move", "Z99")
    page.press("#move", "Enter")
    expect(page.locator("#error")).to_contain_text("Z99")
    page.select_option("#weapon", index=1)
    weapon = page.input_value("#weapon").rstrip("@")
    page.click("#cell-1-E5")
    expect(page.locator("#log")).to_contain_text(re.compile(f"{weapon.split('_')[0]}.*E5", re.I))
    log = page.text_content("#log")
    page.reload()
    expect(page.locator("#log")).to_have_text(log)
    page.click("#again")
    expect(page.locator("#status")).to_contain_text("Your move")
    expect(page.locator("#log")).not_to_contain_text("E5")


def test_unknown_rules_are_named(page, play, expect):
    play("clasic")
    expect(page.locator("#error")).to_contain_text("clasic")
