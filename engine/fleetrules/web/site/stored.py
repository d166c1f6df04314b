"""Matches as a browser stores them, through public/runtime/storage.js.

A match is one JSON text, and each of its moves is another, so that a move costs no more late in a
game than early on. This is version 1 of those texts. `match` and `players` have the fields of
model.py by name, so a field that is added with a default needs no new version. A move is the list
of a `Move`'s fields.
"""

import json
from collections.abc import Awaitable, Iterable
from typing import Any, NamedTuple, Protocol, TypeVar

from fleetrules.web.answers import Refused, refusal
from fleetrules.web.matches.model import Change, Match, Move, Player

T = TypeVar("T")
_VERSION = 1


class Storage(Protocol):
    """The calls of storage.js. `write` takes its list as JSON."""

    def read(self, match_id: str, /) -> Awaitable[str]: ...

    def moves(self, match_id: str, start: int, stop: int, /) -> Awaitable[Iterable[str]]: ...

    def write(self, writes: str, /) -> Awaitable[bool]: ...


class _Stored(NamedTuple):
    """All that is kept of one match but its moves."""

    match: Match
    book_of_changes: str | None

    @classmethod
    def read(cls, text: str) -> "_Stored":
        data = json.loads(text)
        if data["version"] != _VERSION:
            message = "a later version of fleetrules has stored this game; reload the page"
            raise Refused(refusal(503, "storage", message))
        players = tuple(Player(**fields) for fields in data["players"])
        match = Match(**data["match"], players=players)
        return cls(match._replace(rolls=tuple(match.rolls)), data["book_of_changes"])

    def write(self, replaces: int | None, moves: tuple[Move, ...] = ()) -> dict[str, Any]:
        """The `Write` that stores this and its new moves, in place of the revision `replaces`."""
        match, fields = self.match, self.match._asdict()
        players = [player._asdict() for player in fields.pop("players")]
        data = self._asdict() | {"version": _VERSION, "match": fields, "players": players}
        return {
            "id": match.id,
            "revision": match.revision,
            "expires": match.expires,
            "text": json.dumps(data),
            "replaces": replaces,
            "moves": list(enumerate(map(json.dumps, moves), match.move_count - len(moves))),
        }


class BrowserStore:
    """The `MatchStore` of a site. Other workers and other tabs use the same storage."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def get(self, match_id: str) -> Match | None:
        stored = await self._find(match_id)
        return stored.match if stored else None

    async def moves(self, match_id: str, start: int, stop: int) -> list[Move]:
        texts = await _explained(self._storage.moves(match_id, start, stop)) if start < stop else ()
        return [Move(player, text, tuple(rolls)) for player, text, rolls in map(json.loads, texts)]

    async def book_of_changes(self, match_id: str) -> str | None:
        stored = await self._find(match_id)
        return stored.book_of_changes if stored else None

    async def add(
        self, match: Match, book_of_changes: str | None, link: Change | None = None
    ) -> bool:
        return await self._write([_Stored(match, book_of_changes).write(None)], link)

    async def keep(self, change: Change) -> bool:
        return await self._write([], change)

    async def _find(self, match_id: str) -> _Stored | None:
        text = await _explained(self._storage.read(match_id))
        return _Stored.read(text) if text else None

    async def _write(self, writes: list[dict[str, Any]], change: Change | None) -> bool:
        if change:
            if (old := await self._find(change.old.id)) is None:
                return False
            new = old._replace(match=change.new)
            writes = [*writes, new.write(change.old.revision, change.moves)]
        return await _explained(self._storage.write(json.dumps(writes)))


def message_of(error: Exception) -> str:
    """The message of an error that JavaScript has thrown. Pyodide puts its type before that."""
    return str(error).removeprefix("Error: ")


async def _explained(call: Awaitable[T]) -> T:
    try:
        return await call
    except Exception as error:
        cause = message_of(error).rstrip(".")
        message = f"this browser's storage is full or switched off ({cause}); nothing has changed"
        raise Refused(refusal(507, "storage", message)) from None
