"""The HTTP API's request bodies. Their fields have the names of the command line's options."""

import sys
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WithJsonSchema,
    WrapValidator,
    model_validator,
)

from fleetrules import limits as library
from fleetrules.web import limits

# A browser's worker builds each model when it is first used, and so starts sooner. FastAPI would
# warn of a model that is built late.
_IS_IN_BROWSER = sys.platform == "emscripten"


def _or_else(message: str) -> WrapValidator:
    """One message for a field that may have several types, in place of one for each type."""

    def validated(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise ValueError(message) from None

    return WrapValidator(validated)


Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
Number = Annotated[int, Field(ge=-library.LARGEST, le=library.LARGEST)]
Names = Annotated[
    Annotated[str, Field(max_length=limits.NAME_CHARACTERS * library.ENTRIES)]
    | Annotated[list[Name], Field(min_length=1, max_length=library.ENTRIES)],
    _or_else(
        f"give a name, several with `+` between them, or a list of 1 to {library.ENTRIES} names; "
        f"a name has at most {limits.NAME_CHARACTERS} characters"
    ),
]
Value = Annotated[
    bool | Number | Name | Annotated[list[Number], Field(max_length=library.SHIPS)],
    _or_else(
        f"give true, false, a whole number of at most {library.DIGITS} digits, a word, "
        f"or a list of at most {library.SHIPS} lengths"
    ),
]
Params = Annotated[dict[Name, Value], Field(max_length=limits.PARAMS)]
# The library reads a board and says what is wrong with it. It never takes text for a path.
Board = Annotated[
    Any,
    WithJsonSchema({"type": ["string", "array", "object"]}),
    Field(description="A board file's text, a list of rows, or a layout."),
]
Given = Annotated[
    Any,
    WithJsonSchema({"type": ["string", "array", "object", "null"]}),
    Field(description="A partly known board, or a list of the ships so far."),
]


class Body(BaseModel):
    """The base of every request body. It refuses unknown fields, and converts no types."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=_IS_IN_BROWSER)


class Query(BaseModel):
    """The base of every GET's query, whose values arrive as text."""

    model_config = ConfigDict(frozen=True, defer_build=_IS_IN_BROWSER)


class Question(Body):
    timeout: float = Field(
        default=library.TIMEOUT,
        ge=0,
        le=limits.TIMEOUT,
        description="When to give up a search, in seconds; 0 for the most that is allowed.",
    )

    @property
    def seconds(self) -> float:
        return self.timeout or limits.TIMEOUT


class Choice(Body):
    """A ruleset: either `ruleset` or `source`."""

    ruleset: Names | None = Field(
        default=None,
        description="A name from /api/rulesets, or a game and its house rules: `a+b`, or a list.",
    )
    source: str | None = Field(
        default=None, description="A rule file's text. It may extend only offered names."
    )
    params: Params = Field(
        default_factory=dict, description="Values for params, settings and the counts of kinds."
    )

    @model_validator(mode="after")
    def _one_ruleset(self) -> Self:
        if (self.ruleset is None) == (self.source is None):
            raise ValueError("give either `ruleset`, a name, or `source`, a rule file's text")
        return self


class AboutRules(Question, Choice):
    """A ruleset, as either `ruleset` or `source`."""


class AboutFleet(AboutRules):
    """A ruleset, and the player whose fleet is meant."""

    player: Annotated[Number, Field(ge=0)] | None = Field(
        default=None, description="Whose fleet is meant, from 0, where fleets differ."
    )


RulebookFormat = Literal["text", "markdown", "html", "sheet"]


class Describing(AboutFleet):
    format: RulebookFormat = Field(default="text", description="The format of the answer's `text`.")
    changes: bool = Field(
        default=False, description="Only what differs from the game that it extends."
    )


class Named(Question):
    name: str


class Text(Question):
    source: str = Field(description="A rule file's text.")


class InText(Text):
    at: int = Field(ge=0, description="How many code points stand before the cursor.")


class AboutBoard(AboutFleet):
    board: Board
    water: Name | None = Field(default=None, description="The marks of water.")
    hit: Name | None = Field(default=None, description="The marks of a hit ship cell.")
    missed: Name | None = Field(default=None, description="The marks of shot water.")


class Checking(AboutBoard):
    partial: bool = Field(default=False, description="Take the board as the ships placed so far.")
    ship: Name | None = Field(
        default=None, description="A mark that means a ship, even if it is usually water or a hit."
    )


class Shots(AboutBoard):
    cells: list[Name] = Field(
        min_length=1, max_length=limits.SHOTS, description="Shots in order: `B2`, `bomb@B2`."
    )
    own: Board | None = Field(
        default=None, description="The shooter's board; by default the same, unhurt."
    )
    seed: Number | None = Field(default=None, description="Makes the rolls of dice repeatable.")


class AboutLayouts(AboutFleet):
    given: Given = None


class Spotting(AboutLayouts):
    kind: Name = Field(description="The kind of the next ship.")


class Solving(AboutFleet):
    puzzle: Annotated[Board, Field(description="A puzzle's text, or its object.")]
    count: bool = Field(default=False, description="Count all of the solutions.")
    explain: bool = Field(default=False, description="Give each step with its reason.")


class Seeded(AboutRules):
    seed: Number | None = None


class Graded(Seeded, AboutFleet):
    difficulty: Literal["easy", "medium", "hard", "fiendish"] | None = None


class Puzzling(Graded):
    format: Literal["json", "text", "svg", "puzzlink", "boats"] = Field(
        default="json", description="Any other than `json` adds the field `text`."
    )


class Booklet(Graded):
    n: int = Field(default=1, ge=1, le=limits.PUZZLES, description="How many puzzles.")


class Suiting(Seeded, AboutFleet):
    n: int = Field(default=100, ge=1, le=limits.SAMPLES, description="How many boards.")


class Sampling(AboutLayouts):
    n: int = Field(default=1, ge=0, le=limits.SAMPLES)
    seed: Number | None = None
    unique: bool = Field(default=False, description="No layout twice.")
    exact: bool = Field(default=False, description="Exactly uniform layouts, or none.")
    any_: bool = Field(default=False, alias="any", description="The quick method; not uniform.")
    breaking: Name | None = Field(default=None, description="Near misses that break this rule.")
    ship: Name | None = Field(default=None, description="Write every ship with this mark.")
    water: Name | None = Field(default=None, description="Write water with this mark.")
    labels: Literal["kind", "ship"] | None = Field(
        default=None, description="Write each ship as its kind's number or its own, from 1."
    )

    @model_validator(mode="after")
    def _options_go_together(self) -> Self:
        if self.breaking and self.given is not None:
            raise ValueError("`breaking` does not go with `given`")
        if self.exact and (self.any_ or self.breaking):
            raise ValueError("`exact` goes with neither `any` nor `breaking`")
        return self


class Claim(AboutFleet):
    expression: str = Field(description="A condition, as a rule would state it.")


def _as_choice(side: Any) -> Any:
    return {"ruleset": side} if isinstance(side, str | list) else side


Side = Annotated[Choice, BeforeValidator(_as_choice, json_schema_input_type=Names | Choice)]


class Pair(Question):
    a: Side
    b: Side
    params: Params = Field(
        default_factory=dict,
        description="For both sides. A param or a kind goes only to a side that has it.",
    )
    player: Annotated[Number, Field(ge=0)] | None = Field(
        default=None, description="The one player whose fleets are compared, from 0. Else all are."
    )


BotName = Literal["random", "hunt", "odds"]
Vary = Annotated[
    Annotated[str, Field(max_length=limits.NAME_CHARACTERS * library.VARIED_VALUES)]
    | dict[Name, Annotated[list[Value], Field(max_length=library.VARIED_VALUES)]],
    _or_else(
        f"give text such as `extra=0..3`, or a name with a list of at most "
        f"{library.VARIED_VALUES} values"
    ),
]


class Simulating(Seeded):
    n: int = Field(default=200, ge=1, le=limits.GAMES, description="How many games.")
    # Only these names: the library would import the module of any other.
    bots: list[BotName] = Field(
        default=["hunt"],
        min_length=1,
        max_length=library.PLAYERS,
        description="One for all seats, or one for each seat or team.",
    )
    swap: bool = Field(
        default=False, description="Each set of fleets once with each bot in each seat."
    )
    solo: bool = Field(default=False, description="Each bot alone sinks the same fleets.")
    fleets: Annotated[
        Given, Field(description="Boards in place of samples: a file's text, or a list of boards.")
    ] = None
    vary: Vary | None = Field(
        default=None, description="Values to try, as `extra=0..3`. The answer is then a list."
    )


class NewGame(AboutRules):
    board: Board | None = Field(default=None, description="Your fleet; by default a random one.")
    bot: BotName = "odds"
    seed: Number | None = None


class Position(Body):
    """All that the server needs to go on with a game. It holds the bot's fleet too."""

    fleets: list[dict[str, Any]] = Field(min_length=2, max_length=2)
    moves: list[Name] = Field(max_length=limits.GAME_MOVES)
    bot: BotName
    # Text, so that it comes back from JavaScript with all of its digits.
    seed: Name


class AboutGame(AboutRules):
    position: Position


class Move(AboutGame):
    move: Name = Field(description="`B2`, or `bomb@B2`.")
