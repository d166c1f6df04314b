"""The SQL of the data file of matches: its tables, its queries, and its migrations.

A move adds a row to `moves` and rewrites the short row in `matches`, and touches nothing else.
Each seat and each move has a row, so a match may have any number of them, and more about a move is
one more column.

Version 1 has each match as one JSON text. Version 2 has today's tables without the columns in
`_ADDED`.
"""

import json
import time
from sqlite3 import Connection
from typing import Any

from pydantic import BaseModel, ValidationError

from fleetrules.web.matches.model import Change, Match, Move, Player, Rolls

VERSION = 3
# "FLTR" in the file's header, which tells it from other programs' databases.
APPLICATION = 0x464C5452
_OF_A_MATCH = "match TEXT NOT NULL REFERENCES matches ON DELETE CASCADE"
# A JSON list.
_ROLLS = "rolls TEXT NOT NULL DEFAULT '[]'"
_FROM_ZERO = "INTEGER NOT NULL DEFAULT 0"
# The columns that version 3 adds at the end of each table.
_ADDED = {
    "matches": (
        *(_ROLLS, "ruleset TEXT", f"renames {_FROM_ZERO}"),
        *("ending TEXT", "winner INTEGER", "rematch TEXT"),
    ),
    # As JSON. It cannot be made from the `source`, which extends nothing.
    "rules": ("book_of_changes TEXT",),
    "players": (
        "name TEXT",
        *(f"{flag} {_FROM_ZERO}" for flag in ("is_out", "has_resigned", "has_won")),
    ),
    "moves": (_ROLLS,),
}
_LAST = {table: ", ".join(columns) for table, columns in _ADDED.items()}
_SCHEMA = (
    "CREATE TABLE matches (id TEXT PRIMARY KEY, seed TEXT NOT NULL, revision INTEGER NOT NULL,"
    f" expires REAL NOT NULL, move_count INTEGER NOT NULL, turn INTEGER, {_LAST['matches']})"
    " WITHOUT ROWID",
    "CREATE INDEX expiry ON matches (expires)",
    f"CREATE TABLE rules ({_OF_A_MATCH} PRIMARY KEY, source TEXT NOT NULL, {_LAST['rules']})",
    f"CREATE TABLE players ({_OF_A_MATCH}, number INTEGER NOT NULL,"
    f" bot TEXT, key TEXT, invite TEXT, fleet TEXT, {_LAST['players']},"
    " PRIMARY KEY (match, number))",
    # A match's first move has the number 0. The `text` of a resignation is empty.
    f"CREATE TABLE moves ({_OF_A_MATCH}, number INTEGER NOT NULL, player INTEGER NOT NULL,"
    f" text TEXT NOT NULL, {_LAST['moves']}, PRIMARY KEY (match, number)) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)
# One statement, so that all of its rows are of one revision. There is a row for each player.
_LOOK_UP = (
    "SELECT bot, key, invite, fleet, name, is_out, has_resigned, has_won, source, seed,"
    " revision, expires, move_count, turn, rolls, ruleset, renames, ending, winner, rematch"
    " FROM matches JOIN rules ON rules.match = id JOIN players ON players.match = id"
    " WHERE id = ? AND expires > ? ORDER BY number"
)
_PUT_PLAYER = "REPLACE INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


class Damaged(Exception):
    """The match with this id cannot be read from a file of version 1."""


def create(database: Connection) -> None:
    for statement in _SCHEMA:
        database.execute(statement)


def find(database: Connection, match_id: str) -> Match | None:
    rows = database.execute(_LOOK_UP, (match_id, time.time())).fetchall()
    if not rows:
        return None
    width = len(Player._fields)
    players = tuple([Player(*row[:width]) for row in rows])
    rules, seed, revision, expires, move_count, turn, rolls, *rest = rows[0][width:]
    course = revision, expires, move_count, turn, _read(rolls)
    return Match(match_id, rules, seed, players, *course, *rest)


def book_of_changes(database: Connection, match_id: str) -> str | None:
    row = database.execute(
        "SELECT book_of_changes FROM rules WHERE match = ?", (match_id,)
    ).fetchone()
    return row[0] if row else None


def moves(database: Connection, match_id: str, start: int, stop: int) -> list[Move]:
    rows = database.execute(
        "SELECT player, text, rolls FROM moves"
        " WHERE match = ? AND number >= ? AND number < ? ORDER BY number",
        (match_id, start, stop),
    )
    return [Move(player, text or None, _read(rolls)) for player, text, rolls in rows]


def _read(rolls: str) -> Rolls:
    # Most games have no dice, and each request reads a dozen moves in the event loop.
    return () if rolls == "[]" else tuple(json.loads(rolls))


def _course(match: Match) -> tuple[Any, ...]:
    """The columns of `matches` that change, in their order."""
    return (
        *(match.revision, match.expires, match.move_count, match.turn, json.dumps(match.rolls)),
        *(match.ruleset, match.renames, match.ending, match.winner, match.rematch),
    )


def count_unexpired(database: Connection) -> int:
    """Deletes the matches that have expired, and counts the rest."""
    database.execute("DELETE FROM matches WHERE expires <= ?", (time.time(),))
    count: int = database.execute("SELECT count(*) FROM matches").fetchone()[0]
    return count


def insert(database: Connection, match: Match, book_of_changes: str | None = None) -> None:
    database.execute(
        "INSERT INTO matches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (match.id, match.seed, *_course(match)),
    )
    database.execute("INSERT INTO rules VALUES (?, ?, ?)", (match.id, match.rules, book_of_changes))
    for number, player in enumerate(match.players):
        database.execute(_PUT_PLAYER, (match.id, number, *player))


def update(database: Connection, change: Change) -> bool:
    """Writes a change. If another has come first, it writes nothing and returns False."""
    old, new, made = change
    updated = database.execute(
        "UPDATE matches SET revision = ?, expires = ?, move_count = ?, turn = ?, rolls = ?,"
        " ruleset = ?, renames = ?, ending = ?, winner = ?, rematch = ?"
        " WHERE id = ? AND revision = ?",
        (*_course(new), old.id, old.revision),
    )
    if not updated.rowcount:
        return False
    for number, player in enumerate(new.players):
        if player != old.players[number]:
            database.execute(_PUT_PLAYER, (new.id, number, *player))
    _append(database, new.id, old.move_count, made)
    return True


def _append(database: Connection, match_id: str, start: int, made: tuple[Move, ...]) -> None:
    rows = (
        (match_id, number, move.player, move.text or "", json.dumps(move.rolls))
        for number, move in enumerate(made, start)
    )
    database.executemany("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", rows)


def migrate(database: Connection, version: int) -> None:
    """Brings a file of an earlier version up to date. Use a transaction."""
    if version == 1:
        database.execute("DROP INDEX expiry")
        database.execute("ALTER TABLE matches RENAME TO version_1")
        create(database)
        for row in database.execute("SELECT id, match, expires FROM version_1"):
            _insert_version_1(database, *row)
        database.execute("DROP TABLE version_1")
    else:
        for table, columns in _ADDED.items():
            for column in columns:
                database.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
        database.execute(f"PRAGMA user_version = {VERSION}")


def migrate_one(source: Connection, version: int, match_id: str, target: Connection) -> None:
    """Copies one match from a file of an earlier version to an empty database."""
    create(target)
    if version == 1:
        for row in source.execute("SELECT match, expires FROM matches WHERE id = ?", (match_id,)):
            _insert_version_1(target, match_id, *row)
        return
    for table, key in {
        "matches": "id",
        "rules": "match",
        "players": "match",
        "moves": "match",
    }.items():
        rows = source.execute(f"SELECT * FROM {table} WHERE {key} = ?", (match_id,))
        columns = [column[0] for column in rows.description]
        names, places = ", ".join(columns), ", ".join("?" for _ in columns)
        target.executemany(f"INSERT INTO {table} ({names}) VALUES ({places})", rows)


class _Version1(BaseModel, defer_build=True):
    """A match as version 1 has it. The bot and the invitation are player 1's."""

    revision: int
    rules: str
    bot: str | None
    seed: str
    keys: tuple[str, str | None]
    invite: str | None
    fleets: tuple[dict[str, Any] | None, dict[str, Any] | None]
    moves: tuple[tuple[int, str], ...]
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
    _append(database, match_id, 0, tuple(Move(*move) for move in old.moves))
