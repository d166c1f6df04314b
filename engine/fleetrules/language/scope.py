"""What the names in an expression stand for, and what it may look at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from fleetrules import limits
from fleetrules.errors import RuleError
from fleetrules.geometry.labels import Labels
from fleetrules.geometry.topology import Topology
from fleetrules.language.symbols import Names
from fleetrules.model.ruleset import Kind, Let, Var
from fleetrules.model.terms import Reads, Type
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
    kinds: dict[str, Span] = field(default_factory=dict)

    def may_give(self, name: str) -> bool:
        return name in self.names or name in self.kinds or "extends" in self.statements

    def may_change(self, block: str) -> bool:
        return block in self.statements or "extends" in self.statements


@dataclass
class Scope:
    """Filled in as a ruleset is resolved."""

    names: Names = field(default_factory=Names)
    params: dict[str, bool | int] = field(default_factory=dict)
    regions: dict[str, int] = field(default_factory=dict)
    lets: dict[str, Let] = field(default_factory=dict)
    variables: dict[str, Var] = field(default_factory=dict)
    kinds: list[Kind] = field(default_factory=list)
    topology: Topology = field(default_factory=lambda: Topology(1, 1))
    # The labels in force in each file. None stands for the ruleset as a whole. There are none
    # while a mistake leaves the board unknown, and then places go unchecked.
    labels: dict[Source | None, Labels] = field(default_factory=dict)
    # Each quoted place, before the outline is cut from it.
    places: dict[Span, int] = field(default_factory=dict)
    # For editors: what each whole expression should be, and the kinds that are named in quotes.
    wanted: dict[Span, tuple[Type | None, "Context"]] = field(default_factory=dict)
    quoted_kinds: dict[Span, str] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    doubts: Doubts = field(default_factory=Doubts)
    # What counts towards the limits on all of the expressions together.
    work: int = 0
    written_out: int = 0

    def labels_at(self, span: Span) -> Labels:
        return self.labels.get(span.source, self.labels[None])

    def report(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics += [d for d in diagnostics if d not in self.diagnostics]
        if len(self.diagnostics) >= limits.ERRORS_SHOWN:
            raise Stop

    def attempt(self, step: Callable[[], T]) -> T | None:
        """Run a step. If it finds a mistake, record that and carry on."""
        try:
            return step()
        except RuleError as error:
            self.report(*error.diagnostics)
        except Reported:
            pass
        return None

    def mistakes(self) -> list[Diagnostic]:
        return sorted(self.diagnostics, key=lambda d: (d.file, d.line, d.column))


class Stop(Exception):
    """There are enough mistakes to show. It ends the analysis, past every `attempt` on the way."""


@dataclass(frozen=True)
class Context:
    """Where an expression stands."""

    where: str
    may_read: Reads
    has_board: bool = True
    # For a let that is needed before there is a board: the name that needs it.
    use: Span | None = None
    # Why the ships under fire may not be read here, though `SHIP in KIND` may name their kinds.
    blind: str = ""


_GAME = Reads.HIDDEN | Reads.OWN | Reads.DAMAGE | Reads.COURSE | Reads.MEMORY
_AIMED = _GAME | Reads.CELL | Reads.USE
_SLIDE = Reads.SHIP | Reads.SLIDE
_WOULD_LEAK = "a refused move would give the hidden fleet away"
SIZE = Context("this setting, which takes only numbers and params", Reads.NOTHING, False)
SIZE_SETTINGS = ("width", "height", "gap", "limit")
FIXED = Context("a fixed place, which is the same in every layout", Reads.NOTHING)
FIRST_VALUE = Context("a variable's first value, which is a constant", Reads.NOTHING)
RULE = Context("a rule; it belongs in `shots`", Reads.HIDDEN)
SETTING = Context("this setting; only `on` lines know the shot", _GAME)
CHECK = Context("a check; only `on` lines know the shot", _GAME)
SINKS = Context(
    "`sinks`, which reads only `ship` and constants",
    Reads.HIDDEN | Reads.DAMAGE | Reads.SHIP,
    blind="`sinks` reads only `ship` and constants",
)
REACH = Context("`reach`, which gives the cells that may be shot", _GAME, blind=_WOULD_LEAK)
AIM = Context("`aim`, which gives the cells that may be aimed at", _GAME, blind=_WOULD_LEAK)
WEAPON_IF = Context("a weapon's `if`; `aim` says where it may go", _GAME, blind=_WOULD_LEAK)
MOVE_IF = Context("a move's `if`", _GAME | _SLIDE, blind=_WOULD_LEAK)
COVERS = Context("`covers`, which comes before anything is struck", _GAME | Reads.CELL)
TURN = Context("`on turn`, which comes before any shot", _GAME)
MISS = Context("`on miss`, where no ship is hit", _AIMED)
HIT = Context("the line of a hit; it belongs to a move", _AIMED | Reads.SHIP)
WEAPON = Context("a weapon's line, which comes before anything is struck", _AIMED)
MOVE = Context("a move's line", _AIMED | _SLIDE)
# A let may look at anything. Each use is held to its own context.
LET = Context("a let", ~Reads.NOTHING)
