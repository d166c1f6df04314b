"""An answer on show in the playground is for the text on show, and says no more than is known."""

import re
from urllib.parse import urlsplit

import pytest

import fleetrules
from tests.web.editor import after_cursor
from tests.web.pages import cell, is_in_sight, names


def hold(page, *routes):
    """The requests to these routes, which get no answer until they are let go."""
    held = []
    page.route(re.compile(f"/api/({'|'.join(routes)})$"), lambda route: held.append(route))
    return held


def answer(page, route, body):
    page.route(f"**/api/{route}", lambda asked: asked.fulfill(json=body))


def test_an_old_answer_is_marked_and_then_gives_way(page, edit, expect, small):
    edit(small + "rule no: false")
    expect(page.locator("#count")).to_contain_text("impossible")
    hold(page, "count")
    page.fill("#source", small)
    assert "old" in page.locator("#results").get_attribute("class")
    expect(page.locator("#count")).to_have_text("Working…")
    expect(page.locator("#samples .board")).to_have_count(4)


def test_an_edit_to_a_comment_asks_nothing_and_moves_the_links(page, edit, expect, small):
    edit(small, "Checks")
    link = page.locator("#lint button")
    expect(link).to_have_text("line 12")
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.locator("#source").press("Control+Home")
    page.keyboard.insert_text("# One\n# Two\n")
    expect(link).to_have_text("line 14")
    link.click()
    assert after_cursor(page).startswith("rule apart")
    assert asked == []


def test_slow_searches_leave_a_worker_for_what_is_asked(page, edit, expect, small):
    edit(small + "rule no: false")
    expect(page.locator('[aria-busy="true"]')).to_have_count(0)
    held = hold(page, "count", "test", "lint", "heatmap")
    edit(small)
    expect(page.locator("#samples .board")).to_have_count(4)
    page.get_by_role("tab", name="Checks").click()
    page.fill("#expression", "true")
    page.keyboard.press("Enter")
    expect(page.locator("#proof")).to_have_text("It holds")
    assert sorted(route.request.url.rpartition("/")[2] for route in held) == ["count", "test"]


def test_no_map_from_too_few_draws(page, edit, expect):
    edit("ruleset sea board { width: 100 height: 100 } fleet { a: line 3 b: line 2 }", "Checks")
    page.route("**/api/sample", lambda _: None)
    page.get_by_role("tab", name="Layouts").click()
    expect(page.locator("#heatmap")).to_contain_text("too few", timeout=60_000)


@pytest.mark.parametrize(
    ("exact", "texts"), [(True, ["–", "<1", ">99", "100"]), (False, ["<1", "<1", ">99", ">99"])]
)
def test_never_and_always_only_when_exact(page, edit, expect, exact, texts):
    digits = {"count": "10000", "cells": [["0", "1", "9997", "10000"]]}
    heat = {"count": 1, "exact": exact, "draws": 9999, "digits": digits}
    # The page may still be asking about its first rules, whose board these cells do not fit.
    page.route(
        "**/api/heatmap",
        lambda route: "strip" in route.request.post_data and route.fulfill(json=heat),
    )
    edit("ruleset strip board { width: 4 height: 1 } fleet { a: line 1 }")
    expect(page.locator("#heatmap .cell")).to_have_text(texts)
    expect(page.locator('#heatmap [title*="never"]')).to_have_count(int(exact))


def test_estimates_are_rounded(page, edit, expect, small):
    digits = {"count": "1236000", "low": "1234999", "high": "9996000"}
    answer(page, "count", {"count": 1, "exact": False, "digits": digits})
    edit(small)
    expect(page.locator("#count")).to_have_text(
        "about 1.24 × 10695% interval: 1.23 × 106 to 1.00 × 107"
    )


@pytest.mark.parametrize(
    ("low", "high", "text"),
    [
        ("386910000", "387390000", "about 3.871 × 10895% interval: 3.869 × 108 to 3.874 × 108"),
        ("387099999", "387100001", "about 387,100,00095% interval: 387,099,999 to 387,100,001"),
        ("387100000", "387100000", "about 3.87 × 108Estimated"),
    ],
)
def test_the_ends_of_an_interval_differ(page, edit, expect, small, low, high, text):
    digits = {"count": "387100000", "low": low, "high": high}
    answer(page, "count", {"count": 1, "exact": False, "digits": digits})
    edit(small)
    expect(page.locator("#count")).to_have_text(text)


def test_a_verdict_goes_with_its_condition(page, edit, expect, small):
    edit(small, "Checks")
    page.fill("#expression", "cells(ships) == 4")
    page.keyboard.press("Enter")
    expect(page.locator("#proof")).to_have_text("It holds")
    page.keyboard.type("0")
    assert page.locator("#proof").inner_text() == ""


def test_many_trivial_claims_leave_a_hard_one_its_time(page, edit, expect):
    trivial = " ".join(f"claim c{number}: true" for number in range(300))
    hard = "claim hard: all(cells(ships & r) <= 8 for r in rows)"
    edit(f"ruleset t extends russian {hard} {trivial}", "Checks")
    expect(page.locator("#test-summary")).to_contain_text("301 passed")


def test_the_server_goes_away_and_comes_back(page, start, expect, small):
    first = start()
    page.goto(first.url)
    expect(page.locator("#count")).to_contain_text("Counted exactly")
    first.process.terminate()
    first.process.wait()
    page.fill("#source", small)
    expect(page.locator("#away")).to_be_visible()
    expect(page.locator("#stale")).to_be_hidden()
    expect(page.locator("#problems .bad")).to_have_count(0)
    start("--port", str(urlsplit(first.url).port))
    expect(page.locator("#problems")).to_contain_text("small loads")
    expect(page.locator("#away")).to_be_hidden()
    expect(page.locator("#count .figure")).to_have_text(str(fleetrules.loads(small).count().count))


def test_failures_are_drawn_with_their_faults(page, edit, expect, small):
    test = 'test "t" { board: ["###.", "...#", "....", "...."] expect: valid }'
    edit(f'{small}{test}\nclaim c: not overlaps(boat, "A1")', "Checks")
    tested, claimed = (page.locator("#tests .note").nth(at) for at in range(2))
    expect(tested.locator(".ship")).to_have_count(4)
    assert "D2" in names(tested.locator(".fault"))
    assert names(claimed.locator(".fault")) == ["A1"]


def test_impossible_rules_lead_to_the_clash(page, edit, expect, small):
    edit(small + "rule a: cruiser.horizontal rule b: cruiser.vertical")
    page.get_by_role("button", name="See why").click()
    expect(page.locator("#lint")).to_contain_text("no layout meets a and b together")
    assert is_in_sight(page.locator("#lint .note"))


def test_the_example_outlasts_a_change_of_size(page, server, edit, expect):
    example = server.get("/static/starter.rules").text
    edit(example.replace("width: 8", "width: 7").replace("height: 8", "height: 9"))
    expect(page.locator("#problems")).to_contain_text("7 × 9")
    expect(page.locator("#test-summary")).to_contain_text("1 passed")


def test_every_shape_is_listed_and_parts_are_tied(page, edit, expect):
    fleet = 'fleet { a: shape ["#.#"] or shape ["#..", ".#.", "..#"], fixed }'
    edit(f"ruleset t board {{ width: 3 height: 3 }} {fleet}")
    expect(page.locator("#fleet .silhouette")).to_have_count(2)
    expect(page.locator('#samples .ties path[d^="M"]')).to_have_count(4)
    expect(cell(page, "heatmap", "B2")).to_have_text("25")


@pytest.mark.parametrize("width", [360, 920, 1100, 1280])
def test_no_word_of_a_tile_is_broken(page, edit, expect, small, width):
    digits = {"count": "319962582333008520"}
    answer(page, "count", {"count": 1, "exact": True, "digits": digits})
    page.set_viewport_size({"width": width, "height": 800})
    edit(small + "param idle = 1 claim c: true")
    expect(page.locator("#lint-summary")).to_contain_text("2 findings")
    broken = page.locator(".tiles").evaluate("""(tiles) => {
        const [texts, found] = [document.createTreeWalker(tiles, NodeFilter.SHOW_TEXT), []];
        for (let node; (node = texts.nextNode()); ) {
            for (const word of node.data.matchAll(/\\S+/g)) {
                const range = new Range();
                range.setStart(node, word.index);
                range.setEnd(node, word.index + word[0].length);
                const [box, more] = range.getClientRects();
                const edge = node.parentElement.closest(".tile").getBoundingClientRect().right;
                if (more || box.right > edge) found.push(word[0]);
            }
        }
        return found;
    }""")
    assert broken == []


def test_on_a_phone(page, edit, expect, small):
    page.set_viewport_size({"width": 360, "height": 640})
    edit(small)
    page.fill("#source", small + "rule a: x")
    expect(page.locator("#stale")).to_contain_text("do not load")
    assert is_in_sight(page.locator("#stale"))
    links = page.locator("a:visible, button.where:visible").all()
    assert len(links) > 2
    assert min(link.bounding_box()["height"] for link in links) >= 40


@pytest.mark.parametrize("width", [360, 390, 880, 920])
def test_a_banner_covers_no_control(page, edit, expect, small, width):
    page.set_viewport_size({"width": width, "height": 700})
    edit(small, "Checks")
    page.fill("#source", small + "rule a: x")
    expect(page.locator("#stale")).to_contain_text("do not load")
    page.evaluate("scrollTo(0, 0)")
    for control in page.locator(".masthead a:visible, .toolbar button").all():
        assert is_in_sight(control)
    page.get_by_role("button", name="Prove").scroll_into_view_if_needed()
    page.evaluate("scrollTo(0, 1e6)")
    assert is_in_sight(page.get_by_role("button", name="Prove"))
    assert is_in_sight(page.locator("#stale"))


def test_fairness_against_the_parent(page, edit, expect):
    edit("ruleset t extends small shots { per_turn: 16 if goes_first else 1 }", "Fairness")
    plots = page.locator("#plots")
    expect(plots).to_contain_text("Under your rules the first player has an edge")
    expect(page.locator("#baseline")).to_have_value("small")
    expect(plots.locator(".reading strong").first).to_have_text("100%")
    expect(plots.locator(".histogram path")).to_have_count(2)


def test_fairness_names_a_weapon_that_the_bots_never_used(page, edit, expect):
    edit("ruleset t extends small shots { weapon ram: line 2, if round > 99 }", "Fairness")
    notes = page.locator("#plots .note.open")
    expect(notes).to_contain_text(["Under your rules the bots never used ram"])
    expect(notes).to_have_count(1)


def test_fairness_rounds_no_share_to_none_or_all(page, edit, expect, small):
    wins = {"value": 0.996, "low": 0.9898, "high": 0.99996}
    draws = {"value": 0.004, "low": 0.00004, "high": 0.0102}
    figures = {"games": 1000, "first_wins": wins, "draws": draws}
    answer(page, "simulate", figures | {"uniform": True, "unused": []})
    edit(small, "Fairness")
    readings = ["99.6% (99%–>99.9%)"] * 2 + ["0.4% (<0.1%–1%)"] * 2
    expect(page.locator("#plots .reading")).to_have_text(readings)


def test_lint_that_could_not_finish_is_unknown_and_no_finding(page, edit, expect, small):
    unsettled = {"code": "unknown", "message": "time ran out", "file": "<source>", "line": 1}
    page.route("**/api/lint", lambda sent: sent.fulfill(json=[unsettled]))
    edit(small, "Checks")
    expect(page.locator("#lint")).to_contain_text("time ran out")
    expect(page.locator("#lint-summary .figure")).to_have_text("Unknown")
