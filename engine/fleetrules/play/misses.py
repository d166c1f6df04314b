"""Most shots miss, and under most rules a miss at a cell is the same in every game.

There `course.apply` plays it out once, keeps what came of it, and from then on only moves the turn.
"""

from fleetrules.model.ruleset import Shots
from fleetrules.model.terms import Reads

# These neither look at a fleet nor change one.
_SIMPLE_ACTIONS = ("say", "tell", "shoot again", "skip turn")


def are_alike(shots: Shots) -> bool:
    """Whether a plain shot at water turns only on its cell, and on whether that is a repeat."""
    lines = [line for line in shots.lines if line.event == "miss" and not line.is_off]
    return (
        shots.announce == "each"
        and not shots.variables
        and all(action.word in _SIMPLE_ACTIONS for line in lines for action in line.actions)
        and not any(term.reads & ~(Reads.CELL | Reads.USE) for line in lines for term in line.terms)
    )
