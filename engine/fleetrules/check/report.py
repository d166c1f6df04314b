"""What a check tells its caller."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Code = Literal[
    "missing", "extra", "shape", "overlap", "touch", "land", "off_board", "size", "rule", "no_room"
]


class Result(BaseModel):
    """An answer that the command line and the HTTP API give as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class Violation(Result):
    """One way in which a board breaks a rule. `file` and `line` say where the rule is written.

    `code` is a fixed word for programs, while `message` is for people and may change.
    """

    rule: str
    code: Code = "rule"
    message: str
    cells: tuple[str, ...]
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.rule}: {self.message} ({self.file}:{self.line})"


class Report:
    """Whether a board is valid. The violations are worked out when they are first read."""

    def __init__(self, valid: bool, explain: Callable[[], Sequence[Violation]] = list) -> None:
        self._valid = valid
        self._explain = explain

    @property
    def valid(self) -> bool:
        return self._valid

    @cached_property
    def _violations(self) -> tuple[Violation, ...]:
        return tuple(self._explain())

    @property
    def violations(self) -> list[Violation]:
        return list(self._violations)

    def to_json(self) -> dict[str, Any]:
        return {"valid": self.valid, "violations": [v.to_json() for v in self._violations]}

    def __bool__(self) -> bool:
        return self._valid

    def __repr__(self) -> str:
        return f"Report(valid={self.valid}, violations={self.violations})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, (self._valid, self.violations.copy)


VALID = Report(True)
