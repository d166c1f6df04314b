"""What runs in a site's worker, tried in this Python: it must answer as the server does."""

import asyncio
import json
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import pytest

from fleetrules.web.matches import game_cache, sides
from fleetrules.web.site.in_worker import Api
from tests.web.matches import OTHER, OWN

# A match against a bot after two moves, as version 1 stores it. It must always open.
STORED = Path(__file__).with_name("site_match_v1.json")


class Worker:
    """Stands in for worker.js, pool.js and storage.js. Workers may share their `matches`."""

    def __init__(self, home, matches):
        self.matches, self.failure, self.jobs = matches, None, []
        self.numbers, self.answers = count(), defaultdict(asyncio.Queue)
        self.api = Api(self, home / "fleetrules.toml")

    def answer(self, number, status, text):
        self.answers[number].put_nowait((status, json.loads(text or "null")))

    def running(self, job):
        self.jobs.append(json.loads(job))

    async def read(self, match_id):
        return self.matches.get(match_id, {"text": ""})["text"]

    async def moves(self, match_id, start, stop):
        assert start < stop
        return [text for number, text in self.matches[match_id]["moves"] if start <= number < stop]

    async def write(self, text):
        await asyncio.sleep(0)
        if self.failure:
            raise self.failure
        writes = {write["id"]: write for write in json.loads(text)}
        if any(w["replaces"] != self.matches.get(i, {}).get("revision") for i, w in writes.items()):
            return False
        for key, write in writes.items():
            earlier = self.matches.get(key, {"moves": []})["moves"]
            self.matches[key] = write | {"moves": earlier + write["moves"]}
        return True

    def ask(self, name, key="", token="", /, query=None, **body):
        self.number = next(self.numbers)
        self.api.ask(self.number, name, key, token, json.dumps(body) if query is None else query)
        return self.answers[self.number].get()

    async def ok(self, *arguments, **body):
        status, answer = await self.ask(*arguments, **body)
        assert status == 200, answer
        return answer


@pytest.fixture
def workers(home, monkeypatch):
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    matches = {}
    return Worker(home, matches), Worker(home, matches)


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("check", {"ruleset": "small", "board": OWN}),
        ("check", {"ruleset": "small", "board": "###\n"}),
        ("check", {"ruleset": "smal", "board": OWN}),
        ("check", {"ruleset": "small", "timeout": -1, "bord": OWN}),
        ("check", {"ruleset": "small", "board": "\ud800"}),
        ("check", {"ruleset": "small", "board": "." * 4_000_000}),
        ("load", {}),
        ("load", {"source": "ruleset a extends small rule b: crusier"}),
        ("load", {"ruleset": "orphan"}),
        ("count", {"ruleset": "small"}),
        ("sample", {"ruleset": "child"}),
        ("sample", {"ruleset": "small", "seed": 1, "any": True}),
    ],
    ids=lambda value: str(value)[:40].encode("ascii", "replace").decode(),
)
def test_answers_and_errors_are_the_servers(workers, server, name, body):
    async def asked():
        return await workers[0].ask(name, **body)

    headers = {"Content-Type": "application/json"}
    expected = server.client.post(f"/api/{name}", content=json.dumps(body), headers=headers)
    assert asyncio.run(asked()) == (expected.status_code, expected.json())


def test_the_pool_is_told_what_to_answer_if_a_job_never_ends(workers):
    async def asked():
        await workers[0].ok("count", ruleset="small", timeout=2)

    asyncio.run(asked())
    job, end = workers[0].jobs
    late = {"count": None, "exact": False, "reason": "the time-out of 2 s ran out"}
    assert (job["seconds"], job["late"], end) == (7, {"status": 200, "body": late}, None)
    assert "memory" in job["lost"]["body"]["reason"]


async def _begun(first, second):
    made = await first.ok("create_match", ruleset="small")
    guest = await second.ok("join_match", made["id"], invite=made["invite"])
    seats = [(made["id"], each["token"]) for each in (made, guest)]
    # At once, so that one of the two changes finds that the other has come first.
    await asyncio.gather(
        first.ok("place_fleet", *seats[0], board=OWN),
        second.ok("place_fleet", *seats[1], board=OTHER),
    )
    return seats


def test_workers_share_a_match(workers):
    async def play(first, second):
        host, guest = await _begun(first, second)
        news = asyncio.create_task(second.ask("read_match", *guest, query="after=0"))
        moves = [
            w.ask("make_move", *host, move=m, after=0)
            for w, m in zip(workers, ["A1", "B1"], strict=True)
        ]
        assert sorted([(await move)[0] for move in moves]) == [200, 409]
        second.api.changed(host[0])
        assert (await news)[1]["moves"] == 1
        await second.ok("resign", *guest)
        again = [await worker.ok("rematch", *host) for worker in workers]
        assert again[0] == again[1]
        assert (await second.ok("read_match", again[0]["id"], guest[1], query=""))["player"] == 1

    asyncio.run(play(*workers))


def test_a_move_works_out_only_the_mover_s_side(workers, monkeypatch):
    async def play(worker):
        host, guest = await _begun(worker, worker)
        monkeypatch.setattr(sides, "side", side := Mock(wraps=sides.side))
        await worker.ok("make_move", *host, move="A1", after=0)
        assert [call.args[2] for call in side.call_args_list] == [0]
        assert (await worker.ok("read_match", *guest, query=""))["moves"] == 1

    asyncio.run(play(workers[0]))


def test_a_wait_can_be_called_off(workers):
    async def play(first, second):
        host, _ = await _begun(first, second)
        news = first.ask("read_match", *host, query="after=0")
        await asyncio.sleep(0.01)
        first.api.leave(first.number)
        assert await news == (499, None)

    asyncio.run(play(*workers))


def test_a_move_that_cannot_be_stored_is_refused_and_can_be_made_again(workers):
    async def play(first, second):
        host, _ = await _begun(first, second)
        first.failure = OSError("The quota has been exceeded.")
        status, refusal = await first.ask("make_move", *host, move="A1", after=0)
        assert (status, refusal["error"]) == (507, "storage") and "quota" in refusal["message"]
        first.failure = None
        assert (await first.ok("make_move", *host, move="B1", after=0))["moves"] == 1

    asyncio.run(play(*workers))


def test_a_move_is_stored_apart_and_another_worker_catches_up(workers):
    async def play(first, second):
        source = "ruleset long extends small shots { repeat: miss, defeat: false, limit: 100 }"
        made = await first.ok("create_match", source=source, bot="random")
        seat, sizes = (made["id"], made["token"]), []
        await first.ok("place_fleet", *seat)
        for after in range(0, 60, 2):
            side = await first.ok("make_move", *seat, move="A1", after=after)
            sizes.append(len(first.matches[seat[0]]["text"]))
        # Only the digits of its counts and of its date may grow.
        assert max(sizes) - min(sizes) < 10
        assert [number for number, _ in first.matches[seat[0]]["moves"]] == list(range(60))
        game_cache._kept.clear()  # Here, unlike on a site, the workers share this cache.
        assert await second.ok("read_match", *seat, query="") == side

    asyncio.run(play(*workers))


def test_a_stored_match_opens(workers):
    async def play(worker):
        stored = json.loads(STORED.read_text(encoding="utf-8"))
        seat, match = stored["seat"], stored["match"]
        worker.matches[seat[0]] = {
            "revision": match["match"]["revision"],
            "text": json.dumps(match),
            "moves": list(enumerate(map(json.dumps, stored["moves"]))),
        }
        side = await worker.ok("read_match", *seat, query="")
        assert [entry["cells"] for entry in side["view"]["log"]][:1] == [["A1"]]
        assert (side["moves"], side["names"]) == (2, ["Host", "Hunt bot"])
        assert (await worker.ok("make_move", *seat, move="B1", after=2))["moves"] == 4
        worker.matches[seat[0]]["text"] = json.dumps(match | {"version": 2})
        assert "later version" in (await worker.ask("read_match", *seat, query=""))[1]["message"]

    asyncio.run(play(workers[0]))
