"""`fleetrules serve`: runs the playground and the HTTP API."""

import contextlib
import io
import sys
from functools import partial
from pathlib import Path
from typing import Annotated, TextIO

from typer import Option

from fleetrules import Config, InputError, Shelf, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import remark, say


def serve(
    host: Annotated[
        str, Option("--host", metavar="H", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, Option("--port", metavar="N", min=0, max=65535, help="The port; 0 for any free one.")
    ] = 8000,
    allowed: Annotated[
        list[str] | None,
        Option(
            "--allow-host",
            metavar="NAME",
            help="Answer to this host name too; * for any. May be repeated.",
        ),
    ] = None,
    origins: Annotated[
        list[str] | None,
        Option(
            "--allow-origin",
            metavar="URL",
            help="Let pages of this site call the API; * for any. May be repeated.",
        ),
    ] = None,
    data: Annotated[
        Path | None,
        Option("--data", metavar="FILE", help="Keep matches here; by default in your data folder."),
    ] = None,
    most: Annotated[
        int, Option("--max-matches", metavar="N", min=0, help="The most matches to keep.")
    ] = limits.MATCHES,
    config: o.Config = None,
) -> None:
    """Start the playground and the HTTP API."""
    # No other command should pay for importing FastAPI.
    from platformdirs import user_data_path

    from fleetrules.web import server
    from fleetrules.web.limits import Capacity
    from fleetrules.web.matches.store import NoSpace, Store, StoreError

    shelf = Shelf(Config.read(config))
    store = Store(data or user_data_path("fleetrules", appauthor=False) / "matches.sqlite", most)
    warning = None
    # The default file waits for the first match, so that all else works without a data folder.
    if data:
        try:
            store.open()
        except NoSpace:
            warning = f"{data}: the disk is full or failing; no match can change until it has room"
        except StoreError as error:
            raise InputError(f"{data}: {error}") from None
    announce = partial(_announce, warning)
    server.serve(shelf, host, port, Capacity(), announce, store, allowed or (), origins or ())


def _announce(warning: str | None, address: str) -> None:
    """Prints the address. If the output is a file on a full disk, the server runs all the same."""
    with contextlib.suppress(OSError):
        sys.stdout, sys.stderr = _unbuffered(sys.stdout), _unbuffered(sys.stderr)
        say("The playground is at ", (address, "bold"))
        remark(("The API is described at /openapi.json. Ctrl-C stops the server.", "dim"))
        if warning:
            remark(("warning: ", "yellow"), warning)


def _unbuffered(stream: TextIO) -> TextIO:
    """The same stream without a buffer.

    A buffer keeps what it could not write, and Python starts no worker until that is flushed.
    """
    if stream.isatty():
        return stream
    file = io.FileIO(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(file, stream.encoding, stream.errors, write_through=True)
