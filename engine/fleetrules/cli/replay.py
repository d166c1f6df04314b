"""`fleetrules replay`: plays a game record again, to check its moves and replies."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from fleetrules import Game, WrongRecord, limits
from fleetrules.cli import options as o
from fleetrules.cli.output import Status, emit, say
from fleetrules.files import decoded
from fleetrules.wording import plural


def replay(
    file: Annotated[str, Argument(help="A game record; - for standard input.")] = "-",
    player: Annotated[
        int | None,
        Option("--player", metavar="N", help="Also tell the game as this player saw it."),
    ] = None,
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
    log = () if player is None else game.view(player).log
    if as_json:
        told = {} if player is None else {"log": [entry.to_json() for entry in log]}
        result = {"moves": game.move_count, "over": game.over, "winner": game.winner}
        emit({"valid": True, **result, **told})
    else:
        for entry in log:
            say(entry.text)
        moves = plural(game.move_count, "move")
        say(f"{moves} under {game.rules.name}, all correct: {game}")
