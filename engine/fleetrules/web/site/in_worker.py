"""The API inside one worker of a site. public/runtime/worker.js brings it the requests.

The routes, the jobs and the logic of matches are the server's. In place of the server's processes,
this worker runs each job itself, and tells the page's pool when to end it.
"""

import asyncio
import json
import sys
import traceback
from collections.abc import Awaitable, Coroutine
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import parse_qsl

from pydantic import ValidationError

from fleetrules import Config, Shelf
from fleetrules.web import limits
from fleetrules.web.answers import Answer, Refused, Unsent, refusal
from fleetrules.web.calls import LEFT, Call, Route, Services, not_json, too_large, wrong_fields
from fleetrules.web.matches.service import Matches
from fleetrules.web.offer import Offer
from fleetrules.web.routes import ROUTES
from fleetrules.web.site.stored import BrowserStore, Storage, message_of
from fleetrules.web.worker import BUG, Job, Lane, Outcome, Unanswered, outcome_of

# Where `fleetrules site` puts the config and the rule files that it offers.
CONFIG = Path("/rules/fleetrules.toml")
# A search's budget. Two may run at once, and a phone gives a page little more than a gigabyte.
_SEARCH_MEMORY = 512 << 20
_ROUTES = {route.name: route for route in ROUTES}
_LOST = Unanswered("the worker ran out of memory or of stack")
# The number of the request for which a job runs.
_request: ContextVar[int] = ContextVar("request")


class Host(Storage, Protocol):
    """What worker.js does for this module."""

    def answer(self, number: int, status: int, text: str, /) -> None: ...

    def running(self, job: str, /) -> None:
        """Passes on the `Running` of types.d.ts as JSON, or null once the job has ended."""

    def install_numpy(self) -> Awaitable[None]: ...


class _NumpyNeeded(BaseException):
    """Ends a job that imports numpy before it is there. No `except Exception` may catch it."""


class _NumpyWatch:
    """The last of the import system's finders, so it is asked only for what is not installed."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "numpy":
            raise _NumpyNeeded


class _OwnJobs:
    """The `JobRunner` of a worker, which runs each job at once."""

    def __init__(self, host: Host, offer: Offer) -> None:
        self._host, self._offer = host, offer

    async def answer(
        self, job: Job, lane: Lane, unknown: dict[str, Any] | None = None
    ) -> Answer | Unsent:
        try:
            outcome = self._watched(job, unknown)
        except _NumpyNeeded:
            # The job starts again, so a slow download takes nothing from its time-out.
            try:
                await self._host.install_numpy()
            except Exception as error:
                return Answer.of({"error": "offline", "message": message_of(error)}, status=0)
            sys.path_importer_cache.clear()
            outcome = self._watched(job, unknown)
        return outcome.answer(unknown) if isinstance(outcome, Unanswered) else outcome

    def _watched(self, job: Job, unknown: dict[str, Any] | None) -> Outcome:
        watch: dict[str, Any] = {
            "number": _request.get(),
            "seconds": job.asked.seconds + limits.Capacity.grace,
        }
        for name, end in ("late", Unanswered.late(job)), ("lost", _LOST):
            answer = end.answer(unknown)
            watch[name] = {"status": answer.status, "body": json.loads(answer.body)}
        self._host.running(json.dumps(watch))
        try:
            return outcome_of(job, self._offer)
        except MemoryError:
            return _LOST
        finally:
            self._host.running("null")


class Api:
    """The routes of the API, for one worker. worker.js calls the three public methods."""

    def __init__(self, host: Host, config: Path = CONFIG) -> None:
        self._host = host
        shelf = Shelf(Config.read(config))
        jobs = _OwnJobs(host, Offer(shelf, _SEARCH_MEMORY))
        # One screen shows one side at a time, so most of the other answers would never be read.
        matches = Matches(BrowserStore(host), jobs, limits.Capacity.match_wait, answers_all=False)
        self._services = Services(shelf, jobs, matches, is_local=False)
        # By the request's number: the task that answers it, and the work that may be called off.
        self._answering: dict[int, asyncio.Future[None]] = {}
        self._awaited: dict[int, asyncio.Future[Any]] = {}
        sys.meta_path.append(_NumpyWatch())

    def ask(self, number: int, name: str, key: str, token: str, text: str) -> None:
        """Begins to answer a request. `text` is its body, or for a GET its query."""
        answering = self._answer(number, _ROUTES[name], key, token, text)
        self._answering[number] = asyncio.ensure_future(answering)

    def leave(self, number: int) -> None:
        if work := self._awaited.get(number):
            work.cancel()

    def changed(self, match_id: str) -> None:
        self._services.matches.announce_change(match_id)

    async def _answer(self, number: int, route: Route, key: str, token: str, text: str) -> None:
        _request.set(number)
        try:
            call = Call(_asked(route, text), key, token, self._unless_left)
            answer = await route.answered(self._services, call)
        except Refused as refused:
            answer = refused.answer
        except Exception:
            traceback.print_exc()
            answer = refusal(500, "internal", BUG)
        del self._answering[number]
        self._host.answer(number, answer.status, answer.body.decode())

    async def _unless_left(self, work: Coroutine[Any, Any, Any]) -> Any:
        awaited = self._awaited[_request.get()] = asyncio.ensure_future(work)
        try:
            return await awaited
        except asyncio.CancelledError:
            raise Refused(LEFT) from None
        finally:
            del self._awaited[_request.get()]


def _asked(route: Route, text: str) -> Any:
    """A request's body or query, read and refused as the server does it."""
    if route.method == "GET":
        fields = dict(parse_qsl(text, keep_blank_values=True))
    elif len(body := text.encode()) > limits.BODY_BYTES:
        raise Refused(too_large())
    elif refused := not_json(body):
        raise Refused(refused)
    else:
        fields = json.loads(body)
    try:
        return route.asked.model_validate(fields) if route.asked else None
    except ValidationError as error:
        raise Refused(wrong_fields(error.errors())) from None
