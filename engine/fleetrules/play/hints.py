"""`hint`: suggests a move to a player, from their view alone."""

import random
from typing import Literal

from fleetrules.check.report import Result
from fleetrules.play.bots.aiming import by_chances
from fleetrules.play.observing.chances import chances_of
from fleetrules.play.view import View


class Hint(Result):
    """A suggested move, which is null if it is not the player's turn.

    `chances` estimates for each cell how likely a shot there is to help sink a ship.
    """

    move: str | None
    chances: dict[str, float]
    exact: Literal[False] = False


def hint(view: View, seed: int = 0) -> Hint:
    """What the bot `odds` would do, and the chances that it goes by."""
    chances = chances_of(view._belief(), view._spent, seed)
    move = by_chances(view, random.Random(seed), chances) if view.shots_left else None
    return Hint(move=move, chances={view._rules.names[cell]: p for cell, p in chances.items()})
