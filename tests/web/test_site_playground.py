"""The playground on a site that has no server. Each start of the engine takes seconds."""

import re
from urllib.parse import urljoin

import pytest

import fleetrules
from tests.fixtures import ROOT
from tests.web.editor import SUGGESTIONS, expect_source, source_of, write_source
from tests.web.pages import cell, open_offered
from tests.web.seas import at, shoot, shoot_anywhere
from tests.web.tables import place, set_up

MOORED = 'region quay = "C2"\nrule moored "The boat lies at the quay": inside(boat, quay)\n'


@pytest.fixture
def expect(playwright):
    """The engine is slower here than on a server, and has first to start."""
    playwright.expect.set_options(timeout=90_000)
    return playwright.expect


@pytest.fixture
def arrive(visitor, hosted_site):
    """Opens an address in a browser that has never been here, and that can reach only the site.

    The test fails if the page asks for anything else, or for a file that the site lacks.
    """
    strays = []

    def is_elsewhere(url):
        return not url.startswith((hosted_site, "blob:"))

    def opened(address):
        page = visitor()
        page.set_default_timeout(90_000)
        page.context.route(is_elsewhere, lambda route: route.abort())
        page.context.on("request", lambda sent: is_elsewhere(sent.url) and strays.append(sent.url))
        page.context.on("response", lambda got: got.status >= 400 and strays.append(got.url))
        page.goto(address)
        return page

    yield opened
    assert not strays


def expect_count(page, expect, source):
    expect(page.locator("#count .figure")).to_have_text(
        f"{fleetrules.loads(source).count().count:,}"
    )


@pytest.mark.both_browsers
def test_a_rule_is_edited_shared_and_played(arrive, hosted_site, expect, small):
    author = arrive(hosted_site)
    open_offered(author, "small")
    expect_count(author, expect, small)
    before = author.inner_text("#count")
    write_source(author, small + MOORED)
    expect_count(author, expect, small + MOORED)
    assert author.inner_text("#count") != before
    expect(cell(author, "heatmap", "C2")).to_have_attribute("aria-label", "C2: 100%")
    author.click("#share")
    link = author.input_value("#link")
    assert "server" not in author.inner_text("body").lower()
    author.close()

    friend = arrive(link)
    expect_source(friend, small + MOORED)
    friend.click("#play")
    friend.wait_for_url("**/game.html#*")
    set_up(friend, "random")
    friend.click("#start")
    place(friend)
    # The bot's fleet obeys the new rule, so the first shot finds its boat.
    shoot(friend, expect, "C2")
    expect(at(friend, 1, "C2")).to_have_attribute("aria-label", re.compile("^C2: hit"))
    while not friend.is_visible("#again"):
        shoot_anywhere(friend, expect)
    expect(friend.locator("#game-status")).to_contain_text("win")


def test_every_view_answers_and_every_link_leads_somewhere(arrive, hosted_site, expect):
    page = arrive(hosted_site)
    write_source(page, f"ruleset mine\nextends small\n{MOORED}claim two: count(ships) == 2\n")
    expect(page.locator("#test-summary")).to_contain_text("1 passed")
    for tab, panel, words in [
        ("Options", "#params", "margin"),
        ("Compare", "#difference", "Stricter"),
        ("Draw", "#spots", "left for the cruiser"),
        ("Fairness", "#plots", "The winner’s shots"),
        ("Rulebook", "#book", "The boat lies at the quay"),
    ]:
        page.get_by_role("tab", name=tab).click()
        expect(page.locator(panel)).to_contain_text(words)
    with page.context.expect_page() as printing:
        page.click("#print-book")
    expect(printing.value.locator("body")).to_contain_text("The boat lies at the quay")

    links = [link.get_attribute("href") for link in page.locator("a").all()]
    assert "manual/index.html" in links
    assert [link for link in links if not page.request.get(urljoin(page.url, link)).ok] == []


def test_a_search_that_is_called_off_holds_nothing_up(arrive, hosted_site, expect, small):
    page = arrive(hosted_site)
    write_source(page, (ROOT / "benchmarks/hard/crowded.rules").read_text())
    expect(page.locator("#problems")).to_contain_text("crowded loads")
    # A thousand games of the best bot on this board would take many minutes.
    page.get_by_role("tab", name="Fairness").click()
    page.select_option("#players", "odds")
    page.select_option("#how-many", "1000")
    page.press("#source", "Control+End")
    page.keyboard.type("rule low: all(s.si")
    expect(page.locator(SUGGESTIONS)).to_contain_text("size")
    expect(page.locator("#plots")).to_have_text("Working…")

    page.get_by_role("tab", name="Layouts").click()
    write_source(page, small)
    expect_count(page, expect, small)
    expect(page.locator("#samples .board")).to_have_count(4)
    expect(page.locator("#plots")).to_be_empty()
    page.reload()
    expect_source(page, small)


def test_a_link_and_a_draft_outlast_a_failed_start(visitor, hosted_site, expect, small):
    def with_no_engine(address):
        page = visitor()
        page.route("**/runtime/*.bin", lambda route: route.abort())
        page.goto(address)
        expect(page.locator("#startup")).to_contain_text("could not be downloaded")
        return page

    author = with_no_engine(hosted_site)
    assert "ruleset harbour" in source_of(author)
    write_source(author, small)
    author.click("#share")
    link = author.input_value("#link")

    friend = with_no_engine(link)
    expect_source(friend, small)
    assert friend.url == link
    friend.reload()
    expect_source(friend, small)
    write_source(friend, small + MOORED)
    expect(friend.locator("#startup")).to_contain_text("could not be downloaded")
    friend.unroute("**/runtime/*.bin")
    friend.get_by_role("button", name="Try again").click()
    expect_count(friend, expect, small + MOORED)
    assert source_of(friend) == small + MOORED


def test_the_answers_come_once_a_lost_connection_is_back(page, hosted_site, expect):
    page.route("**/numpy-*", lambda route: route.abort())
    page.goto(hosted_site)
    expect(page.locator("#away")).to_contain_text("Check your connection")
    page.unroute("**/numpy-*")
    expect_count(page, expect, source_of(page))
    expect(page.locator("#away")).to_be_hidden()
