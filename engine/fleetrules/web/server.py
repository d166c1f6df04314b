"""Runs the HTTP server: opens its port, starts its workers, and ends them on a signal."""

import contextlib
import errno
import gc
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterable
from ipaddress import ip_address

import uvicorn

from fleetrules import InputError, Shelf
from fleetrules.signals import interruptible
from fleetrules.web.app import create_app
from fleetrules.web.calls import Services
from fleetrules.web.hosts import Hosts
from fleetrules.web.limits import Capacity
from fleetrules.web.matches.async_store import AsyncStore
from fleetrules.web.matches.service import Matches
from fleetrules.web.matches.store import Store
from fleetrules.web.origins import allowing, origin_of
from fleetrules.web.pool import Pool
from fleetrules.wording import shorten

# The most that macOS lets a process ask for.
_OPEN_FILES = 10_240
# New objects between two runs of the garbage collector. At Python's own figure it goes over those
# of the waiting requests again and again, which took a tenth of the time in `benchmarks.load`.
_OBJECTS_PER_COLLECTION = 5_000


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn would wait for every search to end. A closed connection stops its own.
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await super().shutdown(sockets)


def serve(
    shelf: Shelf,
    host: str,
    port: int,
    capacity: Capacity,
    announce: Callable[[str], None],
    store: Store,
    allowed_hosts: Iterable[str] = (),
    allowed_origins: Iterable[str] = (),
) -> None:
    """Serve until SIGINT or SIGTERM. `announce` gets the address once requests are taken."""
    if hasattr(signal, "SIGPIPE"):
        # A client or a worker that goes away must not take the server with it.
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    origins = list(map(origin_of, allowed_origins))
    _allow_many_connections()
    with (
        contextlib.suppress(KeyboardInterrupt),
        interruptible("SIGINT", "SIGTERM"),
        _listening(host, port) as listener,
        contextlib.closing(Pool(shelf, capacity)) as pool,
        contextlib.closing(AsyncStore(store)) as awaited_store,
    ):
        pool.start()
        address, port = listener.getsockname()[:2]
        hosts = Hosts.of(host, address, allowed_hosts)
        matches = Matches(awaited_store, pool, capacity.match_wait)
        app = create_app(Services(shelf, pool, matches, ip_address(address).is_loopback), hosts)
        config = uvicorn.Config(
            allowing(app, origins),
            log_level="warning",
            lifespan="off",
            ws="none",
            server_header=False,
        )
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        announce(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}")
        _Server(config).run([listener])


def _allow_many_connections() -> None:
    """Each waiting client is an open file, and many systems start a process with room for few."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
        if 0 <= soft < wanted:
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _listening(host: str, port: int) -> socket.socket:
    where = f"cannot listen on {shorten(host)}, port {port}"
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # A name such as localhost may have both sorts of address, and IPv4 suits more clients.
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family, backlog=1024)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"{where}: there is no such host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cure = (
                "stop what is using it, or choose another with --port, or any free one with "
                "--port 0. A browser keeps the playground's drafts for each port apart, so those "
                f"that were written on port {port} show only there"
            )
            raise InputError(f"{where}: the port is in use; {cure}") from None
        raise InputError(f"{where}: {os.strerror(error.errno or 0)}") from None
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
