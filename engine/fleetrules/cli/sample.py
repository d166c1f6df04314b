import contextlib
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import chain, islice
from typing import Annotated, Any, TypeVar

from typer import Option

from fleetrules import limits
from fleetrules.check.layout import Layout, drawing_of, drawn_kinds
from fleetrules.cli import options as o
from fleetrules.cli.output import emit, remark, say, searching
from fleetrules.errors import InputError, Undecided
from fleetrules.geometry.topology import Topology
from fleetrules.model.ruleset import Kind
from fleetrules.pictures import sheets
from fleetrules.wording import plural

T = TypeVar("T")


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
    any_: o.NotUniform = False,
    breaking: Annotated[
        str | None, Option("--breaking", metavar="RULE", help="Near misses that break this rule.")
    ] = None,
    given: o.Given = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    memory: o.Memory = limits.MEMORY >> 20,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Draw valid layouts, exactly uniformly; or near misses."""
    rules = o.chosen(ruleset, settings, config)
    form = Format.json if as_json else form
    if form is Format.npy and sys.stdout.isatty():
        raise InputError("npy is binary; send it to a file, as in `> boards.npy`")
    if breaking and given:
        raise InputError("--breaking does not go with --given")
    if breaking == "board" and form is Format.npy:
        raise InputError("grids of the wrong size cannot share an array with the others")
    uniform = not (any_ or breaking)
    with _never_empty(form, rules._compiled.topology), searching("sampling") as progress:
        boards: Iterator[Any]
        if breaking:
            compiled = rules._compiled
            boards = rules.near_misses(breaking, n, seed, unique=unique, timeout=timeout)
            arrays: Iterator[Any] = ([[[m != "." for m in row] for row in b.grid]] for b in boards)
        else:
            drawing = rules._batches(
                n, seed, o.given(given), unique, uniform, timeout, memory << 20, progress
            )
            compiled, boards, arrays = drawing.problem.compiled, drawing.layouts(), drawing.boards()
        if form is Format.npy:
            _write_npy(_begun(arrays), n, compiled.topology)
        elif form is Format.svg:
            drawings = (_drawing(board, compiled.kinds) for board in boards)
            for part in sheets.boards(
                compiled.labels, compiled.ruleset.land, drawings, n, rules.name
            ):
                say(part)
        elif form is Format.json:
            for board in boards:
                emit(board.to_json() if uniform else board.to_json() | {"uniform": False})
        else:
            for number, drawn in enumerate(boards):
                say("\n" * bool(number) + str(drawn))
    if form is Format.grid or not uniform:
        what = plural(n, "board") + f" breaking `{breaking}`" if breaking else plural(n, "layout")
        remark((f"{what} under {rules.name}, {'uniform' if uniform else 'not uniform'}", "dim"))


def _drawing(board: Any, kinds: Sequence[Kind]) -> sheets.Drawing:
    if isinstance(board, Layout):
        return drawing_of(board)
    at_fault = {cell: None for violation in board.violations for cell in violation.cells}
    return sheets.Drawing(board.grid, at_fault, board.fault, drawn_kinds(kinds, board.ships))


def _begun(items: Iterator[T]) -> Iterator[T]:
    """Get the first item now, so that a search that fails leaves no header behind."""
    return chain(list(islice(items, 1)), items)


@contextlib.contextmanager
def _never_empty(form: Format, topology: Topology) -> Iterator[None]:
    """The shell has made the file already, so a search that is stopped leaves one that loads."""
    try:
        yield
    except Undecided:
        if form is Format.npy and sys.stdout.buffer.seekable() and not sys.stdout.buffer.tell():
            _write_npy_header(0, topology)
        raise


def _write_npy_header(boards: int, topology: Topology) -> None:
    """numpy pads it to the same length for any number of boards."""
    from numpy.lib.format import write_array_header_1_0

    header = {
        "descr": "|u1",
        "fortran_order": False,
        "shape": (boards, topology.height, topology.width),
    }
    write_array_header_1_0(sys.stdout.buffer, header)


def _write_npy(parts: Iterable[Any], count: int, topology: Topology) -> None:
    import numpy as np

    stream, written = sys.stdout.buffer, 0
    start = stream.tell() if stream.seekable() else None
    try:
        _write_npy_header(count, topology)
        for part in parts:
            stream.write(np.ascontiguousarray(part, np.uint8).data)
            written += len(part)
    finally:
        if written < count and start is not None:
            stream.seek(start)
            _write_npy_header(written, topology)
            stream.seek(0, os.SEEK_END)
