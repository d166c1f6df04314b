"""The entry point: the commands, and what errors and signals turn into."""

import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

from typer import Exit, Option, Typer

from fleetrules.cli import rules
from fleetrules.cli.check import check
from fleetrules.cli.count import count
from fleetrules.cli.diff import diff
from fleetrules.cli.enumerate import enumerate_
from fleetrules.cli.fmt import fmt
from fleetrules.cli.heatmap import heatmap
from fleetrules.cli.judge import judge
from fleetrules.cli.lint import lint
from fleetrules.cli.output import Status, complain, remark, say
from fleetrules.cli.play import play
from fleetrules.cli.probe import probe
from fleetrules.cli.prove import prove
from fleetrules.cli.puzzle import puzzle
from fleetrules.cli.replay import replay
from fleetrules.cli.sample import sample
from fleetrules.cli.serve import serve
from fleetrules.cli.shoot import shoot
from fleetrules.cli.simulate import simulate
from fleetrules.cli.solve import solve
from fleetrules.cli.test import test
from fleetrules.errors import FleetrulesError, Impossible, Undecided

_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Boards": [check, shoot, judge, sample, enumerate_, count, heatmap, probe],
    "Rules": [test, fmt, lint, prove, diff, serve],
    "Games and puzzles": [play, replay, simulate, solve, puzzle],
}

app = Typer(
    help="A rules engine for Battleship: describe a variant in a short file, then ask about it.",
    epilog="Exit status: 0 yes, 1 no, 2 wrong input, 3 undecided.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(_command)
app.add_typer(rules.app, name="rules", rich_help_panel="Rules")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"fleetrules {version('fleetrules')}")
        raise Exit


@app.callback()
def _top(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def run(arguments: Sequence[str] | None = None) -> int:
    try:
        try:
            app(arguments, prog_name="fleetrules")
        finally:
            sys.stdout.flush()
    except SystemExit as end:
        return int(end.code or 0)
    except Impossible as error:
        remark(str(error))
        return Status.NO
    except (Undecided, MemoryError) as error:
        remark(("unknown: ", "yellow"), str(error) or "the memory ran out")
        return Status.UNDECIDED
    except FleetrulesError as error:
        complain(error)
        return Status.WRONG
    except OSError as error:
        # Such as a full disk. The exit status must not pass for a verdict.
        say(("error: ", "bold red"), str(error), stderr=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.WRONG
    return Status.YES


def main() -> None:
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for stream in (sys.stdout, sys.stderr):
        # Whatever is printed must read back, and files are read as UTF-8.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    sys.exit(run())
