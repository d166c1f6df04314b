"""What a check tells its caller: a report, and the violations in it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from fleetrules.errors import Undecided
from fleetrules.json_schema import always_sent
from fleetrules.wording import listing

Code = Literal[
    "missing", "extra", "shape", "overlap", "touch", "land", "off_board", "size", "rule", "no_room"
]
# A longer list of ships would bury the message that it is in.
_SHIPS_NAMED = 10


def some_of(names: list[str], joiner: str) -> str:
    """Ships or their places, as a violation's message lists them. A long list ends in "more"."""
    more = ["more"] if len(names) > _SHIPS_NAMED else []
    return listing(names[:_SHIPS_NAMED] + more, joiner)


class Result(BaseModel):
    """An answer that the command line and the HTTP API give as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True) | always_sent()

    def to_json(self) -> dict[str, Any]:
        """Give the result as JSON: dicts, lists and plain values, which `json.dumps` takes."""
        return self.model_dump(mode="json")


class Violation(Result):
    """One way in which a board breaks a rule.

    Attributes:
        rule: The rule that is broken: `"fleet"`, `"adjacency"`, `"board"` or a house rule's name.
        code: A fixed word for the sort of fault, for programs. docs/boards.md explains each.
        message: The reason in words, for people. Its wording may change.
        cells: The cells at fault.
        file: The file in which the rule is written.
        line: The line at which the rule is written.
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
    """The verdict on one board, with the reasons if it is invalid.

    In an `if`, a report is true if the board is valid. The reasons are worked out only when they
    are read, from the report's own copy of the board, so asking for `valid` alone is quick.
    """

    def __init__(
        self,
        valid: bool | None,
        explain: Callable[[], Sequence[Violation]] = list,
        draw: Callable[[], Sequence[Sequence[str]]] = list,
        file: str = "",
        line: int = 1,
        reason: str = "",
    ) -> None:
        self._valid, self._explain, self._draw = valid, explain, draw
        self._file, self._line, self._reason = file, line, reason

    @property
    def valid(self) -> bool:
        """Whether the board is valid. Reading it raises `Undecided` if there is a `reason`."""
        if self._valid is None:
            raise Undecided(self._reason)
        return self._valid

    @cached_property
    def _violations(self) -> tuple[Violation, ...]:
        return tuple(self._explain())

    @property
    def violations(self) -> list[Violation]:
        """The ways in which the board breaks the rules."""
        return list(self._violations)

    @property
    def rows(self) -> list[list[str]]:
        """The marks of an invalid board as they were read, or a drawing of its list of ships."""
        return [list(row) for row in self._draw()]

    @property
    def file(self) -> str:
        """The file that the board came from. `check` leaves it empty for a valid board.

        `check_each` gives it for every board.
        """
        return self._file

    @property
    def line(self) -> int:
        """The line of `file` at which the board begins. In a .npy file, it is its number."""
        return self._line

    @property
    def reason(self) -> str:
        """Why there is no verdict. It is empty unless the time ran out under `keep_going`."""
        return self._reason

    def to_json(self) -> dict[str, Any]:
        """Give `valid` and `violations` as JSON, and the `reason` if there is one."""
        found = {"valid": self._valid, "violations": [v.to_json() for v in self._violations]}
        return found | {"reason": self._reason} if self._reason else found

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return f"Report(valid={self._valid}, violations={self.violations})"

    def __reduce__(self) -> tuple[Any, ...]:
        worked_out = self.violations.copy, self.rows.copy
        return Report, (self._valid, *worked_out, self._file, self._line, self._reason)


VALID = Report(True)
