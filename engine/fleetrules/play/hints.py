"""`hint`: suggests a move to a player, from their view alone."""

import random
from typing import Literal

from fleetrules.check.report import Result
from fleetrules.play.bots.aiming import by_chances, seas_by_chances, written
from fleetrules.play.notation import parse
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.ships import ship_at
from fleetrules.play.view import Names, View

# A move, the sea at which it goes, and the chances there.
_Choice = tuple[str | None, int, dict[str, float]]


class Hint(Result):
    """A suggested move, with the chances that it goes by.

    Attributes:
        move: The move, or None if it is not the player's turn.
        sea: The player at whose sea the move goes. Where one call strikes several seas, it is the
            one in which the best call is likeliest to hit.
        chances: For the cells of that sea, about how likely a shot there is to help sink a ship.
        exact: Always false, since the chances are estimates.
        text: The move as a sentence.
        out_of_reach: The cells of `chances` at which no plain shot may go now. The move may be one
            that brings them in reach.
    """

    move: str | None
    sea: int
    chances: dict[str, float]
    exact: Literal[False] = False
    text: str | None = None
    out_of_reach: tuple[str, ...] = ()


def hint(view: View, seed: int = 0, names: Names | None = None) -> Hint:
    """Suggest the move that the bot `odds` would make, knowing no more than the player does.

    `names` are the players' names for the hint's `text`, as in `View.log_with`.
    """
    move, sea, chances = (_among_several_seas if view._rules.has_onlookers else _of_two)(view, seed)
    reach = set(view.against(sea).reach)
    beyond = {cell: chance for cell, chance in chances.items() if cell not in reach}
    text = _advice(view, names, move, beyond) if move else None
    return Hint(move=move, sea=sea, chances=chances, text=text, out_of_reach=tuple(beyond))


def _of_two(view: View, seed: int) -> _Choice:
    chances = chances_of(view._belief(), view._spent, seed)
    move = by_chances(view, random.Random(seed), chances) if view.shots_left else None
    named = {view._rules.names[cell]: p for cell, p in chances.items()}
    return move, view._sea, named


def _among_several_seas(view: View, seed: int) -> _Choice:
    rng, move, sea = random.Random(seed), None, view._only
    if view.shots_left:
        chooser = seas_by_chances(view, rng, seed)
        move = written(view, rng, chooser.best_move())
        target = parse(view._rules, move).target
        sea = chooser.sea if target is None else target
    elif sea is None:
        sea = seas_by_chances(view, rng, seed).sea
    return move, sea, view.against(sea).chances(seed)


def _advice(view: View, names: Names | None, move: str, out_of_reach: dict[str, float]) -> str:
    """The move as a sentence. For a ship's move, it names the best cell that comes in reach."""
    parsed = parse(view._rules, move)
    ship = ship_at(view._standing.own, 1 << parsed.cell) if parsed.steps else None
    target = None if view._rules.shots.target == "all" else view._standing.rival
    target = target if parsed.target is None else parsed.target
    verb, rest = view._narrator(names).move(parsed, target, ship.kind if ship else None)
    if ship and (gained := [cell for cell in view.preview(move).reach if cell in out_of_reach]):
        rest += f", to bring {max(gained, key=out_of_reach.__getitem__)} in reach"
    return f"{verb.capitalize()} {rest}."
