"""The data file: an SQLite database with a row for each match.

A change is one statement, which is on the disk before it returns, and which takes effect only if
the row still has the revision that the change was made from. So a crash or a full disk loses
nothing that was acknowledged, and several servers on one machine may share a file.
"""

import contextlib
import errno
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from fleetrules import InputError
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
_OWNER_ONLY = 0o600
_LOOK_UP = "SELECT match, expires FROM matches WHERE id = ? AND expires > ?"


class StoreError(InputError):
    """The data file cannot be used now. The message holds no path."""


class NoSpace(StoreError):
    """A write has failed, and has changed nothing."""

    @classmethod
    def because(cls, cause: object) -> "NoSpace":
        return cls(f"the server's disk is full or failing ({cause}); nothing has changed")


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
        try:
            with self._database() as database:
                return _found(database, match_id)
        except NoSpace:
            if self._connection:
                raise
        with _explained():
            return _found_without_space(self.path, match_id)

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
        with _explained():
            self._connection = self._connection or _opened(self.path)
            yield self._connection


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """Raises the system's errors and SQLite's as StoreError."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise NoSpace.because(error.strerror) from None
        raise StoreError(f"the data file cannot be opened: {error.strerror}") from None
    except sqlite3.Error as error:
        # A quota, or a limit on a file's size, is only an I/O error to SQLite.
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise NoSpace.because(error) from None
        raise StoreError(f"the data file cannot be used: {error}") from None


def _found(database: sqlite3.Connection, match_id: str) -> Match | None:
    row = database.execute(_LOOK_UP, (match_id, time.time())).fetchone()
    if row is None:
        return None
    return Match.model_validate_json(row[0]).model_copy(update={"expires": row[1]})


def _found_without_space(path: Path, match_id: str) -> Match | None:
    """Reads a match from a file that the disk is too full to open in the usual way.

    SQLite needs room for the index of its log, in the `-shm` file. A connection that locks all
    others out keeps that index in memory instead, so this one lasts for only one look-up.
    """
    if not path.exists():
        return None
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        return _found(database, match_id) if _has_tables(database) else None


def _row(match: Match) -> tuple[int, float, str]:
    return match.revision, match.expires, match.model_dump_json()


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
            if not _has_tables(database):
                for statement in _SCHEMA:
                    database.execute(statement)
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
    except BaseException as error:
        database.close()
        if getattr(error, "sqlite_errorname", None) == "SQLITE_CANTOPEN":
            # SQLite does not tell why it cannot make its log. The system does, for another file.
            tempfile.TemporaryFile(dir=path.parent).close()
        raise
    return database


def _has_tables(database: sqlite3.Connection) -> bool:
    """False for an empty database. One that this version cannot read is refused."""
    application, version, changes = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if not (application or version or changes):
        return False
    if application != _APPLICATION:
        raise StoreError("the data file is a database of another program")
    if version != VERSION:
        raise StoreError(
            f"the data file has version {version}, and this fleetrules reads only {VERSION}"
        )
    return True
