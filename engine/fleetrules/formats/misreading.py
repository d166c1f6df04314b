"""Signs that rows of cells were never meant as a board, or not with these marks.

They are looked for only once a grid has failed its check, and they turn "invalid" into a refusal.
"""

import re
from collections import Counter
from itertools import chain
from string import ascii_uppercase

from fleetrules.formats.board import SHIP_FORMS, Board, Row
from fleetrules.formats.lines import are_marks
from fleetrules.formats.marks import Marks
from fleetrules.geometry.topology import Topology
from fleetrules.wording import plural, shorten

# From x and y alone, to a number, two ends and a length.
_PARTS_OF_A_LISTED_SHIP = range(2, 7)
_PUNCTUATION = frozenset(":!?()")
_SHIPS_NUMBER = re.compile(r"-?\d{1,3}")
# What is left of a list, a quotation or a measurement that was split as if it were a row.
_NO_MARK = re.compile(r"""[\[({"'].*[^\])}"']|[^\[({"'].*[\])}"']|-?\d+\.\d+""")


def expected(topology: Topology) -> str:
    size = f"{plural(topology.height, 'row')} of {plural(topology.width, 'cell')}"
    return f"{size}, with `.` for water; or {SHIP_FORMS}"


def refuse_misread_list(board: Board) -> None:
    """Shots, or the cells of all ships, are listed just as a fleet of one-cell ships would be."""
    ships = board.ships or ()
    names = [":".join(ship.cells) for ship in ships if not (ship.kind or ship.length)]
    if len(names) == len(ships) > 0 and not any(":" in name for name in names):
        raise board.error(f"these are single cells, not ships; {SHIP_FORMS}")


def refuse_misread(board: Board, topology: Topology, marks: Marks) -> None:
    width, height = len(board.rows[0]), len(board.rows)
    if width != topology.width and _are_coordinates(board):
        raise board.error(
            f"this is no grid of {topology.width}×{topology.height}. If it lists ships by bare "
            f"numbers, programs differ in their order and origin; {SHIP_FORMS}"
        )
    has_size = (width, height) == (topology.width, topology.height)
    for number, row in enumerate(board.rows):
        long = [cell for cell in row if len(cell) > 1 and not _SHIPS_NUMBER.fullmatch(cell)]
        if any(map(_NO_MARK.fullmatch, long)) if has_size else long:
            raise board.error(
                f"`{shorten(' '.join(row))}` is neither a row of "
                f"{plural(topology.width, 'mark')} nor a title; write one row to a line, and "
                "start comments with `# `",
                number,
            )
    flat = list(chain.from_iterable(board.rows))
    cells = Counter(flat)
    if board.written and marks.wet.isdisjoint(cells) and width == topology.width:
        commonest = shorten(cells.most_common(1)[0][0])
        remedy = (
            f"if `{commonest}` is water, say so with --water or `water:` in the rules"
            if len(commonest) == 1
            else f"if `{commonest}` is water, write `.` for it"
        )
        raise board.error(f"this grid has no water, which is written `{marks.water}`; {remedy}")
    # Numbers and addresses have both `.` and `0`, but a grid has one way to write water.
    known = {*marks.wet, *marks.hit, *ascii_uppercase, "#"}
    is_text = cells.keys() >= {".", "0"} or not cells.keys().isdisjoint(_PUNCTUATION)
    is_dry = board.written and marks.wet.isdisjoint(cells)
    is_blank_line = height == 1 and marks.wet.issuperset(cells)
    if not has_size and (is_text or is_dry or is_blank_line or not are_marks(flat, known)):
        raise board.error(f"this is no board; expected {expected(topology)}")


def _are_coordinates(board: Board) -> bool:
    """Short rows of separate cells, each with two numbers, some of which are more than a 0 or 1."""

    def numbers(row: Row) -> list[str]:
        return [] if isinstance(row, str) else [c for c in row if c.isdecimal() or not c]

    return (
        len(board.rows[0]) in _PARTS_OF_A_LISTED_SHIP
        and all(len(numbers(row)) >= 2 for row in board.rows)
        and any(n not in ("", "0", "1") for row in board.rows for n in numbers(row))
    )
