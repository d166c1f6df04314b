"""Data files of each version: they open whole, even after a migration that did not end."""

import contextlib
import json
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from fleetrules.web.matches import tables
from fleetrules.web.matches.model import Change, Match, Move, Player
from fleetrules.web.matches.store import NoSpace, Store, StoreError
from tests.web.matches import VERSION_1, sql

VERSION_2 = Path(__file__).with_name("matches_v2.sql")
# Kills itself as SQLite starts the statement that begins with the second argument. With a cache of
# one page, what the migration has done by then has largely left the process's memory.
DIE_HALFWAY = """\
import os, signal, sys
from pathlib import Path

from fleetrules.web.matches import store, tables

migrate = tables.migrate

def die_at(statement):
    if statement.startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

def migrate_or_die(database, version):
    database.execute("PRAGMA cache_size = 1")
    database.set_trace_callback(die_at)
    migrate(database, version)

tables.migrate = migrate_or_die
store.Store(Path(sys.argv[1]), 10).open()
"""
DIE_IN_A_REMATCH = """\
import os, signal, sys
from pathlib import Path

from fleetrules.web.matches.model import Change
from fleetrules.web.matches.store import Store

def die_at(statement):
    if statement.startswith(sys.argv[2]):
        os.kill(os.getpid(), signal.SIGKILL)

store = Store(Path(sys.argv[1]), 10)
match = store.get("bot")
store._connections.writing.set_trace_callback(die_at)
link = Change(match, match.changed(rematch="next"))
store.add(match.again("next", "seed").renewed(), None, link)
"""


def rows(path, query):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchall()


def dump(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return rows(path, "PRAGMA user_version"), list(database.iterdump())


def written(path, version):
    script = {1: VERSION_1, 2: VERSION_2}[version].read_text(encoding="utf-8")
    sql(path, script + "PRAGMA journal_mode = WAL;")
    return path


@pytest.fixture
def version():
    return 1


@pytest.fixture
def old(tmp_path, version):
    return written(tmp_path / "matches.sqlite", version)


@pytest.fixture
def stored(tmp_path):
    """Each match as version 1 has it."""
    found = rows(written(tmp_path / "one.sqlite", 1), "SELECT match, expires FROM matches")
    return [json.loads(text) | {"expires": expires} for text, expires in found]


def as_in_version_1(store, match_id):
    match = store.get(match_id)
    moves = store.moves(match_id, 0, match.move_count)
    assert {match.rolls, *(move.rolls for move in moves)} == {()}
    same = ("id", "revision", "rules", "bot", "seed", "turn", "expires")
    return {name: getattr(match, name) for name in same} | {
        "keys": [player.key for player in match.players],
        "invite": match.players[1].invite,
        "fleets": [player.fleet and json.loads(player.fleet) for player in match.players],
        "moves": [[move.player, move.text] for move in moves],
    }


def assert_whole(path, stored):
    with contextlib.closing(Store(path, 10)) as store:
        assert [as_in_version_1(store, match["id"]) for match in stored] == stored


@pytest.mark.parametrize("version", [1, 2])
def test_an_earlier_file_is_migrated_whole(old, stored, tmp_path):
    assert_whole(old, stored)
    with contextlib.closing(Store(tmp_path / "new.sqlite", 1)) as new:
        new.open()
    for query in ("SELECT sql FROM sqlite_master ORDER BY name", "PRAGMA user_version"):
        assert rows(old, query) == rows(new.path, query)


def kill_the_migration(path, statement):
    died = subprocess.run([sys.executable, "-c", DIE_HALFWAY, path, statement], timeout=60)
    assert died.returncode == -signal.SIGKILL


@pytest.mark.parametrize("journal", ["WAL", "DELETE"])
def test_a_migration_that_is_killed_changes_nothing(old, stored, journal):
    """A backup is in the second mode."""
    copy = "INSERT INTO matches SELECT 'copy {}', 0, expires, match FROM matches WHERE id = 'bot';"
    copies = "".join(map(copy.format, range(100)))
    sql(old, f"BEGIN; {copies} COMMIT; PRAGMA journal_mode = {journal}")
    before = dump(old)
    kill_the_migration(old, "INSERT INTO rules VALUES ('copy 50'")
    log = old.with_name(old.name + ("-wal" if journal == "WAL" else "-journal"))
    assert log.stat().st_size > 0
    assert dump(old) == before
    assert_whole(old, stored)
    assert rows(old, "SELECT count(*) FROM rules") == [(len(stored) + 100,)]


@pytest.mark.parametrize("version", [2])
@pytest.mark.parametrize(
    ("journal", "statement"), [("WAL", "ALTER TABLE moves"), ("DELETE", "COMMIT")]
)
def test_nor_does_one_of_version_2(old, stored, journal, statement):
    sql(old, f"PRAGMA journal_mode = {journal}")
    before = dump(old)
    kill_the_migration(old, statement)
    assert dump(old) == before
    assert_whole(old, stored)
    assert rows(old, "PRAGMA user_version") == [(tables.VERSION,)]


@pytest.mark.parametrize("version", [1, 2])
def test_without_room_to_migrate_the_matches_can_be_read(old, stored, monkeypatch):
    def migrate_without_room(database, version):
        database.execute("PRAGMA max_page_count = 1")
        migrate(database, version)
        # New columns may fit in the pages that are there.
        database.execute("CREATE TABLE more AS SELECT zeroblob(100000)")

    before, migrate = dump(old), tables.migrate
    with monkeypatch.context() as patch, contextlib.closing(Store(old, 10)) as store:
        patch.setattr(tables, "migrate", migrate_without_room)
        with pytest.raises(NoSpace):
            store.open()
        assert_whole(old, stored)
        assert (store.get("unknown"), dump(old)) == (None, before)
    assert_whole(old, stored)
    assert rows(old, "PRAGMA user_version") == [(tables.VERSION,)]


def test_a_damaged_match_is_named_and_nothing_is_migrated(old):
    sql(old, "UPDATE matches SET match = '{' WHERE id = 'bot'")
    before = dump(old)
    with pytest.raises(StoreError, match="`bot`"):
        Store(old, 10).open()
    assert dump(old) == before


def test_a_rematch_that_is_killed_leaves_no_link_and_no_match(old):
    with contextlib.closing(Store(old, 10)) as store:
        store.open()
    before = dump(old)
    command = [sys.executable, "-c", DIE_IN_A_REMATCH, old, "INSERT INTO rules"]
    died = subprocess.run(command, timeout=60)
    assert (died.returncode, dump(old)) == (-signal.SIGKILL, before)


def test_the_file_takes_six_seats_and_rolls(tmp_path):
    match = Match("six", "rules", "1", tuple(Player(key=str(n)) for n in range(6))).renewed()
    moves = tuple(Move(player, "0:A1", (player, "B2", "7")) for player in range(1, 6))
    later = match.with_player(5, fleet="{}").changed(move_count=5, turn=0, rolls=(6, "A1"))
    with contextlib.closing(Store(tmp_path / "matches.sqlite", 1)) as store:
        store.add(match)
        assert store.keep([Change(match, later, moves)] * 2) == [True, False]
        assert (store.get("six"), store.moves("six", 2, 5)) == (later, list(moves[2:]))
