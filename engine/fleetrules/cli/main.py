"""The commands, and the exit statuses that their errors turn into."""

import sys
import warnings
from collections.abc import Callable, Sequence
from typing import Annotated

from typer import Exit, Option, Typer

from fleetrules import FleetrulesError, Impossible, NotUniformWarning, Undecided
from fleetrules.cli import rules
from fleetrules.cli.check import check
from fleetrules.cli.count import count
from fleetrules.cli.diff import diff
from fleetrules.cli.enumerate import enumerate_
from fleetrules.cli.fmt import fmt
from fleetrules.cli.heatmap import heatmap
from fleetrules.cli.help import Command, Group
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

_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Boards": [check, shoot, judge, sample, enumerate_, count, heatmap, probe],
    "Rules": [test, fmt, lint, prove, diff, serve],
    "Games and puzzles": [play, replay, simulate, solve, puzzle],
}

app = Typer(
    help="A rules engine for Battleship: describe a variant in a short file, then ask about it.",
    epilog="Exit status: 0 yes, 1 no, 2 wrong input, 3 undecided.",
    no_args_is_help=True,
    cls=Group,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(_command.__name__.rstrip("_"), cls=Command, rich_help_panel=_panel)(_command)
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
            # The commands say that in their own words.
            with warnings.catch_warnings(action="ignore", category=NotUniformWarning):
                # On Windows, Typer would turn the mark in `--hit "*"` into the names of files.
                app(arguments, prog_name="fleetrules", windows_expand_args=False)
        finally:
            sys.stdout.flush()
    except SystemExit as end:
        # Typer and Rich give up with a bare 1, which must not pass for a command's "no".
        is_foreign = end.code == 1 and end.code is not Status.NO
        return Status.WRONG if is_foreign else int(end.code or 0)
    except Impossible as error:
        remark(str(error))
        return Status.NO
    except (Undecided, MemoryError) as error:
        remark(("unknown: ", "yellow"), str(error) or "the memory ran out")
        return Status.UNDECIDED
    except FleetrulesError as error:
        complain(error)
        return Status.WRONG
    return Status.YES
