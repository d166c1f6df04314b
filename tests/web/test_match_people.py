"""What people do around a game: names, invitations, resigning, cancelling and playing again."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import fleetrules
from tests.web.matches import OTHER, OWN, Player, against_a_bot, ok, playing, refused, seated
from tests.web.test_match_news import merged
from tests.web.test_match_table import DICE, ONCE_OVER, THREE
from tests.web.test_matches import CONFLICT, NOT_FOUND

SECRET = "s" * 32


def cause(response):
    return response.status_code, response.json()["cause"]


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda call: call(), calls))


def news_of(change, waiter, **params):
    """What a player who is already waiting hears of a change."""
    with ThreadPoolExecutor(1) as threads:
        waiting = threads.submit(waiter.read, since=waiter.read()["step"], **params)
        time.sleep(0.1)
        assert not waiting.done()
        change()
        return waiting.result(timeout=10)


# Names.


def test_every_side_has_the_names(server, small):
    source = small + "shots { players: 6 }"
    bots = [None, "hunt", None, "odds", None, "odds"]
    made = server.answer("matches", source=source, bots=bots, name="  Ann   <b> ")
    host, path = Player(server, made["id"], made["token"]), f"matches/{made['id']}"
    server.answer(f"{path}/join", invite=made["invites"][0], name="Бо 👩‍🚀")
    names = ["Ann <b>", "Hunt bot", "Бо 👩‍🚀", "Odds bot A", "Player 4", "Odds bot B"]
    invitation = server.answer(f"{path}/invitation", invite=made["invites"][1])
    for answer in (host.read(), invitation):
        assert (answer["names"], answer["bots"], answer["invited"]) == (names, bots, [4])
    assert (invitation["seat"], invitation["state"]) == (4, "placing")


def test_the_log_uses_the_names(server):
    first, second = seated(server)
    for player, name in [(first, "Ann"), (second, "Bo")]:
        ok(player.send("PUT", "/fleet", {"name": name}))
    first.move("A1")
    ok(first.send("POST", "/resign"))
    shot, resigned, _ = second.read()["view"]["log"]
    assert (resigned["type"], "Ann" in resigned["text"], "Ann" in shot["text"]) == (
        ("resign", True, True)
    )
    assert "Bo" in first.read()["view"]["log"][-1]["text"]


def test_a_change_of_name_is_news(server):
    first, second = seated(server)
    step = ok(first.send("PUT", "/fleet", {"name": "Ann"}))["step"]
    for same in ({"name": "Ann"}, {"name": " \u200d"}, {}):
        side = ok(first.send("PUT", "/fleet", same))
        assert (side["names"][0], side["step"]) == ("Ann", step)
    side = news_of(lambda: first.send("PUT", "/fleet", {"name": "ANN"}), second)
    assert (side["names"][0], side["step"]) == ("ANN", step + 1)
    begun = second.place()
    first.move("A1")
    assert merged(begun, second.read(since=begun["step"], only_new=True)) == second.read()


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("x" * 25, "24"),
        ("x" * 999, "24"),
        ("a\nb", "U+000A"),
        ("\x1b[2J", "U+001B"),
        ("a\u202eb", "U+202E"),
        (5, ""),
    ],
)
def test_a_name_that_is_not_allowed(server, name, why):
    made = server.answer("matches", ruleset="small", name="x" * 24)
    host = Player(server, made["id"], made["token"])
    for answer in (
        server.post("matches", ruleset="small", name=name),
        server.post(f"matches/{host.id}/join", invite=made["invite"], name=name),
        host.send("PUT", "/fleet", {"name": name}),
    ):
        assert (refused(answer), why in answer.json()["message"]) == ((422, "request"), True)


def test_no_two_seats_have_one_name(server, small):
    assert cause(server.post("matches", ruleset="small", bot="odds", name="odds bot"))[1] == "name"
    made = server.answer("matches", source=small + THREE, name="Zoë")
    host, join = Player(server, made["id"], made["token"]), f"matches/{made['id']}/join"
    for name in ("ZOË", "Zoe\u0308", "Z\u200coë", "player2"):
        assert cause(server.post(join, invite=made["invites"][0], name=name)) == (409, "name")
    tries = at_once(*(lambda i=i: server.post(join, invite=i, name="Bo") for i in made["invites"]))
    assert sorted(answer.status_code for answer in tries) == [200, 409]
    assert cause(host.send("PUT", "/fleet", {"name": "bo"})) == (409, "name")
    side = host.read()
    assert (side["names"].count("Bo"), len(side["invited"]), side["fleet"]) == (1, 1, None)


# Starting and joining.


@pytest.mark.parametrize("seats", [{}, {"bots": ["hunt", None]}])
def test_the_same_secret_starts_a_match_once(server, small, seats):
    asked = {"source": small + THREE, "secret": SECRET, **seats}
    made, *again = at_once(*[lambda: server.answer("matches", **asked)] * 4)
    assert again == [made] * 3
    assert len({made["token"], *made["invites"]}) == 1 + len(made["invites"])
    server.answer(f"matches/{made['id']}/join", invite=made["invites"][0])
    assert server.answer("matches", **asked, timeout=5) | {"expires": made["expires"]} == made
    assert Player(server, made["id"], made["token"]).read()["player"] == 0
    for other in ({"secret": "t" * 32}, {"secret": None}, {"name": "Ann"}):
        different = server.answer("matches", **asked | other)
        assert different["id"] != made["id"]
        assert different["token"] != made["token"]
    assert refused(server.post("matches", **asked | {"secret": SECRET[1:]})) == (422, "request")


@pytest.mark.parametrize("route", ["invitation", "join"])
def test_an_invitation_that_is_no_good_says_why(server, small, route):
    def why(invite, match_id=None):
        answer = server.post(f"matches/{match_id or made['id']}/{route}", invite=invite)
        assert refused(answer) == NOT_FOUND
        return answer.json()["cause"], answer.json()["message"]

    made = server.answer("matches", source=small + THREE)
    first, second = made["invites"]
    server.answer(f"matches/{made['id']}/join", invite=first)
    found = [why(first), why(second[:-1]), why(second[::-1])]
    ok(Player(server, made["id"], made["token"]).send("POST", "/cancel"))
    found.append(why(second))
    assert [each for each, _ in found] == ["used", "cut", "unknown", "cancelled"]
    words = ["been used", "cut short", "expired", "cancelled"]
    assert all(word in message for word, (_, message) in zip(words, found, strict=True))
    # Without a true invitation, nothing tells whether there is such a match.
    assert [why(second[:-1], "0" * 24), why(second[::-1], "0" * 24)] == found[1:3]
    assert why(second[::-1]) == found[2]


# The rulebook.


@pytest.mark.parametrize(
    "rules",
    [{"ruleset": "classic+salvo+minelayer"}, {"ruleset": "small", "params": {"players": 3}}],
)
def test_a_match_has_the_rulebook_of_its_rules(server, rules):
    made = server.answer("matches", **rules)
    player, invite = Player(server, made["id"], made["token"]), made.get("invite")
    invitation = server.answer(
        f"matches/{player.id}/invitation", invite=invite or made["invites"][0]
    )
    for changes, field in [(False, "rulebook"), (True, "changes")]:
        for format in ("text", "markdown", "html", "sheet"):
            described = server.answer("describe", **rules, format=format, changes=changes)
            assert player.read("/rulebook", format=format, changes=changes) == described
        assert invitation[field] | {"format": format, "text": described["text"]} == described
    assert invitation["changes"]["sections"]
    assert refused(player.send("GET", "/rulebook", format="pdf")) == (422, "request")


def test_only_the_json_of_a_rulebook_can_be_formatted():
    rules = fleetrules.load("classic")
    with pytest.raises(fleetrules.InputError, match=r"sections\.0\.title"):
        rules.format_rulebook(rules.rulebook().to_json() | {"sections": [{}]})


# Cancelling.


def test_a_cancelled_match_is_over_for_all_and_shows_no_fleet(server):
    first, second = seated(server)
    before = first.place(OWN)
    side = news_of(lambda: ok(second.send("POST", "/cancel")), first, only_new=True)
    changed = {"state": "over", "ending": "cancelled", "step": before["step"] + 1}
    assert side == before | changed | {"expires": side["expires"]}
    assert side["expires"] < before["expires"]
    assert ok(first.send("POST", "/cancel")) == first.read(after=0, only_new=True) == side
    assert ONCE_OVER & second.read().keys() == {"ending"}
    for answer in (
        second.send("PUT", "/fleet"),
        first.post("A1", 0),
        first.send("POST", "/resign"),
    ):
        assert (refused(answer), "cancelled" in answer.json()["message"]) == (CONFLICT, True)


def test_each_way_to_leave_has_its_time(server):
    first, second = seated(server)
    for path, advice in [("/resign", "cancel"), ("/rematch", "over")]:
        answer = first.send("POST", path)
        assert (refused(answer), advice in answer.json()["message"]) == (CONFLICT, True)
    first.place(), second.place()
    for path, advice in [("/cancel", "resign"), ("/rematch", "over")]:
        answer = first.send("POST", path)
        assert (refused(answer), advice in answer.json()["message"]) == (CONFLICT, True)
    ok(first.send("POST", "/resign"))
    assert {refused(second.send("POST", path)) for path in ("/cancel", "/resign")} == {CONFLICT}


def test_a_cancellation_and_the_last_fleet_do_not_both_happen(server):
    for _ in range(5):
        first, second = seated(server)
        first.place()
        cancelled, placed = at_once(
            lambda one=first: one.send("POST", "/cancel"),
            lambda one=second: one.send("PUT", "/fleet"),
        )
        assert sorted([cancelled.status_code, placed.status_code]) == [200, 409]
        assert first.read()["state"] == ("over" if cancelled.is_success else "playing")


# Resigning.


def test_a_resignation_is_made_once_and_shows_the_fleets_with_their_damage(server):
    first, second = playing(server)
    first.move("D1")
    sides = at_once(*[lambda: ok(first.send("POST", "/resign"))] * 4)
    assert sides == [first.read()] * 4
    side = second.read()
    assert (side["state"], side["ending"], side["moves"]) == ("over", "resign", 2)
    assert (side["resigned"], side["view"]["winner"]) == ([0], 1)
    assert fleetrules.Game.from_json(side["record"]).ending == "resign"
    for sea, own in zip(side["seas"], (sides[0], side), strict=True):
        assert sea.items() <= own["charts"].items()
    assert (side["seas"][1]["own"][0], side["seas"][1]["own_wrecks"]) == (list("...X"), ["D1"])


def test_of_two_who_resign_at_once_one_has_won(server):
    players = playing(server)
    answers = at_once(*(lambda one=one: one.send("POST", "/resign") for one in players))
    statuses = [answer.status_code for answer in answers]
    assert sorted(statuses) == [200, 409]
    assert players[0].read()["view"]["winner"] == statuses.index(409)


def test_the_others_play_on_and_hear_what_was_held_back(server, small):
    source = small + "shots { players: 3 per_turn: 2 announce: after }"
    first, second, third = playing(server, [OWN, OTHER, OWN], source=source)
    first.move("1:D1")
    before = third.read()
    news = news_of(lambda: ok(first.send("POST", "/resign")), third, only_new=True)
    assert merged(before, news) == third.read()
    assert (news["view"]["overheard"][0]["moves"], news["view"]["turn"]) == (["1:D1"], 1)
    assert ONCE_OVER.isdisjoint(first.read())
    assert refused(second.post("A1", 1)) == refused(first.send("POST", "/rematch")) == CONFLICT
    assert second.move("A1")["moves"] == 3


def test_no_move_is_taken_for_a_resignation(server, small):
    first, second = playing(server, source=small + "shots { ability resign }")
    assert refused(first.post("", 0)) == (422, "move")
    assert (first.move("resign")["state"], first.read()["resigned"]) == ("playing", [])
    assert ok(second.send("POST", "/resign"))["ending"] == "resign"
    assert refused(second.post("", 1)) == refused(second.post("resign", 1)) == CONFLICT


def test_one_who_is_defeated_cannot_resign(server, small):
    source = small + "shots { players: 3  on miss: lose }"
    first, *_ = playing(server, [OWN] * 3, source=source)
    first.move("1:B2")
    assert refused(first.send("POST", "/resign")) == CONFLICT


def test_the_last_person_need_not_wait_for_the_bots(server, small):
    source = small + "shots { players: 3 repeat: miss defeat: false }"
    player = against_a_bot(server, "random", source=source)
    player.place()
    side = ok(player.send("POST", "/resign"))
    assert (side["state"], side["moves"], side["view"]["out"]) == ("playing", 1, [0])
    again = player._replace(id=ok(player.send("POST", "/rematch"))["id"])
    assert again.place()["view"]["out"] == []


def test_the_bots_finish_the_game(server, small):
    player = against_a_bot(server, source=small + THREE)
    player.place()
    side = ok(player.send("POST", "/resign"))
    while side["state"] == "playing":
        side = player.read(since=side["step"])
    assert (side["ending"], side["resigned"]) == ("defeat", [0])


# Playing again.


def test_a_rematch_is_made_once_with_the_same_people(server, small):
    made = server.answer("matches", source=small + THREE, bots=["hunt", None, None], name="Ann")
    seat = server.answer(f"matches/{made['id']}/join", invite=made["invites"][0], name="Bo")
    first, second = players = [Player(server, made["id"], each["token"]) for each in (made, seat)]
    for player in players:
        player.place()
    for player in players:
        ended = ok(player.send("POST", "/resign"))
    assert second.read(since=ended["step"]) == ended

    def all_ask():
        answers.extend(at_once(*(lambda p=p: ok(p.send("POST", "/rematch")) for p in players * 2)))

    answers = []
    news = news_of(all_ask, second, rematch=True)
    assert answers == [{"id": news["rematch"], "player": number} for number in (1, 2)] * 2
    assert news == ended | {"rematch": first.read()["rematch"], "expires": news["expires"]}
    assert second.read(since=ended["step"], rematch=True) == news
    first, second = (player._replace(id=news["rematch"]) for player in players)
    side = first.read()
    assert (side["names"], side["placed"]) == (["Hunt bot", "Ann", "Bo"], [True, False, False])
    assert (side["joined"], side["resigned"], side["rematch"]) == (True, [], None)
    assert first.read("/rules") == players[0].read("/rules")
    first.place()
    assert second.place()["view"]["turn"] == 1


def test_a_rematch_has_new_fleets_and_rolls_even_after_a_seed(server):
    def played(player):
        player.place()
        record = ok(player.send("POST", "/resign"))["record"]
        return json.dumps(record["layouts"][1]), record["rolls"][0]

    source = "ruleset lucky extends classic " + DICE
    players = [against_a_bot(server, source=source, seed=1) for _ in range(2)]
    [first] = set(map(played, players))
    later = [played(p._replace(id=ok(p.send("POST", "/rematch"))["id"])) for p in players]
    assert [len(set(each)) for each in zip(first, *later, strict=True)] == [3, 3]


def test_a_cancelled_match_has_a_rematch_only_if_all_had_joined(server):
    made = server.answer("matches", ruleset="small")
    alone, together = Player(server, made["id"], made["token"]), seated(server)[0]
    for player in (alone, together):
        ok(player.send("POST", "/cancel"))
    assert refused(alone.send("POST", "/rematch")) == CONFLICT
    again = together._replace(id=ok(together.send("POST", "/rematch"))["id"])
    assert again.read()["state"] == "placing"


# The list of games.


def status_in(side, teams):
    """All that a status may hold."""
    same = ("id", "player", "ruleset", "names", "state", "placed", "invited", "moves", "step")
    view = side["view"] or {"turn": None, "winner": None, "out": []}
    return {name: side.get(name) for name in (*same, "expires", "ending", "rematch")} | {
        "turn": view["turn"],
        "winner": view["winner"],
        "has_won": view["winner"] == side["player"] % teams,
        "is_out": side["player"] in view["out"],
    }


def statuses(*players):
    seats = [{"id": player.id, "token": player.token} for player in players]
    return players[0].server.answer("matches/status", seats=seats)["matches"]


def test_a_status_tells_what_the_side_does(server, small):
    def check():
        assert statuses(*players) == [status_in(player.read(), teams=2) for player in players]

    shots = "shots { players: 4 teams: 2 per_turn: 2 announce: after }"
    shots += "shots { defeat: any(s.sunk for s in ships) }"
    players = seated(server, source=small + shots)
    for player in players:
        check()
        player.place(OWN)
    # The first of these defeats player 1, which nobody may know until the turn ends.
    for move in ("1:D4", "1:B2"):
        players[0].move(move)
        check()
    for number, path in [(0, "/resign"), (3, "/resign"), (0, "/rematch")]:
        ok(players[number].send("POST", path))
        check()
    assert [(each["has_won"], each["is_out"]) for each in statuses(*players)] == [
        *((True, True), (False, True)),
        *((True, False), (False, True)),
    ]


def test_a_status_is_only_for_a_seat(server):
    player = seated(server)[0]
    ok(player.send("POST", "/cancel"))
    found = statuses(player._replace(token=""), player, player._replace(id="0" * 24))
    assert found == [None, status_in(player.read(), teams=2), None]
    assert server.answer("matches/status", seats=[]) == {"matches": []}
    assert len(statuses(*[player] * 200)) == 200
    too_many = [{"id": player.id, "token": player.token}] * 201
    assert refused(server.post("matches/status", seats=too_many)) == (422, "request")
