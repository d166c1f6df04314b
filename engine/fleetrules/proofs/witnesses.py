"""Prepares a layout that one ruleset accepts and another rejects, for `diff` to show.

Such a layout is a *witness* of the difference. A search gives one with its ships packed together,
so they are first moved apart. The other ruleset's checker then says why it rejects the layout.
"""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import islice

from fleetrules.budget import Budget, Exhausted
from fleetrules.check.checker import Checker
from fleetrules.check.known_ships import KnownShip, lettered, violations_of_ships
from fleetrules.check.layout import Layout, LetteredLayout
from fleetrules.check.report import Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement, in_order
from fleetrules.errors import Undecided
from fleetrules.formats.board import Board
from fleetrules.formats.marks import Marks
from fleetrules.geometry.masks import union

Ships = tuple[Placement, ...]
# Moving the ships apart only helps the reader, so its work is limited: the places that are tried
# for one ship, and the total of the ships in all layouts that the other ruleset is asked about.
_PLACES_FOR_A_SHIP, _SHIPS_JUDGED = 200, 5_000


def witness(
    accepting: Compiled, rejecting: Compiled, ships: Ships | None, budget: Budget
) -> tuple[Layout | None, list[Violation]]:
    """The layout to show for these ships, and the violations that `rejecting` finds in it."""
    if ships is None:
        return None, []
    ours = accepting.derived(Checker)
    # Their own marks might give a meaning to one of our letters, so only `.` has one here.
    theirs = Checker(rejecting, Marks(".", "", ""))
    if not theirs.has_size(board := Board(Layout(ours.compiled, ships).grid)):
        reasons = theirs.check(board, budget, lenient=True).violations
        return Layout(ours.compiled, ships), reasons
    ships = _spread_out(ours, theirs, ships, budget)
    if not (reasons := _reasons(ours, theirs, ships)):
        raise AssertionError("a search found a difference that the checker does not see")
    # Ships that print with their kind's one mark might pass for a larger ship of theirs.
    layout = Layout(ours.compiled, ships)
    with contextlib.suppress(Undecided):
        if not theirs.check(Board(layout.grid), budget.renewed(), lenient=True).valid:
            return layout, reasons
    return LetteredLayout(ours.compiled, ships), reasons


def _reasons(ours: Checker, theirs: Checker, ships: Ships) -> list[Violation]:
    """Their violations, with each ship taken for their kind of the same name where it may be."""
    names = [kind.name for kind in theirs.compiled.kinds]

    def known(ship: Placement) -> KnownShip:
        name = ours.compiled.kinds[ship.kind].name
        kinds = sorted(range(len(names)), key=lambda kind: names[kind] != name)
        return KnownShip.on(theirs.compiled, ship.cells, kinds)

    return violations_of_ships(theirs.compiled, [known(ship) for ship in ships])


def _spread_out(ours: Checker, theirs: Checker, ships: Ships, budget: Budget) -> Ships:
    """The layout with its ships moved clear of each other, as far as it stays a witness.

    No ship is moved in a way that breaks a rule of theirs which was not broken before.
    """
    broken = {found.rule for found in _reasons(ours, theirs, ships)}
    judged = 0

    def is_witness(trial: Ships) -> bool:
        nonlocal judged
        budget.check()
        if not ours.allows(trial):
            return False
        if (judged := judged + len(trial)) > _SHIPS_JUDGED:
            raise Exhausted("enough layouts were tried")
        is_rejected = next(theirs.readings(lettered(trial), budget), None) is None
        return is_rejected and {found.rule for found in _reasons(ours, theirs, trial)} <= broken

    with contextlib.suppress(Undecided):
        for ship in reversed(ships):
            others = [other for other in ships if other is not ship]
            places = islice(_clear_places(ours.compiled, ship, others), _PLACES_FOR_A_SHIP)
            trials = (in_order([*others, moved]) for moved in places)
            ships = next(filter(is_witness, trials), ships)
    return ships


def _clear_places(
    compiled: Compiled, ship: Placement, others: Sequence[Placement]
) -> Iterator[Placement]:
    """The placements where the ship would touch no other, or none if it touches no other now."""
    near = compiled.topology.frame.grow(union(other.cells for other in others))
    if ship.cells & near:
        yield from compiled.ships_within(ship.kind, compiled.open_water & ~near)
