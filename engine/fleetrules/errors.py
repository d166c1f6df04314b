"""The exceptions that the library raises on purpose, and its one warning."""

from fleetrules.spans import Diagnostic, Span


class FleetrulesError(Exception):
    """The root of everything that the library raises on purpose."""


class InputError(FleetrulesError):
    """The input or the call is wrong."""


class RuleError(InputError):
    """A rule file, or an expression, does not load."""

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
    """The ruleset has no valid layout, or none of the sort asked for."""


class Undecided(FleetrulesError):
    """A limit on time or memory came before the answer. This is never a "no"."""


class NotUniformWarning(UserWarning):
    """A sample is not exactly uniform, and the caller did not ask for that."""
