"""People who share one screen never have each other's fleets in the document."""

import pytest

from tests.web.matches import OTHER, OWN, Player
from tests.web.pages import lose_answers
from tests.web.seas import shoot
from tests.web.tables import begin, confirm, place, players_of, seats, set_up, sit, start_game

FLEETS = {"Ann": {"A1", "B1", "C1", "D4"}, "Bo": {"A4", "B4", "C4", "D1"}}
# After each change to the document, this notes the cells of ships in it, whether in sight or not.
WATCH = """
    window.shipCells = () => [...document.querySelectorAll("[data-cell]")]
        .filter((cell) => cell.matches(".ship") || /cruiser|boat/.test(cell.outerHTML))
        .filter((cell) => !cell.matches(".held"))
        .map((cell) => cell.dataset.cell);
    window.everShown = new Set();
    new MutationObserver(() => shipCells().forEach((name) => everShown.add(name)))
        .observe(document, { subtree: true, childList: true, attributes: true });
"""


def shown_since(page):
    """The cells of ships that the document has held at any moment since this was last asked."""
    return set(
        page.evaluate("""() => {
            const names = [...everShown, ...shipCells()];
            everShown.clear();
            return names;
        }""")
    )


def assert_no_fleet(page):
    assert page.locator("[data-cell]").count() == 0
    assert not any(f">{name}<" in page.content() for cells in FLEETS.values() for name in cells)
    assert page.locator("#log, #table, #canvas").count() == 0


@pytest.mark.main_path
def test_a_game_at_one_screen_never_shows_a_hidden_fleet(page, server, expect):
    def take_over(name):
        expect(page.locator("#cover h2")).to_have_text(f"Pass the screen to {name}")
        assert_no_fleet(page)
        shown_since(page)
        page.get_by_role("button", name=f"I am {name}").click()

    page.add_init_script(WATCH)
    start_game(page, server, "Bo", name="Ann")
    for name, cells in (("Ann", ("A1", "D4")), ("Bo", ("A4", "D1"))):
        take_over(name)
        place(page, *cells)
        expect(page.locator("#cover")).to_be_visible()
        assert shown_since(page) == FLEETS[name]

    struck = {"Ann": set(), "Bo": set()}
    for name, cell in zip(["Ann", "Bo"] * 3, ["A4", "A2", "B4", "A1", "C4", "B2"], strict=True):
        take_over(name)
        expect(page.locator("#game-status")).to_contain_text("turn")
        shoot(page, expect, cell)
        struck[name].add(cell)
        # The mover hears the reply before handing over.
        expect(page.locator("#log")).to_contain_text(cell)
        if cell == "B4":
            assert FLEETS[name] <= shown_since(page) <= FLEETS[name] | struck[name]
            page.reload()
            expect(page.locator("#cover")).to_be_visible()
            assert shown_since(page) == set()
            continue
        page.get_by_role("button", name="Pass to").click()
        assert FLEETS[name] <= shown_since(page) <= FLEETS[name] | struck[name]
        if cell == "A1":
            page.click("#home")
            expect(page.locator(".standing")).to_have_text("Ann’s turn")
            assert_no_fleet(page)
            page.go_back()
            expect(page.locator("#cover")).to_be_visible()
            assert shown_since(page) == set()
    take_over("Ann")
    shoot(page, expect, "D1")
    expect(page.locator("#game-status")).to_contain_text("win")
    expect(page.locator("#again")).to_be_visible()


@pytest.fixture
def uncovered(page, server, expect):
    """Ann's side of a game with Bo is on show."""
    page.add_init_script(WATCH)
    sit(page, *begin(server, "small", (OWN, OTHER), name="Ann"))
    page.click("#uncover-0")
    expect(page.locator(".sea.own .ship")).to_have_count(4)


@pytest.mark.parametrize("way", ["the list", "another page", "a page that the browser keeps"])
@pytest.mark.usefixtures("uncovered")
def test_the_back_button_leads_to_the_cover(page, server, expect, way):
    if way == "the list":
        page.click("#home")
        expect(page.locator(".standing")).to_be_visible()
        assert_no_fleet(page)
        shown_since(page)
        page.go_back()
    elif way == "another page":
        page.goto(f"{server.url}/manual/matches.html")
        page.go_back()
    else:
        send = "(name) => dispatchEvent(new PageTransitionEvent(name, { persisted: true }))"
        page.evaluate(send, "pagehide")
        assert_no_fleet(page)
        shown_since(page)
        page.evaluate(send, "pageshow")
    expect(page.locator("#cover")).to_be_visible()
    assert shown_since(page) == set()


@pytest.mark.usefixtures("uncovered")
def test_a_double_click_or_a_held_key_does_not_lift_the_cover(page, expect):
    shoot(page, expect, "B2")
    page.focus("#hide")
    for _ in range(3):
        page.keyboard.down("Enter")
    page.hover("#uncover-1")
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator("#uncover-1")).not_to_have_attribute("aria-busy", "true")
    expect(page.locator("#cover")).to_be_visible()
    assert_no_fleet(page)


@pytest.mark.usefixtures("uncovered")
def test_one_who_is_not_to_move_can_resign(page, expect):
    shoot(page, expect, "B2")
    page.click("#hide")
    expect(page.locator("#leave")).to_be_hidden()
    page.click("#out-of-turn")
    page.get_by_role("button", name="I am Ann").click()
    page.click("#leave")
    expect(page.locator("#question")).to_contain_text("Resign as Ann?")
    page.click("#yes")
    page.click("#again")
    expect(page.locator("#cover h2")).to_have_text("Pass the screen to Ann")
    assert len(seats(page)) == 4


def test_a_half_placed_fleet_stays_under_the_cover(page, server, expect):
    page.add_init_script(WATCH)
    start_game(page, server, "Bo", name="Ann")
    page.click("#uncover-0")
    page.click('#canvas [data-cell="A1"]')
    page.reload()
    page.click("#out-of-turn")
    page.click("#uncover-1")
    expect(page.locator("#canvas .spot").first).to_be_visible()
    assert shown_since(page) == set()
    page.reload()
    page.click("#uncover-0")
    expect(page.locator("#canvas .ship:not(.held)")).to_have_count(3)


def test_one_screen_mixes_with_a_bot_and_a_friend(page, server, expect):
    start_game(page, server, "random", "friend", "Bo", name="Ann")
    match, invite = page.input_value("#link-2").partition("invite=")[2].split(".")
    for player in (0, 3):
        page.click(f"#uncover-{player}")
        place(page)
    expect(page.locator("#cover h2")).to_have_text("Waiting for a friend")
    joined = server.answer(f"matches/{match}/join", invite=invite, name="Cy")
    friend = Player(server, match, joined["token"])
    friend.place()
    page.click("#cover .primary")
    shoot(page, expect, "B2", 1)
    page.get_by_role("button", name="Hide my fleet").click()
    expect(page.locator("#cover h2")).to_have_text("Waiting for Cy")
    friend.move(friend.read()["view"]["legal_moves"][0])
    expect(page.locator("#cover h2")).to_have_text("Pass the screen to Bo")
    assert_no_fleet(page)
    page.click("#cover .primary")
    confirm(page)
    expect(page.locator("#hide")).to_have_text("Pass to Ann")


def test_a_reload_while_the_seats_are_taken_loses_none(page, server, expect):
    page.goto(f"{server.url}/game.html")
    set_up(page, "Bo", "Cy", name="Ann")
    lose_answers(page, "**/join", is_noticed=False)
    with page.expect_console_message(lambda line: line.text == "lost"):
        page.click("#start")
    page.reload()
    expect(page.locator("#cover")).to_be_visible()
    sides = [player.read() for player in players_of(page, server)]
    assert [side["names"][side["player"]] for side in sides] == ["Ann", "Bo", "Cy"]
