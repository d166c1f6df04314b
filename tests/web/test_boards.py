"""Every route on hexagonal, wrapped and shaped boards."""

from typing import get_args

import pytest

from fleetrules import loads, simulate, vocabulary
from fleetrules.play.bots import BOTS
from fleetrules.web.questions import BotName
from fleetrules.web.routes import ROUTES

POND = """ruleset pond
board {{ width: 5 height: 4 {} }}
fleet {{ cruiser: line 3, named "Heavy Cruiser"  mine: line 1, mark "M" }}
adjacency {{ touch: never }}
shots {{ on sunk: say "{{ship.name}}" }}
claim four: cells(ships) == 4
"""
OUTLINE = 'outline: "A1:E4" - "A1" - "C3"'
SETTINGS = ["cells: hex", "wrap: both", OUTLINE, f"cells: hex wrap: across {OUTLINE}"]
boards = pytest.mark.parametrize("source", [POND.format(each) for each in SETTINGS], ids=SETTINGS)


@boards
def test_the_answers_are_the_librarys(server, source):
    rules = loads(source)
    layout = rules.sample(1, 1)[0]
    cruiser = layout.ships[0].cells
    asked = {
        "load": ({}, rules.to_json()),
        "check": ({"board": str(layout)}, {"valid": True, "violations": []}),
        "sample": ({"seed": 1}, [layout.to_json()]),
        "count": ({}, rules.count().to_json()),
        "heatmap": ({}, rules.heatmap().to_json()),
        "lint": ({}, []),
    }
    for route, (body, expected) in asked.items():
        assert server.answer(route, source=source, **body) == expected, route

    def answer(route, **body):
        asked[route] = None
        return server.answer(route, **({"source": source} if route != "diff" else {}), **body)

    offered = answer("options")["house_rules"]
    assert all(rule.to_json() in offered for rule in rules.options().house_rules)
    assert answer("shoot", board=layout.grid, cells=cruiser)[-1]["say"] == "Heavy Cruiser"
    assert loads(answer("format")["source"]).source == rules.source
    assert [outcome["verdict"] for outcome in answer("test")] == ["passed"]
    assert rules.check(answer("prove", expression="not overlaps(mine, row(2))")["counterexample"])
    miss = answer("sample", breaking="adjacency", seed=1)[0]
    assert answer("check", board=miss["grid"])["violations"][0]["code"] == "touch"
    flat = POND.format("")
    witness = answer("diff", a={"source": flat}, b={"source": source})["only_a"]["grid"]
    assert (loads(flat).check(witness).valid, rules.check(witness).valid) == (True, False)
    spots = answer("spots", kind=layout.ships[0].kind)
    assert spots == [spot.to_json() for spot in rules.spots(layout.ships[0].kind)]
    puzzle = answer("puzzle", seed=1)
    assert answer("solve", puzzle={k: puzzle[k] for k in ("grid", "rows", "columns")})["unique"]
    assert answer("booklet", n=2, seed=1)["html"] == rules.booklet(rules.puzzles(2, 1))
    verdicts = [(case["grid"], case["valid"]) for case in answer("suite", n=12, seed=1)["cases"]]
    assert verdicts == [(case.grid, case.valid) for case in rules.suite(12, 1).cases]
    assert answer("simulate", n=2, seed=1) == simulate(rules, 2, 1).to_json()
    assert answer("describe", format="sheet")["text"] == rules.describe("sheet")
    at = source.index("cells(ships)")
    assert answer("hover", at=at)["notes"][0]["code"] == "cells(P)"
    assert "mine" in [item["word"] for item in answer("complete", at=at + len("cells("))["items"]]
    questions = {route.name for route in ROUTES if route.address == f"POST {route.name}"}
    assert questions - asked.keys() == {"game", "move", "hint"}


@boards
@pytest.mark.parametrize("bot", get_args(BotName))
def test_a_whole_game(server, source, bot):
    board = server.answer("load", source=source)["board"]
    names = [name for row in board["cells"] for name in row]
    table = server.answer("game", source=source, bot=bot, seed=1)
    for hole in board["holes"]:
        refused = server.post("move", source=source, position=table["position"], move=hole)
        assert (refused.status_code, refused.json()["error"]) == (422, "move")
    moves = (name for name in names if name not in board["holes"])
    while not table["result"]:
        table = server.answer("move", source=source, position=table["position"], move=next(moves))
    for chart in (table["own"], table["target"]):
        marks = zip(names, (mark for row in chart for mark in row), strict=True)
        assert [name for name, mark in marks if mark == " "] == board["holes"]
    beaten = table["target" if table["result"] == "won" else "own"]
    assert sum(row.count("X") for row in beaten) == 4


def test_about_has_the_librarys_bots_and_words(server):
    about = server.get("/api/about").json()
    assert (about["bots"], about["words"]) == (list(BOTS), vocabulary())
