"""The command `sample`: random layouts or near misses, as text, JSON, a picture or an array."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from typer import Option

from fleetrules import Impossible, InputError, Marking, NearMiss, Rules, Samples, Undecided, limits
from fleetrules.cli import options as o
from fleetrules.cli.npy import CellNumbers, write_npy
from fleetrules.cli.output import emit, remark, searching, write
from fleetrules.wording import plural

Format = Literal["grid", "json", "svg", "npy"]
Labels = Literal["kind", "ship"]


def sample(
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    n: Annotated[int, Option("-n", metavar="N", min=0, max=10**18, help="How many.")] = 1,
    seed: o.Seed = None,
    form: Annotated[Format, Option("--format", help="How to print them.")] = "grid",
    ship: Annotated[
        str | None, Option("--ship", metavar="MARK", help="Write every ship with this mark.")
    ] = None,
    water: Annotated[
        str | None, Option("--water", metavar="MARK", help="Write water with this mark.")
    ] = None,
    labels: Annotated[
        Labels | None,
        Option("--labels", help="Write each ship as its kind's number or its own, from 1."),
    ] = None,
    unique: Annotated[bool, Option("--unique", help="No layout twice.")] = False,
    exact: o.Exact = False,
    any_: o.NotUniform = False,
    breaking: Annotated[
        str | None, Option("--breaking", metavar="RULE", help="Near misses that break this rule.")
    ] = None,
    given: o.Given = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    memory: o.Memory = limits.MEMORY >> 20,
    verbose: o.Verbose = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Draw valid layouts, exactly uniformly where that can be done in time; or near misses."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    form = "json" if as_json else form
    if form == "npy" and sys.stdout.isatty():
        raise InputError("npy is binary; send it to a file, as in `> boards.npy`")
    if breaking and given:
        raise InputError("--breaking does not go with --given")
    if breaking == "board" and form == "npy":
        raise InputError("grids of the wrong size cannot share an array with the others")
    if breaking and exact:
        raise InputError("near misses are never uniform, so --breaking does not go with --exact")
    if form == "svg" and (ship, water, labels) != (None, None, None):
        raise InputError("a picture has no marks, so svg takes no --ship, --water or --labels")
    marks: dict[str, Any] = {"ship": ship, "water": water, "labels": labels}
    numbers = CellNumbers()
    if form == "npy":
        numbers = CellNumbers.of(ship, water, has_labels=labels is not None)
        marks |= {
            "ship": None if numbers.ship is None else str(numbers.ship),
            "water": str(numbers.water),
        }
    marking = rules.marking(**marks)
    options: dict[str, Any] = {
        "unique": unique,
        "uniform": o.uniform(exact, any_),
        "timeout": timeout,
        "memory": memory << 20,
    }
    stream: Iterator[Any] = iter(())
    try:
        with _never_empty(form, rules), searching("sampling") as progress:
            known, under = o.given(given, rules)
            options |= {"given": known, "progress": progress}
            if breaking:
                stream = rules.near_misses(
                    breaking, n, seed, unique=unique, marking=marking, timeout=timeout
                )
            elif form == "npy":
                stream = rules.sample_arrays(n, seed, labels=marks["labels"], **options)
            else:
                stream = rules.samples(n, seed, **options)
            if form == "npy":
                write_npy(_arrays(stream, numbers), n, (rules.height, rules.width), numbers)
            else:
                _write_text(stream, form, n, rules, marking)
    except (Undecided, Impossible):
        if isinstance(stream, Samples) and stream.caveat:
            remark((f"the layouts so far are {_worded(stream)}", "dim"))
        raise
    if not isinstance(stream, Samples):
        remark((f"{plural(n, 'board')} breaking `{breaking}` under {under}, not uniform", "dim"))
    elif form == "grid" or stream.caveat:
        remark((f"{plural(n, 'layout')} under {under}, {_worded(stream)}", "dim"))


def _worded(samples: Samples[Any]) -> str:
    return f"not uniform but {samples.fairness}" if samples.caveat else samples.fairness


def _write_text(
    boards: Iterator[Any], form: Format, count: int, rules: Rules, marking: Marking
) -> None:
    """Print layouts in the marking's marks, or near misses, which have those marks already."""
    if form == "svg":
        for line in rules.sheet(boards, count):
            write(line)
    elif form == "json":
        for board in boards:
            if isinstance(boards, Samples):
                emit(marking.to_json(board) | boards.caveat)
            else:
                emit(board.to_json() | {"uniform": False})
    else:
        for number, text in enumerate(
            map(marking.text if isinstance(boards, Samples) else str, boards)
        ):
            write(f"\n{text}" if number else text)


def _arrays(stream: Iterator[Any], numbers: CellNumbers) -> Iterator[Any]:
    """Arrays to write, from sampled arrays or from near misses whose marks are numbers."""
    for item in stream:
        if isinstance(item, NearMiss):
            yield [[list(map(int, row.split() if " " in row else row)) for row in item.grid]]
        else:
            yield numbers.put_into(item)


@contextlib.contextmanager
def _never_empty(form: Format, rules: Rules) -> Iterator[None]:
    """The shell has made the file already, so a search that is stopped leaves one that loads."""
    try:
        yield
    except Undecided:
        if form == "npy" and sys.stdout.buffer.seekable() and not sys.stdout.buffer.tell():
            write_npy(iter(()), 0, (rules.height, rules.width), CellNumbers())
        raise
