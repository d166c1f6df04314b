from typing import Annotated

from typer import Argument, Exit

from fleetrules import limits
from fleetrules.api.inputs import boards_of, only
from fleetrules.budget import Budget
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, remark, say, working
from fleetrules.cli.pictures import show
from fleetrules.play import shoot as shooting
from fleetrules.play.sea import Reply


def shoot(
    file: Annotated[str, Argument(help="One board; - for standard input.")],
    cells: Annotated[list[str], Argument(help="Shots in order, such as B2 or bomb@B2.")],
    ruleset: o.Ruleset = None,
    water: o.Water = None,
    hit: o.Hit = None,
    missed: o.Missed = None,
    as_json: o.Json = False,
    timeout: o.Timeout = limits.TIMEOUT,
    settings: o.Set = None,
    config: o.Config = None,
) -> None:
    """Answer shots at one board."""
    rules = o.chosen(ruleset, settings, config).with_marks(water=water, hit=hit, missed=missed)
    labels = rules._compiled.labels
    board = only(boards_of(rules._checker, o.source(file)), "board")
    # A shell hands over `A 5` as two words.
    moves: list[str] = []
    for word in cells:
        halved = moves and labels.find(moves[-1].rpartition("@")[2]) is None
        if halved and labels.find(f"{moves[-1].rpartition('@')[2]} {word}") is not None:
            moves[-1] += f" {word}"
        else:
            moves.append(word)
    if not as_json:
        remark((f"under {rules.name}", "dim"))
    try:
        with working("reading the board"):
            for replies in shooting.shoot(rules._checker, board, moves, Budget.of(timeout)):
                for reply in replies:
                    emit(reply.to_json()) if as_json else say(_line(reply))
    except shooting.InvalidBoard as error:
        if as_json:
            emit({"valid": False, "violations": [v.to_json() for v in error.violations]})
        else:
            say(f"{board.file}:{board.line}: ", ("invalid", "bold red"), f" under {rules.name}")
            show(labels, rules._checker.rows_of(board), error.violations)
        raise Exit(Status.NO) from None
    except shooting.AmbiguousShot as error:
        if as_json:
            emit(error.to_json())
        else:
            for reply in error.replies:
                say("possibly ", _line(reply))
        raise


def _line(reply: Reply) -> str:
    notes = ["shoot again"] * reply.again + ["skip turn"] * reply.skip
    for word, is_ship in (("water", False), ("ship", True)):
        if cells := [seen.cell for seen in reply.revealed if seen.ship == is_ship]:
            notes.append(f"{word} at {' '.join(cells)}")
    return f"{reply.cell}: {reply.say}" + (f" ({'; '.join(notes)})" if notes else "")
