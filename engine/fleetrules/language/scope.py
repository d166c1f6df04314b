"""What the names in an expression stand for, and what it may look at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.topology import Topology
from fleetrules.model.ruleset import Kind
from fleetrules.model.terms import Reads
from fleetrules.spans import Diagnostic, Source, Span

T = TypeVar("T")


class Reported(Exception):
    """A mistake that has been recorded already, or one that follows from such a mistake."""


@dataclass
class Doubts:
    """What the statements with mistakes may have meant. Nothing that rests on it is blamed."""

    names: set[str] = field(default_factory=set)
    # The words that open them, such as `board` or `extends`.
    statements: set[str] = field(default_factory=set)
    # Ship kinds of which only the name is known.
    kinds: set[str] = field(default_factory=set)

    def may_give(self, name: str) -> bool:
        return name in self.names or name in self.kinds or "extends" in self.statements

    def may_change(self, block: str) -> bool:
        return block in self.statements or "extends" in self.statements


@dataclass
class Scope:
    """Filled in as a ruleset is resolved. `declared` has every name, with its sort."""

    declared: dict[str, str] = field(default_factory=dict)
    params: dict[str, int] = field(default_factory=dict)
    regions: dict[str, int] = field(default_factory=dict)
    kinds: list[Kind] = field(default_factory=list)
    topology: Topology = field(default_factory=lambda: Topology(1, 1))
    # The labels in force in each file. None stands for the ruleset as a whole. There are none
    # while a mistake leaves the board unknown, and then places go unchecked.
    labels: dict[Source | None, Labels] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    places: dict[Span, int] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    doubts: Doubts = field(default_factory=Doubts)
    work: int = 0

    @property
    def kind_names(self) -> list[str]:
        return [name for name, sort in self.declared.items() if sort == "ship kind"]

    def report(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics += [d for d in diagnostics if d not in self.diagnostics]
        if len(self.diagnostics) >= limits.ERRORS_SHOWN:
            self.stop_on_errors()

    def attempt(self, step: Callable[[], T]) -> T | None:
        """Run a step. If it finds a mistake, record that and carry on."""
        try:
            return step()
        except RuleError as error:
            self.report(*error.diagnostics)
        except Reported:
            pass
        return None

    def stop_on_errors(self) -> None:
        if self.diagnostics:
            ordered = sorted(self.diagnostics, key=lambda d: (d.file, d.line, d.column))
            raise Stop(*ordered)


class Stop(Exception):
    """Ends the load with the mistakes found so far, past every `attempt` on the way."""


@dataclass(frozen=True)
class Context:
    """Where an expression stands."""

    where: str
    may_read: Reads
    has_board: bool = True


_LAYOUT = Reads.OCCUPIED | Reads.FLEET
_GAME = _LAYOUT | Reads.OWN | Reads.DAMAGE
SIZE = Context("this setting, which takes only numbers and params", Reads.NOTHING, False)
FIXED = Context("a fixed place, which is the same in every layout", Reads.NOTHING)
RULE = Context("a rule; it belongs in `shots`", _LAYOUT)
TURN = Context("this setting; only `on` lines know the shot", _GAME)
MISS = Context("`on miss`, where no ship is hit", _GAME | Reads.CELL)
HIT = Context("`on` lines", _GAME | Reads.CELL | Reads.SHIP)
