"""The grades of difficulty, and one step of reasoning as `solve --explain` gives it to users."""

from textwrap import indent
from typing import Literal, get_args

from fleetrules.check.report import Result

Level = Literal["easy", "medium", "hard", "fiendish"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Step(Result):
    """One step of reasoning on a puzzle. A step that settles no cell is a contradiction.

    Attributes:
        level: The grade of the step.
        reason: The reasoning in words.
        ships: The cells that it shows to hold a ship.
        water: The cells that it shows to be water.
        trial: For a hard step, the steps of its trial, which hold only under what it supposes.
    """

    level: Level
    reason: str
    ships: tuple[str, ...]
    water: tuple[str, ...]
    trial: tuple["Step", ...] = ()

    def __str__(self) -> str:
        sorts = (("ship", self.ships), ("water", self.water))
        settled = "; ".join(f"{word} at {' '.join(cells)}" for word, cells in sorts if cells)
        head = f"{self.level}: {self.reason}" + (f" → {settled}" if settled else "")
        return "\n".join([head, *(indent(str(step), "    ") for step in self.trial)])
