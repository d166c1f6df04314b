import io
import json
import os
import signal
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.vendor.pretty import RepresentationPrinter

from fleetrules.cli.main import run

# Its assertions compare the engine with the plain model, so a failure should show both sides.
pytest.register_assert_rewrite("tests.shot_games")

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=12, derandomize=True, **_COMMON)
settings.register_profile("standard", max_examples=80, derandomize=True, **_COMMON)
settings.register_profile("fuzz", max_examples=700, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "standard"))


@pytest.fixture(autouse=True)
def _no_ambient_ruleset(monkeypatch):
    monkeypatch.delenv("FLEETRULES_RULESET", raising=False)


@pytest.fixture(autouse=True)
def _failing_examples_are_shown(monkeypatch):
    """Schemathesis, once its plugin has loaded, gives Hypothesis a printer that prints nothing."""
    monkeypatch.setattr("hypothesis.core.RepresentationPrinter", RepresentationPrinter)


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, where pytest would give one for each place."""
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count} skipped: {reason}", yellow=True)


@pytest.fixture
def cases():
    if not (folder := os.environ.get("FLEETRULES_CASES")):
        pytest.skip("FLEETRULES_CASES does not name the folder of public test data")
    return Path(folder).resolve(strict=True)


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
