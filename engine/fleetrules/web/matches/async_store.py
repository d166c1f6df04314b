"""The store of matches as the event loop uses it, with batched writes and HTTP errors."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fleetrules.web.answers import Refused, refusal
from fleetrules.web.matches.model import Change, Match, Move
from fleetrules.web.matches.store import NoSpace, Store, StoreError, TooMany

T = TypeVar("T")

_log = logging.getLogger(__name__)


class AsyncStore:
    """The server's `MatchStore`. Use it from one event loop.

    A write takes milliseconds to reach the disk, however little it holds. So one thread writes,
    and all the changes that arrive meanwhile share its next transaction. A read takes less time
    than handing it to a thread would, so the event loop does that itself.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1)
        # The changes that wait for the next transaction, and the task that will make it.
        self._batch: tuple[list[Change], asyncio.Task[list[bool]]] | None = None
        self._writing = asyncio.Lock()

    def close(self) -> None:
        self._thread.shutdown()
        self._store.close()

    async def get(self, match_id: str) -> Match | None:
        return await self._read(self._store.get, match_id)

    async def moves(self, match_id: str, start: int, stop: int) -> list[Move]:
        return await self._read(self._store.moves, match_id, start, stop)

    async def book_of_changes(self, match_id: str) -> str | None:
        return await self._read(self._store.book_of_changes, match_id)

    async def add(
        self, match: Match, book_of_changes: str | None, link: Change | None = None
    ) -> bool:
        return await self._in_the_thread(self._store.add, match, book_of_changes, link)

    async def keep(self, change: Change) -> bool:
        if self._batch is None:
            changes: list[Change] = []
            self._batch = changes, asyncio.create_task(self._write(changes))
        changes, written = self._batch
        position = len(changes)
        changes.append(change)
        return (await asyncio.shield(written))[position]

    async def _write(self, changes: list[Change]) -> list[bool]:
        async with self._writing:
            self._batch = None
            return await self._in_the_thread(self._store.keep, changes)

    async def _read(self, call: Callable[..., T], *arguments: Any) -> T:
        if not self._store.is_open:
            return await self._in_the_thread(call, *arguments)
        with self._refusing():
            return call(*arguments)

    async def _in_the_thread(self, call: Callable[..., T], *arguments: Any) -> T:
        with self._refusing():
            return await asyncio.wrap_future(self._thread.submit(call, *arguments))

    @contextlib.contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except TooMany as error:
            raise Refused(refusal(503, "full", str(error))) from None
        except StoreError as error:
            _log.warning("%s: %s", self._store.path, error)
            status = 507 if isinstance(error, NoSpace) else 503
            raise Refused(refusal(status, "storage", str(error))) from None
