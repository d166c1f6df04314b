"""`Runner`: has workers work out the changes to matches, keeps them, and tells those who wait.

A change is worked out from one revision of a match, and is kept only if no other has come first.
Nothing is locked meanwhile. The worker also gives the mover's answer, and with `answers_all` those
of the other sides, in the form that the mover asked for. They are cached, so a client that waits or
asks again seldom needs a worker.

The bots' replies are part of the change that prompts them, unless they take long, as when bots play
on after the last person is out. A task then makes the rest as further changes. Whoever finds a bot
to move starts that task, so it goes on after a restart too.
"""

import asyncio
import contextlib
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from cachetools import LRUCache

from fleetrules.web import limits
from fleetrules.web.answers import Answer, Refused, Unsent
from fleetrules.web.matches import jobs, seats
from fleetrules.web.matches.game_cache import Behind
from fleetrules.web.matches.model import Change, Match, MatchStore
from fleetrules.web.worker import Asked, Job, JobRunner, Lane, Work

# Both sides' answers for some thousands of matches for two on 10×10.
_KEPT_BYTES = 64 << 20
# A job comes with so many of the last moves. Workers take turns at a match, and one that has missed
# more than these has to ask for them.
_RECENT_MOVES = 12

Answers = dict[jobs.Wanted, Answer]


class _CachedAnswers(NamedTuple):
    """The answers that have been worked out for one revision of a match."""

    revision: int
    expires: float
    answers: Answers

    def tells_of(self, match: Match) -> bool:
        return (self.revision, self.expires) == (match.revision, match.expires)


class Runner:
    """Runs the jobs of matches. Use it from one event loop. Every method may raise Refused."""

    def __init__(self, store: MatchStore, pool: JobRunner, answers_all: bool) -> None:
        self._store, self._pool, self._answers_all = store, pool, answers_all
        # For each match that a client waits on, the event of its next change.
        self._changes: WeakValueDictionary[str, asyncio.Event] = WeakValueDictionary()
        self._cache: LRUCache[str, _CachedAnswers] = LRUCache(
            _KEPT_BYTES, lambda kept: sum(len(answer.body) for answer in kept.answers.values())
        )
        # By the match's id.
        self._bots_moving: dict[str, asyncio.Task[Refused | None]] = {}

    async def run(self, work: Work, asked: Asked) -> Any:
        outcome = await self._pool.answer(Job(work, asked), Lane.MATCHES)
        if isinstance(outcome, Unsent):
            return outcome.value
        if outcome.status != 200:
            raise Refused(outcome)
        return outcome

    async def in_the_game(self, work: Work, task: jobs.Task) -> Any:
        """Runs a job that needs the game, with as many of the last moves as its worker lacks."""
        count = task.match.move_count
        start = max(0, count - _RECENT_MOVES)
        while True:
            recent = await self._store.moves(task.match.id, start, count)
            if len(recent) != count - start:
                raise seats.not_found()  # It has just expired.
            outcome = await self.run(work, task._replace(recent=recent))
            if not isinstance(outcome, Behind):
                return outcome
            start = outcome.moves

    async def side(self, match: Match, wanted: jobs.Wanted) -> Answer:
        kept = self._cache.get(match.id)
        if kept and kept.tells_of(match) and wanted in kept.answers:
            return kept.answers[wanted]
        answer: Answer = await self.in_the_game(jobs.show, jobs.Task(match, *wanted))
        self._remember(match, {wanted: answer})
        return answer

    def _remember(self, match: Match, answers: Answers) -> None:
        kept = self._cache.get(match.id)
        if not answers or (kept and kept.revision > match.revision):
            return
        if kept and kept.tells_of(match):
            answers = kept.answers | answers
        with contextlib.suppress(ValueError):  # They are too large to keep.
            self._cache[match.id] = _CachedAnswers(match.revision, match.expires, answers)

    # Changes.

    async def change(self, work: Work, task: jobs.Task, old: Match) -> jobs.Changed | None:
        """Works out the revision after `old`, and keeps it. None if another has come first."""
        task = task._replace(answers_all=self._answers_all)
        changed: jobs.Changed = await self.in_the_game(work, task)
        if not await self.keep(Change(old, changed.match, changed.moves)):
            return None
        self._remember(changed.match, changed.answers)
        return changed

    async def keep(self, change: Change) -> bool:
        """Returns once the change is on the disk, or with False if another has come first."""
        is_kept = await self._store.keep(change)
        if is_kept:
            self.announce_change(change.new.id)
        return is_kept

    def next_change(self, match_id: str) -> asyncio.Event:
        return self._changes.setdefault(match_id, asyncio.Event())

    def announce_change(self, match_id: str) -> None:
        if event := self._changes.pop(match_id, None):
            event.set()

    # The bots.

    async def after_the_bots(self, task: jobs.Task, match: Match, answers: Answers) -> Answer:
        """The side of the player who has made a change, once no bot is to move or time is up."""
        wanted = jobs.Wanted(task.player, task.after)
        if moving := self.wake_the_bots(match):
            await asyncio.wait([moving], timeout=task.seconds)
            return await self.side(await self._store.get(match.id) or match, wanted)
        return answers.get(wanted) or await self.side(match, wanted)

    def wake_the_bots(self, match: Match) -> asyncio.Task[Refused | None] | None:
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
                await self.change(jobs.move_bots, task, match)
        except Refused as stopped:
            return stopped
        finally:
            del self._bots_moving[match_id]
        return None
