"""Why a grid is invalid whose marks tell the ships apart, but for the cells that were hit.

A hit cell has lost its mark. It belongs to a ship beside it, or to a wreck that has no mark left.
Each patch of hits in turn gets the owners that keep the marks in the fewest parts, and of those
the ones that leave the fewest reasons against the board. Ties go to fewer wrecks, and then to
fewer faults of shape.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, product
from math import inf

from fleetrules.check.interchangeable_kinds import Pool
from fleetrules.check.marked_ships import violations_by_marks
from fleetrules.check.repair_search import blobs
from fleetrules.check.report import Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import bits

# So that an explanation stays quick: the ways to share out one patch cell by cell, and the ship
# cells of all the readings that are compared.
_WAYS_FOR_A_PATCH, _CELLS_READ = 64, 4_000

# The cells of a patch, in pieces that each have a mark.
_Sharing = tuple[tuple[str, int], ...]


def violations_with_hits(
    compiled: Compiled, pools: Sequence[Pool], board: Marked
) -> list[Violation]:
    """The reasons against the best reading. None come if the ships stay open or it takes long."""
    patches = blobs(compiled, Marked(board.hit).plain(), board.hit)
    options = [_sharings(compiled, board, patch) for patch in patches]
    if sum(map(len, options)) * board.occupied.bit_count() > _CELLS_READ:
        return []

    def shared_out(sharings: Sequence[_Sharing]) -> Marked:
        places = dict(board.groups)
        for mark, cells in chain.from_iterable(sharings):
            places[mark] = places.get(mark, 0) | cells
        return replace(board, groups=tuple(places.items()), hit=0)

    def badness(sharings: Sequence[_Sharing]) -> tuple[float, ...]:
        marked = shared_out(sharings)
        parts = blobs(compiled, marked, marked.occupied, diagonally=True)
        with_a_mark = sum(1 for part in parts if part & ~board.hit)
        found = violations_by_marks(compiled, pools, marked)
        misshapen = sum(each.code == "shape" for each in found)
        return with_a_mark, len(found) or inf, len(parts), misshapen

    chosen = [sharings[0] for sharings in options]
    # A patch is first judged beside mere guesses at the later ones, so each has a second turn.
    for number, sharings in [*enumerate(options)] * 2:
        trials = ([*chosen[:number], each, *chosen[number + 1 :]] for each in sharings)
        chosen = min(trials, key=badness)
    return violations_by_marks(compiled, pools, shared_out(chosen))


def _sharings(compiled: Compiled, board: Marked, patch: int) -> list[_Sharing]:
    """The ways to give marks to a patch of hits, the likeliest first."""

    def beside(diagonally: bool) -> list[str]:
        joined = compiled.topology.component
        return [m for m, place in board.groups if joined(patch, patch | place, diagonally) != patch]

    # No grid has a mark with a comma.
    wreck = f",{patch:x}"
    owners = list(dict.fromkeys([*beside(False), wreck, *beside(True)]))
    whole: list[_Sharing] = [((mark, patch),) for mark in owners]
    cells = [1 << cell for cell in bits(patch)]
    if len(owners) ** len(cells) > _WAYS_FOR_A_PATCH:
        return whole
    mixed = (marks for marks in product(owners, repeat=len(cells)) if len(set(marks)) > 1)
    return whole + [tuple(zip(marks, cells, strict=True)) for marks in mixed]
