from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from fleetrules import limits
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, say, searching
from fleetrules.files import write_atomically


class Format(StrEnum):
    text = "text"
    json = "json"
    svg = "svg"


def puzzle(
    ruleset: o.Ruleset = None,
    seed: o.Seed = None,
    form: Annotated[Format, Option("--format", help="How to print it.")] = Format.text,
    solution: Annotated[
        Path | None,
        Option(
            "--solution", metavar="FILE", help="Write the solution here; as SVG if it ends in .svg."
        ),
    ] = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Make a Solitaire puzzle with exactly one solution and no hint to spare."""
    rules = o.chosen(ruleset, settings, config)
    with searching("making a puzzle"):
        made = rules.puzzle(seed, timeout=timeout)
    if solution:
        text = made.solution.to_svg() if solution.suffix == ".svg" else str(made.solution)
        write_atomically(solution, text + "\n")
    if as_json or form is Format.json:
        emit(made.to_json())
    elif form is Format.svg:
        say(made.to_svg())
    else:
        say(str(made))
        remark((f"a puzzle under {rules.name}, with one solution", "dim"))
