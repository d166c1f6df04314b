"""Game records: versioned JSON that carries everything needed to play the game again."""

from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from fleetrules.check.layout import Layout
from fleetrules.errors import FleetrulesError, InputError, MoveError, RuleError
from fleetrules.model.ruleset import Ruleset
from fleetrules.model.terms import Attribute, OwnFleet, OwnSole, Reads, Term
from fleetrules.model.words import CELL_EVENTS
from fleetrules.play.referee import Referee
from fleetrules.play.state import Made
from fleetrules.wording import listing, shorten

_VERSIONS = (1, 2)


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
    # From version 2: the player's variables after the move, and what the other one was told.
    variables: dict[str, Any] | None = None
    told: list[str] | None = None


class Record(_Model):
    format: Literal["fleetrules-game"] = "fleetrules-game"
    version: int
    rules: str
    # As they were at the start.
    layouts: tuple[Any, Any]
    moves: list[RecordedMove]
    over: bool
    winner: int | None
    # From version 2.
    ending: str | None = None
    # For the program that saved the game, such as who plays which side.
    notes: dict[str, Any] = Field(default_factory=dict)


def _needs_version_2(ruleset: Ruleset) -> bool:
    """Whether its shots have memory or effects, which a reader of version 1 cannot play."""
    shots = ruleset.shots
    return bool(
        any((shots.variables, shots.moves, shots.reach, shots.sinks, shots.repeat == "damage"))
        or any(weapon.covers or weapon.aim or weapon.condition for weapon in shots.weapons)
        or any(line.is_also or line.event not in CELL_EVENTS for line in shots.lines)
        or shots.actions("tell", "expose", "strike", "backfire", "win", "lose")
        # Without a number of its own, the action stands for the 1.
        or any(action.terms[0].span != action.span for action in shots.actions("shoot again"))
        or any(_is_new(part) for term in shots.terms() for part in term.walk())
    )


def _is_new(term: Term) -> bool:
    if isinstance(term, Attribute):
        return term.name in ("damage", "vital")
    return isinstance(term, OwnFleet | OwnSole) or bool(term.reads & (Reads.COURSE | Reads.USE))


def _effects(game: Referee, made: Made) -> dict[str, Any]:
    return {"variables": game._shot_rules.as_json(made.variables), "told": list(made.received.told)}


def record_of(game: Referee, rules: str, notes: dict[str, Any]) -> dict[str, Any]:
    compiled = game._shot_rules.compiled
    has_more = _needs_version_2(compiled.ruleset)
    first, second = (Layout(compiled, fleet).to_json() for fleet in game._fleets)
    record = Record(
        format="fleetrules-game",
        version=2 if has_more else 1,
        rules=rules,
        layouts=(first, second),
        moves=[
            RecordedMove(
                player=made.player,
                move=made.move,
                replies=[reply.to_json() for reply in made.replies],
                **(_effects(game, made) if has_more else {}),
            )
            for made in game._made
        ],
        over=game.over,
        winner=game.winner,
        notes=notes,
    )
    if has_more:
        record.ending = game.ending
    return record.model_dump(mode="json", exclude_unset=True)


class _Header(_Model):
    format: Literal["fleetrules-game"]
    version: int


def read_record(data: str | dict[str, Any]) -> Record:
    def read(model: Any) -> Any:
        return (
            model.model_validate_json(data) if isinstance(data, str) else model.model_validate(data)
        )

    try:
        if (version := read(_Header).version) not in _VERSIONS:
            known = listing(list(map(str, _VERSIONS)))
            raise InputError(
                f"this record has version {version}, and this fleetrules reads only {known}"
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
        if fault := _fault(game, recorded):
            raise WrongRecord(f"move {number} ({shorten(recorded.move)}) {fault}", number)
    if (game.over, game.winner) != (record.over, record.winner):
        raise WrongRecord(f"the record's result is wrong: {result_of(game)}")
    if record.ending not in (None, game.ending):
        raise WrongRecord(f"the record's ending is wrong: {_both(record.ending, game.ending)}")


def _fault(game: Referee, recorded: RecordedMove) -> str | None:
    if game.turn not in (None, recorded.player):
        return f"is illegal: it is player {game.turn}'s turn"
    try:
        game.fire(recorded.move)
    except MoveError as error:
        return f"is illegal: {error}"
    except RuleError:
        pass  # It has ended the game, as it did when it was played.
    made = game._last_made
    true = [reply.to_json() for reply in made.replies]
    if len(true) != len(recorded.replies):
        return f"has a wrong number of replies: {_both(len(recorded.replies), len(true))}"
    for right, written in zip(true, recorded.replies, strict=True):
        for name, value in right.items():
            if (found := written.get(name, None if name == "say" else value)) != value:
                return f"has a wrong reply: for `{name}` {_both(found, value)}"
    for name, value in _effects(game, made).items():
        if (found := getattr(recorded, name)) not in (None, value):
            return f"has a wrong `{name}`: {_both(found, value)}"
    return None


def _both(written: object, true: object) -> str:
    return f"the record has {shorten(repr(written))}, the rules give {true!r}"


def result_of(game: Referee) -> str:
    if not game.over:
        return f"player {game.turn} is to move"
    if game.ending == "error":
        return "it ended in an error"
    return "it is a draw" if game.winner is None else f"player {game.winner} wins"
