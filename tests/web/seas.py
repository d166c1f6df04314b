"""Finding things on the screen on which a game is played, and making moves there."""

from tests.web.pages import names

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
# Its fleet has only one place, so a game under it is known.
FIXED = """ruleset fixed
board { width: 6 height: 6 }
fleet { plane: shape ["H##"], fixed raft: line 1 mine: line 1 }
rule moored: plane == "A1:C1" and raft == "F6" and mine == "A6"
"""


def at(page, sea, name):
    """A cell in this player's sea, or without a player in the sea that is in front."""
    board = ".sea.front" if sea is None else f"#sea-{sea}"
    return page.locator(f'{board} [data-cell="{name}"]')


def marked(page, sea, mark):
    """The names of the cells that have a class."""
    return names(page.locator(f"#sea-{sea} .cell.{mark}"))


def settle(page, expect):
    """Waits until no move is on its way."""
    expect(page.locator("#game-status")).to_have_attribute("aria-busy", "false")


def take(page, tool):
    page.locator("#tools").get_by_role("button", name=tool).click()


def shoot(page, expect, name, sea=None, touch=False):
    """Uses the tool in hand on a cell, by mouse or by finger."""
    if touch:
        if sea is not None:
            page.locator("#players button").nth(sea).tap()
        at(page, sea, name).tap()
        page.tap("#confirm")
    else:
        at(page, sea, name).click()
    settle(page, expect)


def shoot_anywhere(page, expect, touch=False):
    untried = page.locator('.sea.front [aria-label$="not shot"]').first
    shoot(page, expect, untried.get_attribute("data-cell"), touch=touch)
