"""`Finding`, the record that `lint` gives for each thing that it has to report."""

from collections.abc import Collection
from typing import Literal

from fleetrules.check.report import Result
from fleetrules.spans import Span
from fleetrules.wording import numbered

Code = Literal[
    "impossible",
    "redundant",
    "unused",
    "unreachable",
    "misspelt",
    "hidden",
    "misleading",
    "unlimited",
    "unknown",
]


class Finding(Result):
    """One likely mistake in a rule file.

    Attributes:
        code: A fixed word for the sort of mistake, as docs/proofs.md explains. `"unknown"` marks a
            question that could not be settled in time.
        rules: The names of the rules or other declarations that it is about.
        message: The finding in words.
        file: The file in which the mistake is written.
        line: Its line.
    """

    code: Code
    rules: list[str]
    message: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code}: {self.message}"


def finding(code: Code, names: list[str], message: str, span: Span) -> Finding:
    return Finding(code=code, rules=names, message=message, file=span.source.name, line=span.line)


def true_of(found: Finding, players: Collection[int], everyone: int) -> Finding:
    """The finding, saying of which players it is true unless those are all."""
    if len(players) == everyone:
        return found
    message = f"for {numbered('player', players)}, {found.message}"
    return found.model_copy(update={"message": message})
