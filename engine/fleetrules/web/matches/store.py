"""The store of matches: an SQLite file, with its transactions and the ways in which it can fail.

A change is part of one transaction, which is on the disk before it returns, and it takes effect
only if the match still has the revision that the change was made from. So a crash or a full disk
loses nothing that was acknowledged, and several servers on one machine may share a file.
"""

import contextlib
import errno
import sqlite3
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from fleetrules import InputError
from fleetrules.web.matches import tables
from fleetrules.web.matches.model import Change, Match, Move

T = TypeVar("T")

_OWNER_ONLY = 0o600


class StoreError(InputError):
    """The data file cannot be used now. The message holds no path."""


class NoSpace(StoreError):
    """A write has failed, and has changed nothing."""

    @classmethod
    def because(cls, cause: object) -> "NoSpace":
        return cls(f"the server's disk is full or failing ({cause}); nothing has changed")


class TooMany(StoreError):
    """The file holds as many matches as it may."""


class _Connections(NamedTuple):
    """Two connections to the file, so that a read need not wait for a write to reach the disk."""

    reading: sqlite3.Connection
    writing: sqlite3.Connection


class Store:
    """The matches in a data file, which is opened when it is first needed.

    Its methods are those of a `MatchStore`, but `keep` takes several changes.
    Calls block, and must come one at a time. But once it `is_open`, one thread may read while
    another writes.
    """

    def __init__(self, path: Path, most: int) -> None:
        self.path, self._most = path.absolute(), most
        self._connections: _Connections | None = None

    @property
    def is_open(self) -> bool:
        return self._connections is not None

    def open(self) -> None:
        """Makes the file if there is none, and migrates one of an earlier version."""
        self._connected()

    def close(self) -> None:
        for connection in self._connections or ():
            connection.close()
        self._connections = None

    def get(self, match_id: str) -> Match | None:
        return self._read(tables.find, match_id)

    def moves(self, match_id: str, start: int, stop: int) -> list[Move]:
        return self._read(tables.moves, match_id, start, stop)

    def book_of_changes(self, match_id: str) -> str | None:
        return self._read(tables.book_of_changes, match_id)

    def add(
        self, match: Match, book_of_changes: str | None = None, link: Change | None = None
    ) -> bool:
        with _explained(), _transaction(self._connected().writing) as database:
            if tables.find(database, match.id) or (link and not tables.update(database, link)):
                return False
            if tables.count_unexpired(database) >= self._most:
                raise TooMany(
                    f"the server has as many matches as it keeps, {self._most:,}; "
                    "a new one can start once an old one has expired"
                )
            tables.insert(database, match, book_of_changes)
            return True

    def keep(self, changes: Sequence[Change]) -> list[bool]:
        """For each change, whether it was made: it is not if another has come first."""
        with _explained(), _transaction(self._connected().writing) as database:
            return [tables.update(database, change) for change in changes]

    def _read(self, query: Callable[..., T], match_id: str, *arguments: Any) -> T:
        with _explained():
            try:
                database = self._connected().reading
            except NoSpace:
                with _without_space(self.path, match_id) as database:
                    return query(database, match_id, *arguments)
            return query(database, match_id, *arguments)

    def _connected(self) -> _Connections:
        if self._connections is None:
            with _explained():
                self._connections = _opened(self.path)
        return self._connections


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    """Raises the system's errors and SQLite's as StoreError."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise NoSpace.because(error.strerror) from None
        raise StoreError(f"the data file cannot be opened: {error.strerror}") from None
    except tables.Damaged as error:
        raise StoreError(
            f"the data file cannot be migrated, as the match `{error}` is damaged; "
            "delete that row of the table `matches`"
        ) from None
    except sqlite3.Error as error:
        # A quota, or a limit on a file's size, is only an I/O error to SQLite.
        if error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            raise NoSpace.because(error) from None
        raise StoreError(f"the data file cannot be used: {error}") from None


@contextlib.contextmanager
def _without_space(path: Path, match_id: str) -> Iterator[sqlite3.Connection]:
    """A database to read one match from, where the disk is too full to open the file as usual.

    SQLite needs room for the index of its log, in the `-shm` file. A connection that locks all
    others out keeps that index in memory instead, so this one lasts for only one look-up.
    """
    with (
        contextlib.closing(sqlite3.connect(path if path.exists() else ":memory:")) as database,
        contextlib.closing(sqlite3.connect(":memory:")) as stand_in,
    ):
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
        version = _version(database)
        if version is None:
            tables.create(stand_in)
        elif version < tables.VERSION:
            tables.migrate_one(database, version, match_id, stand_in)
        yield database if version == tables.VERSION else stand_in


@contextlib.contextmanager
def _transaction(database: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield database


def _opened(path: Path) -> _Connections:
    path.parent.mkdir(parents=True, exist_ok=True)
    with contextlib.suppress(FileExistsError):
        path.touch(_OWNER_ONLY, exist_ok=False)
    database = _connection(path)
    try:
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA foreign_keys = ON")
        with _transaction(database):
            version = _version(database)
            if version is None:
                tables.create(database)
            elif version < tables.VERSION:
                tables.migrate(database, version)
        database.execute("PRAGMA journal_mode = WAL")
        return _Connections(reading=_connection(path), writing=database)
    except BaseException as error:
        database.close()
        if getattr(error, "sqlite_errorname", None) == "SQLITE_CANTOPEN":
            # SQLite does not tell why it cannot make its log. The system does, for another file.
            tempfile.TemporaryFile(dir=path.parent).close()
        raise


def _connection(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, isolation_level=None, check_same_thread=False)


def _version(database: sqlite3.Connection) -> int | None:
    """The version of the file's format; None if it is empty. One that cannot be read is refused."""
    application, version, changes = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("application_id", "user_version", "schema_version")
    )
    if not (application or version or changes):
        return None
    if application != tables.APPLICATION:
        raise StoreError("the data file is a database of another program")
    if not 1 <= version <= tables.VERSION:
        raise StoreError(
            f"the data file has version {version}, and this fleetrules reads only those from 1 "
            f"to {tables.VERSION}"
        )
    return int(version)
