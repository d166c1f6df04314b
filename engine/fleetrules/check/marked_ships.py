"""Why a grid is invalid whose marks tell its ships apart.

Marks do that if each stands for one ship, as letters do, or for the ships of one sort, as sizes
and initials do. Any other grid leaves its ships open, and likeliest_reading.py looks for them.

A hit cell has lost its mark. It belongs to a ship beside it, or to a wreck that has no mark left.
Each patch of hits in turn gets the owners that keep the marks in the fewest parts, and of those
the ones that leave the fewest reasons against the board. Ties go to fewer wrecks, and then to
fewer faults of shape.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, product
from math import inf

from fleetrules import limits
from fleetrules.check.cover import Cover
from fleetrules.check.interchangeable_kinds import Pool, pools_of
from fleetrules.check.known_ships import KnownShip, violations_of_ships
from fleetrules.check.repair_search import blobs
from fleetrules.check.report import Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import bits

# The usual mark for a cell of any ship at all.
_ANY_SHIP = "#"
_SIZE = re.compile("[1-9][0-9]{0,3}")
# So that an explanation stays quick: the ways to share out one patch cell by cell, and the ship
# cells of all the readings that are compared.
_WAYS_FOR_A_PATCH, _CELLS_READ = 64, 4_000

# The cells of a patch, in pieces that each have a mark.
_Sharing = tuple[tuple[str, int], ...]


def violations_by_marks(compiled: Compiled, board: Marked) -> list[Violation]:
    """The reasons against the best reading. None come if the ships stay open or it takes long."""
    free_marks = {mark for mark, _ in board.groups if mark not in (board.kinds or {})}
    if len(board.groups) < 2 or _ANY_SHIP in free_marks:
        return []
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
        found = _violations_without_hits(compiled, marked)
        misshapen = sum(each.code == "shape" for each in found)
        return with_a_mark, len(found) or inf, len(parts), misshapen

    chosen = [sharings[0] for sharings in options]
    # A patch is first judged beside mere guesses at the later ones, so each has a second turn.
    for number, sharings in [*enumerate(options)] * 2:
        trials = ([*chosen[:number], each, *chosen[number + 1 :]] for each in sharings)
        chosen = min(trials, key=badness)
    return _violations_without_hits(compiled, shared_out(chosen))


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


def _violations_without_hits(compiled: Compiled, board: Marked) -> list[Violation]:
    """The reasons against a board without hits. There are none if its marks leave ships open."""
    kind_of = board.kinds or {}
    shown = {mark: _shown(compiled, place) for mark, place in board.groups}
    if sum(map(len, shown.values())) > limits.SHIPS:
        return []
    kinds_shown = {mark: {k for ship in shown[mark] for k in ship.kinds} for mark in shown}
    marks_of_kind = Counter(kind for kinds in kinds_shown.values() for kind in kinds)
    repeats_a_mark = any(len(shown[mark]) > 1 for mark in shown if mark not in kind_of)
    are_sizes = repeats_a_mark and all(_may_be_a_size(*each) for each in shown.items())
    ships: list[KnownShip] = []
    unclear = 0
    for mark, place in board.groups:
        if mark in kind_of:
            if not (found := _of_kind(compiled, place, kind_of[mark])):
                return []
        elif are_sizes:
            found = [s for part in shown[mark] for s in _of_size(compiled, part, int(mark))]
        elif len(shown[mark]) == 1 and shown[mark][0].placements:
            found = shown[mark]
        else:
            # Ships of one sort may touch, and look like one. A repeated mark or a size suggests
            # that the mark stands for a sort, and then no other mark has that sort.
            taken = set(marks_of_kind - Counter(kinds_shown[mark]))
            free = [
                pool._replace(fewest=1)
                for pool in compiled.derived(pools_of)
                if taken.isdisjoint(pool.kinds)
                and (repeats_a_mark or mark in map(str, compiled.sizes[pool.kinds[0]]))
            ]
            found = _cut(compiled, place, free) or shown[mark]
            if len({ship.cells.bit_count() for ship in found}) > 1:
                unclear |= place
        ships += found
    # One initial may serve two sorts, as `C` does a carrier and a cruiser. If most cells have such
    # marks, they only say where ships are.
    is_open = 2 * unclear.bit_count() > board.occupied.bit_count()
    return [] if is_open else violations_of_ships(compiled, ships)


def _shown(compiled: Compiled, place: int, kinds: Sequence[int] = ()) -> list[KnownShip]:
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
    fits_another = any(KnownShip.on(compiled, cells).placements for cells in misshapen)
    return [] if fits_another else parts


def _may_be_a_size(mark: str, parts: Sequence[KnownShip]) -> bool:
    """Whether the mark is a number, and each of its parts has the cells for ships of that size."""
    return bool(_SIZE.fullmatch(mark)) and all(p.cells.bit_count() % int(mark) == 0 for p in parts)


def _of_size(compiled: Compiled, part: KnownShip, size: int) -> list[KnownShip]:
    """A joined part as ships of this size, however many of them the fleet has."""
    count, pools = part.cells.bit_count() // size, compiled.derived(pools_of)
    sized = (Pool(p.kinds[:1], count, count) for p in pools if size in compiled.sizes[p.kinds[0]])
    cut = _cut(compiled, part.cells, sized) if count > 1 else []
    return [KnownShip.on(compiled, ship.cells) for ship in cut] or [part]


def _cut(compiled: Compiled, place: int, pools: Iterable[Pool]) -> list[KnownShip]:
    """The cells as ships of just one of the pools, which may touch each other."""
    for pool in pools:
        if place.bit_count() <= pool.most * max(compiled.sizes[pool.kinds[0]]):
            within = list(compiled.ships_within(pool.kinds[0], place))
            cover = Cover(compiled, [pool], Marked(place).plain(), within)
            if ships := min(cover.some_layouts(()), key=len, default=()):
                return [KnownShip.on(compiled, ship.cells, pool.kinds) for ship in ships]
    return []
