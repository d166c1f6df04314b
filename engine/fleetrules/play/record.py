"""Game records: versioned JSON that carries everything needed to play the game again."""

from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from fleetrules.errors import FleetrulesError, InputError, MoveError
from fleetrules.play.referee import Referee
from fleetrules.wording import shorten

VERSION = 1


class WrongRecord(FleetrulesError):
    """A record is readable but untrue. `move` counts from 1, and is None if no move is at fault."""

    def __init__(self, message: str, move: int | None = None) -> None:
        super().__init__(message, move)
        self.move = move

    def __str__(self) -> str:
        return str(self.args[0])


class _Model(BaseModel, defer_build=True):
    pass


class RecordedMove(_Model):
    player: int
    move: str
    replies: list[dict[str, Any]]


class Record(_Model):
    format: Literal["fleetrules-game"] = "fleetrules-game"
    version: int = VERSION
    rules: str
    layouts: tuple[Any, Any]
    moves: list[RecordedMove]
    over: bool
    winner: int | None
    # For the program that saved the game, such as who plays which side.
    notes: dict[str, Any] = Field(default_factory=dict)


def record_of(game: Referee, rules: str, notes: dict[str, Any]) -> Record:
    return Record(
        rules=rules,
        layouts=(game.view(0).own.to_json(), game.view(1).own.to_json()),
        moves=[
            RecordedMove(player=player, move=move, replies=[reply.to_json() for reply in replies])
            for player, move, replies in game.moves
        ],
        over=game.over,
        winner=game.winner,
        notes=notes,
    )


class _Header(_Model):
    format: Literal["fleetrules-game"]
    version: int


def read_record(data: str | dict[str, Any]) -> Record:
    def read(model: Any) -> Any:
        return (
            model.model_validate_json(data) if isinstance(data, str) else model.model_validate(data)
        )

    try:
        if (version := read(_Header).version) != VERSION:
            raise InputError(
                f"this record has version {version}, and this fleetrules reads only {VERSION}"
            )
        record: Record = read(Record)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(
            f"this is no game record: {where}{': ' * bool(where)}{first['msg']}"
        ) from None
    return record


def replay(game: Referee, record: Record) -> None:
    """Make the record's moves in a new game, checking each."""
    for number, recorded in enumerate(record.moves, 1):
        which = f"move {number} ({shorten(recorded.move)})"
        if game.turn not in (None, recorded.player):
            raise WrongRecord(f"{which} is illegal: it is player {game.turn}'s turn", number)
        try:
            game.fire(recorded.move)
        except MoveError as error:
            raise WrongRecord(f"{which} is illegal: {error}", number) from None
        true = [reply.to_json() for reply in game._moves[-1][2]]
        if len(true) != len(recorded.replies):
            counts = f"the record has {len(recorded.replies)}, the rules give {len(true)}"
            raise WrongRecord(f"{which} has a wrong number of replies: {counts}", number)
        for right, written in zip(true, recorded.replies, strict=True):
            for name, value in right.items():
                if (found := written.get(name, None if name == "say" else value)) != value:
                    both = f"the record has {shorten(repr(found))}, the rules give {value!r}"
                    raise WrongRecord(f"{which} has a wrong reply: for `{name}` {both}", number)
    if (game.over, game.winner) != (record.over, record.winner):
        raise WrongRecord(f"the record's result is wrong: {result_of(game)}")


def result_of(game: Referee) -> str:
    if not game.over:
        return f"player {game.turn} is to move"
    return "it is a draw" if game.winner is None else f"player {game.winner} wins"
