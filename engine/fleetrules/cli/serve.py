from typing import Annotated

from typer import Option

from fleetrules import Config, Shelf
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
    config: o.Config = None,
) -> None:
    """Start the playground and the HTTP API."""
    # No other command should pay for importing FastAPI.
    from fleetrules.web import server
    from fleetrules.web.limits import Capacity

    server.serve(Shelf(Config.read(config)), host, port, Capacity(), _announce, allowed or ())


def _announce(address: str) -> None:
    say("The playground is at ", (address, "bold"))
    remark(("The API is described at /openapi.json. Ctrl-C stops the server.", "dim"))
