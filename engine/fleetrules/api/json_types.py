"""The types of what `Rules`, `View` and `Game` give as JSON, for the OpenAPI schema.

Their docstrings go into the schema, and from there into fleetrules.d.ts.
"""

from typing import Annotated, Any, Literal, NotRequired

from typing_extensions import TypedDict

from fleetrules.check.layout import Layout, PlacedShip
from fleetrules.json_schema import SentAs
from fleetrules.model.words import CELL_EVENTS, CHOICES
from fleetrules.play.telling.entries import LogEntry


def _word_of(setting: str) -> SentAs:
    return SentAs(Literal[CHOICES[setting]])


# A variable's value. A place is the names of its cells.
_Variables = dict[str, bool | int | list[str]]
# The uses left of each weapon, move or ability, or None for no limit.
_Uses = dict[str, int | None]


class Board(TypedDict):
    """A ruleset's board, with its labels and the marks of board files.

    `cells` names every position, row by row from the top, and `holes` are those that the board
    lacks. On hexagons, the 2nd, 4th, … rows lie half a cell to the right.
    """

    width: int
    height: int
    cell_shape: Annotated[str, _word_of("cells")]
    wrap: Annotated[str, _word_of("wrap")]
    holes: list[str]
    columns: list[str]
    rows: list[str]
    call: Annotated[str, _word_of("call")]
    origin: Annotated[str, _word_of("origin")]
    cells: list[list[str]]
    land: list[str]
    water: str
    hit: str
    missed: str


class ShipCount(TypedDict):
    min: int
    max: int


# `with` and `if` cannot be the names of fields in a class.
_With = TypedDict("_With", {"with": dict[str, int]})
_If = TypedDict("_If", {"if": str | None})


class Kind(ShipCount, _With):
    """A kind of ship: `kind` is its identifier, and `name` what players call it.

    A fleet has from `min` to `max` of them, and `counts` has that range for each player. `shapes`
    are as written, and `orientations` as they may lie: rows of `#`, `H` for a vital cell and `.`.
    """

    kind: str
    name: str
    mark: str | None
    counts: list[ShipCount]
    shapes: list[list[str]]
    orientations: list[list[str]]
    decoy: bool


class Adjacency(TypedDict):
    """How near two ships may lie. At least `gap` cells are between them."""

    touch: Annotated[str, _word_of("touch")]
    gap: int


class Rule(TypedDict):
    name: str
    text: str
    expression: str


class _Tool(_If):
    name: str
    text: str
    uses: int | None


class Weapon(_Tool):
    """A weapon. `cells` are its area, as rows and columns from the cell aimed at."""

    cells: list[list[int]]
    scan: bool
    covers: str | None
    aim: str | None


class ShipMove(_Tool):
    """A `move`, which takes a ship of one of the `kinds` up to `range` cells."""

    kinds: list[str]
    range: int


class Ability(_Tool):
    """An ability. It is used without a cell if `aim` is null."""

    aim: str | None


class ShotRules(TypedDict):
    """The rules of play. Expressions are text, and `variables` has the first value of each."""

    players: int
    teams: int
    target: Annotated[str, _word_of("target")]
    dice: bool
    per_turn: str
    repeat: Annotated[str, _word_of("repeat")]
    announce: Annotated[str, _word_of("announce")]
    defeat: str
    limit: int | None
    score: str
    equal_turns: bool
    reach: str | None
    sinks: str | None
    variables: _Variables
    weapons: list[Weapon]
    moves: list[ShipMove]
    abilities: list[Ability]
    on: list[str]


class Outline(TypedDict):
    """A ruleset as `fleetrules rules show --json` prints it. `source` has `extends` resolved.

    `fleet` is that of `player`, if one was chosen. `texts` has the words that the rules give to
    their params, variables and so on, by name.
    """

    name: str
    description: str
    params: dict[str, bool | int]
    texts: dict[str, str]
    player: int | None
    fleets_differ: bool
    board: Board
    regions: dict[str, list[str]]
    fleet: list[Kind]
    adjacency: Adjacency
    rules: list[Rule]
    shots: ShotRules
    source: str


class Sample(TypedDict):
    """A layout. It has `uniform` only if it was drawn at random, and not exactly uniformly."""

    grid: list[str]
    ships: list[PlacedShip]
    uniform: NotRequired[Literal[False]]
    fairness: NotRequired[str]


class Sighting(TypedDict):
    """A revealed or exposed cell, and whether a ship lies there."""

    cell: str
    ship: bool


class Heard(TypedDict):
    """A reply as a player gets it. `hit` and `sunk` are null if its words leave that open."""

    cell: str | None
    say: str
    revealed: list[Sighting]
    sea: int
    hit: bool | None
    sunk: bool | None


class Volley(TypedDict):
    """Moves of `player` whose replies came together."""

    player: int
    moves: list[str]
    replies: list[Heard]


class Struck(TypedDict):
    cell: str
    event: Literal["miss", "hit", "sunk", "repeat"]


class Received(TypedDict):
    """Another's move. `struck` is in your sea, and `exposed` and `repaired` are in theirs."""

    player: int
    move: str | None
    struck: list[Struck]
    told: list[str]
    exposed: list[Sighting]
    repaired: list[str]


class SeaView(TypedDict):
    """Of one other sea: the cells not yet shot, those in `reach`, and rows of what is `known`."""

    untried: list[str]
    reach: list[str]
    known: list[str]


class View(TypedDict):
    """All that one player knows of a game.

    With more than two players, `untried`, `reach` and `known` are null, and `against` has them by
    player.
    """

    player: int
    turn: int | None
    winner: int | None
    round: int
    shots_left: int
    rivals: list[int]
    out: list[int]
    targets: list[int]
    teams: list[int]
    own: Layout
    variables: _Variables
    fired: list[Volley]
    overheard: list[Volley]
    pending: list[str]
    received: list[Received]
    weapons: _Uses
    ship_moves: _Uses
    abilities: _Uses
    uses_left: _Uses
    log: list[LogEntry]
    state: list[str]
    incoming: list[str]
    legal_moves: list[str]
    untried: list[str] | None
    reach: list[str] | None
    known: list[str] | None
    against: NotRequired[dict[str, SeaView]]


class Reply(TypedDict):
    """The reply to a shot. `event` is what truly happened, and `sea` whose sea was struck."""

    cell: str
    event: Annotated[str, SentAs(Literal[*CELL_EVENTS, "scan", "use"])]
    say: str
    revealed: list[str]
    revealed_ships: list[str]
    again: bool
    skip: bool
    sea: int


class RecordedMove(TypedDict):
    """A move in a record. `variables` are the player's after it."""

    player: int
    move: str
    replies: list[Reply]
    variables: _Variables
    told: list[str]
    repaired: list[str]
    rolls: list[int | str]
    resigned: bool


class GameRecord(TypedDict):
    """A whole game, which `fleetrules replay` reads. `layouts` are the fleets at the start."""

    format: Literal["fleetrules-game"]
    version: int
    rules: str
    layouts: list[Layout]
    rolls: list[int | str]
    moves: list[RecordedMove]
    over: bool
    winner: int | None
    ending: str | None
    notes: dict[str, Any]
