"""The entry point of the `fleetrules` command. It sets up the process and runs cli/main.py.

It also sees to the exit status. Python ends with status 1 on an exception, but for this command 1
means "no". So any failure that the command does not turn into a status itself, from a full disk to
a broken installation, is caught here and ends with 2.
"""

import contextlib
import gc
import io
import os
import signal
import sys

_FAILED = 2


def main() -> None:
    try:
        _prepare_streams()
        status = _run()
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except BaseException as error:
        _report_failure(error)
        status = _FAILED
    # Collecting a large board's placements on the way out would overrun a time-out by a second.
    gc.freeze()
    sys.exit(status)


def _prepare_streams() -> None:
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115 - it lasts as long as the process
    if sys.stdout is None:
        raise OSError("standard output is closed")
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        # Whatever is printed must read back, and files are read as UTF-8. Arguments need not be.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _run() -> int:
    # Ctrl-C during the imports would otherwise print a traceback.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Imports make many objects and no garbage, so collecting would only slow the start.
    gc.disable()
    from fleetrules.cli.main import run
    from fleetrules.signals import interruptible

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGINT, handler)
    with interruptible("SIGINT"):
        return run()


def _report_failure(error: BaseException) -> None:
    """Print what went wrong, if standard error can still be written."""
    import traceback

    from fleetrules.wording import printable, shorten

    if sys.flags.dev_mode:
        message = "".join(traceback.format_exception(error))
    elif isinstance(error, OSError):
        message = str(error)
    else:
        message = (
            f"fleetrules failed unexpectedly, with {shorten(repr(error), 200)}; "
            "set PYTHONDEVMODE=1 to see where"
        )
    with contextlib.suppress(OSError):
        print(f"error: {printable(message)}", file=sys.stderr, flush=True)
    # Python flushes both streams as it ends, and would fail again on what they still hold.
    for descriptor in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


if __name__ == "__main__":
    main()
