"""How the language server and its searches start and end."""

import json
import re
import subprocess
import sys

import pytest

from tests.fixtures import ROOT

PATIENCE = 120
INVALID_REQUEST, INVALID_PARAMS, NOT_INITIALIZED = -32600, -32602, -32002
FILE = {"uri": "untitled:a", "languageId": "fleetrules", "version": 1, "text": "rule"}
PLACE = {"textDocument": {"uri": FILE["uri"]}, "position": {"line": 0, "character": 0}}
INITIALIZE = {"method": "initialize", "params": {"capabilities": {}}}
OPEN = {"method": "textDocument/didOpen", "params": {"textDocument": FILE}}
HOVER = {"method": "textDocument/hover", "params": PLACE}
MALFORMED = {"method": "textDocument/hover", "params": {}}
SHUTDOWN, EXIT = {"method": "shutdown"}, {"method": "exit"}


def session(*messages):
    """The exit status, and for each request in turn the code of its error, or None."""
    frames = ""
    for number, message in enumerate(messages):
        numbered = {} if message in (OPEN, EXIT) else {"id": number}
        body = json.dumps({"jsonrpc": "2.0", **numbered, **message})
        frames += f"Content-Length: {len(body)}\r\n\r\n{body}"
    command = [sys.executable, "-m", "fleetrules", "lsp"]
    done = subprocess.run(command, input=frames.encode(), capture_output=True, timeout=PATIENCE)
    sent = map(json.loads, re.split(rb"(?s)Content-Length.*?\r\n\r\n", done.stdout)[1:])
    return done.returncode, [each.get("error", {}).get("code") for each in sent if "id" in each]


def test_requests_after_shutdown_are_refused():
    found = session(INITIALIZE, SHUTDOWN, HOVER, MALFORMED, SHUTDOWN, OPEN, EXIT)
    assert found == (0, [None, None, INVALID_REQUEST, INVALID_REQUEST, INVALID_REQUEST])


def test_requests_out_of_turn_are_refused_and_exit_without_shutdown_is_a_failure():
    found = session(OPEN, HOVER, INITIALIZE, INITIALIZE, OPEN, MALFORMED, HOVER, EXIT)
    assert found == (1, [NOT_INITIALIZED, None, INVALID_REQUEST, INVALID_PARAMS, None])


# Runs a search, and then every other module of the engine. It prints the compiled modules, other
# than Python's own, that were loaded after the thread that reads standard input had started.
LATE_IMPORTS = """
import importlib, importlib.machinery, pkgutil, sys, threading
import fleetrules.search
from fleetrules.lsp import searches

early = set()
threading.Thread.start = lambda _: early or early.update(sys.modules)
searches._main()
for module in pkgutil.walk_packages(fleetrules.search.__path__, "fleetrules.search."):
    importlib.import_module(module.name)
suffixes = tuple(importlib.machinery.EXTENSION_SUFFIXES)
late = sys.modules.keys() - early - sys.stdlib_module_names
print([name for name in late if str(getattr(sys.modules[name], "__file__", "")).endswith(suffixes)])
"""


@pytest.mark.parametrize(
    "text",
    [
        "ruleset a board { width: 3 height: 3 } fleet { raft: line 2 }",
        pytest.param((ROOT / "rulesets/planes.rules").read_text(), marks=pytest.mark.slow),
    ],
    ids=["small", "planes"],
)
def test_a_search_loads_no_compiled_library_while_it_reads_standard_input(tmp_path, text):
    """On Windows, that would hang."""
    path = str(tmp_path / "a.rules")
    asked = json.dumps({"path": path, "texts": {path: text}, "count": True})
    command = [sys.executable, "-c", LATE_IMPORTS]
    done = subprocess.run(command, input=asked, capture_output=True, text=True, timeout=PATIENCE)
    _, count, late = done.stdout.splitlines()
    assert "layouts" in count
    assert late == "[]"
