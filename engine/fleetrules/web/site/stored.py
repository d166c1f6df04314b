"""Matches as a browser stores them: each is one JSON text, which public/runtime/storage.js keeps.

This is version 1 of that text. `match` and `players` have the fields of model.py by name, so a
field that is added with a default needs no new version.
"""

import json
from collections.abc import Awaitable
from typing import Any, NamedTuple, Protocol, TypeVar

from fleetrules.web.answers import Refused, refusal
from fleetrules.web.matches.model import Change, Match, Move, Player

T = TypeVar("T")
_VERSION = 1


class Storage(Protocol):
    """The two calls of storage.js. `write` takes its list as JSON."""

    def read(self, match_id: str, /) -> Awaitable[str]: ...

    def write(self, writes: str, /) -> Awaitable[bool]: ...


class _Stored(NamedTuple):
    """All that is kept of one match. Each of the `moves` is the list of a `Move`'s fields."""

    match: Match
    book_of_changes: str | None
    moves: list[Any]

    @classmethod
    def read(cls, text: str) -> "_Stored":
        data = json.loads(text)
        if data["version"] != _VERSION:
            message = "a later version of fleetrules has stored this game; reload the page"
            raise Refused(refusal(503, "storage", message))
        players = tuple(Player(**fields) for fields in data["players"])
        match = Match(**data["match"], players=players)
        return cls(match._replace(rolls=tuple(match.rolls)), data["book_of_changes"], data["moves"])

    def write(self, replaces: int | None) -> dict[str, Any]:
        """The `Write` that stores this, in place of the revision `replaces`."""
        match, fields = self.match, self.match._asdict()
        players = [player._asdict() for player in fields.pop("players")]
        data = self._asdict() | {"version": _VERSION, "match": fields, "players": players}
        known = {"id": match.id, "revision": match.revision, "expires": match.expires}
        return known | {"replaces": replaces, "text": json.dumps(data)}


class BrowserStore:
    """The `MatchStore` of a site. Other workers and other tabs use the same storage."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage

    async def get(self, match_id: str) -> Match | None:
        stored = await self._find(match_id)
        return stored.match if stored else None

    async def moves(self, match_id: str, start: int, stop: int) -> list[Move]:
        stored = await self._find(match_id)
        rows = stored.moves[start:stop] if stored else []
        return [Move(player, text, tuple(rolls)) for player, text, rolls in rows]

    async def book_of_changes(self, match_id: str) -> str | None:
        stored = await self._find(match_id)
        return stored.book_of_changes if stored else None

    async def add(
        self, match: Match, book_of_changes: str | None, link: Change | None = None
    ) -> bool:
        return await self._write([_Stored(match, book_of_changes, []).write(None)], link)

    async def keep(self, change: Change) -> bool:
        return await self._write([], change)

    async def _find(self, match_id: str) -> _Stored | None:
        text = await _explained(self._storage.read(match_id))
        return _Stored.read(text) if text else None

    async def _write(self, writes: list[dict[str, Any]], change: Change | None) -> bool:
        if change:
            if (old := await self._find(change.old.id)) is None:
                return False
            new = old._replace(match=change.new, moves=[*old.moves, *change.moves])
            writes = [*writes, new.write(change.old.revision)]
        return await _explained(self._storage.write(json.dumps(writes)))


async def _explained(call: Awaitable[T]) -> T:
    try:
        return await call
    except Exception as error:
        cause = str(error).removeprefix("Error: ").rstrip(".")
        message = f"this browser's storage is full or switched off ({cause}); nothing has changed"
        raise Refused(refusal(507, "storage", message)) from None
