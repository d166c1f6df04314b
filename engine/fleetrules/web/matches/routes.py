"""The routes under /api/matches. Each reads the player's token and calls service.py."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response

from fleetrules import Hint
from fleetrules.web import limits
from fleetrules.web.answers import Answer, Outline, Refusal, Rulebook
from fleetrules.web.guard import response, unless_left
from fleetrules.web.matches import jobs
from fleetrules.web.matches.bodies import (
    Fleet,
    HeldSeats,
    Invitation,
    Joining,
    NewMatch,
    NextMove,
    Preview,
    Reading,
    Rematch,
    Seat,
    SeatRefusal,
    Side,
    Statuses,
)
from fleetrules.web.matches.seats import TOKEN_HEADER
from fleetrules.web.matches.service import Matches
from fleetrules.web.questions import RulebookFormat

# A token is read by hand and described here, for the OpenAPI schema. FastAPI's own classes for
# this are dependencies, and solving those took a sixth of the server's time in `benchmarks.load`.
SECURITY_SCHEMES = {
    "MatchToken": {
        "type": "apiKey",
        "in": "header",
        "name": TOKEN_HEADER,
        "description": "A player's token.",
    },
    "HTTPBearer": {
        "type": "http",
        "scheme": "bearer",
        "description": f"The same, if there is no `{TOKEN_HEADER}`.",
    },
}


def _token(request: Request) -> str:
    """The player's token. Its own header comes first, as `Authorization` may be for a proxy."""
    if own := request.headers.get(TOKEN_HEADER):
        return own
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


_After = Annotated[
    int | None, Query(ge=0, description="Wait while `moves` is this, in one `state`.")
]
_Since = Annotated[int | None, Query(ge=0, description="Wait while `step` is this.")]
_LONGEST_WAIT = limits.Capacity.match_wait
_Wait = Annotated[
    float,
    Query(
        ge=0,
        allow_inf_nan=False,
        description=f"The seconds to wait, of which at most {_LONGEST_WAIT:g} count.",
    ),
]
_OnlyNew = Annotated[
    bool, Query(description="Leave out the history that you had at `since`, or else at `after`.")
]
_Rematch = Annotated[
    bool, Query(description="Wait also if the match is over, until it has a `rematch`.")
]
_Changes = Annotated[bool, Query(description="Only what differs from the usual game.")]
_Move = Annotated[str, Query(max_length=limits.NAME_CHARACTERS)]


def _private(answer: Answer) -> Response:
    return response(answer, {"Cache-Control": "no-store"})


def router(matches: Matches) -> APIRouter:
    """The routes. A change goes on if its client leaves, so sending it again finds it made."""
    routes = APIRouter(
        prefix="/api/matches",
        responses={
            404: {"model": SeatRefusal, "description": "No such match, token or invitation"},
            409: {"model": SeatRefusal, "description": "It does not fit the state of the match"},
            507: {"model": Refusal, "description": "The server's disk is full"},
        },
    )

    def for_a_player(method: str, path: str, summary: str, answer: type) -> Callable[[Any], Any]:
        security: list[dict[str, list[str]]] = [{name: []} for name in SECURITY_SCHEMES]
        return routes.api_route(
            path,
            methods=[method],
            summary=summary,
            response_model=answer,
            openapi_extra={"security": security},
        )

    @routes.post("", summary="Start a match", response_model=Seat)
    async def create_match(asked: NewMatch) -> Response:
        return _private(Answer.of(await matches.create(asked)))

    @routes.post("/status", summary="How each of your matches stands", response_model=Statuses)
    async def read_statuses(asked: HeldSeats) -> Response:
        statuses = [await matches.status(seat) for seat in asked.seats]
        return _private(Answer.of(Statuses(matches=statuses)))

    @routes.post(
        "/{id}/invitation",
        summary="The rules and the players of a match, before joining it",
        response_model=Invitation,
    )
    async def read_invitation(id: str, asked: Joining) -> Response:
        return _private(await matches.invitation(id, asked))

    @routes.post("/{id}/join", summary="Trade an invitation for a token", response_model=Seat)
    async def join_match(id: str, asked: Joining) -> Response:
        return _private(Answer.of(await matches.join(id, asked)))

    @for_a_player("PUT", "/{id}/fleet", "Place your fleet", Side)
    async def place_fleet(id: str, request: Request, asked: Fleet | None = None) -> Response:
        return _private(await matches.place(id, _token(request), asked or Fleet()))

    @for_a_player("POST", "/{id}/moves", "Make a move", Side)
    async def make_move(id: str, request: Request, asked: NextMove) -> Response:
        return _private(await matches.move(id, _token(request), asked))

    @for_a_player("POST", "/{id}/resign", "Give up", Side)
    async def resign(id: str, request: Request) -> Response:
        return _private(await matches.resign(id, _token(request)))

    @for_a_player("POST", "/{id}/cancel", "Call off a match that has not begun", Side)
    async def cancel_match(id: str, request: Request) -> Response:
        return _private(await matches.cancel(id, _token(request)))

    @for_a_player("POST", "/{id}/rematch", "Play again with the same people", Rematch)
    async def rematch(id: str, request: Request) -> Response:
        return _private(Answer.of(await matches.rematch(id, _token(request))))

    @for_a_player("GET", "/{id}", "Your side of a match, now or once it changes", Side)
    async def read_match(
        id: str,
        request: Request,
        after: _After = None,
        since: _Since = None,
        wait: _Wait = _LONGEST_WAIT,
        only_new: _OnlyNew = False,
        rematch: _Rematch = False,
    ) -> Response:
        waiting = matches.wait(id, _token(request), Reading(after, since, wait, only_new, rematch))
        # Only the wait ends if the client leaves. To stop a worker would lose the games it keeps.
        return _private(await matches.side(*await unless_left(request, waiting)))

    @for_a_player("GET", "/{id}/rules", "The rules of a match", Outline)
    async def match_rules(id: str, request: Request) -> Response:
        return _private(await matches.outline(id, _token(request)))

    @for_a_player("GET", "/{id}/rulebook", "The rules of a match in plain English", Rulebook)
    async def match_rulebook(
        id: str, request: Request, format: RulebookFormat = "text", changes: _Changes = False
    ) -> Response:
        return _private(await matches.rulebook(id, _token(request), format, changes))

    @for_a_player("GET", "/{id}/hint", "A good move, from your view alone", Hint)
    async def match_hint(id: str, request: Request) -> Response:
        return _private(await matches.advice(jobs.hint, id, _token(request)))

    @for_a_player("GET", "/{id}/preview", "The cells that a move would take", Preview)
    async def match_preview(id: str, request: Request, move: _Move) -> Response:
        return _private(await matches.advice(jobs.preview, id, _token(request), move))

    return routes
