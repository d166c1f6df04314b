"""Asking for only what is new."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings

from tests.shot_games import game_of, seeds
from tests.shot_strategies import matches
from tests.web.matches import OTHER, OWN, against_a_bot, ok, playing, refused, seated

HISTORY = ("fired", "overheard", "received", "incoming", "log")
GREETING = 'shots { on turn: say "Round {round}" }'
LONGEST_GAME = 10


def merged(side, news):
    """What the manual tells a client to do."""
    if "after" not in news:
        return news
    assert news["after"] == side["moves"]
    history = {name: side["view"][name] + news["view"][name] for name in HISTORY}
    rest = {name: value for name, value in news.items() if name != "after"}
    return rest | {"view": news["view"] | history}


def said(side):
    return [reply["say"] for volley in side["view"]["fired"] for reply in volley["replies"]]


def test_news_leaves_out_the_history_and_nothing_else(server):
    first, second = playing(server)
    first.move("A1")
    second.move("B1")
    news = ok(first.post("D1", 2, only_new=True))
    assert [volley["moves"] for volley in news["view"]["fired"]] == [["D1"]]
    assert (news["after"], news["view"]["received"], news["view"]["incoming"]) == (2, [], [])
    whole = first.read()
    assert "after" not in whole
    assert news == whole | {
        "after": 2,
        "view": whole["view"] | {name: news["view"][name] for name in HISTORY},
    }
    incoming = [second.read(after=n, only_new=True)["view"]["incoming"] for n in range(3)]
    assert incoming == [["A1", "D1"], ["D1"], ["D1"]]


def test_a_move_sent_again_gets_all_that_has_come_since(server):
    first, second = playing(server)
    assert ok(first.post("A1", 0, only_new=True)) == ok(first.post("A1", 0, only_new=True))
    second.move("B1")
    again = ok(first.post("A1", 0, only_new=True))
    assert (again["moves"], len(said(again)), again["view"]["incoming"]) == (2, 1, ["B1"])
    assert ok(first.post("A1", 0)) == first.read()


def test_waiting_clients_each_get_the_form_that_they_asked_for(server):
    first, second = playing(server)
    first.move("A1")
    before = first.read()
    with ThreadPoolExecutor(3) as threads:
        queries = [{"after": 1}, {"after": 1, "only_new": True}]
        queries.append({"since": before["step"], "only_new": True})
        waiting = [threads.submit(first.read, **query) for query in queries]
        time.sleep(0.2)
        ok(second.post("B1", 1, only_new=True))
        whole, by_moves, by_step = (each.result() for each in waiting)
    assert whole == merged(before, by_moves) != by_moves == by_step


def test_what_is_said_before_the_first_move_comes_once(server, small):
    first, second = seated(server, source=small + GREETING)
    placing = first.place(OWN)
    assert first.read(after=0, only_new=True, wait=0) == placing
    with ThreadPoolExecutor(1) as threads:
        waiting = threads.submit(first.read, since=placing["step"], only_new=True)
        second.place(OTHER)
        begun = waiting.result()
    assert (said(begun), "after" in begun) == (["Round 1"], False)
    assert first.read(since=0, only_new=True) == begun
    assert said(first.read(since=begun["step"], only_new=True, wait=0)) == []
    assert merged(begun, ok(first.post("B2", 0, only_new=True))) == first.read()


def test_a_client_that_is_ahead_of_the_match_gets_all_of_it(server):
    first, _ = playing(server)
    whole = first.move("A1")
    assert first.read(after=2, only_new=True) == first.read(since=10**30, only_new=True) == whole


def test_a_client_says_how_long_to_wait(server):
    first, _ = playing(server)
    side = first.move("A1")
    assert first.read(after=1, wait=0) == first.read(after=1, wait=0.05) == side
    assert first.read(after=0, wait=3600) == side
    assert said(first.read(after=1, wait=0, only_new=True)) == []


@pytest.mark.parametrize(
    ("query", "named"),
    [({"only_new": True}, "`after`"), ({"wait": -1}, "wait"), ({"wait": "nan"}, "wait")],
)
def test_a_query_that_makes_no_sense(server, query, named):
    answer = playing(server)[0].send("GET", **query)
    assert (refused(answer), named in answer.json()["message"]) == ((422, "request"), True)


def test_news_has_the_bots_moves_and_at_last_the_record(server, small):
    player = against_a_bot(server, source=small + "shots { per_turn: 2 }", seed=1)
    side = player.place()
    while side["state"] == "playing":
        news = player.post(side["view"]["legal_moves"][0], side["moves"], only_new=True)
        side = merged(side, ok(news))
    assert side == player.read()
    assert len(side["record"]["moves"]) == side["moves"]


@settings(max_examples=settings().max_examples // 2)
@given(matches(), seeds)
def test_the_news_adds_up_to_the_whole(server, match, seed):
    """A player who is not to move asks only now and then, and so gets several moves at once."""
    rng, fleets = random.Random(seed), [fleet.to_json() for fleet in game_of(match).fleets]
    players = playing(server, fleets, source=match.text)
    sides = [player.read() for player in players]

    def catch_up(number):
        seen = rng.choice([{"after": sides[number]["moves"]}, {"since": sides[number]["step"]}])
        sides[number] = merged(sides[number], players[number].read(**seen, only_new=True, wait=0))
        assert sides[number] == players[number].read()

    turn = sides[0]["view"]["turn"]
    while turn is not None and sides[turn]["moves"] < LONGEST_GAME:
        catch_up(turn)
        move = rng.choice(sides[turn]["view"]["legal_moves"])
        news = ok(players[turn].post(move, sides[turn]["moves"], only_new=True))
        sides[turn], turn = merged(sides[turn], news), news["view"]["turn"]
    for number in range(len(players)):
        catch_up(number)
