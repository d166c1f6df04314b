import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import limits
from fleetrules.cli.options import standard_input
from fleetrules.cli.output import Status, complain, say, worst
from fleetrules.errors import FleetrulesError
from fleetrules.files import decoded, write_atomically
from fleetrules.language.formatter import formatted
from fleetrules.language.sources import from_path, from_text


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
            if file == "-":
                source = from_text(
                    decoded(standard_input(), "<stdin>", limits.RULE_FILE_BYTES), "<stdin>"
                )
            else:
                source = from_path(Path(file))
            text = formatted(source)
            if check and text != source.text:
                say(f"would reformat {file}")
                statuses.add(Status.NO)
            elif file == "-" and not check:
                say(text[:-1]) if sys.stdout.isatty() else sys.stdout.write(text)
            elif text != source.text:
                write_atomically(Path(file), text)
                say(f"reformatted {file}")
        except FleetrulesError as error:
            complain(error)
            statuses.add(Status.WRONG)
    raise Exit(worst(statuses))
