"""`fleetrules shoot`: prints the replies to shots at one board."""

import re
from collections.abc import Collection, Sequence
from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import AmbiguousShot, Geometry, InputError, InvalidBoard, Reply, limits
from fleetrules.cli import options as o
from fleetrules.cli.check import print_report
from fleetrules.cli.output import Status, emit, remark, say, working


def shoot(
    file: Annotated[str, Argument(help="One board; - for standard input.")],
    cells: Annotated[
        list[str], Argument(help="Shots in order, such as B2, bomb@B2 or sail@B2>B4.")
    ],
    ruleset: o.Ruleset = None,
    player: o.Player = None,
    own: Annotated[
        str | None,
        Option("--own", metavar="FILE", help="The shooter's board; by default the same, unhurt."),
    ] = None,
    seed: Annotated[
        int | None, Option("--seed", metavar="S", help="Make the rolls of dice repeatable.")
    ] = None,
    water: o.Water = None,
    hit: o.Hit = None,
    missed: o.Missed = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Answer shots at one board."""
    rules = o.for_player(o.chosen(ruleset, settings, config), player)
    rules = rules.with_marks(water=water, hit=hit, missed=missed)
    if file == own == "-":
        raise InputError("only one of the two boards can come from standard input")
    try:
        moves = _moves(cells, rules.geometry)
        home = None if own is None else o.source(own)
        answers = rules.replies_by_move(
            o.source(file), *moves, own=home, seed=seed, timeout=timeout
        )
        if not as_json:
            remark((f"under {o.title(rules)}", "dim"))
        weapons = rules.to_json()["shots"]["weapons"]
        striking = {weapon["name"].casefold() for weapon in weapons if not weapon["scan"]}
        with working("reading the board"):
            for move, replies in zip(moves, answers, strict=True):
                for reply in replies:
                    emit(reply.to_json()) if as_json else say(_line(reply))
                if note := _left_unsaid(move, replies, striking):
                    line = f"{move}: {note}"
                    remark(line) if as_json else say(line)
    except InvalidBoard as error:
        emit(error.report.to_json()) if as_json else print_report(error.report, rules)
        raise Exit(Status.NO) from None
    except AmbiguousShot as error:
        if as_json:
            emit(error.to_json())
        else:
            for reply in error.replies:
                say("possibly ", _line(reply))
        raise


def _moves(words: list[str], geometry: Geometry) -> list[str]:
    """The moves in the arguments. A shell splits `A 5` into two, which are joined again here."""
    moves: list[str] = []
    for word in words:
        last = moves[-1].rpartition("@")[2] if moves else None
        if last is not None and not geometry.find(last) and geometry.find(f"{last} {word}"):
            moves[-1] += f" {word}"
        else:
            moves.append(word)
    return moves


def _left_unsaid(move: str, replies: Sequence[Reply], striking: Collection[str]) -> str:
    """What to say of a move that struck no cell. `striking` has the weapons that are no scans."""
    name, at, _ = re.sub(r"^\s*[0-9]+\s*:", "", move).rpartition("@")
    if at and name.strip().casefold() in striking and all(r.event == "use" for r in replies):
        return "struck nothing"
    return "" if replies else "nothing is said"


def _line(reply: Reply) -> str:
    notes = ["shoot again"] if reply.again else []
    if reply.skip:
        notes.append("skip turn")
    for word, is_ship in (("water", False), ("ship", True)):
        if cells := [seen.cell for seen in reply.revealed if seen.ship == is_ship]:
            notes.append(f"{word} at {' '.join(cells)}")
    return f"{reply.cell}: {reply.say}" + (f" ({'; '.join(notes)})" if notes else "")
