"""The jobs that workers do for a match. Each proposes a change, which only the server stores."""

import contextlib
import functools
import json
import random
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import fleetrules
from fleetrules import Game, Hint, Rules, Undecided
from fleetrules.limits import TIMEOUT
from fleetrules.web.answers import Answer, Unsent
from fleetrules.web.bot_games import bot_choices, refuse_too_long
from fleetrules.web.matches import game_cache, rulebooks, sides
from fleetrules.web.matches.bodies import NewMatch, Preview
from fleetrules.web.matches.model import Match, Move, Player
from fleetrules.web.offer import Offer
from fleetrules.web.questions import RulebookFormat
from fleetrules.web.worker import Work

# Rules that allow no fleet are refused at the start, if that shows within this time.
_SECONDS_TO_REFUSE = 1
# Bots that need longer go on in another job, so that a worker is not kept from other matches. This
# is no time-out: if a move were refused for what came after it, its sender could roll again.
_BOTS_SECONDS = 1.0


class Opening(NamedTuple):
    """The job of starting a match."""

    asked: NewMatch
    match_id: str
    seed: str
    seconds: float


class Beginning(NamedTuple):
    """A new match, in which only the bots have fleets, and its book of changes as JSON."""

    match: Match
    book_of_changes: str


class Describing(NamedTuple):
    """The job of telling one player of a match its rules."""

    match: Match
    player: int
    book_of_changes: str | None
    format: RulebookFormat = "text"
    changes: bool = False
    seconds: float = TIMEOUT


class Wanted(NamedTuple):
    """Which answer is meant: a player's side, without the history of the first `after` moves."""

    player: int
    after: int | None


class Task(NamedTuple):
    """A job for one player of a match, whose last moves are `recent`. `after` is as in `Wanted`."""

    match: Match
    player: int
    after: int | None = None
    recent: Sequence[Move] = ()
    board: Any = None
    move: str = ""
    seconds: float = TIMEOUT
    # Whether a change comes with the answers for the other players too.
    answers_all: bool = True


class Changed(NamedTuple):
    """The next revision of a match, its new moves, and the answers for sides that are no bots."""

    match: Match
    moves: tuple[Move, ...]
    answers: dict[Wanted, Answer]


def _with_the_game(work: Callable[[Game, Task], Any]) -> Work:
    """Makes a job of some work on a match's game. A worker that lacks moves asks for them."""

    @functools.wraps(work)
    def job(offer: Offer, task: Task) -> Any:
        game = game_cache.game_of(offer, task.match, task.recent)
        return Unsent(game) if isinstance(game, game_cache.Behind) else work(game, task)

    return job


def begin(offer: Offer, task: Opening) -> Unsent:
    chosen = offer.chosen(task.asked)
    source = chosen.source
    rules = game_cache.rules_of(offer, source)
    players = tuple(Player(bot) for bot in task.asked.seats(rules.players))
    match = Match(task.match_id, source, task.seed, players)
    if not match.bots:
        _refuse_impossible(rules)
    return Unsent(Beginning(_prepared(offer, match, task.seconds), rulebooks.to_store(chosen)))


def begin_again(offer: Offer, task: Task) -> Unsent:
    return Unsent(_prepared(offer, task.match, task.seconds))


def _prepared(offer: Offer, match: Match, seconds: float) -> Match:
    """A new match with the name of its rules, and a fleet for each bot."""
    rules = game_cache.rules_of(offer, match.rules)
    if bots := list(match.bots):
        fleets = _random_fleets(offer, rules, bots, match.seed, seconds)
        for player, fleet in zip(bots, fleets, strict=True):
            match = match.with_player(player, fleet=json.dumps(fleet))
    return match._replace(ruleset=rules.name)


def _refuse_impossible(rules: Rules) -> None:
    players = range(rules.players if rules.fleets_differ else 1)
    seconds = _SECONDS_TO_REFUSE / len(players)
    for player in players:
        with contextlib.suppress(Undecided):
            next(rules.for_player(player).enumerate(allow_empty=False, timeout=seconds))


def place(offer: Offer, task: Task) -> Unsent:
    match, rules = task.match, game_cache.rules_of(offer, task.match.rules)
    if task.board is None:
        seed = f"{match.seed}/fleet/{task.player}/{match.revision}"
        [fleet] = _random_fleets(offer, rules, [task.player], seed, task.seconds)
    else:
        fleet = rules.for_player(task.player).layout(task.board, timeout=task.seconds).to_json()
    match = match.with_player(task.player, fleet=json.dumps(fleet))
    if match.state == "placing":
        return _changed(task, rules, match.changed(), None, ())
    game = game_cache.begun(offer, match)
    return _play_on(game, task._replace(match=match._replace(rolls=tuple(game.latest_rolls))))


@_with_the_game
def move(game: Game, task: Task) -> Unsent:
    refuse_too_long(game.move_count + 1)
    return _play_on(game, task, task.move)


@_with_the_game
def resign(before: Game, task: Task) -> Unsent:
    """No bot moves in this job, so that no fault of theirs can refuse the resignation."""
    game, match = before.copy(), task.match.with_player(task.player, has_resigned=True)
    made = game_cache.make(game, task.player, None)
    return _played(task._replace(match=match), before, game, (made,))


@_with_the_game
def move_bots(game: Game, task: Task) -> Unsent:
    return _play_on(game, task)


def show(offer: Offer, task: Task) -> Any:
    if not task.match.has_begun:
        rules = game_cache.rules_of(offer, task.match.rules)
        return Unsent(sides.side(rules, task.match, task.player).answer())
    return _show_game(offer, task)


@_with_the_game
def _show_game(game: Game, task: Task) -> Unsent:
    view = game.view(task.player)
    side = sides.side(game.rules, task.match, task.player, view, task.after, sides.ending(game))
    return Unsent(side.answer())


def complete(offer: Offer, task: Task) -> Any:
    """The match with all that its status needs, which a file of version 1 or 2 did not keep."""
    match = task.match._replace(ruleset=game_cache.rules_of(offer, task.match.rules).name)
    if not match.has_begun or match.state != "over":
        return Unsent(match)
    game = game_cache.game_of(offer, match, task.recent)
    return Unsent(game if isinstance(game, game_cache.Behind) else _with_results(match, game))


def outline(offer: Offer, task: Task) -> Rules:
    rules = game_cache.rules_of(offer, task.match.rules)
    return rules.for_player(task.player) if rules.fleets_differ else rules


def invitation(offer: Offer, task: Describing) -> dict[str, Any]:
    match, rules = task.match, game_cache.rules_of(offer, task.match.rules)
    return outline(offer, Task(match, task.player)).to_json() | {
        "seat": task.player,
        "state": match.state,
        "names": match.names,
        "bots": [each.bot for each in match.players],
        "invited": match.invited,
        "rulebook": rulebooks.whole(rules, task.book_of_changes),
        "changes": rulebooks.changes(rules, task.book_of_changes),
    }


def rulebook(offer: Offer, task: Describing) -> dict[str, Any]:
    rules = game_cache.rules_of(offer, task.match.rules)
    book = (rulebooks.changes if task.changes else rulebooks.whole)(rules, task.book_of_changes)
    return book | {"format": task.format, "text": rules.format_rulebook(book, task.format)}


@_with_the_game
def hint(game: Game, task: Task) -> Hint:
    return fleetrules.hint(game.view(task.player), names=task.match.names)


@_with_the_game
def preview(game: Game, task: Task) -> Preview:
    return Preview(**game.view(task.player).preview(task.move)._asdict())


def _random_fleets(
    offer: Offer, rules: Rules, players: list[int], seed: str, seconds: float
) -> list[dict[str, Any]]:
    """A fleet for each of these players, as JSON."""
    number = random.Random(seed).getrandbits(128)
    *fleets, uniform = rules.fleets(number, timeout=seconds, memory=offer.memory)
    chosen = [fleets[each] for each in players] if rules.fleets_differ else fleets[: len(players)]
    return [fleet.to_json() | ({} if uniform else {"uniform": False}) for fleet in chosen]


def _play_on(before: Game, task: Task, text: str | None = None) -> Unsent:
    """Makes this move if one is given, and then those of the bots, for a while."""
    match, game, end = task.match, before.copy(), time.monotonic() + _BOTS_SECONDS
    moves = [] if text is None else [game_cache.make(game, task.player, text)]
    for choice in bot_choices(game, match.bots, match.seed):
        assert game.turn is not None
        moves.append(game_cache.make(game, game.turn, choice))
        if time.monotonic() >= end:
            break
    return _played(task, before, game, tuple(moves))


def _with_results(match: Match, game: Game) -> Match:
    """The match with what every side knows of how its game stands."""
    match = match._replace(move_count=game.move_count, turn=game.turn)
    for player in game.view(0).out:
        match = match.with_player(player, is_out=True)
    if game.winner is not None:
        for player in range(game.winner, game.rules.players, game.rules.teams):
            match = match.with_player(player, has_won=True)
    return match._replace(ending=game.ending, winner=game.winner) if game.over else match


def _played(task: Task, before: Game, game: Game, moves: tuple[Move, ...]) -> Unsent:
    """The change that these moves make, which have led from the one game to the other."""
    game_cache.propose(task.match, before, game, moves)
    return _changed(task, game.rules, _with_results(task.match, game).changed(), game, moves)


def _changed(
    task: Task, rules: Rules, match: Match, game: Game | None, moves: tuple[Move, ...]
) -> Unsent:
    ending, answers = sides.ending(game) if game else {}, {}
    for player in match.people:
        if task.answers_all or player == task.player:
            view = game.view(player) if game else None
            side = sides.side(rules, match, player, view, task.after, ending)
            answers[Wanted(player, task.after)] = side.answer()
    return Unsent(Changed(match, moves, answers))
