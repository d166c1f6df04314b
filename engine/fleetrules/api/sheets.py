"""The work behind `Rules.sheet`: turns layouts and near misses into one SVG picture."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from fleetrules.check.layout import Layout, drawing_of, drawn_kinds
from fleetrules.compile.compiled import Compiled
from fleetrules.errors import InputError
from fleetrules.layouts.near_misses import NearMiss
from fleetrules.pictures import sheets


def sheet(
    compiled: Compiled, boards: Iterable[Layout | NearMiss], count: int | None
) -> Iterator[str]:
    if count is None:
        boards = list(boards)
        count = len(boards)
    if count < 0:
        raise InputError(f"cannot draw {count} boards")
    heading, boards = compiled.ruleset.title, islice(boards, count)
    first = list(islice(boards, 1))
    # A partly known board may have brought a size and a fleet of its own.
    if first and isinstance(first[0], Layout):
        compiled = first[0]._compiled
    drawings = (_drawing(board, compiled) for board in chain(first, boards))
    return sheets.boards(compiled.labels, compiled.ruleset.land, drawings, count, heading)


def _drawing(board: Layout | NearMiss, compiled: Compiled) -> sheets.Drawing:
    if isinstance(board, Layout):
        return drawing_of(board)
    if not isinstance(board, NearMiss):
        raise InputError("a sheet takes layouts and near misses; `layout(board)` makes a layout")
    faulty = dict.fromkeys(cell for violation in board.violations for cell in violation.cells)
    return sheets.Drawing(board.grid, faulty, board.fault, drawn_kinds(compiled.kinds, board.ships))
