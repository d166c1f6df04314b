import contextlib
import os
import sys
from collections.abc import Iterator
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated, Any

from typer import Option

from fleetrules import Impossible, InputError, NearMiss, Rules, Samples, Undecided, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, say, searching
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
        _write_npy(boards, count, rules)
    elif form is Format.svg:
        for line in rules.sheet(boards, count):
            say(line)
    elif form is Format.json:
        for board in boards:
            emit(
                board.to_json()
                | (boards.caveat if isinstance(boards, Samples) else {"uniform": False})
            )
    else:
        for number, board in enumerate(boards):
            say("\n" * bool(number) + str(board))


def _array(board: NearMiss) -> list[list[list[bool]]]:
    return [[[mark != "." for mark in row] for row in board.grid]]


@contextlib.contextmanager
def _never_empty(form: Format, rules: Rules) -> Iterator[None]:
    """The shell has made the file already, so a search that is stopped leaves one that loads."""
    try:
        yield
    except Undecided:
        if form is Format.npy and sys.stdout.buffer.seekable() and not sys.stdout.buffer.tell():
            _write_npy_header(0, rules.height, rules.width)
        raise


def _write_npy_header(*shape: int) -> None:
    """numpy pads it to the same length for any number of boards."""
    from numpy.lib.format import write_array_header_1_0

    header = {"descr": "|u1", "fortran_order": False, "shape": shape}
    write_array_header_1_0(sys.stdout.buffer, header)


def _write_npy(parts: Iterator[Any], count: int, rules: Rules) -> None:
    import numpy as np

    # The first is got at once, so that a search that fails leaves no header behind.
    first = list(islice(parts, 1))
    # A partly known board may have brought a size of its own.
    size = np.shape(first[0])[1:] if first else (rules.height, rules.width)
    stream, written = sys.stdout.buffer, 0
    start = stream.tell() if stream.seekable() else None
    try:
        _write_npy_header(count, *size)
        for part in chain(first, parts):
            stream.write(np.ascontiguousarray(part, np.uint8).data)
            written += len(part)
    finally:
        if written < count and start is not None:
            stream.seek(start)
            _write_npy_header(written, *size)
            stream.seek(0, os.SEEK_END)
