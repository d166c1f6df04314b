"""Game records: versioned JSON that carries everything needed to play the game again."""

from typing import Any, Literal

from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError

from fleetrules.errors import FleetrulesError, InputError, RuleError
from fleetrules.geometry.masks import union
from fleetrules.play.dice import RollOutcome, WrongRolls
from fleetrules.play.log import Entry, items, moves_after
from fleetrules.play.notation import is_recorded_as
from fleetrules.play.referee import Referee
from fleetrules.play.replies import true_replies
from fleetrules.wording import numbered, numbers_listed, shorten

# Records are written in the last of these.
_VERSIONS = (1, 2, 3)
_WHAT_IS_READ = (
    "only what `fleetrules play --save` or `Game.save` writes is read: "
    'a JSON object with "format": "fleetrules-game"'
)


class WrongRecord(FleetrulesError):
    """A game's record can be read but is untrue: it has an illegal move or a wrong reply, say.

    Attributes:
        move: The number of the move at fault, counted from 1, or None if no move is at fault.
    """

    def __init__(self, message: str, move: int | None = None) -> None:
        super().__init__(message, move)
        self.move = move

    def __str__(self) -> str:
        return str(self.args[0])


class _Model(BaseModel, defer_build=True):
    pass


class RecordedMove(_Model):
    """One move of a record, with what the referee replied."""

    player: int
    move: str
    replies: list[dict[str, Any]]
    # From version 2: the player's variables after the move, and what the others were told.
    variables: dict[str, Any] | None = None
    told: list[str] | None = None
    # From version 3: the cells that it repaired, and the outcomes of all rolls until the next move.
    repaired: list[str] | None = None
    rolls: list[StrictInt | StrictStr] = Field(default_factory=list)
    # From version 3: whether the player gave up. `move` is then empty.
    resigned: bool = False


class Record(_Model):
    """A saved game of any version: its rules, the fleets, its moves and its result."""

    format: Literal["fleetrules-game"] = "fleetrules-game"
    version: int
    rules: str
    # As they were at the start.
    layouts: list[Any]
    # From version 3: the outcomes of the rolls before the first move.
    rolls: list[StrictInt | StrictStr] = Field(default_factory=list)
    moves: list[RecordedMove]
    over: bool
    winner: int | None
    # From version 2.
    ending: str | None = None
    # For the program that saved the game, such as who plays which side.
    notes: dict[str, Any] = Field(default_factory=dict)


def _effects(game: Referee, entry: Entry) -> dict[str, Any]:
    rules, repaired = game._shot_rules, union(change.repaired for change in entry.changes)
    variables = rules.as_json(entry.variables)
    return {"variables": variables, "told": list(entry.told), "repaired": rules.named(repaired)}


def _rolls(game: Referee) -> list[tuple[RollOutcome, ...]]:
    """The outcomes from before the first move, and then those of each move."""
    if dice := game._state.dice:
        return [*items(dice.earlier), dice.latest]
    return [()] * (game.move_count + 1)


def record_of(game: Referee, rules: str, notes: dict[str, Any]) -> dict[str, Any]:
    """The JSON of a game, in the newest version. `rules` is the text of its ruleset."""
    entries = moves_after(game._state.log, 0)
    opening_rolls, *rolls = _rolls(game)
    record = Record(
        version=_VERSIONS[-1],
        rules=rules,
        layouts=[layout.to_json() for layout in game.fleets],
        rolls=list(opening_rolls),
        moves=[
            RecordedMove(
                player=made.player,
                move=made.move,
                replies=[reply.to_json() for reply in made.replies],
                rolls=list(outcomes),
                resigned=made.is_resignation,
                **_effects(game, entry),
            )
            for made, entry, outcomes in zip(game.moves, entries, rolls, strict=True)
        ],
        over=game.over,
        winner=game.winner,
        ending=game.ending,
        notes=notes,
    )
    return record.model_dump(mode="json")


class _Format(_Model):
    format: Literal["fleetrules-game"]


class _Version(_Model):
    version: int


def read_record(data: str | dict[str, Any], file: str) -> Record:
    """Parses a record without playing it. `file` is its name in errors."""

    def read(model: Any) -> Any:
        return (
            model.model_validate_json(data) if isinstance(data, str) else model.model_validate(data)
        )

    try:
        read(_Format)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f" ({first['msg']})" if first["type"] == "json_invalid" else ""
        raise InputError(f"{file} is no game record{cause}; {_WHAT_IS_READ}") from None
    try:
        if (version := read(_Version).version) not in _VERSIONS:
            known = numbers_listed(_VERSIONS)
            raise InputError(
                f"{file} has version {version}, and this fleetrules reads only the game records "
                f"of versions {known}"
            )
        record: Record = read(Record)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{file} is no game record: {where}: {first['msg']}") from None
    if len(record.layouts) < 2 or not all(isinstance(one, dict | list) for one in record.layouts):
        raise InputError(f"{file} is no game record: `layouts` must hold a layout for each player")
    return record


def replay(game: Referee, record: Record) -> None:
    """Make the record's moves in a new game, checking each."""
    for number, recorded in enumerate(record.moves, 1):
        if fault := _fault(game, recorded):
            what = "a resignation" if recorded.resigned else shorten(recorded.move)
            raise WrongRecord(f"move {number} ({what}) {fault}", number)
    if (game.over, game.winner) != (record.over, record.winner):
        raise WrongRecord(f"the record's result is wrong: {result_of(game)}")
    if record.ending not in (None, game.ending):
        raise WrongRecord(f"the record's ending is wrong: {_both(record.ending, game.ending)}")


def _fault(game: Referee, recorded: RecordedMove) -> str | None:
    """Makes a recorded move, and says how the record is wrong about it, if it is."""
    if recorded.resigned and recorded.move:
        return f"is also the move `{shorten(recorded.move)}`"
    if not recorded.resigned and game.turn not in (None, recorded.player):
        return f"is illegal: it is player {game.turn}'s turn"
    try:
        if recorded.resigned:
            game.resign(recorded.player, rolls=recorded.rolls)
        else:
            game.fire(recorded.move, rolls=recorded.rolls)
    except WrongRolls as error:
        return f"has wrong rolls: {error}"
    except RuleError:
        pass  # It has ended the game, as it did when it was played.
    except InputError as error:
        return f"is illegal: {error}"
    entry = moves_after(game._state.log, game.move_count - 1)[0]
    true = [reply.to_json() for reply in true_replies(game._shot_rules, entry)]
    if len(true) != len(recorded.replies):
        cause = "" if entry.cells else ", as it struck nothing"
        return f"has a wrong number of replies: {_both(len(recorded.replies), len(true))}{cause}"
    if _is_echo_of_a_defeat(game, entry, recorded):
        true = [{name: true[0][name] for name in ("cell", "again")}]
    for right, written in zip(true, recorded.replies, strict=True):
        for name, value in right.items():
            found = written.get(name, None if name == "say" else value)
            if not is_recorded_as(game._shot_rules, value, found):
                return f"has a wrong reply: for `{name}` {_both(found, value)}"
    for name, value in _effects(game, entry).items():
        found = getattr(recorded, name)
        if found is not None and not is_recorded_as(game._shot_rules, value, found):
            return f"has a wrong `{name}`: {_both(found, value)}"
    return None


def _is_echo_of_a_defeat(game: Referee, entry: Entry, recorded: RecordedMove) -> bool:
    """Whether a repeat on a defeated fleet is recorded with the reply of `on defeat`.

    Stored records have such replies under `repeat: echo`. The winner is the same either way.
    """
    return (
        [reply.get("event") for reply in recorded.replies] == ["defeat"]
        and [answer.effect for answer in entry.answers] == ["repeat"]
        and entry.answers[0].event != "miss"
        and entry.before.rival in game._state.defeated
    )


def _both(written: object, true: object) -> str:
    return f"the record has {shorten(repr(written))}, the rules give {true!r}"


def result_of(game: Referee) -> str:
    if not game.over:
        return f"player {game.turn} is to move"
    if game.ending == "error":
        return "it ended in an error"
    if game.winner is None:
        return "it is a draw"
    shots = game._shot_rules.shots
    if shots.teams == shots.players:
        return f"player {game.winner} wins"
    return f"team {game.winner} wins ({numbered('player', shots.members_of(game.winner))})"
