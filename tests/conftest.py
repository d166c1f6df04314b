import io
import json
import os
import signal
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.vendor.pretty import RepresentationPrinter

from fleetrules.cli.main import run

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=4, derandomize=True, **_COMMON)
settings.register_profile("standard", max_examples=80, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=700, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "standard"))


@pytest.fixture(autouse=True)
def _no_ambient_ruleset(monkeypatch):
    monkeypatch.delenv("FLEETRULES_RULESET", raising=False)


@pytest.fixture(autouse=True)
def _failing_examples_are_shown(monkeypatch):
    """Schemathesis, once its plugin has loaded, gives Hypothesis a printer that prints nothing."""
    monkeypatch.setattr("hypothesis.core.RepresentationPrinter", RepresentationPrinter)


def pytest_configure(config):
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "published: needs the public test data in FLEETRULES_CASES")
    config.addinivalue_line("markers", "slow: left out of `make quick`")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Runs first, so that `-m` sees the marks."""
    for item in items:
        if "cases" in getattr(item, "fixturenames", ()):
            item.add_marker("published")


@pytest.fixture
def cases():
    folder = os.environ.get("FLEETRULES_CASES")
    if not folder or not Path(folder).is_dir():
        reason = "FLEETRULES_CASES does not name the folder of public test data"
        if os.environ.get("FLEETRULES_REQUIRE_ALL"):
            hint = "leave these tests out with -m 'not published'"
            pytest.fail(f"{reason}, and FLEETRULES_REQUIRE_ALL is set; {hint}", pytrace=False)
        pytest.skip(reason)
    return Path(folder).resolve()


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments, stdin=""):
        data = io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)
        data.name = "<stdin>"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(data)))
        status = run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return command
