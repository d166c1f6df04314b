"""The exceptions that the library raises on purpose, and its one warning."""

from fleetrules.spans import Diagnostic, Span


class FleetrulesError(Exception):
    """The base of every error that the library raises on purpose."""


class InputError(FleetrulesError):
    """The input or the call is wrong."""


class RuleError(InputError):
    """A rule file, or an expression, does not load.

    Attributes:
        diagnostics: A tuple with a `Diagnostic` for each mistake.
    """

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    @classmethod
    def at(cls, span: Span, message: str, hint: str = "") -> "RuleError":
        return cls(Diagnostic.at(span, message, hint))

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class BoardError(InputError):
    """A board cannot be read."""


class MoveError(InputError):
    """A move is not allowed. Nothing has changed."""


class Impossible(FleetrulesError):
    """There is no valid layout, or none of the sort asked for, or a game of bots cannot end."""


class Undecided(FleetrulesError):
    """The time or the memory ran out before the answer was found. This is never a "no".

    `Rules.prove`, `Rules.lint`, `Rules.test` and `diff` return "unknown" instead of raising it.
    """


class NotUniformWarning(UserWarning):
    """A warning that a sample is not exactly uniform, where the caller did not ask for that."""
