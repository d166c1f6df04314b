"""The options that commands share, and the functions that turn them into rules and input."""

import contextlib
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, BinaryIO

from typer import Argument, Context, Option

import fleetrules
from fleetrules import InputError, Rules
from fleetrules.cli.output import remark, telling_attempts
from fleetrules.wording import listing, player_needed, shorten


def ruleset_names(incomplete: str) -> list[str]:
    """The names for the shell to complete, also after a `+`. If none fits, it offers files."""
    folders: tuple[Path, ...] = ()
    with contextlib.suppress(InputError):
        folders = fleetrules.Config.read().paths
    earlier, plus, last = incomplete.rpartition("+")
    names = fleetrules.house_rules(folders) if plus else fleetrules.catalogue(folders)
    fresh = (name for name in names if name not in earlier.split("+"))
    return [earlier + plus + name for name in fresh if name.startswith(last)]


def _be_verbose(context: Context, asked: bool) -> bool:
    if asked:
        context.with_resource(telling_attempts())
    return asked


Ruleset = Annotated[
    str | None,
    Option(
        "--rules",
        "-r",
        metavar="NAME_OR_PATH",
        help="The ruleset to use, with any house rules after it, as in classic+salvo.",
        autocompletion=ruleset_names,
    ),
]
Names = Annotated[
    list[str] | None,
    Argument(help="Names or paths; by default the ruleset in force.", autocompletion=ruleset_names),
]
Set = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="NAME=VALUE",
        help="Give a param, a setting or a kind's count, as in width=8. May be repeated.",
    ),
]
Player = Annotated[
    int | None,
    Option("--player", metavar="N", help="Whose fleet is meant, from 0, where fleets differ."),
]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="The config file to use.")]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Timeout = Annotated[
    float, Option("--timeout", metavar="SECONDS", help="When to give up a search; 0 for never.")
]
# A command need only list it: the callback does the work.
Verbose = Annotated[
    bool,
    Option(
        "--verbose",
        "-v",
        callback=_be_verbose,
        help="Say on standard error which engines are tried.",
    ),
]
Memory = Annotated[int, Option("--memory", metavar="MIB", min=1, help="The memory budget.")]
Seed = Annotated[int | None, Option("--seed", metavar="S", help="Make the output repeatable.")]
NotUniform = Annotated[
    bool, Option("--any", help="Go straight to the quick method; not exactly uniform.")
]
Exact = Annotated[bool, Option("--exact", help="Exactly uniform layouts, or none.")]
Given = Annotated[
    str | None,
    Option("--given", metavar="FILE", help="A partly known board, or a list of the ships so far."),
]
Water = Annotated[
    str | None,
    Option(
        "--water",
        metavar="MARKS",
        help="The marks of water: characters, as in .0, or whole cells, as in sea or -1,9.",
    ),
]
Hit = Annotated[
    str | None,
    Option("--hit", metavar="MARKS", help="The marks of a hit ship cell, as for --water."),
]
Missed = Annotated[
    str | None, Option("--missed", metavar="MARKS", help="The marks of shot water, as for --water.")
]


def _values(settings: list[str] | None) -> dict[str, Any]:
    """The values of the `--set` options, by name."""
    values = {}
    for setting in settings or ():
        found = re.fullmatch(r"\s*(\w+)\s*=\s*(\S.{0,999}?)\s*", setting)
        if not found:
            examples = "such as margin=2, touch=never or fleet=5,4,3"
            raise InputError(f"--set takes NAME=VALUE, {examples}, not `{shorten(setting)}`")
        values[found[1]] = _value(found[2])
    return values


def _value(text: str) -> Any:
    """Parses one value: a number, a truth, a word, or a list of numbers, in brackets or not."""
    if re.fullmatch(r"[-+]?[0-9]+", text):
        return int(text)
    if re.fullmatch(r"\[?\s*[0-9]+(\s*,\s*[0-9]+)*[\s,]*\]?", text):
        return list(map(int, re.findall("[0-9]+", text)))
    return {"true": True, "false": False}.get(text.lower(), text.strip("\"'"))


def several(
    wanted: Sequence[str | None] | None,
    settings: list[str] | None,
    config: Path | None,
    has_fixed_boards: bool = False,
) -> list[Rules]:
    """Loads the rulesets that are named, or else the one in force.

    `has_fixed_boards` is for commands whose boards were drawn for the rules as written, such as a
    file's tests. The config's `[settings]` are then left out, since they could resize the board.
    """
    found = fleetrules.Config.read(config)
    found = replace(found, settings={}) if has_fixed_boards else found
    return fleetrules.load_all(wanted or [None], params=_values(settings), config=found)


def all_named(
    names: list[str] | None,
    ruleset: str | None,
    settings: list[str] | None,
    config: Path | None,
    has_fixed_boards: bool = False,
) -> list[Rules]:
    """Loads the rulesets that are given as arguments, and then the one after `--rules`."""
    return several([*(names or ()), *filter(None, [ruleset])], settings, config, has_fixed_boards)


def chosen(wanted: str | None, settings: list[str] | None, config: Path | None) -> Rules:
    """Loads the one ruleset that is named, or else the one in force."""
    return several([wanted], settings, config)[0]


def for_player(rules: Rules, player: int | None) -> Rules:
    """The rules for a question about boards, which needs `--player` if the fleets differ."""
    if player is not None:
        return rules.for_player(player)
    if rules.fleets_differ:
        raise InputError(player_needed(rules.name, rules.players, "`--player N`"))
    return rules


def title(rules: Rules) -> str:
    """What to call the rules in an answer: their name, and the player if that matters."""
    is_for_one = rules.fleets_differ and rules.player is not None
    return f"{rules.name} for player {rules.player}" if is_for_one else rules.name


def source(file: str) -> Path | BinaryIO:
    """The file of this name, or standard input for `-`."""
    return standard_input() if file == "-" else Path(file)


def standard_input() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("standard input is closed; name a file")
    if sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Reading from the terminal; end with {keys}.", file=sys.stderr)
    return sys.stdin.buffer


def with_advice(note: str) -> str:
    """Adds to a note that a puzzle is for other rules the options that would choose those."""
    needed = {"--rules": True, "--set": "=" in note, "--player": " for player" in note}
    return f"{note}; choose it with {listing([name for name in needed if needed[name]])}"


def given(file: str | None, rules: Rules) -> tuple[object, str]:
    """Reads the file of `--given`. Returns its content, and what to call the rules for it."""
    if file is None:
        return None, title(rules)
    read = rules.read_given(source(file))
    if read.note:
        remark(with_advice(read.note))
    return read, "the puzzle's own fleet" if read.has_own_fleet else title(rules)


def uniform(exact: bool, any_: bool) -> bool | None:
    """The library's `uniform` argument for the flags `--exact` and `--any`."""
    if exact and any_:
        raise InputError("--exact does not go with --any")
    return True if exact else False if any_ else None
