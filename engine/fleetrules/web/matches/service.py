"""The logic of matches in the server's process: who may do what, in which order, and who waits.

Each change reads the match, has a worker work out the next, and keeps that only if no other change
has come first; else it starts again. Nothing is locked meanwhile. The worker also gives each side's
answer, in the form that the mover asked for. Those are cached, so a client that waits or asks again
seldom needs a worker.

The bots' replies are part of the change that prompts them, unless they take long, as when bots play
on after the last person is out. A task then makes the rest as further changes. Whoever finds a bot
to move starts that task, so it goes on after a restart too.
"""

import asyncio
import contextlib
import hashlib
import hmac
import secrets
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from fleetrules.web import limits
from fleetrules.web.answers import Answer, Fault, Refused, Unsent, refusal
from fleetrules.web.matches import jobs
from fleetrules.web.matches.async_store import AsyncStore
from fleetrules.web.matches.bodies import Fleet, Joining, NewMatch, NextMove, Reading, Seat
from fleetrules.web.matches.game_cache import Behind
from fleetrules.web.matches.model import Change, Match
from fleetrules.web.matches.store import Store
from fleetrules.web.pool import Lane, Pool
from fleetrules.web.worker import Job, Work
from fleetrules.wording import plural

TOKEN_HEADER = "Match-Token"
_ID_BYTES, _SECRET_BYTES = 12, 32
# Both sides' answers for some thousands of matches for two on 10×10.
_KEPT_BYTES = 64 << 20
# A job comes with so many of the last moves. Workers take turns at a match, and one that has missed
# more than these has to ask for them.
_RECENT_MOVES = 12
_MAY_HAVE_EXPIRED = (
    f"the match may have expired, as one does {limits.MATCH_DAYS} days after its last change, "
    f"or {limits.FINISHED_MATCH_DAYS} once it is over"
)


class _CachedAnswers(NamedTuple):
    """The answers that have been worked out for one revision of a match."""

    revision: int
    expires: float
    answers: dict[jobs.Wanted, Answer]

    def tells_of(self, match: Match) -> bool:
        return (self.revision, self.expires) == (match.revision, match.expires)


def _hashed(secret: str) -> str:
    """The key that is stored for a secret. With 256 random bits, that needs no salt."""
    return hashlib.sha256(secret.encode()).hexdigest()


def _holder(secret: str, keys: list[str | None]) -> int | None:
    """The player whose key fits the secret, if any does."""
    hashed = _hashed(secret)
    for player, key in enumerate(keys):
        if key is not None and hmac.compare_digest(hashed, key):
            return player
    return None


def _guests_token(asked: Joining) -> str:
    """A guest's token. The same invitation and secret give the same, and neither does alone."""
    if asked.secret is None:
        return secrets.token_urlsafe(_SECRET_BYTES)
    return hmac.new(asked.invite.encode(), asked.secret.encode(), "sha256").hexdigest()


def _refused(status: int, fault: Fault, message: str) -> Refused:
    return Refused(refusal(status, fault, message))


def _not_found() -> Refused:
    """A wrong token, a wrong id and a match that has expired get the same answer."""
    message = (
        f"no match has this id and this token, which goes in `{TOKEN_HEADER}` or "
        f"`Authorization: Bearer`; {_MAY_HAVE_EXPIRED}"
    )
    return _refused(404, "not_found", message)


class Matches:
    """The matches of one server. Use it from one event loop. Every method may raise Refused."""

    def __init__(self, store: Store, pool: Pool, patience: float) -> None:
        self._store, self._pool, self._patience = AsyncStore(store), pool, patience
        # For each match that a client waits on, the event of its next change.
        self._changes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._cache: LRUCache[str, _CachedAnswers] = LRUCache(
            _KEPT_BYTES, lambda kept: sum(len(answer.body) for answer in kept.answers.values())
        )
        # By the match's id.
        self._bots_moving: dict[str, asyncio.Task[Refused | None]] = {}

    def close(self) -> None:
        self._store.close()

    async def create(self, asked: NewMatch) -> Seat:
        seed = secrets.token_urlsafe(_SECRET_BYTES) if asked.seed is None else str(asked.seed)
        opening = jobs.Opening(asked, seed, asked.seconds)
        begun: jobs.Beginning = await self._run(Job(jobs.begin, opening))
        match = Match(secrets.token_hex(_ID_BYTES), begun.rules, seed, tuple(begun.players))
        host, *guests = [number for number, each in enumerate(match.players) if not each.bot]
        token, *invites = [secrets.token_urlsafe(_SECRET_BYTES) for _ in (host, *guests)]
        match = match.with_player(host, key=_hashed(token)).renewed()
        for guest, invite in zip(guests, invites, strict=True):
            match = match.with_player(guest, invite=_hashed(invite))
        await self._store.add(match)
        is_for_two = len(match.players) == 2
        return Seat(
            id=match.id,
            player=host,
            token=token,
            expires=match.expiry_date,
            invite=invites[0] if is_for_two and invites else None,
            invites=None if is_for_two else invites,
            uniform=begun.uniform,
        )

    async def join(self, match_id: str, asked: Joining) -> Seat:
        token = _guests_token(asked)
        while True:
            match, player = await self._invited(match_id, asked.invite, token)
            if player in match.invited:
                old, match = match, match.with_player(player, key=_hashed(token), invite=None)
                match = match.changed()
                if not await self._keep(Change(old, match), {}):
                    continue
            return Seat(id=match.id, player=player, token=token, expires=match.expiry_date)

    async def place(self, match_id: str, token: str, asked: Fleet) -> Answer:
        while True:
            match, player = await self._seat(match_id, token)
            if match.state != "placing":
                raise _refused(
                    409, "conflict", "the game has begun, so the fleets stay as they are"
                )
            task = jobs.Task(match, player, board=asked.board, seconds=asked.seconds)
            if changed := await self._change(jobs.place, task):
                return await self._after_the_bots(task, changed.match, changed.answers)

    async def move(self, match_id: str, token: str, asked: NextMove) -> Answer:
        after = asked.after if asked.only_new else None
        while True:
            match, player = await self._seat(match_id, token)
            task = jobs.Task(match, player, after, move=asked.move, seconds=asked.seconds)
            if asked.after < match.move_count:
                made = await self._store.moves(match_id, asked.after, asked.after + 1)
                if [(each.player, each.text) for each in made] == [(player, asked.move)]:
                    return await self._after_the_bots(task, match, {})
            _insist_on_play(match)
            if asked.after != match.move_count:
                count = plural(match.move_count, "move")
                raise _refused(
                    409, "conflict", f"`after` is {asked.after}, but the game has {count}"
                )
            if match.turn != player:
                mover = "the other player" if len(match.players) == 2 else f"player {match.turn}"
                raise _refused(409, "conflict", f"it is {mover}'s turn")
            if changed := await self._change(jobs.move, task):
                return await self._after_the_bots(task, changed.match, changed.answers)

    async def wait(self, match_id: str, token: str, asked: Reading) -> tuple[Match, jobs.Wanted]:
        """What to show a reader, once there is news for them or they have waited long enough."""
        is_waiting = asked.after is not None or asked.since is not None
        if asked.only_new and not is_waiting:
            message = "`only_new` needs `after` or `since`, which tell what you have seen"
            raise _refused(422, "request", message)
        end, state = asyncio.get_running_loop().time() + min(asked.wait, self._patience), None
        while True:
            # Before the match is read, so that no change can fall between the two.
            change = self._changes.setdefault(match_id, asyncio.Event())
            match, player = await self._seat(match_id, token)
            state = state or match.state
            is_same = asked.after in (None, match.move_count) and asked.since in (None, match.step)
            if not (is_waiting and is_same and match.state == state != "over"):
                # Who asked before the game began has seen nothing of it.
                after = None if state == "placing" else _moves_seen(match, asked)
                return match, jobs.Wanted(player, after)
            is_waiting, moving = False, self._bots_moving.get(match_id)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(end):
                    is_waiting = await change.wait()
            if not is_waiting and moving and moving.done() and (stopped := moving.result()):
                raise Refused(stopped.answer)

    async def side(self, match: Match, wanted: jobs.Wanted) -> Answer:
        kept = self._cache.get(match.id)
        if kept and kept.tells_of(match) and wanted in kept.answers:
            return kept.answers[wanted]
        answer: Answer = await self._in_the_game(jobs.show, jobs.Task(match, *wanted))
        self._remember(match, {wanted: answer})
        return answer

    async def outline(self, match_id: str, token: str) -> Answer:
        return await self._outline(*await self._seat(match_id, token))

    async def invitation(self, match_id: str, asked: Joining) -> Answer:
        """The rules that a guest is invited to play by. The invitation stays as it is."""
        return await self._outline(
            *await self._invited(match_id, asked.invite, _guests_token(asked))
        )

    async def _outline(self, match: Match, player: int) -> Answer:
        answer: Answer = await self._run(Job(jobs.outline, jobs.Task(match, player)))
        return answer

    async def advice(self, work: Work, match_id: str, token: str, move: str = "") -> Answer:
        match, player = await self._seat(match_id, token)
        _insist_on_play(match)
        answer: Answer = await self._in_the_game(work, jobs.Task(match, player, move=move))
        return answer

    async def _seat(self, match_id: str, token: str) -> tuple[Match, int]:
        if match := await self._store.get(match_id):
            player = _holder(token, [each.key for each in match.players])
            if player is not None:
                self._wake_the_bots(match)
                return match, player
        raise _not_found()

    async def _invited(self, match_id: str, invite: str, token: str) -> tuple[Match, int]:
        """The seat that a guest has taken with this token, or else that of their invitation."""
        if match := await self._store.get(match_id):
            player = _holder(token, [each.key for each in match.players])
            if player is None:
                player = _holder(invite, [each.invite for each in match.players])
            if player is not None:
                return match, player
        message = (
            "no match with this id takes this `invite`: one can be used only once, "
            f"unless it comes with the same `secret`, and {_MAY_HAVE_EXPIRED}"
        )
        raise _refused(404, "not_found", message)

    async def _change(self, work: Work, task: jobs.Task) -> jobs.Changed | None:
        """Works a change out, and keeps it. Returns None if another has come first."""
        changed: jobs.Changed = await self._in_the_game(work, task)
        change = Change(task.match, changed.match, changed.moves)
        return changed if await self._keep(change, changed.answers) else None

    async def _after_the_bots(
        self, task: jobs.Task, match: Match, answers: dict[jobs.Wanted, Answer]
    ) -> Answer:
        """The side of the player who has made a change, once no bot is to move or time is up."""
        wanted = jobs.Wanted(task.player, task.after)
        if moving := self._wake_the_bots(match):
            await asyncio.wait([moving], timeout=task.seconds)
            return await self.side(await self._store.get(match.id) or match, wanted)
        return answers.get(wanted) or await self.side(match, wanted)

    def _wake_the_bots(self, match: Match) -> asyncio.Task[Refused | None] | None:
        """The task that makes the bots' moves, if a bot is to move."""
        if match.turn not in match.bots:
            return None
        if match.id not in self._bots_moving:
            self._bots_moving[match.id] = asyncio.create_task(self._move_the_bots(match.id))
        return self._bots_moving[match.id]

    async def _move_the_bots(self, match_id: str) -> Refused | None:
        """Returns what has stopped them, if anything has. The next request tries again."""
        try:
            while (match := await self._store.get(match_id)) and match.turn in match.bots:
                task = jobs.Task(match, match.turn, match.move_count, seconds=limits.TIMEOUT)
                await self._change(jobs.move_bots, task)
        except Refused as stopped:
            return stopped
        finally:
            del self._bots_moving[match_id]
        return None

    async def _keep(self, change: Change, answers: dict[jobs.Wanted, Answer]) -> bool:
        if not await self._store.keep(change):
            return False
        self._remember(change.new, answers)
        if event := self._changes.pop(change.new.id, None):
            event.set()
        return True

    def _remember(self, match: Match, answers: dict[jobs.Wanted, Answer]) -> None:
        kept = self._cache.get(match.id)
        if not answers or (kept and kept.revision > match.revision):
            return
        if kept and kept.tells_of(match):
            answers = kept.answers | answers
        with contextlib.suppress(ValueError):  # They are too large to keep.
            self._cache[match.id] = _CachedAnswers(match.revision, match.expires, answers)

    async def _in_the_game(self, work: Work, task: jobs.Task) -> Any:
        """Runs a job that needs the game, with as many of the last moves as its worker lacks."""
        count = task.match.move_count
        start = max(0, count - _RECENT_MOVES)
        while True:
            recent = await self._store.moves(task.match.id, start, count)
            if len(recent) != count - start:
                raise _not_found()  # It has just expired.
            outcome = await self._run(Job(work, task._replace(recent=recent)))
            if not isinstance(outcome, Behind):
                return outcome
            start = outcome.moves

    async def _run(self, job: Job) -> Any:
        outcome = await self._pool.answer(job, Lane.MATCHES)
        if isinstance(outcome, Unsent):
            return outcome.value
        if outcome.status != 200:
            raise Refused(outcome)
        return outcome


def _moves_seen(match: Match, asked: Reading) -> int | None:
    """The moves whose history a reader wants left out; None for the whole of it."""
    if not asked.only_new:
        return None
    seen = asked.after if asked.since is None else match.moves_at(asked.since)
    # A client can be ahead of a match that was restored from a backup. It must start afresh.
    return None if seen is None or seen > match.move_count else seen


def _insist_on_play(match: Match) -> None:
    if match.state != "playing":
        fleets = "both fleets" if len(match.players) == 2 else "all fleets"
        why = "is over" if match.state == "over" else f"begins once {fleets} are placed"
        raise _refused(409, "conflict", f"the game {why}")
