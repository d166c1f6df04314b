"""`fleetrules replay`: plays a game record again, to check its moves and replies."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from fleetrules import Game, WrongRecord, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say
from fleetrules.files import decoded
from fleetrules.wording import plural


def replay(
    file: Annotated[str, Argument(help="A game record; - for standard input.")] = "-",
    as_json: o.Json = False,
) -> None:
    """Check each move of a game record, and name the first illegal one, wrong reply or roll."""
    source = o.source(file)
    try:
        if isinstance(source, Path):
            game = Game.load(source)
        else:
            game = Game.from_json(decoded(source, "<stdin>", limits.RECORD_BYTES), file="<stdin>")
    except WrongRecord as error:
        if as_json:
            emit({"valid": False, "move": error.move, "message": str(error)})
        else:
            say(str(error))
        raise Exit(Status.NO) from None
    if as_json:
        emit({"valid": True, "moves": game.move_count, "over": game.over, "winner": game.winner})
    else:
        moves = plural(game.move_count, "move")
        say(f"{moves} under {game.rules.name}, all correct: {game}")
