"""What a route of the API is, apart from the way in which its requests arrive.

app.py takes requests over HTTP, and site/in_worker.py takes them from JavaScript. Each reads a
request into a `Call`, and gives that to the route's handler.
"""

from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic_core import from_json

from fleetrules import Shelf
from fleetrules import limits as library
from fleetrules.web import limits
from fleetrules.web.answers import Answer, refusal
from fleetrules.web.matches.service import Matches
from fleetrules.web.worker import JobRunner
from fleetrules.wording import shorten

# The answer to a client that no longer waits for it.
LEFT = Answer(499, b"")


class Services(NamedTuple):
    """What the handlers work with. `is_local` tells that only this machine can reach them."""

    shelf: Shelf
    pool: JobRunner
    matches: Matches
    is_local: bool


class Call(NamedTuple):
    """A request that has been read.

    `asked` is its body or query, `key` the `id` or `name` in its path, and `token` the player's.
    `unless_left` awaits some work, and cancels that if the client stops waiting.
    """

    asked: Any
    key: str
    token: str
    unless_left: Callable[[Coroutine[Any, Any, Any]], Awaitable[Any]]


Handler = Callable[[Services, Call], Awaitable[Any]]


class Route(NamedTuple):
    """A route of the API. Its `name` is that of its method in fleetrules.js.

    `address` is its HTTP method and its path under /api. `asked` is the model of its body, or for a
    GET of its query. The handler gives an `Answer`, or a value of the type `answer`.
    """

    name: str
    address: str
    summary: str
    handler: Handler
    asked: type[BaseModel] | None
    answer: Any
    heavy: bool = False
    needs_token: bool = False
    needs_body: bool = True

    @property
    def method(self) -> str:
        return self.address.split()[0]

    @property
    def path(self) -> str:
        return self.address.split()[1]

    @property
    def key(self) -> str:
        """The name of the path's parameter, if it has one."""
        return self.path.partition("{")[2].partition("}")[0]

    @property
    def is_about_matches(self) -> bool:
        return self.path.startswith("matches")

    async def answered(self, services: Services, call: Call) -> Answer:
        """The answer to a call. It may also come as the exception Refused."""
        result = await self.handler(services, call)
        return result if isinstance(result, Answer) else Answer.of(result)


def too_large() -> Answer:
    limit = f"{limits.BODY_BYTES / 1e6:g} MB"
    return refusal(413, "request", f"the body is larger than the limit of {limit}")


def not_json(body: bytes | bytearray) -> Answer | None:
    """The refusal of a body that is not JSON."""
    try:
        # Unlike the standard parser, this refuses NaN, lone surrogates and deep nesting.
        from_json(body, allow_inf_nan=False)
    except ValueError as error:
        return refusal(400, "request", f"the body is not valid JSON: {error}")
    return None


def wrong_fields(errors: Iterable[Mapping[str, Any]], skipped: int = 0) -> Answer:
    """The refusal for pydantic's errors. So many parts of each location name no field."""
    lines = []
    for error in list(errors)[: library.ERRORS_SHOWN]:
        field = ".".join(shorten(str(part)) for part in error["loc"][skipped:]) or "the body"
        lines.append(f"{field}: {error['msg'].removeprefix('Value error, ')}")
    return refusal(422, "request", "\n".join(lines))
