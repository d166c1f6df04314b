"""`fleetrules fmt`: puts rule files in the standard layout, or checks that they are in it."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import FleetrulesError, format_rules, limits
from fleetrules.cli.options import standard_input
from fleetrules.cli.output import Status, complain, say, worst, write
from fleetrules.files import decoded, read_text, with_plain_newlines, write_atomically

_STDIN = "<stdin>"


def fmt(
    files: Annotated[
        list[str] | None, Argument(help="Rule files; - or none for standard input.")
    ] = None,
    check: Annotated[
        bool, Option("--check", help="Change nothing; exit 1 if a file would change.")
    ] = False,
) -> None:
    """Put rule files in the standard layout, keeping their comments."""
    statuses = set()
    for file in files or ["-"]:
        try:
            written = with_plain_newlines(_read(file))
            text = format_rules(written, file=_STDIN if file == "-" else str(Path(file)))
            if check and text != written:
                say(f"would reformat {file}")
                statuses.add(Status.NO)
            elif file == "-" and not check:
                write(text.removesuffix("\n"))
            elif text != written:
                write_atomically(Path(file), text)
                say(f"reformatted {file}")
        except FleetrulesError as error:
            complain(error)
            statuses.add(Status.WRONG)
    raise Exit(worst(statuses))


def _read(file: str) -> str:
    if file == "-":
        return decoded(standard_input(), _STDIN, limits.RULE_FILE_BYTES)
    return read_text(Path(file), limits.RULE_FILE_BYTES)
