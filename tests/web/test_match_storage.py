"""The data file: crashes, a full disk, limits, secrets and versions."""

import contextlib
import errno
import os
import random
import re
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from fleetrules.web.matches.store import NoSpace, Store
from tests.fixtures import ROOT
from tests.web.matches import DAY, VERSION_1, Player, against_a_bot, ok, playing, refused, sql
from tests.web.test_match_people import status_in, statuses

with_prlimit = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")


def test_acknowledged_moves_survive_kill_9(start, small):
    server = start()
    source = small + "shots { per_turn: 10000, repeat: miss }"
    player, acknowledged = playing(server, source=source)[0], 0
    for _ in range(3):
        kill = server.process.pid, signal.SIGKILL
        acknowledged = ok(player.post("B2", acknowledged))["moves"]
        threading.Timer(random.uniform(0.05, 0.3), os.killpg, kill).start()
        with pytest.raises(httpx.TransportError):
            while True:
                acknowledged = ok(player.post("B2", acknowledged))["moves"]
        server.process.wait()
        player = player._replace(server=(server := start()))
        # The move that was on its way may have been kept. Sent again, it is made once.
        assert player.read()["moves"] in (acknowledged, acknowledged + 1)
        assert ok(player.post("B2", acknowledged))["moves"] == acknowledged + 1
        acknowledged += 1


def test_each_step_from_match_to_match_survives_kill_9(start, tmp_path):
    """The request that was on its way may have been kept. Sent again, it has one effect."""

    def sent(request):
        """Sends it until it is answered, and starts the server again whenever that has died."""
        while True:
            try:
                return request(servers[-1])
            except httpx.TransportError:
                servers[-1].process.wait()
                servers.append(start())

    def send(method, path):
        return sent(lambda server: Player(server, ids[-1], made["token"]).send(method, path))

    servers, ids, doomed = [start()], [], None
    while len(servers) < 3:
        asked = {"ruleset": "small", "bot": "hunt", "name": "Ann", "secret": f"{len(ids):032}"}
        made = ok(sent(lambda server, asked=asked: server.post("matches", **asked)))
        ids.append(made["id"])
        assert ok(send("POST", "/cancel"))["ending"] == "cancelled"
        ids.append(ok(send("POST", "/rematch"))["id"])
        assert send("PUT", "/fleet").status_code in (200, 409)
        side = ok(send("POST", "/resign"))
        assert (side["names"][0], side["moves"], side["ending"]) == ("Ann", 1, "resign")
        ids.append(ok(send("POST", "/rematch"))["id"])
        if len(servers) < 3 and doomed is not servers[-1]:
            doomed = servers[-1]
            kill = doomed.process.pid, signal.SIGKILL
            threading.Timer(random.uniform(0.05, 0.3), os.killpg, kill).start()
    with contextlib.closing(sqlite3.connect(tmp_path / "matches.sqlite")) as database:
        assert sorted(ids) == sorted(row[0] for row in database.execute("SELECT id FROM matches"))


@pytest.mark.main_path
def test_no_token_is_stored_or_logged(start, tmp_path):
    server = start()
    first, second = playing(server)
    waiting = server.answer("matches", ruleset="small")
    first.move("A1")
    assert first.post("A1", -1).status_code == 422
    secrets = [first.token, second.token, waiting["token"], waiting["invite"]]
    files = [tmp_path / "server.log", *tmp_path.glob("matches.sqlite*")]
    kept = b"".join(path.read_bytes() for path in files)
    server.process.terminate()
    kept += server.process.stdout.read().encode()
    assert first.id.encode() in kept
    assert [secret for secret in secrets if secret.encode() in kept or len(secret) < 40] == []
    assert (tmp_path / "matches.sqlite").stat().st_mode & 0o077 == 0


@with_prlimit
def test_a_full_disk_harms_no_match(start):
    server = start()
    first, second = playing(server)
    before = first.move("A1")
    pid, sizes = server.process.pid, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, sizes[1]))
    for answer in (second.post("A1", 1), server.post("matches", ruleset="small")):
        assert refused(answer) == (507, "storage")
        assert "disk is full" in answer.json()["message"]
    assert first.read() == before
    resource.prlimit(pid, resource.RLIMIT_FSIZE, sizes)
    assert ok(second.post("B1", 1))["view"]["fired"][0]["moves"] == ["B1"]


@with_prlimit
@pytest.mark.parametrize(
    "file", [pytest.param("stopped", marks=pytest.mark.main_path), "new", "killed"]
)
def test_a_server_starts_on_a_full_disk(start, file):
    """Its log is on that disk too. Each heavy or match job here needs a worker to be started."""
    if file != "new":
        earlier = start()
        player, _ = playing(earlier)
        before = player.move("A1")
        os.killpg(earlier.process.pid, signal.SIGKILL if file == "killed" else signal.SIGINT)
        earlier.process.wait()
    server = start(is_disk_full=True)
    assert refused(server.post("matches", ruleset="small")) == (507, "storage")
    assert server.get("/").is_success
    assert server.answer("count", ruleset="small")["exact"]
    assert refused(Player(server, "unknown", "token").send("GET")) == (404, "not_found")
    if file != "new":
        assert player._replace(server=server).read() == before
    resource.prlimit(
        server.process.pid, resource.RLIMIT_FSIZE, resource.getrlimit(resource.RLIMIT_FSIZE)
    )
    assert playing(server)[0].move("A1")["moves"] == 1


def test_a_disk_with_no_room_for_a_file_counts_as_full(tmp_path, monkeypatch):
    def touch(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "touch", touch)
    store = Store(tmp_path / "matches.sqlite", 1)
    with pytest.raises(NoSpace, match="disk is full"):
        store.open()
    assert (store.get("unknown"), list(tmp_path.iterdir())) == (None, [])


def test_the_manual_s_backup_is_whole_while_moves_are_made(server, home, small):
    manual = (ROOT / "docs/server.md").read_text(encoding="utf-8")
    [script] = re.findall(r"```sh\n(umask .*?)```", manual, re.DOTALL)
    player = playing(server, source=small + "shots { per_turn: 10000, repeat: miss }")[0]
    acknowledged, is_done, copy = [0], threading.Event(), home / "backup.sqlite"
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"

    def move_on():
        while not is_done.is_set():
            acknowledged.append(ok(player.post("B2", acknowledged[-1]))["moves"])

    def moves_in_a_backup():
        copy.unlink(missing_ok=True)
        least = acknowledged[-1]
        subprocess.run(script, shell=True, cwd=home, env=os.environ | {"PATH": path}, check=True)
        assert copy.stat().st_mode & 0o077 == 0
        with contextlib.closing(sqlite3.connect(copy)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        with contextlib.closing(Store(copy, 1)) as store:
            moves = store.get(player.id).move_count
            assert len(store.moves(player.id, 0, moves + 1)) == moves
        assert least <= moves <= acknowledged[-1] + 1
        return moves

    with ThreadPoolExecutor(1) as threads:
        moving, copies = threads.submit(move_on), set()
        try:
            while len(copies) < 15 and not moving.done():
                copies.add(moves_in_a_backup())
        finally:
            is_done.set()
        moving.result()


def test_too_many_matches_until_one_expires(start, tmp_path):
    server, data = start("--max-matches", "2"), tmp_path / "matches.sqlite"
    going, _ = playing(server)
    finished = against_a_bot(server, source="ruleset s extends small shots { limit: 1 }")
    finished.place()
    assert finished.move("A1")["state"] == "over"
    sql(data, f"UPDATE matches SET expires = expires - {6 * DAY}")
    assert refused(server.post("matches", ruleset="small")) == (503, "full")
    sql(data, f"UPDATE matches SET expires = expires - {2 * DAY}")
    assert finished.send("GET").status_code == 404
    assert server.answer("matches", ruleset="small")
    assert going.move("A1")["moves"] == 1
    sql(data, f"UPDATE matches SET expires = expires - {29 * DAY}")
    assert going.read()["moves"] == 1
    sql(data, f"UPDATE matches SET expires = expires - {2 * DAY}")
    assert going.send("GET").status_code == 404


def test_a_rematch_needs_room_and_keeps_the_book_of_changes(start, tmp_path):
    server = start("--max-matches", "2")
    player = against_a_bot(server, source="ruleset s extends small shots { limit: 7 }")
    asked = {"ruleset": "small", "secret": "s" * 32}
    other, changes = server.answer("matches", **asked), player.read("/rulebook", changes=True)
    assert server.answer("matches", **asked) == other
    ended = ok(player.send("POST", "/cancel"))
    assert (refused(player.send("POST", "/rematch")), player.read()) == ((503, "full"), ended)
    sql(tmp_path / "matches.sqlite", f"UPDATE matches SET expires = 0 WHERE id = '{other['id']}'")
    (tmp_path / "rules/small.rules").write_text("ruleset small extends classic")
    again = player._replace(id=ok(player.send("POST", "/rematch"))["id"])
    assert ok(player.send("POST", "/rematch"))["id"] == again.id
    assert (again.read("/rulebook", changes=True), changes["base"]) == (changes, "small")


def test_two_servers_share_a_file(start):
    first, second = playing(start())
    second = second._replace(server=start())
    first.move("A1")
    second.move("B2")
    assert first.read()["view"]["incoming"] == ["B2"]


@pytest.mark.main_path
def test_a_file_of_version_1_opens(start, tmp_path):
    sql(data := tmp_path / "matches.sqlite", VERSION_1.read_text(encoding="utf-8"))
    server = start()
    first, second = (Player(server, "playing", token) for token in ("first", "second"))
    assert first.read()["view"]["known"] == ["???#", "????", "????", "????"]
    assert second.move("A1")["view"]["fired"][0]["replies"][0]["hit"] is True
    assert server.answer("matches/invited/join", invite="invite")["player"] == 1
    assert Player(server, "bot", "first").move("B2")["moves"] == 4
    assert first.read("/rulebook")["sections"]
    changes = first.read("/rulebook", changes=True)
    assert (changes["base"], changes["sections"], "rulebook" in changes["text"]) == (None, [], True)
    players = [first, second, Player(server, "invited", "first")]
    assert statuses(*players) == [status_in(player.read(), teams=2) for player in players]
    ok(second.send("POST", "/resign"))
    again = first._replace(id=ok(first.send("POST", "/rematch"))["id"])
    # Those versions kept no result.
    sql(data, "UPDATE matches SET ending = NULL, winner = NULL")
    sql(data, "UPDATE players SET is_out = 0, has_won = 0")
    players.append(again)
    assert statuses(*players) == [status_in(player.read(), teams=2) for player in players]


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("PRAGMA application_id = 1179407442; PRAGMA user_version = 4", "has version 4"),
        ("CREATE TABLE matches (team, goals)", "another program"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_ours_is_left_alone(cli, script, message):
    data = Path("data.db")
    sql(data, script) if script else data.write_text("Dear diary, " * 100)
    before = data.read_bytes()
    run = cli("serve", "--port", 0, "--data", data)
    assert (run.status, message in run.err, "data.db" in run.err) == (2, True, True)
    assert (data.read_bytes(), list(Path().iterdir())) == (before, [data])


def test_the_default_file_is_made_for_the_first_match(start, tmp_path):
    (tmp_path / "data").write_text("This is in the folder's way.")
    server = start(data=None)
    assert server.answer("load", ruleset="small")
    answer = server.post("matches", ruleset="small")
    assert refused(answer) == (503, "storage")
    assert str(tmp_path) not in answer.text
    (tmp_path / "data").unlink()
    assert server.answer("matches", ruleset="small")
    assert (tmp_path / "data/fleetrules/matches.sqlite").exists()
