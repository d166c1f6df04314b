"""The command `solve`, which prints the solution and the grade of each puzzle in a file."""

from textwrap import indent
from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import Solution, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, remark, say, searching, worst
from fleetrules.wording import plural


def solve(
    file: Annotated[
        str, Argument(help="Text, JSON, puzz.link URLs, Boats IDs or .dzn; - for standard input.")
    ] = "-",
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    count: Annotated[bool, Option("--count", help="Count all of the solutions.")] = False,
    explain: Annotated[bool, Option("--explain", help="Print each step with its reason.")] = False,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Solve Solitaire Battleships (Bimaru), and give its grade if the solution is unique."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    statuses = set()
    with searching("solving", {"solution": None, "unknown": True} if as_json else None):
        solutions = rules.solve_each(o.source(file), count=count, explain=explain, timeout=timeout)
        for number, found in enumerate(solutions):
            status = (
                Status.UNDECIDED if found.unknown else Status.YES if found.solution else Status.NO
            )
            statuses.add(status)
            if as_json:
                emit(found.to_json())
            else:
                under = "its own fleet" if found.fleet else o.title(rules)
                title = f"# {found.file}:{found.line}, under {under}: {_verdict(found)}"
                # As comments, so that `check` reads the output with its steps too.
                steps = [indent(str(step), "# ") for step in found.steps or ()]
                grid = [str(found.solution)] if found.solution else []
                gap = [""] if number else []
                say("\n".join([*gap, title, *steps, *grid]))
            if found.note:
                remark(f"{found.file}:{found.line}: {o.with_advice(found.note)}")
    raise Exit(worst(statuses))


def _verdict(found: Solution) -> str:
    if not found.solution:
        return f"{'unknown' if found.unknown else 'no solution'}: {found.reason}"
    uniqueness = {True: "unique", False: "not unique", None: "unknown whether it is unique"}[
        found.unique
    ]
    lead = "solved" if found.solutions is None else plural(found.solutions, "solution")
    verdict = ", ".join(filter(None, [lead, uniqueness, found.difficulty]))
    return f"{verdict}: {found.reason}" if found.reason else verdict
