"""Ways to read a board that is invalid, those with the fewest slips first.

The search takes the ship cells in reading order. A ship that keeps to the fleet and clear of the
ships before it is free. One that doesn't costs a slip, and so does each new piece of loose cells,
which are no ship. That cost is never more than slips.py finds for the whole reading, so a caller
may stop once it passes the best so far.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil
from typing import NamedTuple

from fleetrules.check.cover import Pool, crowds, with_kinds
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.ships import Ship, in_order
from fleetrules.grid.board import Marked
from fleetrules.grid.geometry import lowest

# Enough steps to find one slip in a dense blob of a 10×10 board. Past one slip, a good reading
# will do for the best. A step takes longer on a larger board, which gets fewer.
_STEPS_FOR_ONE_SLIP, _FURTHER_STEPS, _CELLS_FOR_ALL_STEPS = 20_000, 1_500, 400


class Reading(NamedTuple):
    ships: tuple[Ship, ...]
    # Pieces that are no ship's shape.
    strays: tuple[int, ...] = ()


class _Partial(NamedTuple):
    cost: int
    remaining: int
    # Of the free ships: how many each pool has, and the cells that they forbid to others.
    counts: tuple[int, ...]
    forbidden: int = 0
    ships: tuple[Ship, ...] = ()
    slipped: tuple[Ship, ...] = ()
    loose: int = 0
    # How many of the ships are only a part of a blob.
    carved: int = 0


def blobs(compiled: Compiled, board: Marked, place: int, diagonally: bool = False) -> list[int]:
    """The parts of a place that are joined and have at most one mark."""
    found = []
    for _, marked in [*board.groups, ("", board.hit)]:
        while start := marked & place:
            within = (marked | board.hit) & place
            found.append(compiled.grid.component(start & -start, within, diagonally))
            place &= ~found[-1]
    return found


def stands_alone(compiled: Compiled, ship: Ship, board: Marked) -> bool:
    return not crowds(ship, board) and not compiled.grid.around(ship.cells) & board.occupied


class Salvage:
    """`whole` is the cells of shapes that may be neither cut into faulty parts nor left loose."""

    def __init__(
        self,
        compiled: Compiled,
        pools: Sequence[Pool],
        board: Marked,
        candidates: Sequence[Ship],
        whole: int,
    ) -> None:
        self._compiled, self._pools, self._board, self._whole = compiled, pools, board, whole
        self._slots = {pool.kinds[0]: slot for slot, pool in enumerate(pools)}
        self._blobs = {lowest(blob): blob for blob in blobs(compiled, board, board.occupied)}
        self._largest_piece = compiled.largest_ship + 1
        self._over: dict[int, list[Ship]] = defaultdict(list)
        for ship in sorted(candidates, key=lambda ship: -ship.size):
            if not (ship.cells & whole and crowds(ship, board)):
                for cell in ship.positions:
                    self._over[cell].append(ship)
        self._furthest = _Partial(0, board.occupied, (0,) * len(pools))
        self._order, self._steps = count(), _STEPS_FOR_ONE_SLIP
        self._waiting = [(0, 0, 0, next(self._order), self._furthest)]
        self._seen: set[tuple[object, ...]] = set()

    def next_reading(self, most: int | None) -> Reading | None:
        """One that costs at most so much. When the steps run out, a last one is made greedily."""
        weight = 1 + len(self._compiled.grid.cells) // _CELLS_FOR_ALL_STEPS
        while self._waiting and (most is None or self._waiting[0][0] <= most):
            partial = heapq.heappop(self._waiting)[-1]
            if partial.cost > 1:
                self._steps = min(self._steps, _FURTHER_STEPS)
            self._steps -= weight
            if self._steps < 0:
                self._waiting.clear()
                return self._reading(self._finished(self._furthest))
            if (key := self._key(partial)) in self._seen:
                continue
            self._seen.add(key)
            if not partial.remaining:
                return self._reading(partial)
            if partial.remaining.bit_count() < self._furthest.remaining.bit_count():
                self._furthest = partial
            for after in self._next(partial):
                rank = after.cost, after.carved, after.remaining.bit_count()
                heapq.heappush(self._waiting, (*rank, next(self._order), after))
        return None

    def _key(self, partial: _Partial) -> tuple[object, ...]:
        """Only house rules can tell apart two ways in which the same free ships fill a place."""
        ships = partial.ships if self._compiled.holds else partial.slipped
        near = partial.forbidden & partial.remaining
        return partial.remaining, partial.counts, near, partial.loose, *(s.order for s in ships)

    def _finished(self, partial: _Partial) -> _Partial:
        while partial.remaining:
            partial = min(self._next(partial), key=lambda after: (after.cost, after.carved))
        return partial

    def _reading(self, partial: _Partial) -> Reading:
        ships = in_order(with_kinds(self._compiled, self._pools, partial.ships))
        strays = blobs(self._compiled, self._board, partial.loose, diagonally=True)
        return Reading(ships, tuple(strays))

    def _next(self, partial: _Partial) -> list[_Partial]:
        cell = lowest(partial.remaining)
        found = [after for ship in self._over[cell] for after in self._with_ship(partial, ship)]
        if found and self._whole >> cell & 1:
            return found
        blob = self._blobs.get(cell, 0)
        pieces = {1 << cell, blob} if blob and blob & partial.remaining == blob else {1 << cell}
        return found + [self._with_loose(partial, piece) for piece in sorted(pieces, reverse=True)]

    def _with_ship(self, partial: _Partial, ship: Ship) -> Iterator[_Partial]:
        slot, counts = self._slots[ship.kind], partial.counts
        has_room = counts[slot] < self._pools[slot].most
        shared = ship.cells & ~partial.remaining
        if shared and (not has_room or shared & partial.loose or ship.cells & self._whole):
            return
        after = partial._replace(
            remaining=partial.remaining & ~ship.cells,
            ships=(*partial.ships, ship),
            carved=partial.carved + (self._blobs.get(ship.positions[0]) != ship.cells),
        )
        barred = partial.forbidden | self._compiled.ruleset.land
        is_free = has_room and not shared and not ship.cells & barred
        if is_free:
            counts = (*counts[:slot], counts[slot] + 1, *counts[slot + 1 :])
            yield after._replace(counts=counts, forbidden=partial.forbidden | ship.reach)
        # A ship that is near later ones may be the one that slipped.
        if not is_free or ship.reach & after.remaining:
            yield after._replace(cost=partial.cost + 1, slipped=(*partial.slipped, ship))

    def _with_loose(self, partial: _Partial, piece: int) -> _Partial:
        """Cells are free if they may yet be joined to loose ones, in a piece of a ship's size."""
        grid, near = self._compiled.grid, piece
        for _ in range(self._largest_piece if partial.loose else 0):
            near = grid.grow(near) & (partial.remaining | partial.loose)
        before = (near & partial.loose).bit_count()
        size = self._largest_piece
        cost = ceil((before + piece.bit_count()) / size) - ceil(before / size)
        return partial._replace(
            cost=partial.cost + cost,
            remaining=partial.remaining & ~piece,
            loose=partial.loose | piece,
            carved=partial.carved + (self._blobs.get(lowest(piece)) != piece),
        )
