"""The field `player`, which says whose fleet a request is about."""

import pytest

from tests.api.test_players import BOARDS, DICE, POND, POND_TEXT, PUZZLE

BODIES = {
    "check": {"board": BOARDS[1]},
    "spots": {"kind": "boat"},
    "shoot": {"board": BOARDS[1], "cells": ["A1"]},
    "sample": {},
    "count": {},
    "heatmap": {},
    "solve": {"puzzle": PUZZLE},
    "puzzle": {},
    "booklet": {},
    "suite": {"n": 4},
    "prove": {"expression": "true"},
}


@pytest.mark.parametrize("route", BODIES)
def test_a_route_about_boards_needs_the_field(server, route):
    refused = server.post(route, source=POND_TEXT, **BODIES[route])
    assert (refused.status_code, refused.json()["error"]) == (422, "request")
    assert "`player`" in refused.json()["message"]
    assert server.answer(route, source=POND_TEXT, player=1, **BODIES[route])


@pytest.mark.parametrize("player", [0, 1])
def test_each_player_gets_their_own_answer(server, player):
    def answer(route, **body):
        return server.answer(route, source=POND_TEXT, player=player, **body)

    assert [answer("check", board=board)["valid"] for board in BOARDS] == [not player, bool(player)]
    assert answer("count")["count"] == POND.for_player(player).count().count
    assert answer("load")["fleet"][1]["max"] == 2 - player


def test_loading_needs_no_player_and_says_that_boards_do(server):
    loaded = server.answer("load", source=POND_TEXT)
    assert (loaded["fleets_differ"], loaded["player"]) == (True, None)


@pytest.mark.parametrize("player", [2, -1, True, "1"])
def test_a_wrong_player_is_refused(server, player):
    refused = server.post("count", ruleset="classic", player=player)
    assert (refused.status_code, "player" in refused.json()["message"]) == (422, True)


def test_shoot_takes_a_seed_and_the_shooters_board(server):
    shots = {"board": BOARDS[1], "cells": ["D1"]}
    expected = [reply.to_json() for reply in DICE.shoot(BOARDS[1], "D1", seed=7)]
    assert server.answer("shoot", source=DICE.source, seed=7, **shots) == expected
    asked = [server.post("shoot", source=POND_TEXT, player=1, own=own, **shots) for own in BOARDS]
    assert [response.status_code for response in asked] == [200, 422]


def test_diff_covers_every_player_or_the_one_named(server):
    pair = {"a": "classic", "b": "young_captain"}
    found = server.answer("diff", **pair)
    assert (found["relation"], found["only_b_player"]) == ("different", 0)
    assert server.answer("diff", **pair, player=1)["relation"] == "equivalent"


def test_lint_and_claims_name_the_player(server):
    text = f"{POND_TEXT}\nrule r: goes_first\nclaim c: true"
    (finding,), (outcome,) = (server.answer(route, source=text) for route in ("lint", "test"))
    assert (finding["code"], "player 1" in finding["message"]) == ("impossible", True)
    assert (outcome["verdict"], outcome["player"]) == ("failed", 1)
