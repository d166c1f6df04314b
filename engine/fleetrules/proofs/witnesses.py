"""A layout that one ruleset accepts and another rejects, made easy to read and explained."""

import contextlib
from collections.abc import Iterator, Sequence
from itertools import islice

from fleetrules.budget import Budget, Exhausted
from fleetrules.check.checker import Checker, lettered
from fleetrules.check.known_ships import KnownShip
from fleetrules.check.layout import Layout, LetteredLayout
from fleetrules.check.report import Violation
from fleetrules.compile.compiled import Compiled
from fleetrules.compile.placements import Placement, in_order
from fleetrules.errors import Undecided
from fleetrules.formats.board import Board
from fleetrules.formats.marks import Marks
from fleetrules.geometry.masks import union

Ships = tuple[Placement, ...]
# Spreading the ships out only helps the reader, so it ends after this much work: places tried for
# one ship under our rules, and ships in all the layouts that are then tried under theirs.
_PLACES_FOR_A_SHIP, _SHIPS_JUDGED = 200, 5_000


def witness(
    ours: Checker, theirs: Checker, ships: Ships | None, budget: Budget
) -> tuple[Layout | None, list[Violation]]:
    """The layout to show for ships that only we accept, and their reasons against it."""
    if ships is None:
        return None, []
    # Their marks might give one of our letters a meaning.
    theirs = Checker(theirs.compiled, Marks(".", "", ""))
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

    return theirs.violations_of_ships([known(ship) for ship in ships])


def _spread_out(ours: Checker, theirs: Checker, ships: Ships, budget: Budget) -> Ships:
    """The layout with its ships moved clear of each other, as far as it stays a witness.

    No move brings up a rule that was not broken before.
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
    """Where the ship would touch none of the others. There are none if it touches none now."""
    near = compiled.topology.frame.grow(union(other.cells for other in others))
    if ship.cells & near:
        yield from compiled.ships_within(ship.kind, compiled.open_water & ~near)
