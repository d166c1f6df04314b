"""The work that a match makes for the data file and the workers, counted in one process."""

import asyncio
import contextlib
import json
import pickle
import sys
import threading
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest
from cachetools import LRUCache

from fleetrules import Config, Game, Shelf, limits
from fleetrules.web import pool
from fleetrules.web.answers import Refused
from fleetrules.web.matches import game_cache, jobs, tables
from fleetrules.web.matches.async_store import AsyncStore
from fleetrules.web.matches.bodies import Fleet, HeldSeat, Joining, NewMatch, NextMove, Reading
from fleetrules.web.matches.model import Change, Move
from fleetrules.web.matches.service import Matches
from fleetrules.web.matches.store import NoSpace, Store
from fleetrules.web.offer import Offer
from fleetrules.web.worker import outcome_of
from tests.web.matches import OTHER, OWN

ENDLESS = "shots { repeat: miss, defeat: false }"
# Two of its rolls are as good as never the same.
DICE = """shots {
    var n = 0
    on turn: roll n in 1..10000000000
    on miss: roll n in 1..10000000000
}"""


class Workers:
    """Stands in for the pool. Each worker has its own games, and `turn` says which gets a job."""

    def __init__(self, monkeypatch, counts):
        self._monkeypatch, self._counts = monkeypatch, counts
        self._offer = Offer(Shelf(Config()), limits.MEMORY)
        self.games = [
            LRUCache(game_cache._kept.maxsize, game_cache._kept.getsizeof) for _ in range(2)
        ]
        self.turn = 0

    async def answer(self, job, _lane):
        self._monkeypatch.setattr(game_cache, "_kept", self.games[self.turn])
        sent = pickle.dumps(job)
        received = pickle.dumps(outcome_of(pickle.loads(sent), self._offer))
        self._counts.update(jobs=1, bytes_sent=len(sent), bytes_received=len(received))
        return pickle.loads(received)


class Site:
    """A server without its HTTP, with counts of the work that it does."""

    def __init__(self, path, monkeypatch, runner):
        self.counts, self.run = Counter(), runner.run
        self.store, self.workers = Store(path, 100), Workers(monkeypatch, self.counts)
        self.awaited = AsyncStore(self.store)
        self.matches = Matches(self.awaited, self.workers, patience=10)
        self.store.open()
        for connection in self.store._connections:
            connection.set_progress_handler(partial(self.counts.update, sqlite_steps=1), 1)
        fire = Game.fire

        def counted_fire(game, move, **options):
            self.counts.update(moves_played=1)
            return fire(game, move, **options)

        monkeypatch.setattr(Game, "fire", counted_fire)

    def begin(self, source, bot=None, moves=0):
        """A match whose players have each shot at B2 again and again."""
        made = self.run(self.matches.create(NewMatch(source=source, bot=bot, seed=bot and 1)))
        tokens = [made.token]
        if not bot:
            tokens.append(self.run(self.matches.join(made.id, Joining(invite=made.invite))).token)
        for token, board in zip(tokens, [OWN, OTHER], strict=False):
            self.run(self.matches.place(made.id, token, Fleet(board=board)))
        match, shots = self.store.get(made.id), tuple(Move(n % 2, "B2") for n in range(moves))
        assert self.store.keep([Change(match, match.changed(move_count=moves), shots)]) == [True]
        return made.id, tokens

    def moving(self, match, text, after):
        asked = NextMove(move=text, after=after, only_new=True)
        return self.matches.move(match[0], match[1][after % 2], asked)

    def move(self, match, text, after):
        return json.loads(self.run(self.moving(match, text, after)).body)

    async def reading(self, match, player, after=None):
        asked = Reading(after=after, since=None, wait=10, only_new=after is not None)
        waited = await self.matches.wait(match[0], match[1][player], asked)
        return json.loads((await self.matches.side(*waited)).body)

    def work_of(self, call):
        log = self.store.path.with_name(self.store.path.name + "-wal")
        self.counts.clear()
        before, tracer, lines = log.stat().st_size, sys.gettrace(), 0

        def count_line(*_):
            nonlocal lines
            lines += 1
            return count_line

        sys.settrace(count_line)
        try:
            call()
        finally:
            sys.settrace(tracer)
        return self.counts + Counter(bytes_written=log.stat().st_size - before, lines_run=lines)


@pytest.fixture
def site(tmp_path, monkeypatch):
    with asyncio.Runner() as runner:
        site = Site(tmp_path / "matches.sqlite", monkeypatch, runner)
        with contextlib.closing(site.awaited):
            yield site


@pytest.mark.parametrize("bot", [None, "random", "hunt"])
def test_move_2000_makes_no_more_work_than_move_20(site, small, bot):
    def work_at(moves):
        match = site.begin(small + ENDLESS, bot, moves)
        advice = partial(site.matches.advice, match_id=match[0], token=match[1][0])

        def a_round(after):
            site.run(advice(jobs.hint))
            site.run(advice(jobs.preview, move="B2"))
            site.move(match, "B2", after)
            if not bot:
                site.run(site.reading(match, 1, after))
                site.move(match, "B2", after + 1)
            assert site.move(match, "B2", after)["moves"] == after + 2

        # In the first round the worker catches up with the moves that went straight to the file.
        a_round(moves)
        return site.work_of(lambda: [a_round(moves + n) for n in range(2, 12, 2)])

    early, late = work_at(20), work_at(2000)
    assert (early["moves_played"], late["moves_played"], late["jobs"]) == (10, 10, early["jobs"])
    # SQLite writes whole pages, and a few more when one is full.
    assert 0 < late.pop("bytes_written") < 1.5 * early["bytes_written"]
    # The bot's shots are not the same in the two games.
    assert 0 < late.pop("lines_run") < 1.25 * early["lines_run"]
    assert min(late[name] for name in ("sqlite_steps", "bytes_sent", "bytes_received")) > 0
    # Larger numbers take a few more bytes.
    assert {name: count for name, count in late.items() if count > 1.05 * early[name]} == {}


def test_each_worker_plays_each_move_once(site, small):
    match = site.begin(small + ENDLESS)
    # At first they take turns; then each misses more moves than come with a job.
    turns = [0, 1] * 5 + [0] * 30 + [1] * 30 + [0, 1]
    for after, site.workers.turn in enumerate(turns):
        assert site.move(match, "B2", after)["moves"] == after + 1
    assert site.counts["moves_played"] == 2 * len(turns) - 1


def test_a_waiting_client_needs_no_worker(site, small):
    match = site.begin(small)

    async def wait_and_move():
        news, _ = await asyncio.gather(site.reading(match, 1, 0), site.moving(match, "C3", 0))
        assert news["view"]["incoming"] == ["C3"]

    assert site.work_of(lambda: site.run(wait_and_move()))["jobs"] == 1


def test_a_status_needs_no_worker(site, small):
    match_id, tokens = site.begin(small)
    site.run(site.matches.resign(match_id, tokens[0]))
    site.counts.clear()
    status = site.run(site.matches.status(HeldSeat(id=match_id, token=tokens[1])))
    assert (status.ruleset, status.has_won, site.counts["jobs"]) == ("small", True, 0)


def test_another_worker_plays_a_resignation_again_with_its_rolls(site, small):
    made = site.run(site.matches.create(NewMatch(source=small + DICE + "shots { players: 3 }")))
    guests = [site.run(site.matches.join(made.id, Joining(invite=each))) for each in made.invites]
    match = made.id, [seat.token for seat in (made, *guests)]
    for token in match[1]:
        site.run(site.matches.place(made.id, token, Fleet(board=OWN)))
    site.run(site.matches.resign(made.id, made.token))
    [resignation], site.workers.turn = site.store.moves(made.id, 0, 9), 1
    view = site.run(site.reading(match, 1, after=0))["view"]
    assert (resignation, view["out"]) == (Move(0, None, (view["variables"]["n"],)), [0])


def fail_once(site, monkeypatch, call):
    def fail(_changes):
        raise NoSpace.because("a test")

    with monkeypatch.context() as patch, pytest.raises(Refused):
        patch.setattr(site.store, "keep", fail)
        call()


def test_a_move_that_was_not_kept_leaves_no_trace(site, small, monkeypatch):
    match = site.begin(small)
    fail_once(site, monkeypatch, lambda: site.move(match, "D1", 0))
    site.workers.turn = 1
    site.move(match, "B2", 0)
    site.workers.turn = 0
    site.move(match, "C3", 1)
    assert site.run(site.reading(match, 1))["view"]["incoming"] == ["B2"]


def test_a_fleet_that_was_not_kept_leaves_no_trace(site, small):
    match_id, _ = site.begin(small)
    match = site.store.get(match_id)
    other = match.with_player(1, fleet=match.players[0].fleet)
    offer = Offer(Shelf(Config()), limits.MEMORY)
    assert game_cache.game_of(offer, other, ()).fleets[1].to_json() == json.loads(
        other.players[1].fleet
    )


def test_the_rolls_of_a_move_that_was_not_kept_leave_no_trace(site, small, monkeypatch):
    match = site.begin(small + DICE)
    fail_once(site, monkeypatch, lambda: site.move(match, "B2", 0))
    site.workers.turn = 1
    rolled = site.move(match, "B2", 0)["view"]["variables"]["n"]
    site.workers.turn = 0
    assert site.run(site.reading(match, 0))["view"]["variables"]["n"] == rolled
    assert site.store.moves(match[0], 0, 1)[0].rolls[0] == rolled


def test_opening_rolls_that_were_not_kept_leave_no_trace(site, small, monkeypatch):
    made = site.run(site.matches.create(NewMatch(source=small + DICE, bot="hunt")))

    def place():
        return site.run(site.matches.place(made.id, made.token, Fleet(board=OWN)))

    fail_once(site, monkeypatch, place)
    site.workers.turn = 1
    rolled = json.loads(place().body)["view"]["variables"]["n"]
    site.workers.turn = 0
    assert site.store.get(made.id).rolls == (rolled,)
    shown = site.run(site.matches.side(site.store.get(made.id), jobs.Wanted(0, 0)))
    assert json.loads(shown.body)["view"]["variables"]["n"] == rolled


@pytest.fixture
def bots_alone(site, small, monkeypatch):
    """A match of three in which a miss puts the person out. A job makes one move of a bot."""
    monkeypatch.setattr(jobs, "_BOTS_SECONDS", 0)
    source = small + "shots { players: 3  on miss if goes_first: lose }"
    made = site.run(site.matches.create(NewMatch(source=source, bot="hunt", seed=1)))
    site.run(site.matches.place(made.id, made.token, Fleet(board=OWN)))
    fleet = json.loads(site.store.get(made.id).players[1].fleet)
    cells = {cell for ship in fleet["ships"] for cell in ship["cells"]}
    miss = next(f"1:{column}1" for column in "ABCD" if f"{column}1" not in cells)
    return (made.id, [made.token]), miss


def test_bots_that_take_long_play_on_in_further_jobs(site, bots_alone):
    match, miss = bots_alone
    side = site.move(match, miss, 0)
    assert (side["state"], side["after"], side["view"]["out"][0]) == ("over", 0, 0)
    assert len(side["view"]["incoming"]) == side["moves"] - 1 > 2
    assert site.store.get(match[0]).revision == side["moves"]


def test_bots_that_were_stopped_go_on_once_somebody_looks(site, bots_alone, monkeypatch):
    (match, miss), keep = bots_alone, site.store.keep

    def keep_only_the_first(changes):
        if changes[0].old.move_count:
            raise NoSpace.because("a test")
        return keep(changes)

    with monkeypatch.context() as patch:
        patch.setattr(site.store, "keep", keep_only_the_first)
        side = site.move(match, miss, 0)
        assert (side["moves"], side["view"]["turn"], "fleets" in side) == (2, 2, False)
        with pytest.raises(Refused) as stopped:
            site.run(site.matches.wait(match[0], match[1][0], Reading(after=2, wait=0.2)))
        assert stopped.value.answer.status == 507
    while side["state"] == "playing":
        side = site.run(site.reading(match, 0, side["moves"]))
    assert Game.from_json(side["record"]).winner in (1, 2)


def test_a_job_that_is_out_of_date_gets_the_game_as_it_was(site, small):
    match = site.begin(small)
    earlier = site.store.get(match[0])
    site.move(match, "B2", 0)
    site.move(match, "B2", 1)
    side = json.loads(site.run(site.matches.side(earlier, jobs.Wanted(1, None))).body)
    assert (side["moves"], side["view"]["incoming"]) == (0, [])


def test_moves_that_come_during_a_write_share_the_next(site, small, monkeypatch):
    matches, batches, may_write = [site.begin(small) for _ in range(4)], [], threading.Event()
    keep = site.store.keep

    def slow_keep(changes):
        batches.append(len(changes))
        may_write.wait(10)
        return keep(changes)

    async def all_move():
        first = asyncio.create_task(site.moving(matches[0], "A1", 0))
        while not (batches or first.done()):
            await asyncio.sleep(0.001)
        rivals = [(match, move) for match in matches[1:] for move in ("A1", "B1")]
        later = asyncio.gather(*(site.moving(*each, 0) for each in rivals), return_exceptions=True)
        await asyncio.sleep(0.01)
        assert not first.done()
        may_write.set()
        return [await first, *await later]

    monkeypatch.setattr(site.store, "keep", slow_keep)
    answers = [each.answer if isinstance(each, Refused) else each for each in site.run(all_move())]
    assert (batches, [each.status for each in answers]) == ([1, 6], [200, *[200, 409] * 3])
    assert [site.store.moves(match[0], 0, 9) for match in matches] == [[Move(0, "A1")]] * 4


def test_an_expired_match_leaves_no_rows(site, small):
    match_id, _ = site.begin(small + ENDLESS, moves=4)
    database = site.store._connections.writing
    database.execute("UPDATE matches SET expires = 0")
    assert (site.store.get(match_id), tables.count_unexpired(database)) == (None, 0)
    for table in ("rules", "players", "moves"):
        assert database.execute(f"SELECT * FROM {table}").fetchall() == []


def test_matches_are_paced_only_while_quick_jobs_keep_coming(monkeypatch):
    def delays(jobs):
        return Counter(round(paced.delay(), 6) for _ in range(jobs))

    clock, group = SimpleNamespace(monotonic=lambda: now), pool._JOBS_IN_A_GROUP
    monkeypatch.setattr(pool, "time", clock)
    paced, now = pool.Pace(jobs_a_second=10 * group), 100.0
    assert delays(1000) == {0: 1000}
    paced.note_quick_job()
    assert delays(3 * group) == {0: group, 0.1: group, 0.2: group}
    now += 0.5
    assert delays(group + 1) == {0: group, 0.1: 1}
    now += 1
    assert delays(1000) == {0: 1000}
