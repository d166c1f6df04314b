import contextlib
import sys
from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

from typer import Option

from fleetrules import Impossible, InputError, NearMiss, Rules, Samples, Undecided, limits
from fleetrules.cli import options as o
from fleetrules.cli.npy import write_npy
from fleetrules.cli.output import emit, remark, searching, write
from fleetrules.wording import plural


class Format(StrEnum):
    grid = "grid"
    json = "json"
    svg = "svg"
    npy = "npy"


def sample(
    ruleset: o.Ruleset = None,
    n: Annotated[int, Option("-n", metavar="N", min=0, max=10**18, help="How many.")] = 1,
    seed: o.Seed = None,
    form: Annotated[Format, Option("--format", help="How to print them.")] = Format.grid,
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
    rules = o.chosen(ruleset, settings, config)
    form = Format.json if as_json else form
    if form is Format.npy and sys.stdout.isatty():
        raise InputError("npy is binary; send it to a file, as in `> boards.npy`")
    if breaking and given:
        raise InputError("--breaking does not go with --given")
    if breaking == "board" and form is Format.npy:
        raise InputError("grids of the wrong size cannot share an array with the others")
    if breaking and exact:
        raise InputError("near misses are never uniform, so --breaking does not go with --exact")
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
            if breaking:
                stream = rules.near_misses(breaking, n, seed, unique=unique, timeout=timeout)
                _write(map(_array, stream) if form is Format.npy else stream, form, n, rules)
            else:
                draw = rules.sample_arrays if form is Format.npy else rules.samples
                stream = draw(n, seed, given=known, progress=progress, **options)
                _write(stream, form, n, rules)
    except (Undecided, Impossible):
        if isinstance(stream, Samples) and stream.caveat:
            remark((f"the layouts so far are {_worded(stream)}", "dim"))
        raise
    if not isinstance(stream, Samples):
        remark(
            (f"{plural(n, 'board')} breaking `{breaking}` under {rules.name}, not uniform", "dim")
        )
    elif form is Format.grid or stream.caveat:
        remark((f"{plural(n, 'layout')} under {under}, {_worded(stream)}", "dim"))


def _worded(samples: Samples[Any]) -> str:
    return f"not uniform but {samples.fairness}" if samples.caveat else samples.fairness


def _write(boards: Iterator[Any], form: Format, count: int, rules: Rules) -> None:
    if form is Format.npy:
        write_npy(boards, count, (rules.height, rules.width))
    elif form is Format.svg:
        for line in rules.sheet(boards, count):
            write(line)
    elif form is Format.json:
        for board in boards:
            emit(
                board.to_json()
                | (boards.caveat if isinstance(boards, Samples) else {"uniform": False})
            )
    else:
        for number, board in enumerate(boards):
            write(f"\n{board}" if number else str(board))


def _array(board: NearMiss) -> list[list[list[bool]]]:
    return [[[mark != "." for mark in row] for row in board.grid]]


@contextlib.contextmanager
def _never_empty(form: Format, rules: Rules) -> Iterator[None]:
    """The shell has made the file already, so a search that is stopped leaves one that loads."""
    try:
        yield
    except Undecided:
        if form is Format.npy and sys.stdout.buffer.seekable() and not sys.stdout.buffer.tell():
            write_npy(iter(()), 0, (rules.height, rules.width))
        raise
