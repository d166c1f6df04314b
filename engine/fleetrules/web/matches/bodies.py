"""The bodies of requests and responses under /api/matches."""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from fleetrules.web import limits
from fleetrules.web import questions as q
from fleetrules.web.answers import Result
from fleetrules.web.matches.model import State

_Expiry = Annotated[
    str,
    Field(
        description="When the match is deleted, in UTC, unless it changes before then.",
        json_schema_extra={"format": "date-time"},
    ),
]


class NewMatch(q.AboutRules):
    bot: q.BotName | None = Field(default=None, description="The second player, if it is a bot.")
    seed: q.Number | None = Field(
        default=None, description="For tests against a bot. Whoever knows it knows the bot's fleet."
    )

    @model_validator(mode="after")
    def _seeded_only_with_a_bot(self) -> Self:
        if self.seed is not None and self.bot is None:
            raise ValueError("`seed` goes only with `bot`: it would give the other's fleet away")
        return self


class Joining(q.Body):
    invite: q.Name
    secret: q.Name | None = Field(
        default=None,
        min_length=limits.SECRET_CHARACTERS,
        description="Random text of your own, with which a second try gives the same seat.",
    )


class Fleet(q.Question):
    board: q.Board | None = Field(default=None, description="By default a random fleet.")


class NextMove(q.Question):
    move: q.Name = Field(description="`B2`, `bomb@B2` or `sail@B2>B4`.")
    after: int = Field(ge=0, le=limits.GAME_MOVES, description="The `moves` that you last saw.")
    only_new: bool = Field(
        default=False, description="Leave what came before this move out of the view's history."
    )


class Reading(NamedTuple):
    """The query of a request for one's side."""

    after: int | None
    since: int | None
    wait: float
    only_new: bool


class Seat(Result):
    """A player's place in a match. With a bot there is no `invite`, and `uniform` for its fleet."""

    id: str
    player: int
    token: str
    expires: _Expiry
    invite: str | None = None
    uniform: bool | None = None

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class Charts(Result):
    """Rows of marks, which `legend` explains, and the cells of ships that are known to be sunk."""

    own: list[list[str]]
    target: list[list[str]]
    legend: dict[str, str]
    own_wrecks: list[str]
    wrecks: dict[str, str | None]


class Preview(Result):
    struck: list[str]
    scanned: list[str]
    reach: list[str]


class Side(Result):
    """A match as one player sees it. From `ending` on, the fields come once it is over."""

    id: str
    ruleset: str
    bot: str | None
    player: int
    state: State
    moves: int
    step: int
    expires: _Expiry
    joined: bool
    placed: list[bool]
    fleet: dict[str, Any] | None
    view: dict[str, Any] | None
    charts: Charts | None
    after: int | None = Field(
        default=None,
        description="Only with `only_new`: the view's `fired`, `received` and `incoming` leave out "
        "what there was after so many moves. Without this field they are whole.",
    )
    ending: str | None = None
    scores: list[int] | None = None
    fleets: list[dict[str, Any]] | None = None
    record: dict[str, Any] | None = None

    def to_json(self) -> dict[str, Any]:
        # The view is large, and is JSON already.
        return {name: value for name, value in self if name in self.model_fields_set}
