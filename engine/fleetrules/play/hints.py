"""`hint`: suggests a move to a player, from their view alone."""

import random
from typing import Literal

from fleetrules.check.report import Result
from fleetrules.play.bots.aiming import by_chances, seas_by_chances, written
from fleetrules.play.notation import parse
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.view import View


class Hint(Result):
    """A suggested move, which is null if it is not the player's turn.

    `chances` estimates for each cell how likely a shot there is to help sink a ship, in the sea of
    the player `sea`. That is the sea at which the move goes. Where one call strikes several, it is
    the one in which the best call is likeliest to hit.
    """

    move: str | None
    sea: int
    chances: dict[str, float]
    exact: Literal[False] = False


def hint(view: View, seed: int = 0) -> Hint:
    """What the bot `odds` would do, and the chances that it goes by."""
    if view._rules.has_onlookers:
        return _among_several_seas(view, seed)
    chances = chances_of(view._belief(), view._spent, seed)
    move = by_chances(view, random.Random(seed), chances) if view.shots_left else None
    named = {view._rules.names[cell]: p for cell, p in chances.items()}
    return Hint(move=move, sea=view._sea, chances=named)


def _among_several_seas(view: View, seed: int) -> Hint:
    rng, move, sea = random.Random(seed), None, view._only
    if view.shots_left:
        chooser = seas_by_chances(view, rng, seed)
        move = written(view, rng, chooser.best_move())
        target = parse(view._rules, move).target
        sea = chooser.sea if target is None else target
    elif sea is None:
        sea = seas_by_chances(view, rng, seed).sea
    return Hint(move=move, sea=sea, chances=view.against(sea).chances(seed))
