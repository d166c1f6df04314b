"""What earlier releases kept in the browser opens whole."""

import json
from pathlib import Path

import pytest

from tests.web.editor import expect_source
from tests.web.matches import VERSION_1, sql
from tests.web.pages import open_offered, placed, reopen, titles
from tests.web.seas import shoot

# Both storages, as that release's page left them. Its seats are in the matches of `VERSION_1`.
F1BE7B3 = json.loads(Path(__file__).with_name("browser_f1be7b3.json").read_text(encoding="utf-8"))


def come_back(page, server, storages):
    page.goto(f"{server.url}/manual/matches.html")
    for name, entries in storages.items():
        page.evaluate(f"(entries) => Object.assign({name}, entries)", entries)
    page.goto(server.url)


def as_stored(**values):
    return {"localStorage": {f"fleetrules.{key}": json.dumps(values[key]) for key in values}}


def test_what_17c1337_stored(page, server, expect, small):
    drawing = ["0,0", "0,1", "0,2", "3,3"]
    come_back(page, server, as_stored(draft=small, drawing=drawing, tab="draw"))
    expect_source(page, small)
    expect(page.locator("#verdict")).to_contain_text("Valid")
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("Valid")
    assert titles(page) == ["small"]


@pytest.mark.parametrize("tab", ["new", "still open"])
def test_what_f1be7b3_stored(page, server, expect, small, tab):
    come_back(page, server, F1BE7B3 | ({"sessionStorage": {}} if tab == "new" else {}))
    expect_source(page, small)
    expect(page.locator("#draft-name")).to_have_value("For Sunday")
    for way, cells in (("ships", ["A1", "B1", "C1", "D4"]), ("cells", ["A2", "B2", "C2", "A4"])):
        page.click(f"#by-{way}")
        expect(page.locator("#verdict")).to_contain_text("Valid")
        assert placed(page) == cells
    assert titles(page) == ["For Sunday", "house"]
    reopen(page, "house")
    expect_source(page, "ruleset house extends salvo\n")


def test_the_seats_that_f1be7b3_stored(page, start, tmp_path, expect):
    sql(tmp_path / "matches.sqlite", VERSION_1.read_text(encoding="utf-8"))
    server = start()
    # That release also kept the tab that was open, and a host's invitation.
    invited = {"id": "invited", "player": 0, "token": "first", "invite": "come", "begun": 0}
    more = as_stored(tab="play", **{"seats.invited.0": invited})["localStorage"]
    come_back(page, server, {"localStorage": F1BE7B3["localStorage"] | more})
    page.get_by_role("link", name="Games").click()
    page.click("#game-invited")
    expect(page.locator("#link-1")).to_have_value(f"{server.url}/game.html#invite=invited.come")
    for match, cell in (("playing", "D1"), ("bot", "A1")):
        page.click("#home")
        page.click(f"#game-{match}")
        expect(page.locator("#log")).to_contain_text(cell)
    shoot(page, expect, "B2")
    expect(page.locator("#log")).to_contain_text("B2")


def test_a_text_that_only_a_tab_of_f1be7b3_had(page, server, expect):
    draft = json.loads(F1BE7B3["sessionStorage"]["fleetrules.draft"]) | {"text": "ruleset ours"}
    come_back(page, server, F1BE7B3 | {"sessionStorage": {"fleetrules.draft": json.dumps(draft)}})
    expect_source(page, "ruleset ours")
    assert titles(page) == ["For Sunday", "For Sunday (copy)", "house"]


@pytest.mark.parametrize(
    ("kind", "length", "cells"),
    [
        ("carrier", 5, {"harbour": 0, "small": 0, "classic": 5}),
        ("cruiser", 3, {"harbour": 3, "small": 0, "classic": 0}),
    ],
)
def test_a_fleet_that_f1be7b3_kept_without_a_draft_waits_for_its_rules(
    page, server, expect, kind, length, cells
):
    """It goes to the first rules that can hold it, and the page opens with the example's."""
    fleet = [{"kind": kind, "cells": [[3, column] for column in range(length)], "vital": []}]
    come_back(page, server, as_stored(placed=fleet, tab="draw"))
    for name, count in cells.items():
        if name != "harbour":
            open_offered(page, name)
        expect(page.locator("#problems")).to_contain_text(f"{name} loads")
        expect(page.locator("#canvas .ship:not(.held)")).to_have_count(count)
