import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Typer

from fleetrules import Config, InputError, catalogue, load
from fleetrules.cli import options as o
from fleetrules.cli.columns import flush_left, widest
from fleetrules.cli.help import Command, Group
from fleetrules.cli.output import Status, complain, emit, say, write
from fleetrules.files import SUFFIX, create

app = Typer(cls=Group, help="List, show and start rulesets.", no_args_is_help=True)

_STARTER = """\
# A variant of Battleship. Say only what differs from the ruleset that it extends.
#
# `fleetrules test FILE` runs the test below and proves the claim.
# `fleetrules sample -r FILE` draws a board, and `fleetrules lint FILE` looks for mistakes.
ruleset {name} "Russian rules on a small board"
extends russian

board {{
    width: 6
    height: 6
}}

# `drop` removes something inherited, and a kind of the same name replaces the parent's.
drop battleship

fleet {{
    cruiser: line 3
    destroyer: line 2, count 2
    boat: line 1
}}

# A rule must hold on every valid board. Its text is what a player is told.
rule free_corners "No ship lies in a corner":
    none(overlaps(s, corners) for s in ships)

# A claim is what you believe follows from the rules.
claim thin_top "The top row never holds more than four ship cells":
    cells(ships & row(1)) <= 4

test "a boat in the corner is refused" {{
    board: [
        "#.###.",
        "......",
        "##.##.",
        "......",
        "......",
        "......",
    ]
    expect: breaks free_corners
}}
"""


@app.command("list", cls=Command)
def list_(as_json: o.Json = False, config: o.Config = None) -> None:
    """List the rulesets that have a name."""
    paths = Config.read(config).paths
    known, status = catalogue(paths), Status.YES
    for name in known:
        try:
            description = load(name, paths=paths).description
        except InputError as error:
            complain(error)
            status = Status.WRONG
            continue
        if as_json:
            emit({"name": name, "description": description})
        else:
            say((flush_left(name, widest(known)), "bold"), f"  {description}")
    raise Exit(status)


@app.command(cls=Command)
def show(
    name: Annotated[
        str | None,
        Argument(
            help="A name or a path; by default the ruleset in force.",
            autocompletion=o.ruleset_names,
        ),
    ] = None,
    ruleset: o.Ruleset = None,
    as_json: o.Json = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Print a ruleset with `extends` resolved. The text loads again."""
    if name and ruleset:
        raise InputError("name one ruleset, with or without --rules")
    rules = o.chosen(name or ruleset, settings, config)
    emit(rules.to_json()) if as_json else write(rules.source.rstrip("\n"))


@app.command(cls=Command)
def new(name: Annotated[str, Argument(help="The file to write; .rules is added.")]) -> None:
    """Write a commented starter file. It overwrites nothing."""
    path = Path(name if name.endswith(SUFFIX) else name + SUFFIX)
    word = re.sub(r"\W", "_", path.name.removesuffix(SUFFIX))
    word = word if re.match(r"[^\W\d]", word) else f"house_{word}"
    create(path, _STARTER.format(name=word))
    say(f"wrote {path}; try `fleetrules test {path}`")
