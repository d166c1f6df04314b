"""The FastAPI application: it hands requests to the pool and serves the page."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any, get_args

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from fleetrules import Shelf, limits, vocabulary
from fleetrules.web import jobs
from fleetrules.web import questions as q
from fleetrules.web.answers import About, Answer, Entry, Offered, Refusal, Refused, refusal
from fleetrules.web.guard import Guard, response, unless_left
from fleetrules.web.hosts import Hosts
from fleetrules.web.matches.routes import SECURITY_SCHEMES, router
from fleetrules.web.matches.service import Matches
from fleetrules.web.pages import MEDIA_TYPES, public_files
from fleetrules.web.pool import Lane, Pool
from fleetrules.web.routes import ROUTES, Route
from fleetrules.web.worker import Job
from fleetrules.wording import shorten

_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "The request is wrong, or has no answer"},
    503: {"model": Refusal, "description": "The server is busy"},
}


class _App(FastAPI):
    """FastAPI, with the ways to send a match's token in its schema."""

    def openapi(self) -> dict[str, Any]:
        schema = super().openapi()
        schema["components"]["securitySchemes"] = SECURITY_SCHEMES
        return schema


def create_app(shelf: Shelf, pool: Pool, matches: Matches, hosts: Hosts, is_local: bool) -> FastAPI:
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
    for route in ROUTES:
        app.post(
            f"/api/{route.path}",
            name=route.path,
            summary=route.summary,
            response_model=route.answer,
        )(_endpoint(pool, route))

    @app.get("/api/rulesets", summary="List the offered rulesets", response_model=list[Entry])
    async def rulesets(request: Request) -> Response:
        return await _answer(pool, request, Job(jobs.catalogue, q.Question()))

    @app.get("/api/rulesets/{name}", summary="Show an offered ruleset", response_model=Offered)
    async def ruleset(name: str, request: Request) -> Response:
        return await _answer(pool, request, Job(jobs.offered, q.Named(name=name)))

    @app.get("/api/about", summary="What the page needs at its start")
    async def about() -> About:
        bots = list(get_args(q.BotName))
        return About(ruleset=shelf.default, local=is_local, bots=bots, words=vocabulary())

    app.include_router(router(matches))
    # The files are listed beforehand, so no request's text ever becomes a path.
    for address, content in public_files().items():
        for path in {f"/{address}", f"/{address}".removesuffix("index.html")}:
            app.add_route(path, _file(content, MEDIA_TYPES[PurePosixPath(address).suffix]))
    return app


def _file(content: Callable[[], bytes], media_type: str) -> Callable[[Request], Response]:
    return lambda _: Response(content(), media_type=media_type)


def _endpoint(pool: Pool, route: Route) -> Callable[..., Awaitable[Response]]:
    async def endpoint(asked: q.Question, request: Request) -> Response:
        return await _answer(pool, request, Job(route.work, asked), route.heavy, route.unknown)

    # FastAPI takes the body's model from the annotation.
    endpoint.__annotations__["asked"] = route.body
    return endpoint


async def _answer(
    pool: Pool,
    request: Request,
    job: Job,
    heavy: bool = False,
    unknown: dict[str, Any] | None = None,
) -> Response:
    lane = Lane.HEAVY if heavy else Lane.QUICK
    answer = await unless_left(request, pool.answer(job, lane, unknown))
    assert isinstance(answer, Answer)
    return response(answer)


async def _refused(_: Request, error: Refused) -> Response:
    return response(error.answer)


async def _wrong_body(_: Request, error: RequestValidationError) -> Response:
    def worded(found: Any) -> str:
        field = ".".join(shorten(str(part)) for part in found["loc"][1:]) or "the body"
        return f"{field}: {found['msg'].removeprefix('Value error, ')}"

    lines = map(worded, error.errors()[: limits.ERRORS_SHOWN])
    return response(refusal(422, "request", "\n".join(lines)))


async def _wrong_route(request: Request, error: HTTPException) -> Response:
    if error.status_code == 404:
        slash = ", as none ends in a slash" if request.scope["path"].endswith("/") else ""
        message = f"no such route{slash}; /openapi.json lists them"
        return response(refusal(404, "not_found", message))
    return response(refusal(error.status_code, "request", error.detail), dict(error.headers or {}))
