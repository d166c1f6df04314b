"""The most telling reading of a board that doesn't hold the fleet.

A beam search over the cells in reading order charges for each fault: a ship too many, one
missing, one too near another, and cells that are no ship.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from fleetrules.check.cover import Pool, crowds, with_kinds
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.ships import Ship, in_order
from fleetrules.grid.board import Marked
from fleetrules.grid.geometry import lowest, union

_MISCOUNT, _BLOB, _LOOSE_CELL, _NEAR = 4, 5, 10, 3


class Reading(NamedTuple):
    ships: tuple[Ship, ...]
    strays: tuple[int, ...] = ()


class _Path(NamedTuple):
    cost: int
    ship: Ship | None = None
    before: "_Path | None" = None


def _blobs(compiled: Compiled, board: Marked, place: int) -> list[int]:
    """The parts of a place that are joined by their sides and have at most one mark."""
    found = []
    for _, marked in [*board.groups, ("", board.hit)]:
        while start := marked & place:
            found.append(compiled.grid.component(start & -start, (marked | board.hit) & place))
            place &= ~found[-1]
    return found


def salvage(
    compiled: Compiled, pools: Sequence[Pool], board: Marked, candidates: Sequence[Ship]
) -> Reading:
    blobs = {lowest(blob): blob for blob in _blobs(compiled, board, board.occupied)}
    whole = set(blobs.values())
    starting: dict[int, list[tuple[Ship, int]]] = defaultdict(list)
    for ship in candidates:
        near = compiled.keeps_apart and crowds(ship, board)
        # Where ships keep apart, a part of a blob is no ship: the blob is what is wrong.
        if not near or whole.issuperset(compiled.grid.components(ship.cells)):
            starting[ship.positions[0]].append((ship, _NEAR * near))
    slots = {pool.kinds[0]: slot for slot, pool in enumerate(pools)}
    width = max(1, min(48, 20_000 // max(1, len(candidates), board.occupied.bit_count())))

    State = tuple[int, tuple[int, ...]]
    layers: dict[int, dict[State, _Path]] = defaultdict(dict)

    def offer(remaining: int, counts: tuple[int, ...], path: _Path) -> None:
        layer = layers[lowest(remaining)]
        known = layer.get((remaining, counts))
        if known is None or path.cost < known.cost:
            layer[remaining, counts] = path

    offer(board.occupied, (0,) * len(pools), _Path(0))
    while waiting := layers.keys() - {-1}:
        cell = min(waiting)
        ranked = sorted(layers.pop(cell).items(), key=lambda s: (s[1].cost, s[0][0].bit_count()))
        for (remaining, counts), path in ranked[:width]:
            for ship, cost in starting[cell]:
                if ship.cells & remaining == ship.cells:
                    slot = slots[ship.kind]
                    full = counts[slot] == pools[slot].most
                    after = (*counts[:slot], counts[slot] + (not full), *counts[slot + 1 :])
                    step = _Path(path.cost + cost + _MISCOUNT * full, ship, path)
                    offer(remaining ^ ship.cells, after, step)
            blob = blobs.get(cell, 0)
            if blob and blob & remaining == blob:
                offer(remaining ^ blob, counts, _Path(path.cost + _BLOB, None, path))
            offer(remaining ^ 1 << cell, counts, _Path(path.cost + _LOOSE_CELL, None, path))

    def total(state: State) -> int:
        missing = sum(max(0, pool.fewest - n) for pool, n in zip(pools, state[1], strict=True))
        return layers[-1][state].cost + _MISCOUNT * missing

    ships = []
    best: _Path | None = layers[-1][min(layers[-1], key=total)]
    while best:
        ships += [best.ship] if best.ship else []
        best = best.before
    strays = _blobs(compiled, board, board.occupied & ~union(ship.cells for ship in ships))
    return Reading(in_order(with_kinds(compiled, pools, ships[::-1])), tuple(strays))
