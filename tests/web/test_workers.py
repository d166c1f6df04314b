"""Limits on workers, overload, and the server's start and end."""

import contextlib
import http.client
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.processes import COMMAND, eventually, family, with_proc

BOARD = "###.\n....\n....\n...#"
HARD = """\
ruleset hard
extends russian
board { width: 14, height: 14 }
fleet { boat: line 1, count 14 }
rule spread: sum(distance(a, b) for a, b in pairs(ships)) % 1000003 == 0
"""
# Reading this much takes seconds and much memory, and no search's budget watches over it.
LONG = "ruleset long extends small\n" + "".join(f"param p{n} = {n}\n" for n in range(45_000))


@contextlib.contextmanager
def hard_count(server):
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    with contextlib.closing(connection):
        body = json.dumps({"source": HARD, "timeout": 60})
        connection.request("POST", "/api/count", body, {"content-type": "application/json"})
        # The server takes requests in order, so the count has its place once this is answered.
        server.answer("load", ruleset="small")
        yield


@pytest.mark.parametrize("places", [0, 1])
def test_overload_spares_checks_and_ends_when_the_client_leaves(start, places):
    server = start(heavy_workers=1, heavy_queue=places, patience=0.2)
    with hard_count(server):
        busy = server.post("count", ruleset="small")
        assert (busy.status_code, busy.headers["retry-after"]) == (503, "1")
        assert server.answer("check", ruleset="small", board=BOARD)["valid"]
    eventually(lambda: server.post("count", ruleset="small").status_code == 200)


def test_a_late_worker_is_replaced(start):
    server = start(quick_workers=1, quick_seconds=0.01, heavy_workers=1, grace=0)
    late = server.answer("check", source=LONG, board=BOARD, timeout=0.01)
    assert late == {"valid": None, "violations": [], "reason": "the time-out of 0.01 s ran out"}
    assert server.answer("check", ruleset="small", board=BOARD)["valid"]


def test_a_slow_quick_job_is_finished_in_the_heavy_lane(start):
    source = LONG[: LONG.index("param p1500 ")]
    assert start(quick_seconds=0.01).answer("check", source=source, board=BOARD)["valid"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_worker_ends_at_its_memory_limit(start):
    server = start(memory=1 << 20, quick_seconds=60)
    assert "memory limit of 1 MiB" in server.answer("check", source=LONG, board=BOARD)["reason"]
    assert server.get("/api/about").status_code == 200


@with_proc
def test_a_killed_worker_is_not_put_down_to_memory(start):
    server = start()

    def heavy():
        return [pid for pid, niceness in family(server.process).items() if niceness == 19]

    with ThreadPoolExecutor() as threads:
        asked = threads.submit(server.answer, "count", source=HARD)
        eventually(heavy)
        os.kill(heavy()[0], signal.SIGKILL)
        assert asked.result()["reason"] == "the worker ended by signal 9 before it had answered"
    assert server.answer("count", ruleset="small")["exact"]


@pytest.mark.parametrize("trouble", ["cleaned", "long"])
def test_the_temporary_folder_is_not_needed(start, tmp_path, monkeypatch, trouble):
    # Not in `tmp_path`, which may be too long itself.
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, "t" * (150 if trouble == "long" else 1))
        folder.mkdir()
        monkeypatch.setenv("TMPDIR", str(folder))
        server = start(quick_workers=1)
        if trouble == "cleaned":
            shutil.rmtree(folder)
        assert server.answer("count", ruleset="small")["exact"]
        server.process.terminate()
        assert server.process.wait(30) == 0
    assert (tmp_path / "server.log").read_text() == ""


@with_proc
@pytest.mark.parametrize("ending", ["Ctrl-C", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_server(start, tmp_path, ending):
    server = start()
    with hard_count(server):
        eventually(lambda: 19 in family(server.process).values())
        if ending == "Ctrl-C":
            os.killpg(server.process.pid, signal.SIGINT)
        else:
            server.process.send_signal(getattr(signal, ending))
        status = server.process.wait(30)
        eventually(lambda: not family(server.process))
    assert status == (-signal.SIGKILL if ending == "SIGKILL" else 0)
    assert (tmp_path / "server.log").read_text().splitlines()[1:] == []


@pytest.mark.skipif(not hasattr(signal, "SIGPIPE"), reason="there is no SIGPIPE")
def test_a_broken_pipe_does_not_end_the_server(server):
    server.process.send_signal(signal.SIGPIPE)
    assert server.answer("check", ruleset="small", board=BOARD)["valid"]


@pytest.mark.slow
def test_a_busy_port(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [*COMMAND, "serve", "--port", port]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stdout) == (2, "")
    assert f"port {port}: the port is in use" in run.stderr
    assert "drafts for each port apart" in " ".join(run.stderr.split())


@pytest.mark.slow
def test_other_commands_do_not_import_the_server():
    script = "import sys, fleetrules.cli.main as m; m.app_for([]); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"fastapi", "uvicorn", "fleetrules.web"} & set(modules)
