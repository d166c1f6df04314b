"""The entry point of the command line. It lists the commands, and turns errors into statuses."""

import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

from typer import Exit, Option, Typer

from fleetrules import FleetrulesError, Impossible, NotUniformWarning, Undecided
from fleetrules.cli.output import Status, complain, remark, say
from fleetrules.cli.typer_classes import Command, Group

_ABOUT = "A rules engine for Battleship: describe a variant in a short file, then ask about it."
# The commands, under their headings in `--help`. Each has a module of its name, which holds a
# function of that name or else a group of commands called `app`.
_PANELS = {
    "Check boards and shots": ["check", "spots", "shoot", "judge"],
    "Count and sample fleets": ["count", "heatmap", "sample", "enumerate"],
    "Write rules": ["test", "fmt", "lint", "prove", "diff", "rules"],
    "Test another validator": ["probe", "suite"],
    "Puzzles": ["solve", "puzzle"],
    "Games": ["play", "replay", "simulate"],
    "The web and editors": ["serve", "site", "lsp"],
}
_PANEL_OF = {name: panel for panel, names in _PANELS.items() for name in names}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        say(f"fleetrules {version('fleetrules')}")
        raise Exit


def _top(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def app_for(arguments: Sequence[str]) -> Typer:
    """The Typer app for these arguments.

    If they start with a command, the app has only that one, since importing all slows the start.
    """
    app = Typer(
        help=_ABOUT,
        epilog="Exit status: 0 yes, 1 no, 2 wrong input, 3 undecided.",
        no_args_is_help=True,
        cls=Group,
        callback=_top,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    starts_with_command = bool(arguments) and arguments[0] in _PANEL_OF
    for name in arguments[:1] if starts_with_command else _PANEL_OF:
        module, panel = import_module(f"fleetrules.cli.{name}"), _PANEL_OF[name]
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, rich_help_panel=panel)
        else:
            app.command(name, cls=Command, rich_help_panel=panel)(getattr(module, name))
    return app


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs the command line, and returns its exit status."""
    app = app_for(sys.argv[1:] if arguments is None else arguments)
    try:
        try:
            # The commands say in their own words when a sample is not uniform.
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
