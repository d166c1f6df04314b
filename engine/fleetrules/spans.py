"""The text of a rule file, positions in it, and error messages that point at those positions."""

from dataclasses import dataclass, field
from pathlib import Path

from fleetrules.wording import printable, shorten

# A message quotes this many characters from the mistake on, so that a long line cannot bury it.
_CHARACTERS_QUOTED = 100
# If more than that come before the mistake, only this many of them are quoted.
_CHARACTERS_BEFORE = 40


@dataclass(frozen=True, eq=False)
class Source:
    """The text of a rule file, with the name that messages give it.

    `path` is None for text that came from no file, and `built_in` is true for text that ships with
    the package. Sources are compared by identity, so reading a file twice gives two of them.
    """

    name: str
    text: str = field(repr=False)
    path: Path | None = None
    built_in: bool = False


@dataclass(frozen=True)
class Span:
    """The characters of a source from `start` up to, but not including, `end`."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def one_line(self) -> str:
        """The text as a message quotes it, with each run of whitespace turned into one space."""
        return " ".join(self.text.split())

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"


@dataclass(frozen=True)
class Diagnostic:
    """One mistake in a rule file. `str()` shows it with the line that it is in.

    Attributes:
        message: What is wrong.
        hint: How to mend it, or else empty.
        file: The file that has the mistake.
        line: Its line, counted from 1.
        column: Its first character in that line, counted from 1.
        length: How many characters it covers.
    """

    message: str
    hint: str
    file: str
    line: int
    column: int
    length: int
    excerpt: str

    @classmethod
    def at(cls, span: Span, message: str, hint: str = "") -> "Diagnostic":
        column = span.column
        excerpt = span.source.text[span.start - column + 1 :].partition("\n")[0]
        length = max(1, min(span.end - span.start, len(excerpt) - column + 1))
        return cls(message, hint, span.source.name, span.line, column, length, excerpt)

    def __str__(self) -> str:
        start = self.column - 1
        first = start - _CHARACTERS_BEFORE if start > _CHARACTERS_QUOTED else 0
        before = ("…" if first else "") + printable(self.excerpt[first:start].replace("\t", " "))
        after = printable(shorten(self.excerpt[start:], _CHARACTERS_QUOTED).replace("\t", " "))
        gutter = f"{self.line:>5} | "
        carets = " " * len(before) + "^" * min(self.length, _CHARACTERS_QUOTED)
        return (
            f"{self.message}\n  {self.file}:{self.line}:{self.column}\n"
            f"{gutter}{before}{after}\n{'| ':>{len(gutter)}}{carets} {self.hint}"
        ).rstrip()
