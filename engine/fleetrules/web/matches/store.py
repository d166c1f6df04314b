"""The data file: an SQLite database with a row for each match.

A change is one statement, which is on the disk before it returns, and which takes effect only if
the row still has the revision that the change was made from. So a crash or a full disk loses
nothing that was acknowledged, and several servers may share a file.
"""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from fleetrules import InputError
from fleetrules.web import limits
from fleetrules.web.matches.model import Match

VERSION = 1
# "FLTR" in the file's header, which tells it from other programs' databases.
_APPLICATION = 0x464C5452
_SCHEMA = (
    "CREATE TABLE matches (id TEXT PRIMARY KEY, revision INTEGER NOT NULL,"
    " expires REAL NOT NULL, match TEXT NOT NULL)",
    "CREATE INDEX expiry ON matches (expires)",
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
)
_DAY = 24 * 60 * 60
_OWNER_ONLY = 0o600


class StoreError(InputError):
    """The data file cannot be used now. The message holds no path."""


class NoSpace(StoreError):
    """A write has failed, and has changed nothing."""


class TooMany(StoreError):
    """The file holds as many matches as it may."""


class Store:
    """The file is opened when it is first needed. Calls block, and must come one at a time."""

    def __init__(self, path: Path, most: int) -> None:
        self.path, self._most = path.absolute(), most
        self._connection: sqlite3.Connection | None = None

    def open(self) -> None:
        with self._database():
            pass

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def get(self, match_id: str) -> Match | None:
        with self._database() as database:
            query = "SELECT match FROM matches WHERE id = ? AND expires > ?"
            row = database.execute(query, (match_id, time.time())).fetchone()
        return Match.model_validate_json(row[0]) if row else None

    def add(self, match: Match) -> None:
        with self._database() as database, _transaction(database):
            database.execute("DELETE FROM matches WHERE expires <= ?", (time.time(),))
            if database.execute("SELECT count(*) FROM matches").fetchone()[0] >= self._most:
                raise TooMany(
                    f"the server has as many matches as it keeps, {self._most:,}; "
                    "a new one can start once an old one has expired"
                )
            database.execute("INSERT INTO matches VALUES (?, ?, ?, ?)", (match.id, *_row(match)))

    def replace(self, match: Match) -> bool:
        """False if another change has come first."""
        update = (
            "UPDATE matches SET revision = ?, expires = ?, match = ? WHERE id = ? AND revision = ?"
        )
        with self._database() as database:
            values = (*_row(match), match.id, match.revision - 1)
            return database.execute(update, values).rowcount == 1

    @contextlib.contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._connection = self._connection or _opened(self.path)
            yield self._connection
        except OSError as error:
            raise StoreError(f"the data file cannot be opened: {error.strerror}") from None
        except sqlite3.Error as error:
            # A quota, or a limit on a file's size, is only an I/O error to SQLite.
            if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                message = f"the server's disk is full or failing ({error}); nothing has changed"
                raise NoSpace(message) from None
            raise StoreError(f"the data file cannot be used: {error}") from None


def _row(match: Match) -> tuple[int, float, str]:
    days = limits.FINISHED_MATCH_DAYS if match.state == "over" else limits.MATCH_DAYS
    return match.revision, time.time() + days * _DAY, match.model_dump_json()


@contextlib.contextmanager
def _transaction(database: sqlite3.Connection) -> Iterator[None]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def _opened(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        path.touch(_OWNER_ONLY, exist_ok=False)
    database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    try:
        with _transaction(database):
            _make_or_check(database)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
    except BaseException:
        database.close()
        raise
    return database


def _make_or_check(database: sqlite3.Connection) -> None:
    application, version, changes = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if not (application or version or changes):
        for statement in _SCHEMA:
            database.execute(statement)
    elif application != _APPLICATION:
        raise StoreError("the data file is a database of another program")
    elif version != VERSION:
        raise StoreError(
            f"the data file has version {version}, and this fleetrules reads only {VERSION}"
        )
