"""The answer to a puzzle, as users get it from `solve`."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from pydantic import Field

from fleetrules.check.layout import Layout
from fleetrules.check.report import Result
from fleetrules.puzzles.grades import Level, Step

# A puzzle's grade, or else None with the reason why it is not known.
Grade = tuple[Level | None, str]


class Solution(Result):
    """A puzzle's solution, whether it is the only one, and how hard it is to find.

    `unique` is null if there is no solution or time ran out, and `reason` then says which.
    `solutions` is null unless they were counted to the end. `unknown` is true if the time ran out
    before all that was asked for, even if a solution was found. JSON has `difficulty` for a unique
    puzzle, `steps` if they were asked for, and `note` if the puzzle names another ruleset.

    `file` and `line` say where the puzzle begins, and `fleet` has the sizes of its own fleet, if it
    brought one; JSON leaves these out.
    """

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
