"""Printing for all commands: lines, errors, JSON and the progress bar; and the exit statuses.

Everything that reaches the terminal passes through here. Control characters are spelt out and
Rich's markup is off, so users' text cannot drive the terminal.
"""

import contextlib
import json
import logging
import sys
import threading
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from typing import TYPE_CHECKING, Any

from fleetrules import Undecided
from fleetrules.budget import Progress
from fleetrules.signals import interruptible
from fleetrules.wording import printable

if TYPE_CHECKING:
    from rich.console import Console

# Text, or text with a Rich style.
Piece = str | tuple[str, str]
# The progress bar appears after this long without output, so quick commands never show it.
_QUIET_SECONDS = 1.0


class Status(IntEnum):
    """The exit status of a command. `WRONG` means wrong input."""

    YES = 0
    NO = 1
    WRONG = 2
    UNDECIDED = 3


def worst(statuses: set[Status]) -> Status:
    """The status for several answers. Wrong input outweighs "no", which outweighs "undecided"."""
    order = (Status.WRONG, Status.NO, Status.UNDECIDED)
    return next((status for status in order if status in statuses), Status.YES)


@cache
def _console(stderr: bool) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, soft_wrap=True, highlight=False, markup=False, emoji=False)


def say(*pieces: Piece, stderr: bool = False) -> None:
    """Print a line for people. Control characters are spelt out, as logs end up on screens too."""
    stream = sys.stderr if stderr else sys.stdout
    parts = [(printable(p), "") if isinstance(p, str) else (printable(p[0]), p[1]) for p in pieces]
    if stream.isatty():
        from rich.text import Text

        if bar := _Bar.current:
            bar.hide()
        _console(stderr).print(Text.assemble(*parts))
    else:
        stream.write("".join([text for text, _ in parts]) + "\n")


def write(text: str) -> None:
    """Print data, such as a rule file or a board: as it is, unless it goes to a terminal."""
    if sys.stdout.isatty():
        say(text)
    else:
        sys.stdout.write(text + "\n")


def remark(*pieces: Piece) -> None:
    """Print a line on standard error, after all that has been printed so far."""
    sys.stdout.flush()
    say(*pieces, stderr=True)


def complain(error: object) -> None:
    """Print an error on standard error. A rule file's error has a message for each mistake."""
    for part in getattr(error, "diagnostics", [error]):
        remark(("error: ", "bold red"), str(part))


def json_line(data: dict[str, Any]) -> str:
    """One line of JSON, with no control character in it."""
    text = json.dumps(data, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(data)


def emit(data: dict[str, Any]) -> None:
    """Print one line of JSON."""
    say(json_line(data))


class _Remarks(logging.Handler):
    """A log handler that prints each record on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        remark((record.getMessage(), "dim"))


@contextlib.contextmanager
def telling_attempts() -> Iterator[None]:
    """For `--verbose`: print what the library logs about each engine that it tries."""
    logger, handler = logging.getLogger("fleetrules.search"), _Remarks()
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


class _Bar:
    """A progress bar that appears on a terminal after a second without output."""

    current: "_Bar | None" = None

    def __init__(self, title: str) -> None:
        from rich import progress

        self._display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=_console(True),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._display.add_task(printable(title), total=None)
        self._lock, self._ended = threading.Lock(), threading.Event()
        self._was_quiet = True
        threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        while not self._ended.wait(_QUIET_SECONDS):
            with self._lock:
                if self._was_quiet and not self._ended.is_set():
                    self._display.start()
                self._was_quiet = True

    def update(self, fraction: float) -> None:
        self._display.update(self._task, total=1, completed=min(fraction, 0.99))

    def hide(self, for_good: bool = False) -> None:
        with self._lock:
            self._was_quiet = False
            if for_good:
                self._ended.set()
            if self._display.live.is_started:
                self._display.stop()


@contextlib.contextmanager
def working(title: str) -> Iterator[Progress | None]:
    """Show a progress bar on a terminal while the block runs. Gives the function that moves it."""
    if not sys.stderr.isatty():
        yield None
        return
    _Bar.current = bar = _Bar(title)
    try:
        yield bar.update
    finally:
        _Bar.current = None
        bar.hide(for_good=True)


@contextlib.contextmanager
def searching(title: str, unknown: dict[str, Any] | None = None) -> Iterator[Progress | None]:
    """Like `working`, but Ctrl-C ends the block as a time-out does, by raising Undecided.

    `unknown` is the JSON to print if the search ends in either way. It gains the `reason`.
    """
    try:
        with interruptible("SIGINT"), working(title) as progress:
            yield progress
    except (KeyboardInterrupt, Undecided) as stop:
        reason = str(stop) or "interrupted"
        if unknown is not None:
            emit(unknown | {"reason": reason})
        raise Undecided(reason) from None
