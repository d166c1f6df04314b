"""The command's handling of Ctrl-C and SIGTERM.

Python raises a signal handler's exception wherever the main thread happens to be, and not every
place passes it on. A bare `except` swallows it, as one in the import of `numpy.random` does, and so
does a finalizer. Python 3.11 wraps it in a `RuntimeError` while it makes a class. At the edge of a
`with` on a `threading.Condition`, which every future has, it leaves the lock held for ever.
"""

import contextlib
import signal
import sys
import threading
from collections.abc import Iterator
from types import FrameType
from typing import Any

# How soon an interrupt that has had no effect is raised again.
_REPEAT_SECONDS = 0.1
# An exception in one of these may come after the lock is taken, or before it is released.
_LOCKING = (threading.Condition.__enter__.__code__, threading.Condition.__exit__.__code__)


class Interrupt(KeyboardInterrupt):
    """A signal has asked the process to stop."""

    def __init__(self, number: int) -> None:
        super().__init__()
        # The exit status that a shell gives a process which this signal has killed.
        self.status = 128 + number


@contextlib.contextmanager
def handling(name: str, handler: Any) -> Iterator[None]:
    """Gives a signal another handler for the block, if this system has the signal."""
    number = getattr(signal, name, None)
    before = signal.signal(number, handler) if number else None
    try:
        yield
    finally:
        if number:
            signal.signal(number, before)


@contextlib.contextmanager
def interruptible(*names: str) -> Iterator[None]:
    """A block that ends with an `Interrupt` if one of these signals comes, wherever it comes.

    A timer raises the exception again until it gets out, but leaves alone the clean-up that it has
    set off. Windows has no such timer, so there a lost interrupt waits for the next, or for the
    block's end. A signal that the process was told to ignore stays ignored.
    """
    arrived: list[int] = []

    def on_signal(number: int, frame: FrameType | None) -> None:
        arrived.append(number)
        if len(arrived) == 1:
            undo.enter_context(_repeating(on_timer))
        interrupt(frame)

    def on_timer(_: int, frame: FrameType | None) -> None:
        if not _stems_from_interrupt(sys.exception()):
            interrupt(frame)

    def interrupt(frame: FrameType | None) -> None:
        if not (frame and frame.f_code in _LOCKING):
            raise Interrupt(arrived[0])

    with contextlib.ExitStack() as undo:
        for name in names:
            if signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
                undo.enter_context(handling(name, on_signal))
        try:
            yield
        finally:
            if arrived:
                raise Interrupt(arrived[0])


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """A block during which Ctrl-C and SIGTERM wait. They take effect as it ends."""
    arrived: list[int] = []

    def note(number: int, _: FrameType | None) -> None:
        arrived.append(number)

    try:
        with handling("SIGINT", note), handling("SIGTERM", note):
            yield
    finally:
        for number in arrived:
            signal.raise_signal(number)


@contextlib.contextmanager
def _repeating(on_timer: Any) -> Iterator[None]:
    """Calls the handler again and again. Python does not print an interrupt that it has to drop."""
    if sys.platform == "win32":
        yield
        return
    report = sys.unraisablehook
    with handling("SIGALRM", on_timer):
        sys.unraisablehook = lambda lost: _stems_from_interrupt(lost.exc_value) or report(lost)
        signal.setitimer(signal.ITIMER_REAL, _REPEAT_SECONDS, _REPEAT_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            sys.unraisablehook = report


def _stems_from_interrupt(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, Interrupt):
        error = error.__context__
    return error is not None
