"""The command as a process: its streams, its signals and its exit status."""

import errno
import os
import signal
import subprocess
import sys

import pytest

from fleetrules.cli import main
from tests.fixtures import ROOT
from tests.processes import COMMAND, eventually, family, with_proc

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="these need a shell and signals"),
]
CHECK = ["check", "-r", "russian", ROOT / "examples/boards/valid.txt"]


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, *arguments]
    run = subprocess.run(command, capture_output=True, text=True)
    return run.returncode, run.stderr


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no /dev/full")
def test_a_full_disk_is_no_verdict():
    full = "error: [Errno 28] No space left on device\n"
    assert redirected(">/dev/full", *CHECK) == (2, full)
    assert redirected(">/dev/full 2>&1", *CHECK) == (2, "")


def test_closed_streams():
    assert redirected(">&-", *CHECK) == (2, "error: standard output is closed\n")
    assert redirected("2>&-", *CHECK) == (0, "")


@pytest.mark.parametrize("command", ["check", "fmt", "play"])
def test_closed_input(cli, monkeypatch, capsys, command):
    monkeypatch.setattr(sys, "stdin", None)
    assert main.run([command]) == 2
    assert "standard input is closed" in capsys.readouterr().err


def test_a_name_that_is_not_utf8_in_a_usage_error():
    status, errors = redirected("", "solve", "one.txt", b"caf\xe9.txt")
    assert (status, "caf\\udce9.txt" in errors, "Traceback" in errors) == (2, True, False)


@pytest.mark.parametrize(
    "fault", ["sys.modules['lark'] = None", "import json; json.dumps = None"], ids=["import", "bug"]
)
def test_an_unforeseen_exception_is_no_verdict(fault):
    script = f"import sys; {fault}; from fleetrules.__main__ import main; main()"
    command = [sys.executable, "-c", script, *CHECK, "--json"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert run.stderr.startswith("error: fleetrules failed unexpectedly")


@pytest.mark.parametrize("error", [EOFError(), OSError(errno.EPIPE, "Broken pipe")])
def test_typer_giving_up_is_no_verdict(cli, monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("fleetrules.cli.options.chosen", fail)
    # Typer swaps these after a broken pipe.
    monkeypatch.setattr(sys, "stdout", sys.stdout)
    monkeypatch.setattr(sys, "stderr", sys.stderr)
    assert cli("count").status == 2


def _workers(process):
    """Those that have begun: each then has a thread that watches its parent."""
    return [
        pid
        for pid in family(process)
        if pid != process.pid and len(os.listdir(f"/proc/{pid}/task")) > 1
    ]


@with_proc
@pytest.mark.parametrize("ending", ["a worker is killed", "Ctrl-C", "SIGTERM", "SIGKILL"])
@pytest.mark.slow
def test_no_worker_outlives_a_simulation(ending):
    command = [*COMMAND, "simulate", "-n", "100000", "--jobs", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as process:
        try:
            eventually(lambda: len(_workers(process)) == 2)
            if ending == "a worker is killed":
                os.kill(_workers(process)[0], signal.SIGKILL)
            elif ending == "Ctrl-C":
                os.killpg(process.pid, signal.SIGINT)
            else:
                process.send_signal(getattr(signal, ending))
            eventually(lambda: not family(process))
        finally:
            for pid in family(process):
                os.kill(pid, signal.SIGKILL)
        status = process.wait()
        # A shell shows an end by a signal as 128 plus its number.
        found = 128 - status if status == -signal.SIGINT else status, process.stderr.read()
    expected = {
        "a worker is killed": (2, "error: a worker process ended before its work was done\n"),
        "Ctrl-C": (130, ""),
        "SIGTERM": (143, ""),
    }
    if ending in expected:
        assert found == expected[ending]
