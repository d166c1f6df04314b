"""`Finding`, the record that `lint` gives for each thing that it has to report."""

from collections.abc import Collection
from typing import Literal

from fleetrules.check.report import Result
from fleetrules.spans import Span
from fleetrules.wording import listing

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
    """One likely mistake in a rule file, with the place where it is written.

    `rules` names the rules or other declarations that it is about. The code `unknown` marks a
    question that `lint` could not settle.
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


def named_players(players: Collection[int]) -> str:
    """Some players in words, as in "player 1" or "players 0 and 2"."""
    return f"player{'s' if len(players) > 1 else ''} {listing(list(map(str, sorted(players))))}"


def true_of(found: Finding, players: Collection[int], everyone: int) -> Finding:
    """The finding, saying of which players it is true unless those are all."""
    if len(players) == everyone:
        return found
    return found.model_copy(update={"message": f"for {named_players(players)}, {found.message}"})
