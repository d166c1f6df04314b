"""The state that the passes of a load share, and the contexts in which an expression can stand.

A `Scope` gathers what has been worked out so far, and the mistakes. A `Context` says what an
expression may read where it stands: a placement rule, for one, cannot read the cell that is struck.
"""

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


class AlreadyReported(Exception):
    """Abandons a step without a new message, since the mistake behind it has been reported."""


@dataclass
class Doubts:
    """What the statements with mistakes may have been meant to say.

    An error that could follow from one of them is not reported. For example, a misspelt `region`
    statement gives one message, and not another at each use of the region's name.
    """

    # The names that they may declare or drop.
    names: set[str] = field(default_factory=set)
    # The keywords that they may start with, such as `board`. After `extends`, anything is in doubt.
    statements: set[str] = field(default_factory=set)
    # Ship kinds of which only the name is known.
    kinds: dict[str, Span] = field(default_factory=dict)

    def may_give(self, name: str) -> bool:
        return name in self.names or name in self.kinds or "extends" in self.statements

    def may_change(self, block: str) -> bool:
        return block in self.statements or "extends" in self.statements


@dataclass
class Scope:
    """All that is known of a ruleset so far, and its mistakes. Each pass of a load adds to it."""

    names: Names = field(default_factory=Names)
    params: dict[str, bool | int] = field(default_factory=dict)
    regions: dict[str, int] = field(default_factory=dict)
    lets: dict[str, Let] = field(default_factory=dict)
    variables: dict[str, Var] = field(default_factory=dict)
    kinds: list[Kind] = field(default_factory=list)
    # It is None while a mistake leaves the number of players unknown.
    players: int | None = None
    topology: Topology = field(default_factory=lambda: Topology(1, 1))
    # The labels in force in each file. None stands for the ruleset as a whole. There are none
    # while a mistake leaves the board unknown, and then places go unchecked.
    labels: dict[Source | None, Labels] = field(default_factory=dict)
    # Each quoted place, before the outline is cut from it.
    places: dict[Span, int] = field(default_factory=dict)
    # For editors: the type and context of each whole expression, and the kinds named in quotes.
    wanted: dict[Span, tuple[Type | None, "Context"]] = field(default_factory=dict)
    quoted_kinds: dict[Span, str] = field(default_factory=dict)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    doubts: Doubts = field(default_factory=Doubts)
    # Running totals for limits.TOTAL_WORK and limits.LET_PARTS.
    work: int = 0
    written_out: int = 0

    def labels_at(self, span: Span) -> Labels:
        return self.labels.get(span.source, self.labels[None])

    def sure_players(self) -> int:
        """The number of players, for a step that is abandoned if a mistake leaves that in doubt."""
        if self.players is None or self.doubts.may_change("shots"):
            raise AlreadyReported
        return self.players

    def report(self, *diagnostics: Diagnostic) -> None:
        self.diagnostics += [d for d in diagnostics if d not in self.diagnostics]
        if len(self.diagnostics) >= limits.ERRORS_SHOWN:
            raise TooManyMistakes

    def attempt(self, step: Callable[[], T]) -> T | None:
        """Run a step. If it finds a mistake, record that and carry on."""
        try:
            return step()
        except RuleError as error:
            self.report(*error.diagnostics)
        except AlreadyReported:
            pass
        return None

    def mistakes(self) -> list[Diagnostic]:
        return sorted(self.diagnostics, key=lambda d: (d.file, d.line, d.column))


class TooManyMistakes(Exception):
    """Ends the analysis once there are enough mistakes to show. `attempt` does not catch it."""


@dataclass(frozen=True)
class Context:
    """A sort of position for an expression, such as a rule or `on miss`, and what it may read."""

    # It ends the message "`x` has no meaning in …".
    where: str
    may_read: Reads
    has_board: bool = True
    # For a let that is needed before there is a board: the name that needs it.
    use: Span | None = None
    # If the ships under fire may not be read here, the reason. `SHIP in KIND` may still name their
    # kinds.
    why_hidden: str = ""
    # For a count, which is worked out for each player in turn: the value of `player`.
    player: int | None = None


_GAME = Reads.HIDDEN | Reads.OWN | Reads.DAMAGE | Reads.PROGRESS | Reads.PLAYER | Reads.MEMORY
_AIMED = _GAME | Reads.CELL | Reads.USE
_SLIDE = Reads.SHIP | Reads.SLIDE
_WOULD_LEAK = "a refused move would give the hidden fleet away"
SIZE = Context("this setting, which takes only numbers and params", Reads.NOTHING, has_board=False)
SIZE_SETTINGS = ("width", "height", "gap", "limit", "players", "teams")
COUNT = Context(
    "a count, which takes only numbers, params and `player`", Reads.PLAYER, has_board=False
)
FIXED = Context("a fixed place, which is the same in every layout", Reads.NOTHING)
FIRST_VALUE = Context("a variable's first value, which is a constant", Reads.NOTHING)
OUTCOME = Context("the outcome of a roll, which is a constant", Reads.NOTHING)
RULE = Context("a rule; it belongs in `shots`", Reads.LAYOUT | Reads.PLAYER)
SETTING = Context("this setting; only `on` lines know the shot", _GAME)
CHECK = Context("a check; only `on` lines know the shot", _GAME)
SINKS = Context(
    "`sinks`, which reads only `ship` and constants",
    Reads.HIDDEN | Reads.DAMAGE | Reads.SHIP,
    why_hidden="`sinks` reads only `ship` and constants",
)
REACH = Context("`reach`, which gives the cells that may be shot", _GAME, why_hidden=_WOULD_LEAK)
AIM = Context("`aim`, which gives the cells that may be aimed at", _GAME, why_hidden=_WOULD_LEAK)
WEAPON_IF = Context("a weapon's `if`; `aim` says where it may go", _GAME, why_hidden=_WOULD_LEAK)
MOVE_IF = Context("a move's `if`", _GAME | _SLIDE, why_hidden=_WOULD_LEAK)
ABILITY_IF = Context("an ability's `if`; `aim` says where it may go", _GAME, why_hidden=_WOULD_LEAK)
COVERS = Context("`covers`, which comes before anything is struck", _GAME | Reads.CELL)
TURN = Context("`on turn`, which comes before any shot", _GAME)
MISS = Context("`on miss`, where no ship is hit", _AIMED)
HIT = Context("the line of a hit; it belongs to a move", _AIMED | Reads.SHIP)
WEAPON = Context("a weapon's line, which comes before anything is struck", _AIMED)
MOVE = Context("a move's line", _AIMED | _SLIDE)
ABILITY = Context("an ability's line, where no ship is hit", _AIMED)
UNAIMED = Context("the line of an ability without `aim`", _GAME | Reads.USE)
# A let may look at anything. Each use is held to its own context.
LET = Context("a let", ~Reads.NOTHING)
