"""The HTTP API's responses: refusals, and the results for which the library has no model."""

import json
from typing import Any, Literal, NamedTuple, NotRequired

from pydantic import BaseModel, ConfigDict
from typing_extensions import TypedDict

from fleetrules import (
    Finding,
    KnownCell,
    Layout,
    LogEntry,
    NearMiss,
    Outcome,
    Puzzle,
    Suite,
    Violation,
)
from fleetrules.api import json_types
from fleetrules.api.json_types import Outline as Outline
from fleetrules.json_schema import always_sent
from fleetrules.spans import Diagnostic
from fleetrules.web.questions import BotName, Position, RulebookFormat


class Answer(NamedTuple):
    """An HTTP response. A worker encodes it, so a long one costs the server's process nothing."""

    status: int
    body: bytes
    # Seconds, where it is worth asking again soon.
    retry_after: int | None = None

    @classmethod
    def of(cls, data: Any, status: int = 200) -> "Answer":
        return cls(status, json.dumps(data, default=lambda result: result.to_json()).encode())


class Unsent(NamedTuple):
    """What a worker has worked out for the server itself, and not for the client."""

    value: Any


class Refused(Exception):
    """Ends a request with this answer."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class Result(BaseModel):
    """The base of every model that is sent as JSON."""

    model_config = ConfigDict(frozen=True, defer_build=True) | always_sent()

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


Fault = Literal[
    "request",
    "not_found",
    "rules",
    "board",
    "move",
    "conflict",
    "impossible",
    "undecided",
    "busy",
    "full",
    "storage",
    "internal",
]


class Refusal(Result):
    """An error. `diagnostics` locate mistakes in rule text, and `violations` those of a board."""

    error: Fault
    message: str
    diagnostics: list[Diagnostic] = []
    violations: list[Violation] = []


def refusal(status: int, error: Fault, message: str, **details: Any) -> Answer:
    return Answer.of(Refusal(error=error, message=message, **details), status)


class Entry(Result):
    """An offered ruleset. A `house_rule` can also be added to another game."""

    name: str
    description: str
    house_rule: bool


class About(Result):
    """What the page needs to know of the server.

    `ruleset` is the configured one, with `+` between the names if it is a list.
    `words` are those of the language, for highlighting. `local` tells that the server listens only
    on loopback.
    """

    ruleset: str | None
    local: bool
    bots: list[BotName]
    words: dict[str, list[str]]


class Offered(Outline):
    """An offered ruleset with its text.

    `text` is the file as written, or `source` if the file would mean less on its own.
    `has_settings` tells that the `[settings]` of the server's config file change the ruleset.
    Then, and for a list, `text` is a file that extends it.
    """

    text: str
    has_settings: bool


class RulebookPicture(TypedDict):
    """A shape, or with labels the whole board, as rows of marks.

    `#` is a filled cell, `H` a vital cell, `~` land, and a space no cell at all. `.` is water on a
    board, and a gap in a shape. Any other mark is a cell that shows it. `legend` explains marks.
    """

    rows: list[str]
    cells: Literal["square", "hex"]
    legend: dict[str, str]
    column_labels: list[str]
    row_labels: list[str]
    wrap: Literal["none", "across", "down", "both"]


class RulebookItem(TypedDict):
    """What a rulebook says of the subject `key`. `is_usual` marks what goes without saying."""

    key: str
    heading: str
    text: str
    is_usual: bool
    pictures: list[RulebookPicture]


class RulebookSection(TypedDict):
    title: str
    items: list[RulebookItem]


class Book(TypedDict):
    """A game in plain English, in `sections`.

    A book of changes opens with its `note`, and `base` names the game that it is compared with.
    """

    name: str
    title: str
    description: str
    base: str | None
    note: str
    sections: list[RulebookSection]


class Rulebook(Book):
    """A game in plain English: in `sections`, and as one `text` in the `format` asked for."""

    format: RulebookFormat
    text: str


class Formatted(Result):
    source: str


class Verdict(TypedDict):
    """Whether a board is valid. `valid` is null, with a `reason`, if the time ran out."""

    valid: bool | None
    violations: list[Violation]
    reason: NotRequired[str]


class AmbiguousReply(TypedDict):
    """A reply that depends on how the board is split into ships. `possible` has each."""

    cell: str
    event: None
    say: None
    revealed: list[str]
    possible: list[json_types.Reply]


Reply = json_types.Reply | AmbiguousReply


class SampledMiss(NearMiss):
    """A board that breaks the rule `breaks`. `fault` says how it was made."""

    uniform: Literal[False]


Sample = json_types.Sample | SampledMiss


class Spot(TypedDict):
    """Where one more ship may lie."""

    cells: list[str]
    vital: NotRequired[list[str]]


class Uncounted(TypedDict):
    """The answer where a limit came before even an estimate of the count."""

    count: None
    exact: Literal[False]
    cells: NotRequired[None]
    reason: str


class RulesetFinding(Finding):
    ruleset: str


class RulesetOutcome(Outcome):
    ruleset: str


class WrittenPuzzle(Puzzle):
    """A puzzle, with its `text` if a `format` was asked for."""

    model_config = always_sent(but=("fleet", "difficulty", "text"))

    text: str = ""


class Booklet(TypedDict):
    """Puzzles, and a page on which to print them."""

    puzzles: list[Puzzle]
    html: str


class WrittenSuite(Suite):
    """A suite of tests. `texts` has each file that the command writes, by its name."""

    texts: dict[str, str]


class Said(Result):
    """One reply in a game's log. `cell` is null under `announce: totals`."""

    cell: str | None
    say: str


class Turn(Result):
    """Moves whose replies came together."""

    by: Literal["you", "bot"]
    moves: list[str]
    replies: list[Said]


class BotGame(Result):
    """A game as its human player sees it. `legend` explains the marks of the two charts."""

    position: Position
    result: Literal["won", "lost", "drawn"] | None
    shots_left: int
    weapons: dict[str, int | None]
    abilities: dict[str, int | None]
    own: list[list[str]]
    target: list[list[str]]
    legend: dict[str, str]
    log: list[Turn]
    # The view's `log`, `state` and cells.
    entries: list[LogEntry]
    state: list[str]
    own_cells: dict[str, KnownCell]
    target_cells: dict[str, KnownCell]
    pending: list[str]
    # Once the game is over.
    bot_fleet: Layout | None
    # At the start: whether the random fleets were exactly uniform.
    uniform: bool | None = None
