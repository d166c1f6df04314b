"""`fleetrules lsp`: runs the language server for an editor."""

from typing import Annotated

from typer import Exit, Option

from fleetrules.cli.output import Status


def lsp(
    # Some editors pass this whether or not they are asked to.
    _stdio: Annotated[bool, Option("--stdio", hidden=True)] = False,
) -> None:
    """Run the language server for an editor, on standard input and output."""
    # No other command should pay for importing pygls.
    from fleetrules.lsp.server import serve

    raise Exit(Status.YES if serve() else Status.NO)
