"""The course of a match, and what each side is told."""

import json
import pickle
import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest
from hypothesis import given, settings

import fleetrules
from tests.shot_games import game_of, seeds
from tests.shot_strategies import matches
from tests.web.matches import (
    DAY,
    OTHER,
    OWN,
    Player,
    against_a_bot,
    ok,
    playing,
    refused,
    seated,
    sql,
)

LONGEST_GAME = 14
NOT_FOUND, CONFLICT = (404, "not_found"), (409, "conflict")


def test_from_the_invitation_to_the_record(server):
    made = server.answer("matches", ruleset="small")
    first = Player(server, made["id"], made["token"])
    side = first.place(OWN)
    assert (side["state"], side["joined"], side["placed"]) == ("placing", False, [True, False])
    assert refused(first.post("A1", 0)) == refused(first.send("GET", "/hint")) == CONFLICT

    join = f"matches/{first.id}/join"
    assert refused(server.post(join, invite=first.token)) == NOT_FOUND
    second = first._replace(token=server.answer(join, invite=made["invite"])["token"])
    assert refused(server.post(join, invite=made["invite"])) == NOT_FOUND
    assert second.read("/rules")["board"]["width"] == 4
    assert second.read()["fleet"] is second.read()["view"] is None
    assert second.place(OTHER)["state"] == "playing"
    assert refused(first.send("PUT", "/fleet")) == CONFLICT

    for mine, theirs in zip(["D1", "A4", "B4"], ["A2", "B2", "C2"], strict=True):
        assert "record" not in first.move(mine) | second.move(theirs)
    end = first.move("C4")
    assert (end["state"], end["moves"], end["ending"]) == ("over", 7, "defeat")
    assert fleetrules.Game.from_json(end["record"]).winner == end["view"]["winner"] == 0
    assert second.read(after=7)["record"] == end["record"]
    assert refused(second.post("D2", 7)) == CONFLICT
    assert ok(first.post("C4", 6)) == end


def test_the_same_guest_gets_the_seat_again_and_nobody_else(server):
    made = server.answer("matches", ruleset="small")
    join, asked = f"matches/{made['id']}/join", {"invite": made["invite"], "secret": "s" * 16}
    assert refused(server.post(join, **asked | {"secret": "short"})) == (422, "request")
    with ThreadPoolExecutor(4) as threads:
        seats = list(threads.map(lambda _: server.answer(join, **asked), range(4)))
    assert seats == [seats[0]] * 4
    guest = Player(server, made["id"], seats[0]["token"])
    assert (guest.place()["player"], guest.read()["step"]) == (1, 2)
    assert server.answer(join, **asked)["token"] == guest.token
    for other in ({"secret": None}, {"secret": "t" * 16}, {"invite": made["token"]}):
        assert refused(server.post(join, **asked | other)) == NOT_FOUND


def test_answers_tell_when_the_match_expires(server, home, small):
    def days_left(answer):
        return round((datetime.fromisoformat(answer["expires"]).timestamp() - time.time()) / DAY)

    def let_pass(days):
        update = f"UPDATE matches SET expires = expires - {days * DAY} WHERE id = '{made['id']}'"
        sql(home / "matches.sqlite", update)

    made = server.answer("matches", source=small + "shots { limit: 1 }")
    join, asked = f"matches/{made['id']}/join", {"invite": made["invite"], "secret": "s" * 16}
    joined = server.answer(join, **asked)
    first, second = (Player(server, made["id"], seat["token"]) for seat in (made, joined))
    assert [days_left(each) for each in (made, joined, first.place(), second.place())] == [30] * 4
    let_pass(20)
    assert days_left(first.read()) == 10
    assert [days_left(player.move("A1")) for player in (first, second)] == [30, 7]
    let_pass(6)
    assert days_left(first.read()) == 1
    let_pass(1)
    for answer in (first.send("GET"), server.post(join, **asked)):
        assert (refused(answer), "expired" in answer.json()["message"]) == (NOT_FOUND, True)


def test_a_wrong_token_is_told_nothing(server):
    first, _ = playing(server)
    made = server.answer("matches", ruleset="small")
    strangers = [
        first._replace(token=made["token"]),
        first._replace(token=first.token[:-1]),
        first._replace(id="0" * 24),
        Player(server, made["id"], made["invite"]),
    ]
    answers = [server.get(f"/api/matches/{first.id}")]
    for stranger in strangers:
        answers += [stranger.send("GET", path, after=0) for path in ("", "/rules", "/hint")]
        answers += [stranger.send("POST", path) for path in ("/resign", "/cancel", "/rematch")]
        answers += [stranger.send("GET", "/rulebook")]
        answers += [stranger.send("PUT", "/fleet"), stranger.post("A1", 0)]
    assert {(*refused(answer), answer.text) for answer in answers} == {
        (*NOT_FOUND, answers[0].text)
    }
    assert first.send("GET").headers["cache-control"] == "no-store"


def test_a_fleet_can_be_changed_until_both_are_placed(server):
    first, _ = seated(server, ruleset="russian")
    dropped, kept = first.place()["fleet"], first.place()["fleet"]
    assert dropped != kept
    wrong = first.send("PUT", "/fleet", {"board": {"ships": kept["ships"][1:]}})
    assert refused(wrong) == (422, "board")
    assert wrong.json()["violations"][0]["code"] == "missing"
    assert first.read()["fleet"] == kept


def test_a_fleet_that_is_not_uniform_says_so(server):
    made = server.answer("matches", ruleset="russian_big", bot="random")
    assert made["uniform"] is False
    assert Player(server, made["id"], made["token"]).place()["fleet"]["uniform"] is False


def test_what_cannot_start(server, small):
    assert refused(server.post("matches", ruleset="nope")) == NOT_FOUND
    assert refused(server.post("matches", source="ruleset")) == (422, "rules")
    assert refused(server.post("matches", source=small + "rule no: false")) == (422, "impossible")
    assert refused(server.post("matches", ruleset="small", seed=1)) == (422, "request")


def test_moves_out_of_turn_out_of_date_or_sent_again(server):
    first, second = playing(server)
    assert refused(second.post("A1", 0)) == refused(first.post("A1", 1)) == CONFLICT
    assert refused(first.post("Z9", 0)) == (422, "move")
    assert ok(first.post("A1", 0)) == ok(first.post("A1", 0))
    assert refused(first.post("B1", 0)) == refused(second.post("A1", 0)) == CONFLICT
    second.move("A1")
    assert ok(first.post("A1", 0))["moves"] == 2


@pytest.mark.parametrize("moves", [["A1"] * 6, ["A1", "B1", "C1", "D1", "A2", "B2"]])
def test_moves_sent_at_once_make_one(server, small, moves):
    """The player keeps the turn, and may repeat a shot, so only `after` stands in the way."""
    first, _ = playing(server, source=small + "shots { per_turn: 9, repeat: miss }")
    with ThreadPoolExecutor(len(moves)) as threads:
        statuses = [r.status_code for r in threads.map(lambda m: first.post(m, 0), moves)]
    [volley] = first.read()["view"]["fired"]
    assert statuses == [200 if [move] == volley["moves"] else 409 for move in moves]


def test_both_place_at_once_and_an_invitation_serves_once(server):
    made = server.answer("matches", ruleset="small")
    with ThreadPoolExecutor(4) as threads:
        join = f"matches/{made['id']}/join"
        tries = list(threads.map(lambda _: server.post(join, invite=made["invite"]), range(4)))
        [joined] = [answer.json() for answer in tries if answer.is_success]
        players = [Player(server, made["id"], seat["token"]) for seat in (made, joined)]
        fleets = [side["fleet"] for side in threads.map(Player.place, players)]
    assert [(p.read()["state"], p.read()["fleet"]) for p in players] == [
        ("playing", fleet) for fleet in fleets
    ]


def test_waiting_for_news(server):
    first, second = seated(server)
    with ThreadPoolExecutor(2) as threads:

        def waiting(player, **params):
            future = threads.submit(player.read, **params)
            time.sleep(0.3)
            assert not future.done()
            return future

        any_news, the_start = waiting(second, since=1), waiting(second, after=0)
        first.place(OWN)
        assert any_news.result()["placed"] == [True, False]
        second.place(OTHER)
        assert the_start.result()["state"] == "playing"
        a_move = waiting(second, after=0)
        first.move("B2")
        assert a_move.result()["view"]["incoming"] == ["B2"]
    assert second.read(after=0)["moves"] == second.read(after=5)["moves"] == 1


def test_waiting_ends_without_news_and_holds_no_worker(start):
    server = start(match_wait=3, match_workers=1, match_queue=0)
    first, second = playing(server)
    other, _ = playing(server)
    with ThreadPoolExecutor(30) as threads:
        waiting = [threads.submit(second.read, after=0) for _ in range(30)]
        time.sleep(0.5)
        assert other.move("A1")["moves"] == 1
        assert [future.result() for future in waiting] == [second.read()] * 30
    assert first.read()["moves"] == 0


@pytest.mark.parametrize("name", ["salvo", "kaisen", "advanced_mission", "hexagonal"])
def test_a_whole_match_against_a_bot_by_its_hints(server, name):
    player = against_a_bot(server, ruleset=name, seed=1)
    side = player.place()
    while side["state"] == "playing":
        hint = player.read("/hint")
        assert hint["move"] in side["view"]["legal_moves"]
        side = ok(player.post(hint["move"], side["moves"]))
    game = fleetrules.Game.from_json(side["record"])
    assert side["view"] == as_json(game.view(0).to_json(names=side["names"]))


def test_only_a_seed_makes_the_bots_fleet_known(server):
    def bots_fleet(**seed):
        player = against_a_bot(
            server, source="ruleset r extends russian shots { limit: 1 }", **seed
        )
        player.place()
        return player.move("A1")["record"]["layouts"][1]

    assert bots_fleet(seed=1) == bots_fleet(seed=1)
    assert bots_fleet() != bots_fleet()


def test_a_bot_plays_on_where_the_person_has_no_move(server, small):
    source = small + 'shots { per_turn: 1 if overlaps(ships, "A1") else 0 }'
    source += 'rule two_ways: overlaps(boat, "A1") or overlaps(boat, "D4")'
    moved = set()
    for seed in range(6):
        player = against_a_bot(server, source=source, seed=seed)
        side = player.place("#...\n....\n....\n.###")
        assert side["state"] == "over" or side["view"]["turn"] == 0
        moved.add(side["moves"] > 0)
    assert moved == {True, False}


def test_an_error_in_the_rules_ends_the_match(server, small):
    shots = "shots { var n = 999999999999999999 on miss: set n = n + 1 }"
    first, second = playing(server, source=small + shots)
    assert first.move("B2")["ending"] == second.read()["ending"] == "error"


def test_a_match_keeps_its_rules_when_their_file_changes(start, tmp_path):
    first, _ = playing(start(), ruleset="small", params={"margin": 2})
    (tmp_path / "rules/small.rules").write_text("ruleset small extends classic")
    assert first.read("/rules")["params"] == {"margin": 2}
    assert first.move("D1")["view"]["known"] == ["???#", "????", "????", "????"]


def as_json(value):
    return json.loads(json.dumps(value))


def made_from_the_view(view, fleet, match_id, expires):
    """All that an answer may hold until the game is over."""
    moves = sum(len(volley.moves) for volley in view.fired) + len(view.pending + view.incoming)
    charts = {"own": view.own_chart(), "target": view.target_chart(), "legend": dict(view.LEGEND)}
    charts |= {"own_wrecks": view.own_wrecks, "wrecks": view.wrecks}
    for name in ("own_cells", "target_cells"):
        charts[name] = {cell: known.to_json() for cell, known in getattr(view, name).items()}
    told = {"player": view.player, "moves": moves, "step": moves + 3, "charts": charts}
    fixed = {"id": match_id, "ruleset": "made", "bot": None, "state": "playing", "joined": True}
    fixed |= {"expires": expires, "names": ["Player 0", "Player 1"], "bots": [None, None]}
    fixed |= {"invited": [], "resigned": [], "rematch": None}
    own = {"placed": [True, True], "fleet": fleet.to_json()}
    own["view"] = view.to_json(names=fixed["names"])
    return as_json(told | fixed | own)


@settings(max_examples=settings().max_examples // 2)
@given(matches(), seeds)
def test_every_answer_is_a_function_of_the_view(server, match, seed):
    """That a view keeps the other side's secrets has a property test of its own."""
    game, rng = game_of(match), random.Random(seed)
    players = seated(server, source=match.text)
    before = players[1].read()
    expires = players[0].place(game.fleets[0].to_json())["expires"]
    assert players[1].read() == before | {"placed": [True, False], "step": 2, "expires": expires}
    answers = [(1, players[1].place(game.fleets[1].to_json()))]
    while not game.over and len(game.moves) < LONGEST_GAME:
        for number, answer in [*answers, *enumerate(player.read() for player in players)]:
            view, expires = game.view(number), answers[0][1]["expires"]
            assert answer == made_from_the_view(view, game.fleets[number], players[0].id, expires)
        turn, made, view = game.turn, len(game.moves), pickled(game.view(game.turn))
        assert players[turn].read("/hint") == fleetrules.hint(view, names=before["names"]).to_json()
        cell = rng.choice(rng.choice(view.geometry.cells))
        assert refused(players[1 - turn].post(cell, made)) == CONFLICT
        if not view.allows(cell):
            with pytest.raises(fleetrules.MoveError) as refusal:
                view.preview(cell)
            assert players[turn].post(cell, made).json()["message"] == str(refusal.value)
        move = rng.choice(view.legal_moves)
        previewed = players[turn].read("/preview", move=move)
        assert previewed == as_json(view.preview(move)._asdict())
        answers = [(turn, ok(players[turn].post(move, made)))]
        game.fire(move)
    assert ("record" in answers[0][1]) == game.over


def pickled(view):
    """Without what earlier questions have left in it."""
    return pickle.loads(pickle.dumps(view))
