"""Real answers fit the OpenAPI schema, and have no field that it leaves out."""

import asyncio
import json
import random

import jsonschema_rs
import pytest

from fleetrules.web.calls import Call, Services
from fleetrules.web.routes import ROUTES
from fleetrules.web.worker import Unanswered
from tests.fixtures import BUILT_INS, EXAMPLES, load, swept
from tests.web.matches import OWN, ok

# Enough for each player to have a few turns, and to use some weapons.
MOVES = 12
SMALL = {"ruleset": "small"}
NAMED = {route.name: route for route in ROUTES}


def _closed(schema):
    """The schema, with no object allowed a field that is not described."""
    if isinstance(schema, list):
        return list(map(_closed, schema))
    if not isinstance(schema, dict):
        return schema
    closed = {key: _closed(value) for key, value in schema.items()}
    return {"additionalProperties": False} | closed if schema.get("type") == "object" else closed


class Api:
    """Calls routes by name as fleetrules.js does, and checks each answer against its schema."""

    def __init__(self, server):
        self._client, self._validators = server.client, {}
        self.openapi = server.get("/openapi.json").json()

    def fit(self, name, answer, status="200"):
        if (name, status) not in self._validators:
            route = NAMED[name]
            responses = self.openapi["paths"][f"/api/{route.path}"][route.method.lower()][
                "responses"
            ]
            schema = responses[status]["content"]["application/json"]["schema"]
            whole = _closed(schema | {"components": self.openapi["components"]})
            self._validators[name, status] = jsonschema_rs.Draft202012Validator(whole)
        self._validators[name, status].validate(answer)
        return answer

    def send(self, route_name, /, token="", **fields):
        route = NAMED[route_name]
        path = route.path.format(**{route.key: fields.pop(route.key)} if route.key else {})
        sent = {"params" if route.method == "GET" else "json": fields}
        return self._client.request(
            route.method, f"/api/{path}", headers={"Match-Token": token}, **sent
        )

    def __call__(self, route_name, /, **request):
        return self.fit(route_name, ok(self.send(route_name, **request)))


@pytest.fixture(scope="module")
def api(server):
    return Api(server)


@pytest.mark.parametrize("source", swept([*BUILT_INS, *EXAMPLES]))
def test_a_match_under_each_ruleset(api, source):
    rules, rng = {"source": load(source).source}, random.Random(1)
    api("load", **rules)
    host = api("create_match", **rules)
    guests = []
    for invite in host.get("invites") or [host["invite"]]:
        api("read_invitation", id=host["id"], invite=invite)
        guests.append(api("join_match", id=host["id"], invite=invite))
    seats = [{"id": seat["id"], "token": seat["token"]} for seat in (host, *guests)]
    for seat in seats:
        side = api("place_fleet", **seat)
    for _ in range(MOVES):
        if side["state"] == "over":
            break
        seat = seats[side["view"]["turn"]]
        moves = api("read_match", **seat)["view"]["legal_moves"]
        with_tools = [move for move in moves if "@" in move or move.isalpha()]
        move = rng.choice(with_tools or moves)
        api("match_preview", **seat, move=move)
        side = api("make_move", **seat, move=move, after=side["moves"], only_new=True)
    while side["state"] != "over":
        side = api("resign", **seats[side["view"]["turn"]])
    assert "record" in api("read_match", **seats[0])
    api("match_rules", **seats[0])
    api("match_rulebook", **seats[0])
    api("read_statuses", seats=seats)


CALLS = [
    ("about", {}),
    ("rulesets", {}),
    ("ruleset", {"name": "small"}),
    ("check", SMALL | {"board": OWN}),
    ("check", SMALL | {"board": "####\n....\n....\n...."}),
    ("spots", SMALL | {"kind": "boat"}),
    ("spots", {"ruleset": "planes", "kind": "plane"}),
    ("shoot", SMALL | {"board": OWN, "cells": ["A1", "D4"]}),
    ("sample", SMALL),
    ("sample", SMALL | {"any": True}),
    ("sample", SMALL | {"breaking": "adjacency"}),
    ("count", SMALL),
    ("heatmap", SMALL),
    *(("puzzle", SMALL | {"format": format, "seed": 1}) for format in ("json", "text")),
    ("booklet", SMALL | {"seed": 1}),
    ("suite", SMALL | {"n": 4}),
    ("diff", {"a": "small", "b": {"ruleset": "small", "params": {"touch": "anywhere"}}}),
    ("diff", {"a": "small", "b": "small+salvo"}),
    *(("prove", SMALL | {"expression": claim}) for claim in ("true", "false")),
    ("lint", {"ruleset": "child"}),
    ("test", {"source": "ruleset x\nextends small\nclaim no: false"}),
    ("describe", SMALL),
    ("describe", {"ruleset": "child", "changes": True}),
    ("options", SMALL),
    ("format", {"source": "ruleset x"}),
    ("complete", {"source": "ruleset x\nboard { ", "at": 18}),
    ("hover", {"source": "ruleset x\nextends small", "at": 12}),
    ("simulate", SMALL | {"n": 4, "bots": ["hunt", "random"]}),
    ("simulate", SMALL | {"n": 4, "params": {"players": 3}}),
    ("simulate", SMALL | {"n": 4, "vary": "margin=1..2"}),
]


@pytest.mark.parametrize(("name", "fields"), CALLS, ids=[name for name, _ in CALLS])
def test_a_question(api, name, fields):
    assert api(name, **fields)


def test_solutions(api):
    puzzle = api("puzzle", **SMALL, seed=1)
    assert api("solve", **SMALL, puzzle=puzzle, explain=True)["steps"]
    assert api("solve", **SMALL, puzzle=puzzle | {"rows": [4, 0, 0, 0]})["solution"] is None


def test_a_reply_that_depends_on_the_reading(api):
    board, params = "####\n....\n....\n....", {"touch": "anywhere"}
    assert api("shoot", **SMALL, params=params, board=board, cells=["A1"])[0]["possible"]


def test_games_against_a_bot(api):
    game = SMALL | {"position": api("game", **SMALL)["position"]}
    api("move", **game, move=api("hint", **game)["move"])
    made = api("create_match", **SMALL, bot="hunt")
    seat = {"id": made["id"], "token": made["token"]}
    api("place_fleet", **seat)
    api("match_hint", **seat)
    api("resign", **seat)
    api("cancel_match", **seat | {"id": api("rematch", **seat)["id"]})


class _Overstaying:
    async def answer(self, job, lane, unknown):
        return Unanswered("the time ran out").answer(unknown)


@pytest.mark.parametrize("name", ["check", "count", "heatmap", "solve", "diff", "prove"])
def test_the_answer_for_a_job_that_was_stopped(api, name):
    services, call = Services(None, _Overstaying(), None, True), Call(None, "", "", lambda job: job)
    answer = asyncio.run(NAMED[name].answered(services, call))
    assert api.fit(name, json.loads(answer.body))["reason"]


def test_refusals(api):
    refused = api.send("check", source="ruleset", board=OWN).json()
    assert api.fit("check", refused, "4XX")["diagnostics"]
    refused = api.send("join_match", id=api("create_match", **SMALL)["id"], invite="no").json()
    assert api.fit("join_match", refused, "404")["cause"]


def test_only_opaque_fields_are_of_any_type(api):
    loose = {
        (name, field)
        for name, model in api.openapi["components"]["schemas"].items()
        for field, schema in model["properties"].items()
        if '"additionalProperties": true' in json.dumps(schema)
    }
    # A record's `notes` hold whatever a program puts there, and a position is only handed back.
    assert loose <= {("GameRecord", "notes"), ("Position", "fleets")}
