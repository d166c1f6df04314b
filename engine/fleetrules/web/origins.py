"""CORS for `--allow-origin`: which other sites' pages a browser lets call the API."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from fleetrules import InputError
from fleetrules.web.matches.seats import TOKEN_HEADER
from fleetrules.wording import shorten

_ANY = "*"
_USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(url: str) -> str:
    """The `Origin` header that a browser sends from the page with this address."""
    if url == _ANY:
        return url
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        host = ""
    if not host or not parts.scheme or _ANY in host:
        raise InputError(
            "--allow-origin takes the address of a page, such as http://localhost:3000, or * for "
            f"any, not `{shorten(url)}`"
        )
    host = f"[{host}]" if ":" in host else host
    if port in (None, _USUAL_PORTS.get(parts.scheme)):
        return f"{parts.scheme}://{host}"
    return f"{parts.scheme}://{host}:{port}"


def allowing(app: ASGIApp, origins: Iterable[str]) -> ASGIApp:
    """Wraps the whole application in CORS, so that a page can read every refusal too."""
    if not (allowed := list(origins)):
        return app
    return CORSMiddleware(
        app,
        allowed,
        allow_methods=["GET", "POST", "PUT"],
        allow_headers=["Authorization", TOKEN_HEADER],
        expose_headers=["Retry-After"],
    )
