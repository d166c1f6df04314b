"""The answer to a puzzle, as users get it from `solve`."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.json_schema import always_sent
from fleetrules.puzzles.grades import Level, Step

# A puzzle's grade, or else None with the reason why it is not known.
Grade = tuple[Level | None, str]


class Solution(Result):
    """A puzzle's solution, whether it is the only one, and how hard it is to find.

    The grade is worked out when it is first needed, in the time that solving left of the time-out.
    Reading `difficulty` or `reason` needs it, and so does printing, comparing, pickling or
    `to_json()`.

    Attributes:
        solution: A layout that solves it, or None if none was found.
        unique: Whether it is the only solution. It is None if there is none or the time ran out.
        solutions: The number of solutions, or None unless they were counted to the end.
        reason: Why there is no solution, or what the time-out left open.
        unknown: Whether the time ran out before all that was asked for, even if a solution was
            found.
        difficulty: The grade of a unique puzzle, or None if the time ran out first.
        steps: The steps of reasoning, if they were asked for.
        note: A remark that the puzzle names another ruleset, or None.
        file: The file that the puzzle came from.
        line: The line at which it begins.
        fleet: The sizes of the ships of its own fleet, if it brought one.
    """

    model_config = always_sent(but=("difficulty", "steps", "note"))

    solution: Layout | None
    unique: bool | None = None
    solutions: int | None = None
    reason: str = ""
    unknown: bool = False
    difficulty: Level | None = None
    steps: list[Step] | None = None
    note: str | None = None
    file: str = Field(default="", exclude=True)
    line: int = Field(default=1, exclude=True)
    fleet: tuple[int, ...] | None = Field(default=None, exclude=True)

    def to_json(self) -> dict[str, Any]:
        """Give the result as JSON, without `file`, `line` and `fleet`.

        It has `difficulty` only for a unique puzzle, and `steps` and `note` only if there are any.
        """
        absent = {name for name in ("steps", "note") if getattr(self, name) is None}
        return self.model_dump(
            mode="json", exclude=absent if self.unique else {*absent, "difficulty"}
        )

    def _graded_later(self, grade: Callable[[], Grade]) -> Self:
        """A copy that calls `grade` when its `difficulty` or its `reason` is first needed."""
        return self.model_copy(update={"difficulty": _PendingGrade(grade)})

    # A type checker that saw this method would take any misspelt attribute for a real one.
    if not TYPE_CHECKING:

        def __getattribute__(self, name: str) -> Any:
            # pydantic reads `__dict__` to dump, compare, hash, print, copy or pickle a model.
            if name in ("difficulty", "reason", "__dict__"):
                fields = super().__getattribute__("__dict__")
                if isinstance(pending := fields.get("difficulty"), _PendingGrade):
                    pending.fill_in(fields)
            return super().__getattribute__(name)


class _PendingGrade:
    """Stands in for the `difficulty` of a solution until somebody asks for it."""

    def __init__(self, grade: Callable[[], Grade]) -> None:
        self._grade, self._lock = grade, threading.Lock()

    def fill_in(self, fields: dict[str, Any]) -> None:
        """Grades only once, since near the time-out two threads might get different answers."""
        with self._lock:
            if fields["difficulty"] is self:
                difficulty, fields["reason"] = self._grade()
                fields["difficulty"] = difficulty
