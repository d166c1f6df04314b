"""What a program needs to draw a board, a game and a rule file."""

from fleetrules import Game, View, loads, vocabulary
from fleetrules.model.words import HIDEABLE, RESERVED

LAGOON = loads("""ruleset lagoon
board { width: 3 height: 2 cells: hex wrap: across origin: bottom_left outline: "A1:C2" - "A2" }
fleet { destroyer: line 2 }
""")


def test_a_geometry_runs_from_the_top_and_agrees_with_the_json():
    expected = {
        "columns": ["A", "B", "C"],
        "rows": ["2", "1"],
        "cells": [["A2", "B2", "C2"], ["A1", "B1", "C1"]],
        "holes": ["A2"],
        "cell_shape": "hex",
        "wrap": "across",
    }
    assert {name: getattr(LAGOON.geometry, name) for name in expected} == expected
    assert expected.items() <= LAGOON.to_json()["board"].items()
    assert [LAGOON.geometry.find(text) for text in ("b 1", "D1")] == ["B1", None]


def test_charts_have_spaces_in_holes():
    game = Game(LAGOON, "...\n##.", ".##\n...")
    game.fire("B2")
    game.fire("C1")
    view = game.view(0)
    assert (view.own_chart(), view.target_chart()) == (
        [list(" .."), list("##o")],
        [list(" X."), list("...")],
    )
    assert (View.LEGEND["X"], str(game)) == ("hit", "player 0 is to move")


def test_shades_run_from_unused_to_most_used():
    rules = loads('ruleset r board { width: 4 height: 1 land: "A1" } fleet { d: line 2 }')
    assert rules.heatmap().shades == [[0, 0.1, 1, 0.1]]


def test_the_vocabulary_has_every_word_of_the_language():
    known = vocabulary()
    assert {word for sort in known.values() for word in sort} >= RESERVED | HIDEABLE
    assert "let" in known["statements"]
    assert {"ray", "union"} <= set(known["functions"])
    assert {"nowhere", "up_left"} <= set(known["values"])
