"""What `fleetrules play` says to help with the next move: where to aim, and a hint."""

from collections.abc import Iterator, Sequence
from heapq import nlargest

from fleetrules import Hint, View
from fleetrules.cli.seas import limited_reach
from fleetrules.cli.seating import Seating
from fleetrules.wording import percent

# A list of cells is cut short after this many, so that it fits a line or two.
_LISTED = 30
# How many of the likeliest cells a hint names.
_HINTED = 5


def _cells(names: Sequence[str]) -> str:
    rest = len(names) - _LISTED
    listed = " ".join(names[:_LISTED]) or "nowhere"
    return f"{listed} and {rest:,} more" if rest > 0 else listed


def aims(seating: Seating, view: View) -> Iterator[str]:
    """The person's movable ships, and any limits on where they may aim."""
    if view.ship_moves:
        yield f"Your ships: {', '.join(f'{s.kind} on {s.cells[0]}' for s in view.own.ships)}"
    for player in view.targets:
        sea, at = view.against(player), "" if seating.is_for_two else f" at player {player}"
        if (reach := limited_reach(sea)) is not None:
            yield f"A shot{at} may go to: {_cells(reach)}"
        for name in sea.weapons:
            cells = [move.partition(f"{name}@")[2] for move in sea.moves_with(name)]
            if not set(cells).issuperset(sea.untried):
                yield f"{name}{at} may be aimed at: {_cells(cells)}"
    for name in view.abilities:
        cells = [move.removeprefix(f"{name}@") for move in view.moves_with(name) if move != name]
        if 0 < len(cells) <= _LISTED:
            yield f"{name} may be aimed at your own: {_cells(cells)}"


def likeliest(seating: Seating, hint: Hint) -> Iterator[str]:
    """A line with the best of a hint's cells that are in reach, if there are any."""
    beyond = set(hint.out_of_reach)
    in_reach = [cell for cell in hint.chances if cell not in beyond]
    if best := nlargest(_HINTED, in_reach, key=hint.chances.__getitem__):
        chances = ", ".join(f"{cell} {percent(hint.chances[cell])}%" for cell in best)
        which = "" if seating.is_for_two else f" of player {hint.sea}"
        which += " in reach" if beyond else ""
        yield f"The likeliest cells{which}, as an estimate: {chances}"
