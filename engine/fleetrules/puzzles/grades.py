"""The levels of reasoning, and one step of it as users get it."""

from textwrap import indent
from typing import Literal, get_args

from fleetrules.check.report import Result

Level = Literal["easy", "medium", "hard", "fiendish"]
LEVELS: tuple[Level, ...] = get_args(Level)


class Step(Result):
    """The cells that one step settles. One that settles none has found a contradiction.

    A hard step has the steps of its `trial`, which hold only under what it supposes.
    """

    level: Level
    reason: str
    ships: tuple[str, ...]
    water: tuple[str, ...]
    trial: tuple["Step", ...] = ()

    def __str__(self) -> str:
        sorts = (("ship", self.ships), ("water", self.water))
        settled = "; ".join(f"{word} at {' '.join(cells)}" for word, cells in sorts if cells)
        lines = [f"{self.level}: {self.reason}" + f" → {settled}" * bool(settled)]
        return "\n".join(lines + [indent(str(step), "    ") for step in self.trial])
