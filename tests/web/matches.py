"""A player of a match, as the tests drive one."""

import contextlib
import sqlite3
from pathlib import Path
from typing import Any, NamedTuple

OWN, OTHER = "###.\n....\n....\n...#", "...#\n....\n....\n###."
VERSION_1 = Path(__file__).with_name("matches_v1.sql")
DAY = 24 * 60 * 60


class Player(NamedTuple):
    server: Any
    id: str
    token: str

    def send(self, method, path="", json=None, **params):
        url, headers = f"/api/matches/{self.id}{path}", {"Authorization": f"Bearer {self.token}"}
        return self.server.client.request(method, url, json=json, params=params, headers=headers)

    def read(self, path="", **params):
        return ok(self.send("GET", path, **params))

    def place(self, board=None):
        return ok(self.send("PUT", "/fleet", None if board is None else {"board": board}))

    def post(self, move, after, **more):
        return self.send("POST", "/moves", {"move": move, "after": after, **more})

    def move(self, move):
        return ok(self.post(move, self.read()["moves"]))


def sql(path, script):
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def refused(response):
    return response.status_code, response.json()["error"]


def seated(server, **rules):
    made = server.answer("matches", **rules or {"ruleset": "small"})
    invites = made["invites"] if "invites" in made else [made["invite"]]
    joined = [server.answer(f"matches/{made['id']}/join", invite=invite) for invite in invites]
    return [Player(server, made["id"], seat["token"]) for seat in (made, *joined)]


def playing(server, boards=(OWN, OTHER), **rules):
    players = seated(server, **rules)
    for player, board in zip(players, boards, strict=True):
        player.place(board)
    return players


def against_a_bot(server, bot="hunt", **rules):
    made = server.answer("matches", bot=bot, **rules or {"ruleset": "small"})
    assert "invite" not in made
    return Player(server, made["id"], made["token"])
