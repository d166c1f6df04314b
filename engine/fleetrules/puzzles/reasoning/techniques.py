"""The easy and the medium techniques for solving a puzzle, which are those that need no trial.

Each is a function that yields the deductions that follow from the notes as they are.

The easy ones look at one line, or at one cell and its neighbours, and know the fleet's shapes but
not which ships are left. The medium ones look at the free sites. All are monotonic: what follows
from some notes follows from any that know more, so the order of steps never changes a grade.
"""

from collections.abc import Callable, Iterator

from fleetrules.geometry.masks import bits, lowest, mask_of
from fleetrules.puzzles.reasoning.notes import Deduction, Notes, Why
from fleetrules.puzzles.reasoning.sites import Sites

Techniques = dict[Why, Callable[[Notes], Iterator[Deduction]]]


def totals(notes: Notes) -> Iterator[Deduction]:
    """A line that has met its total, or needs every cell that is left."""
    ships, unknown = notes.ships, notes.unknown
    for number, cells, total in notes.lines:
        lacking, rest = total - (cells & ships).bit_count(), cells & unknown
        if not 0 <= lacking <= rest.bit_count():
            yield Deduction(Why.TOTAL, number, fails=True)
        elif rest and not lacking:
            yield Deduction(Why.TOTAL, number, water=rest)
        elif rest and lacking == rest.bit_count():
            yield Deduction(Why.TOTAL, number, ships=rest)


def neighbours(notes: Notes) -> Iterator[Deduction]:
    """What a ship cell's mark says of the cells next to it, and the water round it."""
    for cell in bits(notes.ships & ~notes.found_cells):
        near = notes.compiled.spread(1 << cell) | notes.compiled.topology.sides(1 << cell)
        key = cell, notes.ships & near, notes.water & near
        if key not in notes.neighbourhoods:
            notes.neighbourhoods[key] = _from_neighbours(notes, cell, near)
        if deduction := notes.neighbourhoods[key]:
            yield deduction


def _from_neighbours(notes: Notes, cell: int, near: int) -> Deduction | None:
    over, beside = notes.sites.over, notes.sites.beside
    sites = notes.suiting.get(cell, over[cell])
    for other in bits(near & notes.water):
        sites &= ~over[other]
    for other in bits(near & notes.ships):
        sites &= ~beside[other]
    if not sites:
        return Deduction(Why.NEIGHBOURS, cell, fails=True)
    ships, water = _shared(notes, sites, near)
    ships &= notes.compiled.topology.sides(1 << cell) if cell in notes.marks else 0
    return Deduction(Why.NEIGHBOURS, cell, ships, water) if ships or water else None


def whole_ships(notes: Notes) -> Iterator[Deduction]:
    """Water round ship cells that make a ship, and can be no part of a larger one."""
    table = notes.sites
    for cell in bits(notes.ships & ~notes.found_cells):
        sites = table.over[cell] & notes.clear & notes.uncrowded
        if sites.bit_count() == 1 and not table.cells[site := lowest(sites)] & notes.unknown:
            holding = notes.clear
            for part in bits(table.cells[site]):
                holding &= table.over[part]
            if holding == sites and (water := table.rings[site] & notes.unknown):
                yield Deduction(Why.WHOLE_SHIP, site, water=water)


def through_cells(notes: Notes) -> Iterator[Deduction]:
    """What all of the free sites on a ship cell share."""
    for cell in bits(notes.ships & ~notes.found_cells):
        if deduction := _among(notes, Why.THROUGH, cell, notes.free & notes.sites.over[cell], 1):
            yield deduction


def quotas(notes: Notes) -> Iterator[Deduction]:
    """What the ships of one quota that are left share, wherever they lie."""
    for number, quota in enumerate(notes.sites.quotas):
        needed = quota.fewest - (quota.sites & notes.found).bit_count()
        sites = notes.free & quota.sites
        if needed > 0 and (deduction := _among(notes, Why.QUOTA, number, sites, needed)):
            yield deduction


def _among(notes: Notes, why: Why, subject: int, sites: int, needed: int) -> Deduction | None:
    """What follows if `needed` of these sites have a ship."""
    spare = sites.bit_count() - needed
    if spare < 0:
        return Deduction(why, subject, fails=True, sites=sites, needed=needed)
    if not spare:
        # One at a time, so that the next must be free beside it.
        site = lowest(sites)
        ships = notes.sites.cells[site] & notes.unknown
        water = notes.sites.rings[site] & notes.unknown
        return Deduction(why, subject, ships, water, 1 << site, sites=sites, needed=needed)
    # A cell that fewer than `needed` of the sites lack is in one of any `needed` of them.
    near = _near_both_ends(notes.sites, sites, needed) & notes.unknown
    if not near:
        return None
    ships, water = _shared(notes, sites, near, needed)
    if ships & water:
        return Deduction(why, subject, fails=True, sites=sites, needed=needed)
    if ships or water:
        return Deduction(why, subject, ships, water, sites=sites, needed=needed)
    return None


def _near_both_ends(table: Sites, sites: int, count: int) -> int:
    """The cells on or round one of the first `count` sites, and one of the last too."""
    near_first = near_last = 0
    early = late = sites
    for _ in range(count):
        first, last = lowest(early), late.bit_length() - 1
        near_first |= table.cells[first] | table.rings[first]
        near_last |= table.cells[last] | table.rings[last]
        early, late = early ^ 1 << first, late ^ 1 << last
    return near_first & near_last


def _shared(notes: Notes, sites: int, near: int, needed: int = 1) -> tuple[int, int]:
    """Of the unknown cells that are near: those that `needed` ships must cover, or lie beside."""
    over, beside, spare = notes.sites.over, notes.sites.beside, sites.bit_count() - needed
    ships = water = 0
    for cell in bits(near & notes.unknown):
        if (sites & over[cell]).bit_count() > spare:
            ships |= 1 << cell
        if (sites & beside[cell]).bit_count() > spare:
            water |= 1 << cell
    return ships, water


def uncovered(notes: Notes) -> Iterator[Deduction]:
    """Water on each cell that no free site covers."""
    free, over = notes.free, notes.sites.over
    if water := mask_of([cell for cell in bits(notes.unknown) if not free & over[cell]]):
        yield Deduction(Why.UNCOVERED, water=water)


def fleet_cells(notes: Notes) -> Iterator[Deduction]:
    """The fleet's own total, which tells something only where some lines have none."""
    (fewest, most), ships = notes.compiled.cell_range, notes.ships.bit_count()
    possible = ships + notes.unknown.bit_count()
    if ships > most or possible < fewest:
        yield Deduction(Why.FLEET_CELLS, fails=True)
    elif notes.unknown and ships == most:
        yield Deduction(Why.FLEET_CELLS, water=notes.unknown)
    elif notes.unknown and possible == fewest:
        yield Deduction(Why.FLEET_CELLS, ships=notes.unknown)


EASY: Techniques = {Why.TOTAL: totals, Why.NEIGHBOURS: neighbours, Why.WHOLE_SHIP: whole_ships}
MEDIUM: Techniques = {
    Why.THROUGH: through_cells,
    Why.QUOTA: quotas,
    Why.UNCOVERED: uncovered,
    Why.FLEET_CELLS: fleet_cells,
}
