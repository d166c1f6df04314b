"""The bodies of requests and responses under /api/matches."""

from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, model_validator

from fleetrules import InputError
from fleetrules.limits import PLAYERS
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
    bot: q.BotName | None = Field(default=None, description="A bot for every seat but yours.")
    bots: Annotated[list[q.BotName | None], Field(min_length=1, max_length=PLAYERS)] | None = Field(
        default=None,
        description="For each seat a bot, or null for a person. The first such seat is yours. "
        "If that is seat 0, it may be left out.",
    )
    seed: q.Number | None = Field(
        default=None,
        description="For tests against bots. Whoever knows it knows their fleets and the rolls.",
    )

    @model_validator(mode="after")
    def _bots_are_named_once(self) -> Self:
        if self.bot and self.bots:
            raise ValueError("give either `bot`, for every other seat, or `bots`, seat by seat")
        return self

    def seats(self, players: int) -> list[str | None]:
        """For each of so many players the name of a bot, or None for a person."""
        seats: list[str | None] = list(self.bots or [self.bot] * (players - 1))
        if len(seats) == players - 1:
            seats.insert(0, None)
        if len(seats) != players:
            raise InputError(
                f"this game has {players} players, so `bots` needs {players} entries, "
                f"or {players - 1} for the seats after yours, and not {len(seats)}"
            )
        if None not in seats:
            raise InputError("`bots` fills every seat; put null in the one that is to be yours")
        if self.seed is not None and seats.count(None) > 1:
            raise InputError(
                "`seed` goes only with a bot in every other seat: "
                "it would give another person's fleet away"
            )
        return seats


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
    move: q.Name = Field(description="`B2`, `bomb@B2`, `sail@B2>B4`, or with a target `2:B2`.")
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
    """A player's place in a match. The fields after `expires` are for the one who starts it."""

    id: str
    player: int
    token: str
    expires: _Expiry
    invite: str | None = Field(default=None, description="In a match for two, without a bot.")
    invites: list[str] | None = Field(
        default=None,
        description="In a match of more than two: one for each other seat that no bot fills, "
        "in the order of the seats.",
    )
    uniform: bool | None = Field(
        default=None, description="If there are bots: whether their fleets are exactly uniform."
    )

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


class SeaChart(Result):
    """What a player knows of one other sea."""

    target: list[list[str]]
    wrecks: dict[str, str | None]


class Charts(Result):
    """Rows of marks, which `legend` explains, and the cells of ships that are known to be sunk.

    With more than two players, `target` and `wrecks` are null, and `against` has them by player.
    """

    own: list[list[str]]
    target: list[list[str]] | None
    legend: dict[str, str]
    own_wrecks: list[str]
    wrecks: dict[str, str | None] | None
    against: dict[str, SeaChart] | None = None

    def to_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)


class Preview(Result):
    struck: list[str]
    scanned: list[str]
    reach: list[str]


class Side(Result):
    """A match as one player sees it. From `ending` on, the fields come once it is over."""

    id: str
    ruleset: str
    bot: str | None = Field(description="The bot that has every other seat, if one has.")
    player: int
    state: State
    moves: int
    step: int
    expires: _Expiry
    joined: bool
    placed: list[bool]
    bots: list[str | None] | None = Field(
        default=None, description="With more than two players: the bot in each seat, or null."
    )
    invited: list[int] | None = Field(
        default=None,
        description="With more than two players: those whose invitations have not been used.",
    )
    fleet: dict[str, Any] | None
    view: dict[str, Any] | None
    charts: Charts | None
    after: int | None = Field(
        default=None,
        description="Only with `only_new`: the view's `fired`, `overheard`, `received` and "
        "`incoming` leave out what there was after so many moves. Without this field they are "
        "whole.",
    )
    ending: str | None = None
    scores: list[int] | None = None
    fleets: list[dict[str, Any]] | None = None
    record: dict[str, Any] | None = None

    def to_json(self) -> dict[str, Any]:
        # The view is large, and is JSON already.
        return {name: value for name, value in self if name in self.model_fields_set}
