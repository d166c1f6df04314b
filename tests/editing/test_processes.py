"""How the language server and its searches start and end."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys

import pytest

from tests.processes import eventually, family, with_proc

PATIENCE = 120
MAIN = "from fleetrules.__main__ import main; main()"
INVALID_REQUEST, INVALID_PARAMS, NOT_INITIALIZED = -32600, -32602, -32002
FILE = {"uri": "untitled:a", "languageId": "fleetrules", "version": 1, "text": "rule"}
PLACE = {"textDocument": {"uri": FILE["uri"]}, "position": {"line": 0, "character": 0}}
INITIALIZE = {"method": "initialize", "params": {"capabilities": {}}}
OPEN = {"method": "textDocument/didOpen", "params": {"textDocument": FILE}}
HOVER = {"method": "textDocument/hover", "params": PLACE}
MALFORMED = {"method": "textDocument/hover", "params": {}}
SHUTDOWN, EXIT = {"method": "shutdown"}, {"method": "exit"}


def framed(*messages):
    frames = ""
    for number, message in enumerate(messages):
        numbered = {} if message["method"] in (OPEN["method"], EXIT["method"]) else {"id": number}
        body = json.dumps({"jsonrpc": "2.0", **numbered, **message})
        frames += f"Content-Length: {len(body)}\r\n\r\n{body}"
    return frames.encode()


def session(*messages):
    """The exit status, and for each request in turn the code of its error, or None."""
    command = [sys.executable, "-m", "fleetrules", "lsp"]
    done = subprocess.run(command, input=framed(*messages), capture_output=True, timeout=PATIENCE)
    sent = map(json.loads, re.split(rb"(?s)Content-Length.*?\r\n\r\n", done.stdout)[1:])
    return done.returncode, [each.get("error", {}).get("code") for each in sent if "id" in each]


def test_requests_after_shutdown_are_refused():
    found = session(INITIALIZE, SHUTDOWN, HOVER, MALFORMED, SHUTDOWN, OPEN, EXIT)
    assert found == (0, [None, None, INVALID_REQUEST, INVALID_REQUEST, INVALID_REQUEST])


def test_requests_out_of_turn_are_refused_and_exit_without_shutdown_is_a_failure():
    found = session(OPEN, HOVER, INITIALIZE, INITIALIZE, OPEN, MALFORMED, HOVER, EXIT)
    assert found == (1, [NOT_INITIALIZED, None, INVALID_REQUEST, INVALID_PARAMS, None])


HARD = """\
ruleset hard extends russian board { width: 14, height: 14 }
rule spread: sum(distance(a, b) for a, b in pairs(ships)) % 1000003 == 0
"""


@contextlib.contextmanager
def searching(folder):
    """A server that runs in this folder, and the id of its worker, which has a long search."""
    opening = OPEN | {"params": {"textDocument": FILE | {"text": HARD}}}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    # As an installed command is run, without the current folder on its path.
    command = [sys.executable, "-E", "-c", "import sys; del sys.path[0]; " + MAIN, "lsp"]
    with subprocess.Popen(command, cwd=folder, start_new_session=True, **pipes) as server:
        try:
            server.stdin.write(framed(INITIALIZE, opening))
            server.stdin.flush()
            eventually(lambda: 19 in family(server).values())
            yield server, next(pid for pid, niceness in family(server).items() if niceness == 19)
        finally:
            server.kill()


@with_proc
def test_a_search_has_neither_the_editor_s_pipes_nor_modules_from_its_folder(tmp_path):
    """On Windows, a worker that shared the server's standard input could hang."""
    (tmp_path / "signal.py").write_text("raise SystemExit")
    with searching(tmp_path) as (server, worker):
        held = {os.stat(f"/proc/{worker}/fd/{number}").st_ino for number in (0, 1)}
        assert not held & {os.fstat(pipe.fileno()).st_ino for pipe in (server.stdin, server.stdout)}
        assert os.readlink(f"/proc/{worker}/cwd") == str(tmp_path)


@with_proc
@pytest.mark.slow
@pytest.mark.parametrize("ending", ["exit", "the editor leaves", "SIGKILL", "SIGINT"])
def test_no_search_outlives_the_server(tmp_path, ending):
    number = getattr(signal, ending, 0)
    with searching(tmp_path) as (server, _):
        if number:
            server.send_signal(number)
            # Its input is still open here.
            server.wait(5)
        _, errors = server.communicate(framed(SHUTDOWN, EXIT) if ending == "exit" else None, 5)
        eventually(lambda: not family(server))
    assert (server.returncode, errors) == (-number, b"")
