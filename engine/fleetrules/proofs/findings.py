"""What `lint` reports."""

from typing import Literal

from fleetrules.check.report import Result
from fleetrules.spans import Span

Code = Literal[
    "impossible",
    "redundant",
    "unused",
    "unreachable",
    "misspelt",
    "hidden",
    "misleading",
    "unknown",
]


class Finding(Result):
    """`rules` names what it is about. The code `unknown` is a question left open."""

    code: Code
    rules: list[str]
    message: str
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.code}: {self.message}"


def finding(code: Code, names: list[str], message: str, span: Span) -> Finding:
    return Finding(code=code, rules=names, message=message, file=span.source.name, line=span.line)
