"""Rulebooks: their route, and how their sheets print."""

import re

import pytest

from fleetrules import catalogue, load, loads

HARD = {
    "six players": "extends advanced_mission, minelayer, hint, mines shots { players: 6 }",
    "many rules": "extends classic "
    + " ".join(f'rule r{n} "WWW MMM {"W" * n}": cells(ships & edge) != {n}' for n in range(90)),
    "large": "board { width: 100 height: 100 } fleet { boat: line 1, count 200 }",
    "tall": "board { width: 3 height: 60 cells: hex } fleet { boat: line 40 }",
    "many kinds": "board { width: 60 height: 9 } fleet { "
    + " ".join(f'k{n}: line {n % 9 + 1}, named "{"Long " * (n % 30 + 1)}"' for n in range(200))
    + " }",
    "many shapes": "board { width: 30 } fleet { boat: "
    + " or ".join(f'shape ["{"#" * n}", "{"#".ljust(n, ".")}"]' for n in range(2, 30))
    + " }",
    "a long text": f'"{"WORDS and words " * 500}" extends classic',
}
# Whether the parts of each page, and of each sea on it, follow one another within their parent.
IS_IN_ORDER = """() => [...document.querySelectorAll(".page, .sea")].every((parent) => {
    const whole = parent.getBoundingClientRect();
    let above = whole.top;
    return [...parent.children].every((child) => {
        const { top, bottom, right } = child.getBoundingClientRect();
        const fits = top > above - 1 && bottom < whole.bottom + 1 && right < whole.right + 1;
        above = bottom;
        return fits && bottom > top;
    });
})"""


def test_the_route_answers_as_the_library_does(server):
    rules = load("young_captain+salvo", params={"spare": 2})
    asked = {"ruleset": ["young_captain", "salvo"], "params": {"spare": 2}}
    more = {"format": "text", "text": rules.describe()}
    assert server.answer("describe", **asked) == rules.rulebook().to_json() | more
    answer = server.answer("describe", **asked, format="html", changes=True, player=1)
    assert answer["text"] == rules.for_player(1).describe("html", changes=True)
    own = server.answer("describe", source="ruleset own extends islands, wrapped", changes=True)
    assert (own["base"], len(own["sections"])) == ("islands", 1)
    assert server.post("describe", ruleset="classic", format="pdf").status_code == 422


@pytest.fixture
def assert_prints(browser):
    page = browser.new_page()
    page.emulate_media(media="print")

    def check(rules):
        page.set_content(rules.describe("sheet"))
        printed = (page.pdf(format=paper) for paper in ("A4", "Letter"))
        counts = [len(re.findall(rb"/Type\s*/Page\b", pdf)) for pdf in printed]
        assert counts == [rules.players] * 2, rules.name
        assert page.evaluate(IS_IN_ORDER), rules.name
        return page

    yield check
    page.close()


@pytest.mark.slow
def test_each_built_in_prints_whole_on_one_page_for_each_player(assert_prints):
    for name in catalogue():
        assert assert_prints(load(name)).locator(".warning").count() == 0, name


@pytest.mark.slow
@pytest.mark.parametrize("name", HARD)
def test_a_crowded_sheet_is_still_one_page(assert_prints, name):
    assert_prints(loads(f"ruleset hard {HARD[name]}"))
