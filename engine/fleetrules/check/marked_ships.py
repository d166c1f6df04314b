"""The ships of a grid whose marks tell them apart.

Marks do that if each stands for one ship, as letters do, or for the ships of one sort, as sizes
and initials do. Any other grid leaves its ships open, and explain.py looks for the likeliest.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from fleetrules import limits
from fleetrules.check.cover import Cover
from fleetrules.check.interchangeable_kinds import Pool
from fleetrules.check.known_ships import KnownShip, violations_of_ships
from fleetrules.check.repair_search import blobs
from fleetrules.check.report import Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.formats.board import Marked

# The usual mark for a cell of any ship at all.
_ANY_SHIP = "#"
_SIZE = re.compile("[1-9][0-9]{0,3}")


def may_tell_ships_apart(board: Marked) -> bool:
    """Whether the board has several marks, and none that is usual for any ship at all."""
    free_marks = {mark for mark, _ in board.groups if mark not in (board.kinds or {})}
    return len(board.groups) > 1 and _ANY_SHIP not in free_marks


def violations_by_marks(
    compiled: Compiled, pools: Sequence[Pool], board: Marked
) -> list[Violation]:
    """The reasons against a board without hits. There are none if its marks leave ships open."""
    ships = _marked_ships(compiled, pools, board)
    return violations_of_ships(compiled, pools, ships) if ships else []


def _marked_ships(
    compiled: Compiled, pools: Sequence[Pool], board: Marked
) -> list[KnownShip] | None:
    kind_of, every_kind = board.kinds or {}, range(len(compiled.kinds))
    shown = {mark: _shown(compiled, place, every_kind) for mark, place in board.groups}
    if sum(map(len, shown.values())) > limits.SHIPS:
        return None
    kinds_shown = {mark: {k for ship in shown[mark] for k in ship.kinds} for mark in shown}
    marks_of_kind = Counter(kind for kinds in kinds_shown.values() for kind in kinds)
    repeats_a_mark = any(len(shown[mark]) > 1 for mark in shown if mark not in kind_of)
    are_sizes = repeats_a_mark and all(_may_be_a_size(*each) for each in shown.items())
    ships: list[KnownShip] = []
    unclear = 0
    for mark, place in board.groups:
        if mark in kind_of:
            if not (found := _of_kind(compiled, place, kind_of[mark])):
                return None
        elif are_sizes:
            found = [s for part in shown[mark] for s in _of_size(compiled, pools, part, int(mark))]
        elif len(shown[mark]) == 1 and shown[mark][0].placements:
            found = shown[mark]
        else:
            # Ships of one sort may touch, and look like one. A repeated mark or a size suggests
            # that the mark stands for a sort, and then no other mark has that sort.
            taken = set(marks_of_kind - Counter(kinds_shown[mark]))
            free = [
                pool._replace(fewest=1)
                for pool in pools
                if taken.isdisjoint(pool.kinds)
                and (repeats_a_mark or mark in map(str, compiled.sizes[pool.kinds[0]]))
            ]
            found = _cut(compiled, place, free) or shown[mark]
            if len({ship.cells.bit_count() for ship in found}) > 1:
                unclear |= place
        ships += found
    # One initial may serve two sorts, as `C` does a carrier and a cruiser. If most cells have such
    # marks, they only say where ships are.
    return None if 2 * unclear.bit_count() > board.occupied.bit_count() else ships


def _shown(compiled: Compiled, place: int, kinds: Sequence[int]) -> list[KnownShip]:
    """What the cells of one mark look like: one ship, or else a ship for each joined part."""
    if (whole := KnownShip.on(compiled, place, kinds)).placements:
        return [whole]
    parts = blobs(compiled, Marked(place).plain(), place, diagonally=True)
    return [KnownShip.on(compiled, part, kinds) for part in parts]


def _of_kind(compiled: Compiled, place: int, kind: int) -> list[KnownShip]:
    """The ships of a kind's own mark. There are none if a part has just another kind's shape."""
    parts = _shown(compiled, place, [kind])
    misshapen = [part.cells for part in parts if not part.placements]
    if not misshapen:
        return parts
    if cut := _cut(compiled, place, [Pool((kind,), 1, compiled.counts[kind][1])]):
        return cut
    every_kind = range(len(compiled.kinds))
    fits_another = any(KnownShip.on(compiled, cells, every_kind).placements for cells in misshapen)
    return [] if fits_another else parts


def _may_be_a_size(mark: str, parts: Sequence[KnownShip]) -> bool:
    """Whether the mark is a number, and each of its parts has the cells for ships of that size."""
    return bool(_SIZE.fullmatch(mark)) and all(p.cells.bit_count() % int(mark) == 0 for p in parts)


def _of_size(
    compiled: Compiled, pools: Sequence[Pool], part: KnownShip, size: int
) -> list[KnownShip]:
    """A joined part as ships of this size, however many of them the fleet has."""
    count = part.cells.bit_count() // size
    sized = (Pool(p.kinds[:1], count, count) for p in pools if size in compiled.sizes[p.kinds[0]])
    cut = _cut(compiled, part.cells, sized) if count > 1 else []
    every_kind = range(len(compiled.kinds))
    return [KnownShip.on(compiled, ship.cells, every_kind) for ship in cut] or [part]


def _cut(compiled: Compiled, place: int, pools: Iterable[Pool]) -> list[KnownShip]:
    """The cells as ships of just one of the pools, which may touch each other."""
    for pool in pools:
        if place.bit_count() <= pool.most * max(compiled.sizes[pool.kinds[0]]):
            within = list(compiled.ships_within(pool.kinds[0], place))
            cover = Cover(compiled, [pool], Marked(place).plain(), within)
            if ships := min(cover.some_layouts(()), key=len, default=()):
                return [KnownShip.on(compiled, ship.cells, pool.kinds) for ship in ships]
    return []
