"""Middleware that checks each request's host and body, and gives each response safe headers."""

import asyncio
from collections.abc import Coroutine
from typing import Any, TypeVar

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fleetrules.web import limits
from fleetrules.web.answers import Answer, Refused, refusal
from fleetrules.web.calls import LEFT, not_json, too_large
from fleetrules.web.hosts import Hosts
from fleetrules.wording import shorten

T = TypeVar("T")

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    b"content-security-policy": _POLICY.encode(),
    b"x-content-type-options": b"nosniff",
    b"referrer-policy": b"no-referrer",
    b"cache-control": b"no-cache",
}


def response(answer: Answer, headers: dict[str, str] | None = None) -> Response:
    if answer.retry_after:
        headers = {"Retry-After": str(answer.retry_after), **(headers or {})}
    return Response(answer.body, answer.status, headers, "application/json")


async def unless_left(request: Request, work: Coroutine[Any, Any, T]) -> T:
    """Awaits the work, and cancels it if the client closes its connection first."""

    async def left() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.create_task(work), asyncio.create_task(left())
    try:
        await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise Refused(LEFT)
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


class Guard:
    """Refuses a request for another host, or whose body is too large, too slow or not JSON."""

    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*(_HEADERS | dict(message["headers"])).items()]
            await send(message)

        unread: list[Message] = []

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        if scope["type"] == "http":
            request = Request(scope, receive)
            try:
                body = _wrong_host(request.headers, self._hosts) or await _body(request)
            except ClientDisconnect:
                return
            if isinstance(body, Answer):
                await response(body)(scope, receive, send_with_headers)
                return
            unread.append({"type": "http.request", "body": body})
        await self._app(scope, receive_again, send_with_headers)


def _wrong_host(headers: Headers, hosts: Hosts) -> Answer | None:
    """Refuses a `Host` that is not this server's. A request without one is from no browser."""
    for host in headers.getlist("host"):
        if not hosts.admit(host):
            cure = "start it with --allow-host and that name"
            return refusal(403, "request", f"this server is not `{shorten(host, 80)}`; {cure}")
    return None


async def _body(request: Request) -> bytes | Answer:
    body = bytearray()
    try:
        async with asyncio.timeout(limits.BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limits.BODY_BYTES:
                    return too_large()
    except TimeoutError:
        return refusal(408, "request", f"the body took over {limits.BODY_SECONDS:g} s to arrive")
    if not body or request.method not in ("POST", "PUT"):
        return b""
    return _wrong_json(request.headers, body) or bytes(body)


def _wrong_json(headers: Headers, body: bytearray) -> Answer | None:
    # A browser lets another site's page send any other type without asking us first.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return refusal(415, "request", "send JSON, with `Content-Type: application/json`")
    return not_json(body)
