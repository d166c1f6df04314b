"""Matches in the server's own process: who may do what, in which order, and who waits.

Each change reads the match, has a worker work out the next, and keeps that only if no other change
has come first; else it starts again. Nothing is locked meanwhile. The worker also gives each side's
answer, which is kept at hand, so a client that waits or asks again needs no worker.
"""

import asyncio
import contextlib
import hashlib
import hmac
import logging
import secrets
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

from fleetrules.web import limits
from fleetrules.web.answers import Answer, Fault, Refused, Unsent, refusal
from fleetrules.web.matches import jobs
from fleetrules.web.matches.bodies import Fleet, Joining, NewMatch, NextMove, Seat
from fleetrules.web.matches.model import Match
from fleetrules.web.matches.store import NoSpace, Store, StoreError, TooMany
from fleetrules.web.pool import Lane, Pool
from fleetrules.web.questions import Question
from fleetrules.web.worker import Job, Work
from fleetrules.wording import plural

T = TypeVar("T")

TOKEN_HEADER = "Match-Token"
_ID_BYTES, _SECRET_BYTES = 12, 32
# Both sides' answers for some thousands of matches on 10×10.
_KEPT_BYTES = 64 << 20
_MAY_HAVE_EXPIRED = (
    f"the match may have expired, as one does {limits.MATCH_DAYS} days after its last change, "
    f"or {limits.FINISHED_MATCH_DAYS} once it is over"
)

_log = logging.getLogger(__name__)


def _hashed(secret: str) -> str:
    """A secret is 256 random bits, so it needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _fits(secret: str, key: str | None) -> bool:
    return key is not None and hmac.compare_digest(_hashed(secret), key)


def _guests_token(asked: Joining) -> str:
    """The same invitation and secret give the same token, and neither gives it alone."""
    if asked.secret is None:
        return secrets.token_urlsafe(_SECRET_BYTES)
    return hmac.new(asked.invite.encode(), asked.secret.encode(), "sha256").hexdigest()


def _refused(status: int, fault: Fault, message: str) -> Refused:
    return Refused(refusal(status, fault, message))


class Matches:
    """Use it from one event loop. Every method may raise Refused."""

    def __init__(self, store: Store, pool: Pool, patience: float) -> None:
        self._store, self._pool, self._patience = store, pool, patience
        self._disk = ThreadPoolExecutor(1)
        # For each match that a client waits on, the event of its next change.
        self._changes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        # By a match's id: the revision and the expiry that its answers tell of, and those answers.
        self._kept: LRUCache[str, tuple[int, float, list[Answer]]] = LRUCache(
            _KEPT_BYTES, lambda kept: sum(len(answer.body) for answer in kept[-1])
        )

    def close(self) -> None:
        self._disk.shutdown()
        self._store.close()

    async def create(self, asked: NewMatch) -> Seat:
        token, invite, seed = (secrets.token_urlsafe(_SECRET_BYTES) for _ in range(3))
        seed = seed if asked.seed is None else str(asked.seed)
        opening = jobs.Opening(asked=asked, seed=seed, timeout=asked.timeout)
        rules, bot_fleet = await self._worked_out(jobs.begin, opening)
        match = Match(
            id=secrets.token_hex(_ID_BYTES),
            rules=rules,
            bot=asked.bot,
            seed=seed,
            keys=(_hashed(token), None),
            invite=None if asked.bot else _hashed(invite),
            fleets=(None, bot_fleet),
        ).renewed()
        await self._on_disk(self._store.add, match)
        extra = {"uniform": bot_fleet.get("uniform", True)} if asked.bot else {"invite": invite}
        return Seat(id=match.id, player=0, token=token, expires=match.expiry_date, **extra)

    async def join(self, match_id: str, asked: Joining) -> Seat:
        token = _guests_token(asked)
        while True:
            match = await self._on_disk(self._store.get, match_id)
            if match and _fits(token, match.keys[1]):
                break
            if match is None or not _fits(asked.invite, match.invite):
                message = (
                    "no match with this id takes this `invite`: one can be used only once, "
                    f"unless it comes with the same `secret`, and {_MAY_HAVE_EXPIRED}"
                )
                raise _refused(404, "not_found", message)
            match = match.changed(invite=None, keys=(match.keys[0], _hashed(token)))
            if await self._keep(match):
                break
        return Seat(id=match.id, player=1, token=token, expires=match.expiry_date)

    async def place(self, match_id: str, token: str, asked: Fleet) -> Answer:
        while True:
            match, player = await self._seat(match_id, token)
            if match.state != "placing":
                raise _refused(
                    409, "conflict", "the game has begun, so the fleets stay as they are"
                )
            task = jobs.Task(match=match, player=player, board=asked.board, timeout=asked.timeout)
            if answer := await self._change(jobs.place, task):
                return answer

    async def move(self, match_id: str, token: str, asked: NextMove) -> Answer:
        while True:
            match, player = await self._seat(match_id, token)
            if match.moves[asked.after : asked.after + 1] == ((player, asked.move),):
                return await self._answer(match, player)
            _insist_on_play(match)
            if asked.after != len(match.moves):
                made = plural(len(match.moves), "move")
                raise _refused(
                    409, "conflict", f"`after` is {asked.after}, but the game has {made}"
                )
            if match.turn != player:
                raise _refused(409, "conflict", "it is the other player's turn")
            task = jobs.Task(match=match, player=player, move=asked.move, timeout=asked.timeout)
            if answer := await self._change(jobs.move, task):
                return answer

    async def read(self, match_id: str, token: str, after: int | None, since: int | None) -> Answer:
        """With `after` or `since`, it waits for a while unless there is news already."""
        end, state = asyncio.get_running_loop().time() + self._patience, None
        is_waiting = after is not None or since is not None
        while True:
            # Before the match is read, so that no change can fall between the two.
            change = self._changes.setdefault(match_id, asyncio.Event())
            match, player = await self._seat(match_id, token)
            state = state or match.state
            is_same = after in (None, len(match.moves)) and since in (None, match.step)
            if not (is_waiting and is_same and match.state == state != "over"):
                return await self._answer(match, player)
            is_waiting = False
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(end):
                    is_waiting = await change.wait()

    async def outline(self, match_id: str, token: str) -> Answer:
        match, player = await self._seat(match_id, token)
        answer: Answer = await self._worked_out(jobs.outline, jobs.Task(match=match, player=player))
        return answer

    async def advice(self, work: Work, match_id: str, token: str, move: str = "") -> Answer:
        match, player = await self._seat(match_id, token)
        _insist_on_play(match)
        task = jobs.Task(match=match, player=player, move=move)
        answer: Answer = await self._worked_out(work, task)
        return answer

    async def _seat(self, match_id: str, token: str) -> tuple[Match, int]:
        """A wrong token, a wrong id and a match that has expired get the same answer."""
        if match := await self._on_disk(self._store.get, match_id):
            for player, key in enumerate(match.keys):
                if _fits(token, key):
                    return match, player
        message = (
            f"no match has this id and this token, which goes in `{TOKEN_HEADER}` or "
            f"`Authorization: Bearer`; {_MAY_HAVE_EXPIRED}"
        )
        raise _refused(404, "not_found", message)

    async def _change(self, work: Work, task: jobs.Task) -> Answer | None:
        """None if another change has come first."""
        shown: jobs.Shown = await self._worked_out(work, task)
        return shown.answers[task.player] if await self._keep(*shown) else None

    async def _keep(self, match: Match, answers: list[Answer] | None = None) -> bool:
        if not await self._on_disk(self._store.replace, match):
            return False
        if answers:
            self._remember(match, answers)
        if change := self._changes.pop(match.id, None):
            change.set()
        return True

    def _remember(self, match: Match, answers: list[Answer]) -> None:
        with contextlib.suppress(ValueError):  # They are too large to keep.
            self._kept[match.id] = match.revision, match.expires, answers

    async def _answer(self, match: Match, player: int) -> Answer:
        revision, expires, answers = self._kept.get(match.id, (None, None, []))
        if (revision, expires) != (match.revision, match.expires):
            _, answers = await self._worked_out(jobs.show, jobs.Task(match=match, player=player))
            self._remember(match, answers)
        return answers[player]

    async def _worked_out(self, work: Work, task: Question) -> Any:
        outcome = await self._pool.answer(Job(work, task), Lane.MATCHES)
        if isinstance(outcome, Unsent):
            return outcome.value
        if outcome.status != 200:
            raise Refused(outcome)
        return outcome

    async def _on_disk(self, call: Callable[[Any], T], argument: Any) -> T:
        try:
            return await asyncio.wrap_future(self._disk.submit(call, argument))
        except TooMany as error:
            raise _refused(503, "full", str(error)) from None
        except StoreError as error:
            _log.warning("%s: %s", self._store.path, error)
            status = 507 if isinstance(error, NoSpace) else 503
            raise _refused(status, "storage", str(error)) from None


def _insist_on_play(match: Match) -> None:
    if match.state != "playing":
        why = "is over" if match.state == "over" else "begins once both fleets are placed"
        raise _refused(409, "conflict", f"the game {why}")
