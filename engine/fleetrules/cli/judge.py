"""`fleetrules judge`: answers the input of a programming contest's problem, in its format."""

import contextlib
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import write
from fleetrules.files import open_bytes

Protocol = Literal["codeforces", "codingame"]


def judge(
    protocol: Annotated[
        Protocol, Argument(help="It uses the ruleset of the same name, unless --rules swaps it.")
    ],
    file: Annotated[str, Argument(help="The input; - for standard input.")] = "-",
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Answer as Codeforces 100H or CodinGame's Battleship expects."""
    (rules,) = o.several([ruleset or protocol], settings, config, has_fixed_boards=True)
    rules, source = o.for_player(rules, player), o.source(file)
    with (
        open_bytes(source) if isinstance(source, Path) else contextlib.nullcontext(source) as stream
    ):
        for line in rules.judge(protocol, stream, timeout=timeout):
            write(line)
