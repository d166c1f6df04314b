"""The search for ways to split an invalid board into ships, those with the fewest slips first.

A *slip* is one small change that spoils a layout, such as a ship moved or bent (see slips.py).
This A* search takes the ship cells in reading order. A ship costs nothing if the fleet has room for
it and it keeps clear of the ships before it. Any other ship costs one slip, and so does each new
piece of cells that belong to no ship. As its estimate of the cost to come, the search adds a slip
for each cluster of cells that cannot be filled without one. Missing ships are not counted, so the
cost is at most what slips.py finds for the same split, which is called a *reading*.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from math import ceil, inf
from typing import NamedTuple

from fleetrules.check.cover import crowds
from fleetrules.check.interchangeable_kinds import pools_of, with_kinds
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.formats.board import Marked
from fleetrules.geometry.masks import bits, lowest, union

# Enough steps to find one slip in a dense blob of a 10×10 board. Past one slip, or once only ties
# are left to break, a good reading will do for the best.
_STEPS_FOR_ONE_SLIP, _FURTHER_STEPS = 20_000, 300
# A step takes longer on a board of more cells than this, which gets fewer.
_CELLS_FOR_ALL_STEPS = 400
# No more readings are compared, so that a board of noise is explained as quickly as any other.
_READINGS = 300


class Reading(NamedTuple):
    """One way to split a board into ships."""

    ships: tuple[Placement, ...]
    # Pieces that are no ship's shape.
    strays: tuple[int, ...] = ()
    # Whether the board itself shows that each of these pieces is one ship.
    is_certain: bool = False
    # Shapes that stand alone, the first of which this reading takes for ships that touch.
    look_alikes: Sequence[Placement] = ()
    # The kinds of listed ships that have faults of their own, and so are not missing.
    unplaced: Sequence[int] = ()


class Size(NamedTuple):
    """How large the change is that would make a reading valid. Later fields break ties."""

    slips: int
    broken_rules: int
    # Legal shapes that are cut up, or said to be no ship.
    misread_shapes: int
    rarity: int


class _Partial(NamedTuple):
    """A reading under way, in which the `remaining` cells are not yet part of anything."""

    remaining: int
    # A cell of each cluster that still needs a slip.
    owed: int
    # Of the free ships: how many each pool has, and the cells that they forbid to others.
    counts: tuple[int, ...]
    forbidden: int = 0
    cost: int = 0
    ships: tuple[Placement, ...] = ()
    slipped: tuple[Placement, ...] = ()
    loose: int = 0
    # How many blobs are cut into pieces.
    carved: int = 0


def blobs(compiled: Compiled, board: Marked, place: int, diagonally: bool = False) -> list[int]:
    """The parts of a place that are joined and have at most one mark."""
    found = []
    for _, marked in [*board.groups, ("", board.hit)]:
        while start := marked & place:
            within = (marked | board.hit) & place
            found.append(compiled.topology.component(start & -start, within, diagonally))
            place &= ~found[-1]
    return found


class RepairSearch:
    """Finds the readings of one board, which are made of the `candidates` and strays.

    `whole` is the cells of shapes that may be neither cut into faulty parts nor left loose.
    """

    def __init__(
        self, compiled: Compiled, board: Marked, candidates: Sequence[Placement], whole: int
    ) -> None:
        self._compiled, self._board, self._whole = compiled, board, whole
        self._pools = pools = compiled.derived(pools_of)
        self._slots = {pool.kinds[0]: slot for slot, pool in enumerate(pools)}
        self._blobs = {lowest(blob): blob for blob in blobs(compiled, board, board.occupied)}
        self._largest_piece = compiled.largest_ship + 1
        self._over: dict[int, list[Placement]] = defaultdict(list)
        for ship in sorted(candidates, key=lambda ship: -ship.size):
            if not (ship.cells & whole and crowds(ship, board)):
                for cell in ship.positions:
                    self._over[cell].append(ship)
        unfilled = board.occupied & ~union(s.cells for s in candidates if not crowds(s, board))
        self._debts = {cell: c & -c for c in self._clusters(unfilled) for cell in bits(c)}
        (fewest, most), cells = compiled.cell_range, board.occupied.bit_count()
        self._least = ceil(max(0, cells - most, fewest - cells) / self._largest_piece)

    def _clusters(self, seeds: int) -> Iterator[int]:
        """The groups of ship cells that hold these cells, and that no one slip reaches out of."""
        grow, steps = self._compiled.topology.frame.grow, self._compiled.ruleset.adjacency.gap or 1
        while cluster := seeds & -seeds:
            while (grown := grow(cluster, steps) & self._board.occupied) != cluster:
                cluster = grown
            seeds &= ~cluster
            yield cluster

    def readings(
        self, size_of: Callable[[Reading], Size], most: float = inf
    ) -> Iterator[tuple[Size, Reading]]:
        """Readings with their sizes, while one may come with no more slips than the best so far.

        At first the best is taken to have `most` slips. If the steps run out, the reading that has
        got furthest is finished greedily, and is the last.
        """
        compiled, board = self._compiled, self._board
        furthest = _Partial(board.occupied, union(self._debts.values()), (0,) * len(self._pools))
        waiting, order, seen = [(self._rank(furthest), 0, furthest)], count(1), set()
        steps, compared = _STEPS_FOR_ONE_SLIP, 0
        while waiting and compared < _READINGS:
            (cost, *_), _, partial = heapq.heappop(waiting)
            if cost > most:
                return
            if cost > 1:
                steps = min(steps, _FURTHER_STEPS)
            steps -= 1 + len(compiled.topology.cells) // _CELLS_FOR_ALL_STEPS
            if steps < 0:
                waiting, partial = [], furthest
                while partial.remaining:
                    partial = min(self._next(partial), key=self._rank)
            if not partial.remaining:
                strays = blobs(compiled, board, partial.loose, diagonally=True)
                reading = Reading(with_kinds(compiled, self._pools, partial.ships), tuple(strays))
                size = size_of(reading)
                most, compared = min(most, size.slips), compared + 1
                if size.slips == cost and not size.broken_rules:
                    steps = min(steps, _FURTHER_STEPS)
                yield size, reading
            elif (key := self._key(partial)) not in seen:
                seen.add(key)
                if partial.remaining.bit_count() < furthest.remaining.bit_count():
                    furthest = partial
                for after in self._next(partial):
                    heapq.heappush(waiting, (self._rank(after), next(order), after))

    def _rank(self, partial: _Partial) -> tuple[int, ...]:
        cost = max(self._least, partial.cost + partial.owed.bit_count())
        return cost, bool(partial.loose), partial.carved, partial.remaining.bit_count()

    def _key(self, partial: _Partial) -> tuple[object, ...]:
        """Only house rules can tell apart two ways in which the same free ships fill a place."""
        ships = partial.ships if self._compiled.holds else partial.slipped
        near = partial.forbidden & partial.remaining
        return partial.remaining, partial.counts, near, partial.loose, *(s.order for s in ships)

    def _next(self, partial: _Partial) -> list[_Partial]:
        cell = lowest(partial.remaining)
        found = [after for ship in self._over[cell] for after in self._with_ship(partial, ship)]
        if found and self._whole >> cell & 1:
            return found
        blob = self._blobs.get(cell, 0)
        pieces = {1 << cell, blob} if blob and blob & partial.remaining == blob else {1 << cell}
        return found + [self._with_loose(partial, piece) for piece in sorted(pieces, reverse=True)]

    def _carves(self, piece: int) -> bool:
        """Whether the piece begins a blob, and is not all of it."""
        return self._blobs.get(lowest(piece), piece) != piece

    def _paid(self, partial: _Partial) -> int:
        """What is owed after a slip at the next cell."""
        return partial.owed & ~self._debts.get(lowest(partial.remaining), 0)

    def _with_ship(self, partial: _Partial, ship: Placement) -> Iterator[_Partial]:
        slot, counts = self._slots[ship.kind], partial.counts
        has_room = counts[slot] < self._pools[slot].most
        if shared := ship.cells & ~partial.remaining:
            # A ship that is hidden under another is, to all appearances, missing.
            hides = any(not other.cells & ~ship.cells for other in partial.ships)
            if hides or not has_room or shared & partial.loose or ship.cells & self._whole:
                return
        after = partial._replace(
            remaining=partial.remaining & ~ship.cells,
            ships=(*partial.ships, ship),
            carved=partial.carved + self._carves(ship.cells),
        )
        barred = partial.forbidden | self._compiled.barred
        is_free = has_room and not shared and not ship.cells & barred
        if is_free:
            counts = (*counts[:slot], counts[slot] + 1, *counts[slot + 1 :])
            yield after._replace(counts=counts, forbidden=partial.forbidden | ship.reach)
        # A ship that is near later ones may be the one that slipped.
        if not is_free or ship.reach & after.remaining:
            slipped = (*partial.slipped, ship)
            yield after._replace(cost=partial.cost + 1, owed=self._paid(partial), slipped=slipped)

    def _with_loose(self, partial: _Partial, piece: int) -> _Partial:
        """Cells are free if they may yet be joined to loose ones, in a piece of a ship's size."""
        size, near = self._largest_piece, piece
        for _ in range(size if partial.loose else 0):
            near = self._compiled.topology.frame.grow(near) & (partial.remaining | partial.loose)
        before = (near & partial.loose).bit_count()
        return partial._replace(
            cost=partial.cost + ceil((before + piece.bit_count()) / size) - ceil(before / size),
            owed=self._paid(partial),
            remaining=partial.remaining & ~piece,
            loose=partial.loose | piece,
            carved=partial.carved + self._carves(piece),
        )
