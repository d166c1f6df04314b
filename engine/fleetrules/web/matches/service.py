"""The logic of matches: who may do what, and in which order.

Each change reads the match, and has runner.py work out and keep the next revision. If another
change has come first, it starts again. A request that is sent twice finds its change made, and is
answered with the match as it then stands.
"""

import asyncio
import contextlib

from fleetrules.web.answers import Answer, Refused, refusal
from fleetrules.web.matches import jobs, seats
from fleetrules.web.matches.bodies import (
    Fleet,
    HeldSeat,
    Joining,
    NewMatch,
    NextMove,
    Reading,
    Rematch,
    RulebookChoice,
    Seat,
    Status,
)
from fleetrules.web.matches.model import CANCELLED, Change, Match, MatchStore
from fleetrules.web.matches.runner import Runner
from fleetrules.web.worker import JobRunner, Work
from fleetrules.wording import plural

_WAS_CANCELLED = "the game was cancelled"


class Matches:
    """The matches of one server. Use it from one event loop. Every method may raise Refused."""

    def __init__(
        self, store: MatchStore, pool: JobRunner, patience: float, answers_all: bool = True
    ) -> None:
        self._store, self._patience = store, patience
        self._runner = Runner(store, pool, answers_all)

    def announce_change(self, match_id: str) -> None:
        """Wakes those who wait on a match that another user of the store has changed."""
        self._runner.announce_change(match_id)

    async def _seat(self, match_id: str, token: str) -> tuple[Match, int]:
        if seat := await self._found(match_id, token):
            return seat
        raise seats.not_found()

    async def _found(self, match_id: str, token: str) -> tuple[Match, int] | None:
        match = await self._store.get(match_id)
        if match is None or (player := seats.player_with(match, token)) is None:
            return None
        self._runner.wake_the_bots(match)
        return match, player

    # Before the game.

    async def create(self, asked: NewMatch) -> Seat:
        keys = seats.HostsKeys(asked)
        while (match := await self._store.get(keys.id)) is None:
            seed = seats.new_secret() if asked.seed is None else str(asked.seed)
            opening = jobs.Opening(asked, keys.id, seed, asked.seconds)
            match, book_of_changes = await self._runner.run(jobs.begin, opening)
            match = seats.named(keys.fitted(match), match.people[0], asked.name).renewed()
            if await self._store.add(match, book_of_changes):
                break
        return keys.seat(match)

    async def invitation(self, match_id: str, asked: Joining) -> Answer:
        """What a guest is invited to. The invitation stays as it is."""
        token = seats.guests_token(asked)
        match, player = seats.invited(await self._store.get(match_id), asked.invite, token)
        reading = jobs.Describing(match, player, await self._store.book_of_changes(match_id))
        answer: Answer = await self._runner.run(jobs.invitation, reading)
        return answer

    async def join(self, match_id: str, asked: Joining) -> Seat:
        token = seats.guests_token(asked)
        while True:
            match, player = seats.invited(await self._store.get(match_id), asked.invite, token)
            if player in match.invited:
                old, match = match, seats.named(match, player, asked.name)
                match = seats.joined(match, player, token).changed()
                if not await self._runner.keep(Change(old, match)):
                    continue
            return Seat(id=match.id, player=player, token=token, expires=match.expiry_date)

    async def place(self, match_id: str, token: str, asked: Fleet) -> Answer:
        while True:
            old, player = await self._seat(match_id, token)
            if old.is_cancelled:
                raise _conflict(_WAS_CANCELLED)
            if old.state != "placing":
                raise _conflict("the game has begun, so the fleets stay as they are")
            match = seats.named(old, player, asked.name)
            if old.placed[player] and match.names != old.names:
                match = match._replace(renames=old.renames + 1)
            task = jobs.Task(match, player, board=asked.board, seconds=asked.seconds)
            if changed := await self._runner.change(jobs.place, task, old):
                return await self._runner.after_the_bots(task, changed.match, changed.answers)

    async def cancel(self, match_id: str, token: str) -> Answer:
        while True:
            match, player = await self._seat(match_id, token)
            if match.state == "placing":
                old, match = match, match.changed(ending=CANCELLED)
                if not await self._runner.keep(Change(old, match)):
                    continue
            if match.state == "playing":
                raise _conflict("the game has begun, so it cannot be cancelled; you can resign")
            if not match.is_cancelled:
                raise _conflict("the game is over")
            return await self.side(match, jobs.Wanted(player, None))

    # The game.

    async def move(self, match_id: str, token: str, asked: NextMove) -> Answer:
        after = asked.after if asked.only_new else None
        while True:
            match, player = await self._seat(match_id, token)
            task = jobs.Task(match, player, after, move=asked.move, seconds=asked.seconds)
            if asked.after < match.move_count:
                made = await self._store.moves(match_id, asked.after, asked.after + 1)
                if [(each.player, each.text) for each in made] == [(player, asked.move)]:
                    return await self._runner.after_the_bots(task, match, {})
            _insist_on_play(match)
            if asked.after != match.move_count:
                count = plural(match.move_count, "move")
                raise _conflict(f"`after` is {asked.after}, but the game has {count}")
            if match.turn != player:
                mover = "the other player" if len(match.players) == 2 else f"player {match.turn}"
                raise _conflict(f"it is {mover}'s turn")
            if changed := await self._runner.change(jobs.move, task, match):
                return await self._runner.after_the_bots(task, changed.match, changed.answers)

    async def resign(self, match_id: str, token: str) -> Answer:
        """Puts a player out. They have no move to wait for, so the answer waits for no bot."""
        while True:
            match, player = await self._seat(match_id, token)
            if not match.players[player].has_resigned:
                if match.state == "placing":
                    raise _conflict("the game has not begun, so you can cancel it instead")
                _insist_on_play(match)
                if match.players[player].is_out:
                    raise _conflict("you are out of the game already")
                changed = await self._runner.change(jobs.resign, jobs.Task(match, player), match)
                if changed is None:
                    continue
                match = changed.match
                self._runner.wake_the_bots(match)
            return await self.side(match, jobs.Wanted(player, None))

    async def advice(self, work: Work, match_id: str, token: str, move: str = "") -> Answer:
        match, player = await self._seat(match_id, token)
        _insist_on_play(match)
        answer: Answer = await self._runner.in_the_game(work, jobs.Task(match, player, move=move))
        return answer

    # After the game.

    async def rematch(self, match_id: str, token: str) -> Rematch:
        """The next match of the same people. It is stored in one step with the link to it."""
        match, player = await self._seat(match_id, token)
        sequel: Match | None = None
        while match.rematch is None:
            _insist_on_an_end(match)
            if sequel is None:
                fresh = match.again(seats.new_id(), seats.new_secret())
                sequel = await self._runner.run(jobs.begin_again, jobs.Task(fresh, player))
                assert sequel
            book_of_changes, linked = (
                await self._store.book_of_changes(match_id),
                match.changed(rematch=sequel.id),
            )
            if await self._store.add(sequel.renewed(), book_of_changes, Change(match, linked)):
                self._runner.announce_change(match_id)
            match, player = await self._seat(match_id, token)
        return Rematch(id=match.rematch, player=player)

    # Reading.

    async def wait(self, match_id: str, token: str, asked: Reading) -> tuple[Match, jobs.Wanted]:
        """What to show a reader, once there is news for them or they have waited long enough."""
        is_waiting = asked.after is not None or asked.since is not None
        if asked.only_new and not is_waiting:
            message = "`only_new` needs `after` or `since`, which tell what you have seen"
            raise Refused(refusal(422, "request", message))
        end, state = asyncio.get_running_loop().time() + min(asked.wait, self._patience), None
        while True:
            # Before the match is read, so that no change can fall between the two.
            change = self._runner.next_change(match_id)
            match, player = await self._seat(match_id, token)
            state = state or match.state
            is_same = asked.after in (None, match.move_count) and asked.since in (None, match.step)
            may_get_news = state != "over" or (asked.rematch and match.rematch is None)
            if not (is_waiting and is_same and match.state == state and may_get_news):
                # Who asked before the game began has seen nothing of it.
                after = None if state == "placing" else _moves_seen(match, asked)
                return match, jobs.Wanted(player, after)
            is_waiting, moving = False, self._runner.wake_the_bots(match)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(end):
                    is_waiting = await change.wait()
            if not is_waiting and moving and moving.done() and (stopped := moving.result()):
                raise Refused(stopped.answer)

    async def side(self, match: Match, wanted: jobs.Wanted) -> Answer:
        return await self._runner.side(match, wanted)

    async def outline(self, match_id: str, token: str) -> Answer:
        task = jobs.Task(*await self._seat(match_id, token))
        answer: Answer = await self._runner.run(jobs.outline, task)
        return answer

    async def rulebook(self, match_id: str, token: str, choice: RulebookChoice) -> Answer:
        match, player = await self._seat(match_id, token)
        book_of_changes = await self._store.book_of_changes(match_id)
        asked = jobs.Describing(match, player, book_of_changes, choice.format, choice.changes)
        answer: Answer = await self._runner.run(jobs.rulebook, asked)
        return answer

    async def status(self, held: HeldSeat) -> Status | None:
        """How a match stands for one seat, or None if there is no such seat."""
        if (found := await self._found(held.id, held.token)) is None:
            return None
        match, player = found
        if match.ruleset is None:
            match = await self._runner.in_the_game(jobs.complete, jobs.Task(match, player))
        return Status.of(match, player)


def _moves_seen(match: Match, asked: Reading) -> int | None:
    """The moves whose history a reader wants left out; None for the whole of it."""
    if not asked.only_new or not match.has_begun:
        return None
    seen = asked.after if asked.since is None else match.moves_at(asked.since)
    # A client can be ahead of a match that was restored from a backup. It must start afresh.
    return None if seen is None or seen > match.move_count else seen


def _conflict(message: str) -> Refused:
    return Refused(refusal(409, "conflict", message))


def _insist_on_play(match: Match) -> None:
    if match.state == "over":
        raise _conflict(_WAS_CANCELLED if match.is_cancelled else "the game is over")
    if match.state == "placing":
        fleets = "both fleets" if len(match.players) == 2 else "all fleets"
        raise _conflict(f"the game begins once {fleets} are placed")


def _insist_on_an_end(match: Match) -> None:
    """Refuses a rematch while a person still plays. Nobody need wait for the bots to finish."""
    if match.state != "over" and not all(match.players[each].is_out for each in match.people):
        raise _conflict("you can play again once this game is over")
    if match.invited:
        raise _conflict("somebody never joined this game, so start a new one and invite them")
