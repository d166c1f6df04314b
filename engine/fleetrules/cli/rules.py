"""`fleetrules rules`: the commands `list`, `show`, `describe`, `options` and `new`."""

import json
import re
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from fleetrules import Config, InputError, Rules, catalogue, house_rules, limits, load
from fleetrules.cli import options as o
from fleetrules.cli.columns import flush_left, widest
from fleetrules.cli.output import Status, complain, emit, json_line, remark, say, searching, write
from fleetrules.cli.typer_classes import Command, Group
from fleetrules.files import SUFFIX, create, write_atomically

app = Typer(
    cls=Group,
    help="List, show, describe and start rulesets, and see their options.",
    no_args_is_help=True,
)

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


Format = Literal["text", "markdown", "html", "sheet"]
_Name = Annotated[
    str | None,
    Argument(
        help="A name, a path or a list; by default the ruleset in force.",
        autocompletion=o.ruleset_names,
    ),
]


@app.command("list", cls=Command)
def list_(as_json: o.Json = False, config: o.Config = None) -> None:
    """List the games and the house rules that have a name."""
    paths = Config.read(config).paths
    known, added, status = catalogue(paths), house_rules(paths), Status.YES
    games = [name for name in known if name not in added]
    for name in known if as_json else [*games, *added]:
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
    if not as_json:
        remark(f"the last {len(added)} are house rules: add them to a game, as in classic+salvo")
    raise Exit(status)


def _one(
    name: str | None, ruleset: str | None, settings: list[str] | None, config: Path | None
) -> Rules:
    if name and ruleset:
        raise InputError("name one ruleset, with or without --rules; join a list with `+`")
    return o.chosen(name or ruleset, settings, config)


@app.command(cls=Command)
def show(
    name: _Name = None,
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    as_json: o.Json = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Print a ruleset as one file, with its house rules and settings. The text loads again.

    The text is the same for all players. With --player, the JSON has that player's fleet.
    """
    rules = _one(name, ruleset, settings, config)
    rules = rules if player is None else rules.for_player(player)
    emit(rules.to_json()) if as_json else write(rules.source.rstrip("\n"))


@app.command(cls=Command)
def describe(
    name: _Name = None,
    ruleset: o.Ruleset = None,
    form: Annotated[
        Format, Option("--format", help="How to print it; sheet is a page of HTML for each player.")
    ] = "text",
    changes: Annotated[
        bool, Option("--changes", help="Tell only how it differs from the game that it extends.")
    ] = False,
    out: Annotated[
        Path | None, Option("--out", metavar="FILE", help="Write it here, and print nothing.")
    ] = None,
    player: o.Player = None,
    as_json: o.Json = False,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Print the rulebook: the whole game in plain English, for those who play it.

    With --player, it tells only that player's fleet, and there is only their sheet.
    """
    rules = _one(name, ruleset, settings, config)
    rules = rules if player is None else rules.for_player(player)
    text = rules.describe(form, changes)
    if as_json:
        answer = rules.rulebook(changes).to_json() | {"format": form, "text": text}
        text = json_line(answer)
    write_atomically(out, text + "\n") if out else write(text)


@app.command(cls=Command)
def options(
    name: _Name = None,
    ruleset: o.Ruleset = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """List a ruleset's params, and the house rules that can be added to it."""
    rules = _one(name, ruleset, settings, config)
    with searching("trying house rules"):
        found = rules.options(timeout=timeout)
    if as_json:
        emit(found.to_json())
        return
    if params := found.params["properties"]:
        say(f"Params of {rules.name}:")
    for key, param in params.items():
        ends = f", from {param['minimum']} to {param['maximum']}" if "minimum" in param else ""
        title = f"  {param['title']}" if param["title"] != key else ""
        say("  ", (f"{key} = {json.dumps(param['default'])}", "bold"), title, ends)
    say("\n" if params else "", f"House rules for {rules.name}:")
    width = widest([rule.name for rule in found.house_rules])
    for rule in found.house_rules:
        box = "[x]" if rule.chosen else {True: "[ ]", False: " - ", None: " ? "}[rule.fits]
        say(f"  {box} ", (flush_left(rule.name, width), "bold"), f"  {rule.description}")
        if rule.reason:
            say((" " * (width + 8) + rule.reason, "dim"))


@app.command(cls=Command)
def new(name: Annotated[str, Argument(help="The file to write; .rules is added.")]) -> None:
    """Write a commented starter file. It overwrites nothing."""
    path = Path(name if name.endswith(SUFFIX) else name + SUFFIX)
    word = re.sub(r"\W", "_", path.name.removesuffix(SUFFIX))
    word = word if re.match(r"[^\W\d]", word) else f"house_{word}"
    create(path, _STARTER.format(name=word))
    say(f"wrote {path}; try `fleetrules test {path}`")
