"""What both pages say where their modules cannot run."""

import pytest

from fleetrules.web.pages import PUBLIC

pytestmark = pytest.mark.parametrize("name", ["game.html", "index.html"])


@pytest.fixture
def tab(browser):
    """Unlike `page`, it may have errors and open files."""
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.both_browsers
def test_a_page_from_the_disk_says_how_to_serve_it(tab, expect, name):
    tab.goto((PUBLIC / name).as_uri())
    expect(tab.get_by_role("alert")).to_contain_text("http.server")


@pytest.mark.both_browsers
def test_unknown_syntax_is_put_down_to_an_old_browser(tab, server, expect, name):
    tab.route("**/dom.js", lambda route: route.fulfill(body="@#", content_type="text/javascript"))
    tab.goto(f"{server.url}/{name}")
    expect(tab.get_by_role("alert")).to_contain_text("too old")


def test_a_missing_function_is_put_down_to_an_old_browser(tab, server, expect, name):
    tab.add_init_script("delete AbortSignal.any")
    tab.goto(f"{server.url}/{name}")
    expect(tab.get_by_role("alert")).to_contain_text("too old")
