"""The FastAPI application: it takes the API's requests over HTTP, and serves the pages."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from inspect import Parameter, Signature
from pathlib import PurePosixPath
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from fleetrules.json_schema import SentAs
from fleetrules.web.answers import Refusal, Refused, refusal
from fleetrules.web.calls import Call, Route, Services, wrong_fields
from fleetrules.web.guard import Guard, response, unless_left
from fleetrules.web.hosts import Hosts
from fleetrules.web.matches.bodies import SeatRefusal
from fleetrules.web.matches.seats import TOKEN_HEADER
from fleetrules.web.pages import MEDIA_TYPES, public_files
from fleetrules.web.routes import ROUTES

_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "The request is wrong, or has no answer"},
    503: {"model": Refusal, "description": "The server is busy"},
}
_REFUSALS_OF_MATCHES: dict[int | str, dict[str, Any]] = {
    404: {"model": SeatRefusal, "description": "No such match, token or invitation"},
    409: {"model": SeatRefusal, "description": "It does not fit the state of the match"},
    507: {"model": Refusal, "description": "The server's disk is full"},
}
# A token is read by hand and described here, for the OpenAPI schema. FastAPI's own classes for
# this are dependencies, and solving those took a sixth of the server's time in `benchmarks.load`.
_SECURITY_SCHEMES = {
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


class _App(FastAPI):
    """FastAPI, with the ways to send a match's token in its schema."""

    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = _SECURITY_SCHEMES
        return schema


def create_app(services: Services, hosts: Hosts) -> FastAPI:
    app = _App(
        title="fleetrules",
        summary="A rules engine for Battleship",
        version=version("fleetrules"),
        # FastAPI's two viewers load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        # A redirect would name this server's own address and path, and so lead out of a proxy's.
        redirect_slashes=False,
        responses=_REFUSALS,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            RequestValidationError: _wrong_body,
            HTTPException: _wrong_route,
            Refused: _refused,
        },
    )
    app.add_middleware(Guard, hosts=hosts)
    security: list[dict[str, list[str]]] = [{name: []} for name in _SECURITY_SCHEMES]
    for route in ROUTES:
        app.add_api_route(
            f"/api/{route.path}",
            _endpoint(services, route),
            methods=[route.method],
            name=route.name,
            summary=route.summary,
            # Building every answer's validator, which nothing uses, would slow the start.
            response_model=Annotated[Any, SentAs(route.answer)],
            responses=_REFUSALS_OF_MATCHES if route.is_about_matches else None,
            openapi_extra={"security": security} if route.needs_token else None,
        )
    # The files are listed beforehand, so no request's text ever becomes a path.
    for address, content in public_files().items():
        for path in {f"/{address}", f"/{address}".removesuffix("index.html")}:
            app.add_route(path, _file(content, MEDIA_TYPES[PurePosixPath(address).suffix]))
    return app


def _file(content: Callable[[], bytes], media_type: str) -> Callable[[Request], Response]:
    return lambda _: Response(content(), media_type=media_type)


def _endpoint(services: Services, route: Route) -> Callable[..., Awaitable[Response]]:
    headers = {"Cache-Control": "no-store"} if route.is_about_matches else None

    async def endpoint(request: Request, asked: Any = None, **in_path: str) -> Response:
        token = _token(request) if route.needs_token else ""
        call = Call(asked, "".join(in_path.values()), token, partial(unless_left, request))
        return response(await route.answered(services, call), headers)

    # FastAPI learns from the signature what a request holds.
    taking = partial(Parameter, kind=Parameter.KEYWORD_ONLY)
    parameters = [taking("request", annotation=Request)]
    if route.key:
        parameters.append(taking(route.key, annotation=str))
    if route.asked and route.method == "GET":
        parameters.append(taking("asked", annotation=Annotated[route.asked, Query()]))
    elif route.asked and route.needs_body:
        parameters.append(taking("asked", annotation=route.asked))
    elif route.asked:
        parameters.append(taking("asked", annotation=route.asked | None, default=None))
    vars(endpoint)["__signature__"] = Signature(parameters)
    return endpoint


def _token(request: Request) -> str:
    """The player's token. Its own header comes first, as `Authorization` may be for a proxy."""
    if own := request.headers.get(TOKEN_HEADER):
        return own
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def _refused(_: Request, error: Refused) -> Response:
    return response(error.answer)


async def _wrong_body(_: Request, error: RequestValidationError) -> Response:
    # Each location begins with "body" or "query".
    return response(wrong_fields(error.errors(), skipped=1))


async def _wrong_route(request: Request, error: HTTPException) -> Response:
    if error.status_code == 404:
        slash = ", as none ends in a slash" if request.scope["path"].endswith("/") else ""
        message = f"no such route{slash}; /openapi.json lists them"
        return response(refusal(404, "not_found", message))
    return response(refusal(error.status_code, "request", error.detail), dict(error.headers or {}))
