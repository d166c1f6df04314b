from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import Solution, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say, searching, worst
from fleetrules.wording import plural


def solve(
    file: Annotated[
        str, Argument(help="Puzzles as text or JSON Lines; - for standard input.")
    ] = "-",
    ruleset: o.Ruleset = None,
    count: Annotated[bool, Option("--count", help="Count all of the solutions.")] = False,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Solve Solitaire Battleships (Bimaru), and say whether the solution is unique."""
    rules = o.chosen(ruleset, settings, config)
    statuses = set()
    with searching("solving", {"solution": None, "unknown": True} if as_json else None):
        solutions = rules.solve_each(o.source(file), count=count, timeout=timeout)
        for number, found in enumerate(solutions):
            status = (
                Status.UNDECIDED if found.unknown else Status.YES if found.solution else Status.NO
            )
            statuses.add(status)
            if as_json:
                emit(found.to_json())
            else:
                under = "its own fleet" if found.fleet else rules.name
                title = f"# {found.file}:{found.line}, under {under}: {_verdict(found)}"
                say("\n" * bool(number) + title + (f"\n{found.solution}" if found.solution else ""))
    raise Exit(worst(statuses))


def _verdict(found: Solution) -> str:
    if not found.solution:
        return f"{'unknown' if found.unknown else 'no solution'}: {found.reason}"
    uniqueness = {True: "unique", False: "not unique", None: "unknown whether it is unique"}[
        found.unique
    ]
    if found.solutions is not None:
        return f"{plural(found.solutions, 'solution')}, {uniqueness}"
    return f"solved, {uniqueness}" + f": {found.reason}" * bool(found.reason)
