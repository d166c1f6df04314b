"""How far a board is from valid: the slips that would turn a valid layout into one reading of it.

A slip is one small change, such as a ship moved, bent, added or made longer. A reading is one way
to split the board into ships and stray pieces.

Some ships are taken as the ones that slipped: enough of them that the rest keep apart, off the
land and within the fleet. Each of those, and each stray piece, is then paired with a ship that the
rest lack, if one slip can make the one into the other. What finds no partner was added or removed.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import IntEnum
from math import ceil
from typing import NamedTuple

from fleetrules.check.interchangeable_kinds import Pool, pools_of
from fleetrules.check.repair_search import Reading
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement
from fleetrules.geometry.masks import bits


class How(IntEnum):
    """The sorts of slip. Of two readings with as many slips, the one with earlier sorts wins."""

    MOVED = 1
    REMOVED = 2
    LONGER = 3
    BENT = 4
    ADDED = 5
    FAR_LONGER = 6
    MOVED_ONTO_ANOTHER = 7
    SHORTER = 8
    SCRIBBLED = 9


class Slip(NamedTuple):
    """One small change, and the cells that it left on the board."""

    how: How
    cells: int = 0
    # The ship that it was, before the slip.
    pool: Pool | None = None


def contacts(ships: Sequence[Placement]) -> list[tuple[Placement, Placement]]:
    """The pairs that overlap or are too near, the larger ship first."""
    ships = sorted(ships, key=lambda ship: -ship.size)
    over: dict[int, list[int]] = defaultdict(list)
    pairs, covered = set(), 0
    for number, ship in enumerate(ships):
        pairs |= {(larger, number) for cell in bits(ship.reach & covered) for larger in over[cell]}
        covered |= ship.cells
        for cell in ship.positions:
            over[cell].append(number)
    return [(ships[first], ships[second]) for first, second in sorted(pairs)]


def slips_of(compiled: Compiled, reading: Reading) -> list[Slip]:
    """Few slips that together account for the reading, though not always the fewest."""
    pools = compiled.derived(pools_of)
    pool_of = {kind: pool for pool in pools for kind in pool.kinds}
    clear = _clear_ships(compiled, reading.ships, pool_of)
    kept = {ship for pool in pools for ship in clear[pool][: pool.most]}
    slipped = [ship for ship in reading.ships if ship not in kept]
    lacking = [pool for pool in pools for _ in range(pool.fewest - len(clear[pool]))]
    slips, pieces = [], [(stray, How.SCRIBBLED) for stray in reading.strays]
    covered = shared = 0
    for ship in reading.ships:
        shared, covered = shared | covered & ship.cells, covered | ship.cells
    for ship in slipped:
        pool, overlaps = pool_of[ship.kind], ship.cells & shared
        if overlaps:
            slips.append(Slip(How.MOVED_ONTO_ANOTHER, ship.cells, pool))
        if pool in lacking:
            lacking.remove(pool)
            slips += [] if overlaps else [Slip(How.MOVED, ship.cells, pool)]
        else:
            pieces.append((ship.cells, How.ADDED))
    for cells, otherwise in pieces:
        options = [(how, pool) for pool in set(lacking) if (how := _change(compiled, pool, cells))]
        if options:
            how, pool = min(options)
            lacking.remove(pool)
            slips.append(Slip(how, cells, pool))
        else:
            needed = ceil(cells.bit_count() / (compiled.largest_ship + 1))
            slips += [Slip(otherwise, cells)] * needed
    return slips + [Slip(How.REMOVED, 0, pool) for pool in lacking]


def _clear_ships(
    compiled: Compiled, ships: Sequence[Placement], pool_of: dict[int, Pool]
) -> dict[Pool, list[Placement]]:
    """For each pool, its ships that are left once all lie in open water and keep apart.

    Those that touch most others are taken away first, and of them those of a pool with too many.
    """
    rest = dict.fromkeys(ship for ship in ships if not ship.cells & compiled.barred)
    counts = Counter(pool_of[ship.kind] for ship in rest)
    near: dict[Placement, set[Placement]] = defaultdict(set)
    for first, second in contacts(list(rest)):
        near[first].add(second)
        near[second].add(first)
    has_room = {kind: counts[pool] <= pool.most for kind, pool in pool_of.items()}
    for ship in sorted(near, key=lambda ship: (-len(near[ship]), has_room[ship.kind], ship.size)):
        if any(other in rest for other in near[ship]):
            del rest[ship]
    clear = defaultdict(list)
    for ship in rest:
        clear[pool_of[ship.kind]].append(ship)
    return clear


def _change(compiled: Compiled, pool: Pool, cells: int) -> How | None:
    """The one slip, if any, that makes a ship of the pool into these cells."""
    kind, size = pool.kinds[0], cells.bit_count()
    sizes = compiled.sizes[kind]
    if size in sizes:
        return How.BENT
    if size + 1 in sizes:
        return How.SHORTER
    if size > compiled.largest_ship + 1 or not next(compiled.ships_within(kind, cells), None):
        return None
    # A line is made longer only in a direction in which it may lie.
    directions = compiled.line_directions[kind]
    if directions and not compiled.topology.is_line(cells, directions):
        return None
    return How.LONGER if size - 1 in sizes else How.FAR_LONGER
