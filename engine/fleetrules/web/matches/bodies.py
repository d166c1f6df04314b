"""The bodies of requests and responses under /api/matches."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from fleetrules import InputError, KnownCell, Layout
from fleetrules.api.json_types import GameRecord, Outline, Sample, View
from fleetrules.json_schema import SentAs, always_sent
from fleetrules.limits import PLAYERS
from fleetrules.web import limits
from fleetrules.web import questions as q
from fleetrules.web.answers import Answer, Book, Refusal, Result
from fleetrules.web.matches import names
from fleetrules.web.matches.model import Match, State

_Expiry = Annotated[
    str,
    Field(
        description="When the match is deleted, in UTC, unless it changes before then.",
        json_schema_extra={"format": "date-time"},
    ),
]
_PlayerName = Annotated[
    Annotated[str, Field(json_schema_extra={"maxLength": limits.PLAYER_NAME_CHARACTERS})] | None,
    AfterValidator(names.tidied),
    Field(description="What the others are to call you. No other seat may have that name."),
]
_Names = Annotated[list[str], Field(description="What each player is called.")]
_Bots = Annotated[list[str | None], Field(description="The bot in each seat, or null.")]
_Invited = Annotated[list[int], Field(description="Those whose invitations have not been used.")]
_RematchId = Annotated[str | None, Field(description="The id of the next match, once it is made.")]
Cause = Literal["used", "cancelled", "cut", "unknown", "name"]


class NewMatch(q.AboutRules):
    name: _PlayerName = None
    secret: q.Name | None = Field(
        default=None,
        min_length=limits.HOST_SECRET_CHARACTERS,
        description="Random text of your own, with which a second try gives the same match.",
    )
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
    name: _PlayerName = None
    secret: q.Name | None = Field(
        default=None,
        min_length=limits.SECRET_CHARACTERS,
        description="Random text of your own, with which a second try gives the same seat.",
    )


class Fleet(q.Question):
    board: q.Board | None = Field(default=None, description="By default a random fleet.")
    name: _PlayerName = None


class NextMove(q.Question):
    move: q.Name = Field(description="`B2`, `bomb@B2`, `sail@B2>B4`, or with a target `2:B2`.")
    after: int = Field(ge=0, le=limits.GAME_MOVES, description="The `moves` that you last saw.")
    only_new: bool = Field(
        default=False, description="Leave what came before this move out of the view's history."
    )


class Reading(q.Query):
    """The query of a request for one's side."""

    after: int | None = Field(
        default=None, ge=0, description="Wait while `moves` is this, in one `state`."
    )
    since: int | None = Field(default=None, ge=0, description="Wait while `step` is this.")
    wait: float = Field(
        default=limits.Capacity.match_wait,
        ge=0,
        allow_inf_nan=False,
        description=f"The seconds to wait, of which at most {limits.Capacity.match_wait:g} count.",
    )
    only_new: bool = Field(
        default=False,
        description="Leave out the history that you had at `since`, or else at `after`.",
    )
    rematch: bool = Field(
        default=False, description="Wait also if the match is over, until it has a `rematch`."
    )


class RulebookChoice(q.Query):
    format: q.RulebookFormat = "text"
    changes: bool = Field(default=False, description="Only what differs from the usual game.")


class Aim(q.Query):
    move: q.Name


class HeldSeat(q.Body):
    id: q.Name
    token: q.Name


class HeldSeats(q.Body):
    seats: list[HeldSeat] = Field(max_length=limits.STATUS_SEATS)


class SeatRefusal(Refusal):
    """An error whose `cause` tells why an invitation is no good, or that a `name` is taken."""

    model_config = always_sent(but=("cause",))

    cause: Cause | None = None


class Invitation(Outline):
    """What a guest is invited to: the rules as for their `seat`, and who is at the table."""

    seat: int
    state: State
    names: _Names
    bots: _Bots
    invited: _Invited
    rulebook: Book
    changes: Annotated[Book, Field(description="The rulebook, with only what is not as usual.")]


class Rematch(Result):
    """A player's place in the next match, for which their token serves too."""

    id: str
    player: int


class Status(Result):
    """How a match stands for one player. All of it follows from their side."""

    id: str
    player: int
    ruleset: str
    names: _Names
    state: State
    turn: int | None
    placed: list[bool]
    invited: _Invited
    moves: int
    step: int
    expires: _Expiry
    winner: int | None = Field(description="The team that has won.")
    has_won: bool
    is_out: bool
    ending: str | None
    rematch: _RematchId

    @classmethod
    def of(cls, match: Match, player: int) -> Self:
        assert match.ruleset is not None
        return cls(
            id=match.id,
            player=player,
            ruleset=match.ruleset,
            names=match.names,
            state=match.state,
            turn=match.turn,
            placed=match.placed,
            invited=match.invited,
            moves=match.move_count,
            step=match.step,
            expires=match.expiry_date,
            winner=match.winner,
            has_won=match.players[player].has_won,
            is_out=match.players[player].is_out,
            ending=match.ending,
            rematch=match.rematch,
        )


class Statuses(Result):
    matches: list[Status | None] = Field(
        description="One for each seat, in order. It is null where no match has that id and token."
    )


class Seat(Result):
    """A player's place in a match. The fields after `expires` are for the one who starts it."""

    model_config = always_sent(but=("invite", "invites", "uniform"))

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
    target_cells: dict[str, KnownCell]


class OwnSea(Result):
    """A player's own sea, with all of its ships and their damage."""

    own: list[list[str]]
    own_wrecks: list[str]
    own_cells: dict[str, KnownCell]


class Charts(OwnSea):
    """Rows of marks, which `legend` explains, the cells of sunk ships, and what each cell holds.

    With more than two players, `target`, `wrecks` and `target_cells` are null, and `against` has
    them by player.
    """

    model_config = always_sent(but=("against",))

    target: list[list[str]] | None
    legend: dict[str, str]
    wrecks: dict[str, str | None] | None
    target_cells: dict[str, KnownCell] | None
    against: dict[str, SeaChart] | None = None


class Preview(Result):
    struck: list[str]
    scanned: list[str]
    reach: list[str]


class Side(Result):
    """A match as one player sees it. From `ending` on, the fields come once it is over.

    A match that was cancelled has only the `ending`.
    """

    model_config = always_sent(but=("after", "ending", "scores", "fleets", "seas", "record"))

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
    names: _Names
    bots: _Bots
    invited: _Invited
    resigned: list[int]
    rematch: _RematchId
    fleet: Annotated[dict[str, Any], SentAs(Sample)] | None
    view: Annotated[dict[str, Any], SentAs(View)] | None
    charts: Charts | None
    after: int | None = Field(
        default=None,
        description="Only with `only_new`: the view's `fired`, `overheard`, `received`, "
        "`incoming` and `log` leave out what there was after so many moves. Without this field "
        "they are whole.",
    )
    ending: str | None = None
    scores: list[int] | None = None
    fleets: Annotated[list[dict[str, Any]], SentAs(list[Layout])] | None = None
    seas: list[OwnSea] | None = Field(default=None, description="Each player's, at the end.")
    record: Annotated[dict[str, Any], SentAs(GameRecord)] | None = None

    def answer(self) -> Answer:
        """`Answer.of` would take three times as long, which every move would show."""
        return Answer(200, self.model_dump_json(exclude_unset=True).encode())
