"""Matches with more than two players, a fleet for each player, dice and abilities."""

import os
import random
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import fleetrules
from tests.web.matches import OTHER, OWN, Player, against_a_bot, ok, playing, refused, seated
from tests.web.test_match_news import merged
from tests.web.test_matches import CONFLICT, NOT_FOUND, as_json, pickled

THREE = "shots { players: 3 }"
UNEQUAL = "fleet { skiff: line 1, count 1 if player == 1 else 0 }"
# Two of its rolls are as good as never the same.
DICE = """shots {
    var opening = 0
    var n = 0
    on turn if round == 1: roll opening in 1..10000000000
    on miss: roll n in 1..10000000000
}"""
ONCE_OVER = {"ending", "scores", "fleets", "seas", "record"}


def sea_chart(view):
    cells = {cell: known.to_json() for cell, known in view.target_cells.items()}
    return {"target": view.target_chart(), "wrecks": view.wrecks, "target_cells": cells}


def variables(side):
    return side["view"]["variables"]


@pytest.mark.parametrize(
    ("asked", "bots", "bot"),
    [
        ({}, [None, None, None], None),
        ({"bot": "hunt"}, [None, "hunt", "hunt"], "hunt"),
        ({"bots": [None, "odds", None]}, [None, "odds", None], None),
        ({"bots": ["odds", None]}, [None, "odds", None], None),
        ({"bots": ["odds", None, "hunt"], "seed": 1}, ["odds", None, "hunt"], None),
    ],
)
def test_each_seat_gets_a_bot_or_an_invitation(server, small, asked, bots, bot):
    made = server.answer("matches", source=small + THREE, **asked)
    host, *guests = [number for number, name in enumerate(bots) if name is None]
    assert (made["player"], "invite" in made, "uniform" in made) == (host, False, any(bots))
    player = Player(server, made["id"], made["token"])
    for number, invite in zip(guests, made["invites"], strict=True):
        before = player.read()
        assert (before["joined"], before["invited"][0]) == (False, number)
        assert server.answer(f"matches/{player.id}/join", invite=invite)["player"] == number
        assert player.read()["step"] == before["step"] + 1
    side = player.read()
    assert (side["bot"], side["bots"], side["joined"], side["invited"]) == (bot, bots, True, [])
    assert side["placed"] == [name is not None for name in bots]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"bot": "hunt", "bots": [None, "hunt"]}, "either `bot`"),
        ({"bots": ["hunt"]}, "3 players"),
        ({"bots": [None] * 4}, "3 players"),
        ({"bots": ["hunt"] * 3}, "every seat"),
        ({"bots": [None, "hunt", None], "seed": 1}, "`seed`"),
        ({"bots": [None, "os:system", None]}, "bots.1"),
    ],
)
def test_seats_that_make_no_sense(server, small, asked, cause):
    answer = server.post("matches", source=small + THREE, **asked)
    assert (refused(answer), cause in answer.json()["message"]) == ((422, "request"), True)


def test_a_bot_may_go_first_in_a_match_for_two(server):
    made = server.answer("matches", ruleset="small", bots=["hunt", None])
    side = Player(server, made["id"], made["token"]).place()
    assert (side["player"], side["bot"], side["moves"], side["view"]["turn"]) == (1, "hunt", 1, 1)
    assert not {"invite", "invites", "against"} & {*made, *side, *side["charts"]}
    assert (side["bots"], side["invited"]) == (["hunt", None], [])


def test_a_guest_may_read_the_rules_before_joining(server, small):
    made = server.answer("matches", source=small + UNEQUAL)
    path, asked = f"matches/{made['id']}", {"invite": made["invite"], "secret": "s" * 16}
    outline = server.answer(f"{path}/invitation", **asked)
    assert (outline["player"], outline["fleet"][2]["max"]) == (1, 1)
    assert not Player(server, made["id"], made["token"]).read()["joined"]
    guest = Player(server, made["id"], server.answer(f"{path}/join", **asked)["token"])
    assert guest.read("/rules").items() < outline.items()
    assert server.answer(f"{path}/invitation", **asked) == outline | {"invited": []}
    for invite in (made["invite"], made["token"]):
        assert refused(server.post(f"{path}/invitation", invite=invite)) == NOT_FOUND


def test_each_seat_has_its_own_fleet(server, small):
    source = small + THREE + UNEQUAL
    first, second, third = seated(server, source=source)
    assert refused(second.send("PUT", "/fleet", {"board": OWN})) == (422, "board")
    sides = first.place(OWN), second.place(), third.place()
    assert [len(side["fleet"]["ships"]) for side in sides] == [2, 3, 2]
    assert against_a_bot(server, source=source).place(OWN)["state"] == "playing"
    impossible = server.post("matches", source=small + THREE + "rule no: player != 2")
    assert refused(impossible) == (422, "impossible")


def test_bots_have_fleets_of_their_own(server):
    player = against_a_bot(server, source="ruleset r extends classic shots { players: 6 limit: 1 }")
    player.place()
    assert len({str(fleet) for fleet in player.move("1:A1")["fleets"]}) == 6


@pytest.mark.parametrize(
    ("added", "bots"),
    [
        ("three_players", [None, None, None]),
        ("two_teams+dice", [None, "hunt", "random", None]),
        ("one_call+repairs", ["odds", None, None]),
        ("minelayer+random_hint", [None, None]),
        ("three_players+salvo+minelayer", [None, "hunt", None]),
    ],
)
def test_every_answer_is_the_players_view_of_the_record(server, added, bots):
    rng, players = random.Random(1), seated(server, ruleset=f"small+{added}", bots=bots)
    players = {player.place()["player"]: player for player in players}
    sides = {number: player.read() for number, player in players.items()}
    seen, advice = list(sides.values()), []
    while (turn := seen[-1]["view"]["turn"]) is not None:
        mover, made = players[turn], sides[turn]["moves"]
        move = rng.choice(sides[turn]["view"]["legal_moves"])
        advice.append((sides[turn], move, mover.read("/hint"), mover.read("/preview", move=move)))
        ok(mover.post(move, made, only_new=True))
        for number, player in players.items():
            sides[number] = merged(sides[number], player.read(after=made, only_new=True))
        seen += sides.values()

    record = seen[-1]["record"]
    rules = fleetrules.Game.from_json(record).rules
    games = [fleetrules.Game(rules, *record["layouts"], rolls=record["rolls"])]
    for move in record["moves"]:
        games.append(games[-1].copy())
        games[-1].fire(move["move"], rolls=move["rolls"])
    for side in seen:
        view, charts = games[side["moves"]].view(side["player"]), side["charts"]
        assert (side["view"], charts["own"]) == (
            as_json(view.to_json(names=side["names"])),
            view.own_chart(),
        )
        assert ONCE_OVER & set(side) == (ONCE_OVER if view.turn is None else set())
        if len(bots) > 2:
            seas = {str(n): view.against(n) for n in range(len(bots)) if n != view.player}
            assert charts["target"] is charts["wrecks"] is None
            assert charts["against"] == {n: sea_chart(sea) for n, sea in seas.items()}
    for side, move, hint, preview in advice:
        view = pickled(games[side["moves"]].view(side["player"]))
        assert hint == fleetrules.hint(view, names=side["names"]).to_json()
        assert preview == as_json(view.preview(move)._asdict())


def test_who_is_out_watches_and_sees_no_fleet_until_the_end(server, small):
    source = small + "shots { players: 4  on miss if goes_first: lose }"
    players = playing(server, [OWN, OTHER, OWN], source=source, bots=[None, None, "hunt", None])
    out, second, last = players
    assert "player 0" in last.post("1:A1", 0).json()["message"]
    side = out.move("1:B2")
    assert (side["state"], side["view"]["out"], ONCE_OVER & set(side)) == ("playing", [0], set())
    assert refused(out.post("1:A1", 1)) == CONFLICT
    assert out.read("/hint")["move"] is None
    assert refused(out.send("GET", "/preview", move="0:A1")) == (422, "move")
    with ThreadPoolExecutor(2) as threads:
        waiting = [threads.submit(player.read, since=side["step"]) for player in (out, last)]
        time.sleep(0.2)
        second.move("2:A1")
        assert [each.result()["view"]["turn"] for each in waiting] == [3, 3]
    assert out.read()["view"]["overheard"][0]["moves"] == ["2:A1"]


@pytest.mark.parametrize(("seed", "different"), [(None, 4), (1, 2)])
def test_only_a_given_seed_repeats_the_rolls(server, small, seed, different):
    def rolls():
        player = against_a_bot(
            server, source=small + DICE + 'rule dry: not overlaps(ships, "B2")', seed=seed
        )
        player.place(OWN)
        return variables(player.move("B2")).values()

    assert len({*rolls(), *rolls()}) == different


def test_a_move_rolls_once_and_a_refused_one_never(server, small):
    first, second = playing(server, source=small + DICE + "shots { limit: 1 }")
    before = first.read()
    assert refused(first.post("Z9", 0)) == (422, "move")
    assert (first.read("/hint")["move"] is not None, first.read()) == (True, before)
    with ThreadPoolExecutor(6) as threads:
        sides = list(threads.map(lambda _: ok(first.post("B2", 0)), range(6)))
    assert sides == [first.read()] * 6
    end = second.move("B2")
    mine, theirs, record = variables(sides[0]), variables(end), end["record"]
    assert [record["rolls"], *(move["rolls"] for move in record["moves"])] == [
        [mine["opening"]],
        [mine["n"], theirs["opening"]],
        [theirs["n"]],
    ]


def test_a_short_time_out_takes_no_move_back(server, small):
    """Else a player could try each shot for free, until one kept the bot from its turn."""
    player = against_a_bot(server, source=small + DICE)
    player.place()
    assert ok(player.post("B2", 0, timeout=1e-9))["moves"] >= 1
    assert refused(player.post("C3", 0)) == CONFLICT


def test_rolls_outlast_the_server(start, small):
    server = start()
    players = playing(server, [OWN] * 3, source=small + THREE + DICE)
    players[0].move("2:B2")
    before = [player.read() for player in players]
    os.killpg(server.process.pid, signal.SIGKILL)
    server.process.wait()
    server = start()
    players = [player._replace(server=server) for player in players]
    assert [player.read() for player in players] == before
    assert ok(players[0].post("2:B2", 0)) == before[0]
