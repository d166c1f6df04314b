"""Answers, most of them against what the command line prints."""

import pytest

import fleetrules

VALID = "###.\n....\n....\n...#"
TOUCHING = "###.\n...#\n....\n...."
GIVEN = "#???\n????\n????\n????"
# Which of the two ships A1 belongs to depends on how the row is split.
AMBIGUOUS = """\
ruleset row
board { width: 4, height: 1 }
fleet { destroyer: line 2, boat: line 1 }
shots { on sunk: say "Sunk" }
"""


@pytest.fixture
def printed(cli, home):
    def objects(*arguments, stdin=""):
        config = home / "fleetrules.toml"
        return cli(*arguments, "--json", "--config", config, stdin=stdin).objects

    return objects


@pytest.mark.parametrize(
    ("route", "body", "arguments"),
    [
        ("count", {}, []),
        ("count", {"params": {"margin": 3}}, ["--set", "margin=3"]),
        ("count", {"given": GIVEN}, ["--given", "-"]),
        ("heatmap", {"given": GIVEN.split()}, ["--given", "-"]),
        ("prove", {"expression": "cells(ships) == 4"}, ["cells(ships) == 4"]),
        ("prove", {"expression": "inside(boat, edge)"}, ["inside(boat, edge)"]),
    ],
)
def test_one_object(server, printed, route, body, arguments):
    expected = printed(route, "-r", "small", *arguments, stdin=GIVEN)
    assert [server.answer(route, ruleset="small", **body)] == expected


@pytest.mark.parametrize(
    ("route", "body", "arguments"),
    [
        ("sample", {"n": 3, "seed": 5}, ["-n", 3, "--seed", 5]),
        ("sample", {"n": 9, "seed": 5, "unique": True}, ["-n", 9, "--seed", 5, "--unique"]),
        ("sample", {"seed": 5, "exact": True}, ["--seed", 5, "--exact"]),
        ("sample", {"seed": 5, "any": True}, ["--seed", 5, "--any"]),
        ("sample", {"seed": 5, "breaking": "fleet"}, ["--seed", 5, "--breaking", "fleet"]),
        ("test", {}, []),
    ],
)
def test_lists(server, printed, route, body, arguments):
    expected = printed(route, "-r", "russian", *arguments)
    assert expected
    assert server.answer(route, ruleset="russian", **body) == expected


def test_lint(server, printed):
    [finding] = printed("lint", "small")
    assert server.answer("lint", ruleset="small") == [finding | {"file": "small.rules"}]


def test_check(server, small):
    rows = [[int(mark == "#") for mark in row] for row in VALID.split()]
    for board in (VALID, VALID.split(), rows, {"grid": VALID.split()}):
        report = server.answer("check", ruleset="small", board=board)
        assert report == {"valid": True, "violations": []}
    assert server.answer("check", ruleset="small", board=VALID.replace(".", "O"), water="O")[
        "valid"
    ]
    [violation] = server.answer("check", source=small, board=TOUCHING)["violations"]
    assert (violation["rule"], violation["file"]) == ("adjacency", "<source>")
    assert {"C1", "D2"} <= set(violation["cells"])


def test_shoot(server, printed):
    replies = server.answer("shoot", ruleset="small", board=VALID, cells=["a1", "D 4", "B2"])
    assert replies == printed("shoot", "-r", "small", "-", "A1", "D4", "B2", stdin=VALID)
    assert [reply["event"] for reply in replies] == ["hit", "sunk", "miss"]
    refused = server.post("shoot", ruleset="small", board=TOUCHING, cells=["A1"])
    assert refused.status_code == 422
    assert refused.json()["violations"][0]["rule"] == "adjacency"


def test_an_ambiguous_shot_ends_the_list(server):
    miss, open_ = server.answer("shoot", source=AMBIGUOUS, board="###.", cells=["D1", "A1", "B1"])
    assert (miss["event"], open_["event"]) == ("miss", None)
    assert {reply["event"] for reply in open_["possible"]} == {"hit", "sunk"}


def test_diff(server, printed, small):
    assert [server.answer("diff", a="russian", b={"ruleset": "russian_touching"})] == printed(
        "diff", "russian", "russian_touching"
    )
    stricter = {"source": small, "params": {"margin": 3}}
    assert server.answer("diff", a=stricter, b="small")["relation"] == "stricter"
    alike = server.answer("diff", a=stricter, b="small", params={"margin": 3})
    assert alike["relation"] == "equivalent"


def test_rulesets(server):
    listed = server.get("/api/rulesets").json()
    names = [entry["name"] for entry in listed]
    assert names == sorted([*fleetrules.catalogue(), "child", "orphan", "small"])
    small = {"name": "small", "description": "Two ships on a small board", "house_rule": False}
    assert small in listed
    house_rules = [entry["name"] for entry in listed if entry["house_rule"]]
    assert house_rules == sorted([*fleetrules.house_rules(), "child", "orphan"])


def test_an_offered_text_loads_as_a_source(server, small):
    assert server.get("/api/rulesets/small").json()["text"] == small
    child = server.get("/api/rulesets/child").json()
    assert server.answer("load", source=child["text"])["rules"] == child["rules"]


def test_format(server, small):
    assert server.answer("format", source=small) == {"source": fleetrules.format_rules(small)}


def test_no_answer_in_time_is_not_a_no(server):
    late = {"ruleset": "russian", "timeout": 1e-9}
    count = server.answer("count", **late)
    assert (count["count"], count["exact"]) == (None, False)
    assert "time-out" in count["reason"]
    assert server.post("sample", **late).json()["error"] == "undecided"


def test_impossible(server):
    assert server.answer("count", ruleset="child")["count"] == 0
    assert server.post("sample", ruleset="child").json()["error"] == "impossible"


def test_the_configured_ruleset_and_params(start, tmp_path):
    settings = 'ruleset = "secret.rules"\npaths = ["rules"]\n[params]\nmargin = 3\n'
    (tmp_path / "fleetrules.toml").write_text(settings)
    server = start()
    assert server.get("/api/about").json()["ruleset"] == "secret"
    shown = server.get("/api/rulesets/secret").json()
    assert shown["params"] == server.answer("load", source=shown["text"])["params"] == {"margin": 3}
    assert server.answer("load", ruleset="secret", params={"margin": 2})["params"] == {"margin": 2}

    parent = tmp_path / "rules/small.rules"
    parent.write_text(parent.read_text().replace("width: 4", "width: 12"))
    assert server.answer("load", ruleset="secret")["board"]["width"] == 12


def test_a_fleet_being_placed(server):
    ships = [{"kind": "cruiser", "cells": "A1:C1"}]
    assert server.answer("check", ruleset="small", board=ships, partial=True)["valid"]
    assert not server.answer("check", ruleset="small", board=ships)["valid"]
    spots = server.answer("spots", ruleset="small", kind="boat", given={"ships": ships})
    assert spots == [{"cells": [f"{column}{row}"]} for row in (3, 4) for column in "ABCD"]
    assert server.answer("count", ruleset="small", given=ships)["count"] == len(spots)
    assert server.post("spots", ruleset="small", kind="tug").status_code == 422


def test_a_puzzle_is_made_and_solved(server):
    puzzle = server.answer("puzzle", ruleset="small", seed=1)
    solved = server.answer("solve", ruleset="small", puzzle=puzzle, count=True)
    assert (solved["solution"], solved["solutions"]) == (puzzle["solution"], 1)
