"""The SQL of the data file of matches: its tables, its queries, and the migration of version 1.

A move adds a row to `moves` and rewrites the short row in `matches`, and touches nothing else.
Each seat and each move has a row, so a match may have any number of them, and more about a move is
one more column.
"""

import json
import time
from sqlite3 import Connection
from typing import Any

from pydantic import BaseModel, ValidationError

from fleetrules.web.matches.model import Change, Match, Move, Player

VERSION = 2
# "FLTR" in the file's header, which tells it from other programs' databases.
APPLICATION = 0x464C5452
_OF_A_MATCH = "match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE"
_SCHEMA = (
    "CREATE TABLE matches (id TEXT PRIMARY KEY, seed TEXT NOT NULL, revision INTEGER NOT NULL,"
    " expires REAL NOT NULL, move_count INTEGER NOT NULL, turn INTEGER) WITHOUT ROWID",
    "CREATE INDEX expiry ON matches (expires)",
    f"CREATE TABLE rules ({_OF_A_MATCH} PRIMARY KEY, source TEXT NOT NULL)",
    f"CREATE TABLE players ({_OF_A_MATCH}, number INTEGER NOT NULL,"
    " bot TEXT, key TEXT, invite TEXT, fleet TEXT, PRIMARY KEY (match, number))",
    # A match's first move has the number 0.
    f"CREATE TABLE moves ({_OF_A_MATCH}, number INTEGER NOT NULL,"
    " player INTEGER NOT NULL, text TEXT NOT NULL, PRIMARY KEY (match, number)) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)
# One statement, so that all of its rows are of one revision. There is a row for each player.
_LOOK_UP = (
    "SELECT bot, key, invite, fleet, source, seed, revision, expires, move_count, turn"
    " FROM matches JOIN rules ON rules.match = id JOIN players ON players.match = id"
    " WHERE id = ? AND expires > ? ORDER BY number"
)
_PUT_PLAYER = "REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?)"


class Damaged(Exception):
    """The match with this id cannot be read from a file of version 1."""


def create(database: Connection) -> None:
    for statement in _SCHEMA:
        database.execute(statement)


def find(database: Connection, match_id: str) -> Match | None:
    rows = database.execute(_LOOK_UP, (match_id, time.time())).fetchall()
    if not rows:
        return None
    rules, seed, *course = rows[0][4:]
    return Match(match_id, rules, seed, tuple(Player(*row[:4]) for row in rows), *course)


def moves(database: Connection, match_id: str, start: int, stop: int) -> list[Move]:
    rows = database.execute(
        "SELECT player, text FROM moves"
        " WHERE match = ? AND number >= ? AND number < ? ORDER BY number",
        (match_id, start, stop),
    )
    return list(map(Move._make, rows))


def count_unexpired(database: Connection) -> int:
    """Deletes the matches that have expired, and counts the rest."""
    database.execute("DELETE FROM matches WHERE expires <= ?", (time.time(),))
    count: int = database.execute("SELECT count(*) FROM matches").fetchone()[0]
    return count


def insert(database: Connection, match: Match) -> None:
    database.execute(
        "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?)",
        (match.id, match.seed, match.revision, match.expires, match.move_count, match.turn),
    )
    database.execute("INSERT INTO rules VALUES (?, ?)", (match.id, match.rules))
    for number, player in enumerate(match.players):
        database.execute(_PUT_PLAYER, (match.id, number, *player))


def update(database: Connection, change: Change) -> bool:
    """Writes a change. If another has come first, it writes nothing and returns False."""
    old, new, made = change
    updated = database.execute(
        "UPDATE matches SET revision = ?, expires = ?, move_count = ?, turn = ?"
        " WHERE id = ? AND revision = ?",
        (new.revision, new.expires, new.move_count, new.turn, old.id, old.revision),
    )
    if not updated.rowcount:
        return False
    for number, player in enumerate(new.players):
        if player != old.players[number]:
            database.execute(_PUT_PLAYER, (new.id, number, *player))
    _append(database, new.id, old.move_count, made)
    return True


def _append(database: Connection, match_id: str, start: int, made: tuple[Move, ...]) -> None:
    rows = ((match_id, number, *move) for number, move in enumerate(made, start))
    database.executemany("INSERT INTO moves VALUES (?, ?, ?, ?)", rows)


def migrate(database: Connection) -> None:
    """Rewrites a file of version 1, which has each match as one JSON text. Use a transaction."""
    database.execute("DROP INDEX expiry")
    database.execute("ALTER TABLE matches RENAME TO version_1")
    create(database)
    for row in database.execute("SELECT id, match, expires FROM version_1"):
        _insert_version_1(database, *row)
    database.execute("DROP TABLE version_1")


def migrate_one(source: Connection, match_id: str, target: Connection) -> None:
    """Copies one match from a file of version 1 to an empty database."""
    create(target)
    for row in source.execute("SELECT match, expires FROM matches WHERE id = ?", (match_id,)):
        _insert_version_1(target, match_id, *row)


class _Version1(BaseModel, defer_build=True):
    """A match as version 1 has it. The bot and the invitation are player 1's."""

    revision: int
    rules: str
    bot: str | None
    seed: str
    keys: tuple[str, str | None]
    invite: str | None
    fleets: tuple[dict[str, Any] | None, dict[str, Any] | None]
    moves: tuple[Move, ...]
    turn: int | None


def _insert_version_1(database: Connection, match_id: str, text: str, expires: float) -> None:
    try:
        old = _Version1.model_validate_json(text)
    except ValidationError:
        raise Damaged(match_id) from None
    first, second = (None if fleet is None else json.dumps(fleet) for fleet in old.fleets)
    players = Player(key=old.keys[0], fleet=first), Player(old.bot, old.keys[1], old.invite, second)
    course = old.revision, expires, len(old.moves), old.turn
    insert(database, Match(match_id, old.rules, old.seed, players, *course))
    _append(database, match_id, 0, old.moves)
