"""The ships of a grid whose marks tell them apart.

Marks do that if each stands for one ship, as letters do, or for the ships of one sort, as sizes
and initials do. Any other grid leaves its ships open, and explain.py looks for the likeliest.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from fleetrules import limits
from fleetrules.check.cover import Cover
from fleetrules.check.known_ships import KnownShip
from fleetrules.check.pools import Pool
from fleetrules.check.salvage import blobs
from fleetrules.compile.compiled import Compiled
from fleetrules.formats.board import Marked

# The usual mark for a cell of any ship at all.
_ANY_SHIP = "#"


def marked_ships(
    compiled: Compiled, pools: Sequence[Pool], board: Marked
) -> list[KnownShip] | None:
    """The ships that the board's marks show, or None if they do not tell them apart."""
    kind_of = board.kinds or {}
    free_marks = {mark for mark, _ in board.groups if mark not in kind_of}
    # A cell that was hit goes with any mark, so it may belong to any ship beside it.
    if len(board.groups) < 2 or _ANY_SHIP in free_marks or board.hit:
        return None
    every_kind = range(len(compiled.kinds))
    shown = {mark: _shown(compiled, place, every_kind) for mark, place in board.groups}
    if sum(map(len, shown.values())) > limits.SHIPS:
        return None
    kinds_shown = {mark: {k for ship in shown[mark] for k in ship.kinds} for mark in shown}
    marks_of_kind = Counter(kind for kinds in kinds_shown.values() for kind in kinds)
    repeats_a_mark = any(len(shown[mark]) > 1 for mark in free_marks)
    ships: list[KnownShip] = []
    for mark, place in board.groups:
        if mark in kind_of:
            found = _of_kind(compiled, place, kind_of[mark])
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
            found = _cut(compiled, place, free) or _alike(shown[mark])
        if not found:
            return None
        ships += found
    return ships


def _shown(compiled: Compiled, place: int, kinds: Sequence[int]) -> list[KnownShip]:
    """What the cells of one mark look like: one ship, or else a ship for each joined part."""
    if (whole := KnownShip.on(compiled, place, kinds)).placements:
        return [whole]
    parts = blobs(compiled, Marked(place).plain(), place, diagonally=True)
    return [KnownShip.on(compiled, part, kinds) for part in parts]


def _of_kind(compiled: Compiled, place: int, kind: int) -> list[KnownShip]:
    """The ships of a kind's own mark, if each part is one, or the fleet has room for them."""
    parts = _shown(compiled, place, [kind])
    if all(part.placements for part in parts):
        return parts
    return _cut(compiled, place, [Pool((kind,), 1, compiled.counts[kind][1])])


def _alike(ships: list[KnownShip]) -> list[KnownShip]:
    """The ships if all have one size, as those of one sort would."""
    return ships if len({ship.cells.bit_count() for ship in ships}) == 1 else []


def _cut(compiled: Compiled, place: int, pools: Iterable[Pool]) -> list[KnownShip]:
    """The cells as ships of just one of the pools, which may touch each other."""
    for pool in pools:
        if place.bit_count() <= pool.most * max(compiled.sizes[pool.kinds[0]]):
            within = list(compiled.ships_within(pool.kinds[0], place))
            cover = Cover(compiled, [pool], Marked(place).plain(), within)
            if ships := min(cover.some_layouts(()), key=len, default=()):
                return [KnownShip.on(compiled, ship.cells, pool.kinds) for ship in ships]
    return []
