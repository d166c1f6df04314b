"""Runs someone else's validator, which is a Python function or a command.

`Function` and `Command` have the same members, so `probe` treats them alike. A command runs without
a shell, with limits on its time and its output.
"""

import contextlib
import os
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, NamedTuple

from fleetrules.errors import InputError
from fleetrules.files import reporting
from fleetrules.wording import shorten

Rows = Sequence[str]
# The most output that is kept, so that a command which prints without end cannot fill the memory.
_OUTPUT_BYTES = 1 << 20
# Codeforces 100H promises no more in one input, so a correct program may have room for no more.
BOARDS_A_RUN = 10
# Lines of error output to show. Node and Java name the error near the top, and Python at the end.
_FIRST_LINES, _LAST_LINES = 6, 4
# In seconds. A far longer time limit would overflow the timers of some systems.
_LONGEST_WAIT = 1e6


class Verdict(NamedTuple):
    """A validator's answer for one board.

    `errors` is the error output that came with an exit status of 1. That status means "invalid",
    but a crash gives it too.
    """

    valid: bool
    errors: str = ""


def _grids(boards: Sequence[Rows]) -> str:
    return "\n".join("\n".join(rows) + "\n" for rows in boards)


def codeforces_input(boards: Sequence[Rows]) -> str:
    return f"{len(boards)}\n{_grids(boards)}"


def quoted(errors: str) -> str:
    """The first and last lines of a command's error output, laid out to end a sentence with."""
    lines = [shorten(line.rstrip(), 200) for line in errors.splitlines() if line.strip()]
    if len(lines) > _FIRST_LINES + _LAST_LINES:
        lines[_FIRST_LINES:-_LAST_LINES] = ["…"]
    if len(lines) == 1:
        return f": {lines[0].lstrip()}"
    return "\n    ".join([":", *lines]) if lines else ""


class Failure(Exception):
    """The validator gave no verdict."""

    def __init__(self, sort: Literal["crash", "hang", "garbled output"], reason: str) -> None:
        super().__init__(reason)
        self.sort = sort


@dataclass(frozen=True)
class Function:
    """A validator that is a Python function. It gets a board as a list of lists of 0 and 1."""

    call: Callable[[list[list[int]]], object]
    boards_a_run = 1

    def text(self, boards: Sequence[Rows]) -> str:
        return "\n".join(boards[0]) + "\n"

    def verdicts(self, boards: Sequence[Rows]) -> list[Verdict]:
        try:
            verdict = self.call([[int(cell == "*") for cell in row] for row in boards[0]])
            if verdict in (True, False):
                return [Verdict(bool(verdict))]
        except Exception as error:
            raise Failure("crash", f"it raised {type(error).__name__}: {error}") from None
        raise Failure("garbled output", f"it returned {shorten(repr(verdict))}, not True or False")


@dataclass(frozen=True)
class Command:
    """A validator that is a program. It gets boards on its standard input."""

    arguments: Sequence[str]
    time_limit: float
    # One board a run and the exit status as the verdict, in place of the Codeforces protocol.
    one_at_a_time: bool

    @property
    def boards_a_run(self) -> int:
        return 1 if self.one_at_a_time else BOARDS_A_RUN

    def text(self, boards: Sequence[Rows]) -> str:
        return _grids(boards) if self.one_at_a_time else codeforces_input(boards)

    def verdicts(self, boards: Sequence[Rows]) -> list[Verdict]:
        status, output, errors = self._run(self.text(boards))
        # Python ends with status 1 on an exception too.
        refused = self.one_at_a_time and status == 1 and "Traceback (most recent call" not in errors
        if len(output) >= _OUTPUT_BYTES:
            raise Failure("garbled output", "it printed more than 1 MiB")
        if status and not refused:
            how = f"signal {-status}" if status < 0 else f"exit status {status}"
            raise Failure("crash", f"it ended with {how}{quoted(errors)}")
        if self.one_at_a_time:
            return [Verdict(False, errors.strip()) if refused else Verdict(True)]
        words = output.upper().split()
        if len(words) != len(boards) or not {"YES", "NO"}.issuperset(words):
            found = f"`{shorten(' '.join(output.split()), 60)}`" if words else "nothing"
            raise Failure("garbled output", f"expected {len(boards)} of YES or NO, found {found}")
        return [Verdict(word == "YES") for word in words]

    def _run(self, text: str) -> tuple[int, str, str]:
        """Runs the command on this input, and returns its exit status, output and error output."""
        with reporting("write", Path("a temporary file")), tempfile.TemporaryFile() as stdin:
            stdin.write(text.encode())
            stdin.seek(0)
            try:
                process = subprocess.Popen(
                    self.arguments,
                    stdin=stdin,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    start_new_session=True,
                )
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", error)
                raise InputError(f"cannot run `{self.arguments[0]}`: {reason}") from None
        assert process.stdout and process.stderr
        output, errors = bytearray(), bytearray()
        readers = [
            threading.Thread(target=_drain, args=(pipe, kept), daemon=True)
            for pipe, kept in ((process.stdout, output), (process.stderr, errors))
        ]
        try:
            for reader in readers:
                reader.start()
            status = process.wait(self.time_limit)
        except subprocess.TimeoutExpired:
            if len(output) < _OUTPUT_BYTES:
                raise Failure("hang", f"it gave no answer in {self.time_limit:g} s") from None
            status = 0
        finally:
            _end(process)
        for reader in readers:
            reader.join(1)
        return status, output.decode("latin-1"), errors.decode(errors="replace")


def validator_of(
    validator: Callable[[list[list[int]]], object] | Sequence[str], time_limit: float, each: bool
) -> Function | Command:
    """The validator for the arguments of `Rules.probe`. Raises InputError if they are wrong."""
    if not callable(validator) and (isinstance(validator, str) or not validator):
        raise InputError("give a command as a list of its arguments")
    if not 0 < time_limit < _LONGEST_WAIT:
        raise InputError("the time limit must be above 0 and under a million seconds")
    return Function(validator) if callable(validator) else Command(validator, time_limit, each)


def _drain(pipe: IO[bytes], kept: bytearray) -> None:
    """Reads a pipe to its end, keeping the last part. A full pipe would stall the command."""
    with pipe:
        while data := os.read(pipe.fileno(), 1 << 16):
            kept += data
            del kept[:-_OUTPUT_BYTES]


def _end(process: subprocess.Popen[bytes]) -> None:
    """End the command, and anything that it started."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if hasattr(os, "killpg"):
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()
    process.wait()
